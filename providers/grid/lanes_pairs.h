// The kernel that turns pairs of shapes into contacts; narrow.c has the method. lanes_balls.h does
// the same with less work, for balls alone.
#ifndef GRID_LANES_PAIRS_H
#define GRID_LANES_PAIRS_H

#include "contacts.h"
#include "lanes_bodies.h"
#include "lanes_hulls.h"
#include "shapes.h"

// Metres. Nearer the origin, a position's remainder is under 8 µm, and is not worth a cache miss.
#define FAR_COORDINATE 256.0f

// Metres. A bouncy pair is moved on until it is this near its impact, but at most MAX_MOVES times.
#define IMPACT_TOLERANCE (GRID_LINEAR_SLOP / 20)
#define MAX_MOVES 3U

// ---- Shared with lanes_balls.h ----

// As grid_offset_between(), but bodies at one place get a small offset; see GRID_NUDGE.
LANE_FN simd_vec2 offset_between(const grid_state *state, const simd_body *a, const simd_body *b,
                                 const simd_shape *shape_a, const simd_shape *shape_b)
{
    simd_vec2 offset = {b->x - a->x, b->y - a->y};
    simd_mask is_far = simd_max(simd_max(simd_abs(a->x), simd_abs(a->y)),
                                simd_max(simd_abs(b->x), simd_abs(b->y))) > FAR_COORDINATE;
    if (simd_bitmask(is_far)) {
        simd_vec2 of_a = gather_vec2(state->remainders.items, offsets_of(shape_a->body, 1).at);
        simd_vec2 of_b = gather_vec2(state->remainders.items, offsets_of(shape_b->body, 1).at);
        offset = vec_select(is_far, vec_add(offset, vec_sub(of_b, of_a)), offset);
    }
    simd_mask coincident = (offset.x == 0.0f) & (offset.y == 0.0f);
    if (__builtin_expect(simd_bitmask(coincident) != 0, 0)) {
        simd_vec2 nudge = {
            TO_FLOATS((simd_mask)GRID_NUDGE(shape_a->id, shape_b->id, GRID_NUDGE_X)),
            TO_FLOATS((simd_mask)GRID_NUDGE(shape_a->id, shape_b->id, GRID_NUDGE_Y))};
        offset = vec_select(coincident, vec_scale(nudge, splat(GRID_NUDGE_SCALE)), offset);
    }
    return offset;
}

LANE_FN simd_vec2 travel_of(const simd_body *body, float dt)
{
    return (simd_vec2){body->velocity.x * dt, body->velocity.y * dt};
}

// Whether a pair that is `gap` apart, and closes by `closing` in this step, is moved on to its
// impact. A bounce shows any error in the normal, so it is predicted across even the smallest gap.
LANE_FN simd_mask will_meet(simd_float gap, simd_float closing, simd_float restitution)
{
    simd_mask is_apart = gap > simd_select(restitution > 0.0f, splat(0), splat(GRID_LINEAR_SLOP));
    return is_apart & (closing > simd_max(gap, splat(GRID_LINEAR_SLOP)));
}

// As grid_are_uneven().
LANE_FN simd_mask are_uneven(const simd_body *a, const simd_body *b)
{
    simd_float low = simd_min(a->inverse_mass, b->inverse_mass);
    return (low > 0.0f) & (simd_max(a->inverse_mass, b->inverse_mass) >= GRID_UNEVEN_RATIO * low);
}

// A grid_contact and its angular part in each lane, less what is known only later.
typedef struct simd_contact {
    simd_uint flags;
    simd_vec2 normal, point;
    simd_float separation, restitution;
    simd_quad arms, tangent_arms, second;
} simd_contact;

// Appends the contacts of the lanes in `bits` to `found` at `out`, and returns the index after
// them. The other lanes all write to that index, which takes no branch.
LANE_FN uint32_t append_contacts(const grid_contacts *found, uint32_t out, uint32_t bits,
                                 const simd_shape *a, const simd_shape *b, const simd_contact *c)
{
    uint32_t end = out + (uint32_t)__builtin_popcount(bits);
    assert(end < grid_min(found->all.capacity, found->angulars.capacity));
    simd_uint indices =
        simd_select_uint(simd_mask_of(bits), out + count_bits_below(bits), splat_uint(end));
    const simd_float zero = splat(0);
    offsets to = offsets_of(indices, UNITS(grid_contact));
    grid_contact *contacts = found->all.items;
    scatter(QUAD_AT(contacts, grid_contact, shape_a), to.at,
            (simd_quad){as_float(a->id), as_float(b->id), as_float(a->generation + b->generation),
                        as_float(c->flags)});
    scatter(QUAD_AT(contacts, grid_contact, body_a), to.at,
            (simd_quad){as_float(a->body), as_float(b->body), as_float(splat_uint(SW_NO_ID)),
                        as_float(GRID_HASH(a->id, b->id))});
    scatter(QUAD_AT(contacts, grid_contact, normal), to.at,
            (simd_quad){c->normal.x, c->normal.y, c->separation, zero});
    scatter(QUAD_AT(contacts, grid_contact, point), to.at,
            (simd_quad){c->point.x, c->point.y, c->restitution, zero});
    if (simd_bitmask(has_all(c->flags, GRID_CONTACT_ANGULAR))) {
        grid_contact_angular *angulars = found->angulars.items;
        to = offsets_of(indices, UNITS(grid_contact_angular));
        scatter(QUAD_AT(angulars, grid_contact_angular, arm_a), to.at, c->arms);
        scatter(QUAD_AT(angulars, grid_contact_angular, tangent_arm_a), to.at, c->tangent_arms);
        scatter(QUAD_AT(angulars, grid_contact_angular, second), to.at, c->second);
    }
    return end;
}

// ---- Manifolds ----

// WIDTH pairs while they are collided.
typedef struct simd_pair {
    simd_shape a, b;
    simd_body body_a, body_b;
    simd_mask is_wanted;
    simd_float friction, restitution;
    simd_vec2 center_a, center_b; ///< Of each shape, from its body's origin.
    simd_vec2 motion;             ///< Of B in this step, as A sees it.
    simd_float margin;            ///< No point further apart than this can matter.
    simd_hull *hulls;

    simd_manifold manifold;
    simd_vec2 offset;    ///< Of B's origin from A's, where the manifold was taken.
    simd_float fraction; ///< Of the step that had passed by then.
    simd_float gap;      ///< At the start of the step.
} simd_pair;

// What the scalar code reads and writes. It is a copy, so that the rest can stay in registers.
typedef struct slow_pair {
    simd_uint a, b;
    simd_vec2 offset, center_a;
    simd_float margin;
    simd_manifold manifold;
} slow_pair;

// Collides the lanes in `bits` by the geometry library, one at a time.
static void collide_slowly(const grid_state *state, uint32_t bits, slow_pair *p)
{
    for (; bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        swg_manifold found = grid_collide(
            state, &state->shapes.items[LANE(p->a, lane)], &state->shapes.items[LANE(p->b, lane)],
            sw_v2(LANE(p->offset.x, lane), LANE(p->offset.y, lane)), LANE(p->margin, lane));
        LANE(p->manifold.normal.x, lane) = found.normal.x;
        LANE(p->manifold.normal.y, lane) = found.normal.y;
        for (uint32_t i = 0; i < 2; i++) {
            simd_point *point = i ? &p->manifold.second : &p->manifold.first;
            LANE(point->at.x, lane) = found.points[i].offset.x - LANE(p->center_a.x, lane);
            LANE(point->at.y, lane) = found.points[i].offset.y - LANE(p->center_a.y, lane);
            LANE(point->separation, lane) = i < found.count ? found.points[i].separation : INFINITY;
        }
    }
}

// A plane or a ring is no hull. An edge is one while it is met on its front face; at its ends and
// from behind, its neighbours have a say. Such lanes go to the geometry library.
LANE_FN simd_manifold collide_any(const grid_state *state, const simd_pair *p, simd_vec2 offset,
                                  simd_vec2 between, simd_mask lanes)
{
    simd_facing facing = face_hulls(&p->a, &p->hulls[0], &p->b, &p->hulls[1], between);
    simd_mask on_face, on_corners;
    simd_manifold manifold = collide_hulls(&facing, &on_face, &on_corners);
    simd_mask is_settled = on_face | on_corners;
    simd_mask kind_a = (simd_mask)p->a.kind;
    simd_mask kind_b = (simd_mask)p->b.kind;
    simd_mask both_plain = (kind_a < SW_PRIMITIVE_EDGE) & (kind_b < SW_PRIMITIVE_EDGE);
    if (simd_bitmask(simd_not(both_plain))) {
        simd_vec2 front =
            vec_select(facing.is_flipped, p->hulls[1].normals[0], p->hulls[0].normals[0]);
        simd_mask on_front = on_face & (vec_dot(facing.face.normal, front) > 0.0f) &
                             ((simd_mask)simd_select_uint(facing.is_flipped, p->a.kind, p->b.kind) <
                              SW_PRIMITIVE_EDGE);
        is_settled &= (kind_a <= SW_PRIMITIVE_EDGE) & (kind_b <= SW_PRIMITIVE_EDGE) &
                      (both_plain | on_front | (min_separation(&manifold) > p->margin));
    }
    uint32_t unsettled = simd_bitmask(lanes & simd_not(is_settled));
    if (unsettled) {
        slow_pair slow = {p->a.id, p->b.id, offset, p->center_a, p->margin, manifold};
        collide_slowly(state, unsettled, &slow);
        return slow.manifold;
    }
    return manifold;
}

// The manifold with B's origin at `offset`. It need be right only in `lanes`.
LANE_FN simd_manifold manifold_at(const grid_state *state, const simd_pair *p, uint32_t pairing,
                                  simd_vec2 offset, simd_mask lanes)
{
    simd_vec2 between = vec_sub(vec_add(offset, p->center_b), p->center_a);
    if (pairing == GRID_PAIRING_ROUND) {
        return collide_round(&p->a, &p->b, between);
    }
    if (pairing == GRID_PAIRING_BOXES) {
        return collide_boxes(&p->a, &p->b, between);
    }
    return collide_any(state, p, offset, between, lanes);
}

// Moves the closing pairs in `lanes` on, and collides them there. A curved surface falls away, so
// one move comes short. That matters only to a bounce.
LANE_FN void move_to_impact(const grid_state *state, simd_pair *p, uint32_t pairing,
                            simd_mask lanes)
{
    for (uint32_t moves = 0; moves < MAX_MOVES && simd_bitmask(lanes); moves++) {
        simd_float move = simd_select(
            lanes, min_separation(&p->manifold) / -vec_dot(p->motion, p->manifold.normal),
            splat(0));
        simd_vec2 offset = vec_add_scaled(p->offset, p->motion, move);
        simd_manifold later = manifold_at(state, p, pairing, offset, lanes);
        simd_float gap = min_separation(&later);
        lanes &= gap <= p->margin;
        p->manifold = select_manifold(lanes, later, p->manifold);
        p->offset = vec_select(lanes, offset, p->offset);
        p->fraction = simd_select(lanes, p->fraction + move, p->fraction);
        lanes &= (p->restitution > 0.0f) & (gap > IMPACT_TOLERANCE) &
                 (-vec_dot(p->motion, later.normal) * (1.0f - p->fraction) > gap);
    }
}

// Whether a sweep will find the body's impact with the other better than a contact across `gap`.
// The core sweeps a bullet against everything. A ball that looks far ahead would get a contact with
// every static shape in its line, and could meet the plane of one after another had turned it away.
LANE_FN simd_mask is_left_to_sweep(const simd_body *body, const simd_body *other, simd_float gap)
{
    return has_all(body->flags, GRID_BODY_BULLET) |
           (has_all(body->flags, GRID_BODY_BOUNCY_BALL) &
            ((other->flags & (GRID_BODY_DYNAMIC | GRID_BODY_KINEMATIC)) == 0) &
            (gap > body->min_extent + GRID_SPECULATIVE_DISTANCE));
}

// Returns the pairs that get a contact: those within the speculative distance, or that will meet.
LANE_FN simd_mask find_manifold(const grid_state *state, simd_pair *p, uint32_t pairing)
{
    p->manifold = manifold_at(state, p, pairing, p->offset, p->is_wanted);
    p->gap = min_separation(&p->manifold);
    p->fraction = splat(0);
    simd_mask is_near = p->gap <= GRID_SPECULATIVE_DISTANCE;
    simd_mask meets =
        p->is_wanted & will_meet(p->gap, -vec_dot(p->motion, p->manifold.normal), p->restitution);
    if (simd_bitmask(meets)) {
        move_to_impact(state, p, pairing, meets);
        simd_float closing = -vec_dot(p->motion, p->manifold.normal);
        is_near |= (p->fraction > 0.0f) &
                   (min_separation(&p->manifold) + closing * p->fraction < closing) &
                   simd_not(is_left_to_sweep(&p->body_a, &p->body_b, p->gap) |
                            is_left_to_sweep(&p->body_b, &p->body_a, p->gap));
    }
    return p->is_wanted & is_near;
}

// ---- Contacts ----

// As grid_is_active().
LANE_FN simd_mask is_active(const simd_body *body)
{
    simd_quad v = body->velocity;
    return has_all(body->flags, GRID_BODY_AWAKE) & (has_all(body->flags, GRID_BODY_DYNAMIC) |
                                                    (v.x != 0.0f) | (v.y != 0.0f) | (v.z != 0.0f));
}

// The flags that a body gives to a contact as its A, or with a `shift` of 1 as its B.
LANE_FN simd_uint side_flags(const simd_body *body, int shift)
{
    simd_mask is_asleep =
        (body->flags & (GRID_BODY_DYNAMIC | GRID_BODY_AWAKE)) == GRID_BODY_DYNAMIC;
    return flag_if(has_all(body->flags, GRID_BODY_DYNAMIC),
                   (uint32_t)(GRID_CONTACT_DYNAMIC_A | GRID_CONTACT_MOVES_A) << shift) |
           flag_if(is_active(body), (uint32_t)GRID_CONTACT_MOVES_A << shift) |
           flag_if(is_asleep, GRID_CONTACT_HAS_SLEEPER);
}

LANE_FN simd_uint flags_of(const grid_world *world, const simd_pair *p, simd_float closed_gap)
{
    simd_mask a_is_dynamic = has_all(p->body_a.flags, GRID_BODY_DYNAMIC);
    simd_mask is_sleepy = (a_is_dynamic & may_sleep(world, &p->body_a)) |
                          (simd_not(a_is_dynamic) & may_sleep(world, &p->body_b));
    return side_flags(&p->body_a, 0) | side_flags(&p->body_b, 1) |
           flag_if(are_uneven(&p->body_a, &p->body_b), GRID_CONTACT_UNEVEN) |
           flag_if(p->gap <= GRID_LINEAR_SLOP, GRID_CONTACT_TOUCHING) |
           flag_if(closed_gap != 0.0f, GRID_CONTACT_PREDICTED) |
           flag_if(p->restitution > 0.0f, GRID_CONTACT_BOUNCY) |
           flag_if(has_all(p->a.flags | p->b.flags, SW_SHAPE_ONE_WAY), GRID_CONTACT_ONE_WAY) |
           flag_if(is_sleepy, GRID_CONTACT_MAY_SLEEP);
}

// Whether the normal impulse has an arm on this body. A circle's normal passes through its centre.
// If that is the centre of mass, rounding must not give it an arm.
LANE_FN simd_mask has_arm(const simd_shape *shape, const simd_body *body)
{
    return ((body->inverse_inertia > 0.0f) | (body->velocity.z != 0.0f)) &
           ((shape->kind != SW_PRIMITIVE_CIRCLE) | (shape->center.x != body->center_x) |
            (shape->center.y != body->center_y));
}

// From the shape's centre to its body's centre of mass.
LANE_FN simd_vec2 to_center_of_mass(const simd_shape *shape, const simd_body *body)
{
    return vec_rotate(shape->rotation,
                      vec_sub((simd_vec2){body->center_x, body->center_y}, shape->center));
}

// Puts the points in order along the tangent. Where one is past the margin, the other becomes both.
// Returns the lanes that keep two.
LANE_FN simd_mask order_points(simd_manifold *m, simd_float margin)
{
    simd_mask has_first = m->first.separation <= margin;
    simd_mask has_second = m->second.separation <= margin;
    simd_mask is_reversed = vec_cross(vec_sub(m->second.at, m->first.at), m->normal) < 0.0f;
    simd_point first =
        select_point(has_second & (is_reversed | simd_not(has_first)), m->second, m->first);
    m->second = select_point(has_first & (is_reversed | simd_not(has_second)), m->first, m->second);
    m->first = first;
    return has_first & has_second;
}

// If neither body has an arm, the nearer point stands for both.
LANE_FN simd_contact make_contact(const grid_world *world, const simd_pair *p)
{
    const simd_float zero = splat(0);
    simd_manifold m = p->manifold;
    simd_mask arm_a = has_arm(&p->a, &p->body_a);
    simd_mask arm_b = has_arm(&p->b, &p->body_b);
    simd_mask two = order_points(&m, p->margin) & (arm_a | arm_b);
    simd_float closed_gap = -vec_dot(p->motion, m.normal) * p->fraction;
    simd_vec2 middle = vec_scale(vec_add(m.first.at, m.second.at), splat(0.5f));
    simd_vec2 mass_a = to_center_of_mass(&p->a, &p->body_a);
    simd_vec2 mass_b = vec_add(vec_sub(vec_add(p->offset, p->center_b), p->center_a),
                               to_center_of_mass(&p->b, &p->body_b));
    simd_vec2 from_origin =
        vec_add_scaled(vec_add(p->center_a, middle), travel_of(&p->body_a, world->dt), p->fraction);
    // The tangent is the normal turned a quarter, so a tangent arm cross(r, tangent) is r·normal.
    return (simd_contact){
        flags_of(world, p, closed_gap) | flag_if(two, GRID_CONTACT_TWO_POINTS) |
            flag_if(arm_a | arm_b | (p->friction > 0.0f), GRID_CONTACT_ANGULAR),
        m.normal,
        {p->body_a.x + from_origin.x, p->body_a.y + from_origin.y},
        simd_select(two, m.first.separation, min_separation(&m)) + closed_gap,
        p->restitution,
        {zero_unless(arm_a, vec_cross(vec_sub(m.first.at, mass_a), m.normal)),
         zero_unless(arm_b, vec_cross(vec_sub(m.first.at, mass_b), m.normal)), p->friction,
         p->a.surface_speed + p->b.surface_speed},
        {vec_dot(vec_sub(middle, mass_a), m.normal), vec_dot(vec_sub(middle, mass_b), m.normal),
         zero, zero},
        {zero_unless(two & arm_a, vec_cross(vec_sub(m.second.at, mass_a), m.normal)),
         zero_unless(two & arm_b, vec_cross(vec_sub(m.second.at, mass_b), m.normal)),
         zero_unless(two, m.second.separation + closed_gap), zero}};
}

// ---- Pairs ----

// As grid_mix_of().
LANE_FN void mix_materials(const grid_state *state, simd_pair *p)
{
    p->friction = p->a.sqrt_friction * p->b.sqrt_friction;
    p->restitution = simd_max(p->a.restitution, p->b.restitution);
    simd_mask has_rules = ((p->a.flags | p->b.flags) & GRID_SHAPE_RULES) != 0;
    if (__builtin_expect(simd_bitmask(has_rules) != 0, 0)) {
        offsets a = offsets_of(p->a.id, 1);
        offsets b = offsets_of(p->b.id, 1);
        float frictions[WIDTH], restitutions[WIDTH];
        for (uint32_t lane = 0; lane < WIDTH; lane++) {
            grid_mix mix =
                grid_mix_of(&state->shapes.items[a.at[lane]], &state->shapes.items[b.at[lane]]);
            frictions[lane] = mix.friction;
            restitutions[lane] = mix.restitution;
        }
        p->friction = load(frictions);
        p->restitution = load(restitutions);
    }
}

LANE_FN void load_side(const grid_state *state, simd_uint ids, simd_shape *shape, simd_body *body)
{
    gather_shapes(state->shapes.items, ids, shape);
    *body = gather_bodies(state->bodies.items, offsets_of(shape->body, UNITS(grid_body)).at);
    shape->rotation = (simd_vec2){body->c, body->s};
}

// The shape with the lower id becomes A.
LANE_FN void load_sides(const grid_state *state, const grid_pair_list *list, uint32_t first,
                        simd_pair *p)
{
    simd_uint one = load_from(list->a, first, list->count);
    simd_uint other = load_from(list->b, first, list->count);
    simd_uint lower = simd_select_uint((simd_mask)one < (simd_mask)other, one, other);
    load_side(state, lower, &p->a, &p->body_a);
    load_side(state, one ^ other ^ lower, &p->b, &p->body_b);
}

LANE_FN void load_pairs(const grid_world *world, const grid_pair_list *list, uint32_t first,
                        bool waking, simd_pair *p)
{
    const grid_state *state = &world->state;
    load_sides(state, list, first, p);
    simd_mask any_active = is_active(&p->body_a) | is_active(&p->body_b);
    p->is_wanted = has_all(p->body_a.flags | p->body_b.flags, GRID_BODY_DYNAMIC) &
                   (waking ? simd_not(any_active) : any_active);
    mix_materials(state, p);
    p->center_a = vec_rotate(p->a.rotation, p->a.center);
    p->center_b = vec_rotate(p->b.rotation, p->b.center);
    p->motion = vec_sub(travel_of(&p->body_b, world->dt), travel_of(&p->body_a, world->dt));
    p->margin = GRID_SPECULATIVE_DISTANCE + simd_abs(p->motion.x) + simd_abs(p->motion.y);
    p->offset = offset_between(state, &p->body_a, &p->body_b, &p->a, &p->b);
}

// Inlined with a constant pairing, so that each compiles without the others' code.
LANE_FN uint32_t collide_pairs_as(const grid_world *world, const grid_pair_list *list,
                                  uint32_t pairing, bool waking, uint32_t out)
{
    const grid_contacts found = world->found;
    simd_hull hulls[2];
    for (uint32_t i = 0; i < list->count; i += WIDTH) {
        simd_pair p;
        load_pairs(world, list, i, waking, &p);
        p.hulls = hulls;
        if (pairing == GRID_PAIRING_HULLS) {
            load_hull(&world->state, &p.a, &hulls[0]);
            load_hull(&world->state, &p.b, &hulls[1]);
            find_clearances(&hulls[0], &hulls[1]);
            find_clearances(&hulls[1], &hulls[0]);
        }
        uint32_t bits =
            simd_bitmask(find_manifold(&world->state, &p, pairing)) & lanes_before(i, list->count);
        if (bits) {
            simd_contact contact = make_contact(world, &p);
            out = append_contacts(&found, out, bits, &p.a, &p.b, &contact);
        }
    }
    return out;
}

static uint32_t collide_pairs(const grid_world *world, const grid_pair_list *list, uint32_t pairing,
                              bool waking, uint32_t out)
{
    if (pairing <= GRID_PAIRING_ROUND) {
        return collide_pairs_as(world, list, GRID_PAIRING_ROUND, waking, out);
    }
    if (pairing == GRID_PAIRING_BOXES) {
        return collide_pairs_as(world, list, GRID_PAIRING_BOXES, waking, out);
    }
    assert(pairing == GRID_PAIRING_HULLS);
    return collide_pairs_as(world, list, GRID_PAIRING_HULLS, waking, out);
}

#endif
