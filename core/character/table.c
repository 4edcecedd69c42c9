#include "character/table.h"

#include "base/args.h"
#include "character/character.h"
#include "schema/fields.h"
#include "world/body.h"
#include "world/shape.h"

swi_mover swi_character_mover(const sw_world *world, const swi_character *character)
{
    const sw_character_def *def = &character->def;
    sw_vec2 up = swg_normalize(swg_is_zero(def->up) ? world->settings.up : def->up);
    float skin = def->skin_width == SW_AUTO ? SWI_SLOP * world->meter : def->skin_width;
    return swi_mover_make(world, character->body, up, skin);
}

sw_result swi_check_character_def(const sw_world *world, const sw_character_def *def)
{
    SWI_TRY(swi_schema_check(&swi_character_schema, SWI_IN_DEF, def, world->meter));
    if (!swg_is_zero(def->up) && swg_is_zero(swg_normalize(def->up))) {
        return sw_fail(SW_ERR_INVALID,
                       "up is (%g, %g), too short to have a direction; give zero "
                       "for the world's",
                       (double)def->up.x, (double)def->up.y);
    }
    return SW_OK;
}

sw_result swi_character_add(sw_world *world, uint32_t body, const sw_character_def *def)
{
    assert(swi_body_type(world, body) == SW_BODY_KINEMATIC && !swi_is_character(world, body));
    if (!world->characters) {
        world->characters = swi_allocate(SWI_HEAP(world), sizeof *world->characters);
        if (!world->characters) {
            return SW_ERR_MEMORY;
        }
    }
    uint32_t slot = world->characters->all.count;
    SWI_TRY(SWI_APPEND(SWI_HEAP(world), world->characters->all,
                       (swi_character){.def = *def, .body = body, .ignored_ground = SWI_NONE}));
    if (slot == 0) {
        // The hash is not kept up to date, or stored, while there are no characters.
        world->characters->cells = 0;
    }
    swi_body_set_role(world, body, SWI_BODY_CHARACTER, slot);
    swi_character_reset(world, body);
    return SW_OK;
}

void swi_character_ignore_ground(sw_world *world, swi_character *character, uint32_t ground)
{
    if (character->ignored_ground == ground) {
        return;
    }
    character->ignored_ground = ground;
    SWI_EACH_SHAPE (world, character->body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            swi_dirty_piece_filter(world, piece, true);
        }
    }
}

bool swi_character_stands_on(const sw_world *world, uint32_t body_a, uint32_t body_b)
{
    if (!world->characters) {
        return false;
    }
    const swi_character *a = swi_character_of(world, body_a);
    const swi_character *b = swi_character_of(world, body_b);
    return (a && a->ignored_ground == body_b) || (b && b->ignored_ground == body_a);
}

void swi_character_leave_ground(swi_character *character)
{
    character->ground = SWI_NO_GROUND;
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
                                     .ignored_ground = character->ignored_ground,
                                     .surface_count = SWI_NONE};
        swi_character_leave_ground(character);
    }
}

void swi_character_forget(sw_world *world, uint32_t body)
{
    swi_character *character = swi_character_of(world, body);
    if (character) {
        // The last character takes its place.
        assert(character->body == body);
        *character = world->characters->all.items[--world->characters->all.count];
        swi_body_set_role(world, character->body, SWI_BODY_CHARACTER,
                          swi_body_at(world, body)->role);
        swi_body_set_role(world, body, 0, SWI_NONE);
    }
}

sw_span swi_character_bodies(const sw_world *world)
{
    uint32_t count = swi_character_count(world);
    return count ? sw_span_make(&world->characters->all.items->body, count, sizeof(swi_character))
                 : (sw_span){0};
}

uint32_t swi_shape_ref_body(const sw_world *world, swi_shape_ref ref)
{
    if (!swi_is_live_shape(world, ref.index) || swi_is_shape_disabled(world, ref.index)) {
        return SWI_NONE;
    }
    const swi_shape *shape = swi_shape_at(world, ref.index);
    return shape->generation == ref.generation && swi_is_enabled(world, shape->body) ? shape->body
                                                                                     : SWI_NONE;
}

sw_vec2 swi_belt_velocity(const sw_world *world, uint32_t shape, sw_vec2 normal)
{
    return swg_scale(swg_perp(normal), swi_shape_at(world, shape)->material.surface_speed);
}
