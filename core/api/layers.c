#include "contact/refilter.h"
#include "state/ops.h"
#include "world/call.h"
#include "world/rules.h"
#include "world/settings.h"

sw_result sw_layer_set_name(sw_world *world, uint32_t layer, const char *name)
{
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_set_layer_name(world, layer, name));
    swi_writer *tape = swi_record(world, SWI_OP_LAYER_NAME);
    if (tape) {
        swi_put_u32(tape, layer);
        swi_put_text(tape, world->layer_names[layer]);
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

static sw_result set_collides(sw_world *world, uint32_t a, uint32_t b, bool collides)
{
    SWI_TRY(swi_check_layer(a));
    SWI_TRY(swi_check_layer(b));
    swi_set_layers_collide(world, a, b, collides);
    swi_writer *tape = swi_record(world, SWI_OP_LAYER_COLLIDES);
    if (tape) {
        swi_put_u32(tape, a);
        swi_put_u32(tape, b);
        swi_put_u32(tape, collides);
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
    swi_writer *tape = swi_record(world, SWI_OP_IGNORE);
    if (tape) {
        swi_put_u64(tape, SW_PORTABLE(id_a));
        swi_put_u64(tape, SW_PORTABLE(id_b));
        swi_put_u32(tape, mode);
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
    uint32_t ignore = swi_ignore_find(world, swi_handle_index(a.bits), swi_handle_index(b.bits));
    return ignore == SWI_NONE ? SW_IGNORE_NEVER : world->ignores.items[ignore].mode;
}
