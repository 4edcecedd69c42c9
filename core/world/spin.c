#include "world/spin.h"

#include "world/body.h"
#include "world/edit.h"

// A circle may be off centre by this share of its radius, for the rounding of the centre of mass.
#define CENTER_TOLERANCE 1e-3f

static bool is_round(sw_world *world, uint32_t body)
{
    bool any = false;
    SWI_EACH_SHAPE (world, body, shape) {
        if (swi_is_trigger(world, shape)) {
            continue;
        }
        SWI_EACH_PIECE (world, shape, id) {
            const swi_piece *piece = swi_piece_at(world, id);
            if (piece->kind != SW_PRIMITIVE_CIRCLE ||
                !swg_is_within(swg_sub(piece->a, swi_body_update_mass(world, body)->center),
                               CENTER_TOLERANCE * piece->radius)) {
                return false;
            }
            any = true;
        }
    }
    return any;
}

void swi_update_round_bodies(sw_world *world)
{
    const uint32_t reshaped = SW_FIELD_MASS | SW_FIELD_TRAITS;
    if (!swi_any_body_is_dirty(world, reshaped) ||
        !(swi_capabilities(world) & SW_CAP_FAST_ROTATION)) {
        return;
    }
    const swi_ids *bodies = swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    for (uint32_t i = 0; i < bodies->count; i++) {
        uint32_t body = bodies->items[i];
        uint32_t *flags = &swi_edit_motion(world, body)->flags;
        if (!(swi_body_at(world, body)->dirty & reshaped) || swi_is_static(world, body) ||
            is_round(world, body) == ((*flags & SWI_BODY_ROUND) != 0)) {
            continue;
        }
        *flags ^= SWI_BODY_ROUND;
        swi_dirty_body(world, body, SW_FIELD_TRAITS);
        // Box2D 3 takes the flag only for a new body. But a native handle must stay valid.
        if ((*flags & SWI_SENT) && !world->owner.gave_native_handles) {
            swi_body_recreate(world, body);
        }
    }
}
