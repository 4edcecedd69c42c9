#include "compare/quality.h"

#include "compare/collision_rules.h"
#include "compare/depth.h"
#include "figures.h"

#include <math.h>
#include <stdlib.h>

#define REST_SECONDS 0.5 ///< The end of a run, over which jitter and final depth are measured.
#define REST_METERS 0.02 ///< A body that strays further in that time is moving, not jittering.
#define REST_SHARE 0.25  ///< With fewer resting bodies than this, the scene is not at rest.

/// Two faces whose normals are more than 120 degrees apart are opposite sides of a wall.
#define OPPOSITE_COSINE (-0.5f)

enum {
    MAX_HITS = 32
};

typedef struct watched_body {
    sw_body_id body;
    // While its centre is within a static shape:
    bool is_inside;
    sw_vec2 entry_point, entry_normal;
    bool has_tunnelled;
    // Over the end of the run:
    bool is_followed, has_strayed;
    sw_vec2 rest_position;
    double rest_path;
} watched_body;

struct quality_monitor {
    const sw_world *world;
    double meter, rest_seconds;
    uint32_t first_rest_step;
    sw_vec2 origin; ///< Added to the places that are kept from step to step.
    double depth, final_depth, joint_error;
    swi_map numbers;
    SWI_ARRAY(watched_body) bodies; ///< The dynamic ones that have been awake.
    collision_rules rules;
    depth_probe *depth_probe;
    shape_list shapes;
    joint_list joints;
};

static float distance_between(sw_vec2 a, sw_vec2 b)
{
    return hypotf(b.x - a.x, b.y - a.y);
}

quality_monitor *quality_open(const sw_world *world, float meter, uint32_t steps, float dt)
{
    // The 0.01 keeps rounding in `dt` from adding a step.
    double wanted = dt > 0 ? ceil(REST_SECONDS / dt - 0.01) : 1;
    uint32_t half = (steps + 1) / 2;
    uint32_t rest_steps = wanted < half ? (uint32_t)wanted : half;
    quality_monitor *it = allocate(1, sizeof *it);
    *it = (quality_monitor){.world = world,
                            .meter = meter,
                            .rest_seconds = (double)rest_steps * dt,
                            .first_rest_step = steps - rest_steps + 1,
                            .depth = NAN,
                            .final_depth = NAN,
                            .joint_error = NAN};
    it->rules.world = world;
    it->depth_probe = depth_probe_open(&it->rules, meter);
    return it;
}

/// Whether what was hit is a static shape that ought to stop the body from any side.
static bool is_wall_for(quality_monitor *it, sw_body_id body, const sw_hit *hit)
{
    sw_body_def owner = sw_body_def_default();
    sw_shape_def wall = sw_shape_def_default(sw_circle(1));
    if (sw_body_get(it->world, hit->body, &owner) != SW_OK || owner.type != SW_BODY_STATIC ||
        sw_shape_get(it->world, hit->shape, &wall) != SW_OK ||
        !bodies_collide(&it->rules, body, hit->body)) {
        return false;
    }
    FILL(it->shapes, sw_body_list_shapes, it->world, body);
    for (size_t i = 0; i < it->shapes.count; i++) {
        sw_shape_def own = sw_shape_def_default(sw_circle(1));
        sw_shape_get(it->world, it->shapes.items[i], &own);
        if (shapes_collide(&it->rules, &own, &wall)) {
            return true;
        }
    }
    return false;
}

static const sw_hit *first_wall(quality_monitor *it, sw_body_id body, const sw_hit *hits,
                                uint32_t count)
{
    for (uint32_t i = 0; i < count && i < MAX_HITS; i++) {
        if (hits[i].body.bits != body.bits && is_wall_for(it, body, &hits[i])) {
            return &hits[i];
        }
    }
    return NULL;
}

static const sw_hit *wall_between(quality_monitor *it, sw_body_id body, sw_vec2 from, sw_vec2 to,
                                  sw_hit hits[MAX_HITS])
{
    uint32_t count = 0;
    sw_ray ray = {from, swg_sub(to, from), distance_between(from, to)};
    sw_query_ray_all(it->world, ray, NULL, SW_BUFFER(hits, MAX_HITS), &count);
    return first_wall(it, body, hits, count);
}

/// A centre that goes into a wall and comes out of its far side has tunnelled. One that is pushed
/// back out, or that only cuts a corner between two steps, has not.
static void follow_center(quality_monitor *it, watched_body *watched, sw_vec2 from, sw_vec2 to)
{
    sw_hit hits[MAX_HITS];
    const sw_hit *way_in =
        watched->is_inside ? NULL : wall_between(it, watched->body, from, to, hits);
    if (way_in) {
        watched->is_inside = true;
        watched->entry_point = swg_add(way_in->point, it->origin);
        watched->entry_normal = way_in->normal;
    }
    if (!watched->is_inside) {
        return;
    }
    uint32_t count = 0;
    sw_query_point(it->world, to, NULL, SW_BUFFER(hits, MAX_HITS), &count);
    watched->is_inside = first_wall(it, watched->body, hits, count) != NULL;
    if (!watched->is_inside) {
        const sw_hit *way_out = wall_between(it, watched->body, to, from, hits);
        sw_vec2 onward = swg_sub(swg_add(to, it->origin), watched->entry_point);
        watched->has_tunnelled |=
            way_out ? swg_dot(way_out->normal, watched->entry_normal) < OPPOSITE_COSINE
                    : swg_dot(onward, watched->entry_normal) < 0;
    }
}

static void follow_rest(const quality_monitor *it, watched_body *watched, sw_vec2 from, sw_vec2 to)
{
    if (!watched->is_followed) {
        watched->is_followed = true;
        watched->rest_position = swg_add(from, it->origin);
    }
    watched->rest_path += distance_between(from, to);
    watched->has_strayed |=
        distance_between(watched->rest_position, swg_add(to, it->origin)) > REST_METERS * it->meter;
}

/// In the body's frame. A centre of mass that the game gave may lie outside the body's shapes, and
/// so under the ground that it rests on.
static sw_vec2 middle_of(const quality_monitor *it, sw_body_id body, const sw_body_state *state)
{
    sw_body_def def = sw_body_def_default();
    sw_aabb box;
    if (sw_body_get(it->world, body, &def) != SW_OK || !(def.flags & SW_BODY_OWN_CENTER) ||
        sw_body_get_bounds(it->world, body, &box) != SW_OK) {
        return state->center;
    }
    return swg_to_local(state->pose, swg_lerp(box.min, box.max, 0.5f));
}

static void watch_body(quality_monitor *it, const sw_moved_body *moved, bool is_resting_time)
{
    sw_body_state state;
    if (sw_body_get_state(it->world, moved->body, &state, sizeof state) != SW_OK ||
        state.mass == 0) {
        return;
    }
    size_t number = number_id(&it->numbers, moved->body.bits);
    if (number == it->bodies.count) {
        APPEND(it->bodies, (watched_body){.body = moved->body});
    }
    sw_vec2 middle = middle_of(it, moved->body, &state);
    sw_vec2 from = place_point(moved->previous, middle);
    sw_vec2 to = place_point(moved->pose, middle);
    follow_center(it, &it->bodies.items[number], from, to);
    if (is_resting_time) {
        follow_rest(it, &it->bodies.items[number], from, to);
    }
    it->depth = depth_probe_measure(it->depth_probe, moved->body, fmax(it->depth, 0));
}

void quality_step(quality_monitor *it, uint32_t step, sw_vec2 origin)
{
    it->origin = origin;
    FILL(it->joints, sw_world_list_joints, it->world);
    collision_rules_read_joints(&it->rules, &it->joints);
    collision_rules_read_vetoes(&it->rules);
    depth_probe_next_step(it->depth_probe);
    for (size_t i = 0; i < it->joints.count; i++) {
        sw_joint_state state;
        if (sw_joint_get_state(it->world, it->joints.items[i], &state, sizeof state) == SW_OK) {
            it->joint_error = fmax(it->joint_error, state.error);
        }
    }
    sw_span moved = sw_world_moved_bodies(it->world);
    for (uint32_t i = 0; i < moved.count; i++) {
        watch_body(it, SW_AT(sw_moved_body, moved, i), step >= it->first_rest_step);
    }
}

quality quality_close(quality_monitor *it)
{
    double tunnelled = 0;
    double present = 0;
    double resting = 0;
    double path = 0;
    for (size_t i = 0; i < it->bodies.count; i++) {
        const watched_body *body = &it->bodies.items[i];
        bool exists = sw_body_exists(it->world, body->body);
        tunnelled += body->has_tunnelled || (exists && body->is_inside);
        if (!exists) {
            continue;
        }
        present++;
        resting += !body->has_strayed;
        path += body->has_strayed ? 0 : body->rest_path;
        it->final_depth =
            depth_probe_measure(it->depth_probe, body->body, fmax(it->final_depth, 0));
    }
    double to_mm = 1000 / it->meter;
    bool is_at_rest = resting > 0 && resting >= REST_SHARE * present && it->rest_seconds > 0;
    quality result = {.depth_mm = it->depth * to_mm,
                      .final_depth_mm = it->final_depth * to_mm,
                      .jitter_mm_s = is_at_rest ? path / resting / it->rest_seconds * to_mm : NAN,
                      .joint_error_mm = it->joint_error * to_mm,
                      .tunnelled = tunnelled};
    swi_map_free(command_heap(), &it->numbers);
    FREE(it->bodies);
    depth_probe_close(it->depth_probe);
    swi_map_free(command_heap(), &it->rules.joined);
    swi_map_free(command_heap(), &it->rules.vetoed);
    FREE(it->shapes);
    FREE(it->joints);
    free(it);
    return result;
}
