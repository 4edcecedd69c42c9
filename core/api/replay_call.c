#include "api/replay_call.h"

#include "character/character.h"
#include "contact/vetoes.h"
#include "force/zones.h"
#include "schema/fields.h"
#include "state/envelope.h"
#include "tilemap/tilemap.h"
#include "world/settings.h"

#include <swivel/state.h>

static sw_result get_envelope(swi_reader *reader, const swi_format *format, const uint8_t **bytes,
                              size_t *size)
{
    swi_reader contents;
    *bytes = reader->bytes + reader->at;
    sw_result result =
        swi_envelope_read(format, *bytes, reader->size - reader->at, &contents, size);
    swi_get_bytes(reader, swi_expect(reader, result == SW_OK) ? *size : 0);
    return result;
}

static sw_result replay_state(sw_world *world, swi_reader *reader)
{
    const uint8_t *save, *snapshot = NULL;
    size_t save_size = 0, snapshot_size = 0;
    SWI_TRY(get_envelope(reader, &swi_save_format, &save, &save_size));
    if (swi_get_u32(reader)) {
        SWI_TRY(get_envelope(reader, &swi_snapshot_format, &snapshot, &snapshot_size));
    }
    if (snapshot && sw_world_restore(world, snapshot, snapshot_size) == SW_OK) {
        return SW_OK;
    }
    SWI_TRY(sw_world_load(world, save, save_size));
    // It may have been refused only for the world's scale, which loading has now set.
    return snapshot && sw_world_restore(world, snapshot, snapshot_size) == SW_ERR_MEMORY
               ? SW_ERR_MEMORY
               : SW_OK;
}

static sw_result replay_body_set(sw_world *world, swi_reader *reader)
{
    sw_body_id body = {swi_get_u64(reader)};
    sw_body_def def, now = sw_body_def_default();
    swi_schema_get(reader, &swi_body_schema, &def);
    bool teleported = swi_get_u32(reader) != 0, has_new_velocity = swi_get_u32(reader) != 0;
    SWI_TRY(sw_body_get(world, body, &now));
    if (!teleported) {
        def.position = now.position;
        def.angle = now.angle;
    }
    if (!has_new_velocity) {
        def.velocity = now.velocity;
        def.angular_velocity = now.angular_velocity;
    }
    return sw_body_set(world, body, &def);
}

static sw_result replay_shape(sw_world *world, uint32_t op, swi_reader *reader, swi_points *points)
{
    uint64_t subject = swi_get_u64(reader);
    sw_shape_def def;
    points->count = 0;
    SWI_TRY(swi_get_shape_def(reader, SWI_HEAP(world), points, &def));
    return op == SWI_OP_SHAPE_CREATE ? sw_shape_create(world, (sw_body_id){subject}, &def, NULL)
                                     : sw_shape_set(world, (sw_shape_id){subject}, &def);
}

static sw_result replay_object(sw_world *world, uint32_t op, swi_reader *reader, swi_points *points)
{
    switch (op) {
    case SWI_OP_BODY_CREATE: {
        sw_body_def def;
        swi_schema_get(reader, &swi_body_schema, &def);
        return sw_body_create(world, &def, &(sw_body_id){0});
    }
    case SWI_OP_BODY_SET:
        return replay_body_set(world, reader);
    case SWI_OP_SHAPE_CREATE:
    case SWI_OP_SHAPE_SET:
        return replay_shape(world, op, reader, points);
    case SWI_OP_SHAPE_DESTROY:
        return sw_shape_destroy(world, (sw_shape_id){swi_get_u64(reader)});
    case SWI_OP_SHAPE_FILTER: {
        sw_shape_id shape = {swi_get_u64(reader)};
        uint64_t layers = swi_get_u64(reader), mask = swi_get_u64(reader);
        return sw_shape_set_filter(world, shape, (sw_filter){layers, mask});
    }
    case SWI_OP_SHAPE_USER_DATA: {
        sw_shape_id shape = {swi_get_u64(reader)};
        return sw_shape_set_user_data(world, shape, swi_get_u64(reader));
    }
    case SWI_OP_JOINT_CREATE: {
        sw_joint_def def;
        swi_schema_get(reader, &swi_joint_schema, &def);
        return sw_joint_create(world, &def, NULL);
    }
    case SWI_OP_JOINT_SET: {
        sw_joint_id joint = {swi_get_u64(reader)};
        sw_joint_def def;
        swi_schema_get(reader, &swi_joint_schema, &def);
        return sw_joint_set(world, joint, &def);
    }
    case SWI_OP_JOINT_DESTROY:
        return sw_joint_destroy(world, (sw_joint_id){swi_get_u64(reader)});
    default:
        return swi_replay_body_call(world, op, reader);
    }
}

sw_result swi_replay_call(sw_world *world, uint32_t op, swi_reader *reader, swi_points *points)
{
    switch (op) {
    case SWI_OP_STATE:
        return replay_state(world, reader);
    case SWI_OP_SETTINGS: {
        sw_settings settings = swi_get_settings(reader);
        return sw_world_set_settings(world, &settings);
    }
    case SWI_OP_SOURCES: {
        sw_span sources;
        SWI_TRY(swi_get_sources(reader, world, &sources));
        return sw_world_set_gravity_sources(world, sources);
    }
    case SWI_OP_DETAIL: {
        swi_detail detail = swi_get_detail(reader);
        sw_detail def = swi_detail_def(&detail);
        return sw_world_set_detail(world, &def);
    }
    case SWI_OP_SHIFT_ORIGIN:
        return sw_world_shift_origin(world, swi_get_vec2(reader));
    case SWI_OP_LAYER_NAME: {
        uint32_t layer = swi_get_u32(reader);
        return sw_layer_set_name(world, layer, swi_get_text(reader));
    }
    case SWI_OP_LAYER_COLLIDES: {
        uint32_t a = swi_get_u32(reader), b = swi_get_u32(reader);
        return sw_layer_set_collides(world, a, b, swi_get_u32(reader) != 0);
    }
    case SWI_OP_IGNORE: {
        sw_body_id a = {swi_get_u64(reader)}, b = {swi_get_u64(reader)};
        return sw_body_set_ignored(world, a, b, swi_get_u32(reader));
    }
    default:
        break;
    }
    if (op >= SWI_OP_VETOES) {
        return swi_vetoes_replay(world, op, reader);
    }
    if (op >= SWI_OP_FORCES) {
        return swi_forces_replay(world, op, reader);
    }
    if (op >= SWI_OP_TILEMAP) {
        return swi_tilemaps_replay(world, op, reader);
    }
    return op >= SWI_OP_CHARACTER ? swi_characters_replay(world, op, reader)
                                  : replay_object(world, op, reader, points);
}
