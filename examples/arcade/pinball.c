// A pinball table, in pixels with Y down: flippers on motors, a plunger on a spring, bumpers, drop
// targets, a spinner and a one-way gate.
#include "arcade.h"

#include <stdio.h>

#define WIDTH 480.0f
#define HEIGHT 900.0f
#define LANE 440.0f // The X of the wall between the table and the plunger's lane.
#define MIDDLE (LANE / 2)
#define BALL_RADIUS 12.0f
#define BALL_START sw_v2(461, 780)
#define FLIPPER_Y 790.0f
#define FLIPPER_SPEED 20.0f // In rad/s.
#define FLIPPER_SWING 0.95f
#define PLUNGER_TRAVEL 70.0f
#define BUMPER_KICK 450.0f // In pixels a second.
#define WALL_COLOR 0x7C8DB5

enum {
    BALLS = 3,
    TARGETS = 3,
    ARC_POINTS = 33,
    FLASH_TICKS = 10,
};

/// A body's user data.
typedef enum part {
    PLAIN,
    BUMPER,
    TARGET,
    ROLLOVER,
    DRAIN
} part;

typedef struct pinball {
    sw_world *world;
    sw_body_id table, ball, spinner;
    sw_joint_id flippers[2], plunger;
    sw_shape_id targets[TARGETS];
    uint32_t ticks, balls_lost, targets_down, score;
    float pull, spun;
    sw_vec2 flash;
    uint32_t flash_until;

    uint32_t bot_flips_until[2];
    // For the judge.
    uint32_t bumps, targets_hit, escapes, strong_flips, still_ticks, longest_still;
    float fastest;
    bool is_rising_from_flip;
} pinball;

// ---- Building ----

static sw_result add_wall(const pinball *self, sw_vec2 a, sw_vec2 b, uint32_t flags)
{
    sw_shape_def shape = painted(sw_capsule(a, b, 3), WALL_COLOR);
    shape.flags = flags;
    shape.material.friction = 0.05f;
    return sw_shape_create(self->world, self->table, &shape, NULL);
}

static sw_result add_walls(pinball *self)
{
    // It runs so that it faces inward: down the left side, along the bottom, up and over.
    sw_vec2 outline[ARC_POINTS + 2] = {{0, HEIGHT}, {WIDTH, HEIGHT}};
    for (int i = 0; i < ARC_POINTS; i++) {
        sw_pose hub =
            sw_pose_make(sw_v2(WIDTH / 2, WIDTH / 2), -SW_PI * (float)i / (ARC_POINTS - 1));
        outline[i + 2] = sw_pose_to_world(hub, sw_v2(WIDTH / 2, 0));
    }
    sw_shape_def rim = painted(sw_loop(outline, ARC_POINTS + 2), WALL_COLOR);
    rim.material.friction = 0.05f;
    TRY(add_body(self->world, body_at(SW_BODY_STATIC, 0, 0), rim, &self->table));
    TRY(add_wall(self, sw_v2(LANE, 300), sw_v2(LANE, HEIGHT), 0));
    // The gate lets the ball out of the lane, and not back in.
    TRY(add_wall(self, sw_v2(LANE, 300), sw_v2(WIDTH, 270), SW_SHAPE_ONE_WAY));
    TRY(add_wall(self, sw_v2(0, 430), sw_v2(40, 490), 0));
    TRY(add_wall(self, sw_v2(0, 670), sw_v2(MIDDLE - 108, FLIPPER_Y - 13), 0));
    return add_wall(self, sw_v2(LANE, 670), sw_v2(MIDDLE + 108, FLIPPER_Y - 13), 0);
}

// `side` is -1 for the left one, whose tip points toward +X, and 1 for the right.
static sw_result add_flipper(pinball *self, float side, sw_joint_id *out)
{
    const sw_vec2 blade[] = {{0, -6}, {0, 6}, {-78 * side, -1}, {-78 * side, 1}};
    sw_body_def body = body_at(SW_BODY_DYNAMIC, MIDDLE + 100 * side, FLIPPER_Y);
    body.angle = -0.5f * side;
    sw_shape_def shape = painted(sw_hull(blade, 4, 6), 0xF25F5C);
    shape.material.density = 4;
    // Rubber deadens the ball, however it bounces off the rest.
    shape.material.restitution = 0.1f;
    shape.restitution_combine = SW_COMBINE_MIN;

    sw_joint_def hinge = sw_joint_def_default(SW_JOINT_REVOLUTE);
    TRY(add_body(self->world, body, shape, &hinge.body_b));
    hinge.body_a = self->table;
    hinge.anchor_a = body.position;
    hinge.flags = SW_JOINT_MOTOR | SW_JOINT_LIMIT;
    hinge.lower = fminf(0, side * FLIPPER_SWING);
    hinge.upper = fmaxf(0, side * FLIPPER_SWING);
    return sw_joint_create(self->world, &hinge, out);
}

static sw_result add_plunger(pinball *self)
{
    sw_body_def body = body_at(SW_BODY_DYNAMIC, BALL_START.x, BALL_START.y + BALL_RADIUS + 15);
    body.mass = 1;
    sw_joint_def slide = sw_joint_def_default(SW_JOINT_PRISMATIC);
    TRY(add_body(self->world, body, painted(sw_rounded_box(24, 24, 3), 0xC0C8D8), &slide.body_b));
    slide.body_a = self->table;
    slide.anchor_a = body.position;
    slide.axis = sw_v2(0, 1);
    slide.flags = SW_JOINT_SPRING;
    slide.stiffness = 1300;
    slide.damping_ratio = 0.25f;
    return sw_joint_create(self->world, &slide, &self->plunger);
}

static sw_result add_fixture(const pinball *self, part kind, sw_vec2 at, sw_shape_def shape,
                             sw_shape_id *out)
{
    sw_body_def body = body_at(SW_BODY_STATIC, at.x, at.y);
    body.user_data = kind;
    shape.flags = kind == ROLLOVER || kind == DRAIN ? SW_SHAPE_TRIGGER : 0;
    sw_body_id id;
    TRY(sw_body_create(self->world, &body, &id));
    return sw_shape_create(self->world, id, &shape, out);
}

static sw_result add_toys(pinball *self)
{
    static const sw_vec2 bumpers[] = {{160, 250}, {290, 235}, {225, 345}};
    for (int i = 0; i < 3; i++) {
        float offset = (float)(i - 1);
        TRY(add_fixture(self, BUMPER, bumpers[i], painted(sw_circle(28), 0xFFB238), NULL));
        TRY(add_fixture(self, ROLLOVER, sw_v2(235 + 70 * offset, 120),
                        painted(sw_circle(12), 0x9047C2FF), NULL));
        sw_shape_def target = painted(sw_rounded_box(30, 6, 3), 0x5BE3A6);
        target.geometry.rotation = 0.7f;
        TRY(add_fixture(self, TARGET, sw_v2(375 + 31 * offset, 440 + 26 * offset), target,
                        &self->targets[i]));
    }
    TRY(add_fixture(self, DRAIN, sw_v2(MIDDLE, HEIGHT - 10), painted(sw_box(LANE - 10, 20), 0),
                    NULL));

    sw_body_def spinner = body_at(SW_BODY_DYNAMIC, 120, 520);
    spinner.flags = SW_BODY_LOCK_X | SW_BODY_LOCK_Y | SW_BODY_FAST_ROTATION;
    spinner.angular_damping = 0.8f;
    spinner.angle = 0.6f;
    return add_body(self->world, spinner,
                    painted(sw_capsule(sw_v2(-28, 0), sw_v2(28, 0), 4), 0xC792EA), &self->spinner);
}

// ---- Playing ----

static sw_result set_target_down(const pinball *self, sw_shape_id target, bool is_down)
{
    sw_shape_def def = sw_shape_def_default(sw_circle(0));
    TRY(sw_shape_get(self->world, target, &def));
    def.flags = is_down ? SW_SHAPE_DISABLED : 0;
    return sw_shape_set(self->world, target, &def);
}

static void award(pinball *self, uint32_t points, sw_vec2 at)
{
    self->score += points;
    self->flash = at;
    self->flash_until = self->ticks + FLASH_TICKS;
}

// A listener of the ball's, so the ball is B, and the normal points toward it.
static void on_ball_event(void *context, sw_world *world, const sw_event *event)
{
    pinball *self = context;
    if (event->body_data_a == BUMPER) {
        award(self, 100, event->point);
        self->bumps++;
        float mass = state_of(world, self->ball).mass;
        (void)sw_body_apply_impulse(world, self->ball,
                                    sw_v2_scale(event->normal, mass * BUMPER_KICK), NULL);
    } else if (event->body_data_a == TARGET) {
        award(self, 500, event->point);
        self->targets_down++;
        self->targets_hit++;
        (void)set_target_down(self, event->shape_a, true);
    } else if (event->body_data_a == ROLLOVER) {
        award(self, 50, event->point);
    } else if (event->body_data_a == DRAIN && ++self->balls_lost < BALLS) {
        (void)sw_body_teleport(world, self->ball, beside(BALL_START, 0, -BALL_RADIUS), 0);
        (void)sw_body_set_velocity(world, self->ball, sw_v2(0, 0));
    }
}

static sw_result build(void *state, sw_world *world)
{
    pinball *self = state;
    self->world = world;
    TRY(add_walls(self));
    TRY(add_flipper(self, -1, &self->flippers[0]));
    TRY(add_flipper(self, 1, &self->flippers[1]));
    TRY(add_plunger(self));
    TRY(add_toys(self));
    sw_body_def ball = body_at(SW_BODY_DYNAMIC, BALL_START.x, BALL_START.y);
    ball.flags = SW_BODY_BULLET;
    ball.mass = 0.08f;
    sw_shape_def steel = painted(sw_circle(BALL_RADIUS), 0xF4F6FA);
    steel.material.restitution = 0.35f;
    steel.material.friction = 0.1f;
    TRY(add_body(world, ball, steel, &self->ball));
    return sw_body_listen(world, self->ball, SW_EVENT_COLLISION_ENTER | SW_EVENT_TRIGGER_ENTER,
                          on_ball_event, self, NULL);
}

static void watch_ball(pinball *self, bool flips)
{
    sw_body_state ball = state_of(self->world, self->ball);
    sw_vec2 at = ball.pose.position;
    float speed = sw_v2_length(ball.velocity);
    self->fastest = fmaxf(self->fastest, speed);
    self->escapes += at.x < 0 || at.x > WIDTH || at.y < 0 || at.y > HEIGHT;
    self->still_ticks = speed < 5 && at.x < LANE ? self->still_ticks + 1 : 0;
    self->longest_still =
        self->still_ticks > self->longest_still ? self->still_ticks : self->longest_still;
    if (flips && at.y > FLIPPER_Y - 100) {
        self->is_rising_from_flip = ball.velocity.y < 0;
    } else if (self->is_rising_from_flip && (at.y < HEIGHT / 2 || ball.velocity.y > 0)) {
        self->strong_flips += at.y < HEIGHT / 2;
        self->is_rising_from_flip = false;
    }
}

static sw_result tick(void *state, const input *keys)
{
    pinball *self = state;
    self->pull = keys->action ? fminf(self->pull + 1.5f, PLUNGER_TRAVEL) : 0;
    TRY(sw_joint_set_spring_target(self->world, self->plunger, self->pull));
    TRY(sw_joint_set_motor_speed(self->world, self->flippers[0],
                                 keys->left ? -FLIPPER_SPEED : FLIPPER_SPEED));
    TRY(sw_joint_set_motor_speed(self->world, self->flippers[1],
                                 keys->right ? FLIPPER_SPEED : -FLIPPER_SPEED));
    TRY(sw_world_step(self->world, TICK));
    self->ticks++;

    self->spun += fabsf(state_of(self->world, self->spinner).angular_velocity) * TICK;
    for (; self->spun > SW_PI; self->spun -= SW_PI) {
        self->score += 10;
    }
    // The targets come back up once the ball is well clear of them.
    if (self->targets_down >= TARGETS && state_of(self->world, self->ball).pose.position.y > 600) {
        self->targets_down = 0;
        self->score += 2000;
        for (int i = 0; i < TARGETS; i++) {
            TRY(set_target_down(self, self->targets[i], false));
        }
    }
    watch_ball(self, keys->left || keys->right);
    return SW_OK;
}

// ---- The bot, the picture and the judge ----

static input bot(void *state)
{
    pinball *self = state;
    sw_body_state ball = state_of(self->world, self->ball);
    sw_vec2 soon = sw_v2_add(ball.pose.position, sw_v2_scale(ball.velocity, 2 * TICK));
    int side = soon.x > MIDDLE;
    bool is_on_flipper =
        soon.y > FLIPPER_Y - 12 && fabsf(soon.x - MIDDLE) < 50 + (float)(self->ticks % 17);
    if (is_on_flipper && self->ticks > self->bot_flips_until[side] + 5) {
        self->bot_flips_until[side] = self->ticks + 10;
    }
    bool is_on_plunger = ball.pose.position.x > LANE && ball.pose.position.y > BALL_START.y - 5;
    return (input){.left = self->ticks < self->bot_flips_until[0],
                   .right = self->ticks < self->bot_flips_until[1],
                   .action = is_on_plunger && self->ticks % 90 < 70};
}

static void describe(const void *state, picture *out)
{
    const pinball *self = state;
    out->view = (sw_aabb){{-20, -20}, {WIDTH + 20, HEIGHT + 60}};
    uint32_t left = self->balls_lost < BALLS ? BALLS - self->balls_lost : 0;
    (void)snprintf(out->status, sizeof out->status, "score %u\nballs %u", self->score, left);
    out->banner = left == 0 ? "Game over" : NULL;
    if (self->ticks < self->flash_until) {
        add_mark(out, self->flash, self->flash, 2.0f * (float)(self->flash_until - self->ticks),
                 0x70FFFFFF);
    }
}

static sw_result judge(const void *state)
{
    const pinball *self = state;
    printf("seconds=%u score=%u lost=%u bumps=%u targets=%u strong_flips=%u fastest=%.0f "
           "escapes=%u longest_still=%u\n",
           self->ticks / 60, self->score, self->balls_lost, self->bumps, self->targets_hit,
           self->strong_flips, (double)self->fastest, self->escapes, self->longest_still);
    TRY(require(self->escapes == 0 && self->longest_still < 120,
                "the ball to stay on the table, and never stick"));
    // A flipper's tip moves at 1700 pixels a second, and a ball leaves it at less than twice that.
    TRY(require(self->fastest < 3400, "no speed from nowhere"));
    return require(self->bumps >= 5 && self->strong_flips >= 3, "flips that reach the bumpers");
}

const game pinball_game = {
    .name = "pinball",
    .keys = "Hold Space to pull the plunger  Left and Right flip",
    .size = sizeof(pinball),
    .units_per_meter = 100,
    .gravity = {0, 900},
    .sky = 0x141A2E,
    .demo_ticks = 3600,
    .build = build,
    .tick = tick,
    .bot = bot,
    .describe = describe,
    .judge = judge,
};
