// A game is played twice, side by side: once plainly, and once in a way that must not matter.
#define _POSIX_C_SOURCE 200809L
#include "rollback.h"
#include "seal.h"

#include <stdlib.h>

enum {
    TICKS = 150,
    LONG_TICKS = 400,
    // The streams of dice. Those of a tick's edits follow.
    TICK_STREAM = 10,
    INTERRUPTION_STREAM,
    QUERY_STREAM,
    EDIT_STREAM
};

static sw_world *make_empty_world(game game)
{
    sw_world *world = make_default_world(game.meter, .settings = settings_for(game));
    judge_contacts(world);
    return world;
}

static sw_world *start_game(game game)
{
    sw_world *world = make_empty_world(game);
    build_scenery(world, game);
    build_actors(world, game);
    return world;
}

// A tick is its edits, then the steering, and then the step.
static uint32_t call_count(game game, uint32_t tick)
{
    dice it = dice_for(game, tick, TICK_STREAM);
    return roll_edit_count(&it, tick) + 2;
}

static sw_result make_call(sw_world *world, game game, uint32_t tick, uint32_t call)
{
    dice it = dice_for(game, tick, EDIT_STREAM + call);
    uint32_t left = call_count(game, tick) - call;
    if (left == 2) {
        steer(world, &it, tick);
        return SW_OK;
    }
    return left == 1 ? sw_world_step(world, roll_dt(&it)) : edit_world(world, &it);
}

typedef struct run {
    game game;
    sw_world *plain, *other;
    sw_world *spare; ///< It takes turns with `other`.
} run;

/// What is done to `other` before a call.
typedef void interruption_fn(run *it, dice *rolls, bool before_step);

static void play_tick(run *it, uint32_t tick, interruption_fn *interrupt)
{
    dice rolls = dice_for(it->game, tick, INTERRUPTION_STREAM);
    uint32_t count = call_count(it->game, tick);
    for (uint32_t call = 0; call < count; call++) {
        interrupt(it, &rolls, call == count - 1);
        if (call < count - 1 && one_in(&rolls, 8)) {
            assert_no_difference(state_difference(it->plain, it->other), it->game, tick,
                                 "between calls");
        }
        sw_result wanted = make_call(it->plain, it->game, tick, call);
        bool same = make_call(it->other, it->game, tick, call) == wanted;
        assert_no_difference(same ? NULL : "results", it->game, tick, "in a call");
        if (call == count - 1) {
            must(wanted);
        }
    }
    const char *when = "after the step";
    assert_no_difference(state_difference(it->plain, it->other), it->game, tick, when);
    assert_no_difference(report_difference(it->plain, it->other), it->game, tick, when);
    // Not in every tick, since a query brings the index up to date.
    if (one_in(&rolls, 4)) {
        dice queries = dice_for(it->game, tick, QUERY_STREAM);
        assert_no_difference(query_difference(it->plain, it->other, queries), it->game, tick, when);
    }
}

// A world that validates itself recomputes more after a restore, so the spare one does not.
static sw_world *make_unvalidated_world(game game)
{
    const char *setting = getenv("SWIVEL_VALIDATE");
    bool validates = setting && strcmp(setting, "0") != 0;
    setenv("SWIVEL_VALIDATE", "0", 1);
    sw_world *world = make_empty_world(game);
    setenv("SWIVEL_VALIDATE", validates ? "1" : "0", 1);
    return world;
}

static void play(game game, interruption_fn *interrupt)
{
    run it = {game, start_game(game), start_game(game), make_unvalidated_world(game)};
    for (uint32_t tick = 1; tick <= (game.is_long ? LONG_TICKS : TICKS); tick++) {
        play_tick(&it, tick, interrupt);
    }
    sw_world_destroy(it.plain);
    sw_world_destroy(it.other);
    sw_world_destroy(it.spare);
}

// A wrong prediction: a few calls of some other game, which end anywhere in a tick.
static void run_ahead(sw_world *world, dice *rolls)
{
    game wrong = rolls->game;
    wrong.seed = roll(rolls, UINT32_MAX);
    for (uint32_t left = 1 + roll(rolls, 12), tick = 0, call = 0; left > 0; left--) {
        make_call(world, wrong, tick, call++);
        if (call == call_count(wrong, tick)) {
            tick++;
            call = 0;
        }
    }
}

static void roll_back(run *it, dice *rolls, bool before_step)
{
    static char bytes[1 << 22];
    size_t size;
    if (!before_step && !one_in(rolls, 4)) {
        return;
    }
    must(sw_world_snapshot(it->other, bytes, sizeof bytes, &size));
    if (one_in(rolls, 8)) {
        run_ahead(it->other, rolls);
    }
    if (one_in(rolls, 4)) {
        sw_world *left = it->other;
        it->other = it->spare;
        it->spare = left;
    }
    // A new world has no room and no caches yet.
    if (one_in(rolls, 32)) {
        sw_world_destroy(it->other);
        it->other = make_empty_world(it->game);
    }
    must(sw_world_restore(it->other, bytes, size));
}

START_TEST(restoring_before_every_step_changes_nothing)
{
    play(game_of((uint32_t)_i), roll_back);
}
END_TEST

// ---- Any snapshot into any world. A restore keeps what it can of the one that it replaces. ----

enum {
    MOMENTS = 6,
    MOMENT_ROOM = 1 << 20
};

// A snapshot, and the call that comes next.
typedef struct moment {
    uint32_t tick, call;
    size_t size;
    unsigned char bytes[MOMENT_ROOM];
} moment;

// Its last bytes are missing, and only the provider can tell, which reads them after all else.
static void offer_a_short_snapshot(sw_world *world, const moment *from)
{
    static unsigned char forged[MOMENT_ROOM];
    memcpy(forged, from->bytes, from->size);
    seal(forged, from->size - 4);
    blob before = take_snapshot(world);
    ck_assert_int_eq(sw_world_restore(world, forged, from->size - 4), SW_ERR_FORMAT);
    blob after = take_snapshot(world);
    ck_assert(before.size == after.size && memcmp(before.data, after.data, after.size) == 0);
    free(before.data);
    free(after.data);
}

// Each allocation fails in turn, until the restore needs no more.
static void restore_with_little_memory(sw_world *world, test_heap *heap, const moment *from)
{
    uint64_t checksum = sw_world_checksum(world);
    for (long allowed = 0;; allowed += 1 + allowed / 4) {
        heap->fail_at = heap->calls + allowed + 1;
        sw_result result = sw_world_restore(world, from->bytes, from->size);
        heap->fail_at = 0;
        if (result == SW_OK) {
            return;
        }
        ck_assert_int_eq(result, SW_ERR_MEMORY);
        ck_assert_uint_eq(sw_world_checksum(world), checksum);
    }
}

// Both worlds make the next few calls. Most lines of play are the game's own, so that a world meets
// its own future; the others are wrong guesses.
static void play_on(run *it, dice *rolls, uint32_t *tick, uint32_t *call)
{
    game line = it->game;
    line.seed += one_in(rolls, 4);
    for (uint32_t left = roll(rolls, one_in(rolls, 2) ? 3 : 24); left > 0; left--) {
        if (*call >= call_count(line, *tick)) {
            ++*tick;
            *call = 0;
        }
        sw_result wanted = make_call(it->plain, line, *tick, *call);
        bool same = make_call(it->other, line, *tick, (*call)++) == wanted;
        const char *difference = same ? report_difference(it->plain, it->other) : "results";
        assert_no_difference(difference, it->game, *tick, "in a call");
    }
    const char *when = "after some calls";
    assert_no_difference(state_difference(it->plain, it->other), it->game, *tick, when);
    if (one_in(rolls, 3)) {
        assert_no_difference(query_difference(it->plain, it->other, *rolls), it->game, *tick, when);
    }
}

START_TEST(restoring_into_a_used_world_is_as_into_a_new_one)
{
    test_heap heap;
    run it = {.game = game_of((uint32_t)_i)};
    it.plain = start_game(it.game);
    it.other = make_default_world(it.game.meter, .settings = settings_for(it.game),
                                  .def.allocator = counted_by(&heap));
    judge_contacts(it.other);
    build_scenery(it.other, it.game);
    build_actors(it.other, it.game);
    moment *moments = calloc(MOMENTS, sizeof *moments);
    must(sw_world_reuse_snapshots(it.other, _i % 2 ? moments : NULL, MOMENTS * sizeof *moments));
    for (uint32_t round = 0, tick = 1, call = 0; round < TICKS; round++) {
        dice rolls = dice_for(it.game, round, INTERRUPTION_STREAM);
        moment *now = &moments[round % MOMENTS];
        must(sw_world_snapshot(it.other, now->bytes, MOMENT_ROOM, &now->size));
        now->tick = tick;
        now->call = call;
        const moment *then = &moments[roll(&rolls, round < MOMENTS ? round + 1 : MOMENTS)];
        if (one_in(&rolls, 4)) {
            offer_a_short_snapshot(it.other, then);
        } else if (one_in(&rolls, 2)) {
            restore_with_little_memory(it.other, &heap, then);
            sw_world_destroy(it.plain);
            it.plain = make_empty_world(it.game);
            must(sw_world_restore(it.plain, then->bytes, then->size));
            tick = then->tick;
            call = then->call;
        }
        play_on(&it, &rolls, &tick, &call);
    }
    free(moments);
    sw_world_destroy(it.plain);
    sw_world_destroy(it.other);
    ck_assert_int_eq(heap.bytes, 0);
}
END_TEST

// ---- Idle characters ----

// A character that has just been set is never taken for idle.
static void set_characters_again(run *it, dice *rolls, bool before_step)
{
    (void)rolls;
    body_list list = bodies_of(it->other);
    for (uint32_t i = 0; before_step && i < list.count; i++) {
        sw_character_def def = sw_character_def_default();
        if (sw_character_exists(it->other, list.ids[i]) &&
            !(body_def_of(it->other, list.ids[i]).flags & SW_BODY_DISABLED)) {
            must(sw_character_get(it->other, list.ids[i], &def));
            must(sw_character_set(it->other, list.ids[i], &def));
        }
    }
}

START_TEST(skipping_idle_characters_changes_nothing)
{
    play(game_of((uint32_t)_i), set_characters_again);
}
END_TEST

// The fault that the first release had: a hit box far away decided how a walker left a ledge.
START_TEST(a_far_trigger_does_not_decide_how_a_character_leaves_a_ledge)
{
    sw_world *worlds[2];
    sw_body_id hero = {0}, far = {0};
    for (int i = 0; i < 2; i++) {
        worlds[i] = make_world("grid", -10);
        add_body_with(worlds[i], SW_BODY_STATIC, 0, -0.25f, sw_box(2, 0.5f),
                      .shape.flags = SW_SHAPE_ONE_WAY);
        hero.bits = SW_PORTABLE(make_character(
            worlds[i], add_body(worlds[i], SW_BODY_KINEMATIC, (float)_i * 0.003f, 0.4f,
                                sw_capsule(sw_v2(0, -0.2f), sw_v2(0, 0.2f), 0.2f))));
        far.bits = SW_PORTABLE(add_body(worlds[i], SW_BODY_KINEMATIC, -20, 5, sw_circle(0.2f)));
    }
    for (uint32_t tick = 0; tick < 40; tick++) {
        must(sw_shape_destroy(
            worlds[1], add_shape(worlds[1], far, sw_circle(0.2f), .flags = SW_SHAPE_TRIGGER)));
        for (int i = 0; i < 2; i++) {
            must(sw_character_move(worlds[i], hero, sw_v2(0.06f, -0.1f), NULL, 0));
            must(sw_world_step(worlds[i], TICK));
        }
        ck_assert_pstr_eq(state_difference(worlds[0], worlds[1]), NULL);
    }
    sw_world_destroy(worlds[0]);
    sw_world_destroy(worlds[1]);
}
END_TEST

// ---- Scenes in which a result could follow an order or a cache that a restore loses ----

// Each edit has the step look at the pair again, and a restore lists edited bodies by id.
static void edit_two_touching_bodies(sw_world *world)
{
    sw_body_id ledge = add_body_with(world, SW_BODY_STATIC, 0, -0.5f, sw_box(4, 1),
                                     .shape.flags = SW_SHAPE_ONE_WAY);
    sw_body_id ball = add_body(world, SW_BODY_DYNAMIC, 1.5f, 5, sw_circle(0.25f));
    sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1));
    run_ticks(world, 5, 0);
    // The ball's enter shows whether the crate's exit came before the step or in it.
    must(sw_body_teleport(world, ball, sw_v2(1.5f, 0.25f), 0));
    must(sw_body_teleport(world, crate, sw_v2(0, 0.25f), 0));
    change_shape(world, first_shape(world, ledge), .geometry.a.x = 5);
}

// The newer joint has the lower id, and a restore lists a body's joints by id.
static void shoot_a_body_with_two_mounts(sw_world *world)
{
    sw_body_id post = add_body_with(world, SW_BODY_STATIC, 0, 0, NO_SHAPE, );
    sw_body_id door = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(0.1f, 2));
    sw_joint_id first = add_joint(world, SW_JOINT_WELD, post, door);
    add_joint(world, SW_JOINT_PRISMATIC, post, door);
    must(sw_joint_destroy(world, first));
    add_joint(world, SW_JOINT_WELD, post, door);
    add_body_with(world, SW_BODY_DYNAMIC, -1, 0, sw_circle(0.05f), .body.flags = SW_BODY_BULLET,
                  .body.velocity.x = 100);
}

// A plank strikes a row of sleeping bullets all at once. They were put in the query index one by
// one, and a restore builds it in one go.
static void strike_sleeping_bullets(sw_world *world)
{
    for (int i = 0; i < 24; i++) {
        add_body_with(world, SW_BODY_DYNAMIC, 0, (float)(i * 7 % 24) / 4, sw_circle(0.1f),
                      .body.flags = SW_BODY_BULLET, .body.gravity_scale = 0);
        (void)query_difference(world, world, dice_for(game_of(0), 0, 0));
    }
    run_ticks(world, 40, 0);
    add_body_with(world, SW_BODY_DYNAMIC, -1, 3, sw_box(0.1f, 8), .body.gravity_scale = 0,
                  .body.velocity.x = 120);
}

// The trigger lies beside the bullet's start and end, and not between them. After a restore the
// triggers test every body, and else only those whose path seems near.
static void bounce_a_bullet_through_a_trigger(sw_world *world)
{
    add_body_with(world, SW_BODY_STATIC, 2.5f, 0, sw_box(1, 4), .shape.material.restitution = 1);
    add_body_with(world, SW_BODY_STATIC, 1.5f, 0, sw_box(0.2f, 4), .shape.flags = SW_SHAPE_TRIGGER);
    sw_body_id bullet =
        add_body_with(world, SW_BODY_DYNAMIC, 0, 0, sw_circle(0.05f), .body.flags = SW_BODY_BULLET);
    run_ticks(world, 1, 0);
    must(sw_body_set_velocity(world, bullet, sw_v2(240, 0)));
}

static void (*const scenes[])(sw_world *) = {edit_two_touching_bodies, shoot_a_body_with_two_mounts,
                                             strike_sleeping_bullets,
                                             bounce_a_bullet_through_a_trigger};

START_TEST(no_result_follows_what_a_restore_loses)
{
    sw_world *worlds[2];
    for (int i = 0; i < 2; i++) {
        worlds[i] = make_world("grid", -10);
        scenes[_i](worlds[i]);
    }
    blob snapshot = take_snapshot(worlds[1]);
    must(sw_world_restore(worlds[1], snapshot.data, snapshot.size));
    for (int i = 0; i < 2; i++) {
        run_ticks(worlds[i], 1, 0);
    }
    ck_assert_pstr_eq(report_difference(worlds[0], worlds[1]), NULL);
    ck_assert_pstr_eq(state_difference(worlds[0], worlds[1]), NULL);
    free(snapshot.data);
    sw_world_destroy(worlds[0]);
    sw_world_destroy(worlds[1]);
}
END_TEST

void add_world_games(TCase *tcase, int first_seed, int end_seed)
{
    tcase_add_loop_test(tcase, a_far_trigger_does_not_decide_how_a_character_leaves_a_ledge, 0, 20);
    tcase_add_loop_test(tcase, no_result_follows_what_a_restore_loses, 0,
                        sizeof scenes / sizeof *scenes);
    tcase_add_loop_test(tcase, restoring_before_every_step_changes_nothing, first_seed, end_seed);
    tcase_add_loop_test(tcase, skipping_idle_characters_changes_nothing, first_seed, end_seed);
}

void add_travel_games(TCase *tcase, int first_seed, int end_seed)
{
    tcase_add_loop_test(tcase, restoring_into_a_used_world_is_as_into_a_new_one, first_seed,
                        end_seed);
}
