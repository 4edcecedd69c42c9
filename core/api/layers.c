#include "contact/refilter.h"
#include "state/ops.h"
#include "world/call.h"
#include "world/digest.h"
#include "world/ignores.h"
#include "world/settings.h"

#include <stdio.h>
#include <string.h>

sw_result sw_layer_set_name(sw_world *world, uint32_t layer, const char *name)
{
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_set_layer_name(world, layer, name));
    swi_writer *calls = swi_record(world, SWI_OP_LAYER_NAME);
    if (calls) {
        swi_put_u32(calls, layer);
        swi_put_text(calls, world->layer_names[layer]);
    }
    return SW_OK;
}

const char *sw_layer_name(const sw_world *world, uint32_t layer)
{
    return world && layer < SW_LAYER_COUNT ? world->layer_names[layer] : "";
}

sw_result sw_layer_find(const sw_world *world, const char *name, uint32_t *out)
{
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_check_pointer("name", name));
    SWI_TRY(swi_check_pointer("out", out));
    uint32_t layer = swi_find_layer(world, name);
    if (layer == SWI_NONE) {
        return sw_fail(
            SW_ERR_NOT_FOUND,
            "no layer is named \"%.80s\"; name one with sw_layer_set_name() or in physics.json",
            name);
    }
    *out = layer;
    return SW_OK;
}

sw_result sw_layer_mask(const sw_world *world, const char *names, uint64_t *out)
{
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_check_pointer("names", names));
    SWI_TRY(swi_check_pointer("out", out));
    uint64_t mask = 0;
    for (const char *at = names; *at;) {
        // With room for one byte too many, so that a longer name is not found as its beginning.
        char name[SW_LAYER_NAME_MAX + 2];
        size_t length = strcspn(at, "|");
        uint32_t layer = 0;
        (void)snprintf(name, sizeof name, "%.*s",
                       (int)(length < sizeof name ? length : sizeof name), at);
        SWI_TRY(sw_layer_find(world, name, &layer));
        mask |= SW_LAYER(layer);
        at += length + (at[length] == '|');
    }
    *out = mask;
    return SW_OK;
}

static sw_result set_collides(sw_world *world, uint32_t a, uint32_t b, bool collides)
{
    SWI_TRY(swi_check_layer(a));
    SWI_TRY(swi_check_layer(b));
    if (sw_layer_collides(world, a, b) != collides) {
        swi_digest_discard(world);
    }
    swi_set_layers_collide(world, a, b, collides);
    swi_writer *calls = swi_record(world, SWI_OP_LAYER_COLLIDES);
    if (calls) {
        swi_put_u32(calls, a);
        swi_put_u32(calls, b);
        swi_put_u32(calls, collides);
    }
    return SW_OK;
}

sw_result sw_layer_set_collides(sw_world *world, uint32_t a, uint32_t b, bool collides)
{
    SWI_RETURN_CALL(world, set_collides(world, a, b, collides));
}

bool sw_layer_collides(const sw_world *world, uint32_t a, uint32_t b)
{
    return world && a < SW_LAYER_COUNT && b < SW_LAYER_COUNT && (world->matrix[a] & SW_LAYER(b));
}

static sw_result set_ignored(sw_world *world, sw_body_id id_a, sw_body_id id_b, uint32_t mode)
{
    uint32_t a, b;
    SWI_TRY(swi_find_body(world, id_a, &a));
    SWI_TRY(swi_find_body(world, id_b, &b));
    if (mode > SW_IGNORE_UNTIL_SEPARATED) {
        return sw_fail(SW_ERR_INVALID, "mode is %u; use an SW_IGNORE_ value", mode);
    }
    if (a == b) {
        return sw_fail(SW_ERR_INVALID,
                       "a and b are the same body, which never meets itself; pass two bodies");
    }
    SWI_TRY(swi_ignore_reserve(world));
    uint32_t old = swi_ignore_state(world, a, b);
    swi_ignore_set(world, a, b, mode);
    swi_refilter_bodies(world, a, b, old);
    swi_writer *calls = swi_record_on(world, SWI_OP_IGNORE, id_a.bits);
    if (calls) {
        swi_put_u64(calls, SW_PORTABLE(id_b));
        swi_put_u32(calls, mode);
    }
    return SW_OK;
}

sw_result sw_body_set_ignored(sw_world *world, sw_body_id a, sw_body_id b, uint32_t mode)
{
    SWI_RETURN_CALL(world, set_ignored(world, a, b, mode));
}

uint32_t sw_body_ignored(const sw_world *world, sw_body_id a, sw_body_id b)
{
    if (!sw_body_exists(world, a) || !sw_body_exists(world, b)) {
        return SW_IGNORE_NEVER;
    }
    const swi_ignore *ignore =
        swi_ignore_find(world, swi_handle_index(a.bits), swi_handle_index(b.bits));
    return ignore ? ignore->mode : SW_IGNORE_NEVER;
}
