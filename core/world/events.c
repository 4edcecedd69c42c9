#include "world/events.h"

#include "world/waypoints.h"

sw_event swi_body_event(const sw_world *world, uint32_t kind, uint32_t body)
{
    return (sw_event){.kind = kind,
                      .body_a = swi_body_id(world, body),
                      .body_data_a = swi_motion_at(world, body)->user_data};
}

sw_event swi_shapes_event(const sw_world *world, uint32_t kind, uint32_t shape_a, uint32_t shape_b)
{
    const swi_shape *a = swi_shape_at(world, shape_a), *b = swi_shape_at(world, shape_b);
    return (sw_event){
        .kind = kind,
        .body_a = swi_body_id(world, a->body),
        .body_b = swi_body_id(world, b->body),
        .shape_a = swi_shape_id(world, shape_a),
        .shape_b = swi_shape_id(world, shape_b),
        .body_data_a = swi_motion_at(world, a->body)->user_data,
        .body_data_b = swi_motion_at(world, b->body)->user_data,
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
    return (swi_motion_at(world, body)->flags & SW_BODY_STAY_EVENTS) ||
           (listened != SWI_NONE && (listened & kind));
}

bool swi_any_stay_wanted(const sw_world *world, uint32_t kind)
{
    return all_want_stay(world, kind) || world->tables.stay_count > 0 ||
           world->owner.body_stays.count > 0;
}

bool swi_stay_wanted(const sw_world *world, uint32_t kind, uint32_t body_a, uint32_t body_b)
{
    return all_want_stay(world, kind) || body_wants_stay(world, kind, body_a) ||
           body_wants_stay(world, kind, body_b);
}

// ---- The module. The last step's events and moves are not stored. ----

static const swi_owned arrays[] = {
    SWI_OWNS(sw_world, awake),     SWI_OWNS(sw_world, moved),
    SWI_OWNS(sw_world, events),    SWI_OWNS(sw_world, pending_exits),
    SWI_OWNS(sw_world, waypoints), SWI_OWNS_MAP(sw_world, first_waypoints),
    SWI_OWNS(sw_world, scratch),   {0}};

static void write_exits(const sw_world *world, swi_writer *writer, bool exact)
{
    (void)exact;
    swi_put_u32(writer, world->pending_exits.count);
    for (uint32_t i = 0; i < world->pending_exits.count; i++) {
        const sw_event *exit = &world->pending_exits.items[i];
        const uint64_t fields[] = {
            SW_PORTABLE(exit->body_a),  SW_PORTABLE(exit->body_b), SW_PORTABLE(exit->shape_a),
            SW_PORTABLE(exit->shape_b), exit->body_data_a,         exit->body_data_b,
            exit->shape_data_a,         exit->shape_data_b,
        };
        swi_put_u32(writer, exit->kind);
        swi_put_u32(writer, exit->flags);
        swi_put_words(writer, &exit->cell, sizeof exit->cell);
        for (size_t field = 0; field < SWI_LENGTH(fields); field++) {
            swi_put_u64(writer, fields[field]);
        }
    }
}

static sw_result read_exits(sw_world *world, swi_reader *reader, bool exact)
{
    (void)exact;
    uint32_t count = swi_get_count(reader, 10 * sizeof(uint64_t));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->pending_exits, count));
    while (world->pending_exits.count < count) {
        sw_event exit = {.kind = swi_get_u32(reader)};
        exit.flags = swi_get_u32(reader);
        swi_get_words(reader, &exit.cell, sizeof exit.cell);
        uint64_t *const fields[] = {
            &exit.body_a.bits, &exit.body_b.bits, &exit.shape_a.bits, &exit.shape_b.bits,
            &exit.body_data_a, &exit.body_data_b, &exit.shape_data_a, &exit.shape_data_b,
        };
        for (size_t field = 0; field < SWI_LENGTH(fields); field++) {
            // The first four are handles, which take this world's tag.
            *fields[field] = swi_get_u64(reader) | (field < 4 ? world->owner.tag : 0);
        }
        swi_expect(reader,
                   exit.kind == SW_EVENT_COLLISION_EXIT || exit.kind == SW_EVENT_TRIGGER_EXIT);
        SWI_PUSH(world->pending_exits, exit);
    }
    return swi_reader_result(reader, "pending exits");
}

// The game may still be reading the last step's events. A pending exit has no point.
static void shift_events(sw_world *world, sw_vec2 offset)
{
    for (uint32_t i = 0; i < world->events.count; i++) {
        sw_event *event = &world->events.items[i];
        if (event->kind & SWI_EVENTS_WITH_POINT) {
            event->point = swg_add(event->point, offset);
        }
    }
}

const swi_module swi_events_module = {
    .arrays = arrays, .write = write_exits, .read = read_exits, .shift = shift_events};
