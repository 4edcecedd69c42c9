// The window itself, its frames, and input.
#include "internal.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_FRAME 0.25
#define SHORTEST_FRAME (1.0 / 250) // Where there is no vertical sync to wait for.

static window *refuse(window *win)
{
    sw_fail(SW_ERR_STATE, "cannot open a window: %s", SDL_GetError());
    window_close(win);
    return NULL;
}

// With no display SDL falls back on a driver that shows nothing, and the program would seem to
// hang.
static bool has_display(void)
{
    const char *driver = SDL_GetCurrentVideoDriver();
    if (SDL_getenv("SDL_VIDEODRIVER") ||
        (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0)) {
        return true;
    }
    SDL_SetError("no display was found");
    return false;
}

window *window_open(const char *title, int width, int height)
{
    window *win = calloc(1, sizeof *win);
    if (!win) {
        sw_fail(SW_ERR_MEMORY, "out of memory for a window");
        return NULL;
    }
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || !has_display()) {
        return refuse(win);
    }
    win->handle = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                   height, SDL_WINDOW_RESIZABLE);
    if (win->handle) {
        win->renderer = SDL_CreateRenderer(win->handle, -1, SDL_RENDERER_PRESENTVSYNC);
    }
    if (!win->renderer) {
        return refuse(win);
    }
    SDL_SetWindowMinimumSize(win->handle, 320, 240);
    SDL_SetRenderDrawBlendMode(win->renderer, SDL_BLENDMODE_BLEND);
    win->size = sw_v2((float)width, (float)height);
    win->options.parts =
        SW_DRAW_SHAPES | SW_DRAW_TILES | SW_DRAW_JOINTS | SW_DRAW_CONTACTS | SW_DRAW_AREAS;
    return win;
}

void window_close(window *win)
{
    if (!win) {
        return;
    }
    if (win->renderer) {
        SDL_DestroyRenderer(win->renderer);
    }
    if (win->handle) {
        SDL_DestroyWindow(win->handle);
    }
    SDL_Quit();
    free(win);
}

// 0 for a key that has no name here.
static int key_of(SDL_Keycode code)
{
    switch (code) {
    case SDLK_LEFT:
        return KEY_LEFT;
    case SDLK_RIGHT:
        return KEY_RIGHT;
    case SDLK_UP:
        return KEY_UP;
    case SDLK_DOWN:
        return KEY_DOWN;
    case SDLK_KP_PLUS:
        return '+';
    case SDLK_KP_MINUS:
        return '-';
    default:
        if (code >= SDLK_F1 && code <= SDLK_F10) {
            return KEY_F1 + (code - SDLK_F1);
        }
        return code > 0 && code < KEY_LEFT ? code : 0;
    }
}

static void set_key(window *win, int key, bool down)
{
    win->pressed[key] |= down && !win->down[key];
    win->down[key] = down;
}

static void take_event(window *win, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        set_key(win, key_of(event->key.keysym.sym), event->type == SDL_KEYDOWN);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button >= SDL_BUTTON_LEFT && event->button.button <= SDL_BUTTON_RIGHT) {
            set_key(win, MOUSE_LEFT + event->button.button - SDL_BUTTON_LEFT,
                    event->type == SDL_MOUSEBUTTONDOWN);
        }
        break;
    case SDL_MOUSEMOTION:
        win->mouse.position = sw_v2((float)event->motion.x, (float)event->motion.y);
        win->mouse.motion.x += (float)event->motion.xrel;
        win->mouse.motion.y += (float)event->motion.yrel;
        break;
    case SDL_MOUSEWHEEL:
        win->mouse.wheel += (float)event->wheel.y;
        break;
    case SDL_QUIT:
        win->pressed[SDLK_ESCAPE] = true;
        break;
    default:
        break;
    }
}

static void take_overlay_keys(window *win)
{
    static const uint32_t parts[] = {SW_DRAW_SHAPES, SW_DRAW_TILES, SW_DRAW_CONTACTS,
                                     SW_DRAW_JOINTS, SW_DRAW_AABBS, SW_DRAW_GRID,
                                     SW_DRAW_MASSES, SW_DRAW_AREAS};
    window_options *options = &win->options;
    options->debug ^= win->pressed[KEY_F1];
    options->profile ^= win->pressed[KEY_F2];
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (win->pressed[KEY_F3 + i]) {
            options->parts = options->debug ? options->parts ^ parts[i] : options->parts | parts[i];
            options->debug = true;
        }
    }
}

static double seconds_since(uint64_t start)
{
    return (double)(SDL_GetPerformanceCounter() - start) / (double)SDL_GetPerformanceFrequency();
}

bool window_begin(window *win, uint32_t background)
{
    win->seconds = win->frame_start ? SDL_min(seconds_since(win->frame_start), LONGEST_FRAME) : 0;
    win->frame_start = SDL_GetPerformanceCounter();

    memset(win->pressed, 0, sizeof win->pressed);
    win->mouse = (window_mouse){.position = win->mouse.position};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        take_event(win, &event);
    }
    take_overlay_keys(win);

    int width, height;
    SDL_GetWindowSize(win->handle, &width, &height);
    win->size = sw_v2((float)width, (float)height);
    window_set_pane(win, (sw_aabb){{0, 0}, win->size});
    SDL_SetRenderDrawColor(win->renderer, (Uint8)(background >> 16), (Uint8)(background >> 8),
                           (Uint8)background, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(win->renderer);
    return !win->pressed[SDLK_ESCAPE];
}

void window_end(window *win)
{
    window_flush(win);
    SDL_RenderPresent(win->renderer);
    double spare = SHORTEST_FRAME - seconds_since(win->frame_start);
    if (spare > 0) {
        SDL_Delay((Uint32)(1000 * spare));
    }
}

double window_seconds(const window *win)
{
    return win->seconds;
}

sw_vec2 window_size(const window *win)
{
    return win->size;
}

bool window_held(const window *win, int key)
{
    return key > 0 && key < KEY_COUNT && (win->down[key] || win->pressed[key]);
}

bool window_pressed(const window *win, int key)
{
    return key > 0 && key < KEY_COUNT && win->pressed[key];
}

window_mouse window_get_mouse(const window *win)
{
    return win->mouse;
}

window_options *window_get_options(window *win)
{
    return &win->options;
}
