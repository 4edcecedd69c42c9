// What the window's own files share.
#ifndef TOOL_WINDOW_INTERNAL_H
#define TOOL_WINDOW_INTERNAL_H

#include "window.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

enum {
    BATCH_VERTICES = 3 * 8192,
    PROFILED_WORLDS = 16,
    PROFILE_HISTORY = 120,
    GLYPH_WIDTH = 5,
    GLYPH_HEIGHT = 9,
};

/// A world's latest step times.
typedef struct profile_history {
    const sw_world *world;
    uint64_t last_step;
    float step_ms[PROFILE_HISTORY];
    uint32_t count;
} profile_history;

struct window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    sw_vec2 size;
    uint64_t frame_start;
    double seconds;

    bool down[KEY_COUNT], pressed[KEY_COUNT];
    window_mouse mouse;
    window_options options;
    profile_history histories[PROFILED_WORLDS];
    uint32_t next_history;

    sw_aabb pane;
    sw_vec2 scale, offset; ///< From the camera's units to the window's pixels.
    int vertex_count;
    SDL_Vertex vertices[BATCH_VERTICES];
};

/// Hands the triangles so far to SDL.
void window_flush(window *win);

static inline sw_vec2 window_to_pixels(const window *win, sw_vec2 point)
{
    return sw_v2(win->offset.x + point.x * win->scale.x, win->offset.y + point.y * win->scale.y);
}

/// From a pose's own frame.
static inline sw_vec2 to_world(sw_pose pose, sw_vec2 point)
{
    sw_rot turn = pose.rotation;
    return sw_v2(pose.position.x + turn.c * point.x - turn.s * point.y,
                 pose.position.y + turn.s * point.x + turn.c * point.y);
}

/// In the window's pixels, with hard edges, and shaded from `low` at from.y to `high` at to.y.
void window_fill_pixels(window *win, sw_vec2 from, sw_vec2 to, uint32_t low, uint32_t high);

/// The border of a capsule, or of a circle if its ends are equal.
void window_round_outline(window *win, sw_vec2 a, sw_vec2 b, float radius, float width,
                          uint32_t color);

#endif
