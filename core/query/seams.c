// Nothing stores which sides of a part are seams. Instead the solid is sampled at points a few
// rounding distances from the place in question: a surface has empty space just outside it, and a
// seam has more of the solid.
#include "query/seams.h"

// In slops: how far to each side of a corner the solid is sampled, to see if it rises there.
#define CORNER_SPAN 4

// In rounding distances: how far from a corner a side is sampled, to be clear of the next side.
#define SIDE_OFFSET 16.0f

// A side faces a path if the cosine between its normal and the path is below minus this. It is
// above the rounding of a rotated normal, so a side along the path never counts.
#define FACING 1e-5f

// Measures a point's distance from the solid that a part belongs to.
typedef struct probe {
    const swi_search *search;
    const swi_found *part;
    bool whole_map;
    float rounding;
    sw_vec2 point;
    float distance;
} probe;

static probe probe_at(const swi_search *search, const swi_found *part, sw_vec2 point,
                      bool whole_map)
{
    return (probe){search, part, whole_map, swi_rounding_at(search->world, part, point), point, 0};
}

static bool is_same_solid(const probe *at, const swi_found *other)
{
    const swi_found *part = at->part;
    if (at->whole_map && part->piece == SWI_NONE) {
        const sw_world *world = at->search->world;
        return other->body == part->body && swi_search_admits(at->search, other) &&
               swi_is_trigger(world, other->shape) == swi_is_trigger(world, part->shape);
    }
    return other->shape == part->shape && other->cell.column == part->cell.column &&
           other->cell.row == part->cell.row;
}

static bool measure_part(void *context, const swi_found *other)
{
    probe *at = context;
    if (is_same_solid(at, other)) {
        sw_pose pose = swi_found_pose(at->search->world, other);
        at->distance = swg_min(at->distance, swg_point_distance(other->primitive, pose, at->point));
    }
    return true;
}

// Negative inside. Only parts near the point are measured, so a result above the rounding distance
// may be too large, or infinite.
static float distance_to(probe *at, sw_vec2 point)
{
    sw_aabb box = swg_aabb_grow((sw_aabb){point, point}, 2 * at->rounding);
    at->point = point;
    at->distance = INFINITY;
    if (at->part->piece == SWI_NONE) {
        swi_visit_tiles(at->search->world, box, measure_part, at);
    } else {
        swi_visit_box(at->search->world, box, measure_part, at);
    }
    return at->distance;
}

bool swi_is_within(const swi_search *search, const swi_found *part, sw_vec2 point, float depth,
                   bool whole_map)
{
    probe at = probe_at(search, part, point, whole_map);
    float distance = distance_to(&at, point);
    if (distance < -depth || distance > at.rounding) {
        return distance < 0;
    }

    // It is on the outline of a part. That is a seam if there is solid on all four sides. The
    // samples are turned off the axes, along which seams most often run.
    sw_vec2 aside = sw_v2(4 * at.rounding, at.rounding);
    for (uint32_t i = 0; i < 4; i++) {
        if (distance_to(&at, swg_add(point, aside)) > at.rounding) {
            return false;
        }
        aside = swg_perp(aside);
    }
    return true;
}

// Whether there is solid just outside a surface that has this normal at `point`. The sample is
// taken `along` from there, in the direction of swg_perp(normal).
static bool is_covered(probe *at, sw_vec2 point, sw_vec2 normal, float along)
{
    point = swg_add_scaled(point, swg_perp(normal), along);
    return distance_to(at, swg_add_scaled(point, normal, 2 * at->rounding)) <= at->rounding / 2;
}

// The sharp corner of the part that is at `point`, or SWI_NONE.
static uint32_t corner_at(const probe *at, sw_vec2 point)
{
    const sw_primitive *polygon = at->part->primitive;
    sw_vec2 local = swg_to_local(swi_found_pose(at->search->world, at->part), point);
    for (uint32_t i = 0; polygon->radius == 0 && i < polygon->count; i++) {
        if (swg_max_norm(swg_sub(local, polygon->points[i])) <= 2 * at->rounding) {
            return i;
        }
    }
    return SWI_NONE;
}

// A corner of a part need not be a corner of the solid. If the solid stays behind the plane of the
// hit on both sides, the normal is right. If not, the true normal is that of one of the corner's
// two sides: the one that is uncovered and faces the path. Returns false if neither is.
static bool correct_normal(probe *at, uint32_t corner, sw_hit *hit)
{
    const sw_primitive *polygon = at->part->primitive;
    assert(corner < polygon->count);
    sw_pose pose = swi_found_pose(at->search->world, at->part);
    sw_vec2 point = swg_to_world(pose, polygon->points[corner]);
    float span = CORNER_SPAN * SWI_SLOP * at->search->world->meter;
    if (!is_covered(at, point, hit->normal, span) && !is_covered(at, point, hit->normal, -span)) {
        return true;
    }
    for (uint32_t before = 0; before < 2; before++) {
        uint32_t side = (corner + polygon->count - before) % polygon->count;
        sw_vec2 normal = swg_rotate(pose.rotation, polygon->normals[side]);
        if (swg_dot(normal, at->search->direction) < -FACING &&
            !is_covered(at, point, normal, (before ? -SIDE_OFFSET : SIDE_OFFSET) * at->rounding)) {
            // Adding zero turns a negative zero into a plain one.
            hit->normal = swg_add(normal, sw_v2(0, 0));
            return true;
        }
    }
    return false;
}

void swi_correct_normal(const swi_search *search, const swi_found *part, sw_hit *hit)
{
    probe at = probe_at(search, part, hit->point, true);
    uint32_t corner = part->primitive->count > 2 ? corner_at(&at, hit->point) : SWI_NONE;
    if (corner != SWI_NONE) {
        correct_normal(&at, corner, hit);
    }
}

bool swi_is_exposed(const swi_search *search, const swi_found *part, sw_hit *hit)
{
    const sw_primitive *polygon = part->primitive;
    if (polygon->count < 3 || !swi_has_siblings(search->world, part)) {
        return true;
    }

    // A cast that starts in overlap has its point below the surface, so lift it along the normal.
    sw_pose pose = swi_found_pose(search->world, part);
    sw_vec2 local = swg_to_local(pose, hit->point);
    sw_vec2 normal = swg_unrotate(pose.rotation, hit->normal);
    float depth = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        depth =
            swg_max(depth, swg_dot(swg_sub(polygon->points[i], local), normal) + polygon->radius);
    }
    sw_vec2 point = swg_add_scaled(hit->point, hit->normal, depth);
    probe at = probe_at(search, part, point, true);
    uint32_t corner = corner_at(&at, point);
    return corner != SWI_NONE ? correct_normal(&at, corner, hit)
                              : !is_covered(&at, point, hit->normal, 0);
}
