// Private to `core/debug`: one call of sw_world_draw(), and how its figures are handed over.
#ifndef SWI_PAINTER_H
#define SWI_PAINTER_H

#include "base/float_mode.h"
#include "world/world.h"

#include <swivel/debug.h>

typedef struct painter {
    const sw_world *world;
    sw_debug_draw def;
    sw_aabb view;             ///< What lies outside this is left out.
    sw_aabb extent;           ///< The finite box in which planes, tiles and the grid are drawn.
    swi_float_mode host_mode; ///< The caller's, in which its `draw` runs.
} painter;

static inline void emit(const painter *paint, sw_figure figure, uint32_t kind,
                        const sw_vec2 *points, uint32_t count)
{
    // Games copy the points into room for a polygon's.
    assert(count <= SW_PRIMITIVE_MAX_POINTS);
    figure.kind = kind;
    figure.points = points;
    figure.point_count = count;
    swi_float_mode_leave(paint->host_mode);
    paint->def.draw(paint->def.context, &figure);
    swi_float_mode_enter();
}

static inline void emit_line(const painter *paint, sw_figure figure, sw_vec2 a, sw_vec2 b)
{
    emit(paint, figure, SW_FIGURE_LINE, (const sw_vec2[]){a, b}, 2);
}

static inline sw_figure plain_figure(uint32_t part, uint32_t color)
{
    return (sw_figure){.pose = swg_pose_at(sw_v2(0, 0)), .part = part, .color = color};
}

#endif
