// The one window of the viewer and the examples: input, a camera, filled shapes, text, and the
// debug and profile overlays. A frame is
//
//     while (window_begin(win, background)) {
//         ...read keys, advance by window_seconds(win), set the camera, draw...
//         window_overlays(win, world);
//         window_end(win);
//     }
//
// Colours are 0xRRGGBB; window_fade() makes one translucent. All calls belong to the main thread.
#ifndef TOOL_WINDOW_H
#define TOOL_WINDOW_H

#include <swivel/debug.h>

typedef struct window window;

/// NULL, with sw_last_error() set, if there is no display.
window *window_open(const char *title, int width, int height);

/// NULL is allowed.
void window_close(window *win);

/// Reads input and clears the picture. False once the user closes the window or presses Escape.
bool window_begin(window *win, uint32_t background);

/// Shows the picture, and waits for the next frame.
void window_end(window *win);

/// Real time since the last frame began, and at most a quarter of a second.
double window_seconds(const window *win);

/// In pixels.
sw_vec2 window_size(const window *win);

// ---- Input ----

/// Any other key is its unshifted character, such as 'a' or ' '.
enum {
    KEY_TAB = '\t',
    KEY_ENTER = '\r',
    KEY_LEFT = 128,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_F1,
    KEY_F2,
    KEY_F3,
    KEY_F4,
    KEY_F5,
    KEY_F6,
    KEY_F7,
    KEY_F8,
    KEY_F9,
    KEY_F10,
    MOUSE_LEFT,
    MOUSE_MIDDLE,
    MOUSE_RIGHT,
    KEY_COUNT
};

/// Whether it is down, or was at any time since the last frame.
bool window_held(const window *win, int key);

/// Whether it went down since the last frame.
bool window_pressed(const window *win, int key);

typedef struct window_mouse {
    sw_vec2 position; ///< In pixels, from the top left corner.
    sw_vec2 motion;   ///< Since the last frame.
    float wheel;      ///< Notches since the last frame; away from the user is positive.
} window_mouse;

window_mouse window_get_mouse(const window *win);

// ---- The camera ----

typedef struct window_camera {
    sw_vec2 center; ///< In the world.
    float zoom;     ///< Pixels for each world unit.
    bool y_up;
} window_camera;

/// Confines drawing to a part of the window, in pixels, and draws there in pixels from that part's
/// top left corner. Each frame begins with the whole window.
void window_set_pane(window *win, sw_aabb pane);

/// What follows is drawn in the world, as this camera sees it in the pane; with NULL, in pixels.
void window_set_camera(window *win, const window_camera *camera);

/// The camera that shows all of `box` in a pane of `size` pixels.
window_camera window_camera_fit(sw_aabb box, sw_vec2 size, bool y_up);

/// Zooms by the wheel, about the pointer, and pans while the right or middle button is held.
void window_steer_camera(const window *win, sw_aabb pane, window_camera *camera);

/// Where a pixel of the window lies, for a camera in a pane.
sw_vec2 window_to_world(const window_camera *camera, sw_aabb pane, sw_vec2 pixel);

/// What the pane shows now.
sw_aabb window_view(const window *win);

// ---- Drawing, in the camera's units ----

/// `opacity` runs from 0 to 1.
uint32_t window_fade(uint32_t color, float opacity);

/// From `a`, at 0, to `b`, at 1.
uint32_t window_blend(uint32_t a, uint32_t b, float share);

void window_box(window *win, sw_vec2 center, sw_vec2 size, uint32_t color);
void window_turned_box(window *win, sw_vec2 center, sw_vec2 size, float angle, uint32_t color);

/// Shaded from the colour at its least Y to that at its greatest.
void window_gradient(window *win, sw_aabb box, uint32_t low, uint32_t high);

/// Convex.
void window_polygon(window *win, const sw_vec2 *points, uint32_t count, uint32_t color);
void window_circle(window *win, sw_vec2 center, float radius, uint32_t color);
void window_capsule(window *win, sw_vec2 a, sw_vec2 b, float radius, uint32_t color);

/// Fills a convex polygon of at most 8 points that is grown by `radius`. They run toward positive
/// angles.
void window_rounded_polygon(window *win, const sw_vec2 *points, uint32_t count, float radius,
                            uint32_t color);

/// `width` is in pixels.
void window_line(window *win, sw_vec2 a, sw_vec2 b, float width, uint32_t color);

enum {
    TEXT_ADVANCE = 6,     ///< Pixels for each character, at size 1.
    TEXT_LINE_HEIGHT = 11 ///< And for each line.
};

/// ASCII, with its top left corner at `at`. Whatever the camera, it is upright, and magnified by
/// `size`, a whole number.
void window_text(window *win, sw_vec2 at, int size, uint32_t color, const char *format, ...)
    SW_PRINTF(5, 6);

/// The same, centred on `at`.
void window_text_centered(window *win, sw_vec2 at, int size, uint32_t color, const char *format,
                          ...) SW_PRINTF(5, 6);

// ---- Worlds ----

/// F1 switches the debug overlay, and F2 the profile. F3 to F10 switch the overlay's parts: shapes,
/// tiles, contacts, joints, AABBs, grid cells, centres of mass and areas.
#define WINDOW_OVERLAY_KEYS "F1 debug  F2 profile"

/// What those keys have chosen.
typedef struct window_options {
    bool debug, profile;
    uint32_t parts; ///< SW_DRAW_ flags.
} window_options;

window_options *window_get_options(window *win);

/// For sw_world_draw() or sw_physics_set_debug_draw(): the chosen parts, in the camera's view. It
/// has no parts while the debug overlay is off.
sw_debug_draw window_debug_draw(window *win);

/// The profile, in the pane's top right corner, if it is on. Leaves the camera at NULL.
void window_profile(window *win, const sw_world *world);

/// Both overlays, if they are on. Call it with the world's camera set; it leaves that at NULL.
void window_overlays(window *win, const sw_world *world);

/// The provider that follows `current` by name, wrapping round at the end, among those that have
/// the SW_CAP_ flags in `required`: for a key that switches provider. It is `current` if there is
/// no other.
const char *window_next_provider(const char *current, uint64_t required);

#endif
