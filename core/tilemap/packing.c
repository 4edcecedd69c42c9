#include "tilemap/packing.h"

#include <string.h>

void swi_put_cell(swi_writer *writer, sw_cell cell)
{
    swi_put_words(writer, &cell, sizeof cell);
}

sw_cell swi_get_cell(swi_reader *reader)
{
    sw_cell cell = {0, 0};
    swi_get_words(reader, &cell, sizeof cell);
    return cell;
}

void swi_put_kinds(swi_writer *writer, const uint16_t *kinds, size_t count)
{
    uint8_t *bytes = swi_put_room(writer, 2 * count);
    for (size_t i = 0; bytes && i < count; i++) {
        bytes[2 * i] = (uint8_t)kinds[i];
        bytes[2 * i + 1] = (uint8_t)(kinds[i] >> 8);
    }
}

void swi_get_kinds(swi_reader *reader, uint16_t *kinds, size_t count)
{
    const uint8_t *bytes = swi_get_bytes(reader, 2 * count);
    for (size_t i = 0; i < count; i++) {
        kinds[i] = bytes ? (uint16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8) : 0;
    }
}

// ---- Packed chunks ----
//
// A chunk is packed as bit planes. Of the 16 bits of a kind's number, most are the same in all its
// cells, and are written once. Each of the others has a plane, with one bit for each cell. So a
// chunk of one kind has no plane, and a chunk of wall and air has one.
//
// A plane has a 16-bit word for each column, and a bit in it for each row. The loops over a row's
// columns then become vector code.

_Static_assert(SWI_CHUNK == 16, "a plane's word has a bit for each row");

// Chunks tend to come in rows, and to be like their neighbours. So each starts with a byte of
// these, and repeats nothing that the one before it said.
enum {
    HAS_STRIDE = 1 << 0,
    HAS_BITS = 1 << 1,
};

typedef struct kind_bits {
    uint16_t set;     ///< In every cell.
    uint16_t varying; ///< Set in some cells only.
} kind_bits;

// What the chunks so far have said.
typedef struct context {
    sw_cell at, stride;
    kind_bits bits;
} context;

static kind_bits bits_of(const swi_chunk *chunk)
{
    uint16_t all = UINT16_MAX, any = 0;
    for (int slot = 0; slot < SWI_CHUNK_CELLS; slot++) {
        all &= chunk->kinds[slot];
        any |= chunk->kinds[slot];
    }
    return (kind_bits){all, all ^ any};
}

static uint16_t lowest_bit(uint32_t bits)
{
    return (uint16_t)(bits & (0U - bits));
}

static void put_plane(swi_writer *writer, const swi_chunk *chunk, uint16_t bit)
{
    uint16_t plane[SWI_CHUNK];
    swi_chunk_plane(chunk, bit, plane);
    swi_put_kinds(writer, plane, SWI_CHUNK);
}

static void put_chunk(swi_writer *writer, context *last, const swi_chunk *chunk)
{
    context now = {chunk->at,
                   {chunk->at.column - last->at.column, chunk->at.row - last->at.row},
                   bits_of(chunk)};
    uint8_t tag = (memcmp(&now.stride, &last->stride, sizeof now.stride) != 0 ? HAS_STRIDE : 0) |
                  (memcmp(&now.bits, &last->bits, sizeof now.bits) != 0 ? HAS_BITS : 0);
    swi_put_bytes(writer, &tag, sizeof tag);
    if (tag & HAS_STRIDE) {
        swi_put_cell(writer, now.stride);
    }
    if (tag & HAS_BITS) {
        swi_put_u32(writer, (uint32_t)now.bits.varying << 16 | now.bits.set);
    }
    for (uint32_t left = now.bits.varying; left; left &= left - 1) {
        put_plane(writer, chunk, lowest_bit(left));
    }
    *last = now;
}

void swi_pack_chunks(swi_writer *writer, const swi_chunk *chunks, uint32_t count)
{
    context last = {0};
    for (uint32_t i = 0; i < count; i++) {
        put_chunk(writer, &last, &chunks[i]);
    }
}

static void get_plane(swi_reader *reader, swi_chunk *chunk, uint16_t bit)
{
    uint16_t plane[SWI_CHUNK];
    swi_get_kinds(reader, plane, SWI_CHUNK);
    for (int row = 0; row < SWI_CHUNK; row++) {
        uint16_t of_row = (uint16_t)(1U << row);
#pragma GCC unroll 1
        for (int column = 0; column < SWI_CHUNK; column++) {
            chunk->kinds[row * SWI_CHUNK + column] |= (uint16_t)(plane[column] & of_row) ? bit : 0;
        }
    }
}

static void get_chunk(swi_reader *reader, context *last, swi_chunk *chunk)
{
    const uint8_t *tag = swi_get_bytes(reader, 1);
    if (tag && (*tag & HAS_STRIDE)) {
        last->stride = swi_get_cell(reader);
    }
    if (tag && (*tag & HAS_BITS)) {
        uint32_t bits = swi_get_u32(reader);
        last->bits = (kind_bits){(uint16_t)bits, (uint16_t)(bits >> 16)};
    }
    // A stride may be any number, so the sums must be allowed to wrap.
    chunk->at = last->at =
        (sw_cell){(int32_t)((uint32_t)last->at.column + (uint32_t)last->stride.column),
                  (int32_t)((uint32_t)last->at.row + (uint32_t)last->stride.row)};
    const kind_bits bits = last->bits;
    for (int slot = 0; slot < SWI_CHUNK_CELLS; slot++) {
        chunk->kinds[slot] = bits.set;
    }
    for (uint32_t left = bits.varying; left; left &= left - 1) {
        get_plane(reader, chunk, lowest_bit(left));
    }
    uint16_t filled = 0;
    for (int slot = 0; slot < SWI_CHUNK_CELLS; slot++) {
        filled = (uint16_t)(filled + (chunk->kinds[slot] != 0));
    }
    chunk->filled = filled;
    swi_expect(reader, filled > 0 && swi_block_holds(swi_chunks_over(SWI_ALL_CELLS), chunk->at));
}

void swi_unpack_chunks(swi_reader *reader, swi_chunk *chunks, uint32_t count)
{
    context last = {0};
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        get_chunk(reader, &last, &chunks[i]);
    }
}
