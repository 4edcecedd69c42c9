// Chipmunk's own pivot and pin hold anchors together. All else is a constraint of rows, each along
// one direction or on the angle: Chipmunk has no linear motor and no endless groove, its springs
// are explicit, and its angular joints abort when neither body can turn.
#ifndef CHIPMUNK_JOINT_H
#define CHIPMUNK_JOINT_H

#include "backend.h"

/// Drives one relative speed toward -bias, with an impulse between `least` and `most`.
typedef struct row {
    cpVect axis; ///< Zero on the angle.
    cpFloat arm_a, arm_b;
    cpFloat twist; ///< The part of both arms that acts on the angle.
    cpFloat mass;  ///< 0 while the row is not in use.
    cpFloat bias, softness;
    cpFloat least, most;
    cpFloat impulse;
} row;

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

typedef struct joint {
    cpConstraint native; ///< Solves the rows.
    cpConstraint *link;  ///< A pivot, a pin or NULL.
    sw_provider_joint def;
    cpFloat dt; ///< Of the last step that it was awake in.
    row rows[ROW_COUNT];
} joint;

extern const cpConstraintClass chipmunk_rows_class;

/// What the rows applied to B in the last step.
void chipmunk_sum_rows(const joint *record, cpVect *linear, cpFloat *angular);

#endif
