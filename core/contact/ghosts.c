#include "contact/ghosts.h"

#include "contact/drops.h"
#include "contact/verdicts.h"
#include "query/footing.h"
#include "query/nearby.h"
#include "world/ignores.h"
#include "world/shape.h"

typedef struct moving_shape {
    const sw_world *world;
    uint32_t shape, body;
} moving_shape;

// A vetoed or one-way shape covers nothing for a mover that is passing through it.
static bool stops_body(const void *context, const swi_found *neighbor, swi_cover cover)
{
    const moving_shape *mover = context;
    const sw_world *world = mover->world;
    if (!swi_shapes_meet(world, neighbor->shape, mover->shape) ||
        swi_is_vetoed_at(world, neighbor->shape, mover->shape, neighbor->cell)) {
        return false;
    }
    return !(swi_shape_at(world, neighbor->shape)->flags & SW_SHAPE_ONE_WAY) ||
           (cover.depth <= SWI_ONE_WAY_DEPTH * world->meter &&
            swg_dot(cover.normal, swi_one_way_up(world, neighbor->shape)) >= SWI_ONE_WAY_FACING &&
            !swi_is_dropping(world, mover->body, neighbor->shape));
}

bool swi_is_ghost_strike(const sw_world *world, const swi_found *part, const swi_found *piece,
                         sw_pose pose, sw_vec2 travel, sw_vec2 normal)
{
    moving_shape mover = {world, piece->shape, piece->body};
    swi_meeting meeting = {world, part, piece->primitive, pose, normal, stops_body, &mover};
    return swi_is_static(world, part->body) && swi_contact_is_ghost(meeting, travel);
}

// `normal` points from the static piece to the moving one. It is kept apart so that the many
// contacts that never get here do not set up its stack frame.
__attribute__((noinline)) static bool is_ghost(const sw_world *world, uint32_t fixed,
                                               uint32_t moving, sw_vec2 normal, const sw_pose *pose)
{
    sw_primitive obstacle, mover;
    swi_found piece = swi_found_piece(world, moving, &mover);
    const swi_motion *motion = swi_motion_at(world, piece.body);
    sw_vec2 travel = swg_scale(motion->velocity, world->dt);
    pose = pose ? pose : &motion->pose;
    if (swi_is_on_lone_chain(world, swi_piece_at(world, fixed), &mover, *pose, travel)) {
        return false;
    }
    swi_found part = swi_found_piece(world, fixed, &obstacle);
    return swi_is_ghost_strike(world, &part, &piece, *pose, travel, normal);
}

bool swi_is_ghost_contact(const sw_world *world, uint32_t piece_a, uint32_t piece_b, sw_vec2 normal,
                          const sw_pose *poses)
{
    bool flipped = !swi_is_static(world, swi_piece_at(world, piece_a)->body);
    uint32_t fixed = flipped ? piece_b : piece_a, moving = flipped ? piece_a : piece_b;
    normal = flipped ? swg_neg(normal) : normal;
    return swi_is_static(world, swi_piece_at(world, fixed)->body) &&
           !swi_stays_on_face(world, swi_piece_at(world, fixed), swi_piece_at(world, moving),
                              normal) &&
           is_ghost(world, fixed, moving, normal, poses ? &poses[!flipped] : NULL);
}
