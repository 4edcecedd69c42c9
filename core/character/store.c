// The module of characters: freeing, storing and validating them. A snapshot holds a save's bytes
// and a few more. Saves are in users' files: only ever add to them.
#include "character/character.h"
#include "character/table.h"
#include "schema/fields.h"
#include "world/body.h"

// The members from `status` to `load` are stored as they lie, and so is each hit.
#define STATE_BYTES (offsetof(swi_character, sinking) - offsetof(swi_character, status))
_Static_assert(STATE_BYTES == 72 && sizeof(swi_move_hit) == 40 && sizeof(swi_listed_hit) == 36,
               "saves hold these as they lie; read new members by version");

#define ALL_FLAGS (2U * SW_CHARACTER_STEPPED - 1)
// Limits for a file, far beyond what a sound world holds, that keep later arithmetic finite.
#define MAX_COORDINATE (1000 * SWI_BOUNDS) ///< In metres.
#define MAX_NORMAL_COORDINATE 1.01f

static void release(sw_world *world)
{
    if (world->characters) {
        SWI_FREE(SWI_HEAP(world), world->characters->all);
        swi_release(SWI_HEAP(world), world->characters, sizeof *world->characters);
        world->characters = NULL;
    }
}

static bool can_be_character(const sw_world *world, uint32_t body)
{
    return swi_is_live_body(world, body) && swi_body_type(world, body) == SW_BODY_KINEMATIC &&
           !swi_is_tilemap(world, body);
}

// References to shapes, and `ignored_ground`, may hold any value.
static bool is_state_valid(const swi_character *character)
{
    return character->status <= SWI_CHARACTER_STATUS_MASK && character->flags <= ALL_FLAGS &&
           character->load >= 0 && character->load <= SWI_MAX_LOAD &&
           character->hit_count <= SWI_MAX_MOVE_HITS &&
           character->listed_count <= SWI_MAX_LISTED_HITS &&
           (character->surface_count <= SWI_MAX_SURFACES || character->surface_count == SWI_NONE);
}

// Points and normals are left out: they come from geometry, which a damaged snapshot can distort.
static sw_result validate_characters(const sw_world *world)
{
    uint32_t count = swi_character_count(world);
    for (uint32_t i = 0; i < count; i++) {
        const swi_character *character = &world->characters->all.items[i];
        uint32_t body = character->body;
        SWI_VALIDATE(i, can_be_character(world, body) && swi_is_character(world, body) &&
                            swi_body_at(world, body)->role == i);
        SWI_VALIDATE(i, is_state_valid(character));
        SWI_TRY(swi_check_character_def(world, &character->def));
    }
    for (uint32_t body = 0; body < swi_body_slot_count(world); body++) {
        count -= swi_is_character(world, body);
    }
    SWI_VALIDATE(0, count == 0);
    return SW_OK;
}

static size_t surface_bytes(const swi_character *character)
{
    uint32_t count = character->surface_count;
    return count <= SWI_MAX_SURFACES ? count * sizeof(swi_surface) : 0;
}

static void write_characters(const sw_world *world, swi_writer *writer, bool exact)
{
    swi_put_u32(writer, swi_character_count(world));
    for (uint32_t i = 0; i < swi_character_count(world); i++) {
        const swi_character *character = &world->characters->all.items[i];
        swi_put_u32(writer, character->body);
        swi_schema_put(writer, &swi_character_schema, &character->def);
        swi_put_words(writer, (const char *)character + offsetof(swi_character, status),
                      STATE_BYTES);
        swi_put_u64(writer, character->surroundings);
        swi_put_u32(writer, character->hit_count);
        swi_put_words(writer, character->hits, character->hit_count * sizeof(swi_move_hit));
        swi_put_u32(writer, character->listed_count);
        swi_put_words(writer, character->listed, character->listed_count * sizeof(swi_listed_hit));
        if (exact) {
            swi_put_u32(writer, character->surface_count);
            swi_put_words(writer, character->surfaces, surface_bytes(character));
        }
    }
    swi_put_u64(writer, swi_character_count(world) ? world->characters->cells : 0);
}

static void read_state(swi_reader *reader, float meter, swi_character *character)
{
    const float limit = MAX_COORDINATE * meter;
    const swi_ground *ground = &character->ground;
    swi_get_words(reader, (char *)character + offsetof(swi_character, status), STATE_BYTES);
    character->surroundings = swi_get_u64(reader);
    character->hit_count = swi_get_u32(reader);
    swi_expect(reader, is_state_valid(character) && swg_is_within(character->motion, limit) &&
                           swg_is_within(character->side_normal, MAX_NORMAL_COORDINATE) &&
                           swg_is_within(ground->point, limit) &&
                           swg_is_within(ground->normal, MAX_NORMAL_COORDINATE) &&
                           swg_is_within(ground->anchor, limit));
    for (uint32_t i = 0; i < character->hit_count && !reader->failed; i++) {
        swi_move_hit *hit = &character->hits[i];
        swi_get_words(reader, hit, sizeof *hit);
        swi_expect(reader, swg_is_within(hit->point, limit) &&
                               swg_is_within(hit->displacement, limit) &&
                               swg_is_within(hit->normal, MAX_NORMAL_COORDINATE));
    }
}

static void read_listed_hits(swi_reader *reader, float meter, swi_character *character)
{
    const float limit = MAX_COORDINATE * meter;
    character->listed_count = swi_get_u32(reader);
    swi_expect(reader, is_state_valid(character));
    for (uint32_t i = 0; i < character->listed_count && !reader->failed; i++) {
        swi_listed_hit *hit = &character->listed[i];
        swi_get_words(reader, hit, sizeof *hit);
        swi_expect(reader, swg_is_within(hit->point, limit) && fabsf(hit->distance) <= limit &&
                               swg_is_within(hit->normal, MAX_NORMAL_COORDINATE));
    }
}

static sw_result read_characters(sw_world *world, swi_reader *reader, bool exact)
{
    uint32_t count = swi_get_count(reader, STATE_BYTES);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t body = swi_get_u32(reader);
        sw_character_def def;
        swi_schema_get(reader, &swi_character_schema, &def);
        if (!swi_expect(reader, can_be_character(world, body) && !swi_is_character(world, body) &&
                                    swi_check_character_def(world, &def) == SW_OK)) {
            break;
        }
        SWI_TRY(swi_character_add(world, body, &def));
        swi_character *character = swi_character_of(world, body);
        read_state(reader, world->meter, character);
        if (reader->version >= 2) {
            read_listed_hits(reader, world->meter, character);
        }
        if (exact) {
            character->surface_count = swi_get_u32(reader);
            swi_expect(reader, is_state_valid(character));
            swi_get_words(reader, character->surfaces, surface_bytes(character));
        }
    }
    uint64_t cells = swi_get_u64(reader);
    if (world->characters) {
        world->characters->cells = cells;
    }
    return swi_reader_result(reader, "the characters");
}

// Positions are rounded anew, so an idle character must look at its surroundings again.
static void shift(sw_world *world, sw_vec2 offset)
{
    for (uint32_t i = 0; i < swi_character_count(world); i++) {
        swi_character *character = &world->characters->all.items[i];
        if (character->ground.other.index != SWI_NONE) {
            character->ground.point = swg_add(character->ground.point, offset);
        }
        for (uint32_t hit = 0; hit < character->hit_count; hit++) {
            character->hits[hit].point = swg_add(character->hits[hit].point, offset);
        }
        for (uint32_t hit = 0; hit < character->listed_count; hit++) {
            character->listed[hit].point = swg_add(character->listed[hit].point, offset);
        }
        character->status |= SWI_CHARACTER_DIRTY;
    }
}

// It reuses no memory across a restore, so it needs no reset.
const swi_module swi_characters_module = {.free = release,
                                          .write = write_characters,
                                          .read = read_characters,
                                          .validate = validate_characters,
                                          .shift = shift};
