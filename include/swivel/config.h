// physics.json: a project's provider, settings and layers. Part of swivel::assets.
#ifndef SWIVEL_CONFIG_H
#define SWIVEL_CONFIG_H

#include <swivel/assets.h>
#include <swivel/world.h>

SW_BEGIN_DECLS

typedef struct sw_config sw_config;

/// On failure `*out` is NULL. [any-thread]
SW_API sw_result sw_config_load(const char *path, const sw_load_def *def, sw_config **out);

/// NULL is allowed. [writes]
SW_API void sw_config_destroy(sw_config *config);

/// The defaults at the file's scale, with what the file sets, for an sw_world_def. Valid as long as
/// `config`; NULL for none. [reads]
SW_API const sw_settings *sw_config_settings(const sw_config *config);

/// Writes a provider's name, followed by the file's options for it, for an sw_world_def or
/// sw_world_switch(). A NULL `provider` is the file's choice, or else "grid". Options that
/// `provider` has already win over the file's. [reads]
SW_API sw_result sw_config_provider(const sw_config *config, const char *provider, char *out,
                                    size_t capacity);

/// The plugin that the files choose by its path, with any options, or NULL if they choose none. It
/// runs as code once sw_config_provider() is called with a NULL `provider`, so ask the user before
/// that. `*file`, unless `file` is NULL, is the file that names it. Both are valid as long as
/// `config`. [reads]
SW_API const char *sw_config_plugin(const sw_config *config, const char **file);

/// Gives a new world the file's layer names and ignored collisions. [reads] the config, [writes]
/// the world.
SW_API sw_result sw_config_apply_layers(const sw_config *config, sw_world *world);

SW_END_DECLS
#endif
