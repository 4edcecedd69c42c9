#include "played.h"

#include "base/mix.h"

START_TEST(rolling_back_repeats_every_bit_event_and_handle)
{
    uint32_t seed = (uint32_t)_i + 1;
    sw_world *plain = played_world("grid", seed, 0), *rolled = played_world("grid", seed, 0);
    for (uint32_t tick = 1; tick < 400; tick += 7) {
        blob snapshot = take_snapshot(rolled);
        play(rolled, seed + 99, tick, tick + 9); // A wrong prediction.
        assert_ok(sw_world_restore(rolled, snapshot.data, snapshot.size));
        ck_assert_uint_eq(sw_world_events(rolled).count, 0);
        ck_assert_msg(play(rolled, seed, tick, tick + 6) == play(plain, seed, tick, tick + 6),
                      "parted after tick %u", tick);
        free(snapshot.data);
    }
    sw_world_destroy(plain);
    sw_world_destroy(rolled);
}
END_TEST

START_TEST(snapshot_restores_into_another_world)
{
    sw_world *first = played_world("grid", 5, 100), *second = make_world("grid", 0);
    blob snapshot = take_snapshot(first);
    assert_ok(sw_world_restore(second, snapshot.data, snapshot.size));
    ck_assert_uint_eq(play(second, 5, 101, 200), play(first, 5, 101, 200));
    free(snapshot.data);
    sw_world_destroy(first);
    sw_world_destroy(second);
}
END_TEST

START_TEST(restore_revives_old_handles_and_voids_new_ones)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id old = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(1));
    blob snapshot = take_snapshot(world);
    assert_ok(sw_body_destroy(world, old));
    sw_body_id later = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(1));
    assert_ok(sw_world_restore(world, snapshot.data, snapshot.size));
    ck_assert(sw_body_exists(world, old) && !sw_body_exists(world, later));
    assert_ok(sw_body_destroy(world, old));
    ck_assert_uint_eq(add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(1)).bits, later.bits);
    free(snapshot.data);
    sw_world_destroy(world);
}
END_TEST

START_TEST(damaged_snapshot_is_refused_and_changes_nothing)
{
    sw_world *world = played_world("grid", 3, 50), *twin = played_world("grid", 3, 60);
    blob snapshot = take_snapshot(world);
    play(world, 3, 51, 60);
    for (size_t at = 0; at < snapshot.size; at += 1 + at / 16) {
        snapshot.data[at] ^= 0x10;
        ck_assert_int_ne(sw_world_restore(world, snapshot.data, snapshot.size), SW_OK);
        snapshot.data[at] ^= 0x10;
        ck_assert_int_eq(sw_world_restore(world, snapshot.data, at), SW_ERR_FORMAT);
    }
    ck_assert_uint_eq(play(world, 3, 61, 90), play(twin, 3, 61, 90));
    free(snapshot.data);
    sw_world_destroy(world);
    sw_world_destroy(twin);
}
END_TEST

// A restore checks little of what the world has already, so each forgery goes into such a world.
// The validator aborts if one that is accepted leaves the world unsound.
START_TEST(forged_bit_is_refused_or_leaves_a_sound_world)
{
    uint32_t seed = (uint32_t)_i + 1, accepted = 0, refused = 0;
    sw_world *world = make_world("grid", -10);
    assert_ok(playground_build(world, seed, 4));
    play(world, seed, 1, 40);
    blob snapshot = take_snapshot(world), forged = take_snapshot(world);
    uint64_t checksum = sw_world_checksum(world);
    for (size_t at = 20; at + 8 < snapshot.size; at += 1 + (size_t)random_in(&seed, 0, 40)) {
        memcpy(forged.data, snapshot.data, snapshot.size);
        forged.data[at] ^= (unsigned char)(1U << (int)random_in(&seed, 0, 7.9f));
        seal(forged.data, forged.size);
        if (sw_world_restore(world, forged.data, forged.size) == SW_OK) {
            accepted++;
            sw_world_step(world, TICK);
            ray_hit(world, sw_v2(0, 9), sw_v2(0, -1));
            assert_ok(sw_world_restore(world, snapshot.data, snapshot.size));
        } else {
            refused++;
        }
        ck_assert_uint_eq(sw_world_checksum(world), checksum);
    }
    ck_assert(accepted > 0 && refused > 0);
    free(snapshot.data);
    free(forged.data);
    sw_world_destroy(world);
}
END_TEST

// Machines take different paths to it, and must agree.
START_TEST(hash_of_snapshots_is_the_same_everywhere_and_sees_any_two_signs)
{
    uint32_t words[150];
    for (uint32_t i = 0; i < 150; i++) {
        words[i] = i % 3 ? 0 : 0x3F800000U + i / 64;
    }
    const uint64_t hash = swi_bulk_hash(7, words, sizeof words);
    ck_assert_uint_eq(hash, UINT64_C(0xAC9B4BC26CD9D4A9));
    int missed = 0;
    for (int i = 0; i < 150; i++) {
        words[i] ^= 1U << 31;
        for (int k = 0; k < i; k++) {
            words[k] ^= 1U << 31;
            missed += swi_bulk_hash(7, words, sizeof words) == hash;
            words[k] ^= 1U << 31;
        }
        words[i] ^= 1U << 31;
    }
    ck_assert_int_eq(missed, 0);
}
END_TEST

// As when the same field of four records is negated.
START_TEST(hash_of_snapshots_sees_signs_at_even_spaces)
{
    enum {
        WORDS = 2048
    };
    static const uint32_t zeros[WORDS];
    const uint64_t hash = swi_bulk_hash(0, zeros, sizeof zeros);
    int missed = 0;
    for (int space = 8; space <= 128; space += 8) {
        for (int first = 0; first + 3 * space < WORDS; first += 7) {
            uint32_t words[WORDS] = {0};
            for (int i = 0; i < 4; i++) {
                words[first + i * space] = 1U << 31;
            }
            missed += swi_bulk_hash(0, words, sizeof words) == hash;
        }
    }
    ck_assert_int_eq(missed, 0);
}
END_TEST

START_TEST(snapshot_of_another_revision_is_refused)
{
    sw_world *world = played_world("grid", 3, 5);
    blob snapshot = take_snapshot(world);
    // The revision follows the 20-byte header, the name's length and "grid".
    snapshot.data[20 + 4 + sizeof "grid"]++;
    seal(snapshot.data, snapshot.size);
    assert_refused(sw_world_restore(world, snapshot.data, snapshot.size), SW_ERR_VERSION,
                   "revision");
    free(snapshot.data);
    sw_world_destroy(world);
}
END_TEST

START_TEST(snapshot_with_an_absurd_corner_is_refused)
{
    const sw_vec2 corners[] = {{0, 0}, {1.375f, 0}, {0, 1}};
    const float absurd = 3e38f;
    sw_world *world = make_world("grid", 0);
    add_body(world, SW_BODY_STATIC, 0, 0, sw_polygon(corners, 3));
    blob snapshot = take_snapshot(world);
    for (size_t at = 0; at + sizeof absurd <= snapshot.size; at++) {
        if (memcmp(snapshot.data + at, &corners[1].x, sizeof absurd) == 0) {
            memcpy(snapshot.data + at, &absurd, sizeof absurd);
        }
    }
    seal(snapshot.data, snapshot.size);
    assert_refused(sw_world_restore(world, snapshot.data, snapshot.size), SW_ERR_FORMAT, "damaged");
    free(snapshot.data);
    sw_world_destroy(world);
}
END_TEST

START_TEST(huge_corners_that_a_scale_shrinks_are_restored)
{
    const sw_vec2 corners[] = {{3e38f, 3e38f}, {0, 3e38f}, {3e38f, 0}};
    sw_geometry geometry = sw_polygon(corners, 3);
    geometry.scale = sw_v2(1e-38f, 1e-38f);
    sw_world *world = make_world("grid", 0);
    add_body(world, SW_BODY_STATIC, 0, 0, geometry);
    blob snapshot = take_snapshot(world);
    assert_ok(sw_world_restore(world, snapshot.data, snapshot.size));
    free(snapshot.data);
    sw_world_destroy(world);
}
END_TEST

START_TEST(short_buffer_says_how_much_is_needed)
{
    sw_world *world = played_world("grid", 3, 5);
    blob snapshot = take_snapshot(world);
    size_t size;
    assert_refused(sw_world_snapshot(world, snapshot.data, snapshot.size - 1, &size), SW_ERR_LIMIT,
                   "larger");
    ck_assert_uint_eq(size, snapshot.size);
    free(snapshot.data);
    sw_world_destroy(world);
}
END_TEST

START_TEST(only_providers_that_claim_it_take_snapshots)
{
    sw_provider_info info;
    assert_ok(sw_provider_find(providers[_i], &info, sizeof info));
    sw_world *world = make_world(providers[_i], 0);
    size_t size;
    if (info.capabilities & SW_CAP_SNAPSHOT) {
        assert_ok(sw_world_snapshot(world, NULL, 0, &size));
    } else {
        assert_refused(sw_world_snapshot(world, NULL, 0, &size), SW_ERR_UNSUPPORTED, "unsupported");
    }
    sw_world_destroy(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("snapshot");
    TCase *tcase = add_case(suite, "snapshot");
    tcase_add_loop_test(tcase, rolling_back_repeats_every_bit_event_and_handle, 0, 4);
    tcase_add_test(tcase, snapshot_restores_into_another_world);
    tcase_add_test(tcase, restore_revives_old_handles_and_voids_new_ones);
    tcase_add_test(tcase, damaged_snapshot_is_refused_and_changes_nothing);
    tcase_add_loop_test(tcase, forged_bit_is_refused_or_leaves_a_sound_world, 0, 2);
    tcase_add_test(tcase, hash_of_snapshots_is_the_same_everywhere_and_sees_any_two_signs);
    tcase_add_test(tcase, hash_of_snapshots_sees_signs_at_even_spaces);
    tcase_add_test(tcase, snapshot_of_another_revision_is_refused);
    tcase_add_test(tcase, snapshot_with_an_absurd_corner_is_refused);
    tcase_add_test(tcase, huge_corners_that_a_scale_shrinks_are_restored);
    tcase_add_test(tcase, short_buffer_says_how_much_is_needed);
    add_provider_test(tcase, only_providers_that_claim_it_take_snapshots);
    return suite;
}
