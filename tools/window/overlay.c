// The debug overlay and the profile.
#include "internal.h"

#include <swivel/plugins.h>
#include <swivel/world.h>

#include <math.h>
#include <string.h>

#define OUTLINE 1.3f     // Pixels.
#define POINT_SIZE 2.5f  // Pixels of radius.
#define PLAIN_BELOW 4.0f // A circle of fewer pixels in radius gets no outline or spoke.
#define MAX_PROVIDERS 64

#define PANEL_WIDTH 156.0f
#define PANEL_MARGIN 8.0f
#define GRAPH_HEIGHT 28.0f
#define MIN_GRAPH_MS 1e-3f // The graph's least full scale, so that it never divides by zero.
#define PANEL_COLOR 0x0B0E14
#define LABEL_COLOR 0x9AA5B5
#define VALUE_COLOR 0xF0F3F7
#define GRAPH_COLOR 0x5FB8FF

// ---- Figures ----

static void draw_path(window *win, const sw_figure *figure, bool closed)
{
    uint32_t count = figure->point_count;
    float width = figure->look == SW_LOOK_NONE ? 1 : OUTLINE;
    for (uint32_t i = closed ? 0 : 1; i < count; i++) {
        window_line(win, to_world(figure->pose, figure->points[(i + count - 1) % count]),
                    to_world(figure->pose, figure->points[i]), width, figure->color);
    }
}

static void draw_polygon(window *win, const sw_figure *figure, uint32_t fill)
{
    sw_vec2 corners[8];
    uint32_t count = SDL_min(figure->point_count, 8U);
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = to_world(figure->pose, figure->points[i]);
    }
    if (figure->radius > 0) {
        // Its outline comes as lines.
        window_rounded_polygon(win, corners, count, figure->radius, fill);
        return;
    }
    if (figure->look != SW_LOOK_NONE) {
        window_polygon(win, corners, count, fill);
    }
    draw_path(win, figure, true);
}

// A spoke shows how a circle has turned.
static void draw_round(window *win, const sw_figure *figure, uint32_t fill)
{
    sw_vec2 a = to_world(figure->pose, figure->points[0]);
    sw_vec2 b = to_world(figure->pose, figure->points[figure->point_count - 1]);
    bool is_circle = figure->kind == SW_FIGURE_CIRCLE;
    if (is_circle && figure->radius * win->scale.x < PLAIN_BELOW) {
        window_circle(win, a, figure->radius, figure->color);
        return;
    }
    if (figure->kind != SW_FIGURE_RING) {
        window_capsule(win, a, b, figure->radius, fill);
    }
    window_round_outline(win, a, b, figure->radius, OUTLINE, figure->color);
    if (is_circle && (figure->look == SW_LOOK_DYNAMIC || figure->look == SW_LOOK_SLEEPING)) {
        sw_vec2 rim = {figure->points[0].x + figure->radius, figure->points[0].y};
        window_line(win, a, to_world(figure->pose, rim), 1, figure->color);
    }
}

static void draw_figure(void *context, const sw_figure *figure)
{
    window *win = context;
    bool is_passable = figure->look == SW_LOOK_TRIGGER || figure->look == SW_LOOK_ZONE ||
                       figure->look == SW_LOOK_AREA;
    uint32_t fill = window_fade(figure->color, is_passable ? 0.12f : 0.3f);
    switch (figure->kind) {
    case SW_FIGURE_POINT:
        window_circle(win, to_world(figure->pose, figure->points[0]), POINT_SIZE / win->scale.x,
                      figure->color);
        break;
    case SW_FIGURE_LINE:
        draw_path(win, figure, false);
        break;
    case SW_FIGURE_POLYGON:
        draw_polygon(win, figure, fill);
        break;
    default:
        draw_round(win, figure, fill);
        break;
    }
}

sw_debug_draw window_debug_draw(window *win)
{
    sw_debug_draw draw = sw_debug_draw_default(draw_figure, win);
    draw.parts = win->options.debug ? win->options.parts : 0;
    draw.view = window_view(win);
    return draw;
}

// ---- The profile ----

static const profile_history *note_step(window *win, const sw_world *world,
                                        const sw_profile *profile)
{
    profile_history *history = win->histories;
    while (history < win->histories + PROFILED_WORLDS && history->world != world) {
        history++;
    }
    if (history == win->histories + PROFILED_WORLDS) {
        history = &win->histories[win->next_history++ % PROFILED_WORLDS];
        *history = (profile_history){.world = world};
    }
    if (profile->steps != history->last_step) {
        history->last_step = profile->steps;
        history->step_ms[history->count++ % PROFILE_HISTORY] = profile->step_ms;
    }
    return history;
}

static void draw_graph(window *win, const profile_history *history, sw_vec2 corner, float width)
{
    uint32_t count = SDL_min(history->count, (uint32_t)PROFILE_HISTORY);
    float worst = MIN_GRAPH_MS;
    for (uint32_t i = 0; i < count; i++) {
        worst = fmaxf(worst, history->step_ms[i]);
    }
    float bar = width / PROFILE_HISTORY;
    float bottom = corner.y + GRAPH_HEIGHT;
    for (uint32_t age = 1; age <= count; age++) {
        float ms = history->step_ms[(history->count - age) % PROFILE_HISTORY];
        float left = corner.x + width - (float)age * bar;
        sw_aabb box = {{left, bottom - fmaxf(1, GRAPH_HEIGHT * ms / worst)}, {left + bar, bottom}};
        window_gradient(win, box, GRAPH_COLOR, window_fade(GRAPH_COLOR, 0.6f));
    }
    window_text(win, sw_v2(corner.x, bottom + 4), 1, LABEL_COLOR, "worst %14.3f ms", (double)worst);
}

void window_profile(window *win, const sw_world *world)
{
    window_set_camera(win, NULL);
    sw_profile profile;
    if (!win->options.profile || sw_world_get_profile(world, &profile, sizeof profile) != SW_OK) {
        return;
    }
    const struct {
        const char *label;
        float ms;
    } times[] = {{"step", profile.step_ms},
                 {" sync", profile.sync_ms},
                 {" provider", profile.provider_ms},
                 {"  broad", profile.broad_phase_ms},
                 {"  narrow", profile.narrow_phase_ms},
                 {"  solve", profile.solve_ms},
                 {"  continuous", profile.continuous_ms},
                 {" events", profile.events_ms}};
    const struct {
        const char *label;
        uint32_t count;
    } counts[] = {{"bodies", profile.bodies},
                  {"awake", profile.awake},
                  {"contacts", profile.contacts},
                  {"joints", profile.joints},
                  {"dropped", profile.dropped}};
    size_t lines = SDL_arraysize(times) + SDL_arraysize(counts) + 1;
    sw_vec2 size = {PANEL_WIDTH, (float)lines * TEXT_LINE_HEIGHT + GRAPH_HEIGHT + 3 * PANEL_MARGIN};
    sw_vec2 at = {win->pane.max.x - win->pane.min.x - size.x - PANEL_MARGIN, PANEL_MARGIN};
    window_box(win, sw_v2(at.x + size.x / 2, at.y + size.y / 2), size,
               window_fade(PANEL_COLOR, 0.85f));
    at = sw_v2(at.x + PANEL_MARGIN, at.y + PANEL_MARGIN);
    for (size_t i = 0; i < SDL_arraysize(times); i++) {
        if (times[i].ms < 0) {
            window_text(win, at, 1, LABEL_COLOR, "%-12s%11s", times[i].label, "unknown");
        } else {
            window_text(win, at, 1, VALUE_COLOR, "%-12s%8.3f ms", times[i].label,
                        (double)times[i].ms);
        }
        at.y += TEXT_LINE_HEIGHT;
    }
    for (size_t i = 0; i < SDL_arraysize(counts); i++) {
        window_text(win, at, 1, LABEL_COLOR, "%-12s%11u", counts[i].label, counts[i].count);
        at.y += TEXT_LINE_HEIGHT;
    }
    draw_graph(win, note_step(win, world, &profile), sw_v2(at.x, at.y + 4),
               PANEL_WIDTH - 2 * PANEL_MARGIN);
}

void window_overlays(window *win, const sw_world *world)
{
    sw_debug_draw draw = window_debug_draw(win);
    sw_world_draw(world, &draw);
    window_profile(win, world);
}

const char *window_next_provider(const char *current, uint64_t required)
{
    sw_provider_info found[MAX_PROVIDERS];
    uint32_t count;
    if (sw_provider_list(required, SW_BUFFER(found, MAX_PROVIDERS), &count) != SW_OK) {
        return current;
    }
    for (uint32_t i = 0; i < SDL_min(count, (uint32_t)MAX_PROVIDERS) && found[i].name; i++) {
        if (strcmp(found[i].name, current) > 0) {
            return found[i].name;
        }
    }
    return count > 0 && found[0].name ? found[0].name : current;
}
