// The pages of all maps lie together at the start of a snapshot: their number, their size in all, a
// directory with an entry for each, and then their bytes. The snapshot's own hash covers the
// directory but not those bytes, since an entry has the hash of its page.
#include "tilemap/pages.h"

#include "base/mix.h"
#include "tilemap/packing.h"

#include <string.h>

enum {
    /// An entry is a page's hash, and how far its bytes are from the entry.
    ENTRY_SIZE = 2 * sizeof(uint64_t),
};

static uint32_t pages_for(uint32_t chunk_count)
{
    return chunk_count / SWI_PAGE_CHUNKS + (chunk_count % SWI_PAGE_CHUNKS != 0);
}

static uint32_t first_chunk_of(uint32_t number)
{
    return number * SWI_PAGE_CHUNKS;
}

// Of `chunk_count` in all. Only the last page can be short, and those past it are empty.
static uint32_t chunks_in(uint32_t number, uint32_t chunk_count)
{
    uint32_t left = number < pages_for(chunk_count) ? chunk_count - first_chunk_of(number) : 0;
    return left < SWI_PAGE_CHUNKS ? left : SWI_PAGE_CHUNKS;
}

// NULL if it is stale.
static swi_page *packed_page(const swi_tilemap *map, uint32_t number)
{
    return number < map->pages.count && map->pages.items[number].hash ? &map->pages.items[number]
                                                                      : NULL;
}

static void pack(swi_writer *writer, const swi_tilemap *map, uint32_t number)
{
    swi_pack_chunks(writer, &map->chunks.items[first_chunk_of(number)],
                    chunks_in(number, map->chunks.count));
}

// Pages with equal hashes are taken to be equal, so this is the stronger kind. It is never 0.
static uint64_t hash_of(const uint8_t *bytes, size_t size)
{
    return swi_mix_bytes(swi_seed("page"), bytes, size) | 1;
}

// Sets all that follows from the page's bytes and its chunks.
static void describe(swi_page *page, const swi_chunk *chunks, uint32_t count)
{
    uint16_t highest = 0;
    page->filled = SWI_NO_CELLS;
    for (uint32_t i = 0; i < count; i++) {
        page->filled = swi_block_union(page->filled, swi_filled_cells(&chunks[i]));
        for (int slot = 0; slot < SWI_CHUNK_CELLS; slot++) {
            highest = chunks[i].kinds[slot] > highest ? chunks[i].kinds[slot] : highest;
        }
    }
    page->highest_kind = highest;
    page->hash = hash_of(page->bytes.items, page->bytes.count);
}

// Whether the game has promised that only snapshots are written there.
static bool is_reused(const sw_world *world, const void *bytes, size_t size)
{
    uintptr_t offset = (uintptr_t)bytes - world->owner.reused_at;
    return offset < world->owner.reused_size && size <= world->owner.reused_size - offset;
}

// ---- Keeping them packed ----

static sw_result update_page(const sw_allocator *heap, swi_tilemap *map, uint32_t number)
{
    swi_page *page = &map->pages.items[number];
    swi_writer writer = {.bytes = page->bytes.items, .capacity = page->bytes.capacity};
    pack(&writer, map, number);
    if (writer.size > writer.capacity) {
        SWI_TRY(SWI_REGROW(heap, page->bytes, writer.size, 0));
        pack(&(swi_writer){.bytes = page->bytes.items, .capacity = writer.size}, map, number);
    }
    page->bytes.count = (uint32_t)writer.size;
    describe(page, &map->chunks.items[first_chunk_of(number)],
             chunks_in(number, map->chunks.count));
    return SW_OK;
}

// A page is packed when it is new, so that the first snapshot is quick too. After an edit it waits
// until a snapshot has missed it, so that a game which takes none does not pay for each edit.
sw_result swi_pages_update(const sw_world *world, swi_tilemap *map)
{
    uint32_t count = pages_for(map->chunks.count);
    uint32_t first = map->has_missed_page ? 0 : map->pages.count;
    if (first >= count || !(swi_capabilities(world) & SW_CAP_SNAPSHOT)) {
        return SW_OK;
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), map->pages, count));
    while (map->pages.count < count) {
        SWI_PUSH(map->pages, (swi_page){0});
    }
    for (uint32_t number = first; number < count; number++) {
        if (!packed_page(map, number)) {
            SWI_TRY(update_page(SWI_HEAP(world), map, number));
        }
    }
    map->has_missed_page = false;
    return SW_OK;
}

void swi_pages_free(const sw_allocator *heap, swi_tilemap *map)
{
    for (uint32_t i = 0; i < map->pages.count; i++) {
        SWI_FREE(heap, map->pages.items[i].bytes);
    }
    SWI_FREE(heap, map->pages);
}

// ---- Writing ----

static bool has_room(const swi_writer *writer, size_t more)
{
    return !writer->failed && writer->size + more <= writer->capacity;
}

// Overwrites two numbers for which room was taken earlier, if there was any.
static void put_pair_at(swi_writer *writer, size_t at, uint64_t first, uint64_t second)
{
    swi_writer place = {.bytes = writer->bytes, .size = at, .capacity = writer->capacity};
    swi_put_u64(&place, first);
    swi_put_u64(&place, second);
}

// A snapshot overwrites a buffer from its start, so an old entry that is still there has its page's
// bytes still there too.
static bool is_in_place(const sw_world *world, const swi_writer *writer, size_t entry_at,
                        const swi_page *page)
{
    swi_reader old = {.bytes = writer->bytes, .size = writer->capacity, .at = entry_at};
    return has_room(writer, page->bytes.count) &&
           is_reused(world, writer->bytes, writer->size + page->bytes.count) &&
           swi_get_u64(&old) == page->hash && swi_get_u64(&old) == writer->size - entry_at;
}

static void put_page(const sw_world *world, swi_writer *writer, size_t entry_at,
                     const swi_tilemap *map, uint32_t number)
{
    const swi_page *page = packed_page(map, number);
    size_t start = writer->size;
    if (!page) {
        pack(writer, map, number);
        // Many threads may take snapshots at once. They all store the same, so they need no lock.
        __atomic_store_n(&((swi_tilemap *)map)->has_missed_page, true, __ATOMIC_RELAXED);
    } else if (is_in_place(world, writer, entry_at, page)) {
        swi_put_room(writer, page->bytes.count);
        return;
    } else {
        swi_put_bytes(writer, page->bytes.items, page->bytes.count);
    }
    // A page that did not fit has no hash, lest a later snapshot take it to be in place.
    uint64_t hash = 0;
    if (has_room(writer, 0)) {
        hash = page ? page->hash : hash_of(writer->bytes + start, writer->size - start);
    }
    put_pair_at(writer, entry_at, hash, start - entry_at);
}

static void write_pages(const sw_world *world, swi_writer *writer, bool exact)
{
    if (!exact) {
        return;
    }
    size_t count = 0, start = writer->size;
    for (uint32_t i = 0; i < swi_tilemap_count(world); i++) {
        count += pages_for(world->tilemaps->maps.items[i].chunks.count);
    }
    swi_put_room(writer, 2 * sizeof(uint64_t));
    size_t entry_at = writer->size;
    swi_put_room(writer, count * ENTRY_SIZE);
    size_t bytes_at = writer->size;
    for (uint32_t i = 0; i < swi_tilemap_count(world); i++) {
        const swi_tilemap *map = &world->tilemaps->maps.items[i];
        for (uint32_t number = 0; number < pages_for(map->chunks.count); number++) {
            put_page(world, writer, entry_at, map, number);
            entry_at += ENTRY_SIZE;
        }
    }
    put_pair_at(writer, start, count, writer->size - bytes_at);
}

// ---- Reading ----

swi_stored_pages swi_get_stored_pages(swi_reader *reader)
{
    uint64_t count = swi_get_u64(reader), size = swi_get_u64(reader);
    size_t left = reader->size - reader->at;
    if (!swi_expect(reader, count <= left / ENTRY_SIZE && size <= left - count * ENTRY_SIZE)) {
        return (swi_stored_pages){0};
    }
    size_t entries_at = reader->at, bytes_at = entries_at + (size_t)count * ENTRY_SIZE;
    reader->at = bytes_at + (size_t)size;
    return (swi_stored_pages){{.bytes = reader->bytes, .size = bytes_at, .at = entries_at},
                              {.bytes = reader->bytes, .size = reader->at, .at = bytes_at}};
}

// Only notes where they are. Each map reads its own.
static sw_result read_pages(sw_world *world, swi_reader *reader, bool exact)
{
    swi_stored_pages stored = exact ? swi_get_stored_pages(reader) : (swi_stored_pages){0};
    if (stored.entries.at < stored.entries.size) {
        SWI_TRY(swi_tilemaps_prepare(world));
        world->tilemaps->stored = stored;
    }
    return swi_reader_result(reader, "tile maps' cells");
}

// Returns the next page's hash, and a reader that starts at its bytes.
static uint64_t get_entry(swi_stored_pages *stored, swi_reader *out)
{
    size_t entry_at = stored->entries.at;
    uint64_t hash = swi_get_u64(&stored->entries), distance = swi_get_u64(&stored->entries);
    *out = stored->bytes;
    if (swi_expect(out, !stored->entries.failed && distance <= out->size - entry_at)) {
        out->at = entry_at + (size_t)distance;
    }
    return hash;
}

static sw_result check_page(swi_tilemap *map, const swi_page *page, swi_reader *reader)
{
    swi_expect(reader, page->highest_kind <= map->kinds.count);
    map->occupied = swi_block_union(map->occupied, page->filled);
    return swi_reader_result(reader, "tile maps' cells");
}

static sw_result borrow_page(const sw_world *world, swi_tilemap *map, swi_page *page,
                             swi_reader *reader)
{
    const uint8_t *bytes = swi_get_bytes(reader, page->bytes.count);
    // They are not needed, but a damaged snapshot is refused wherever the damage is.
    if (bytes && !is_reused(world, bytes, page->bytes.count)) {
        swi_expect(reader, memcmp(bytes, page->bytes.items, page->bytes.count) == 0);
    }
    page->is_lent = true;
    return check_page(map, page, reader);
}

// Appends the page, and its chunks, to the map's.
static sw_result unpack_page(const sw_allocator *heap, swi_tilemap *map, swi_page entry,
                             uint32_t count, swi_reader *reader)
{
    SWI_TRY(SWI_RESERVE_AMPLE(heap, map->chunks, (size_t)map->chunks.count + count));
    SWI_TRY(swi_map_reserve(heap, &map->chunk_index, (size_t)map->chunks.count + count));
    SWI_TRY(SWI_APPEND(heap, map->pages, entry));
    swi_page *page = &map->pages.items[map->pages.count - 1];
    swi_chunk *chunks = &map->chunks.items[map->chunks.count];
    size_t start = reader->at;
    swi_unpack_chunks(reader, chunks, count);
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        swi_map_put(&map->chunk_index, swi_chunk_key(chunks[i].at), map->chunks.count++);
    }
    swi_expect(reader, map->chunk_index.count == map->chunks.count);
    SWI_TRY(swi_reader_result(reader, "tile maps' cells"));

    SWI_TRY(SWI_REGROW(heap, page->bytes, reader->at - start, 0));
    page->bytes.count = (uint32_t)(reader->at - start);
    memcpy(page->bytes.items, reader->bytes + start, page->bytes.count);
    describe(page, chunks, count);
    swi_expect(reader, page->hash == entry.hash);
    return check_page(map, page, reader);
}

static bool has_lent(const swi_tilemap *lender, sw_cell at)
{
    uint32_t index = swi_map_get(&lender->chunk_index, swi_chunk_key(at));
    const swi_page *page = index == SWI_NONE ? NULL : packed_page(lender, index / SWI_PAGE_CHUNKS);
    return page && page->is_lent;
}

bool swi_pages_hold(const swi_tilemap *map, sw_cell at)
{
    return swi_chunk_find(map, at) || (map->lender && has_lent(map->lender, at));
}

// The map will take over its lender's arrays, and put its own chunks into them.
static sw_result prepare_to_inherit(sw_world *world, swi_tilemap *map, uint32_t chunk_count)
{
    swi_reader *entries = &world->tilemaps->stored.entries;
    for (uint32_t i = 0; i < map->chunks.count; i++) {
        swi_expect(entries, !has_lent(map->lender, map->chunks.items[i].at));
    }
    SWI_TRY(swi_reader_result(entries, "tile maps' cells"));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), map->lender->chunks, chunk_count));
    SWI_TRY(swi_map_reserve(SWI_HEAP(world), &map->lender->chunk_index, chunk_count));
    return SWI_RESERVE(SWI_HEAP(world), map->lender->pages, pages_for(chunk_count));
}

sw_result swi_pages_read(sw_world *world, swi_tilemap *map, swi_tilemap *old, uint32_t chunk_count)
{
    for (uint32_t number = 0; old && number < old->pages.count; number++) {
        old->pages.items[number].is_lent = false;
    }
    for (uint32_t number = 0; number < pages_for(chunk_count); number++) {
        swi_reader reader;
        swi_page entry = {.hash = get_entry(&world->tilemaps->stored, &reader), .number = number};
        uint32_t count = chunks_in(number, chunk_count);
        swi_page *same = old ? packed_page(old, number) : NULL;
        if (same && same->hash == entry.hash && chunks_in(number, old->chunks.count) == count) {
            map->lender = old;
            SWI_TRY(borrow_page(world, map, same, &reader));
        } else {
            SWI_TRY(unpack_page(SWI_HEAP(world), map, entry, count, &reader));
        }
    }
    return map->lender ? prepare_to_inherit(world, map, chunk_count) : SW_OK;
}

// Forgets the chunks of the pages that it did not lend, and returns how many it did lend.
static uint32_t drop_unlent_pages(swi_tilemap *lender)
{
    uint32_t lent = 0;
    for (uint32_t number = 0; number < pages_for(lender->chunks.count); number++) {
        const swi_page *page = packed_page(lender, number);
        const swi_chunk *chunks = &lender->chunks.items[first_chunk_of(number)];
        uint32_t count = chunks_in(number, lender->chunks.count);
        if (page && page->is_lent) {
            lent += count;
            continue;
        }
        for (uint32_t i = 0; i < count; i++) {
            swi_map_remove(&lender->chunk_index, swi_chunk_key(chunks[i].at));
        }
        swi_page_invalidate(lender, first_chunk_of(number));
    }
    return lent;
}

// `page` is left with the bytes of the one that it replaces, for those to be freed.
static void replace_page(swi_tilemap *map, swi_page *page, const swi_chunk *chunks)
{
    const swi_page given = *page;
    while (map->pages.count <= given.number) {
        SWI_PUSH(map->pages, (swi_page){0});
    }
    *page = map->pages.items[given.number];
    map->pages.items[given.number] = given;
    for (uint32_t i = 0; i < chunks_in(given.number, map->chunks.count); i++) {
        uint32_t index = first_chunk_of(given.number) + i;
        map->chunks.items[index] = chunks[i];
        swi_map_put(&map->chunk_index, swi_chunk_key(chunks[i].at), index);
    }
}

void swi_pages_inherit(swi_tilemap *map)
{
    swi_tilemap *lender = map->lender;
    if (!lender) {
        return;
    }
    lender->chunks.count = drop_unlent_pages(lender) + map->chunks.count;
    for (uint32_t i = 0; i < map->pages.count; i++) {
        replace_page(lender, &map->pages.items[i], &map->chunks.items[first_chunk_of(i)]);
    }
    const swi_tilemap own = *map;
    map->chunks = lender->chunks;
    map->chunk_index = lender->chunk_index;
    map->pages = lender->pages;
    map->lender = NULL;
    lender->chunks = own.chunks;
    lender->chunk_index = own.chunk_index;
    lender->pages = own.pages;
}

// ---- The module ----

sw_result swi_pages_validate(const sw_world *world, const swi_tilemap *map)
{
    uint32_t number = map->pages.count ? (uint32_t)(world->step % map->pages.count) : 0;
    const swi_page *page = packed_page(map, number);
    uint32_t count = chunks_in(number, map->chunks.count);
    SWI_VALIDATE(map->body, !map->lender && (!page || count > 0));
    if (!page) {
        return SW_OK;
    }
    swi_chunk chunks[SWI_PAGE_CHUNKS];
    swi_reader reader = {.bytes = page->bytes.items, .size = page->bytes.count};
    swi_unpack_chunks(&reader, chunks, count);
    SWI_VALIDATE(number, !reader.failed && reader.at == reader.size);
    SWI_VALIDATE(number, memcmp(chunks, &map->chunks.items[first_chunk_of(number)],
                                count * sizeof *chunks) == 0);
    return SW_OK;
}

const swi_module swi_pages_module = {.write = write_pages, .read = read_pages};
