// The broad phase's kernels that find the awake shapes' boxes and cells; see broad.c.
#ifndef GRID_LANES_BOXES_H
#define GRID_LANES_BOXES_H

#include "lanes_bodies.h"
#include "lanes_hulls.h"

// A box fits a cell only with some room to spare, or rounding could put the corners of two that
// overlap two cells apart. The room is a thousandth of the cell, and 2·FLT_EPSILON of the box's
// distance from the origin.
#define USABLE_CELL_SHARE 0.999f
#define COORDINATE_ROUNDING 2.4e-7f

// Times how far a body reaches. At 60 steps a second, that is 10 m/s for a pool ball: as fast as a
// hard break.
#define LONG_LOOKAHEAD 6.0f

// A box is (min x, min y, max x, max y), here and below. This one is from the shape's centre.
LANE_FN simd_quad bounds_of_hull(const grid_state *state, const simd_shape *shape)
{
    const void *records[WIDTH];
    simd_primitives primitives = find_primitives(state, shape, records);
    simd_vec2 points[SW_PRIMITIVE_MAX_POINTS];
    load_vectors(&primitives, true, shape->rotation, points);
    simd_quad box = {points->x, points->y, points->x, points->y};
    for (const simd_vec2 *point = points + 1; point < points + primitives.most; point++) {
        box = (simd_quad){simd_min(point->x, box.x), simd_min(point->y, box.y),
                          simd_max(point->x, box.z), simd_max(point->y, box.w)};
    }
    simd_float radius =
        simd_select(shape->kind == SW_PRIMITIVE_PLANE, splat(SWG_ENDLESS), primitives.radius);
    return (simd_quad){box.x - radius, box.y - radius, box.z + radius, box.w + radius};
}

// As grid_bounds().
LANE_FN simd_quad bounds_of(const grid_state *state, simd_uint ids, const simd_body *body)
{
    simd_shape shape;
    gather_shapes(state->shapes.items, ids, &shape);
    shape.rotation = (simd_vec2){body->c, body->s};
    simd_vec2 turn = vec_select(shape.kind == SW_PRIMITIVE_BOX, vec_abs(shape.rotation),
                                (simd_vec2){splat(1), splat(0)});
    simd_vec2 half = turned_half_size(shape.half_size, turn);
    simd_quad box = {-half.x, -half.y, half.x, half.y};
    simd_mask is_hull = (simd_mask)shape.kind > SW_PRIMITIVE_BOX;
    if (simd_bitmask(is_hull)) {
        box = select_quad(is_hull, bounds_of_hull(state, &shape), box);
    }
    simd_vec2 at = vec_add((simd_vec2){body->x, body->y}, vec_rotate(shape.rotation, shape.center));
    return (simd_quad){at.x + box.x, at.y + box.y, at.x + box.z, at.y + box.w};
}

LANE_FN sw_aabb union_of_lanes(simd_quad box)
{
    sw_aabb boxes[WIDTH];
    scatter(boxes, offsets_of(count_from(0, WIDTH), UNITS(sw_aabb)).at, box);
    for (uint32_t lane = 1; lane < WIDTH; lane++) {
        boxes[0] = swg_aabb_union(boxes[lane], boxes[0]);
    }
    return boxes[0];
}

// How far along each axis a body's box may stretch. Longer boxes need larger cells, so anything
// faster is left to continuous collision. That has only static targets unless a body is a bullet,
// so a ball that is made to bounce off others looks further. So does a body that a sweep would tear
// from its joints. The core sweeps a bullet.
LANE_FN simd_float lookahead_of(const simd_body *body)
{
    simd_mask far = ((body->flags & (GRID_BODY_BOUNCY_BALL | GRID_BODY_LOOKS_AHEAD)) != 0) &
                    ((body->flags & GRID_BODY_BULLET) == 0);
    return simd_select(far, body->max_extent * LONG_LOOKAHEAD, body->min_extent);
}

// Each box grows by half the speculative distance on every side, and stretches by its body's travel
// in this step, up to its lookahead. If every lane is a ball, no shape is loaded.
static void compute_bounds(const grid_world *world, uint32_t index)
{
    const grid_state *state = &world->state;
    const uint32_t *awake_shapes = state->awake_shapes.items + (size_t)index * GRID_CHUNK;
    const uint32_t *awake_shape_bodies =
        state->awake_shape_bodies.items + (size_t)index * GRID_CHUNK;
    uint32_t count = grid_min(state->awake_shapes.count - index * GRID_CHUNK, GRID_CHUNK);
    simd_quad corners = {splat(INFINITY), splat(INFINITY), splat(-INFINITY), splat(-INFINITY)};
    simd_uint sleep_candidates = splat_uint(0);
    for (uint32_t i = 0; i < count; i += WIDTH) {
        prefetch_bodies(state->bodies.items, awake_shape_bodies + i,
                        state->awake_shape_bodies.items + state->awake_shape_bodies.count);
        simd_uint ids = load_from(awake_shapes, i, count);

        simd_body body =
            gather_bodies(state->bodies.items,
                          offsets_of(load_from(awake_shape_bodies, i, count), UNITS(grid_body)).at);
        simd_quad box = {body.x - body.min_extent, body.y - body.min_extent,
                         body.x + body.min_extent, body.y + body.min_extent};
        simd_mask other = (body.flags & GRID_BODY_BALL) == 0;
        if (simd_bitmask(other)) {
            box = bounds_of(state, ids, &body);
        }
        simd_float reach = lookahead_of(&body);
        simd_float ahead_x = simd_clamp(body.velocity.x * world->dt, reach);
        simd_float ahead_y = simd_clamp(body.velocity.y * world->dt, reach);
        box = (simd_quad){box.x + (simd_min(ahead_x, splat(0)) - GRID_SPECULATIVE_DISTANCE / 2),
                          box.y + (simd_min(ahead_y, splat(0)) - GRID_SPECULATIVE_DISTANCE / 2),
                          box.z + (simd_max(ahead_x, splat(0)) + GRID_SPECULATIVE_DISTANCE / 2),
                          box.w + (simd_max(ahead_y, splat(0)) + GRID_SPECULATIVE_DISTANCE / 2)};
        scatter(world->broad.boxes, offsets_of(ids, UNITS(sw_aabb)).at, box);
        corners = (simd_quad){simd_min(box.x, corners.x), simd_min(box.y, corners.y),
                              simd_max(box.x, corners.z), simd_max(box.y, corners.w)};
        sleep_candidates +=
            flag_if(has_all(body.flags, GRID_BODY_KINEMATIC) | may_sleep(world, &body), 1);
    }
    grid_chunk *chunk = &world->broad.chunks.items[index];
    offsets counts = offsets_of(sleep_candidates, 1);
    chunk->corners = union_of_lanes(corners);
    chunk->sleep_candidates = 0;
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        chunk->sleep_candidates += counts.at[lane];
    }
}

// The key of a box's cell, or `key_count` if the box is too large for a cell or is NaN.
LANE_FN simd_uint key_of(const grid_cells *cells, simd_quad box)
{
    simd_uint column =
        simd_floor(simd_clamp(box.x, splat(GRID_MAX_COORDINATE)) * cells->inverse_size);
    simd_uint row = simd_floor(simd_clamp(box.y, splat(GRID_MAX_COORDINATE)) * cells->inverse_size);
    simd_float max_size =
        USABLE_CELL_SHARE * cells->size - COORDINATE_ROUNDING * (simd_abs(box.x) + simd_abs(box.y));
    return simd_select_uint((box.z - box.x <= max_size) & (box.w - box.y <= max_size),
                            (row * cells->columns + column + cells->origin) & cells->mask,
                            splat_uint(cells->key_count));
}

static void find_keys(const grid_world *world, uint32_t begin, uint32_t end)
{
    const grid_cells cells = world->broad.cells;
    for (uint32_t i = begin; i < end; i += WIDTH) {
        offsets at = offsets_of(load_from(world->state.awake_shapes.items, i, end), UNITS(sw_aabb));
        store_uint(cells.keys + i, key_of(&cells, gather(world->broad.boxes, at.at)));
    }
}

static void fill_cells(const grid_world *world, uint32_t begin, uint32_t end)
{
    const grid_cells cells = world->broad.cells;
    for (uint32_t i = begin; i < end; i += WIDTH) {
        if (i + 5 * GRID_LANES <= end) {
#pragma GCC unroll 8
            for (uint32_t lane = 0; lane < WIDTH; lane++) {
                __builtin_prefetch(&world->broad.boxes[cells.shapes[i + 4 * GRID_LANES + lane]]);
            }
        }
        offsets at = offsets_of(load_from(cells.shapes, i, end), UNITS(sw_aabb));
        simd_quad box = gather(world->broad.boxes, at.at);
        store(cells.min_x + i, box.x);
        store(cells.min_y + i, box.y);
        store(cells.max_x + i, box.z);
        store(cells.max_y + i, box.w);
        store_uint(cells.keys + i, key_of(&cells, box));
    }
}

#endif
