// Debug drawing. Swivel describes the world as figures, the same on every provider, and the game
// draws them. It needs no step, so it works while paused.
#ifndef SWIVEL_DEBUG_H
#define SWIVEL_DEBUG_H

#include <swivel/base.h>

SW_BEGIN_DECLS

/// The parts, in the order in which they are drawn.
enum {
    SW_DRAW_GRID = 1 << 0,     ///< The cells of the provider's spatial grid, if it has one.
    SW_DRAW_TILES = 1 << 1,    ///< The outlines of tile maps.
    SW_DRAW_SHAPES = 1 << 2,   ///< A concave polygon comes as its convex pieces.
    SW_DRAW_AABBS = 1 << 3,    ///< One for each shape.
    SW_DRAW_JOINTS = 1 << 4,   ///< Anchors, and lines to them.
    SW_DRAW_CONTACTS = 1 << 5, ///< A point and a normal for each touching pair.
    SW_DRAW_MASSES = 1 << 6,   ///< Dynamic bodies' centres of mass, and their locked axes.
    /// Arrows for the flow and gravity of zones. In an ECS, also trigger areas and activators.
    SW_DRAW_AREAS = 1 << 7,
    SW_DRAW_ALL = 0xFF,
};

enum {
    SW_FIGURE_POINT = 0, ///< One point; the game picks its size.
    SW_FIGURE_LINE = 1,  ///< Two points or more, joined in order.
    /// Convex and closed, of at most 8 points. One with a `radius` is grown by it, and its outline
    /// follows as lines; so the radius matters only for filling.
    SW_FIGURE_POLYGON = 2,
    SW_FIGURE_CIRCLE = 3,  ///< `radius` round one point.
    SW_FIGURE_CAPSULE = 4, ///< `radius` round the line between two points.
    SW_FIGURE_RING = 5,    ///< A circle that is free inside, and so is not filled.
};

/// What a shape, a tile outline or an area is at the moment.
enum {
    SW_LOOK_NONE = 0, ///< The figure is none of those.
    SW_LOOK_STATIC = 1,
    SW_LOOK_KINEMATIC = 2,
    SW_LOOK_DYNAMIC = 3,
    SW_LOOK_SLEEPING = 4,
    SW_LOOK_CHARACTER = 5,
    SW_LOOK_TRIGGER = 6,
    SW_LOOK_ONE_WAY = 7,
    SW_LOOK_ZONE = 8, ///< A trigger of a zone.
    SW_LOOK_AREA = 9, ///< A trigger area, or an activator.
};

/// One thing to draw. It and its points are valid only in the callback.
typedef struct sw_figure {
    sw_body_id body;   ///< Zero for the grid and the ECS's areas. For a joint or a contact, body B.
    sw_shape_id shape; ///< For shapes, tiles and AABBs.
    /// The frame of the points: the body's pose for shapes and tiles, and otherwise the world's.
    sw_pose pose;
    const sw_vec2 *points;
    uint32_t point_count;
    float radius;
    uint32_t kind;  ///< An SW_FIGURE_ value.
    uint32_t part;  ///< One SW_DRAW_ flag.
    uint32_t look;  ///< An SW_LOOK_ value.
    uint32_t color; ///< 0xRRGGBB, by part and look, for a dark background.
} sw_figure;

/// May call the world's [reads] functions.
typedef void sw_draw_fn(void *context, const sw_figure *figure);

/// Start from sw_debug_draw_default().
typedef struct sw_debug_draw {
    uint32_t struct_size;
    uint32_t parts; ///< SW_DRAW_ flags; default shapes, tiles, joints and areas.
    sw_draw_fn *draw;
    void *context;
    /// What lies outside may be left out. Default zero: everything, with planes and the grid drawn
    /// as far as the other shapes reach.
    sw_aabb view;
} sw_debug_draw;

/// Writes defaults into at most `size` bytes. [any-thread]
SW_API void sw_debug_draw_init(sw_debug_draw *draw, size_t size);

static inline sw_debug_draw sw_debug_draw_default(sw_draw_fn *callback, void *context)
{
    sw_debug_draw draw;
    sw_debug_draw_init(&draw, sizeof draw);
    // Added here, so that a program built before this part existed never gets its figures.
    draw.parts |= SW_DRAW_AREAS;
    draw.draw = callback;
    draw.context = context;
    return draw;
}

/// Calls back for each figure, in world units and in a stable order. Disabled bodies and shapes
/// are left out. Allocates nothing. [reads]
SW_API sw_result sw_world_draw(const sw_world *world, const sw_debug_draw *draw);

SW_END_DECLS
#endif
