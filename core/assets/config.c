#include "assets/config.h"
#include "schema/fields.h"

#include <swivel/plugins.h>
#include <swivel/tilemap.h>

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    FORMAT_VERSION = 1
};

void swi_read_version(const swi_json *root)
{
    swi_json json = swi_json_get(root, "swivel");
    int64_t version = swi_json_integer(json, FORMAT_VERSION, 0, INT32_MAX);
    if (version != FORMAT_VERSION) {
        swi_json_fail(&json, SW_ERR_VERSION,
                      "the format version is %lld, and Swivel %s reads version %d; %s",
                      (long long)version, sw_version(), FORMAT_VERSION,
                      version > FORMAT_VERSION ? "use a newer Swivel" : "write 1");
    }
}

float swi_read_nonnegative(swi_json json, float fallback)
{
    return (float)swi_json_number(json, fallback, 0, FLT_MAX);
}

const char *swi_read_text(swi_json json, swi_arena *arena, const char *fallback)
{
    const char *copy = swi_json_copy_text(&json, arena, swi_json_text(json, NULL));
    return copy ? copy : fallback;
}

static bool is_numeral(const char *text)
{
    return text[0] && !text[strspn(text, DIGITS)];
}

static uint32_t layer_from_numeral(const swi_json *json, const char *numeral)
{
    unsigned long layer = strtoul(numeral, NULL, 10);
    if (!is_numeral(numeral) || layer >= SW_LAYER_COUNT) {
        swi_json_fail(json, SW_ERR_FORMAT, "\"%.64s\" must be a layer's number, from 0 to 63",
                      numeral);
        return 0;
    }
    return (uint32_t)layer;
}

static uint32_t read_layer(swi_json json, const sw_config *config)
{
    if (!json_is_string(json.value)) {
        return (uint32_t)swi_json_integer(json, 0, 0, SW_LAYER_COUNT - 1);
    }
    swi_guess guess = {.word = swi_json_text(json, "")};
    for (uint32_t layer = 0; config && guess.word[0] && layer < SW_LAYER_COUNT; layer++) {
        if (strcmp(config->layer_names[layer], guess.word) == 0) {
            return layer;
        }
    }
    if (is_numeral(guess.word)) {
        return layer_from_numeral(&json, guess.word);
    }
    for (uint32_t layer = 0; config && layer < SW_LAYER_COUNT; layer++) {
        if (config->layer_names[layer][0]) {
            swi_guess_offer(&guess, config->layer_names[layer], strlen(config->layer_names[layer]));
        }
    }
    swi_json_fail(&json, SW_ERR_FORMAT, "no layer is named \"%.64s\"%s", guess.word,
                  guess.best ? swi_guess_advice(&guess) : "; name it under \"layers\"");
    return 0;
}

/// A layer, or a list of them, as bits. `config` may be NULL.
static uint64_t read_layers(swi_json json, const sw_config *config, uint64_t fallback)
{
    if (!swi_json_given(&json)) {
        return fallback;
    }
    if (!json_is_array(json.value)) {
        return SW_LAYER(read_layer(json, config));
    }
    uint64_t layers = 0;
    for (size_t i = 0; i < swi_json_count(&json); i++) {
        layers |= SW_LAYER(read_layer(swi_json_at(&json, i), config));
    }
    return layers;
}

uint64_t swi_read_mask(swi_json mask, const sw_config *config, uint64_t fallback)
{
    // A bare number is ambiguous: its author probably means bits, but it would be read as a layer.
    swi_json_expect(&mask, !json_is_number(mask.value), "a list of layers, as in [0, 2]");
    return read_layers(mask, config, fallback);
}

sw_filter swi_read_filter(const swi_json *object, const sw_config *config)
{
    sw_filter filter;
    filter.layers = read_layers(swi_json_get(object, "layer"), config, SW_LAYER(0));
    filter.mask = swi_read_mask(swi_json_get(object, "mask"), config, SW_ALL_LAYERS);
    return filter;
}

sw_material swi_read_material(const swi_json *object)
{
    sw_tilemap_def def = sw_tilemap_def_default(sw_v2(0, 0));
    swi_read_fields(object, &swi_tilemap_schema, &def);
    return def.material;
}

// Until a file sets it, a setting with a length takes its default at the latest file's scale.
static void read_settings(sw_config *config, const swi_json *json)
{
    sw_settings *settings = &config->settings;
    config->given_settings |= swi_read_fields(json, &swi_settings_schema, settings);
    for (uint32_t i = 0; i < swi_settings_schema.field_count; i++) {
        const swi_field *field = &swi_settings_schema.fields[i];
        if (field->unit == SWI_METERS && !(config->given_settings >> i & 1)) {
            swi_field_reset(field, SWI_IN_DEF, settings, settings->units_per_meter);
        }
    }
}

static void read_layer_names(sw_config *config, swi_json json)
{
    uint64_t named = 0;
    for (swi_json member = {0}; swi_json_next(&json, &member);) {
        uint32_t layer = layer_from_numeral(&member, member.key);
        const char *name = swi_json_text(member, "");
        swi_json_expect(&member, strlen(name) <= SW_LAYER_NAME_MAX && !is_numeral(name),
                        "a name of at most 63 bytes that is not a number");
        if (named & SW_LAYER(layer)) {
            swi_json_fail(&member, SW_ERR_FORMAT, "layer %u is named twice; keep only one", layer);
        }
        named |= SW_LAYER(layer);
        (void)snprintf(config->layer_names[layer], sizeof config->layer_names[layer], "%s", name);
    }
    for (uint32_t a = 0; a < SW_LAYER_COUNT; a++) {
        const char *name = config->layer_names[a];
        for (uint32_t b = a + 1; name[0] && b < SW_LAYER_COUNT; b++) {
            if (strcmp(name, config->layer_names[b]) == 0) {
                swi_json_fail(&json, SW_ERR_FORMAT,
                              "layers %u and %u are both named \"%s\"; rename one", a, b, name);
            }
        }
    }
}

static void read_ignored_collisions(sw_config *config, swi_json json)
{
    for (size_t i = 0; i < swi_json_count(&json); i++) {
        swi_json pair = swi_json_at(&json, i);
        swi_json_expect(&pair, json_array_size(pair.value) == 2,
                        "two layers, as in [1, \"Enemies\"]");
        uint32_t a = read_layer(swi_json_at(&pair, 0), config);
        uint32_t b = read_layer(swi_json_at(&pair, 1), config);
        config->ignored[a] |= SW_LAYER(b);
    }
}

/// Inserts a copy of the option into the list, at `link`.
static void add_option(sw_config *config, const swi_json *json, swi_provider_option **link,
                       const swi_provider_option *from)
{
    swi_provider_option *option = swi_json_allocate(json, &config->arena, 1, sizeof *option);
    if (option) {
        option->provider = swi_json_copy_text(json, &config->arena, from->provider);
        option->name = swi_json_copy_text(json, &config->arena, from->name);
        option->value = swi_json_copy_text(json, &config->arena, from->value);
        option->path = swi_json_copy_text(json, &config->arena, from->path);
        option->next = *link;
        *link = option;
    }
}

static void check_plain_key(const swi_json *member)
{
    if (!member->key[0] || strpbrk(member->key, ":=,/\\ ")) {
        swi_json_fail(member, SW_ERR_FORMAT, "the key must be a plain name");
    }
}

static void read_options(sw_config *config, swi_json json)
{
    for (swi_json provider = {0}; swi_json_next(&json, &provider);) {
        check_plain_key(&provider);
        for (swi_json member = {0}; swi_json_next(&provider, &member);) {
            char value[32];
            check_plain_key(&member);
            if (json_is_boolean(member.value)) {
                (void)snprintf(value, sizeof value, json_is_true(member.value) ? "true" : "false");
            } else {
                double number = swi_json_number(member, 0, -FLT_MAX, FLT_MAX);
                (void)snprintf(value, sizeof value, "%.15g", number);
            }
            swi_provider_option option = {provider.key, member.key, value, config->path, NULL};
            add_option(config, &member, &config->options, &option);
        }
    }
}

/// Whether the loader could take this provider, with its options, for a file. A provider's name has
/// no dot, and neither names nor options have slashes.
static bool is_path(const char *provider)
{
    return strpbrk(provider, "/\\") || strcspn(provider, ".") < strcspn(provider, ":");
}

static void read_provider(sw_config *config, swi_json json)
{
    const char *provider = swi_json_text(json, NULL);
    config->provider_path = provider ? config->path : config->provider_path;
    swi_json_expect(&json, provider && provider[0], "a provider's name or path");
    if (provider && is_path(provider) && (json.document->load->def.flags & SW_LOAD_UNTRUSTED)) {
        swi_json_fail(
            &json, SW_ERR_INVALID,
            "\"%.200s\" is the path of a plugin, which would run as code, and this file is "
            "not trusted; name an installed provider, or leave the key out",
            provider);
    } else if (provider && strchr(provider, '/')) {
        const char *path = NULL;
        if (swi_json_try(&json, swi_path_beside(&config->arena, config->path, provider, &path))) {
            // Joining turns "./x.so" into "x.so", which would be taken for a provider's name.
            config->provider = strchr(path, '/') ? path : swi_read_text(json, &config->arena, NULL);
        }
    } else {
        config->provider = swi_read_text(json, &config->arena, config->provider);
    }
}

/// Starts `config` as a deep copy of `base`, which may be destroyed first.
static void inherit(sw_config *config, const swi_json *json, const sw_config *base)
{
    swi_arena arena = config->arena;
    *config = *base;
    config->arena = arena;
    config->options = NULL;
    config->provider = swi_json_copy_text(json, &config->arena, base->provider);
    config->provider_path = swi_json_copy_text(json, &config->arena, base->provider_path);
    swi_provider_option **link = &config->options;
    for (const swi_provider_option *option = base->options; option; option = option->next) {
        add_option(config, json, link, option);
        link = *link ? &(*link)->next : link;
    }
}

sw_config *swi_config_read(const swi_json *json, const sw_config *base)
{
    sw_config *config = swi_json_create_owner(json, sizeof *config);
    if (!config) {
        return NULL;
    }
    config->settings = sw_settings_default(100);
    if (base) {
        inherit(config, json, base);
    }
    config->path = swi_json_copy_text(json, &config->arena, json->document->file.path);

    swi_read_version(json);
    swi_allow_fields(json, &swi_settings_schema, "",
                     "swivel provider options layers ignoredCollisions");
    read_provider(config, swi_json_get(json, "provider"));
    read_options(config, swi_json_get(json, "options"));
    read_settings(config, json);
    read_layer_names(config, swi_json_get(json, "layers"));
    read_ignored_collisions(config, swi_json_get(json, "ignoredCollisions"));
    if (!swi_json_ok(json)) {
        sw_config_destroy(config);
        return NULL;
    }
    return config;
}

static void *read_file(const swi_json *root, const void *base)
{
    return swi_config_read(root, base);
}

sw_result sw_config_load(const char *path, const sw_load_def *def, sw_config **out)
{
    return swi_json_load(path, def, read_file, NULL, out);
}

void sw_config_destroy(sw_config *config)
{
    if (config) {
        swi_arena_free(&config->arena);
    }
}

const sw_settings *sw_config_settings(const sw_config *config)
{
    return config ? &config->settings : NULL;
}

const char *sw_config_plugin(const sw_config *config, const char **file)
{
    bool has_plugin = config && config->provider && is_path(config->provider);
    if (file) {
        *file = has_plugin ? config->provider_path : NULL;
    }
    return has_plugin ? config->provider : NULL;
}

/// Looks up a key of "options". One such as "art.so" is no name, and looking for it would load that
/// file.
static bool find_by_name(const char *key, sw_provider_info *out)
{
    return !is_path(key) && sw_provider_find(key, out, sizeof *out) == SW_OK;
}

/// Whether options under `key` are for the provider whose full name is `name`. The key may be the
/// start of that name, as "box2d" is of "box2d3".
static bool means_provider(const char *key, const char *name)
{
    sw_provider_info found;
    return strcmp(key, name) == 0 || (strncmp(key, name, strlen(key)) == 0 &&
                                      find_by_name(key, &found) && strcmp(found.name, name) == 0);
}

/// Options may be for a provider that is not installed here, such as another version of this one.
/// So only a key that names no provider, has no number and is nearly this one's name is a mistake.
static bool is_misspelt(const char *key, const char *name)
{
    swi_guess guess = {.word = key};
    swi_guess_offer(&guess, name, strlen(name));
    sw_provider_info found;
    return guess.best && guess.distance <= 2 && !strpbrk(key, DIGITS) && !find_by_name(key, &found);
}

static sw_result append(char *out, size_t capacity, const char *first, const char *second)
{
    size_t used = strlen(out);
    int length = snprintf(out + used, capacity - used, "%s%s", first, second);
    if (length < 0 || (size_t)length >= capacity - used) {
        return sw_fail(SW_ERR_LIMIT, "the provider and its options need more than %zu bytes",
                       capacity);
    }
    return SW_OK;
}

static bool has_option(const char *provider, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = strchr(provider, ':'); at; at = strchr(at + 1, ':')) {
        if (strncmp(at + 1, name, length) == 0 && at[1 + length] == '=') {
            return true;
        }
    }
    return false;
}

static sw_result append_option(const swi_provider_option *option, const char *name, char *out,
                               size_t capacity)
{
    if (!means_provider(option->provider, name)) {
        return is_misspelt(option->provider, name)
                   ? sw_fail(SW_ERR_NOT_FOUND, "no provider has that name; did you mean \"%s\"?",
                             name)
                   : SW_OK;
    }
    // The first value wins: one in the provider's own text, or else that of the last file read.
    if (has_option(out, option->name)) {
        return SW_OK;
    }
    SWI_TRY(append(out, capacity, ":", option->name));
    SWI_TRY(append(out, capacity, "=", option->value));
    sw_provider_info checked;
    return sw_provider_find(out, &checked, sizeof checked);
}

static sw_result write_provider(const sw_config *config, const char *chosen, const char *name,
                                char *out, size_t capacity)
{
    SWI_TRY(append(out, capacity, chosen, ""));
    for (const swi_provider_option *it = config->options; it; it = it->next) {
        sw_result result = append_option(it, name, out, capacity);
        if (result != SW_OK) {
            return sw_fail(result, "%s: options.%s: %s", it->path, it->provider, sw_last_error());
        }
    }
    return SW_OK;
}

sw_result sw_config_provider(const sw_config *config, const char *provider, char *out,
                             size_t capacity)
{
    SWI_TRY(swi_check_pointer("config", config));
    SWI_TRY(swi_check_pointer("out", capacity > 0 ? out : NULL));
    out[0] = '\0';
    const char *chosen = provider ? provider : config->provider ? config->provider : "grid";
    sw_provider_info info;
    sw_result result = sw_provider_find(chosen, &info, sizeof info);
    if (result != SW_OK && chosen == config->provider) {
        return sw_fail(result, "%s: provider: %s", config->provider_path, sw_last_error());
    }
    SWI_TRY(result);
    result = write_provider(config, chosen, info.name, out, capacity);
    if (result != SW_OK) {
        out[0] = '\0';
    }
    return result;
}

sw_result sw_config_apply_layers(const sw_config *config, sw_world *world)
{
    SWI_TRY(swi_check_pointer("config", config));
    SWI_TRY(swi_check_pointer("world", world));
    for (uint32_t a = 0; a < SW_LAYER_COUNT; a++) {
        if (config->layer_names[a][0]) {
            SWI_TRY(sw_layer_set_name(world, a, config->layer_names[a]));
        }
        for (uint32_t b = 0; b < SW_LAYER_COUNT; b++) {
            if (config->ignored[a] & SW_LAYER(b)) {
                SWI_TRY(sw_layer_set_collides(world, a, b, false));
            }
        }
    }
    return SW_OK;
}
