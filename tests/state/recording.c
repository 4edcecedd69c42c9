#include "played.h"

#include <stdio.h>
#include <string.h>

static sw_replay_info info_of(const sw_replay *replay)
{
    sw_replay_info info;
    assert_ok(sw_replay_get_info(replay, &info, sizeof info));
    return info;
}

// Plays the whole recording, and gives the checksum after its last step.
static sw_replay_info replay_on(const char *provider, const char *path, uint64_t *checksum)
{
    sw_world *world = make_default_world(100, .def.provider = provider);
    sw_replay *replay;
    assert_ok(sw_replay_open(world, path, &replay));
    ck_assert_str_eq(info_of(replay).provider, "grid");
    for (uint32_t left = info_of(replay).steps; left > 0; left--) {
        assert_ok(sw_replay_step(replay));
    }
    assert_refused(sw_replay_step(replay), SW_ERR_STATE, "ended");
    sw_replay_info info = info_of(replay);
    *checksum = sw_world_checksum(world);
    sw_replay_close(replay);
    sw_world_destroy(world);
    return info;
}

// Records 200 steps, of which 10 are rolled back, from tick `first` of a game; 0 is before it is
// built.
static uint64_t record(const char *path, uint32_t first)
{
    sw_world *world = first ? played_world("grid", 7, first) : make_world("grid", -10);
    assert_ok(sw_world_record(world, path));
    assert_ok(first ? SW_OK : playground_build(world, 7, 30));
    play(world, 7, first + 1, first + 100);
    blob snapshot = take_snapshot(world);
    play(world, 8, first + 101, first + 110);
    assert_ok(sw_world_restore(world, snapshot.data, snapshot.size));
    play(world, 7, first + 101, first + 190);
    uint64_t checksum = sw_world_checksum(world);
    assert_ok(sw_world_record(world, NULL));
    free(snapshot.data);
    sw_world_destroy(world);
    return checksum;
}

START_TEST(replay_on_grid_repeats_every_checksum)
{
    uint64_t recorded = record("whole.swrec", (uint32_t)_i * 45), replayed;
    sw_replay_info info = replay_on("grid", "whole.swrec", &replayed);
    ck_assert_uint_eq(info.played, 200);
    ck_assert_uint_eq(info.diverged_at + info.cut_short + info.damaged_at + info.refused, 0);
    ck_assert_uint_eq(replayed, recorded);
}
END_TEST

START_TEST(recording_plays_on_every_provider_and_says_where_it_parts)
{
    uint64_t checksum;
    record("shared.swrec", 0);
    sw_replay_info info = replay_on(providers[_i], "shared.swrec", &checksum);
    ck_assert_uint_eq(info.played, 200);
    ck_assert_int_eq(info.diverged_at != 0, _i != 0);
}
END_TEST

static blob read_file(const char *path)
{
    blob whole = {.data = malloc(1 << 22)};
    FILE *file = fopen(path, "rb");
    whole.size = fread(whole.data, 1, 1 << 22, file);
    fclose(file);
    return whole;
}

static void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    ck_assert(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

enum {
    SHORT_STEPS = 3
};

// A short recording. Block 0 is the start, and block SHORT_STEPS + 1 closes it.
typedef struct tape {
    blob file;
    size_t starts[SHORT_STEPS + 3];
    uint64_t checksums[SHORT_STEPS + 1]; // After each step.
} tape;

static tape record_short(const char *path)
{
    tape made = {0};
    sw_world *world = make_world("grid", -10);
    assert_ok(sw_world_record(world, path));
    made.checksums[0] = sw_world_checksum(world);
    sw_body_def body = WITH(sw_body_def_default(), .type = SW_BODY_DYNAMIC);
    for (int step = 1; step <= SHORT_STEPS; step++) {
        assert_ok(sw_body_create(world, &body, &(sw_body_id){0}));
        assert_ok(sw_world_step(world, 1.0f / 60));
        made.checksums[step] = sw_world_checksum(world);
    }
    sw_world_destroy(world);
    made.file = read_file(path);
    for (int block = 0; block <= SHORT_STEPS + 1; block++) {
        size_t at = made.starts[block];
        made.starts[block + 1] = at + 28 + seal_word(made.file.data, made.file.size, at + 12);
    }
    ck_assert_uint_eq(made.starts[SHORT_STEPS + 2], made.file.size);
    return made;
}

static void assert_plays_up_to(const tape *whole, const char *path, size_t first_bad_byte)
{
    uint32_t block = 0;
    while (whole->starts[block + 1] <= first_bad_byte) {
        block++;
    }
    uint64_t checksum;
    sw_replay_info info = replay_on("grid", path, &checksum);
    ck_assert(info.cut_short && !info.diverged_at);
    ck_assert_uint_eq(info.played, block - 1);
    ck_assert_uint_eq(info.damaged_at, whole->starts[block]);
    ck_assert_uint_eq(checksum, whole->checksums[block - 1]);
}

START_TEST(recording_plays_up_to_a_cut_zeros_or_a_flipped_bit_at_any_byte)
{
    tape whole = record_short("short.swrec");
    size_t size = whole.file.size;
    unsigned char *copy = malloc(size);
    for (size_t at = whole.starts[1]; at < size; at++) {
        memcpy(copy, whole.file.data, size);
        if (_i == 1 && copy[at] == 0) {
            continue; // The damage would start later.
        }
        if (_i == 1) {
            memset(copy + at, 0, size - at);
        } else {
            copy[at] ^= (unsigned char)(1U << at % 8);
        }
        write_file("damaged.swrec", copy, _i == 0 ? at : size);
        assert_plays_up_to(&whole, "damaged.swrec", at);
    }
    free(copy);
    free(whole.file.data);
}
END_TEST

START_TEST(recording_that_was_never_ended_plays_every_step)
{
    sw_world *world = played_world("grid", 7, 5);
    assert_ok(sw_world_record(world, "live.swrec"));
    play(world, 7, 6, 25);
    uint64_t checksum;
    sw_replay_info info = replay_on("grid", "live.swrec", &checksum);
    ck_assert(info.cut_short && info.played == 20 && checksum == sw_world_checksum(world));
    sw_world_destroy(world);
}
END_TEST

START_TEST(recording_of_another_revision_says_so_and_does_not_diverge)
{
    static const struct {
        int byte, change; // Of the revision: 0 is the provider's lowest, and 2 the core's.
        int32_t on_grid, on_others;
    } cases[] = {{0, 0, 0, 0}, {0, -1, -1, 0}, {0, 1, 1, 0}, {2, -1, -1, -1}, {2, 1, 1, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tape it = record_short("revision.swrec");
        unsigned char *bytes = it.file.data, *revision = bytes + it.starts[1] - 12;
        revision[cases[i].byte] = (unsigned char)(revision[cases[i].byte] + cases[i].change);
        seal(bytes, it.starts[1]);
        bytes[it.starts[2] - 9]++; // The first step's checksum.
        seal(bytes + it.starts[1], it.starts[2] - it.starts[1]);
        write_file("revision.swrec", bytes, it.file.size);
        free(bytes);

        uint64_t checksum;
        sw_replay_info info = replay_on(providers[_i], "revision.swrec", &checksum);
        ck_assert_int_eq(info.revision_order, _i == 0 ? cases[i].on_grid : cases[i].on_others);
        ck_assert_uint_eq(info.diverged_at, info.revision_order == 0);
        ck_assert_uint_eq(info.played, SHORT_STEPS);
    }
}
END_TEST

// Earlier releases check that hash, and only then pass over a snapshot of another revision.
START_TEST(snapshot_in_a_recording_has_the_hash_of_saves)
{
    sw_world *world = played_world("grid", 7, 5);
    assert_ok(sw_world_record(world, "sealed.swrec"));
    blob own = take_snapshot(world);
    sw_world_destroy(world);
    blob file = read_file("sealed.swrec");
    size_t at = 0;
    while (at + own.size <= file.size && memcmp(file.data + at, "SWVLSNAP", 8) != 0) {
        at++;
    }
    ck_assert_uint_le(at + own.size, file.size);
    seal(own.data, own.size);
    ck_assert(memcmp(file.data + at, own.data, own.size) == 0);
    free(own.data);
    free(file.data);
}
END_TEST

START_TEST(start_that_runs_out_of_memory_keeps_the_old_file)
{
    tape old = record_short("kept.swrec");
    test_heap heap;
    test_heap_init(&heap);
    sw_world *world = make_default_world(1, .def.allocator = &heap.allocator);
    long failures = 0;
    for (heap.fail_at = heap.calls + 1; sw_world_record(world, "kept.swrec") != SW_OK;) {
        blob now = read_file("kept.swrec");
        ck_assert(now.size == old.file.size && memcmp(now.data, old.file.data, now.size) == 0);
        free(now.data);
        heap.fail_at = heap.calls + 1 + ++failures;
    }
    ck_assert_int_gt(failures, 1);
    heap.fail_at = 0;
    sw_world_destroy(world);
    ck_assert_int_eq(heap.bytes, 0);
    free(old.file.data);
}
END_TEST

START_TEST(faults_name_the_file)
{
    sw_world *world = make_world("grid", 0);
    sw_replay *replay;
    tape it = record_short("no-start.swrec");
    it.file.data[it.starts[1] / 2] ^= 1;
    write_file("no-start.swrec", it.file.data, it.file.size);
    free(it.file.data);
    assert_refused(sw_replay_open(world, "no-start.swrec", &replay), SW_ERR_FORMAT,
                   "no-start.swrec: the recording is damaged: its first");
    assert_refused(sw_world_record(world, "no-such-folder/game.swrec"), SW_ERR_IO,
                   "no-such-folder");
    assert_ok(sw_world_record(world, "first.swrec"));
    assert_refused(sw_world_record(world, "second.swrec"), SW_ERR_STATE, "first.swrec");
    sw_world_destroy(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("recording");
    TCase *tcase = add_case(suite, "recording");
    tcase_add_loop_test(tcase, replay_on_grid_repeats_every_checksum, 0, 3);
    add_provider_test(tcase, recording_plays_on_every_provider_and_says_where_it_parts);
    tcase_add_loop_test(tcase, recording_plays_up_to_a_cut_zeros_or_a_flipped_bit_at_any_byte, 0,
                        3);
    tcase_add_test(tcase, recording_that_was_never_ended_plays_every_step);
    add_provider_test(tcase, recording_of_another_revision_says_so_and_does_not_diverge);
    tcase_add_test(tcase, start_that_runs_out_of_memory_keeps_the_old_file);
    tcase_add_test(tcase, snapshot_in_a_recording_has_the_hash_of_saves);
    tcase_add_test(tcase, faults_name_the_file);
    return suite;
}
