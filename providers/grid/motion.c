#include "motion.h"

#include "bodies.h"
#include "sweep.h"

#include <stdatomic.h>
#include <string.h>

// A body is still while no point of it is faster than this.
#define STILL_SPEED 0.05f
// Damping would otherwise reach the denormals, which are slow, and never zero.
#define NO_SPEED 1e-12f

enum {
    GRAIN = 1024
};

void grid_take_forces(grid_world *world, sw_span forces)
{
    const grid_state *state = &world->state;
    world->forces.count = forces.count ? state->awake.count : 0;
    if (world->forces.count == 0) {
        return;
    }
    memset(world->forces.items, 0, world->forces.count * sizeof *world->forces.items);
    const uint32_t pushed = GRID_BODY_DYNAMIC | GRID_BODY_AWAKE;
    for (uint32_t i = 0; i < forces.count; i++) {
        const sw_provider_force *force = SW_AT(sw_provider_force, forces, i);
        if (!grid_has_body(state, force->body)) {
            continue;
        }
        grid_body *body = &state->bodies.items[force->body];
        if ((body->flags & pushed) == pushed) {
            grid_twist *sum = &world->forces.items[body->place];
            sum->x += force->force.x;
            sum->y += force->force.y;
            sum->angle += force->torque;
            body->velocity = swg_add(body->velocity, force->kick);
        }
    }
}

typedef struct mover {
    grid_world *world;
    uint32_t bullets; ///< GRID_BODY_BULLET to move only those, or 0 for the others.
    atomic_bool any_ready, any_bullet;
} mover;

// The substeps of a body with no constraint, which need no solver and seldom a loop.
static inline grid_twist coast(const grid_world *world, const grid_body *body, grid_twist *velocity)
{
    uint32_t substeps = world->state.is.rules.substeps;
    grid_twist v = grid_start_velocity(world, body);
    grid_twist gain = grid_gain(world, body);
    if (!(body->flags & GRID_BODY_DAMPED)) {
        float n = (float)substeps;
        float mean = (n + 1) / 2;
        float dt = world->dt;
        *velocity = (grid_twist){v.x + n * gain.x, v.y + n * gain.y, v.angle + n * gain.angle, 0};
        return (grid_twist){(v.x + mean * gain.x) * dt, (v.y + mean * gain.y) * dt,
                            (v.angle + mean * gain.angle) * dt, 0};
    }
    grid_twist decay = grid_decay(world, body);
    grid_twist sum = {0};
    for (uint32_t i = 0; i < substeps; i++) {
        v = (grid_twist){v.x * decay.x + gain.x, v.y * decay.y + gain.y,
                         v.angle * decay.angle + gain.angle, 0};
        sum = (grid_twist){sum.x + v.x, sum.y + v.y, sum.angle + v.angle, 0};
    }
    *velocity = v;
    float h = world->substep;
    return (grid_twist){sum.x * h, sum.y * h, sum.angle * h, 0};
}

static float flushed(float speed)
{
    return fabsf(speed) < NO_SPEED ? 0 : speed;
}

// The shift is of the centre of mass. With none, the pose keeps its very bits.
static inline sw_pose shifted(const grid_body *body, grid_twist shift)
{
    sw_pose pose = body->pose;
    sw_vec2 move = {shift.x, shift.y};
    if (fabsf(shift.angle) > NO_SPEED) {
        pose.rotation = grid_turn(pose.rotation, shift.angle);
        move = swg_add(move, swg_sub(swg_rotate(body->pose.rotation, body->center),
                                     swg_rotate(pose.rotation, body->center)));
    }
    pose.position = swg_add(pose.position, move);
    return pose;
}

// Whether the twist takes any point of the body further than `length`.
static bool passes(const grid_body *body, grid_twist twist, float length)
{
    float left = length - fabsf(twist.angle) * body->outer;
    return left < 0 || twist.x * twist.x + twist.y * twist.y > left * left;
}

static bool keep_still_time(const grid_world *world, grid_body *body, grid_twist velocity,
                            grid_twist shift)
{
    const grid_rules *rules = &world->state.is.rules;
    if (!(body->flags & GRID_BODY_DYNAMIC)) {
        return !grid_is_active(body);
    }
    // A body that is being pushed out of an overlap moves without having a velocity.
    bool still = (rules->flags & SW_WORLD_SLEEP) &&
                 !(body->flags & (GRID_BODY_NEVER_SLEEP | GRID_BODY_WAKING)) &&
                 !passes(body, velocity, STILL_SPEED) &&
                 !passes(body, shift, STILL_SPEED * world->dt);
    body->still_time = still ? body->still_time + world->dt : 0;
    return still && body->still_time >= rules->time_to_sleep;
}

static inline bool move_body(const grid_world *world, uint32_t place, uint32_t id, grid_body *body)
{
    const grid_rules *rules = &world->state.is.rules;
    uint32_t slot = world->graph.slot_of.items[id];
    grid_twist velocity;
    grid_twist shift;
    if (slot) {
        velocity = world->graph.slots.velocity[slot];
        shift = world->graph.slots.shift[slot];
    } else {
        shift = coast(world, body, &velocity);
    }
    velocity = grid_limit(velocity, rules->max_speed, SW_MAX_TURN / world->dt);
    shift = grid_limit(shift, rules->max_speed * world->dt, SW_MAX_TURN);
    sw_pose pose = shifted(body, shift);
    if (body->flags & GRID_BODY_DYNAMIC) {
        velocity =
            (grid_twist){flushed(velocity.x), flushed(velocity.y), flushed(velocity.angle), 0};
        if ((rules->flags & SW_WORLD_CONTINUOUS) &&
            ((body->flags & GRID_BODY_BULLET) || passes(body, shift, body->inner / 2))) {
            pose = grid_sweep(world, id, pose);
        }
    }
    bool ready = keep_still_time(world, body, velocity, shift);
    body->pose = pose;
    body->velocity = sw_v2(velocity.x, velocity.y);
    body->spin = velocity.angle;
    world->moved.items[place] = (sw_provider_motion){pose, body->velocity, body->spin, id, false};
    return ready;
}

static void move_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    mover *m = context;
    uint32_t bullets = m->bullets;
    const grid_world *world = m->world;
    bool ready = false;
    bool skipped = false;
    for (uint32_t place = begin; place < end; place++) {
        uint32_t id = world->state.awake.items[place];
        grid_body *body = &world->state.bodies.items[id];
        if ((body->flags & GRID_BODY_BULLET) == bullets) {
            ready |= move_body(world, place, id, body);
        } else {
            skipped = true;
        }
    }
    if (ready) {
        atomic_store_explicit(&m->any_ready, true, memory_order_relaxed);
    }
    if (skipped) {
        atomic_store_explicit(&m->any_bullet, true, memory_order_relaxed);
    }
}

bool grid_move_bodies(grid_world *world)
{
    mover m = {.world = world};
    world->moved.count = world->state.awake.count;
    grid_run(world, move_task, world->moved.count, GRAIN, &m);
    // Bullets go last, and are swept against where the others have ended.
    if (atomic_load(&m.any_bullet)) {
        m.bullets = GRID_BODY_BULLET;
        grid_run(world, move_task, world->moved.count, GRAIN, &m);
    }
    return atomic_load(&m.any_ready);
}
