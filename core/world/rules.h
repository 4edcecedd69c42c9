// Who meets whom: filters, the matrix, ignored pairs and one-way shapes.
#ifndef SWI_RULES_H
#define SWI_RULES_H

#include "world/world.h"

/// Masks and matrix alone.
bool swi_filters_meet(const uint64_t matrix[SW_LAYER_COUNT], sw_filter a, sw_filter b);

/// The whole rule, for solids, triggers and characters alike. Shapes of one body never meet.
bool swi_shapes_meet(const sw_world *world, uint32_t shape_a, uint32_t shape_b);

/// The pair's record in `ignores`, or SWI_NONE.
uint32_t swi_ignore_find(const sw_world *world, uint32_t a, uint32_t b);

/// After this, the next swi_ignore_set() or swi_ignore_count_joint() cannot fail.
sw_result swi_ignore_reserve(sw_world *world);
void swi_ignore_set(sw_world *world, uint32_t a, uint32_t b, uint32_t mode);
void swi_ignore_count_joint(sw_world *world, uint32_t a, uint32_t b, bool added);

/// Forgets the ignores and drops of a body, or the drops through a shape, that is going.
void swi_rules_forget_body(sw_world *world, uint32_t body);
void swi_rules_forget_shape(sw_world *world, uint32_t shape);

/// A one-way shape holds what meets it with a normal at least this far along its up, and lies no
/// deeper in it than SWI_ONE_WAY_DEPTH metres.
#define SWI_ONE_WAY_FACING 0.3f
#define SWI_ONE_WAY_DEPTH 0.015f

/// Whether `body` was asked to drop through this one-way shape, and is not yet past its surface.
bool swi_is_dropping(const sw_world *world, uint32_t body, uint32_t shape);

#endif
