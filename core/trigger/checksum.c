#include "trigger/checksum.h"

#include "base/mix.h"
#include "trigger/state.h"

uint64_t swi_triggers_checksum(const sw_world *world)
{
    const swi_triggers *state = world->triggers;
    if (!state) {
        return 0;
    }
    uint64_t sum = 0;
    for (uint32_t i = 0; i < state->overlaps.count; i++) {
        sum += swi_mix(swi_seed("over"), state->overlaps.items[i].key);
    }
    for (uint32_t i = 0; i < state->timers.count; i++) {
        const swi_timer *timer = &state->timers.items[i];
        if (!timer->is_stopped) {
            sum += swi_mix_words(swi_mix(swi_seed("time"), timer->shape), &timer->wait,
                                 sizeof timer->wait);
        }
    }
    return sum;
}
