// The kernels that collide balls, and that load contacts of any kind into a batch.
#ifndef GRID_LANES_CONTACTS_H
#define GRID_LANES_CONTACTS_H

#include "lanes_bodies.h"
#include "manifold.h"

// ---- Balls ----

// Metres. Nearer the origin, a position's remainder is under 8 µm, and is not worth a cache miss.
#define FAR_COORDINATE 256.0f

// The A shapes, or the B shapes, of a strip of pairs.
typedef struct strip_shapes {
    uint32_t shapes[GRID_STRIP], bodies[GRID_STRIP], generations[GRID_STRIP];
    float sqrt_frictions[GRID_STRIP], restitutions[GRID_STRIP];
} strip_shapes;

// Shapes and bodies lie in the order of their ids, which is unrelated to where they are. So the
// whole strip's bodies are prefetched before any is needed, and the cache misses overlap.
LANE_FN void read_shapes(const grid_state *state, uint32_t count, strip_shapes *out)
{
    for (uint32_t i = 0; i < count; i += WIDTH) {
        offsets at = offsets_of(load_uint(out->shapes + i), UNITS(grid_shape));
        simd_quad head = gather(&state->shapes.items->body, at.at);
        store(out->bodies + i, head.x);
        store(out->generations + i, head.y);
        store(out->sqrt_frictions + i, head.z);
        store(out->restitutions + i, head.w);
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < WIDTH; lane++) {
            __builtin_prefetch(&state->bodies.items[out->bodies[i + lane]]);
        }
    }
}

typedef struct simd_gap {
    simd_float normal_x, normal_y, separation;
} simd_gap;

// For two circles whose centres are (x, y) apart, and whose radii sum to `radii`.
LANE_FN simd_gap gap_of(simd_float x, simd_float y, simd_float radii)
{
    simd_float distance = simd_sqrt(x * x + y * y);
    simd_mask apart = distance > GRID_MIN_DISTANCE;
    simd_float scale = 1.0f / simd_max(distance, splat(GRID_MIN_DISTANCE));
    return (simd_gap){simd_select(apart, x * scale, splat(0)),
                      simd_select(apart, y * scale, splat(1)), distance - radii};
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

// Gives an offset (x, y) to the pairs that have none; see GRID_NUDGE.
LANE_FN void nudge_coincident(const uint32_t *shapes_a, const uint32_t *shapes_b, simd_float *x,
                              simd_float *y)
{
    simd_mask coincident = (*x == 0.0f) & (*y == 0.0f);
    if (__builtin_expect(simd_bitmask(coincident) != 0, 0)) {
        simd_uint id_a = load_uint(shapes_a);
        simd_uint id_b = load_uint(shapes_b);
        simd_mask nudge_x = (simd_mask)GRID_NUDGE(id_a, id_b, GRID_NUDGE_X);
        simd_mask nudge_y = (simd_mask)GRID_NUDGE(id_a, id_b, GRID_NUDGE_Y);
        *x = simd_select(coincident, TO_FLOATS(nudge_x) * GRID_NUDGE_SCALE, *x);
        *y = simd_select(coincident, TO_FLOATS(nudge_y) * GRID_NUDGE_SCALE, *y);
    }
}

// The flags that a contact gets from its two awake balls.
LANE_FN simd_uint flags_of_balls(const grid_world *world, const simd_body *a, const simd_body *b)
{
    simd_mask uneven = simd_max(a->inverse_mass, b->inverse_mass) >=
                       GRID_UNEVEN_RATIO * simd_min(a->inverse_mass, b->inverse_mass);
    return (GRID_CONTACT_DYNAMIC_A | GRID_CONTACT_DYNAMIC_B | GRID_CONTACT_MOVES_A |
            GRID_CONTACT_MOVES_B) |
           flag_if(uneven, GRID_CONTACT_UNEVEN) |
           flag_if(may_sleep(world, a), GRID_CONTACT_MAY_SLEEP);
}

// What find_manifold() and set_points() do in narrow.c, for pairs of balls. It writes a contact for
// every lane, and returns the lanes in which that contact is real.
LANE_FN simd_mask collide_ball_lanes(const grid_world *world, const simd_body *a,
                                     const simd_body *b, const strip_shapes *of_a,
                                     const strip_shapes *of_b, uint32_t i, grid_contact *out,
                                     grid_contact_angular *angulars)
{
    simd_float ahead_x = a->velocity.x * world->dt;
    simd_float ahead_y = a->velocity.y * world->dt;
    simd_float motion_x = b->velocity.x * world->dt - ahead_x;
    simd_float motion_y = b->velocity.y * world->dt - ahead_y;
    simd_float restitution = simd_max(load(of_a->restitutions + i), load(of_b->restitutions + i));
    simd_float radii = a->min_extent + b->min_extent;
    simd_float x = b->x - a->x;
    simd_float y = b->y - a->y;
    simd_mask is_far = simd_max(simd_abs(a->x), simd_abs(a->y)) > FAR_COORDINATE;
    if (simd_bitmask(is_far)) {
        // As grid_offset_between().
        simd_vec2 remainder_a = gather_vec2(world->state.remainders.items, of_a->bodies + i);
        simd_vec2 remainder_b = gather_vec2(world->state.remainders.items, of_b->bodies + i);
        x = simd_select(is_far, x + (remainder_b.x - remainder_a.x), x);
        y = simd_select(is_far, y + (remainder_b.y - remainder_a.y), y);
    }
    nudge_coincident(of_a->shapes + i, of_b->shapes + i, &x, &y);
    simd_gap now = gap_of(x, y, radii);
    simd_float closing = -(motion_x * now.normal_x + motion_y * now.normal_y);
    simd_float least_gap = simd_select(restitution > 0.0f, splat(0), splat(GRID_LINEAR_SLOP));
    simd_mask meets = (now.separation > least_gap) &
                      (closing > simd_max(now.separation, splat(GRID_LINEAR_SLOP)));
    simd_float fraction =
        simd_select(meets, now.separation / simd_max(closing, splat(GRID_LINEAR_SLOP)), splat(0));
    simd_mask bounces = meets & (restitution > 0.0f);
    if (simd_bitmask(bounces)) {
        simd_float squared = motion_x * motion_x + motion_y * motion_y;
        fraction = simd_select(bounces, meeting_fraction(now.separation, radii, closing, squared),
                               fraction);
    }
    simd_gap at_impact = gap_of(x + motion_x * fraction, y + motion_y * fraction, radii);
    closing = -(motion_x * at_impact.normal_x + motion_y * at_impact.normal_y);
    simd_float separation = at_impact.separation + closing * fraction;
    simd_float arm = a->min_extent + at_impact.separation * 0.5f;

    simd_float friction = load(of_a->sqrt_frictions + i) * load(of_b->sqrt_frictions + i);
    simd_uint flags = flags_of_balls(world, a, b) |
                      flag_if(now.separation <= GRID_LINEAR_SLOP, GRID_CONTACT_TOUCHING) |
                      flag_if(meets, GRID_CONTACT_PREDICTED) |
                      flag_if(restitution > 0.0f, GRID_CONTACT_BOUNCY) |
                      flag_if(friction > 0.0f, GRID_CONTACT_ANGULAR);
    static const uint32_t to[GRID_LANES] = IN_ORDER(grid_contact);
    simd_uint generations = load_uint(of_a->generations + i) + load_uint(of_b->generations + i);
    simd_float zero = splat(0);
    scatter(&out->shape_a, to,
            (simd_quad){load(of_a->shapes + i), load(of_b->shapes + i), as_float(generations),
                        as_float(flags)});
    scatter(&out->body_a, to,
            (simd_quad){load(of_a->bodies + i), load(of_b->bodies + i), zero, zero});
    scatter(&out->normal, to,
            (simd_quad){at_impact.normal_x, at_impact.normal_y, separation, zero});
    scatter(&out->point, to,
            (simd_quad){a->x + (ahead_x * fraction + at_impact.normal_x * arm),
                        a->y + (ahead_y * fraction + at_impact.normal_y * arm), restitution, zero});
    if (simd_bitmask(friction > 0.0f)) {
        static const uint32_t to_angulars[GRID_LANES] = IN_ORDER(grid_contact_angular);
        scatter(&angulars->arm_a, to_angulars, (simd_quad){zero, zero, friction, zero});
        scatter(&angulars->tangent_arm_a, to_angulars,
                (simd_quad){arm, -(b->min_extent + at_impact.separation * 0.5f), zero, zero});
        scatter(&angulars->second, to_angulars, (simd_quad){0});
    }
    return (now.separation <= GRID_SPECULATIVE_DISTANCE) |
           (meets & (separation < closing) & (((a->flags | b->flags) & GRID_BODY_BULLET) == 0));
}

static grid_ball_results collide_balls(const grid_world *world, const sw_provider_pair *pairs,
                                       uint32_t left, grid_contact *contacts,
                                       grid_contact_angular *angulars)
{
    const grid_state *state = &world->state;
    uint32_t count = grid_min(left, GRID_STRIP);
    strip_shapes of_a;
    strip_shapes of_b;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = pairs[i].shape_a;
        uint32_t b = pairs[i].shape_b;
        of_a.shapes[i] = a < b ? a : b;
        of_b.shapes[i] = a < b ? b : a;
    }
    for (uint32_t i = count; i % WIDTH; i++) {
        of_a.shapes[i] = of_a.shapes[0];
        of_b.shapes[i] = of_b.shapes[0];
    }
    read_shapes(state, count, &of_a);
    read_shapes(state, count, &of_b);
    uint64_t balls = 0;
    uint64_t touching = 0;
    for (uint32_t i = 0; i < count; i += WIDTH) {
        if (i + GRID_STRIP + WIDTH <= left) {
#pragma GCC unroll 8
            for (uint32_t k = 0; k < WIDTH; k++) {
                __builtin_prefetch(&state->shapes.items[pairs[i + GRID_STRIP + k].shape_a]);
                __builtin_prefetch(&state->shapes.items[pairs[i + GRID_STRIP + k].shape_b]);
            }
        }
        simd_body a = gather_bodies(state->bodies.items,
                                    offsets_of(load_uint(of_a.bodies + i), UNITS(grid_body)).at);
        simd_body b = gather_bodies(state->bodies.items,
                                    offsets_of(load_uint(of_b.bodies + i), UNITS(grid_body)).at);
        uint32_t both =
            simd_bitmask(has_all(a.flags & b.flags, GRID_BODY_PLAIN_BALL | GRID_BODY_AWAKE));
        if (both) {
            balls |= (uint64_t)both << i;
            simd_mask real =
                collide_ball_lanes(world, &a, &b, &of_a, &of_b, i, contacts + i, angulars + i);
            touching |= (uint64_t)simd_bitmask(real) << i;
        }
    }
    uint64_t used = grid_low_bits(count);
    return (grid_ball_results){touching & balls & used, ~balls & used};
}

// ---- Batches ----

// WIDTH lanes of a batch that is being loaded.
typedef struct loading_slice {
    const grid_world *world;
    grid_batch *batch;
    grid_batch_extras *extras;
    uint32_t lane;
    simd_quad a, b; ///< Velocities, with inverse masses.
    simd_float inverse_inertia_a, inverse_inertia_b;
} loading_slice;

// 1 / (J·M⁻¹·Jᵀ), or 0 if the row can move neither body; see lanes_solve.h.
LANE_FN simd_float effective_mass(const loading_slice *s, simd_float arm_a, simd_float arm_b)
{
    simd_float inverse = s->a.w + s->b.w + s->inverse_inertia_a * arm_a * arm_a +
                         s->inverse_inertia_b * arm_b * arm_b;
    return simd_select(inverse > 0.0f, 1.0f / simd_max(inverse, splat(GRID_MIN_INVERSE_MASS)),
                       splat(0));
}

// `point` is laid out as a grid_point.
LANE_FN void load_row(const loading_slice *s, int index, simd_quad point, simd_mask used,
                      bool has_angular)
{
    grid_normal_row *row = index ? &s->extras->second : &s->batch->first;
    store(AT(row->mass), simd_select(used, effective_mass(s, point.x, point.y), splat(0)));
    store(AT(row->base_separation), point.z);
    store(AT(row->total_impulse), splat(0));
    store(AT(row->separation), point.z);
    store(AT(row->impulse), point.w * s->world->tuning.warm_start_ratio);
    if (has_angular) {
        store(AT(s->extras->arms[index].a), point.x);
        store(AT(s->extras->arms[index].b), point.y);
    }
}

LANE_FN simd_quad gather_if(simd_mask mask, const void *base, const uint32_t *at)
{
    return select_quad(mask, gather(base, at), (simd_quad){0});
}

LANE_FN void load_angular(loading_slice *s, simd_uint flags, simd_quad first)
{
    const grid_contact_angular *angulars = s->world->state.live.angulars.items;
    grid_batch_extras *extras = s->extras;
    offsets at = offsets_of(load_uint(AT(extras->contacts)), UNITS(grid_contact_angular));
    simd_mask every_lane = has_all(flags, 0);
    simd_mask present = has_all(flags, GRID_CONTACT_ANGULAR);
    simd_quad angular = gather_if(present, &angulars->arm_a, at.at);
    simd_quad tangent = gather_if(present, &angulars->tangent_arm_a, at.at);
    s->inverse_inertia_a = gather(s->world->graph.slots.delta, AT(s->batch->slots_a)).w;
    s->inverse_inertia_b = gather(s->world->graph.slots.delta, AT(s->batch->slots_b)).w;
    load_row(s, 0, (simd_quad){angular.x, angular.y, first.z, first.w}, every_lane, true);
    store(AT(extras->inverse_inertia_a), s->inverse_inertia_a);
    store(AT(extras->inverse_inertia_b), s->inverse_inertia_b);
    store(AT(extras->friction), angular.z);
    store(AT(extras->surface_speed), angular.w);
    store(AT(extras->tangent_mass), effective_mass(s, tangent.x, tangent.y));
    store(AT(extras->tangent_impulse), tangent.z * s->world->tuning.warm_start_ratio);
    store(AT(extras->tangent_arms.a), tangent.x);
    store(AT(extras->tangent_arms.b), tangent.y);
    if (s->batch->kind == GRID_BATCH_TWO_POINTS) {
        simd_mask two = has_all(flags, GRID_CONTACT_TWO_POINTS);
        load_row(s, 1, gather_if(two, &angulars->second, at.at), two, true);
    }
}

// A scatter stores every lane, but a body that is not dynamic may be in several threads' blocks at
// once. So the stores of its velocity, which has not changed, go to the block's spare slot.
static void redirect_writes(const grid_slots *slots, const grid_batch *batch,
                            grid_batch_extras *extras, uint32_t spare_slot)
{
    simd_uint spare = splat_uint(spare_slot * GRID_SLOT_UNITS);
    for (uint32_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
        const uint32_t *a = batch->slots_a + lane;
        const uint32_t *b = batch->slots_b + lane;
        store_uint(extras->write_a + lane,
                   simd_select_uint(gather(slots->velocity, a).w > 0.0f, load_uint(a), spare));
        store_uint(extras->write_b + lane,
                   simd_select_uint(gather(slots->velocity, b).w > 0.0f, load_uint(b), spare));
    }
}

static void load_batch(const grid_world *world, uint32_t index, uint32_t spare_slot)
{
    const grid_contact *contacts = world->state.live.all.items;
    const grid_slots *slots = &world->graph.slots;
    grid_batch *batch = &world->graph.batches.items[index];
    grid_batch_extras *extras = &world->graph.extras.items[index];
    // A colour is sorted by kind, so the last lane's kind serves for them all.
    assert(batch->count >= 1 && batch->count <= GRID_LANES);
    batch->kind = grid_kind_of(contacts[extras->contacts[batch->count - 1]].flags);
    batch->has_restitution = batch->has_immovable = false;
    for (uint32_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
        offsets at = offsets_of(load_uint(extras->contacts + lane), UNITS(grid_contact));
        simd_quad first = gather(&contacts->normal, at.at);
        loading_slice s = {world,
                           batch,
                           extras,
                           lane,
                           .a = gather(slots->velocity, batch->slots_a + lane),
                           .b = gather(slots->velocity, batch->slots_b + lane)};
        if (world->state.scalars.bouncy) {
            simd_float restitution = gather(&contacts->point, at.at).z;
            store(extras->restitution + lane, restitution);
            batch->has_restitution |= simd_bitmask(restitution > 0.0f) != 0;
        }
        batch->has_immovable |= simd_bitmask(simd_not((s.a.w > 0.0f) & (s.b.w > 0.0f))) != 0;
        store(batch->normal_x + lane, first.x);
        store(batch->normal_y + lane, first.y);

        if (batch->kind == GRID_BATCH_LINEAR) {
            // The arms are zero, and every lane has the point.
            first.x = first.y = splat(0);
            load_row(&s, 0, first, first.x == 0.0f, false);
        } else {
            load_angular(&s, as_uint(gather(&contacts->shape_a, at.at).w), first);
        }
    }
    if (batch->has_immovable) {
        redirect_writes(slots, batch, extras, spare_slot);
    }
}

#endif
