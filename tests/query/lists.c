// One result for each body, all hits of a cast, depths, and the distance between shapes.
#include "builder.h"

#include <math.h>
#include <pthread.h>

void add_list_tests(Suite *suite);

enum {
    ROOM = 1024
};

typedef struct hits {
    uint32_t count;
    sw_hit at[ROOM];
} hits;

static const sw_vec2 cup[] = {{-2, -1}, {2, -1}, {2, 1}, {1, 1}, {1, 0}, {-1, 0}, {-1, 1}, {-2, 1}};

static sw_query_filter flagged(uint32_t flags)
{
    return WITH(sw_query_filter_default(), .flags = flags);
}

static hits overlap(const sw_world *world, sw_geometry geometry, float x, float y, uint32_t flags)
{
    hits found;
    sw_query_filter filter = flagged(flags);
    must(sw_query_overlap(world, &geometry, sw_v2(x, y), &filter, SW_BUFFER(found.at, ROOM),
                          &found.count));
    return found;
}

static hits cast_right(const sw_world *world, sw_geometry geometry, float x, float y,
                       uint32_t flags)
{
    hits found;
    sw_query_filter filter = flagged(flags);
    must(sw_query_cast_all(world, &geometry, sw_ray_make(sw_v2(x, y), sw_v2(1, 0), INFINITY),
                           &filter, SW_BUFFER(found.at, ROOM), &found.count));
    return found;
}

static sw_hit distance(const sw_world *world, sw_body_id a, sw_body_id b)
{
    sw_hit hit;
    must(sw_query_distance(world, first_shape(world, a), first_shape(world, b), &hit, sizeof hit));
    return hit;
}

static void expect_contact(sw_hit hit, float normal_x, float normal_y, float wanted,
                           float tolerance)
{
    ck_assert_msg(hit.flags && hypotf(hit.normal.x - normal_x, hit.normal.y - normal_y) < 1e-4f &&
                      fabsf(hit.distance - wanted) <= tolerance,
                  "normal (%g, %g) at %g, not (%g, %g) at %g", hit.normal.x, hit.normal.y,
                  hit.distance, normal_x, normal_y, wanted);
}

// Cells of that size, from x = -10 to 10 and from y = -`depth` to 0.
static sw_body_id add_terrain(sw_world *world, float cell, float depth)
{
    sw_body_id map = add_map(world, sw_v2(cell, cell), .body.position = sw_v2(-10, -depth));
    fill_cells(world, map, (sw_cell){0, 0}, (uint32_t)lroundf(20 / cell),
               (uint32_t)lroundf(depth / cell), 1);
    return map;
}

// ---- One result for each body ----

START_TEST(a_blast_on_bitmap_terrain_finds_the_terrain_once)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id terrain = add_terrain(world, 0.04f, 6);
    sw_body_id cart = add_body(world, SW_BODY_DYNAMIC, 0, -3, sw_polygon(cup, 8));
    add_shape(world, cart, sw_circle(0.5f));
    ck_assert_uint_gt(overlap(world, sw_circle(2), 0, -3, 0).count, 7800);
    hits found = overlap(world, sw_circle(2), 0, -3, SW_QUERY_PER_BODY);
    ck_assert_uint_eq(found.count, 2);
    ck_assert(found.at[0].body.bits == terrain.bits && (found.at[0].flags & SW_HIT_HAS_CELL));
    ck_assert(found.at[1].body.bits == cart.bits);
    sw_world_destroy(world);
}
END_TEST

// More compound bodies than a list keeps open, and maps that have plain shapes too.
static sw_world *make_jumble(uint32_t *seed, test_heap *heap)
{
    sw_world *world = make_world_with("grid", 0, .def.allocator = counted_by(heap));
    for (int i = 0; i < 90; i++) {
        sw_vec2 at = {random_in(seed, -4, 4), random_in(seed, -4, 4)};
        sw_body_id body;
        if (i % 15 == 0) {
            body = add_map(world, sw_v2(1, 1), .body.position = at);
            add_tile_kind(world, body);
            draw_cells(world, body, (sw_cell){0, 0}, ".#o", "#o.#");
        } else {
            body = add_body(world, SW_BODY_KINEMATIC, at.x, at.y, sw_circle(0.4f));
        }
        for (int more = i % 4; more > 0; more--) {
            add_shape(world, body, more == 2 ? sw_polygon(cup, 8) : sw_box(1, 0.5f),
                      .geometry.offset = sw_v2(random_in(seed, -3, 3), random_in(seed, -3, 3)));
        }
    }
    return world;
}

static uint32_t ask(const sw_world *world, int kind, sw_vec2 at, uint32_t flags, sw_buffer out)
{
    sw_query_filter filter = flagged(flags);
    sw_geometry ball = sw_circle(2.5f);
    sw_ray path = sw_ray_make(at, sw_v2(-at.x, 1 - at.y), 20);
    uint32_t count = 0;
    must(kind == 0   ? sw_query_overlap(world, &ball, at, &filter, out, &count)
         : kind == 1 ? sw_query_aabb(world, (sw_aabb){{-5, -5}, at}, &filter, out, &count)
         : kind == 2 ? sw_query_point(world, at, &filter, out, &count)
         : kind == 3 ? sw_query_ray_all(world, path, &filter, out, &count)
                     : sw_query_cast_all(world, &ball, path, &filter, out, &count));
    return count;
}

static void keep_first_of_each_body(hits *list)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t same = 0;
        while (same < kept && list->at[same].body.bits != list->at[i].body.bits) {
            same++;
        }
        if (same == kept) {
            list->at[kept++] = list->at[i];
        }
    }
    list->count = kept;
}

START_TEST(a_list_by_body_is_the_whole_list_without_repeats)
{
    uint32_t seed = 11 + (uint32_t)_i, most = 0;
    test_heap heap;
    sw_world *world = make_jumble(&seed, &heap);
    long calls = heap.calls;
    for (int round = 0; round < 100; round++) {
        sw_vec2 at = {random_in(&seed, -5, 5), random_in(&seed, -5, 5)};
        uint32_t flags = round % 2 ? SW_QUERY_DEPTH : 0;
        hits all, some;
        all.count = ask(world, round % 5, at, flags, SW_BUFFER(all.at, ROOM));
        keep_first_of_each_body(&all);
        most = all.count > most ? all.count : most;
        const uint32_t rooms[] = {0, 1, 7, ROOM};
        for (int i = 0; i < 4; i++) {
            some.count =
                ask(world, round % 5, at, flags | SW_QUERY_PER_BODY, SW_BUFFER(some.at, rooms[i]));
            ck_assert_uint_eq(some.count, all.count);
            size_t filled = rooms[i] < all.count ? rooms[i] : all.count;
            ck_assert(memcmp(some.at, all.at, filled * sizeof(sw_hit)) == 0);
        }
    }
    ck_assert_uint_gt(most, 60);
    ck_assert_int_eq(heap.calls, calls);
    sw_world_destroy(world);
}
END_TEST

typedef struct asker {
    const sw_world *world;
    sw_hit answers[20][4];
} asker;

static void *ask_around(void *context)
{
    asker *own = context;
    for (int i = 0; i < 20; i++) {
        ask(own->world, i % 5, sw_v2(0.4f * (float)i - 4, 1), SW_QUERY_PER_BODY | SW_QUERY_DEPTH,
            SW_BUFFER(own->answers[i], 4));
    }
    return NULL;
}

START_TEST(many_threads_get_the_same_lists)
{
    uint32_t seed = 4;
    test_heap heap;
    sw_world *world = make_jumble(&seed, &heap);
    asker askers[4] = {{.world = world}, {.world = world}, {.world = world}, {.world = world}};
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, ask_around, &askers[i]), 0);
    }
    ask_around(&askers[3]);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
        ck_assert(memcmp(askers[i].answers, askers[3].answers, sizeof askers[i].answers) == 0);
    }
    ck_assert(askers[3].answers[10][3].flags);
    sw_world_destroy(world);
}
END_TEST

// ---- All hits of a cast ----

START_TEST(a_cast_lists_all_that_it_would_touch_nearest_first)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id far = add_body(world, SW_BODY_STATIC, 12, 0, sw_polygon(cup, 8));
    sw_body_id near = add_body(world, SW_BODY_DYNAMIC, 4, 0, sw_circle(1));
    add_body(world, SW_BODY_STATIC, 6, 1.6f, sw_circle(1));
    add_body(world, SW_BODY_STATIC, -3, 0, sw_circle(1));
    hits found = cast_right(world, sw_circle(0.5f), 0, 0, 0);
    ck_assert_uint_eq(found.count, 2);
    ck_assert(found.at[0].body.bits == near.bits && found.at[1].body.bits == far.bits);
    expect_contact(found.at[0], -1, 0, 2.5f, 1e-5f);
    expect_contact(found.at[1], -1, 0, 9.5f, 1e-5f);
    ck_assert_uint_eq(cast_right(world, sw_circle(0.5f), 0, 9, 0).count, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_cast_lists_each_cell_of_a_wall_and_none_of_its_floor)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id map = add_map(world, sw_v2(1, 1));
    draw_cells(world, map, (sw_cell){0, 1}, ".#", "....###...");
    draw_cells(world, map, (sw_cell){0, 0}, ".#", "##########");
    hits found = cast_right(world, sw_box(0.8f, 0.8f), 0.5f, 1.395f, 0);
    ck_assert_uint_eq(found.count, 3);
    for (int i = 0; i < 3; i++) {
        ck_assert(found.at[i].cell.column == 4 + i && found.at[i].cell.row == 1);
        expect_contact(found.at[i], -1, 0, 3.1f + (float)i, 1e-5f);
    }
    ck_assert_uint_eq(cast_right(world, sw_box(0.8f, 0.8f), 0.5f, 1.395f, SW_QUERY_PER_BODY).count,
                      1);
    sw_world_destroy(world);
}
END_TEST

START_TEST(the_first_of_all_hits_is_the_hit_of_the_cast)
{
    uint32_t seed = 3;
    test_heap heap;
    sw_world *world = make_jumble(&seed, &heap);
    for (int round = 0; round < 200; round++) {
        sw_geometry geometry = round % 2 ? sw_box(0.6f, 0.3f) : sw_circle(0.2f);
        sw_vec2 from = {random_in(&seed, -9, 9), random_in(&seed, -9, 9)};
        hits all = cast_right(world, geometry, from.x, from.y, 0);
        sw_hit first;
        must(sw_query_cast(world, &geometry, sw_ray_make(from, sw_v2(1, 0), INFINITY), NULL, &first,
                           sizeof first));
        ck_assert(all.count ? memcmp(&first, all.at, sizeof first) == 0 : !first.flags);
    }
    sw_world_destroy(world);
}
END_TEST

// ---- Depth ----

START_TEST(overlaps_give_their_depth_deepest_first)
{
    sw_world *world = make_world(providers[_i], 0);
    add_floor(world, 20);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 1.2f, 0.9f, sw_circle(0.5f));
    hits found = overlap(world, sw_circle(1), 0, 0.9f, SW_QUERY_DEPTH);
    ck_assert(found.count == 2 && found.at[0].body.bits == ball.bits);
    expect_contact(found.at[0], -1, 0, -0.3f, 1e-6f);
    ck_assert_float_eq_tol(found.at[0].point.x, 0.7f, 1e-6f);
    expect_contact(found.at[1], 0, 1, -0.1f, 1e-6f);
    ck_assert_float_eq_tol(found.at[1].point.y, 0, 1e-6f);
    ck_assert_float_eq(overlap(world, sw_circle(1), 0, 0.9f, 0).at[0].distance, 0);
    sw_world_destroy(world);
}
END_TEST

// The same flat ground as large cells, as a bitmap, as a concave shape and as a chain.
static sw_world *make_flat_ground(int form)
{
    static const sw_vec2 comb[] = {{10, 0}, {-10, 0}, {-10, -9}, {-3, -6}, {-1, -9},
                                   {0, -6}, {1, -9},  {2, -6},   {10, -9}};
    sw_world *world = make_world("grid", 0);
    if (form < 2) {
        add_terrain(world, form ? 0.1f : 1, 6);
    } else if (form == 2) {
        add_body(world, SW_BODY_STATIC, 0, 0, sw_polygon(comb, 9));
    } else {
        sw_vec2 line[41];
        for (int i = 0; i <= 40; i++) {
            line[i] = sw_v2(10 - 0.5f * (float)i, 0);
        }
        add_body(world, SW_BODY_STATIC, 0, 0, sw_chain(line, 41));
    }
    return world;
}

START_TEST(flat_ground_pushes_straight_up_whatever_it_is_made_of)
{
    sw_world *world = make_flat_ground(_i);
    uint32_t seed = 7;
    for (int round = 0; round < 150; round++) {
        const sw_geometry outlines[] = {sw_box(0.3f, 2), sw_circle(1),
                                        WITH(sw_polygon(cup, 8), .scale.x = 0.3f)};
        // A chain has no inside, so the way out of it is down once half of a piece has passed.
        float depth = random_in(&seed, 0.002f, round % 2 ? 0.05f : _i == 3 ? 0.45f : 2.5f);
        hits found =
            overlap(world, outlines[round % 3], random_in(&seed, -3, 3), 1 - depth, SW_QUERY_DEPTH);
        ck_assert_uint_gt(found.count, 0);
        ck_assert_float_eq_tol(found.at[0].distance, -depth, 2e-4f);
        for (uint32_t i = 0; i < found.count; i++) {
            // An arm of the cup may be all that is in a cell.
            expect_contact(found.at[i], 0, 1, -depth, round % 3 == 2 ? depth : 2e-4f);
            ck_assert_float_eq_tol(found.at[i].point.y, 0, 2e-4f);
        }
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(in_a_corner_each_cell_gives_its_own_surface)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id map = add_map(world, sw_v2(1, 1));
    fill_cells(world, map, (sw_cell){0, 0}, 9, 1, 1);
    fill_cells(world, map, (sw_cell){0, 0}, 1, 9, 1);
    // It is 0.2 into the wall and 0.1 into the floor, and reaches 0.01 past a seam of each.
    hits found = overlap(world, sw_box(1.21f, 1.11f), 1.405f, 1.455f, SW_QUERY_DEPTH);
    ck_assert_uint_eq(found.count, 5);
    for (uint32_t i = 0; i < found.count; i++) {
        bool is_floor = found.at[i].cell.column > 0;
        expect_contact(found.at[i], is_floor ? 0.0f : 1.0f, is_floor ? 1.0f : 0.0f,
                       is_floor ? -0.1f : -0.2f, 1e-5f);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_buried_point_finds_the_nearest_surface)
{
    sw_world *world = make_flat_ground(_i);
    sw_query_filter filter = flagged(SW_QUERY_DEPTH | SW_QUERY_PER_BODY);
    // The first lies on two seams.
    const sw_vec2 points[] = {{0, -2}, {0.33f, -1.27f}, {9.5f, -3}};
    for (int i = 0; i < 3; i++) {
        sw_hit hit = {0};
        uint32_t count;
        assert_ok(sw_query_point(world, points[i], &filter, SW_BUFFER(&hit, 1), &count));
        ck_assert_uint_eq(count, 1);
        expect_contact(hit, i == 2 ? 1.0f : 0.0f, i == 2 ? 0.0f : 1.0f,
                       i == 2 ? -0.5f : points[i].y, 1e-4f);
    }
    sw_world_destroy(world);
}
END_TEST

// The cup's floor is at y = 0, and its outside at y = -1. Each volume is near an end of that side.
START_TEST(a_contact_with_a_side_is_where_the_volume_is_deepest)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id solid = add_body(world, SW_BODY_STATIC, 0, 0, sw_polygon(cup, 8));
    // Both reach 0.5 from their origin, straight up.
    sw_geometry volume =
        _i ? WITH(sw_box(sqrtf(0.5f), sqrtf(0.5f)), .rotation = atanf(1)) : sw_circle(0.5f);
    sw_body_id body = add_body(world, SW_BODY_STATIC, 1.8f, -1.45f, volume);
    sw_hit on_solid = distance(world, body, solid), on_body = distance(world, solid, body);
    expect_contact(on_solid, 0, -1, -0.05f, 1e-4f);
    ck_assert_float_lt(hypotf(on_solid.point.x - 1.8f, on_solid.point.y + 1), 1e-4f);
    ck_assert_float_lt(hypotf(on_body.point.x - 1.8f, on_body.point.y + 0.95f), 1e-4f);

    hits found = overlap(world, volume, -1.8f, -1.45f, SW_QUERY_DEPTH);
    ck_assert_uint_eq(found.count, 1);
    ck_assert_float_lt(hypotf(found.at[0].point.x + 1.8f, found.at[0].point.y + 1), 1e-4f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(endless_solids_that_cross_are_endlessly_deep)
{
    sw_world *world = make_world("grid", 0);
    add_body(world, SW_BODY_STATIC, 0, 0, sw_plane(sw_v2(0, 1)));
    hits found = overlap(world, _i ? sw_ring(3) : sw_plane(sw_v2(1, 0)), 1, 1, SW_QUERY_DEPTH);
    ck_assert(found.count == 1 && found.at[0].distance == -INFINITY);
    ck_assert_float_lt(hypotf(found.at[0].point.x, found.at[0].point.y), 10);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_slanted_surface_gives_its_own_normal_to_what_is_buried)
{
    sw_world *world = make_world("grid", 0);
    const sw_vec2 hill[] = {{8, 6}, {-8, -6}, {-8, -20}, {-1, -9}, {0, -20}, {1, -9}, {8, -20}};
    add_body(world, SW_BODY_STATIC, 0, 0, sw_polygon(hill, 7));
    for (int i = -8; i <= 8; i++) {
        float x = 0.25f * (float)i;
        hits found = overlap(world, sw_circle(0.25f), x, 0.75f * x - 2.5f, SW_QUERY_DEPTH);
        expect_contact(found.at[0], -0.6f, 0.8f, -2.25f, 1e-4f);
    }
    sw_world_destroy(world);
}
END_TEST

static uint32_t count_at(const sw_world *world, sw_hit hit, float height)
{
    sw_vec2 point = {hit.point.x + height * hit.normal.x, hit.point.y + height * hit.normal.y};
    uint32_t count;
    must(sw_query_point(world, point, NULL, (sw_buffer){0}, &count));
    return count;
}

// Caves of cells, and a star that is sharp or rounded; each is turned.
static sw_world *make_rough_solid(int form, uint32_t *seed)
{
    sw_world *world = make_world("grid", 0);
    if (form == 0) {
        sw_body_id map = add_map(world, sw_v2(0.25f, 0.25f), .body.angle = 0.3f);
        for (int i = 0; i < 40; i++) {
            sw_cell first = {(int)random_in(seed, -16, 12), (int)random_in(seed, -16, 12)};
            fill_cells(world, map, first, 1 + (uint32_t)i % 7, 1 + (uint32_t)i % 5, 1);
        }
        return world;
    }
    sw_vec2 star[24];
    for (int i = 0; i < 24; i++) {
        float radius = random_in(seed, 1.5f, 4), angle = 0.26f * (float)i;
        star[i] = sw_v2(radius * cosf(angle), radius * sinf(angle));
    }
    add_body_with(world, SW_BODY_STATIC, 0, 0,
                  form == 1 ? sw_polygon(star, 24) : sw_rounded_polygon(star, 24, 0.1f),
                  .body.angle = 0.3f);
    return world;
}

START_TEST(every_contact_is_on_the_open_surface_of_a_rough_solid)
{
    uint32_t seed = 17 + (uint32_t)_i, total = 0;
    sw_world *world = make_rough_solid(_i % 3, &seed);
    for (int round = 0; round < 600; round++) {
        float size = random_in(&seed, 0.05f, 0.8f);
        sw_geometry outline =
            round % 2 ? sw_circle(size) : WITH(sw_box(size, 0.6f), .rotation = (float)round);
        float x = random_in(&seed, -4, 4), y = random_in(&seed, -4, 4);
        hits found = overlap(world, outline, x, y, SW_QUERY_DEPTH);
        for (uint32_t i = 0; i < found.count; i++, total++) {
            sw_hit hit = found.at[i], nearest;
            must(sw_query_closest(world, hit.point, 1, NULL, &nearest, sizeof nearest));
            if (!nearest.flags || nearest.distance > 1e-3f || count_at(world, hit, 3e-4f) > 0) {
                ck_abort_msg("round %d: (%g, %g) at (%g, %g), %g deep", round, hit.normal.x,
                             hit.normal.y, hit.point.x, hit.point.y, -hit.distance);
            }
        }
    }
    ck_assert_uint_gt(total, 150);
    sw_world_destroy(world);
}
END_TEST

START_TEST(depth_changes_what_is_said_and_not_what_is_found)
{
    uint32_t seed = 21;
    test_heap heap;
    sw_world *world = make_jumble(&seed, &heap);
    add_body(world, SW_BODY_STATIC, 0, -5, sw_plane(sw_v2(0, 1)));
    add_body(world, SW_BODY_STATIC, 0, 0, sw_loop(cup, 8));
    const sw_geometry outlines[] = {sw_polygon(cup, 8), sw_rounded_polygon(cup, 8, 0.2f),
                                    sw_chain(cup, 8),   sw_plane(sw_v2(1, 1)),
                                    sw_ring(3),         sw_capsule(sw_v2(0, 0), sw_v2(1, 1), 0.3f)};
    for (int round = 0; round < 60; round++) {
        float x = random_in(&seed, -6, 6), y = random_in(&seed, -6, 6);
        hits found = overlap(world, outlines[round % 6], x, y, SW_QUERY_DEPTH);
        ck_assert_uint_eq(found.count, overlap(world, outlines[round % 6], x, y, 0).count);
        for (uint32_t i = 0; i < found.count; i++) {
            const sw_hit *hit = &found.at[i];
            if (!(hit->distance < 0 && fabsf(hypotf(hit->normal.x, hit->normal.y) - 1) < 1e-5f)) {
                ck_abort_msg("round %d: (%g, %g) at %g", round, hit->normal.x, hit->normal.y,
                             hit->distance);
            }
        }
    }
    sw_world_destroy(world);
}
END_TEST

// ---- The distance between shapes ----

START_TEST(two_shapes_have_a_distance_and_nearest_points)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id box = add_body_with(world, SW_BODY_STATIC, 0, 0, sw_rounded_box(2, 2, 0.5f),
                                   .shape.flags = SW_SHAPE_TRIGGER);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 4, 5, sw_circle(1));
    sw_hit hit = distance(world, ball, box);
    expect_contact(hit, 0.6f, 0.8f, 3.5f, 1e-5f);
    ck_assert(hit.body.bits == box.bits && hit.flags == (SW_HIT_FOUND | SW_HIT_TRIGGER));
    ck_assert(hypotf(hit.point.x - 1.3f, hit.point.y - 1.4f) < 1e-5f);
    expect_contact(distance(world, box, ball), -0.6f, -0.8f, 3.5f, 1e-5f);

    change_body(world, ball, .position = sw_v2(2.25f, 0));
    expect_contact(distance(world, ball, box), 1, 0, -0.25f, 1e-5f);
    change_body(world, ball, .flags |= SW_BODY_DISABLED);
    ck_assert(!distance(world, ball, box).flags && !distance(world, box, ball).flags);
    sw_world_destroy(world);
}
END_TEST

START_TEST(the_distance_to_ground_is_the_same_whatever_it_is_made_of)
{
    sw_world *world = make_flat_ground(_i);
    sw_body_id ground = overlap(world, sw_circle(1), 0, 0, SW_QUERY_PER_BODY).at[0].body;
    sw_body_id post = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(0.3f, 2));
    const float gaps[] = {20, 0.7f, -0.01f, -0.8f};
    for (int i = 0; i < 4; i++) {
        change_body(world, post, .position = sw_v2(0.86f, 1 + gaps[i]));
        sw_hit hit = distance(world, post, ground);
        expect_contact(hit, 0, 1, gaps[i], 1e-4f);
        ck_assert_float_eq_tol(hit.point.y, 0, 1e-4f);
        ck_assert(_i > 1 || ((hit.flags & SW_HIT_HAS_CELL) && hit.cell.row == (_i ? 59 : 5)));
        hit = distance(world, ground, post);
        expect_contact(hit, 0, -1, gaps[i], 1e-4f);
        ck_assert_float_eq_tol(hit.point.y, gaps[i], 1e-4f);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(long_chains_and_endless_solids_have_distances_too)
{
    sw_world *world = make_world("grid", 0);
    sw_vec2 valley[201];
    for (int i = 0; i <= 200; i++) {
        valley[i] = sw_v2((float)(100 - i), fabsf((float)(130 - i)) / 4);
    }
    sw_body_id upper = add_body(world, SW_BODY_STATIC, 0, 3, sw_chain(valley, 201));
    sw_body_id lower = add_body_with(world, SW_BODY_STATIC, 0, 0, sw_chain(valley, 201),
                                     .shape.geometry.scale.y = -1);
    sw_body_id floor = add_body(world, SW_BODY_STATIC, 0, -1, sw_plane(sw_v2(0, 1)));
    sw_body_id wall = add_body(world, SW_BODY_STATIC, 0, 0, sw_plane(sw_v2(1, 0)));
    expect_contact(distance(world, upper, lower), 0, 1, 3, 1e-5f);
    expect_contact(distance(world, upper, floor), 0, 1, 4, 1e-5f);
    ck_assert(distance(world, wall, floor).distance == -INFINITY);
    sw_world_destroy(world);
}
END_TEST

START_TEST(bad_pairs_and_lists_are_refused)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id empty = add_map(world, sw_v2(1, 1)),
               ball = add_body(world, SW_BODY_STATIC, 0, 0, sw_circle(1));
    sw_shape_id kind = first_shape(world, empty), disc = first_shape(world, ball);
    sw_shape_id other_kind = first_shape(world, add_map(world, sw_v2(1, 1)));
    ck_assert(!distance(world, ball, empty).flags);
    sw_hit hit;
    assert_refused(sw_query_distance(world, disc, disc, &hit, sizeof hit), SW_ERR_INVALID,
                   "different");
    assert_refused(sw_query_distance(world, kind, other_kind, &hit, sizeof hit), SW_ERR_INVALID,
                   "tile kinds");
    assert_refused(sw_query_distance(world, disc, kind, NULL, sizeof hit), SW_ERR_INVALID, "out");
    ck_assert_int_ne(sw_query_distance(world, disc, (sw_shape_id){0}, &hit, sizeof hit), SW_OK);
    sw_geometry ring = sw_ring(1);
    sw_ray path = sw_ray_make(sw_v2(0, 0), sw_v2(1, 0), 1);
    uint32_t count;
    assert_refused(sw_query_cast_all(world, &ring, path, NULL, SW_BUFFER(&hit, 1), &count),
                   SW_ERR_INVALID, "cast");
    assert_refused(sw_query_cast_all(world, &ring, path, NULL, SW_BUFFER(&hit, 1), NULL),
                   SW_ERR_INVALID, "count");
    sw_world_destroy(world);
}
END_TEST

void add_list_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "lists");
    add_provider_test(tcase, a_blast_on_bitmap_terrain_finds_the_terrain_once);
    tcase_add_loop_test(tcase, a_list_by_body_is_the_whole_list_without_repeats, 0, 3);
    tcase_add_test(tcase, many_threads_get_the_same_lists);
    add_provider_test(tcase, a_cast_lists_all_that_it_would_touch_nearest_first);
    tcase_add_test(tcase, a_cast_lists_each_cell_of_a_wall_and_none_of_its_floor);
    tcase_add_test(tcase, the_first_of_all_hits_is_the_hit_of_the_cast);
    tcase_add_test(tcase, bad_pairs_and_lists_are_refused);
    tcase = add_case(suite, "depth");
    add_provider_test(tcase, overlaps_give_their_depth_deepest_first);
    tcase_add_loop_test(tcase, flat_ground_pushes_straight_up_whatever_it_is_made_of, 0, 4);
    tcase_add_test(tcase, in_a_corner_each_cell_gives_its_own_surface);
    tcase_add_loop_test(tcase, a_buried_point_finds_the_nearest_surface, 0, 3);
    tcase_add_loop_test(tcase, a_contact_with_a_side_is_where_the_volume_is_deepest, 0, 2);
    tcase_add_loop_test(tcase, endless_solids_that_cross_are_endlessly_deep, 0, 2);
    tcase_add_test(tcase, a_slanted_surface_gives_its_own_normal_to_what_is_buried);
    tcase_add_loop_test(tcase, every_contact_is_on_the_open_surface_of_a_rough_solid, 0, 9);
    tcase_add_test(tcase, depth_changes_what_is_said_and_not_what_is_found);
    add_provider_test(tcase, two_shapes_have_a_distance_and_nearest_points);
    tcase_add_loop_test(tcase, the_distance_to_ground_is_the_same_whatever_it_is_made_of, 0, 4);
    tcase_add_test(tcase, long_chains_and_endless_solids_have_distances_too);
}
