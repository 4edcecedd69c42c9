// The part of a backend that is the same on every engine: the host, the settings and the step's
// report.
#ifndef SWP_BASE_H
#define SWP_BASE_H

#include "base/memory.h"
#include "common/contract.h"
#include "geometry/vec.h"

#include <swivel/provider.h>

SW_BEGIN_DECLS

/// What every engine's provider can do, natively or by emulation.
#define SWP_CAPABILITIES                                                                     \
    (SW_CAP_ROTATION | SW_CAP_CIRCLE | SW_CAP_CAPSULE | SW_CAP_POLYGON | SW_CAP_CHAIN |      \
     SW_CAP_FAST_ROTATION | SW_CAP_SLEEP | SW_CAP_CONTINUOUS | SW_CAP_ONE_WAY |              \
     SW_CAP_SURFACE_SPEED | SW_CAP_DISTANCE_JOINT | SW_CAP_REVOLUTE_JOINT |                  \
     SW_CAP_PRISMATIC_JOINT | SW_CAP_WHEEL_JOINT | SW_CAP_WELD_JOINT | SW_CAP_TARGET_JOINT | \
     SW_CAP_NATIVE | SW_CAP_ROUNDED | SW_CAP_COMBINE_RULES | SW_CAP_ROLLING_RESISTANCE |     \
     SW_CAP_SLEEP_CONTROL | SW_CAP_MOTOR_JOINT | SW_CAP_WINCH | SW_CAP_SPRING_TARGET |       \
     SW_CAP_WORLD_JOINT)

#if defined(ENGINE_ASSERTS) && ENGINE_ASSERTS
#define SWP_BUILD_NOTE "The engine was built with assertions, which slow it."
#else
#define SWP_BUILD_NOTE "The engine was built without assertions."
#endif

typedef struct swp_base {
    const sw_host *host;
    sw_allocator heap; ///< The C library's, which the engines use too; not the host's.
    sw_provider_settings settings;
    SWI_ARRAY(sw_provider_motion) moved;
    SWI_ARRAY(sw_provider_contact) began;
    SWI_ARRAY(sw_vec2) began_velocities; ///< Empty without real substeps.
    SWI_ARRAY(sw_provider_pair) ended;
    bool real_substeps; ///< The value of SWP_REAL_SUBSTEPS_OPTION.
    bool out_of_memory; ///< Set inside an engine's callback, which cannot fail; the step then does.
} swp_base;

/// Lengthens an array with zeros until it has an item `index`. False if memory ran out. The array
/// must never have been shortened.
#define SWP_EXTEND(heap, array, index)                                                     \
    ((index) < (array).count || (SWI_RESERVE(heap, array, (size_t)(index) + 1) == SW_OK && \
                                 ((array).count = (index) + 1, true)))

swp_base swp_base_make(const sw_host *host);
void swp_base_free(swp_base *base);
sw_result swp_no_memory(const sw_host *host);

/// Whole copies of what the host gives. A field that an older host lacks has its default.
sw_provider_joint swp_whole_joint(const sw_provider_joint *given);
sw_provider_shape swp_whole_shape(const sw_provider_shape *given);

/// Negative for the provider's own.
static inline float swp_sleep_speed(const sw_provider_body *body)
{
    return body->struct_size > offsetof(sw_provider_body, sleep_speed) ? body->sleep_speed : -1;
}

/// Replaces a contact that holds an infinity or a NaN with a harmless one. The core refuses a
/// report with such a contact, but a body that diverges must only be disabled, in a step that
/// succeeds. swp_report_began() and swp_give_contact() do this themselves.
sw_provider_contact swp_made_finite(sw_provider_contact contact);

/// Starts a step: empties the report, and makes room in `moved` for this many bodies.
sw_result swp_report_open(swp_base *base, uint32_t bodies);
void swp_report_began(swp_base *base, const sw_provider_contact *contact);
/// For the pair that last began: B's velocity relative to A's, as they met.
void swp_report_velocity(swp_base *base, sw_vec2 velocity);
void swp_report_ended(swp_base *base, uint32_t shape_a, uint32_t shape_b);
sw_result swp_report_close(swp_base *base, sw_provider_report *report);

static inline bool swp_may_collide(const swp_base *base, uint32_t shape_a, uint32_t shape_b)
{
    return base->host->may_collide(base->host->context, shape_a, shape_b);
}

static inline bool swp_keep_contact(const swp_base *base, uint32_t shape_a, uint32_t shape_b,
                                    sw_vec2 normal)
{
    return base->host->keep_contact(base->host->context, shape_a, shape_b, normal);
}

/// The same in a real substep after the first, given the bodies' poses at its start.
static inline bool swp_keep_contact_at(const swp_base *base, uint32_t shape_a, uint32_t shape_b,
                                       sw_vec2 normal, sw_pose pose_a, sw_pose pose_b)
{
    const sw_host *host = base->host;
    if (host->struct_size <= offsetof(sw_host, keep_contact_at)) {
        return swp_keep_contact(base, shape_a, shape_b, normal);
    }
    return host->keep_contact_at(host->context, shape_a, shape_b, normal, pose_a, pose_b);
}

/// Writes the answer for pair number `index` of read_contacts().
void swp_give_contact(sw_buffer out, uint32_t index, const sw_provider_contact *contact);

enum {
    SWP_PREFETCH_DISTANCE = 6, ///< How many bodies ahead a loop over them prefetches.
    SWP_CACHE_LINE = 64        ///< In bytes.
};

static inline void swp_prefetch(const void *memory, size_t size)
{
    for (size_t offset = 0; offset < size; offset += SWP_CACHE_LINE) {
        __builtin_prefetch((const char *)memory + offset);
    }
    // Without this, GCC drops calls to a function that only prefetches.
    __asm__ volatile("");
}

/// An engine without substeps has this option. It chooses whether the world's substeps scale the
/// engine's iterations, or are each a whole step of the engine's.
#define SWP_REAL_SUBSTEPS_OPTION                                                                  \
    {                                                                                             \
        "real_substeps",                                                                          \
            "Step the engine once for each substep, instead of scaling its iterations.", 0, 0, 1, \
            SW_OPTION_BOOL, 0                                                                     \
    }

/// For such an engine: the least number of its steps that make one of the world's.
static inline uint32_t swp_substeps(const swp_base *base)
{
    return base->real_substeps ? base->settings.substeps : 1;
}

/// And the iterations in each of those steps, given those for the default of four substeps.
int swp_iterations(const swp_base *base, double at_four_substeps);

/// Whether it joins body B to the world, as SW_CAP_WORLD_JOINT allows.
static inline bool swp_is_world_joint(const sw_provider_joint *def)
{
    return def->body_a == SW_NO_ID && def->type != SW_JOINT_TARGET;
}

/// Does the work of get_extension().
const void *swp_find_extension(const char *id, const sw_joints_extension *joints,
                               const sw_sleep_extension *sleep, const sw_profile_extension *profile,
                               const sw_native_extension *native);

/// Does the work of get_native(), given the engine's handle.
size_t swp_give_handle(const void *handle, size_t handle_size, void *out, size_t size);

/// The same for an engine whose handles are pointers.
static inline size_t swp_give_pointer(const void *pointer, void *out, size_t size)
{
    return swp_give_handle((const void *)&pointer, sizeof pointer, out, size);
}

SW_END_DECLS
#endif
