// What the parts of the Tiled loader share. Each reports failure through the node that it reads.
#ifndef SWI_TILED_READER_H
#define SWI_TILED_READER_H

#include "assets/tiled/node.h"

#include <swivel/tiled.h>

/// The largest length or place that a file may give, in pixels.
#define SWI_TILED_MAX_PIXELS 1e9

/// What sw_tiled_load() gives out the middle of.
typedef struct swi_tiled {
    swi_arena arena;
    sw_tiled_map map;
} swi_tiled;

static inline const swi_tiled *swi_tiled_owner(const sw_tiled_map *map)
{
    return (const swi_tiled *)(const void *)((const char *)map - offsetof(swi_tiled, map));
}

/// A tileset, and how many gids it takes.
typedef struct swi_tileset {
    sw_tiled_tileset data;
    uint32_t span;
} swi_tileset;

/// A file that another names. Each is read once.
typedef struct swi_linked {
    struct swi_linked *next;
    const char *path;
    bool is_template;
    bool is_open;
    swi_tileset tileset;    ///< Its `first_gid` is 0 until the map has a place for it.
    sw_tiled_object object; ///< A template's. Its gid counts from 1 within `tiles`.
    struct swi_linked *tiles;
} swi_linked;

typedef struct swi_tiled_reader {
    swi_load load;
    swi_tiled *result;
    swi_arena scratch;
    uint64_t bytes, cells; ///< Kept so far.

    swi_linked *linked;
    uint32_t depth; ///< Of files that are open, below the map.

    sw_tiled_tileset *tilesets;
    uint32_t tileset_capacity;
    uint32_t free_gid; ///< The first after every tileset.
} swi_tiled_reader;

/// Zeroed room in the map, or NULL after a failure.
void *swi_tiled_keep(swi_tiled_reader *reader, const swi_node *node, size_t count, size_t size);

/// A copy in the map; "" after a failure.
const char *swi_tiled_keep_text(swi_tiled_reader *reader, const swi_node *node, const char *text);

/// A field's text, kept; or else `fallback` itself.
const char *swi_tiled_string(swi_tiled_reader *reader, const swi_node *node, const char *field,
                             const char *fallback);

/// A place or a size in pixels, from two fields.
sw_vec2 swi_tiled_place(const swi_node *node, const char *x, const char *y, sw_vec2 fallback);
sw_vec2 swi_tiled_size(const swi_node *node, const char *x, const char *y, sw_vec2 fallback);

/// The node's own, after those of `inherited` that it does not replace. In JSON they are under
/// `json_key`.
sw_span swi_read_properties(swi_tiled_reader *reader, const swi_node *node, const char *json_key,
                            sw_span inherited);

/// The objects of an object layer, or of a tile's collision group.
sw_span swi_read_objects(swi_tiled_reader *reader, const swi_node *group, bool on_map);

/// Reads the object of a template file into `linked`.
void swi_read_template(swi_tiled_reader *reader, const swi_node *root, swi_linked *linked);

/// Reads a tileset, or follows its `source`. Returns the file that it is in, or NULL if embedded.
swi_linked *swi_read_tileset(swi_tiled_reader *reader, const swi_node *node, swi_tileset *out);

/// Adds a tileset to the map, from the gid that it has or else from the first free one.
void swi_place_tileset(swi_tiled_reader *reader, const swi_node *node, swi_tileset *tileset);

/// The file that a field names, read if it is new. NULL after a failure.
swi_linked *swi_follow(swi_tiled_reader *reader, const swi_node *node, const char *field,
                       bool is_template);

/// The sw_tiled_chunk list of a tile layer.
sw_span swi_read_cells(swi_tiled_reader *reader, const swi_node *layer);

#endif
