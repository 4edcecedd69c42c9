// A joint is a custom Chipmunk constraint, made of the rows that rows.c solves. A hinge also has
// Chipmunk's own pivot joint, and a rod (a rigid distance joint) its pin joint.
//
// Chipmunk's other joints do not serve: it has no linear motor and no endless groove, its springs
// are integrated explicitly, and its angular joints abort when neither body can turn.
#ifndef CHIPMUNK_JOINT_H
#define CHIPMUNK_JOINT_H

#include "backend.h"

/// A constraint on one degree of freedom: one row of the joint's Jacobian. Its speed is
///   axis·(vB - vA) + angular_b·wB - angular_a·wA,
/// and the solver drives that toward -bias, with an impulse within the bounds.
typedef struct row {
    cpVect axis; ///< Zero for a row on the angle.
    cpFloat angular_a, angular_b;
    cpFloat torque_share; ///< The part of both angular terms that is a pure torque, for reactions.
    cpFloat mass;         ///< The effective mass, with the softness; 0 while the row is not in use.
    cpFloat bias, softness;
    cpFloat min_impulse, max_impulse;
    cpFloat impulse; ///< Accumulated over the step, and kept to warm start the next.
} row;

/// In the order of solving, so that the rigid rows have the last word.
enum {
    ROW_SPRING,
    ROW_MOTOR,
    ROW_LOWER,
    ROW_UPPER,
    ROW_ALONG,
    ROW_ACROSS,
    ROW_ANGLE,
    ROW_COUNT
};

/// Chipmunk closes a joint's error with a real velocity, which would stay: a weight that is reeled
/// in would fly on once the reel stops. So while a joint is being resized, its error is closed by
/// Chipmunk's bias velocities instead, which move a body in one step only. Every awake joint then
/// has a second set of rows, its shifts, that pass those on. A joint to the world always has
/// them, since contacts remove overlap by bias velocities too, and must not shift a locked body.
typedef struct shift_rows {
    row rows[ROW_COUNT]; ///< Never a spring or a motor, but also what a built-in part holds.
} shift_rows;

/// What a joint applied to B.
typedef struct joint_impulse {
    cpVect linear;
    cpFloat angular;
} joint_impulse;

typedef struct joint {
    cpConstraint native;   ///< Solves the rows.
    cpConstraint *builtin; ///< Chipmunk's pivot or pin joint, or NULL.
    sw_provider_joint def;
    uint32_t step;         ///< The last step that it was awake in.
    cpFloat dt;            ///< Of that step.
    joint_impulse earlier; ///< In that step's substeps before the last.
    uint32_t resize_steps; ///< For how many more steps it is being resized.
    shift_rows *shifts;    ///< For this substep; NULL if it needs none.
    row rows[ROW_COUNT];
} joint;

static inline bool is_rod(const sw_provider_joint *def)
{
    return def->type == SW_JOINT_DISTANCE &&
           !(def->flags & (SW_JOINT_LIMIT | SW_JOINT_MOTOR | SW_JOINT_SPRING));
}

static inline cpFloat row_speed(const joint *record, const row *constraint)
{
    const cpBody *a = record->native.a;
    const cpBody *b = record->native.b;
    return cpvdot(constraint->axis, cpvsub(b->v, a->v)) + constraint->angular_b * b->w -
           constraint->angular_a * a->w;
}

static inline void apply_row_impulse(const joint *record, const row *constraint, cpFloat impulse)
{
    cpBody *a = record->native.a;
    cpBody *b = record->native.b;
    a->v = cpvsub(a->v, cpvmult(constraint->axis, impulse * a->m_inv));
    a->w -= impulse * constraint->angular_a * a->i_inv;
    b->v = cpvadd(b->v, cpvmult(constraint->axis, impulse * b->m_inv));
    b->w += impulse * constraint->angular_b * b->i_inv;
}

static inline void set_row_impulse(const joint *record, row *constraint, cpFloat impulse)
{
    apply_row_impulse(record, constraint, impulse - constraint->impulse);
    constraint->impulse = impulse;
}

/// One pass on one row, as rows.c explains.
static inline void solve_row(const joint *record, row *constraint)
{
    cpFloat change = -constraint->mass * (row_speed(record, constraint) + constraint->bias +
                                          constraint->softness * constraint->impulse);
    set_row_impulse(
        record, constraint,
        cpfclamp(constraint->impulse + change, constraint->min_impulse, constraint->max_impulse));
}

/// One pass on a motor joint's rows.
void chipmunk_solve_drive(joint *record);

extern const cpConstraintClass chipmunk_rows_class;

/// Over the last step that the joint was awake in, as far as that has got. A rod's is along x.
joint_impulse chipmunk_joint_impulse(const joint *record);

#endif
