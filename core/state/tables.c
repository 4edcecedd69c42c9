// Bodies, shapes and pieces in a snapshot: copied whole, and then checked, so that no id or range
// in them can lead outside a table.
#include "state/contents.h"

#include "world/body.h"
#include "world/pool.h"
#include "world/ranges.h"
#include "world/shape.h"

void swi_tables_write(const sw_world *world, swi_writer *writer)
{
    SWI_PUT_TABLE(writer, world->motions);
    swi_put_words(writer, world->bodies.items, world->bodies.count * sizeof(swi_body));
    SWI_PUT_TABLE(writer, world->shapes);
    SWI_PUT_TABLE(writer, world->pieces);
    SWI_PUT_TABLE(writer, world->points);
    SWI_PUT_TABLE(writer, world->awake);
    SWI_PUT_TABLE(writer, world->disturbed_shapes.list);
    swi_put_u32(writer, world->dead_points);
    swi_pool_write(writer, &world->body_pool, swi_body_slots(world));
    swi_pool_write(writer, &world->shape_pool, swi_shape_slots(world));
    swi_pool_write(writer, &world->piece_pool, swi_piece_slots(world));
}

static sw_result copy_tables(sw_world *world, swi_reader *reader)
{
    uint32_t count = swi_get_id_count(reader, sizeof(swi_motion) + sizeof(swi_body));
    SWI_TRY(swi_reserve_bodies(world, count));
    SWI_GET_TABLE(reader, world->motions, count);
    SWI_GET_TABLE(reader, world->bodies, count);
    count = swi_get_id_count(reader, sizeof(swi_shape));
    SWI_TRY(swi_reserve_shapes(world, count));
    SWI_GET_TABLE(reader, world->shapes, count);
    count = swi_get_id_count(reader, sizeof(swi_piece));
    SWI_TRY(swi_reserve_pieces(world, count));
    SWI_GET_TABLE(reader, world->pieces, count);
    count = swi_get_count(reader, sizeof(sw_vec2));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->points, count));
    SWI_GET_TABLE(reader, world->points, count);
    count = swi_get_u32(reader);
    SWI_GET_TABLE(reader, world->awake,
                  swi_expect(reader, count <= world->bodies.count) ? count : 0);
    for (uint32_t i = 0; i < world->awake.count; i++) {
        swi_expect(reader, world->awake.items[i] < world->bodies.count);
    }
    swi_marks_read(reader, &world->disturbed_shapes, world->shapes.count);
    world->dead_points = swi_get_u32(reader);
    return SW_OK;
}

static bool within(sw_vec2 v, float limit)
{
    return fabsf(v.x) <= limit && fabsf(v.y) <= limit;
}
static bool between(float x, float low, float high)
{
    return x >= low && x <= high;
}

// Pieces may lie anywhere that a map's cells can.
static float reach_of(const sw_world *world)
{
    return 16 * SWI_BOUNDS * world->meter;
}

static bool is_slot_sound(uint32_t flags)
{
    uint32_t sent = flags & SWI_SLOT_FLAGS;
    return sent != SWI_OBSOLETE && ((flags & SWI_ALIVE) || (flags == sent && sent != SWI_SENT));
}

static bool is_body_sound(const sw_world *world, const swi_motion *motion, const swi_body *body)
{
    const uint32_t types = SWI_BODY_KINEMATIC | SWI_BODY_DYNAMIC;
    uint32_t flags = motion->flags;
    bool weighed = (flags & SWI_BODY_DYNAMIC) && !(flags & SWI_BODY_MASS_STALE);
    return (flags & types) != types && (!(flags & SWI_BODY_ASLEEP) || (flags & SWI_BODY_DYNAMIC)) &&
           (!(flags & SW_BODY_DISABLED) || (flags & SWI_SLOT_FLAGS) != SWI_SENT) &&
           swi_is_pose(world, motion->pose) && swi_is_pose(world, motion->previous) &&
           within(motion->velocity, 1e12f * world->meter) &&
           fabsf(motion->angular_velocity) <= 1e12f && fabsf(body->angle) <= 2 * SWI_MAX_ANGLE &&
           (body->given_mass == SW_AUTO || between(body->given_mass, SWI_MIN_MASS, SWI_MAX_MASS)) &&
           between(body->mass.mass, weighed ? SWI_MIN_MASS : 0, SWI_MAX_MASS) &&
           between(body->mass.inertia, 0, INFINITY) && within(body->mass.center, reach_of(world)) &&
           fabsf(body->gravity_scale) <= SWI_MAX_FACTOR &&
           within(body->gravity, SWI_MAX_ACCELERATION * world->meter) &&
           between(body->linear_damping, 0, SWI_MAX_FACTOR) &&
           between(body->angular_damping, 0, SWI_MAX_FACTOR);
}

static bool is_range(const sw_world *world, swi_range range)
{
    return range.first <= world->points.count && range.count <= world->points.count - range.first;
}

static bool is_piece_sound(const sw_world *world, const swi_piece *piece, const swi_shape *shape)
{
    uint32_t points = piece->points.count;
    bool counted = points == (piece->kind == SW_PRIMITIVE_EDGE ? 2 : 0);
    if (piece->kind == SW_PRIMITIVE_POLYGON) {
        counted = points % 2 == 0 && points >= 6 && points <= 2 * SW_PRIMITIVE_MAX_POINTS;
    }
    uint32_t body_flags = world->motions.items[shape->body].flags;
    bool held = (piece->flags & SWI_SLOT_FLAGS) == SWI_SENT;
    bool endless = piece->kind >= SW_PRIMITIVE_PLANE;
    return piece->body == shape->body && piece->kind <= SW_PRIMITIVE_RING && counted &&
           is_range(world, piece->points) && within(piece->a, reach_of(world)) &&
           within(piece->b, reach_of(world) + 1) && between(piece->radius, 0, reach_of(world)) &&
           (!held || (body_flags & SWI_SLOT_FLAGS) == SWI_SENT) &&
           (!endless || swi_is_static(world, shape->body)) &&
           (piece->kind != SW_PRIMITIVE_EDGE || !(body_flags & SWI_BODY_DYNAMIC));
}

// Walks a shape's pieces, taking each from `*unseen`, so that a loop runs out.
static bool are_pieces_sound(const sw_world *world, uint32_t shape, uint32_t *unseen)
{
    const swi_shape *owner = &world->shapes.items[shape];
    uint32_t last = SWI_NONE;
    for (uint32_t id = owner->first_piece; id != SWI_NONE;
         last = id, id = world->pieces.items[id].next) {
        if (id >= world->pieces.count || (*unseen)-- == 0) {
            return false;
        }
        const swi_piece *piece = &world->pieces.items[id];
        if (!(piece->flags & SWI_ALIVE) || piece->shape != shape ||
            (last != SWI_NONE && piece->previous != last) || !is_piece_sound(world, piece, owner)) {
            return false;
        }
    }
    return last == SWI_NONE || world->pieces.items[owner->first_piece].previous == last;
}

static bool is_shape_sound(const sw_world *world, uint32_t id)
{
    const swi_shape *shape = &world->shapes.items[id];
    if (shape->type > SW_GEOMETRY_TILES || !is_range(world, shape->points)) {
        return false;
    }
    sw_shape_def def = swi_shape_def(world, id);
    return swi_check_shape_def(world, &def) == SW_OK &&
           swi_check_shape_suits(shape->type, swi_body_type(world, shape->body)) == SW_OK;
}

static bool are_shapes_sound(const sw_world *world, uint32_t body, uint32_t *unseen,
                             uint32_t *unseen_pieces)
{
    uint32_t first = world->bodies.items[body].first_shape, last = SWI_NONE;
    for (uint32_t id = first; id != SWI_NONE; last = id, id = world->shapes.items[id].next) {
        if (id >= world->shapes.count || (*unseen)-- == 0) {
            return false;
        }
        const swi_shape *shape = &world->shapes.items[id];
        if (!(shape->flags & SWI_ALIVE) || shape->body != body ||
            (last != SWI_NONE && shape->previous != last) || !is_shape_sound(world, id) ||
            !are_pieces_sound(world, id, unseen_pieces)) {
            return false;
        }
    }
    return last == SWI_NONE || world->shapes.items[first].previous == last;
}

static bool adopt_bodies(sw_world *world)
{
    uint32_t shapes = world->shape_pool.live, pieces = world->piece_pool.live;
    for (uint32_t id = 0; id < world->motions.count; id++) {
        swi_motion *motion = &world->motions.items[id];
        swi_body *body = &world->bodies.items[id];
        bool alive = motion->flags & SWI_ALIVE;
        if (!is_slot_sound(motion->flags) ||
            (alive && !(is_body_sound(world, motion, body) &&
                        are_shapes_sound(world, id, &shapes, &pieces)))) {
            return false;
        }
        motion->flags &= ~(uint32_t)(SWI_BODY_HAS_RULES | SWI_BODY_LISTED | SWI_BODY_DRIVEN |
                                     SWI_BODY_CHARACTER | SWI_BODY_TILEMAP);
        body->first_joint = body->first_ignore = body->push = body->feature = SWI_NONE;
        body->unsent = alive ? body->unsent : 0;
        swi_body_count(world, motion->flags, true);
        bool obsolete = motion->flags & SWI_OBSOLETE;
        if (body->unsent || obsolete ||
            (swi_is_enabled(world, id) && !(motion->flags & SWI_SENT))) {
            swi_body_mark(world, id, body->unsent | (obsolete ? SWI_UNSENT_OBSOLETE : 0));
        }
    }
    return shapes == 0 && pieces == 0;
}

static bool adopt_pieces(sw_world *world)
{
    for (uint32_t id = 0; id < world->pieces.count; id++) {
        uint32_t flags = world->pieces.items[id].flags;
        if (!is_slot_sound(flags)) {
            return false;
        }
        bool news = flags & (SWI_OBSOLETE | SWI_PIECE_NEW_MATERIAL | SWI_PIECE_REFILTER);
        if (news || (!(flags & SWI_SENT) && swi_piece_is_simulated(world, id))) {
            swi_mark(&world->unsent_pieces, id);
        }
        if (flags & SWI_PIECE_QUERIED) {
            swi_mark(&world->stale_pieces, id);
        }
    }
    return true;
}

sw_result swi_tables_read(sw_world *world, swi_reader *reader)
{
    SWI_TRY(copy_tables(world, reader));
    swi_pool_read(reader, &world->body_pool, swi_body_slots(world));
    swi_pool_read(reader, &world->shape_pool, swi_shape_slots(world));
    swi_pool_read(reader, &world->piece_pool, swi_piece_slots(world));
    for (uint32_t i = 0; i < world->points.count; i++) {
        swi_expect(reader, isfinite(world->points.items[i].x + world->points.items[i].y));
    }
    for (uint32_t id = 0; id < world->shapes.count; id++) {
        uint32_t flags = world->shapes.items[id].flags;
        swi_expect(reader, flags == 0 || (flags & ~(uint32_t)SWI_PUBLIC_FLAGS) == SWI_ALIVE);
        world->trigger_count += (flags & SW_SHAPE_TRIGGER) != 0;
    }
    swi_expect(reader, !reader->failed && adopt_bodies(world) && adopt_pieces(world));
    return swi_reader_result(reader, "bodies and shapes");
}
