// The distance between two shapes.
#include "query/depth.h"

#include "world/call.h"
#include "world/shape.h"

// One shape is the volume, and is measured against the parts of the other.
typedef struct depth_search {
    swi_search base;
    swi_volume volume;
    uint32_t solid;
    sw_hit deepest;
} depth_search;

static bool keep_deepest(void *context, const swi_found *part)
{
    depth_search *search = context;
    sw_hit hit = {.flags = SW_HIT_FOUND};
    if (part->shape == search->solid &&
        swi_measure_depth(&search->base, &search->volume, part, &hit)) {
        swi_keep_first(&search->deepest, &hit);
    }
    return true;
}

static bool has_one_piece(const sw_world *world, uint32_t shape)
{
    uint32_t first = swi_shape_at(world, shape)->first_piece;
    return !swi_is_tile_kind(world, shape) && swi_piece_at(world, first)->link.next == SWI_NONE;
}

// The deepest pair of parts may have met on a seam. This gives `*hit` a contact with the surface.
static void measure_overlap(const sw_world *world, uint32_t a, uint32_t b, sw_hit *hit)
{
    bool is_swapped = swi_is_tile_kind(world, a) || has_one_piece(world, b);
    uint32_t volume = is_swapped ? b : a;
    depth_search search = {
        .base = {.world = world, .filter = {.flags = SW_QUERY_TRIGGERS, .mask = SW_ALL_LAYERS}},
        .volume = {.shape = volume,
                   .pose = swi_body_pose(world, swi_shape_at(world, volume)->body),
                   .bounds = swi_shape_bounds(world, volume),
                   .solids = &(swi_solid_contacts){.solid.flags = 0}},
        .solid = is_swapped ? a : b};
    swi_visit_near_shape(world, search.solid, search.volume.bounds, keep_deepest, &search);
    if (search.deepest.flags) {
        *hit = search.deepest;
        if (is_swapped) {
            hit->point = swg_add_scaled(hit->point, hit->normal, hit->distance);
            hit->normal = swg_sub(sw_v2(0, 0), hit->normal);
        }
    }
}

static bool can_be_found(const sw_world *world, uint32_t shape)
{
    return swi_is_enabled(world, swi_shape_at(world, shape)->body) &&
           !swi_is_shape_disabled(world, shape);
}

static sw_hit measure(const sw_world *world, uint32_t a, uint32_t b)
{
    swi_contact nearest;
    if (!can_be_found(world, a) || !can_be_found(world, b) ||
        !swi_shapes_nearest(world, b, a, INFINITY, &nearest)) {
        return (sw_hit){0};
    }
    sw_hit hit = {.point = swg_add_scaled(nearest.point, nearest.normal, -nearest.separation / 2),
                  .normal = nearest.normal,
                  .distance = nearest.separation};
    if (nearest.separation <= -SWG_ENDLESS) {
        // Two endless solids have no way out of each other.
        hit = (sw_hit){.point = nearest.point, .normal = nearest.normal, .distance = -INFINITY};
    } else if (nearest.separation < 0 && !(has_one_piece(world, a) && has_one_piece(world, b))) {
        measure_overlap(world, a, b, &hit);
    }
    sw_cell cell = swi_is_tile_kind(world, b) ? swi_tile_at_contact(world, b, hit.point, hit.normal)
                                              : (sw_cell){0, 0};
    swi_hit_identify_shape(world, b, cell, &hit);
    return hit;
}

static sw_result query_distance(const sw_world *world, sw_shape_id id_a, sw_shape_id id_b,
                                sw_hit *out, size_t out_size)
{
    uint32_t a, b;
    SWI_TRY(swi_find_shape(world, id_a, &a));
    SWI_TRY(swi_find_shape(world, id_b, &b));
    if (a == b) {
        return sw_fail(SW_ERR_INVALID, "a and b are both shape %u; give two different shapes", a);
    }
    if (swi_is_tile_kind(world, a) && swi_is_tile_kind(world, b)) {
        return sw_fail(SW_ERR_INVALID,
                       "shapes %u and %u are both tile kinds; at most one of them may be", a, b);
    }
    sw_hit hit = measure(world, a, b);
    return swi_write_sized(out, out_size, &hit, sizeof hit);
}

sw_result sw_query_distance(const sw_world *world, sw_shape_id a, sw_shape_id b, sw_hit *out,
                            size_t out_size)
{
    SWI_RETURN_CALL(world, query_distance(world, a, b, out, out_size));
}
