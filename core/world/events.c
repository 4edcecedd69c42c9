#include "world/events.h"

sw_event swi_body_event(const sw_world *world, uint32_t kind, uint32_t body)
{
    return (sw_event){.kind = kind,
                      .body_a = swi_body_id(world, body),
                      .body_data_a = world->motions.items[body].user_data};
}

sw_event swi_shapes_event(const sw_world *world, uint32_t kind, uint32_t shape_a, uint32_t shape_b)
{
    const swi_shape *a = &world->shapes.items[shape_a], *b = &world->shapes.items[shape_b];
    return (sw_event){
        .kind = kind,
        .body_a = swi_body_id(world, a->body),
        .body_b = swi_body_id(world, b->body),
        .shape_a = swi_shape_id(world, shape_a),
        .shape_b = swi_shape_id(world, shape_b),
        .body_data_a = world->motions.items[a->body].user_data,
        .body_data_b = world->motions.items[b->body].user_data,
        .shape_data_a = a->user_data,
        .shape_data_b = b->user_data,
    };
}

static void exchange(uint64_t *a, uint64_t *b)
{
    uint64_t kept = *a;
    *a = *b;
    *b = kept;
}

void swi_event_swap(sw_event *event)
{
    exchange(&event->body_a.bits, &event->body_b.bits);
    exchange(&event->shape_a.bits, &event->shape_b.bits);
    exchange(&event->body_data_a, &event->body_data_b);
    exchange(&event->shape_data_a, &event->shape_data_b);
    event->normal = swg_sub(sw_v2(0, 0), event->normal);
    event->relative_velocity = swg_sub(sw_v2(0, 0), event->relative_velocity);
    event->flags ^= SW_EVENT_SWAPPED;
}

static bool all_want_stay(const sw_world *world, uint32_t kind)
{
    return (world->settings.flags & SW_WORLD_STAY_EVENTS) || (world->owner.listened_stays & kind);
}

static bool body_wants_stay(const sw_world *world, uint32_t kind, uint32_t body)
{
    uint32_t listened =
        swi_map_get(&world->owner.body_stays, SW_PORTABLE(swi_body_id(world, body)));
    return (world->motions.items[body].flags & SW_BODY_STAY_EVENTS) ||
           (listened != SWI_NONE && (listened & kind));
}

bool swi_any_stay_wanted(const sw_world *world, uint32_t kind)
{
    return all_want_stay(world, kind) || world->stay_count > 0 || world->owner.body_stays.count > 0;
}

bool swi_stay_wanted(const sw_world *world, uint32_t kind, uint32_t body_a, uint32_t body_b)
{
    return all_want_stay(world, kind) || body_wants_stay(world, kind, body_a) ||
           body_wants_stay(world, kind, body_b);
}
