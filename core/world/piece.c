#include "world/piece.h"

#include "geometry/vec_double.h"
#include "world/body.h"
#include "world/edit.h"

#include <string.h>

enum {
    FEW_POINTS = 256 ///< So few dead ones are never worth compacting.
};

swi_range swi_points_add(sw_world *world, const sw_vec2 *points, uint32_t count)
{
    if (count == 0) {
        return (swi_range){0, 0};
    }
    assert(count <= world->tables.points.capacity - world->tables.points.count);
    swi_range range = {world->tables.points.count, count};
    memcpy(world->tables.points.items + range.first, points, count * sizeof *points);
    world->tables.points.count += count;
    return range;
}

static void move_range(sw_world *world, const sw_vec2 *old, uint32_t flags, swi_range *range)
{
    if ((flags & SWI_ALIVE) && range->count > 0) {
        *range = swi_points_add(world, old + range->first, range->count);
    }
}

// Compacting walks every record, so it waits until enough points are dead to pay for that. The cost
// for each point that dies is then constant.
static sw_result compact_points(sw_world *world)
{
    size_t walk = (size_t)world->tables.points.count / 2 +
                  (swi_piece_slot_count(world) + swi_shape_slot_count(world)) / 4;
    if (world->tables.dead_points <= walk + FEW_POINTS) {
        return SW_OK;
    }
    size_t size = world->tables.points.count * sizeof(sw_vec2);
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch, size));
    const sw_vec2 *old = memcpy(world->scratch.items, world->tables.points.items, size);
    world->tables.points.count = world->tables.dead_points = 0;
    for (uint32_t i = 0; i < swi_shape_slot_count(world); i++) {
        move_range(world, old, swi_shape_at(world, i)->flags, &swi_edit_shape(world, i)->points);
    }
    for (uint32_t i = 0; i < swi_piece_slot_count(world); i++) {
        move_range(world, old, swi_piece_at(world, i)->flags, &swi_edit_piece(world, i)->points);
    }
    return SW_OK;
}

sw_result swi_pieces_reserve(sw_world *world, size_t pieces, size_t points)
{
    size_t room;
    SWI_TRY(swi_id_pool_room(&world->tables.piece_ids, swi_piece_slot_count(world), pieces,
                             "convex pieces", &room));
    SWI_TRY(swi_reserve_pieces(world, room));
    if (points > 0) {
        SWI_TRY(compact_points(world));
    }
    return SWI_RESERVE_MORE(SWI_HEAP(world), world->tables.points, points);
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
        return SW_CAP_POLYGON | (primitive->radius > 0 ? (uint64_t)SW_CAP_ROUNDED : 0);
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

// These two give what swg_box_primitive() and swg_edge_primitive() do. They leave the unused points
// alone, since clearing and copying a whole primitive costs several times as much.
static void unpack_box(const swi_piece *box, sw_primitive *out)
{
    static const sw_vec2 normals[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    out->count = 4;
    out->radius = 0;
    out->points[1] = sw_v2(box->b.x, box->a.y);
    out->points[2] = box->b;
    out->points[3] = sw_v2(box->a.x, box->b.y);
    memcpy(out->normals, normals, sizeof normals);
}

static void unpack_edge(const sw_world *world, const swi_piece *edge, sw_primitive *out)
{
    out->count = 2;
    out->radius = 0;
    out->points[1] = edge->b;
    out->normals[0] = to_float(side_normal(to_double(edge->a), to_double(edge->b)));
    out->normals[1] = swg_neg(out->normals[0]);
    memcpy(out->ghosts, swi_points_at(world, edge->points), sizeof out->ghosts);
}

void swi_piece_primitive(const sw_world *world, uint32_t id, sw_primitive *out)
{
    const swi_piece *piece = swi_piece_at(world, id);
    out->kind = piece->kind;
    out->count = 1;
    out->radius = piece->radius;
    out->points[0] = piece->a;
    switch (piece->kind) {
    case SW_PRIMITIVE_BOX:
        unpack_box(piece, out);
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
            out->points[i] = swi_points_at(world, piece->points)[i];
            out->normals[i] = swi_points_at(world, piece->points)[out->count + i];
        }
        break;
    case SW_PRIMITIVE_EDGE:
        unpack_edge(world, piece, out);
        break;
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
    return swg_bounds(&primitive, swi_body_pose(world, swi_piece_at(world, piece)->body));
}

static swi_members links_of(const sw_world *world)
{
    return SWI_MEMBERS(swi_piece, world->tables.pieces, link);
}

uint32_t swi_piece_add(sw_world *world, uint32_t shape, const sw_primitive *primitive,
                       uint32_t roles)
{
    uint32_t had = swi_piece_slot_count(world);
    uint32_t id = SWI_TAKE_ID(world->tables.piece_ids, world->tables.pieces, link.next);
    swi_piece *piece = swi_edit_piece(world, id);
    *piece = (swi_piece){
        .flags = (id < had ? piece->flags & SWI_PROVIDER_FLAGS : 0) | SWI_ALIVE | roles,
        .shape = shape,
        .body = swi_shape_at(world, shape)->body,
    };
    pack(world, primitive, piece);
    swi_list_append(links_of(world), &swi_edit_shape(world, shape)->first_piece, id);
    swi_dirty_piece(world, id, 0);
    if (roles & SWI_PIECE_QUERIED) {
        swi_dirty_piece_bounds(world, id);
    }
    return id;
}

void swi_piece_recreate(sw_world *world, uint32_t id)
{
    swi_piece *piece = swi_edit_piece(world, id);
    piece->flags &= ~(uint32_t)SWI_PIECE_PATCH;
    if (piece->flags & SWI_SENT) {
        piece->flags |= SWI_OBSOLETE;
        swi_dirty_body(world, piece->body, SWI_DIRTY_LOST_PIECES);
    }
    swi_dirty_piece(world, id, 0);
}

void swi_piece_remove(sw_world *world, uint32_t id)
{
    swi_piece *piece = swi_edit_piece(world, id);
    swi_piece_recreate(world, id);
    if (piece->flags & SWI_PIECE_QUERIED) {
        swi_dirty_piece_bounds(world, id);
    }
    swi_list_remove(links_of(world), &swi_edit_shape(world, piece->shape)->first_piece, id);
    world->tables.dead_points += piece->points.count;
    piece->flags &= SWI_PROVIDER_FLAGS;
    swi_free_id(&world->tables.piece_ids, id, &piece->link.next, NULL);
}

bool swi_piece_is_simulated(const sw_world *world, uint32_t id)
{
    const swi_piece *piece = swi_piece_at(world, id);
    return (piece->flags & SWI_PIECE_SIMULATED) && swi_is_enabled(world, piece->body) &&
           !(swi_shape_at(world, piece->shape)->flags & (SW_SHAPE_TRIGGER | SW_SHAPE_DISABLED));
}
