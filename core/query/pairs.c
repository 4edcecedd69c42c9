// What the rest of the core asks about pairs of shapes.
#include "query/nearby.h"

#include "world/ignores.h"
#include "world/piece.h"

enum {
    // Up to here, looking at each piece is cheaper than bringing the index up to date.
    FEW_PIECES = 64
};

// Counts a shape's pieces, but stops just past FEW_PIECES. A tile kind has no list of its parts,
// and gives UINT32_MAX.
static uint32_t count_pieces(const sw_world *world, uint32_t shape)
{
    if (swi_is_tile_kind(world, shape)) {
        return UINT32_MAX;
    }
    uint32_t count = 0;
    SWI_EACH_PIECE (world, shape, piece) {
        if (++count > FEW_PIECES) {
            break;
        }
    }
    return count;
}

static bool is_queried(const sw_world *world, uint32_t piece)
{
    return (swi_piece_at(world, piece)->flags & SWI_PIECE_QUERIED) != 0;
}

static void visit_counted_shape(const sw_world *world, uint32_t shape, uint32_t piece_count,
                                sw_aabb box, swi_found_fn *visit, void *context)
{
    if (piece_count == UINT32_MAX) {
        swi_visit_tiles(world, box, visit, context);
    } else if (piece_count > FEW_PIECES) {
        swi_visit_box(world, box, visit, context);
    } else {
        SWI_EACH_PIECE (world, shape, piece) {
            if (is_queried(world, piece) && swg_aabb_overlap(swi_piece_bounds(world, piece), box)) {
                sw_primitive primitive;
                swi_found part = swi_found_piece(world, piece, &primitive);
                if (!visit(context, &part)) {
                    return;
                }
            }
        }
    }
}

void swi_visit_near_shape(const sw_world *world, uint32_t shape, sw_aabb box, swi_found_fn *visit,
                          void *context)
{
    visit_counted_shape(world, shape, count_pieces(world, shape), box, visit, context);
}

typedef struct nearest_search {
    const sw_world *world;
    swi_found probe; ///< A piece of the shape that has fewer.
    uint32_t other;  ///< The other shape.
    swg_gap best;
    bool found;
    /// For a walk outward from the middle of the probe: a radius that holds the probe, and how far
    /// from there a part can still be the nearest.
    float probe_radius, reach;
} nearest_search;

// Equal distances are ordered by point and normal, since the order of visits is arbitrary.
static bool is_nearer(const swg_gap *a, const swg_gap *b)
{
    const float of_a[] = {a->distance, a->point.x, a->point.y, a->normal.x, a->normal.y};
    const float of_b[] = {b->distance, b->point.x, b->point.y, b->normal.x, b->normal.y};
    return swi_floats_precede(of_a, of_b, SWI_LENGTH(of_a));
}

static bool measure_part(void *context, const swi_found *part)
{
    nearest_search *search = context;
    if (part->shape != search->other) {
        return true;
    }
    swg_gap gap =
        swg_distance(search->probe.primitive, swi_found_pose(search->world, &search->probe),
                     part->primitive, swi_found_pose(search->world, part));
    if (search->found ? is_nearer(&gap, &search->best) : gap.distance <= search->best.distance) {
        search->best = gap;
        search->found = true;
    }
    return true;
}

static void lower_reach(nearest_search *search)
{
    search->reach = swg_min(swg_max(search->best.distance, 0) + search->probe_radius, SWG_ENDLESS);
}

static bool measure_and_lower_reach(void *context, const swi_found *part)
{
    measure_part(context, part);
    lower_reach(context);
    return true;
}

// With no reach to make a box of, a shape of many parts is searched outward from the probe.
static void measure_outward(nearest_search *search, sw_aabb bounds)
{
    sw_vec2 size = swg_sub(bounds.max, bounds.min);
    search->probe_radius = swg_length(size) / 2 + SWI_SLOP * search->world->meter;
    lower_reach(search);
    swi_visit_near(search->world, swg_add_scaled(bounds.min, size, 0.5f), &search->reach,
                   measure_and_lower_reach, search);
}

bool swi_shapes_nearest(const sw_world *world, uint32_t shape_a, uint32_t shape_b, float reach,
                        swi_contact *out)
{
    uint32_t count_a = count_pieces(world, shape_a);
    uint32_t count_b = count_pieces(world, shape_b);
    bool from_b = count_b < count_a;
    nearest_search search = {world, .other = from_b ? shape_a : shape_b, .best.distance = reach};
    uint32_t other_count = from_b ? count_a : count_b;
    SWI_EACH_PIECE (world, from_b ? shape_b : shape_a, piece) {
        if (!is_queried(world, piece)) {
            continue;
        }
        sw_primitive primitive;
        search.probe = swi_found_piece(world, piece, &primitive);
        sw_aabb bounds = swi_piece_bounds(world, piece);
        if (reach == INFINITY && other_count > FEW_PIECES) {
            measure_outward(&search, bounds);
        } else {
            visit_counted_shape(world, search.other, other_count,
                                swg_aabb_grow(bounds, swg_max(reach, 0)), measure_part, &search);
        }
    }
    if (search.found) {
        sw_vec2 normal = search.best.normal;
        *out = (swi_contact){.shape_a = shape_a,
                             .shape_b = shape_b,
                             .point = search.best.point,
                             .normal = from_b ? swg_sub(sw_v2(0, 0), normal) : normal,
                             .separation = search.best.distance};
    }
    return search.found;
}

typedef struct overlap_count {
    const sw_world *world;
    const swi_piece *piece;
    uint64_t count, limit;
} overlap_count;

static bool count_overlap(void *context, uint32_t id)
{
    overlap_count *tally = context;
    const sw_world *world = tally->world;
    const swi_piece *other = swi_piece_at(world, id);
    tally->count +=
        (swi_is_dynamic(world, tally->piece->body) || swi_is_dynamic(world, other->body)) &&
        !swi_is_trigger(world, other->shape) &&
        swi_shapes_meet(world, tally->piece->shape, other->shape);
    return tally->count <= tally->limit;
}

uint64_t swi_count_overlaps(const sw_world *world, uint32_t piece, uint64_t limit)
{
    overlap_count tally = {world, swi_piece_at(world, piece), 0, limit};
    if (!swi_is_trigger(world, tally.piece->shape)) {
        swi_visit_pieces(world, swi_piece_bounds(world, piece), count_overlap, &tally);
    }
    return tally.count;
}
