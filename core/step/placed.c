// Pieces that were placed since the last step, being new or teleported, and what they now overlap.
#include "step/stages.h"

#include "query/nearby.h"
#include "world/body.h"
#include "world/ignores.h"
#include "world/piece.h"

#include <string.h>

enum {
    OVERLAPS_PER_PIECE =
        16 ///< Allowed on top of the budget, so that a large, orderly world passes.
};

#define FARTHEST_CELL 1e9f     ///< Keeps a cell's number within 32 bits.
#define LARGEST_COUNTED 100.0f ///< Metres. A plane counts as this large in the mean size of pieces.

typedef void placed_fn(sw_world *world, uint32_t piece, void *context);

static void visit_placed(sw_world *world, placed_fn *visit, void *context)
{
    const swi_ids *pieces = swi_dirty_ids(world, SWI_PIECES_TO_SEND);
    for (uint32_t i = 0; i < pieces->count; i++) {
        uint32_t piece = pieces->items[i];
        uint32_t flags = swi_piece_at(world, piece)->flags;
        if ((flags & SWI_PIECE_QUERIED) && swi_piece_is_new(world, piece)) {
            visit(world, piece, context);
        }
    }
    const swi_ids *bodies = swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    for (uint32_t i = 0; swi_any_body_is_dirty(world, SWI_DIRTY_TELEPORTED) && i < bodies->count;
         i++) {
        if (!swi_was_teleported(world, bodies->items[i])) {
            continue;
        }
        SWI_EACH_SHAPE (world, bodies->items[i], shape) {
            SWI_EACH_PIECE (world, shape, piece) {
                if ((swi_piece_at(world, piece)->flags & SWI_PIECE_QUERIED) &&
                    !(swi_is_dirty(world, SWI_PIECES_TO_SEND, piece) &&
                      swi_piece_is_new(world, piece))) {
                    visit(world, piece, context);
                }
            }
        }
    }
}

static bool is_solid(const sw_world *world, uint32_t id)
{
    const swi_piece *piece = swi_piece_at(world, id);
    return swi_is_enabled(world, piece->body) && !swi_is_trigger(world, piece->shape);
}

typedef struct overlap_count {
    uint64_t count, limit;
    uint64_t worst_count;
    uint32_t worst_body;
} overlap_count;

static void count_placed(sw_world *world, uint32_t piece, void *context)
{
    ((overlap_count *)context)->count += is_solid(world, piece);
}

static void count_overlaps(sw_world *world, uint32_t piece, void *context)
{
    overlap_count *sum = context;
    if (sum->count <= sum->limit && is_solid(world, piece)) {
        uint64_t count = swi_count_overlaps(world, piece, sum->limit);
        sum->count += count;
        if (count > sum->worst_count) {
            sum->worst_count = count;
            sum->worst_body = swi_piece_at(world, piece)->body;
        }
    }
}

// Whether level of detail caps the pairs of a crowded cell, wherever that is.
static bool detail_bounds_pairs(const swi_detail *detail)
{
    for (uint32_t i = 0; i < detail->tier_count; i++) {
        const sw_tier *tier = &detail->tiers[i];
        if (!tier->bodies_per_cell && !tier->pairs_per_body) {
            return false;
        }
    }
    return detail->tier_count > 0;
}

static uint32_t cell_of(float coordinate, float cell)
{
    return (uint32_t)(int32_t)floorf(swg_clamp(coordinate / cell, -FARTHEST_CELL, FARTHEST_CELL));
}

// Two boxes can overlap only if they share a cell of a grid, so the number of pairs that share one
// is an upper bound. Cells are hashed into 4·count counters, where a collision only loosens the
// bound. A box that spans more than two cells counts as overlapping every other.
static uint64_t count_sharing(const sw_aabb *boxes, uint32_t count, float cell, uint32_t *counters)
{
    uint64_t pairs = 0;
    memset(counters, 0, 4 * (size_t)count * sizeof *counters);
    for (const sw_aabb *box = boxes; box < boxes + count; box++) {
        uint32_t left = cell_of(box->min.x, cell), top = cell_of(box->min.y, cell);
        uint32_t columns = cell_of(box->max.x, cell) - left + 1,
                 rows = cell_of(box->max.y, cell) - top + 1;
        if (columns > 2 || rows > 2) {
            pairs += count;
            continue;
        }
        for (uint32_t i = 0; i < columns * rows; i++) {
            uint32_t hash = ((left + i % columns) * 0x9E3779B1U + top + i / columns) * 0x85EBCA6BU;
            pairs += counters[(uint64_t)hash * 4 * count >> 32]++;
        }
    }
    return pairs;
}

// At least the number of pairs of pieces that overlap. It is several times quicker than asking the
// index about each, when much of the world is new or has moved.
static sw_result bound_overlaps(sw_world *world, uint64_t *out)
{
    size_t room = swi_piece_count(world);
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch,
                        room * (sizeof(sw_aabb) + 4 * sizeof(uint32_t))));
    sw_aabb *boxes = (sw_aabb *)world->scratch.items;
    uint32_t count = 0;
    double sizes = 0;
    for (uint32_t id = 0; id < swi_piece_slot_count(world); id++) {
        if (swi_piece_at(world, id)->flags & SWI_PIECE_QUERIED) {
            sw_aabb box = boxes[count++] = swi_piece_bounds(world, id);
            sizes += (double)swg_min(swg_max(box.max.x - box.min.x, box.max.y - box.min.y),
                                     LARGEST_COUNTED * world->meter);
        }
    }
    *out = count ? count_sharing(boxes, count, (float)(2 * sizes / count) + SWI_SLOP * world->meter,
                                 (uint32_t *)(boxes + room))
                 : 0;
    return SW_OK;
}

sw_result swi_check_overlaps(sw_world *world)
{
    // Two placed pieces that overlap count each other, hence twice the budget.
    uint64_t budget =
        world->settings.overlap_budget + OVERLAPS_PER_PIECE * (uint64_t)swi_piece_count(world);
    overlap_count sum = {.limit = 2 * budget};
    visit_placed(world, count_placed, &sum);
    if (sum.count * swi_piece_count(world) <= sum.limit || detail_bounds_pairs(&world->detail)) {
        return SW_OK;
    }
    uint64_t bound = UINT64_MAX;
    // The index would first have to take in both these and all that has moved.
    if (sum.count + swi_dirty_ids(world, SWI_BODIES_TO_INDEX)->count >=
        swi_piece_count(world) / 4) {
        SWI_TRY(bound_overlaps(world, &bound));
    }
    if (bound <= budget) {
        return SW_OK;
    }
    sum.count = 0;
    visit_placed(world, count_overlaps, &sum);
    if (sum.count <= sum.limit) {
        return SW_OK;
    }
    sw_vec2 place = swi_body_pose(world, sum.worst_body).position;
    return sw_fail(SW_ERR_LIMIT,
                   "new and teleported shapes make more than %llu overlaps, with %llu on one shape "
                   "near (%g, %g); spread the bodies out, destroy some, or raise overlap_budget",
                   (unsigned long long)budget, (unsigned long long)sum.worst_count, (double)place.x,
                   (double)place.y);
}

typedef struct placed_piece {
    sw_world *world;
    uint32_t shape;
    sw_primitive primitive;
    sw_pose pose;
} placed_piece;

static bool wake_if_under(void *context, const swi_found *found)
{
    const placed_piece *placed = context;
    sw_world *world = placed->world;
    const swi_motion *other = swi_motion_at(world, found->body);
    if ((other->flags & SWI_BODY_ASLEEP) && !swi_is_trigger(world, found->shape) &&
        swi_shapes_meet(world, placed->shape, found->shape) &&
        swg_distance(&placed->primitive, placed->pose, found->primitive, other->pose).distance <=
            SWI_SLOP * world->meter) {
        swi_body_wake(world, found->body);
    }
    return true;
}

// A dynamic body is awake when it is placed, and the provider wakes what it meets.
static void wake_under(sw_world *world, uint32_t id, void *context)
{
    (void)context;
    const swi_piece *piece = swi_piece_at(world, id);
    bool has_woken = (piece->flags & SWI_PIECE_PATCH) && !swi_was_teleported(world, piece->body);
    if (!swi_is_dynamic(world, piece->body) && is_solid(world, id) && !has_woken) {
        placed_piece placed = {
            .world = world, .shape = piece->shape, .pose = swi_body_pose(world, piece->body)};
        swi_piece_primitive(world, id, &placed.primitive);
        swi_visit_box(
            world,
            swg_aabb_grow(swg_bounds(&placed.primitive, placed.pose), SWI_SLOP * world->meter),
            wake_if_under, &placed);
    }
}

void swi_wake_overlapped(sw_world *world)
{
    if (swi_sleeper_count(world) > 0) {
        visit_placed(world, wake_under, NULL);
    }
}
