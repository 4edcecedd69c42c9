// What version 2 of the formats added. As in sample.c, stored files were written from these calls,
// so never change or reorder one, and no two fields of one definition share a value.
#include "sample.h"

static const sw_vec2 corners[] = {
    {-0.5f, -0.25f}, {0.75f, -0.375f}, {0.125f, 0.0625f}, {0.625f, 0.875f}};

static sw_body_def weightless(uint32_t type, uint32_t flags, float x, float y)
{
    sw_body_def def = sw_body_def_default();
    def.type = type;
    def.flags = flags;
    def.position = sw_v2(x, y);
    def.gravity_scale = 0;
    return def;
}

static sw_body_id make(const sample *it, sw_body_def def, sw_geometry geometry, uint32_t flags)
{
    sw_body_id body;
    sw_shape_def shape = sw_shape_def_default(geometry);
    shape.flags = flags;
    MUST(sw_body_create(it->world, &def, &body));
    MUST(sw_shape_create(it->world, body, &shape, NULL));
    return body;
}

static bool veto_all(void *context, const sw_event *contact)
{
    (void)context;
    (void)contact;
    return false;
}

// The ghost is still inside the pane when the world is saved.
static void start_passing(sample *it)
{
    sw_settings settings = sw_settings_default(2);
    settings.gravity = sw_v2(0, -18);
    MUST(sw_world_set_settings(it->world, &settings));
    MUST(sw_world_set_pre_solve(it->world, veto_all, NULL));
    make(it, weightless(SW_BODY_STATIC, 0, 0, 0), sw_box(4, 4), SW_SHAPE_PRE_SOLVE);
    sw_body_def ghost = weightless(SW_BODY_DYNAMIC, 0, -2.625f, 0);
    ghost.velocity = sw_v2(24, 0);
    it->ghost = make(it, ghost, sw_box(1, 1), 0);
    it->loner = make(it, weightless(SW_BODY_DYNAMIC, SW_BODY_START_ASLEEP, 0, 20), sw_box(1, 1), 0);
}

static void add_bodies(sample *it)
{
    const uint32_t flags[] = {SW_BODY_OWN_CENTER, SW_BODY_LOCK_X, SW_BODY_LOCK_Y,
                              SW_BODY_FAST_ROTATION, SW_BODY_START_ASLEEP};
    for (int i = 0; i < 5; i++) {
        float n = (float)i;
        sw_body_def def = weightless(SW_BODY_DYNAMIC, flags[i], 20 + 10 * n, 30);
        def.center = sw_v2(0.125f + n, -0.375f);
        def.inertia = 7.5f + n;
        def.sleep_speed = 0.0625f + n / 64;
        def.constant_force = sw_v2(1.25f + n, -2.75f);
        def.constant_torque = 0.875f + n;
        it->flyer = make(it, def, sw_box(1, 2), 0);
    }
    it->post = make(it, weightless(SW_BODY_STATIC, 0, -30, 0), sw_circle(1), 0);
    it->arm = make(it, weightless(SW_BODY_KINEMATIC, 0, -40, 0), sw_circle(1), 0);
    it->walker = make(it, weightless(SW_BODY_KINEMATIC, 0, -50, 0), sw_circle(1), 0);
    sw_character_def character = sw_character_def_default();
    character.ceiling_nudge = 0.4375f;
    MUST(sw_character_set(it->world, it->walker, &character));
    MUST(sw_character_move(it->world, it->walker, sw_v2(9, 0), NULL, 0));
}

static void add_shapes(sample *it)
{
    const sw_geometry geometries[] = {sw_rounded_box(1.5f, 2.5f, 0.25f),
                                      sw_rounded_polygon(corners, 4, 0.1875f),
                                      sw_hull(corners, 4, 0.3125f)};
    const uint32_t flags[] = {SW_SHAPE_DISABLED, SW_SHAPE_PRE_SOLVE, SW_SHAPE_PLATFORM};
    for (uint32_t i = 0; i < 3; i++) {
        sw_shape_def def = sw_shape_def_default(geometries[i]);
        def.flags = flags[i];
        def.group = i == 0 ? 70000 : -(int32_t)i - 8;
        def.rolling_resistance = 0.09375f + (float)i;
        def.friction_combine = SW_COMBINE_AVERAGE + i;
        def.restitution_combine = SW_COMBINE_MIN + i;
        MUST(sw_shape_create(it->world, it->post, &def, &it->spare_shape));
    }
}

// Neither of their bodies is dynamic, so they move nothing.
static void add_joints(sample *it)
{
    const uint32_t types[] = {SW_JOINT_DISTANCE, SW_JOINT_WELD, SW_JOINT_MOTOR_JOINT};
    for (int i = 0; i < 3; i++) {
        float n = (float)i;
        sw_joint_def def = sw_joint_def_default(types[i]);
        def.body_a = it->post;
        def.body_b = it->arm;
        def.flags = i == 0 ? SW_JOINT_MOTOR : SW_JOINT_SPRING;
        def.spring_target = 0.625f * n;
        def.stiffness = 120.5f + n;
        def.motor_velocity = sw_v2(3.25f + n, -4.75f);
        def.max_torque = 60.25f + n;
        MUST(sw_joint_create(it->world, &def, NULL));
    }
}

static sw_body_id make_zone(const sample *it, uint32_t flags, float n)
{
    sw_body_id body =
        make(it, weightless(SW_BODY_STATIC, 0, 20 * n, -40), sw_box(8, 8), SW_SHAPE_TRIGGER);
    sw_zone_def def = sw_zone_def_default();
    def.flags = flags;
    def.gravity = sw_v2(1.5f + n, -2.5f);
    def.flow = sw_v2(-3.5f, 4.5f + n);
    def.drag = 0.75f + n;
    def.density = 5.25f + n;
    def.priority = 11 + (uint32_t)n;
    MUST(sw_zone_set(it->world, body, &def));
    return body;
}

static void add_the_rest(sample *it)
{
    add_bodies(it);
    add_shapes(it);
    add_joints(it);
    make_zone(it, SW_ZONE_OWN_GRAVITY, 0);
    it->leaver = make_zone(it, 0, 1);
}

static void make_each_call(sample *it)
{
    sw_world *world = it->world;
    MUST(sw_zone_remove(world, it->leaver));
    MUST(sw_shape_set_filter(world, it->spare_shape, (sw_filter){SW_LAYER(40), SW_LAYER(7)}));
    MUST(sw_shape_set_user_data(world, it->spare_shape, UINT64_C(0x0100000200000003)));
    const sw_body_velocity entry = {it->arm, {1.5f, -2.25f}, 0.375f, 0};
    MUST(sw_world_set_velocities(world, SW_SPAN(&entry, 1)));
    MUST(sw_body_sleep(world, it->ghost));
    sw_explosion blast = sw_explosion_default(sw_v2(55.5f, 31.25f), 2.5f, 3.75f);
    blast.falloff = 4.125f;
    blast.mask = SW_LAYER(0) | SW_LAYER(33);
    blast.shields = SW_LAYER(34);
    MUST(sw_world_explode(world, &blast, (sw_buffer){0}, NULL));
    MUST(sw_world_shift_origin(world, sw_v2(16, -8)));
}

static sample_stage *const stages[] = {start_passing, add_the_rest, make_each_call};

const sample_script everyday_script = {"everyday", stages, 3, 1};
