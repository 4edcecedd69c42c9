// Building a chunk has two stages. The first plans the pieces that the chunk should have. The
// second compares the plan with the pieces that it has, and changes only those that differ, so that
// bodies keep their contacts with the rest.
//
// A provider with chains gets the outline: each face from outline.c extends a collinear edge that
// it touches, or else starts a new one. Any other provider gets full cells merged into rectangles
// by greedy meshing, and the other parts as they are.
#include "tilemap/chunks.h"

#include "base/mix.h"
#include "tilemap/outline.h"
#include "world/shape.h"

enum {
    // Faces come row by row, so the edge that one continues is among those of the last row or two.
    MERGE_LOOKBACK = 8 * SWI_CHUNK,
    // A merged edge's far end may leave its line by the tolerance over this. It is well under the
    // tolerance, since the error adds up along the cells of a chunk.
    RISE_DIVISOR = SWI_CHUNK
};

sw_result swi_built_add(sw_world *world, swi_tilemap *map, sw_cell at)
{
    assert(swi_map_get(&map->built_index, swi_chunk_key(at)) == SWI_NONE);
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), map->built, 1));
    SWI_TRY(swi_map_reserve(SWI_HEAP(world), &map->built_index, (size_t)map->built.count + 1));
    swi_map_put(&map->built_index, swi_chunk_key(at), map->built.count);
    SWI_PUSH(map->built,
             (swi_built){.at = at, .needed_step = (uint32_t)world->step, .dirty = true});
    map->any_dirty = true;
    return SW_OK;
}

void swi_built_remove(sw_world *world, swi_tilemap *map, uint32_t index)
{
    assert(index < map->built.count);
    swi_built *built = &map->built.items[index];
    for (uint32_t i = 0; i < built->pieces.count; i++) {
        swi_piece_remove(world, built->pieces.items[i]);
    }
    SWI_FREE(SWI_HEAP(world), built->pieces);
    swi_map_remove(&map->built_index, swi_chunk_key(built->at));
    if (index != --map->built.count) {
        *built = map->built.items[map->built.count];
        swi_map_put(&map->built_index, swi_chunk_key(built->at), index);
    }
}

void swi_built_invalidate(swi_tilemap *map, swi_block cells)
{
    if (map->built.count == 0 || swi_block_is_empty(cells)) {
        return;
    }
    swi_block chunks = swi_chunks_over(swi_cells_near(map, swi_cells_bounds(map, cells)));
    map->any_dirty = true;
    if (swi_block_area(chunks) > map->built.count) {
        for (uint32_t i = 0; i < map->built.count; i++) {
            map->built.items[i].dirty |= swi_block_holds(chunks, map->built.items[i].at);
        }
        return;
    }
    SWI_EACH_CELL (chunks, at) {
        uint32_t index = swi_map_get(&map->built_index, swi_chunk_key(at));
        if (index != SWI_NONE) {
            map->built.items[index].dirty = true;
        }
    }
}

// ---- Planning a chunk's pieces ----

typedef struct planner {
    sw_world *world;
    const swi_tilemap *map;
    sw_result result;
} planner;

static void plan_piece(planner *p, uint32_t shape, const sw_primitive *primitive)
{
    if (p->result == SW_OK) {
        p->result = SWI_APPEND(SWI_HEAP(p->world), p->world->tilemaps->planned,
                               (swi_planned){shape, SWI_NONE, *primitive});
    }
}

// Lengthens `edge` by `next`, if that carries straight on from either of its ends. It does not
// merge past a ghost vertex that rises in front of the edge, since another surface joins there.
static bool extend(sw_primitive *edge, const sw_primitive *next, float tolerance)
{
    if (edge->kind != SW_PRIMITIVE_EDGE ||
        swg_dot(edge->normals[0], next->normals[0]) < SWI_PARALLEL) {
        return false;
    }
    for (int end = 0; end < 2; end++) {
        sw_vec2 gap = swg_sub(next->points[1 - end], edge->points[end]);
        float rise = swg_dot(swg_sub(next->points[end], edge->points[end]), edge->normals[0]);
        float bend = swg_dot(swg_sub(edge->ghosts[end], edge->points[end]), edge->normals[0]);
        if (swg_dot(gap, gap) <= tolerance * tolerance && fabsf(rise) <= tolerance / RISE_DIVISOR &&
            bend <= tolerance) {
            edge->points[end] = next->points[end];
            edge->ghosts[end] = next->ghosts[end];
            *edge = swg_edge_primitive(edge->ghosts[0], edge->points[0], edge->points[1],
                                       edge->ghosts[1]);
            return true;
        }
    }
    return false;
}

static void plan_face(void *context, const swi_face *face)
{
    planner *p = context;
    sw_vec2 a = swi_point_plus(face->center, face->a);
    sw_vec2 b = swi_point_plus(face->center, face->b);
    if (swg_equal(a, b)) {
        return;
    }
    sw_primitive edge = swg_edge_primitive(swi_point_plus(face->center, face->before), a, b,
                                           swi_point_plus(face->center, face->after));
    swi_tilemaps *all = p->world->tilemaps;
    for (uint32_t back = 1; back <= all->planned.count && back <= MERGE_LOOKBACK; back++) {
        swi_planned *planned = &all->planned.items[all->planned.count - back];
        if (planned->shape == face->shape &&
            extend(&planned->primitive, &edge, p->map->tolerance)) {
            return;
        }
    }
    plan_piece(p, face->shape, &edge);
}

static void plan_whole_parts(planner *p, sw_cell cell, const swi_kind *kind, bool only_round)
{
    SWI_EACH_PART (p->map, kind, part) {
        if ((part->roles & SWI_PART_QUERIED) && (!only_round || part->primitive.radius > 0)) {
            sw_primitive primitive;
            swi_part_place(part, swi_grid_center(p->map, cell), &primitive);
            plan_piece(p, kind->shape, &primitive);
        }
    }
}

static bool is_all(const swi_chunk *chunk, swi_block cells, uint32_t kind)
{
    SWI_EACH_CELL (cells, cell) {
        if (chunk->kinds[swi_chunk_slot(cell)] != kind) {
            return false;
        }
    }
    return true;
}

// Takes out of `rest` the largest rectangle of one kind that grows from `cell`: across, then down.
// One-way cells do not merge along their up, since each of them must hold from above.
static swi_block take_rectangle(const planner *p, swi_chunk *rest, sw_cell cell)
{
    uint32_t kind = rest->kinds[swi_chunk_slot(cell)];
    uint32_t shape = swi_kind_at(p->map, kind)->shape;
    bool grows[2] = {true, true};
    if (swi_shape_at(p->world, shape)->flags & SW_SHAPE_ONE_WAY) {
        sw_vec2 up = swi_kind_up(p->world, shape);
        grows[fabsf(up.y) > fabsf(up.x)] = false;
    }
    swi_block rectangle = swi_block_of(cell);
    for (int k = 0; k < 2; k++) {
        while (grows[k] && rectangle.max[k] < swi_cells_of_chunk(rest->at).max[k]) {
            swi_block strip = rectangle;
            strip.min[k] = strip.max[k] = rectangle.max[k] + 1;
            grows[k] = is_all(rest, strip, kind);
            rectangle.max[k] += grows[k];
        }
    }
    SWI_EACH_CELL (rectangle, taken) {
        rest->kinds[swi_chunk_slot(taken)] = 0;
    }
    return rectangle;
}

static void plan_rectangle(planner *p, const swi_kind *kind, swi_block cells)
{
    sw_aabb full = p->map->parts.items[kind->parts.first].bounds;
    dvec2 first = swi_grid_center(p->map, (sw_cell){cells.min[0], cells.min[1]});
    dvec2 last = swi_grid_center(p->map, (sw_cell){cells.max[0], cells.max[1]});
    sw_primitive box = swg_box_primitive(
        swg_aabb_union((sw_aabb){swi_point_plus(first, full.min), swi_point_plus(first, full.max)},
                       (sw_aabb){swi_point_plus(last, full.min), swi_point_plus(last, full.max)}));
    plan_piece(p, kind->shape, &box);
}

static sw_result plan_chunk(sw_world *world, const swi_tilemap *map, const swi_chunk *chunk)
{
    planner p = {world, map, SW_OK};
    swi_tracer tracer = {world, map, SWI_TRACE_FOR_PROVIDER, SWI_NONE, plan_face, &p, {0}};
    bool outlines = (swi_capabilities(world) & SW_CAP_CHAIN) != 0;
    swi_chunk rest = *chunk;
    swi_block cells = swi_cells_of_chunk(chunk->at);
    SWI_EACH_CELL (cells, cell) {
        const swi_kind *kind = swi_kind_at(map, rest.kinds[swi_chunk_slot(cell)]);
        if (!kind || !swi_is_solid(world, kind->shape)) {
            continue;
        }
        if (outlines) {
            swi_trace_cell(&tracer, cell);
            plan_whole_parts(&p, cell, kind, true);
        } else if (kind->full) {
            plan_rectangle(&p, kind, take_rectangle(&p, &rest, cell));
        } else {
            plan_whole_parts(&p, cell, kind, false);
        }
    }
    return p.result;
}

// ---- Carrying out the plan ----

// Equal for equal pieces.
static uint64_t hash_piece(uint32_t shape, const sw_primitive *primitive)
{
    uint64_t hash = swi_mix_pair(swi_seed("tile"), shape, primitive->kind);
    hash = swi_mix_words(hash, &primitive->radius, sizeof primitive->radius);
    return swi_mix_words(hash, primitive->points, primitive->count * sizeof(sw_vec2));
}

static bool is_planned_piece(const swi_planned *planned, uint32_t shape, const sw_primitive *other)
{
    const sw_primitive *own = &planned->primitive;
    bool is_same = planned->shape == shape && own->kind == other->kind &&
                   own->count == other->count && own->radius == other->radius;
    for (uint32_t i = 0; is_same && i < own->count; i++) {
        is_same = swg_equal(own->points[i], other->points[i]);
    }
    return is_same &&
           (own->kind != SW_PRIMITIVE_EDGE || (swg_equal(own->ghosts[0], other->ghosts[0]) &&
                                               swg_equal(own->ghosts[1], other->ghosts[1])));
}

static sw_result reserve_for_plan(sw_world *world, swi_built *built)
{
    swi_tilemaps *all = world->tilemaps;
    size_t points = 0;
    for (uint32_t i = 0; i < all->planned.count; i++) {
        points += 2 * (size_t)all->planned.items[i].primitive.count;
    }
    SWI_TRY(swi_pieces_reserve(world, all->planned.count, points));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), built->pieces, all->planned.count));
    return swi_map_reserve(SWI_HEAP(world), &all->planned_index, all->planned.count);
}

// Gives each planned piece the old piece that equals it, and removes the other old pieces.
static void keep_unchanged(sw_world *world, const swi_built *built)
{
    swi_tilemaps *all = world->tilemaps;
    swi_map_clear(&all->planned_index);
    for (uint32_t i = 0; i < all->planned.count; i++) {
        const swi_planned *planned = &all->planned.items[i];
        swi_map_put(&all->planned_index, hash_piece(planned->shape, &planned->primitive), i);
    }
    for (uint32_t i = 0; i < built->pieces.count; i++) {
        uint32_t piece = built->pieces.items[i];
        sw_primitive primitive;
        swi_piece_primitive(world, piece, &primitive);
        uint32_t shape = swi_piece_at(world, piece)->shape;
        uint32_t same = swi_map_get(&all->planned_index, hash_piece(shape, &primitive));
        if (same != SWI_NONE && all->planned.items[same].piece == SWI_NONE &&
            is_planned_piece(&all->planned.items[same], shape, &primitive)) {
            all->planned.items[same].piece = piece;
        } else {
            swi_piece_remove(world, piece);
        }
    }
}

sw_result swi_built_update(sw_world *world, swi_tilemap *map, swi_built *built)
{
    swi_tilemaps *all = world->tilemaps;
    const swi_chunk *chunk = swi_chunk_find(map, built->at);
    all->planned.count = 0;
    if (chunk) {
        SWI_TRY(plan_chunk(world, map, chunk));
    }
    SWI_TRY(reserve_for_plan(world, built));
    if (built->pieces.count) {
        keep_unchanged(world, built);
    }
    built->pieces.count = all->planned.count;
    for (uint32_t i = 0; i < all->planned.count; i++) {
        swi_planned *planned = &all->planned.items[i];
        if (planned->piece == SWI_NONE) {
            planned->piece =
                swi_piece_add(world, planned->shape, &planned->primitive, SWI_PIECE_SIMULATED);
        }
        built->pieces.items[i] = planned->piece;
    }
    built->dirty = false;
    return SW_OK;
}
