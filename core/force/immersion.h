// How much of a body lies in each zone.
//
// The body's solid pieces become convex polygons, which are cut by the sides of the zones' parts.
// All of it is in double, in the "frame": its origin is the centre of mass, and its +Y is up.
#ifndef SWI_IMMERSION_H
#define SWI_IMMERSION_H

#include "geometry/vec_double.h"
#include "tilemap/tilemap.h"
#include "world/shape.h"

#include <swivel/force.h>

// clang-format off
/// Those that queries see, and not what stands in for them at the provider.
#define SWI_EACH_SOLID_PIECE(world, body, shape, piece) \
    SWI_EACH_SHAPE (world, body, shape) SWI_EACH_PIECE (world, shape, piece) \
        if (swi_is_solid(world, shape) && (swi_piece_at(world, piece)->flags & SWI_PIECE_QUERIED))
// clang-format on

/// The integrals of 1, x, y and x² over a region of the frame.
typedef struct swi_moments {
    double area, x, y, xx;
} swi_moments;

static inline void swi_moments_add(swi_moments *sum, swi_moments part, double weight)
{
    sum->area += weight * part.area;
    sum->x += weight * part.x;
    sum->y += weight * part.y;
    sum->xx += weight * part.xx;
}

/// A convex part of a zone's trigger, near the body.
typedef struct swi_zone_part {
    const sw_zone_def *def;
    uint32_t body, shape, piece;
    sw_cell cell;
    uint32_t order; ///< In which it was found. It tells the parts of one cell apart.
    sw_pose pose;   ///< Of its body, at the end of the step.
    sw_primitive primitive;
    bool is_touched; ///< Set by swi_immersion_measure(), if any of the body was in it.
} swi_zone_part;

/// All zero is an empty one. It keeps its room from one body to the next.
typedef struct swi_immersion {
    const sw_world *world;
    SWI_ARRAY(swi_zone_part) parts; ///< Those of one zone are together, the highest priority first.
    SWI_ARRAY(struct swi_outline) outlines;
    dvec2 origin, axes; ///< Of the frame; `axes` is its rotation.
    swi_moments whole;  ///< Of all the outlines.
} swi_immersion;

void swi_immersion_free(const sw_allocator *heap, swi_immersion *immersion);

/// Puts `parts` in their order, which does not depend on that in which they were found.
void swi_immersion_sort(swi_immersion *immersion);

/// Sets the frame, and outlines the body there. `center` is in the body's frame.
sw_result swi_immersion_place(swi_immersion *immersion, uint32_t body, sw_rot rotation,
                              sw_vec2 center, dvec2 origin, dvec2 up);

/// What is in the zone whose first part is `*next`, were the body `lift` higher. Moves `*next` on
/// to the next zone.
swi_moments swi_immersion_measure(swi_immersion *immersion, uint32_t *next, double lift);

#endif
