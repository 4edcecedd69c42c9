// What must hold of bodies, shapes and pieces.
#include "schema/fields.h"
#include "world/body.h"
#include "world/edit.h"
#include "world/restore.h"
#include "world/shape.h"

#include <float.h>

// These are looser than what the core takes from a provider, to allow for rounding on the way.
#define STORED_ROTATION_TOLERANCE 0.02f ///< Of a rotation's squared length.
#define POSE_REACH (1.001f * SWI_BOUNDS)
#define PIECE_REACH (16 * SWI_BOUNDS) ///< A piece may lie wherever a map's cells can.

static bool is_between(float x, float low, float high)
{
    return x >= low && x <= high;
}

bool swi_is_rotation(sw_rot rotation)
{
    return fabsf(rotation.c * rotation.c + rotation.s * rotation.s - 1) < STORED_ROTATION_TOLERANCE;
}

bool swi_is_pose(const sw_world *world, sw_pose pose)
{
    return swg_is_within(pose.position, POSE_REACH * world->meter) &&
           swi_is_rotation(pose.rotation);
}

// Only what was sent can be obsolete. A free slot has no other flag, and all that it sent is.
static bool are_slot_flags_valid(uint32_t flags)
{
    return flags & SWI_ALIVE ? (flags & SWI_PROVIDER_FLAGS) != SWI_OBSOLETE
                             : flags == 0 || flags == SWI_PROVIDER_FLAGS;
}

// The provider has it, and will keep it.
static bool is_held(uint32_t flags)
{
    return (flags & SWI_PROVIDER_FLAGS) == SWI_SENT;
}

// What the walk from the bodies has found so far.
typedef struct census {
    uint32_t shapes, pieces;
    uint64_t points;
} census;

static bool count_points(const sw_world *world, swi_range range, census *found)
{
    found->points += range.count;
    return (uint64_t)range.first + range.count <= world->tables.points.count;
}

static bool has_right_point_count(const swi_piece *piece)
{
    uint32_t count = piece->points.count;
    if (piece->kind == SW_PRIMITIVE_POLYGON) {
        return count % 2 == 0 && count / 2 >= 3 && count / 2 <= SW_PRIMITIVE_MAX_POINTS;
    }
    return count == (piece->kind == SW_PRIMITIVE_EDGE ? 2 : 0);
}

static sw_result validate_piece(const sw_world *world, uint32_t id, uint32_t shape, census *found)
{
    const swi_piece *piece = swi_piece_at(world, id);
    float reach = PIECE_REACH * world->meter;
    SWI_VALIDATE(id, (piece->flags & SWI_ALIVE) && piece->shape == shape &&
                         piece->body == swi_shape_at(world, shape)->body);
    SWI_VALIDATE(id, piece->kind <= SW_PRIMITIVE_RING && has_right_point_count(piece) &&
                         count_points(world, piece->points, found));
    // A plane's `b` is its normal.
    SWI_VALIDATE(id, swg_is_within(piece->a, reach) && swg_is_within(piece->b, reach + 1) &&
                         is_between(piece->radius, 0, reach));
    SWI_VALIDATE(id, !is_held(piece->flags) || (is_held(swi_motion_at(world, piece->body)->flags) &&
                                                swi_is_solid(world, shape)));
    SWI_VALIDATE(id, !swg_is_unbounded(piece->kind) || swi_is_static(world, piece->body));
    SWI_VALIDATE(id, piece->kind != SW_PRIMITIVE_EDGE || !swi_is_dynamic(world, piece->body));
    // A corner past this could overflow the piece's box to NaN, which would hide others from
    // queries.
    for (uint32_t i = 0; i < piece->points.count; i++) {
        SWI_VALIDATE(id, swg_is_within(swi_points_at(world, piece->points)[i], SWG_ENDLESS));
    }
    found->pieces++;
    return SW_OK;
}

static sw_result validate_shape(const sw_world *world, uint32_t id, uint32_t body, census *found)
{
    const swi_shape *shape = swi_shape_at(world, id);
    uint32_t known = swi_schema_known_flags(&swi_shape_schema) | SWI_SHAPE_TOUCHES_ITSELF;
    SWI_VALIDATE(id, (shape->flags & ~known) == SWI_ALIVE && shape->body == body);
    SWI_VALIDATE(id, shape->type <= SW_GEOMETRY_HULL && count_points(world, shape->points, found));
    SWI_TRY(swi_schema_check(&swi_shape_schema, SWI_IN_RECORD, shape, world->meter));
    SWI_TRY(swi_check_shape_suits(shape->type, swi_body_type(world, body)));
    SWI_TRY(swi_require(world, SWI_SHAPE_NEEDS(shape), "this shape"));
    SWI_VALIDATE(id,
                 !swg_has_corners(shape->type) || shape->points.count <= SWG_MAX_POLYGON_POINTS);
    SWI_VALIDATE(id,
                 swg_has_corners(shape->type) ||
                     shape->points.count <= (swg_is_chain(shape->type) ? SWG_MAX_CHAIN_POINTS : 0));
    SWI_VALIDATE(id, !swi_is_shape_disabled(world, id) || swi_is_tile_kind(world, id) ||
                         shape->first_piece == SWI_NONE);
    SWI_VALIDATE(id, swi_list_is_valid(SWI_MEMBERS(swi_piece, world->tables.pieces, link),
                                       shape->first_piece));
    SWI_EACH_PIECE (world, id, piece) {
        SWI_TRY(validate_piece(world, piece, id, found));
    }
    found->shapes++;
    return SW_OK;
}

static bool are_sleep_flags_valid(const sw_world *world, uint32_t body)
{
    uint32_t flags = swi_motion_at(world, body)->flags;
    if (flags & SWI_BODY_SLEEP_UNSENT) {
        return swi_is_asleep(world, body) && swi_is_enabled(world, body) &&
               (swi_capabilities(world) & SW_CAP_SLEEP_CONTROL);
    }
    return !(flags & SWI_BODY_SLEEP_HELD) &&
           (!(flags & SWI_BODY_PUT_ASLEEP) || swi_is_asleep(world, body));
}

static sw_result validate_body(const sw_world *world, uint32_t id)
{
    const swi_motion *motion = swi_motion_at(world, id);
    const swi_body *body = swi_body_at(world, id);
    bool is_dynamic = swi_is_dynamic(world, id);
    bool has_mass = is_dynamic && !(motion->flags & SWI_BODY_MASS_DIRTY);
    SWI_VALIDATE(id,
                 is_dynamic ? !(motion->flags & SWI_BODY_KINEMATIC) : !swi_is_asleep(world, id));
    SWI_VALIDATE(id, swi_is_enabled(world, id) || !is_held(motion->flags));
    SWI_VALIDATE(id, are_sleep_flags_valid(world, id));
    SWI_VALIDATE(id, swi_is_pose(world, motion->pose) && swi_is_pose(world, motion->previous) &&
                         fabsf(body->angle) <= 2 * SWI_MAX_ANGLE);
    SWI_VALIDATE(id, swg_is_within(motion->velocity, SWI_DIVERGED_SPEED * world->meter) &&
                         fabsf(motion->angular_velocity) <= SWI_DIVERGED_SPEED);
    SWI_VALIDATE(id, is_between(body->mass.mass, has_mass ? SWI_MIN_MASS : 0, SWI_MAX_MASS) &&
                         body->mass.inertia >= 0 &&
                         swg_is_within(body->mass.center, PIECE_REACH * world->meter));
    return id < world->tables.traits.count
               ? swi_schema_check(&swi_body_schema, SWI_IN_RECORD, swi_traits_at(world, id),
                                  world->meter)
               : SW_OK;
}

static sw_result validate_shapes(const sw_world *world, uint32_t id, census *found)
{
    SWI_VALIDATE(id, swi_list_is_valid(SWI_MEMBERS(swi_shape, world->tables.shapes, link),
                                       swi_body_at(world, id)->first_shape));
    SWI_EACH_SHAPE (world, id, shape) {
        SWI_TRY(validate_shape(world, shape, id, found));
    }
    return SW_OK;
}

// What holds even of the shapes, pieces and points that no body has.
static sw_result validate_slots(const sw_world *world)
{
    const swi_tables *tables = &world->tables;
    for (uint32_t id = 0; id < tables->shapes.count; id++) {
        SWI_VALIDATE(id, swi_is_live_shape(world, id) || tables->shapes.items[id].flags == 0);
    }
    for (uint32_t id = 0; id < tables->pieces.count; id++) {
        SWI_VALIDATE(id, are_slot_flags_valid(tables->pieces.items[id].flags));
    }
    for (uint32_t i = 0; i < tables->points.count; i++) {
        SWI_VALIDATE(i, swg_is_within(tables->points.items[i], FLT_MAX));
    }
    return SW_OK;
}

// What the bodies that a restore kept hold: all that the outgoing world has, less the others'.
static census count_kept(const sw_world *world, const sw_world *old)
{
    census kept = {swi_shape_count(old), swi_piece_count(old),
                   old->tables.points.count - old->tables.dead_points};
    for (uint32_t body = 0; body < swi_body_slot_count(old); body++) {
        if (swi_restore_kept_body(world, body) || !swi_is_live_body(old, body)) {
            continue;
        }
        SWI_EACH_SHAPE (old, body, shape) {
            kept.shapes--;
            kept.points -= swi_shape_at(old, shape)->points.count;
            SWI_EACH_PIECE (old, shape, piece) {
                kept.pieces--;
                kept.points -= swi_piece_at(old, piece)->points.count;
            }
        }
    }
    return kept;
}

// `old` is the outgoing world of a restore, which is valid; or NULL, to check everything.
static sw_result validate_records(const sw_world *world, const sw_world *old)
{
    const swi_tables *tables = &world->tables;
    census found = old ? count_kept(world, old) : (census){0};
    for (uint32_t id = 0; id < tables->motions.count; id++) {
        SWI_VALIDATE(id, are_slot_flags_valid(tables->motions.items[id].flags));
        if (swi_is_live_body(world, id)) {
            SWI_TRY(validate_body(world, id));
            if (!old || !swi_restore_kept_body(world, id)) {
                SWI_TRY(validate_shapes(world, id, &found));
            }
        }
    }
    // So each live shape and piece is on its owner's list, and has been checked.
    SWI_VALIDATE(0,
                 found.shapes == tables->shape_ids.live && found.pieces == tables->piece_ids.live);
    SWI_VALIDATE(0, found.points + tables->dead_points == tables->points.count);
    for (uint32_t i = 0; i < world->awake.count; i++) {
        SWI_VALIDATE(i, world->awake.items[i] < tables->bodies.count);
    }
    return swi_restore_borrows_shapes(world) ? SW_OK : validate_slots(world);
}

sw_result swi_validate_restored(const sw_world *world)
{
    return validate_records(world, swi_outgoing(world));
}

sw_result swi_validate_tables(const sw_world *world)
{
    const swi_tables *tables = &world->tables;
    SWI_VALIDATE(0, tables->motions.count == tables->bodies.count);
    SWI_VALIDATE(0, swi_id_pool_is_valid(&tables->body_ids, swi_body_slots(world)));
    SWI_VALIDATE(0, swi_id_pool_is_valid(&tables->shape_ids, swi_shape_slots(world)));
    SWI_VALIDATE(0, swi_id_pool_is_valid(&tables->piece_ids, swi_piece_slots(world)));
    SWI_TRY(validate_records(world, NULL));

    swi_tables counted = {0};
    for (uint32_t id = 0; id < tables->bodies.count; id++) {
        uint32_t flags = tables->motions.items[id].flags, dirty = tables->bodies.items[id].dirty;
        swi_count_body(&counted, flags, true);
        SWI_VALIDATE(id, !(flags & SWI_BODY_VISITED));
        SWI_VALIDATE(id, !swi_body_must_be_sent(world, id) ||
                             swi_is_dirty(world, SWI_BODIES_TO_SEND, id));
        SWI_VALIDATE(id, !dirty || swi_any_body_is_dirty(world, dirty));
    }
    for (uint32_t id = 0; id < tables->shapes.count; id++) {
        swi_count_shape(&counted, tables->shapes.items[id].flags, true);
    }
    for (uint32_t id = 0; id < tables->pieces.count; id++) {
        SWI_VALIDATE(id, !swi_piece_must_be_sent(world, id) ||
                             swi_is_dirty(world, SWI_PIECES_TO_SEND, id));
    }
    SWI_VALIDATE(0, counted.bullet_count == tables->bullet_count);
    SWI_VALIDATE(0, counted.sleeper_count == tables->sleeper_count);
    SWI_VALIDATE(0, counted.own_force_count == tables->own_force_count);
    SWI_VALIDATE(0, counted.unsent_sleep_count == tables->unsent_sleep_count);
    SWI_VALIDATE(0, counted.platform_count == tables->platform_count);
    SWI_VALIDATE(0, counted.stay_count == tables->stay_count);
    SWI_VALIDATE(0, counted.trigger_count == tables->trigger_count);
    SWI_VALIDATE(0, counted.pre_solve_count == tables->pre_solve_count);
    return SW_OK;
}
