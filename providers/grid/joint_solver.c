// The joint solver: sequential impulses with soft constraints (softness.h), in the passes that
// solver.c lists. joint_rows.h gives each joint its rows.
//
// The rigid rows are solved as a block, so that they do not undo each other. With K = J·M⁻¹·Jᵀ in
// place of 1/m, the formula of softness.h becomes
//
//     p = mass_scale·(p0 - K⁻¹·(J·v + bias_rate·x))
//
// Unlike a contact's, a joint's rows are found again after the positions of each substep.
#include "joint_rows.h"
#include "joints.h"
#include "strain.h"

// If the arms are long for the bodies' size, K is nearly singular, and rounding could take a pivot
// to zero or below. A pivot keeps this share of its size, which is a few rounding errors.
#define MIN_PIVOT_RATIO 1e-6f

// The provider contract caps a spring's frequency at a quarter of the step rate.
#define SPRING_CYCLES_PER_STEP 0.25f

// A joint's two bodies, while it is solved.
typedef struct body_pair {
    grid_twist a, b; ///< Velocities, with inverse masses.
    float inverse_inertia_a, inverse_inertia_b;
} body_pair;

GRID_FORCE_INLINE body_pair load_bodies(const grid_slots *slots, const grid_joint_sim *sim)
{
    return (body_pair){slots->velocity[sim->slot_a], slots->velocity[sim->slot_b],
                       slots->delta[sim->slot_a].inverse_inertia,
                       slots->delta[sim->slot_b].inverse_inertia};
}

GRID_FORCE_INLINE float row_speed(const body_pair *pair, const grid_row *row)
{
    return grid_row_speed(row, &pair->a, &pair->b);
}

// An entry of K: the speed that one row gains from a unit impulse on another.
GRID_FORCE_INLINE float inverse_mass_between(const body_pair *pair, const grid_row *row,
                                             const grid_row *other)
{
    return (pair->a.inverse_mass + pair->b.inverse_mass) *
               swg_dot(row->direction, other->direction) +
           pair->inverse_inertia_a * row->arm_a * other->arm_a +
           pair->inverse_inertia_b * row->arm_b * other->arm_b;
}

GRID_FORCE_INLINE void apply_impulse(body_pair *pair, const grid_row *row, float impulse)
{
    pair->a.x -= impulse * (pair->a.inverse_mass * row->direction.x);
    pair->a.y -= impulse * (pair->a.inverse_mass * row->direction.y);
    pair->a.angle -= impulse * (pair->inverse_inertia_a * row->arm_a);
    pair->b.x += impulse * (pair->b.inverse_mass * row->direction.x);
    pair->b.y += impulse * (pair->b.inverse_mass * row->direction.y);
    pair->b.angle += impulse * (pair->inverse_inertia_b * row->arm_b);
}

// ---- Rows ----

// Factors K as L·D·Lᵀ, by Gaussian elimination. `factors` gets Lᵀ above its diagonal and D⁻¹ on it.
// A row that can move neither body gets 0 there, and so takes no impulse to correct it.
GRID_FORCE_INLINE void factorize(grid_joint_sim *sim, const body_pair *pair, uint32_t count)
{
    assert(count <= GRID_JOINT_ROWS);
    float k[GRID_JOINT_ROWS][GRID_JOINT_ROWS];
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i; j < count; j++) {
            k[i][j] = inverse_mass_between(pair, &sim->rows[i], &sim->rows[j]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        sim->factors[i][i] = k[i][i] > GRID_MIN_INVERSE_MASS ? 1 / k[i][i] : 0;
        for (uint32_t j = i + 1; j < count; j++) {
            float factor = sim->factors[i][j] = k[i][j] * sim->factors[i][i];
            k[j][j] = swg_max(k[j][j] - factor * k[i][j], MIN_PIVOT_RATIO * k[j][j]);
            for (uint32_t column = j + 1; column < count; column++) {
                k[j][column] -= factor * k[i][column];
            }
        }
    }
}

// Replaces x by K⁻¹·x, by forward and back substitution.
GRID_FORCE_INLINE void divide_by_k(const grid_joint_sim *sim, uint32_t count, float *x)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            x[i] -= sim->factors[j][i] * x[j];
        }
    }
    for (uint32_t back = 0; back < count; back++) {
        uint32_t i = count - 1 - back;
        x[i] *= sim->factors[i][i];
        for (uint32_t j = i + 1; j < count; j++) {
            x[i] -= sim->factors[i][j] * x[j];
        }
    }
}

// If a body lies far from its anchor, as a hammer's head does, the rigid rows undo nearly all that
// a motor's row does. The motor then swings about its speed, and overruns its limit. So its row
// takes in the impulses on the rigid rows that keep their speeds as they were: -K⁻¹ times the
// speeds that it would give them. `r_b` is B's arm.
static void decouple_motor(grid_joint_sim *sim, body_pair pair, sw_vec2 r_b)
{
    assert(sim->rigid_count == 2);
    grid_row *row = &sim->rows[GRID_MOTOR_ROW];
    float shares[GRID_JOINT_ROWS] = {inverse_mass_between(&pair, row, &sim->rows[0]),
                                     inverse_mass_between(&pair, row, &sim->rows[1])};
    divide_by_k(sim, 2, shares);
    for (uint32_t i = 0; i < 2; i++) {
        row->direction = swg_add_scaled(row->direction, sim->rows[i].direction, -shares[i]);
        row->arm_a -= shares[i] * sim->rows[i].arm_a;
        row->arm_b -= shares[i] * sim->rows[i].arm_b;
    }
    sim->motor_torque_share = row->arm_b - swg_cross(r_b, row->direction);
}

// Sets the rows for the bodies' present poses.
static void update_rows(grid_joint_sim *sim, const sw_provider_joint *def, const grid_slots *slots)
{
    const body_pair pair = load_bodies(slots, sim);
    sw_vec2 r_b = grid_place_joint(sim, def, &slots->delta[sim->slot_a], &slots->delta[sim->slot_b],
                                   sim->rows);
    if (sim->is_direct) {
        return; // The direct solver has factors of its own.
    }
    uint32_t count = sim->rigid_count;
    // Most joints have two rigid rows, and a constant count lets the compiler unroll the loops.
    if (count == 2) {
        factorize(sim, &pair, 2);
    } else {
        factorize(sim, &pair, count);
    }
    if (sim->is_decoupled) {
        decouple_motor(sim, pair, r_b);
    }
}

// From [-2·pi, 2·pi] into [-pi, pi].
static float wrap_angle(float angle)
{
    if (fabsf(angle) > SWG_PI) {
        return angle - copysignf(2 * SWG_PI, angle);
    }
    return angle;
}

// Places the anchors and the axis in world space. Without a body A, its frame is the world's, and a
// target stands in for its anchor.
static void prepare_frames(const grid_state *state, grid_joint_sim *sim,
                           const sw_provider_joint *def)
{
    const grid_body *b = &state->bodies.items[def->body_b];
    sw_rot rotation_a = {1, 0};
    sw_vec2 anchor_a = {0, 0};
    sw_vec2 offset;
    if (def->body_a == SW_NO_ID) {
        sim->r_a = anchor_a;
        offset =
            grid_offset_from(state, def->type == SW_JOINT_TARGET ? def->target : def->anchor_a, b);
    } else {
        const grid_body *a = &state->bodies.items[def->body_a];
        rotation_a = a->pose.rotation;
        offset = grid_offset_between(state, a, b);
        anchor_a = swg_rotate(rotation_a, def->anchor_a);
        sim->r_a = swg_rotate(rotation_a, swg_sub(def->anchor_a, a->center));
    }
    sim->r_b = swg_rotate(b->pose.rotation, swg_sub(def->anchor_b, b->center));
    sim->anchor_offset =
        swg_add(offset, swg_sub(swg_rotate(b->pose.rotation, def->anchor_b), anchor_a));
    sim->axis = swg_rotate(rotation_a, def->axis);
    // An arc tangent is slow, and a plain hinge, a rope or a wheel never reads its angle.
    bool reads_angle = def->type == SW_JOINT_WELD || def->type == SW_JOINT_PRISMATIC ||
                       (def->type == SW_JOINT_REVOLUTE && sim->flags);
    sim->angle = 0;
    if (reads_angle) {
        sim->angle = wrap_angle(swg_angle(swg_rot_between(rotation_a, b->pose.rotation)) -
                                def->reference_angle);
    }
}

// Angles wrap, so a hinge takes the short way to its target, unless limits might bar that way.
static float spring_rest(const grid_joint_sim *sim, const sw_provider_joint *def)
{
    if (def->type == SW_JOINT_DISTANCE) {
        return def->length;
    }
    float turn = def->spring_target - sim->angle;
    bool wraps = def->type == SW_JOINT_REVOLUTE && !(sim->flags & SW_JOINT_LIMIT);
    return wraps && fabsf(turn) > SWG_PI ? sim->angle + wrap_angle(turn) : def->spring_target;
}

// A sweep stops one body, and so would tear it from a rigid joint. Such a body therefore looks
// further ahead for contacts, which stop it with the rest of its island.
static void mark_bodies(const grid_state *state, const grid_joint_sim *sim,
                        const sw_provider_joint *def)
{
    if (def->type != SW_JOINT_TARGET) {
        uint32_t flag = sim->is_direct ? GRID_BODY_RIGIDLY_JOINED : 0;
        grid_body *a = &state->bodies.items[def->body_a == SW_NO_ID ? def->body_b : def->body_a];
        grid_body *b = &state->bodies.items[def->body_b];
        a->flags = (a->flags & ~(uint32_t)GRID_BODY_RIGIDLY_JOINED) | flag;
        b->flags = (b->flags & ~(uint32_t)GRID_BODY_RIGIDLY_JOINED) | flag;
    }
}

void grid_prepare_joints(grid_world *world)
{
    for (uint32_t i = 0; i < world->joints.sims.count; i++) {
        grid_joint_sim *sim = &world->joints.sims.items[i];
        grid_joint *joint = &world->state.joints.items[sim->joint];
        const sw_provider_joint *def = &joint->def;
        sim->flags = grid_joint_flags(def);
        sim->rigid_count = grid_count_rigid_rows(def->type, sim->flags);
        sim->is_direct = world->joints.edges.items[i].flags & GRID_CONTACT_DIRECT;
        sim->is_decoupled =
            (sim->flags & SW_JOINT_MOTOR) && sim->rigid_count == 2 && !sim->is_direct;
        mark_bodies(&world->state, sim, def);
        prepare_frames(&world->state, sim, def);
        if ((sim->flags & SW_JOINT_SPRING) || def->type == SW_JOINT_TARGET) {
            float hertz = swg_min(def->hertz, SPRING_CYCLES_PER_STEP / world->dt);
            sim->spring = grid_make_softness(hertz, def->damping_ratio, world->substep);
            sim->rest = spring_rest(sim, def);
        }
        update_rows(sim, def, &world->graph.slots);
        float warm_start_ratio = world->tuning.warm_start_ratio;
        if (!sim->is_direct && joint->spins[0].mass + joint->spins[1].mass + joint->sway.mass > 0) {
            // Impulses that lent inertia bore would hurl bodies that no longer have it.
            joint->spins[0] = joint->spins[1] = joint->sway = (grid_loan){0};
            warm_start_ratio = 0;
        }
        for (uint32_t k = 0; k < GRID_JOINT_ROWS; k++) {
            joint->rigid[k] *= warm_start_ratio;
        }
        joint->spring *= warm_start_ratio;
        joint->motor *= warm_start_ratio;
        joint->lower *= warm_start_ratio;
        joint->upper *= warm_start_ratio;
        joint->force = joint->torque = 0;
    }
}

// ---- Solving ----

// Solves one row, and keeps its accumulated `*impulse` between `low` and `high`.
GRID_FORCE_INLINE void solve_row(body_pair *pair, const grid_row *row, float bias, float mass_scale,
                                 float low, float high, float *impulse)
{
    float inverse = inverse_mass_between(pair, row, row);
    float mass = inverse > 0 ? 1 / inverse : 0;
    float accumulated =
        mass > 0 ? mass_scale * (*impulse - mass * (row_speed(pair, row) + bias)) : 0;
    accumulated = swg_clamp(accumulated, low, high);
    apply_impulse(pair, row, accumulated - *impulse);
    *impulse = accumulated;
}

// A limit acts as a contact does: speculative while `distance`, the way left to go, is positive,
// and soft past it. `sign` is 1 for a lower limit and -1 for an upper.
GRID_FORCE_INLINE void solve_limit(body_pair *pair, const grid_row *row, float distance, float sign,
                                   grid_softness soft, float h, float *impulse)
{
    float bias = distance > 0 ? distance / h : distance * soft.bias_rate;
    solve_row(pair, row, sign * bias, distance > 0 ? 1 : soft.mass_scale, sign > 0 ? 0 : -INFINITY,
              sign > 0 ? INFINITY : 0, impulse);
}

// Solves the rigid rows as a block. `max_impulse` caps the length of the first two impulses, which
// is how a target joint limits its force.
GRID_FORCE_INLINE void solve_rigid(body_pair *pair, const grid_joint_sim *sim, uint32_t count,
                                   grid_softness soft, float max_impulse, float *impulses)
{
    float x[GRID_JOINT_ROWS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        x[i] = row_speed(pair, &sim->rows[i]) + soft.bias_rate * sim->rows[i].position;
    }
    divide_by_k(sim, count, x);
    for (uint32_t i = 0; i < count; i++) {
        x[i] = soft.mass_scale * (impulses[i] - x[i]);
    }
    float squared = x[0] * x[0] + x[1] * x[1];
    if (squared > max_impulse * max_impulse) {
        x[0] *= max_impulse / sqrtf(squared);
        x[1] *= max_impulse / sqrtf(squared);
    }
    for (uint32_t i = 0; i < count; i++) {
        apply_impulse(pair, &sim->rows[i], x[i] - impulses[i]);
        impulses[i] = x[i];
    }
}

// The impulse of a motor joint's first two rows. If K⁻¹ asks for too much, cutting that down would
// not leave it opposed to the slip, as friction must be. One mass for both rows does, and the least
// mass that they have in any direction cannot overshoot.
static sw_vec2 bounded_force(const body_pair *pair, const grid_joint_sim *sim, sw_vec2 old,
                             sw_vec2 goal, float most)
{
    const grid_row *rows = sim->rows;
    sw_vec2 slip = {row_speed(pair, &rows[0]) - goal.x, row_speed(pair, &rows[1]) - goal.y};
    float x[GRID_JOINT_ROWS] = {slip.x, slip.y};
    divide_by_k(sim, 2, x);
    sw_vec2 next = {old.x - x[0], old.y - x[1]};
    if (swg_dot(next, next) <= most * most) {
        return next;
    }
    float inverse = inverse_mass_between(pair, &rows[0], &rows[0]) +
                    inverse_mass_between(pair, &rows[1], &rows[1]) -
                    (pair->a.inverse_mass + pair->b.inverse_mass);
    return swg_cap_length(swg_add_scaled(old, slip, -1 / swg_max(inverse, GRID_MIN_INVERSE_MASS)),
                          most);
}

// A motor joint's three rows are one block while neither its force nor its torque is at its bound.
static void solve_drive(body_pair *pair, const grid_joint_sim *sim, grid_joint *joint, float h)
{
    const sw_provider_joint *def = &joint->def;
    const grid_row *rows = sim->rows;
    float *impulses = joint->rigid;
    float most = def->max_force * h;
    float most_angular = def->max_torque * h;
    sw_vec2 goal = grid_driven_velocity(def);
    float x[GRID_JOINT_ROWS] = {row_speed(pair, &rows[0]) - goal.x,
                                row_speed(pair, &rows[1]) - goal.y,
                                row_speed(pair, &rows[2]) - def->motor_speed};
    divide_by_k(sim, 3, x);
    sw_vec2 old = {impulses[0], impulses[1]};
    sw_vec2 next = {old.x - x[0], old.y - x[1]};
    if (swg_dot(next, next) <= most * most && fabsf(impulses[2] - x[2]) <= most_angular) {
        apply_impulse(pair, &rows[2], -x[2]);
        impulses[2] -= x[2];
    } else {
        solve_row(pair, &rows[2], -def->motor_speed, 1, -most_angular, most_angular, &impulses[2]);
        next = bounded_force(pair, sim, old, goal, most);
    }
    apply_impulse(pair, &rows[0], next.x - old.x);
    apply_impulse(pair, &rows[1], next.y - old.y);
    impulses[0] = next.x;
    impulses[1] = next.y;
}

// Bodies move in straight lines through a substep, which lengthens a winch that swings, and it has
// no position to return to. This is the mean speed that they add: h/2 times the second derivative
// of its length L, which is (speed across)²/L less the anchors' centripetal terms.
GRID_FORCE_INLINE float winch_curvature(const body_pair *pair, const grid_joint_sim *sim, float h)
{
    const grid_row *sway = &sim->rows[GRID_SWAY_ROW];
    float across = row_speed(pair, sway);
    float length = swg_max(sim->rows[GRID_FREE_ROW].position, fabsf(across) * h + GRID_LINEAR_SLOP);
    return h / 2 *
           (across * across / length + pair->a.angle * pair->a.angle * sway->arm_a -
            pair->b.angle * pair->b.angle * sway->arm_b);
}

GRID_FORCE_INLINE void warm_start(body_pair *pair, const grid_joint_sim *sim,
                                  const grid_joint *joint)
{
    for (uint32_t i = 0; i < sim->rigid_count; i++) {
        apply_impulse(pair, &sim->rows[i], joint->rigid[i]);
    }
    if (sim->is_decoupled) {
        apply_impulse(pair, &sim->rows[GRID_FREE_ROW], joint->spring);
        apply_impulse(pair, &sim->rows[GRID_MOTOR_ROW], joint->motor + joint->lower + joint->upper);
    } else if (sim->flags) {
        apply_impulse(pair, &sim->rows[GRID_FREE_ROW], joint->spring + joint->lower + joint->upper);
        apply_impulse(pair, &sim->rows[GRID_MOTOR_ROW], joint->motor);
    }
}

// A spring's bias is a real force and not a correction of error, so the relax pass skips springs.
// The rigid rows go last, since the last to be solved is the best satisfied.
GRID_FORCE_INLINE void solve_joint(body_pair *pair, const grid_joint_sim *sim, grid_joint *joint,
                                   grid_softness soft, float h, bool use_bias)
{
    const sw_provider_joint *def = &joint->def;
    if (use_bias && (sim->flags & SW_JOINT_SPRING)) {
        float stretch = sim->rows[GRID_FREE_ROW].position - sim->rest;
        solve_row(pair, &sim->rows[GRID_FREE_ROW], sim->spring.bias_rate * stretch,
                  sim->spring.mass_scale, -INFINITY, INFINITY, &joint->spring);
    }
    if (sim->flags & SW_JOINT_MOTOR) {
        float bias = -def->motor_speed;
        if (use_bias && def->type == SW_JOINT_DISTANCE) {
            bias += winch_curvature(pair, sim, h);
        }
        solve_row(pair, &sim->rows[GRID_MOTOR_ROW], bias, 1, -def->max_force * h,
                  def->max_force * h, &joint->motor);
    }
    if (sim->flags & SW_JOINT_LIMIT) {
        const grid_row *row =
            sim->is_decoupled ? &sim->rows[GRID_MOTOR_ROW] : &sim->rows[GRID_FREE_ROW];
        solve_limit(pair, row, row->position - def->lower, 1, soft, h, &joint->lower);
        solve_limit(pair, row, def->upper - row->position, -1, soft, h, &joint->upper);
    }
    if (def->type == SW_JOINT_TARGET) {
        if (use_bias) {
            solve_rigid(pair, sim, 2, sim->spring, def->max_force * h, joint->rigid);
        }
    } else if (sim->rigid_count == 2) {
        solve_rigid(pair, sim, 2, soft, INFINITY, joint->rigid);
    } else if (def->type == SW_JOINT_MOTOR_JOINT) {
        // On a copy, so that other joints' bodies can stay in registers.
        body_pair driven = *pair;
        solve_drive(&driven, sim, joint, h);
        *pair = driven;
    } else {
        solve_rigid(pair, sim, sim->rigid_count, soft, INFINITY, joint->rigid);
    }
}

GRID_FORCE_INLINE void add_reaction(grid_twist *sum, const grid_row *row, float impulse)
{
    sum->x += row->direction.x * impulse;
    sum->y += row->direction.y * impulse;
    sum->angle += swg_is_zero(row->direction) ? impulse : 0;
}

GRID_FORCE_INLINE void accumulate_reaction(const grid_joint_sim *sim, grid_joint *joint,
                                           float inverse_dt)
{
    grid_twist sum = {0};
    for (uint32_t i = 0; i < sim->rigid_count; i++) {
        add_reaction(&sum, &sim->rows[i], joint->rigid[i]);
    }
    if (sim->is_decoupled) {
        float driven = joint->motor + joint->lower + joint->upper;
        add_reaction(&sum, &sim->rows[GRID_FREE_ROW], joint->spring);
        sum.x += sim->rows[GRID_MOTOR_ROW].direction.x * driven;
        sum.y += sim->rows[GRID_MOTOR_ROW].direction.y * driven;
        sum.angle += sim->motor_torque_share * driven;
    } else if (sim->flags) {
        add_reaction(&sum, &sim->rows[GRID_FREE_ROW], joint->spring + joint->lower + joint->upper);
        add_reaction(&sum, &sim->rows[GRID_MOTOR_ROW], joint->motor);
    }
    joint->force += swg_length(sw_v2(sum.x, sum.y)) * inverse_dt;
    joint->torque += fabsf(sum.angle) * inverse_dt;
}

void grid_add_reaction(const grid_joint_sim *sim, grid_joint *joint, float inverse_dt)
{
    accumulate_reaction(sim, joint, inverse_dt);
}

GRID_FORCE_INLINE void store_velocity(const grid_slots *slots, uint32_t slot, grid_twist velocity)
{
    if (velocity.inverse_mass > 0) {
        slots->velocity[slot] = velocity;
    }
}

// The velocities that the joint's impulses give its bodies, along its rows as they now are.
GRID_FORCE_INLINE body_pair effect_of(body_pair pair, const grid_joint_sim *sim,
                                      const grid_joint *joint)
{
    pair.a.x = pair.a.y = pair.a.angle = pair.b.x = pair.b.y = pair.b.angle = 0;
    warm_start(&pair, sim, joint);
    return pair;
}

// integrate_velocities() warm-starts a joint as it does a contact, by repeating what the impulses
// did in the last substep. But a joint's rows have turned since, and this makes up the difference.
GRID_FORCE_INLINE void turn_warm_start(const grid_slots *slots, uint32_t slot, grid_twist before,
                                       grid_twist after)
{
    if (after.inverse_mass > 0) {
        grid_twist *base = &slots->unconstrained[slot];
        base->x += before.x - after.x;
        base->y += before.y - after.y;
        base->angle += before.angle - after.angle;
    }
}

// Inlined with a constant pass, so that each compiles without the others' branches.
GRID_FORCE_INLINE void solve_joints(const grid_world *world, uint32_t pass, bool is_last)
{
    const grid_slots slots = world->graph.slots;
    float h = world->substep;
    float inverse_dt = 1 / world->dt;
    grid_softness soft =
        pass == GRID_PASS_SOLVE ? world->tuning.joints : (grid_softness){.mass_scale = 1};
    for (uint32_t i = 0; i < world->joints.sims.count; i++) {
        grid_joint_sim *sim = &world->joints.sims.items[i];
        if (sim->is_direct) {
            continue;
        }
        grid_joint *joint = &world->state.joints.items[sim->joint];
        body_pair pair = load_bodies(&slots, sim);
        if (pass == GRID_PASS_RELAX) {
            body_pair before = effect_of(pair, sim, joint);
            update_rows(sim, &joint->def, &slots);
            body_pair after = effect_of(pair, sim, joint);
            turn_warm_start(&slots, sim->slot_a, before.a, after.a);
            turn_warm_start(&slots, sim->slot_b, before.b, after.b);
        }
        if (pass == GRID_PASS_WARM_START) {
            warm_start(&pair, sim, joint);
        } else {
            solve_joint(&pair, sim, joint, soft, h, pass == GRID_PASS_SOLVE);
        }
        store_velocity(&slots, sim->slot_a, pair.a);
        store_velocity(&slots, sim->slot_b, pair.b);
        if (pass == GRID_PASS_RELAX) {
            accumulate_reaction(sim, joint, inverse_dt);
        }
        if (pass == GRID_PASS_RELAX && is_last) {
            grid_measure_joint_strain(sim, joint);
        }
    }
}

void grid_solve_joints(const grid_world *world, uint32_t substep)
{
    if (substep == 0) {
        solve_joints(world, GRID_PASS_WARM_START, false);
    }
    solve_joints(world, GRID_PASS_SOLVE, false);
}

void grid_relax_joints(const grid_world *world, uint32_t substep)
{
    solve_joints(world, GRID_PASS_RELAX, substep + 1 == world->state.scalars.settings.substeps);
}
