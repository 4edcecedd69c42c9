// A slingshot, in metres with Y up: stone on wood, glass that shatters, damage, a bomb and a pond.
#include "arcade.h"

#include <stdio.h>

#define SLING sw_v2(0, 2.5f)
#define LONGEST_PULL 2.0f
#define SPEED_PER_PULL 12.0f // In m/s for each metre.
#define BIRD_RADIUS 0.4f
#define PIG_RADIUS 0.45f
#define SHATTER_SPEED 7.0f // Of approach.
#define GLASS_TOLL 0.2f    // The share of that speed that the glass takes.
#define HARMLESS_SPEED 2.5f
#define BLAST_RADIUS 2.0f
#define BLAST_FALLOFF 3.0f
#define WATER_LEVEL (-0.3f)

enum {
    BIRDS = 6,
    MAX_BLOCKS = 48,
    MAX_PUFFS = 8,
    PUFF_TICKS = 30,
    PREVIEW_STEPS = 240,
    TURN_TICKS = 360, ///< A bird's turn ends then, if things have not come to rest before.
    STONE_LAYER = 1,
    RAFT = 14, ///< Its index in the level.
};

typedef enum stuff {
    WOOD,
    STONE,
    GLASS,
    PIG,
    BOMB
} stuff;

static const struct {
    uint32_t color;
    float density;
    float health; ///< In m/s of impacts, beyond the harmless speed of each.
} stuffs[] = {
    [WOOD] = {0xC98F4E, 50, 14}, [STONE] = {0x8D939E, 240, 40}, [GLASS] = {0x50BFEFFF, 60, 4},
    [PIG] = {0x7BD152, 40, 3},   [BOMB] = {0xD8402F, 50, 2},
};

// A pig's size is not used.
static const struct plan {
    stuff made_of;
    sw_vec2 at, size;
} level[] = {
    // A greenhouse, whose roof lies loose on static windows.
    {GLASS, {19, 1.6f}, {0.12f, 3.2f}},
    {GLASS, {22, 1.6f}, {0.12f, 3.2f}},
    {GLASS, {20.5f, 3.26f}, {3.12f, 0.12f}},
    {PIG, {20.5f, PIG_RADIUS}, {0, 0}},
    // A tower, whose wooden posts carry slabs of many times their weight.
    {WOOD, {25, 1.25f}, {0.3f, 2.5f}},
    {WOOD, {28, 1.25f}, {0.3f, 2.5f}},
    {STONE, {26.5f, 2.8f}, {4, 0.6f}},
    {WOOD, {25.4f, 4.1f}, {0.3f, 2}},
    {WOOD, {27.6f, 4.1f}, {0.3f, 2}},
    {STONE, {26.5f, 5.35f}, {3, 0.5f}},
    {BOMB, {25.9f, 0.4f}, {0.8f, 0.8f}},
    {PIG, {27.1f, PIG_RADIUS}, {0, 0}},
    {PIG, {26.5f, 3.1f + PIG_RADIUS}, {0, 0}},
    {WOOD, {26.5f, 6}, {0.8f, 0.8f}},
    // A raft.
    [RAFT] = {WOOD, {35, -0.2f}, {4, 0.6f}},
    {WOOD, {33.6f, 0.5f}, {0.3f, 0.8f}},
    {WOOD, {36.4f, 0.5f}, {0.3f, 0.8f}},
    {PIG, {35, 0.1f + PIG_RADIUS}, {0, 0}},
};

/// A block's body has its index, plus one, as user data.
typedef struct block {
    sw_body_id body; ///< Zero once it has broken.
    stuff made_of;
    float health;
} block;

typedef struct puff {
    sw_vec2 at;
    uint32_t color, until;
    float size;
} puff;

typedef struct slingshot {
    sw_world *world;
    uint32_t ticks, turn_ticks, birds_used;
    block blocks[MAX_BLOCKS];
    puff puffs[MAX_PUFFS];
    uint32_t puff_count;
    sw_body_id pond, bird;
    bool is_pulled, is_flying;
    sw_pose preview[PREVIEW_STEPS];
    uint32_t preview_count;

    sw_vec2 bot_pull;
    // For the judge.
    uint32_t shattered, blasts, previewed_steps;
    float preview_error;
    float kept_speed; ///< The largest share that a bird still had after the step in which it met
                      ///< glass.
} slingshot;

// ---- Building ----

static sw_result add_block(slingshot *self, uint32_t index)
{
    const struct plan *plan = &level[index];
    const float corner = 0.04f;
    bool is_window = plan->made_of == GLASS && plan->size.y > plan->size.x;
    sw_body_def body =
        body_at(is_window ? SW_BODY_STATIC : SW_BODY_DYNAMIC, plan->at.x, plan->at.y);
    body.user_data = index + 1;
    // What stands on land waits for the first blow, and what is afloat finds its own level.
    body.flags = plan->at.x < 30 ? SW_BODY_START_ASLEEP : 0;
    sw_shape_def shape =
        painted(sw_rounded_box(plan->size.x - 2 * corner, plan->size.y - 2 * corner, corner),
                stuffs[plan->made_of].color);
    shape.material.density = stuffs[plan->made_of].density;
    shape.material.friction = 0.7f;
    if (plan->made_of == PIG) {
        shape.geometry = sw_circle(PIG_RADIUS);
        shape.rolling_resistance = 0.3f;
    } else if (plan->made_of == GLASS) {
        shape.geometry = sw_box(plan->size.x, plan->size.y);
        shape.flags = SW_SHAPE_PRE_SOLVE;
    } else if (plan->made_of == STONE) {
        shape.filter.layers = SW_LAYER(STONE_LAYER);
    }
    block *it = &self->blocks[index];
    *it = (block){.made_of = plan->made_of, .health = stuffs[plan->made_of].health};
    return add_body(self->world, body, shape, &it->body);
}

static sw_result add_land(slingshot *self)
{
    sw_world *world = self->world;
    // With Y up, ground runs from right to left.
    static const sw_vec2 ground[] = {{80, 30}, {46, 3},    {42, 0}, {40.5f, 0}, {39, -3},
                                     {32, -3}, {30.5f, 0}, {-6, 0}, {-10, 3},   {-40, 30}};
    static const sw_vec2 rock[] = {{-1.6f, 0}, {1.8f, 0},     {0, 0.4f},
                                   {1.1f, 1},  {-0.9f, 0.9f}, {0.2f, 1.4f}};
    static const sw_vec2 pond[] = {
        {30.65f, WATER_LEVEL}, {32, -3}, {39, -3}, {40.35f, WATER_LEVEL}};
    TRY(add_body(world, body_at(SW_BODY_STATIC, 11, 0.1f),
                 painted(sw_hull(rock, 6, 0.1f), 0x6B7280), NULL));
    TRY(add_body(world, body_at(SW_BODY_STATIC, 0, 0), painted(sw_chain(ground, 10), 0x69B34C),
                 NULL));
    sw_shape_def water = painted(sw_polygon(pond, 4), 0x603C9BE8);
    water.flags = SW_SHAPE_TRIGGER;
    TRY(add_body(world, body_at(SW_BODY_STATIC, 0, 0), water, &self->pond));
    sw_zone_def zone = sw_zone_def_default();
    zone.density = 130;
    zone.drag = 4;
    return sw_zone_set(world, self->pond, &zone);
}

// It is kinematic while the player aims.
static sw_result load_bird(slingshot *self)
{
    sw_body_def body = body_at(SW_BODY_KINEMATIC, SLING.x, SLING.y);
    body.flags = SW_BODY_BULLET;
    sw_shape_def shape = painted(sw_circle(BIRD_RADIUS), 0xF2C230);
    shape.material = (sw_material){.friction = 0.6f, .restitution = 0.25f, .density = 200};
    shape.rolling_resistance = 0.4f;
    self->is_flying = false;
    self->preview_count = self->turn_ticks = 0;
    return add_body(self->world, body, shape, &self->bird);
}

// Only a verdict: the glass breaks when the event of the veto comes.
static bool glass_holds(void *context, const sw_event *contact)
{
    (void)context;
    return contact->speed < SHATTER_SPEED;
}

static sw_result build(void *state, sw_world *world)
{
    slingshot *self = state;
    self->world = world;
    for (uint32_t i = 0; i < sizeof level / sizeof *level; i++) {
        TRY(add_block(self, i));
    }
    self->blocks[RAFT].health = INFINITY;
    TRY(add_land(self));
    TRY(sw_world_set_pre_solve(world, glass_holds, NULL));
    return load_bird(self);
}

// ---- Damage ----

static void hurt(slingshot *self, uint64_t body_data, float damage)
{
    if (body_data > 0 && damage > 0) {
        self->blocks[body_data - 1].health -= damage;
    }
}

static sw_result shatter(slingshot *self, const sw_event *veto)
{
    self->blocks[veto->body_data_a - 1].health = 0;
    self->shattered++;
    sw_body_state other = state_of(self->world, veto->body_b);
    if (other.mass == 0) {
        return SW_OK;
    }
    sw_vec2 velocity = other.velocity;
    if (veto->body_b.bits == self->bird.bits) {
        float kept = sw_v2_length(velocity) / sw_v2_length(veto->relative_velocity);
        self->kept_speed = fmaxf(self->kept_speed, kept);
    }
    return sw_body_set_velocity(
        self->world, veto->body_b,
        sw_v2_add(velocity, sw_v2_scale(veto->normal, GLASS_TOLL * veto->speed)));
}

static sw_result explode(slingshot *self, sw_vec2 at)
{
    sw_explosion blast = sw_explosion_default(at, BLAST_RADIUS, 900);
    blast.falloff = BLAST_FALLOFF;
    blast.shields = SW_LAYER(STONE_LAYER);
    sw_hit reached[MAX_BLOCKS];
    uint32_t count;
    TRY(sw_world_explode(self->world, &blast, SW_BUFFER(reached, MAX_BLOCKS), &count));
    for (uint32_t i = 0; i < count && i < MAX_BLOCKS; i++) {
        hurt(self, reached[i].body_data, 2 * (BLAST_RADIUS + BLAST_FALLOFF - reached[i].distance));
    }
    self->blasts++;
    return SW_OK;
}

static sw_result break_block(slingshot *self, block *it)
{
    sw_vec2 at = state_of(self->world, it->body).pose.position;
    self->puffs[self->puff_count++ % MAX_PUFFS] = (puff){
        at, stuffs[it->made_of].color, self->ticks + PUFF_TICKS, it->made_of == BOMB ? 4 : 1.5f};
    TRY(sw_body_destroy(self->world, it->body));
    it->body = (sw_body_id){0};
    return it->made_of == BOMB ? explode(self, at) : SW_OK;
}

// Pigs cannot swim for long.
static sw_result drown_pigs(slingshot *self)
{
    sw_event wet[MAX_BLOCKS];
    uint32_t count;
    TRY(sw_body_list_overlaps(self->world, self->pond, SW_BUFFER(wet, MAX_BLOCKS), &count));
    for (uint32_t i = 0; i < count && i < MAX_BLOCKS; i++) {
        uint64_t data = wet[i].body_data_b;
        hurt(self, data, data > 0 && self->blocks[data - 1].made_of == PIG ? 2 * TICK : 0);
    }
    return SW_OK;
}

static sw_result take_events(slingshot *self)
{
    sw_span events = sw_world_events(self->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_event *event = SW_AT(sw_event, events, i);
        // What is still rolling about may cut the previewed flight short.
        if (event->kind == SW_EVENT_COLLISION_ENTER &&
            (event->body_a.bits == self->bird.bits || event->body_b.bits == self->bird.bits)) {
            self->preview_count = 0;
        }
        if (event->kind == SW_EVENT_VETO) {
            TRY(shatter(self, event));
        } else if (event->kind == SW_EVENT_HIT) {
            hurt(self, event->body_data_a, event->speed - HARMLESS_SPEED);
            hurt(self, event->body_data_b, event->speed - HARMLESS_SPEED);
        }
    }
    for (block *it = self->blocks; it < self->blocks + MAX_BLOCKS; it++) {
        if (it->body.bits && it->health <= 0) {
            TRY(break_block(self, it));
        }
    }
    return SW_OK;
}

// ---- A turn ----

static const block *first_pig(const slingshot *self, uint32_t *count)
{
    const block *first = NULL;
    *count = 0;
    for (const block *it = self->blocks; it < self->blocks + MAX_BLOCKS; it++) {
        if (it->body.bits && it->made_of == PIG && ++*count == 1) {
            first = it;
        }
    }
    return first;
}

static sw_result preview(slingshot *self, sw_vec2 pull)
{
    TRY(sw_body_teleport(self->world, self->bird, sw_v2_add(SLING, pull), 0));
    return sw_body_predict(self->world, self->bird, sw_v2_scale(pull, -SPEED_PER_PULL), TICK,
                           SW_BUFFER(self->preview, PREVIEW_STEPS), &self->preview_count, NULL, 0);
}

static sw_result aim(slingshot *self, const input *keys)
{
    bool was_pulled = self->is_pulled;
    self->is_pulled = keys->action;
    if (keys->action) {
        return preview(self, sw_v2_limit(sw_v2_sub(keys->pointer, SLING), LONGEST_PULL));
    }
    if (!was_pulled) {
        return SW_OK;
    }
    sw_body_def bird = sw_body_def_default();
    TRY(sw_body_get(self->world, self->bird, &bird));
    bird.type = SW_BODY_DYNAMIC;
    bird.velocity = sw_v2_scale(sw_v2_sub(bird.position, SLING), -SPEED_PER_PULL);
    self->is_flying = true;
    self->turn_ticks = 0;
    self->birds_used++;
    return sw_body_set(self->world, self->bird, &bird);
}

static sw_result follow_bird(slingshot *self)
{
    // The preview's last pose is where the bird first touches something, partway through a step.
    if (self->turn_ticks < self->preview_count) {
        sw_vec2 at = state_of(self->world, self->bird).pose.position;
        float error = sw_v2_distance(at, self->preview[self->turn_ticks - 1].position);
        self->preview_error = fmaxf(self->preview_error, error);
        self->previewed_steps++;
    }
    if (self->turn_ticks < TURN_TICKS && sw_world_moved_bodies(self->world).count > 0) {
        return SW_OK;
    }
    TRY(sw_body_destroy(self->world, self->bird));
    self->bird = (sw_body_id){0};
    return self->birds_used < BIRDS ? load_bird(self) : SW_OK;
}

static sw_result tick(void *state, const input *keys)
{
    slingshot *self = state;
    if (!self->is_flying) {
        TRY(aim(self, keys));
    }
    TRY(sw_world_step(self->world, TICK));
    self->ticks++;
    self->turn_ticks++;
    TRY(drown_pigs(self));
    TRY(take_events(self));
    return self->is_flying && self->bird.bits ? follow_bird(self) : SW_OK;
}

// ---- The bot, the picture and the judge ----

// Of the throws at full strength and below, the one that lands nearest to the target.
static sw_vec2 best_pull(slingshot *self, sw_vec2 target)
{
    sw_vec2 best = {0, 0};
    float least = INFINITY;
    for (int i = 0; i < 240; i++) {
        float strength = LONGEST_PULL - 0.15f * (float)(i % 3);
        sw_vec2 pull = sw_v2_rotate(sw_v2(-strength, 0), sw_rot_from_angle(0.0055f * (float)i));
        if (preview(self, pull) == SW_OK && self->preview_count > 0) {
            float miss = sw_v2_distance(self->preview[self->preview_count - 1].position, target);
            best = miss < least ? pull : best;
            least = fminf(miss, least);
        }
    }
    return best;
}

static input bot(void *state)
{
    const uint32_t pulls_at = 30, lets_go_at = 75;
    slingshot *self = state;
    uint32_t pigs;
    const block *pig = first_pig(self, &pigs);
    if (self->is_flying || !pig || self->turn_ticks < pulls_at) {
        return (input){0};
    }
    if (!self->is_pulled) {
        sw_vec2 target = state_of(self->world, pig->body).pose.position;
        self->bot_pull = best_pull(self, beside(target, 0, PIG_RADIUS));
        self->turn_ticks = pulls_at;
    }
    return (input){.action = self->turn_ticks < lets_go_at,
                   .pointer = sw_v2_add(SLING, self->bot_pull)};
}

static void describe_puff(const slingshot *self, const puff *it, picture *out)
{
    float left = (float)(it->until - self->ticks) / PUFF_TICKS;
    for (int i = 0; i < 9; i++) {
        sw_vec2 at = sw_pose_to_world(sw_pose_make(it->at, 0.7f * (float)i),
                                      sw_v2(it->size * (1 - left * left), 0));
        add_mark(out, at, at, 0.15f * it->size * left, it->color);
    }
}

static void describe(const void *state, picture *out)
{
    const slingshot *self = state;
    uint32_t pigs;
    first_pig(self, &pigs);
    out->view = (sw_aabb){{-4, -4}, {42, 18}};
    (void)snprintf(out->status, sizeof out->status, "birds %u  pigs %u", BIRDS - self->birds_used,
                   pigs);
    out->banner = NULL;
    if (pigs == 0 || !self->bird.bits) {
        out->banner = pigs == 0 ? "Cleared!" : "Out of birds";
    }
    add_mark(out, sw_v2(SLING.x, 0), beside(SLING, 0, -BIRD_RADIUS), 0.12f, 0x7A4B24);
    if (self->is_pulled) {
        add_mark(out, SLING, state_of(self->world, self->bird).pose.position, 0.05f, 0x3A2414);
    }
    for (uint32_t i = 3; i < self->preview_count; i += 4) {
        add_mark(out, self->preview[i].position, self->preview[i].position, 0.07f,
                 self->is_flying ? 0xB0FFFFFF : 0xFFFFFF);
    }
    for (const puff *it = self->puffs; it < self->puffs + MAX_PUFFS; it++) {
        if (it->until > self->ticks) {
            describe_puff(self, it, out);
        }
    }
}

static sw_result judge(const void *state)
{
    const slingshot *self = state;
    uint32_t pigs;
    first_pig(self, &pigs);
    sw_body_state raft = state_of(self->world, self->blocks[RAFT].body);
    printf(
        "birds=%u pigs=%u shattered=%u blasts=%u kept_speed=%.2f preview_error=%.4f raft_y=%.2f\n",
        self->birds_used, pigs, self->shattered, self->blasts, (double)self->kept_speed,
        (double)self->preview_error, (double)raft.pose.position.y);
    TRY(require(pigs == 0, "every pig gone"));
    TRY(require(self->shattered > 0 && self->kept_speed > 0.95f, "a bird to fly on through glass"));
    TRY(require(self->previewed_steps > 100 && self->preview_error < 0.01f,
                "each flight to follow its preview"));
    return require(raft.mass > 0 && fabsf(raft.pose.position.y - WATER_LEVEL) < 1,
                   "the raft afloat");
}

const game slingshot_game = {
    .name = "slingshot",
    .keys = "Drag the bird back with the mouse, and let go",
    .size = sizeof(slingshot),
    .units_per_meter = 1,
    .gravity = {0, -10},
    .sky = 0x274A73,
    .soil = 0x4A3828,
    .demo_ticks = 3000,
    .build = build,
    .tick = tick,
    .bot = bot,
    .describe = describe,
    .judge = judge,
};
