// The world API, used as a game with its own entities would: user data names the entity, and each
// step's events and moved bodies are read.
#include "swivel_driver.h"

#include "conformance/mute.h"

#include <swivel/body.h>
#include <swivel/detail.h>
#include <swivel/event.h>
#include <swivel/query.h>
#include <swivel/state.h>
#include <swivel/tilemap.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const bench_scene *scene;
static sw_world *world;
static sw_body_id *bodies;
static bool reuses_buffers;

void bench_check(sw_result result)
{
    if (result != SW_OK) {
        fprintf(stderr, "swivel-bench: %s\n", sw_last_error());
        _Exit(1); // Without the half-written line.
    }
}

sw_world_def bench_world_def(const bench_run *run, sw_settings *settings)
{
    *settings = sw_settings_default(1);
    settings->gravity = sw_v2(0, run->scene->gravity);
    settings->up = sw_v2(0, 1);
    settings->restitution_threshold = 0;
    settings->flags = (run->scene->sleep ? SW_WORLD_SLEEP : 0U) |
                      (bench_has_option(run, "no-ccd") ? 0U : SW_WORLD_CONTINUOUS);
    sw_world_def def = sw_world_def_default();
    def.provider = run->provider;
    def.threads = run->threads;
    def.settings = settings;
    return def;
}

static sw_shape_def shape_of(const bench_scene *from, sw_geometry geometry)
{
    sw_shape_def def = sw_shape_def_default(geometry);
    def.material.friction = from->friction;
    def.material.restitution = from->restitution;
    return def;
}

sw_shape_def bench_shape_def(const bench_scene *from, const bench_body *body)
{
    float side = 2 * body->half;
    return shape_of(from, body->is_square ? sw_box(side, side) : sw_circle(body->half));
}

static sw_body_id add_static(sw_world *to, sw_vec2 position)
{
    sw_body_def def = sw_body_def_default();
    def.position = position;
    sw_body_id body;
    bench_check(sw_body_create(to, &def, &body));
    return body;
}

static void add_tiles(sw_world *to, const bench_scene *from)
{
    float size = from->tile_size;
    sw_body_id map = add_static(to, sw_v2(0, 0));
    sw_tilemap_def def = sw_tilemap_def_default(sw_v2(size, size));
    def.material = shape_of(from, sw_box(size, size)).material;
    uint16_t solid;
    bench_check(sw_tilemap_create(to, map, &def));
    bench_check(sw_tilemap_add_kind(to, map, NULL, &solid));
    for (const bench_wall *wall = from->walls; wall < from->walls + from->wall_count; wall++) {
        int32_t left = (int32_t)lroundf((wall->center.x - wall->half.x) / size);
        int32_t right = (int32_t)lroundf((wall->center.x + wall->half.x) / size);
        int32_t bottom = (int32_t)lroundf((wall->center.y - wall->half.y) / size);
        int32_t top = (int32_t)lroundf((wall->center.y + wall->half.y) / size);
        for (sw_cell cell = {left, bottom}; cell.row < top; cell.row++) {
            for (cell.column = left; cell.column < right; cell.column++) {
                bench_check(sw_tilemap_set_cell(to, map, cell, solid));
            }
        }
    }
}

static void add_walls(sw_world *to, const bench_scene *from)
{
    if (from->tile_size > 0) {
        add_tiles(to, from);
        return;
    }
    for (const bench_wall *wall = from->walls; wall < from->walls + from->wall_count; wall++) {
        sw_shape_def def = shape_of(from, sw_box(2 * wall->half.x, 2 * wall->half.y));
        bench_check(sw_shape_create(to, add_static(to, wall->center), &def, NULL));
    }
}

// 0 if the option is not given.
static uint32_t number_of(const bench_run *run, const char *prefix)
{
    for (char *const *option = run->options; *option; option++) {
        if (strncmp(*option, prefix, strlen(prefix)) == 0) {
            return (uint32_t)strtoul(*option + strlen(prefix), NULL, 10);
        }
    }
    return 0;
}

// An N by N map of three kinds of tile, two fifths full.
static void add_scenery_map(sw_world *to, sw_vec2 corner, uint32_t side)
{
    sw_body_id map = add_static(to, corner);
    sw_tilemap_def def = sw_tilemap_def_default(sw_v2(1, 1));
    bench_check(sw_tilemap_create(to, map, &def));
    uint16_t kinds[3];
    for (int i = 0; i < 3; i++) {
        bench_check(sw_tilemap_add_kind(to, map, NULL, &kinds[i]));
    }
    uint32_t seed = 1;
    for (sw_cell cell = {0, 0}; cell.row < (int32_t)side; cell.row++) {
        for (cell.column = 0; cell.column < (int32_t)side; cell.column++) {
            uint32_t pick = (uint32_t)(15 * bench_random(&seed));
            if (pick < 6) {
                bench_check(sw_tilemap_set_cell(to, map, cell, kinds[pick % 3]));
            }
        }
    }
}

// Level geometry that no body meets, and that only snapshots and checksums should pay for. It lies
// below the floor: the map to the right, and the boxes to the left.
static void add_scenery(sw_world *to, const bench_run *run)
{
    float top = run->scene->walls[0].center.y - 10;
    uint32_t side = number_of(run, "map=");
    if (side > 0) {
        add_scenery_map(to, sw_v2(0, top - (float)side), side);
    }
    sw_shape_def box = sw_shape_def_default(sw_box(1, 1));
    for (uint32_t i = 0, count = number_of(run, "statics="); i < count; i++) {
        uint32_t row = i / 256;
        sw_vec2 at = {-2 * (float)(1 + i % 256), top - 2 * (float)row};
        bench_check(sw_shape_create(to, add_static(to, at), &box, NULL));
    }
}

void bench_add_level(sw_world *to, const bench_run *run)
{
    add_walls(to, run->scene);
    add_scenery(to, run);
}

// Full detail round the origin, and the given caps beyond.
static void set_detail(sw_world *of, const bench_run *run)
{
    const sw_focus focus = {{0, 0}, {0, 0}};
    const sw_tier tiers[] = {{.distance = 10},
                             {0, 0, number_of(run, "bodies-per-cell="),
                              number_of(run, "cells-per-body="), number_of(run, "pairs-per-body="),
                              number_of(run, "contacts-per-body=")}};
    if (tiers[1].bodies_per_cell || tiers[1].cells_per_body || tiers[1].pairs_per_body ||
        tiers[1].contacts_per_body) {
        sw_detail detail = sw_detail_default();
        detail.focuses = SW_SPAN(&focus, 1);
        detail.tiers = SW_SPAN(tiers, 2);
        bench_check(sw_world_set_detail(of, &detail));
    }
}

const char *bench_open_world(const bench_run *run, const sw_world_def *def, sw_world **out)
{
    static char name[96];
    int output = mute_output();
    sw_result result = sw_world_create(def, out);
    unmute_output(output);
    bench_check(result);
    set_detail(*out, run);
    snprintf(name, sizeof name, "swivel-%s", sw_world_provider(*out));
    return name;
}

static const char *open_world(const bench_run *run)
{
    scene = run->scene;
    bodies = run->handles;
    reuses_buffers = bench_has_option(run, "reuse");
    sw_settings settings;
    sw_world_def def = bench_world_def(run, &settings);
    const char *name = bench_open_world(run, &def, &world);
    bench_add_level(world, run);
    return name;
}

static void close_world(void)
{
    bench_check(sw_world_destroy(world));
}

static void create_bodies(void)
{
    sw_body_def def = sw_body_def_default();
    def.type = SW_BODY_DYNAMIC;
    def.flags = scene->fixed_rotation ? SW_BODY_FIXED_ROTATION : 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const bench_body *body = &scene->bodies[i];
        def.position = body->position;
        def.velocity = body->velocity.linear;
        def.angular_velocity = body->velocity.angular;
        def.user_data = i;
        bench_check(sw_body_create(world, &def, &bodies[i]));
        sw_shape_def shape = bench_shape_def(scene, body);
        bench_check(sw_shape_create(world, bodies[i], &shape, NULL));
    }
}

static void destroy_bodies(void)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        bench_check(sw_body_destroy(world, bodies[i]));
    }
}

static void step(void)
{
    static volatile uint32_t enters;
    bench_check(sw_world_step(world, BENCH_DT));
    sw_span events = sw_world_events(world);
    uint32_t count = 0;
    for (uint32_t i = 0; i < events.count; i++) {
        count += SW_AT(sw_event, events, i)->kind == SW_EVENT_COLLISION_ENTER;
    }
    enters = enters + count;
}

static void set_velocities(const sw_vec2 *velocities)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        bench_check(sw_body_set_velocity(world, bodies[i], velocities[i]));
    }
}

static sw_body_state state_of(uint32_t index)
{
    sw_body_state state;
    bench_check(sw_body_get_state(world, bodies[index], &state, sizeof state));
    return state;
}

static void get_velocities(bench_velocity *velocities)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        sw_body_state state = state_of(i);
        velocities[i] = (bench_velocity){state.velocity, state.angular_velocity};
    }
}

static void get_poses(sw_pose *poses)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        poses[i] = state_of(i).pose;
    }
}

static void get_moved_poses(sw_pose *poses)
{
    sw_span moved = sw_world_moved_bodies(world);
    for (uint32_t i = 0; i < moved.count; i++) {
        const sw_moved_body *body = SW_AT(sw_moved_body, moved, i);
        poses[body->user_data] = body->pose;
    }
}

static float cast_ray(bench_ray ray)
{
    sw_hit hit;
    bench_check(sw_query_ray(world, sw_ray_make(ray.origin, ray.translation, BENCH_RAY_LENGTH),
                             NULL, &hit, sizeof hit));
    return hit.flags ? hit.distance / BENCH_RAY_LENGTH : -1;
}

static sw_profile profile(void)
{
    sw_profile result;
    bench_check(sw_world_get_profile(world, &result, sizeof result));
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
    bench_check(sw_world_reuse_snapshots(world, reuses_buffers ? buffer : NULL, capacity));
    bench_check(sw_world_snapshot(world, buffer, capacity, &size));
    return size;
}

static void restore(const void *buffer, size_t size)
{
    bench_check(sw_world_restore(world, buffer, size));
}

static uint64_t checksum(void)
{
    return sw_world_checksum(world);
}

const bench_driver bench_world_driver = {
    .open = open_world,
    .close = close_world,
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
