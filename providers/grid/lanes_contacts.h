// Contacts between balls, and the loading of any contacts into a batch.
#ifndef GRID_LANES_CONTACTS_H
#define GRID_LANES_CONTACTS_H

#include "lanes_bodies.h"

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
                              const sides *of_a, const sides *of_b, uint32_t i, grid_contact *out)
{
    wide ahead_x = clamped(a->velocity.x * world->dt, a->inner);
    wide ahead_y = clamped(a->velocity.y * world->dt, a->inner);
    wide motion_x = clamped(b->velocity.x * world->dt, b->inner) - ahead_x;
    wide motion_y = clamped(b->velocity.y * world->dt, b->inner) - ahead_y;
    wide radii = a->inner + b->inner;
    wide_gap now = gap_of(b->x - a->x, b->y - a->y, radii);
    wide closing = -(motion_x * now.normal_x + motion_y * now.normal_y);
    wide_mask meets = (now.separation > GRID_SLOP) & (closing > now.separation);
    wide fraction = choose(meets, now.separation / most(closing, splat(GRID_SLOP)), splat(0));
    wide_gap then =
        gap_of((b->x - a->x) + motion_x * fraction, (b->y - a->y) + motion_y * fraction, radii);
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
    static const uint32_t to[GRID_LANES] = {0,
                                            UNITS(*out),
                                            2 * UNITS(*out),
                                            3 * UNITS(*out),
                                            4 * UNITS(*out),
                                            5 * UNITS(*out),
                                            6 * UNITS(*out),
                                            7 * UNITS(*out)};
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
        scatter(&out->grip.arm_a, to, (wide_quad){none, none, friction, none});
        scatter(&out->grip.tangent_arm_a, to,
                (wide_quad){arm, -(b->inner + then.separation * 0.5f), none, none});
        scatter(&out->grip.second, to, (wide_quad){0});
        scatter(out->grip.padding, to, (wide_quad){0});
    }
    return (now.separation <= GRID_MARGIN) | (meets & (separation < closing));
}

static grid_verdict touch(const grid_world *world, const sw_provider_pair *pairs, uint32_t count,
                          grid_contact *contacts)
{
    const grid_state *state = &world->state;
    sides of_a;
    sides of_b;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = pairs[i].shape_a;
        uint32_t b = pairs[i].shape_b;
        of_a.shapes[i] = a < b ? a : b;
        of_b.shapes[i] = a < b ? b : a;
        __builtin_prefetch(&state->shapes.items[a]);
        __builtin_prefetch(&state->shapes.items[b]);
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
        wide_body a = gather_bodies(state->bodies.items,
                                    offsets_of(load_words(of_a.bodies + i), UNITS(grid_body)).at);
        wide_body b = gather_bodies(state->bodies.items,
                                    offsets_of(load_words(of_b.bodies + i), UNITS(grid_body)).at);
        uint32_t both = bits_of(has_all(a.flags & b.flags, GRID_BODY_BALL | GRID_BODY_AWAKE));
        if (both) {
            balls |= (uint64_t)both << i;
            touching |= (uint64_t)bits_of(touch_balls(world, &a, &b, &of_a, &of_b, i, contacts + i))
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
    uint32_t lane;
    float warmth;
    wide normal_x, normal_y, restitution;
    wide_quad light_a, light_b;
} loader;

LANE_FN wide mass_along(const loader *l, wide arm_a, wide arm_b)
{
    wide inverse =
        l->light_a.x + l->light_b.x + l->light_a.z * arm_a * arm_a + l->light_b.z * arm_b * arm_b;
    return choose(inverse > 0.0f, 1.0f / most(inverse, splat(1e-30f)), splat(0));
}

LANE_FN wide closing_of(const loader *l, const grid_twist *twists, wide_quad point)
{
    wide_quad a = gather(twists, l->batch->read_a + l->lane);
    wide_quad b = gather(twists, l->batch->read_b + l->lane);
    return l->normal_x * (a.x - b.x) + l->normal_y * (a.y - b.y) + (point.x * a.z - point.y * b.z);
}

// The speed of impact includes what the pair gains while the gap closes.
LANE_FN wide rebound_of(const loader *l, wide_quad point, wide_mask used)
{
    const grid_world *world = l->world;
    wide_mask lively = used & (l->restitution > 0.0f);
    if (!bits_of(lively)) {
        return splat(0);
    }
    wide approach = closing_of(l, world->graph.slots.velocity, point);
    wide pull = closing_of(l, world->graph.slots.gain, point) / world->substep;
    wide gap = least(most(point.z, splat(0)), approach * world->dt);
    wide speed = root_of(most(approach * approach + 2.0f * pull * gap, splat(0)));
    lively &= approach > world->state.is.rules.restitution_threshold;
    l->batch->bounces |= bits_of(lively) != 0;
    return choose(lively, l->restitution * speed, splat(0));
}

// `point` is laid out as a grid_point.
LANE_FN void load_row(const loader *l, grid_row *row, wide_quad point, wide_mask used, bool turns)
{
    store(row->mass + l->lane, choose(used, mass_along(l, point.x, point.y), splat(0)));
    store(row->start + l->lane, point.z);
    store(row->separation + l->lane, point.z);
    store(row->impulse + l->lane, point.w * l->warmth);
    store(row->rebound + l->lane, rebound_of(l, point, used));
    if (turns) {
        store(row->arm_a + l->lane, point.x);
        store(row->arm_b + l->lane, point.y);
    }
}

LANE_FN wide_quad gather_if(wide_mask mask, const void *base, const uint32_t *at)
{
    wide_quad quad = gather(base, at);
    wide none = splat(0);
    return (wide_quad){choose(mask, quad.x, none), choose(mask, quad.y, none),
                       choose(mask, quad.z, none), choose(mask, quad.w, none)};
}

LANE_FN void load_grip(const loader *l, const uint32_t *at, wide_word flags, wide_quad first)
{
    const grid_grip *grips = &l->world->state.live.all.items->grip;
    grid_batch *batch = l->batch;
    wide_quad grip = gather_if(has_all(flags, GRID_CONTACT_TURNS), &grips->arm_a, at);
    wide_quad tangent = gather_if(has_all(flags, GRID_CONTACT_TURNS), &grips->tangent_arm_a, at);
    load_row(l, &batch->first, (wide_quad){grip.x, grip.y, first.z, first.w}, has_all(flags, 0),
             true);
    store(batch->inverse_inertia_a + l->lane, l->light_a.z);
    store(batch->inverse_inertia_b + l->lane, l->light_b.z);
    store(batch->friction + l->lane, grip.z);
    store(batch->surface_speed + l->lane, grip.w);
    store(batch->tangent_mass + l->lane, mass_along(l, tangent.x, tangent.y));
    store(batch->tangent_impulse + l->lane, tangent.z * l->warmth);
    store(batch->tangent_arm_a + l->lane, tangent.x);
    store(batch->tangent_arm_b + l->lane, tangent.y);
    if (batch->kind == GRID_BATCH_TWO_POINTS) {
        wide_mask two = has_all(flags, GRID_CONTACT_TWO_POINTS);
        load_row(l, &batch->second, gather_if(two, &grips->second, at), two, true);
    }
}

LANE_FN void load_bodies(loader *l, const grid_tuning *tuning, uint32_t spare_slot)
{
    grid_batch *batch = l->batch;
    uint32_t lane = l->lane;
    l->light_a = gather(l->world->graph.slots.lightness, batch->read_a + lane);
    l->light_b = gather(l->world->graph.slots.lightness, batch->read_b + lane);
    wide_mask free_a = l->light_a.x > 0.0f;
    wide_mask free_b = l->light_b.x > 0.0f;
    wide_word spare = splat_word(spare_slot * GRID_SLOT_UNITS);
    store_words(batch->write_a + lane,
                choose_words(free_a, load_words(batch->read_a + lane), spare));
    store_words(batch->write_b + lane,
                choose_words(free_b, load_words(batch->read_b + lane), spare));
    store(batch->inverse_mass_a + lane, l->light_a.x);
    store(batch->inverse_mass_b + lane, l->light_b.x);
    store(batch->rate + lane, choose(free_a & free_b, splat(tuning->between_bodies.rate),
                                     splat(tuning->against_ground.rate)));
    store(batch->firmness + lane, choose(free_a & free_b, splat(tuning->between_bodies.firmness),
                                         splat(tuning->against_ground.firmness)));
}

static void load_batch(const grid_world *world, const grid_tuning *tuning, uint32_t spare_slot,
                       grid_batch *batch)
{
    const grid_contact *contacts = world->state.live.all.items;
    // A round is sorted by kind, so the last lane needs the most.
    batch->kind = grid_kind_of(contacts[batch->contacts[batch->count - 1]].flags);
    batch->bounces = false;
    for (uint32_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
        offsets at = offsets_of(load_words(batch->contacts + lane), UNITS(grid_contact));
        wide_quad first = gather(&contacts->normal, at.at);
        loader l = {world,
                    batch,
                    lane,
                    tuning->warmth,
                    first.x,
                    first.y,
                    .restitution = gather(&contacts->point, at.at).z};
        load_bodies(&l, tuning, spare_slot);
        store(batch->normal_x + lane, first.x);
        store(batch->normal_y + lane, first.y);
        store(batch->total + lane, splat(0));
        if (batch->kind == GRID_BATCH_SLIDING) {
            first.x = first.y = splat(0);
            load_row(&l, &batch->first, first, first.x == 0.0f, false);
        } else {
            load_grip(&l, at.at, as_words(gather(&contacts->shape_a, at.at).w), first);
        }
    }
}

#endif
