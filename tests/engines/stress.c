// Random calls at the ends of every range that the core admits. The core may refuse a call, but no
// step may fail, and no engine may abort, hang or print. SWIVEL_TEST_SEEDS asks for more worlds.
#include "engines.h"

#include <stdlib.h>

enum {
    BODIES = 16,
    JOINTS = 8,
    ROUNDS = 120
};

typedef struct trial {
    sw_world *world;
    uint32_t seed;
    sw_vec2 origin;
    float wildness; ///< The chance that a value is extreme.
    sw_body_id bodies[BODIES];
    sw_joint_id joints[JOINTS];
    long touching; ///< Enters less exits.
} trial;

static bool chance(trial *test, float share)
{
    return random_in(&test->seed, 0, 1) < share;
}

static uint32_t pick(trial *test, uint32_t count)
{
    return (uint32_t)random_in(&test->seed, 0, (float)count) % count;
}

// Mostly near `usual`; otherwise at either end of the range, or of any order of size between.
static float amount(trial *test, float usual, float least, float most)
{
    if (!chance(test, test->wildness)) {
        return usual * random_in(&test->seed, 0.5f, 1.5f);
    }
    if (chance(test, 0.5f)) {
        return chance(test, 0.5f) ? least : most;
    }
    return expf(random_in(&test->seed, logf(least), logf(most)));
}

static float either_way(trial *test, float usual, float most)
{
    float size = chance(test, 0.25f) ? 0 : amount(test, usual, 1e-20f, most);
    return chance(test, 0.5f) ? size : -size;
}

static sw_vec2 vector(trial *test, float usual, float most)
{
    float x = either_way(test, usual, most);
    return sw_v2(x, either_way(test, usual, most));
}

// Often on a lattice, so that centres and sides coincide exactly.
static sw_vec2 place(trial *test)
{
    sw_vec2 offset = vector(test, 1, 30);
    if (chance(test, 0.4f)) {
        offset = sw_v2(roundf(2 * offset.x) / 2, roundf(2 * offset.y) / 2);
    }
    return sw_v2(test->origin.x + offset.x, test->origin.y + offset.y);
}

static sw_geometry outline(trial *test, sw_vec2 size, sw_vec2 *points)
{
    uint32_t count = 3 + pick(test, 10);
    bool star = chance(test, 0.5f);
    for (uint32_t i = 0; i < count; i++) {
        float angle = 6.2831853f * ((float)i + random_in(&test->seed, 0, 0.99f)) / (float)count;
        float reach = star ? random_in(&test->seed, 0.05f, 1) : 1;
        points[i] = sw_v2(size.x * reach * cosf(angle), size.y * reach * sinf(angle));
    }
    switch (pick(test, 4)) {
    case 0:
        return sw_chain(points, count);
    case 1:
        return sw_loop(points, count);
    default:
        return sw_polygon(points, count);
    }
}

static sw_geometry geometry(trial *test, sw_vec2 *points)
{
    float width = chance(test, 0.3f) ? 1 : amount(test, 1, 0.001f, 2000);
    float height = chance(test, 0.3f) ? 1 : amount(test, 1, 0.001f, 2000);
    switch (pick(test, 9)) {
    case 0:
    case 5:
        return sw_circle(width / 2);
    case 1:
        return sw_capsule(sw_v2(0, 0), sw_v2(width, 0), height / 2);
    case 2:
        return sw_segment(sw_v2(0, 0), sw_v2(width, 0));
    case 3:
    case 4:
        return sw_box(width, height);
    case 6:
        return sw_rounded_box(width, height, amount(test, 0.2f, 1e-6f, 100));
    default:
        return outline(test, sw_v2(width, height), points);
    }
}

static void add_random_shape(trial *test, sw_body_id body)
{
    sw_vec2 points[12];
    sw_shape_def def = sw_shape_def_default(geometry(test, points));
    if (chance(test, 0.3f)) {
        def.geometry.offset = vector(test, 0.5f, 2000);
        def.geometry.rotation = either_way(test, 1, 6);
    }
    def.material.friction = fabsf(either_way(test, 0.5f, 1000));
    def.material.restitution = fabsf(either_way(test, 0.5f, 1000));
    def.material.density = amount(test, 1, 1e-9f, 1e9f);
    def.material.surface_speed = chance(test, 0.1f) ? either_way(test, 1, 1e6f) : 0;
    def.rolling_resistance = chance(test, 0.3f) ? amount(test, 0.1f, 1e-20f, 1000) : 0;
    def.friction_combine = chance(test, 0.2f) ? pick(test, 5) : 0;
    def.restitution_combine = chance(test, 0.2f) ? pick(test, 5) : 0;
    def.flags = chance(test, 0.1f) ? SW_SHAPE_ONE_WAY : 0;
    def.filter.mask = chance(test, 0.1f) ? SW_LAYER(1) : SW_ALL_LAYERS;
    sw_shape_create(test->world, body, &def, NULL);
}

static void vary_body(trial *test, sw_body_def *def)
{
    def->type = chance(test, 0.7f) ? SW_BODY_DYNAMIC : pick(test, 2);
    def->flags = pick(test, 8) | (chance(test, 0.05f) ? SW_BODY_DISABLED : 0);
    def->flags |= chance(test, 0.4f) ? pick(test, 16) * SW_BODY_LOCK_X : 0; // And the next three.
    def->sleep_speed = chance(test, 0.7f) ? SW_AUTO : fabsf(either_way(test, 0.5f, 1000));
    def->flags &= chance(test, 0.5f) ? 0 : ~0U;
    def->mass = chance(test, 0.5f) ? SW_AUTO : amount(test, 1, 1e-6f, 1e12f);
    def->gravity_scale = chance(test, 0.8f) ? 1 : either_way(test, 1, 1000);
    def->linear_damping = fabsf(either_way(test, 0.1f, 1000));
    def->angular_damping = fabsf(either_way(test, 0.1f, 1000));
    def->velocity = sw_v2(0, 0);
    def->angular_velocity = 0;
}

static void replace_body(trial *test, sw_body_id *body)
{
    sw_body_destroy(test->world, *body);
    sw_body_def def = sw_body_def_default();
    vary_body(test, &def);
    def.position = place(test);
    def.angle = chance(test, 0.5f) ? 0 : either_way(test, 1, 1e6f);
    sw_body_create(test->world, &def, body);
    for (uint32_t left = pick(test, 3); left > 0; left--) {
        add_random_shape(test, *body);
    }
}

static void vary_joint(trial *test, sw_joint_def *def)
{
    static const uint32_t parts[] = {7, 7, 7, 7, 4, 0, 4};
    float widest = def->type == SW_JOINT_REVOLUTE ? 3.1f : 1000;
    def->flags = pick(test, 16) & (parts[def->type] | SW_JOINT_COLLIDE_CONNECTED);
    def->upper = fabsf(either_way(test, 1, widest));
    def->lower = def->type == SW_JOINT_DISTANCE ? 0 : -fabsf(either_way(test, 1, widest));
    def->lower = chance(test, 0.1f) ? def->upper : def->lower;
    def->length = fabsf(either_way(test, 1, 1000));
    def->target = place(test);
    def->motor_speed = either_way(test, 2, 1e6f);
    def->max_force = chance(test, 0.2f) ? INFINITY : fabsf(either_way(test, 50, 1e15f));
    bool has_target = def->type != SW_JOINT_DISTANCE && def->type != SW_JOINT_TARGET;
    def->spring_target = has_target ? either_way(test, 1, widest) : 0;
    if (def->type == SW_JOINT_MOTOR_JOINT) {
        def->motor_velocity = vector(test, 2, 1e6f);
        def->max_torque = chance(test, 0.2f) ? INFINITY : fabsf(either_way(test, 50, 1e15f));
    }
    def->hertz = amount(test, 5, 1e-20f, 1000);
    def->damping_ratio = fabsf(either_way(test, 0.7f, 1000));
}

static void replace_joint(trial *test, sw_joint_id *joint)
{
    sw_joint_destroy(test->world, *joint);
    sw_joint_def def = sw_joint_def_default(pick(test, 7));
    def.body_a = test->bodies[pick(test, BODIES)];
    def.body_b = test->bodies[pick(test, BODIES)];
    def.anchor_a = vector(test, 0.5f, 2000);
    def.anchor_b = vector(test, 0.5f, 2000);
    vary_joint(test, &def);
    sw_joint_create(test->world, &def, joint);
}

static void vary_settings(trial *test)
{
    sw_settings settings = settings_of(test->world);
    settings.flags = chance(test, 0.7f) ? SW_WORLD_SLEEP | SW_WORLD_CONTINUOUS : pick(test, 8);
    settings.gravity = vector(test, 10, 1e6f);
    settings.substeps = 1 + pick(test, 8);
    settings.max_speed = amount(test, 400, 0.01f, 2000);
    settings.restitution_threshold = fabsf(either_way(test, 1, 1000));
    sw_world_set_settings(test->world, &settings);
}

static void disturb_body(trial *test, sw_body_id body)
{
    sw_world *world = test->world;
    sw_body_def def = sw_body_def_default();
    sw_shape_id shape = {0};
    uint32_t count;
    sw_vec2 point = place(test);
    sw_vec2 push = vector(test, 5, 1e20f);
    switch (pick(test, 10)) {
    case 0:
        sw_body_get(world, body, &def);
        vary_body(test, &def);
        sw_body_set(world, body, &def);
        break;
    case 1:
        sw_body_teleport(world, body, point, either_way(test, 2, 1e6f));
        break;
    case 2:
        sw_body_set_velocity(world, body, vector(test, 5, 1e6f));
        sw_body_set_angular_velocity(world, body, either_way(test, 3, 1e6f));
        break;
    case 3:
        sw_body_apply_force(world, body, push, &point);
        break;
    case 4:
        sw_body_apply_impulse(world, body, push, &point);
        break;
    case 5:
        sw_body_move_to(world, body, point, either_way(test, 2, 6));
        break;
    case 6:
        sw_body_list_shapes(world, body, SW_BUFFER(&shape, 1), &count);
        sw_shape_destroy(world, shape);
        break;
    case 7:
        sw_body_set_ignored(world, body, test->bodies[pick(test, BODIES)], pick(test, 3));
        break;
    case 8:
        sw_body_sleep(world, body);
        break;
    default:
        add_random_shape(test, body);
        break;
    }
}

static void change_something(trial *test)
{
    sw_body_id *body = &test->bodies[pick(test, BODIES)];
    sw_joint_id *joint = &test->joints[pick(test, JOINTS)];
    sw_joint_def def = sw_joint_def_default(SW_JOINT_WELD);
    uint32_t choice = pick(test, 20);
    if (choice < 2) {
        replace_body(test, body);
    } else if (choice < 5) {
        replace_joint(test, joint);
    } else if (choice < 7 && sw_joint_get(test->world, *joint, &def) == SW_OK) {
        vary_joint(test, &def);
        sw_joint_set(test->world, *joint, &def);
    } else if (choice == 7) {
        vary_settings(test);
    } else {
        disturb_body(test, *body);
    }
}

static bool step(trial *test, float dt)
{
    bool ok = sw_world_step(test->world, dt) == SW_OK;
    sw_span events = sw_world_events(test->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_event *event = SW_AT(sw_event, events, i);
        test->touching += event->kind == SW_EVENT_COLLISION_ENTER;
        test->touching -= event->kind == SW_EVENT_COLLISION_EXIT;
    }
    return ok;
}

// Returns what went wrong, or NULL.
static const char *run_trial(const char *engine, uint32_t seed)
{
    static const float wildness[] = {0, 0.05f, 0.2f, 0.6f};
    trial test = {make_world(engine, -10), seed * 2654435761U, .wildness = wildness[seed % 4]};
    test.origin = chance(&test, 0.2f) ? sw_v2(49000, -20000) : sw_v2(0, 0);
    add_body(test.world, SW_BODY_STATIC, test.origin.x, test.origin.y - 3, sw_box(100, 1));
    for (int i = 0; i < BODIES; i++) {
        replace_body(&test, &test.bodies[i]);
    }
    bool ok = true;
    for (int round = 0; ok && round < ROUNDS; round++) {
        for (uint32_t left = pick(&test, 4); left > 0; left--) {
            change_something(&test);
        }
        float dt = chance(&test, 0.5f) ? TICK : amount(&test, TICK, 1e-6f, 0.1f);
        // A quiet spell lets bodies fall asleep, for the next changes to find.
        for (int left = chance(&test, 0.02f) ? 45 : 1; ok && left > 0; left--) {
            ok = step(&test, dt);
        }
    }
    for (int i = 0; ok && i < BODIES; i++) {
        sw_body_destroy(test.world, test.bodies[i]);
    }
    ok = ok && step(&test, TICK);
    sw_world_destroy(test.world);
    if (!ok) {
        return sw_last_error();
    }
    return test.touching == 0 ? NULL : "enters and exits do not pair up";
}

START_TEST(extreme_but_legal_input_is_survived_in_silence)
{
    const char *wanted = getenv("SWIVEL_TEST_SEEDS");
    uint32_t seeds = wanted ? (uint32_t)strtoul(wanted, NULL, 10) : 24;
    // An engine may print a banner when it makes its first world.
    sw_world_destroy(make_world(engines[_i], 0));
    for (uint32_t seed = 0; seed < seeds; seed++) {
        capture_output();
        const char *problem = run_trial(engines[_i], seed);
        char text[200];
        long printed = captured_output(text, sizeof text);
        ck_assert_msg(!problem, "%s, seed %u: %s", engines[_i], seed, problem);
        ck_assert_msg(printed == 0, "%s, seed %u printed: %s", engines[_i], seed, text);
    }
}
END_TEST

void add_stress_cases(Suite *suite)
{
    add_engine_test(add_case(suite, "stress"), extreme_but_legal_input_is_survived_in_silence);
}
