// Figures: the rectangles, ellipses, capsules, polygons and polylines that are drawn in Tiled. This
// turns them into Swivel's geometries.
#ifndef SWI_TILED_FIGURES_H
#define SWI_TILED_FIGURES_H

#include "assets/arena.h"
#include "assets/tiled/layout.h"

typedef SWI_ARRAY(sw_geometry) swi_figures;

/// Collects geometries. The points of each figure are snapped to the grid, in pixels, and then
/// transformed by `to_body`.
typedef struct swi_figure_sink {
    swi_arena *arena; ///< Holds the geometries' points. Its allocator also grows `geometries`.
    const swi_layout *layout;
    float snap;         ///< In pixels, or SW_AUTO.
    bool is_cell_local; ///< The pixels count from a cell's centre, and not from the map's corner.
    swi_affine to_body; ///< From pixels to world units, about the body or the cell.
    swi_figures *geometries;
    bool only_polygons; ///< For a trigger area. What has no inside becomes a segment or a chain.
} swi_figure_sink;

/// Adds an object that is not a tile; `frame` is from the object to pixels. A point adds nothing.
sw_result swi_add_figure(swi_figure_sink *sink, const sw_tiled_object *object, swi_affine frame);

/// Adds a convex polygon without snapping it; `frame` is from its corners to pixels.
sw_result swi_add_outline(swi_figure_sink *sink, const sw_vec2 *corners, uint32_t count,
                          swi_affine frame);

/// Whether it is a point, or a rectangle, ellipse or capsule of no size.
bool swi_is_point(const sw_tiled_object *object);

/// Grows `box` by a span of sw_geometry, moved by `offset`.
void swi_grow_bounds(sw_span geometries, sw_vec2 offset, sw_aabb *box);

/// An inside-out box, from which to start a union.
#define SWI_NO_BOUNDS ((sw_aabb){{1e38f, 1e38f}, {-1e38f, -1e38f}})

#endif
