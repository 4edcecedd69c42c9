// After the solver, each fast body is swept from its old pose to its new one, and stops at the
// earliest time of impact, which the geometry library finds. Nothing is solved again, so the cost
// is bounded and bodies can be swept in parallel. The next step's contact deals with the impact,
// and the body then makes up the time that it lost, at its new velocity. A body with joints cannot
// lag like that, or a wheel that grazed a bump would be torn off its car, so it slides on instead.
//
// Only static shapes are targets, since the core sweeps bullets. Box2D 3 has the same scheme, and
// the same fallback to a small circle at the core of a shape. For times of impact, see Erin Catto,
// "Continuous Collision" (GDC 2013).
#include "joints.h"
#include "manifold.h"
#include "shapes.h"
#include "stages.h"

// Metres. The finest tolerance for a time of impact, which is used for shapes with no thickness.
#define MIN_TOLERANCE (GRID_LINEAR_SLOP / 10)
// A body that is stopped in every step must not run up a debt. Two steps are enough for a corner.
#define MAX_LATE_STEPS 2.0f

enum {
    BUSY_STRIPS = 8, ///< Strips with something to sweep that make a task worth starting.
    MAX_SLIDES = 8,  ///< Each edge of a hollow in a chain may take one.
    MAX_NEAR_PAIRS = 4 * GRID_STRIP, ///< With more, every fast body of the strip is swept.
};

typedef struct impact {
    float fraction; ///< Of the path; 1 if there is none.
    uint32_t shape; ///< The body's.
    sw_vec2 normal; ///< Out of the target.
    float depth;    ///< How far inside the target it is by then.
} impact;

// The shape that is being swept, and the earliest impact so far of any shape of its body.
typedef struct sweep_context {
    const grid_world *world;
    swg_sweep path;
    uint32_t shape;
    impact first;
} sweep_context;

static float impact_depth(const grid_shape *shape)
{
    return swg_min(GRID_LINEAR_SLOP, swg_min(shape->half_size.x, shape->half_size.y) / 2);
}

// An impact is when the shape gets slightly inside the target, so that one which slides along a
// floor is not caught by every seam. If it starts out touching, it already has a contact, and
// stopping it would pin it there. Then only a circle at its core is swept, which still keeps it
// from passing through.
static bool find_impact(const grid_state *state, const grid_shape *shape, const swg_sweep *path,
                        const grid_shape *target, sw_pose target_pose, swg_hit *hit)
{
    sw_primitive storage[2];
    const sw_primitive *mover = grid_primitive(state, shape, &storage[0]);
    const sw_primitive *obstacle = grid_primitive(state, target, &storage[1]);
    swg_sweep stationary = {target_pose, target_pose, {0, 0}};
    float min_extent = swg_min(shape->half_size.x, shape->half_size.y);
    float depth = impact_depth(shape);
    float slop = swg_clamp(depth, MIN_TOLERANCE, GRID_LINEAR_SLOP);
    if (!swg_time_of_impact(obstacle, &stationary, mover, path, -depth, slop, hit)) {
        return false;
    }
    if (hit->fraction > 0 &&
        swg_distance(obstacle, target_pose, mover, path->from).distance > slop) {
        return true;
    }
    sw_primitive core = {.kind = SW_PRIMITIVE_CIRCLE, .count = 1, .radius = min_extent / 2};
    core.points[0] = shape->center;
    return swg_time_of_impact(obstacle, &stationary, &core, path, 0, slop, hit);
}

static void try_target(void *context, uint32_t id)
{
    sweep_context *s = context;
    const grid_state *state = &s->world->state;
    const sw_host *host = s->world->host;
    const grid_shape *shape = &state->shapes.items[s->shape];
    const grid_shape *target = &state->shapes.items[id];
    const grid_body *body = &state->bodies.items[target->body];
    if (shape->kind >= SW_PRIMITIVE_EDGE ||
        grid_is_outside_ring(target, body->pose, shape, s->path.from) ||
        !host->may_collide(host->context, id, s->shape)) {
        return;
    }
    swg_hit hit;
    if (!find_impact(state, shape, &s->path, target, body->pose, &hit) ||
        !(hit.fraction < s->first.fraction)) {
        return;
    }
    if (((shape->flags | target->flags) & SW_SHAPE_ONE_WAY) &&
        !host->keep_contact(host->context, id, s->shape, hit.normal)) {
        return;
    }
    // A body that is to bounce stops at the surface, or it would lose the time to sink in and out.
    float closing = -swg_dot(swg_sub(s->path.to.position, s->path.from.position), hit.normal);
    float depth = impact_depth(shape);
    bool bounces = grid_mix_of(shape, target).restitution > 0;
    s->first = (impact){hit.fraction, s->shape, hit.normal, depth};
    if (bounces && closing * hit.fraction > depth) {
        s->first.fraction -= depth / closing;
        s->first.depth = 0;
    }
}

// Finds the first impact of a body on the path.
GRID_FORCE_INLINE void sweep_shapes(sweep_context *s, const grid_body *body)
{
    const grid_state *state = &s->world->state;
    sw_pose to = s->path.to;
    // A point at radius r that turns by an angle t strays r·(1 - cos(t/2)) from its chord. Up to
    // SW_MAX_TURN that is less than r·(1 - cos t)/2, which needs no half angle.
    float bulge = body->max_extent * (1 - swg_rot_between(body->pose.rotation, to.rotation).c) / 2;
    s->first.fraction = 1;
    for (s->shape = grid_cold_of(state, body)->first_shape; s->shape != SW_NO_ID;) {
        const grid_shape *shape = &state->shapes.items[s->shape];
        sw_aabb box =
            swg_aabb_union(grid_bounds(state, shape, body->pose), grid_bounds(state, shape, to));
        grid_tree_query(&state->trees[GRID_PROXY_STATIC], swg_aabb_grow(box, bulge), try_target, s);
        s->shape = shape->next;
    }
}

// The body's velocity once it is moved by `shift` from where the solver left it, so that it has the
// same energy. Its speed along gravity u becomes sqrt(u² + 2·g·fall), where u is the stored speed
// plus the half substep of gravity by which that lags; see impacts_group.c.
static sw_vec2 velocity_after(const grid_world *world, const grid_body *body, sw_vec2 shift)
{
    sw_vec2 gravity = swg_scale(world->state.scalars.settings.gravity, body->gravity_scale);
    sw_vec2 down = swg_normalize(gravity);
    float speed = swg_dot(swg_add_scaled(body->velocity, gravity, world->substep / 2), down);
    float square = swg_max(speed * speed + 2 * swg_dot(gravity, shift), 0);
    return swg_add_scaled(body->velocity, down, copysignf(sqrtf(square), speed) - speed);
}

// ---- After an impact ----

// What a body's joints leave it free to do when it is stopped.
enum {
    CATCHES_UP, ///< It can lag, and make up the time alone in the next step.
    SLIDES,     ///< It must keep up with the bodies that it is joined to.
    STAYS,      ///< It is also held to the world, and sliding would take it off its line.
};

// A motor joint keeps no position, and a wheel on the world lets its body go on in a straight line.
static uint32_t recourse_of(const grid_state *state, const grid_body *body)
{
    bool is_joined = false;
    bool is_locked = false;
    for (uint32_t end = grid_cold_of(state, body)->first_joint; end != SW_NO_ID;) {
        const grid_joint *joint = &state->joints.items[end / 2];
        uint32_t type = joint->def.type;
        bool is_lock = joint->def.body_a == SW_NO_ID && type != SW_JOINT_TARGET;
        is_locked |= is_lock;
        is_joined |= type != SW_JOINT_MOTOR_JOINT && !(is_lock && type == SW_JOINT_WHEEL);
        end = joint->next[end % 2];
    }
    return !is_joined ? CATCHES_UP : is_locked ? STAYS : SLIDES;
}

// How far along `normal` the shape's lowest point is, but for its radius, and from `base`.
static float height_of(const sw_primitive *primitive, sw_pose pose, sw_vec2 base, sw_vec2 normal)
{
    pose.position = swg_sub(pose.position, base);
    float height = INFINITY;
    for (uint32_t i = 0; i < primitive->count; i++) {
        height = swg_min(height, swg_dot(swg_to_world(pose, primitive->points[i]), normal));
    }
    return height;
}

// Pushes the end of the path back out of the surface, so that it loses only its motion into that.
static void slide(const grid_state *state, swg_sweep *path, impact first)
{
    sw_primitive storage;
    const sw_primitive *primitive =
        grid_primitive(state, &state->shapes.items[first.shape], &storage);
    sw_pose struck = swg_sweep_pose(path, first.fraction);
    float overshoot = height_of(primitive, struck, struck.position, first.normal) -
                      height_of(primitive, path->to, struck.position, first.normal);
    path->to.position =
        swg_add_scaled(path->to.position, first.normal, swg_max(overshoot, 0) + first.depth);
}

// Slides along whatever the body strikes, until its path is clear.
static void slide_clear(sweep_context *s, const grid_body *body)
{
    for (uint32_t i = 0; i < MAX_SLIDES && s->first.fraction < 1; i++) {
        slide(&s->world->state, &s->path, s->first);
        sweep_shapes(s, body);
    }
}

static void sweep_body(const grid_world *world, grid_motion *motion)
{
    grid_body *body = &world->state.bodies.items[motion->body];
    float late = (float)(body->flags & GRID_BODY_LATENESS) / (float)GRID_BODY_LATENESS_STEP;
    sweep_context s = {world, .path = {body->pose, motion->pose, body->center}};
    s.path.to.position = swg_add_scaled(s.path.to.position, body->velocity, late * world->dt);
    sweep_shapes(&s, body);
    if (s.first.fraction < 1 && recourse_of(&world->state, body) == SLIDES) {
        slide_clear(&s, body);
    }
    float fraction = s.first.fraction;
    sw_pose stop = fraction < 1 ? swg_sweep_pose(&s.path, fraction) : s.path.to;

    body->flags &= ~(uint32_t)GRID_BODY_LATENESS;
    if ((fraction < 1 || late > 0) && recourse_of(&world->state, body) == CATCHES_UP) {
        sw_vec2 shift =
            swg_sub(swg_to_world(stop, body->center), swg_to_world(motion->pose, body->center));
        body->velocity = motion->velocity = velocity_after(world, body, shift);
        float lost = swg_clamp((1 - fraction) * (1 + late), 0, MAX_LATE_STEPS);
        const uint32_t units_in_step = GRID_BODY_LATENESS_STEP / GRID_BODY_LATENESS_UNIT;
        body->flags |= (uint32_t)(lost * (float)units_in_step + 0.5f) * GRID_BODY_LATENESS_UNIT;
    }
    body->pose = motion->pose; // The pose that its remainder belongs to.
    grid_set_pose(&world->state, body, stop);
    motion->pose = stop;
}

// Of the bodies in `bits`, those whose path comes near a static shape. Most have none, and this
// needs none of their shapes, which all stay within `max_extent` of the centre of mass. It lends
// their boxes to the broad phase's kernel, with each body's bit in place of a shape.
static uint64_t find_near_static(const grid_world *world, const grid_motion *motions, uint64_t bits)
{
    float edges[4][GRID_STRIP + GRID_LANES];
    uint32_t indices[GRID_STRIP];
    grid_cells cells = {edges[0], edges[1], edges[2], edges[3], .shapes = indices};
    uint64_t near = 0;
    for (uint64_t left = bits; left; left &= left - 1) {
        uint32_t index = (uint32_t)__builtin_ctzll(left);
        const grid_body *body = &world->state.bodies.items[motions[index].body];
        sw_vec2 end = swg_to_world(motions[index].pose, body->center);
        sw_aabb box = swg_aabb_between(swg_to_world(body->pose, body->center), end);
        if (world->joints.edges.count) {
            // The next step's path too, for grid_warn_joined().
            sw_vec2 next = swg_add_scaled(end, motions[index].velocity, world->dt);
            box = swg_aabb_union(box, (sw_aabb){next, next});
        }
        grid_set_sorted_box(&cells, cells.count, swg_aabb_grow(box, body->max_extent));
        indices[cells.count++] = index;
        near |= (uint64_t)((body->flags & GRID_BODY_LATENESS) != 0) << index;
    }
    grid_pad_sorted_boxes(&cells);
    sw_provider_pair pairs[MAX_NEAR_PAIRS];
    grid_pair_sink sink = {pairs, 0, MAX_NEAR_PAIRS};
    const grid_tree *tree = &world->state.trees[GRID_PROXY_STATIC];
    if (tree->leaves) {
        world->kernels->scan_tree(&cells, tree, 0, cells.count, &sink);
    }
    for (size_t i = 0; i < sink.count && i < MAX_NEAR_PAIRS; i++) {
        near |= UINT64_C(1) << pairs[i].shape_b;
    }
    return sink.count > MAX_NEAR_PAIRS ? bits : near;
}

// Sweeps the marked bodies in a range of strips.
static void sweep_marked(const grid_world *world, uint32_t begin, uint32_t end)
{
    for (uint32_t strip = begin; strip < end; strip++) {
        grid_motion *motions = &world->moved.items[(size_t)strip * GRID_STRIP];
        uint64_t bits = world->fast.items[strip];
        uint64_t near = bits ? find_near_static(world, motions, bits) : 0;
        for (; bits; bits &= bits - 1) {
            int index = __builtin_ctzll(bits);
            if (near >> index & 1) {
                sweep_body(world, &motions[index]);
                grid_warn_joined(&world->state, motions[index].body);
            } else {
                world->state.bodies.items[motions[index].body].pose = motions[index].pose;
            }
        }
    }
}

void grid_sweep_bodies(grid_world *world)
{
    uint32_t busy = 0;
    for (uint32_t strip = 0; strip < world->fast.count; strip++) {
        busy += world->fast.items[strip] != 0;
    }
    if (busy) {
        uint32_t grain = BUSY_STRIPS * world->fast.count / busy;
        grid_for_ranges(world, sweep_marked, 0, world->fast.count, 1, grain);
    }
}
