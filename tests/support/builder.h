// Builds and changes the tests' scenes. A call names only the fields that differ from the library's
// defaults, or from what the object has at present:
//
//     sw_world *world = make_world(providers[_i], -10);
//     sw_body_id floor = add_floor(world, 20);
//     sw_body_id puck = add_body_with(world, SW_BODY_DYNAMIC, 0, 1, sw_circle(0.5f),
//                                     .body.velocity.x = 3, .shape.material.friction = 0);
//     add_joint(world, SW_JOINT_DISTANCE, floor, puck, .flags = SW_JOINT_LIMIT, .upper = 4);
//     change_body(world, puck, .flags |= SW_BODY_BULLET);
//
// Each change is an assignment to a field of the library's own definition. So 0 means 0, never "use
// the default", and a new field needs nothing here. A call that the library refuses fails the test.
#ifndef TEST_BUILDER_H
#define TEST_BUILDER_H

#include "support.h"

#include <swivel/swivel.h>

/// As assert_ok(), but tells Check nothing while it holds: for long loops, and for other threads.
#define must(call) ((call) == SW_OK ? (void)0 : ck_abort_msg("%s: %s", #call, sw_last_error()))

/// A copy of the struct `base` with up to ten changes, made from left to right:
/// `WITH(sw_circle(1), .offset.x = 2)`. A value that holds a bare comma needs parentheses. A
/// compound literal among the arguments lasts only until the macro ends, so the copy must not point
/// to one.
#define WITH(base, ...) AFTER_CHANGES(changed_, base, __VA_ARGS__)

// Copies `base` to `changed_`, makes the changes and gives the value of `result`. The list is
// padded with empty changes, each of which becomes a harmless `(void)(changed_)`.
#define AFTER_CHANGES(result, base, ...) \
    AFTER_TEN_CHANGES(result, base, __VA_ARGS__, , , , , , , , , , , )
#define AFTER_TEN_CHANGES(result, base, a, b, c, d, e, f, g, h, i, j, eleventh, ...)    \
    __extension__({                                                                     \
        _Static_assert(sizeof #eleventh == 1, "more than ten changes");                 \
        __auto_type changed_ = (base);                                                  \
        (void)(changed_ a), (void)(changed_ b), (void)(changed_ c), (void)(changed_ d); \
        (void)(changed_ e), (void)(changed_ f), (void)(changed_ g), (void)(changed_ h); \
        (void)(changed_ i), (void)(changed_ j);                                         \
        (result);                                                                       \
    })

// ---- Worlds ----

typedef struct world_recipe {
    sw_world_def def; ///< Its `settings` pointer is ignored.
    sw_settings settings;
} world_recipe;

/// The library's defaults at a scale: on grid, with Y down.
world_recipe default_world(float units_per_meter);

/// What make_world() makes: in metres, with Y up.
world_recipe meter_world(const char *provider, float gravity_y);

sw_world *build_world(world_recipe recipe);

/// Changes are to a world_recipe: `.def.threads = 3`, `.settings.substeps = 8`.
#define make_world_with(provider, gravity_y, ...) \
    AFTER_CHANGES(build_world(changed_), meter_world(provider, gravity_y), __VA_ARGS__)
#define make_default_world(units_per_meter, ...) \
    AFTER_CHANGES(build_world(changed_), default_world(units_per_meter), __VA_ARGS__)

/// Resets the heap and returns its allocator: `.def.allocator = counted_by(&heap)`.
const sw_allocator *counted_by(test_heap *heap);

// ---- Bodies, shapes, joints and characters ----

typedef struct body_recipe {
    sw_body_def body;
    sw_shape_def shape;
} body_recipe;

/// As a geometry, gives a body without shapes.
#define NO_SHAPE ((sw_geometry){.type = UINT32_MAX})

body_recipe plain_body(uint32_t type, float x, float y, sw_geometry geometry);
sw_body_id build_body(sw_world *world, body_recipe recipe);
sw_shape_id build_shape(sw_world *world, sw_body_id body, sw_shape_def def);
sw_joint_id build_joint(sw_world *world, sw_joint_def def);
sw_body_id build_character(sw_world *world, sw_body_id body, sw_character_def def);
sw_body_id build_zone(sw_world *world, sw_body_id body, sw_zone_def def);

/// Changes are to a body_recipe: `.body.mass = 5`, `.shape.flags = SW_SHAPE_TRIGGER`.
#define add_body_with(world, type, x, y, geometry, ...) \
    AFTER_CHANGES(build_body(world, changed_), plain_body(type, x, y, geometry), __VA_ARGS__)

/// Changes are optional, and are to the definition of a shape, joint, character or zone.
#define add_shape(world, body, geometry, ...) \
    AFTER_CHANGES(build_shape(world, body, changed_), sw_shape_def_default(geometry), __VA_ARGS__)
#define add_joint(world, type, a, b, ...)                                                  \
    AFTER_CHANGES(build_joint(world, changed_), sw_joint_def_default(type), .body_a = (a), \
                  .body_b = (b), __VA_ARGS__)
#define make_character(world, body, ...) \
    AFTER_CHANGES(build_character(world, body, changed_), sw_character_def_default(), __VA_ARGS__)
#define make_zone(world, body, ...) \
    AFTER_CHANGES(build_zone(world, body, changed_), sw_zone_def_default(), __VA_ARGS__)

/// A static box 1 unit thick, whose top is centred on the origin. For worlds with Y up.
sw_body_id add_floor(sw_world *world, float width);

/// A dynamic box of 1 by 1 that starts asleep.
sw_body_id add_sleeper(sw_world *world, float x, float y);

/// The first hit of an endless ray.
sw_hit ray_hit(const sw_world *world, sw_vec2 origin, sw_vec2 direction);

void destroy_all_bodies(sw_world *world);

// ---- Tile maps ----

typedef struct map_recipe {
    sw_body_def body;
    sw_tilemap_def map;
} map_recipe;

map_recipe plain_map(sw_vec2 cell_size);
sw_body_id build_map(sw_world *world, map_recipe recipe);
uint16_t build_tile_kind(sw_world *world, sw_body_id map, sw_tile_def def);

/// An empty map whose kind 1 is a full, solid cell. Changes are optional, and are to a map_recipe.
#define add_map(world, cell_size, ...) \
    AFTER_CHANGES(build_map(world, changed_), plain_map(cell_size), __VA_ARGS__)

/// Returns the map's next kind. Changes are optional, and are to an sw_tile_def.
#define add_tile_kind(world, map, ...) \
    AFTER_CHANGES(build_tile_kind(world, map, changed_), sw_tile_def_default(), __VA_ARGS__)

void fill_cells(sw_world *world, sw_body_id map, sw_cell first, uint32_t columns, uint32_t rows,
                uint16_t kind);

/// Sets a row of cells from text. A letter's index in `legend` is its kind: with ".#", '#' is 1.
void draw_cells(sw_world *world, sw_body_id map, sw_cell first, const char *legend,
                const char *text);

// ---- Reading and changing ----

sw_settings settings_of(const sw_world *world);
sw_body_def body_def_of(const sw_world *world, sw_body_id body);
sw_shape_def shape_def_of(const sw_world *world, sw_shape_id shape);
sw_joint_def joint_def_of(const sw_world *world, sw_joint_id joint);

sw_vec2 position_of(const sw_world *world, sw_body_id body);
sw_joint_state joint_state_of(const sw_world *world, sw_joint_id joint);
sw_profile profile_of(const sw_world *world);

/// Each reads the definition, changes it and sets it. `world` is evaluated twice.
#define change_settings(world, ...) \
    AFTER_CHANGES(must(sw_world_set_settings(world, &changed_)), settings_of(world), __VA_ARGS__)
#define change_body(world, id, ...) CHANGE(body_def_of, sw_body_set, world, id, __VA_ARGS__)
#define change_shape(world, id, ...) CHANGE(shape_def_of, sw_shape_set, world, id, __VA_ARGS__)
#define change_joint(world, id, ...) CHANGE(joint_def_of, sw_joint_set, world, id, __VA_ARGS__)

#define CHANGE(get, set, world, id, ...)                                               \
    do {                                                                               \
        __auto_type id_ = (id);                                                        \
        AFTER_CHANGES(must(set(world, id_, &changed_)), get(world, id_), __VA_ARGS__); \
    } while (0)

// ---- Saves and snapshots ----

/// The caller frees `data`.
typedef struct blob {
    unsigned char *data;
    size_t size;
} blob;

blob take_save(const sw_world *world);
blob take_snapshot(const sw_world *world);

#endif
