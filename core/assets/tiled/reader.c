// Keeping what is read, and following one file to the next.
#include "assets/tiled/reader.h"

#include <string.h>

enum {
    MAX_FILE_DEPTH = 8
};

void *swi_tiled_keep(swi_tiled_reader *reader, const swi_node *node, size_t count, size_t size)
{
    // A template's properties may be copied for each use, so the file's size does not bound this.
    reader->bytes += (uint64_t)count * size;
    if (reader->bytes > reader->load.def.max_parsed_bytes) {
        swi_node_fail(node, NULL, SW_ERR_LIMIT,
                      "the map takes over %llu bytes; split it, or raise max_parsed_bytes",
                      (unsigned long long)reader->load.def.max_parsed_bytes);
    }
    void *memory =
        swi_node_ok(node) ? swi_arena_allocate(&reader->result->arena, count, size) : NULL;
    swi_node_try(node, NULL, memory ? SW_OK : SW_ERR_MEMORY);
    return memory;
}

const char *swi_tiled_keep_text(swi_tiled_reader *reader, const swi_node *node, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = size > 1 ? swi_tiled_keep(reader, node, size, 1) : NULL;
    return copy ? memcpy(copy, text, size) : "";
}

const char *swi_tiled_string(swi_tiled_reader *reader, const swi_node *node, const char *field,
                             const char *fallback)
{
    const char *text = swi_node_text(node, field, "");
    return *text ? swi_tiled_keep_text(reader, node, text) : fallback;
}

static sw_vec2 read_pair(const swi_node *node, const char *x, const char *y, sw_vec2 fallback,
                         double low)
{
    double first = swi_node_number(node, x, (double)fallback.x, low, SWI_TILED_MAX_PIXELS);
    double second = swi_node_number(node, y, (double)fallback.y, low, SWI_TILED_MAX_PIXELS);
    return sw_v2((float)first, (float)second);
}

sw_vec2 swi_tiled_place(const swi_node *node, const char *x, const char *y, sw_vec2 fallback)
{
    return read_pair(node, x, y, fallback, -SWI_TILED_MAX_PIXELS);
}

sw_vec2 swi_tiled_size(const swi_node *node, const char *x, const char *y, sw_vec2 fallback)
{
    return read_pair(node, x, y, fallback, 0);
}

static sw_result read_linked(swi_tiled_reader *reader, swi_linked *linked)
{
    swi_source source;
    const char *kind = linked->is_template ? "template" : "tileset";
    swi_node root = swi_source_open(&source, &reader->load, linked->path, kind);
    linked->is_open = true;
    reader->depth++;
    if (linked->is_template) {
        swi_read_template(reader, &root, linked);
    } else {
        swi_read_tileset(reader, &root, &linked->tileset);
    }
    reader->depth--;
    linked->is_open = false;
    return swi_source_close(&source);
}

static sw_result follow(swi_tiled_reader *reader, const char *path, bool is_template,
                        swi_linked **out)
{
    swi_linked *linked = reader->linked;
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
    const char *kept = linked ? swi_arena_text(&reader->result->arena, path, strlen(path)) : NULL;
    if (!kept) {
        return SW_ERR_MEMORY;
    }
    *linked = (swi_linked){.next = reader->linked, .path = kept, .is_template = is_template};
    *out = reader->linked = linked;
    return read_linked(reader, linked);
}

swi_linked *swi_follow(swi_tiled_reader *reader, const swi_node *node, const char *field,
                       bool is_template)
{
    const char *name = swi_node_text(node, field, "");
    const char *path = "";
    swi_linked *linked = NULL;
    if (swi_node_ok(node) &&
        swi_node_try(node, field,
                     swi_path_beside(&reader->scratch, swi_node_path(node), name, &path))) {
        swi_node_try(node, field, follow(reader, path, is_template, &linked));
    }
    return swi_node_ok(node) ? linked : NULL;
}
