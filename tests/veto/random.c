// Random scenes, at two scales and several lengths of step.
#include "veto.h"

enum {
    BODIES = 16, ///< Each has its number from 1 as its user data. The odd ones are glass.
    SEEDS = 20
};

typedef struct referee {
    uint32_t seed;
    float veto_chance;
    bool allowed[BODIES + 1][BODIES + 1], vetoed[BODIES + 1][BODIES + 1]; ///< In this step.
} referee;

static bool toss(void *context, const sw_event *contact)
{
    referee *it = context;
    uint64_t a = contact->body_data_a, b = contact->body_data_b;
    bool vetoes = random_in(&it->seed, 0, 1) < it->veto_chance;
    if (vetoes) {
        it->vetoed[a][b] = true;
    } else {
        it->allowed[a][b] = it->allowed[b][a] = true;
    }
    return !vetoes;
}

static float meter_of(uint32_t seed)
{
    return seed % 2 ? 1 : 100;
}

static float dt_of(uint32_t seed)
{
    const float lengths[] = {TICK, TICK / 2, 2 * TICK};
    return lengths[seed % 3];
}

// Bodies of every type, thrown about in a ring of walls.
static sw_world *make_melee(const char *provider, uint32_t seed, referee *judge)
{
    float m = meter_of(seed);
    sw_world *world = make_default_world(m, .def.provider = provider);
    const sw_vec2 corners[] = {{-5 * m, 5 * m}, {5 * m, 5 * m}, {5 * m, -5 * m}, {-5 * m, -5 * m}};
    add_body(world, SW_BODY_STATIC, 0, 0, sw_loop(corners, 4));
    seed = seed * 0x9E3779B1U;
    for (int i = 0; i < BODIES; i++) {
        uint32_t type = i % 5 ? SW_BODY_DYNAMIC : SW_BODY_STATIC;
        float size = random_in(&seed, 0.2f, 1.2f) * m, fastest = i % 5 ? 50 * m : 0;
        sw_vec2 velocity;
        velocity.x = random_in(&seed, -1, 1) * fastest;
        velocity.y = random_in(&seed, -1, 1) * fastest;
        int column = i % 4, row = i / 4;
        add_body_with(world, type, (2 * (float)column - 3) * m, (2 * (float)row - 3) * m,
                      i % 3 ? sw_box(size, size / 3) : sw_circle(size / 2),
                      .body.user_data = (uint64_t)i + 1, .body.velocity = velocity,
                      .body.angle = (float)i, .body.flags |= i % 7 < 2 ? SW_BODY_BULLET : 0,
                      .shape.flags = i % 2 ? 0 : SW_SHAPE_PRE_SOLVE,
                      .shape.material.restitution = 0.7f);
    }
    must(sw_world_set_pre_solve(world, toss, judge));
    return world;
}

START_TEST(no_contact_of_glass_is_solved_without_leave)
{
    int solved = 0, vetoes = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        referee judge = {.seed = seed, .veto_chance = 0.3f};
        sw_world *world = make_melee(providers[_i], seed, &judge);
        for (int step = 0; step < 40; step++) {
            judge = (referee){.seed = judge.seed, .veto_chance = judge.veto_chance};
            must(sw_world_step(world, dt_of(seed)));
            sw_span events = sw_world_events(world);
            for (uint32_t i = 0; i < events.count; i++) {
                const sw_event *event = SW_AT(sw_event, events, i);
                uint64_t a = event->body_data_a, b = event->body_data_b;
                bool is_solved =
                    (event->kind & (SW_EVENT_COLLISION_ENTER | SW_EVENT_HIT)) && (a % 2 || b % 2);
                bool is_veto = event->kind == SW_EVENT_VETO;
                if ((is_solved && !judge.allowed[a][b]) || (is_veto && !judge.vetoed[a][b])) {
                    ck_abort_msg("seed %u, step %d: event %u of %d and %d has no verdict", seed,
                                 step, event->kind, (int)a, (int)b);
                }
                solved += is_solved;
                vetoes += is_veto;
            }
        }
        sw_world_destroy(world);
    }
    ck_assert(solved > 100 && vetoes > 100);
}
END_TEST

static bool allow(void *context, const sw_event *contact)
{
    (void)context, (void)contact;
    return true;
}

// A contact that the forecast missed would let the tower sink for a step.
START_TEST(tower_of_allowed_glass_stands_as_a_plain_one_does)
{
    for (uint32_t seed = 0; seed < 6; seed++) {
        float m = meter_of(seed), heights[2];
        for (int is_glass = 0; is_glass < 2; is_glass++) {
            sw_world *world = make_default_world(m, .def.provider = providers[_i]);
            must(sw_world_set_pre_solve(world, allow, NULL));
            uint32_t flags = is_glass ? SW_SHAPE_PRE_SOLVE : 0;
            sw_body_id map = add_map(world, sw_v2(0.3f * m, 0.3f * m));
            fill_cells(world, map, (sw_cell){-10, 0}, 20, 2,
                       add_tile_kind(world, map, .flags = flags));
            sw_body_id top = {0};
            for (int i = 0; i < 5; i++) {
                top = add_body_with(world, SW_BODY_DYNAMIC, 0, -(0.6f + 1.05f * (float)i) * m,
                                    sw_box(m, m), .shape.flags = flags);
            }
            for (int step = 0; step < 180; step++) {
                must(sw_world_step(world, dt_of(seed)));
            }
            heights[is_glass] = position_of(world, top).y / m;
            sw_world_destroy(world);
        }
        ck_assert_float_eq_tol(heights[1], heights[0], 0.015f);
    }
}
END_TEST

void add_random_tests(Suite *suite)
{
    TCase *random = add_case(suite, "random");
    add_provider_test(random, no_contact_of_glass_is_solved_without_leave);
    add_provider_test(random, tower_of_allowed_glass_stands_as_a_plain_one_does);
}
