// One object's own fields: its place, its shape and its properties.
#include "assets/tiled/reader.h"

#include <string.h>

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)
#define MAX_DEGREES 1e6 // Of rotation. Near it, a float in radians has steps of 0.1 degree.

const sw_tiled_object swi_default_object = {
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
    swi_items items = swi_items_of(object, name, "");
    sw_vec2 *points = swi_tiled_keep(reader, object, items.count, sizeof *points);
    while (points && swi_items_next(&items)) {
        swi_node_need(&items.item, "x");
        swi_node_need(&items.item, "y");
        points[items.taken - 1] = swi_tiled_position(&items.item, "x", "y", sw_v2(0, 0));
    }
    return SW_SPAN(points, items.taken);
}

// A shape other than a rectangle is marked by a child element, or a member, with its name.
static void read_shape(swi_tiled_reader *reader, const swi_node *node, sw_tiled_object *object)
{
    static const char *const markers[] = {
        [SW_TILED_ELLIPSE] = "ellipse",   [SW_TILED_CAPSULE] = "capsule",
        [SW_TILED_POINT] = "point",       [SW_TILED_POLYGON] = "polygon",
        [SW_TILED_POLYLINE] = "polyline", [SW_TILED_TEXT] = "text"};
    for (uint32_t shape = 0; shape < SWI_LENGTH(markers); shape++) {
        if (!markers[shape]) {
            continue;
        }
        swi_node marker = swi_node_child(node, markers[shape]);
        if (!swi_node_given(&marker) || json_is_false(marker.json.value)) {
            continue;
        }
        object->shape = shape;
        object->points = swi_default_object.points;
        if (shape == SW_TILED_POLYGON || shape == SW_TILED_POLYLINE) {
            object->points = read_points(reader, node, markers[shape]);
        } else if (shape == SW_TILED_TEXT) {
            object->text = marker.xml ? swi_tiled_keep_text(reader, node, marker.xml->text)
                                      : swi_tiled_keep_field(reader, &marker, "text", "");
        }
    }
}

void swi_read_object_fields(swi_tiled_reader *reader, const swi_node *node, sw_tiled_object *object)
{
    object->id = (uint32_t)swi_node_integer(node, "id", 0, 0, UINT32_MAX);
    object->name = swi_tiled_keep_field(reader, node, "name", object->name);
    // Tiled 1.9 writes "class" where the other versions write "type".
    object->class_name = swi_tiled_keep_field(reader, node, "type", object->class_name);
    object->class_name = swi_tiled_keep_field(reader, node, "class", object->class_name);
    object->position = swi_tiled_position(node, "x", "y", sw_v2(0, 0));
    // As in Tiled, a template keeps its size unless the object gives both sides, above 0.
    sw_vec2 size = swi_tiled_position(node, "width", "height", sw_v2(0, 0));
    if (!*object->template_path || (size.x > 0 && size.y > 0)) {
        object->size = size;
    }
    if (swi_node_has(node, "rotation")) {
        object->rotation = (float)(swi_node_number(node, "rotation", 0, -MAX_DEGREES, MAX_DEGREES) *
                                   RADIANS_PER_DEGREE);
    }
    object->visible = swi_node_bool(node, "visible", object->visible != 0);
    object->properties = swi_read_properties(reader, node, "properties", object->properties);
    read_shape(reader, node, object);
}
