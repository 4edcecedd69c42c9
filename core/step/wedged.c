// Frees "wedged" bodies: those that were placed so deep in a floor of separate static shapes that
// the shortest way out of one shape leads into the next. The two would hold such a body in their
// join, or let it sink through. So it is moved out of the whole floor, as a body buried in tiles
// is.
#include "step/wedged.h"

#include "continuous/continuous.h"
#include "geometry/support.h"
#include "query/index.h"
#include "query/nearby.h"
#include "query/statics.h"
#include "world/body.h"
#include "world/ignores.h"
#include "world/piece.h"

// In metres. A provider gets a body out of an overlap that is less deep by itself.
#define WEDGED_DEPTH SWI_SLOP

enum {
    MAX_HOPS = 16 ///< How many shapes a way out may lead through.
};

// A static part that one of the body's pieces overlaps.
typedef struct overlap {
    const swi_found *part;
    sw_pose part_pose;
    const sw_primitive *own;
    swg_gap gap;
} overlap;

typedef void overlap_fn(void *context, const overlap *found);

typedef struct overlap_walk {
    const sw_world *world;
    sw_pose pose;
    overlap_fn *visit;
    void *context;
    uint32_t shape;
    sw_primitive own;
} overlap_walk;

// Edges and one-way shapes have no inside to be held in, circles lie flush with nothing, and the
// game may want a body inside a shape that it can veto.
static bool pass_if_deep(void *context, const swi_found *part)
{
    const overlap_walk *walk = context;
    const sw_world *world = walk->world;
    if (part->primitive->kind != SW_PRIMITIVE_EDGE &&
        part->primitive->kind != SW_PRIMITIVE_CIRCLE &&
        !(swi_shape_at(world, part->shape)->flags & (SW_SHAPE_ONE_WAY | SW_SHAPE_PRE_SOLVE)) &&
        !(swi_shape_at(world, walk->shape)->flags & SW_SHAPE_PRE_SOLVE) &&
        swi_shapes_meet(world, part->shape, walk->shape)) {
        overlap found = {.part = part, .part_pose = swi_found_pose(world, part), .own = &walk->own};
        found.gap = swg_distance(part->primitive, found.part_pose, &walk->own, walk->pose);
        if (found.gap.distance < -WEDGED_DEPTH * world->meter) {
            walk->visit(walk->context, &found);
        }
    }
    return true;
}

// In any order.
static void visit_overlaps(const sw_world *world, uint32_t body, sw_pose pose, overlap_fn *visit,
                           void *context)
{
    overlap_walk walk;
    walk.world = world;
    walk.pose = pose;
    walk.visit = visit;
    walk.context = context;
    SWI_EACH_SHAPE (world, body, shape) {
        walk.shape = shape;
        if (swi_is_trigger(world, shape)) {
            continue;
        }
        SWI_EACH_PIECE (world, shape, piece) {
            swi_piece_primitive(world, piece, &walk.own);
            sw_aabb bounds = swg_bounds(&walk.own, pose);
            if (!swi_is_known_clear(world, swi_pad_for_rounding(world, bounds, pose.position))) {
                swi_visit_statics(world, bounds, pass_if_deep, &walk);
            }
        }
    }
}

static sw_pose shifted(sw_pose pose, sw_vec2 direction, float distance)
{
    return (sw_pose){swg_add_scaled(pose.position, direction, distance), pose.rotation};
}

// ---- Whether a body is wedged ----

// The piece that a body is deepest in. Tile maps free what is buried in them by themselves.
typedef struct deepest {
    uint32_t piece; ///< SWI_NONE if there is none.
    swg_gap gap;
} deepest;

static void keep_deepest(void *context, const overlap *found)
{
    deepest *best = context;
    uint32_t piece = found->part->piece;
    float distance = found->gap.distance;
    if (piece != SWI_NONE && (distance < best->gap.distance ||
                              (distance == best->gap.distance && piece < best->piece))) {
        *best = (deepest){piece, found->gap};
    }
}

static deepest find_deepest(const sw_world *world, uint32_t body, sw_pose pose)
{
    deepest best = {.piece = SWI_NONE};
    visit_overlaps(world, body, pose, keep_deepest, &best);
    return best;
}

// Where the shortest way out of a piece crosses its surface.
typedef struct door {
    sw_vec2 point;
    float slop;
    bool is_blocked;
} door;

static void block_door(void *context, const overlap *found)
{
    door *way = context;
    way->is_blocked |=
        found->part->piece != SWI_NONE &&
        swg_point_distance(found->part->primitive, found->part_pose, way->point) < way->slop;
}

// Whether a neighbour covers the door of the piece that the body is deepest in at `pose`, and still
// holds the body once it is out of that piece.
static bool is_wedged_at(const sw_world *world, uint32_t body, sw_pose pose)
{
    swg_gap gap = find_deepest(world, body, pose).gap;
    door way = {swg_add_scaled(gap.point, gap.normal, -gap.distance / 2), SWI_SLOP * world->meter,
                false};
    if (gap.distance < 0) {
        visit_overlaps(world, body, shifted(pose, gap.normal, -gap.distance), block_door, &way);
    }
    return way.is_blocked;
}

// ---- The way out ----

typedef struct hop {
    sw_pose from;
    sw_vec2 direction;
    float slop;
    float length; ///< To get past all that is overlapped at `from`.
} hop;

// How far the body must go to leave one part. That is found by casting it back from beyond the
// part.
static float distance_past(const hop *next, const overlap *found)
{
    const sw_primitive *part = found->part->primitive;
    if (swg_is_unbounded(part->kind)) {
        float rate = swg_dot(found->gap.normal, next->direction);
        return rate > 0 ? -found->gap.distance / rate : INFINITY;
    }
    float beyond =
        next->slop - swg_gap_along(part, found->part_pose, found->own, next->from, next->direction);
    swg_hit hit;
    bool hits =
        swg_cast(part, found->part_pose, found->own, shifted(next->from, next->direction, beyond),
                 swg_scale(next->direction, -beyond), next->slop, &hit);
    return hits ? beyond * (1 - hit.fraction) : beyond;
}

static void lengthen_hop(void *context, const overlap *found)
{
    hop *next = context;
    next->length = swg_max(next->length, distance_past(next, found));
}

// How far the body must go to be free, if that is less than `limit`; and otherwise at least
// `limit`.
static float distance_out(const sw_world *world, uint32_t body, sw_vec2 direction, float limit)
{
    float distance = 0;
    for (int i = 0; i < MAX_HOPS && distance < limit; i++) {
        hop next = {shifted(swi_body_pose(world, body), direction, distance), direction,
                    SWI_SLOP * world->meter, 0};
        visit_overlaps(world, body, next.from, lengthen_hop, &next);
        if (next.length == 0) {
            return distance;
        }
        distance += next.length;
    }
    return limit;
}

// Shortens `*best` if the body can go free along this direction.
static void try_direction(const sw_world *world, uint32_t body, sw_vec2 direction, hop *best)
{
    float distance = distance_out(world, body, direction, best->length);
    if (distance < best->length) {
        best->length = distance;
        best->direction = direction;
    }
}

// The body leaves by the shortest of these ways: through a face of the piece that it is deepest in,
// or aslant past the next piece too, as from the corner between a wall and a floor.
static void free_if_wedged(sw_world *world, uint32_t body)
{
    sw_pose pose = swi_body_pose(world, body);
    deepest trap = find_deepest(world, body, pose);
    // If two ways out are about as short, the provider may take either. So it is tried a little
    // deeper too.
    if (trap.piece == SWI_NONE ||
        !(is_wedged_at(world, body, pose) ||
          is_wedged_at(world, body, shifted(pose, trap.gap.normal, -SWI_PARTED * world->meter)))) {
        return;
    }
    hop best = {.length = INFINITY};
    sw_primitive primitive;
    swi_found part = swi_found_piece(world, trap.piece, &primitive);
    for (uint32_t i = 0; i < swg_face_count(&primitive); i++) {
        try_direction(world, body,
                      swg_rotate(swi_found_pose(world, &part).rotation, primitive.normals[i]),
                      &best);
    }
    swg_gap next =
        find_deepest(world, body, shifted(pose, trap.gap.normal, -trap.gap.distance)).gap;
    sw_vec2 aslant =
        swg_add_scaled(swg_scale(trap.gap.normal, -trap.gap.distance), next.normal, -next.distance);
    if (swg_length(aslant) > WEDGED_DEPTH * world->meter) {
        try_direction(world, body, swg_normalize(aslant), &best);
    }
    sw_vec2 position = shifted(pose, best.direction, best.length).position;
    if (best.length < INFINITY && swg_is_within(position, SWI_BOUNDS * world->meter)) {
        swi_body_teleport(world, body, position, swi_body_angle(world, body));
    }
}

// A body with joints is where its joints need it, so it is left there.
void swi_free_wedged_bodies(sw_world *world)
{
    if (!swi_any_body_is_dirty(world, SWI_DIRTY_TELEPORTED) &&
        swi_dirty_ids(world, SWI_PIECES_TO_SEND)->count == 0) {
        return;
    }
    const swi_ids *bodies = swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    for (uint32_t i = 0; i < bodies->count; i++) {
        uint32_t body = bodies->items[i];
        bool is_new = (swi_motion_at(world, body)->flags & SWI_PROVIDER_FLAGS) != SWI_SENT;
        if ((is_new || swi_was_teleported(world, body)) && swi_is_enabled(world, body) &&
            swi_is_dynamic(world, body) && swi_body_at(world, body)->first_joint == SWI_NONE) {
            free_if_wedged(world, body);
        }
    }
}
