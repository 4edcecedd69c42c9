// Tiled's objects as Swivel's geometries.
#ifndef SWI_TILED_FIGURES_H
#define SWI_TILED_FIGURES_H

#include "assets/arena.h"
#include "assets/tiled/layout.h"

/// A list that grows in an arena. Set `stride`, and leave the rest zero.
typedef struct swi_list {
    void *items;
    uint32_t count, capacity, stride;
} swi_list;

sw_result swi_list_add(swi_arena *arena, swi_list *list, const void *item);

static inline sw_span swi_list_span(const swi_list *list)
{
    return sw_span_make(list->items, list->count, list->stride);
}

/// Where figures go, and what is done to them on the way.
typedef struct swi_easel {
    swi_arena *arena;
    const swi_layout *layout;
    float snap;       ///< In pixels, or SW_AUTO.
    bool about_cell;  ///< The pixels count from a cell's centre, and not from the map's corner.
    swi_affine place; ///< From pixels to the frame of the body or the cell.
    swi_list geometries;
} swi_easel;

/// Adds an object that is not a tile; `frame` leads from it to pixels. One with no extent adds
/// nothing.
sw_result swi_add_figure(swi_easel *easel, const sw_tiled_object *object, swi_affine frame);

/// Adds a convex polygon, in pixels.
sw_result swi_add_outline(swi_easel *easel, const sw_vec2 *corners, uint32_t count);

/// Whether it is a point, or was drawn as one.
bool swi_is_point(const sw_tiled_object *object);

/// Grows `box` by a span of sw_geometry, moved by `offset`.
void swi_bound_figures(sw_span geometries, sw_vec2 offset, sw_aabb *box);

#define SWI_NO_BOUNDS ((sw_aabb){{1e38f, 1e38f}, {-1e38f, -1e38f}})

#endif
