#include "base/stream.h"

#include <math.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#define BIG_ENDIAN_HOST 1
#else
#define BIG_ENDIAN_HOST 0
#endif

// Between the host's order and little-endian, in either direction.
static void order_words(void *words, size_t size)
{
    for (uint8_t *word = words; BIG_ENDIAN_HOST && size >= 4; word += 4, size -= 4) {
        const uint8_t reversed[4] = {word[3], word[2], word[1], word[0]};
        memcpy(word, reversed, sizeof reversed);
    }
}

uint8_t *swi_put_room(swi_writer *writer, size_t size)
{
    size_t start = writer->size;
    if (writer->heap && !writer->failed && start + size > writer->capacity) {
        size_t capacity = 2 * (start + size);
        uint8_t *grown = swi_allocate(writer->heap, capacity);
        writer->failed = !grown;
        if (grown) {
            if (start) {
                memcpy(grown, writer->bytes, start);
            }
            swi_release(writer->heap, writer->bytes, writer->capacity);
            writer->bytes = grown;
            writer->capacity = capacity;
        }
    }
    if (writer->failed || size == 0) {
        return NULL;
    }
    writer->size += size;
    return writer->size <= writer->capacity ? writer->bytes + start : NULL;
}

void swi_put_bytes(swi_writer *writer, const void *bytes, size_t size)
{
    uint8_t *place = swi_put_room(writer, size);
    if (place) {
        memcpy(place, bytes, size);
    }
}

void swi_put_words(swi_writer *writer, const void *words, size_t size)
{
    uint8_t *place = swi_put_room(writer, size);
    if (place) {
        order_words(memcpy(place, words, size), size);
    }
}

void swi_put_u32(swi_writer *writer, uint32_t value)
{
    swi_put_words(writer, &value, sizeof value);
}

void swi_put_u64(swi_writer *writer, uint64_t value)
{
    const uint32_t halves[2] = {(uint32_t)value, (uint32_t)(value >> 32)};
    swi_put_words(writer, halves, sizeof halves);
}

void swi_put_f32(swi_writer *writer, float value)
{
    swi_put_words(writer, &value, sizeof value);
}
void swi_put_vec2(swi_writer *writer, sw_vec2 value)
{
    swi_put_words(writer, &value, sizeof value);
}

void swi_put_text(swi_writer *writer, const char *text)
{
    size_t size = strlen(text) + 1;
    swi_put_u32(writer, (uint32_t)size);
    swi_put_bytes(writer, text, size);
}

void swi_writer_free(swi_writer *writer)
{
    if (writer->heap) {
        swi_release(writer->heap, writer->bytes, writer->capacity);
    }
    *writer = (swi_writer){.heap = writer->heap};
}

const uint8_t *swi_get_bytes(swi_reader *reader, size_t size)
{
    if (!swi_expect(reader, reader->bytes && size <= reader->size - reader->at)) {
        return NULL;
    }
    reader->at += size;
    return reader->bytes + reader->at - size;
}

void swi_get_words(swi_reader *reader, void *words, size_t size)
{
    if (size == 0) {
        return;
    }
    const uint8_t *bytes = swi_get_bytes(reader, size);
    if (bytes) {
        order_words(memcpy(words, bytes, size), size);
    } else {
        memset(words, 0, size);
    }
}

bool swi_skip_words(swi_reader *reader, const void *words, size_t size)
{
    bool is_same = !BIG_ENDIAN_HOST && !reader->failed && size <= reader->size - reader->at &&
                   (size == 0 || memcmp(reader->bytes + reader->at, words, size) == 0);
    reader->at += is_same ? size : 0;
    return is_same;
}

uint32_t swi_get_u32(swi_reader *reader)
{
    uint32_t value;
    swi_get_words(reader, &value, sizeof value);
    return value;
}

uint64_t swi_get_u64(swi_reader *reader)
{
    uint32_t halves[2];
    swi_get_words(reader, halves, sizeof halves);
    return (uint64_t)halves[1] << 32 | halves[0];
}

float swi_get_f32(swi_reader *reader)
{
    float value;
    swi_get_words(reader, &value, sizeof value);
    return swi_expect(reader, !isnan(value)) ? value : 0;
}

sw_vec2 swi_get_vec2(swi_reader *reader)
{
    float x = swi_get_f32(reader);
    return sw_v2(x, swi_get_f32(reader));
}

const char *swi_get_text(swi_reader *reader)
{
    uint32_t size = swi_get_u32(reader);
    const uint8_t *bytes = swi_get_bytes(reader, size);
    return swi_expect(reader, bytes && size > 0 && bytes[size - 1] == 0) ? (const char *)bytes : "";
}

uint32_t swi_get_count(swi_reader *reader, size_t item_size)
{
    uint32_t count = swi_get_u32(reader);
    return swi_expect(reader, count <= (reader->size - reader->at) / item_size) ? count : 0;
}

sw_result swi_reader_result(const swi_reader *reader, const char *what)
{
    if (!reader->failed) {
        return SW_OK;
    }
    return sw_fail(SW_ERR_FORMAT,
                   "the data is damaged: its %s are cut short or inconsistent near byte %zu of "
                   "%zu; use an intact copy",
                   what, reader->at, reader->size);
}
