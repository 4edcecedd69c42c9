// Random calls on every provider. Whatever they are, a refusal changes nothing, enters and exits
// pair up, the world can be saved and loaded, and on grid a snapshot repeats what followed it.
#include "calls.h"

#include <stdlib.h>

enum {
    MOST_STEPS = 100,
    SNAPSHOT_ROOM = 4 << 20
};

typedef struct game {
    fuzz_caller caller;
    long open_pairs;
    int steps;
} game;

static void listen(void *context, sw_world *world, const sw_event *event)
{
    (void)world;
    game *self = context;
    self->open_pairs += (event->kind & (SW_EVENT_COLLISION_ENTER | SW_EVENT_TRIGGER_ENTER)) != 0;
    self->open_pairs -= (event->kind & (SW_EVENT_COLLISION_EXIT | SW_EVENT_TRIGGER_EXIT)) != 0;
    REQUIRE(self->open_pairs >= 0);
    if (event->kind & (SW_EVENT_HIT | SW_EVENT_TRIGGER_ENTER | SW_EVENT_JOINT_BROKEN)) {
        fuzz_call(&self->caller);
    }
}

static bool is_over_budget(sw_result result)
{
    return result == SW_ERR_LIMIT || result == SW_ERR_MEMORY;
}

static void step(game *self, uint32_t choice)
{
    static const float lengths[] = {1.0f / 60,  1.0f / 60, 1.0f / 60, 1.0f / 60,
                                    1.0f / 240, 1e-6f,     0.1f,      0.25f};
    for (uint32_t count = choice / 8 % 4 == 3 ? 12 : 1; count > 0 && self->steps++ < MOST_STEPS;
         count--) {
        sw_result result = sw_world_step(self->caller.world, lengths[choice % 8]);
        REQUIRE(result == SW_OK || is_over_budget(result));
    }
}

static void call(game *self)
{
    uint64_t before = sw_world_checksum(self->caller.world);
    sw_fail(SW_OK, "%s", "");
    sw_result result = fuzz_call(&self->caller);
    REQUIRE(result == SW_OK || is_over_budget(result) ||
            (sw_last_error()[0] && result != SW_ERR_PROVIDER &&
             sw_world_checksum(self->caller.world) == before));
}

static uint64_t play_a_little(game *self)
{
    call(self);
    step(self, 0);
    call(self);
    step(self, 0);
    return sw_world_checksum(self->caller.world);
}

static void roll_back(game *self)
{
    static uint8_t snapshot[SNAPSHOT_ROOM];
    size_t size;
    if (sw_world_snapshot(self->caller.world, snapshot, sizeof snapshot, &size) == SW_OK) {
        const game before = *self;
        uint64_t first = play_a_little(self);
        long open_pairs = self->open_pairs;
        REQUIRE(sw_world_restore(self->caller.world, snapshot, size) == SW_OK);
        *self = before;
        REQUIRE(play_a_little(self) == first && self->open_pairs == open_pairs);
    }
}

static void empty(game *self)
{
    sw_body_id body;
    uint32_t count;
    self->caller.size = 0;
    while (sw_world_list_bodies(self->caller.world, SW_BUFFER(&body, 1), &count) == SW_OK &&
           count > 0) {
        REQUIRE(sw_body_destroy(self->caller.world, body) == SW_OK);
    }
    REQUIRE(sw_world_step(self->caller.world, 1.0f / 60) == SW_OK && self->open_pairs == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    game self = {.caller = {.data = data, .size = size}};
    sw_world *world = self.caller.world = fuzz_world(fuzz_byte(&self.caller));
    REQUIRE(sw_world_listen(world, SW_EVENT_CHANGES, listen, &self, NULL) == SW_OK);
    while (self.caller.size > 0 && self.steps < MOST_STEPS) {
        uint32_t choice = fuzz_byte(&self.caller);
        if (choice < 200) {
            call(&self);
        } else if (choice < 244) {
            step(&self, choice);
        } else if (choice < 252) {
            roll_back(&self);
        } else {
            sw_result result = sw_world_switch(world, fuzz_provider(choice));
            REQUIRE(result == SW_OK || result == SW_ERR_UNSUPPORTED || is_over_budget(result));
        }
    }
    fuzz_inspect(world);
    empty(&self);
    sw_world_destroy(world);
    return 0;
}
