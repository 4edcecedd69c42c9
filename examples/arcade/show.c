// The games in a window.
#include "arcade.h"
#include "window.h"

#define TEXT_COLOR 0xF4F6FA
#define BAR_COLOR 0x60101420
#define CHAIN_PIXELS 3.0f

typedef struct screen {
    play *it;
    const game *const *games;
    window *win;
    bool demo;
    double owed; ///< Seconds that have yet to be simulated.
    picture seen;
    window_camera camera;
} screen;

static void draw_chain(const screen *self, const sw_figure *figure, uint32_t color)
{
    float bottom = window_view(self->win).min.y;
    for (uint32_t i = 1; i < figure->point_count; i++) {
        sw_vec2 a = sw_pose_to_world(figure->pose, figure->points[i - 1]);
        sw_vec2 b = sw_pose_to_world(figure->pose, figure->points[i]);
        if (self->it->rules->soil) {
            const sw_vec2 under[] = {a, b, {b.x, fminf(bottom, b.y)}, {a.x, fminf(bottom, a.y)}};
            window_polygon(self->win, under, 4, self->it->rules->soil);
        }
        window_line(self->win, a, b, CHAIN_PIXELS, color);
    }
}

static void draw_figure(void *context, const sw_figure *figure)
{
    const screen *self = context;
    sw_shape_def shape = sw_shape_def_default(sw_circle(0));
    if (sw_shape_get(self->it->world, figure->shape, &shape) != SW_OK || shape.user_data == 0) {
        return;
    }
    uint32_t color = (uint32_t)shape.user_data;
    if (figure->kind == SW_FIGURE_LINE) {
        // A rounded shape's outline comes as lines too, but filling it is enough.
        if (shape.geometry.radius == 0) {
            draw_chain(self, figure, color);
        }
        return;
    }
    sw_vec2 points[8] = {0};
    for (uint32_t i = 0; i < figure->point_count; i++) {
        points[i] = sw_pose_to_world(figure->pose, figure->points[i]);
    }
    if (figure->kind == SW_FIGURE_POLYGON) {
        window_rounded_polygon(self->win, points, figure->point_count, figure->radius, color);
    } else {
        window_capsule(self->win, points[0], points[figure->point_count - 1], figure->radius,
                       color);
    }
}

static void draw_world(screen *self)
{
    window_set_camera(self->win, &self->camera);
    sw_debug_draw draw = sw_debug_draw_default(draw_figure, self);
    draw.parts = SW_DRAW_SHAPES;
    draw.view = window_view(self->win);
    (void)sw_world_draw(self->it->world, &draw);
    for (const mark *each = self->seen.marks; each < self->seen.marks + self->seen.mark_count;
         each++) {
        window_capsule(self->win, each->a, each->b, each->radius, each->color);
    }
    window_overlays(self->win, self->it->world);
}

static void draw_text(const screen *self)
{
    window *win = self->win;
    sw_vec2 size = window_size(win);
    window_box(win, sw_v2(size.x / 2, size.y - 18), sw_v2(size.x, 36), BAR_COLOR);
    window_text(win, sw_v2(14, 14), 2, TEXT_COLOR, "%s on %s%s\n%s", self->it->rules->name,
                sw_world_provider(self->it->world), self->demo ? " (demo)" : "", self->seen.status);
    window_text(win, sw_v2(14, size.y - 29), 1, TEXT_COLOR,
                "%s\n1 2 3 game  R restart  P next provider  D demo  " WINDOW_OVERLAY_KEYS
                "  Esc quit",
                self->it->rules->keys);
    if (self->seen.banner) {
        window_box(win, sw_v2(size.x / 2, size.y / 3), sw_v2(size.x, 70), BAR_COLOR);
        window_text_centered(win, sw_v2(size.x / 2, size.y / 3), 4, TEXT_COLOR, "%s",
                             self->seen.banner);
    }
}

static sw_result take_commands(screen *self)
{
    const char *provider = sw_world_provider(self->it->world);
    for (int i = 0; i < GAME_COUNT; i++) {
        bool restarts = window_pressed(self->win, 'r') && self->it->rules == self->games[i];
        if (restarts || window_pressed(self->win, '1' + i)) {
            TRY(play_start(self->it, self->games[i], provider));
        }
    }
    self->demo ^= window_pressed(self->win, 'd');
    if (window_pressed(self->win, 'p')) {
        // An outside provider may lack what the game uses. The game then goes on where it is.
        (void)sw_world_switch(self->it->world, window_next_provider(provider, 0));
    }
    return SW_OK;
}

static sw_result advance(screen *self)
{
    window *win = self->win;
    const input player = {
        .left = window_held(win, KEY_LEFT),
        .right = window_held(win, KEY_RIGHT),
        .action = window_held(win, ' ') || window_held(win, MOUSE_LEFT),
        .pointer = window_to_world(&self->camera, (sw_aabb){{0, 0}, window_size(win)},
                                   window_get_mouse(win).position),
    };
    self->demo = self->demo && !player.left && !player.right && !player.action;
    const game *rules = self->it->rules;
    for (self->owed += window_seconds(win); self->owed >= TICK; self->owed -= TICK) {
        const input keys = self->demo ? rules->bot(self->it->state) : player;
        TRY(rules->tick(self->it->state, &keys));
    }
    self->seen.mark_count = 0;
    rules->describe(self->it->state, &self->seen);
    self->camera = window_camera_fit(self->seen.view, window_size(win), rules->gravity.y < 0);
    return SW_OK;
}

static sw_result run_frames(screen *self)
{
    self->camera.zoom = 1;
    while (window_begin(self->win, self->it->rules->sky)) {
        TRY(take_commands(self));
        TRY(advance(self));
        draw_world(self);
        draw_text(self);
        window_end(self->win);
    }
    return SW_OK;
}

sw_result show(play *it, const game *const games[GAME_COUNT], bool demo)
{
    screen self = {
        .it = it, .games = games, .win = window_open("Swivel arcade", 1120, 720), .demo = demo};
    if (!self.win) {
        return sw_fail(SW_ERR_STATE, "%s; try --headless", sw_last_error());
    }
    sw_result result = run_frames(&self);
    window_close(self.win);
    return result;
}
