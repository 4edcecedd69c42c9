// The parts of a concave shape, and the cells of a map, make one solid. These keep the seams
// between them out of a query's answers.
#ifndef SWI_SEAMS_H
#define SWI_SEAMS_H

#include "query/search.h"

static inline float swi_rounding_at(const sw_world *world, const swi_found *part, sw_vec2 point)
{
    return swg_rounding(swi_found_pose(world, part).position, point, SWI_SLOP * world->meter);
}

/// Whether `point` is deeper than `depth` in the part's solid, or on a seam inside it. A tile's
/// solid is its cell, or with `whole_map` all the cells of its map that the search admits.
bool swi_is_within(const swi_search *search, const swi_found *part, sw_vec2 point, float depth,
                   bool whole_map);

/// Gives a ray's hit on a corner of the part the normal of the solid.
void swi_mend_corner(const swi_search *search, const swi_found *part, sw_vec2 direction,
                     sw_hit *hit);

/// The same for a cast, which is false if it hit the part where other parts cover it.
bool swi_is_exposed(const swi_search *search, const swi_found *part, sw_vec2 direction,
                    sw_hit *hit);

#endif
