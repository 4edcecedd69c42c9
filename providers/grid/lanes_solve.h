// The contact solver's loops. In a quad, a twist's angle is `z` and its extra is `w`.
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
    size_t last = (size_t)end * FLOATS_PER_SLOT;
    for (size_t i = (size_t)begin * FLOATS_PER_SLOT; i < last; i += WIDTH) {
        wide next = load(velocity + i);
        wide aid = next - load(unaided + i);
        next = decay ? next * load(decay + i) : next;
        next = gain ? next + load(gain + i) : next;
        store(unaided + i, next);
        store(velocity + i, next + aid);
    }
}

static void advance(const grid_slots *slots, uint32_t begin, uint32_t end, float h)
{
    const float times[2 * FLOATS_PER_SLOT] = {h, h, h, 0, h, h, h, 0};
    const float *velocity = (const float *)slots->velocity;
    float *shift = (float *)slots->shift;
    size_t last = (size_t)end * FLOATS_PER_SLOT;
    for (size_t i = (size_t)begin * FLOATS_PER_SLOT; i < last; i += WIDTH) {
        wide time = load(times + (WIDTH == 1 ? i % FLOATS_PER_SLOT : 0));
        store(shift + i, load(shift + i) + load(velocity + i) * time);
    }
}

// What a pass needs besides its batches, copied to where no store can reach it.
typedef struct course {
    grid_twist *velocity;
    const grid_twist *shift;
    grid_tuning tuning;
    float rate; ///< Of substeps.
} course;

// WIDTH lanes of a batch, with their bodies' velocities and inverse masses in registers.
typedef struct slice {
    const course *course;
    grid_batch *batch;
    grid_extras *extras;
    size_t lane;
    bool turns;
    wide_quad a, b;
    wide normal_x, normal_y;
} slice;

#define AT(field) ((field) + s->lane)

LANE_FN grid_row *row_of(const slice *s, int point)
{
    return point ? &s->extras->second : &s->batch->first;
}

LANE_FN wide along_normal(const slice *s, int point, wide_quad a, wide_quad b)
{
    wide linear = s->normal_x * (b.x - a.x) + s->normal_y * (b.y - a.y);
    if (!s->turns) {
        return linear;
    }
    const grid_arms *arms = &s->extras->arms[point];
    return linear + (load(AT(arms->b)) * b.z - load(AT(arms->a)) * a.z);
}

LANE_FN void apply(slice *s, wide x, wide y, const grid_arms *arms, wide impulse)
{
    s->a.x -= impulse * (s->a.w * x);
    s->a.y -= impulse * (s->a.w * y);
    s->b.x += impulse * (s->b.w * x);
    s->b.y += impulse * (s->b.w * y);
    if (s->turns) {
        s->a.z -= impulse * (load(AT(s->extras->inverse_inertia_a)) * load(AT(arms->a)));
        s->b.z += impulse * (load(AT(s->extras->inverse_inertia_b)) * load(AT(arms->b)));
    }
}

LANE_FN void apply_normal(slice *s, int point, wide impulse)
{
    apply(s, s->normal_x, s->normal_y, &s->extras->arms[point], impulse);
}

LANE_FN void apply_tangent(slice *s, wide impulse)
{
    apply(s, -s->normal_y, s->normal_x, &s->extras->tangent_arms, impulse);
}

// Across a gap the row is rigid, and lets the gap just close. In overlap it is a stiff spring.
LANE_FN wide push_row(slice *s, int point)
{
    const grid_tuning *tuning = &s->course->tuning;
    grid_row *row = row_of(s, point);
    wide_mask both_free = least(s->a.w, s->b.w) > 0.0f;
    wide rate =
        choose(both_free, splat(tuning->between_bodies.rate), splat(tuning->against_ground.rate));
    wide firmness = choose(both_free, splat(tuning->between_bodies.firmness),
                           splat(tuning->against_ground.firmness));
    wide separation = load(AT(row->separation));
    wide_mask apart = separation > 0.0f;
    wide bias =
        choose(apart, separation * s->course->rate, most(separation * rate, splat(-GRID_MAX_PUSH)));
    wide speed = along_normal(s, point, s->a, s->b) + bias;
    wide old = load(AT(row->impulse));
    wide impulse =
        most((old - load(AT(row->mass)) * speed) * choose(apart, splat(1), firmness), splat(0));
    store(AT(row->impulse), impulse);
    apply_normal(s, point, impulse - old);
    return impulse;
}

LANE_FN wide relax_row(slice *s, int point, wide_quad shift_a, wide_quad shift_b)
{
    grid_row *row = row_of(s, point);
    wide separation = load(AT(row->start)) + along_normal(s, point, shift_a, shift_b);
    store(AT(row->separation), separation);
    wide speed = along_normal(s, point, s->a, s->b) + most(separation, splat(0)) * s->course->rate;
    wide old = load(AT(row->impulse));
    wide impulse = most(old - load(AT(row->mass)) * speed, splat(0));
    store(AT(row->total), load(AT(row->total)) + impulse);
    store(AT(row->impulse), impulse);
    apply_normal(s, point, impulse - old);
    return impulse;
}

// Both points lie on one tangent, so one row holds the friction of both.
LANE_FN void rub(slice *s, wide pressure)
{
    grid_extras *extras = s->extras;
    wide speed = (s->normal_x * (s->b.y - s->a.y) - s->normal_y * (s->b.x - s->a.x)) +
                 (load(AT(extras->tangent_arms.b)) * s->b.z -
                  load(AT(extras->tangent_arms.a)) * s->a.z - load(AT(extras->surface_speed)));
    wide bound = load(AT(extras->friction)) * pressure;
    wide old = load(AT(extras->tangent_impulse));
    wide impulse = clamped(old - load(AT(extras->tangent_mass)) * speed, bound);
    store(AT(extras->tangent_impulse), impulse);
    apply_tangent(s, impulse - old);
}

// Corrects the step's whole impulse, up or down, so that the point parts at its rebound.
LANE_FN void bounce_row(slice *s, int point, wide_mask struck)
{
    grid_row *row = row_of(s, point);
    wide lack = load(AT(s->extras->rebounds[point])) - along_normal(s, point, s->a, s->b);
    wide old = load(AT(row->total));
    wide total = choose(struck, most(old + load(AT(row->mass)) * lack, splat(0)), old);
    store(AT(row->total), total);
    apply_normal(s, point, total - old);
}

LANE_FN void warm_slice(slice *s, bool two)
{
    apply_normal(s, 0, load(AT(s->batch->first.impulse)));
    if (two) {
        apply_normal(s, 1, load(AT(s->extras->second.impulse)));
    }
    if (s->turns) {
        apply_tangent(s, load(AT(s->extras->tangent_impulse)));
    }
}

LANE_FN void push_slice(slice *s, bool two)
{
    wide pressure = push_row(s, 0);
    if (two) {
        pressure += push_row(s, 1);
    }
    if (s->turns) {
        rub(s, pressure);
    }
}

LANE_FN void relax_slice(slice *s, bool two)
{
    wide_quad shift_a = gather(s->course->shift, AT(s->batch->slots_a));
    wide_quad shift_b = gather(s->course->shift, AT(s->batch->slots_b));
    wide pressure = relax_row(s, 0, shift_a, shift_b);
    if (two) {
        pressure += relax_row(s, 1, shift_a, shift_b);
    }
    if (s->turns) {
        rub(s, pressure);
    }
}

// Only a point that took an impulse has struck.
LANE_FN void bounce_slice(slice *s, bool two)
{
    wide_mask first = load(AT(s->batch->first.total)) > 0.0f;
    wide_mask lively = first & (load(AT(s->extras->rebounds[0])) > 0.0f);
    if (!two) {
        bounce_row(s, 0, lively);
        return;
    }
    wide_mask second = load(AT(s->extras->second.total)) > 0.0f;
    lively |= second & (load(AT(s->extras->rebounds[1])) > 0.0f);
    for (int round = 0; round < BOUNCE_ROUNDS; round++) {
        bounce_row(s, 0, lively & first);
        bounce_row(s, 1, lively & second);
    }
}

LANE_FN void solve_batch(const course *c, uint32_t pass, uint32_t kind, grid_batch *batch,
                         grid_extras *extras)
{
    bool two = kind == GRID_BATCH_TWO_POINTS;
    for (size_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
        slice s = {c,
                   batch,
                   extras,
                   lane,
                   kind != GRID_BATCH_SLIDING,
                   gather(c->velocity, batch->slots_a + lane),
                   gather(c->velocity, batch->slots_b + lane),
                   load(batch->normal_x + lane),
                   load(batch->normal_y + lane)};
        if (pass == GRID_PASS_WARM) {
            warm_slice(&s, two);
        } else if (pass == GRID_PASS_PUSH) {
            push_slice(&s, two);
        } else if (pass == GRID_PASS_RELAX) {
            relax_slice(&s, two);
        } else {
            bounce_slice(&s, two);
        }
        bool grounded = batch->grounded;
        scatter(c->velocity, (grounded ? extras->write_a : batch->slots_a) + lane, s.a);
        scatter(c->velocity, (grounded ? extras->write_b : batch->slots_b) + lane, s.b);
    }
}

// Called with constants, so that each pass and kind gets straight code of its own.
LANE_FN void solve_pass(const grid_world *world, uint32_t pass, uint32_t begin, uint32_t end)
{
    const grid_graph *graph = &world->graph;
    const course c = {graph->slots.velocity, graph->slots.shift, world->tuning, 1 / world->substep};
    grid_extras *extras = graph->extras.items + begin;
    const grid_batch *last = graph->batches.items + end;
    for (grid_batch *batch = graph->batches.items + begin; batch < last; batch++, extras++) {
        if (pass == GRID_PASS_BOUNCE && !batch->bounces) {
            continue;
        }
        if (batch->kind == GRID_BATCH_SLIDING) {
            solve_batch(&c, pass, GRID_BATCH_SLIDING, batch, extras);
        } else if (batch->kind == GRID_BATCH_ONE_POINT) {
            solve_batch(&c, pass, GRID_BATCH_ONE_POINT, batch, extras);
        } else {
            solve_batch(&c, pass, GRID_BATCH_TWO_POINTS, batch, extras);
        }
    }
}

static void solve(const grid_world *world, uint32_t pass, uint32_t begin, uint32_t end)
{
    if (pass == GRID_PASS_WARM) {
        solve_pass(world, GRID_PASS_WARM, begin, end);
    } else if (pass == GRID_PASS_PUSH) {
        solve_pass(world, GRID_PASS_PUSH, begin, end);
    } else if (pass == GRID_PASS_RELAX) {
        solve_pass(world, GRID_PASS_RELAX, begin, end);
    } else {
        solve_pass(world, GRID_PASS_BOUNCE, begin, end);
    }
}

#endif
