// The names of capabilities, and the error for one that a provider lacks.
#include "loader/registry.h"

#include <stdio.h>
#include <string.h>

// In the order of their bits.
static const char *const names[] = {
    "rotation",       "circle",          "capsule",
    "polygon",        "chain",           "surfaces",
    "sleep",          "time-to-sleep",   "continuous",
    "one-way",        "surface-speed",   "distance-joint",
    "revolute-joint", "prismatic-joint", "wheel-joint",
    "weld-joint",     "target-joint",    "threads",
    "deterministic",  "snapshot",        "detail",
    "mid-step",       "native",          "fast-rotation",
    "rounded",        "combine-rules",   "rolling-resistance",
    "sleep-control",  "motor-joint",     "winch",
    "spring-target",  "world-joint",
};

const uint64_t swi_known_capabilities = (UINT64_C(1) << SWI_LENGTH(names)) - 1;

const char *sw_capability_name(uint64_t capability)
{
    for (size_t bit = 0; bit < SWI_LENGTH(names); bit++) {
        if (capability == UINT64_C(1) << bit) {
            return names[bit];
        }
    }
    return NULL;
}

void swi_capability_list(uint64_t capabilities, char *out, size_t size)
{
    assert(size > 0);
    out[0] = '\0';
    for (int bit = 0; bit < 64; bit++) {
        if (!(capabilities >> bit & 1)) {
            continue;
        }
        const char *name = sw_capability_name(UINT64_C(1) << bit);
        size_t used = strlen(out);
        if (name) {
            (void)snprintf(out + used, size - used, "%s%s", used ? ", " : "", name);
        } else {
            (void)snprintf(out + used, size - used, "%sunknown bit %d", used ? ", " : "", bit);
        }
    }
}

sw_result swi_plugin_require(const swi_plugin *plugin, uint64_t needed, const char *purpose)
{
    uint64_t missing = needed & ~plugin->table.capabilities;
    if (!missing) {
        return SW_OK;
    }
    char list[512];
    swi_capability_list(missing, list, sizeof list);
    return sw_fail(SW_ERR_UNSUPPORTED,
                   "%s is unsupported on provider \"%s\", which lacks: %s; choose another provider",
                   purpose, plugin->table.name, list);
}
