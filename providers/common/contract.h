// Asserts what swivel/provider.h promises a provider about its input. A failure is a bug in the
// core. Poses and velocities are left out, since a simulation may diverge.
#ifndef SWP_CONTRACT_H
#define SWP_CONTRACT_H

#include <swivel/provider.h>

#include <assert.h>

#define SWP_ASSERT_MASS(def) assert((def)->mass > 0 && (def)->inertia >= 0)

// No engine's provider claims SW_CAP_SURFACES, so none gets a plane or a ring.
#define SWP_ASSERT_PRIMITIVE(primitive)                                        \
    assert((primitive).kind <= SW_PRIMITIVE_EDGE && (primitive).radius >= 0 && \
           (primitive).count >= 1 && (primitive).count <= SW_PRIMITIVE_MAX_POINTS)

// A target joint has no body A. Nor has a plain hinge or wheel that holds a body to the world.
#define SWP_ASSERT_JOINT(def)                                                       \
    assert((def)->type <= SW_JOINT_MOTOR_JOINT && (def)->body_a != (def)->body_b && \
           ((def)->body_a != SW_NO_ID                                               \
                ? (def)->type != SW_JOINT_TARGET                                    \
                : (def)->type == SW_JOINT_TARGET ||                                 \
                      ((def)->flags == 0 &&                                         \
                       ((def)->type == SW_JOINT_REVOLUTE || (def)->type == SW_JOINT_WHEEL))))

#define SWP_ASSERT_SAME_JOINT(def, old)                                  \
    assert((def)->type == (old).type && (def)->body_a == (old).body_a && \
           (def)->body_b == (old).body_b)

#endif
