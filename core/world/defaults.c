#include "base/args.h"
#include "base/float_mode.h"
#include "geometry/geometry.h"

void sw_settings_init(sw_settings *settings, size_t size, float units_per_meter)
{
    swi_float_mode mode = swi_float_mode_enter();
    // Volatile, so that it is read and multiplied only once the mode is set.
    volatile double meter = units_per_meter;
    const sw_settings defaults = {
        .flags = SW_WORLD_SLEEP | SW_WORLD_CONTINUOUS,
        .units_per_meter = units_per_meter,
        .gravity = {0, (float)(9.8 * meter)},
        .substeps = 4,
        .time_to_sleep = 0.5f,
        .restitution_threshold = units_per_meter,
        .hit_threshold = units_per_meter,
        .max_speed = (float)(400 * meter),
        .overlap_budget = 1000000,
    };
    swi_init_struct(settings, size, &defaults, sizeof defaults);
    swi_float_mode_leave(mode);
}

void sw_world_def_init(sw_world_def *def, size_t size)
{
    static const sw_world_def defaults = {0};
    swi_init_struct(def, size, &defaults, sizeof defaults);
}

void sw_body_def_init(sw_body_def *def, size_t size)
{
    static const sw_body_def defaults = {.mass = SW_AUTO, .gravity_scale = 1};
    swi_init_struct(def, size, &defaults, sizeof defaults);
}

void sw_shape_def_init(sw_shape_def *def, size_t size)
{
    static const sw_shape_def defaults = {
        .filter = {SW_LAYER(0), SW_ALL_LAYERS},
        .geometry.scale = {1, 1},
        .material = {.friction = 0.5f, .density = 1},
    };
    swi_init_struct(def, size, &defaults, sizeof defaults);
}

void sw_joint_def_init(sw_joint_def *def, size_t size)
{
    static const sw_joint_def defaults = {
        .axis = {1, 0},
        .length = SW_AUTO,
        .max_force = INFINITY,
        .hertz = 5,
        .damping_ratio = 0.7f,
        .break_force = INFINITY,
        .break_torque = INFINITY,
    };
    swi_init_struct(def, size, &defaults, sizeof defaults);
}

sw_rot sw_rot_from_angle(float angle)
{
    swi_float_mode mode = swi_float_mode_enter();
    sw_rot rotation = swg_rot(angle);
    swi_float_mode_leave(mode);
    return rotation;
}

float sw_rot_angle(sw_rot rotation)
{
    swi_float_mode mode = swi_float_mode_enter();
    float angle = swg_angle(rotation);
    swi_float_mode_leave(mode);
    return angle;
}
