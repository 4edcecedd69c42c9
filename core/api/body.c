#include "world/body.h"
#include "character/character.h"
#include "contact/pairs.h"
#include "state/ops.h"
#include "step/removal.h"
#include "world/call.h"
#include "world/shape.h"

static sw_result read_def(const sw_world *world, const sw_body_def *given, sw_body_def *def)
{
    SWI_TRY(swi_read_struct("sw_body_def", given, def, SWI_BODY_DEF_V1, sizeof *def));
    SWI_TRY(swi_check_reserved("sw_body_def", def->reserved));
    return swi_check_body_def(world, def);
}

static sw_result create(sw_world *world, const sw_body_def *given, sw_body_id *out)
{
    sw_body_def def = sw_body_def_default();
    uint32_t body;
    SWI_TRY(swi_check_pointer("out", out));
    SWI_TRY(read_def(world, given, &def));
    SWI_TRY(swi_body_add(world, &def, &body));
    *out = swi_body_id(world, body);
    swi_writer *tape = swi_record(world, SWI_OP_BODY_CREATE);
    if (tape) {
        swi_put_body_def(tape, &def);
    }
    return SW_OK;
}

sw_result sw_body_create(sw_world *world, const sw_body_def *def, sw_body_id *out)
{
    SWI_CLEAR(out);
    SWI_RETURN_CALL(world, create(world, def, out));
}

bool sw_body_exists(const sw_world *world, sw_body_id body)
{
    return world && swi_body_index(world, body) != SWI_NONE;
}

static sw_result get(const sw_world *world, sw_body_id id, sw_body_def *out)
{
    uint32_t body;
    SWI_TRY(swi_find_body(world, id, &body));
    sw_body_def def = swi_body_def(world, body);
    return swi_write_struct("sw_body_def", out, &def, sizeof def);
}

sw_result sw_body_get(const sw_world *world, sw_body_id body, sw_body_def *out)
{
    SWI_RETURN_CALL(world, get(world, body, out));
}

static sw_result check_new_type(const sw_world *world, uint32_t body, uint32_t type)
{
    uint32_t flags = world->motions.items[body].flags;
    if (flags & SWI_BODY_CHARACTER) {
        return sw_fail(SW_ERR_INVALID, "the body is a character, which is always kinematic; remove "
                                       "the character before changing its type");
    }
    SWI_TRY(flags & SWI_BODY_TILEMAP ? swi_check_shape_suits(SW_GEOMETRY_TILES, type) : SW_OK);
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_TRY(swi_check_shape_suits(world->shapes.items[shape].type, type));
    }
    return SW_OK;
}

static sw_result set(sw_world *world, sw_body_id id, const sw_body_def *given)
{
    uint32_t body;
    SWI_TRY(swi_find_body(world, id, &body));
    const sw_body_def old = swi_body_def(world, body);
    sw_body_def def = old;
    SWI_TRY(read_def(world, given, &def));
    SWI_TRY(def.type != old.type ? check_new_type(world, body, def.type) : SW_OK);
    SWI_TRY(def.flags & ~old.flags & SW_BODY_DISABLED ? swi_withdraw_body(world, body) : SW_OK);

    bool is_character = world->motions.items[body].flags & SWI_BODY_CHARACTER;
    bool teleported = !swg_equal(def.position, old.position) || def.angle != old.angle;
    bool steered =
        !swg_equal(def.velocity, old.velocity) || def.angular_velocity != old.angular_velocity;
    swi_body_change(world, body, &def);
    if (teleported) {
        swi_body_place(world, body, def.position, def.angle);
    }
    // A body that is let go keeps the velocity at which it was being carried.
    if (!is_character && (steered || def.type != old.type)) {
        swi_body_set_velocity(world, body, def.velocity, def.angular_velocity);
    }
    if (is_character && (teleported || ((def.flags ^ old.flags) & SW_BODY_DISABLED))) {
        swi_character_reset(world, body);
    }

    // On another provider the body is elsewhere by now, so a replay must know what was meant.
    swi_writer *tape = swi_record(world, SWI_OP_BODY_SET);
    if (tape) {
        swi_put_u64(tape, SW_PORTABLE(id));
        swi_put_body_def(tape, &def);
        swi_put_u32(tape, teleported);
        swi_put_u32(tape, steered);
    }
    return SW_OK;
}

sw_result sw_body_set(sw_world *world, sw_body_id body, const sw_body_def *def)
{
    SWI_RETURN_CALL(world, set(world, body, def));
}

static sw_result get_state(const sw_world *world, sw_body_id id, sw_body_state *out,
                           size_t out_size)
{
    uint32_t body;
    SWI_TRY(swi_find_body(world, id, &body));
    const swi_motion *motion = &world->motions.items[body];
    swi_mass mass = swi_body_mass(world, body);
    const sw_body_state state = {
        .pose = motion->pose,
        .angle = swi_body_angle(world, body),
        .velocity = motion->velocity,
        .angular_velocity = motion->angular_velocity,
        .mass = mass.mass,
        .inertia = mass.inertia,
        .center = mass.center,
        .awake = swi_is_awake(world, body),
    };
    return swi_write_sized(out, out_size, &state, sizeof state);
}

sw_result sw_body_get_state(const sw_world *world, sw_body_id body, sw_body_state *out,
                            size_t out_size)
{
    SWI_RETURN_CALL(world, get_state(world, body, out, out_size));
}

sw_result sw_world_list_bodies(const sw_world *world, sw_buffer out, uint32_t *count)
{
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_check_buffer(out, sizeof(sw_body_id), count));
    *count = world->body_pool.live;
    for (uint32_t body = 0, found = 0; found < out.capacity && body < world->motions.count;
         body++) {
        if (world->motions.items[body].flags & SWI_ALIVE) {
            sw_body_id id = swi_body_id(world, body);
            swi_buffer_write(out, found++, &id, sizeof id);
        }
    }
    return SW_OK;
}

static sw_result list_contacts(const sw_world *world, sw_body_id id, sw_buffer out, uint32_t *count)
{
    uint32_t body;
    SWI_TRY(swi_check_buffer(out, SWI_EVENT_V1, count));
    *count = 0;
    SWI_TRY(swi_find_body(world, id, &body));
    *count = swi_list_contacts(world, body, out);
    return SW_OK;
}

sw_result sw_body_list_contacts(const sw_world *world, sw_body_id body, sw_buffer out,
                                uint32_t *count)
{
    SWI_RETURN_CALL(world, list_contacts(world, body, out, count));
}
