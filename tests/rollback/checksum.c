// What the checksum sees beyond the fields of definitions, which tests/fields covers; and what it
// must not see.
#include "rollback.h"

#include <stdlib.h>

/// Handles are portable, so that one scene serves two worlds.
typedef struct scene {
    sw_world *world;
    sw_body_id ledge, ball, crate, lift, map, hero;
} scene;

static sw_body_id portable(sw_body_id body)
{
    return (sw_body_id){SW_PORTABLE(body)};
}

// A ball rests on a one-way ledge. Nothing else touches anything.
static scene make_scene(const char *provider)
{
    sw_world *world = make_world(provider, -10);
    scene it = {.world = world};
    it.ledge = portable(add_body_with(world, SW_BODY_STATIC, 0, -0.5f, sw_box(4, 1),
                                      .shape.flags = SW_SHAPE_ONE_WAY));
    it.ball = portable(add_body(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_circle(0.5f)));
    it.crate = portable(add_body(world, SW_BODY_DYNAMIC, 20, 50, sw_box(1, 1)));
    it.lift = portable(add_body(world, SW_BODY_KINEMATIC, 30, 0, sw_box(1, 1)));
    it.map = portable(add_map(world, sw_v2(1, 1), .body.position.x = 50));
    it.hero =
        portable(make_character(world, add_body(world, SW_BODY_KINEMATIC, 40, 0, sw_box(1, 1))));
    run_ticks(world, 2, 0);
    return it;
}

// ---- Each of these makes one of two worlds, which differ in nothing else. ----

typedef void variant_fn(const scene *it, bool second);

static void vary_matrix(const scene *it, bool second)
{
    must(sw_layer_set_collides(it->world, 62, second ? 63 : 61, false));
}

static void vary_ignored_body(const scene *it, bool second)
{
    must(sw_body_set_ignored(it->world, it->crate, second ? it->lift : it->map, SW_IGNORE_ALWAYS));
}

static void vary_ignore_mode(const scene *it, bool second)
{
    must(sw_body_set_ignored(it->world, it->crate, it->lift,
                             second ? SW_IGNORE_ALWAYS : SW_IGNORE_UNTIL_SEPARATED));
}

static void vary_force(const scene *it, bool second)
{
    must(sw_body_apply_force(it->world, it->crate, sw_v2(second ? 1 : 2, 0), NULL));
}

static void vary_acceleration(const scene *it, bool second)
{
    must(sw_body_apply_acceleration(it->world, it->crate, sw_v2(0, second ? 1 : 2), NULL));
}

static void vary_torque(const scene *it, bool second)
{
    must(sw_body_apply_torque(it->world, it->crate, second ? 1 : 2));
}

static void vary_target(const scene *it, bool second)
{
    must(sw_body_move_to(it->world, it->lift, sw_v2(30, second ? 1 : 2), 0));
}

static void vary_drop(const scene *it, bool second)
{
    must((second ? sw_body_drop_through : sw_body_wake)(it->world, it->ball));
}

static void vary_cell(const scene *it, bool second)
{
    must(sw_tilemap_set_cell(it->world, it->map, (sw_cell){second, 0}, 1));
}

static void vary_tile_geometry(const scene *it, bool second)
{
    sw_geometry circle = sw_circle(second ? 0.25f : 0.5f);
    add_tile_kind(it->world, it->map, .geometries = SW_SPAN(&circle, 1));
}

static void vary_polygon_point(const scene *it, bool second)
{
    const sw_vec2 points[] = {{0, 0}, {1, 0}, {0, second ? 1 : 2}};
    add_shape(it->world, it->lift, sw_polygon(points, 3));
}

static void vary_owner_of_shape(const scene *it, bool second)
{
    add_shape(it->world, second ? it->lift : it->map, sw_circle(1));
}

static void vary_joined_body(const scene *it, bool second)
{
    add_joint(it->world, SW_JOINT_REVOLUTE, second ? it->lift : it->map, it->crate);
}

static void vary_resting_angle_of_joint(const scene *it, bool second)
{
    must(sw_body_teleport(it->world, it->lift, sw_v2(30, 0), second ? 1 : 2));
    add_joint(it->world, SW_JOINT_WELD, it->lift, it->crate);
    must(sw_body_teleport(it->world, it->lift, sw_v2(30, 0), 0));
}

// The same place, but reached by another move.
static void vary_last_move(const scene *it, bool second)
{
    must(sw_character_move(it->world, it->hero, sw_v2(0, second ? 1 : -1), NULL, 0));
    must(sw_character_move(it->world, it->hero, sw_v2(0, second ? -1 : 1), NULL, 0));
}

// The same trigger, but its next sample is due at another time.
static void vary_trigger_timer(const scene *it, bool second)
{
    run_ticks(it->world, second, 0);
    add_shape(it->world, it->lift, sw_circle(1), .flags = SW_SHAPE_TRIGGER, .trigger_interval = 1);
    run_ticks(it->world, 3 - second, 0);
}

// The same places, but only one trigger has seen the body enter.
static void vary_overlap(const scene *it, bool second)
{
    sw_body_id zone = add_body_with(it->world, SW_BODY_STATIC, 30, second ? 0 : 9, sw_circle(1),
                                    .shape.flags = SW_SHAPE_TRIGGER);
    run_ticks(it->world, 1, 0);
    must(sw_body_teleport(it->world, zone, sw_v2(30, 20), 0));
}

// The same bodies are left, but only one world owes an exit.
static void vary_pending_exit(const scene *it, bool second)
{
    sw_body_id zone = add_body_with(it->world, SW_BODY_STATIC, 30, second ? 0 : 9, sw_circle(1),
                                    .shape.flags = SW_SHAPE_TRIGGER);
    run_ticks(it->world, 1, 0);
    must(sw_body_destroy(it->world, zone));
}

// The same places and as many pairs, but between other bodies.
static void vary_touching_pair(const scene *it, bool second)
{
    sw_body_id posts[2];
    for (int i = 0; i < 2; i++) {
        posts[i] = add_body(it->world, SW_BODY_STATIC, i == second ? 41 : 45, 0, sw_box(1, 1));
    }
    run_ticks(it->world, 1, 0);
    for (int i = 0; i < 2; i++) {
        must(sw_body_teleport(it->world, posts[i], sw_v2(45, 0), 0));
    }
}

static variant_fn *const variants[] = {vary_matrix,
                                       vary_ignored_body,
                                       vary_ignore_mode,
                                       vary_force,
                                       vary_acceleration,
                                       vary_torque,
                                       vary_target,
                                       vary_drop,
                                       vary_cell,
                                       vary_tile_geometry,
                                       vary_polygon_point,
                                       vary_owner_of_shape,
                                       vary_joined_body,
                                       vary_last_move,
                                       vary_trigger_timer,
                                       vary_overlap,
                                       vary_pending_exit,
                                       vary_touching_pair,
                                       vary_resting_angle_of_joint};

static uint64_t checksum_after(const char *provider, variant_fn *vary, bool second, bool asks_first)
{
    scene it = make_scene(provider);
    if (asks_first) {
        (void)sw_world_checksum(it.world);
    }
    vary(&it, second);
    uint64_t checksum = sw_world_checksum(it.world);
    sw_world_destroy(it.world);
    return checksum;
}

START_TEST(checksum_sees_each_difference_before_any_step)
{
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        uint64_t first = checksum_after(providers[_i], variants[i], false, true);
        ck_assert_msg(checksum_after(providers[_i], variants[i], true, true) != first,
                      "variant %zu is not seen", i);
        ck_assert_msg(checksum_after(providers[_i], variants[i], false, false) == first,
                      "variant %zu depends on an earlier checksum", i);
    }
}
END_TEST

static int compare_checksums(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static void assert_all_differ(uint64_t *checksums, size_t count)
{
    qsort(checksums, count, sizeof *checksums, compare_checksums);
    for (size_t i = 1; i < count; i++) {
        if (checksums[i] == checksums[i - 1]) {
            ck_abort_msg("two patterns of signs have the same checksum");
        }
    }
}

enum {
    SIGNS = 14
};

static float signed_by(uint32_t pattern, int bit, float size)
{
    return pattern >> bit & 1 ? -size : size;
}

START_TEST(no_changes_of_sign_cancel_in_a_world)
{
    static uint64_t checksums[1 << SIGNS];
    sw_world *world = make_world("grid", 0);
    sw_body_id bodies[2];
    for (int i = 0; i < 2; i++) {
        bodies[i] = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(1));
    }
    for (uint32_t pattern = 0; pattern < 1 << SIGNS; pattern++) {
        for (int i = 0; i < 2; i++) {
            uint32_t own = pattern >> i * SIGNS / 2;
            change_body(world, bodies[i], .position.x = signed_by(own, 0, 1),
                        .position.y = signed_by(own, 1, 1), .angle = signed_by(own, 2, 1),
                        .velocity.x = signed_by(own, 3, 1), .velocity.y = signed_by(own, 4, 1),
                        .angular_velocity = signed_by(own, 5, 1),
                        .gravity_scale = signed_by(own, 6, 1));
        }
        checksums[pattern] = sw_world_checksum(world);
    }
    assert_all_differ(checksums, 1 << SIGNS);
    sw_world_destroy(world);
}
END_TEST

// Each pattern is two signs among the floats of a component, at each alignment.
START_TEST(no_two_changes_of_sign_cancel_in_a_component)
{
    enum {
        FLOATS = 48,
        SIZE = FLOATS * sizeof(float)
    };
    static uint64_t checksums[1 + FLOATS * (FLOATS - 1) / 2];
    sw_ecs *ecs;
    sw_component component;
    sw_component_def def = sw_component_def_default("floats", SIZE + (size_t)_i);
    must(sw_ecs_create(NULL, &ecs));
    must(sw_ecs_register(ecs, &def, &component));
    must(sw_ecs_set(ecs, SW_SINGLETON, component, NULL, 0));
    size_t count = 0;
    must(sw_ecs_checksum(ecs, &checksums[count++]));
    for (int a = 0; a < FLOATS; a++) {
        for (int b = 0; b < a; b++) {
            float values[FLOATS] = {0};
            values[a] = values[b] = -0.0f;
            memcpy((char *)sw_ecs_edit(ecs, SW_SINGLETON, component) + _i, values, SIZE);
            must(sw_ecs_checksum(ecs, &checksums[count++]));
        }
    }
    assert_all_differ(checksums, count);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(edits_that_were_undone_leave_no_trace)
{
    static const sw_vec2 points[] = {{0, 0}, {1, 0}, {0, 1}};
    scene it = make_scene(providers[_i]);
    sw_world *world = it.world;
    sw_shape_id shape = add_shape(world, it.lift, sw_polygon(points, 3));
    uint64_t before = sw_world_checksum(world);

    change_shape(world, shape, .geometry = sw_circle(1), .material.friction = 2);
    change_shape(world, shape, .geometry = sw_polygon(points, 3), .material.friction = 0.5f);
    must(sw_joint_destroy(world, add_joint(world, SW_JOINT_WELD, it.lift, it.crate)));
    must(sw_body_destroy(world, add_body(world, SW_BODY_DYNAMIC, 0, 9, sw_circle(1))));
    must(sw_body_destroy(world, add_map(world, sw_v2(1, 1))));
    for (int on = 1; on >= 0; on--) {
        must(sw_layer_set_collides(world, 1, 2, !on));
        must(sw_body_set_ignored(world, it.lift, it.crate, (uint32_t)on));
        must(sw_tilemap_set_cell(world, it.map, (sw_cell){99, 99}, (uint16_t)on));
        must(sw_body_apply_force(world, it.crate, sw_v2(on ? 1 : -1, 0), NULL));
        change_body(world, it.crate, .linear_damping = (float)on);
        ck_assert(on == (sw_world_checksum(world) != before));
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(the_order_of_independent_calls_leaves_no_trace)
{
    uint64_t checksums[2];
    for (int order = 0; order < 2; order++) {
        scene it = make_scene(providers[_i]);
        for (int i = 0; i < 2; i++) {
            sw_body_id body = i == order ? it.ball : it.crate;
            must(sw_body_apply_torque(it.world, body, 1));
            must(sw_body_set_ignored(it.world, body, it.lift, SW_IGNORE_ALWAYS));
        }
        checksums[order] = sw_world_checksum(it.world);
        sw_world_destroy(it.world);
    }
    ck_assert_uint_eq(checksums[0], checksums[1]);
}
END_TEST

START_TEST(a_load_keeps_the_checksum_while_nothing_sleeps)
{
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        scene it = make_scene(providers[_i]);
        variants[i](&it, true);
        blob save = take_save(it.world);
        sw_world *loaded = make_world("grid", 0);
        must(sw_world_load(loaded, save.data, save.size));
        ck_assert_msg(sw_world_checksum(loaded) == sw_world_checksum(it.world), "variant %zu", i);
        free(save.data);
        sw_world_destroy(loaded);
        sw_world_destroy(it.world);
    }
}
END_TEST

void add_checksum_tests(TCase *tcase)
{
    add_provider_test(tcase, checksum_sees_each_difference_before_any_step);
    add_provider_test(tcase, edits_that_were_undone_leave_no_trace);
    add_provider_test(tcase, the_order_of_independent_calls_leaves_no_trace);
    add_provider_test(tcase, a_load_keeps_the_checksum_while_nothing_sleeps);
    tcase_add_test(tcase, no_changes_of_sign_cancel_in_a_world);
    tcase_add_loop_test(tcase, no_two_changes_of_sign_cancel_in_a_component, 0, 4);
}
