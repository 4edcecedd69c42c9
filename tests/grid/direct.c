// The direct solver where it meets the rest of grid. tests/accuracy has its scenes with known
// answers.
#include "grid_tests.h"

#include "geometry/vec.h"

enum {
    PARTS = 24,
    SEEDS = 40,
};

static sw_body_id add_crate(sw_world *world, float x, float y, float mass)
{
    return add_body_with(world, SW_BODY_DYNAMIC, x, y, sw_box(1, 1), .body.mass = mass);
}

// The bottom row starts at `x`. Returns the top crate.
static sw_body_id add_pyramid(sw_world *world, float x, int rows, float mass)
{
    sw_body_id top = {0};
    for (int row = 0; row < rows; row++) {
        for (int i = 0; i < rows - row; i++) {
            top = add_crate(world, x + (float)i + 0.5f * (float)row, 0.5f + (float)row, mass);
        }
    }
    return top;
}

// A level chain of 1 kg links of 0.5 m from `post` toward +X, with a ball of a tonne at its end.
// `joints` gets one more than there are links.
static sw_body_id add_wrecking_ball(sw_world *world, sw_vec2 post, int links, sw_joint_id *joints)
{
    sw_body_id last = add_body(world, SW_BODY_STATIC, post.x - 0.25f, post.y, NO_SHAPE);
    for (int i = 0; i <= links; i++) {
        bool is_ball = i == links;
        sw_body_id next = add_body_with(world, SW_BODY_DYNAMIC, post.x + 0.5f * (float)i + 0.25f,
                                        post.y, is_ball ? sw_circle(0.2f) : sw_box(0.5f, 0.1f),
                                        .body.mass = is_ball ? 1000 : 1);
        joints[i] = add_joint(world, SW_JOINT_REVOLUTE, last, next, .anchor_a.x = 0.25f,
                              .anchor_b.x = -0.25f);
        last = next;
    }
    return last;
}

static float widest_gap(const sw_world *world, const sw_joint_id *joints, int count)
{
    float widest = 0;
    for (int i = 0; i < count; i++) {
        widest = fmaxf(widest, joint_state_of(world, joints[i]).error);
    }
    return widest;
}

// ---- Random machines ----

typedef struct machine {
    sw_world *world;
    sw_body_id parts[PARTS];
    float masses[PARTS], inertias[PARTS];
    sw_joint_id joints[PARTS];
    int joint_count;
    sw_joint_id brakes[PARTS]; ///< Motor joints.
    int brake_count;
} machine;

static void add_part(machine *m, int index, uint32_t *seed)
{
    int row = index / 6;
    float width = random_in(seed, 0.2f, 0.9f);
    float height = random_in(seed, 0.2f, 0.9f);
    bool is_round = random_in(seed, 0, 1) < 0.3f;
    float mass = m->masses[index] = powf(1000, random_in(seed, 0, 1));
    m->inertias[index] =
        is_round ? mass * width * width / 8 : mass * (width * width + height * height) / 12;
    m->parts[index] =
        add_body_with(m->world, SW_BODY_DYNAMIC, (float)(index % 6) - 2.5f, 2 + (float)row,
                      is_round ? sw_circle(width / 2) : sw_box(width, height), .body.mass = mass,
                      .body.velocity.x = random_in(seed, -3, 3),
                      .shape.material.friction = random_in(seed, 0, 1));
}

// Joins a part to the one before it, or to the level, by any joint that stores no energy.
static void join_part(machine *m, int index, sw_body_id level, uint32_t *seed)
{
    sw_joint_def def = sw_joint_def_default((uint32_t)random_in(seed, 0, SW_JOINT_TARGET));
    def.body_a = index % 6 ? m->parts[index - 1] : level;
    def.body_b = m->parts[index];
    sw_vec2 offset = swg_sub(position_of(m->world, def.body_b), position_of(m->world, def.body_a));
    if (def.type != SW_JOINT_DISTANCE) {
        def.anchor_b = sw_v2(-0.5f, random_in(seed, -0.2f, 0.2f));
        def.anchor_a = swg_add(offset, def.anchor_b);
    }
    bool slides = def.type == SW_JOINT_PRISMATIC || def.type == SW_JOINT_WHEEL;
    if (slides || (def.type != SW_JOINT_WELD && random_in(seed, 0, 1) < 0.5f)) {
        def.flags = SW_JOINT_LIMIT;
        def.lower = def.type == SW_JOINT_DISTANCE ? 0.2f : -0.4f;
        def.upper = def.type == SW_JOINT_DISTANCE ? swg_length(offset) + 0.2f : 0.4f;
    }
    m->joints[m->joint_count++] = build_joint(m->world, def);
}

// As the height to which it would lift the whole machine.
static double energy_of(const machine *m)
{
    double energy = 0;
    double weight = 0;
    for (int i = 0; i < PARTS; i++) {
        sw_body_state state = state_of(m->world, m->parts[i]);
        energy += m->masses[i] * (swg_dot(state.velocity, state.velocity) / 2.0 +
                                  10.0 * state.pose.position.y) +
                  m->inertias[i] * state.angular_velocity * state.angular_velocity / 2.0;
        weight += 10 * m->masses[i];
    }
    return energy / weight;
}

// Hinges and rods may be a figure's, which stay soft until they give 4 cm.
static bool is_apart(const machine *m)
{
    for (int i = 0; i < m->joint_count; i++) {
        bool may_be_soft = joint_def_of(m->world, m->joints[i]).type <= SW_JOINT_REVOLUTE;
        if (joint_state_of(m->world, m->joints[i]).error > (may_be_soft ? 0.04f : 0.01f)) {
            return true;
        }
    }
    return false;
}

// Gives a part something that can only take its energy away, or nothing.
static void brake_part(machine *m, int index, sw_body_id level, uint32_t *seed)
{
    sw_body_id part = m->parts[index];
    sw_body_id other = index > 0 && random_in(seed, 0, 1) < 0.5f ? m->parts[index - 1] : level;
    float force = m->masses[index] * powf(1000, random_in(seed, -0.3f, 0.7f));
    float choice = random_in(seed, 0, 1);
    change_shape(m->world, first_shape(m->world, part),
                 .rolling_resistance = random_in(seed, 0, 0.3f));
    if (choice < 0.25f) {
        m->brakes[m->brake_count++] = add_joint(
            m->world, SW_JOINT_MOTOR_JOINT, other, part, .max_force = force,
            .max_torque = force * random_in(seed, 0, 0.3f), .flags = SW_JOINT_COLLIDE_CONNECTED);
    } else if (choice < 0.35f) {
        add_joint(m->world, SW_JOINT_DISTANCE, other, part, .max_force = force,
                  .flags = SW_JOINT_MOTOR | SW_JOINT_COLLIDE_CONNECTED);
    } else if (choice < 0.4f) {
        change_body(m->world, part, .flags |= choice < 0.375f ? SW_BODY_LOCK_X : SW_BODY_LOCK_Y);
    }
}

// The second half of the seeds have brakes.
START_TEST(random_machines_gain_no_energy_and_hold_together)
{
    uint32_t seed = 7919U * (uint32_t)(_i + 1);
    machine m = {.world = make_world("grid", -10)};
    sw_body_id level = add_floor(m.world, 200);
    for (int i = 0; i < PARTS; i++) {
        add_part(&m, i, &seed);
        if (random_in(&seed, 0, 1) < (i % 6 ? 0.6f : 0.25f)) {
            join_part(&m, i, level, &seed);
        }
        if (_i >= SEEDS) {
            brake_part(&m, i, level, &seed);
        }
    }
    double least = energy_of(&m);
    double gained = 0;
    float overload = 0;
    int ticks_apart = 0;
    for (int tick = 0; tick < 180; tick++) {
        must(sw_world_step(m.world, TICK));
        least = fmin(least, energy_of(&m));
        gained = fmax(gained, energy_of(&m) - least);
        ticks_apart += is_apart(&m);
        for (int i = 0; i < m.brake_count; i++) {
            overload = fmaxf(overload, joint_state_of(m.world, m.brakes[i]).force /
                                           joint_def_of(m.world, m.brakes[i]).max_force);
        }
    }
    ck_assert_float_lt(overload, 1.01f);
    // Parting an overlap lifts bodies a little.
    ck_assert_double_lt(gained, 0.02);
    // A blow that nothing foresaw opens a joint for a step or two.
    ck_assert_int_le(ticks_apart, 5);
    sw_world_destroy(m.world);
}
END_TEST

// ---- With the other stages ----

// The ball moves more than its own width in a step, so a sweep would stop it alone.
START_TEST(chain_that_strikes_a_wall_stays_whole)
{
    sw_world *world = make_world("grid", -10);
    sw_joint_id joints[21];
    add_body(world, SW_BODY_STATIC, -1, 0, sw_box(1, 30));
    sw_body_id ball = add_wrecking_ball(world, sw_v2(0, 0), 20, joints);
    float gap = 0;
    for (int tick = 0; tick < 240; tick++) {
        run_ticks(world, 1, 0);
        gap = fmaxf(gap, widest_gap(world, joints, 21));
    }
    ck_assert_float_lt(gap, 0.005f);
    ck_assert_float_gt(position_of(world, ball).x, -0.31f);
    ck_assert_float_lt(position_of(world, ball).y, -10);
    sw_world_destroy(world);
}
END_TEST

// The pyramid has too many loops for the direct solver, which then takes the chain alone.
START_TEST(chain_holds_in_a_heap_that_is_too_large)
{
    sw_world *world = make_world("grid", -10);
    add_floor(world, 200);
    add_pyramid(world, -27, 28, 5);
    sw_joint_id joints[21];
    sw_body_id ball = add_wrecking_ball(world, sw_v2(0, 14), 20, joints);
    float gap = 0;
    uint32_t touches = 0;
    for (int tick = 0; tick < 150; tick++) {
        run_ticks(world, 1, 0);
        gap = fmaxf(gap, widest_gap(world, joints, 21));
        touches += contacts_of(world, ball);
    }
    ck_assert_uint_gt(touches, 10);
    ck_assert_float_lt(gap, 0.005f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(thousands_of_spokes_hang_rigidly_from_one_hub)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id post = add_body(world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
    sw_body_id hub = add_crate(world, 0, -1, 1);
    sw_joint_id hanger = add_joint(world, SW_JOINT_DISTANCE, post, hub);
    for (int i = -1000; i <= 1000; i++) {
        add_joint(world, SW_JOINT_WELD, hub, add_crate(world, 2 * (float)i, -3, 1),
                  .anchor_a = sw_v2(2 * (float)i, -2));
    }
    run_ticks(world, 10, 0);
    ck_assert_float_eq_tol(position_of(world, hub).y, -1, 0.001f);
    ck_assert_float_eq_tol(joint_state_of(world, hanger).force / 20020, 1, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(lift_and_belt_carry_a_loaded_crate)
{
    sw_world *world = make_world("grid", -10);
    add_body_with(world, SW_BODY_KINEMATIC, 0, -0.5f, sw_box(40, 1), .body.velocity.y = 2,
                  .shape.material.surface_speed = 1);
    sw_body_id crate = add_body_with(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(4, 1), .body.mass = 1,
                                     .body.flags = _i ? SW_BODY_FIXED_ROTATION : 0);
    sw_body_id load = add_crate(world, 0, 1.5f, 1000);
    run_ticks(world, 120, 0);
    ck_assert_float_eq_tol(position_of(world, load).y, 5.5f, 0.002f);
    ck_assert_float_eq_tol(position_of(world, load).x, position_of(world, crate).x, 0.01f);
    ck_assert_float_eq_tol(fabsf(state_of(world, load).velocity.x), 1, 0.001f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(small_weight_far_from_its_anchor_is_driven_and_held)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id post = add_body(world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
    sw_body_id weights[2];
    for (int i = 0; i < 2; i++) {
        weights[i] =
            add_body_with(world, SW_BODY_DYNAMIC, i ? 5 : -5, 0, sw_circle(0.006f), .body.mass = 1);
    }
    add_joint(world, SW_JOINT_WELD, post, weights[0], .anchor_b.x = 5);
    add_joint(world, SW_JOINT_REVOLUTE, post, weights[1], .anchor_b.x = -5, .flags = SW_JOINT_MOTOR,
              .motor_speed = 2);
    for (int tick = 0; tick < 60; tick++) {
        run_ticks(world, 1, 0);
        ck_assert_float_eq_tol(position_of(world, weights[0]).y, 0, 0.001f);
        ck_assert_float_eq_tol(state_of(world, weights[1]).angular_velocity, 2, 0.02f);
    }
    sw_world_destroy(world);
}
END_TEST

// The lift's joint is solved apart from the heap, and must not be limited by the lift's own mass.
START_TEST(unlimited_motor_lifts_a_heap_that_is_too_large)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id level = add_body(world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
    sw_body_id lift =
        add_body_with(world, SW_BODY_DYNAMIC, 0, -0.5f, sw_box(60, 1), .body.mass = 5);
    add_joint(world, SW_JOINT_PRISMATIC, level, lift, .axis = sw_v2(0, 1), .anchor_a.y = -0.5f,
              .flags = SW_JOINT_MOTOR, .motor_speed = 0.5f);
    for (int i = 0; i < 600; i++) {
        int row = i / 50;
        add_crate(world, (float)(i % 50) - 25, 0.5f + (float)row, 4);
    }
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(position_of(world, lift).y, 0, 0.01f);
    ck_assert_float_eq_tol(state_of(world, lift).velocity.y, 0.5f, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(chain_that_is_stopped_stays_stopped)
{
    sw_world *world = make_world("grid", -10);
    sw_joint_id joints[11];
    sw_body_id ball = add_wrecking_ball(world, sw_v2(0, 0), 10, joints);
    run_ticks(world, 70, 0);
    change_settings(world, .gravity.y = 0);
    for (int i = 0; i < 11; i++) {
        change_body(world, joint_def_of(world, joints[i]).body_b, .velocity = sw_v2(0, 0),
                    .angular_velocity = 0);
    }
    sw_vec2 stopped_at = position_of(world, ball);
    run_ticks(world, 20, 0);
    ck_assert_float_lt(swg_length(swg_sub(position_of(world, ball), stopped_at)), 0.001f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(reeled_sledge_brings_its_rider_and_breaks_the_rope_at_a_wall)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id level = add_floor(world, 100);
    sw_body_id sledge =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0.25f, sw_box(3, 0.5f), .body.mass = 500);
    sw_body_id hook =
        add_body_with(world, SW_BODY_DYNAMIC, 2, 0.25f, sw_circle(0.05f), .body.mass = 1);
    sw_body_id rider = add_crate(world, 0, 1, 5);
    add_joint(world, SW_JOINT_DISTANCE, sledge, hook);
    sw_joint_id rope =
        add_joint(world, SW_JOINT_DISTANCE, level, hook, .anchor_a = sw_v2(12, 0.75f),
                  .flags = SW_JOINT_LIMIT | SW_JOINT_COLLIDE_CONNECTED, .upper = 10);
    for (int tick = 0; tick < 120; tick++) {
        change_joint(world, rope, .upper -= TICK);
        run_ticks(world, 1, 0);
    }
    ck_assert_float_eq_tol(position_of(world, sledge).x, 2, 0.005f);
    ck_assert_float_eq_tol(position_of(world, rider).x, 2, 0.005f);
    add_body(world, SW_BODY_STATIC, 4, 0.5f, sw_box(0.2f, 0.2f));
    for (int tick = 0; tick < 120 && sw_joint_exists(world, rope); tick++) {
        change_joint(world, rope, .upper -= TICK, .break_force = 20000);
        run_ticks(world, 1, 0);
    }
    ck_assert(!sw_joint_exists(world, rope));
    ck_assert_float_eq_tol(position_of(world, sledge).x, 2.4f, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(press_does_not_fire_the_crates_that_it_crushes)
{
    sw_world *world = make_world("grid", -10);
    add_floor(world, 100);
    sw_body_id crates[5];
    for (int i = 0; i < 5; i++) {
        crates[i] = add_crate(world, 0, 0.5f + (float)i, i == 4 ? 500 : 1);
    }
    add_body_with(world, SW_BODY_KINEMATIC, 0, 6, sw_box(3, 1), .body.velocity.y = -1);
    for (int tick = 0; tick < 90; tick++) {
        run_ticks(world, 1, 0);
        for (int i = 0; i < 5; i++) {
            ck_assert_float_lt(swg_length(state_of(world, crates[i]).velocity), 10);
        }
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(crates_in_too_narrow_a_gap_stay_down_and_sleep)
{
    sw_world *world = make_world("grid", -10);
    add_floor(world, 20);
    add_body(world, SW_BODY_STATIC, -1, 2, sw_box(1, 4));
    add_body(world, SW_BODY_STATIC, 2.94f, 2, sw_box(1, 4));
    sw_body_id crates[3];
    for (int i = 0; i < 3; i++) {
        crates[i] = add_crate(world, (float)i, 0.5f, i == 1 ? 100 : 1);
    }
    ck_assert_int_eq(run_ticks(world, 240, SW_EVENT_SLEEP), 3);
    for (int i = 0; i < 3; i++) {
        ck_assert_float_eq_tol(position_of(world, crates[i]).y, 0.5f, 0.005f);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(hinges_that_disagree_share_the_error_and_sleep)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id wall = add_body(world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
    sw_body_id sign = add_crate(world, 0, 0, 1);
    add_joint(world, SW_JOINT_REVOLUTE, wall, sign, .anchor_a.x = -0.5f, .anchor_b.x = -0.5f);
    add_joint(world, SW_JOINT_REVOLUTE, wall, sign, .anchor_a.x = 0.52f, .anchor_b.x = 0.5f);
    ck_assert_int_eq(run_ticks(world, 60, SW_EVENT_SLEEP), 1);
    ck_assert_float_eq_tol(position_of(world, sign).x, 0.01f, 0.0005f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(loaded_stack_falls_freely_when_its_floor_is_destroyed)
{
    sw_world *world = make_world_with("grid", -10, .settings.flags &= ~(uint32_t)SW_WORLD_SLEEP);
    sw_body_id floor = add_floor(world, 20);
    sw_body_id light = add_crate(world, 0, 0.5f, 1);
    add_crate(world, 0, 1.5f, 1000);
    run_ticks(world, 30, 0);
    assert_ok(sw_body_destroy(world, floor));
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(state_of(world, light).velocity.y, -10, 0.01f);
    ck_assert_float_eq_tol(state_of(world, light).angular_velocity, 0, 0.01f);
    sw_world_destroy(world);
}
END_TEST

// Neither a figure on top nor a heap at its foot must hide that a tower needs the direct solver.
START_TEST(tower_stands_whatever_touches_it)
{
    sw_world *world = make_world_with("grid", -10, .settings.flags &= ~(uint32_t)SW_WORLD_SLEEP);
    add_floor(world, 40);
    sw_body_id top = {0};
    for (int i = 0; i < 25; i++) {
        top = add_crate(world, 0.01f * (float)(i % 2), 0.5f + (float)i, 1);
    }
    if (_i == 0) {
        sw_body_id left = add_body(world, SW_BODY_DYNAMIC, -0.25f, 25.4f, sw_box(0.5f, 0.8f));
        sw_body_id right = add_body(world, SW_BODY_DYNAMIC, 0.25f, 25.4f, sw_box(0.5f, 0.8f));
        add_joint(world, SW_JOINT_REVOLUTE, left, right, .anchor_a.x = 0.25f, .anchor_b.x = -0.25f);
    } else {
        add_body(world, SW_BODY_STATIC, 3, 1, sw_box(1, 2));
        for (int i = 0; i < 19; i++) {
            int row = i / 10;
            add_body_with(world, SW_BODY_DYNAMIC, 0.6f + 0.2f * (float)(i % 10) + 0.1f * (float)row,
                          0.1f + 0.174f * (float)row, sw_circle(0.1f), .body.mass = 0.3f);
        }
    }
    run_ticks(world, 600, 0);
    ck_assert_float_eq_tol(position_of(world, top).y, 24.5f, 0.005f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(overlap_on_a_sinking_lift_parts_without_throwing_the_load)
{
    sw_world *world = make_world("grid", -10);
    sw_body_id lift =
        add_body_with(world, SW_BODY_KINEMATIC, 0, -0.5f, sw_box(4, 1), .body.velocity.y = -2);
    sw_body_id crates[2];
    for (int i = 0; i < 2; i++) {
        crates[i] = add_body_with(world, SW_BODY_DYNAMIC, 0, 0.42f + (float)i, sw_box(1, 1),
                                  .body.mass = i ? 100 : 1, .body.velocity.y = -2);
    }
    if (_i) {
        add_joint(world, SW_JOINT_WELD, crates[0], crates[1], .anchor_a.y = 1);
    }
    for (int tick = 0; tick < 40; tick++) {
        run_ticks(world, 1, 0);
        ck_assert_float_lt(position_of(world, crates[1]).y - position_of(world, lift).y, 2.005f);
    }
    sw_world_destroy(world);
}
END_TEST

typedef struct scales {
    sw_body_id load;
    float impulse; ///< On the load, up to the latest substep.
} scales;

static void weigh_and_push(void *context, sw_substep *substep, uint32_t index, float dt)
{
    (void)index;
    scales *s = context;
    for (uint32_t i = 0; i < sw_substep_contact_count(substep); i++) {
        sw_substep_contact contact;
        must(sw_substep_get_contact(substep, i, &contact, sizeof contact));
        if (contact.body_a.bits == s->load.bits || contact.body_b.bits == s->load.bits) {
            s->impulse = contact.impulse;
        }
    }
    sw_vec2 velocity;
    float spin;
    must(sw_substep_get_velocity(substep, s->load, &velocity, &spin));
    must(sw_substep_set_velocity(substep, s->load, sw_v2(velocity.x + dt, velocity.y), spin));
}

START_TEST(hook_weighs_and_moves_a_heavy_load)
{
    sw_world *world = make_world("grid", -10);
    add_floor(world, 20);
    add_body_with(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(4, 1), .body.mass = 1,
                  .shape.material.friction = 0);
    scales s = {.load = add_crate(world, 0, 1.5f, 1000)};
    assert_ok(sw_world_set_mid_step(world, weigh_and_push, &s));
    run_ticks(world, 60, 0);
    ck_assert_float_eq_tol(s.impulse / (1000 * 10 * TICK), 1, 0.001f);
    ck_assert_float_eq_tol(state_of(world, s.load).velocity.x, 1, 0.001f);
    ck_assert_float_eq_tol(position_of(world, s.load).y, 1.5f, 0.001f);
    sw_world_destroy(world);
}
END_TEST

// A pyramid this size stays with soft contacts, whose stiffness must not follow each step.
START_TEST(uneven_steps_leave_a_soft_pyramid_still)
{
    sw_world *world = make_world_with("grid", -10, .settings.flags &= ~(uint32_t)SW_WORLD_SLEEP);
    add_floor(world, 40);
    sw_body_id top = add_pyramid(world, 0, 10, 1);
    run_ticks(world, 180, 0);
    sw_vec2 home = position_of(world, top);
    uint32_t seed = 5;
    float furthest = 0;
    for (int tick = 1; tick <= 300; tick++) {
        must(sw_world_step(world, tick % 60 ? random_in(&seed, 0.004f, 0.029f) : 0.05f));
        furthest = fmaxf(furthest, swg_length(swg_sub(position_of(world, top), home)));
    }
    ck_assert_float_lt(furthest, 0.002f);
    sw_world_destroy(world);
}
END_TEST

void add_direct_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "direct");
    tcase_add_loop_test(tcase, random_machines_gain_no_energy_and_hold_together, 0, 2 * SEEDS);
    tcase_add_test(tcase, chain_that_strikes_a_wall_stays_whole);
    tcase_add_test(tcase, chain_holds_in_a_heap_that_is_too_large);
    tcase_add_test(tcase, thousands_of_spokes_hang_rigidly_from_one_hub);
    tcase_add_loop_test(tcase, lift_and_belt_carry_a_loaded_crate, 0, 2);
    tcase_add_test(tcase, small_weight_far_from_its_anchor_is_driven_and_held);
    tcase_add_test(tcase, unlimited_motor_lifts_a_heap_that_is_too_large);
    tcase_add_test(tcase, chain_that_is_stopped_stays_stopped);
    tcase_add_test(tcase, reeled_sledge_brings_its_rider_and_breaks_the_rope_at_a_wall);
    tcase_add_test(tcase, press_does_not_fire_the_crates_that_it_crushes);
    tcase_add_test(tcase, crates_in_too_narrow_a_gap_stay_down_and_sleep);
    tcase_add_test(tcase, hinges_that_disagree_share_the_error_and_sleep);
    tcase_add_test(tcase, loaded_stack_falls_freely_when_its_floor_is_destroyed);
    tcase_add_loop_test(tcase, tower_stands_whatever_touches_it, 0, 2);
    tcase_add_loop_test(tcase, overlap_on_a_sinking_lift_parts_without_throwing_the_load, 0, 2);
    tcase_add_test(tcase, hook_weighs_and_moves_a_heavy_load);
    tcase_add_test(tcase, uneven_steps_leave_a_soft_pyramid_still);
}
