// The viewer's layout and picture.
#include "view.h"

#include <swivel/world.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define STATUS_HEIGHT 46.0f
#define TITLE_HEIGHT 28.0f
#define GUTTER 4.0f

#define PANE_COLOR 0x151A23
#define TITLE_COLOR 0x222A38
#define POINTED_COLOR 0x2F3B50
#define TEXT_COLOR 0xEEF1F6
#define QUIET_COLOR 0x94A0B4
#define ALERT_COLOR 0xFF8A7A

static const char keys[] =
    "Space pause  . step  - + speed  R restart  N next scene  P next provider  "
    "Drag move  Right-drag pan  Wheel zoom  F fit  F2 profile  F3-F10 parts";

// With its title.
static sw_aabb frame_of(const viewer *view, uint32_t index)
{
    uint32_t columns = view->pane_count == 4 ? 2 : view->pane_count < 3 ? view->pane_count : 3;
    uint32_t rows = (view->pane_count + columns - 1) / columns;
    uint32_t row = index / columns;
    sw_vec2 size = window_size(view->win);
    sw_vec2 pitch = {floorf((size.x - GUTTER) / (float)columns),
                     floorf((size.y - STATUS_HEIGHT - GUTTER) / (float)rows)};
    sw_vec2 corner = {GUTTER + pitch.x * (float)(index % columns), GUTTER + pitch.y * (float)row};
    return (sw_aabb){corner, {corner.x + pitch.x - GUTTER, corner.y + pitch.y - GUTTER}};
}

sw_aabb view_pane_box(const viewer *view, uint32_t index)
{
    sw_aabb box = frame_of(view, index);
    box.min.y += TITLE_HEIGHT;
    return box;
}

uint32_t view_pointed_pane(const viewer *view)
{
    sw_vec2 pointer = window_get_mouse(view->win).position;
    for (uint32_t i = view->pane_count; i-- > 1;) {
        sw_aabb frame = frame_of(view, i);
        if (pointer.x >= frame.min.x && pointer.y >= frame.min.y) {
            return i;
        }
    }
    return 0;
}

static void draw_message(window *win, const char *text, sw_aabb box)
{
    size_t width = (size_t)fmaxf((box.max.x - box.min.x - 24) / TEXT_ADVANCE, 1);
    for (sw_vec2 at = {12, 12}; *text; at.y += TEXT_LINE_HEIGHT) {
        size_t length = strlen(text) < width ? strlen(text) : width;
        size_t whole_words = length;
        while (whole_words > 0 && text[whole_words] != ' ' && text[whole_words] != '\0') {
            whole_words--;
        }
        length = whole_words ? whole_words : length;
        window_text(win, at, 1, ALERT_COLOR, "%.*s", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

static void draw_title(const viewer *view, uint32_t index)
{
    const view_pane *pane = &view->panes[index];
    sw_aabb frame = frame_of(view, index);
    float width = frame.max.x - frame.min.x;
    window_set_pane(view->win, frame);
    window_gradient(view->win, window_view(view->win), PANE_COLOR, PANE_COLOR);
    window_box(view->win, sw_v2(width / 2, TITLE_HEIGHT / 2), sw_v2(width, TITLE_HEIGHT),
               view_pointed_pane(view) == index ? POINTED_COLOR : TITLE_COLOR);
    window_text(view->win, sw_v2(10, 6), 2, TEXT_COLOR, "%s", pane->provider);
    sw_profile profile;
    if (pane->run && sw_world_get_profile(pane->run->world, &profile, sizeof profile) == SW_OK) {
        char figures[64];
        int length = snprintf(figures, sizeof figures, "%u awake  %.3f ms", profile.awake,
                              (double)pane->step_ms);
        float left = width - 10 - (float)(length * TEXT_ADVANCE);
        if (left > (float)(10 + 2 * TEXT_ADVANCE * strlen(pane->provider))) {
            window_text(view->win, sw_v2(left, 11), 1, QUIET_COLOR, "%s", figures);
        }
    }
}

static void draw_pane(const viewer *view, uint32_t index)
{
    const view_pane *pane = &view->panes[index];
    draw_title(view, index);
    window_set_pane(view->win, view_pane_box(view, index));
    if (pane->run) {
        const sw_world *world = pane->run->world;
        window_set_camera(view->win, &view->camera);
        sw_debug_draw draw = window_debug_draw(view->win);
        draw.parts = window_get_options(view->win)->parts;
        // Only the ECS knows the trigger areas. A frame of no time takes no tick, but it would
        // resume one that has failed.
        sw_ecs *ecs = pane->message[0] ? NULL : pane->run->ecs;
        if (!ecs || sw_physics_set_debug_draw(ecs, &draw) != SW_OK ||
            sw_ecs_frame(ecs, 0) != SW_OK) {
            sw_world_draw(world, &draw);
        }
        sw_vec2 held;
        if (view_grip_point(&view->grip, world, &held)) {
            window_line(view->win, held, view->grip.target, 2, TEXT_COLOR);
            window_circle(view->win, held, 3 / view->camera.zoom, TEXT_COLOR);
        }
        window_profile(view->win, world);
    }
    draw_message(view->win, pane->message, view_pane_box(view, index));
}

// Only the provider that a recording was made on can tell that its own revision differs.
static const char *remark_on_revision(const viewer *view)
{
    for (uint32_t i = 0; i < view->pane_count; i++) {
        const session *run = view->panes[i].run;
        int32_t order = run ? session_describe(run).revision_order : 0;
        if (order != 0) {
            return order < 0 ? " (older revision)" : " (newer revision)";
        }
    }
    return "";
}

static void draw_status(const viewer *view)
{
    session_info furthest = {0};
    for (uint32_t i = 0; i < view->pane_count; i++) {
        const session *run = view->panes[i].run;
        if (run && session_describe(run).played >= furthest.played) {
            furthest = session_describe(run);
        }
    }
    const char *state = view->paused ? "  paused" : "";
    char length[24] = "";
    if (furthest.is_recording) {
        snprintf(length, sizeof length, " of %u", furthest.steps);
        state = furthest.played < furthest.steps ? state
                : furthest.cut_short             ? "  cut short or damaged here"
                                                 : "  the end";
    }
    const char *slash = strrchr(view->source.file, '/');
    sw_vec2 size = window_size(view->win);
    window_set_pane(view->win, (sw_aabb){{0, size.y - STATUS_HEIGHT}, size});
    window_text(view->win, sw_v2(14, 5), 2, TEXT_COLOR, "%s%s  step %u%s  x%g%s",
                slash ? slash + 1 : view->source.file, remark_on_revision(view), furthest.played,
                length, (double)view->time_scale, state);
    window_text(view->win, sw_v2(14, 29), 1, QUIET_COLOR, "%s", keys);
}

void view_draw(const viewer *view)
{
    for (uint32_t i = 0; i < view->pane_count; i++) {
        draw_pane(view, i);
    }
    draw_status(view);
}
