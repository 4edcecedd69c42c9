#include "tilemap/checksum.h"

#include "schema/fields.h"
#include "tilemap/cells.h"

static uint64_t hash_definition(const swi_tilemap *map)
{
    uint64_t hash = swi_schema_mix(swi_mix(swi_seed("tmap"), map->body), &swi_tilemap_schema,
                                   SWI_IN_RECORD, &map->def);
    for (uint32_t i = 0; i < map->kinds.count; i++) {
        const swi_kind *kind = &map->kinds.items[i];
        hash = swi_mix_bytes(swi_mix(hash, kind->shape), map->given_bytes.items + kind->given.first,
                             kind->given.count);
    }
    return hash;
}

uint64_t swi_tilemaps_digest(const sw_world *world)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < swi_tilemap_count(world); i++) {
        sum += hash_definition(&world->tilemaps->maps.items[i]);
    }
    return sum;
}

uint64_t swi_tilemaps_checksum(const sw_world *world)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < swi_tilemap_count(world); i++) {
        const swi_tilemap *map = &world->tilemaps->maps.items[i];
        sum += swi_mix(swi_mix(swi_seed("cell"), map->body), map->cells_hash);
    }
    return sum;
}
