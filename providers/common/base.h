// The part of a backend that is the same on every engine: the host, the settings and the report.
#ifndef SWP_BASE_H
#define SWP_BASE_H

#include "common/array.h"
#include "geometry/vec.h"

#include <swivel/provider.h>

SW_BEGIN_DECLS

/// What every engine's provider can do, natively or by emulation.
#define SWP_CAPABILITIES                                                                           \
    (SW_CAP_ROTATION | SW_CAP_CIRCLE | SW_CAP_CAPSULE | SW_CAP_POLYGON | SW_CAP_CHAIN |            \
     SW_CAP_SLEEP | SW_CAP_CONTINUOUS | SW_CAP_ONE_WAY | SW_CAP_SURFACE_SPEED |                    \
     SW_CAP_DISTANCE_JOINT | SW_CAP_REVOLUTE_JOINT | SW_CAP_PRISMATIC_JOINT | SW_CAP_WHEEL_JOINT | \
     SW_CAP_WELD_JOINT | SW_CAP_TARGET_JOINT | SW_CAP_NATIVE)

#if defined(ENGINE_ASSERTS) && ENGINE_ASSERTS
#define SWP_BUILD_NOTE "The engine was built with assertions, which slow it."
#else
#define SWP_BUILD_NOTE "The engine was built without assertions."
#endif

typedef struct swp_base {
    const sw_host *host;
    sw_provider_settings settings;
    swp_array moved; ///< Of sw_provider_motion.
    swp_array began; ///< Of sw_provider_contact.
    swp_array ended; ///< Of sw_provider_pair.
    bool incomplete; ///< Memory ran out where the engine could not be stopped.
} swp_base;

void swp_base_free(swp_base *base);
sw_result swp_no_memory(const sw_host *host);

/// Empties the report, and makes room in it for this many bodies.
sw_result swp_report_open(swp_base *base, uint32_t bodies);
void swp_report_began(swp_base *base, const sw_provider_contact *contact);
void swp_report_ended(swp_base *base, uint32_t shape_a, uint32_t shape_b);
sw_result swp_report_close(swp_base *base, sw_provider_report *report);

static inline sw_provider_motion *swp_report_motion(swp_base *base)
{
    return SWP_AT(sw_provider_motion, base->moved, base->moved.count++);
}

static inline bool swp_may_collide(const swp_base *base, uint32_t shape_a, uint32_t shape_b)
{
    return base->host->may_collide(base->host->context, shape_a, shape_b);
}

static inline bool swp_keep_contact(const swp_base *base, uint32_t shape_a, uint32_t shape_b,
                                    sw_vec2 normal)
{
    return base->host->keep_contact(base->host->context, shape_a, shape_b, normal);
}

/// Answers for one pair of read_contacts().
void swp_give_contact(sw_buffer out, uint32_t index, const sw_provider_contact *contact);

enum {
    SWP_LOOK_AHEAD = 6 ///< How many bodies ahead a loop over them fetches.
};

static inline void swp_prefetch(const void *memory, size_t size)
{
    for (size_t offset = 0; offset < size; offset += 64) {
        __builtin_prefetch((const char *)memory + offset);
    }
}

/// An engine's iterations, given its count for the default of four substeps.
int swp_iterations(const swp_base *base, double at_four_substeps);

typedef struct swp_extensions {
    const sw_joints_extension *joints;
    const sw_profile_extension *profile;
    const sw_native_extension *native;
} swp_extensions;

const void *swp_find_extension(const swp_extensions *extensions, const char *id);

/// Does the work of get_native(), given the handle.
size_t swp_give_handle(const void *handle, size_t handle_size, void *out, size_t size);

SW_END_DECLS
#endif
