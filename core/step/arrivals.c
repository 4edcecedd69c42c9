// Shapes that are new or teleported: what they land on.
#include "step/stages.h"

#include "query/nearby.h"
#include "world/body.h"
#include "world/piece.h"
#include "world/rules.h"

#include <string.h>

typedef void arrival_fn(sw_world *world, uint32_t piece, void *context);

static void visit_arrivals(sw_world *world, arrival_fn *visit, void *context)
{
    for (uint32_t i = 0; i < world->unsent_pieces.list.count; i++) {
        uint32_t piece = world->unsent_pieces.list.items[i];
        uint32_t flags = world->pieces.items[piece].flags;
        if ((flags & SWI_PIECE_QUERIED) && (flags & (SWI_SENT | SWI_OBSOLETE)) != SWI_SENT) {
            visit(world, piece, context);
        }
    }
    for (uint32_t i = 0; (world->unsent & SWI_UNSENT_PLACED) && i < world->unsent_bodies.list.count;
         i++) {
        uint32_t body = world->unsent_bodies.list.items[i];
        if (!(world->bodies.items[body].unsent & SWI_UNSENT_PLACED)) {
            continue;
        }
        SWI_EACH_SHAPE (world, body, shape) {
            SWI_EACH_PIECE (world, shape, piece) {
                uint32_t flags = world->pieces.items[piece].flags;
                if ((flags & SWI_PIECE_QUERIED) && !world->unsent_pieces.marked.items[piece]) {
                    visit(world, piece, context);
                }
            }
        }
    }
}

static bool is_solid(const sw_world *world, uint32_t id)
{
    const swi_piece *piece = &world->pieces.items[id];
    return swi_is_enabled(world, piece->body) &&
           !(world->shapes.items[piece->shape].flags & SW_SHAPE_TRIGGER);
}

typedef struct tally {
    uint64_t count, limit;
    uint64_t worst_count;
    uint32_t worst_body;
} tally;

static void count_arrival(sw_world *world, uint32_t piece, void *context)
{
    ((tally *)context)->count += is_solid(world, piece);
}

static void count_overlaps(sw_world *world, uint32_t piece, void *context)
{
    tally *sum = context;
    if (sum->count <= sum->limit && is_solid(world, piece)) {
        uint64_t count = swi_count_overlaps(world, piece, sum->limit);
        sum->count += count;
        if (count > sum->worst_count) {
            sum->worst_count = count;
            sum->worst_body = world->pieces.items[piece].body;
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
    return (uint32_t)(int32_t)floorf(swg_clamp(coordinate / cell, -1e9f, 1e9f));
}

// Boxes no larger than a cell can meet only if they share one, so sharing bounds the overlaps.
// Cells that hash alike only make the bound looser.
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
// index about each, when most of the world is new.
static sw_result bound_overlaps(sw_world *world, uint64_t *out)
{
    size_t room = world->piece_pool.live;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch,
                        room * (sizeof(sw_aabb) + 4 * sizeof(uint32_t))));
    sw_aabb *boxes = (sw_aabb *)world->scratch.items;
    uint32_t count = 0;
    double sizes = 0;
    for (uint32_t id = 0; id < world->pieces.count; id++) {
        if (world->pieces.items[id].flags & SWI_PIECE_QUERIED) {
            sw_aabb box = boxes[count++] = swi_piece_bounds(world, id);
            sizes += (double)swg_min(swg_max(box.max.x - box.min.x, box.max.y - box.min.y),
                                     100 * world->meter);
        }
    }
    *out = count ? count_sharing(boxes, count, (float)(2 * sizes / count) + SWI_SLOP * world->meter,
                                 (uint32_t *)(boxes + room))
                 : 0;
    return SW_OK;
}

sw_result swi_check_overlaps(sw_world *world)
{
    // Two arrivals that overlap count each other, hence twice the budget.
    uint64_t budget = world->settings.overlap_budget + 16 * (uint64_t)world->piece_pool.live;
    tally sum = {.limit = 2 * budget};
    visit_arrivals(world, count_arrival, &sum);
    if (sum.count * world->piece_pool.live <= sum.limit || detail_bounds_pairs(&world->detail)) {
        return SW_OK;
    }
    uint64_t bound = UINT64_MAX;
    SWI_TRY(sum.count >= world->piece_pool.live / 4 ? bound_overlaps(world, &bound) : SW_OK);
    if (bound <= budget) {
        return SW_OK;
    }
    sum.count = 0;
    visit_arrivals(world, count_overlaps, &sum);
    if (sum.count <= sum.limit) {
        return SW_OK;
    }
    sw_vec2 place = world->motions.items[sum.worst_body].pose.position;
    return sw_fail(SW_ERR_LIMIT,
                   "new and teleported shapes make more than %llu overlaps, with %llu on one shape "
                   "near (%g, %g); spread the bodies out, destroy some, or raise overlap_budget",
                   (unsigned long long)budget, (unsigned long long)sum.worst_count, (double)place.x,
                   (double)place.y);
}

typedef struct arrival {
    sw_world *world;
    uint32_t shape;
    sw_primitive primitive;
    sw_pose pose;
} arrival;

static bool wake_if_under(void *context, const swi_found *found)
{
    const arrival *arrived = context;
    sw_world *world = arrived->world;
    const swi_motion *other = &world->motions.items[found->body];
    if ((other->flags & SWI_BODY_ASLEEP) &&
        !(world->shapes.items[found->shape].flags & SW_SHAPE_TRIGGER) &&
        swi_shapes_meet(world, arrived->shape, found->shape) &&
        swg_distance(&arrived->primitive, arrived->pose, found->primitive, other->pose).distance <=
            SWI_SLOP * world->meter) {
        swi_body_wake(world, found->body);
    }
    return true;
}

// A dynamic body arrives awake, and the provider wakes what it meets.
static void wake_under(sw_world *world, uint32_t id, void *context)
{
    (void)context;
    const swi_piece *piece = &world->pieces.items[id];
    if (!swi_is_dynamic(world, piece->body) && is_solid(world, id)) {
        arrival arrived = {
            .world = world, .shape = piece->shape, .pose = world->motions.items[piece->body].pose};
        swi_piece_primitive(world, id, &arrived.primitive);
        swi_visit_box(
            world,
            swg_aabb_grow(swg_bounds(&arrived.primitive, arrived.pose), SWI_SLOP * world->meter),
            wake_if_under, &arrived);
    }
}

void swi_wake_overlapped(sw_world *world)
{
    if (world->sleeper_count > 0) {
        visit_arrivals(world, wake_under, NULL);
    }
}
