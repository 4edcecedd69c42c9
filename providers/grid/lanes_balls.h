// The kernel that collides balls. It is lanes_pairs.h for the pairs that need least: a ball's shape
// is known from its body, and the moment at which two meet has a closed form.
#ifndef GRID_LANES_BALLS_H
#define GRID_LANES_BALLS_H

#include "lanes_pairs.h"

typedef struct simd_gap {
    simd_vec2 normal;
    simd_float separation;
} simd_gap;

// For two circles whose centres are `offset` apart, and whose radii sum to `radii`.
LANE_FN simd_gap gap_of(simd_vec2 offset, simd_float radii)
{
    simd_float distance = simd_sqrt(vec_dot(offset, offset));
    simd_float scale = 1.0f / simd_max(distance, splat(GRID_MIN_DISTANCE));
    return (simd_gap){vec_select(distance > GRID_MIN_DISTANCE, vec_scale(offset, scale),
                                 (simd_vec2){splat(0), splat(1)}),
                      distance - radii};
}

// When two circles meet, as a fraction f of a motion that closes their gap by `closing` at first.
// With d between their centres, (d - closing·f)² + (motion² - closing²)·f² = radii². If that has no
// root they miss, and this gives their closest approach.
LANE_FN simd_float meeting_fraction(simd_float gap, simd_float radii, simd_float closing,
                                    simd_float motion_squared)
{
    closing = simd_max(closing, splat(GRID_LINEAR_SLOP));
    simd_float b = (radii + gap) * closing;
    simd_float c = gap * (radii + radii + gap);
    simd_float discriminant = b * b - motion_squared * c;
    simd_mask hits = discriminant > 0.0f;
    return simd_select(hits, c, b) / simd_select(hits,
                                                 b + simd_sqrt(simd_max(discriminant, splat(0))),
                                                 simd_max(motion_squared, closing * closing));
}

// The flags that a contact gets from its two awake balls.
LANE_FN simd_uint flags_of_balls(const grid_world *world, const simd_body *a, const simd_body *b)
{
    return (GRID_CONTACT_DYNAMIC_A | GRID_CONTACT_DYNAMIC_B | GRID_CONTACT_MOVES_A |
            GRID_CONTACT_MOVES_B) |
           flag_if(are_uneven(a, b), GRID_CONTACT_UNEVEN) |
           flag_if(may_sleep(world, a), GRID_CONTACT_MAY_SLEEP);
}

// Makes a contact for every lane, and returns the lanes in which that contact is real.
LANE_FN simd_mask collide_ball_lanes(const grid_world *world, const simd_pair *p,
                                     simd_contact *contact)
{
    const simd_body *a = &p->body_a;
    const simd_body *b = &p->body_b;
    simd_vec2 travel = travel_of(a, world->dt);
    simd_vec2 motion = vec_sub(travel_of(b, world->dt), travel);
    simd_float restitution = simd_max(p->a.restitution, p->b.restitution);
    simd_float radii = a->min_extent + b->min_extent;
    simd_vec2 offset = offset_between(&world->state, a, b, &p->a, &p->b);
    simd_gap now = gap_of(offset, radii);
    simd_float closing = -vec_dot(motion, now.normal);
    simd_mask meets = will_meet(now.separation, closing, restitution);
    simd_float fraction =
        zero_unless(meets, now.separation / simd_max(closing, splat(GRID_LINEAR_SLOP)));
    simd_mask bounces = meets & (restitution > 0.0f);
    if (simd_bitmask(bounces)) {
        fraction = simd_select(
            bounces, meeting_fraction(now.separation, radii, closing, vec_dot(motion, motion)),
            fraction);
    }
    simd_gap at_impact = gap_of(vec_add_scaled(offset, motion, fraction), radii);
    closing = -vec_dot(motion, at_impact.normal);
    simd_float arm = a->min_extent + at_impact.separation * 0.5f;
    simd_float friction = p->a.sqrt_friction * p->b.sqrt_friction;
    simd_vec2 point = vec_add_scaled(vec_scale(travel, fraction), at_impact.normal, arm);
    *contact = (simd_contact){
        flags_of_balls(world, a, b) |
            flag_if(now.separation <= GRID_LINEAR_SLOP, GRID_CONTACT_TOUCHING) |
            flag_if(meets, GRID_CONTACT_PREDICTED) |
            flag_if(restitution > 0.0f, GRID_CONTACT_BOUNCY) |
            flag_if(friction > 0.0f, GRID_CONTACT_ANGULAR),
        at_impact.normal,
        {a->x + point.x, a->y + point.y},
        at_impact.separation + closing * fraction,
        restitution,
        .arms = {.z = friction},
        .tangent_arms = {.x = arm, .y = -(b->min_extent + at_impact.separation * 0.5f)}};
    return (now.separation <= GRID_SPECULATIVE_DISTANCE) |
           (meets & (contact->separation < closing) &
            (((a->flags | b->flags) & GRID_BODY_BULLET) == 0));
}

static uint32_t collide_balls(const grid_world *world, const grid_pair_list *circles,
                              grid_pair_list *others, uint32_t out)
{
    const grid_state *state = &world->state;
    const grid_contacts found = world->found;
    for (uint32_t i = 0; i < circles->count; i += WIDTH) {
        simd_pair p;
        load_sides(state, circles, i, &p);
        uint32_t used = lanes_before(i, circles->count);
        uint32_t balls = used & simd_bitmask(has_all(p.body_a.flags & p.body_b.flags,
                                                     GRID_BODY_PLAIN_BALL | GRID_BODY_AWAKE));
        for (uint32_t bits = used ^ balls; bits; bits &= bits - 1) {
            uint32_t index = i + (uint32_t)__builtin_ctz(bits);
            others->a[others->count] = circles->a[index];
            others->b[others->count++] = circles->b[index];
        }
        simd_contact contact;
        balls &= simd_bitmask(collide_ball_lanes(world, &p, &contact));
        out = append_contacts(&found, out, balls, &p.a, &p.b, &contact);
    }
    return out;
}

#endif
