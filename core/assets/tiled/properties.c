// Custom properties: XML's, JSON's lists, and the plain JSON objects of old files and of classes.
#include "assets/tiled/reader.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

static const sw_span NO_PROPERTIES = {NULL, 0, sizeof(sw_tiled_property)};

static sw_span read_list(swi_tiled_reader *reader, const swi_node *parent, swi_items items,
                         bool has_bare_items, sw_span inherited);

static uint32_t type_named(const char *name)
{
    static const uint32_t types[] = {SW_TILED_NUMBER, SW_TILED_NUMBER, SW_TILED_NUMBER,
                                     SW_TILED_BOOL,   SW_TILED_CLASS,  SW_TILED_LIST};
    uint32_t position = swi_find_word("int float object bool class list", name);
    return position == SWI_NONE ? SW_TILED_STRING : types[position];
}

static void set_bool(sw_tiled_property *property, bool value)
{
    property->type = SW_TILED_BOOL;
    property->number = value;
    property->text = value ? "true" : "false";
}

static void read_xml_value(swi_tiled_reader *reader, const swi_node *node, sw_tiled_property *out)
{
    out->type = type_named(swi_node_text(node, "type", ""));
    if (out->type == SW_TILED_BOOL) {
        set_bool(out, swi_node_bool(node, "value", false));
    } else if (out->type == SW_TILED_CLASS) {
        out->members = swi_read_properties(reader, node, "", NO_PROPERTIES);
    } else if (out->type == SW_TILED_LIST) {
        out->members =
            read_list(reader, node, swi_items_of(node, "", "item"), false, NO_PROPERTIES);
    } else {
        // Text of several lines is the element's content.
        out->text =
            swi_tiled_keep_text(reader, node, swi_node_text(node, "value", node->xml->text));
    }
    if (out->type == SW_TILED_NUMBER && *out->text) {
        out->number = swi_node_number(node, "value", 0, -DBL_MAX, DBL_MAX);
    }
}

// Goes by the JSON type of the value, and not by the "type" member, which class members and old
// files lack.
static void read_json_value(swi_tiled_reader *reader, const swi_node *node, bool has_bare_items,
                            sw_tiled_property *out)
{
    const json_t *value = node->json.value;
    if (json_is_boolean(value)) {
        set_bool(out, json_is_true(value));
    } else if (json_is_number(value)) {
        char text[32];
        out->type = SW_TILED_NUMBER;
        out->number = json_number_value(value);
        (void)snprintf(text, sizeof text, "%.15g", out->number);
        out->text = swi_tiled_keep_text(reader, node, text);
    } else if (json_is_string(value)) {
        out->text = swi_tiled_keep_text(reader, node, json_string_value(value));
    } else if (json_is_object(value) || json_is_array(value)) {
        out->type = json_is_object(value) ? SW_TILED_CLASS : SW_TILED_LIST;
        out->members = read_list(reader, node, swi_items_in(node), has_bare_items, NO_PROPERTIES);
    }
}

static sw_tiled_property read_property(swi_tiled_reader *reader, const swi_node *node,
                                       bool has_bare_items)
{
    sw_tiled_property property = {"", "", "", 0, NO_PROPERTIES, SW_TILED_STRING, 0};
    if (node->json.key) {
        property.name = swi_tiled_keep_text(reader, node, node->json.key);
    }
    if (node->json.key || has_bare_items) {
        read_json_value(reader, node, has_bare_items, &property);
        return property;
    }
    property.name = swi_tiled_keep_field(reader, node, "name", "");
    property.custom_type = swi_tiled_keep_field(reader, node, "propertytype", "");
    if (node->xml) {
        read_xml_value(reader, node, &property);
    } else {
        swi_node value = swi_node_child(node, "value");
        read_json_value(reader, &value, false, &property);
    }
    return property;
}

static sw_span read_list(swi_tiled_reader *reader, const swi_node *parent, swi_items items,
                         bool has_bare_items, sw_span inherited)
{
    if (items.count == 0) {
        return inherited.count ? inherited : NO_PROPERTIES;
    }
    sw_tiled_property *list =
        swi_tiled_keep(reader, parent, items.count + inherited.count, sizeof *list);
    if (!list) {
        return NO_PROPERTIES;
    }
    uint32_t count = inherited.count;
    for (uint32_t i = 0; i < count; i++) {
        list[i] = *SW_AT(sw_tiled_property, inherited, i);
    }
    while (swi_items_next(&items)) {
        sw_tiled_property property = read_property(reader, &items.item, has_bare_items);
        const sw_tiled_property *replaced =
            sw_tiled_find_property(SW_SPAN(list, inherited.count), property.name);
        list[replaced ? (uint32_t)(replaced - list) : count++] = property;
    }
    return SW_SPAN(list, count);
}

sw_span swi_read_properties(swi_tiled_reader *reader, const swi_node *node, const char *json_key,
                            sw_span inherited)
{
    if (!node->xml) {
        // Properties that are one object are Tiled's JSON1 format. There a list's items, at any
        // depth, are bare values; later formats write each as {"type": ..., "value": ...}.
        swi_items items = swi_items_of(node, json_key, "");
        return read_list(reader, node, items, json_is_object(items.list.value), inherited);
    }
    swi_node list = swi_node_child(node, "properties");
    return read_list(reader, &list, swi_items_of(&list, "", "property"), false, inherited);
}
