// Snapshots and checksums. A snapshot is a header, the extension's own bytes, and then the store.
// In that order a world's cells keep their place, which sw_world_reuse_snapshots() needs.
// Values are in the machine's own byte order, since only the game knows their fields.
#include "ecs/ecs.h"

#include "base/mix.h"

#include <string.h>

enum {
    MAGIC = 0x43455753, // "SWEC"
    FORMAT_VERSION = 2
};

typedef struct header {
    uint32_t magic, version;
    uint64_t store_size;
    uint64_t store_hash;
} header;

static uint32_t word_count(const swi_store *store)
{
    return (store->generations.count + 63) / 64;
}

// Removes the lowest run of ones from `word`, and returns where it starts. Adding its lowest bit
// carries through the run, clearing it and setting the bit just past it.
static uint32_t take_run(uint64_t *word, uint32_t *length)
{
    uint32_t first = swi_lowest_bit(*word);
    uint64_t carried = *word + swi_bit(first);
    *length = (carried ? swi_lowest_bit(carried) : 64) - first;
    *word &= carried;
    return first;
}

// ---- Writing ----

// The words that are not zero, each after its index; then SWI_NONE.
static void put_bits(swi_writer *writer, const swi_bits *bits)
{
    for (uint32_t word = swi_bits_next_word(bits, 0); word != SWI_NONE;
         word = swi_bits_next_word(bits, word + 1)) {
        swi_put_u32(writer, word);
        swi_put_u64(writer, bits->words[word]);
    }
    swi_put_u32(writer, SWI_NONE);
}

static void put_column(swi_writer *writer, const sw_ecs *ecs, sw_component component)
{
    const swi_type *type = &ecs->types.items[component];
    const swi_column *column = swi_column_of(ecs, component);
    put_bits(writer, &column->present);
    if (type->flags & SW_COMPONENT_LIST) {
        SWI_EACH_BIT (&column->present, slot) {
            swi_pack(writer, type, swi_list_span(ecs, slot, component));
        }
        return;
    }
    for (uint32_t word = 0; word != SWI_NONE;
         word = swi_bits_next_word(&column->present, word + 1)) {
        for (uint64_t left = swi_bits_word(&column->present, word); left;) {
            uint32_t length;
            uint32_t slot = word * 64 + take_run(&left, &length);
            swi_put_bytes(writer, swi_column_at(column, slot, type->size),
                          (size_t)length * type->size);
        }
    }
}

static void put_state(swi_writer *writer, const sw_ecs *ecs, uint32_t flags_left_out)
{
    const swi_store *store = &ecs->store;
    swi_put_u32(writer, store->generations.count);
    swi_put_words(writer, store->generations.items, store->generations.count * sizeof(uint32_t));
    put_bits(writer, &store->alive);
    put_bits(writer, &store->enabled);
    put_bits(writer, &store->vacant);

    size_t pending = store->commands.size - store->next_command;
    swi_put_u64(writer, pending);
    if (pending) {
        swi_put_bytes(writer, store->commands.bytes + store->next_command, pending);
    }
    if (ecs->extension) {
        ecs->extension->hide_interpolation(ecs->extension_context);
    }
    for (sw_component i = 0; i < ecs->types.count; i++) {
        if (ecs->types.items[i].name && !(ecs->types.items[i].flags & flags_left_out)) {
            put_column(writer, ecs, i);
        }
    }
    if (ecs->extension) {
        ecs->extension->show_interpolation(ecs->extension_context);
    }
}

// A hash of the registered components and watches. A snapshot restores only where it is the same.
static uint64_t layout_hash(const sw_ecs *ecs)
{
    uint64_t hash = swi_hash(ecs->watch_count, &ecs->game_watches, sizeof ecs->game_watches);
    for (sw_component i = 0; i < ecs->types.count; i++) {
        const swi_type *type = &ecs->types.items[i];
        if (type->name) {
            const uint64_t facts[] = {i,
                                      type->flags,
                                      type->size,
                                      type->watches,
                                      type->array_item_size,
                                      type->array_offset,
                                      type->array_count_offset};
            hash = swi_hash(swi_hash(hash, facts, sizeof facts), type->name, strlen(type->name));
        }
    }
    return hash;
}

static sw_result check_between_ticks(sw_ecs *ecs, const char *action)
{
    SWI_TRY(swi_check_not_in_callback(ecs, action));
    if (ecs->registry.tick_phase) {
        return sw_fail(
            SW_ERR_STATE,
            "cannot %s while a failed tick is unfinished; call sw_ecs_tick() again first", action);
    }
    return sw_ecs_initialize(ecs);
}

sw_result sw_ecs_checksum(sw_ecs *ecs, uint64_t *out)
{
    SWI_TRY(swi_check_pointer("out", out));
    *out = 0;
    SWI_TRY(check_between_ticks(ecs, "take a checksum"));

    swi_writer *writer = swi_scratch(ecs);
    swi_put_u64(writer, swi_time(ecs)->tick);
    swi_put_f32(writer, swi_time(ecs)->step);
    swi_put_bytes(writer, &swi_time(ecs)->elapsed, sizeof swi_time(ecs)->elapsed);
    put_state(writer, ecs, SW_COMPONENT_COSMETIC);
    SWI_TRY(swi_writer_result(writer));

    uint64_t seed = ecs->extension ? ecs->extension->checksum(ecs->extension_context) : 0;
    *out = swi_mix_bytes(seed, writer->bytes, writer->size);
    return SW_OK;
}

// Whether each Initialize system with required components has run. Such a system may first run
// after the snapshot, and must then run again after a restore.
static void put_initializers(swi_writer *writer, const swi_registry *registry)
{
    for (uint32_t i = 0; i < registry->order.count; i++) {
        const swi_system *system = &registry->systems.items[registry->order.items[i]];
        if (system->phase == SW_PHASE_INITIALIZE && system->required.count) {
            swi_put_text(writer, system->name);
            swi_put_u32(writer, system->done);
        }
    }
    swi_put_text(writer, "");
}

static void put_store(swi_writer *writer, const sw_ecs *ecs)
{
    put_initializers(writer, &ecs->registry);
    swi_put_u64(writer, layout_hash(ecs));
    put_state(writer, ecs, 0);
    for (uint32_t i = 0; i < ecs->watch_count; i++) {
        put_bits(writer, &ecs->store.marks[i]);
    }
}

static sw_result put_extension(swi_writer *writer, const sw_ecs *ecs)
{
    size_t size = 0, room = writer->size < writer->capacity ? writer->capacity - writer->size : 0;
    sw_result result = ecs->extension->snapshot(
        ecs->extension_context, room ? writer->bytes + writer->size : NULL, room, &size);
    swi_put_room(writer, size);
    return result == SW_ERR_LIMIT ? SW_OK : result;
}

sw_result sw_ecs_snapshot(sw_ecs *ecs, void *buffer, size_t capacity, size_t *size)
{
    SWI_TRY(swi_check_pointer("size", size));
    *size = 0;
    SWI_TRY(check_between_ticks(ecs, "take a snapshot"));

    header head = {MAGIC, FORMAT_VERSION, 0, 0};
    swi_writer writer = {.bytes = buffer, .capacity = buffer ? capacity : 0};
    swi_put_bytes(&writer, &head, sizeof head);
    if (ecs->extension) {
        SWI_TRY(put_extension(&writer, ecs));
    }
    size_t store_at = writer.size;
    put_store(&writer, ecs);
    *size = writer.size;
    if (!buffer) {
        return SW_OK;
    }
    if (*size > capacity) {
        return sw_fail(SW_ERR_LIMIT,
                       "the snapshot takes %zu bytes, but the buffer has %zu; pass a larger one",
                       *size, capacity);
    }
    head.store_size = writer.size - store_at;
    head.store_hash = swi_bulk_hash(0, writer.bytes + store_at, (size_t)head.store_size);
    memcpy(buffer, &head, sizeof head);
    return SW_OK;
}

// ---- Reading ----
//
// It fills the spare store, so a restore that fails leaves the ECS as it was.

// The bits of one word that stand for slots of the store.
static uint64_t slots_in(const swi_store *store, uint32_t word)
{
    assert(word < word_count(store));
    uint32_t left = store->generations.count - word * 64;
    return left >= 64 ? ~UINT64_C(0) : swi_bit(left) - 1;
}

// Fails the reader unless every member is in `within` or, if that is NULL, is a slot of the store.
static sw_result get_bits(swi_reader *reader, sw_ecs *ecs, swi_bits *bits, const swi_bits *within)
{
    swi_bits_clear(bits);
    uint32_t least = 0;
    for (uint32_t word = swi_get_u32(reader); word != SWI_NONE; word = swi_get_u32(reader)) {
        uint64_t value = swi_get_u64(reader);
        if (!swi_expect(reader, word >= least && word < word_count(&ecs->spare))) {
            break;
        }
        uint64_t allowed = within ? swi_bits_word(within, word) : slots_in(&ecs->spare, word);
        if (!swi_expect(reader, !(value & ~allowed))) {
            break;
        }
        SWI_TRY(swi_bits_reserve(&ecs->heap, bits, word * 64 + 1));
        swi_bits_put_word(bits, word, value);
        least = word + 1;
    }
    return SW_OK;
}

static sw_result get_page(swi_reader *reader, sw_ecs *ecs, sw_component component, uint32_t word)
{
    const swi_type *type = &ecs->types.items[component];
    swi_column *column = &ecs->spare.columns.items[component];
    SWI_TRY(swi_column_reserve(&ecs->heap, column, type, word * 64));
    for (uint64_t left = column->present.words[word]; left && !reader->failed;) {
        uint32_t length;
        uint32_t slot = word * 64 + take_run(&left, &length);
        void *place = swi_column_at(column, slot, type->stride);
        if (type->flags & SW_COMPONENT_LIST) {
            for (uint32_t i = 0; i < length; i++) {
                swi_packed packed = swi_get_packed(reader, type);
                SWI_TRY(swi_unpack(&ecs->heap, (swi_list *)place + i, type, &packed, false));
            }
        } else {
            const uint8_t *bytes = swi_get_bytes(reader, (size_t)length * type->size);
            if (bytes) {
                memcpy(place, bytes, (size_t)length * type->size);
            }
        }
    }
    return SW_OK;
}

static sw_result get_column(swi_reader *reader, sw_ecs *ecs, sw_component component)
{
    swi_bits *present = &ecs->spare.columns.items[component].present;
    SWI_TRY(get_bits(reader, ecs, present, &ecs->spare.alive));
    for (uint32_t word = swi_bits_next_word(present, 0); word != SWI_NONE && !reader->failed;
         word = swi_bits_next_word(present, word + 1)) {
        SWI_TRY(get_page(reader, ecs, component, word));
    }
    return SW_OK;
}

static sw_result get_entities(swi_reader *reader, sw_ecs *ecs)
{
    swi_store *store = &ecs->spare;
    uint32_t slots = swi_get_count(reader, sizeof(uint32_t));
    if (!swi_expect(reader, slots > 0 && slots <= SWI_MAX_ENTITIES)) {
        return swi_reader_result(reader, "entities");
    }
    SWI_TRY(swi_store_reserve(&ecs->heap, store, slots, ecs->watch_count));
    swi_get_words(reader, store->generations.items, slots * sizeof(uint32_t));
    store->generations.count = slots;
    SWI_TRY(get_bits(reader, ecs, &store->alive, NULL));
    SWI_TRY(get_bits(reader, ecs, &store->enabled, &store->alive));
    SWI_TRY(get_bits(reader, ecs, &store->vacant, NULL));
    for (uint32_t word = 0; word < word_count(store); word++) {
        swi_expect(reader, !(store->alive.words[word] & store->vacant.words[word]));
    }
    swi_expect(reader, swi_store_slot(store, SW_SINGLETON) == 0);
    return swi_reader_result(reader, "entities");
}

static sw_result get_commands(swi_reader *reader, sw_ecs *ecs)
{
    swi_reader commands = {.size = (size_t)swi_get_u64(reader)};
    commands.bytes = swi_get_bytes(reader, commands.size);
    SWI_TRY(swi_reader_result(reader, "commands"));
    swi_check_commands(ecs, &commands);
    SWI_TRY(swi_reader_result(&commands, "commands"));

    swi_store *store = &ecs->spare;
    store->next_command = store->commands.size = 0;
    store->commands.failed = false;
    swi_put_bytes(&store->commands, commands.bytes, commands.size);
    return swi_writer_result(&store->commands);
}

// With no `registry`, it only skips them.
static void get_initializers(swi_reader *reader, swi_registry *registry)
{
    for (const char *name = swi_get_text(reader); name[0]; name = swi_get_text(reader)) {
        bool done = swi_get_u32(reader) != 0;
        uint32_t index = registry ? swi_find_system(registry, name, strlen(name)) : SWI_NONE;
        if (index != SWI_NONE && registry->systems.items[index].phase == SW_PHASE_INITIALIZE) {
            registry->systems.items[index].done = done;
        }
    }
}

static sw_result get_store(swi_reader *reader, sw_ecs *ecs)
{
    get_initializers(reader, NULL);
    if (swi_get_u64(reader) != layout_hash(ecs)) {
        return sw_fail(SW_ERR_VERSION,
                       "the snapshot is of an ECS with other components or watches; register the "
                       "same ones, in the same order, before restoring it");
    }
    SWI_TRY(get_entities(reader, ecs));
    SWI_TRY(get_commands(reader, ecs));
    for (sw_component i = 0; i < ecs->types.count; i++) {
        if (ecs->types.items[i].name) {
            SWI_TRY(get_column(reader, ecs, i));
        }
    }
    for (uint32_t i = 0; i < ecs->watch_count; i++) {
        SWI_TRY(get_bits(reader, ecs, &ecs->spare.marks[i], NULL));
    }
    swi_expect(reader, swi_bits_has(&ecs->spare.columns.items[SW_TIME].present, 0));
    swi_expect(reader, reader->at == reader->size);
    return swi_reader_result(reader, "components");
}

static sw_result open_store(const uint8_t *bytes, size_t size, swi_reader *out)
{
    header head = {0};
    if (size >= sizeof head) {
        memcpy(&head, bytes, sizeof head);
    }
    if (head.magic != MAGIC) {
        return sw_fail(SW_ERR_FORMAT, "the %zu bytes are not a snapshot from sw_ecs_snapshot()",
                       size);
    }
    // Format 1 had the world last, and another hash. Its worlds are of older revisions, but without
    // one it still holds.
    bool is_old = head.version == 1 && head.store_size == size - sizeof head;
    if (head.version != FORMAT_VERSION && !is_old) {
        return sw_fail(
            SW_ERR_VERSION,
            "the snapshot has format %u, not %d; restore it with the Swivel that took it",
            head.version, FORMAT_VERSION);
    }
    if (head.store_size > size - sizeof head ||
        (is_old ? swi_hash : swi_bulk_hash)(0, bytes + size - head.store_size,
                                            (size_t)head.store_size) != head.store_hash) {
        return sw_fail(SW_ERR_FORMAT, "the snapshot is damaged or cut short; use an intact copy");
    }
    *out = (swi_reader){.bytes = bytes, .size = size, .at = size - (size_t)head.store_size};
    return SW_OK;
}

static void exchange_stores(sw_ecs *ecs)
{
    sw_time now = *swi_time(ecs);
    swi_store old = ecs->store;
    ecs->store = ecs->spare;
    ecs->spare = old;

    // Only the ticks' part of the time is restored; the frame clock and its settings carry on.
    sw_time *time = swi_time(ecs);
    now.step = time->step;
    now.tick = time->tick;
    now.elapsed = time->elapsed;
    *time = now;
    ecs->registry.tick_phase = 0;
}

sw_result sw_ecs_restore(sw_ecs *ecs, const void *snapshot, size_t size)
{
    SWI_TRY(swi_check_not_in_callback(ecs, "restore a snapshot"));
    SWI_TRY(swi_check_pointer("snapshot", snapshot));
    swi_reader reader = {0};
    SWI_TRY(open_store(snapshot, size, &reader));
    SWI_TRY(sw_ecs_initialize(ecs));
    swi_reader start = reader;
    SWI_TRY(get_store(&reader, ecs));
    if (ecs->extension) {
        SWI_TRY(ecs->extension->restore(ecs->extension_context, start.bytes + sizeof(header),
                                        start.at - sizeof(header)));
    } else {
        swi_expect(&reader, start.at == sizeof(header));
        SWI_TRY(swi_reader_result(&reader, "components"));
    }
    exchange_stores(ecs);
    get_initializers(&start, &ecs->registry);
    return SW_OK;
}
