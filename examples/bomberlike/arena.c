// The map. The usual one is built into the program, which therefore runs from anywhere.
#include "game.h"

#include <string.h>

static const unsigned char built_in[] = {
#include "arena.inc"
};

static sw_result read_built_in(void *context, const char *path, const void **data, size_t *size)
{
    (void)context;
    (void)path;
    *data = built_in;
    *size = sizeof built_in;
    return SW_OK;
}

static bool fits_the_game(const sw_text_map_info *info)
{
    int spawns = 0;
    for (uint32_t i = 0; i < info->markers.count; i++) {
        spawns += strcmp(SW_AT(sw_marker, info->markers, i)->name, "spawn") == 0;
    }
    return spawns == PLAYERS && info->columns <= MAX_SIDE && info->rows <= MAX_SIDE &&
           info->cell_size.x == TILE && info->cell_size.y == TILE && info->position.x == 0 &&
           info->position.y == 0;
}

sw_result arena_load(arena *out, const char *path)
{
    sw_load_def def = sw_load_def_default();
    def.read = path ? NULL : read_built_in;
    path = path ? path : "arena.json";
    TRY(sw_text_map_load(path, NULL, &def, &out->map));
    TRY(sw_text_map_get_info(out->map, &out->info, sizeof out->info));
    if (!fits_the_game(&out->info)) {
        return sw_fail(SW_ERR_INVALID,
                       "%s: a map needs %d \"spawn\" markers, a cellSize of [%g, %g], no position, "
                       "and at most %d cells a side",
                       path, PLAYERS, (double)TILE, (double)TILE, MAX_SIDE);
    }
    return SW_OK;
}

static int32_t line_at(float coordinate)
{
    return (int32_t)(coordinate / TILE) - (coordinate < 0);
}

sw_cell cell_at(sw_vec2 position)
{
    return (sw_cell){line_at(position.x), line_at(position.y)};
}

sw_vec2 center_of(sw_cell cell)
{
    return sw_v2(((float)cell.column + 0.5f) * TILE, ((float)cell.row + 0.5f) * TILE);
}
