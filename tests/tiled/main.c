#include "files.h"

#include <stdio.h>
#include <stdlib.h>

static sw_result lend(void *context, const char *path, const void **data, size_t *size)
{
    for (test_file *file = context; file->path; file++) {
        if (strcmp(file->path, path) == 0) {
            *size = strlen(file->text);
            char *copy = memcpy(malloc(*size + 1), file->text, *size + 1);
            for (char *quote = strchr(copy, '\''); quote; quote = strchr(quote, '\'')) {
                *quote = '"';
            }
            *data = copy;
            file->reads++;
            return SW_OK;
        }
    }
    return sw_fail(SW_ERR_NOT_FOUND, "there is no such file");
}

static void take_back(void *context, const void *data, size_t size)
{
    (void)context;
    (void)size;
    free((void *)data);
}

sw_result try_load(test_file *files, const sw_load_def *def, sw_tiled_map **out)
{
    sw_load_def from_memory = def ? *def : sw_load_def_default();
    from_memory.read = lend;
    from_memory.read_done = take_back;
    from_memory.context = files;
    return sw_tiled_load(files->path, &from_memory, out);
}

sw_tiled_map *load(test_file *files)
{
    sw_tiled_map *map;
    assert_ok(try_load(files, NULL, &map));
    return map;
}

sw_tiled_map *load_text(const char *text)
{
    return load(FILES({"map", text, 0}));
}

const char *packed_map(bool as_json, const char *compression, const void *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    static char text[1024];
    const uint8_t *in = bytes;
    char data[256] = "";
    for (size_t at = 0, used = 0; at < size; at += 3) {
        uint32_t bits =
            in[at] << 16 | (at + 1 < size ? in[at + 1] << 8 : 0) | (at + 2 < size ? in[at + 2] : 0);
        for (size_t i = 0; i < 4; i++) {
            data[used++] = (char)(at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=');
        }
    }
    snprintf(text, sizeof text,
             as_json ? TMJ("'layers':[{'type':'tilelayer','name':'L','encoding':'base64',"
                           "'compression':'%s','data':'%s'}]")
                     : TMX("<layer name='L'><data encoding='base64' compression='%s'>\n "
                           "%s\n</data></layer>"),
             compression, data);
    return text;
}

const sw_tiled_layer *layer_at(const sw_tiled_map *map, uint32_t index)
{
    ck_assert_uint_lt(index, map->layers.count);
    return SW_AT(sw_tiled_layer, map->layers, index);
}

const sw_tiled_object *object_at(const sw_tiled_map *map, uint32_t layer, uint32_t index)
{
    ck_assert_uint_lt(index, layer_at(map, layer)->objects.count);
    return SW_AT(sw_tiled_object, layer_at(map, layer)->objects, index);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("tiled");
    add_loading_tests(suite);
    add_refusal_tests(suite);
    add_building_tests(suite);
    add_corpus_tests(suite);
    return suite;
}
