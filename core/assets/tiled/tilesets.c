// Tilesets and their tiles.
#include "assets/tiled/reader.h"

#include <stdlib.h>
#include <string.h>

enum {
    UNKNOWN_SPAN = 1 << 20 // Old files do not say how many tiles they have.
};

static uint32_t read_tile_id(const swi_node *node)
{
    if (!node->json.key) {
        swi_node_need(node, "id");
        return (uint32_t)swi_node_integer(node, "id", 0, 0, SW_TILED_GID_MASK);
    }
    // Before Tiled 1.2, JSON keyed tiles by their id.
    const char *key = node->json.key;
    size_t digits = strspn(key, "0123456789");
    if (digits == 0 || digits > 8 || key[digits]) {
        swi_node_fail(node, NULL, SW_ERR_FORMAT, "the key must be a tile's id");
        return 0;
    }
    return (uint32_t)strtoul(key, NULL, 10);
}

static void read_tile(swi_tiled_reader *reader, const swi_node *node, sw_tiled_tile *tile)
{
    swi_node image = swi_node_child(node, "image");
    tile->size = node->xml ? swi_tiled_size(&image, "width", "height", tile->size)
                           : swi_tiled_size(node, "imagewidth", "imageheight", tile->size);
    tile->size = swi_tiled_size(node, "width", "height", tile->size);
    tile->class_name = swi_tiled_string(reader, node, "type", "");
    tile->class_name = swi_tiled_string(reader, node, "class", tile->class_name);
    tile->properties = swi_read_properties(reader, node, "properties", tile->properties);
    swi_node shapes = swi_node_child(node, "objectgroup");
    tile->objects = swi_read_objects(reader, &shapes, false);
}

static int compare_tiles(const void *a, const void *b)
{
    uint32_t first = ((const sw_tiled_tile *)a)->id;
    uint32_t second = ((const sw_tiled_tile *)b)->id;
    return (first > second) - (first < second);
}

static sw_tiled_tile plain_tile(uint32_t id, sw_vec2 size)
{
    return (sw_tiled_tile){
        "", {NULL, 0, sizeof(sw_tiled_object)}, {NULL, 0, sizeof(sw_tiled_property)}, size, id, 0};
}

static sw_span read_tiles(swi_tiled_reader *reader, const swi_node *node, sw_vec2 size)
{
    swi_items items;
    swi_items old_properties; // Before Tiled 1.2, JSON kept them apart from the tiles.
    swi_items_begin(&items, node, "tiles", "tile");
    swi_items_begin(&old_properties, node, "tileproperties", "");
    sw_tiled_tile *tiles =
        swi_tiled_keep(reader, node, items.count + old_properties.count, sizeof *tiles);
    size_t count = 0;
    if (!tiles) {
        return SW_SPAN(tiles, 0);
    }
    while (swi_items_next(&items)) {
        tiles[count] = plain_tile(read_tile_id(&items.item), size);
        read_tile(reader, &items.item, &tiles[count++]);
    }
    qsort(tiles, count, sizeof *tiles, compare_tiles);

    while (json_is_object(old_properties.list.value) && swi_items_next(&old_properties)) {
        sw_tiled_tile added = plain_tile(read_tile_id(&old_properties.item), size);
        sw_tiled_tile *tile = bsearch(&added, tiles, items.taken, sizeof *tiles, compare_tiles);
        if (!tile) {
            tile = &tiles[count++];
            *tile = added;
        }
        tile->properties = swi_read_properties(reader, &(swi_node){old_properties.list, NULL},
                                               old_properties.item.json.key, tile->properties);
    }
    qsort(tiles, count, sizeof *tiles, compare_tiles);
    for (size_t i = 1; i < count; i++) {
        if (tiles[i].id == tiles[i - 1].id) {
            swi_node_fail(node, NULL, SW_ERR_FORMAT, "tile %u is there twice; keep only one",
                          tiles[i].id);
        }
    }
    return SW_SPAN(tiles, count);
}

static sw_vec2 read_anchor(const swi_node *node, uint32_t orientation)
{
    enum {
        BOTTOM_LEFT = 6,
        BOTTOM = 7,
        UNSPECIFIED = 9
    };
    uint32_t choice = swi_node_choice(
        node, "objectalignment", UNSPECIFIED,
        "topleft top topright left center right bottomleft bottom bottomright unspecified");
    if (choice == UNSPECIFIED) {
        choice = orientation == SW_TILED_ISOMETRIC ? BOTTOM : BOTTOM_LEFT;
    }
    uint32_t row = choice / 3;
    return sw_v2((float)(choice % 3) / 2, (float)row / 2);
}

static void read_drawing(const swi_node *node, const sw_tiled_map *map, sw_tiled_tileset *out)
{
    swi_node offset = swi_node_child(node, "tileoffset");
    swi_node grid = swi_node_child(node, "grid");
    out->tile_size = swi_tiled_size(node, "tilewidth", "tileheight", map->cell_size);
    out->offset = swi_tiled_place(&offset, "x", "y", sw_v2(0, 0));
    out->grid_size = swi_tiled_size(&grid, "width", "height", out->tile_size);
    out->anchor = read_anchor(node, map->orientation);
    if (swi_node_choice(node, "tilerendersize", 0, "tile grid")) {
        out->flags |= SW_TILED_FIT_GRID;
    }
    if (swi_node_choice(node, "fillmode", 0, "stretch preserve-aspect-fit")) {
        out->flags |= SW_TILED_KEEP_ASPECT;
    }
    if (swi_node_choice(&grid, "orientation", 0, "orthogonal isometric") && out->grid_size.y > 0) {
        out->flags |= SW_TILED_ISOMETRIC_SHAPES;
    }
}

swi_linked *swi_read_tileset(swi_tiled_reader *reader, const swi_node *node, swi_tileset *out)
{
    // A path that starts so is one of the editor's built-in tilesets, which have no shapes.
    const char *source = swi_node_text(node, "source", "");
    if (*source && strncmp(source, ":/", 2) != 0) {
        swi_linked *linked = swi_follow(reader, node, "source", false);
        *out = linked ? linked->tileset : (swi_tileset){0};
        out->data.first_gid = 0;
        return linked;
    }
    *out = (swi_tileset){0};
    sw_tiled_tileset *data = &out->data;
    if (!*source && !swi_node_has(node, "name") && !swi_node_has(node, "firstgid")) {
        swi_node_need(node, "tilewidth");
    }
    data->name = swi_tiled_string(reader, node, "name", "");
    data->class_name = swi_tiled_string(reader, node, "class", "");
    read_drawing(node, &reader->result->map, data);
    data->properties = swi_read_properties(reader, node, "properties", data->properties);
    data->tiles = read_tiles(reader, node, data->tile_size);

    out->span = (uint32_t)swi_node_integer(node, "tilecount", UNKNOWN_SPAN, 0, SW_TILED_GID_MASK);
    if (data->tiles.count) {
        uint32_t last = SW_AT(sw_tiled_tile, data->tiles, data->tiles.count - 1)->id;
        out->span = last >= out->span ? last + 1 : out->span;
    }
    return NULL;
}

void swi_place_tileset(swi_tiled_reader *reader, const swi_node *node, swi_tileset *tileset)
{
    sw_span *placed = &reader->result->map.tilesets;
    if (tileset->data.first_gid == 0) {
        tileset->data.first_gid = reader->free_gid;
    }
    if (placed->count == reader->tileset_capacity) {
        uint32_t capacity = 2 * placed->count + 4;
        sw_tiled_tileset *more = swi_tiled_keep(reader, node, capacity, sizeof *more);
        if (!more) {
            return;
        }
        for (uint32_t i = 0; i < placed->count; i++) {
            more[i] = reader->tilesets[i];
        }
        reader->tilesets = more;
        reader->tileset_capacity = capacity;
    }
    reader->tilesets[placed->count] = tileset->data;
    *placed = SW_SPAN(reader->tilesets, placed->count + 1);

    uint32_t end = tileset->data.first_gid + (tileset->span ? tileset->span : 1);
    end = end > SW_TILED_GID_MASK ? SW_TILED_GID_MASK + 1 : end;
    reader->free_gid = end > reader->free_gid ? end : reader->free_gid;
}
