// The process's locked list of providers: what the core asks of it.
#ifndef SWI_LOADER_H
#define SWI_LOADER_H

#include <swivel/provider.h>

enum {
    SWI_MAX_OPTIONS = 32
};

/// A checked provider, which lasts as long as the process. Its tables are the loader's own copies,
/// zero-filled to this release's size. An extension that it lacks is all zero, and `capabilities`
/// holds only those that this release knows.
typedef struct swi_plugin {
    IPhysicsProvider table;
    sw_joints_extension joints;
    sw_snapshot_extension snapshot;
    sw_sleep_extension sleep;
    sw_detail_extension detail;
    sw_mid_step_extension mid_step;
    sw_profile_extension profile;
    sw_native_extension native;
} swi_plugin;

/// A provider with a value for each of its options.
typedef struct swi_choice {
    const swi_plugin *plugin;
    double options[SWI_MAX_OPTIONS];
} swi_choice;

/// Resolves "name-or-path[:option=value]...", whatever the locale. NULL is "grid".
sw_result swi_plugin_choose(const char *provider, swi_choice *out);

/// SW_ERR_UNSUPPORTED unless it has all of `needed`; the message names the provider, what is
/// missing, and `purpose`, as in "a wheel joint".
sw_result swi_plugin_require(const swi_plugin *plugin, uint64_t needed, const char *purpose);

/// Acquiring counts one more world against the provider's `max_worlds`, and releasing one fewer.
sw_result swi_plugin_acquire(const swi_plugin *plugin);
void swi_plugin_release(const swi_plugin *plugin);

/// 1, 2, 3 and so on, over the process: one for each world created.
uint32_t swi_next_world_serial(void);

#endif
