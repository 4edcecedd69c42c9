// Building a level: its bodies, and the shapes of its objects.
#include "assets/tiled/builder.h"
#include "assets/tiled/reader.h"
#include "geometry/vec.h"

#include <string.h>

void sw_tiled_build_def_init(sw_tiled_build_def *def, size_t size)
{
    sw_shape_def shape = sw_shape_def_default(sw_box(1, 1));
    sw_tiled_build_def defaults = {.struct_size = (uint32_t)size,
                                   .snap = SW_AUTO,
                                   .scale = {1, 1},
                                   .filter = shape.filter,
                                   .material = shape.material};
    if (def) {
        memcpy(def, &defaults, size < sizeof defaults ? size : sizeof defaults);
    }
}

static swi_affine scaled(const swi_builder *b)
{
    return swi_stretch((double)b->def.scale.x, (double)b->def.scale.y);
}

swi_affine swi_layer_to_body(const swi_builder *builder, const sw_tiled_layer *layer,
                             sw_vec2 origin)
{
    return swi_then(swi_shift_by(swg_sub(layer->offset, origin)), scaled(builder));
}

sw_vec2 swi_to_world(const swi_builder *builder, sw_vec2 pixels)
{
    swi_affine to_world = swi_then(scaled(builder), swi_shift_by(builder->def.position));
    return swi_apply(to_world, (double)pixels.x, (double)pixels.y);
}

sw_result swi_add_level_body(swi_builder *builder, sw_vec2 pixels, sw_body_id *out)
{
    sw_body_def def = sw_body_def_default();
    def.position = swi_to_world(builder, pixels);
    def.user_data = builder->def.user_data;
    SWI_TRY(sw_body_create(builder->world, &def, out));
    sw_result result = swi_list_add(&builder->result->arena, &builder->bodies, out);
    if (result != SW_OK) {
        sw_body_destroy(builder->world, *out);
    }
    return result;
}

sw_result swi_add_plane(swi_builder *builder, sw_vec2 offset)
{
    swi_plane plane = {.offset = offset, .stamps.stride = sizeof(void *)};
    SWI_TRY(swi_add_level_body(builder, offset, &plane.body));
    const swi_layout *layout = &builder->layout;
    if (layout->is_tile_map) {
        sw_vec2 scale = builder->def.scale;
        sw_tilemap_def def =
            sw_tilemap_def_default(sw_v2(layout->size.x * scale.x, layout->size.y * scale.y));
        def.grid = builder->map->stagger;
        def.hex_side =
            layout->hex_side * fabsf(def.grid >= SW_GRID_HEX_ODD_COLUMNS ? scale.x : scale.y);
        def.filter = builder->def.filter;
        def.material = builder->def.material;
        SWI_TRY(sw_tilemap_create(builder->world, plane.body, &def));
    }
    return swi_list_add(&builder->scratch, &builder->planes, &plane);
}

sw_shape_def swi_item_shape(const sw_tiled_item *item, sw_geometry geometry, bool one_way)
{
    sw_shape_def shape = sw_shape_def_default(geometry);
    shape.flags = item->flags | (one_way ? SW_SHAPE_ONE_WAY : 0);
    shape.user_data = item->user_data;
    shape.filter = item->filter;
    shape.material = item->material;
    return shape;
}

// Those that are one-way, or the others.
static sw_result add_figures(swi_easel *easel, const sw_tiled_item *item, bool one_way)
{
    const sw_tiled_map *map = easel->layout->map;
    const sw_tiled_object *object = item->object;
    if (swi_has_tile_figures(item->tile)) {
        return swi_add_tile_figures(easel, item, swi_tile_in_layer(map, object), one_way);
    }
    if (one_way != ((item->flags & SW_SHAPE_ONE_WAY) != 0)) {
        return SW_OK;
    }
    if (object->shape == SW_TILED_TILE) {
        sw_tiled_object image = {.size = swi_tile_size(map, object->gid)};
        return swi_add_figure(easel, &image, swi_tile_in_layer(map, object));
    }
    return swi_add_figure(easel, object, swi_object_in_layer(map, object));
}

// `origin` is where the part's body lies, in pixels.
static sw_result add_shapes(swi_builder *b, const sw_tiled_item *item, sw_vec2 origin,
                            sw_tiled_part *part)
{
    swi_list shapes = {.stride = sizeof(sw_shape_id)};
    sw_aabb bounds = SWI_NO_BOUNDS;
    for (int one_way = 0; one_way < 2; one_way++) {
        swi_easel easel = {.arena = &b->scratch, .layout = &b->layout, .snap = b->def.snap};
        easel.place = swi_layer_to_body(b, item->layer, origin);
        SWI_TRY(add_figures(&easel, item, one_way));
        sw_span geometries = swi_list_span(&easel.geometries);
        swi_bound_figures(geometries, swi_to_world(b, origin), &bounds);
        for (uint32_t i = 0; part->body.bits && i < geometries.count; i++) {
            sw_shape_def def = swi_item_shape(item, *SW_AT(sw_geometry, geometries, i), one_way);
            sw_shape_id shape;
            SWI_TRY(sw_shape_create(b->world, part->body, &def, &shape));
            SWI_TRY(swi_list_add(&b->result->arena, &shapes, &shape));
        }
    }
    part->shapes = swi_list_span(&shapes);
    part->bounds =
        bounds.min.x <= bounds.max.x ? bounds : (sw_aabb){part->position, part->position};
    return SW_OK;
}

static sw_result build_object(swi_builder *b, const sw_tiled_layer *layer,
                              const sw_tiled_object *object)
{
    sw_tiled_item item = swi_choose(b, layer, object, object->gid);
    if (item.role == SW_TILED_NOTHING) {
        return SW_OK;
    }
    sw_vec2 origin = sw_tiled_object_position(b->map, layer, object);
    sw_tiled_part part = {.layer = layer, .object = object, .role = item.role, .gid = object->gid};
    part.position = swi_to_world(b, origin);
    part.angle = b->def.scale.y < 0 ? -object->rotation : object->rotation;
    if (item.role == SW_TILED_SOLID) {
        const swi_plane *first = b->planes.items;
        part.body = first->body;
        origin = first->offset;
    } else if (item.role == SW_TILED_TRIGGER) {
        SWI_TRY(swi_add_level_body(b, origin, &part.body));
    }
    SWI_TRY(add_shapes(b, &item, origin, &part));
    if (part.shapes.count) {
        b->result->level.bounds = swg_aabb_union(b->result->level.bounds, part.bounds);
    }
    return swi_list_add(&b->result->arena, &b->parts, &part);
}

static sw_result build_objects(swi_builder *b, const sw_tiled_layer *layer)
{
    for (uint32_t i = 0; i < layer->objects.count; i++) {
        const sw_tiled_object *object = SW_AT(sw_tiled_object, layer->objects, i);
        sw_result result = build_object(b, layer, object);
        if (result != SW_OK) {
            return sw_fail(result, "layer \"%.60s\", object %u%s%.60s%s at (%g, %g): %s",
                           layer->name, object->id, *object->name ? " \"" : "", object->name,
                           *object->name ? "\"" : "", (double)object->position.x,
                           (double)object->position.y, sw_last_error());
        }
    }
    return SW_OK;
}

static sw_result build_layers(swi_builder *b)
{
    SWI_TRY(swi_build_cells(b));
    if (b->planes.count == 0) {
        SWI_TRY(swi_add_plane(b, sw_v2(0, 0)));
    }
    for (uint32_t i = 0; i < b->map->layers.count; i++) {
        const sw_tiled_layer *layer = SW_AT(sw_tiled_layer, b->map->layers, i);
        SWI_TRY(swi_report_cells(b, layer));
        SWI_TRY(build_objects(b, layer));
    }
    return SW_OK;
}

static sw_result read_def(swi_builder *b, const sw_tiled_build_def *given)
{
    if (given && given->struct_size != sizeof *given) {
        return sw_fail(SW_ERR_VERSION,
                       "sw_tiled_build_def has the unknown size %u; start from "
                       "sw_tiled_build_def_default(), and run a Swivel as new as your headers",
                       given->struct_size);
    }
    b->def = given ? *given : sw_tiled_build_def_default();
    sw_vec2 scale = b->def.scale;
    if (!(scale.x >= 1e-6f && scale.x <= 1e6f && fabsf(scale.y) >= 1e-6f &&
          fabsf(scale.y) <= 1e6f)) {
        return sw_fail(SW_ERR_INVALID,
                       "scale is (%g, %g); each must be from 1e-6 to 1e6 in size, and x positive",
                       (double)scale.x, (double)scale.y);
    }
    if (b->def.snap != SW_AUTO && !(b->def.snap >= 0 && b->def.snap <= 1e6f)) {
        return sw_fail(SW_ERR_INVALID, "snap is %g; it must be SW_AUTO, or from 0 to 1e6",
                       (double)b->def.snap);
    }
    return swi_check_choices(b);
}

static sw_result build(swi_builder *b, const sw_tiled_build_def *def)
{
    SWI_TRY(read_def(b, def));
    b->layout = swi_layout_of(b->map);
    b->result = swi_arena_create_owner(&b->scratch.heap, sizeof *b->result);
    if (!b->result) {
        return SW_ERR_MEMORY;
    }
    sw_tiled_level *level = &b->result->level;
    level->bounds = SWI_NO_BOUNDS;
    sw_result result = build_layers(b);
    if (result != SW_OK) {
        return sw_fail(result, "%s: %s", b->map->path, sw_last_error());
    }
    level->bodies = swi_list_span(&b->bodies);
    level->parts = swi_list_span(&b->parts);
    if (level->bounds.min.x > level->bounds.max.x) {
        level->bounds = (sw_aabb){b->def.position, b->def.position};
    }
    return swi_check_found(b);
}

sw_result sw_tiled_build(const sw_tiled_map *map, sw_world *world, const sw_tiled_build_def *def,
                         sw_tiled_level **out)
{
    if (out) {
        *out = NULL;
    }
    if (!world || !map) {
        return sw_fail(SW_ERR_INVALID, "%s is NULL; a build needs a world and a loaded map",
                       world ? "map" : "world");
    }
    swi_load mode;
    SWI_TRY(swi_load_begin(&mode, map->path, NULL));
    swi_builder b = {.world = world,
                     .map = map,
                     .scratch.heap = swi_tiled_owner(map)->arena.heap,
                     .bodies.stride = sizeof(sw_body_id),
                     .parts.stride = sizeof(sw_tiled_part),
                     .planes.stride = sizeof(swi_plane)};
    sw_result result = build(&b, def);
    for (uint32_t i = b.bodies.count; result != SW_OK && i-- > 0;) {
        sw_body_destroy(world, ((const sw_body_id *)b.bodies.items)[i]);
    }
    if (result == SW_OK && out) {
        *out = &b.result->level;
    } else if (b.result) {
        swi_arena_free(&b.result->arena);
    }
    swi_arena_free(&b.scratch);
    swi_load_end(&mode);
    return result;
}

void sw_tiled_level_destroy(sw_tiled_level *level)
{
    if (level) {
        swi_arena_free(&((swi_level *)(void *)((char *)level - offsetof(swi_level, level)))->arena);
    }
}
