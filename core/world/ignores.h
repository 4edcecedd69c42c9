// Which shapes meet: by their groups and filters, the layer matrix, and the pairs of bodies that
// ignore each other.
#ifndef SWI_IGNORES_H
#define SWI_IGNORES_H

#include "world/dirty.h"

/// Why two bodies pass through each other. The record is free if `mode` and `joints` are both 0.
typedef struct swi_ignore {
    swi_tie tie;     ///< The lower body first.
    uint32_t mode;   ///< An SW_IGNORE_ value.
    uint32_t joints; ///< How many joints between them stop their collisions.
} swi_ignore;

/// A one-way shape holds what meets it with a normal at least this far along its up (a cosine), and
/// lies no deeper in it than SWI_ONE_WAY_DEPTH metres.
#define SWI_ONE_WAY_FACING 0.3f
#define SWI_ONE_WAY_DEPTH 0.015f

/// Groups, masks and matrix alone, for a shape with the filter `a` and this group.
bool swi_filters_meet(const uint64_t matrix[SW_LAYER_COUNT], sw_filter a, int32_t group,
                      const swi_shape *other);

/// The whole rule, for solids, triggers and characters alike. Shapes of one body never meet.
bool swi_shapes_meet(const sw_world *world, uint32_t shape_a, uint32_t shape_b);

/// The same, more quickly, for two pieces that the provider has. Those are solid and enabled.
bool swi_pieces_meet(const sw_world *world, const swi_piece *a, const swi_piece *b);

/// The record of two bodies, or NULL.
const swi_ignore *swi_ignore_find(const sw_world *world, uint32_t a, uint32_t b);
const swi_ignore *swi_ignore_at(const sw_world *world, uint32_t id);
uint32_t swi_ignore_count(const sw_world *world);
uint32_t swi_ignore_slot_count(const sw_world *world);

/// For digest.h. It is 0 unless the game set a mode, since the joints have hashes of their own.
uint64_t swi_ignore_hash(const sw_world *world, uint32_t id);

/// After this, the next swi_ignore_set() or swi_ignore_count_joint() cannot fail.
sw_result swi_ignore_reserve(sw_world *world);
void swi_ignore_set(sw_world *world, uint32_t a, uint32_t b, uint32_t mode);
void swi_ignore_count_joint(sw_world *world, uint32_t a, uint32_t b, bool added);

/// The body is being destroyed.
void swi_ignores_forget(sw_world *world, uint32_t body);

extern const swi_module swi_ignores_module;

#endif
