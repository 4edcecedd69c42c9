// The bounds of a shape or a body.
#include "tilemap/tilemap.h"
#include "world/call.h"
#include "world/shape.h"

#include <swivel/query.h>

static sw_aabb bounds_of(const sw_world *world, uint32_t id)
{
    const swi_shape *shape = swi_shape_at(world, id);
    if (swi_is_shape_disabled(world, id)) {
        return swi_shape_bounds(world, id);
    }
    if (shape->type == SW_GEOMETRY_PLANE || shape->type == SW_GEOMETRY_RING) {
        return (sw_aabb){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    }
    // A tile kind has no queried pieces, so in an empty map it gives its body's position.
    sw_aabb cells;
    bool has_cells = swi_is_tile_kind(world, id) && swi_tilemap_bounds(world, shape->body, &cells);
    return has_cells ? cells : swi_shape_bounds(world, id);
}

static sw_result get_shape_bounds(const sw_world *world, sw_shape_id id, sw_aabb *out)
{
    uint32_t shape;
    SWI_TRY(swi_find_shape(world, id, &shape));
    SWI_TRY(swi_check_pointer("out", out));
    *out = bounds_of(world, shape);
    return SW_OK;
}

sw_result sw_shape_get_bounds(const sw_world *world, sw_shape_id shape, sw_aabb *out)
{
    SWI_RETURN_CALL(world, get_shape_bounds(world, shape, out));
}

static sw_result get_body_bounds(const sw_world *world, sw_body_id id, sw_aabb *out)
{
    uint32_t body;
    SWI_TRY(swi_find_body(world, id, &body));
    SWI_TRY(swi_check_pointer("out", out));
    sw_vec2 position = swi_body_pose(world, body).position;
    *out = (sw_aabb){position, position};
    bool is_first = true;
    SWI_EACH_SHAPE (world, body, shape) {
        if (!swi_is_shape_disabled(world, shape)) {
            sw_aabb box = bounds_of(world, shape);
            *out = is_first ? box : swg_aabb_union(*out, box);
            is_first = false;
        }
    }
    return SW_OK;
}

sw_result sw_body_get_bounds(const sw_world *world, sw_body_id body, sw_aabb *out)
{
    SWI_RETURN_CALL(world, get_body_bounds(world, body, out));
}
