// Objects, and the templates that they start from.
#include "assets/tiled/reader.h"

#include <string.h>

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

static const sw_tiled_object PLAIN_OBJECT = {
    .name = "",
    .class_name = "",
    .text = "",
    .template_path = "",
    .points = {NULL, 0, sizeof(sw_vec2)},
    .visible = 1,
};

static const char *scan_pixels(const char *text, float *out)
{
    double number;
    text = swi_scan_number(text, &number);
    if (!text || number < -SWI_TILED_MAX_PIXELS || number > SWI_TILED_MAX_PIXELS) {
        return NULL;
    }
    *out = (float)number;
    return text;
}

static sw_span read_xml_points(swi_tiled_reader *reader, const swi_node *node)
{
    const char *text = swi_node_text(node, "points", "");
    size_t room = 0;
    for (const char *comma = strchr(text, ','); comma; comma = strchr(comma + 1, ',')) {
        room++;
    }
    sw_vec2 *points = swi_tiled_keep(reader, node, room, sizeof *points);
    size_t count = 0;
    for (text += strspn(text, " "); points && *text; text += strspn(text, " ")) {
        sw_vec2 point;
        const char *end = scan_pixels(text, &point.x);
        end = end && *end == ',' ? scan_pixels(end + 1, &point.y) : NULL;
        if (!end || (*end && *end != ' ')) {
            swi_node_fail(node, "points", SW_ERR_FORMAT,
                          "point %zu is \"%.20s\"; write each as x,y with spaces between points",
                          count + 1, text);
            break;
        }
        points[count++] = point;
        text = end;
    }
    return SW_SPAN(points, count);
}

static sw_span read_points(swi_tiled_reader *reader, const swi_node *object, const char *name)
{
    if (object->xml) {
        swi_node child = swi_node_child(object, name);
        return read_xml_points(reader, &child);
    }
    swi_items items;
    swi_items_begin(&items, object, name, "");
    sw_vec2 *points = swi_tiled_keep(reader, object, items.count, sizeof *points);
    while (points && swi_items_next(&items)) {
        swi_node_need(&items.item, "x");
        swi_node_need(&items.item, "y");
        points[items.taken - 1] = swi_tiled_place(&items.item, "x", "y", sw_v2(0, 0));
    }
    return SW_SPAN(points, items.taken);
}

static void read_shape(swi_tiled_reader *reader, const swi_node *node, sw_tiled_object *object)
{
    static const char *const markers[] = {
        [SW_TILED_ELLIPSE] = "ellipse",   [SW_TILED_CAPSULE] = "capsule",
        [SW_TILED_POINT] = "point",       [SW_TILED_POLYGON] = "polygon",
        [SW_TILED_POLYLINE] = "polyline", [SW_TILED_TEXT] = "text"};
    for (uint32_t shape = 0; shape < sizeof markers / sizeof *markers; shape++) {
        if (!markers[shape]) {
            continue;
        }
        swi_node marker = swi_node_child(node, markers[shape]);
        if (!swi_node_given(&marker) || json_is_false(marker.json.value)) {
            continue;
        }
        object->shape = shape;
        object->points = PLAIN_OBJECT.points;
        if (shape == SW_TILED_POLYGON || shape == SW_TILED_POLYLINE) {
            object->points = read_points(reader, node, markers[shape]);
        } else if (shape == SW_TILED_TEXT) {
            object->text = marker.xml ? swi_tiled_keep_text(reader, node, marker.xml->text)
                                      : swi_tiled_string(reader, &marker, "text", "");
        }
    }
}

// What the node says, over what `*object` holds.
static void read_fields(swi_tiled_reader *reader, const swi_node *node, sw_tiled_object *object)
{
    object->id = (uint32_t)swi_node_integer(node, "id", 0, 0, UINT32_MAX);
    object->name = swi_tiled_string(reader, node, "name", object->name);
    object->class_name = swi_tiled_string(reader, node, "type", object->class_name);
    object->class_name = swi_tiled_string(reader, node, "class", object->class_name);
    object->position = swi_tiled_place(node, "x", "y", sw_v2(0, 0));
    object->size = swi_tiled_place(node, "width", "height", object->size);
    if (swi_node_has(node, "rotation")) {
        object->rotation =
            (float)(swi_node_number(node, "rotation", 0, -1e6, 1e6) * RADIANS_PER_DEGREE);
    }
    object->visible = swi_node_bool(node, "visible", object->visible != 0);
    object->properties = swi_read_properties(reader, node, "properties", object->properties);
    read_shape(reader, node, object);
}

static swi_linked *start_from_template(swi_tiled_reader *reader, const swi_node *node,
                                       sw_tiled_object *object)
{
    bool has_one = *swi_node_text(node, "template", "") != '\0';
    swi_linked *linked = has_one ? swi_follow(reader, node, "template", true) : NULL;
    *object = linked ? linked->object : PLAIN_OBJECT;
    object->template_path = linked ? linked->path : "";
    return linked;
}

static uint32_t own_gid(const swi_node *node)
{
    return (uint32_t)swi_node_integer(node, "gid", 0, 0, UINT32_MAX);
}

void swi_read_template(swi_tiled_reader *reader, const swi_node *root, swi_linked *linked)
{
    swi_node node = swi_node_child(root, "object");
    if (!swi_node_given(&node)) {
        swi_node_fail(root, NULL, SW_ERR_FORMAT, "the template has no object");
        return;
    }
    const swi_linked *base = start_from_template(reader, &node, &linked->object);
    linked->tiles = base ? base->tiles : NULL;
    read_fields(reader, &node, &linked->object);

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
        linked->tiles = swi_follow(reader, &tileset, "source", false);
        linked->object.gid = gid - (first - 1);
    }
}

// A template numbers its tile by its own tileset, which the map may not list.
static uint32_t gid_in_map(swi_tiled_reader *reader, const swi_node *node, const swi_linked *linked)
{
    swi_tileset *tileset = &linked->tiles->tileset;
    if (tileset->data.first_gid == 0) {
        swi_place_tileset(reader, node, tileset);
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
    const swi_linked *linked = start_from_template(reader, node, object);
    read_fields(reader, node, object);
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
    swi_items items;
    swi_items_begin(&items, group, "objects", "object");
    sw_tiled_object *objects =
        items.count ? swi_tiled_keep(reader, group, items.count, sizeof *objects) : NULL;
    while (objects && swi_items_next(&items)) {
        read_object(reader, &items.item, on_map, &objects[items.taken - 1]);
    }
    return SW_SPAN(objects, items.taken);
}
