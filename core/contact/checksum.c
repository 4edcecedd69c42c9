#include "contact/checksum.h"

#include "base/mix.h"
#include "contact/table.h"

uint64_t swi_pairs_checksum(const sw_world *world)
{
    uint32_t count = world->pairs ? world->pairs->pairs.count : 0;
    uint64_t sum = 0;
    for (uint32_t id = 0; id < count; id++) {
        const swi_pair *pair = swi_pair_at(world, id);
        // A restore does not look into free slots, so a forged one may have any other flag.
        if ((pair->flags & SWI_ALIVE) && (pair->flags & SWI_PAIR_ENTERED)) {
            sum += swi_mix_words(swi_seed("pair"), pair->tie.bodies, sizeof pair->tie.bodies);
        }
    }
    return sum;
}

uint64_t swi_character_touches_hash(const sw_world *world, uint32_t body)
{
    uint64_t sum = 0;
    SWI_EACH_PAIR (world, body, pair) {
        SWI_EACH_TOUCH (world->pairs, pair, id) {
            const swi_touch *touch = &world->pairs->touches.items[id];
            if ((touch->flags & SWI_TOUCH_CHARACTER) && touch->pieces[0] == body) {
                sum += swi_mix_words(swi_seed("touc"), touch->shapes, sizeof touch->shapes);
            }
        }
    }
    return sum;
}
