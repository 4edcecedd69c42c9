#include "grid_tests.h"

static void must(sw_result result)
{
    if (result != SW_OK) {
        ck_abort_msg("%s", sw_last_error());
    }
}

sw_world *open_world(sw_world_def def, float gravity_y)
{
    sw_settings settings = sw_settings_default(1);
    settings.gravity = sw_v2(0, gravity_y);
    settings.up = sw_v2(0, 1);
    def.settings = &settings;
    sw_world *world = NULL;
    assert_ok(sw_world_create(&def, &world));
    return world;
}

sw_body_def dynamic_at(float x, float y)
{
    sw_body_def def = sw_body_def_default();
    def.type = SW_BODY_DYNAMIC;
    def.position = sw_v2(x, y);
    return def;
}

sw_body_id spawn(sw_world *world, sw_body_def def, sw_geometry geometry, float friction,
                 float restitution)
{
    sw_body_id body;
    must(sw_body_create(world, &def, &body));
    sw_shape_def shape = sw_shape_def_default(geometry);
    shape.material.friction = friction;
    shape.material.restitution = restitution;
    must(sw_shape_create(world, body, &shape, NULL));
    return body;
}

void step_or_abort(sw_world *world)
{
    must(sw_world_step(world, TICK));
}

static sw_geometry any_geometry(int index)
{
    static const sw_vec2 arrow[] = {{-0.25f, -0.2f}, {0, -0.1f}, {0.25f, -0.2f}, {0, 0.25f}};
    switch (index % 16) {
    case 0:
        return sw_capsule(sw_v2(-0.1f, 0), sw_v2(0.1f, 0), 0.15f);
    case 1:
        return sw_polygon(arrow, 4);
    case 2:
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

    sw_body_id belt =
        add_body(world, SW_BODY_STATIC, -14, 2, sw_segment(sw_v2(-2, 0), sw_v2(2, 0)));
    sw_shape_def shape = sw_shape_def_default(sw_circle(1));
    assert_ok(sw_shape_get(world, first_shape(world, belt), &shape));
    shape.flags |= SW_SHAPE_ONE_WAY;
    shape.material.surface_speed = 1;
    assert_ok(sw_shape_set(world, first_shape(world, belt), &shape));
    add_body(world, SW_BODY_DYNAMIC, -14, 2.5f, sw_box(0.5f, 0.5f));

    sw_body_id lift = add_body(world, SW_BODY_KINEMATIC, -20, 1, sw_box(3, 0.2f));
    assert_ok(sw_body_set_velocity(world, lift, sw_v2(0.1f, 0.3f)));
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
        }
        assert_ok(sw_joint_create(world, &def, NULL));
    }
}

sw_body_id add_everything(sw_world *world, int heap)
{
    add_level(world);
    add_joints(world);
    uint32_t seed = 7;
    int columns = 1 + (int)sqrtf(2 * (float)heap);
    for (int i = 0; i < heap; i++) {
        int row = i / columns;
        sw_body_def def = dynamic_at(0.5f * (float)(i % columns) + random_in(&seed, 0, 0.005f),
                                     0.25f + 0.5f * (float)row);
        def.linear_damping = i % 5 ? 0 : random_in(&seed, 0, 2);
        def.angular_damping = 1;
        def.flags = i % 7 ? 0 : SW_BODY_FIXED_ROTATION;
        spawn(world, def, any_geometry(i), i % 3 ? 0.5f : 0, i % 11 ? 0 : 0.5f);
    }
    sw_body_def bullet = dynamic_at(-3, 0.4f);
    bullet.flags = SW_BODY_BULLET;
    bullet.velocity = sw_v2(90, 0);
    spawn(world, bullet, sw_circle(0.05f), 0.5f, 0);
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
        step_or_abort(world);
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

sw_profile profile_of(const sw_world *world)
{
    sw_profile profile;
    must(sw_world_get_profile(world, &profile, sizeof profile));
    return profile;
}

uint32_t contacts_of(const sw_world *world, sw_body_id body)
{
    uint32_t count;
    must(sw_body_list_contacts(world, body, sw_buffer_make(NULL, 0, sizeof(sw_event)), &count));
    return count;
}

snapshot take_snapshot(const sw_world *world)
{
    snapshot taken;
    assert_ok(sw_world_snapshot(world, NULL, 0, &taken.size));
    taken.bytes = malloc(taken.size);
    assert_ok(sw_world_snapshot(world, taken.bytes, taken.size, &taken.size));
    return taken;
}
