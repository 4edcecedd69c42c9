#include "character/checksum.h"

#include "character/table.h"
#include "schema/fields.h"

uint64_t swi_character_hash(const swi_character *character)
{
    // The members from `flags` to `load` are all 32-bit words.
    const size_t first = offsetof(swi_character, flags), end = offsetof(swi_character, sinking);
    // Whether it is dirty decides how a step is computed, and not the result.
    uint32_t status = character->status & ~(uint32_t)SWI_CHARACTER_DIRTY;
    uint64_t hash = swi_mix_pair(swi_seed("char"), character->body, status);
    hash = swi_schema_mix(hash, &swi_character_schema, SWI_IN_RECORD, &character->def);
    hash = swi_mix_words(hash, (const char *)character + first, end - first);
    for (uint32_t i = 0; i < character->hit_count; i++) {
        hash = swi_mix_words(hash, &character->hits[i], sizeof(swi_move_hit));
    }
    return swi_mix_words(hash, character->listed, character->listed_count * sizeof(swi_listed_hit));
}

// Characters take their turns in the order of the table, so that order counts.
uint64_t swi_characters_checksum(const sw_world *world)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < swi_character_count(world); i++) {
        hash = swi_mix(hash, swi_character_hash(&world->characters->all.items[i]));
    }
    return hash;
}
