// Private to `core/character`: the pieces of a mover's outline. mover.h defines the terms.
#ifndef SWI_CHARACTER_OUTLINE_H
#define SWI_CHARACTER_OUTLINE_H

#include "character/mover.h"
#include "world/tables.h"

#include <float.h>

typedef struct swi_outline_part {
    uint32_t shape, piece;
    sw_primitive primitive;
} swi_outline_part;

#define SWI_BEFORE_FIRST_PART ((swi_outline_part){.shape = SWI_NONE, .piece = SWI_NONE})

/// Steps through the outline's pieces, from SWI_BEFORE_FIRST_PART. Returns false after the last.
bool swi_next_part(const swi_mover *mover, swi_outline_part *part);

/// Turns a piece into its core. Returns the skin that came off, which is less on a small piece.
float swi_strip_skin(sw_primitive *primitive, float skin);

/// How far a primitive extends from its origin along a direction of length 1, in its own frame.
static inline float swi_extent_of(const sw_primitive *primitive, sw_vec2 direction)
{
    float extent = -FLT_MAX;
    for (uint32_t i = 0; i < primitive->count; i++) {
        extent = swg_max(extent, swg_dot(primitive->points[i], direction));
    }
    return extent + primitive->radius;
}

static inline sw_pose swi_mover_pose(const swi_mover *mover, sw_vec2 position)
{
    return (sw_pose){position, swi_body_pose(mover->world, mover->body).rotation};
}

#endif
