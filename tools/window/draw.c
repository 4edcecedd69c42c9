// Shapes, as batches of triangles. Edges fade over one pixel, so they are smooth on any renderer.
#include "internal.h"

#include <math.h>

#define PI 3.14159265f
#define MAX_ARC 64   // Sides of half a circle.
#define CORNER_ARC 7 // Sides of a rounded corner, as in the outline that debug drawing gives it.
#define MAX_CORNERS (2 * (MAX_ARC + 1))
#define TINY_RADIUS 1.5f // Pixels: a circle this small is drawn as a square.

// A colour's top byte is its transparency, so that plain 0xRRGGBB is opaque.
static SDL_Color to_sdl(uint32_t color)
{
    return (SDL_Color){(Uint8)(color >> 16), (Uint8)(color >> 8), (Uint8)color,
                       (Uint8)(255 - (color >> 24))};
}

uint32_t window_fade(uint32_t color, float opacity)
{
    float alpha = (float)(255 - (color >> 24)) * fminf(fmaxf(opacity, 0), 1);
    return (color & 0xFFFFFFU) | (255 - (uint32_t)alpha) << 24;
}

uint32_t window_blend(uint32_t a, uint32_t b, float share)
{
    share = fminf(fmaxf(share, 0), 1);
    uint32_t color = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        float from = (float)(a >> shift & 0xFF);
        float to = (float)(b >> shift & 0xFF);
        color |= (uint32_t)(from + (to - from) * share) << shift;
    }
    return color;
}

void window_flush(window *win)
{
    if (win->vertex_count > 0) {
        SDL_RenderGeometry(win->renderer, NULL, win->vertices, win->vertex_count, NULL, 0);
        win->vertex_count = 0;
    }
}

static SDL_Vertex vertex(sw_vec2 pixel, uint32_t color)
{
    return (SDL_Vertex){{pixel.x, pixel.y}, to_sdl(color), {0, 0}};
}

static void add_triangle(window *win, SDL_Vertex a, SDL_Vertex b, SDL_Vertex c)
{
    if (win->vertex_count + 3 > BATCH_VERTICES) {
        window_flush(win);
    }
    win->vertices[win->vertex_count++] = a;
    win->vertices[win->vertex_count++] = b;
    win->vertices[win->vertex_count++] = c;
}

// Between the lines a-b and c-d, each of one colour.
static void add_band(window *win, sw_vec2 a, sw_vec2 b, uint32_t near, sw_vec2 c, sw_vec2 d,
                     uint32_t far)
{
    add_triangle(win, vertex(a, near), vertex(b, near), vertex(d, far));
    add_triangle(win, vertex(a, near), vertex(d, far), vertex(c, far));
}

static sw_vec2 along(sw_vec2 from, sw_vec2 direction, float distance)
{
    return sw_v2(from.x + direction.x * distance, from.y + direction.y * distance);
}

static sw_vec2 normal_of(sw_vec2 a, sw_vec2 b)
{
    float length = hypotf(b.x - a.x, b.y - a.y);
    return length > 0 ? sw_v2((b.y - a.y) / length, (a.x - b.x) / length) : sw_v2(0, 1);
}

static bool is_hidden(const window *win, sw_vec2 a, sw_vec2 b, float margin)
{
    const sw_aabb *pane = &win->pane;
    return (a.x + margin < pane->min.x && b.x + margin < pane->min.x) ||
           (a.x - margin > pane->max.x && b.x - margin > pane->max.x) ||
           (a.y + margin < pane->min.y && b.y + margin < pane->min.y) ||
           (a.y - margin > pane->max.y && b.y - margin > pane->max.y);
}

static void stroke(window *win, sw_vec2 a, sw_vec2 b, float width, uint32_t color)
{
    if (is_hidden(win, a, b, width)) {
        return;
    }
    sw_vec2 normal = normal_of(a, b);
    float half = fmaxf(width - 1, 0) / 2;
    for (int side = -1; side <= 1; side += 2) {
        float inner = (float)side * half;
        float outer = (float)side * (half + 1);
        add_band(win, along(a, normal, inner), along(b, normal, inner), color,
                 along(a, normal, outer), along(b, normal, outer), window_fade(color, 0));
    }
    if (half > 0) {
        add_band(win, along(a, normal, -half), along(b, normal, -half), color,
                 along(a, normal, half), along(b, normal, half), color);
    }
}

// Fills a convex polygon. Its slanted sides fade out over a pixel; those along the axes do not, so
// that tiles join without a seam.
static void fill(window *win, const sw_vec2 *corners, uint32_t count, uint32_t color)
{
    float area = 0;
    for (uint32_t i = 2; i < count; i++) {
        sw_vec2 a = corners[0], b = corners[i - 1], c = corners[i];
        area += (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        add_triangle(win, vertex(a, color), vertex(b, color), vertex(c, color));
    }
    for (uint32_t i = 0; i < count; i++) {
        sw_vec2 a = corners[i];
        sw_vec2 b = corners[(i + 1) % count];
        if (a.x != b.x && a.y != b.y) {
            sw_vec2 normal = normal_of(a, b);
            float out = area > 0 ? 1 : -1;
            add_band(win, a, b, color, along(a, normal, out), along(b, normal, out),
                     window_fade(color, 0));
        }
    }
}

// The corners of a capsule, in pixels; or 0 if none of it shows.
static uint32_t trace_round(const window *win, sw_vec2 a, sw_vec2 b, float radius, sw_vec2 *corners)
{
    a = window_to_pixels(win, a);
    b = window_to_pixels(win, b);
    radius *= win->scale.x;
    if (is_hidden(win, a, b, radius + 2)) {
        return 0;
    }
    // With n sides to half a circle, a side lies up to radius·π²/(8n²) inside it: about 0.3 pixels.
    uint32_t sides = (uint32_t)fminf(2 + 2 * sqrtf(radius), MAX_ARC);
    uint32_t points = a.x == b.x && a.y == b.y ? sides : sides + 1;
    sw_rot turn = sw_rot_from_angle(PI / (float)sides);
    sw_vec2 spoke = normal_of(a, b);
    for (uint32_t i = 0; i < points; i++) {
        corners[i] = along(b, spoke, radius);
        corners[points + i] = along(a, spoke, -radius);
        spoke = sw_v2(turn.c * spoke.x - turn.s * spoke.y, turn.s * spoke.x + turn.c * spoke.y);
    }
    return 2 * points;
}

void window_fill_pixels(window *win, sw_vec2 from, sw_vec2 to, uint32_t low, uint32_t high)
{
    if (!is_hidden(win, from, to, 0)) {
        add_band(win, from, sw_v2(to.x, from.y), low, sw_v2(from.x, to.y), to, high);
    }
}

void window_box(window *win, sw_vec2 center, sw_vec2 size, uint32_t color)
{
    window_gradient(win, (sw_aabb){along(center, size, -0.5f), along(center, size, 0.5f)}, color,
                    color);
}

void window_gradient(window *win, sw_aabb box, uint32_t low, uint32_t high)
{
    window_fill_pixels(win, window_to_pixels(win, box.min), window_to_pixels(win, box.max), low,
                       high);
}

void window_turned_box(window *win, sw_vec2 center, sw_vec2 size, float angle, uint32_t color)
{
    sw_pose pose = {center, sw_rot_from_angle(angle)};
    sw_vec2 corners[4];
    for (int i = 0; i < 4; i++) {
        float x = (i == 1 || i == 2 ? size.x : -size.x) / 2;
        float y = (i >= 2 ? size.y : -size.y) / 2;
        corners[i] = to_world(pose, sw_v2(x, y));
    }
    window_polygon(win, corners, 4, color);
}

void window_polygon(window *win, const sw_vec2 *points, uint32_t count, uint32_t color)
{
    sw_vec2 corners[MAX_CORNERS];
    count = SDL_min(count, MAX_CORNERS);
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = window_to_pixels(win, points[i]);
    }
    fill(win, corners, count, color);
}

void window_rounded_polygon(window *win, const sw_vec2 *points, uint32_t count, float radius,
                            uint32_t color)
{
    sw_vec2 outline[MAX_CORNERS];
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        sw_vec2 from = normal_of(points[(i + count - 1) % count], points[i]);
        sw_vec2 to = normal_of(points[i], points[(i + 1) % count]);
        float turn = atan2f(fabsf(from.x * to.y - from.y * to.x), from.x * to.x + from.y * to.y);
        for (int k = 0; k <= CORNER_ARC; k++) {
            sw_pose spoke = {points[i], sw_rot_from_angle(turn * (float)k / CORNER_ARC)};
            outline[used++] = to_world(spoke, sw_v2(radius * from.x, radius * from.y));
        }
    }
    window_polygon(win, outline, used, color);
}

void window_circle(window *win, sw_vec2 center, float radius, uint32_t color)
{
    if (radius * win->scale.x > TINY_RADIUS) {
        window_capsule(win, center, center, radius, color);
        return;
    }
    sw_vec2 pixel = window_to_pixels(win, center);
    // A square of the circle's area has half sides of √π/2, or about 0.9, radii.
    float half = fmaxf(0.9f * radius * win->scale.x, 0.5f);
    sw_aabb square = {{pixel.x - half, pixel.y - half}, {pixel.x + half, pixel.y + half}};
    window_fill_pixels(win, square.min, square.max, color, color);
}

void window_capsule(window *win, sw_vec2 a, sw_vec2 b, float radius, uint32_t color)
{
    sw_vec2 corners[MAX_CORNERS];
    fill(win, corners, trace_round(win, a, b, radius, corners), color);
}

void window_round_outline(window *win, sw_vec2 a, sw_vec2 b, float radius, float width,
                          uint32_t color)
{
    sw_vec2 corners[MAX_CORNERS];
    uint32_t count = trace_round(win, a, b, radius, corners);
    for (uint32_t i = 0; i < count; i++) {
        stroke(win, corners[i], corners[(i + 1) % count], width, color);
    }
}

void window_line(window *win, sw_vec2 a, sw_vec2 b, float width, uint32_t color)
{
    stroke(win, window_to_pixels(win, a), window_to_pixels(win, b), width, color);
}
