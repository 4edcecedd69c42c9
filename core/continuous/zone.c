// Finds a zone by proposing one, and testing that no static part meets the body's core boxes
// anywhere in it. A wide zone is tried first, and then a narrow one that follows the body's path.
#include "continuous/zone.h"

#include "continuous/guard.h"
#include "continuous/sweep.h"
#include "query/index.h"
#include "query/statics.h"
#include "world/body.h"

#define WIDE_STEPS 24.0f // How many moves like the last a wide zone has room for, in any direction.
#define NARROW_STEPS 6.0f // The same for a narrow one, straight ahead.
// What a narrow zone adds on all sides, for sliding and for turning, as shares of the core's inset.
// Together they are well under 1, so that a body which rests on a floor has one.
#define NARROW_SHIFT 0.3f
#define NARROW_SWING 0.3f

// Up to this reach of the cosine and sine, a point at radius r moves by less than 2·r times it: √2
// for the two together, and the rest for the arc between two poses.
#define MAX_TURN_REACH 0.25f
#define ANY_TURN 3.0f

// A body's core boxes, all together, measured from its origin.
typedef struct core {
    sw_aabb box; ///< At the body's present rotation.
    float disc;  ///< The half size of a box that serves at any rotation.
    float arm;   ///< To the furthest corner, or centre of a circle.
    float least_inset, most_inset;
} core;

static core core_of(const sw_world *world, uint32_t body, sw_rot rotation)
{
    core all = {{{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}, .least_inset = INFINITY};
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            if (!swi_is_solid_piece(world, piece)) {
                continue;
            }
            sw_primitive primitive;
            swi_piece_primitive(world, piece, &primitive);
            float inset = SWI_CORE_INSET * swg_inner_radius(&primitive);
            float arm = swg_furthest_point(&primitive, sw_v2(0, 0));
            sw_aabb box = swg_bounds(&primitive, (sw_pose){{0, 0}, rotation});
            all.box = swg_aabb_union(all.box, swg_aabb_grow(box, -inset));
            // A rotation may be longer than 1 by a hundredth.
            all.disc = swg_max(all.disc, 1.01f * arm + primitive.radius - inset);
            all.arm = swg_max(all.arm, arm);
            all.least_inset = swg_min(all.least_inset, inset);
            all.most_inset = swg_max(all.most_inset, inset);
        }
    }
    // It is the centre of mass that goes straight, and the origin swings round it.
    all.disc += 2 * swg_length(swi_body_mass(world, body).center);
    return all;
}

typedef struct room {
    const sw_world *world;
    sw_aabb box;
    float inset;
} room;

static bool is_outside(void *context, const swi_found *part)
{
    const room *r = context;
    sw_pose pose = swi_found_pose(r->world, part);
    if (part->primitive->kind == SW_PRIMITIVE_BOX && pose.rotation.s == 0) {
        return false;
    }
    // A slope's own bounds say little. Along a normal n the inset hides inset·(|n.x| + |n.y|) of
    // the piece, which is more than it may sink by.
    sw_primitive box = swg_box_primitive(r->box);
    swg_gap gap = swg_distance(part->primitive, pose, &box, swg_pose_at(sw_v2(0, 0)));
    return gap.distance > r->inset * (fabsf(gap.normal.x) + fabsf(gap.normal.y) - 1);
}

// Widens the zone's turn to any rotation, where that takes no more room.
static bool is_clear(const sw_world *world, const core *body, swi_zone *zone)
{
    sw_aabb box = swg_aabb_grow(body->box, 2 * body->arm * zone->turn);
    sw_aabb disc = swg_aabb_grow((sw_aabb){0}, body->disc);
    if (zone->turn > MAX_TURN_REACH || swg_aabb_encloses(box, disc)) {
        box = disc;
        zone->turn = ANY_TURN;
    }
    box = (sw_aabb){swg_sub(box.min, zone->reach), swg_add(box.max, zone->reach)};
    box = swg_aabb_shift(box, zone->middle.position);
    room r = {world, swi_pad_for_rounding(world, box, zone->middle.position), body->most_inset};
    return swi_visit_statics(world, r.box, is_outside, &r);
}

bool swi_find_zone(const sw_world *world, const sw_moved_body *move, swi_zone *out)
{
    core body = core_of(world, swi_handle_index(move->body.bits), move->pose.rotation);
    swi_zone wide = {move->pose, {INFINITY, INFINITY}, ANY_TURN, 0};
    if (body.least_inset == INFINITY) {
        *out = wide;
        return true;
    }
    sw_vec2 shift = swg_sub(move->pose.position, move->previous.position);
    float turn = swg_max_norm(sw_v2(move->pose.rotation.c - move->previous.rotation.c,
                                    move->pose.rotation.s - move->previous.rotation.s));

    float far = WIDE_STEPS * swg_max_norm(shift) + body.disc;
    wide.reach = sw_v2(far, far);
    if (is_clear(world, &body, &wide)) {
        *out = wide;
        return true;
    }

    float margin = NARROW_SHIFT * body.least_inset;
    swi_zone narrow = {
        {swg_add_scaled(move->previous.position, shift, NARROW_STEPS / 2), move->pose.rotation},
        {margin + fabsf(shift.x) * NARROW_STEPS / 2, margin + fabsf(shift.y) * NARROW_STEPS / 2},
        body.arm > 0 ? NARROW_STEPS * turn + NARROW_SWING * body.least_inset / (2 * body.arm)
                     : ANY_TURN,
        0};
    if (is_clear(world, &body, &narrow)) {
        *out = narrow;
        return true;
    }
    return false;
}
