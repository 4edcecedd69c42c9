// Maps from the Tiled editor. Part of swivel::assets.
//
// Loading gives plain data, read-only and valid until sw_tiled_destroy(); no string in it is NULL.
// Lengths in it are Tiled's pixels, with Y down. Building collision is a second call.
#ifndef SWIVEL_TILED_H
#define SWIVEL_TILED_H

#include <swivel/assets.h>
#include <swivel/tilemap.h>

SW_BEGIN_DECLS

enum {
    SW_TILED_STRING = 0, ///< Also a colour or a file.
    SW_TILED_NUMBER = 1, ///< An int, a float or an object's id.
    SW_TILED_BOOL = 2,
    SW_TILED_CLASS = 3,
    SW_TILED_LIST = 4,
};

typedef struct sw_tiled_property {
    const char *name;
    const char *custom_type; ///< The name of its class or enum.
    const char *text;        ///< Its value, as text.
    double number;           ///< Its value, for a number; 0 or 1 for a bool.
    sw_span members;         ///< Of sw_tiled_property, for a class or a list.
    uint32_t type;
    uint32_t reserved;
} sw_tiled_property;

/// A gid names a tile among all tilesets, or none if 0. Its top bits turn the tile.
#define SW_TILED_FLIP_X 0x80000000U
#define SW_TILED_FLIP_Y 0x40000000U
#define SW_TILED_FLIP_DIAGONAL 0x20000000U ///< On a hexagonal map: turned by 60 degrees.
#define SW_TILED_TURN_120 0x10000000U      ///< Only on a hexagonal map.
#define SW_TILED_GID_MASK 0x0FFFFFFFU

enum {
    SW_TILED_RECTANGLE = 0,
    SW_TILED_ELLIPSE = 1,
    SW_TILED_CAPSULE = 2,
    SW_TILED_POINT = 3,
    SW_TILED_POLYGON = 4,
    SW_TILED_POLYLINE = 5,
    SW_TILED_TILE = 6,
    SW_TILED_TEXT = 7,
};

/// With its template, if it has one, applied.
typedef struct sw_tiled_object {
    const char *name;
    const char *class_name; ///< Its own, or else its tile's.
    const char *text;
    const char *template_path;
    sw_span points;     ///< Of sw_vec2, from `position`.
    sw_span properties; ///< Of sw_tiled_property.
    sw_vec2 position;   ///< As stored: without its layer's offset, and not projected.
    sw_vec2 size;
    float rotation; ///< In radians, about `position`.
    uint32_t id;
    uint32_t shape; ///< SW_TILED_RECTANGLE and so on.
    uint32_t gid;
    uint32_t visible;
    uint32_t reserved;
} sw_tiled_object;

/// A tile that its tileset says something about.
typedef struct sw_tiled_tile {
    const char *class_name;
    sw_span objects;    ///< Of sw_tiled_object: its collision shapes, from its top left corner.
    sw_span properties; ///< Of sw_tiled_property.
    sw_vec2 size;       ///< Of its image.
    uint32_t id;        ///< Within its tileset.
    uint32_t reserved;
} sw_tiled_tile;

enum {
    SW_TILED_FIT_GRID = 1 << 0,         ///< On tile layers, its tiles are scaled to the map's cell.
    SW_TILED_KEEP_ASPECT = 1 << 1,      ///< Scaling keeps a tile's proportions.
    SW_TILED_ISOMETRIC_SHAPES = 1 << 2, ///< Its tiles' shapes are drawn on an isometric grid.
};

typedef struct sw_tiled_tileset {
    const char *name, *class_name;
    sw_span tiles;      ///< Of sw_tiled_tile, by rising id.
    sw_span properties; ///< Of sw_tiled_property.
    sw_vec2 tile_size;
    sw_vec2 offset;    ///< Added when a tile is drawn.
    sw_vec2 anchor;    ///< Where a tile object's position lies in it: (0, 1) is the bottom left.
    sw_vec2 grid_size; ///< For SW_TILED_ISOMETRIC_SHAPES.
    uint32_t first_gid;
    uint32_t flags;
} sw_tiled_tileset;

/// A block of a tile layer. A finite map's layer is one block.
typedef struct sw_tiled_chunk {
    const uint32_t *gids; ///< Row by row.
    sw_cell first;
    uint32_t columns, rows;
} sw_tiled_chunk;

enum {
    SW_TILED_TILE_LAYER = 0,
    SW_TILED_OBJECT_LAYER = 1,
    SW_TILED_IMAGE_LAYER = 2,
    SW_TILED_GROUP = 3,
};

typedef struct sw_tiled_layer {
    const char *name, *class_name;
    const struct sw_tiled_layer *group; ///< That it is in, or NULL.
    sw_span chunks;                     ///< Of sw_tiled_chunk.
    sw_span objects;                    ///< Of sw_tiled_object.
    sw_span properties;                 ///< Of sw_tiled_property.
    sw_vec2 offset;                     ///< Its own and its groups', added up.
    uint32_t type;
    uint32_t id;
    uint32_t visible; ///< 0 if it or one of its groups is hidden.
    uint32_t reserved;
} sw_tiled_layer;

enum {
    SW_TILED_ORTHOGONAL = 0,
    SW_TILED_HEXAGONAL = 1,
    SW_TILED_ISOMETRIC = 2,
    SW_TILED_STAGGERED = 3,
    SW_TILED_OBLIQUE = 4,
};

typedef struct sw_tiled_map {
    const char *path, *class_name;
    sw_span layers;     ///< Of sw_tiled_layer, in file order, each group before what it holds.
    sw_span tilesets;   ///< Of sw_tiled_tileset, by rising first gid.
    sw_span properties; ///< Of sw_tiled_property.
    sw_vec2 cell_size;
    sw_vec2 skew; ///< Of an oblique map.
    uint32_t orientation;
    uint32_t stagger; ///< An SW_GRID_HEX_ value, for a hexagonal or staggered map.
    float hex_side;
    uint32_t columns, rows;
    uint32_t infinite;
} sw_tiled_map;

/// Loads a TMX or JSON map, with its tilesets and templates but no images. `def` may be NULL. On
/// failure `*out` is NULL, and the message names the file, the place and the cause. [any-thread]
SW_API sw_result sw_tiled_load(const char *path, const sw_load_def *def, sw_tiled_map **out);

/// NULL is allowed. [writes]
SW_API void sw_tiled_destroy(sw_tiled_map *map);

/// These give NULL if there is none, and the first if there are several. [reads]
SW_API const sw_tiled_layer *sw_tiled_find_layer(const sw_tiled_map *map, const char *name);
SW_API const sw_tiled_property *sw_tiled_find_property(sw_span properties, const char *name);
SW_API const sw_tiled_tileset *sw_tiled_find_tileset(const sw_tiled_map *map, uint32_t gid);
SW_API const sw_tiled_tile *sw_tiled_find_tile(const sw_tiled_map *map, uint32_t gid);

/// The gid in a tile layer's cell, or 0. Takes time in proportion to the layer's chunks. [reads]
SW_API uint32_t sw_tiled_gid_at(const sw_tiled_layer *layer, sw_cell cell);

/// Where Tiled draws an object's `position`, in pixels: projected, and with its layer's offset.
/// [reads]
SW_API sw_vec2 sw_tiled_object_position(const sw_tiled_map *map, const sw_tiled_layer *layer,
                                        const sw_tiled_object *object);

// ---- Collision ----

/// What an object, or a tile of a layer, becomes.
enum {
    SW_TILED_NOTHING = 0,
    SW_TILED_SOLID = 1,
    SW_TILED_TRIGGER = 2,
    SW_TILED_SPAWN = 3, ///< Only reported, with its place in the world.
    SW_TILED_AREA = 4,  ///< Only reported, as the polygons of a trigger area. For objects alone.
};

/// Picks layers, objects and tiles. What any field names is picked, and so is all that a picked
/// group or layer holds. All zero picks nothing. Frozen.
typedef struct sw_tiled_choice {
    sw_span layers;         ///< Of `const char *`. A name that no layer has is an error.
    const char *class_name; ///< Or NULL.
    const char *property;   ///< Of this name and true; or NULL.
} sw_tiled_choice;

/// An object, or a tile wherever one layer uses it, as it is about to be built.
typedef struct sw_tiled_item {
    const sw_tiled_layer *layer;
    const sw_tiled_object *object; ///< NULL on a tile layer.
    const sw_tiled_tile *tile;     ///< NULL if there is none, or its tileset says nothing of it.
    uint32_t gid;
    uint32_t role;      ///< This and the rest hold what the choices gave, and may be changed.
    uint64_t user_data; ///< For its shapes.
    sw_filter filter;
    sw_material material;
    uint32_t flags; ///< SW_SHAPE_ flags. The role sets SW_SHAPE_TRIGGER.
    uint32_t reserved;
} sw_tiled_item;

/// Must not change the world.
typedef void sw_tiled_pick_fn(void *context, sw_tiled_item *item);

/// Start from sw_tiled_build_def_default().
///
/// With no `solid` and no `pick`, these are solid: layers whose name or class is "collision" or
/// "collisions" in any letter case, or with a true `solid` or `collidable`; and tiles with a true
/// `collides`. If that finds nothing, and nothing else is chosen, the build fails with
/// SW_ERR_NOT_FOUND and lists the layers. A true `oneWay` on a tile, object or layer makes it
/// one-way. Point objects are spawn points.
typedef struct sw_tiled_build_def {
    uint32_t struct_size;
    /// Points this many pixels from a cell's edge move onto it. Default SW_AUTO: 0.5, or for the
    /// shapes of tiles a 64th of the cell if that is more.
    float snap;
    sw_vec2 position; ///< Of the map's top left corner, in the world.
    sw_vec2 scale;    ///< World units per pixel; default (1, 1). For Y up, make y negative.
    sw_filter filter;
    sw_material material;
    uint64_t user_data;                      ///< For its bodies.
    sw_tiled_choice solid, triggers, spawns; ///< The last that picks an item wins.
    sw_tiled_pick_fn *pick;                  ///< Sees every item, and has the last word.
    void *context;                           ///< For `pick`.
    sw_tiled_choice areas; ///< Wins over the three above. It may not name a tile layer.
} sw_tiled_build_def;

/// Writes defaults into at most `size` bytes. [any-thread]
SW_API void sw_tiled_build_def_init(sw_tiled_build_def *def, size_t size);

static inline sw_tiled_build_def sw_tiled_build_def_default(void)
{
    sw_tiled_build_def def;
    sw_tiled_build_def_init(&def, sizeof def);
    return def;
}

/// What one object became; or one cell, if it is a spawn point.
typedef struct sw_tiled_part {
    const sw_tiled_layer *layer;
    const sw_tiled_object *object; ///< NULL for a cell.
    sw_body_id body;               ///< Zero for a spawn point or an area.
    sw_span shapes;                ///< Of sw_shape_id.
    sw_vec2 position;              ///< In the world: an object's own, or a cell's centre.
    sw_aabb bounds;                ///< In the world.
    float angle;
    uint32_t role;
    uint32_t gid;
    uint32_t reserved;
    /// Of sw_trigger_area (physics.h): an SW_TRIGGER_AREA list for an entity at `position`, with no
    /// angle. Each has the mask of the item's filter.
    sw_span areas;
} sw_tiled_part;

/// What a build made. It points into the map, so destroy it first.
typedef struct sw_tiled_level {
    /// Of sw_body_id; all are static. The first holds the tile map and every solid object. Each
    /// trigger object has its own, and so do tiles that cannot share the first one's cells.
    sw_span bodies;
    sw_span parts;  ///< Of sw_tiled_part, in file order.
    sw_aabb bounds; ///< In the world, of all that was built.
} sw_tiled_level;

/// Adds the map's collision to a world. `def` and `out` may be NULL. On failure nothing of it is
/// left in the world, and `*out` is NULL. [reads] the map, [writes] the world.
SW_API sw_result sw_tiled_build(const sw_tiled_map *map, sw_world *world,
                                const sw_tiled_build_def *def, sw_tiled_level **out);

/// Frees the description; the bodies stay in the world. NULL is allowed. [writes]
SW_API void sw_tiled_level_destroy(sw_tiled_level *level);

SW_END_DECLS
#endif
