// The same scenes through the ECS. A step is a whole tick, so it includes the export of transforms,
// velocities and events.
#include "swivel_driver.h"

#include "conformance/mute.h"

#include <swivel/physics.h>
#include <swivel/state.h>

#include <stdio.h>

static const bench_scene *scene;
static sw_ecs *ecs;
static sw_entity *entities;
static bool reuses_buffers;

static const char *open_ecs(const bench_run *run)
{
    static char name[96];
    scene = run->scene;
    reuses_buffers = bench_has_option(run, "reuse");
    entities = run->handles;
    sw_settings settings;
    sw_world_def def = bench_world_def(run, &settings);
    bench_check(sw_ecs_create(NULL, &ecs));
    int output = mute_output();
    sw_result result = sw_physics_install(ecs, &def);
    unmute_output(output);
    bench_check(result);
    bench_add_level(sw_physics_world(ecs), run);
    snprintf(name, sizeof name, "swivel-ecs-%s", sw_world_provider(sw_physics_world(ecs)));
    return name;
}

static void close_ecs(void)
{
    bench_check(sw_ecs_destroy(ecs));
}

static void create_bodies(void)
{
    sw_rigid_body rigid_body = sw_rigid_body_default(SW_BODY_DYNAMIC);
    rigid_body.flags = scene->fixed_rotation ? SW_BODY_FIXED_ROTATION : 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const bench_body *body = &scene->bodies[i];
        sw_transform transform = sw_transform_at(body->position.x, body->position.y);
        sw_velocity velocity = {body->velocity.linear, body->velocity.angular};
        sw_shape_def shape = bench_shape_def(scene, body);
        sw_collider collider = sw_collider_default(shape.geometry);
        collider.material = shape.material;
        bench_check(sw_ecs_spawn(ecs, &entities[i]));
        bench_check(SW_SET(ecs, entities[i], SW_TRANSFORM, transform));
        bench_check(SW_SET(ecs, entities[i], SW_VELOCITY, velocity));
        bench_check(SW_SET(ecs, entities[i], SW_RIGID_BODY, rigid_body));
        bench_check(SW_SET(ecs, entities[i], SW_COLLIDER, collider));
    }
    bench_check(sw_physics_import(ecs));
}

static void destroy_bodies(void)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        bench_check(sw_ecs_despawn(ecs, entities[i]));
    }
}

static void step(void)
{
    static volatile uint32_t enters;
    bench_check(sw_ecs_tick(ecs));
    sw_span events = sw_physics_events(ecs);
    uint32_t count = 0;
    for (uint32_t i = 0; i < events.count; i++) {
        count += SW_AT(sw_entity_event, events, i)->kind == SW_EVENT_COLLISION_ENTER;
    }
    enters = enters + count;
}

static void set_velocities(const sw_vec2 *velocities)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        ((sw_velocity *)sw_ecs_edit(ecs, entities[i], SW_VELOCITY))->linear = velocities[i];
    }
}

static void get_velocities(bench_velocity *velocities)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const sw_velocity *velocity = sw_ecs_get(ecs, entities[i], SW_VELOCITY);
        velocities[i] = (bench_velocity){velocity->linear, velocity->angular};
    }
}

static void get_poses(sw_pose *poses)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const sw_transform *transform = sw_ecs_get(ecs, entities[i], SW_TRANSFORM);
        poses[i] = (sw_pose){transform->position, sw_rot_from_angle(transform->angle)};
    }
}

// As the world driver reads back, so that the two differ by the ECS's own work alone. Body i is the
// only thing in slot i + 1.
static void get_moved_poses(sw_pose *poses)
{
    sw_span moved = sw_world_moved_bodies(sw_physics_world(ecs));
    for (uint32_t i = 0; i < moved.count; i++) {
        const sw_moved_body *body = SW_AT(sw_moved_body, moved, i);
        poses[(uint32_t)body->user_data - 1] = body->pose;
    }
}

static float cast_ray(bench_ray ray)
{
    sw_entity_hit hit;
    bench_check(sw_physics_query_ray(
        ecs, sw_ray_make(ray.origin, ray.translation, BENCH_RAY_LENGTH), NULL, &hit, sizeof hit));
    return hit.flags ? hit.distance / BENCH_RAY_LENGTH : -1;
}

static sw_profile profile(void)
{
    sw_profile result;
    bench_check(sw_world_get_profile(sw_physics_world(ecs), &result, sizeof result));
    return result;
}

static uint32_t count_contacts(void)
{
    return profile().contacts;
}

static uint32_t count_awake(void)
{
    return profile().awake;
}

static size_t snapshot(void *buffer, size_t capacity)
{
    size_t size;
    bench_check(
        sw_world_reuse_snapshots(sw_physics_world(ecs), reuses_buffers ? buffer : NULL, capacity));
    bench_check(sw_ecs_snapshot(ecs, buffer, capacity, &size));
    return size;
}

static void restore(const void *buffer, size_t size)
{
    bench_check(sw_ecs_restore(ecs, buffer, size));
}

static uint64_t checksum(void)
{
    uint64_t result;
    bench_check(sw_ecs_checksum(ecs, &result));
    return result;
}

const bench_driver bench_ecs_driver = {
    .open = open_ecs,
    .close = close_ecs,
    .create_bodies = create_bodies,
    .destroy_bodies = destroy_bodies,
    .step = step,
    .set_velocities = set_velocities,
    .get_velocities = get_velocities,
    .get_poses = get_poses,
    .get_moved_poses = get_moved_poses,
    .cast_ray = cast_ray,
    .count_contacts = count_contacts,
    .count_awake = count_awake,
    .snapshot = snapshot,
    .restore = restore,
    .checksum = checksum,
};
