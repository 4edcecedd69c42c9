// Solves a joint's rows inside Chipmunk's solver, by sequential impulses with warm starting (Erin
// Catto, "Iterative Dynamics with Temporal Coherence", 2005).
//
// For a row with Jacobian J, an impulse changes the speed J·v by impulse·K, where K = J·M⁻¹·Jᵀ is
// the inverse effective mass. The row asks for
//
//   J·v + bias + softness·impulse = 0,
//
// so each pass adds -(J·v + bias + softness·impulse) / (K + softness) to the accumulated impulse,
// and clamps the sum to the row's bounds.
#include "joint.h"

#include "common/motor.h"

// In 1/s. A spring whose damping + dt·stiffness is smaller does nothing, and dividing by that could
// overflow.
#define MIN_SPRING_RESISTANCE 1e-30
// A vector whose squared length is under this, (1 nm)², has no usable direction.
#define MIN_LENGTH_SQUARED 1e-18

// A joint's geometry at the start of a substep.
typedef struct joint_frame {
    const cpBody *a, *b;
    cpVect arm_a, arm_b; ///< From each centre of mass to its anchor.
    cpVect gap;          ///< From A's anchor to B's.
    cpFloat angle;
    cpFloat dt;        ///< Of the substep.
    float step_dt;     ///< Of the whole step, which caps a spring's frequency.
    cpFloat bias_rate; ///< The Baumgarte factor over dt: turns an error into a correcting speed.
} joint_frame;

// One coordinate of the joint, a distance or an angle: its Jacobian and its present value.
typedef struct coordinate {
    row jacobian;
    cpFloat value;
} coordinate;

static joint_frame frame_of(const joint *record, cpFloat dt)
{
    const sw_provider_joint *def = &record->def;
    joint_frame now = {
        .a = record->native.a, .b = record->native.b, .dt = dt, .step_dt = (float)record->dt};
    sw_vec2 anchor_a = def->type == SW_JOINT_TARGET ? def->target : def->anchor_a;
    sw_vec2 anchor_b = def->type == SW_JOINT_MOTOR_JOINT ? sw_v2(0, 0) : def->anchor_b;
    now.arm_a = cpTransformVect(now.a->transform, cpvsub(to_cp(anchor_a), now.a->cog));
    now.arm_b = cpTransformVect(now.b->transform, cpvsub(to_cp(anchor_b), now.b->cog));
    now.gap = cpvsub(cpvadd(now.b->p, now.arm_b), cpvadd(now.a->p, now.arm_a));
    now.angle = remainder(now.b->a - now.a->a - def->reference_angle, 2 * CP_PI);
    now.bias_rate = bias_coef(record->native.errorBias, dt) / dt;
    return now;
}

static coordinate on_angle(const joint_frame *now)
{
    return (coordinate){{.angular_a = 1, .angular_b = 1, .torque_share = 1}, now->angle};
}

// The distance between the anchors along an axis that is fixed in A. The axis turns with A, so A's
// lever arm reaches all the way to B's anchor.
static coordinate along(const joint_frame *now, cpVect axis)
{
    row jacobian = {.axis = axis,
                    .angular_a = cpvcross(cpvadd(now->arm_a, now->gap), axis),
                    .angular_b = cpvcross(now->arm_b, axis)};
    return (coordinate){jacobian, cpvdot(now->gap, axis)};
}

static cpFloat inverse_mass_of(const joint_frame *now, const row *constraint)
{
    return (now->a->m_inv + now->b->m_inv) * cpvlengthsq(constraint->axis) +
           now->a->i_inv * constraint->angular_a * constraint->angular_a +
           now->b->i_inv * constraint->angular_b * constraint->angular_b;
}

static row rigid_row(const joint_frame *now, coordinate at)
{
    at.jacobian.bias = now->bias_rate * at.value;
    at.jacobian.min_impulse = -INFINITY;
    at.jacobian.max_impulse = INFINITY;
    return at.jacobian;
}

// A speculative limit: before the limit is reached, the joint may move just far enough to reach it
// in this step. Beyond the limit, the error is corrected like any other.
static row limit_row(const joint_frame *now, coordinate at, cpFloat limit, bool is_lower)
{
    cpFloat error = at.value - limit;
    bool has_room = is_lower ? error > 0 : error < 0;
    at.jacobian.bias = has_room ? error / now->dt : now->bias_rate * error;
    at.jacobian.min_impulse = is_lower ? 0 : -INFINITY;
    at.jacobian.max_impulse = is_lower ? INFINITY : 0;
    return at.jacobian;
}

static row motor_row(const joint_frame *now, coordinate at, cpFloat speed, cpFloat max_force)
{
    at.jacobian.bias = -speed;
    at.jacobian.max_impulse = max_force * now->dt;
    at.jacobian.min_impulse = -at.jacobian.max_impulse;
    return at.jacobian;
}

// A soft constraint (Erin Catto, "Soft Constraints: Reinventing the Spring", GDC 2011). An implicit
// step of a spring with stiffness k and damping c, each per unit of the mass 1/K, applies
//
//   impulse = -dt·(k·(x + dt·v) + c·v) / K.
//
// With resistance = c + dt·k, that is v + x·k/resistance + impulse·K/(dt·resistance) = 0, which
// gives the bias and the softness.
static row spring_row(const joint_frame *now, coordinate at, const sw_provider_joint *def)
{
    swp_spring spring = swp_implicit_spring(def, now->step_dt, (float)now->dt);
    cpFloat resistance = spring.damping + now->dt * spring.stiffness;
    if (!(resistance > MIN_SPRING_RESISTANCE)) {
        return (row){0};
    }
    at.jacobian.bias = at.value * spring.stiffness / resistance;
    at.jacobian.softness = inverse_mass_of(now, &at.jacobian) / (now->dt * resistance);
    at.jacobian.min_impulse = -INFINITY;
    at.jacobian.max_impulse = INFINITY;
    return at.jacobian;
}

static cpVect velocity_at(const cpBody *native, cpVect arm)
{
    return cpvadd(native->v, cpvmult(cpvperp(arm), native->w));
}

// An anchor goes round its centre of mass, and so leaves its tangent by r·(1 - cos θ) in a step.
static cpVect curve_of(const cpBody *native, cpVect arm, cpFloat dt)
{
    return cpvmult(arm, cos(native->w * dt) - 1);
}

// The speed to ask of a winch's row, which knows only velocities. In a step, anchors that swing by
// s round each other also part by s²/2L, and each follows its own curve. A winch has no length to
// go back to, so it would pay out that much for good if it were not made up for here.
static cpFloat winch_speed(const joint_frame *now, coordinate length, cpFloat speed)
{
    cpVect axis = length.jacobian.axis;
    cpVect velocity = cpvsub(velocity_at(now->b, now->arm_b), velocity_at(now->a, now->arm_a));
    cpFloat swing = cpfabs(cpvcross(axis, velocity)) * now->dt;
    cpVect curve =
        cpvsub(curve_of(now->b, now->arm_b, now->dt), curve_of(now->a, now->arm_a, now->dt));
    cpFloat drift =
        (swing < length.value ? 0.5 * swing * swing / length.value : 0) + cpvdot(curve, axis);
    // The anchors must not pass through each other, where the axis would flip.
    return cpfmax(speed - drift / now->dt, -length.value / now->dt);
}

// How far a spring is from where it rests. A hinge turns the short way, unless it has limits.
static cpFloat stretch_of(const sw_provider_joint *def, cpFloat travel)
{
    cpFloat stretch = travel - (def->type == SW_JOINT_DISTANCE ? def->length : def->spring_target);
    bool wraps = def->type == SW_JOINT_REVOLUTE && !(def->flags & SW_JOINT_LIMIT);
    return wraps && cpfabs(stretch) > CP_PI ? remainder(stretch, 2 * CP_PI) : stretch;
}

// Adds the limits and the spring, which act on `travel`, and the motor, which acts on `driven`.
static void add_drives(row *rows, const joint_frame *now, const sw_provider_joint *def,
                       coordinate travel, coordinate driven)
{
    if (def->flags & SW_JOINT_LIMIT) {
        rows[ROW_LOWER] = limit_row(now, travel, def->lower, true);
        rows[ROW_UPPER] = limit_row(now, travel, def->upper, false);
    }
    if (def->flags & SW_JOINT_MOTOR) {
        cpFloat speed = def->type == SW_JOINT_DISTANCE ? winch_speed(now, driven, def->motor_speed)
                                                       : def->motor_speed;
        rows[ROW_MOTOR] = motor_row(now, driven, speed, def->max_force);
    }
    if (def->flags & SW_JOINT_SPRING) {
        travel.value = stretch_of(def, travel.value);
        rows[ROW_SPRING] = spring_row(now, travel, def);
    }
}

static cpVect direction_of(cpVect v)
{
    return cpvlengthsq(v) > MIN_LENGTH_SQUARED ? cpvnormalize(v) : cpv(1, 0);
}

// Two springs pull the anchor to the target. They lie along and across B's lever arm, where an
// impulse on one does not change the other's speed.
static void add_target(row *rows, const joint_frame *now, const sw_provider_joint *def)
{
    cpVect axis = direction_of(now->arm_b);
    rows[ROW_ALONG] = spring_row(now, along(now, axis), def);
    rows[ROW_ACROSS] = spring_row(now, along(now, cpvperp(axis)), def);
}

// The rows that drive.c solves.
static void add_motor_joint(row *rows, const joint_frame *now, const sw_provider_joint *def)
{
    cpVect velocity = cpTransformVect(now->a->transform, to_cp(def->motor_velocity));
    rows[ROW_ALONG] = motor_row(now, along(now, cpv(1, 0)), velocity.x, def->max_force);
    rows[ROW_ACROSS] = motor_row(now, along(now, cpv(0, 1)), velocity.y, def->max_force);
    rows[ROW_MOTOR] = motor_row(now, on_angle(now), def->motor_speed, def->max_torque);
}

static swp_joined_body joined_body(const cpBody *native, cpVect origin)
{
    return (swp_joined_body){.pose = pose_of(native->transform, origin),
                             .center = from_cp(native->cog),
                             .mass = swp_inverse((float)native->m_inv),
                             .inertia = swp_inverse((float)native->i_inv)};
}

// Gives a hinge's motor and limits the row that its pivot does not undo; see common/motor.h. A
// motor with no limit is left alone, since a chain of such hinges settles less well this way.
static void decouple_from_pivot(row *rows, const joint_frame *now, const sw_provider_joint *def)
{
    swp_joined_body a = joined_body(now->a, now->a->p);
    swp_joined_body b = joined_body(now->b, now->a->p);
    swp_row driven = swp_motor_row(def, &a, &b);
    for (int i = ROW_MOTOR; i <= ROW_UPPER; i++) {
        rows[i].axis = to_cp(driven.axis);
        rows[i].angular_a = driven.angular_a;
        rows[i].angular_b = driven.angular_b;
    }
}

static void build_rows(row *rows, const joint_frame *now, const sw_provider_joint *def)
{
    cpVect axis = cpTransformVect(now->a->transform, to_cp(def->axis));
    switch (def->type) {
    case SW_JOINT_DISTANCE:
        axis = direction_of(now->gap);
        add_drives(rows, now, def, along(now, axis), along(now, axis));
        break;
    case SW_JOINT_REVOLUTE:
        add_drives(rows, now, def, on_angle(now), on_angle(now));
        if ((def->flags & SW_JOINT_MOTOR) && (def->flags & SW_JOINT_LIMIT)) {
            decouple_from_pivot(rows, now, def);
        }
        break;
    case SW_JOINT_PRISMATIC:
        add_drives(rows, now, def, along(now, axis), along(now, axis));
        rows[ROW_ACROSS] = rigid_row(now, along(now, cpvperp(axis)));
        rows[ROW_ANGLE] = rigid_row(now, on_angle(now));
        break;
    case SW_JOINT_WHEEL:
        add_drives(rows, now, def, along(now, axis), on_angle(now));
        rows[ROW_ACROSS] = rigid_row(now, along(now, cpvperp(axis)));
        break;
    case SW_JOINT_WELD:
        axis = direction_of(cpvsub(now->b->p, now->a->p));
        rows[ROW_ALONG] = rigid_row(now, along(now, axis));
        rows[ROW_ACROSS] = rigid_row(now, along(now, cpvperp(axis)));
        rows[ROW_ANGLE] = rigid_row(now, on_angle(now));
        break;
    case SW_JOINT_MOTOR_JOINT:
        add_motor_joint(rows, now, def);
        break;
    default:
        add_target(rows, now, def);
        break;
    }
}

// In a joint that locks the angle, makes every other row independent of the angle's row, by one
// step of Gram-Schmidt in the metric of the inverse mass. Otherwise, with long lever arms, the rows
// would undo each other's work and converge very slowly.
static void decouple(row *rows, const joint_frame *now)
{
    cpFloat inverse_inertia = now->a->i_inv + now->b->i_inv;
    if (rows[ROW_ANGLE].max_impulse == 0 || inverse_inertia == 0) {
        return;
    }
    for (row *constraint = rows; constraint < rows + ROW_ANGLE; constraint++) {
        cpFloat shared =
            (now->a->i_inv * constraint->angular_a + now->b->i_inv * constraint->angular_b) /
            inverse_inertia;
        constraint->angular_a -= shared;
        constraint->angular_b -= shared;
        constraint->torque_share -= shared;
        constraint->bias -= shared * rows[ROW_ANGLE].bias;
    }
}

static void prepare_shifts(shift_rows *shifts, const joint_frame *now, const sw_provider_joint *def)
{
    *shifts = (shift_rows){0};
    row *rows = shifts->rows;
    build_rows(rows, now, def);
    rows[ROW_SPRING] = rows[ROW_MOTOR] = (row){0};
    if (def->type == SW_JOINT_REVOLUTE) {
        cpVect axis = direction_of(now->arm_b);
        rows[ROW_ALONG] = rigid_row(now, along(now, axis));
        rows[ROW_ACROSS] = rigid_row(now, along(now, cpvperp(axis)));
    } else if (is_rod(def)) {
        coordinate length = along(now, direction_of(now->gap));
        length.value -= def->length;
        rows[ROW_ALONG] = rigid_row(now, length);
    }
    decouple(rows, now);
    for (int i = 0; i < ROW_COUNT; i++) {
        cpFloat inverse_mass = inverse_mass_of(now, &rows[i]);
        rows[i].mass = inverse_mass > 0 ? 1 / inverse_mass : 0;
    }
}

// Gives the joint its shifts for this substep, if it has any. If it is the one being resized, they
// close all of its error by the end of the step, and its other rows none.
static void plan_shifts(joint *record, joint_frame *now)
{
    sw_backend *backend = body_of(record->native.b)->backend;
    bool is_resizing = record->resize_steps > 0 && backend->resize_steps > 0;
    bool ends_step = backend->substep + 1 == backend->substeps;
    record->resize_steps = is_resizing ? record->resize_steps - ends_step : 0;
    record->shifts = NULL;
    bool holds_a_place =
        record->def.type != SW_JOINT_TARGET && record->def.type != SW_JOINT_MOTOR_JOINT;
    if ((backend->resize_steps > 0 && holds_a_place) || swp_is_world_joint(&record->def)) {
        assert(backend->shifts.count < backend->shifts.capacity);
        record->shifts = &backend->shifts.items[backend->shifts.count++];
        cpFloat time_left = now->dt * (backend->substeps - backend->substep);
        now->bias_rate = is_resizing ? 1 / time_left : now->bias_rate;
        prepare_shifts(record->shifts, now, &record->def);
        now->bias_rate = is_resizing ? 0 : now->bias_rate;
    }
    if (is_rod(&record->def)) {
        record->builtin->maxBias = is_resizing ? 0 : INFINITY;
    }
}

// Keeps the impulse of the substep before, which this one is about to replace.
static void start_substep(joint *record)
{
    const sw_backend *backend = body_of(record->native.b)->backend;
    bool is_same_step = record->step == backend->steps;
    record->earlier = is_same_step ? chipmunk_joint_impulse(record) : (joint_impulse){0};
    record->step = backend->steps;
    record->dt = backend->dt;
}

static void prepare(cpConstraint *native, cpFloat dt)
{
    joint *record = (joint *)native;
    start_substep(record);
    joint_frame now = frame_of(record, dt);
    plan_shifts(record, &now);
    row rows[ROW_COUNT] = {0};
    build_rows(rows, &now, &record->def);
    decouple(rows, &now);
    for (int i = 0; i < ROW_COUNT; i++) {
        cpFloat inverse_mass = inverse_mass_of(&now, &rows[i]);
        if (inverse_mass > 0) {
            rows[i].mass = 1 / (inverse_mass + rows[i].softness);
            rows[i].impulse =
                cpfclamp(record->rows[i].impulse, rows[i].min_impulse, rows[i].max_impulse);
        }
        assert(!(rows[i].min_impulse > rows[i].max_impulse));
        record->rows[i] = rows[i];
    }
}

static void warm_start(cpConstraint *native, cpFloat scale)
{
    joint *record = (joint *)native;
    for (row *constraint = record->rows; constraint < record->rows + ROW_COUNT; constraint++) {
        constraint->impulse *= scale;
        apply_row_impulse(record, constraint, constraint->impulse);
    }
}

// A target joint's limit is on the length of the two rows' combined impulse.
static void limit_target_force(joint *record, cpFloat dt)
{
    row *first = &record->rows[ROW_ALONG];
    row *second = &record->rows[ROW_ACROSS];
    cpVect capped = cpvclamp(cpv(first->impulse, second->impulse), record->def.max_force * dt);
    set_row_impulse(record, first, capped.x);
    set_row_impulse(record, second, capped.y);
}

// A shift makes up what the real velocities leave of its row's error.
static void solve_shifts(const joint *record)
{
    cpBody *a = record->native.a;
    cpBody *b = record->native.b;
    for (row *shift = record->shifts->rows; shift < record->shifts->rows + ROW_COUNT; shift++) {
        cpVect velocity = cpvsub(cpvadd(b->v, b->v_bias), cpvadd(a->v, a->v_bias));
        cpFloat speed = cpvdot(shift->axis, velocity) + shift->angular_b * (b->w + b->w_bias) -
                        shift->angular_a * (a->w + a->w_bias);
        cpFloat total = cpfclamp(shift->impulse - shift->mass * (speed + shift->bias),
                                 shift->min_impulse, shift->max_impulse);
        cpFloat impulse = total - shift->impulse;
        shift->impulse = total;
        a->v_bias = cpvsub(a->v_bias, cpvmult(shift->axis, impulse * a->m_inv));
        a->w_bias -= impulse * shift->angular_a * a->i_inv;
        b->v_bias = cpvadd(b->v_bias, cpvmult(shift->axis, impulse * b->m_inv));
        b->w_bias += impulse * shift->angular_b * b->i_inv;
    }
}

static void solve(cpConstraint *native, cpFloat dt)
{
    joint *record = (joint *)native;
    if (record->def.type == SW_JOINT_MOTOR_JOINT) {
        chipmunk_solve_drive(record);
        return;
    }
    for (row *constraint = record->rows; constraint < record->rows + ROW_COUNT; constraint++) {
        if (constraint->mass != 0) {
            solve_row(record, constraint);
        }
    }
    if (record->def.type == SW_JOINT_TARGET) {
        limit_target_force(record, dt);
    }
    if (record->shifts) {
        solve_shifts(record);
    }
}

static joint_impulse add_rows(joint_impulse sum, const joint *record)
{
    for (const row *constraint = record->rows; constraint < record->rows + ROW_COUNT;
         constraint++) {
        sum.linear = cpvadd(sum.linear, cpvmult(constraint->axis, constraint->impulse));
        sum.angular += constraint->torque_share * constraint->impulse;
    }
    return sum;
}

joint_impulse chipmunk_joint_impulse(const joint *record)
{
    joint_impulse sum = add_rows(record->earlier, record);
    if (record->def.type == SW_JOINT_REVOLUTE) {
        sum.linear = cpvadd(sum.linear, ((const cpPivotJoint *)record->builtin)->jAcc);
    } else if (is_rod(&record->def)) {
        sum.linear.x += ((const cpPinJoint *)record->builtin)->jnAcc;
    }
    return sum;
}

static cpFloat get_impulse(cpConstraint *native)
{
    return cpvlength(add_rows((joint_impulse){0}, (joint *)native).linear);
}

const cpConstraintClass chipmunk_rows_class = {prepare, warm_start, solve, get_impulse};
