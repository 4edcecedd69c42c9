// A hill climb at 40 m/s, in metres with Y up. The road is made ahead of the car and destroyed
// behind it, and the origin follows.
#include "arcade.h"

#include <stdio.h>

#define FINISH 2400.0f
#define SECTION_LENGTH 100.0f
#define WHEEL_RADIUS 0.5f
#define TOP_SPEED 44.0f
#define COIN_HEIGHT 1.6f

enum {
    SECTIONS = 4,
    SECTION_POINTS = 101,
    COINS = 4,       ///< In each section.
    CAR_GROUP = -1,  ///< Its parts pass through each other.
    SHIFT_EVERY = 4, ///< Sections.
    MUDDY_EVERY = 7,
};

typedef struct hills {
    sw_world *world;
    sw_vec2 origin;                ///< Where the world's origin lies on the road.
    sw_body_id sections[SECTIONS]; ///< Section n is at n % SECTIONS.
    uint32_t sections_made;
    sw_body_id car, wheels[2];
    sw_joint_id axles[2];
    uint32_t ticks, coins, upside_down_ticks;

    // For the judge.
    uint32_t shifts, fast_ticks;
    float deepest, worst_axle, top_speed;
} hills;

// ---- The road ----

// It is level at the start, and climbs 1 in 25 on the whole.
static float road_height(float x)
{
    float ramp = fminf(fmaxf(x - 60, 0) / 300, 1);
    float bumps = 9 * sw_rot_from_angle(x / 43).s + 1.1f * sw_rot_from_angle(x / 15).s;
    return ramp * (x / 25 + bumps);
}

static sw_result add_coins(const hills *self, sw_body_id section, float start)
{
    for (int i = 0; i < COINS; i++) {
        float x = 60 + 3.0f * (float)i;
        sw_shape_def coin = painted(sw_circle(0.4f), 0xFFD447);
        coin.geometry.offset = sw_v2(x, road_height(start + x) - road_height(start) + COIN_HEIGHT);
        coin.flags = SW_SHAPE_TRIGGER;
        TRY(sw_shape_create(self->world, section, &coin, NULL));
    }
    return SW_OK;
}

// In place of the oldest. The first lies behind the start.
static sw_result add_section(hills *self)
{
    uint32_t number = self->sections_made++;
    sw_body_id *section = &self->sections[number % SECTIONS];
    if (section->bits) {
        TRY(sw_body_destroy(self->world, *section));
    }
    float start = ((float)number - 1) * SECTION_LENGTH, base = road_height(start);
    // With Y up, ground runs from right to left.
    sw_vec2 points[SECTION_POINTS];
    for (int i = 0; i < SECTION_POINTS; i++) {
        float x = SECTION_LENGTH * (float)(SECTION_POINTS - 1 - i) / (SECTION_POINTS - 1);
        points[i] = sw_v2(x, road_height(start + x) - base);
    }
    sw_shape_def road = painted(sw_chain(points, SECTION_POINTS), 0x69B34C);
    road.material.friction = 1;
    if (number % MUDDY_EVERY == MUDDY_EVERY - 1) {
        road.user_data = 0xA9713D;
        road.material.friction = 0.6f;
        road.friction_combine = SW_COMBINE_MIN;
        road.rolling_resistance = 0.3f;
    }
    TRY(add_body(self->world,
                 body_at(SW_BODY_STATIC, start - self->origin.x, base - self->origin.y), road,
                 section));
    return add_coins(self, *section, start);
}

// ---- The car ----

static sw_shape_def car_part(sw_geometry geometry, uint32_t color)
{
    sw_shape_def shape = painted(geometry, color);
    shape.group = CAR_GROUP;
    return shape;
}

static sw_result add_wheel(hills *self, int index)
{
    sw_joint_def axle = sw_joint_def_default(SW_JOINT_WHEEL);
    axle.body_a = self->car;
    axle.anchor_a = sw_v2(index == 0 ? -1.4f : 1.4f, -0.55f);
    sw_vec2 at = sw_body_world_point(self->world, self->car, axle.anchor_a);
    sw_body_def wheel = body_at(SW_BODY_DYNAMIC, at.x, at.y);
    wheel.mass = 60;
    sw_shape_def tyre = car_part(sw_circle(WHEEL_RADIUS), 0x1C1F26);
    tyre.material.friction = 1.6f;
    tyre.rolling_resistance = 0.01f;
    TRY(add_body(self->world, wheel, tyre, &self->wheels[index]));
    axle.body_b = self->wheels[index];
    axle.axis = sw_v2(0, 1);
    axle.flags = SW_JOINT_SPRING | SW_JOINT_LIMIT;
    axle.stiffness = 40000;
    axle.damping_ratio = 1.5f;
    axle.lower = -0.2f;
    axle.upper = 0.35f;
    axle.max_force = 1200;
    return sw_joint_create(self->world, &axle, &self->axles[index]);
}

static sw_result add_aerial(const hills *self)
{
    sw_joint_def weld = sw_joint_def_default(SW_JOINT_WELD);
    weld.body_a = self->car;
    weld.anchor_a = sw_v2(-1.6f, 0.3f);
    weld.flags = SW_JOINT_SPRING;
    weld.hertz = 5;
    weld.damping_ratio = 0.4f;
    sw_vec2 at = sw_body_world_point(self->world, self->car, weld.anchor_a);
    sw_body_def aerial = body_at(SW_BODY_DYNAMIC, at.x, at.y);
    aerial.mass = 2;
    TRY(add_body(self->world, aerial,
                 car_part(sw_capsule(sw_v2(0, 0), sw_v2(0, 1.3f), 0.04f), 0xDDE3EE), &weld.body_b));
    return sw_joint_create(self->world, &weld, NULL);
}

static sw_result build(void *state, sw_world *world)
{
    static const sw_vec2 outline[] = {{-1.8f, -0.2f}, {1.9f, -0.2f}, {1.8f, 0.1f},
                                      {0.2f, 0.7f},   {-1, 0.7f},    {-1.8f, 0.2f}};
    hills *self = state;
    self->world = world;
    while (self->sections_made < SECTIONS) {
        TRY(add_section(self));
    }
    // Its weight sits low and forward, so that it does not rear up.
    sw_body_def car = body_at(SW_BODY_DYNAMIC, 0, 1.1f);
    car.flags = SW_BODY_OWN_CENTER;
    car.center = sw_v2(0.2f, -0.4f);
    car.mass = 500;
    car.inertia = 1100;
    TRY(add_body(world, car, car_part(sw_hull(outline, 6, 0.1f), 0xE5484D), &self->car));
    TRY(add_wheel(self, 0));
    TRY(add_wheel(self, 1));
    return add_aerial(self);
}

// ---- Driving ----

static bool is_airborne(const hills *self)
{
    uint32_t touching = 0;
    for (int i = 0; i < 2 && touching == 0; i++) {
        (void)sw_body_list_contacts(self->world, self->wheels[i], (sw_buffer){0}, &touching);
    }
    return touching == 0;
}

static float progress(const hills *self)
{
    return self->origin.x + state_of(self->world, self->car).pose.position.x;
}

static bool is_over(const hills *self)
{
    return progress(self) >= FINISH || self->upside_down_ticks > 120;
}

// The pedals drive and brake on the ground, and pitch the car in the air. With neither, it coasts.
static sw_result drive(const hills *self, const input *keys)
{
    float pedal = is_over(self) ? -1 : (float)keys->right - (float)keys->left;
    bool flies = is_airborne(self);
    for (int i = 0; i < 2; i++) {
        sw_joint_def axle = sw_joint_def_default(SW_JOINT_WHEEL);
        TRY(sw_joint_get(self->world, self->axles[i], &axle));
        axle.flags = SW_JOINT_SPRING | SW_JOINT_LIMIT | (pedal != 0 && !flies ? SW_JOINT_MOTOR : 0);
        axle.motor_speed = pedal > 0 ? -TOP_SPEED / WHEEL_RADIUS : 0;
        TRY(sw_joint_set(self->world, self->axles[i], &axle));
    }
    return sw_body_apply_torque(self->world, self->car, flies ? 2500 * pedal : 0);
}

static sw_result collect_coins(hills *self)
{
    sw_span events = sw_world_events(self->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_event *event = SW_AT(sw_event, events, i);
        // Two parts of the car may reach one coin in a step.
        if (event->kind == SW_EVENT_TRIGGER_ENTER &&
            sw_shape_body(self->world, event->shape_a).bits) {
            self->coins++;
            TRY(sw_shape_destroy(self->world, event->shape_a));
        }
    }
    return SW_OK;
}

static sw_result extend_road(hills *self)
{
    float start = ((float)self->sections_made - 3) * SECTION_LENGTH;
    if (progress(self) < start) {
        return SW_OK;
    }
    if (self->sections_made % SHIFT_EVERY == 0) {
        sw_vec2 origin = {start, floorf(road_height(start))};
        TRY(sw_world_shift_origin(self->world, sw_v2_sub(origin, self->origin)));
        self->origin = origin;
        self->shifts++;
    }
    return add_section(self);
}

static sw_result watch_car(hills *self)
{
    sw_body_state car = state_of(self->world, self->car);
    float speed = sw_v2_length(car.velocity);
    self->top_speed = fmaxf(self->top_speed, speed);
    self->fast_ticks += speed >= 40;
    self->upside_down_ticks = car.pose.rotation.c < 0 ? self->upside_down_ticks + 1 : 0;
    for (int i = 0; i < 2; i++) {
        sw_joint_state axle;
        TRY(sw_joint_get_state(self->world, self->axles[i], &axle, sizeof axle));
        sw_vec2 hub = sw_v2_add(axle.anchor_b, self->origin);
        self->deepest = fmaxf(self->deepest, road_height(hub.x) + WHEEL_RADIUS - hub.y);
        self->worst_axle = fmaxf(self->worst_axle, axle.error);
    }
    return SW_OK;
}

static sw_result tick(void *state, const input *keys)
{
    hills *self = state;
    TRY(drive(self, keys));
    TRY(sw_world_step(self->world, TICK));
    self->ticks += !is_over(self);
    TRY(collect_coins(self));
    TRY(extend_road(self));
    return watch_car(self);
}

// ---- The bot, the picture and the judge ----

// Flat out, and in the air it pitches toward the slope of the road ahead.
static input bot(void *state)
{
    const hills *self = state;
    if (!is_airborne(self)) {
        return (input){.right = true};
    }
    sw_body_state car = state_of(self->world, self->car);
    float ahead = progress(self) + 12;
    float slope = (road_height(ahead + 2) - road_height(ahead - 2)) / 4;
    float lean = car.angle + 0.3f * car.angular_velocity - slope;
    return (input){.left = lean > 0.02f, .right = lean < -0.02f};
}

static void describe(const void *state, picture *out)
{
    const hills *self = state;
    sw_body_state car = state_of(self->world, self->car);
    out->view = (sw_aabb){beside(car.pose.position, -14, -12), beside(car.pose.position, 36, 14)};
    (void)snprintf(out->status, sizeof out->status, "%2.0f m/s  %4.0f m to go  coins %u  time %.1f",
                   (double)sw_v2_length(car.velocity), (double)fmaxf(FINISH - progress(self), 0),
                   self->coins, (double)((float)self->ticks * TICK));
    out->banner = NULL;
    if (is_over(self)) {
        out->banner = progress(self) >= FINISH ? "Finished!" : "Crashed";
    }
    for (int i = 0; i < 2; i++) {
        add_mark(out, sw_body_world_point(self->world, self->wheels[i], sw_v2(-0.3f, 0)),
                 sw_body_world_point(self->world, self->wheels[i], sw_v2(0.3f, 0)), 0.07f,
                 0xAAB2C0);
    }
    // Posts by the road show the speed.
    for (int i = -2; i < 5; i++) {
        float x = 10 * (floorf(progress(self) / 10) + (float)i);
        sw_vec2 foot = sw_v2_sub(sw_v2(x, road_height(x)), self->origin);
        add_mark(out, beside(foot, 0, -0.9f), beside(foot, 0, x == FINISH ? 8 : -0.4f), 0.12f,
                 0xD9C9A8);
    }
}

static sw_result judge(const void *state)
{
    const hills *self = state;
    printf("metres=%.0f seconds=%.1f top_speed=%.1f seconds_over_40=%.1f coins=%u shifts=%u "
           "deepest=%.3f axle=%.3f\n",
           (double)progress(self), (double)((float)self->ticks * TICK), (double)self->top_speed,
           (double)((float)self->fast_ticks * TICK), self->coins, self->shifts,
           (double)self->deepest, (double)self->worst_axle);
    TRY(require(progress(self) >= FINISH && self->shifts > 0, "the car to finish"));
    TRY(require(self->fast_ticks > 600 && self->coins > 20,
                "ten seconds at 40 m/s, and coins on the way"));
    // A convex part sinks into static ground by at most three eighths of its thickness.
    return require(self->deepest < 0.75f * WHEEL_RADIUS && self->worst_axle < 0.15f,
                   "the wheels to stay on the road, and on the car");
}

const game hills_game = {
    .name = "hills",
    .keys = "Right drives  Left brakes  In the air they pitch the car",
    .size = sizeof(hills),
    .units_per_meter = 1,
    .gravity = {0, -10},
    .sky = 0x3B6EA5,
    .soil = 0x4A3828,
    .demo_ticks = 6000,
    .build = build,
    .tick = tick,
    .bot = bot,
    .describe = describe,
    .judge = judge,
};
