// Every field that a scene has a key for gets its value from that key, and changes no other.
#include "fields.h"

#include <swivel/scene.h>

#include <stdio.h>

/// The scene of plain_definitions(), as a list of pieces. A piece with a `part` is a member of that
/// definition's object, which a row's JSON replaces if it has the same key; one with no text is
/// where a row's JSON goes.
static const struct piece {
    const char *part, *text;
} pieces[] = {
    {NULL, "{'physics': {"},
    {"settings", "'unitsPerMeter': 1,"},
    {"settings", "'up': [0, -1],"},
    {"settings", NULL},
    {NULL, "}, 'gravitySources': [{"},
    {"source", "'radius': 1,"},
    {"source", "'strength': 0,"},
    {"source", NULL},
    {NULL, "}], 'detail': {'focuses': [{"},
    {"focus", "'position': [0, 0],"},
    {"focus", NULL},
    {NULL, "}], 'tiers': [{"},
    {"tier", NULL},
    {NULL, "}],"},
    {"detail", NULL},
    {NULL, "}, 'zones': [{'name': 'post', 'shape': {'circle': 1},"},
    {"zone", NULL},
    {NULL, "}], 'bodies': [{'name': 'body', 'shapes': [{"},
    {"shape", "'circle': 0.5,"},
    {"shape", NULL},
    {NULL, "}],"},
    {"body", "'type': 'dynamic',"},
    {"body", NULL},
    {NULL, "}, {'name': 'character', 'character': {"},
    {"character", NULL},
    {NULL, "}}], 'tilemaps': [{'name': 'map', 'rows': ['.'],"},
    {"map", "'cellSize': [1, 2],"},
    {"map", "'hexSide': 0,"},
    {"map", NULL},
    {NULL, "}], 'joints': [{'name': 'joint', 'a': 'post', 'b': 'map',"},
    {"joint", "'type': 'wheel',"},
    {"joint", NULL},
    {NULL, "}]}"},
};

static bool is_in_part(const field *row, const char *name)
{
    return name && strncmp(row->name, name, strlen(name)) == 0 && row->name[strlen(name)] == '.';
}

static bool is_replaced(const struct piece *piece, const field *row)
{
    char key[32];
    (void)snprintf(key, sizeof key, "%.*s", (int)strcspn(piece->text, ":"), piece->text);
    // A row that gives the shape another type has that type's key in place of 'circle'.
    bool is_geometry = strcmp(key, "'circle'") == 0;
    return strstr(row->json, key) ||
           (is_geometry && definitions_after(row).shape.geometry.type != SW_GEOMETRY_CIRCLE);
}

static void write_scene(const field *row, char *text, size_t capacity)
{
    size_t length = 0;
    for (const struct piece *it = pieces; it < pieces + sizeof pieces / sizeof *pieces; it++) {
        const char *piece = it->text;
        if (is_in_part(row, it->part) && !piece) {
            piece = row->json;
        } else if (is_in_part(row, it->part) && is_replaced(it, row)) {
            piece = NULL;
        }
        for (; piece && *piece && length + 1 < capacity; piece++) {
            text[length++] = (char)(*piece == '\'' ? '"' : *piece);
        }
    }
    text[length] = 0;
}

static sw_result lend_text(void *context, const char *path, const void **data, size_t *size)
{
    (void)path;
    *data = context;
    *size = strlen(context);
    return SW_OK;
}

START_TEST(every_key_of_a_scene_reaches_its_field)
{
    for (const field *row = fields; row < fields + field_count; row++) {
        if (!row->json) {
            continue;
        }
        char text[2048];
        write_scene(row, text, sizeof text);
        sw_load_def load = sw_load_def_default();
        load.read = lend_text;
        load.context = text;
        sw_scene *scene;
        sw_scene_info info;
        ck_assert_msg(sw_scene_load("scene.json", NULL, &load, &scene) == SW_OK,
                      "%s was refused in a scene: %s", row->name, sw_last_error());
        assert_ok(sw_scene_get_info(scene, &info, sizeof info));

        sw_ecs *ecs;
        sw_scene_instance *instance;
        sw_world_def def = sw_world_def_default();
        def.settings = sw_config_settings(info.config);
        assert_ok(sw_ecs_create(NULL, &ecs));
        assert_ok(sw_physics_install(ecs, &def));
        ck_assert_msg(sw_scene_spawn(scene, ecs, &instance) == SW_OK,
                      "%s was refused in a scene: %s", row->name, sw_last_error());
        definitions got = read_entities(ecs, false), wanted = definitions_after(row);
        assert_same_definitions(&got, &wanted, row->name, "a scene");
        sw_scene_instance_destroy(instance);
        sw_ecs_destroy(ecs);
        sw_scene_destroy(scene);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("fields in scenes");
    tcase_add_test(add_case(suite, "scenes"), every_key_of_a_scene_reaches_its_field);
    return suite;
}
