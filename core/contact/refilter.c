#include "contact/refilter.h"

#include "query/nearby.h"
#include "world/body.h"
#include "world/ignores.h"
#include "world/shape.h"

#include <string.h>

// In metres. The provider's refilter() is told whether the change matters to anything this near.
#define NEARBY 0.5f
// In metres. Bodies that overlap by less have separated: rounding leaves flush shapes a little
// deep.
#define SEPARATED_DEPTH (0.1f * SWI_SLOP)

// The values of swi_ignore_state(). Both stop collisions, but only IGNORED hides from triggers.
enum {
    IGNORED = 1 << 0,
    JOINED = 1 << 1
};

// A change of rule, as it affects one shape.
typedef struct change {
    sw_world *world;
    uint32_t shape;
    sw_filter old_filter;
    int32_t old_group;
    const uint64_t *old_matrix;
    uint32_t other_body; ///< Unless SWI_NONE, ignoring this body began or ended.
    uint32_t from;  ///< The shape whose pieces are being refiltered: `shape`, or one it affects.
    sw_aabb bounds; ///< Of one such piece.
    bool nearby;    ///< The change matters to something within NEARBY of that piece.
} change;

// A change that leaves the shape's filter, its group and the matrix as they are.
static change change_to(sw_world *world, uint32_t id)
{
    const swi_shape *shape = swi_shape_at(world, id);
    return (change){world, id, shape->filter, shape->group, world->matrix, .other_body = SWI_NONE};
}

// Whether the shape and another collide under only one of the old rules and the new.
static bool alters_outcome(const change *change, uint32_t other_shape)
{
    const sw_world *world = change->world;
    const swi_shape *own = swi_shape_at(world, change->shape),
                    *other = swi_shape_at(world, other_shape);
    if (own->body == other->body || (other->flags & SW_SHAPE_TRIGGER) ||
        !(swi_is_dynamic(world, own->body) || swi_is_dynamic(world, other->body))) {
        return false;
    }
    bool admitted = swi_filters_meet(world->matrix, own->filter, own->group, other);
    if (change->other_body != SWI_NONE) {
        return admitted && other->body == change->other_body;
    }
    return admitted !=
               swi_filters_meet(change->old_matrix, change->old_filter, change->old_group, other) &&
           !swi_ignore_find(world, own->body, other->body);
}

static bool wake_if_affected(void *context, const swi_found *found)
{
    change *change = context;
    sw_world *world = change->world;
    if (change->from == change->shape ? alters_outcome(change, found->shape)
                                      : found->shape == change->shape) {
        change->nearby = true;
        if (swg_aabb_overlap(swg_aabb_grow(change->bounds, SWI_PARTED * world->meter),
                             swg_bounds(found->primitive, swi_body_pose(world, found->body)))) {
            swi_body_wake(world, found->body);
            swi_body_wake(world, swi_shape_at(world, change->from)->body);
        }
    }
    return true;
}

static void refilter_pieces(change *change, uint32_t shape)
{
    sw_world *world = change->world;
    change->from = shape;
    SWI_EACH_PIECE (world, shape, id) {
        // A new piece wakes what it overlaps when it is sent, unless an edit added it.
        bool is_patch = swi_piece_at(world, id)->flags & SWI_PIECE_PATCH;
        if (!(swi_piece_is_sent(world, id) || is_patch) || !swi_piece_is_simulated(world, id)) {
            continue;
        }
        // The search only serves to leave sleepers asleep, so without any it is skipped.
        change->nearby = swi_sleeper_count(world) == 0;
        if (!change->nearby) {
            change->bounds = swi_piece_bounds(world, id);
            swi_visit_box(world, swg_aabb_grow(change->bounds, NEARBY * world->meter),
                          wake_if_affected, change);
        }
        swi_dirty_piece_filter(world, id, change->nearby);
    }
}

// Refiltering one side of a pair is enough. A shape that is not dynamic collides only with those
// that are, so if it outnumbers the world's other shapes, as terrain may, they are the lesser work.
static void refilter(change change)
{
    sw_world *world = change.world;
    const swi_shape *own = swi_shape_at(world, change.shape);
    swi_dirty_shape_overlaps(world, change.shape);
    swi_dirty_body(world, own->body, SWI_DIRTY_FILTER);
    if (own->points.count <= swi_shape_slot_count(world) || swi_is_dynamic(world, own->body) ||
        swi_is_trigger(world, change.shape)) {
        refilter_pieces(&change, change.shape);
        return;
    }
    for (uint32_t other = 0; other < swi_shape_slot_count(world); other++) {
        if (swi_is_live_shape(world, other) && alters_outcome(&change, other)) {
            refilter_pieces(&change, other);
        }
    }
}

void swi_refilter_shape(sw_world *world, uint32_t shape, sw_filter old, int32_t old_group)
{
    change change = change_to(world, shape);
    change.old_filter = old;
    change.old_group = old_group;
    refilter(change);
}

void swi_set_layers_collide(sw_world *world, uint32_t a, uint32_t b, bool collides)
{
    if (((world->matrix[a] & SW_LAYER(b)) != 0) == collides) {
        return;
    }
    uint64_t old[SW_LAYER_COUNT];
    memcpy(old, world->matrix, sizeof old);
    world->matrix[a] = old[a] ^ SW_LAYER(b);
    world->matrix[b] = old[b] ^ SW_LAYER(a);
    // Every pair that the change affects has a shape on layer a.
    for (uint32_t id = 0; id < swi_shape_slot_count(world); id++) {
        const swi_shape *shape = swi_shape_at(world, id);
        if ((shape->flags & SWI_ALIVE) && (shape->filter.layers & SW_LAYER(a))) {
            change change = change_to(world, id);
            change.old_matrix = old;
            refilter(change);
        }
    }
}

uint32_t swi_ignore_state(const sw_world *world, uint32_t a, uint32_t b)
{
    const swi_ignore *ignore = a == SWI_NONE ? NULL : swi_ignore_find(world, a, b);
    if (!ignore) {
        return 0;
    }
    return ignore->mode != SW_IGNORE_NEVER ? IGNORED : JOINED;
}

void swi_refilter_bodies(sw_world *world, uint32_t a, uint32_t b, uint32_t old)
{
    uint32_t state = swi_ignore_state(world, a, b);
    if (state == old) {
        return;
    }
    // Refiltering one side is enough. Avoid a static body, which may have thousands of shapes.
    uint32_t body = swi_is_static(world, a) ? b : a;
    // Between IGNORED and JOINED, only triggers can tell the difference.
    if (state && old) {
        swi_dirty_body_overlaps(world, body);
        return;
    }
    SWI_EACH_SHAPE (world, body, shape) {
        change change = change_to(world, shape);
        change.other_body = body == a ? b : a;
        refilter(change);
    }
}

typedef struct waker {
    sw_world *world;
    uint32_t shape;
    sw_primitive region;
    sw_pose pose;
} waker;

static bool wake_if_in_region(void *context, const swi_found *found)
{
    const waker *at = context;
    sw_world *world = at->world;
    if (swi_is_asleep(world, found->body) && !swi_is_trigger(world, found->shape) &&
        swi_shapes_meet(world, at->shape, found->shape) &&
        swg_distance(&at->region, at->pose, found->primitive, swi_found_pose(world, found))
                .distance <= 0) {
        swi_body_wake(world, found->body);
    }
    return true;
}

void swi_wake_in_box(sw_world *world, uint32_t shape, sw_aabb box)
{
    uint32_t body = swi_shape_at(world, shape)->body;
    if (swi_sleeper_count(world) > 0 && swi_is_solid(world, shape) && swi_is_enabled(world, body)) {
        waker at = {world, shape, swg_box_primitive(swg_aabb_grow(box, SWI_PARTED * world->meter)),
                    swi_body_pose(world, body)};
        swi_visit_box(world, swg_bounds(&at.region, at.pose), wake_if_in_region, &at);
    }
}

static bool has_solid(const sw_world *world, uint32_t body)
{
    SWI_EACH_SHAPE (world, body, shape) {
        if (swi_is_solid(world, shape)) {
            return true;
        }
    }
    return false;
}

// Whether two bodies overlap. A body's triggers count only if it has no other shapes.
static bool overlap(const sw_world *world, uint32_t a, uint32_t b)
{
    uint32_t skip_a = has_solid(world, a) ? SW_SHAPE_TRIGGER : 0,
             skip_b = has_solid(world, b) ? SW_SHAPE_TRIGGER : 0;
    SWI_EACH_SHAPE (world, a, shape_a) {
        SWI_EACH_SHAPE (world, b, shape_b) {
            const swi_shape *first = swi_shape_at(world, shape_a),
                            *second = swi_shape_at(world, shape_b);
            swi_contact contact;
            bool counts = !(first->flags & skip_a) && !(second->flags & skip_b) &&
                          !(swi_is_tile_kind(world, shape_a) && swi_is_tile_kind(world, shape_b));
            if (counts && swi_shapes_nearest(world, shape_a, shape_b, 0, &contact) &&
                contact.separation < -SEPARATED_DEPTH * world->meter) {
                return true;
            }
        }
    }
    return false;
}

// Returns whether the ignore must be looked at again after the next step.
static bool end_if_separated(sw_world *world, uint32_t id)
{
    const swi_ignore *ignore = swi_ignore_at(world, id);
    uint32_t a = ignore->tie.bodies[0], b = ignore->tie.bodies[1];
    if (ignore->mode != SW_IGNORE_UNTIL_SEPARATED) {
        return false;
    }
    if (!swi_is_enabled(world, a) || !swi_is_enabled(world, b) || overlap(world, a, b)) {
        return true;
    }
    swi_ignore_set(world, a, b, SW_IGNORE_NEVER);
    swi_refilter_bodies(world, a, b, IGNORED);
    return false;
}

void swi_end_separated(sw_world *world)
{
    swi_dirty_clear(world, SWI_IGNORES_TO_CHECK, end_if_separated);
}
