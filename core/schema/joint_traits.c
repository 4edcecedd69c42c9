#include "schema/joint_traits.h"

#include "base/memory.h"

// clang-format off
static const swi_joint_traits joint_traits[] = {
    [SW_JOINT_DISTANCE] = {"distance", SW_CAP_DISTANCE_JOINT, SWI_JOINT_PARTS,
                           .gap = SWI_GAP_LENGTH},
    [SW_JOINT_REVOLUTE] = {"revolute", SW_CAP_REVOLUTE_JOINT, SWI_JOINT_PARTS,
                           .gap = SWI_GAP_CLOSED, .limit_is_angle = true, .motor_turns = true,
                           .spring_turns = true},
    [SW_JOINT_PRISMATIC] = {"prismatic", SW_CAP_PRISMATIC_JOINT, SWI_JOINT_PARTS,
                            .gap = SWI_GAP_ALONG_AXIS},
    [SW_JOINT_WHEEL] = {"wheel", SW_CAP_WHEEL_JOINT, SWI_JOINT_PARTS,
                        .gap = SWI_GAP_ALONG_AXIS, .motor_turns = true},
    [SW_JOINT_WELD] = {"weld", SW_CAP_WELD_JOINT, SW_JOINT_SPRING,
                       .gap = SWI_GAP_CLOSED, .spring_turns = true},
    [SW_JOINT_TARGET] = {"target", SW_CAP_TARGET_JOINT, SW_JOINT_SPRING, .gap = SWI_GAP_TO_TARGET},
    [SW_JOINT_MOTOR_JOINT] = {"motor", SW_CAP_MOTOR_JOINT, SW_JOINT_MOTOR | SW_JOINT_SPRING,
                              .gap = SWI_GAP_FREE, .motor_turns = true, .spring_turns = true},
};
// clang-format on

const swi_joint_traits *swi_joint_traits_of(uint32_t type)
{
    return type < SWI_LENGTH(joint_traits) ? &joint_traits[type] : NULL;
}
