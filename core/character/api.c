// The calls of <swivel/character.h>.
#include "character/character.h"
#include "character/move.h"
#include "contact/pairs.h"
#include "query/nearby.h"
#include "query/plan.h"
#include "schema/fields.h"
#include "world/call.h"
#include "world/push.h"
#include "world/recording.h"

_Static_assert(SWI_OP_CHARACTER_SET == (int)SWI_OP_CHARACTER, "recorded calls keep their numbers");

static sw_result find_character(const sw_world *world, sw_body_id id, swi_character **out)
{
    uint32_t body;
    SWI_TRY(swi_find_body(world, id, &body));
    *out = swi_character_of(world, body);
    if (!*out) {
        sw_fail(SW_ERR_INVALID, "body %u is not a character; call sw_character_set() first", body);
        return SW_ERR_INVALID;
    }
    return SW_OK;
}

static sw_result set_character(sw_world *world, sw_body_id id, const sw_character_def *given)
{
    uint32_t body;
    sw_character_def def = sw_character_def_default();
    SWI_TRY(swi_find_body(world, id, &body));
    SWI_TRY(swi_schema_accept(&swi_character_schema, given, &def));
    SWI_TRY(swi_check_character_def(world, &def));
    if (!(swi_motion_at(world, body)->flags & SWI_BODY_KINEMATIC)) {
        return sw_fail(SW_ERR_INVALID, "body %u is %s; a character must be SW_BODY_KINEMATIC", body,
                       swi_is_dynamic(world, body) ? "dynamic" : "static");
    }
    swi_character *character = swi_character_of(world, body);
    if (character) {
        character->status |= SWI_CHARACTER_MOVED;
        if (def.mass != character->def.mass) {
            swi_body_wake(world, swi_ground_body(world, character));
        }
        if (swi_is_top_down(character) && !(def.flags & SW_CHARACTER_TOP_DOWN)) {
            // A platform is no ground from the side.
            swi_character_leave_ground(character);
        }
        character->def = def;
    } else {
        SWI_TRY(swi_character_add(world, body, &def));
    }
    swi_writer *calls = swi_record_on(world, SWI_OP_CHARACTER_SET, id.bits);
    if (calls) {
        swi_schema_put(calls, &swi_character_schema, &def);
    }
    return SW_OK;
}

sw_result sw_character_set(sw_world *world, sw_body_id body, const sw_character_def *def)
{
    SWI_RETURN_CALL(world, set_character(world, body, def));
}

static sw_result get_character(const sw_world *world, sw_body_id id, sw_character_def *out)
{
    swi_character *character;
    SWI_TRY(find_character(world, id, &character));
    return swi_write_struct("sw_character_def", out, &character->def, sizeof character->def);
}

sw_result sw_character_get(const sw_world *world, sw_body_id body, sw_character_def *out)
{
    SWI_RETURN_CALL(world, get_character(world, body, out));
}

static sw_result remove_character(sw_world *world, sw_body_id id)
{
    swi_character *character;
    SWI_TRY(find_character(world, id, &character));
    uint32_t body = character->body;
    swi_body_wake(world, swi_ground_body(world, character));
    swi_character_ignore_ground(world, character, SWI_NONE);
    swi_remove_character_touches(world, body);
    swi_character_forget(world, body);
    swi_record_on(world, SWI_OP_CHARACTER_REMOVE, id.bits);
    return SW_OK;
}

sw_result sw_character_remove(sw_world *world, sw_body_id body)
{
    SWI_RETURN_CALL(world, remove_character(world, body));
}

bool sw_character_exists(const sw_world *world, sw_body_id body)
{
    uint32_t index = world ? swi_body_index(world, body) : SWI_NONE;
    return index != SWI_NONE && swi_is_character(world, index);
}

static sw_character_state state_of(const sw_world *world, const swi_character *character)
{
    sw_character_state state = {.flags = character->flags & ~(uint32_t)SW_CHARACTER_GROUNDED,
                                .position = swi_body_pose(world, character->body).position,
                                .motion = character->motion,
                                .side_normal = character->side_normal};
    const swi_ground *ground = &character->ground;
    uint32_t body = swi_ground_body(world, character);
    if (body != SWI_NONE) {
        state.flags |= SW_CHARACTER_GROUNDED;
        state.ground_body = swi_body_id(world, body);
        state.ground_shape = swi_shape_id(world, ground->other.index);
        state.ground_point = ground->point;
        state.ground_normal = ground->normal;
        state.ground_velocity = swi_point_velocity(world, body, ground->point);
        state.ground_velocity = swg_add(
            state.ground_velocity, swi_belt_velocity(world, ground->other.index, ground->normal));
    }
    return state;
}

static sw_result get_state(const sw_world *world, sw_body_id id, sw_character_state *out,
                           size_t out_size)
{
    swi_character *character;
    SWI_TRY(find_character(world, id, &character));
    sw_character_state state = state_of(world, character);
    return swi_write_sized(out, out_size, &state, sizeof state);
}

sw_result sw_character_get_state(const sw_world *world, sw_body_id body, sw_character_state *out,
                                 size_t out_size)
{
    SWI_RETURN_CALL(world, get_state(world, body, out, out_size));
}

static sw_result move_character(sw_world *world, sw_body_id id, sw_vec2 displacement,
                                sw_character_state *out, size_t out_size)
{
    swi_character *character;
    SWI_TRY(find_character(world, id, &character));
    SWI_TRY(swi_check_vec2("displacement", displacement, 2 * SWI_BOUNDS * world->meter));
    if (!swi_is_enabled(world, character->body)) {
        return sw_fail(SW_ERR_STATE, "character %u is disabled; enable it before moving it",
                       character->body);
    }
    if (out) {
        // Tries the output first, so that a bad size changes nothing.
        SWI_TRY(get_state(world, id, out, out_size));
    }
    swi_walker walker;
    swi_walker_begin(&walker, world, character);
    swi_walker_move(&walker, displacement);
    SWI_TRY(swi_check_position(world, "the position after this move", walker.position));
    SWI_TRY(swi_walker_commit(&walker, world));
    swi_writer *calls = swi_record_on(world, SWI_OP_CHARACTER_MOVE, id.bits);
    if (calls) {
        swi_put_vec2(calls, displacement);
    }
    return out ? get_state(world, id, out, out_size) : SW_OK;
}

sw_result sw_character_move(sw_world *world, sw_body_id body, sw_vec2 displacement,
                            sw_character_state *out, size_t out_size)
{
    SWI_RETURN_CALL(world, move_character(world, body, displacement, out, out_size));
}

static sw_result list_hits(const sw_world *world, sw_body_id id, sw_buffer out, uint32_t *count)
{
    swi_character *character;
    SWI_TRY(swi_check_buffer(out, SWI_HIT_V1, count));
    *count = 0;
    SWI_TRY(find_character(world, id, &character));
    for (uint32_t i = 0; i < character->listed_count; i++) {
        const swi_listed_hit *listed = &character->listed[i];
        if (swi_shape_ref_body(world, listed->shape) != SWI_NONE) {
            sw_hit hit = {
                .point = listed->point, .normal = listed->normal, .distance = listed->distance};
            swi_hit_identify_shape(world, listed->shape.index, listed->cell, &hit);
            swi_buffer_write(out, (*count)++, &hit, sizeof hit);
        }
    }
    return SW_OK;
}

sw_result sw_character_list_hits(const sw_world *world, sw_body_id body, sw_buffer out,
                                 uint32_t *count)
{
    SWI_RETURN_CALL(world, list_hits(world, body, out, count));
}

typedef struct fitting {
    swi_walker walker;
    bool fits;
} fitting;

static sw_result try_outline(void *context, const swg_plan *plan)
{
    fitting *trial = context;
    trial->fits = swi_mover_fits(trial->walker.mover, plan);
    return SW_OK;
}

static sw_result check_fit(const sw_world *world, sw_body_id id, const sw_geometry *geometry,
                           bool *out)
{
    swi_character *character;
    SWI_TRY(find_character(world, id, &character));
    SWI_TRY(swi_check_pointer("geometry", geometry));
    SWI_TRY(swi_check_pointer("out", out));
    if (geometry->type >= SW_GEOMETRY_SEGMENT && geometry->type <= SW_GEOMETRY_RING) {
        return sw_fail(SW_ERR_INVALID,
                       "a segment, chain, loop, plane or ring cannot be a character's outline; "
                       "use a circle, box, capsule or polygon");
    }
    fitting trial;
    swi_walker_begin(&trial.walker, world, character);
    SWI_TRY(swi_with_plan(world, geometry, try_outline, &trial));
    *out = trial.fits;
    return SW_OK;
}

sw_result sw_character_fits(const sw_world *world, sw_body_id body, const sw_geometry *geometry,
                            bool *out)
{
    SWI_RETURN_CALL(world, check_fit(world, body, geometry, out));
}

sw_result swi_characters_replay(sw_world *world, uint32_t op, swi_reader *reader)
{
    const char *call = "a character's recorded call";
    sw_body_id body = {swi_get_u64(reader)};
    if (op == SWI_OP_CHARACTER_SET) {
        sw_character_def def = sw_character_def_default();
        swi_schema_get(reader, &swi_character_schema, &def);
        SWI_TRY(swi_reader_result(reader, call));
        return sw_character_set(world, body, &def);
    }
    if (op == SWI_OP_CHARACTER_MOVE) {
        sw_vec2 displacement = swi_get_vec2(reader);
        SWI_TRY(swi_reader_result(reader, call));
        return sw_character_move(world, body, displacement, NULL, 0);
    }
    swi_expect(reader, op == SWI_OP_CHARACTER_REMOVE);
    SWI_TRY(swi_reader_result(reader, call));
    return sw_character_remove(world, body);
}
