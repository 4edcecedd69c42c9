// Previewing a throw. Providers integrate differently, so the only way to match every one is to ask
// it: a copy of the body flies alone in a scratch world with the same provider and settings. The
// real world is only read, for the zones on the way and for the first touch.
#include "api/scratch.h"
#include "force/zones.h"
#include "geometry/extent.h"
#include "query/joins.h"
#include "query/nearby.h"
#include "step/step.h"
#include "world/call.h"
#include "world/ignores.h"
#include "world/push.h"
#include "world/settings.h"
#include "world/shape.h"

enum {
    COPY = 0 ///< The id of the scratch world's only body.
};

typedef struct preview {
    const sw_world *world;
    uint32_t body;
    sw_world *scratch;
    sw_body_def def; ///< Of the copy, outside the zones.
    bool is_in_zone;
    swi_immersion room;
    float travelled;
    sw_hit hit;
} preview;

// ---- The scratch world ----

static sw_result open_scratch(preview *at)
{
    const sw_world *world = at->world;
    sw_settings settings = world->settings;
    settings.flags &= ~(uint32_t)SW_WORLD_SLEEP;
    SWI_TRY(swi_scratch_open(SWI_HEAP(world), &world->owner.provider, &settings, &at->scratch));
    return swi_set_sources(at->scratch, SW_SPAN(world->sources.items, world->sources.count));
}

static sw_result copy_body(preview *at, sw_vec2 velocity)
{
    const sw_world *world = at->world;
    at->def = swi_body_def(world, at->body);
    at->def.type = SW_BODY_DYNAMIC;
    at->def.flags &= ~(uint32_t)(SW_BODY_DISABLED | SW_BODY_START_ASLEEP);
    at->def.velocity = velocity;
    if (swi_follows_target(world, at->body)) {
        at->def.angular_velocity = 0;
    }
    sw_body_id copy;
    SWI_TRY(sw_body_create(at->scratch, &at->def, &copy));
    SWI_EACH_SHAPE (world, at->body, shape) {
        sw_shape_def def = swi_shape_def(world, shape);
        if (!(def.flags & SW_SHAPE_TRIGGER)) {
            SWI_TRY(sw_shape_create(at->scratch, copy, &def, NULL));
        }
    }
    return SW_OK;
}

// In a zone, its effect is all that acts on the copy.
static sw_result apply_zones(preview *at, float dt)
{
    const swi_motion *motion = swi_motion_at(at->scratch, COPY);
    const swi_subject subject = {
        .body = at->body,
        .pose = motion->pose,
        .velocity = motion->velocity,
        .angular_velocity = motion->angular_velocity,
        .mass = *swi_body_update_mass(at->scratch, COPY),
        .force = at->def.constant_force,
        .torque = at->def.constant_torque,
        .is_held = at->def.flags & (SW_BODY_LOCK_X | SW_BODY_LOCK_Y),
        .dt = dt,
    };
    swi_zone_effect effect;
    SWI_TRY(swi_find_zone_effect(at->world, &subject, false, &at->room, &effect));
    sw_body_def def = at->def;
    if (effect.exposure) {
        // As in the real world, the provider stops giving gravity a step after the body enters.
        bool is_weightless = at->is_in_zone || (def.flags & SW_BODY_OWN_GRAVITY);
        def.flags &= ~(uint32_t)SW_BODY_OWN_GRAVITY;
        def.gravity_scale = is_weightless ? 0 : def.gravity_scale;
        sw_vec2 gravity = swg_scale(at->world->settings.gravity, -def.gravity_scale);
        def.constant_force = swg_add_scaled(effect.force, gravity, subject.mass.mass);
        def.constant_torque = effect.torque;
    }
    SWI_TRY(swi_body_reserve(at->scratch, &def));
    swi_body_change(at->scratch, COPY, &def);
    at->scratch->sources.count = effect.exposure ? 0 : at->world->sources.count;
    at->is_in_zone = effect.exposure != 0;
    return SW_OK;
}

// ---- The first touch ----

typedef struct flight {
    const sw_world *world;
    swg_sweep sweep;
    uint32_t shape;
    sw_primitive primitive; ///< Of the piece being swept.
    swg_hit first;
    swi_found part; ///< What `first` is on. Its shape is SWI_NONE while there is none.
} flight;

// A one-way shape holds what comes from its up side, and was not already deep in it.
static bool passes_one_way(const flight *at, const swi_found *part, sw_vec2 normal)
{
    const sw_world *world = at->world;
    const uint32_t shapes[] = {part->shape, at->shape};
    for (int i = 0; i < 2; i++) {
        if (!(swi_shape_at(world, shapes[i])->flags & SW_SHAPE_ONE_WAY)) {
            continue;
        }
        float facing = swg_dot(i == 0 ? normal : swg_neg(normal), swi_one_way_up(world, shapes[i]));
        swg_gap gap = swg_distance(part->primitive, swi_found_pose(world, part), &at->primitive,
                                   at->sweep.from);
        if (facing < SWI_ONE_WAY_FACING || gap.distance < -SWI_ONE_WAY_DEPTH * world->meter) {
            return true;
        }
    }
    return false;
}

static bool stops_flight(const void *context, const swi_found *neighbor, swi_cover cover)
{
    const flight *at = context;
    return swi_shapes_meet(at->world, at->shape, neighbor->shape) &&
           !passes_one_way(at, neighbor, cover.normal);
}

// A body rests a little way into a floor of tiles, and must not catch on the side of the next one.
static bool is_ghost(const flight *at, const swi_found *part, swg_hit *hit)
{
    sw_pose pose = swg_sweep_pose(&at->sweep, hit->fraction);
    swi_meeting meeting = {at->world, part, &at->primitive, pose, hit->normal, stops_flight, at};
    sw_vec2 travel = swg_sub(at->sweep.to.position, at->sweep.from.position);
    bool is_hidden = swi_hit_is_ghost(&meeting, swg_normalize(travel));
    hit->normal = meeting.normal;
    return is_hidden;
}

// Ties go by shape and cell, so that the result does not depend on the order of the search.
static bool is_first(const flight *at, const swi_found *part, float fraction)
{
    const swi_found *old = &at->part;
    if (old->shape == SWI_NONE || fraction != at->first.fraction) {
        return old->shape == SWI_NONE || fraction < at->first.fraction;
    }
    if (part->shape != old->shape || part->piece != old->piece) {
        return swi_key(part->shape, part->piece) < swi_key(old->shape, old->piece);
    }
    return part->cell.row != old->cell.row ? part->cell.row < old->cell.row
                                           : part->cell.column < old->cell.column;
}

static bool sweep_against(void *context, const swi_found *part)
{
    flight *at = context;
    const sw_world *world = at->world;
    sw_pose pose = swi_found_pose(world, part);
    swg_hit hit;
    if (!swi_is_trigger(world, part->shape) && swi_shapes_meet(world, at->shape, part->shape) &&
        swg_time_of_impact(part->primitive, &(swg_sweep){pose, pose, {0, 0}}, &at->primitive,
                           &at->sweep, 0, SWI_SLOP * world->meter, &hit) &&
        is_first(at, part, hit.fraction) && !passes_one_way(at, part, hit.normal) &&
        !is_ghost(at, part, &hit)) {
        at->first = hit;
        at->part = *part;
    }
    return true;
}

// Follows one step of the copy through the real world, and returns where it ends.
static sw_pose follow(preview *at, swg_sweep sweep)
{
    const sw_world *world = at->world;
    flight path = {.world = world, .sweep = sweep, .first.fraction = 1, .part.shape = SWI_NONE};
    sw_vec2 from = swg_to_world(sweep.from, sweep.center),
            to = swg_to_world(sweep.to, sweep.center);
    SWI_EACH_SOLID_PIECE(world, at->body, shape, piece)
    {
        path.shape = shape;
        swi_piece_primitive(world, piece, &path.primitive);
        float reach = swg_furthest_point(&path.primitive, sweep.center) + path.primitive.radius +
                      SWI_SLOP * world->meter;
        swi_visit_box(world, swg_aabb_grow(swg_aabb_between(from, to), reach), sweep_against,
                      &path);
    }
    at->travelled += path.first.fraction * swg_length(swg_sub(to, from));
    if (path.part.shape == SWI_NONE) {
        return sweep.to;
    }
    at->hit =
        (sw_hit){.point = path.first.point, .normal = path.first.normal, .distance = at->travelled};
    swi_hit_identify(world, &path.part, &at->hit);
    return swg_sweep_pose(&sweep, path.first.fraction);
}

// ---- The call ----

// A long step is taken in parts here, since the zones act anew in each.
static sw_result advance(preview *at, float dt, sw_pose *pose)
{
    uint32_t parts = swi_part_count(dt);
    for (uint32_t part = 0; part < parts && !at->hit.flags; part++) {
        swg_sweep sweep = {.from = swi_body_pose(at->scratch, COPY)};
        bool stepped;
        if (swi_has_zones(at->world)) {
            SWI_TRY(apply_zones(at, dt / (float)parts));
        }
        SWI_TRY(swi_step(at->scratch, dt / (float)parts, &stepped));
        sweep.to = swi_body_pose(at->scratch, COPY);
        sweep.center = swi_body_mass(at->scratch, COPY).center;
        *pose = follow(at, sweep);
    }
    return SW_OK;
}

static sw_result fly(preview *at, sw_vec2 velocity, float dt, sw_buffer out, uint32_t *count)
{
    SWI_TRY(open_scratch(at));
    SWI_TRY(copy_body(at, velocity));
    // The copy is disabled if it goes out of bounds.
    while (*count < out.capacity && !at->hit.flags && swi_is_enabled(at->scratch, COPY)) {
        sw_pose pose;
        SWI_TRY(advance(at, dt, &pose));
        swi_buffer_write(out, (*count)++, &pose, sizeof pose);
    }
    return SW_OK;
}

static sw_result predict(const sw_world *world, sw_body_id id, sw_vec2 velocity, float dt,
                         sw_buffer out, uint32_t *count, sw_hit *hit)
{
    preview at = {.world = world};
    SWI_TRY(swi_check_buffer(out, sizeof(sw_pose), count));
    *count = 0;
    SWI_TRY(swi_find_body(world, id, &at.body));
    SWI_TRY(swi_check_range("dt", dt, SWI_MIN_DT, SWI_MAX_DT));
    if (swi_is_tilemap(world, at.body)) {
        return sw_fail(SW_ERR_INVALID,
                       "body %u is a tile map, which cannot be dynamic; preview another", at.body);
    }
    sw_result result = fly(&at, velocity, dt, out, count);
    swi_scratch_close(at.scratch);
    swi_immersion_free(SWI_HEAP(world), &at.room);
    *hit = at.hit;
    return result;
}

static sw_result predict_and_report(const sw_world *world, sw_body_id body, sw_vec2 velocity,
                                    float dt, sw_buffer out, uint32_t *count, sw_hit *hit,
                                    size_t hit_size)
{
    sw_hit first;
    SWI_TRY(predict(world, body, velocity, dt, out, count, &first));
    return hit ? swi_write_sized(hit, hit_size, &first, sizeof first) : SW_OK;
}

sw_result sw_body_predict(const sw_world *world, sw_body_id body, sw_vec2 velocity, float dt,
                          sw_buffer out, uint32_t *count, sw_hit *hit, size_t hit_size)
{
    SWI_RETURN_CALL(world,
                    predict_and_report(world, body, velocity, dt, out, count, hit, hit_size));
}
