#include "grid_tests.h"

static sw_geometry any_geometry(int index)
{
    static const sw_vec2 arrow[] = {{-0.25f, -0.2f}, {0, -0.1f}, {0.25f, -0.2f}, {0, 0.25f}};
    switch (index % 16) {
    case 0:
        return sw_capsule(sw_v2(-0.1f, 0), sw_v2(0.1f, 0), 0.15f);
    case 1:
        return sw_polygon(arrow, 4);
    case 2:
        return sw_rounded_box(0.3f, 0.3f, 0.1f);
    case 3:
    case 4:
        return sw_box(0.5f, 0.5f);
    default:
        return sw_circle(0.25f);
    }
}

static void add_level(sw_world *world)
{
    static const sw_vec2 hill[] = {{-4, 0}, {-6, 1}, {-8, 1.2f}, {-10, 0}};
    add_body(world, SW_BODY_STATIC, 0, 0, sw_plane(sw_v2(0, 1)));
    add_body(world, SW_BODY_STATIC, 0, 0, sw_ring(90));
    add_body(world, SW_BODY_STATIC, 0, 0, sw_chain(hill, 4));
    add_body(world, SW_BODY_DYNAMIC, -6.5f, 2, sw_circle(0.3f));

    // A one-way conveyor belt and a lift, each with a crate on it.
    add_body_with(world, SW_BODY_STATIC, -14, 2, sw_segment(sw_v2(-2, 0), sw_v2(2, 0)),
                  .shape.flags = SW_SHAPE_ONE_WAY, .shape.material.surface_speed = 1);
    add_body(world, SW_BODY_DYNAMIC, -14, 2.5f, sw_box(0.5f, 0.5f));

    add_body_with(world, SW_BODY_KINEMATIC, -20, 1, sw_box(3, 0.2f),
                  .body.velocity = sw_v2(0.1f, 0.3f));
    add_body(world, SW_BODY_DYNAMIC, -20, 1.5f, sw_box(0.5f, 0.5f));
}

static void add_joints(sw_world *world)
{
    sw_body_id post = add_body(world, SW_BODY_STATIC, -30, 8, sw_circle(0.1f));
    for (uint32_t type = SW_JOINT_DISTANCE; type <= SW_JOINT_TARGET; type++) {
        sw_joint_def def = sw_joint_def_default(type);
        def.body_a = type == SW_JOINT_TARGET ? (sw_body_id){0} : post;
        def.body_b = add_body(world, SW_BODY_DYNAMIC, -29 + (float)type, 8, sw_box(0.6f, 0.2f));
        def.anchor_b = sw_v2(-0.2f, 0);
        def.anchor_a = type == SW_JOINT_DISTANCE ? sw_v2(0, 0) : sw_v2(0.8f + (float)type, 0);
        def.target = sw_v2(-24, 9);
        def.max_force = 1;
        if (type >= SW_JOINT_REVOLUTE && type <= SW_JOINT_WHEEL) {
            def.flags = SW_JOINT_LIMIT | SW_JOINT_MOTOR | SW_JOINT_SPRING;
            def.lower = -0.3f;
            def.upper = 0.3f;
            def.motor_speed = 1;
            def.spring_target = 0.1f;
        }
        build_joint(world, def);
    }
}

// Two islands for the direct solver: a weight on a rope of hinges and rods, and a heap under a
// slab.
static void add_heavy_loads(sw_world *world)
{
    sw_body_id last = add_body(world, SW_BODY_STATIC, -50, 8, NO_SHAPE);
    for (int i = 1; i <= 6; i++) {
        sw_body_id link = add_body_with(world, SW_BODY_DYNAMIC, -50 - (float)i, 8,
                                        sw_box(0.8f, 0.1f), .body.mass = i == 6 ? 500 : 1);
        add_joint(world, i % 2 ? SW_JOINT_DISTANCE : SW_JOINT_REVOLUTE, last, link,
                  .anchor_a.x = i % 2 ? -0.3f : -0.5f, .anchor_b.x = i % 2 ? 0.3f : 0.5f);
        last = link;
    }
    for (int i = 0; i < 12; i++) {
        int row = i / 4;
        add_body(world, SW_BODY_DYNAMIC, -65 + 0.55f * (float)(i % 4) + 0.1f * (float)row,
                 0.25f + 0.5f * (float)row, any_geometry(i % 6));
    }
    add_body_with(world, SW_BODY_DYNAMIC, -64, 1.8f, sw_box(3, 0.5f), .body.mass = 200,
                  .shape.rolling_resistance = 0.05f);
}

// A winch, a lock and motor joints in each solver, and a stack that starts asleep.
static void add_drives(sw_world *world)
{
    sw_body_id post = add_body(world, SW_BODY_STATIC, 0, 0, NO_SHAPE);
    for (int i = 0; i < 2; i++) {
        float x = -75 + 4 * (float)i;
        sw_body_id hook = add_body_with(world, SW_BODY_DYNAMIC, x, 5, sw_circle(0.2f),
                                        .body.mass = 1, .body.flags = SW_BODY_LOCK_Y);
        sw_body_id load = add_body_with(world, SW_BODY_DYNAMIC, x + 1, 2, sw_box(0.5f, 0.5f),
                                        .body.mass = i ? 300 : 1);
        add_joint(world, SW_JOINT_DISTANCE, hook, load, .flags = SW_JOINT_MOTOR,
                  .motor_speed = -0.3f);
        add_joint(world, SW_JOINT_MOTOR_JOINT, post, hook, .motor_velocity.x = 0.5f,
                  .max_force = i ? 600 : 2, .max_torque = 1);
        add_body_with(world, SW_BODY_DYNAMIC, -38.5f, 0.5f + (float)i, sw_box(1, 1),
                      .body.flags = SW_BODY_START_ASLEEP, .body.sleep_speed = 0.1f);
    }
    add_body(world, SW_BODY_DYNAMIC, -38.4f, 6, sw_circle(0.3f));
}

sw_body_id add_everything(sw_world *world, int heap)
{
    add_level(world);
    add_joints(world);
    add_heavy_loads(world);
    add_drives(world);
    uint32_t seed = 7;
    int columns = 1 + (int)sqrtf(2 * (float)heap);
    for (int i = 0; i < heap; i++) {
        int row = i / columns;
        float x = 0.5f * (float)(i % columns) + random_in(&seed, 0, 0.005f);
        add_body_with(world, SW_BODY_DYNAMIC, x, 0.25f + 0.5f * (float)row, any_geometry(i),
                      .body.linear_damping = i % 5 ? 0 : random_in(&seed, 0, 2),
                      .body.angular_damping = 1, .body.flags = i % 7 ? 0 : SW_BODY_FIXED_ROTATION,
                      .shape.material.friction = i % 3 ? 0.5f : 0,
                      .shape.material.restitution = i % 11 ? 0 : 0.5f,
                      .shape.rolling_resistance = i % 4 == 1 ? 0.1f : 0,
                      .shape.friction_combine = i % 13 ? SW_COMBINE_DEFAULT : SW_COMBINE_MAX);
    }
    add_body_with(world, SW_BODY_DYNAMIC, -3, 0.4f, sw_circle(0.05f), .body.flags = SW_BODY_BULLET,
                  .body.velocity.x = 90);
    int rows = heap / columns;
    add_body(world, SW_BODY_DYNAMIC, 2, 0.5f * (float)rows + 1.5f, sw_box(6, 0.5f));

    // A stack that falls asleep between pushes.
    add_body(world, SW_BODY_DYNAMIC, -40, 1.5f, sw_box(1, 1));
    add_body(world, SW_BODY_DYNAMIC, -40, 0.5f, sw_box(1, 1));
    return add_body(world, SW_BODY_DYNAMIC, -41.1f, 0.5f, sw_box(1, 1));
}

uint64_t play(sw_world *world, sw_body_id pushed, int first_tick, int ticks)
{
    uint64_t hash = 0;
    for (int tick = first_tick; tick < first_tick + ticks; tick++) {
        if (tick % 70 == 50) {
            must(sw_body_apply_force(world, pushed, sw_v2(120, 0), NULL));
        }
        must(sw_world_step(world, TICK));
        hash = (hash ^ sw_world_checksum(world)) * UINT64_C(0x100000001B3);
        sw_span events = sw_world_events(world);
        for (uint32_t i = 0; i < events.count; i++) {
            const sw_event *event = SW_AT(sw_event, events, i);
            uint32_t impulse;
            memcpy(&impulse, &event->impulse, sizeof impulse);
            hash = (hash ^ event->kind ^ SW_PORTABLE(event->body_b) << 11 ^ impulse) *
                   UINT64_C(0x100000001B3);
        }
    }
    return hash;
}

void set_tiers(sw_world *world, sw_focus focus, const sw_tier *tiers, size_t count)
{
    sw_detail detail = sw_detail_default();
    detail.focuses = SW_SPAN(&focus, 1);
    detail.tiers = SW_SPAN(tiers, count);
    assert_ok(sw_world_set_detail(world, &detail));
}

uint32_t contacts_of(const sw_world *world, sw_body_id body)
{
    uint32_t count;
    must(sw_body_list_contacts(world, body, sw_buffer_make(NULL, 0, sizeof(sw_event)), &count));
    return count;
}
