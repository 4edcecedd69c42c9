#include "api/listeners.h"

#include "world/call.h"
#include "world/events.h"

#include <inttypes.h>

enum {
    STAY_KINDS = SW_EVENT_COLLISION_STAY | SW_EVENT_TRIGGER_STAY
};

// No portable handle is 0, so that is the key of the whole world.
#define WHOLE_WORLD UINT64_C(0)

typedef struct listener {
    uint64_t serial;
    uint64_t subject; ///< A body's portable handle, or WHOLE_WORLD.
    uint64_t
        last_step; ///< Once its body is gone: the step that brings its exit events. Otherwise 0.
    sw_listener_fn *call;
    void *context;
    uint32_t kinds; ///< 0 once it is destroyed.
    uint32_t next;  ///< Of the same subject, in order of creation.
    uint32_t last;  ///< In a subject's first listener: its last one.
} listener;

typedef struct swi_listeners {
    SWI_ARRAY(listener) all; ///< By serial. Destroyed ones are removed between deliveries.
    swi_map first;           ///< By subject.
    uint64_t serial;
    uint32_t destroyed; ///< How many in `all` are.
    uint32_t orphans;   ///< How many have a `last_step`.
} swi_listeners;

static void link_listener(swi_listeners *table, uint32_t index)
{
    listener *all = table->all.items;
    uint32_t first = swi_map_get(&table->first, all[index].subject);
    all[index].next = SWI_NONE;
    if (first == SWI_NONE) {
        swi_map_put(&table->first, all[index].subject, index);
        first = index;
    } else {
        all[all[first].last].next = index;
    }
    all[first].last = index;
}

// Stay events are made only for those who listen, so the step must know who does.
static void publish_stays(sw_world *world, uint64_t subject)
{
    const swi_listeners *table = world->owner.listeners;
    uint32_t stays = 0;
    for (uint32_t i = swi_map_get(&table->first, subject); i != SWI_NONE;
         i = table->all.items[i].next) {
        stays |= table->all.items[i].kinds & STAY_KINDS;
    }
    if (subject == WHOLE_WORLD) {
        world->owner.listened_stays = stays;
    } else if (stays) {
        swi_map_put(&world->owner.body_stays, subject, stays);
    } else {
        swi_map_remove(&world->owner.body_stays, subject);
    }
}

static void retire(sw_world *world, listener *gone)
{
    bool had_stays = gone->kinds & STAY_KINDS;
    gone->kinds = 0;
    world->owner.listeners->destroyed++;
    world->owner.listeners->orphans -= gone->last_step != 0;
    if (had_stays) {
        publish_stays(world, gone->subject);
    }
}

static void compact(sw_world *world)
{
    swi_listeners *table = world->owner.listeners;
    if (world->owner.phase != SWI_IDLE || table->destroyed <= table->all.count / 2) {
        return;
    }
    uint32_t had = table->all.count;
    for (uint32_t i = 0; i < had; i++) {
        swi_map_remove(&table->first, table->all.items[i].subject);
    }
    table->all.count = table->destroyed = 0;
    for (uint32_t i = 0; i < had; i++) {
        if (table->all.items[i].kinds) {
            table->all.items[table->all.count] = table->all.items[i];
            link_listener(table, table->all.count++);
        }
    }
}

static sw_result add(sw_world *world, uint64_t subject, uint32_t kinds, sw_listener_fn *call,
                     void *context, sw_listener_id *out)
{
    const sw_allocator *heap = SWI_HEAP(world);
    SWI_TRY(swi_check_flags("kinds", kinds, SW_EVENT_CHANGES | STAY_KINDS));
    if (!call || !kinds) {
        return sw_fail(SW_ERR_INVALID,
                       "%s; a listener needs a function and at least one SW_EVENT_ kind",
                       call ? "kinds is 0" : "listener is NULL");
    }
    if (!world->owner.listeners) {
        world->owner.listeners = swi_allocate(heap, sizeof(swi_listeners));
    }
    swi_listeners *table = world->owner.listeners;
    if (!table) {
        return SW_ERR_MEMORY;
    }
    SWI_TRY(SWI_RESERVE_MORE(heap, table->all, 1));
    SWI_TRY(swi_map_reserve(heap, &table->first, (size_t)table->first.count + 1));
    SWI_TRY(
        swi_map_reserve(heap, &world->owner.body_stays, (size_t)world->owner.body_stays.count + 1));
    table->all.items[table->all.count] = (listener){.serial = ++table->serial,
                                                    .subject = subject,
                                                    .call = call,
                                                    .context = context,
                                                    .kinds = kinds};
    link_listener(table, table->all.count++);
    if (kinds & STAY_KINDS) {
        publish_stays(world, subject);
    }
    if (out) {
        out->bits = world->owner.tag | table->serial;
    }
    return SW_OK;
}

sw_result sw_world_listen(sw_world *world, uint32_t kinds, sw_listener_fn *listener, void *context,
                          sw_listener_id *out)
{
    SWI_CLEAR(out);
    SWI_TRY(swi_check_world(world));
    return add(world, WHOLE_WORLD, kinds, listener, context, out);
}

sw_result sw_body_listen(sw_world *world, sw_body_id body, uint32_t kinds, sw_listener_fn *listener,
                         void *context, sw_listener_id *out)
{
    uint32_t index;
    SWI_CLEAR(out);
    SWI_TRY(swi_check_world(world));
    SWI_TRY(swi_find_body(world, body, &index));
    return add(world, SW_PORTABLE(body), kinds, listener, context, out);
}

sw_result sw_world_set_pre_solve(sw_world *world, sw_pre_solve_fn *callback, void *context)
{
    SWI_TRY(swi_check_world(world));
    if (callback) {
        SWI_TRY(swi_require(world, SW_CAP_ONE_WAY, "a pre-solve callback"));
    }
    world->owner.pre_solve = callback;
    world->owner.pre_solve_context = context;
    return SW_OK;
}

static listener *find(const swi_listeners *table, uint64_t serial)
{
    uint32_t low = 0, high = table ? table->all.count : 0;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        listener *candidate = &table->all.items[middle];
        if (candidate->serial == serial) {
            return candidate->kinds ? candidate : NULL;
        }
        if (candidate->serial < serial) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

sw_result sw_listener_destroy(sw_world *world, sw_listener_id id)
{
    SWI_TRY(swi_check_world(world));
    listener *found = find(world->owner.listeners, id.bits ^ world->owner.tag);
    if (!found) {
        return sw_fail(SW_ERR_HANDLE,
                       "the listener handle 0x%" PRIx64
                       " names none in this world; destroy a listener once, and before its body",
                       id.bits);
    }
    retire(world, found);
    compact(world);
    return SW_OK;
}

void swi_listeners_orphan(sw_world *world, sw_body_id body)
{
    swi_listeners *table = world->owner.listeners;
    for (uint32_t i = table ? swi_map_get(&table->first, SW_PORTABLE(body)) : SWI_NONE;
         i != SWI_NONE; i = table->all.items[i].next) {
        if (table->all.items[i].kinds) {
            table->orphans += table->all.items[i].last_step == 0;
            table->all.items[i].last_step = world->step + 1;
        }
    }
}

// Listeners from `newest` on were made during this delivery, and wait for the next.
static void call_each(sw_world *world, uint64_t subject, const sw_event *event, uint32_t newest)
{
    const swi_listeners *table = world->owner.listeners;
    for (uint32_t i = swi_map_get(&table->first, subject); i < newest;
         i = table->all.items[i].next) {
        if (table->all.items[i].kinds & event->kind) {
            table->all.items[i].call(table->all.items[i].context, world, event);
        }
    }
}

// A body's listener always sees that body as B.
static void deliver(sw_world *world, const sw_event *event, uint32_t newest)
{
    call_each(world, WHOLE_WORLD, event, newest);
    uint64_t a = SW_PORTABLE(event->body_a), b = SW_PORTABLE(event->body_b);
    if (a && swi_map_get(&world->owner.listeners->first, a) != SWI_NONE) {
        sw_event seen = *event;
        if (b) {
            swi_event_swap(&seen);
        }
        call_each(world, a, &seen, newest);
    }
    if (b) {
        call_each(world, b, event, newest);
    }
}

// Destroys the listeners that have had their body's last events, unless a restore brought it back.
static void end_orphans(sw_world *world)
{
    swi_listeners *table = world->owner.listeners;
    for (uint32_t i = 0; table->orphans > 0 && i < table->all.count; i++) {
        listener *orphan = &table->all.items[i];
        if (!orphan->kinds || !orphan->last_step) {
            continue;
        }
        if (swi_body_index(world, (sw_body_id){orphan->subject}) != SWI_NONE) {
            orphan->last_step = 0;
            table->orphans--;
        } else if (world->step >= orphan->last_step) {
            retire(world, orphan);
        }
    }
}

void swi_listeners_deliver(sw_world *world)
{
    const swi_listeners *table = world->owner.listeners;
    if (!table || table->all.count == 0) {
        return;
    }
    uint32_t newest = table->all.count;
    world->owner.phase = SWI_LISTENING;
    for (uint32_t i = 0; i < world->events.count; i++) {
        deliver(world, &world->events.items[i], newest);
    }
    world->owner.phase = SWI_IDLE;
    end_orphans(world);
    compact(world);
}

void swi_listeners_free(sw_world *world)
{
    const sw_allocator *heap = SWI_HEAP(world);
    swi_listeners *table = world->owner.listeners;
    swi_map_free(heap, &world->owner.body_stays);
    if (table) {
        SWI_FREE(heap, table->all);
        swi_map_free(heap, &table->first);
        swi_release(heap, table, sizeof *table);
    }
}
