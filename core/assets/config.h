// Settings, from physics.json or from a scene's `physics`.
#ifndef SWI_ASSETS_CONFIG_H
#define SWI_ASSETS_CONFIG_H

#include "assets/fields.h"

#include <swivel/config.h>
#include <swivel/layers.h>
#include <swivel/shape.h>

typedef struct swi_provider_option {
    const char *provider, *name, *value;
    const char *path; ///< Of the file that set it.
    struct swi_provider_option *next;
} swi_provider_option;

struct sw_config {
    swi_arena arena;
    const char *path;
    const char *provider_path;    ///< Of the file that chose the provider.
    const char *provider;         ///< NULL if no file chose one.
    swi_provider_option *options; ///< Last read first.
    sw_settings settings;
    uint64_t given_settings; ///< A bit for each that some file has set, by its row in the schema.
    char layer_names[SW_LAYER_COUNT][SW_LAYER_NAME_MAX + 1];
    uint64_t ignored[SW_LAYER_COUNT]; ///< Bit b of entry a: layers a and b do not collide.
};

/// Applies `json`, which may be absent, over `base`, which may be NULL. NULL on failure.
sw_config *swi_config_read(const swi_json *json, const sw_config *base);

/// Checks a file's optional "swivel" key.
void swi_read_version(const swi_json *root);

/// From a list of layers. `config` may be NULL.
uint64_t swi_read_mask(swi_json mask, const sw_config *config, uint64_t fallback);

/// From the keys "layer" and "mask". `config` may be NULL.
sw_filter swi_read_filter(const swi_json *object, const sw_config *config);

/// A tile map's, from those keys of the material that `object` gives.
sw_material swi_read_material(const swi_json *object);

/// A finite number that is zero or more.
float swi_read_nonnegative(swi_json json, float fallback);

/// A copy of text, kept in `arena`; `fallback` if it is absent or there is no room.
const char *swi_read_text(swi_json json, swi_arena *arena, const char *fallback);

#endif
