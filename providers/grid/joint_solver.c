// Every joint is a few rows, each of which measures one distance or angle between two bodies. Up to
// three are rigid, and are solved together. One may carry a spring and limits, and one a motor.
#include "joints.h"

#include "bodies.h"
#include "softness.h"

// Rigid rows are springs this stiff, as far as the substep can resolve.
#define JOINT_HERTZ 60.0f
#define JOINT_CYCLES_PER_SUBSTEP 0.25f
#define JOINT_DAMPING 2.0f

// Its value changes at the rate direction·(vB - vA) + arm_b·wB - arm_a·wA.
typedef struct row {
    sw_vec2 direction;
    float arm_a, arm_b;
    float value;
} row;

// A joint at the bodies' present poses.
typedef struct rig {
    grid_joint *joint;
    float inverse_inertia_a, inverse_inertia_b;
    grid_twist a, b; ///< Velocities, with inverse masses.
    row rigid[GRID_JOINT_ROWS];
    uint32_t rigid_count;
    row free, driven; ///< What the spring and limits act on, and what the motor does.
    uint32_t flags;
    float rest; ///< Of the spring.
} rig;

static float wrapped(float angle)
{
    return angle > SWG_PI ? angle - 2 * SWG_PI : angle < -SWG_PI ? angle + 2 * SWG_PI : angle;
}

void grid_prepare_joints(grid_world *world, float warmth)
{
    const grid_state *state = &world->state;
    for (uint32_t i = 0; i < world->graph.ties.count; i++) {
        grid_tie *tie = &world->graph.ties.items[i];
        grid_joint *joint = &state->joints.items[tie->joint];
        const sw_provider_joint *def = &joint->def;
        const grid_body *b = &state->bodies.items[def->body_b];
        sw_pose pose_a = swg_pose_at(def->target);
        sw_vec2 anchor_a = {0, 0};
        tie->arm_a = anchor_a;
        if (def->body_a != SW_NO_ID) {
            const grid_body *a = &state->bodies.items[def->body_a];
            pose_a = a->pose;
            anchor_a = swg_rotate(pose_a.rotation, def->anchor_a);
            tie->arm_a = swg_rotate(pose_a.rotation, swg_sub(def->anchor_a, a->center));
        }
        tie->arm_b = swg_rotate(b->pose.rotation, swg_sub(def->anchor_b, b->center));
        tie->gap = swg_add(swg_sub(b->pose.position, pose_a.position),
                           swg_sub(swg_rotate(b->pose.rotation, def->anchor_b), anchor_a));
        tie->axis = swg_rotate(pose_a.rotation, def->axis);
        tie->angle = wrapped(swg_angle(swg_rot_between(pose_a.rotation, b->pose.rotation)) -
                             def->reference_angle);
        for (int k = 0; k < GRID_JOINT_ROWS; k++) {
            joint->rigid[k] *= warmth;
        }
        joint->spring *= warmth;
        joint->motor *= warmth;
        joint->lower *= warmth;
        joint->upper *= warmth;
        joint->force = joint->torque = 0;
    }
}

// ---- Rows ----

static row row_along(sw_vec2 direction, sw_vec2 arm_a, sw_vec2 arm_b, sw_vec2 gap)
{
    return (row){direction, swg_cross(arm_a, direction), swg_cross(arm_b, direction),
                 swg_dot(gap, direction)};
}

static sw_rot turn_of(const grid_twist *shift)
{
    float angle = swg_clamp(shift->angle, -SW_MAX_TURN, SW_MAX_TURN);
    return (sw_rot){GRID_COSINE(angle * angle), GRID_SINE(angle, angle * angle)};
}

static void rig_distance(rig *r, sw_vec2 arm_a, sw_vec2 arm_b, sw_vec2 gap)
{
    sw_vec2 direction = swg_normalize(gap);
    r->free = row_along(swg_is_zero(direction) ? sw_v2(1, 0) : direction, arm_a, arm_b, gap);
    r->rest = r->joint->def.length;
    r->flags &= SW_JOINT_LIMIT | SW_JOINT_SPRING;
    r->rigid[0] = r->free;
    r->rigid[0].value -= r->rest;
    r->rigid_count = r->flags ? 0 : 1;
}

static void set_rows(rig *r, const grid_tie *tie, const grid_twist *shifts)
{
    const grid_twist *shift_a = &shifts[tie->slot_a];
    const grid_twist *shift_b = &shifts[tie->slot_b];
    sw_rot turn_a = turn_of(shift_a);
    sw_vec2 arm_a = swg_rotate(turn_a, tie->arm_a);
    sw_vec2 arm_b = swg_rotate(turn_of(shift_b), tie->arm_b);
    sw_vec2 gap = swg_add(tie->gap, sw_v2(shift_b->x - shift_a->x, shift_b->y - shift_a->y));
    gap = swg_add(gap, swg_sub(swg_sub(arm_b, tie->arm_b), swg_sub(arm_a, tie->arm_a)));
    row angle = {{0, 0}, 1, 1, tie->angle + (shift_b->angle - shift_a->angle)};
    uint32_t type = r->joint->def.type;
    r->flags = r->joint->def.flags;
    r->rest = 0;
    r->free = r->driven = angle;
    if (type == SW_JOINT_DISTANCE) {
        rig_distance(r, arm_a, arm_b, gap);
    } else if (type == SW_JOINT_PRISMATIC || type == SW_JOINT_WHEEL) {
        // The axis turns with A, so A's arm reaches all the way to B's anchor.
        sw_vec2 axis = swg_rotate(turn_a, tie->axis);
        r->free = row_along(axis, swg_add(arm_a, gap), arm_b, gap);
        r->driven = type == SW_JOINT_WHEEL ? angle : r->free;
        r->rigid[0] = row_along(swg_perp(axis), swg_add(arm_a, gap), arm_b, gap);
        r->rigid[1] = angle;
        r->rigid_count = type == SW_JOINT_WHEEL ? 1 : 2;
    } else {
        r->rigid[0] = row_along(sw_v2(1, 0), arm_a, arm_b, gap);
        r->rigid[1] = row_along(sw_v2(0, 1), arm_a, arm_b, gap);
        r->rigid[2] = angle;
        r->rigid_count = type == SW_JOINT_WELD ? 3 : 2;
        r->flags = type == SW_JOINT_REVOLUTE ? r->flags : 0;
    }
}

static float speed_of(const rig *r, const row *w)
{
    return w->direction.x * (r->b.x - r->a.x) + w->direction.y * (r->b.y - r->a.y) +
           (w->arm_b * r->b.angle - w->arm_a * r->a.angle);
}

// The speed that one row gets from a unit impulse on another.
static float coupling(const rig *r, const row *v, const row *w)
{
    return (r->a.extra + r->b.extra) * swg_dot(v->direction, w->direction) +
           r->inverse_inertia_a * v->arm_a * w->arm_a + r->inverse_inertia_b * v->arm_b * w->arm_b;
}

static void apply(rig *r, const row *w, float impulse)
{
    r->a.x -= r->a.extra * impulse * w->direction.x;
    r->a.y -= r->a.extra * impulse * w->direction.y;
    r->a.angle -= r->inverse_inertia_a * impulse * w->arm_a;
    r->b.x += r->b.extra * impulse * w->direction.x;
    r->b.y += r->b.extra * impulse * w->direction.y;
    r->b.angle += r->inverse_inertia_b * impulse * w->arm_b;
}

// ---- Solving ----

static void solve_row(rig *r, const row *w, float bias, float firmness, float low, float high,
                      float *impulse)
{
    float inverse = coupling(r, w, w);
    float wanted = inverse > 0 ? firmness * (*impulse - (speed_of(r, w) + bias) / inverse) : 0;
    wanted = swg_clamp(wanted, low, high);
    apply(r, w, wanted - *impulse);
    *impulse = wanted;
}

// `room` is how far the row is from the limit. Short of it, the row may just get there.
static void solve_limit(rig *r, float room, float sign, grid_softness soft, float h, float *impulse)
{
    float bias = room > 0 ? room / h : room * soft.rate;
    solve_row(r, &r->free, sign * bias, room > 0 ? 1 : soft.firmness, sign > 0 ? 0 : -INFINITY,
              sign > 0 ? INFINITY : 0, impulse);
}

// Gaussian elimination on a symmetric matrix, in place. A row that moves nothing gets 0.
static void solve_system(float k[GRID_JOINT_ROWS][GRID_JOINT_ROWS], float *x, uint32_t count)
{
    float inverses[GRID_JOINT_ROWS];
    for (uint32_t i = 0; i < count; i++) {
        inverses[i] = k[i][i] > 1e-30f ? 1 / k[i][i] : 0;
        for (uint32_t j = i + 1; j < count; j++) {
            float factor = k[i][j] * inverses[i];
            // Rounding must not take a pivot to nothing, where the arms are long for the bodies.
            k[j][j] = swg_max(k[j][j] - factor * k[i][j], 1e-6f * k[j][j]);
            for (uint32_t column = j + 1; column < count; column++) {
                k[j][column] -= factor * k[i][column];
            }
            x[j] -= factor * x[i];
        }
    }
    for (uint32_t i = count; i-- > 0;) {
        for (uint32_t j = i + 1; j < count; j++) {
            x[i] -= k[i][j] * x[j];
        }
        x[i] *= inverses[i];
    }
}

// `bound` limits the length of the first two impulses.
static void solve_rigid(rig *r, grid_softness soft, float bound)
{
    float k[GRID_JOINT_ROWS][GRID_JOINT_ROWS];
    float x[GRID_JOINT_ROWS] = {0};
    float *impulses = r->joint->rigid;
    for (uint32_t i = 0; i < r->rigid_count; i++) {
        for (uint32_t j = i; j < r->rigid_count; j++) {
            k[i][j] = coupling(r, &r->rigid[i], &r->rigid[j]);
        }
        x[i] = speed_of(r, &r->rigid[i]) + soft.rate * r->rigid[i].value;
    }
    solve_system(k, x, r->rigid_count);
    for (uint32_t i = 0; i < r->rigid_count; i++) {
        x[i] = soft.firmness * (impulses[i] - x[i]);
    }
    float squared = x[0] * x[0] + x[1] * x[1];
    float scale = squared > bound * bound ? bound / sqrtf(squared) : 1;
    for (uint32_t i = 0; i < r->rigid_count; i++) {
        apply(r, &r->rigid[i], scale * x[i] - impulses[i]);
        impulses[i] = scale * x[i];
    }
}

static void warm_start(rig *r)
{
    const grid_joint *joint = r->joint;
    for (uint32_t i = 0; i < r->rigid_count; i++) {
        apply(r, &r->rigid[i], joint->rigid[i]);
    }
    if (r->flags) {
        apply(r, &r->free, joint->spring + joint->lower + joint->upper);
        apply(r, &r->driven, joint->motor);
    }
}

// A spring's force is real, so it is found once in a substep and never relaxed away.
static void solve_rig(const grid_world *world, rig *r, grid_softness soft, bool pushing)
{
    grid_joint *joint = r->joint;
    const sw_provider_joint *def = &joint->def;
    float h = world->substep;
    bool target = def->type == SW_JOINT_TARGET;
    if (pushing && (target || (r->flags & SW_JOINT_SPRING))) {
        grid_softness spring =
            grid_soften(swg_min(def->hertz, 0.25f / world->dt), def->damping_ratio, h);
        if (target) {
            solve_rigid(r, spring, def->max_force * h);
        } else {
            solve_row(r, &r->free, spring.rate * (r->free.value - r->rest), spring.firmness,
                      -INFINITY, INFINITY, &joint->spring);
        }
    }
    if (r->flags & SW_JOINT_MOTOR) {
        solve_row(r, &r->driven, -def->motor_speed, 1, -def->max_force * h, def->max_force * h,
                  &joint->motor);
    }
    if (r->flags & SW_JOINT_LIMIT) {
        solve_limit(r, r->free.value - def->lower, 1, soft, h, &joint->lower);
        solve_limit(r, def->upper - r->free.value, -1, soft, h, &joint->upper);
    }
    if (!target) {
        solve_rigid(r, soft, INFINITY);
    }
}

static void add_reaction(grid_twist *sum, const row *w, float impulse)
{
    sum->x += w->direction.x * impulse;
    sum->y += w->direction.y * impulse;
    sum->angle += swg_is_zero(w->direction) ? impulse : 0;
}

// The reaction is the mean over the step's substeps.
static void note_reaction(const rig *r, float dt)
{
    grid_joint *joint = r->joint;
    grid_twist sum = {0};
    for (uint32_t i = 0; i < r->rigid_count; i++) {
        add_reaction(&sum, &r->rigid[i], joint->rigid[i]);
    }
    add_reaction(&sum, &r->free, joint->spring + joint->lower + joint->upper);
    add_reaction(&sum, &r->driven, joint->motor);
    joint->force += swg_length(sw_v2(sum.x, sum.y)) / dt;
    joint->torque += fabsf(sum.angle) / dt;
}

// Joints warm-start themselves, along their new directions, so their impulses count as unaided.
static void put_velocity(const grid_graph *graph, uint32_t slot, grid_twist velocity)
{
    if (velocity.extra > 0) {
        grid_twist *old = &graph->slots.velocity[slot];
        grid_twist *unaided = &graph->slots.unaided[slot];
        unaided->x += velocity.x - old->x;
        unaided->y += velocity.y - old->y;
        unaided->angle += velocity.angle - old->angle;
        *old = velocity;
    }
}

void grid_solve_joints(grid_world *world, uint32_t pass)
{
    const grid_graph *graph = &world->graph;
    float h = world->substep;
    grid_softness soft = {0, 1};
    if (pass == GRID_PASS_PUSH) {
        soft = grid_soften(swg_min(JOINT_HERTZ, JOINT_CYCLES_PER_SUBSTEP / h), JOINT_DAMPING, h);
    }
    for (uint32_t i = 0; i < graph->ties.count; i++) {
        const grid_tie *tie = &graph->ties.items[i];
        rig r;
        r.joint = &world->state.joints.items[tie->joint];
        r.inverse_inertia_a = graph->slots.shift[tie->slot_a].extra;
        r.inverse_inertia_b = graph->slots.shift[tie->slot_b].extra;
        r.a = graph->slots.velocity[tie->slot_a];
        r.b = graph->slots.velocity[tie->slot_b];
        set_rows(&r, tie, graph->slots.shift);
        if (pass == GRID_PASS_WARM) {
            warm_start(&r);
        } else {
            solve_rig(world, &r, soft, pass == GRID_PASS_PUSH);
        }
        if (pass == GRID_PASS_RELAX) {
            note_reaction(&r, world->dt);
        }
        put_velocity(graph, tie->slot_a, r.a);
        put_velocity(graph, tie->slot_b, r.b);
    }
}
