// A body's leeway is all the poses that keep its core boxes within one room. The room is found by
// starting with a large box round the body, and cutting it back from each static part in it.
#include "continuous/leeway.h"

#include "continuous/guard.h"
#include "continuous/sweep.h"
#include "query/index.h"
#include "query/statics.h"
#include "world/body.h"

// In metres: the range of swi_rooms' `reach`.
#define LEAST_REACH 0.05f
#define MOST_REACH 64.0f

// Beside a slope a room cannot be cut square. It is then tried with space for this many moves like
// the last in any direction, and else for a few of them straight ahead.
#define WIDE_MOVES 24.0f
#define NARROW_MOVES 6.0f

// What a body that cannot have every rotation is allowed on top of its own turning, and likewise
// for sliding, as shares of the core's inset. Together they are well under 1, so that it may rest
// on a floor.
#define SPARE_SWING 0.3f
#define SPARE_SHIFT 0.3f

// A leeway that is no longer than this many moves is hardly worth its search.
#define CRAMPED_MOVES 10.0f

enum {
    MOST_PARTS = 24,    // A search that meets more than this has looked too far.
    CRAMPED_STEPS = 16, // How often a body that has no such leeway looks for one.
};

// Up to this reach of the cosine and sine, a point at radius r moves by less than 2·r times it: √2
// for the two together, and the rest for the arc between two poses.
#define MAX_TURN_REACH 0.25f

// A body's core boxes, all together, measured from its origin.
typedef struct core {
    sw_aabb box; ///< At the body's present rotation.
    float disc;  ///< The half size of a box that serves at any rotation.
    float arm;   ///< To the furthest corner, centre of a circle or centre of mass.
    float least_inset, most_inset;
    float reach; ///< How far from them it is worth looking.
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
    float offset = swg_length(swi_body_mass(world, body).center);
    all.disc += 2 * offset;
    all.arm = swg_max(all.arm, offset);
    return all;
}

typedef struct search {
    const sw_world *world;
    sw_aabb needed;   ///< The room must hold this.
    sw_aabb tries[2]; ///< What to settle for beside a slope: the wide box, and the narrow one.
    sw_aabb room;
    float inset;
    uint32_t parts;
    bool is_square; ///< No part's bounds reach into the room.
} search;

static float area_of(sw_aabb box)
{
    return (box.max.x - box.min.x) * (box.max.y - box.min.y);
}

static sw_aabb intersection(sw_aabb a, sw_aabb b)
{
    return (sw_aabb){{swg_max(a.min.x, b.min.x), swg_max(a.min.y, b.min.y)},
                     {swg_min(a.max.x, b.max.x), swg_min(a.max.y, b.max.y)}};
}

// Cuts off the side that loses least. Returns false if every cut would take some of what is needed.
static bool cut_square(search *s, sw_aabb part)
{
    sw_aabb cuts[] = {s->room, s->room, s->room, s->room};
    cuts[0].min.x = part.max.x;
    cuts[1].min.y = part.max.y;
    cuts[2].max.x = part.min.x;
    cuts[3].max.y = part.min.y;
    float largest = -1;
    for (size_t i = 0; i < SWI_LENGTH(cuts); i++) {
        if (swg_aabb_encloses(cuts[i], s->needed) && area_of(cuts[i]) > largest) {
            largest = area_of(cuts[i]);
            s->room = cuts[i];
        }
    }
    return largest >= 0;
}

// Along a normal n, the inset hides inset·(|n.x| + |n.y|) of a piece, which is more than it may
// sink.
static bool is_clear_of(const search *s, const swi_found *part, sw_aabb box)
{
    sw_primitive room = swg_box_primitive(box);
    swg_gap gap = swg_distance(part->primitive, swi_found_pose(s->world, part), &room,
                               swg_pose_at(sw_v2(0, 0)));
    return gap.distance > s->inset * (fabsf(gap.normal.x) + fabsf(gap.normal.y) - 1);
}

static bool cut_back(void *context, const swi_found *part, const sw_aabb *bounds)
{
    search *s = context;
    if (++s->parts > MOST_PARTS) {
        return false;
    }
    if (!swg_aabb_overlap(*bounds, s->room) || cut_square(s, *bounds)) {
        return true;
    }
    for (size_t i = 0; i < SWI_LENGTH(s->tries); i++) {
        s->room = intersection(s->room, s->tries[i]);
        if (is_clear_of(s, part, s->room)) {
            s->is_square = false;
            return true;
        }
    }
    return false;
}

// `shift` is the body's last move.
static bool find_room(const sw_world *world, swi_rooms *rooms, const core *body, sw_aabb needed,
                      sw_vec2 shift, sw_aabb *out)
{
    if (rooms->has_last && swg_aabb_encloses(rooms->last, needed)) {
        *out = rooms->last;
        return true;
    }
    rooms->reach = swg_clamp(rooms->reach, LEAST_REACH, MOST_REACH);
    float reach = rooms->reach * world->meter;
    sw_aabb ahead = swg_aabb_shift(needed, swg_scale(shift, NARROW_MOVES));
    search s = {
        .world = world,
        .needed = needed,
        .tries = {swg_aabb_grow(needed, WIDE_MOVES * swg_max_norm(shift) + body->disc),
                  swg_aabb_grow(swg_aabb_union(needed, ahead), SPARE_SHIFT * body->least_inset)},
        .room = swg_aabb_grow(needed, swg_min(reach, body->reach)),
        .inset = body->most_inset,
        .is_square = true};
    bool found = swi_visit_bounded_statics(world, s.room, cut_back, &s);
    if (s.parts > MOST_PARTS) {
        rooms->reach = swg_min(reach, body->reach) / (2 * world->meter);
    } else if (s.parts < MOST_PARTS / 3 && reach <= body->reach) {
        rooms->reach *= 1.25f;
    }
    // Beside a slope, how near a room may come depends on the body.
    if (found && s.is_square) {
        rooms->last = s.room;
        rooms->has_last = true;
    }
    *out = s.room;
    return found;
}

// `box` holds the core at any rotation of the leeway, measured from the body's origin.
static bool find_positions(const sw_world *world, swi_rooms *rooms, const core *body, sw_aabb box,
                           const sw_moved_body *move, swi_leeway *leeway)
{
    sw_vec2 from = move->previous.position, to = move->pose.position;
    // Positions near the far side of the room are rounded more coarsely than these.
    sw_vec2 furthest = {swg_max_norm(to) + 2 * MOST_REACH * world->meter, 0};
    box = swi_pad_for_rounding(world, box, swg_scale(furthest, 2));
    sw_aabb path = swg_aabb_between(from, to), room;
    sw_aabb needed = {swg_add(path.min, box.min), swg_add(path.max, box.max)};
    if (!find_room(world, rooms, body, needed, swg_sub(to, from), &room)) {
        return false;
    }
    leeway->min.position = swg_sub(room.min, box.min);
    leeway->max.position = swg_sub(room.max, box.max);
    return true;
}

bool swi_find_leeway(const sw_world *world, swi_rooms *rooms, const sw_moved_body *move,
                     swi_leeway *leeway)
{
    uint32_t id = swi_handle_index(move->body.bits);
    sw_vec2 sides = swg_sub(leeway->max.position, leeway->min.position);
    float had = swg_max(swg_max(sides.x, sides.y), 0);
    float shift = swg_max_norm(swg_sub(move->pose.position, move->previous.position));
    // A body that had little room, as on a slope, will have little now. A search costs as much as
    // guarding several moves, so it gets one only now and then, and not a wide one. Once it is in
    // the open, each search gives it some times more.
    if (had <= CRAMPED_MOVES * shift && (world->step + id) % CRAMPED_STEPS != 0) {
        return false;
    }
    sw_rot now = move->pose.rotation, before = move->previous.rotation;
    core body = core_of(world, id, now);
    body.reach = 2 * had + NARROW_MOVES * shift + body.most_inset;
    *leeway = (swi_leeway){{{-INFINITY, -INFINITY}, {-2, -2}}, {{INFINITY, INFINITY}, {2, 2}}};
    if (body.least_inset == INFINITY ||
        find_positions(world, rooms, &body, swg_aabb_grow((sw_aabb){0}, body.disc), move, leeway)) {
        return true;
    }
    float turn = NARROW_MOVES * swg_max_norm(sw_v2(now.c - before.c, now.s - before.s)) +
                 SPARE_SWING * body.least_inset / (2 * body.arm);
    // A blade may have made whole turns between two like rotations.
    if (!(turn <= MAX_TURN_REACH) || swi_is_blade(world, id)) {
        return false;
    }
    leeway->min.rotation = (sw_rot){now.c - turn, now.s - turn};
    leeway->max.rotation = (sw_rot){now.c + turn, now.s + turn};
    return find_positions(world, rooms, &body, swg_aabb_grow(body.box, 2 * body.arm * turn), move,
                          leeway);
}
