// Which layers, objects and tiles become what.
#define _POSIX_C_SOURCE 200809L
#include "assets/guess.h"
#include "assets/tiled/builder.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

// In files from before Tiled 0.16, every property is text.
static bool is_true(const sw_tiled_property *property)
{
    return property && (property->number != 0 || strcasecmp(property->text, "true") == 0 ||
                        strcmp(property->text, "1") == 0);
}

static bool has_true(sw_span properties, const char *name)
{
    return is_true(sw_tiled_find_property(properties, name));
}

// A tile object's own property replaces its tile's.
static bool item_has_true(const sw_tiled_item *item, const char *name)
{
    const sw_tiled_property *own =
        item->object ? sw_tiled_find_property(item->object->properties, name) : NULL;
    return own ? is_true(own) : item->tile && has_true(item->tile->properties, name);
}

static bool layer_has_true(const sw_tiled_layer *layer, const char *name)
{
    while (layer && !has_true(layer->properties, name)) {
        layer = layer->group;
    }
    return layer != NULL;
}

static bool is_collision_word(const char *word)
{
    return strcasecmp(word, "collision") == 0 || strcasecmp(word, "collisions") == 0;
}

static bool is_solid_by_convention(const sw_tiled_layer *layer)
{
    for (; layer; layer = layer->group) {
        if (is_collision_word(layer->name) || is_collision_word(layer->class_name) ||
            has_true(layer->properties, "solid") || has_true(layer->properties, "collidable")) {
            return true;
        }
    }
    return false;
}

static const char *layer_name(const sw_tiled_choice *choice, uint32_t index)
{
    return *(const char *const *)sw_span_at(choice->layers, index);
}

static bool picks_layer(const sw_tiled_choice *choice, const sw_tiled_layer *layer)
{
    for (; layer; layer = layer->group) {
        for (uint32_t i = 0; i < choice->layers.count; i++) {
            if (strcmp(layer_name(choice, i), layer->name) == 0) {
                return true;
            }
        }
        if ((choice->class_name && strcmp(choice->class_name, layer->class_name) == 0) ||
            has_true(layer->properties, choice->property)) {
            return true;
        }
    }
    return false;
}

static bool picks(const sw_tiled_choice *choice, const sw_tiled_item *item)
{
    const char *class_name = item->object ? item->object->class_name
                             : item->tile ? item->tile->class_name
                                          : "";
    return picks_layer(choice, item->layer) || item_has_true(item, choice->property) ||
           (choice->class_name && strcmp(choice->class_name, class_name) == 0);
}

static bool is_given(const sw_tiled_choice *choice)
{
    return choice->layers.count > 0 || choice->class_name || choice->property;
}

// Whether the caller has left it to the naming conventions to say what is solid.
static bool follows_convention(const sw_tiled_build_def *def)
{
    return !is_given(&def->solid) && !def->pick;
}

static bool is_figure(const sw_tiled_object *object)
{
    return !swi_is_point(object) && object->shape != SW_TILED_TEXT;
}

static uint32_t role_of(const sw_tiled_build_def *def, const sw_tiled_item *item)
{
    const sw_tiled_object *object = item->object;
    if (object && is_figure(object) && picks(&def->areas, item)) {
        return SW_TILED_AREA;
    }
    if (picks(&def->spawns, item) || (object && swi_is_point(object))) {
        return SW_TILED_SPAWN;
    }
    if (object && object->shape == SW_TILED_TEXT) {
        return SW_TILED_NOTHING;
    }
    if (picks(&def->triggers, item)) {
        return SW_TILED_TRIGGER;
    }
    bool solid = follows_convention(def) ? is_solid_by_convention(item->layer) ||
                                               (item->gid && item_has_true(item, "collides"))
                                         : picks(&def->solid, item);
    return solid ? SW_TILED_SOLID : SW_TILED_NOTHING;
}

sw_tiled_item swi_choose(swi_builder *builder, const sw_tiled_layer *layer,
                         const sw_tiled_object *object, uint32_t gid)
{
    const sw_tiled_build_def *def = &builder->def;
    sw_tiled_item item = {.layer = layer, .object = object, .gid = gid};
    item.tile = sw_tiled_find_tile(builder->map, gid);
    item.filter = def->filter;
    item.material = def->material;
    item.role = role_of(def, &item);
    if (item_has_true(&item, "oneWay") || layer_has_true(layer, "oneWay")) {
        item.flags = SW_SHAPE_ONE_WAY;
    }
    if (def->pick) {
        // The callback gets a copy, so it cannot change which layer, object or tile this is.
        sw_tiled_item offered = item;
        def->pick(def->context, &offered);
        uint32_t last_role = object && is_figure(object) ? SW_TILED_AREA : SW_TILED_SPAWN;
        item.role = offered.role <= last_role ? offered.role : SW_TILED_NOTHING;
        item.user_data = offered.user_data;
        item.filter = offered.filter;
        item.material = offered.material;
        item.flags = offered.flags;
    }
    // The role alone decides whether it is a trigger, and a trigger is never one-way.
    item.flags &= ~(uint32_t)(item.role == SW_TILED_TRIGGER ? SW_SHAPE_ONE_WAY : SW_SHAPE_TRIGGER);
    item.flags |= item.role == SW_TILED_TRIGGER ? SW_SHAPE_TRIGGER : 0;
    builder->found_solid |= item.role == SW_TILED_SOLID;
    builder->found_spawn_cell |= item.role == SW_TILED_SPAWN && !object;
    return item;
}

// ---- Mistakes ----

static void list_layers(const sw_tiled_map *map, char *out, size_t capacity)
{
    enum {
        LONGEST_ENTRY = 80 // Bytes: one name of 48 with its punctuation, and then " and N more".
    };
    size_t used = (size_t)snprintf(out, capacity, "%s",
                                   map->layers.count ? "its layers are" : "it has no layers");
    for (uint32_t i = 0; i < map->layers.count; i++) {
        if (capacity - used < LONGEST_ENTRY) {
            (void)snprintf(out + used, capacity - used, " and %u more", map->layers.count - i);
            return;
        }
        used += (size_t)snprintf(out + used, capacity - used, "%s \"%.48s\"", i ? "," : "",
                                 SW_AT(sw_tiled_layer, map->layers, i)->name);
    }
}

static sw_result refuse_layer(const sw_tiled_map *map, const char *name)
{
    swi_guess guess = {.word = name};
    for (uint32_t i = 0; i < map->layers.count; i++) {
        const char *known = SW_AT(sw_tiled_layer, map->layers, i)->name;
        swi_guess_offer(&guess, known, strlen(known));
    }
    char layers[500];
    list_layers(map, layers, sizeof layers);
    return sw_fail(SW_ERR_NOT_FOUND, "%s: no layer is named \"%.60s\"; %s%s", map->path, name,
                   layers, swi_guess_advice(&guess));
}

static sw_result check_choice(const sw_tiled_map *map, const char *name,
                              const sw_tiled_choice *choice)
{
    if (choice->layers.count && (!choice->layers.items || choice->layers.stride < sizeof(char *))) {
        return sw_fail(SW_ERR_INVALID, "%s.layers is malformed; make it with SW_SPAN()", name);
    }
    for (uint32_t i = 0; i < choice->layers.count; i++) {
        if (!layer_name(choice, i)) {
            return sw_fail(SW_ERR_INVALID, "%s.layers[%u] is NULL; it must name a layer", name, i);
        }
        if (!sw_tiled_find_layer(map, layer_name(choice, i))) {
            return refuse_layer(map, layer_name(choice, i));
        }
    }
    if (choice->class_name && !*choice->class_name) {
        return sw_fail(SW_ERR_INVALID, "%s.class_name is empty; for none, make it NULL", name);
    }
    return SW_OK;
}

// Layers may share a name, so one that is not of tiles is enough.
static sw_result check_areas(const sw_tiled_map *map, const sw_tiled_choice *areas)
{
    SWI_TRY(check_choice(map, "areas", areas));
    for (uint32_t i = 0; i < areas->layers.count; i++) {
        bool only_tiles = true;
        for (uint32_t k = 0; k < map->layers.count; k++) {
            const sw_tiled_layer *layer = SW_AT(sw_tiled_layer, map->layers, k);
            only_tiles &= layer->type == SW_TILED_TILE_LAYER ||
                          strcmp(layer->name, layer_name(areas, i)) != 0;
        }
        if (only_tiles) {
            return sw_fail(SW_ERR_INVALID,
                           "%s: \"%.60s\" is a tile layer, and only objects become areas; choose "
                           "it as triggers",
                           map->path, layer_name(areas, i));
        }
    }
    return SW_OK;
}

sw_result swi_check_choices(const swi_builder *builder)
{
    SWI_TRY(check_choice(builder->map, "solid", &builder->def.solid));
    SWI_TRY(check_choice(builder->map, "triggers", &builder->def.triggers));
    SWI_TRY(check_choice(builder->map, "spawns", &builder->def.spawns));
    return check_areas(builder->map, &builder->def.areas);
}

sw_result swi_check_found(const swi_builder *builder)
{
    const sw_tiled_build_def *def = &builder->def;
    const sw_tiled_map *map = builder->map;
    bool by_convention = follows_convention(def);
    if (builder->found_solid || def->pick ||
        (by_convention &&
         (is_given(&def->triggers) || is_given(&def->spawns) || is_given(&def->areas)))) {
        return SW_OK;
    }
    // A solid layer that is still empty is no mistake.
    for (uint32_t i = 0; i < map->layers.count; i++) {
        const sw_tiled_layer *layer = SW_AT(sw_tiled_layer, map->layers, i);
        if (by_convention ? is_solid_by_convention(layer) : picks_layer(&def->solid, layer)) {
            return SW_OK;
        }
    }
    char layers[500];
    list_layers(map, layers, sizeof layers);
    return sw_fail(SW_ERR_NOT_FOUND, "%s: nothing is solid: %s; %s", map->path,
                   by_convention ? "name a layer \"collision\", give one a true \"solid\", give "
                                   "tiles a true \"collides\", or choose the solid layers"
                                 : "no layer, object or tile has the chosen class or property",
                   layers);
}

// ---- A tile's own shapes ----

bool swi_has_tile_figures(const sw_tiled_tile *tile)
{
    for (uint32_t i = 0; tile && i < tile->objects.count; i++) {
        if (is_figure(SW_AT(sw_tiled_object, tile->objects, i))) {
            return true;
        }
    }
    return false;
}

sw_result swi_add_tile_figures(swi_figure_sink *sink, const sw_tiled_item *item, swi_affine image,
                               bool one_way)
{
    for (uint32_t i = 0; i < item->tile->objects.count; i++) {
        const sw_tiled_object *object = SW_AT(sw_tiled_object, item->tile->objects, i);
        bool is_one_way = item->role == SW_TILED_SOLID && ((item->flags & SW_SHAPE_ONE_WAY) ||
                                                           has_true(object->properties, "oneWay"));
        if (is_figure(object) && is_one_way == one_way) {
            swi_affine frame = swi_object_in_tile(sink->layout->map, item->gid, object);
            SWI_TRY(swi_add_figure(sink, object, swi_compose(frame, image)));
        }
    }
    return SW_OK;
}
