// Little-endian bytes, written and read. Failure is sticky, so callers check once, at the end.
#ifndef SWI_STREAM_H
#define SWI_STREAM_H

#include "base/memory.h"

/// With a `heap` it grows. Without, it fills `bytes` as far as they go and counts the rest.
typedef struct swi_writer {
    uint8_t *bytes;
    size_t size, capacity;
    const sw_allocator *heap;
    bool failed; ///< Out of memory.
} swi_writer;

/// Counts `size` more bytes, and returns their place, or NULL if they have none.
uint8_t *swi_put_room(swi_writer *writer, size_t size);
void swi_put_bytes(swi_writer *writer, const void *bytes, size_t size);
/// `size` bytes of 32-bit integers and floats.
void swi_put_words(swi_writer *writer, const void *words, size_t size);
void swi_put_u32(swi_writer *writer, uint32_t value);
void swi_put_u64(swi_writer *writer, uint64_t value);
void swi_put_f32(swi_writer *writer, float value);
void swi_put_vec2(swi_writer *writer, sw_vec2 value);
void swi_put_text(swi_writer *writer, const char *text);
void swi_writer_free(swi_writer *writer);

/// Past the end it gives zeros.
typedef struct swi_reader {
    const uint8_t *bytes;
    size_t size, at;
    uint32_t version; ///< Of the format being read.
    bool failed;
} swi_reader;

/// A pointer into the input, or NULL.
const uint8_t *swi_get_bytes(swi_reader *reader, size_t size);
void swi_get_words(swi_reader *reader, void *words, size_t size);
uint32_t swi_get_u32(swi_reader *reader);
uint64_t swi_get_u64(swi_reader *reader);
/// These fail on NaN.
float swi_get_f32(swi_reader *reader);
sw_vec2 swi_get_vec2(swi_reader *reader);
/// Points into the input; "" on failure.
const char *swi_get_text(swi_reader *reader);
/// A count of items of at least `item_size` bytes each; fails if the input cannot hold them.
uint32_t swi_get_count(swi_reader *reader, size_t item_size);

/// Passes over the next bytes if swi_put_words() would write them for `words`, and says whether it
/// did.
bool swi_skip_words(swi_reader *reader, const void *words, size_t size);

static inline bool swi_skip_u32(swi_reader *reader, uint32_t value)
{
    return swi_skip_words(reader, &value, sizeof value);
}

/// Fails the reader unless `holds`, and returns whether it is still good.
static inline bool swi_expect(swi_reader *reader, bool holds)
{
    reader->failed |= !holds;
    return !reader->failed;
}

/// SW_OK, or SW_ERR_FORMAT with a message that names `what` and the place.
sw_result swi_reader_result(const swi_reader *reader, const char *what);

/// Detects damage, not forgery. The same on every machine, and saves store it, so it cannot change.
/// It is weak in each 64-bit word's top bit: flipping the signs of two floats can cancel. Use
/// mix.h for anything new.
uint64_t swi_hash(uint64_t seed, const void *bytes, size_t size);

/// FNV-1a, for things that are taken to be equal when their hashes are. It is slower than
/// swi_hash(), but tells a shape from its mirror image. `earlier` is that of the bytes before
/// these.
uint64_t swi_fingerprint(uint64_t earlier, const void *bytes, size_t size);
#define SWI_EMPTY_FINGERPRINT UINT64_C(0xCBF29CE484222325)

#endif
