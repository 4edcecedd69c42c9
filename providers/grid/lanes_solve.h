// The contact solver's loops. A twist's angle is the `z` of its quad.
//
// Each row keeps one speed, n·(vB - vA) + armB·wB - armA·wA, from falling below a bound. The same
// expression over the bodies' shifts gives the change in separation since the collision pass.
#ifndef GRID_LANES_SOLVE_H
#define GRID_LANES_SOLVE_H

#include "lanes.h"

enum {
    FLOATS_PER_SLOT = sizeof(grid_twist) / sizeof(float),
    /// Two points lever each other, and an uneven bounce would show as spin.
    BOUNCE_ROUNDS = 8,
};

// The last substep's contact impulses are the best guess at this one's. Their sum on each body is
// already known, as its velocity less the unaided one, so warm starting visits no contact.
static void accelerate(const grid_slots *slots, uint32_t begin, uint32_t end)
{
    float *velocity = (float *)slots->velocity;
    float *unaided = (float *)slots->unaided;
    const float *gain = (const float *)slots->gain;
    const float *decay = (const float *)slots->decay;
    for (size_t i = (size_t)begin * FLOATS_PER_SLOT; i < (size_t)end * FLOATS_PER_SLOT;
         i += WIDTH) {
        wide now = load(velocity + i);
        wide aid = now - load(unaided + i);
        wide next = now * load(decay + i) + load(gain + i);
        store(unaided + i, next);
        store(velocity + i, next + aid);
    }
}

static void advance(const grid_slots *slots, uint32_t begin, uint32_t end, float substep)
{
    const float *velocity = (const float *)slots->velocity;
    float *shift = (float *)slots->shift;
    for (size_t i = (size_t)begin * FLOATS_PER_SLOT; i < (size_t)end * FLOATS_PER_SLOT;
         i += WIDTH) {
        store(shift + i, load(shift + i) + load(velocity + i) * substep);
    }
}

// WIDTH lanes of a batch, with their bodies' velocities in registers.
typedef struct slice {
    grid_batch *batch;
    size_t lane;
    bool turns;
    wide_quad a, b;
    wide normal_x, normal_y;
} slice;

#define AT(field) ((field) + s->lane)

LANE_FN wide along_normal(const slice *s, const grid_row *row, wide_quad a, wide_quad b)
{
    wide linear = s->normal_x * (b.x - a.x) + s->normal_y * (b.y - a.y);
    if (!s->turns) {
        return linear;
    }
    return linear + (load(AT(row->arm_b)) * b.z - load(AT(row->arm_a)) * a.z);
}

LANE_FN void apply(slice *s, wide x, wide y, const float *arm_a, const float *arm_b, wide impulse)
{
    wide on_a = impulse * load(AT(s->batch->inverse_mass_a));
    wide on_b = impulse * load(AT(s->batch->inverse_mass_b));
    s->a.x -= on_a * x;
    s->a.y -= on_a * y;
    s->b.x += on_b * x;
    s->b.y += on_b * y;
    if (s->turns) {
        s->a.z -= impulse * (load(AT(s->batch->inverse_inertia_a)) * load(AT(arm_a)));
        s->b.z += impulse * (load(AT(s->batch->inverse_inertia_b)) * load(AT(arm_b)));
    }
}

LANE_FN void apply_normal(slice *s, const grid_row *row, wide impulse)
{
    apply(s, s->normal_x, s->normal_y, row->arm_a, row->arm_b, impulse);
}

LANE_FN void apply_tangent(slice *s, wide impulse)
{
    apply(s, -s->normal_y, s->normal_x, s->batch->tangent_arm_a, s->batch->tangent_arm_b, impulse);
}

// Across a gap the row is rigid, and lets the gap just close. In overlap it is a stiff spring.
LANE_FN wide push_row(slice *s, grid_row *row, float rate)
{
    wide separation = load(AT(row->separation));
    wide_mask apart = separation > splat(0);
    wide parting = most(separation * load(AT(s->batch->rate)), splat(-GRID_MAX_PUSH));
    wide speed = along_normal(s, row, s->a, s->b) + choose(apart, separation * rate, parting);
    wide firmness = choose(apart, splat(1), load(AT(s->batch->firmness)));
    wide old = load(AT(row->impulse));
    wide impulse = most((old - load(AT(row->mass)) * speed) * firmness, splat(0));
    store(AT(row->impulse), impulse);
    apply_normal(s, row, impulse - old);
    return impulse;
}

LANE_FN wide relax_row(slice *s, grid_row *row, wide_quad shift_a, wide_quad shift_b, float rate)
{
    wide separation = load(AT(row->start)) + along_normal(s, row, shift_a, shift_b);
    store(AT(row->separation), separation);
    wide speed = along_normal(s, row, s->a, s->b) + most(separation, splat(0)) * rate;
    wide old = load(AT(row->impulse));
    wide impulse = most(old - load(AT(row->mass)) * speed, splat(0));
    store(AT(row->impulse), impulse);
    apply_normal(s, row, impulse - old);
    return impulse;
}

// Both points lie on one tangent, so one row holds the friction of both.
LANE_FN void rub(slice *s, wide pressure)
{
    grid_batch *batch = s->batch;
    wide speed = (s->normal_x * (s->b.y - s->a.y) - s->normal_y * (s->b.x - s->a.x)) +
                 (load(AT(batch->tangent_arm_b)) * s->b.z -
                  load(AT(batch->tangent_arm_a)) * s->a.z - load(AT(batch->surface_speed)));
    wide bound = load(AT(batch->friction)) * pressure;
    wide old = load(AT(batch->tangent_impulse));
    wide impulse = clamped(old - load(AT(batch->tangent_mass)) * speed, bound);
    store(AT(batch->tangent_impulse), impulse);
    apply_tangent(s, impulse - old);
}

LANE_FN wide bounce_row(slice *s, const grid_row *row, wide old)
{
    wide rebound = load(AT(row->rebound));
    wide_mask struck = (rebound > splat(0)) & (load(AT(s->batch->total)) > splat(0));
    wide lack = rebound - along_normal(s, row, s->a, s->b);
    wide impulse = choose(struck, most(old + load(AT(row->mass)) * lack, splat(0)), splat(0));
    apply_normal(s, row, impulse - old);
    return impulse;
}

LANE_FN void warm_slice(slice *s, bool two)
{
    apply_normal(s, &s->batch->first, load(AT(s->batch->first.impulse)));
    if (two) {
        apply_normal(s, &s->batch->second, load(AT(s->batch->second.impulse)));
    }
    if (s->turns) {
        apply_tangent(s, load(AT(s->batch->tangent_impulse)));
    }
}

LANE_FN void push_slice(slice *s, bool two, float rate)
{
    wide pressure = push_row(s, &s->batch->first, rate);
    if (two) {
        pressure += push_row(s, &s->batch->second, rate);
    }
    if (s->turns) {
        rub(s, pressure);
    }
}

LANE_FN void relax_slice(slice *s, bool two, const grid_twist *shifts, float rate)
{
    wide_quad shift_a = gather(shifts, AT(s->batch->read_a));
    wide_quad shift_b = gather(shifts, AT(s->batch->read_b));
    wide pressure = relax_row(s, &s->batch->first, shift_a, shift_b, rate);
    if (two) {
        pressure += relax_row(s, &s->batch->second, shift_a, shift_b, rate);
    }
    if (s->turns) {
        rub(s, pressure);
    }
    store(AT(s->batch->total), load(AT(s->batch->total)) + pressure);
}

LANE_FN void bounce_slice(slice *s, bool two)
{
    wide first = splat(0);
    wide second = splat(0);
    for (int round = 0; round < (two ? BOUNCE_ROUNDS : 1); round++) {
        first = bounce_row(s, &s->batch->first, first);
        if (two) {
            second = bounce_row(s, &s->batch->second, second);
        }
    }
    store(AT(s->batch->total), load(AT(s->batch->total)) + (first + second));
}

LANE_FN void solve_batch(uint32_t pass, uint32_t kind, const grid_slots *slots, grid_batch *batch,
                         float rate)
{
    bool two = kind == GRID_BATCH_TWO_POINTS;
    grid_twist *velocity = slots->velocity;
    for (size_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
        slice s = {batch,
                   lane,
                   kind != GRID_BATCH_SLIDING,
                   gather(velocity, batch->read_a + lane),
                   gather(velocity, batch->read_b + lane),
                   load(batch->normal_x + lane),
                   load(batch->normal_y + lane)};
        if (pass == GRID_PASS_WARM) {
            warm_slice(&s, two);
        } else if (pass == GRID_PASS_PUSH) {
            push_slice(&s, two, rate);
        } else if (pass == GRID_PASS_RELAX) {
            relax_slice(&s, two, slots->shift, rate);
        } else {
            bounce_slice(&s, two);
        }
        s.a.w = s.b.w = splat(0);
        scatter(velocity, batch->write_a + lane, s.a);
        scatter(velocity, batch->write_b + lane, s.b);
    }
}

// Called with constants, so that each pass and kind gets straight code of its own.
LANE_FN void solve_pass(uint32_t pass, const grid_slots *slots, grid_batch *batches, uint32_t count,
                        float rate)
{
    for (grid_batch *batch = batches; batch < batches + count; batch++) {
        if (pass == GRID_PASS_BOUNCE && !batch->bounces) {
            continue;
        }
        if (batch->kind == GRID_BATCH_SLIDING) {
            solve_batch(pass, GRID_BATCH_SLIDING, slots, batch, rate);
        } else if (batch->kind == GRID_BATCH_ONE_POINT) {
            solve_batch(pass, GRID_BATCH_ONE_POINT, slots, batch, rate);
        } else {
            solve_batch(pass, GRID_BATCH_TWO_POINTS, slots, batch, rate);
        }
    }
}

static void solve(uint32_t pass, const grid_slots *slots, grid_batch *batches, uint32_t count,
                  float substep)
{
    float rate = 1 / substep;
    if (pass == GRID_PASS_WARM) {
        solve_pass(GRID_PASS_WARM, slots, batches, count, rate);
    } else if (pass == GRID_PASS_PUSH) {
        solve_pass(GRID_PASS_PUSH, slots, batches, count, rate);
    } else if (pass == GRID_PASS_RELAX) {
        solve_pass(GRID_PASS_RELAX, slots, batches, count, rate);
    } else {
        solve_pass(GRID_PASS_BOUNCE, slots, batches, count, rate);
    }
}

#endif
