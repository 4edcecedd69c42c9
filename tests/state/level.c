// Snapshots of large levels, of which a restore keeps what has not changed.
#include "played.h"

#include <swivel/physics.h>

enum {
    SIDE = 256, ///< Cells. That is 256 chunks, which a snapshot holds in several pages.
    RING = 5,
    ROOM = 1 << 20,
    /// In a snapshot on grid: the entries of the pages. Each is a hash, and a distance to its
    /// bytes.
    ENTRIES_AT = 20 + 4 + sizeof "grid" + 8 + 16,
    ENTRY_SIZE = 16,
};

typedef struct level {
    sw_world *world;
    sw_body_id map, crates[4];
} level;

static uint32_t random_below(uint32_t *seed, uint32_t count)
{
    return (uint32_t)random_in(seed, 0, (float)count) % count;
}

// Rock of `kinds` kinds, with holes, and balls and static crates on top of it.
static level make_level(sw_world *world, uint32_t side, uint32_t kinds, uint32_t seed)
{
    level it = {.world = world, .map = add_map(world, sw_v2(1, -1))};
    for (uint32_t kind = 1; kind < kinds; kind++) {
        add_tile_kind(world, it.map);
    }
    uint16_t *cells = malloc(sizeof *cells * side * side);
    for (uint32_t i = 0; i < side * side; i++) {
        cells[i] = (uint16_t)random_below(&seed, kinds + 1);
    }
    assert_ok(sw_tilemap_set_cells(world, it.map, (sw_cell){0, 0}, side, side, cells));
    free(cells);
    for (int i = 0; i < 4; i++) {
        it.crates[i] = add_body(world, SW_BODY_STATIC, 4 + 4 * (float)i, 1, sw_box(1, 1));
        add_body(world, SW_BODY_DYNAMIC, 4.2f + 4 * (float)i, 3, sw_circle(0.4f));
    }
    return it;
}

static level make_small_level(uint32_t seed)
{
    level it = make_level(make_world("grid", -10), SIDE, 3, seed);
    run_ticks(it.world, 2, 0);
    return it;
}

// Its cells take most of a snapshot.
static level make_large_level(void)
{
    level it = make_level(make_world("grid", -10), 2 * SIDE, 7, 1);
    run_ticks(it.world, 1, 0);
    return it;
}

// The calls may be refused, as for a crate that has gone.
static void edit(level it, uint32_t *seed)
{
    sw_cell cell = {.column = (int32_t)random_below(seed, SIDE + 32) - 16};
    cell.row = (int32_t)random_below(seed, SIDE + 32) - 16;
    sw_body_id crate = it.crates[random_below(seed, 4)];
    float x = random_in(seed, 2, 20);
    switch (random_below(seed, 9)) {
    case 0:
        fill_cells(it.world, it.map, cell, 40, 40, 0); // Takes whole chunks away.
        break;
    case 1:
        fill_cells(it.world, it.map, cell, 40, 40, 1);
        break;
    case 2:
        fill_cells(it.world, it.map, cell, 1, 1, add_tile_kind(it.world, it.map));
        break;
    case 3:
        fill_cells(it.world, it.map, (sw_cell){(int32_t)x, 0}, 2, 2, cell.row % 2 != 0);
        break;
    case 4:
        sw_body_teleport(it.world, crate, sw_v2(x, 1), 0);
        break;
    case 5:
        sw_body_destroy(it.world, crate);
        break;
    case 6:
        add_body(it.world, SW_BODY_STATIC, x, 0.2f,
                 sw_chain((const sw_vec2[]){{1, 0}, {0, x / 40}, {-1, 0}}, 3));
        break;
    case 7:
        add_body_with(it.world, SW_BODY_DYNAMIC, x, 3, sw_box(0.3f, 0.3f),
                      .body.velocity = sw_v2(0, -100));
        break;
    default:
        fill_cells(it.world, it.map, cell, 1, 1, 2);
    }
}

// Of every cell, and of what rays find among the crates.
static uint64_t look_at(const sw_world *world, sw_body_id map)
{
    uint64_t hash = sw_world_checksum(world);
    map.bits = SW_PORTABLE(map);
    for (int32_t row = -16; row < SIDE + 56; row++) {
        for (int32_t column = -16; column < SIDE + 56; column++) {
            hash = hash * 31 + sw_tilemap_cell(world, map, (sw_cell){column, row});
        }
    }
    for (int i = 0; i < 80; i++) {
        sw_hit hit = ray_hit(world, sw_v2(0.3f * (float)i, 9), sw_v2(0, -1));
        hash = (hash * 31 + SW_PORTABLE(hit.shape)) * 31 + (uint64_t)(1000 * hit.distance);
    }
    return hash;
}

static void assert_same_bytes(sw_world *world, const unsigned char *bytes, size_t size)
{
    blob fresh = take_snapshot(world);
    ck_assert_uint_eq(size, fresh.size);
    ck_assert(memcmp(bytes, fresh.data, size) == 0);
    free(fresh.data);
}

// Any slot of the ring may be restored, so the snapshot may be from before the edits, from after
// them, or from another line of play.
START_TEST(edited_level_is_restored_exactly_from_any_snapshot)
{
    uint32_t seed = (uint32_t)_i + 1;
    level it = make_small_level(seed);
    unsigned char *ring = calloc(RING, ROOM);
    assert_ok(sw_world_reuse_snapshots(it.world, ring, (size_t)RING * ROOM));
    size_t sizes[RING];
    uint64_t looks[RING];
    for (uint32_t round = 0; round < 40; round++) {
        for (uint32_t edits = random_below(&seed, 4); edits > 0; edits--) {
            edit(it, &seed);
            run_ticks(it.world, (int)random_below(&seed, 2), 0);
        }
        size_t slot = round % RING;
        assert_ok(sw_world_snapshot(it.world, ring + slot * ROOM, ROOM, &sizes[slot]));
        assert_same_bytes(it.world, ring + slot * ROOM, sizes[slot]);
        looks[slot] = look_at(it.world, it.map);
        edit(it, &seed);
        run_ticks(it.world, (int)random_below(&seed, 3), 0);

        slot = random_below(&seed, round < RING ? round + 1 : RING);
        sw_world *fresh = make_world("grid", 0);
        assert_ok(sw_world_restore(it.world, ring + slot * ROOM, sizes[slot]));
        assert_ok(sw_world_restore(fresh, ring + slot * ROOM, sizes[slot]));
        // Not in every round, since a query brings the index up to date.
        if (round % 2) {
            ck_assert_uint_eq(look_at(it.world, it.map), looks[slot]);
        }
        run_ticks(it.world, 3, 0);
        run_ticks(fresh, 3, 0);
        ck_assert_uint_eq(look_at(it.world, it.map), look_at(fresh, it.map));
        sw_world_destroy(fresh);
    }
    free(ring);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(snapshot_restores_into_a_world_with_another_level)
{
    level first = make_small_level(1), second = make_small_level(2);
    blob snapshot = take_snapshot(first.world);
    assert_ok(sw_world_restore(second.world, snapshot.data, snapshot.size));
    ck_assert_uint_eq(look_at(second.world, first.map), look_at(first.world, first.map));
    free(snapshot.data);
    sw_world_destroy(first.world);
    sw_world_destroy(second.world);
}
END_TEST

START_TEST(restore_brings_back_a_map_that_was_destroyed)
{
    level it = make_small_level(1);
    uint64_t before = look_at(it.world, it.map);
    blob snapshot = take_snapshot(it.world);
    assert_ok(sw_body_destroy(it.world, it.map));
    fill_cells(it.world, add_map(it.world, sw_v2(2, 2)), (sw_cell){0, 0}, 200, 200, 1);
    run_ticks(it.world, 1, 0);
    assert_ok(sw_world_restore(it.world, snapshot.data, snapshot.size));
    ck_assert_uint_eq(look_at(it.world, it.map), before);
    free(snapshot.data);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(cell_takes_no_more_bits_than_its_chunk_needs)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id map = add_map(world, sw_v2(1, 1));
    size_t empty, solid, holed;
    assert_ok(sw_world_snapshot(world, NULL, 0, &empty));
    fill_cells(world, map, (sw_cell){0, 0}, SIDE, SIDE, 1);
    assert_ok(sw_world_snapshot(world, NULL, 0, &solid));
    for (int32_t column = 0; column < SIDE; column += 2) {
        fill_cells(world, map, (sw_cell){column, 0}, 1, SIDE, 0);
    }
    assert_ok(sw_world_snapshot(world, NULL, 0, &holed));
    ck_assert_uint_lt(solid - empty, SIDE * SIDE / 64);
    ck_assert_uint_eq(holed - solid, SIDE * SIDE / 8);
    sw_world_destroy(world);
}
END_TEST

// ---- Buffers that are reused ----

// Breaks the promise, to see what was written. The middle of the snapshot is among the cells.
START_TEST(cells_are_skipped_only_on_a_promise)
{
    level it = make_large_level();
    blob snapshot = take_snapshot(it.world);
    unsigned char *middle = &snapshot.data[snapshot.size / 2], right = *middle;
    const struct {
        const void *memory;
        size_t size;
        bool is_skipped;
    } cases[] = {{NULL, SIZE_MAX, false},
                 {snapshot.data, snapshot.size, true},
                 {snapshot.data, snapshot.size / 2, false},
                 {snapshot.data + 1, snapshot.size - 1, false},
                 {&it, sizeof it, false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_ok(sw_world_reuse_snapshots(it.world, cases[i].memory, cases[i].size));
        *middle = (unsigned char)~right;
        assert_ok(sw_world_snapshot(it.world, snapshot.data, snapshot.size, &(size_t){0}));
        ck_assert_int_eq(*middle != right, cases[i].is_skipped);
    }
    ck_assert_int_eq(sw_world_reuse_snapshots(NULL, NULL, 0), SW_ERR_INVALID);
    free(snapshot.data);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(reused_buffer_may_hold_another_world_or_half_a_snapshot)
{
    level levels[] = {make_small_level(1), make_small_level(2)};
    unsigned char *buffer = calloc(1, ROOM);
    uint32_t seed = 1;
    size_t size;
    for (int round = 0; round < 60; round++) {
        sw_world *world = levels[random_below(&seed, 2)].world;
        assert_ok(sw_world_reuse_snapshots(world, buffer, ROOM));
        size_t room = random_below(&seed, 2) ? ROOM : random_below(&seed, SIDE * SIDE / 4);
        if (sw_world_snapshot(world, buffer, room, &size) == SW_OK) {
            assert_same_bytes(world, buffer, size);
        }
    }
    free(buffer);
    sw_world_destroy(levels[0].world);
    sw_world_destroy(levels[1].world);
}
END_TEST

START_TEST(ecs_skips_the_cells_however_many_entities_it_has)
{
    sw_ecs *ecs;
    assert_ok(sw_ecs_create(NULL, &ecs));
    const sw_settings settings = sw_settings_default(1);
    const sw_world_def def = WITH(sw_world_def_default(), .settings = &settings);
    assert_ok(sw_physics_install(ecs, &def));
    sw_world *world = sw_physics_world(ecs);
    make_level(world, 2 * SIDE, 7, 1);
    assert_ok(sw_ecs_tick(ecs));
    unsigned char *buffer = calloc(1, ROOM);
    assert_ok(sw_world_reuse_snapshots(world, buffer, ROOM));
    size_t size;
    assert_ok(sw_ecs_snapshot(ecs, buffer, ROOM, &size));
    unsigned char *middle = &buffer[size / 2], right = *middle;
    *middle = (unsigned char)~right;
    for (int i = 0; i < 100; i++) {
        assert_ok(sw_ecs_spawn(ecs, &(sw_entity){0}));
    }
    assert_ok(sw_ecs_snapshot(ecs, buffer, ROOM, &size));
    ck_assert_uint_ne(*middle, right);
    *middle = right;
    assert_ok(sw_ecs_restore(ecs, buffer, size));
    free(buffer);
    sw_ecs_destroy(ecs);
}
END_TEST

// ---- Damage, forgery and want of memory ----

START_TEST(damaged_cells_are_refused_by_a_world_that_needs_them)
{
    level it = make_large_level();
    sw_world *empty = make_world("grid", 0);
    blob snapshot = take_snapshot(it.world);
    uint64_t right = look_at(it.world, it.map), unchanged = sw_world_checksum(empty);
    assert_ok(sw_world_reuse_snapshots(it.world, snapshot.data, snapshot.size));
    assert_ok(sw_world_reuse_snapshots(empty, snapshot.data, snapshot.size));
    for (size_t at = ENTRIES_AT - 16; at < snapshot.size; at += 1 + at / 8) {
        snapshot.data[at] ^= 4;
        ck_assert_int_eq(sw_world_restore(empty, snapshot.data, snapshot.size), SW_ERR_FORMAT);
        ck_assert_uint_eq(sw_world_checksum(empty), unchanged);
        // This one has the cells, and need not read them.
        sw_result result = sw_world_restore(it.world, snapshot.data, snapshot.size);
        ck_assert(result == SW_OK || result == SW_ERR_FORMAT);
        ck_assert_uint_eq(look_at(it.world, it.map), right);
        snapshot.data[at] ^= 4;
    }
    free(snapshot.data);
    sw_world_destroy(empty);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(without_a_promise_damage_anywhere_is_refused)
{
    level it = make_large_level();
    blob snapshot = take_snapshot(it.world);
    for (size_t at = ENTRIES_AT; at < snapshot.size; at += 97) {
        snapshot.data[at] ^= 1;
        ck_assert_int_eq(sw_world_restore(it.world, snapshot.data, snapshot.size), SW_ERR_FORMAT);
        snapshot.data[at] ^= 1;
    }
    free(snapshot.data);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(snapshot_that_has_a_page_twice_is_refused)
{
    level it = make_small_level(1);
    sw_world *empty = make_world("grid", 0);
    uint64_t right = look_at(it.world, it.map);
    blob snapshot = take_snapshot(it.world);
    unsigned char *first = snapshot.data + ENTRIES_AT, *second = first + ENTRY_SIZE;
    memcpy(second, first, ENTRY_SIZE);
    second[8] -= ENTRY_SIZE;
    seal(snapshot.data, snapshot.size);
    assert_refused(sw_world_restore(empty, snapshot.data, snapshot.size), SW_ERR_FORMAT, "cells");
    assert_refused(sw_world_restore(it.world, snapshot.data, snapshot.size), SW_ERR_FORMAT,
                   "cells");
    ck_assert_uint_eq(look_at(it.world, it.map), right);
    free(snapshot.data);
    sw_world_destroy(empty);
    sw_world_destroy(it.world);
}
END_TEST

START_TEST(restore_that_runs_out_of_memory_changes_nothing)
{
    bool was_refused = true;
    for (long allocation = 1; was_refused; allocation++) {
        test_heap heap;
        level it =
            make_level(make_world_with("grid", -10, .def.allocator = counted_by(&heap)), 160, 3, 1);
        run_ticks(it.world, 1, 0);
        blob snapshot = take_snapshot(it.world);
        uint64_t saved = sw_world_checksum(it.world);
        fill_cells(it.world, it.map, (sw_cell){0, 128}, 160, 32, 0);
        assert_ok(sw_body_destroy(it.world, it.crates[0]));
        uint64_t edited = look_at(it.world, it.map);

        heap.fail_at = heap.calls + allocation;
        sw_result result = sw_world_restore(it.world, snapshot.data, snapshot.size);
        heap.fail_at = 0;
        was_refused = result != SW_OK;
        if (was_refused) {
            ck_assert_int_eq(result, SW_ERR_MEMORY);
            ck_assert_uint_eq(look_at(it.world, it.map), edited);
            assert_ok(sw_world_restore(it.world, snapshot.data, snapshot.size));
        }
        ck_assert_uint_eq(sw_world_checksum(it.world), saved);
        free(snapshot.data);
        sw_world_destroy(it.world);
        ck_assert_int_eq(heap.bytes, 0);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("level");
    TCase *tcase = add_case(suite, "level");
    tcase_add_loop_test(tcase, edited_level_is_restored_exactly_from_any_snapshot, 0, 4);
    tcase_add_test(tcase, snapshot_restores_into_a_world_with_another_level);
    tcase_add_test(tcase, restore_brings_back_a_map_that_was_destroyed);
    tcase_add_test(tcase, cell_takes_no_more_bits_than_its_chunk_needs);
    tcase_add_test(tcase, cells_are_skipped_only_on_a_promise);
    tcase_add_test(tcase, reused_buffer_may_hold_another_world_or_half_a_snapshot);
    tcase_add_test(tcase, ecs_skips_the_cells_however_many_entities_it_has);
    tcase_add_test(tcase, damaged_cells_are_refused_by_a_world_that_needs_them);
    tcase_add_test(tcase, without_a_promise_damage_anywhere_is_refused);
    tcase_add_test(tcase, snapshot_that_has_a_page_twice_is_refused);
    tcase_add_test(tcase, restore_that_runs_out_of_memory_changes_nothing);
    return suite;
}
