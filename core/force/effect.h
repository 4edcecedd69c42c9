// What the zones do to one body in one step.
#ifndef SWI_EFFECT_H
#define SWI_EFFECT_H

#include "force/immersion.h"

/// A dynamic body as a step begins. It is given apart from the record, so that a preview can ask
/// about places where the body is not.
typedef struct swi_subject {
    uint32_t body; ///< For its shapes, its gravity and whether it can turn.
    sw_pose pose;
    sw_vec2 velocity;
    float angular_velocity;
    swi_mass mass;
    sw_vec2 force; ///< With `torque`, all that the game applies to it.
    float torque;
    bool is_held; ///< Contacts, joints or locks may act on it too.
    float dt;
} swi_subject;

/// The low bits of an exposure.
enum {
    SWI_EXPOSED = 1 << 0,           ///< Some of the body is in a zone.
    SWI_EXPOSED_TO_DRAG = 1 << 1,   ///< That zone has drag.
    SWI_EXPOSED_TO_MOTION = 1 << 2, ///< That zone is moving.
    SWI_EXPOSURE_BITS = 3
};

typedef struct swi_zone_effect {
    /// 0 outside all zones, and the rest then has no meaning. Above its low bits, it is a hash of
    /// the parts of zones that the body is in, with their places and definitions.
    uint32_t exposure;
    /// To be held through the step. They include the subject's own, and all of its gravity.
    sw_vec2 force;
    float torque;
} swi_zone_effect;

/// Whether a body counts as moving its zone. A dynamic one may tremble by a hair until it sleeps.
bool swi_zone_moves(const sw_world *world, uint32_t body);

/// A box that holds the subject's solid shapes throughout the step.
sw_aabb swi_subject_bounds(const sw_world *world, const swi_subject *subject);

/// It changes nothing but `room`. With `only_static`, in a step that has sent the provider its
/// changes, it sees static zones alone and leaves the rest of the query index out of date.
sw_result swi_find_zone_effect(const sw_world *world, const swi_subject *subject, bool only_static,
                               swi_immersion *room, swi_zone_effect *out);

#endif
