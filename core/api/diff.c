// sw_diff(): telling what each input is, and comparing snapshots and saves.
#include "api/difference.h"

#include "api/scratch.h"
#include "state/contents.h"
#include "state/envelope.h"
#include "state/state.h"
#include "world/call.h"
#include "world/settings.h"

#include <string.h>

typedef struct input {
    const swi_format *format;
    swi_reader file;     ///< From the start of its envelope.
    size_t ecs_size;     ///< Of what comes after that, in an ECS's snapshot.
    swi_reader contents; ///< What is yet to be read in the envelope.
    swi_origin origin;   ///< Of a save or a recording, only the provider.
} input;

static bool starts_with(const uint8_t *bytes, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

// An ECS's snapshot has a header, its world's snapshot, and then what only the game understands.
static sw_result find_world_of_ecs(swi_reader *file)
{
    for (; file->size > 0; file->bytes++, file->size--) {
        if (starts_with(file->bytes, file->size, swi_snapshot_format.magic)) {
            return SW_OK;
        }
    }
    return sw_fail(SW_ERR_FORMAT, "this snapshot of an ECS holds no world; use a whole copy, from "
                                  "an ECS that has physics installed");
}

static sw_result identify(const uint8_t *bytes, size_t size, input *out)
{
    SWI_TRY(swi_check_pointer("the data", bytes));
    out->file = (swi_reader){.bytes = bytes, .size = size};
    bool is_of_ecs = starts_with(bytes, size, "SWEC");
    if (is_of_ecs) {
        SWI_TRY(find_world_of_ecs(&out->file));
    }
    const swi_format *const all[] = {&swi_snapshot_format, &swi_save_format, &swi_recording_format};
    for (size_t i = 0; i < SWI_LENGTH(all) && !out->format; i++) {
        out->format = starts_with(out->file.bytes, out->file.size, all[i]->magic) ? all[i] : NULL;
    }
    if (!out->format) {
        sw_fail(SW_ERR_FORMAT,
                "%s a snapshot, a saved world or a recording; give the bytes just as Swivel wrote "
                "them",
                size == 0 ? "it is empty, and so not" : "this is not");
        return SW_ERR_FORMAT;
    }
    bool is_recording = out->format == &swi_recording_format;
    size_t used = out->file.size;
    SWI_TRY(swi_envelope_read(out->format, out->file.bytes, out->file.size, &out->contents,
                              is_recording || is_of_ecs ? &used : NULL));
    out->ecs_size = is_of_ecs ? out->file.size - used : 0;
    if (is_recording) {
        swi_get_f32(&out->contents); // A block starts with the length of its step.
    }
    out->origin = out->format == &swi_snapshot_format
                      ? swi_get_origin(&out->contents)
                      : (swi_origin){.provider = swi_get_text(&out->contents)};
    // Only a plain name, so that a file cannot have a library loaded from a path.
    const char *name = out->origin.provider;
    const char *allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    swi_expect(&out->contents, name[0] && !name[strspn(name, allowed)]);
    return swi_reader_result(&out->contents, "first bytes");
}

// Leaves the provider's own bytes unread. They are only compared.
static sw_result read_state(input *in, sw_world *world)
{
    bool exact = in->format == &swi_snapshot_format;
    if (exact && in->origin.revision >> 16 != SWI_CORE_REVISION) {
        return sw_fail(SW_ERR_VERSION,
                       "the snapshot is of revision 0x%x, and this Swivel is at 0x%x; compare "
                       "with the release that wrote it, or compare saved worlds",
                       in->origin.revision, swi_revision(world));
    }
    swi_contents_reset(world);
    return swi_contents_read(world, &in->contents, exact);
}

static sw_result open_world(input *in, sw_world **out)
{
    const sw_allocator heap = swi_default_allocator();
    sw_settings settings = sw_settings_default(1);
    settings.up = sw_v2(0, -1);
    swi_choice provider;
    SWI_TRY(swi_plugin_choose(in->origin.provider, &provider));
    SWI_TRY(swi_scratch_open(&heap, &provider, &settings, out));
    return in->format == &swi_recording_format ? SW_OK : read_state(in, *out);
}

static bool bytes_differ(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size)
{
    return a_size != b_size || memcmp(a, b, a_size) != 0;
}

static sw_result compare_hidden(const input inputs[2], sw_world *const worlds[2],
                                sw_difference *out)
{
    const input *a = &inputs[0], *b = &inputs[1];
    SWI_TRY(swi_diff_hidden(worlds, a->format == &swi_snapshot_format, out));
    if (out->object[0]) {
        return SW_OK;
    }
    if (bytes_differ(a->contents.bytes + a->contents.at, a->contents.size - a->contents.at,
                     b->contents.bytes + b->contents.at, b->contents.size - b->contents.at)) {
        SWI_SAY(out->object, "the provider's options, impulses and caches");
    } else if (a->ecs_size > 0 && b->ecs_size > 0 &&
               bytes_differ(a->file.bytes + a->file.size - a->ecs_size, a->ecs_size,
                            b->file.bytes + b->file.size - b->ecs_size, b->ecs_size)) {
        SWI_SAY(out->object, "the ECS's entities and components");
    }
    return SW_OK;
}

static sw_result compare_states(const input inputs[2], sw_world *const worlds[2],
                                sw_difference *out)
{
    unsigned long long step = out->step = worlds[0]->step;
    if (!swi_diff_worlds(worlds, out)) {
        SWI_TRY(compare_hidden(inputs, worlds, out));
    }
    if (!out->object[0]) {
        SWI_SAY(out->text, "The worlds are the same, after step %llu.", step);
        return SW_OK;
    }
    out->kind = SW_DIFF_STATE;
    SWI_SAY(out->text, "The worlds differ after step %llu. ", step);
    if (strcmp(inputs[0].origin.provider, inputs[1].origin.provider) != 0) {
        SWI_SAY(out->text, "A is from %s, and B from %s. ", inputs[0].origin.provider,
                inputs[1].origin.provider);
    }
    swi_describe_field(out);
    if (swi_checksum(worlds[0]) == swi_checksum(worlds[1])) {
        SWI_SAY(out->text, " The worlds' checksums still agree, so this may never show.");
    }
    return SW_OK;
}

static sw_result name_side(int side, sw_result result)
{
    return result == SW_OK ? SW_OK : sw_fail(result, "%c: %s", 'A' + side, sw_last_error());
}

static sw_result compare(const swi_reader files[2], sw_world *worlds[2], sw_difference *out)
{
    input inputs[2] = {{0}};
    for (int side = 0; side < 2; side++) {
        SWI_TRY(name_side(side, identify(files[side].bytes, files[side].size, &inputs[side])));
    }
    if (inputs[0].format != inputs[1].format) {
        return sw_fail(SW_ERR_INVALID, "A is a %s, and B a %s; give two of one kind",
                       inputs[0].format->noun, inputs[1].format->noun);
    }
    for (int side = 0; side < 2; side++) {
        SWI_TRY(name_side(side, open_world(&inputs[side], &worlds[side])));
    }
    return inputs[0].format == &swi_recording_format ? swi_diff_recordings(worlds, files, out)
                                                     : compare_states(inputs, worlds, out);
}

static sw_result diff(const swi_reader files[2], sw_difference *out, size_t out_size)
{
    sw_world *worlds[2] = {NULL, NULL};
    sw_difference found = {0};
    SWI_TRY(swi_write_sized(out, out_size, &found, sizeof found));
    sw_result result = compare(files, worlds, &found);
    swi_scratch_close(worlds[0]);
    swi_scratch_close(worlds[1]);
    return result == SW_OK ? swi_write_sized(out, out_size, &found, sizeof found) : result;
}

sw_result sw_diff(const void *a, size_t a_size, const void *b, size_t b_size, sw_difference *out,
                  size_t out_size)
{
    const swi_reader files[] = {{.bytes = a, .size = a_size}, {.bytes = b, .size = b_size}};
    SWI_RETURN_IN_DEFAULT_MODE(diff(files, out, out_size));
}
