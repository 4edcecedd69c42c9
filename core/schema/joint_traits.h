// What the core must know of each type of joint.
#ifndef SWI_JOINT_TRAITS_H
#define SWI_JOINT_TRAITS_H

#include <swivel/joint.h>
#include <swivel/plugins.h>

/// What a joint does with the gap between its anchors.
typedef enum swi_joint_gap {
    SWI_GAP_CLOSED,     ///< Holds it at zero.
    SWI_GAP_LENGTH,     ///< Holds its length.
    SWI_GAP_ALONG_AXIS, ///< Keeps it along the axis.
    SWI_GAP_TO_TARGET,  ///< There is no body A, and a spring draws B's anchor to the target.
    SWI_GAP_FREE,       ///< Nothing: it only drives the velocities.
} swi_joint_gap;

typedef struct swi_joint_traits {
    const char *name; ///< In scenes and messages.
    uint64_t capability;
    uint32_t parts; ///< Which of SW_JOINT_LIMIT, SW_JOINT_MOTOR and SW_JOINT_SPRING it may have.
    swi_joint_gap gap;
    bool limit_is_angle, motor_turns, spring_turns; ///< Otherwise they act on a length.
} swi_joint_traits;

enum {
    SWI_JOINT_PARTS = SW_JOINT_LIMIT | SW_JOINT_MOTOR | SW_JOINT_SPRING
};

/// NULL if there is no such type. The types are numbered from 0, without gaps.
const swi_joint_traits *swi_joint_traits_of(uint32_t type);

/// Whether joints of this type have a body A. One that is not known is refused elsewhere.
static inline bool swi_joint_has_body_a(uint32_t type)
{
    const swi_joint_traits *traits = swi_joint_traits_of(type);
    return !traits || traits->gap != SWI_GAP_TO_TARGET;
}

/// A distance joint's spring rests at its length, and a target joint's at its target.
static inline bool swi_joint_has_spring_target(const swi_joint_traits *traits)
{
    return traits->gap != SWI_GAP_LENGTH && traits->gap != SWI_GAP_TO_TARGET;
}

#endif
