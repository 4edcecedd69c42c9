#include "world/body.h"
#include "character/character.h"
#include "contact/pairs.h"
#include "schema/fields.h"
#include "state/ops.h"
#include "step/removal.h"
#include "tilemap/tilemap.h"
#include "world/call.h"
#include "world/push.h"
#include "world/shape.h"

#include <string.h>

static sw_result read_def(const sw_world *world, const sw_body_def *given, sw_body_def *def)
{
    SWI_TRY(swi_schema_accept(&swi_body_schema, given, def));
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
    swi_writer *calls = swi_record(world, SWI_OP_BODY_CREATE);
    if (calls) {
        swi_schema_put(calls, &swi_body_schema, &def);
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
    if (swi_is_character(world, body)) {
        return sw_fail(SW_ERR_INVALID, "the body is a character, which is always kinematic; remove "
                                       "the character before changing its type");
    }
    if (swi_is_tilemap(world, body)) {
        SWI_TRY(swi_check_shape_suits(SW_GEOMETRY_TILES, type));
    }
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_TRY(swi_check_shape_suits(swi_shape_at(world, shape)->type, type));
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
    if (def.type != old.type) {
        SWI_TRY(check_new_type(world, body, def.type));
    }
    SWI_TRY(swi_body_reserve(world, &def));
    if (def.flags & ~old.flags & SW_BODY_DISABLED) {
        SWI_TRY(swi_withdraw_body(world, body));
    }

    bool is_character = swi_is_character(world, body);
    bool teleported = !swg_equal(def.position, old.position) || def.angle != old.angle;
    bool has_new_velocity =
        !swg_equal(def.velocity, old.velocity) || def.angular_velocity != old.angular_velocity;
    swi_body_change(world, body, &def);
    if (teleported) {
        swi_body_teleport(world, body, def.position, def.angle);
        swi_tilemap_moved(world, body);
    }
    // A kinematic body that becomes dynamic keeps the velocity with which it followed its target.
    if (!is_character && (has_new_velocity || def.type != old.type)) {
        swi_body_set_velocity(world, body, def.velocity, def.angular_velocity);
    }
    if (is_character && (teleported || ((def.flags ^ old.flags) & SW_BODY_DISABLED))) {
        swi_character_reset(world, body);
    }

    // Replayed on another provider, the body has another pose and velocity by now. So the recording
    // says whether the call changed those, or only passed back what sw_body_get() gave.
    swi_writer *calls = swi_record_on(world, SWI_OP_BODY_SET, id.bits);
    if (calls) {
        swi_schema_put(calls, &swi_body_schema, &def);
        swi_put_u32(calls, teleported);
        swi_put_u32(calls, has_new_velocity);
    }
    return SW_OK;
}

sw_result sw_body_set(sw_world *world, sw_body_id body, const sw_body_def *def)
{
    SWI_RETURN_CALL(world, set(world, body, def));
}

sw_result sw_body_set_damping(sw_world *world, sw_body_id body, float linear, float angular)
{
    sw_body_def def = {.struct_size = sizeof def};
    SWI_TRY(sw_body_get(world, body, &def));
    def.linear_damping = linear;
    def.angular_damping = angular;
    return sw_body_set(world, body, &def);
}

sw_result sw_body_set_user_data(sw_world *world, sw_body_id body, uint64_t user_data)
{
    sw_body_def def = {.struct_size = sizeof def};
    SWI_TRY(sw_body_get(world, body, &def));
    def.user_data = user_data;
    return sw_body_set(world, body, &def);
}

static sw_result get_state(const sw_world *world, sw_body_id id, sw_body_state *out,
                           size_t out_size)
{
    uint32_t body;
    SWI_TRY(swi_find_body(world, id, &body));
    const swi_motion *motion = swi_motion_at(world, body);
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

// These two are kept apart so that the usual call needs no stack frame.
__attribute__((noinline)) static sw_result get_any_state(const sw_world *world, sw_body_id body,
                                                         sw_body_state *out, size_t out_size)
{
    SWI_RETURN_CALL(world, get_state(world, body, out, out_size));
}

__attribute__((noinline)) static sw_result find_angle(const sw_world *world, uint32_t body,
                                                      float *out)
{
    swi_float_mode mode = swi_float_mode_enter();
    *out = swi_body_angle(world, body);
    swi_float_mode_leave(mode);
    return SW_OK;
}

// An awake body's state is only copied, but for the angle of one that has turned. So nothing else
// needs the floating-point mode to be set.
sw_result sw_body_get_state(const sw_world *world, sw_body_id body, sw_body_state *out,
                            size_t out_size)
{
    const swi_motion *motion =
        swi_usual_body(world, body, SWI_BODY_MASS_DIRTY | SWI_BODY_ASLEEP | SW_BODY_DISABLED);
    if (!motion || !out || out_size != sizeof *out) {
        return get_any_state(world, body, out, out_size);
    }
    const swi_body *record = swi_body_at(world, swi_handle_index(body.bits));
    *out = (sw_body_state){.pose = motion->pose,
                           .angle = record->angle,
                           .velocity = motion->velocity,
                           .angular_velocity = motion->angular_velocity,
                           .mass = record->mass.mass,
                           .inertia = record->mass.inertia,
                           .center = record->mass.center,
                           .awake = true};
    uint64_t now, as_set;
    memcpy(&now, &motion->pose.rotation, sizeof now);
    memcpy(&as_set, &record->angle_rotation, sizeof as_set);
    return now == as_set ? SW_OK : find_angle(world, swi_handle_index(body.bits), &out->angle);
}

typedef sw_vec2 point_fn(const sw_world *world, uint32_t body, sw_vec2 point);

static sw_vec2 answer_for_point(const sw_world *world, sw_body_id id, sw_vec2 point,
                                point_fn *answer)
{
    uint32_t body = world ? swi_body_index(world, id) : SWI_NONE;
    if (body == SWI_NONE) {
        return sw_v2(0, 0);
    }
    swi_float_mode mode = swi_float_mode_enter();
    // Volatile, so that it is worked out before the caller's mode is back.
    volatile sw_vec2 result = answer(world, body, point);
    swi_float_mode_leave(mode);
    return result;
}

static sw_vec2 world_point(const sw_world *world, uint32_t body, sw_vec2 point)
{
    return swg_to_world(swi_body_pose(world, body), point);
}

static sw_vec2 local_point(const sw_world *world, uint32_t body, sw_vec2 point)
{
    return swg_to_local(swi_body_pose(world, body), point);
}

sw_vec2 sw_body_world_point(const sw_world *world, sw_body_id body, sw_vec2 point)
{
    return answer_for_point(world, body, point, world_point);
}

sw_vec2 sw_body_local_point(const sw_world *world, sw_body_id body, sw_vec2 point)
{
    return answer_for_point(world, body, point, local_point);
}

sw_vec2 sw_body_point_velocity(const sw_world *world, sw_body_id body, sw_vec2 point)
{
    return answer_for_point(world, body, point, swi_point_velocity);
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
