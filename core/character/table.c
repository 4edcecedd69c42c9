#include "character/table.h"

#include "base/args.h"
#include "character/character.h"
#include "world/body.h"

#define LONGEST 1000.0f // Metres, for a step, a snap or a nudge.
#define THICKEST_SKIN 1.0f
#define HEAVIEST 1e12f

static sw_result check_length(const char *name, float value, float limit)
{
    return value == SW_AUTO ? SW_OK : swi_check_range(name, value, 0, limit);
}

sw_result swi_check_character_def(const sw_world *world, const sw_character_def *def)
{
    float meter = world->meter;
    SWI_TRY(swi_check_flags("a character's flags", def->flags, SW_CHARACTER_TOP_DOWN));
    SWI_TRY(swi_check_vec2("up", def->up, 1e12f));
    if (!swg_is_zero(def->up) && swg_is_zero(swg_normalize(def->up))) {
        return sw_fail(SW_ERR_INVALID,
                       "up is (%g, %g), too short to have a direction; give zero "
                       "for the world's",
                       (double)def->up.x, (double)def->up.y);
    }
    SWI_TRY(swi_check_range("slope_limit, in radians,", def->slope_limit, 0, SWG_PI / 2));
    SWI_TRY(swi_check_range("step_offset", def->step_offset, 0, LONGEST * meter));
    SWI_TRY(check_length("skin_width", def->skin_width, THICKEST_SKIN * meter));
    SWI_TRY(check_length("ground_snap", def->ground_snap, LONGEST * meter));
    SWI_TRY(swi_check_range("corner_nudge", def->corner_nudge, 0, LONGEST * meter));
    SWI_TRY(swi_check_range("push_strength", def->push_strength, 0, HEAVIEST * meter));
    return swi_check_range("a character's mass", def->mass, 0, HEAVIEST);
}

sw_result swi_character_add(sw_world *world, uint32_t body, const sw_character_def *def)
{
    if (!world->characters) {
        world->characters = swi_allocate(SWI_HEAP(world), sizeof *world->characters);
        if (!world->characters) {
            return SW_ERR_MEMORY;
        }
    }
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->characters->all, 1));
    if (world->characters->all.count == 0) {
        world->characters->cells = 0;
    }
    uint32_t slot = world->characters->all.count++;
    world->characters->all.items[slot] =
        (swi_character){.def = *def, .body = body, .unpinned = SWI_NONE};
    world->motions.items[body].flags |= SWI_BODY_CHARACTER;
    world->bodies.items[body].feature = slot;
    swi_character_reset(world, body);
    return SW_OK;
}

void swi_character_unpin(sw_world *world, swi_character *character, uint32_t ground)
{
    if (character->unpinned == ground) {
        return;
    }
    character->unpinned = ground;
    SWI_EACH_SHAPE (world, character->body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            if (world->pieces.items[piece].flags & SWI_SENT) {
                world->pieces.items[piece].flags |= SWI_PIECE_REFILTER | SWI_PIECE_REFILTER_NEARBY;
                swi_mark(&world->unsent_pieces, piece);
            }
        }
    }
}

bool swi_character_rides(const sw_world *world, uint32_t body_a, uint32_t body_b)
{
    const swi_character *a = swi_character_of(world, body_a);
    const swi_character *b = swi_character_of(world, body_b);
    return (a && a->unpinned == body_b) || (b && b->unpinned == body_a);
}

void swi_character_leave_ground(swi_character *character)
{
    character->ground = (swi_ground){.own = {SWI_NONE, 0}, .other = {SWI_NONE, 0}};
    character->flags &= ~(uint32_t)SW_CHARACTER_GROUNDED;
    character->load = 1;
}

void swi_character_reset(sw_world *world, uint32_t body)
{
    swi_character *character = swi_character_of(world, body);
    if (character) {
        *character = (swi_character){.def = character->def,
                                     .body = body,
                                     .status = SWI_CHARACTER_PLACED,
                                     .unpinned = character->unpinned};
        swi_character_leave_ground(character);
    }
}

void swi_character_forget(sw_world *world, uint32_t body)
{
    swi_character *character = swi_character_of(world, body);
    if (character) {
        *character = world->characters->all.items[--world->characters->all.count];
        world->bodies.items[character->body].feature = world->bodies.items[body].feature;
        world->bodies.items[body].feature = SWI_NONE;
        world->motions.items[body].flags &= ~(uint32_t)SWI_BODY_CHARACTER;
    }
}

uint32_t swi_shape_ref_body(const sw_world *world, swi_shape_ref ref)
{
    if (ref.index >= world->shapes.count) {
        return SWI_NONE;
    }
    const swi_shape *shape = &world->shapes.items[ref.index];
    bool exists = (shape->flags & SWI_ALIVE) && shape->generation == ref.generation;
    return exists && swi_is_enabled(world, shape->body) ? shape->body : SWI_NONE;
}

sw_vec2 swi_belt_velocity(const sw_world *world, uint32_t shape, sw_vec2 normal)
{
    return swg_scale(swg_perp(normal), world->shapes.items[shape].material.surface_speed);
}

void swi_characters_free(sw_world *world)
{
    if (world->characters) {
        SWI_FREE(SWI_HEAP(world), world->characters->all);
        swi_release(SWI_HEAP(world), world->characters, sizeof *world->characters);
        world->characters = NULL;
    }
}
