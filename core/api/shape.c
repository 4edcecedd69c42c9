#include "world/shape.h"

#include "contact/refilter.h"
#include "schema/fields.h"
#include "state/ops.h"
#include "step/removal.h"
#include "tilemap/tilemap.h"
#include "world/call.h"
#include "world/radius.h"
#include "world/reshape.h"

static sw_result read_def(const sw_world *world, const sw_shape_def *given, sw_shape_def *def)
{
    SWI_TRY(swi_schema_accept(&swi_shape_schema, given, def));
    return swi_check_shape_def(world, def);
}

// From the world's own copy, since the caller's points may have been the world's, and moved.
static void record(sw_world *world, uint32_t op, uint64_t subject, uint32_t shape)
{
    swi_writer *calls = swi_record(world, op);
    if (calls) {
        sw_shape_def def = swi_shape_def(world, shape);
        swi_put_u64(calls, subject);
        swi_put_shape_def(calls, &def);
    }
}

static sw_result create(sw_world *world, sw_body_id owner, const sw_shape_def *given,
                        sw_shape_id *out)
{
    sw_shape_def def = sw_shape_def_default(sw_circle(0));
    uint32_t body, shape;
    SWI_TRY(swi_find_body(world, owner, &body));
    SWI_TRY(read_def(world, given, &def));
    SWI_TRY(swi_check_radius(world, &def.geometry));
    if (def.geometry.type == SW_GEOMETRY_TILES) {
        return sw_fail(SW_ERR_INVALID,
                       "the geometry is SW_GEOMETRY_TILES; add a tile kind through its map");
    }
    SWI_TRY(swi_shape_add(world, body, &def, &shape));
    if (out) {
        *out = swi_shape_id(world, shape);
    }
    record(world, SWI_OP_SHAPE_CREATE, SW_PORTABLE(owner), shape);
    return SW_OK;
}

sw_result sw_shape_create(sw_world *world, sw_body_id body, const sw_shape_def *def,
                          sw_shape_id *out)
{
    SWI_CLEAR(out);
    SWI_RETURN_CALL(world, create(world, body, def, out));
}

static sw_result destroy(sw_world *world, sw_shape_id id)
{
    uint32_t shape;
    SWI_TRY(swi_find_shape(world, id, &shape));
    if (swi_is_tile_kind(world, shape)) {
        return sw_fail(SW_ERR_INVALID, "the shape is a tile kind, which lasts as long as its map; "
                                       "clear its cells, or destroy the map's body");
    }
    SWI_TRY(swi_destroy_shape(world, shape));
    swi_record_on(world, SWI_OP_SHAPE_DESTROY, id.bits);
    return SW_OK;
}

sw_result sw_shape_destroy(sw_world *world, sw_shape_id shape)
{
    SWI_RETURN_CALL(world, destroy(world, shape));
}

sw_body_id sw_shape_body(const sw_world *world, sw_shape_id shape)
{
    uint32_t index = world ? swi_shape_index(world, shape) : SWI_NONE;
    return index == SWI_NONE ? (sw_body_id){0}
                             : swi_body_id(world, swi_shape_at(world, index)->body);
}

sw_result sw_shape_get(const sw_world *world, sw_shape_id shape, sw_shape_def *out)
{
    uint32_t index;
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_find_shape(world, shape, &index));
    sw_shape_def def = swi_shape_def(world, index);
    return swi_write_struct("sw_shape_def", out, &def, sizeof def);
}

// Whether the provider could hold the maps, were this kind to have these flags.
static sw_result check_kind(sw_world *world, uint32_t shape, uint32_t flags)
{
    uint32_t old = swi_shape_exchange_flags(world, shape, flags);
    uint64_t needs = swi_tilemaps_needs(world, swi_capabilities(world));
    swi_shape_exchange_flags(world, shape, old);
    return swi_require(world, needs, "this tile kind");
}

static bool same_filter(sw_filter a, sw_filter b)
{
    return a.layers == b.layers && a.mask == b.mask;
}

static sw_result set(sw_world *world, sw_shape_id id, const sw_shape_def *given)
{
    uint32_t shape;
    SWI_TRY(swi_find_shape(world, id, &shape));
    const sw_shape_def old = swi_shape_def(world, shape);
    sw_shape_def def = old;
    SWI_TRY(read_def(world, given, &def));
    // A shape from an old file may have an unused radius already, and may keep it.
    if (def.geometry.type != old.geometry.type || def.geometry.radius != old.geometry.radius) {
        SWI_TRY(swi_check_radius(world, &def.geometry));
    }
    uint32_t changed = def.flags ^ old.flags;
    bool is_kind = old.geometry.type == SW_GEOMETRY_TILES;
    bool pairs_restart = changed & (SW_SHAPE_TRIGGER | SW_SHAPE_PAIR_EVENTS | SW_SHAPE_DISABLED);
    bool refiltered = !same_filter(def.filter, old.filter) || def.group != old.group;
    if (is_kind && (changed & SW_SHAPE_TRIGGER)) {
        SWI_TRY(check_kind(world, shape, def.flags));
    }
    if (pairs_restart) {
        SWI_TRY(swi_reserve_exits(world, swi_shape_at(world, shape)->body));
    }
    if (swi_may_reshape(world, shape, &def)) {
        // With its geometry in place, the rest of the change cannot fail.
        SWI_TRY(swi_reshape(world, shape, &def.geometry, swi_wake_in_box));
        def.geometry = swi_shape_geometry(world, shape);
    }
    SWI_TRY(swi_shape_change(world, shape, &def));

    if (pairs_restart) {
        // The exit events are of the pairs and overlaps that it had under its old flags.
        swi_shape_exchange_flags(world, shape, old.flags);
        swi_withdraw_shape(world, shape);
        swi_shape_exchange_flags(world, shape, def.flags);
    }
    if (refiltered) {
        swi_refilter_shape(world, shape, old.filter, old.group);
    }
    if (is_kind && (changed || refiltered || !swg_equal(def.one_way_up, old.one_way_up))) {
        swi_tile_kind_changed(world, shape);
    }
    record(world, SWI_OP_SHAPE_SET, SW_PORTABLE(id), shape);
    return SW_OK;
}

sw_result sw_shape_set(sw_world *world, sw_shape_id shape, const sw_shape_def *def)
{
    SWI_RETURN_CALL(world, set(world, shape, def));
}

static sw_result set_filter(sw_world *world, sw_shape_id id, sw_filter filter)
{
    uint32_t shape;
    SWI_TRY(swi_find_shape(world, id, &shape));
    sw_filter old = swi_shape_at(world, shape)->filter;
    if (same_filter(filter, old)) {
        return SW_OK;
    }
    swi_shape_store_filter(world, shape, filter);
    swi_refilter_shape(world, shape, old, swi_shape_at(world, shape)->group);
    if (swi_is_tile_kind(world, shape)) {
        swi_tile_kind_changed(world, shape);
    }
    swi_writer *calls = swi_record_on(world, SWI_OP_SHAPE_FILTER, id.bits);
    if (calls) {
        swi_put_u64(calls, filter.layers);
        swi_put_u64(calls, filter.mask);
    }
    return SW_OK;
}

sw_result sw_shape_set_filter(sw_world *world, sw_shape_id shape, sw_filter filter)
{
    SWI_RETURN_CALL(world, set_filter(world, shape, filter));
}

static sw_result set_user_data(sw_world *world, sw_shape_id id, uint64_t user_data)
{
    uint32_t shape;
    SWI_TRY(swi_find_shape(world, id, &shape));
    swi_shape_store_user_data(world, shape, user_data);
    swi_writer *calls = swi_record_on(world, SWI_OP_SHAPE_USER_DATA, id.bits);
    if (calls) {
        swi_put_u64(calls, user_data);
    }
    return SW_OK;
}

sw_result sw_shape_set_user_data(sw_world *world, sw_shape_id shape, uint64_t user_data)
{
    SWI_RETURN_CALL(world, set_user_data(world, shape, user_data));
}

sw_result sw_body_list_shapes(const sw_world *world, sw_body_id body, sw_buffer out,
                              uint32_t *count)
{
    uint32_t index;
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_check_buffer(out, sizeof(sw_shape_id), count));
    *count = 0;
    SWI_TRY(swi_find_body(world, body, &index));
    SWI_EACH_SHAPE (world, index, shape) {
        sw_shape_id id = swi_shape_id(world, shape);
        swi_buffer_write(out, (*count)++, &id, sizeof id);
    }
    return SW_OK;
}
