// Which zones act on each body, and waking the sleepers for which that has changed.
//
// A body keeps its "exposure" from its last step awake: a hash of the parts of zones that it was
// in. When anything happens to a zone, each sleeper within its bounds is measured again, and wakes
// if it now has another. So every cause is caught by one rule, and only those affected wake.
#include "force/zones.h"

#include "force/state.h"
#include "query/nearby.h"
#include "world/push.h"
#include "world/shape.h"

static swi_subject subject_of(const sw_world *world, uint32_t body)
{
    const swi_motion *motion = swi_motion_at(world, body);
    const swi_body_traits *traits = swi_traits_at(world, body);
    swi_subject subject = {
        .body = body,
        .pose = motion->pose,
        .velocity = motion->velocity,
        .angular_velocity = motion->angular_velocity,
        .mass = swi_body_mass(world, body),
        .force = traits->constant_force,
        .torque = traits->constant_torque,
        .is_held = swi_body_at(world, body)->first_pair != SWI_NONE ||
                   swi_body_at(world, body)->first_joint != SWI_NONE, // A lock is a joint too.
        .dt = world->dt,
    };
    const swi_push *push = swi_push_of(world, body);
    if (push) {
        subject.force = swg_add_scaled(swg_add(subject.force, push->force), push->acceleration,
                                       subject.mass.mass);
        subject.torque += push->torque;
    }
    return subject;
}

static void keep_exposure(sw_world *world, uint32_t body, uint32_t exposure)
{
    uint32_t *kept = &world->zones->exposures.items[body];
    if ((*kept != 0) != (exposure != 0)) {
        world->zones->exposed_count += exposure != 0 ? 1 : (uint32_t)-1;
        // For swi_provider_gravity_scale().
        swi_dirty_body(world, body, SW_FIELD_TRAITS);
    }
    *kept = exposure;
}

// ---- Awake bodies ----

typedef struct neighborhood {
    const sw_world *world;
    bool has_zone, has_movable_zone;
} neighborhood;

static bool note_zone(void *context, uint32_t index)
{
    neighborhood *near = context;
    near->has_zone = true;
    near->has_movable_zone = !swi_is_static(near->world, near->world->zones->all.items[index].body);
    return !near->has_movable_zone;
}

sw_result swi_expose_body(sw_world *world, uint32_t body, swi_zone_effect *out)
{
    swi_zones *state = world->zones;
    swi_subject subject = subject_of(world, body);
    neighborhood near = {.world = world};
    swi_forest_in_box(&state->forest, 0, swi_subject_bounds(world, &subject), note_zone, &near);
    *out = (swi_zone_effect){0};
    if (near.has_zone) {
        SWI_TRY(swi_find_zone_effect(world, &subject, !near.has_movable_zone, &state->room, out));
    }
    keep_exposure(world, body, out->exposure);
    return SW_OK;
}

// ---- Sleepers ----

static bool is_sleeper(const sw_world *world, uint32_t body)
{
    return swi_is_asleep(world, body) && swi_is_enabled(world, body);
}

static void list_sleeper(sw_world *world, uint32_t body)
{
    if (is_sleeper(world, body)) {
        swi_mark(&world->zones->suspects, body);
    }
}

static bool list_sleeping_piece(void *world, uint32_t piece)
{
    list_sleeper(world, swi_piece_at(world, piece)->body);
    return true;
}

static void list_sleepers_in(sw_world *world, sw_aabb box)
{
    if (swi_sleeper_count(world) > 0) {
        swi_visit_pieces(world, swg_aabb_grow(box, SWI_PARTED * world->meter), list_sleeping_piece,
                         world);
    }
}

static sw_result review_sleeper(sw_world *world, uint32_t body)
{
    swi_subject subject = subject_of(world, body);
    swi_zone_effect effect;
    SWI_TRY(swi_find_zone_effect(world, &subject, false, &world->zones->room, &effect));
    // One that the game has just put to sleep takes the zones as they are. So does one that was
    // loaded so, whose exposure may be from before it was stopped, unless its zones came or went.
    uint32_t flags = swi_motion_at(world, body)->flags;
    bool is_loaded = (flags & SWI_BODY_PUT_ASLEEP) && (flags & SWI_BODY_SLEEP_UNSENT);
    if ((flags & SWI_BODY_SLEEP_HELD) ||
        (is_loaded && (effect.exposure != 0) == (swi_exposure(world, body) != 0))) {
        keep_exposure(world, body, effect.exposure);
    } else if (effect.exposure != swi_exposure(world, body)) {
        swi_body_wake(world, body);
    }
    return SW_OK;
}

// ---- Keeping up with the zones ----

static bool is_working_trigger(const sw_world *world, uint32_t shape)
{
    return swi_is_trigger(world, shape) && !swi_is_shape_disabled(world, shape);
}

static sw_aabb bounds_of(const sw_world *world, uint32_t body)
{
    sw_aabb box = {{SWG_ENDLESS, SWG_ENDLESS}, {-SWG_ENDLESS, -SWG_ENDLESS}};
    SWI_EACH_SHAPE (world, body, shape) {
        sw_aabb more;
        if (!is_working_trigger(world, shape)) {
            continue;
        }
        if (!swi_is_tile_kind(world, shape)) {
            box = swg_aabb_union(box, swi_shape_bounds(world, shape));
        } else if (swi_tilemap_bounds(world, body, &more)) {
            box = swg_aabb_union(box, more);
        }
    }
    sw_vec2 position = swi_body_pose(world, body).position;
    return box.min.x <= box.max.x ? box : (sw_aabb){position, position};
}

// Returns whether its bounds were found again.
static bool update_zone(sw_world *world, swi_zone *zone)
{
    uint32_t count = 0;
    bool is_changed = zone->is_changed;
    SWI_EACH_SHAPE (world, zone->body, shape) {
        count += swi_is_enabled(world, zone->body) && is_working_trigger(world, shape);
        is_changed |= swi_is_dirty(world, SWI_SHAPES_FOR_TRIGGERS, shape);
    }
    is_changed |= count != zone->trigger_count;
    if (!is_changed && swi_is_static(world, zone->body)) {
        return false;
    }
    sw_aabb old = zone->bounds;
    zone->bounds = bounds_of(world, zone->body);
    if (is_changed || swi_zone_moves(world, zone->body)) {
        list_sleepers_in(world, old);
        list_sleepers_in(world, zone->bounds);
    }
    zone->trigger_count = count;
    zone->is_changed = false;
    return true;
}

static void update_zones(sw_world *world)
{
    swi_zones *state = world->zones;
    if (!state->has_forest) {
        swi_forest_clear(&state->forest);
    }
    for (uint32_t i = 0; i < state->all.count; i++) {
        swi_zone *zone = &state->all.items[i];
        if (update_zone(world, zone) || !state->has_forest) {
            // Endless boxes have their own tree, where they do not swell the nodes above others.
            swi_forest_put(&state->forest, zone->bounds.max.x >= SWG_ENDLESS, i, zone->bounds);
        }
    }
    swi_forest_commit(&state->forest);
    state->has_forest = true;
}

sw_result swi_zones_before_step(sw_world *world)
{
    if (!swi_has_zones(world)) {
        return SW_OK;
    }
    swi_zones *state = world->zones;
    const sw_allocator *heap = SWI_HEAP(world);
    SWI_TRY(swi_forest_reserve(heap, &state->forest, state->all.count + 1));
    SWI_TRY(swi_marks_reserve(heap, &state->suspects, swi_body_slot_count(world)));
    SWI_TRY(swi_zones_cover_bodies(world));

    update_zones(world);
    for (; state->voids.count > 0; state->voids.count--) {
        list_sleepers_in(world, state->voids.items[state->voids.count - 1]);
    }
    const swi_ids *shapes = swi_dirty_ids(world, SWI_SHAPES_FOR_TRIGGERS);
    for (uint32_t i = 0; i < shapes->count; i++) {
        if (swi_is_live_shape(world, shapes->items[i])) {
            list_sleeper(world, swi_shape_at(world, shapes->items[i])->body);
        }
    }
    // After a failure the list is kept for the next step.
    for (uint32_t i = 0; i < state->suspects.list.count; i++) {
        uint32_t body = state->suspects.list.items[i];
        if (is_sleeper(world, body)) {
            SWI_TRY(review_sleeper(world, body));
        }
    }
    swi_marks_clear(&state->suspects);
    return SW_OK;
}
