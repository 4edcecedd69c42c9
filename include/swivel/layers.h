// Who meets whom, beyond each shape's own filter: layer names, the matrix and ignored pairs.
//
// A change acts at once on characters, and at the next step on bodies and triggers.
#ifndef SWIVEL_LAYERS_H
#define SWIVEL_LAYERS_H

#include <swivel/base.h>

SW_BEGIN_DECLS

enum {
    SW_LAYER_COUNT = 64,
    SW_LAYER_NAME_MAX = 63
};

/// Names a layer, in at most SW_LAYER_NAME_MAX bytes; "" removes the name. [writes]
SW_API sw_result sw_layer_set_name(sw_world *world, uint32_t layer, const char *name);

/// The layer's name, or "". Valid until the next [writes] call. [reads]
SW_API const char *sw_layer_name(const sw_world *world, uint32_t layer);

/// [reads]
SW_API sw_result sw_layer_find(const sw_world *world, const char *name, uint32_t *out);

/// The bits of the layers in a list of names such as "enemies|walls". [reads]
SW_API sw_result sw_layer_mask(const sw_world *world, const char *names, uint64_t *out);

/// Sets one entry of the symmetric matrix, in which every pair starts allowed. [writes]
SW_API sw_result sw_layer_set_collides(sw_world *world, uint32_t a, uint32_t b, bool collides);

/// [reads]
SW_API bool sw_layer_collides(const sw_world *world, uint32_t a, uint32_t b);

enum {
    SW_IGNORE_NEVER = 0,
    SW_IGNORE_ALWAYS = 1,
    SW_IGNORE_UNTIL_SEPARATED = 2, ///< Ends after the first step that leaves them not overlapping.
};

/// Sets whether two bodies pass through each other, triggers included. [writes]
SW_API sw_result sw_body_set_ignored(sw_world *world, sw_body_id a, sw_body_id b, uint32_t mode);

/// The pair's SW_IGNORE_ value. [reads]
SW_API uint32_t sw_body_ignored(const sw_world *world, sw_body_id a, sw_body_id b);

SW_END_DECLS
#endif
