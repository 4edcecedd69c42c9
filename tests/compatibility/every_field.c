// Each release's saved worlds and recordings still give every value that was put into them. The
// values come from running the scripts of sample.c again, which involves no stored file.
#include "every_field.h"

#include "same_world.h"
#include "sample.h"
#include "support.h"

#include <stdio.h>

/// In units, or units per second, at 2 units per metre. It covers what engines and revisions differ
/// by in a few steps, and is far less than the scripts' values differ by.
#define SLACK 0.05f

/// What sw_world_revision() gave on grid when each folder of samples was written.
static const uint32_t revisions[NEWEST_SAMPLES + 1] = {[1] = 0x10001, [2] = 0x40004};

/// A loop test runs once for each folder of samples and each of its providers.
#define VERSION(index) (1 + (index) % NEWEST_SAMPLES)
#define PROVIDER(index) providers[(index) / NEWEST_SAMPLES]

static const char *path_of(int version, const sample_script *script, const char *extension)
{
    static char path[4096];
    (void)snprintf(path, sizeof path, "%s/v%d/every_field/%s.%s", SAMPLE_ROOT, version,
                   script->name, extension);
    return path;
}

/// A world loaded from a sample, and the script's own world at the moment of that save.
typedef struct saved_pair {
    sw_world *loaded;
    sample wanted;
} saved_pair;

static saved_pair open_save(int index, const sample_script *script)
{
    saved_pair it = {make_world(PROVIDER(index), 0), sample_begin("grid", VERSION(index))};
    assert_ok(sw_world_load_file(it.loaded, path_of(VERSION(index), script, "swivel")));
    sample_run_to_save(&it.wanted, script);
    return it;
}

static void step_both(const saved_pair *it)
{
    assert_ok(sw_world_step(it->loaded, SAMPLE_STEP));
    assert_ok(sw_world_step(it->wanted.world, SAMPLE_STEP));
}

static void close_save(const saved_pair *it)
{
    sw_world_destroy(it->loaded);
    sw_world_destroy(it->wanted.world);
}

static sw_body_id portable(sw_body_id body)
{
    return (sw_body_id){SW_PORTABLE(body)};
}

START_TEST(save_gives_every_field)
{
    saved_pair it = open_save(_i, &portable_script);
    assert_same_world(it.loaded, it.wanted.world, SLACK);
    close_save(&it);
}
END_TEST

START_TEST(save_keeps_forces_targets_pushes_and_exits_for_the_next_step)
{
    saved_pair it = open_save(_i, &portable_script);
    step_both(&it);
    // The exits of the two destroyed bodies, and the four characters' bumps.
    ck_assert_int_ge(assert_same_events(it.loaded, it.wanted.world, SW_EVENT_CHANGES, SLACK), 6);
    assert_same_world(it.loaded, it.wanted.world, SLACK);
    close_save(&it);
}
END_TEST

START_TEST(saved_pairs_and_overlaps_end_with_their_bodies)
{
    saved_pair it = open_save(_i, &portable_script);
    sw_body_id body;
    for (uint32_t left = 2; left > 1;) {
        assert_ok(sw_world_list_bodies(it.loaded, SW_BUFFER(&body, 1), &left));
        assert_ok(sw_body_destroy(it.loaded, body));
        assert_ok(sw_body_destroy(it.wanted.world, portable(body)));
    }
    step_both(&it);
    // Two were pending. Seven pairs were touching, and three triggers held a body.
    ck_assert_int_eq(assert_same_events(it.loaded, it.wanted.world, SW_EVENT_CHANGES, 0), 12);
    close_save(&it);
}
END_TEST

START_TEST(saved_trigger_samples_on_time)
{
    saved_pair it = open_save(_i, &portable_script);
    int enters = 0;
    for (int step = 0; step < 16; step++) {
        step_both(&it);
        enters += assert_same_events(it.loaded, it.wanted.world, SW_EVENT_TRIGGER_ENTER, 0);
    }
    ck_assert_int_eq(enters, 1);
    close_save(&it);
}
END_TEST

START_TEST(saved_drop_passes_one_row_and_lands_on_the_next)
{
    saved_pair it = open_save(_i, &portable_script);
    run_ticks(it.loaded, 60, 0);
    sw_body_state state = state_of(it.loaded, portable(it.wanted.dropper));
    ck_assert_float_eq_tol(state.pose.position.y, 4.5f, SLACK);
    close_save(&it);
}
END_TEST

START_TEST(save_gives_out_the_same_handles_next)
{
    saved_pair it = open_save(_i, &portable_script);
    sw_world *worlds[] = {it.loaded, it.wanted.world};
    for (int i = 0; i < 2 * 5; i++) {
        sw_joint_def joint = sw_joint_def_default(SW_JOINT_WELD);
        joint.body_a = portable(it.wanted.post);
        joint.body_b = add_body(worlds[i % 2], SW_BODY_STATIC, 0, -100, sw_circle(1));
        assert_ok(sw_joint_create(worlds[i % 2], &joint, NULL));
    }
    assert_same_world(it.loaded, it.wanted.world, SLACK);
    close_save(&it);
}
END_TEST

START_TEST(save_gives_detail_and_remembers_who_slept)
{
    saved_pair it = open_save(_i, &grid_script);
    assert_same_world(it.loaded, it.wanted.world, 0);
    ck_assert(!state_of(it.wanted.world, it.wanted.loner).awake);
    // A provider starts every body awake, and only a sleeper reports that.
    ck_assert_int_eq(run_ticks(it.loaded, 1, SW_EVENT_WAKE), 1);
    close_save(&it);
}
END_TEST

// No call shows some of what a save holds, such as a character's note of its surroundings. Saving
// both worlds does, but only for as long as the script's steps give the bits that they first gave.
START_TEST(save_gives_what_no_call_shows_until_the_revision_changes)
{
    saved_pair it = open_save(_i, &portable_script);
    if (sw_world_revision(it.loaded) == revisions[VERSION(_i)]) {
        static char got[1 << 16], wanted[sizeof got];
        size_t got_size, wanted_size;
        assert_ok(sw_world_save(it.loaded, got, sizeof got, &got_size));
        assert_ok(sw_world_save(it.wanted.world, wanted, sizeof wanted, &wanted_size));
        ck_assert_uint_eq(got_size, wanted_size);
        assert_same_bytes("the save", got, wanted, got_size);
    }
    close_save(&it);
}
END_TEST

// Both worlds get the same calls on the same provider, so they agree exactly, whatever the
// revision.
static void assert_recording_repeats(int index, const sample_script *script)
{
    sw_world *world = make_world(PROVIDER(index), 0);
    sample wanted = sample_begin(PROVIDER(index), VERSION(index));
    sw_replay *replay;
    assert_ok(sw_replay_open(world, path_of(VERSION(index), script, "swrec"), &replay));
    for (int stage = 0; stage < script->stage_count; stage++) {
        script->stages[stage](&wanted);
        assert_ok(sw_world_step(wanted.world, SAMPLE_STEP));
        assert_ok(sw_replay_step(replay));
        assert_same_world(world, wanted.world, 0);
        assert_same_events(world, wanted.world, UINT32_MAX, 0);
    }
    sw_replay_info info;
    assert_ok(sw_replay_get_info(replay, &info, sizeof info));
    ck_assert_str_eq(info.provider, "grid");
    ck_assert_uint_eq(info.steps, info.played);
    ck_assert(info.dt == SAMPLE_STEP && !info.cut_short && !info.refused);
    sw_replay_close(replay);
    sw_world_destroy(world);
    sw_world_destroy(wanted.world);
}

START_TEST(recording_repeats_every_call)
{
    assert_recording_repeats(_i, &portable_script);
}
END_TEST

START_TEST(recording_repeats_detail_and_waking)
{
    assert_recording_repeats(_i, &grid_script);
}
END_TEST

START_TEST(save_gives_every_field_of_version_2)
{
    if (VERSION(_i) >= 2) {
        saved_pair it = open_save(_i, &everyday_script);
        assert_same_world(it.loaded, it.wanted.world, SLACK);
        // The loaded world has no callback, so only the save keeps the ghost passing.
        step_both(&it);
        assert_same_events(it.loaded, it.wanted.world, SW_EVENT_CHANGES, SLACK);
        assert_same_world(it.loaded, it.wanted.world, SLACK);
        ck_assert(!state_of(it.loaded, portable(it.wanted.loner)).awake);
        close_save(&it);
    }
}
END_TEST

START_TEST(recording_repeats_every_call_of_version_2)
{
    if (VERSION(_i) >= 2) {
        assert_recording_repeats(_i, &everyday_script);
    }
}
END_TEST

void add_every_field_case(Suite *suite)
{
    TCase *tcase = add_case(suite, "every field");
    const int on_grid = NEWEST_SAMPLES, on_all = NEWEST_SAMPLES * provider_count;
    tcase_add_loop_test(tcase, save_gives_every_field, 0, on_all);
    tcase_add_loop_test(tcase, save_keeps_forces_targets_pushes_and_exits_for_the_next_step, 0,
                        on_all);
    tcase_add_loop_test(tcase, saved_pairs_and_overlaps_end_with_their_bodies, 0, on_all);
    tcase_add_loop_test(tcase, saved_trigger_samples_on_time, 0, on_all);
    tcase_add_loop_test(tcase, saved_drop_passes_one_row_and_lands_on_the_next, 0, on_all);
    tcase_add_loop_test(tcase, save_gives_out_the_same_handles_next, 0, on_all);
    tcase_add_loop_test(tcase, save_gives_detail_and_remembers_who_slept, 0, on_grid);
    tcase_add_loop_test(tcase, save_gives_what_no_call_shows_until_the_revision_changes, 0,
                        on_grid);
    tcase_add_loop_test(tcase, recording_repeats_every_call, 0, on_all);
    tcase_add_loop_test(tcase, save_gives_every_field_of_version_2, 0, on_all);
    tcase_add_loop_test(tcase, recording_repeats_every_call_of_version_2, 0, on_all);
    tcase_add_loop_test(tcase, recording_repeats_detail_and_waking, 0, on_grid);
}
