// The staged scenes on Swivel's world API.
#include "rig.h"
#include "swivel_driver.h"

#include <swivel/event.h>
#include <swivel/joint.h>
#include <swivel/state.h>

typedef union handle {
    bench_handle bits;
    sw_body_id id;
} handle;

static sw_world *world;

static sw_body_id id_of(bench_handle body)
{
    return (handle){.bits = body}.id;
}

static const char *open_world(const bench_run *run)
{
    sw_settings settings;
    sw_world_def def = bench_world_def(run, &settings);
    settings.restitution_threshold = sw_settings_default(1).restitution_threshold;
    return bench_open_world(run, &def, &world);
}

static void close_world(void)
{
    bench_check(sw_world_destroy(world));
}

static bench_handle add_body(bench_body_def from)
{
    sw_body_def def = sw_body_def_default();
    def.type = from.type;
    def.position = from.position;
    def.velocity = from.velocity.linear;
    def.angular_velocity = from.velocity.angular;
    handle body;
    bench_check(sw_body_create(world, &def, &body.id));
    return body.bits;
}

static void remove_body(bench_handle body)
{
    bench_check(sw_body_destroy(world, id_of(body)));
}

static void add_shape(bench_handle body, sw_geometry geometry, bench_material material)
{
    sw_shape_def def = sw_shape_def_default(geometry);
    def.material = (sw_material){material.friction, material.restitution, material.density, 0};
    if (material.is_ghost) {
        def.filter = (sw_filter){SW_LAYER(1), ~SW_LAYER(1)};
    }
    bench_check(sw_shape_create(world, id_of(body), &def, NULL));
}

static void add_joint(bench_anchor a, bench_anchor b, bench_joint joint)
{
    sw_joint_def def = sw_joint_def_default(joint.is_weld ? SW_JOINT_WELD : SW_JOINT_REVOLUTE);
    def.body_a = id_of(a.body);
    def.body_b = id_of(b.body);
    def.anchor_a = a.point;
    def.anchor_b = b.point;
    if (joint.lower < joint.upper) {
        def.flags |= SW_JOINT_LIMIT;
        def.lower = joint.lower;
        def.upper = joint.upper;
    }
    if (joint.motor_torque > 0) {
        def.flags |= SW_JOINT_MOTOR;
        def.motor_speed = joint.motor_speed;
        def.max_force = joint.motor_torque;
    }
    if (joint.hertz > 0) {
        def.flags |= SW_JOINT_SPRING;
        def.hertz = joint.hertz;
        def.damping_ratio = joint.damping_ratio;
    }
    bench_check(sw_joint_create(world, &def, NULL));
}

static void set_velocity(bench_handle body, sw_vec2 velocity)
{
    bench_check(sw_body_set_velocity(world, id_of(body), velocity));
}

static bench_state get_state(bench_handle body)
{
    sw_body_state state;
    bench_check(sw_body_get_state(world, id_of(body), &state, sizeof state));
    return (bench_state){state.pose, {state.velocity, state.angular_velocity}};
}

static double step(void)
{
    bench_check(sw_world_step(world, BENCH_DT));
    double sum = 0;
    sw_span moved = sw_world_moved_bodies(world);
    for (uint32_t i = 0; i < moved.count; i++) {
        sum += SW_AT(sw_moved_body, moved, i)->pose.position.y;
    }
    sw_span events = sw_world_events(world);
    for (uint32_t i = 0; i < events.count; i++) {
        sum += SW_AT(sw_event, events, i)->kind;
    }
    return sum;
}

static uint64_t checksum(void)
{
    return sw_world_checksum(world);
}

const bench_rig bench_world_rig = {
    .open = open_world,
    .close = close_world,
    .add_body = add_body,
    .remove_body = remove_body,
    .add_shape = add_shape,
    .add_joint = add_joint,
    .set_velocity = set_velocity,
    .get_state = get_state,
    .step = step,
    .checksum = checksum,
};
