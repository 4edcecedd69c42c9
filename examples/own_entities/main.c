// The world API under a game's own entities, with no Swivel ECS. The same three things join Swivel
// to flecs, EnTT or any other: a body's user data names its entity, the list of moved bodies says
// which positions to copy, and the events say what happened.
//
// Crates fall toward a floor with a gap in it. Those that go through burn in a trigger below.
//
//     own_entities [PROVIDER]
#include <swivel/swivel.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    CAPACITY = 32,
    CRATES = 7,
    TICKS = 240
};

typedef enum kind {
    NOTHING,
    FLOOR,
    FURNACE,
    CRATE
} kind;

/// The game's own storage. An entity is an index, and knows its body.
typedef struct entities {
    int count;
    kind kinds[CAPACITY];
    sw_body_id bodies[CAPACITY];
    sw_vec2 positions[CAPACITY];
    float hardest_hits[CAPACITY];
} entities;

static void check(sw_result result)
{
    if (result != SW_OK) {
        (void)fprintf(stderr, "own_entities: %s\n", sw_last_error());
        exit(EXIT_FAILURE);
    }
}

static void spawn(entities *game, sw_world *world, kind kind, sw_vec2 position, sw_vec2 size)
{
    int entity = game->count++;
    game->kinds[entity] = kind;
    game->positions[entity] = position;

    sw_body_def body = sw_body_def_default();
    body.type = kind == CRATE ? SW_BODY_DYNAMIC : SW_BODY_STATIC;
    body.flags = SW_BODY_FIXED_ROTATION;
    body.position = position;
    body.user_data = (uint64_t)entity;
    check(sw_body_create(world, &body, &game->bodies[entity]));

    sw_shape_def shape = sw_shape_def_default(sw_box(size.x, size.y));
    shape.flags = kind == FURNACE ? SW_SHAPE_TRIGGER : 0;
    check(sw_shape_create(world, game->bodies[entity], &shape, NULL));
}

// Sleepers are not in the list, so they cost the game nothing either. To draw between ticks, keep
// `previous` too.
static uint32_t copy_moved(entities *game, const sw_world *world)
{
    sw_span moved = sw_world_moved_bodies(world);
    for (uint32_t i = 0; i < moved.count; i++) {
        const sw_moved_body *body = SW_AT(sw_moved_body, moved, i);
        game->positions[body->user_data] = body->pose.position;
    }
    return moved.count;
}

static void note_hit(entities *game, uint64_t entity, float speed)
{
    if (speed > game->hardest_hits[entity]) {
        game->hardest_hits[entity] = speed;
    }
}

// The list stays as it is until the next step, so bodies can be destroyed while reading it.
static void react(entities *game, sw_world *world)
{
    sw_span events = sw_world_events(world);
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_event *event = SW_AT(sw_event, events, i);
        if (event->kind == SW_EVENT_HIT) {
            note_hit(game, event->body_data_a, event->speed);
            note_hit(game, event->body_data_b, event->speed);
        } else if (event->kind == SW_EVENT_TRIGGER_ENTER) {
            printf("crate %d burns\n", (int)event->body_data_b);
            game->kinds[event->body_data_b] = NOTHING;
            check(sw_body_destroy(world, game->bodies[event->body_data_b]));
        }
    }
}

int main(int argc, char **argv)
{
    // The default world is in pixels, with Y down.
    sw_world_def def = sw_world_def_default();
    def.provider = argc > 1 ? argv[1] : NULL;
    sw_world *world;
    check(sw_world_create(&def, &world));

    entities game = {0};
    for (int i = 0; i < CRATES; i++) {
        spawn(&game, world, CRATE, sw_v2(100 + 100 * (float)i, 30 * (float)i), sw_v2(40, 40));
    }
    spawn(&game, world, FLOOR, sw_v2(125, 420), sw_v2(250, 40));
    spawn(&game, world, FLOOR, sw_v2(675, 420), sw_v2(250, 40));
    spawn(&game, world, FURNACE, sw_v2(400, 600), sw_v2(800, 10));

    uint32_t copies = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        check(sw_world_step(world, 1.0f / 60));
        copies += copy_moved(&game, world);
        react(&game, world);
    }
    for (int entity = 0; entity < game.count; entity++) {
        if (game.kinds[entity] == CRATE) {
            printf("crate %d rests at (%.0f, %.0f) after landing at %.0f px/s\n", entity,
                   (double)game.positions[entity].x, (double)game.positions[entity].y,
                   (double)game.hardest_hits[entity]);
        }
    }
    printf("%u positions copied in %d ticks on %s\n", copies, TICKS, sw_world_provider(world));
    check(sw_world_destroy(world));
    return 0;
}
