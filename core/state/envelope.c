#include "state/envelope.h"

#include "base/args.h"
#include "base/mix.h"
#include "schema/records.h"
#include "tilemap/tilemap.h"

#include <string.h>

enum {
    MAGIC_SIZE = 8,
    SIZE_AT = 12,
    HEAD_SIZE = 20,
    HASH_SIZE = 8
};

const swi_format swi_save_format = {"SWVLSAVE", "saved world", SWI_FORMAT_VERSION};
const swi_format swi_snapshot_format = {"SWVLSNAP", "snapshot", SWI_FORMAT_VERSION};
const swi_format swi_recorded_snapshot_format = {"SWVLSNAP", "snapshot", SWI_FORMAT_VERSION};
const swi_format swi_recording_format = {"SWVLTAPE", "recording", SWI_FORMAT_VERSION};

// Of an envelope up to its hash. A snapshot's leaves out the bytes of the tile maps' pages, which
// have hashes of their own.
static uint64_t hash_of(const swi_format *format, const uint8_t *bytes, size_t size)
{
    if (format != &swi_snapshot_format) {
        return swi_hash(0, bytes, size);
    }
    swi_reader reader = {.bytes = bytes, .size = size, .at = HEAD_SIZE};
    swi_get_origin(&reader);
    swi_reader gap = swi_get_stored_pages(&reader).bytes;
    return swi_bulk_hash(swi_bulk_hash(0, bytes, gap.at), bytes + gap.size, size - gap.size);
}

// A snapshot in a recording, or of an earlier revision, has the hash of saves.
static bool has_hash(const swi_format *format, const uint8_t *bytes, size_t size, uint64_t hash)
{
    return hash == hash_of(format, bytes, size) ||
           (format == &swi_snapshot_format && hash == swi_hash(0, bytes, size));
}

swi_origin swi_get_origin(swi_reader *reader)
{
    swi_origin origin = {.provider = swi_get_text(reader)};
    origin.revision = swi_get_u32(reader);
    origin.are_settings_dirty = swi_get_u32(reader) != 0;
    return origin;
}

size_t swi_envelope_open(swi_writer *writer, const swi_format *format)
{
    size_t start = writer->size;
    swi_put_bytes(writer, format->magic, MAGIC_SIZE);
    swi_put_u32(writer, format->version);
    swi_put_u64(writer, 0);
    return start;
}

void swi_envelope_close(swi_writer *writer, const swi_format *format, size_t start)
{
    uint64_t hash = 0;
    if (!writer->failed && writer->size <= writer->capacity) {
        swi_writer head = {.bytes = writer->bytes + start + SIZE_AT, .capacity = sizeof(uint64_t)};
        swi_put_u64(&head, writer->size - start - HEAD_SIZE);
        hash = hash_of(format, writer->bytes + start, writer->size - start);
    }
    swi_put_u64(writer, hash);
}

static bool starts_as(const swi_format *format, const void *bytes, size_t size)
{
    return size == 0 || memcmp(bytes, format->magic, size < MAGIC_SIZE ? size : MAGIC_SIZE) == 0;
}

static uint64_t contents_size(const void *bytes, size_t size)
{
    return swi_get_u64(&(swi_reader){.bytes = bytes, .size = size, .at = SIZE_AT});
}

static bool is_cut(const void *bytes, size_t size)
{
    return size < HEAD_SIZE + HASH_SIZE ||
           contents_size(bytes, size) > size - HEAD_SIZE - HASH_SIZE;
}

static sw_result refuse_other(const swi_format *format, const void *bytes, size_t size)
{
    const swi_format *const all[] = {&swi_save_format, &swi_snapshot_format, &swi_recording_format};
    for (size_t i = 0; i < SWI_LENGTH(all); i++) {
        if (starts_as(all[i], bytes, size)) {
            return sw_fail(SW_ERR_FORMAT, "this is a %s, not a %s; use the call that reads that",
                           all[i]->noun, format->noun);
        }
    }
    return sw_fail(SW_ERR_FORMAT, "this is not a Swivel %s: it does not start with %s",
                   format->noun, format->magic);
}

sw_result swi_envelope_read(const swi_format *format, const void *bytes, size_t size,
                            swi_reader *out, size_t *used)
{
    *out = (swi_reader){.failed = true};
    SWI_TRY(swi_check_pointer(format->noun, bytes));
    if (!starts_as(format, bytes, size)) {
        return refuse_other(format, bytes, size);
    }
    if (is_cut(bytes, size)) {
        return sw_fail(SW_ERR_FORMAT, "the %s is cut short at %zu bytes; use a whole copy",
                       format->noun, size);
    }
    swi_reader reader = {.bytes = bytes, .size = size, .at = MAGIC_SIZE};
    uint32_t version = swi_get_u32(&reader);
    size_t end = HEAD_SIZE + (size_t)contents_size(bytes, size);
    reader.at = end;
    bool is_intact =
        has_hash(format, bytes, end, swi_get_u64(&reader)) && (used || reader.at == size);
    if (version == 0 || version > format->version) {
        return sw_fail(
            SW_ERR_VERSION,
            "the %s has format version %u, and this Swivel reads up to %u; use a newer Swivel%s",
            format->noun, version, format->version,
            is_intact ? "" : ", or an intact copy: it may be damaged, as its checksum differs");
    }
    if (!is_intact) {
        return sw_fail(SW_ERR_FORMAT,
                       "the %s is damaged: its first %zu bytes do not match its size and checksum; "
                       "use an intact copy",
                       format->noun, used ? reader.at : size);
    }
    if (used) {
        *used = reader.at;
    }
    *out = (swi_reader){.bytes = bytes, .size = end, .at = HEAD_SIZE, .version = version};
    return SW_OK;
}
