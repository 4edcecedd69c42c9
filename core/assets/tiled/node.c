#include "assets/tiled/node.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

swi_node swi_source_open(swi_source *source, const swi_load *load, const char *path,
                         const char *kind)
{
    *source = (swi_source){.document = {.load = load}, .tree = {.heap = load->heap}};
    swi_document *document = &source->document;
    swi_node root = {.json = {.document = document}};
    swi_file *file = &document->file;
    document->result = swi_load_file(load, path, file);
    if (document->result != SW_OK) {
        return root;
    }
    if (file->size == 0) {
        document->result =
            sw_fail(SW_ERR_FORMAT, "%s: the file is empty; it must hold a Tiled %s", path, kind);
    } else if (swi_is_xml(file)) {
        document->result = swi_xml_parse(load, file, &source->tree, &root.xml);
        swi_file_free(load, file);
    } else {
        root.json = swi_json_parse(document);
    }
    const char *found = root.xml ? root.xml->name : swi_node_text(&root, "type", kind);
    if (strcmp(found, kind) != 0) {
        swi_node_fail(&root, NULL, SW_ERR_FORMAT, "this is a \"%.40s\" file; a Tiled %s is needed",
                      found, kind);
    }
    return root;
}

sw_result swi_source_close(swi_source *source)
{
    swi_arena_free(&source->tree);
    return swi_json_close(&source->document);
}

void swi_node_fail(const swi_node *node, const char *field, sw_result code, const char *format, ...)
{
    if (!swi_node_ok(node)) {
        return;
    }
    char cause[800];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (node->xml) {
        node->json.document->result =
            sw_fail(code, "%s:%zu: <%.40s>%s%s: %s", swi_node_path(node), node->xml->line,
                    node->xml->name, field ? " " : "", field ? field : "", cause);
    } else {
        swi_json place = field ? swi_json_get(&node->json, field) : node->json;
        swi_json_fail(&place, code, "%s", cause);
    }
}

bool swi_node_try(const swi_node *node, const char *field, sw_result result)
{
    if (result != SW_OK) {
        swi_node_fail(node, field, result, "%s", sw_last_error());
    }
    return swi_node_ok(node);
}

static const char *attribute(const swi_node *node, const char *field)
{
    return swi_node_ok(node) ? swi_xml_attribute(node->xml, field) : NULL;
}

// Some exporters write null for what they leave out.
static swi_json member(const swi_node *node, const char *field)
{
    swi_json json = swi_json_get(&node->json, field);
    json.value = json_is_null(json.value) ? NULL : json.value;
    return json;
}

bool swi_node_has(const swi_node *node, const char *field)
{
    return node->xml ? attribute(node, field) != NULL : member(node, field).value != NULL;
}

void swi_node_need(const swi_node *node, const char *field)
{
    if (swi_node_given(node) && !swi_node_has(node, field)) {
        swi_node_fail(node, NULL, SW_ERR_FORMAT, "\"%s\" is missing", field);
    }
}

const char *swi_node_text(const swi_node *node, const char *field, const char *fallback)
{
    if (!node->xml) {
        return swi_json_text(member(node, field), fallback);
    }
    const char *text = attribute(node, field);
    return text ? text : fallback;
}

bool swi_node_bool(const swi_node *node, const char *field, bool fallback)
{
    if (node->xml) {
        return swi_node_choice(node, field, fallback, "0 1 false true") % 2 == 1;
    }
    swi_json json = member(node, field);
    return json_is_number(json.value) ? swi_json_integer(json, fallback, 0, 1) != 0
                                      : swi_json_bool(json, fallback);
}

const char *swi_scan_number(const char *text, double *out)
{
    text += strspn(text, " \t\r\n");
    char *end;
    *out = strtod(text, &end);
    // strtod() also takes hexadecimal, "inf" and "nan".
    bool is_decimal = end > text && (size_t)(end - text) <= strspn(text, "0123456789+-.eE");
    return is_decimal && isfinite(*out) ? end : NULL;
}

static double attribute_number(const swi_node *node, const char *field, double fallback, double low,
                               double high, bool whole)
{
    const char *text = attribute(node, field);
    if (!text) {
        return fallback;
    }
    double number;
    const char *end = swi_scan_number(text, &number);
    if (end && !end[strspn(end, " ")] && number >= low && number <= high &&
        (!whole || number == floor(number))) {
        return number;
    }
    swi_node_fail(node, field, SW_ERR_FORMAT, "is \"%.40s\"; it must be a %s from %.10g to %.10g",
                  text, whole ? "whole number" : "number", low, high);
    return fallback;
}

double swi_node_number(const swi_node *node, const char *field, double fallback, double low,
                       double high)
{
    return node->xml ? attribute_number(node, field, fallback, low, high, false)
                     : swi_json_number(member(node, field), fallback, low, high);
}

int64_t swi_node_integer(const swi_node *node, const char *field, int64_t fallback, int64_t low,
                         int64_t high)
{
    if (!node->xml) {
        return swi_json_integer(member(node, field), fallback, low, high);
    }
    return (int64_t)attribute_number(node, field, (double)fallback, (double)low, (double)high,
                                     true);
}

uint32_t swi_node_choice(const swi_node *node, const char *field, uint32_t fallback,
                         const char *words)
{
    const char *word = swi_node_text(node, field, "");
    uint32_t position = swi_find_word(words, word);
    if (position == SWI_NONE && *word) {
        swi_node_fail(node, field, SW_ERR_FORMAT, "is \"%.40s\"; it must be one of: %s", word,
                      words);
    }
    return position == SWI_NONE ? fallback : position;
}

static const swi_xml *first_among(const swi_xml *element, const char *tags)
{
    while (element && swi_find_word(tags, element->name) == SWI_NONE) {
        element = element->next;
    }
    return element;
}

swi_node swi_node_child(const swi_node *node, const char *name)
{
    if (node->xml) {
        return (swi_node){node->json, first_among(node->xml->first_child, name)};
    }
    return (swi_node){member(node, name), NULL};
}

swi_items swi_items_in(const swi_node *list)
{
    assert(!list->xml);
    const json_t *value = list->json.value;
    return (swi_items){
        .item.json.document = list->json.document,
        .count = json_is_object(value) ? json_object_size(value) : swi_json_count(&list->json),
        .list = list->json,
    };
}

swi_items swi_items_of(const swi_node *parent, const char *json_key, const char *tags)
{
    if (!parent->xml) {
        return swi_items_in(&(swi_node){member(parent, json_key), NULL});
    }
    swi_items items = {.item.json.document = parent->json.document, .tags = tags};
    items.next = first_among(parent->xml->first_child, tags);
    for (const swi_xml *at = items.next; at; at = first_among(at->next, tags)) {
        items.count++;
    }
    return items;
}

bool swi_items_next(swi_items *items)
{
    if (items->taken == items->count || !swi_node_ok(&items->item)) {
        return false;
    }
    if (items->next) {
        items->item.xml = items->next;
        items->next = first_among(items->next->next, items->tags);
    } else if (json_is_object(items->list.value)) {
        swi_json_next(&items->list, &items->item.json);
    } else {
        items->item.json = swi_json_at(&items->list, items->taken);
    }
    items->taken++;
    return true;
}
