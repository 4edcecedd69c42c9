// Which calls to blame for a step that differs. The first two that are unlike are often harmless,
// such as the same calls in another order, so those that both games made are struck out first.
#include "api/difference.h"

#include "force/zones.h"
#include "schema/fields.h"
#include "state/ops.h"

#include <string.h>

typedef struct known_call {
    uint32_t op;
    const char *name;
    const char *subject;      ///< What the handle that starts its arguments names, if it has one.
    const swi_schema *schema; ///< Of the definition that comes next, if that holds user data.
} known_call;

static const known_call known_calls[] = {
    {SWI_OP_STEP, "sw_world_step", NULL, NULL},
    {SWI_OP_STATE, "a load, restore or switch", NULL, NULL},
    {SWI_OP_SETTINGS, "sw_world_set_settings", NULL, NULL},
    {SWI_OP_SOURCES, "sw_world_set_gravity_sources", NULL, NULL},
    {SWI_OP_DETAIL, "sw_world_set_detail", NULL, NULL},
    {SWI_OP_LAYER_NAME, "sw_layer_set_name", NULL, NULL},
    {SWI_OP_LAYER_COLLIDES, "sw_layer_set_collides", NULL, NULL},
    {SWI_OP_IGNORE, "sw_body_set_ignored", "body", NULL},
    {SWI_OP_BODY_CREATE, "sw_body_create", NULL, &swi_body_schema},
    {SWI_OP_BODY_SET, "sw_body_set", "body", &swi_body_schema},
    {SWI_OP_SHAPE_CREATE, "sw_shape_create", "body", &swi_shape_schema},
    {SWI_OP_SHAPE_SET, "sw_shape_set", "shape", &swi_shape_schema},
    {SWI_OP_SHAPE_DESTROY, "sw_shape_destroy", "shape", NULL},
    {SWI_OP_JOINT_CREATE, "sw_joint_create", NULL, &swi_joint_schema},
    {SWI_OP_JOINT_SET, "sw_joint_set", "joint", &swi_joint_schema},
    {SWI_OP_JOINT_DESTROY, "sw_joint_destroy", "joint", NULL},
    {SWI_OP_SHIFT_ORIGIN, "sw_world_shift_origin", NULL, NULL},
    {SWI_OP_SHAPE_FILTER, "sw_shape_set_filter", "shape", NULL},
    {SWI_OP_SHAPE_USER_DATA, "sw_shape_set_user_data", "shape", NULL},
    {SWI_OP_BODY_DESTROY, "sw_body_destroy", "body", NULL},
    {SWI_OP_WAKE, "sw_body_wake", "body", NULL},
    {SWI_OP_DROP_THROUGH, "sw_body_drop_through", "body", NULL},
    {SWI_OP_TELEPORT, "sw_body_teleport", "body", NULL},
    {SWI_OP_MOVE_TO, "sw_body_move_to", "body", NULL},
    {SWI_OP_VELOCITY, "sw_body_set_velocity", "body", NULL},
    {SWI_OP_ANGULAR_VELOCITY, "sw_body_set_angular_velocity", "body", NULL},
    {SWI_OP_FORCE, "sw_body_apply_force", "body", NULL},
    {SWI_OP_ACCELERATION, "sw_body_apply_acceleration", "body", NULL},
    {SWI_OP_IMPULSE, "sw_body_apply_impulse", "body", NULL},
    {SWI_OP_TORQUE, "sw_body_apply_torque", "body", NULL},
    {SWI_OP_ANGULAR_IMPULSE, "sw_body_apply_angular_impulse", "body", NULL},
    {SWI_OP_SLEEP, "sw_body_sleep", "body", NULL},
    {SWI_OP_BOTH_VELOCITIES, "sw_world_set_velocities", "body", NULL},
    {SWI_OP_CHARACTER, "sw_character_set", "body", NULL},
    {SWI_OP_CHARACTER + 1, "sw_character_remove", "body", NULL},
    {SWI_OP_CHARACTER + 2, "sw_character_move", "body", NULL},
    {SWI_OP_TILEMAP, "sw_tilemap_create", "body", NULL},
    {SWI_OP_TILEMAP + 1, "sw_tilemap_add_kind", "body", NULL},
    {SWI_OP_TILEMAP + 2, "sw_tilemap_set_cells", "body", NULL},
    {SWI_OP_ZONE_SET, "sw_zone_set", "body", NULL},
    {SWI_OP_ZONE_REMOVE, "sw_zone_remove", "body", NULL},
    {SWI_OP_EXPLODE, "sw_world_explode", NULL, NULL},
    {SWI_OP_VETOES, "a veto by the pre-solve callback", NULL, NULL},
};

static known_call look_up(uint32_t op)
{
    for (size_t i = 0; i < SWI_LENGTH(known_calls); i++) {
        if (known_calls[i].op == op) {
            return known_calls[i];
        }
    }
    return (known_call){op, "an unknown call", NULL, NULL};
}

swi_call swi_read_call(swi_reader bytes)
{
    known_call known = look_up(swi_get_u32(&bytes));
    uint64_t subject = known.subject ? swi_get_u64(&bytes) : 0;
    uint64_t hash = swi_mix(swi_mix(swi_seed("call"), known.op), subject);
    if (known.schema) {
        union {
            sw_body_def body;
            sw_shape_def shape;
            sw_joint_def joint;
        } def;
        swi_schema_get(&bytes, known.schema, &def);
        hash = swi_schema_mix(hash, known.schema, SWI_IN_DEF, &def);
    }
    if (known.op != SWI_OP_SHAPE_USER_DATA) {
        hash = swi_hash(hash, bytes.bytes + bytes.at, bytes.size - bytes.at);
    }
    return (swi_call){known.op, swi_handle_index(subject), hash};
}

uint32_t swi_first_unlike_call(const swi_calls calls[2])
{
    for (uint32_t i = 0; i < calls[0].count && i < calls[1].count; i++) {
        if (calls[0].items[i].hash != calls[1].items[i].hash) {
            return i;
        }
    }
    return SWI_NONE;
}

static bool is_on_body(const swi_call *call, sw_body_id body)
{
    const char *subject = look_up(call->op).subject;
    return body.bits && subject && strcmp(subject, "body") == 0 &&
           call->subject == swi_handle_index(body.bits);
}

// Of the calls in `ours` that `theirs` lacks, finds the first on `body`, or else the first of all.
static sw_result find_extra_call(const sw_allocator *heap, const swi_calls *ours,
                                 const swi_calls *theirs, sw_body_id body, const swi_call **out)
{
    swi_map twins = {0}; // How many of their calls with each hash are still unmatched.
    SWI_TRY(swi_map_reserve(heap, &twins, theirs->count));
    for (uint32_t i = 0; i < theirs->count; i++) {
        uint32_t count = swi_map_get(&twins, theirs->items[i].hash);
        swi_map_put(&twins, theirs->items[i].hash, count == SWI_NONE ? 1 : count + 1);
    }
    *out = NULL;
    for (const swi_call *call = ours->items; call < ours->items + ours->count; call++) {
        uint32_t count = swi_map_get(&twins, call->hash);
        if (count != SWI_NONE && count > 0) {
            swi_map_put(&twins, call->hash, count - 1);
        } else if (!*out || (is_on_body(call, body) && !is_on_body(*out, body))) {
            *out = call;
        }
    }
    swi_map_free(heap, &twins);
    return SW_OK;
}

sw_result swi_name_calls(const sw_allocator *heap, const swi_calls calls[2], sw_difference *out)
{
    const swi_call *extra[2];
    for (int side = 0; side < 2; side++) {
        SWI_TRY(find_extra_call(heap, &calls[side], &calls[1 - side], out->body, &extra[side]));
    }
    for (int side = 0; side < 2; side++) {
        // With none extra, only their order differs. A game that lacks a call went on to its step.
        uint32_t other = extra[1 - side] ? calls[side].count - 1 : swi_first_unlike_call(calls);
        const swi_call *call = extra[side] ? extra[side] : &calls[side].items[other];
        known_call known = look_up(call->op);
        SWI_SAY(out->calls[side], "%s", known.name);
        if (known.subject) {
            SWI_SAY(out->calls[side], " on %s %u", known.subject, call->subject);
        }
    }
    return SW_OK;
}
