// The zones' definitions: the calls that change them, and how they are stored.
#include "force/zones.h"

#include "force/state.h"
#include "schema/fields.h"
#include "world/call.h"

bool swi_has_zones(const sw_world *world)
{
    const swi_zones *state = world->zones;
    return state && (state->all.count > 0 || state->exposed_count > 0 || state->voids.count > 0);
}

const sw_zone_def *swi_zone_of(const sw_world *world, uint32_t body)
{
    const swi_zone *zone = swi_zone_at(world, body);
    return zone ? &zone->def : NULL;
}

uint32_t swi_exposure(const sw_world *world, uint32_t body)
{
    const swi_zones *state = world->zones;
    return state && body < state->exposures.count ? state->exposures.items[body] : 0;
}

float swi_provider_gravity_scale(const sw_world *world, uint32_t body)
{
    bool is_replaced =
        (swi_motion_at(world, body)->flags & SW_BODY_OWN_GRAVITY) || swi_exposure(world, body);
    return is_replaced ? 0 : swi_traits_at(world, body)->gravity_scale;
}

static sw_result create_state(sw_world *world)
{
    if (!world->zones) {
        world->zones = swi_allocate(SWI_HEAP(world), sizeof *world->zones);
    }
    return world->zones ? SW_OK : SW_ERR_MEMORY;
}

static sw_result add_zone(sw_world *world, swi_zone zone)
{
    SWI_TRY(create_state(world));
    swi_zones *state = world->zones;
    size_t count = (size_t)state->all.count + 1;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), state->all, count));
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), state->voids, count));
    SWI_TRY(swi_map_reserve(SWI_HEAP(world), &state->by_body, count));
    swi_map_put(&state->by_body, zone.body, state->all.count);
    SWI_PUSH(state->all, zone);
    return SW_OK;
}

static void remove_zone(swi_zones *state, swi_zone *zone)
{
    SWI_PUSH(state->voids, zone->bounds);
    swi_map_remove(&state->by_body, zone->body);
    const swi_zone *last = &state->all.items[--state->all.count];
    if (zone != last) {
        *zone = *last;
        swi_map_put(&state->by_body, zone->body, (uint32_t)(zone - state->all.items));
    }
    state->has_forest = false;
}

void swi_zone_forget(sw_world *world, uint32_t body)
{
    swi_zone *zone = swi_zone_at(world, body);
    if (zone) {
        remove_zone(world->zones, zone);
    }
    if (swi_exposure(world, body)) {
        world->zones->exposures.items[body] = 0;
        world->zones->exposed_count--;
    }
}

// ---- The calls ----

static sw_result set_zone(sw_world *world, sw_body_id id, const sw_zone_def *given)
{
    uint32_t body;
    sw_zone_def def = sw_zone_def_default();
    SWI_TRY(swi_find_body(world, id, &body));
    SWI_TRY(swi_schema_accept(&swi_zone_schema, given, &def));
    SWI_TRY(swi_schema_check(&swi_zone_schema, SWI_IN_DEF, &def, world->meter));
    swi_zone *zone = swi_zone_at(world, body);
    if (zone) {
        zone->is_changed |= zone->def.flags != def.flags;
        zone->is_changed |=
            swi_schema_copy(&swi_zone_schema, SWI_IN_RECORD, &zone->def, SWI_IN_DEF, &def) != 0;
    } else {
        sw_vec2 position = swi_body_pose(world, body).position;
        SWI_TRY(add_zone(world, (swi_zone){body, def, 0, {position, position}, true}));
    }
    swi_writer *calls = swi_record_on(world, SWI_OP_ZONE_SET, id.bits);
    if (calls) {
        swi_schema_put(calls, &swi_zone_schema, &def);
    }
    return SW_OK;
}

sw_result sw_zone_set(sw_world *world, sw_body_id body, const sw_zone_def *def)
{
    SWI_RETURN_CALL(world, set_zone(world, body, def));
}

static sw_result find_zone(const sw_world *world, sw_body_id id, swi_zone **out)
{
    uint32_t body;
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_find_body(world, id, &body));
    *out = swi_zone_at(world, body);
    if (!*out) {
        sw_fail(SW_ERR_NOT_FOUND, "body %u is not a zone; make it one with sw_zone_set()", body);
        return SW_ERR_NOT_FOUND;
    }
    return SW_OK;
}

sw_result sw_zone_get(const sw_world *world, sw_body_id body, sw_zone_def *out)
{
    swi_zone *zone;
    SWI_TRY(find_zone(world, body, &zone));
    return swi_write_struct(swi_zone_schema.name, out, &zone->def, sizeof zone->def);
}

sw_result sw_zone_remove(sw_world *world, sw_body_id body)
{
    swi_zone *zone;
    SWI_TRY(find_zone(world, body, &zone));
    remove_zone(world->zones, zone);
    swi_record_on(world, SWI_OP_ZONE_REMOVE, body.bits);
    return SW_OK;
}

sw_result swi_forces_replay(sw_world *world, uint32_t op, swi_reader *reader)
{
    if (op == SWI_OP_EXPLODE) {
        sw_explosion explosion;
        swi_schema_get(reader, &swi_explosion_schema, &explosion);
        SWI_TRY(swi_reader_result(reader, "calls"));
        return sw_world_explode(world, &explosion, (sw_buffer){0}, NULL);
    }
    sw_body_id body = {swi_get_u64(reader)};
    sw_zone_def def;
    if (op == SWI_OP_ZONE_SET) {
        swi_schema_get(reader, &swi_zone_schema, &def);
    }
    swi_expect(reader, op == SWI_OP_ZONE_SET || op == SWI_OP_ZONE_REMOVE);
    SWI_TRY(swi_reader_result(reader, "calls"));
    return op == SWI_OP_ZONE_SET ? sw_zone_set(world, body, &def) : sw_zone_remove(world, body);
}

// ---- The module ----

uint64_t swi_zones_checksum(const sw_world *world)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; world->zones && i < world->zones->all.count; i++) {
        const swi_zone *zone = &world->zones->all.items[i];
        sum += swi_schema_mix(swi_mix(swi_seed("zone"), zone->body), &swi_zone_schema, SWI_IN_DEF,
                              &zone->def);
    }
    return sum;
}

static const swi_owned arrays[] = {
    SWI_OWNS(swi_zones, all),   SWI_OWNS_MAP(swi_zones, by_body),    SWI_OWNS(swi_zones, exposures),
    SWI_OWNS(swi_zones, voids), SWI_OWNS_MARKS(swi_zones, suspects), {0}};

static void reset(sw_world *world, sw_world *old)
{
    swi_zones *state = world->zones = old->zones;
    if (state) {
        swi_zones empty = {.forest = state->forest, .room = state->room};
        swi_owned_recycle(arrays, &empty, state);
        *state = empty;
    }
}

static void release(sw_world *world)
{
    swi_zones *state = world->zones;
    if (state) {
        swi_owned_free(SWI_HEAP(world), arrays, state);
        swi_forest_free(SWI_HEAP(world), &state->forest);
        swi_immersion_free(SWI_HEAP(world), &state->room);
        swi_release(SWI_HEAP(world), state, sizeof *state);
    }
}

// A save holds all that a snapshot does, so that sleepers stay asleep, or wake, just as they would
// have.
static void write_zones(const sw_world *world, swi_writer *writer, bool exact)
{
    (void)exact;
    swi_put_u32(writer, swi_has_zones(world));
    if (!swi_has_zones(world)) {
        return;
    }
    const swi_zones *state = world->zones;
    swi_put_u32(writer, state->voids.count);
    swi_put_words(writer, state->voids.items, state->voids.count * sizeof(sw_aabb));
    swi_put_u32(writer, state->all.count);
    for (uint32_t i = 0; i < state->all.count; i++) {
        const swi_zone *zone = &state->all.items[i];
        swi_put_u32(writer, zone->body);
        swi_schema_put(writer, &swi_zone_schema, &zone->def);
        swi_put_u32(writer, zone->trigger_count);
        swi_put_words(writer, &zone->bounds, sizeof zone->bounds);
        swi_put_u32(writer, zone->is_changed);
    }
    swi_put_u32(writer, state->exposed_count);
    for (uint32_t body = 0; body < state->exposures.count; body++) {
        if (state->exposures.items[body]) {
            swi_put_u32(writer, body);
            swi_put_u32(writer, state->exposures.items[body]);
        }
    }
}

static sw_aabb get_box(swi_reader *reader)
{
    sw_aabb box;
    box.min = swi_get_vec2(reader);
    box.max = swi_get_vec2(reader);
    swi_expect(reader, box.min.x <= box.max.x && box.min.y <= box.max.y);
    return swg_aabb_clamp(box, SWG_ENDLESS);
}

static sw_result read_definitions(sw_world *world, swi_reader *reader)
{
    for (uint32_t left = swi_get_count(reader, sizeof(sw_aabb)); left > 0; left--) {
        swi_zone zone = {.body = swi_get_u32(reader)};
        swi_schema_get(reader, &swi_zone_schema, &zone.def);
        zone.trigger_count = swi_get_u32(reader);
        zone.bounds = get_box(reader);
        zone.is_changed = swi_get_u32(reader) != 0;
        if (!swi_expect(reader,
                        swi_is_live_body(world, zone.body) && !swi_zone_at(world, zone.body))) {
            break;
        }
        SWI_TRY(swi_schema_check(&swi_zone_schema, SWI_IN_DEF, &zone.def, world->meter));
        SWI_TRY(add_zone(world, zone));
    }
    return SW_OK;
}

static sw_result read_exposures(sw_world *world, swi_reader *reader)
{
    swi_zones *state = world->zones;
    SWI_TRY(swi_zones_cover_bodies(world));
    for (uint32_t left = swi_get_count(reader, 2 * sizeof(uint32_t)); left > 0; left--) {
        uint32_t body = swi_get_u32(reader), exposure = swi_get_u32(reader);
        if (!swi_expect(reader, swi_is_live_body(world, body) && !swi_exposure(world, body) &&
                                    (exposure & SWI_EXPOSED))) {
            break;
        }
        state->exposures.items[body] = exposure;
        state->exposed_count++;
    }
    return SW_OK;
}

static sw_result read_zones(sw_world *world, swi_reader *reader, bool exact)
{
    (void)exact;
    if (reader->version >= 2 && swi_get_u32(reader)) {
        SWI_TRY(create_state(world));
        for (uint32_t left = swi_get_count(reader, sizeof(sw_aabb)); left > 0; left--) {
            SWI_TRY(SWI_APPEND(SWI_HEAP(world), world->zones->voids, get_box(reader)));
        }
        SWI_TRY(read_definitions(world, reader));
        SWI_TRY(read_exposures(world, reader));
    }
    return swi_reader_result(reader, "zones");
}

static sw_result validate_zones(const sw_world *world)
{
    const swi_zones *state = world->zones;
    if (!state) {
        return SW_OK;
    }
    SWI_VALIDATE(0, state->by_body.count == state->all.count);
    SWI_VALIDATE(0, state->voids.capacity >= state->voids.count + state->all.count);
    for (uint32_t i = 0; i < state->all.count; i++) {
        uint32_t body = state->all.items[i].body;
        SWI_VALIDATE(i, swi_is_live_body(world, body) && swi_map_get(&state->by_body, body) == i);
    }
    uint32_t exposed = 0;
    for (uint32_t body = 0; body < state->exposures.count; body++) {
        SWI_VALIDATE(body, !state->exposures.items[body] || swi_is_live_body(world, body));
        exposed += state->exposures.items[body] != 0;
    }
    SWI_VALIDATE(0, exposed == state->exposed_count);
    return SW_OK;
}

static void shift_zones(sw_world *world, sw_vec2 offset)
{
    swi_zones *state = world->zones;
    for (uint32_t i = 0; state && i < state->all.count; i++) {
        swi_zone *zone = &state->all.items[i];
        zone->bounds = swg_aabb_shift(zone->bounds, offset);
        state->has_forest = false;
    }
    for (uint32_t i = 0; state && i < state->voids.count; i++) {
        state->voids.items[i] = swg_aabb_shift(state->voids.items[i], offset);
    }
}

const swi_module swi_zones_module = {.reset = reset,
                                     .free = release,
                                     .write = write_zones,
                                     .read = read_zones,
                                     .validate = validate_zones,
                                     .shift = shift_zones};
