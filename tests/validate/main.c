// The validator must catch damage to each module's state. No public call can do such damage, so
// this test alone reaches into the world.
#define _POSIX_C_SOURCE 200809L
#include "builder.h"
#include "playground.h"

#include "character/table.h"
#include "contact/table.h"
#include "query/index.h"
#include "tilemap/cells.h"
#include "trigger/state.h"
#include "world/ignores.h"
#include "world/push.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// The playground after it has settled, with a force waiting for the next step.
static sw_world *busy_world(void)
{
    sw_world *world = make_world("grid", -10);
    must(playground_build(world, 1, 20));
    sw_body_id crate = add_body(world, SW_BODY_DYNAMIC, -5, 1, sw_box(1, 1));
    run_ticks(world, 90, 0);
    must(sw_body_apply_torque(world, crate, 1));
    sw_hit hit;
    must(sw_query_ray(world, sw_ray_make(sw_v2(0, 9), sw_v2(0, -1), 20), NULL, &hit, sizeof hit));
    return world;
}

static uint32_t last_body(const sw_world *world)
{
    return swi_body_slot_count(world) - 1;
}

static uint32_t live_joint(const sw_world *world)
{
    uint32_t joint = 0;
    while (!(swi_joint_at(world, joint)->flags & SWI_ALIVE)) {
        joint++;
    }
    return joint;
}

// Damages the world in the way numbered `way`, and returns words that the message must hold.
static const char *damage(sw_world *world, int way)
{
    swi_tables *tables = &world->tables;
    switch (way) {
    case 0:
        world->dirty.sets[SWI_JOINTS_TO_SEND].marked.items[0] = 1;
        return "validate_dirty";
    case 1:
        world->matrix[5] &= ~SW_LAYER(6);
        return "validate_matrix(5)";
    case 2:
        tables->sleeper_count++;
        return "sleeper_count";
    case 3:
        must(sw_body_set_damping(world, swi_body_id(world, last_body(world)), 1, 0));
        tables->traits.items[last_body(world)].linear_damping = -1;
        return "linear_damping is -1";
    case 4:
        tables->motions.items[last_body(world)].pose.rotation.c = 2;
        return "swi_is_pose";
    case 5:
        tables->shapes.items[0].link.next = 0;
        return "swi_list_is_valid";
    case 6:
        tables->pieces.items[0].flags |= SWI_PIECE_NEW_MATERIAL;
        return "SWI_PIECES_TO_SEND";
    case 7:
        tables->shape_ids.free++;
        return "shape_ids";
    case 8:
        world->joints.all.items[live_joint(world)].tie.previous[1] = 0;
        return "validate_joints";
    case 9:
        world->ignores.all.items[live_joint(world)].joints++;
        return "validate_ignores";
    case 10:
        world->tilemaps->maps.items[0].chunks.items[0].filled++;
        return "chunk->filled";
    case 11:
        world->index->cached
            .items[tables->shapes.items[tables->bodies.items[last_body(world)].first_shape]
                       .first_piece]
            .body = 0;
        return "kept.body";
    case 12:
        world->pairs->entered_count++;
        return "entered_count";
    case 13:
        world->triggers->overlaps.items[0].key ^= 1;
        return "validate_triggers(0)";
    case 14:
        world->characters->all.items[0].body = 0;
        return "validate_characters(0)";
    default:
        tables->bodies.items[0].push = 0;
        return "validate_pushes(0)";
    }
}

enum {
    WAYS = 16
};

// Steps in a child process, and returns its status. `message` gets what it printed.
static int step_apart(sw_world *world, char *message, size_t capacity)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        _exit(sw_world_step(world, TICK));
    }
    close(ends[1]);
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ssize_t length = read(ends[0], message, capacity - 1);
    message[length > 0 ? length : 0] = 0;
    close(ends[0]);
    return status;
}

START_TEST(damage_stops_the_next_step_with_its_name)
{
    char message[2048];
    setenv("SWIVEL_VALIDATE", "1", 1);
    sw_world *world = busy_world();
    ck_assert_int_eq(step_apart(world, message, sizeof message), 0);
    const char *words = damage(world, _i);
    int status = step_apart(world, message, sizeof message);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    ck_assert_msg(strstr(message, "before a step") && strstr(message, words), "\"%s\" lacks \"%s\"",
                  message, words);
    sw_world_destroy(world);
}
END_TEST

START_TEST(nothing_is_validated_unless_asked)
{
    char message[2048];
    setenv("SWIVEL_VALIDATE", "0", 1);
    sw_world *world = busy_world();
    damage(world, 1);
    ck_assert_int_eq(step_apart(world, message, sizeof message), 0);
    sw_world_destroy(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("validate");
    TCase *tcase = add_case(suite, "validate");
    tcase_add_loop_test(tcase, damage_stops_the_next_step_with_its_name, 0, WAYS);
    tcase_add_test(tcase, nothing_is_validated_unless_asked);
    return suite;
}
