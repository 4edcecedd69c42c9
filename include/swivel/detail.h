// For very many bodies: level of detail, and game code inside the step.
#ifndef SWIVEL_DETAIL_H
#define SWIVEL_DETAIL_H

#include <swivel/base.h>

SW_BEGIN_DECLS

enum {
    SW_MAX_FOCUSES = 16,
    SW_MAX_TIERS = 8
};

/// A place of interest, such as a camera.
typedef struct sw_focus {
    sw_vec2 position;
    sw_vec2 direction; ///< Of the view, for tiers with a cone; zero looks everywhere.
} sw_focus;

/// A body takes the first tier that holds it for any focus, or else the last. A cap of 0 is none.
/// Caps never apply against static shapes.
typedef struct sw_tier {
    float distance;
    float cone; ///< Half the view's angle; 0 is no cone.
    uint32_t bodies_per_cell;
    uint32_t cells_per_body;
    uint32_t pairs_per_body;
    uint32_t contacts_per_body;
} sw_tier;

enum {
    SW_DETAIL_REGION = 1 << 0
};

/// Start from sw_detail_default(), which is full detail everywhere.
typedef struct sw_detail {
    uint32_t struct_size;
    uint32_t flags;
    sw_span focuses; ///< Of sw_focus.
    sw_span tiers;   ///< Of sw_tier, nearest first.
    sw_aabb region;  ///< With SW_DETAIL_REGION, bodies outside it meet only static shapes.
} sw_detail;

static inline sw_detail sw_detail_default(void)
{
    sw_detail detail = {sizeof detail, 0, {NULL, 0, 0}, {NULL, 0, 0}, {{0, 0}, {0, 0}}};
    return detail;
}

/// Copies `detail`. Anything but full detail needs SW_CAP_DETAIL. [writes]
SW_API sw_result sw_world_set_detail(sw_world *world, const sw_detail *detail);

/// Fills `*out`, which comes from sw_detail_default(). Its spans are valid until the next
/// [writes] call. [reads]
SW_API sw_result sw_world_get_detail(const sw_world *world, sw_detail *out);

/// The index of the tier that holds the body where it is now, or 0 if there are no tiers. Outside
/// the region it is SW_MAX_TIERS. [reads]
SW_API sw_result sw_body_get_tier(const sw_world *world, sw_body_id body, uint32_t *out);

/// One substep in progress. Valid only inside the hook, on its thread.
typedef struct sw_substep sw_substep;

/// Runs on the stepping thread in each substep of `dt` seconds, after contacts are solved and
/// before positions move. It may call the sw_substep_ functions, but not the world.
typedef void sw_mid_step_fn(void *context, sw_substep *substep, uint32_t index, float dt);

/// Needs SW_CAP_MID_STEP; NULL removes the hook. [writes]
SW_API sw_result sw_world_set_mid_step(sw_world *world, sw_mid_step_fn *hook, void *context);

typedef struct sw_substep_contact {
    sw_body_id body_a, body_b;
    uint64_t body_data_a, body_data_b;
    sw_vec2 point;
    sw_vec2 normal; ///< From A to B.
    float depth;    ///< Negative across a gap.
    float impulse;  ///< So far in this step.
} sw_substep_contact;

/// How many contacts the solver holds. [writes]
SW_API uint32_t sw_substep_contact_count(sw_substep *substep);

/// [writes]
SW_API sw_result sw_substep_get_contact(sw_substep *substep, uint32_t index,
                                        sw_substep_contact *out, size_t out_size);

/// [writes]
SW_API sw_result sw_substep_get_velocity(sw_substep *substep, sw_body_id body, sw_vec2 *velocity,
                                         float *angular_velocity);

/// Has no effect unless the body is dynamic and awake. [writes]
SW_API sw_result sw_substep_set_velocity(sw_substep *substep, sw_body_id body, sw_vec2 velocity,
                                         float angular_velocity);

SW_END_DECLS
#endif
