#include "world/piece.h"

#include "world/body.h"
#include "world/pool.h"

#include <string.h>

swi_range swi_points_add(sw_world *world, const sw_vec2 *points, uint32_t count)
{
    if (count == 0) {
        return (swi_range){0, 0};
    }
    swi_range range = {world->points.count, count};
    memcpy(world->points.items + range.first, points, count * sizeof *points);
    world->points.count += count;
    return range;
}

static void move_range(sw_world *world, const sw_vec2 *old, uint32_t flags, swi_range *range)
{
    if ((flags & SWI_ALIVE) && range->count > 0) {
        *range = swi_points_add(world, old + range->first, range->count);
    }
}

// Waits until the dead points outweigh the walk over every record.
static sw_result compact_points(sw_world *world)
{
    size_t walk = (size_t)world->points.count / 2 + (world->pieces.count + world->shapes.count) / 4;
    if (world->dead_points <= walk + 256) {
        return SW_OK;
    }
    size_t size = world->points.count * sizeof(sw_vec2);
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch, size));
    const sw_vec2 *old = memcpy(world->scratch.items, world->points.items, size);
    world->points.count = world->dead_points = 0;
    for (uint32_t i = 0; i < world->shapes.count; i++) {
        move_range(world, old, world->shapes.items[i].flags, &world->shapes.items[i].points);
    }
    for (uint32_t i = 0; i < world->pieces.count; i++) {
        move_range(world, old, world->pieces.items[i].flags, &world->pieces.items[i].points);
    }
    return SW_OK;
}

sw_result swi_pieces_reserve(sw_world *world, size_t pieces, size_t points)
{
    size_t room;
    SWI_TRY(swi_pool_room(&world->piece_pool, world->pieces.count, pieces, "convex pieces", &room));
    SWI_TRY(swi_reserve_pieces(world, room));
    SWI_TRY(points > 0 ? compact_points(world) : SW_OK);
    return SWI_RESERVE_MORE(SWI_HEAP(world), world->points, points);
}

uint32_t swi_primitive_points(const sw_primitive *primitive)
{
    if (primitive->kind == SW_PRIMITIVE_POLYGON) {
        return 2 * primitive->count;
    }
    return primitive->kind == SW_PRIMITIVE_EDGE ? 2 : 0;
}

uint64_t swi_primitive_needs(const sw_primitive *primitive, uint64_t capabilities)
{
    switch (primitive->kind) {
    case SW_PRIMITIVE_BOX:
        return 0;
    case SW_PRIMITIVE_CIRCLE:
        return SW_CAP_CIRCLE;
    case SW_PRIMITIVE_CAPSULE:
        return SW_CAP_CAPSULE;
    case SW_PRIMITIVE_POLYGON:
        return SW_CAP_POLYGON;
    case SW_PRIMITIVE_EDGE:
        return SW_CAP_CHAIN;
    default: {
        sw_vec2 normal = primitive->normals[0];
        bool like_box = primitive->kind == SW_PRIMITIVE_PLANE && (normal.x == 0 || normal.y == 0);
        return like_box || (capabilities & SW_CAP_SURFACES) ? 0 : SW_CAP_CHAIN;
    }
    }
}

static void pack(sw_world *world, const sw_primitive *primitive, swi_piece *piece)
{
    piece->kind = primitive->kind;
    piece->radius = primitive->radius;
    piece->a = primitive->points[0];
    switch (primitive->kind) {
    case SW_PRIMITIVE_BOX:
        piece->b = primitive->points[2];
        break;
    case SW_PRIMITIVE_CAPSULE:
        piece->b = primitive->points[1];
        break;
    case SW_PRIMITIVE_POLYGON:
        piece->points = swi_points_add(world, primitive->points, primitive->count);
        piece->points.count += swi_points_add(world, primitive->normals, primitive->count).count;
        break;
    case SW_PRIMITIVE_EDGE:
        piece->b = primitive->points[1];
        piece->points = swi_points_add(world, primitive->ghosts, 2);
        break;
    case SW_PRIMITIVE_PLANE:
        piece->b = primitive->normals[0];
        break;
    default:
        break;
    }
}

void swi_piece_primitive(const sw_world *world, uint32_t id, sw_primitive *out)
{
    const swi_piece *piece = &world->pieces.items[id];
    out->kind = piece->kind;
    out->count = 1;
    out->radius = piece->radius;
    out->points[0] = piece->a;
    switch (piece->kind) {
    case SW_PRIMITIVE_BOX:
        *out = swg_box_primitive((sw_aabb){piece->a, piece->b});
        break;
    case SW_PRIMITIVE_CAPSULE:
        out->count = 2;
        out->points[1] = piece->b;
        out->normals[1] = swg_normalize(swg_perp(swg_sub(piece->b, piece->a)));
        out->normals[0] = swg_neg(out->normals[1]);
        break;
    case SW_PRIMITIVE_POLYGON:
        out->count = piece->points.count / 2;
        for (uint32_t i = 0; i < out->count; i++) {
            out->points[i] = world->points.items[piece->points.first + i];
            out->normals[i] = world->points.items[piece->points.first + out->count + i];
        }
        break;
    case SW_PRIMITIVE_EDGE: {
        const sw_vec2 *ghosts = &world->points.items[piece->points.first];
        *out = swg_edge_primitive(ghosts[0], piece->a, piece->b, ghosts[1]);
        break;
    }
    case SW_PRIMITIVE_PLANE:
        out->normals[0] = piece->b;
        break;
    default:
        break;
    }
}

sw_aabb swi_piece_bounds(const sw_world *world, uint32_t piece)
{
    sw_primitive primitive;
    swi_piece_primitive(world, piece, &primitive);
    return swg_bounds(&primitive, world->motions.items[world->pieces.items[piece].body].pose);
}

void swi_piece_link(sw_world *world, uint32_t id)
{
    swi_piece *all = world->pieces.items;
    uint32_t *first = &world->shapes.items[all[id].shape].first_piece;
    all[id].next = SWI_NONE;
    all[id].previous = *first == SWI_NONE ? id : all[*first].previous;
    *(*first == SWI_NONE ? first : &all[all[id].previous].next) = id;
    all[*first].previous = id;
}

static void unlink_piece(sw_world *world, uint32_t id)
{
    swi_piece *all = world->pieces.items;
    uint32_t *first = &world->shapes.items[all[id].shape].first_piece;
    all[all[id].next == SWI_NONE ? *first : all[id].next].previous = all[id].previous;
    *(*first == id ? first : &all[all[id].previous].next) = all[id].next;
}

uint32_t swi_piece_add(sw_world *world, uint32_t shape, const sw_primitive *primitive,
                       uint32_t roles)
{
    uint32_t had = world->pieces.count;
    uint32_t id = SWI_POOL_TAKE(world->piece_pool, world->pieces, next);
    swi_piece *piece = &world->pieces.items[id];
    *piece = (swi_piece){
        .flags = (id < had ? piece->flags & SWI_SLOT_FLAGS : 0) | SWI_ALIVE | roles,
        .shape = shape,
        .body = world->shapes.items[shape].body,
    };
    pack(world, primitive, piece);
    swi_piece_link(world, id);
    swi_mark(&world->unsent_pieces, id);
    if (roles & SWI_PIECE_QUERIED) {
        swi_mark(&world->stale_pieces, id);
    }
    return id;
}

void swi_piece_resend(sw_world *world, uint32_t id)
{
    swi_piece *piece = &world->pieces.items[id];
    if (piece->flags & SWI_SENT) {
        piece->flags |= SWI_OBSOLETE;
        swi_body_mark(world, piece->body, SWI_UNSENT_LOST_PIECES);
    }
    swi_mark(&world->unsent_pieces, id);
}

void swi_piece_remove(sw_world *world, uint32_t id)
{
    swi_piece *piece = &world->pieces.items[id];
    swi_piece_resend(world, id);
    if (piece->flags & SWI_PIECE_QUERIED) {
        swi_mark(&world->stale_pieces, id);
    }
    unlink_piece(world, id);
    world->dead_points += piece->points.count;
    piece->flags &= SWI_SLOT_FLAGS;
    swi_pool_give(&world->piece_pool, id, &piece->next, NULL);
}

bool swi_piece_is_simulated(const sw_world *world, uint32_t id)
{
    const swi_piece *piece = &world->pieces.items[id];
    return (piece->flags & SWI_PIECE_SIMULATED) && swi_is_enabled(world, piece->body) &&
           !(world->shapes.items[piece->shape].flags & SW_SHAPE_TRIGGER);
}
