// Other people's maps, against tables of known answers. SWIVEL_TEST_MAPS names their folder, which
// holds expected.tsv (a row for each tile layer) and objects.tsv (one for each object layer).
#include "files.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LINE_BYTES = 1024
};

static void append_group(char *row, const sw_tiled_layer *group)
{
    if (group->group) {
        append_group(row, group->group);
    }
    size_t used = strlen(row);
    snprintf(row + used, LINE_BYTES - used, "%s%s", group->group ? "/" : "", group->name);
}

static void describe_tiles(char *row, const sw_tiled_map *map, const sw_tiled_layer *layer)
{
    static const char *const orientations[] = {"orthogonal", "hexagonal", "isometric", "staggered"};
    int cells = 0, shaped = 0, flipped = 0;
    int bounds[4] = {INT32_MAX, INT32_MIN, INT32_MAX, INT32_MIN};
    for (uint32_t c = 0; c < layer->chunks.count; c++) {
        const sw_tiled_chunk *chunk = SW_AT(sw_tiled_chunk, layer->chunks, c);
        for (uint32_t i = 0; i < chunk->columns * chunk->rows; i++) {
            if (!(chunk->gids[i] & SW_TILED_GID_MASK)) {
                continue;
            }
            const sw_tiled_tile *tile = sw_tiled_find_tile(map, chunk->gids[i]);
            int at[2] = {chunk->first.column + (int)(i % chunk->columns),
                         chunk->first.row + (int)(i / chunk->columns)};
            for (int k = 0; k < 4; k++) {
                bounds[k] = (at[k / 2] > bounds[k]) == k % 2 ? at[k / 2] : bounds[k];
            }
            cells++;
            shaped += tile && tile->objects.count;
            flipped += chunk->gids[i] > SW_TILED_GID_MASK;
        }
    }
    row += sprintf(row, "%s\t%g\t%g\t%s\t%d", orientations[map->orientation], map->cell_size.x,
                   map->cell_size.y, layer->name, cells);
    for (int k = 0; k < 4; k++) {
        row += cells ? sprintf(row, "\t%d", bounds[k]) : sprintf(row, "\t-");
    }
    sprintf(row, "\t%d\t%d", shaped, flipped);
}

static void describe_objects(char *row, const sw_tiled_layer *layer)
{
    int counts[10] = {0};
    for (uint32_t i = 0; i < layer->objects.count; i++) {
        const sw_tiled_object *object = SW_AT(sw_tiled_object, layer->objects, i);
        counts[object->shape]++;
        counts[8] += object->rotation != 0;
        counts[9] += *object->template_path != '\0';
    }
    row += sprintf(row, "%s\t%u", layer->name, layer->objects.count);
    for (int i = 0; i < 10; i++) {
        row += sprintf(row, "\t%d", counts[i]);
    }
}

static void describe(char *row, const sw_tiled_map *map, const sw_tiled_layer *layer, int index)
{
    layer->type == SW_TILED_TILE_LAYER ? describe_tiles(row, map, layer)
                                       : describe_objects(row, layer);
    sprintf(row + strlen(row), "\t%d\t%s", index, layer->group ? "" : "-");
    if (layer->group) {
        append_group(row, layer->group);
    }
    sprintf(row + strlen(row), "\t%g\t%g\n", layer->offset.x, layer->offset.y);
}

static void pick_all(void *context, sw_tiled_item *item)
{
    (void)context;
    item->role = SW_TILED_SOLID;
}

static void build_everything(const sw_tiled_map *map)
{
    sw_world *world;
    sw_tiled_build_def def = sw_tiled_build_def_default();
    def.pick = pick_all;
    assert_ok(sw_world_create(NULL, &world));
    assert_ok(sw_tiled_build(map, world, &def, NULL));
    add_body(world, SW_BODY_DYNAMIC, 100, 100, sw_circle(10));
    run_ticks(world, 5, 0);
    sw_world_destroy(world);
}

// Lines have no inside, and a tile's own shapes may be lines.
static void pick_areas(void *context, sw_tiled_item *item)
{
    (void)context;
    const sw_tiled_object *object = item->object;
    bool has_inside = object && (object->shape == SW_TILED_POLYGON ||
                                 (object->size.x != 0 && object->size.y != 0));
    item->role = has_inside && object->shape != SW_TILED_POLYLINE &&
                         !(item->tile && item->tile->objects.count)
                     ? SW_TILED_AREA
                     : SW_TILED_NOTHING;
}

// An area covers what a solid from the same object does.
static void build_areas(const sw_tiled_map *map)
{
    sw_world *world;
    sw_tiled_level *areas, *solids;
    sw_tiled_build_def def = sw_tiled_build_def_default();
    assert_ok(sw_world_create(NULL, &world));
    def.pick = pick_areas;
    assert_ok(sw_tiled_build(map, world, &def, &areas));
    def.pick = pick_all;
    assert_ok(sw_tiled_build(map, world, &def, &solids));
    for (uint32_t i = 0, k = 0; i < areas->parts.count; i++) {
        const sw_tiled_part *area = SW_AT(sw_tiled_part, areas->parts, i);
        while (SW_AT(sw_tiled_part, solids->parts, k)->object != area->object) {
            k++;
        }
        sw_aabb a = area->bounds, b = SW_AT(sw_tiled_part, solids->parts, k)->bounds;
        // In pixels: a circle becomes a polygon, which lies a little inside it.
        float error = fmaxf(fmaxf(fabsf(a.min.x - b.min.x), fabsf(a.min.y - b.min.y)),
                            fmaxf(fabsf(a.max.x - b.max.x), fabsf(a.max.y - b.max.y)));
        ck_assert_msg(area->areas.count == 1 && error < 0.5f, "%s: object %u is off by %g",
                      map->path, area->object->id, error);
    }
    sw_tiled_level_destroy(areas);
    sw_tiled_level_destroy(solids);
    sw_world_destroy(world);
}

START_TEST(every_map_matches_its_table_and_builds)
{
    const char *folder = getenv("SWIVEL_TEST_MAPS");
    char path[2 * LINE_BYTES], line[LINE_BYTES], row[LINE_BYTES];
    snprintf(path, sizeof path, "%s/%s", folder,
             _i == SW_TILED_TILE_LAYER ? "expected.tsv" : "objects.tsv");
    FILE *table = fopen(path, "r");
    ck_assert_msg(table && fgets(line, sizeof line, table) && fgets(line, sizeof line, table), "%s",
                  path);
    for (bool more = true; more;) {
        snprintf(path, sizeof path, "%s/%.*s", folder, (int)strcspn(line, "\t"), line);
        sw_tiled_map *map;
        assert_ok(sw_tiled_load(path, NULL, &map));
        int index = 0;
        for (uint32_t i = 0; i < map->layers.count; i++) {
            if (layer_at(map, i)->type == (uint32_t)_i) {
                describe(row, map, layer_at(map, i), index++);
                ck_assert_msg(more && strcmp(row, strchr(line, '\t') + 1) == 0, "%s%s", line, row);
                more = fgets(line, sizeof line, table) != NULL;
            }
        }
        ck_assert_msg(index > 0, "%s", line);
        build_everything(map);
        build_areas(map);
        sw_tiled_destroy(map);
    }
    fclose(table);
}
END_TEST

void add_corpus_tests(Suite *suite)
{
    if (!getenv("SWIVEL_TEST_MAPS")) {
        puts("skipped: public maps, since SWIVEL_TEST_MAPS names no folder of them");
        fflush(stdout);
        return;
    }
    tcase_add_loop_test(add_case(suite, "corpus"), every_map_matches_its_table_and_builds,
                        SW_TILED_TILE_LAYER, SW_TILED_OBJECT_LAYER + 1);
}
