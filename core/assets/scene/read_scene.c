// A scene file as a whole, with its maps, joints and level of detail.
#include "assets/scene/scene.h"
#include "schema/fields.h"
#include "schema/joint_traits.h"

#include <string.h>

#define TILED_MAP_KEYS "file solid triggers areas scale"

static const sw_vec2 zero = {0, 0};

static sw_span read_layer_choice(sw_scene *scene, swi_json json, const sw_tiled_map *map)
{
    size_t count = swi_json_count(&json);
    const char **names = swi_json_allocate(&json, &scene->arena, count, sizeof *names);
    for (size_t i = 0; names && i < count; i++) {
        swi_json name = swi_json_at(&json, i);
        names[i] = swi_read_text(name, &scene->arena, "");
        if (!swi_json_ok(&json) || sw_tiled_find_layer(map, names[i])) {
            continue;
        }
        swi_guess guess = {.word = names[i]};
        for (uint32_t k = 0; k < map->layers.count; k++) {
            const char *known = SW_AT(sw_tiled_layer, map->layers, k)->name;
            swi_guess_offer(&guess, known, strlen(known));
        }
        swi_json_fail(&name, SW_ERR_NOT_FOUND, "%s has no layer named \"%.64s\"%s", map->path,
                      names[i], guess.best ? swi_guess_advice(&guess) : "; swivel map lists them");
    }
    return SW_SPAN(names, count);
}

static void read_tiled_map(sw_scene *scene, const swi_json *json, swi_scene_map *map)
{
    swi_json_allow(json, SWI_MAP_KEYS " " TILED_MAP_KEYS);
    swi_json file = swi_json_get(json, "file");
    const char *name = swi_json_text(file, NULL);
    const char *path = NULL;
    if (!name || !swi_json_try(&file, swi_path_beside(&scene->arena, scene->path, name, &path)) ||
        !swi_json_try(&file, sw_tiled_load(path, &json->document->load->def, &map->tiled))) {
        return;
    }
    sw_tiled_build_def *build = &map->build;
    *build = sw_tiled_build_def_default();
    build->position = swi_json_vec2(swi_json_get(json, "position"), zero);
    build->scale = swi_json_vec2(swi_json_get(json, "scale"), build->scale);
    build->filter = swi_read_filter(json, scene->config);
    build->material = swi_read_material(json);
    build->solid.layers = read_layer_choice(scene, swi_json_get(json, "solid"), map->tiled);
    build->triggers.layers = read_layer_choice(scene, swi_json_get(json, "triggers"), map->tiled);
    build->areas.layers = read_layer_choice(scene, swi_json_get(json, "areas"), map->tiled);
}

static void read_map(swi_scene_reader *reader, const swi_json *json, uint32_t entry)
{
    sw_scene *scene = reader->scene;
    swi_scene_map *map = &scene->maps[scene->entries[entry].position];
    swi_json_allow(json, SWI_TEXT_MAP_KEYS " " TILED_MAP_KEYS);
    swi_json_count_objects(json, &reader->bodies, 1, "bodies");
    if (swi_json_has(json, "file") == swi_json_has(json, "rows")) {
        swi_json_fail(json, SW_ERR_FORMAT, "a tile map needs either \"rows\" or \"file\"");
    } else if (swi_json_has(json, "file")) {
        read_tiled_map(scene, json, map);
    } else {
        swi_json_allow(json, SWI_TEXT_MAP_KEYS);
        map->text = swi_text_map_read(json, scene->config);
    }
}

/// Finds the body at one end of a joint's first copy. If both repeat, each further copy of the
/// joint takes the next copy of the body, so the body must have enough.
static swi_reference read_joint_end(const swi_scene_reader *reader, swi_json name,
                                    const swi_entry *joint)
{
    swi_reference end = swi_scene_find(reader, reader->body_names, name);
    if (end.entry == SWI_NONE) {
        return end;
    }
    const swi_entry *body = &reader->scene->entries[end.entry];
    if (end.copy == SWI_NONE && body->copies > 1 && !joint->repeats) {
        swi_json_fail(&name, SW_ERR_FORMAT,
                      "\"%.64s\" has %u copies; name one, as in \"%.64s.0\", or repeat the joint",
                      body->name, body->copies, body->name);
    }
    end.copy = end.copy == SWI_NONE ? 0 : end.copy;
    if (body->repeats && joint->copies > body->copies - end.copy) {
        swi_json_fail(&name, SW_ERR_FORMAT,
                      "the joint repeats %u times, but only %u copies follow from this one",
                      joint->copies, body->copies - end.copy);
    }
    return end;
}

static sw_joint read_joint_fields(const swi_json *json, uint32_t type)
{
    swi_json limit = swi_json_get(json, "limit");
    swi_json motor = swi_json_get(json, "motor");
    swi_json spring = swi_json_get(json, "spring");
    swi_allow_fields(&motor, &swi_joint_schema, "motor.", "max");
    swi_allow_fields(&spring, &swi_joint_schema, "spring.", "");
    sw_joint_def def = sw_joint_def_default(type);
    swi_read_fields(json, &swi_joint_schema, &def);
    sw_vec2 range = swi_json_vec2(limit, sw_v2(def.lower, def.upper));
    def.lower = range.x;
    def.upper = range.y;
    def.max_force = swi_read_nonnegative(swi_json_get(&motor, "max"), def.max_force);

    // A target joint is always a spring with a greatest force, and takes no flags for them. Nor
    // does a motor joint for its motor.
    bool adds_motor = swi_json_given(&motor) && type != SW_JOINT_MOTOR_JOINT;
    if (swi_joint_has_body_a(type)) {
        def.flags |= (swi_json_given(&limit) ? SW_JOINT_LIMIT : 0U) |
                     (adds_motor ? SW_JOINT_MOTOR : 0U) |
                     (swi_json_given(&spring) ? SW_JOINT_SPRING : 0U);
    }
    sw_joint joint = sw_joint_default(type, (sw_entity){0}, (sw_entity){0});
    swi_schema_copy(&swi_joint_schema, SWI_IN_COMPONENT, &joint, SWI_IN_DEF, &def);
    return joint;
}

/// The target is `target` in the world, or else `anchorA` in the frame of `a`.
static void read_joint_target(const swi_json *json, swi_scene_joint *it)
{
    swi_json target = swi_json_get(json, "target");
    it->joint.target = swi_json_vec2(target, it->joint.anchor_a);
    it->holds_b_in_place =
        !target.value && !swi_json_has(json, "a") && !swi_json_has(json, "anchorA");
    if (target.value) {
        it->a.entry = SWI_NONE;
    }
}

static uint32_t read_joint_type(swi_json json)
{
    char names[256] = "";
    for (uint32_t type = 0; swi_joint_traits_of(type); type++) {
        swi_append_text(names, sizeof names, "%s ", swi_joint_traits_of(type)->name);
    }
    return swi_json_choice(json, SW_JOINT_DISTANCE, names);
}

static void refuse_unused_keys(const swi_json *json, const swi_joint_traits *traits)
{
    bool has_target = traits->gap == SWI_GAP_TO_TARGET;
    bool is_motor_joint = traits->gap == SWI_GAP_FREE;
    swi_json motor = swi_json_get(json, "motor");
    swi_json spring = swi_json_get(json, "spring");
    const struct {
        const swi_json *object;
        const char *key;
        bool is_used;
    } keys[] = {
        {json, "length", traits->gap == SWI_GAP_LENGTH},
        {json, "axis", traits->gap == SWI_GAP_ALONG_AXIS},
        {json, "limit", traits->parts & SW_JOINT_LIMIT},
        {json, "motor", (traits->parts & SW_JOINT_MOTOR) || has_target},
        {json, "spring", traits->parts & SW_JOINT_SPRING},
        {json, "target", has_target},
        {json, "maxForce", has_target || is_motor_joint},
        {json, "maxTorque", is_motor_joint},
        {&motor, "velocity", is_motor_joint},
        {&spring, "target", swi_joint_has_spring_target(traits)},
    };
    for (size_t i = 0; i < SWI_LENGTH(keys); i++) {
        swi_json member = swi_json_get(keys[i].object, keys[i].key);
        if (swi_json_given(&member) && !keys[i].is_used) {
            bool is_inner = keys[i].object != json;
            swi_json_fail(&member, SW_ERR_FORMAT, "a %s joint%s%s has no %s; remove the key",
                          traits->name, is_inner ? "'s " : "", is_inner ? keys[i].object->key : "",
                          keys[i].key);
        }
    }
}

static void read_joint(swi_scene_reader *reader, const swi_json *json, uint32_t index)
{
    swi_allow_fields(json, &swi_joint_schema, "", "name type a b limit motor spring repeat");
    swi_entry *entry = &reader->scene->entries[index];
    swi_json repeat = swi_json_get(json, "repeat");
    entry->repeats = swi_json_given(&repeat);
    entry->copies = (uint32_t)swi_json_integer(repeat, 1, 1, INT32_MAX);
    swi_json_count_objects(&repeat, &reader->joints, entry->copies, "joints");

    uint32_t type = read_joint_type(swi_json_need(json, "type"));
    refuse_unused_keys(json, swi_joint_traits_of(type));
    swi_scene_joint *it = &reader->scene->joints[entry->position];
    it->a = read_joint_end(
        reader, swi_joint_has_body_a(type) ? swi_json_need(json, "a") : swi_json_get(json, "a"),
        entry);
    it->b = read_joint_end(reader, swi_json_need(json, "b"), entry);

    it->joint = read_joint_fields(json, type);
    if (!swi_joint_has_body_a(type)) {
        read_joint_target(json, it);
    }
}

typedef void entry_reader(swi_scene_reader *reader, const swi_json *json, uint32_t entry);

static void read_entries(swi_scene_reader *reader, const swi_json *list, uint32_t first,
                         uint32_t kind, entry_reader *read)
{
    swi_json_cursor cursor = {0};
    for (uint32_t i = 0; i < swi_json_count(list); i++) {
        swi_json json = swi_json_at(list, i);
        reader->scene->entries[first + i] = (swi_entry){.list = list->key,
                                                        .kind = kind,
                                                        .position = i,
                                                        .line = swi_json_next_line(list, &cursor),
                                                        .copies = 1};
        read(reader, &json, first + i);
        swi_scene_name_entry(reader, &json, first + i);
    }
    for (uint32_t i = 0; i < swi_json_count(list); i++) {
        swi_json json = swi_json_at(list, i);
        swi_scene_check_name(reader, &json, first + i);
    }
}

static void read_objects(swi_scene_reader *reader, const swi_json *root)
{
    sw_scene *scene = reader->scene;
    swi_json bodies = swi_json_get(root, "bodies");
    swi_json zones = swi_json_get(root, "zones");
    swi_json maps = swi_json_get(root, "tilemaps");
    swi_json joints = swi_json_get(root, "joints");
    uint32_t first_zone = (uint32_t)swi_json_count(&bodies);
    uint32_t body_count = first_zone + (uint32_t)swi_json_count(&zones);
    uint32_t map_count = (uint32_t)swi_json_count(&maps);
    uint32_t joint_count = (uint32_t)swi_json_count(&joints);
    scene->entries = swi_json_allocate(
        root, &scene->arena, (size_t)body_count + map_count + joint_count, sizeof *scene->entries);
    scene->bodies = swi_json_allocate(root, &scene->arena, body_count, sizeof *scene->bodies);
    scene->maps = swi_json_allocate(root, &scene->arena, map_count, sizeof *scene->maps);
    scene->joints = swi_json_allocate(root, &scene->arena, joint_count, sizeof *scene->joints);
    if (!swi_json_ok(root)) {
        return;
    }
    scene->body_count = body_count;
    scene->map_count = map_count;
    scene->joint_count = joint_count;
    read_entries(reader, &bodies, 0, SW_SCENE_BODY, swi_scene_read_body);
    read_entries(reader, &zones, first_zone, SW_SCENE_BODY, swi_scene_read_zone);
    read_entries(reader, &maps, body_count, SW_SCENE_TILEMAP, read_map);
    read_entries(reader, &joints, body_count + map_count, SW_SCENE_JOINT, read_joint);
}

// A list of structs that travel in a span. Each must have the keys in `needed`, which ends with
// NULL.
static sw_span read_list(sw_scene *scene, swi_json list, const swi_schema *schema,
                         const char *const *needed)
{
    size_t count = swi_json_count(&list);
    char *items = swi_json_allocate(&list, &scene->arena, count, schema->size);
    for (size_t i = 0; items && i < count; i++) {
        swi_json json = swi_json_at(&list, i);
        swi_allow_fields(&json, schema, "", "");
        for (const char *const *key = needed; *key; key++) {
            swi_json_need(&json, *key);
        }
        swi_schema_reset(schema, SWI_IN_DEF, items + i * schema->size, 1);
        swi_read_fields(&json, schema, items + i * schema->size);
    }
    return sw_span_make(items, count, schema->size);
}

static sw_span read_tiers(sw_scene *scene, swi_json list)
{
    sw_span span = read_list(scene, list, &swi_tier_schema, (const char *[]){NULL});
    sw_tier *tiers = (sw_tier *)span.items;
    for (uint32_t i = 0; tiers && i < span.count; i++) {
        swi_json json = swi_json_at(&list, i);
        // The last tier takes whatever the others do not, so it needs no distance of its own.
        if (i + 1 < span.count) {
            swi_json_need(&json, "distance");
        } else if (i > 0 && !swi_json_has(&json, "distance")) {
            tiers[i].distance = tiers[i - 1].distance;
        }
    }
    return span;
}

static void read_detail(sw_scene *scene, swi_json json)
{
    swi_json_allow(&json, "focuses tiers region");
    scene->has_detail = swi_json_given(&json);
    scene->detail = sw_detail_default();
    scene->detail.focuses = read_list(scene, swi_json_get(&json, "focuses"), &swi_focus_schema,
                                      (const char *[]){"position", NULL});
    scene->detail.tiers = read_tiers(scene, swi_json_get(&json, "tiers"));
    swi_json region = swi_json_get(&json, "region");
    swi_json_allow(&region, "min max");
    scene->detail.flags = swi_json_given(&region) ? SW_DETAIL_REGION : 0;
    scene->detail.region.min = swi_json_vec2(swi_json_need(&region, "min"), zero);
    scene->detail.region.max = swi_json_vec2(swi_json_need(&region, "max"), zero);
}

static void refuse_other_formats(const swi_json *root)
{
    if (swi_json_has(root, "tilesets") || swi_json_has(root, "rows")) {
        swi_json_fail(root, SW_ERR_FORMAT,
                      "this is a map, not a scene; put it in a scene's \"tilemaps\"");
    } else if (swi_json_has(root, "unitsPerMeter") || swi_json_has(root, "gravity")) {
        swi_json_fail(root, SW_ERR_FORMAT, "a scene's \"%s\" belongs inside \"physics\"",
                      swi_json_has(root, "gravity") ? "gravity" : "unitsPerMeter");
    }
}

static void read_scene(swi_scene_reader *reader, const swi_json *root, const sw_config *base)
{
    sw_scene *scene = reader->scene;
    swi_read_version(root);
    refuse_other_formats(root);
    swi_json_allow(root, "swivel about steps hz seed physics bodies zones tilemaps joints "
                         "gravitySources detail actions");
    swi_json physics = swi_json_get(root, "physics");
    scene->config = swi_config_read(&physics, base);
    if (!scene->config) {
        return;
    }
    scene->path = scene->config->path;
    scene->info.config = scene->config;
    scene->info.about = swi_read_text(swi_json_get(root, "about"), &scene->arena, "");
    scene->info.steps = (uint32_t)swi_json_integer(swi_json_get(root, "steps"), 600, 0, INT32_MAX);
    scene->info.step = (float)(1 / swi_json_number(swi_json_get(root, "hz"), 60, 1, 1e6));
    reader->random = (uint32_t)swi_json_integer(swi_json_get(root, "seed"), 1, 0, UINT32_MAX);
    read_objects(reader, root);
    scene->gravity_sources =
        read_list(scene, swi_json_get(root, "gravitySources"), &swi_source_schema,
                  (const char *[]){"radius", "strength", NULL});
    read_detail(scene, swi_json_get(root, "detail"));
    scene->physics_line = swi_json_line(physics);
    scene->sources_line = swi_json_line(swi_json_get(root, "gravitySources"));
    scene->detail_line = swi_json_line(swi_json_get(root, "detail"));
    swi_json actions = swi_json_get(root, "actions");
    swi_scene_read_actions(reader, &actions);
}

static void *read_file(const swi_json *root, const void *base)
{
    swi_scene_reader reader = {
        .scene = swi_json_create_owner(root, sizeof(sw_scene)),
        .body_names = json_object(),
        .joint_names = json_object(),
        .query_names = json_object(),
    };
    if (reader.scene && reader.body_names && reader.joint_names && reader.query_names) {
        read_scene(&reader, root, base);
    } else {
        swi_json_fail(root, SW_ERR_MEMORY, "out of memory");
    }
    json_decref(reader.body_names);
    json_decref(reader.joint_names);
    json_decref(reader.query_names);
    if (!swi_json_ok(root)) {
        sw_scene_destroy(reader.scene);
        return NULL;
    }
    return reader.scene;
}

sw_result sw_scene_load(const char *path, const sw_config *base, const sw_load_def *def,
                        sw_scene **out)
{
    return swi_json_load(path, def, read_file, base, out);
}

void sw_scene_destroy(sw_scene *scene)
{
    if (!scene) {
        return;
    }
    for (uint32_t i = 0; i < scene->map_count; i++) {
        sw_text_map_destroy(scene->maps[i].text);
        sw_tiled_destroy(scene->maps[i].tiled);
    }
    sw_config_destroy(scene->config);
    swi_arena_free(&scene->arena);
}

sw_result sw_scene_get_info(const sw_scene *scene, sw_scene_info *out, size_t out_size)
{
    SWI_TRY(swi_check_pointer("scene", scene));
    return swi_write_sized(out, out_size, &scene->info, sizeof scene->info);
}
