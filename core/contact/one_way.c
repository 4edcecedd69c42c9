// The one-way verdict. The platform is a piece of a one-way shape, and the rider is a piece that
// has a contact with it.
//
// The contact's normal alone is not enough: a body that jumps through a platform gets an upward
// normal once it is halfway, and would be popped out on top. So, as the one-sided platform in
// Box2D's samples does, the verdict looks at where the rider is. A new contact holds if:
// 1. its normal faces the shape's up;
// 2. the rider is not rising from the platform; and
// 3. the rider's lowest point over the platform is at most SWI_ONE_WAY_DEPTH under the top face,
//    now or a step earlier.
//
// A confirmed touch is held on looser terms, so that the verdict does not flicker.
#include "contact/one_way.h"

#include "contact/drops.h"
#include "contact/table.h"
#include "geometry/support.h"
#include "query/nearby.h"
#include "world/body.h"
#include "world/ignores.h"
#include "world/shape.h"

// In metres. Replaces SWI_ONE_WAY_DEPTH for a body that is on the shape already: under a load it
// rests deeper than it landed, and it must still be able to cross to the shape's next piece.
#define RESTING_DEPTH 0.05f
// In m/s. A body that rises more slowly is resting, with the solver's jitter.
#define RISING_SPEED 0.05f
// The least cosine between a confirmed touch's normal and up. At 87 degrees, a body can roll round
// a corner until it is nearly beside it.
#define HELD_FACING 0.05f

// The normal of the platform's upward side that is closest to the contact's `normal`. Depth is
// measured from a side even if the contact is at a corner, so a ball that meets a corner from
// beside the platform counts as below it.
static sw_vec2 landing_face(const sw_primitive *platform, sw_rot rotation, sw_vec2 up,
                            sw_vec2 normal)
{
    sw_vec2 best = normal;
    float likeness = -INFINITY;
    for (uint32_t i = 0; i < swg_face_count(platform); i++) {
        sw_vec2 face = swg_rotate(rotation, platform->normals[i]);
        if (swg_dot(face, up) >= SWI_ONE_WAY_FACING && swg_dot(face, normal) > likeness) {
            likeness = swg_dot(face, normal);
            best = face;
        }
    }
    return best;
}

typedef struct landing {
    const sw_world *world;
    const swi_found *platform, *rider;
    sw_vec2 face; ///< From landing_face().
} landing;

// The height over the platform's face of the lowest piece of the rider's body, with the platform at
// `base` and that body at `pose`. All pieces count, or a body whose feet are below the platform
// could land on its chest. A piece that hangs beside the platform does not.
static float clearance(const landing *at, sw_pose base, sw_pose pose)
{
    const sw_world *world = at->world;
    const sw_primitive *top = at->platform->primitive;
    sw_vec2 along = swg_perp(at->face);
    float least = swg_gap_along(top, base, at->rider->primitive, pose, at->face);
    SWI_EACH_SHAPE (world, at->rider->body, shape) {
        if (!swi_shapes_meet(world, at->platform->shape, shape)) {
            continue;
        }
        SWI_EACH_PIECE (world, shape, piece) {
            sw_primitive part;
            swi_piece_primitive(world, piece, &part);
            bool over = top->kind == SW_PRIMITIVE_PLANE ||
                        (swg_gap_along(top, base, &part, pose, along) < 0 &&
                         swg_gap_along(top, base, &part, pose, swg_neg(along)) < 0);
            if (over && swi_piece_is_simulated(world, piece)) {
                least = swg_min(least, swg_gap_along(top, base, &part, pose, at->face));
            }
        }
    }
    return least;
}

static bool is_rising(const landing *at)
{
    uint32_t base = at->platform->body, body = at->rider->body;
    sw_vec2 foot = swg_support(at->rider->primitive, swi_body_pose(at->world, body), sw_v2(0, 0),
                               swg_neg(at->face));
    sw_vec2 velocity = swg_sub(swi_point_velocity(at->world, body, foot),
                               swi_point_velocity(at->world, base, foot));
    return swg_dot(velocity, at->face) > RISING_SPEED * at->world->meter;
}

// What the rider's pair has a confirmed touch with.
typedef enum standing {
    APART,
    ON_SHAPE, ///< The platform's shape.
    ON_PIECE  ///< The platform itself, by this same rider.
} standing;

static standing find_standing(const sw_world *world, const swi_found *platform,
                              const swi_found *rider)
{
    uint32_t pair = swi_pair_find(world, platform->shape, rider->shape);
    if (pair == SWI_NONE) {
        return APART;
    }
    standing found = APART;
    int side = platform->body > rider->body;
    SWI_EACH_TOUCH (world->pairs, pair, id) {
        const swi_touch *touch = &world->pairs->touches.items[id];
        if ((touch->flags & SWI_TOUCH_CONFIRMED) && touch->shapes[side] == platform->shape) {
            if (platform->piece != SWI_NONE && touch->pieces[side] == platform->piece &&
                touch->pieces[!side] == rider->piece) {
                return ON_PIECE;
            }
            found = ON_SHAPE;
        }
    }
    return found;
}

typedef enum verdict {
    PASSES,
    HOLDS,
    HOLDS_IF_ABOVE ///< It depends on clearance(), for which the landing's face is set.
} verdict;

// The rules that do not depend on where the rider is. `normal` points from the platform to it.
static verdict judge(landing *at, sw_rot rotation, sw_vec2 normal, standing *out)
{
    const sw_world *world = at->world;
    sw_vec2 up = swi_one_way_up(world, at->platform->shape);
    if (swi_is_dropping(world, at->rider->body, at->platform->shape) ||
        swg_dot(normal, up) < HELD_FACING) {
        return PASSES;
    }
    *out = find_standing(world, at->platform, at->rider);
    if (*out == ON_PIECE) {
        return HOLDS;
    }
    if (swg_dot(normal, up) < SWI_ONE_WAY_FACING) {
        return PASSES;
    }
    at->face = landing_face(at->platform->primitive, rotation, up, normal);
    return at->platform->primitive->kind == SW_PRIMITIVE_RING ? HOLDS : HOLDS_IF_ABOVE;
}

static bool is_above(const landing *at, standing standing, sw_pose base, sw_pose pose)
{
    float depth = standing == APART ? SWI_ONE_WAY_DEPTH : RESTING_DEPTH;
    return clearance(at, base, pose) >= -depth * at->world->meter;
}

static bool is_one_way(const sw_world *world, uint32_t shape)
{
    return swi_shape_at(world, shape)->flags & SW_SHAPE_ONE_WAY;
}

static bool holds(const sw_world *world, uint32_t platform_piece, uint32_t rider_piece,
                  sw_vec2 normal)
{
    if (!is_one_way(world, swi_piece_at(world, platform_piece)->shape)) {
        return true;
    }
    sw_primitive top, foot;
    swi_found platform = swi_found_piece(world, platform_piece, &top);
    swi_found rider = swi_found_piece(world, rider_piece, &foot);
    landing at = {world, &platform, &rider, {0, 0}};
    sw_pose below = swi_body_pose(world, platform.body), above = swi_body_pose(world, rider.body);
    standing standing = APART;
    verdict verdict = judge(&at, below.rotation, normal, &standing);
    if (verdict != HOLDS_IF_ABOVE) {
        return verdict == HOLDS;
    }
    if (standing == APART && is_rising(&at)) {
        return false;
    }
    // A provider may first report a fast landing when it is deep, so the pose before counts too.
    return is_above(&at, standing, below, above) ||
           is_above(&at, standing, swi_previous_pose(world, platform.body),
                    swi_previous_pose(world, rider.body));
}

bool swi_keep_contact(const sw_world *world, uint32_t piece_a, uint32_t piece_b, sw_vec2 normal)
{
    return holds(world, piece_a, piece_b, normal) &&
           holds(world, piece_b, piece_a, swg_neg(normal));
}

bool swi_one_way_stops(const sw_world *world, const swi_found *platform, sw_pose base,
                       const swi_found *rider, sw_pose pose, sw_vec2 normal)
{
    if (!is_one_way(world, platform->shape)) {
        return true;
    }
    landing at = {world, platform, rider, {0, 0}};
    standing standing = APART;
    verdict verdict = judge(&at, base.rotation, normal, &standing);
    return verdict == HOLDS_IF_ABOVE ? is_above(&at, standing, base, pose) : verdict == HOLDS;
}

bool swi_has_sunk_through(const sw_world *world, const swi_touch *touch)
{
    const swi_shape *shape_a = swi_shape_at(world, touch->shapes[0]),
                    *shape_b = swi_shape_at(world, touch->shapes[1]);
    if (!((shape_a->flags | shape_b->flags) & SW_SHAPE_ONE_WAY) ||
        (touch->flags & SWI_TOUCH_CHARACTER)) {
        return false;
    }
    assert(!swi_touch_is_obsolete(world, touch));
    uint32_t a = shape_a->body, b = shape_b->body;
    float deepest = -RESTING_DEPTH * world->meter;
    if (touch->flags & SWI_TOUCH_CARRIED) {
        swi_contact contact;
        return swi_is_dropping(world, a, touch->shapes[1]) ||
               swi_is_dropping(world, b, touch->shapes[0]) ||
               (swi_shapes_nearest(world, touch->shapes[0], touch->shapes[1], 0, &contact) &&
                contact.separation < deepest);
    }
    sw_primitive first, second;
    swi_piece_primitive(world, touch->pieces[0], &first);
    swi_piece_primitive(world, touch->pieces[1], &second);
    return swg_distance(&first, swi_body_pose(world, a), &second, swi_body_pose(world, b))
               .distance < deepest;
}
