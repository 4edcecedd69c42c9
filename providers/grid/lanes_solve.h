// The contact solver's kernels; solver.c gives the order of the passes. A twist that is gathered
// into a quad has its angle in `z`, and its inverse mass or inertia in `w`.
//
// A contact point with normal n has the Jacobian J = (-n, -arm_a, n, arm_b). So it parts at
//
//     J·v = n·(vB - vA) + arm_b·wB - arm_a·wA
//
// An impulse p along the row changes that speed by p/m, where m is the effective mass:
//
//     1/m = 1/mA + 1/mB + arm_a²/IA + arm_b²/IB
//
// To reach J·v = -bias, the accumulated impulse p0 must therefore become p0 - m·(J·v + bias). A
// contact cannot pull, so that is clamped at 0, and the difference from p0 is applied. Clamping the
// sum, and not each change, lets a later pass take back what an earlier one overdid. This is the
// method of sequential impulses: Erin Catto, "Fast and Simple Physics using Sequential Impulses"
// (GDC 2006).
//
// J is held fixed through the step. So the separation after any substep is the first one plus
// J·delta, where delta is the bodies' motion since, and no substep collides shapes again.
#ifndef GRID_LANES_SOLVE_H
#define GRID_LANES_SOLVE_H

#include "lanes_vec.h"

enum {
    FLOATS_PER_SLOT = sizeof(grid_twist) / sizeof(float),
    CACHED_CONTACTS = 8192, ///< With more than this, the batches outgrow the cache.
    CACHE_LINE = 64,
};

// Also warm-starts the constraints, without visiting any. Applying the last substep's impulses
// again would change each body's velocity by just what they did then, which is `velocity` less
// `unconstrained`. The inverse masses pass through unchanged.
static void integrate_velocities(const grid_world *world, uint32_t begin, uint32_t end)
{
    const grid_slots *slots = &world->graph.slots;
    float *velocity = (float *)slots->velocity;
    float *unconstrained = (float *)slots->unconstrained;
    const float *gain = (const float *)slots->gain;
    const float *decay = (const float *)slots->decay;
    size_t last = (size_t)end * FLOATS_PER_SLOT;
    for (size_t i = (size_t)begin * FLOATS_PER_SLOT; i < last; i += WIDTH) {
        simd_float next = load(velocity + i);
        simd_float from_constraints = next - load(unconstrained + i);
        next = decay ? next * load(decay + i) : next;
        next = gain ? next + load(gain + i) : next;
        store(unconstrained + i, next);
        store(velocity + i, next + from_constraints);
    }
}

static void integrate_positions(const grid_world *world, uint32_t begin, uint32_t end)
{
    float h = world->substep;
    // The zeros leave the inverse inertias as they are.
    const float times[2 * FLOATS_PER_SLOT] = {h, h, h, 0, h, h, h, 0};
    const float *velocity = (const float *)world->graph.slots.velocity;
    float *delta = (float *)world->graph.slots.delta;
    size_t last = (size_t)end * FLOATS_PER_SLOT;
    for (size_t i = (size_t)begin * FLOATS_PER_SLOT; i < last; i += WIDTH) {
        simd_float time = load(times + (WIDTH == 1 ? i % FLOATS_PER_SLOT : 0));
        store(delta + i, load(delta + i) + load(velocity + i) * time);
    }
}

// What a pass needs besides its batches. It is a local copy, so that the compiler knows that no
// store changes it.
typedef struct pass_context {
    grid_twist *velocity;
    const grid_twist *delta;
    grid_tuning tuning;
    float inverse_substep, impact_threshold;
    bool after_impacts;
} pass_context;

// WIDTH lanes of a batch, while they are solved. The rows of a contact all act along its normal or
// its tangent, so they work on the bodies' relative speeds along those two, and the linear impulse
// is applied once at the end. That shortens the chain of operations that each wait for the last.
typedef struct slice {
    const pass_context *context;
    grid_batch *batch;
    grid_batch_extras *extras;
    size_t lane;
    bool has_angular;
    simd_quad a, b; ///< Velocities, with inverse masses.
    simd_vec2 normal;
    simd_vec2 speed;   ///< Of B's centre from A's, along the normal and the tangent.
    simd_vec2 applied; ///< The impulse of this pass so far, along the same.
} slice;

LANE_FN grid_normal_row *row_of(const slice *s, int point)
{
    return point ? &s->extras->second : &s->batch->first;
}

// J·(a, b), given its linear part: a speed for velocities, and a distance for deltas.
LANE_FN simd_float along_row(const slice *s, simd_float linear, const grid_arms *arms, simd_quad a,
                             simd_quad b)
{
    return s->has_angular ? linear + (load(AT(arms->b)) * b.z - load(AT(arms->a)) * a.z) : linear;
}

LANE_FN simd_vec2 relative(simd_quad a, simd_quad b)
{
    return (simd_vec2){b.x - a.x, b.y - a.y};
}

LANE_FN void apply_angular(slice *s, const grid_arms *arms, simd_float impulse)
{
    if (s->has_angular) {
        s->a.z -= impulse * (load(AT(s->extras->inverse_inertia_a)) * load(AT(arms->a)));
        s->b.z += impulse * (load(AT(s->extras->inverse_inertia_b)) * load(AT(arms->b)));
    }
}

LANE_FN void apply_normal(slice *s, int point, simd_float impulse)
{
    s->applied.x = point ? s->applied.x + impulse : impulse;
    s->speed.x += impulse * (s->a.w + s->b.w);
    apply_angular(s, &s->extras->arms[point], impulse);
}

LANE_FN void apply_tangent(slice *s, simd_float impulse)
{
    s->applied.y = impulse;
    apply_angular(s, &s->extras->tangent_arms, impulse);
}

// Applies the linear impulse to B, and its opposite to A.
LANE_FN void apply_linear(slice *s)
{
    simd_vec2 impulse =
        s->has_angular ? vec_rotate(s->normal, s->applied) : vec_scale(s->normal, s->applied.x);
    s->a.x -= impulse.x * s->a.w;
    s->a.y -= impulse.y * s->a.w;
    s->b.x += impulse.x * s->b.w;
    s->b.y += impulse.y * s->b.w;
}

LANE_FN simd_float normal_speed(const slice *s, int point, simd_float bias)
{
    return along_row(s, s->speed.x + bias, &s->extras->arms[point], s->a, s->b);
}

// Across a gap the contact is speculative: the row is rigid, and its bias of separation/h lets the
// bodies close the gap in this substep but no more. In overlap it is a soft constraint.
LANE_FN simd_float solve_normal(slice *s, int point)
{
    const grid_tuning *tuning = &s->context->tuning;
    grid_normal_row *row = row_of(s, point);
    simd_mask both_dynamic = simd_min(s->a.w, s->b.w) > 0.0f;
    simd_float bias_rate = simd_select(both_dynamic, splat(tuning->dynamic_contacts.bias_rate),
                                       splat(tuning->static_contacts.bias_rate));
    simd_float mass_scale = simd_select(both_dynamic, splat(tuning->dynamic_contacts.mass_scale),
                                        splat(tuning->static_contacts.mass_scale));
    simd_float separation = load(AT(row->separation));
    simd_mask apart = separation > 0.0f;
    simd_float bias = simd_select(apart, separation * s->context->inverse_substep,
                                  simd_max(separation * bias_rate, splat(-GRID_MAX_PUSH_SPEED)));
    simd_float speed = normal_speed(s, point, bias);
    simd_float old = load(AT(row->impulse));
    simd_float impulse = simd_max(
        (old - load(AT(row->mass)) * speed) * simd_select(apart, splat(1), mass_scale), splat(0));
    store(AT(row->impulse), impulse);
    apply_normal(s, point, impulse - old);
    return impulse;
}

LANE_FN simd_float separation_at(const slice *s, int point, simd_quad delta_a, simd_quad delta_b)
{
    return load(AT(row_of(s, point)->base_separation)) +
           along_row(s, vec_dot(s->normal, relative(delta_a, delta_b)), &s->extras->arms[point],
                     delta_a, delta_b);
}

// Updates the separation, and solves the row as rigid, with no bias but the speculative one. A
// point that is about to bounce is not slowed, since its impact comes before the next substep.
LANE_FN simd_float relax_normal(slice *s, int point, simd_quad delta_a, simd_quad delta_b)
{
    grid_normal_row *row = row_of(s, point);
    simd_float separation = separation_at(s, point, delta_a, delta_b);
    simd_float bias = simd_max(separation, splat(0)) * s->context->inverse_substep;
    simd_float excess = normal_speed(s, point, bias);
    if (s->batch->has_restitution) {
        simd_mask was_apart = load(AT(row->separation)) > 0.0f;
        simd_mask is_bouncy = load(AT(s->extras->restitution)) > 0.0f;
        simd_mask bounces = was_apart & is_bouncy & (excess - bias < -s->context->impact_threshold);
        excess = simd_select(bounces, simd_max(excess, splat(0)), excess);
    }
    store(AT(row->separation), separation);
    simd_float old = load(AT(row->impulse));
    simd_float impulse = simd_max(old - load(AT(row->mass)) * excess, splat(0));
    store(AT(row->total_impulse), load(AT(row->total_impulse)) + impulse);
    store(AT(row->impulse), impulse);
    apply_normal(s, point, impulse - old);
    return impulse;
}

// Coulomb friction: drives the sliding speed to the surface speed, with an impulse of at most
// friction times the normal impulse. Two points on one tangent have the same tangent Jacobian, so
// one row serves both.
LANE_FN void solve_friction(slice *s, simd_float normal_impulse)
{
    grid_batch_extras *extras = s->extras;
    simd_float speed = along_row(s, s->speed.y - load(AT(extras->surface_speed)),
                                 &extras->tangent_arms, s->a, s->b);
    simd_float max_impulse = load(AT(extras->friction)) * normal_impulse;
    simd_float old = load(AT(extras->tangent_impulse));
    simd_float impulse = simd_clamp(old - load(AT(extras->tangent_mass)) * speed, max_impulse);
    store(AT(extras->tangent_impulse), impulse);
    apply_tangent(s, impulse - old);
}

LANE_FN void warm_start_slice(slice *s, bool two_points)
{
    apply_normal(s, 0, load(AT(s->batch->first.impulse)));
    if (two_points) {
        apply_normal(s, 1, load(AT(s->extras->second.impulse)));
    }
    if (s->has_angular) {
        apply_tangent(s, load(AT(s->extras->tangent_impulse)));
    }
}

// An impact moves its bodies back along their new paths, so that they have further to go to the
// next thing. Without this, the solver would slow them for a gap that they will not close.
LANE_FN void widen_gaps(const slice *s, bool two_points)
{
    simd_quad delta_a = gather(s->context->delta, AT(s->batch->slots_a));
    simd_quad delta_b = gather(s->context->delta, AT(s->batch->slots_b));
    for (int point = 0; point <= two_points; point++) {
        float *separation = AT(row_of(s, point)->separation);
        store(separation, simd_max(load(separation), separation_at(s, point, delta_a, delta_b)));
    }
}

LANE_FN void solve_slice(slice *s, bool two_points)
{
    if (s->context->after_impacts) {
        widen_gaps(s, two_points);
    }
    simd_float normal_impulse = solve_normal(s, 0);
    if (two_points) {
        normal_impulse += solve_normal(s, 1);
    }
    if (s->has_angular) {
        solve_friction(s, normal_impulse);
    }
}

LANE_FN void relax_slice(slice *s, bool two_points)
{
    simd_quad delta_a = gather(s->context->delta, AT(s->batch->slots_a));
    simd_quad delta_b = gather(s->context->delta, AT(s->batch->slots_b));
    simd_float normal_impulse = relax_normal(s, 0, delta_a, delta_b);
    if (two_points) {
        normal_impulse += relax_normal(s, 1, delta_a, delta_b);
    }
    if (s->has_angular) {
        solve_friction(s, normal_impulse);
    }
}

LANE_FN void solve_batch(const pass_context *context, uint32_t pass, uint32_t kind,
                         grid_batch *batch, grid_batch_extras *extras)
{
    bool two_points = kind == GRID_BATCH_TWO_POINTS;
    for (size_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
        slice s = {context,
                   batch,
                   extras,
                   lane,
                   kind != GRID_BATCH_LINEAR,
                   gather(context->velocity, batch->slots_a + lane),
                   gather(context->velocity, batch->slots_b + lane),
                   .normal = {load(batch->normal_x + lane), load(batch->normal_y + lane)}};
        s.speed = vec_unrotate(s.normal, relative(s.a, s.b));
        if (pass == GRID_PASS_WARM_START) {
            warm_start_slice(&s, two_points);
        } else if (pass == GRID_PASS_SOLVE) {
            solve_slice(&s, two_points);
        } else {
            relax_slice(&s, two_points);
        }
        apply_linear(&s);
        bool has_immovable = batch->has_immovable;
        scatter(context->velocity, (has_immovable ? extras->write_a : batch->slots_a) + lane, s.a);
        scatter(context->velocity, (has_immovable ? extras->write_b : batch->slots_b) + lane, s.b);
    }
}

// A batch is many cache lines, and the processor does not fetch far enough ahead by itself.
LANE_FN void prefetch_batch(const grid_batch *batch, const grid_batch_extras *extras, uint32_t kind)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < sizeof *batch; at += CACHE_LINE) {
        __builtin_prefetch((const char *)batch + at);
    }
    if (kind != GRID_BATCH_LINEAR) {
#pragma GCC unroll 16
        for (size_t at = offsetof(grid_batch_extras, inverse_inertia_a); at < sizeof *extras;
             at += CACHE_LINE) {
            __builtin_prefetch((const char *)extras + at);
        }
    }
}

// Inlined with a constant pass and kind, so that each combination compiles without those branches.
LANE_FN void solve_pass(const grid_world *world, uint32_t pass, uint32_t begin, uint32_t end)
{
    const grid_graph *graph = &world->graph;
    const pass_context context = {
        graph->slots.velocity, graph->slots.delta,       world->tuning,
        1 / world->substep,    world->impacts.threshold, world->impacts.has_moved};
    bool outgrows_cache = graph->constraints.count > CACHED_CONTACTS;
    grid_batch_extras *extras = graph->extras.items + begin;
    const grid_batch *last = graph->batches.items + end;
    for (grid_batch *batch = graph->batches.items + begin; batch < last; batch++, extras++) {
        if (outgrows_cache && last - batch > GRID_BATCHES_AHEAD) {
            prefetch_batch(batch + GRID_BATCHES_AHEAD, extras + GRID_BATCHES_AHEAD, batch->kind);
        }
        if (batch->kind == GRID_BATCH_LINEAR) {
            solve_batch(&context, pass, GRID_BATCH_LINEAR, batch, extras);
        } else if (batch->kind == GRID_BATCH_ONE_POINT) {
            solve_batch(&context, pass, GRID_BATCH_ONE_POINT, batch, extras);
        } else {
            solve_batch(&context, pass, GRID_BATCH_TWO_POINTS, batch, extras);
        }
    }
}

static void solve(const grid_world *world, uint32_t pass, uint32_t begin, uint32_t end)
{
    if (pass == GRID_PASS_WARM_START) {
        solve_pass(world, GRID_PASS_WARM_START, begin, end);
    } else if (pass == GRID_PASS_SOLVE) {
        solve_pass(world, GRID_PASS_SOLVE, begin, end);
    } else {
        solve_pass(world, GRID_PASS_RELAX, begin, end);
    }
}

#endif
