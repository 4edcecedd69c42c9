// sw_tiled_build(): the order of a build, and the shapes of objects.
#include "assets/tiled/builder.h"
#include "assets/tiled/reader.h"
#include "geometry/vec.h"

#include <swivel/physics.h>

#include <string.h>

// The range of `scale`, in world units per pixel, and the largest `snap`, in pixels. They only keep
// the arithmetic finite; the world has tighter limits for what is built.
#define MIN_SCALE 1e-6f
#define MAX_SCALE 1e6f
#define MAX_SNAP 1e6f

void sw_tiled_build_def_init(sw_tiled_build_def *def, size_t size)
{
    sw_shape_def shape = sw_shape_def_default(sw_box(1, 1));
    sw_tiled_build_def defaults = {
        .snap = SW_AUTO, .scale = {1, 1}, .filter = shape.filter, .material = shape.material};
    swi_init_struct(def, size, &defaults, sizeof defaults);
}

// Adds an object's one-way figures, or its other ones.
static sw_result add_figures(swi_figure_sink *sink, const sw_tiled_item *item, bool one_way)
{
    const sw_tiled_map *map = sink->layout->map;
    const sw_tiled_object *object = item->object;
    if (swi_has_tile_figures(item->tile)) {
        return swi_add_tile_figures(sink, item, swi_tile_in_layer(map, object), one_way);
    }
    if (one_way != ((item->flags & SW_SHAPE_ONE_WAY) != 0)) {
        return SW_OK;
    }
    if (object->shape == SW_TILED_TILE) {
        sw_tiled_object image = {.size = swi_tile_size(map, object->gid)};
        return swi_add_figure(sink, &image, swi_tile_in_layer(map, object));
    }
    return swi_add_figure(sink, object, swi_object_in_layer(map, object));
}

// Copies the builder's figures into the level, which outlasts them.
static sw_result keep_areas(swi_builder *b, const sw_tiled_item *item, sw_tiled_part *part)
{
    swi_arena *arena = &b->result->arena;
    sw_trigger_area *areas = swi_arena_allocate(arena, b->geometries.count, sizeof *areas);
    if (!areas) {
        return SW_ERR_MEMORY;
    }
    for (uint32_t i = 0; i < b->geometries.count; i++) {
        const sw_geometry *figure = &b->geometries.items[i];
        if (figure->type != SW_GEOMETRY_POLYGON) {
            return sw_fail(SW_ERR_INVALID, "a line has no inside, so it cannot be an area; close "
                                           "it, or choose it as a trigger");
        }
        sw_vec2 *points = swi_arena_allocate(arena, figure->point_count, sizeof *points);
        if (!points) {
            return SW_ERR_MEMORY;
        }
        memcpy(points, figure->points, figure->point_count * sizeof *points);
        areas[i] = sw_trigger_area_default(points, figure->point_count);
        areas[i].mask = item->filter.mask;
    }
    part->areas = SW_SPAN(areas, b->geometries.count);
    return SW_OK;
}

// Fills in the part's bounds, and its shapes or areas. `origin` is the body's place on the
// map, in pixels.
static sw_result add_shapes(swi_builder *b, const sw_tiled_item *item, sw_vec2 origin,
                            sw_tiled_part *part)
{
    swi_figure_sink sink = swi_begin_figures(b, swi_layer_to_body(b, item->layer, origin));
    sink.only_polygons = item->role == SW_TILED_AREA;
    SWI_TRY(add_figures(&sink, item, false));
    uint32_t first_one_way = b->geometries.count;
    SWI_TRY(add_figures(&sink, item, true));

    sw_aabb bounds = SWI_NO_BOUNDS;
    swi_grow_bounds(swi_figures_span(b), swi_to_world(b, origin), &bounds);
    part->bounds =
        bounds.min.x <= bounds.max.x ? bounds : (sw_aabb){part->position, part->position};
    part->shapes.stride = sizeof(sw_shape_id);
    part->areas.stride = sizeof(sw_trigger_area);
    if (item->role == SW_TILED_AREA) {
        return keep_areas(b, item, part);
    }
    if (!part->body.bits || b->geometries.count == 0) {
        return SW_OK;
    }

    sw_shape_id *shapes =
        swi_arena_allocate(&b->result->arena, b->geometries.count, sizeof *shapes);
    if (!shapes) {
        return SW_ERR_MEMORY;
    }
    part->shapes = SW_SPAN(shapes, b->geometries.count);
    for (uint32_t i = 0; i < b->geometries.count; i++) {
        sw_shape_def def = swi_item_shape(item, b->geometries.items[i], i >= first_one_way);
        SWI_TRY(sw_shape_create(b->world, part->body, &def, &shapes[i]));
    }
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
    // A mirrored level turns the other way.
    part.angle = b->def.scale.y < 0 ? -object->rotation : object->rotation;
    if (item.role == SW_TILED_SOLID) {
        assert(b->map_bodies.count > 0);
        const swi_map_body *first = b->map_bodies.items;
        part.body = first->body;
        origin = first->offset;
    } else if (item.role == SW_TILED_TRIGGER) {
        SWI_TRY(swi_add_level_body(b, origin, &part.body));
    }
    SWI_TRY(add_shapes(b, &item, origin, &part));
    if (part.shapes.count || part.areas.count) {
        b->result->level.bounds = swg_aabb_union(b->result->level.bounds, part.bounds);
    }
    return SWI_APPEND(&b->scratch.heap, b->result->parts, part);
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
    if (b->map_bodies.count == 0) {
        SWI_TRY(swi_add_map_body(b, sw_v2(0, 0)));
    }
    for (uint32_t i = 0; i < b->map->layers.count; i++) {
        const sw_tiled_layer *layer = SW_AT(sw_tiled_layer, b->map->layers, i);
        SWI_TRY(swi_add_spawn_cells(b, layer));
        SWI_TRY(build_objects(b, layer));
    }
    return SW_OK;
}

static sw_result read_def(swi_builder *b, const sw_tiled_build_def *given)
{
    b->def = sw_tiled_build_def_default();
    if (given) {
        SWI_TRY(swi_read_struct("sw_tiled_build_def", given, &b->def, SWI_TILED_BUILD_DEF_V1,
                                sizeof b->def));
    }
    sw_vec2 scale = b->def.scale;
    if (!(scale.x >= MIN_SCALE && scale.x <= MAX_SCALE && fabsf(scale.y) >= MIN_SCALE &&
          fabsf(scale.y) <= MAX_SCALE)) {
        return sw_fail(SW_ERR_INVALID,
                       "scale is (%g, %g); each must be from 1e-6 to 1e6 in size, and x positive",
                       (double)scale.x, (double)scale.y);
    }
    if (b->def.snap != SW_AUTO && !(b->def.snap >= 0 && b->def.snap <= MAX_SNAP)) {
        return sw_fail(SW_ERR_INVALID, "snap is %g; it must be SW_AUTO, or from 0 to 1e6",
                       (double)b->def.snap);
    }
    return swi_check_choices(b);
}

// Programs built against the first release may index the parts as an array, so they get them at the
// size that they know. Such a program has no `areas` in its definition.
static sw_span parts_for(swi_builder *b, const sw_tiled_build_def *def)
{
    sw_span parts = SW_SPAN(b->result->parts.items, b->result->parts.count);
    if (def && def->struct_size == SWI_TILED_BUILD_DEF_V1) {
        parts.stride = offsetof(sw_tiled_part, areas);
        for (size_t i = 1; i < parts.count; i++) {
            memmove((char *)b->result->parts.items + i * parts.stride, &b->result->parts.items[i],
                    parts.stride);
        }
    }
    return parts;
}

static sw_result build(swi_builder *b, const sw_tiled_build_def *def)
{
    SWI_TRY(read_def(b, def));
    b->layout = swi_layout_of(b->map);
    b->to_units = swi_scaling((double)b->def.scale.x, (double)b->def.scale.y);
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
    level->bodies = SW_SPAN(b->result->bodies.items, b->result->bodies.count);
    level->parts = parts_for(b, def);
    if (level->bounds.min.x > level->bounds.max.x) {
        level->bounds = (sw_aabb){b->def.position, b->def.position};
    }
    return swi_check_found(b);
}

static void free_scratch(swi_builder *b)
{
    const sw_allocator *heap = &b->scratch.heap;
    for (uint32_t i = 0; i < b->map_bodies.count; i++) {
        SWI_FREE(heap, b->map_bodies.items[i].stamp_ids);
        swi_map_free(heap, &b->map_bodies.items[i].kinds);
    }
    SWI_FREE(heap, b->map_bodies);
    SWI_FREE(heap, b->geometries);
    SWI_FREE(heap, b->stamps);
    swi_map_free(heap, &b->stamp_ids);
    SWI_FREE(heap, b->uses);
    swi_map_free(heap, &b->use_ids);
    swi_arena_free(&b->scratch);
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
    // Only for the default floating-point mode and locale: no file is read.
    swi_load mode;
    SWI_TRY(swi_load_begin(&mode, map->path, NULL));
    swi_builder b = {.world = world, .map = map, .scratch.heap = swi_tiled_owner(map)->arena.heap};
    sw_result result = build(&b, def);
    while (result != SW_OK && b.result && b.result->bodies.count > 0) {
        sw_body_destroy(world, b.result->bodies.items[--b.result->bodies.count]);
    }
    if (result == SW_OK && out) {
        *out = &b.result->level;
    } else if (b.result) {
        sw_tiled_level_destroy(&b.result->level);
    }
    free_scratch(&b);
    swi_load_end(&mode);
    return result;
}

void sw_tiled_level_destroy(sw_tiled_level *level)
{
    if (level) {
        swi_level *owner = (swi_level *)(void *)((char *)level - offsetof(swi_level, level));
        SWI_FREE(&owner->arena.heap, owner->bodies);
        SWI_FREE(&owner->arena.heap, owner->parts);
        swi_arena_free(&owner->arena);
    }
}
