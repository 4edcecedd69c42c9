// The parts of a map that may name another file: tilesets, objects and templates.
//
// They share one source file because the format is recursive: a tileset's tiles have collision
// objects, an object may start from a template, and a template may name a tileset or another
// template.
#include "assets/tiled/reader.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_FILE_DEPTH = 8,          // Of files that name files. It bounds the recursion.
    UNKNOWN_TILE_COUNT = 1 << 20 // Old files do not say; this is more than any real tileset has.
};

static void read_template(swi_tiled_reader *reader, const swi_node *root, swi_linked_file *linked);

// ---- Linked files ----

static sw_result read_linked(swi_tiled_reader *reader, swi_linked_file *linked)
{
    swi_source source;
    const char *kind = linked->is_template ? "template" : "tileset";
    swi_node root = swi_source_open(&source, &reader->load, linked->path, kind);
    linked->is_open = true;
    reader->depth++;
    if (linked->is_template) {
        read_template(reader, &root, linked);
    } else {
        swi_read_tileset(reader, &root, &linked->tileset);
    }
    reader->depth--;
    linked->is_open = false;
    return swi_source_close(&source);
}

static sw_result follow_path(swi_tiled_reader *reader, const char *path, bool is_template,
                             swi_linked_file **out)
{
    swi_linked_file *linked = reader->linked;
    while (linked && strcmp(linked->path, path) != 0) {
        linked = linked->next;
    }
    if ((linked && linked->is_open) || strcmp(path, reader->result->map.path) == 0) {
        return sw_fail(SW_ERR_FORMAT, "%s leads back to itself; break the cycle", path);
    }
    if (linked) {
        *out = linked;
        return linked->is_template == is_template
                   ? SW_OK
                   : sw_fail(SW_ERR_FORMAT, "%s is named as both a tileset and a template", path);
    }
    if (reader->depth == MAX_FILE_DEPTH) {
        return sw_fail(SW_ERR_LIMIT, "files name each other more than %d deep; name %s directly",
                       MAX_FILE_DEPTH, path);
    }
    linked = swi_arena_allocate(&reader->scratch, 1, sizeof *linked);
    const char *kept = linked ? swi_arena_text(&reader->result->arena, path) : NULL;
    if (!kept) {
        return SW_ERR_MEMORY;
    }
    *linked = (swi_linked_file){.next = reader->linked, .path = kept, .is_template = is_template};
    *out = reader->linked = linked;
    return read_linked(reader, linked);
}

/// The file that a field names, read if it is new. NULL after a failure.
static swi_linked_file *follow_field(swi_tiled_reader *reader, const swi_node *node,
                                     const char *field, bool is_template)
{
    const char *name = swi_node_text(node, field, "");
    const char *path = "";
    swi_linked_file *linked = NULL;
    if (swi_node_ok(node) &&
        swi_node_try(node, field,
                     swi_path_beside(&reader->scratch, swi_node_path(node), name, &path))) {
        swi_node_try(node, field, follow_path(reader, path, is_template, &linked));
    }
    return swi_node_ok(node) ? linked : NULL;
}

// ---- Objects and templates ----

static swi_linked_file *start_from_template(swi_tiled_reader *reader, const swi_node *node,
                                            sw_tiled_object *object)
{
    bool has_one = *swi_node_text(node, "template", "") != '\0';
    swi_linked_file *linked = has_one ? follow_field(reader, node, "template", true) : NULL;
    *object = linked ? linked->object : swi_default_object;
    object->template_path = linked ? linked->path : "";
    return linked;
}

static uint32_t own_gid(const swi_node *node)
{
    return (uint32_t)swi_node_integer(node, "gid", 0, 0, UINT32_MAX);
}

static void read_template(swi_tiled_reader *reader, const swi_node *root, swi_linked_file *linked)
{
    swi_node node = swi_node_child(root, "object");
    if (!swi_node_given(&node)) {
        swi_node_fail(root, NULL, SW_ERR_FORMAT, "the template has no object");
        return;
    }
    const swi_linked_file *base = start_from_template(reader, &node, &linked->object);
    linked->tiles = base ? base->tiles : NULL;
    swi_read_object_fields(reader, &node, &linked->object);

    uint32_t gid = own_gid(&node);
    if (gid & SW_TILED_GID_MASK) {
        swi_node tileset = swi_node_child(root, "tileset");
        uint32_t first = (uint32_t)swi_node_integer(&tileset, "firstgid", 1, 1, SW_TILED_GID_MASK);
        if (!swi_node_has(&tileset, "source") || first > (gid & SW_TILED_GID_MASK)) {
            swi_node_fail(&node, "gid", SW_ERR_FORMAT,
                          "the template names no external tileset that holds tile %u",
                          gid & SW_TILED_GID_MASK);
            return;
        }
        linked->tiles = follow_field(reader, &tileset, "source", false);
        linked->object.gid = gid - (first - 1); // From 1, and with its flip bits kept.
    }
}

// Turns the gid of a template's tile, which counts within the template's tileset, into the map's.
// If the map does not list that tileset, it is added.
static uint32_t gid_in_map(swi_tiled_reader *reader, const swi_node *node,
                           const swi_linked_file *linked)
{
    swi_tileset *tileset = &linked->tiles->tileset;
    if (tileset->data.first_gid == 0) {
        swi_add_tileset(reader, node, tileset);
    }
    uint32_t gid = (linked->object.gid & SW_TILED_GID_MASK) + tileset->data.first_gid - 1;
    if (gid > SW_TILED_GID_MASK) {
        swi_node_fail(node, "template", SW_ERR_LIMIT, "its tile is past the last gid");
    }
    return gid | (linked->object.gid & ~SW_TILED_GID_MASK);
}

static void inherit_from_tile(const sw_tiled_map *map, sw_tiled_object *object)
{
    const sw_tiled_tileset *tileset = sw_tiled_find_tileset(map, object->gid);
    const sw_tiled_tile *tile = sw_tiled_find_tile(map, object->gid);
    sw_vec2 size = tile ? tile->size : tileset ? tileset->tile_size : map->cell_size;
    object->shape = SW_TILED_TILE;
    object->size.x = object->size.x != 0 ? object->size.x : size.x;
    object->size.y = object->size.y != 0 ? object->size.y : size.y;
    if (tile && !*object->class_name) {
        object->class_name = tile->class_name;
    }
}

static void read_object(swi_tiled_reader *reader, const swi_node *node, bool on_map,
                        sw_tiled_object *object)
{
    const swi_linked_file *linked = start_from_template(reader, node, object);
    swi_read_object_fields(reader, node, object);
    object->gid = on_map ? own_gid(node) : 0;
    if (on_map && object->gid == 0 && linked && linked->tiles) {
        object->gid = gid_in_map(reader, node, linked);
    }
    if (object->gid & SW_TILED_GID_MASK) {
        inherit_from_tile(&reader->result->map, object);
    }
}

sw_span swi_read_objects(swi_tiled_reader *reader, const swi_node *group, bool on_map)
{
    swi_items items = swi_items_of(group, "objects", "object");
    sw_tiled_object *objects =
        items.count ? swi_tiled_keep(reader, group, items.count, sizeof *objects) : NULL;
    while (objects && swi_items_next(&items)) {
        read_object(reader, &items.item, on_map, &objects[items.taken - 1]);
    }
    return SW_SPAN(objects, items.taken);
}

// ---- Tilesets ----

static uint32_t read_tile_id(const swi_node *node)
{
    if (!node->json.key) {
        swi_node_need(node, "id");
        return (uint32_t)swi_node_integer(node, "id", 0, 0, SW_TILED_GID_MASK);
    }
    // Before Tiled 1.2, JSON keyed tiles by their id.
    const char *key = node->json.key;
    size_t digits = strspn(key, "0123456789");
    // Eight digits are always within SW_TILED_GID_MASK.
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
    tile->class_name = swi_tiled_keep_field(reader, node, "type", "");
    tile->class_name = swi_tiled_keep_field(reader, node, "class", tile->class_name);
    swi_node shapes = swi_node_child(node, "objectgroup");
    // Before Tiled 1.1 the group of shapes could have properties. They are now the tile's, unless
    // it has its own of the same name.
    if (swi_node_given(&shapes)) {
        tile->properties = swi_read_properties(reader, &shapes, "properties", tile->properties);
    }
    tile->properties = swi_read_properties(reader, node, "properties", tile->properties);
    tile->objects = swi_read_objects(reader, &shapes, false);
}

static int compare_tiles(const void *a, const void *b)
{
    uint32_t first = ((const sw_tiled_tile *)a)->id;
    uint32_t second = ((const sw_tiled_tile *)b)->id;
    return (first > second) - (first < second);
}

static sw_tiled_tile default_tile(uint32_t id, sw_vec2 size)
{
    return (sw_tiled_tile){
        "", {NULL, 0, sizeof(sw_tiled_object)}, {NULL, 0, sizeof(sw_tiled_property)}, size, id, 0};
}

static sw_span read_tiles(swi_tiled_reader *reader, const swi_node *node, sw_vec2 size)
{
    swi_items items = swi_items_of(node, "tiles", "tile");
    // Before Tiled 1.2, JSON kept the properties apart from the tiles.
    swi_items old_properties = swi_items_of(node, "tileproperties", "");
    sw_tiled_tile *tiles =
        swi_tiled_keep(reader, node, items.count + old_properties.count, sizeof *tiles);
    size_t count = 0;
    if (!tiles) {
        return SW_SPAN(tiles, 0);
    }
    while (swi_items_next(&items)) {
        tiles[count] = default_tile(read_tile_id(&items.item), size);
        read_tile(reader, &items.item, &tiles[count++]);
    }
    qsort(tiles, count, sizeof *tiles, compare_tiles);

    while (json_is_object(old_properties.list.value) && swi_items_next(&old_properties)) {
        sw_tiled_tile added = default_tile(read_tile_id(&old_properties.item), size);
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

// Where a tile object's position lies in its image, from (0, 0) to (1, 1). The words are the cells
// of a 3 by 3 grid, row by row.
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
    out->offset = swi_tiled_position(&offset, "x", "y", sw_v2(0, 0));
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

swi_linked_file *swi_read_tileset(swi_tiled_reader *reader, const swi_node *node, swi_tileset *out)
{
    // A path that starts with ":/" is one of the editor's built-in tilesets, which have no shapes.
    const char *source = swi_node_text(node, "source", "");
    if (*source && strncmp(source, ":/", 2) != 0) {
        swi_linked_file *linked = follow_field(reader, node, "source", false);
        *out = linked ? linked->tileset : (swi_tileset){0};
        out->data.first_gid = 0;
        return linked;
    }
    *out = (swi_tileset){0};
    sw_tiled_tileset *data = &out->data;
    // Some other JSON file would otherwise pass as an empty tileset.
    if (!*source && !swi_node_has(node, "name") && !swi_node_has(node, "firstgid")) {
        swi_node_need(node, "tilewidth");
    }
    data->name = swi_tiled_keep_field(reader, node, "name", "");
    data->class_name = swi_tiled_keep_field(reader, node, "class", "");
    read_drawing(node, &reader->result->map, data);
    data->properties = swi_read_properties(reader, node, "properties", data->properties);
    data->tiles = read_tiles(reader, node, data->tile_size);

    out->gid_count =
        (uint32_t)swi_node_integer(node, "tilecount", UNKNOWN_TILE_COUNT, 0, SW_TILED_GID_MASK);
    if (data->tiles.count) {
        uint32_t last = SW_AT(sw_tiled_tile, data->tiles, data->tiles.count - 1)->id;
        out->gid_count = last >= out->gid_count ? last + 1 : out->gid_count;
    }
    return NULL;
}

void swi_add_tileset(swi_tiled_reader *reader, const swi_node *node, swi_tileset *tileset)
{
    swi_tiled *result = reader->result;
    if (tileset->data.first_gid == 0) {
        tileset->data.first_gid = reader->free_gid;
    }
    if (!swi_tiled_count_bytes(reader, node, sizeof tileset->data) ||
        !swi_node_try(node, NULL,
                      SWI_APPEND(&result->arena.heap, result->tilesets, tileset->data))) {
        return;
    }
    result->map.tilesets = SW_SPAN(result->tilesets.items, result->tilesets.count);

    uint32_t end = tileset->data.first_gid + (tileset->gid_count ? tileset->gid_count : 1);
    end = end > SW_TILED_GID_MASK ? SW_TILED_GID_MASK + 1 : end;
    reader->free_gid = end > reader->free_gid ? end : reader->free_gid;
}
