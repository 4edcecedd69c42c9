// The names in a scene, and what they stand for.
#include "assets/scene/scene.h"

#include <stdlib.h>
#include <string.h>

static const swi_reference nothing = {SWI_NONE, SWI_NONE};

static json_t *names_for(const swi_scene_reader *reader, uint32_t entry)
{
    bool is_joint = reader->scene->entries[entry].kind == SW_SCENE_JOINT;
    return is_joint ? reader->joint_names : reader->body_names;
}

void swi_scene_name_entry(swi_scene_reader *reader, const swi_json *json, uint32_t entry)
{
    swi_json key = swi_json_get(json, "name");
    const char *name = swi_read_text(key, &reader->scene->arena, NULL);
    if (!name) {
        return;
    }
    json_t *names = names_for(reader, entry);
    reader->scene->entries[entry].name = name;
    if (!name[0]) {
        swi_json_fail(&key, SW_ERR_FORMAT, "the name is empty; give one, or leave the key out");
    } else if (json_object_get(names, name)) {
        swi_json_fail(&key, SW_ERR_FORMAT, "the name \"%.64s\" is used twice; rename one", name);
    } else if (json_object_set_new_nocheck(names, name, json_integer(entry)) != 0) {
        swi_json_fail(&key, SW_ERR_MEMORY, "out of memory");
    }
}

/// Reads "NAME.3" as a copy of a repeated entry. The copy may be past the last.
static swi_reference find_copy(const sw_scene *scene, json_t *names, const swi_json *place,
                               const char *name)
{
    const char *dot = strrchr(name, '.');
    size_t digits = dot ? strspn(dot + 1, "0123456789") : 0;
    // Nine digits always fit in 32 bits. A copy's number has no leading zero.
    if (digits == 0 || digits > 9 || dot[1 + digits] || (dot[1] == '0' && digits > 1)) {
        return nothing;
    }
    json_t *stem = json_stringn_nocheck(name, (size_t)(dot - name));
    if (!stem) {
        swi_json_fail(place, SW_ERR_MEMORY, "out of memory");
        return nothing;
    }
    json_t *found = json_object_get(names, json_string_value(stem));
    json_decref(stem);
    if (!found || !scene->entries[json_integer_value(found)].repeats) {
        return nothing;
    }
    return (swi_reference){(uint32_t)json_integer_value(found),
                           (uint32_t)strtoul(dot + 1, NULL, 10)};
}

static bool exists(const sw_scene *scene, swi_reference copy)
{
    return copy.entry != SWI_NONE && copy.copy < scene->entries[copy.entry].copies;
}

void swi_scene_check_name(const swi_scene_reader *reader, const swi_json *json, uint32_t entry)
{
    const sw_scene *scene = reader->scene;
    const char *name = scene->entries[entry].name;
    if (name && exists(scene, find_copy(scene, names_for(reader, entry), json, name))) {
        swi_json key = swi_json_get(json, "name");
        swi_json_fail(&key, SW_ERR_FORMAT,
                      "the name \"%.64s\" is also that of a repeated copy; rename one", name);
    }
}

swi_reference swi_scene_find(const swi_scene_reader *reader, json_t *names, swi_json name)
{
    swi_guess guess = {.word = swi_json_text(name, NULL)};
    if (!guess.word) {
        return nothing;
    }
    json_t *whole = json_object_get(names, guess.word);
    if (whole) {
        return (swi_reference){(uint32_t)json_integer_value(whole), SWI_NONE};
    }
    swi_reference copy = find_copy(reader->scene, names, &name, guess.word);
    if (exists(reader->scene, copy)) {
        return copy;
    }
    if (copy.entry != SWI_NONE) {
        const swi_entry *entry = &reader->scene->entries[copy.entry];
        swi_json_fail(&name, SW_ERR_FORMAT,
                      "there is no \"%.64s\"; \"%.64s\" has %u copies, numbered from 0", guess.word,
                      entry->name, entry->copies);
        return nothing;
    }
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        swi_guess_offer(&guess, json_object_iter_key(at), strlen(json_object_iter_key(at)));
    }
    swi_json_fail(&name, SW_ERR_FORMAT, "no %s is named \"%.64s\"%s",
                  names == reader->joint_names ? "joint" : "body or tile map", guess.word,
                  swi_guess_advice(&guess));
    return nothing;
}
