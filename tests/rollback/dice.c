#include "rollback.h"

#include <math.h>

dice dice_for(game game, uint32_t tick, uint32_t stream)
{
    return (dice){
        .game = game, .tick = tick, .state = (uint64_t)game.seed << 32 | stream << 16 | tick};
}

// SplitMix64 (Steele, Lea and Flood, 2014), whose nearby states give unrelated rolls.
uint32_t roll(dice *it, uint32_t count)
{
    uint64_t bits = it->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (uint32_t)(bits >> 32) % count;
}

bool one_in(dice *it, uint32_t count)
{
    return roll(it, count) == 0;
}

game game_of(uint32_t seed)
{
    static const float scales[] = {1, 32, 100};
    static const uint32_t busyness[] = {1, 2, 4, 8};
    return (game){.seed = seed,
                  .meter = scales[seed % 3],
                  .up = seed % 3 == 0 ? 1 : -1,
                  .busyness = busyness[seed % 4],
                  .has_steady_dt = seed % 5 < 3,
                  .is_shooter = seed % 13 < 3,
                  .is_long = seed % 7 == 6,
                  .is_crowded = seed % 11 == 10};
}

float roll_between(dice *it, float low, float high)
{
    return low + (float)roll(it, (uint32_t)(16 * (high - low)) + 1) / 16;
}

static float roll_length(dice *it, float low, float high)
{
    return it->game.meter * roll_between(it, low, high);
}

sw_vec2 in_units(const dice *it, float x, float y)
{
    return sw_v2(x * it->game.meter, y * it->game.meter * it->game.up);
}

sw_vec2 roll_vector(dice *it, float reach)
{
    float x = roll_between(it, -reach, reach);
    return in_units(it, x, roll_between(it, -reach, reach));
}

sw_vec2 roll_place(dice *it)
{
    float x = roll_between(it, -7, 7);
    return in_units(it, x, roll_between(it, 0.25f, one_in(it, 2) ? 1 : 5));
}

sw_geometry roll_convex(dice *it)
{
    float size = roll_length(it, 0.125f, 0.5f), other = roll_length(it, 0.125f, 1);
    switch (roll(it, 4)) {
    case 3:
        return sw_rounded_box(size, other, size / 2);
    case 0:
        return sw_circle(size);
    case 1:
        return sw_box(2 * size, other);
    default:
        return sw_capsule(sw_v2(0, -other / 2), sw_v2(0, other / 2), size / 2);
    }
}

// A concave outline.
static const sw_vec2 *roll_hook(dice *it)
{
    static const sw_vec2 hook[MOST_POINTS] = {{-1, -1}, {1, -1}, {1, 0}, {0, 0}, {0, 1}, {-1, 1}};
    float size = roll_length(it, 0.25f, 0.75f);
    for (int i = 0; i < MOST_POINTS; i++) {
        it->points[i] = sw_v2(hook[i].x * size, hook[i].y * size);
    }
    return it->points;
}

sw_geometry roll_geometry(dice *it, uint32_t body_type)
{
    static const uint32_t choices[] = {
        [SW_BODY_STATIC] = 14, [SW_BODY_KINEMATIC] = 12, [SW_BODY_DYNAMIC] = 10};
    switch (roll(it, choices[body_type])) {
    case 5:
        return sw_hull(roll_hook(it), MOST_POINTS, it->game.meter / 16);
    case 6:
        return sw_rounded_polygon(roll_hook(it), MOST_POINTS, it->game.meter / 8);
    case 7:
        return sw_polygon(roll_hook(it), 3);
    case 8:
        return sw_polygon(roll_hook(it), MOST_POINTS);
    case 9:
        return sw_segment(in_units(it, -1, 0), in_units(it, 1, roll_between(it, 0, 0.5f)));
    case 10:
        return sw_chain(roll_hook(it), MOST_POINTS);
    case 11:
        return sw_loop(roll_hook(it), MOST_POINTS);
    case 12:
        return WITH(sw_plane(in_units(it, roll_between(it, -0.25f, 0.25f), 1)),
                    .offset = in_units(it, 0, -5));
    case 13:
        return sw_ring(roll_length(it, 14, 20));
    default:
        return roll_convex(it);
    }
}

sw_filter roll_filter(dice *it)
{
    uint64_t layers = SW_LAYER(roll(it, 3));
    return (sw_filter){layers, one_in(it, 6) ? ~SW_LAYER(roll(it, 3)) : SW_ALL_LAYERS};
}

sw_material roll_material(dice *it)
{
    sw_material material = {.friction = roll_between(it, 0, 1)};
    material.restitution = one_in(it, 4) ? roll_between(it, 0, 1) : 0;
    material.density = roll_between(it, 0, 4);
    material.surface_speed = one_in(it, 10) ? roll_length(it, -2, 2) : 0;
    return material;
}

// Each of the lowest `count` bits is set once in `odds` times.
static uint32_t roll_flags(dice *it, uint32_t count, uint32_t odds)
{
    uint32_t flags = 0;
    for (uint32_t bit = 0; bit < count; bit++) {
        flags |= (uint32_t)one_in(it, odds) << bit;
    }
    return flags;
}

sw_shape_def roll_shape(dice *it, uint32_t body_type)
{
    sw_shape_def def = sw_shape_def_default(roll_geometry(it, body_type));
    bool is_bounded =
        def.geometry.type != SW_GEOMETRY_PLANE && def.geometry.type != SW_GEOMETRY_RING;
    if (is_bounded && one_in(it, 4)) {
        def.geometry.offset = roll_vector(it, 0.5f);
        def.geometry.rotation = roll_between(it, -1, 1);
        def.geometry.scale.x = one_in(it, 2) ? -1.5f : 1;
    }
    def.user_data = roll(it, 100);
    def.flags = roll_flags(it, 7, 6) & ~(uint32_t)(one_in(it, 3) ? 0 : SW_SHAPE_DISABLED);
    def.group = one_in(it, 4) ? (int32_t)roll(it, 4) - 2 : 0;
    def.rolling_resistance = one_in(it, 4) ? roll_between(it, 0, 0.5f) : 0;
    def.friction_combine = one_in(it, 4) ? roll(it, SW_COMBINE_MAX + 1) : SW_COMBINE_DEFAULT;
    def.restitution_combine = one_in(it, 4) ? roll(it, SW_COMBINE_MAX + 1) : SW_COMBINE_DEFAULT;
    def.filter = roll_filter(it);
    def.material = roll_material(it);
    def.one_way_up = one_in(it, 4) ? roll_vector(it, 1) : sw_v2(0, 0);
    def.trigger_interval = one_in(it, 3) ? roll_between(it, 0, 0.25f) : 0;
    return def;
}

sw_body_def roll_body(dice *it)
{
    sw_body_def def = sw_body_def_default();
    def.type = one_in(it, 3) ? roll(it, 2) : SW_BODY_DYNAMIC;
    def.user_data = roll(it, 100);
    def.flags = roll_flags(it, 11, 10);
    def.flags |= it->game.is_shooter && one_in(it, 2) ? SW_BODY_BULLET : 0;
    def.position = roll_place(it);
    def.angle = one_in(it, 2) ? roll_between(it, -7, 7) : 0;
    if (def.type == SW_BODY_DYNAMIC && one_in(it, 6)) {
        def.flags |= one_in(it, 2) ? SW_BODY_BULLET : 0;
        def.velocity = roll_vector(it, 100);
        def.angular_velocity = roll_between(it, -80, 80);
    } else if (one_in(it, 3)) {
        def.velocity = roll_vector(it, 2);
        def.angular_velocity = roll_between(it, -4, 4);
    }
    def.mass = one_in(it, 4) ? roll_between(it, 0.5f, 20) : SW_AUTO;
    def.gravity_scale = one_in(it, 6) ? roll_between(it, 0, 2) : 1;
    def.gravity = roll_vector(it, 10);
    def.linear_damping = roll_between(it, 0, 2);
    def.angular_damping = roll_between(it, 0, 8);
    def.center = roll_vector(it, 0.5f);
    def.inertia = one_in(it, 8) ? it->game.meter * roll_length(it, 0.25f, 2) : SW_AUTO;
    def.sleep_speed = one_in(it, 8) ? roll_length(it, 0, 0.5f) : SW_AUTO;
    def.constant_force = one_in(it, 8) ? roll_vector(it, 4) : sw_v2(0, 0);
    def.constant_torque = one_in(it, 16) ? it->game.meter * roll_length(it, -1, 1) : 0;
    return def;
}

sw_character_def roll_character(dice *it)
{
    sw_character_def def = sw_character_def_default();
    def.flags = one_in(it, 6) ? SW_CHARACTER_TOP_DOWN : 0;
    def.up = one_in(it, 8) ? roll_vector(it, 1) : sw_v2(0, 0);
    def.slope_limit = roll_between(it, 0.25f, 1.25f);
    def.step_offset = roll_length(it, 0, 0.375f);
    def.skin_width = one_in(it, 4) ? roll_length(it, 0, 1) / 16 : SW_AUTO;
    def.ground_snap = one_in(it, 3) ? roll_length(it, 0, 0.5f) : SW_AUTO;
    def.corner_nudge = roll_length(it, 0, 0.25f);
    def.ceiling_nudge = roll_length(it, 0, 0.25f);
    def.push_strength = one_in(it, 2) ? roll_length(it, 0, 100) : 0;
    def.mass = one_in(it, 2) ? roll_between(it, 0, 20) : 0;
    return def;
}

sw_vec2 roll_stride(dice *it)
{
    float across = roll_between(it, -1, 1) / 8;
    return in_units(it, across, one_in(it, 6) ? 0.125f : -0.125f);
}

float roll_dt(dice *it)
{
    if (it->game.has_steady_dt) {
        return TICK;
    }
    // A step of over 0.1 s is taken in parts.
    return one_in(it, 16) ? roll_between(it, 0.125f, 0.375f) : TICK * roll_between(it, 0.125f, 3);
}

sw_joint_def roll_joint(dice *it)
{
    static const uint32_t parts[] = {
        [SW_JOINT_DISTANCE] = SW_JOINT_LIMIT | SW_JOINT_MOTOR | SW_JOINT_SPRING,
        [SW_JOINT_REVOLUTE] = SW_JOINT_LIMIT | SW_JOINT_MOTOR | SW_JOINT_SPRING,
        [SW_JOINT_PRISMATIC] = SW_JOINT_LIMIT | SW_JOINT_MOTOR | SW_JOINT_SPRING,
        [SW_JOINT_WHEEL] = SW_JOINT_LIMIT | SW_JOINT_MOTOR | SW_JOINT_SPRING,
        [SW_JOINT_WELD] = SW_JOINT_SPRING,
        [SW_JOINT_TARGET] = 0,
        [SW_JOINT_MOTOR_JOINT] = SW_JOINT_SPRING,
    };
    sw_joint_def def = sw_joint_def_default(roll(it, SW_JOINT_MOTOR_JOINT + 1));
    float meter = it->game.meter, limit_unit = def.type == SW_JOINT_REVOLUTE ? 1 : meter;
    def.user_data = roll(it, 100);
    def.flags = roll_flags(it, 4, 2) & (parts[def.type] | SW_JOINT_COLLIDE_CONNECTED);
    def.anchor_a = roll_vector(it, 0.5f);
    def.anchor_b = def.type == SW_JOINT_MOTOR_JOINT ? sw_v2(0, 0) : roll_vector(it, 0.5f);
    def.axis = sw_v2(1, roll_between(it, -2, 2));
    def.target = roll_place(it);
    def.lower = def.type == SW_JOINT_DISTANCE ? 0 : limit_unit * roll_between(it, -1, 0);
    def.upper = limit_unit * roll_between(it, 0, 3);
    def.motor_speed = roll_between(it, -3, 3) * (def.type == SW_JOINT_PRISMATIC ? meter : 1);
    def.max_force = one_in(it, 4) ? INFINITY : roll_length(it, 0, 50);
    def.hertz = roll_between(it, 1, 10);
    def.stiffness = one_in(it, 3) ? roll_between(it, 0, 200) : SW_AUTO;
    bool has_target = def.type != SW_JOINT_DISTANCE && def.type != SW_JOINT_TARGET;
    def.spring_target = has_target ? roll_between(it, -1, 1) : 0;
    def.motor_velocity = roll_vector(it, 2);
    def.max_torque = one_in(it, 4) ? INFINITY : meter * roll_length(it, 0, 10);
    def.break_force = one_in(it, 2) ? roll_length(it, 1, 100) : INFINITY;
    def.break_torque = one_in(it, 4) ? meter * roll_length(it, 1, 20) : INFINITY;
    return def;
}

sw_zone_def roll_zone(dice *it)
{
    sw_zone_def def = sw_zone_def_default();
    def.flags = one_in(it, 3) ? SW_ZONE_OWN_GRAVITY : 0;
    def.gravity = roll_vector(it, 10);
    def.flow = roll_vector(it, 3);
    def.drag = roll_between(it, 0, 6);
    def.density = one_in(it, 2) ? roll_between(it, 0, 8) : 0;
    def.priority = roll(it, 2);
    return def;
}
