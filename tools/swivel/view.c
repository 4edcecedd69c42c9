// `swivel view`: opening, stepping and the keys.
#include "view.h"

#include "command.h"
#include "figures.h"

#include <swivel/plugins.h>
#include <swivel/world.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BACKGROUND 0x0B0E14
#define SLOWEST (1.0f / 16)
#define FASTEST 8.0f
// The most steps in one frame, at 60 Hz. A faster time scale or step rate raises it in proportion.
#define MAX_STEPS_PER_FRAME 4
#define SMOOTHED_STEPS 30 // The step time on show is a running mean over about this many.
#define GRAB_PIXELS 8.0f
#define FIT_MARGIN 0.06f

static void note_failure(view_pane *pane)
{
    snprintf(pane->message, sizeof pane->message, "%s", sw_last_error());
}

static const session *first_session(const viewer *view)
{
    for (uint32_t i = 0; i < view->pane_count; i++) {
        if (view->panes[i].run) {
            return view->panes[i].run;
        }
    }
    return NULL;
}

static void close_panes(viewer *view)
{
    for (uint32_t i = 0; i < view->pane_count; i++) {
        session_close(view->panes[i].run);
        view->panes[i] = (view_pane){.provider = view->panes[i].provider};
    }
}

// A provider that cannot run the scene says why in its pane. Fails only if none can.
static sw_result open_panes(viewer *view)
{
    close_panes(view);
    sw_result result = SW_OK;
    for (uint32_t i = 0; i < view->pane_count; i++) {
        view_pane *pane = &view->panes[i];
        view->source.provider = pane->provider;
        result = session_open(&view->source, &pane->run);
        if (result != SW_OK) {
            note_failure(pane);
        }
    }
    view->grip = (view_grip){0};
    view->seconds_due = 0;
    return first_session(view) ? SW_OK : result;
}

// ---- The camera ----

static void grow_box_by_figure(void *context, const sw_figure *figure)
{
    sw_aabb *box = context;
    for (uint32_t i = 0; i < figure->point_count; i++) {
        *box = include_circle(*box, place_point(figure->pose, figure->points[i]), figure->radius);
    }
}

static void fit_camera(viewer *view)
{
    if (!first_session(view)) {
        return;
    }
    const sw_world *world = first_session(view)->world;
    sw_settings settings = sw_settings_default(1);
    sw_world_get_settings(world, &settings);
    sw_aabb box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    sw_debug_draw draw = sw_debug_draw_default(grow_box_by_figure, &box);
    draw.parts = SW_DRAW_SHAPES | SW_DRAW_TILES;
    sw_world_draw(world, &draw);
    view->fitted_to_nothing = box.min.x > box.max.x;
    if (view->fitted_to_nothing) {
        float reach = 10 * settings.units_per_meter;
        box = (sw_aabb){{-reach, -reach}, {reach, reach}};
    }
    sw_aabb pane = view_pane_box(view, 0);
    sw_vec2 room = {pane.max.x - pane.min.x, pane.max.y - pane.min.y};
    view->camera = window_camera_fit(box, room, settings.up.y > 0);
    view->camera.zoom *= 1 - 2 * FIT_MARGIN;
}

// ---- Time ----

static void step_panes(viewer *view)
{
    for (uint32_t i = 0; i < view->pane_count; i++) {
        view_pane *pane = &view->panes[i];
        if (!pane->run || pane->stopped) {
            continue;
        }
        session_info info = session_describe(pane->run);
        if (info.is_recording && info.played == info.steps) {
            continue;
        }
        sw_world *world = pane->run->world;
        view_pull(&view->grip, world, info.dt);
        sw_profile profile;
        if (session_step(pane->run) != SW_OK ||
            sw_world_get_profile(world, &profile, sizeof profile) != SW_OK) {
            note_failure(pane);
            pane->stopped = true;
            continue;
        }
        pane->step_ms += (profile.step_ms - pane->step_ms) /
                         (float)(info.played < SMOOTHED_STEPS ? info.played + 1 : SMOOTHED_STEPS);
    }
}

// When the steps cannot keep up, the simulation runs slow: steps that were missed are not made up
// later.
static void run_due_steps(viewer *view)
{
    if (view->paused || !first_session(view)) {
        return;
    }
    view->seconds_due += window_seconds(view->win) * view->time_scale;
    double dt = session_describe(first_session(view)).dt;
    int most =
        (int)(MAX_STEPS_PER_FRAME * fmaxf(view->time_scale, 1) * fmin(fmax(1 / (60 * dt), 1), 64));
    for (int steps = 0; view->seconds_due >= dt && steps < most; steps++) {
        step_panes(view);
        view->seconds_due -= dt;
    }
    view->seconds_due = fmin(view->seconds_due, dt);
}

// ---- Input ----

static void switch_provider(view_pane *pane)
{
    if (!pane->run) {
        return;
    }
    // A provider that lacks something in use is skipped, and the pane shows the last such reason.
    const char *current = sw_world_provider(pane->run->world);
    const char *next = window_next_provider(current, 0);
    pane->message[0] = '\0';
    for (int tries = 0; tries < MAX_WORDS && strcmp(next, current) != 0; tries++) {
        if (session_switch(pane->run, next) == SW_OK) {
            pane->provider = next;
            pane->stopped = false;
            return;
        }
        note_failure(pane);
        next = window_next_provider(next, 0);
    }
}

static void open_next_scene(viewer *view)
{
    size_t next = 0;
    for (size_t i = 0; i + 1 < bundled_scene_count; i++) {
        if (strcmp(bundled_scenes[i], view->source.file) == 0) {
            next = i + 1;
        }
    }
    view->source.file = bundled_scenes[next];
    open_panes(view);
    fit_camera(view);
}

static void take_keys(viewer *view)
{
    const window *win = view->win;
    view->paused ^= window_pressed(win, ' ');
    if (window_pressed(win, '.')) {
        view->paused = true;
        step_panes(view);
    }
    if (window_pressed(win, '-')) {
        view->time_scale = fmaxf(view->time_scale / 2, SLOWEST);
    }
    if (window_pressed(win, '=') || window_pressed(win, '+')) {
        view->time_scale = fminf(view->time_scale * 2, FASTEST);
    }
    if (window_pressed(win, 'r')) {
        open_panes(view);
    }
    if (window_pressed(win, 'n')) {
        open_next_scene(view);
    }
    if (window_pressed(win, 'p')) {
        switch_provider(&view->panes[view_pointed_pane(view)]);
    }
    if (window_pressed(win, 'f')) {
        fit_camera(view);
    }
}

static void take_mouse(viewer *view)
{
    const window *win = view->win;
    uint32_t index = view->grip.body.bits ? view->grip.pane : view_pointed_pane(view);
    sw_aabb box = view_pane_box(view, index);
    window_steer_camera(win, box, &view->camera);
    sw_vec2 pointer = window_to_world(&view->camera, box, window_get_mouse(win).position);
    if (window_pressed(win, MOUSE_LEFT) && view->panes[index].run) {
        view->grip =
            view_grab(view->panes[index].run->world, pointer, GRAB_PIXELS / view->camera.zoom);
        view->grip.pane = index;
    } else if (!window_held(win, MOUSE_LEFT)) {
        view->grip = (view_grip){0};
    }
    view->grip.target = pointer;
}

// ---- The command ----

static void take_named_providers(viewer *view, char *names)
{
    for (const char *name = strtok(names, ","); name; name = strtok(NULL, ",")) {
        sw_provider_info info;
        give_up_on_error(sw_provider_find(name, &info, sizeof info));
        if (view->pane_count == MAX_PANES) {
            give_up(STATUS_USAGE, "a window holds at most %d providers", MAX_PANES);
        }
        view->panes[view->pane_count++].provider = name;
    }
    if (view->pane_count == 0) {
        give_up(STATUS_USAGE, "--providers is empty; try grid,box2d");
    }
}

static void take_all_providers(viewer *view)
{
    sw_provider_info found[MAX_PANES];
    uint32_t count;
    give_up_on_error(sw_provider_list(0, SW_BUFFER(found, MAX_PANES), &count));
    for (uint32_t i = 0; i < count && i < MAX_PANES && found[i].name; i++) {
        view->panes[view->pane_count++].provider = found[i].name;
    }
    if (view->pane_count == 0) {
        give_up(STATUS_FAILED, "no provider was found; see `swivel providers`");
    }
}

static int run_window(viewer *view)
{
    view->win = window_open("swivel view", 1280, 800);
    if (!view->win) {
        return complain(STATUS_FAILED, "%s; `swivel compare --html FILE` needs none",
                        sw_last_error());
    }
    window_options *options = window_get_options(view->win);
    options->parts &= ~(uint32_t)SW_DRAW_CONTACTS;
    fit_camera(view);
    // Here the debug drawing is the picture, so it is never off.
    for (options->debug = true; window_begin(view->win, BACKGROUND); options->debug = true) {
        take_keys(view);
        take_mouse(view);
        run_due_steps(view);
        if (view->fitted_to_nothing) {
            fit_camera(view);
        }
        view_draw(view);
        window_end(view->win);
    }
    window_close(view->win);
    return STATUS_DONE;
}

int command_view(invocation call)
{
    viewer view = {.time_scale = 1};
    const char *wanted = NULL;
    const option options[] = {
        {"--providers", "A,B", "one pane for each; default: all that are found", .text = &wanted},
        {"--threads", "N", "use a pool of this many threads in each pane",
         .number = &view.source.threads, .low = 1, .high = 64},
        {"--physics", "FILE", "settings to use in place of the physics.json beside the scene",
         .text = &view.source.physics},
        {"--untrusted", NULL, "refuse files that name a plugin by its path",
         .flag = &view.source.untrusted},
        {"--paused", NULL, "wait before the first step", .flag = &view.paused},
    };
    const char *about = "Shows a scene file, a recording or a bundled scene on several providers,\n"
                        "side by side. The keys are listed at the foot of the window.";
    word_list files = parse_arguments(call, about, options, SWI_LENGTH(options));
    view.source.file = files.count ? files.items[0] : bundled_scenes[0];
    char *names = wanted ? copy_text(wanted) : NULL;
    if (names) {
        take_named_providers(&view, names);
    } else {
        take_all_providers(&view);
    }
    give_up_on_error(open_panes(&view));
    int status = run_window(&view);
    close_panes(&view);
    free(names);
    return status;
}
