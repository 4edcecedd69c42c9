// Contacts between balls, and the loading of any contacts into a batch.
#ifndef GRID_LANES_CONTACTS_H
#define GRID_LANES_CONTACTS_H

#include "lanes_bodies.h"
#include "manifold.h"

// ---- Balls ----

// One side of each pair of a strip.
typedef struct sides {
    uint32_t shapes[GRID_STRIP], bodies[GRID_STRIP], generations[GRID_STRIP];
    float friction_roots[GRID_STRIP], restitutions[GRID_STRIP];
} sides;

// Shapes and bodies lie in the order of their ids, which is no order in space. Each is fetched for
// the whole strip before any is needed, so that the cache misses overlap.
LANE_FN void read_sides(const grid_state *state, uint32_t count, sides *out)
{
    for (uint32_t i = 0; i < count; i += WIDTH) {
        offsets at = offsets_of(load_words(out->shapes + i), UNITS(grid_shape));
        wide_quad head = gather(&state->shapes.items->body, at.at);
        store(out->bodies + i, head.x);
        store(out->generations + i, head.y);
        store(out->friction_roots + i, head.z);
        store(out->restitutions + i, head.w);
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < WIDTH; lane++) {
            __builtin_prefetch(&state->bodies.items[out->bodies[i + lane]]);
        }
    }
}

typedef struct wide_gap {
    wide normal_x, normal_y, separation;
} wide_gap;

LANE_FN wide_gap gap_of(wide x, wide y, wide radii)
{
    wide distance = root_of(x * x + y * y);
    wide_mask apart = distance > 1e-9f;
    wide scale = 1.0f / most(distance, splat(1e-9f));
    return (wide_gap){choose(apart, x * scale, splat(0)), choose(apart, y * scale, splat(1)),
                      distance - radii};
}

// As the narrow phase does for other shapes: a pair that will meet is taken at that moment.
LANE_FN wide_mask touch_balls(const grid_world *world, const wide_body *a, const wide_body *b,
                              const sides *of_a, const sides *of_b, uint32_t i, grid_contact *out,
                              grid_grip *grips)
{
    wide ahead_x = clamped(a->velocity.x * world->dt, a->inner);
    wide ahead_y = clamped(a->velocity.y * world->dt, a->inner);
    wide motion_x = clamped(b->velocity.x * world->dt, b->inner) - ahead_x;
    wide motion_y = clamped(b->velocity.y * world->dt, b->inner) - ahead_y;
    wide radii = a->inner + b->inner;
    wide x = b->x - a->x;
    wide y = b->y - a->y;
    wide_mask together = (x == 0.0f) & (y == 0.0f);
    if (__builtin_expect(bits_of(together) != 0, 0)) {
        wide_word id_a = load_words(of_a->shapes + i);
        wide_word id_b = load_words(of_b->shapes + i);
        x = choose(together,
                   TO_FLOATS((wide_mask)GRID_NUDGE(id_a, id_b, GRID_NUDGE_X)) * GRID_NUDGE_SCALE,
                   x);
        y = choose(together,
                   TO_FLOATS((wide_mask)GRID_NUDGE(id_a, id_b, GRID_NUDGE_Y)) * GRID_NUDGE_SCALE,
                   y);
    }
    wide_gap now = gap_of(x, y, radii);
    wide closing = -(motion_x * now.normal_x + motion_y * now.normal_y);
    wide_mask meets = (now.separation > GRID_SLOP) & (closing > now.separation);
    wide fraction = choose(meets, now.separation / most(closing, splat(GRID_SLOP)), splat(0));
    wide_gap then = gap_of(x + motion_x * fraction, y + motion_y * fraction, radii);
    closing = -(motion_x * then.normal_x + motion_y * then.normal_y);
    wide separation = then.separation + closing * fraction;
    wide arm = a->inner + then.separation * 0.5f;

    wide friction = load(of_a->friction_roots + i) * load(of_b->friction_roots + i);
    wide_word flags = (GRID_CONTACT_DYNAMIC_A | GRID_CONTACT_DYNAMIC_B | GRID_CONTACT_MOVES_A |
                       GRID_CONTACT_MOVES_B) |
                      flag_if(now.separation <= GRID_SLOP, GRID_CONTACT_NEAR) |
                      flag_if(meets, GRID_CONTACT_FORESEEN) |
                      flag_if(is_drowsy(world, a), GRID_CONTACT_DROWSY) |
                      flag_if(friction > 0.0f, GRID_CONTACT_TURNS);
    static const uint32_t to[GRID_LANES] = IN_ORDER(grid_contact);
    wide_word generations = load_words(of_a->generations + i) + load_words(of_b->generations + i);
    wide none = splat(0);
    scatter(&out->shape_a, to,
            (wide_quad){load(of_a->shapes + i), load(of_b->shapes + i), as_floats(generations),
                        as_floats(flags)});
    scatter(&out->body_a, to,
            (wide_quad){load(of_a->bodies + i), load(of_b->bodies + i), none, none});
    scatter(&out->normal, to, (wide_quad){then.normal_x, then.normal_y, separation, none});
    scatter(&out->point, to,
            (wide_quad){a->x + (ahead_x * fraction + then.normal_x * arm),
                        a->y + (ahead_y * fraction + then.normal_y * arm),
                        most(load(of_a->restitutions + i), load(of_b->restitutions + i)), none});
    if (bits_of(friction > 0.0f)) {
        static const uint32_t to_grips[GRID_LANES] = IN_ORDER(grid_grip);
        scatter(&grips->arm_a, to_grips, (wide_quad){none, none, friction, none});
        scatter(&grips->tangent_arm_a, to_grips,
                (wide_quad){arm, -(b->inner + then.separation * 0.5f), none, none});
        scatter(&grips->second, to_grips, (wide_quad){0});
    }
    return (now.separation <= GRID_MARGIN) | (meets & (separation < closing));
}

static grid_verdict touch(const grid_world *world, const sw_provider_pair *pairs, uint32_t left,
                          grid_contact *contacts, grid_grip *grips)
{
    const grid_state *state = &world->state;
    uint32_t count = grid_fewer(left, GRID_STRIP);
    sides of_a;
    sides of_b;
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
    read_sides(state, count, &of_a);
    read_sides(state, count, &of_b);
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
        wide_body a = gather_bodies(state->bodies.items,
                                    offsets_of(load_words(of_a.bodies + i), UNITS(grid_body)).at);
        wide_body b = gather_bodies(state->bodies.items,
                                    offsets_of(load_words(of_b.bodies + i), UNITS(grid_body)).at);
        uint32_t both = bits_of(has_all(a.flags & b.flags, GRID_BODY_BALL | GRID_BODY_AWAKE));
        if (both) {
            balls |= (uint64_t)both << i;
            touching |= (uint64_t)bits_of(
                            touch_balls(world, &a, &b, &of_a, &of_b, i, contacts + i, grips + i))
                        << i;
        }
    }
    return (grid_verdict){touching & balls & grid_low_bits(count), ~balls & grid_low_bits(count)};
}

// ---- Batches ----

// WIDTH lanes of a batch that is being loaded.
typedef struct loader {
    const grid_world *world;
    grid_batch *batch;
    grid_extras *extras;
    uint32_t lane;
    wide normal_x, normal_y, restitution;
    wide_quad a, b; ///< Velocities, with inverse masses.
    wide inverse_inertia_a, inverse_inertia_b;
} loader;

LANE_FN wide mass_along(const loader *l, wide arm_a, wide arm_b)
{
    wide inverse = l->a.w + l->b.w + l->inverse_inertia_a * arm_a * arm_a +
                   l->inverse_inertia_b * arm_b * arm_b;
    return choose(inverse > 0.0f, 1.0f / most(inverse, splat(1e-30f)), splat(0));
}

LANE_FN wide closing_of(const loader *l, wide_quad a, wide_quad b, wide_quad point)
{
    return l->normal_x * (a.x - b.x) + l->normal_y * (a.y - b.y) + (point.x * a.z - point.y * b.z);
}

// The speed of impact includes what the pair gains while the gap closes.
LANE_FN wide rebound_of(const loader *l, wide_quad point, wide_mask used)
{
    const grid_world *world = l->world;
    const grid_twist *gains = world->graph.slots.gain;
    wide approach = closing_of(l, l->a, l->b, point);
    wide_mask lively =
        used & (l->restitution > 0.0f) & (approach > world->state.is.rules.restitution_threshold);
    if (!bits_of(lively)) {
        return splat(0);
    }
    l->batch->bounces = true;
    if (gains) {
        wide pull = closing_of(l, gather(gains, l->batch->slots_a + l->lane),
                               gather(gains, l->batch->slots_b + l->lane), point) /
                    world->substep;
        wide gap = least(most(point.z, splat(0)), approach * world->dt);
        approach = root_of(most(approach * approach + 2.0f * pull * gap, splat(0)));
    }
    return choose(lively, l->restitution * approach, splat(0));
}

// `point` is laid out as a grid_point.
LANE_FN void load_row(const loader *l, int index, wide_quad point, wide_mask used, bool turns)
{
    grid_row *row = index ? &l->extras->second : &l->batch->first;
    store(row->mass + l->lane, choose(used, mass_along(l, point.x, point.y), splat(0)));
    store(row->start + l->lane, point.z);
    store(row->total + l->lane, splat(0));
    store(row->separation + l->lane, point.z);
    store(row->impulse + l->lane, point.w * l->world->tuning.warmth);
    store(l->extras->rebounds[index] + l->lane, rebound_of(l, point, used));
    if (turns) {
        store(l->extras->arms[index].a + l->lane, point.x);
        store(l->extras->arms[index].b + l->lane, point.y);
    }
}

LANE_FN wide_quad gather_if(wide_mask mask, const void *base, const uint32_t *at)
{
    wide_quad quad = gather(base, at);
    wide none = splat(0);
    return (wide_quad){choose(mask, quad.x, none), choose(mask, quad.y, none),
                       choose(mask, quad.z, none), choose(mask, quad.w, none)};
}

LANE_FN void load_grip(loader *l, wide_word flags, wide_quad first)
{
    const grid_grip *grips = l->world->state.live.grips.items;
    grid_extras *extras = l->extras;
    offsets at = offsets_of(load_words(extras->contacts + l->lane), UNITS(grid_grip));
    wide_quad grip = gather_if(has_all(flags, GRID_CONTACT_TURNS), &grips->arm_a, at.at);
    wide_quad tangent = gather_if(has_all(flags, GRID_CONTACT_TURNS), &grips->tangent_arm_a, at.at);
    l->inverse_inertia_a = gather(l->world->graph.slots.shift, l->batch->slots_a + l->lane).w;
    l->inverse_inertia_b = gather(l->world->graph.slots.shift, l->batch->slots_b + l->lane).w;
    load_row(l, 0, (wide_quad){grip.x, grip.y, first.z, first.w}, has_all(flags, 0), true);
    store(extras->inverse_inertia_a + l->lane, l->inverse_inertia_a);
    store(extras->inverse_inertia_b + l->lane, l->inverse_inertia_b);
    store(extras->friction + l->lane, grip.z);
    store(extras->surface_speed + l->lane, grip.w);
    store(extras->tangent_mass + l->lane, mass_along(l, tangent.x, tangent.y));
    store(extras->tangent_impulse + l->lane, tangent.z * l->world->tuning.warmth);
    store(extras->tangent_arms.a + l->lane, tangent.x);
    store(extras->tangent_arms.b + l->lane, tangent.y);
    if (l->batch->kind == GRID_BATCH_TWO_POINTS) {
        wide_mask two = has_all(flags, GRID_CONTACT_TWO_POINTS);
        load_row(l, 1, gather_if(two, &grips->second, at.at), two, true);
    }
}

// Workers share the bodies that are not dynamic, and so must not write to them.
static void redirect_writes(const grid_slots *slots, const grid_batch *batch, grid_extras *extras,
                            uint32_t spare_slot)
{
    wide_word spare = splat_word(spare_slot * GRID_SLOT_UNITS);
    for (uint32_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
        const uint32_t *a = batch->slots_a + lane;
        const uint32_t *b = batch->slots_b + lane;
        store_words(extras->write_a + lane,
                    choose_words(gather(slots->velocity, a).w > 0.0f, load_words(a), spare));
        store_words(extras->write_b + lane,
                    choose_words(gather(slots->velocity, b).w > 0.0f, load_words(b), spare));
    }
}

static void load_batch(const grid_world *world, uint32_t index, uint32_t spare_slot)
{
    const grid_contact *contacts = world->state.live.all.items;
    const grid_slots *slots = &world->graph.slots;
    grid_batch *batch = &world->graph.batches.items[index];
    grid_extras *extras = &world->graph.extras.items[index];
    // A round is sorted by kind, so the last lane needs the most.
    batch->kind = grid_kind_of(contacts[extras->contacts[batch->count - 1]].flags);
    batch->bounces = batch->grounded = false;
    for (uint32_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
        offsets at = offsets_of(load_words(extras->contacts + lane), UNITS(grid_contact));
        wide_quad first = gather(&contacts->normal, at.at);
        loader l = {world,
                    batch,
                    extras,
                    lane,
                    first.x,
                    first.y,
                    gather(&contacts->point, at.at).z,
                    gather(slots->velocity, batch->slots_a + lane),
                    gather(slots->velocity, batch->slots_b + lane),
                    splat(0),
                    splat(0)};
        batch->grounded |= bits_of(unless((l.a.w > 0.0f) & (l.b.w > 0.0f))) != 0;
        store(batch->normal_x + lane, first.x);
        store(batch->normal_y + lane, first.y);

        if (batch->kind == GRID_BATCH_SLIDING) {
            first.x = first.y = splat(0);
            load_row(&l, 0, first, first.x == 0.0f, false);
        } else {
            load_grip(&l, as_words(gather(&contacts->shape_a, at.at).w), first);
        }
    }
    if (batch->grounded) {
        redirect_writes(slots, batch, extras, spare_slot);
    }
}

#endif
