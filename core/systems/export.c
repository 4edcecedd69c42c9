// From the world to components: the bodies that moved, the events, and the contact lists.
#include "systems/physics.h"

#include <string.h>

// The watches that Swivel's own write to a component marks: the game's, and that of the trigger
// areas. The import's are left out, or it would take the write for the game's.
static uint64_t watches_to_mark(const swi_physics *physics, sw_component component)
{
    const sw_ecs *ecs = physics->ecs;
    uint64_t watches = ecs->game_watches;
    if (swi_column_of(ecs, SW_TRIGGER_AREA)->present.count &&
        swi_column_of(ecs, SW_ACTIVATOR)->present.count) {
        watches |= swi_bit(physics->first_watch + SWI_WATCH_AREAS);
    }
    return watches & ecs->types.items[component].watches;
}

static void store_pose(swi_physics *physics, uint32_t slot, sw_pose pose, float angle)
{
    swi_body_link *link = swi_link_of(physics, slot);
    sw_transform *stored = &link->transform;
    sw_transform *transform = swi_ecs_value(physics->ecs, slot, SW_TRANSFORM);
    if (transform) {
        bool marked = swi_bits_has(swi_marks_of(physics, SWI_WATCH_POSES), slot);
        if (!marked || swg_equal(transform->position, stored->position)) {
            transform->position = pose.position;
        }
        if (!marked || transform->angle == stored->angle) {
            transform->angle = angle;
        }
        swi_mark_watches(physics->ecs, slot, watches_to_mark(physics, SW_TRANSFORM));
    }
    link->rotation = pose.rotation;
    stored->position = pose.position;
    stored->angle = angle;
}

static void store_velocity(swi_physics *physics, uint32_t slot, sw_velocity value)
{
    sw_velocity *stored = &swi_link_of(physics, slot)->velocity;
    sw_velocity *velocity = swi_ecs_value(physics->ecs, slot, SW_VELOCITY);
    if (velocity) {
        if (swg_equal(velocity->linear, stored->linear)) {
            velocity->linear = value.linear;
        }
        if (velocity->angular == stored->angular) {
            velocity->angular = value.angular;
        }
        swi_mark_watches(physics->ecs, slot, watches_to_mark(physics, SW_VELOCITY));
    }
    *stored = value;
}

sw_result swi_fetch_pose(swi_physics *physics, uint32_t slot)
{
    sw_body_state state;
    SWI_TRY(
        sw_body_get_state(physics->world, swi_link_of(physics, slot)->body, &state, sizeof state));
    store_pose(physics, slot, state.pose, state.angle);
    return SW_OK;
}

sw_result swi_fetch_velocity(swi_physics *physics, uint32_t slot)
{
    sw_body_state state;
    SWI_TRY(
        sw_body_get_state(physics->world, swi_link_of(physics, slot)->body, &state, sizeof state));
    store_velocity(physics, slot, (sw_velocity){state.velocity, state.angular_velocity});
    return SW_OK;
}

void swi_end_move(swi_physics *physics, uint32_t slot)
{
    const swi_body_link *link = swi_link_of(physics, slot);
    const sw_velocity *velocity = swi_ecs_value(physics->ecs, slot, SW_VELOCITY);
    if (link && velocity &&
        (!swg_equal(velocity->linear, link->velocity.linear) ||
         velocity->angular != link->velocity.angular)) {
        swi_bits_add(swi_marks_of(physics, SWI_WATCH_VELOCITIES), slot);
    }
    swi_ecs_remove(physics->ecs, slot, SWI_PENDING_MOVE);
}

// ---- Motion ----

static inline bool has_turned(const sw_moved_body *moved, const swi_body_link *link)
{
    uint64_t before, after;
    memcpy(&before, &link->rotation, sizeof before);
    memcpy(&after, &moved->pose.rotation, sizeof after);
    return before != after;
}

static void store_one(swi_physics *physics, const sw_moved_body *moved)
{
    swi_body_link *link = swi_link_to(physics, moved->body, moved->user_data);
    if (link) {
        uint32_t slot = (uint32_t)moved->user_data;
        link->flags &= ~(uint32_t)SWI_LINK_TELEPORTED;
        float angle =
            has_turned(moved, link) ? swg_angle(moved->pose.rotation) : link->transform.angle;
        store_pose(physics, slot, moved->pose, angle);
        store_velocity(physics, slot, (sw_velocity){moved->velocity, moved->angular_velocity});
    }
}

/// The components of 64 neighbouring slots.
typedef struct page {
    uint64_t plain; ///< The slots that have all three, and no write that waits for the import.
    swi_body_link *links;
    sw_transform *transforms;
    sw_velocity *velocities;
} page;

static inline page open_page(const swi_physics *physics, uint32_t index)
{
    const swi_column *links = swi_column_of(physics->ecs, SWI_BODY_LINK);
    const swi_column *transforms = swi_column_of(physics->ecs, SW_TRANSFORM);
    const swi_column *velocities = swi_column_of(physics->ecs, SW_VELOCITY);
    page page = {.plain = swi_bits_word(&links->present, index) &
                          swi_bits_word(&transforms->present, index) &
                          swi_bits_word(&velocities->present, index) &
                          ~swi_bits_word(swi_marks_of(physics, SWI_WATCH_POSES), index) &
                          ~swi_bits_word(swi_marks_of(physics, SWI_WATCH_VELOCITIES), index)};
    if (page.plain) {
        page.links = (swi_body_link *)links->pages.items[index];
        page.transforms = (sw_transform *)transforms->pages.items[index];
        page.velocities = (sw_velocity *)velocities->pages.items[index];
    }
    return page;
}

// The hot loop of the ECS. Bodies tend to come in the order in which they were made, so it looks a
// page up once for each run of them.
static void store_moved(swi_physics *physics, sw_span bodies)
{
    uint32_t open = SWI_NONE;
    page page = {0};
    for (uint32_t i = 0; i < bodies.count; i++) {
        const sw_moved_body *moved = SW_AT(sw_moved_body, bodies, i);
        uint32_t slot = (uint32_t)moved->user_data, at = slot % SWI_PAGE;
        if (slot / SWI_PAGE != open) {
            open = slot / SWI_PAGE;
            page = open_page(physics, open);
        }
        swi_body_link *link = page.plain >> at & 1 ? &page.links[at] : NULL;
        if (!link || link->body.bits != SW_PORTABLE(moved->body) ||
            (link->flags & SWI_LINK_TELEPORTED)) {
            store_one(physics, moved);
            continue;
        }
        sw_vec2 position = moved->pose.position;
        sw_velocity velocity = {moved->velocity, moved->angular_velocity};
        link->transform.position = page.transforms[at].position = position;
        link->velocity.linear = page.velocities[at].linear = velocity.linear;
        link->velocity.angular = page.velocities[at].angular = velocity.angular;
        if (has_turned(moved, link)) {
            link->rotation = moved->pose.rotation;
            link->transform.angle = page.transforms[at].angle = swg_angle(link->rotation);
        }
    }
}

static void announce_moved(swi_physics *physics, sw_span bodies)
{
    uint64_t watches =
        watches_to_mark(physics, SW_TRANSFORM) | watches_to_mark(physics, SW_VELOCITY);
    for (uint32_t i = 0; watches && i < bodies.count; i++) {
        const sw_moved_body *moved = SW_AT(sw_moved_body, bodies, i);
        if (swi_link_to(physics, moved->body, moved->user_data)) {
            swi_mark_watches(physics->ecs, (uint32_t)moved->user_data, watches);
        }
    }
}

// The world has disabled these bodies. Their entities are disabled at once, since the next import
// would otherwise enable the bodies again.
static void disable_out_of_bounds(swi_physics *physics, sw_span events)
{
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_event *event = SW_AT(sw_event, events, i);
        if (event->kind == SW_EVENT_OUT_OF_BOUNDS &&
            swi_link_to(physics, event->body_a, event->body_data_a)) {
            swi_fetch_pose(physics, (uint32_t)event->body_data_a);
            sw_ecs_set_enabled(physics->ecs, sw_entity_from(event->body_data_a), false);
        }
    }
}

void swi_export_motion(swi_physics *physics)
{
    if (physics->unexported) {
        physics->unexported = false;
        swi_float_mode mode = swi_float_mode_enter();
        SWI_EACH_BIT (&swi_column_of(physics->ecs, SWI_PENDING_MOVE)->present, slot) {
            swi_end_move(physics, slot);
        }
        store_moved(physics, sw_world_moved_bodies(physics->world));
        announce_moved(physics, sw_world_moved_bodies(physics->world));
        disable_out_of_bounds(physics, sw_world_events(physics->world));
        swi_float_mode_leave(mode);
    }
}

// ---- Events and contacts ----

static sw_entity_event translate(const sw_event *event)
{
    bool of_joint = event->kind == SW_EVENT_JOINT_BROKEN;
    return (sw_entity_event){
        .kind = event->kind,
        .flags = event->flags,
        .a = sw_entity_from(of_joint ? event->joint_data : event->body_data_a),
        .b = sw_entity_from(of_joint ? 0 : event->body_data_b),
        .shape_data_a = event->shape_data_a,
        .shape_data_b = event->shape_data_b,
        .point = event->point,
        .normal = event->normal,
        .relative_velocity = event->relative_velocity,
        .depth = event->depth,
        .impulse = event->impulse,
        .speed = event->speed,
        .cell = event->cell,
        .fraction = event->fraction,
    };
}

static sw_result store_events(sw_ecs *ecs, uint32_t slot, sw_component component, sw_span events)
{
    swi_list *list;
    SWI_TRY(swi_reserve_list(ecs, slot, component, events.count, &list));
    for (uint32_t i = 0; i < events.count; i++) {
        ((sw_entity_event *)list->values.items)[i] = translate(SW_AT(sw_event, events, i));
    }
    if (events.count || list->values.count) {
        swi_mark_changed(ecs, slot, component);
    }
    list->values.count = events.count;
    return SW_OK;
}

static void remove_broken_joints(swi_physics *physics, sw_span events)
{
    sw_ecs *ecs = physics->ecs;
    for (uint32_t i = 0; swi_column_of(ecs, SWI_JOINT_LINK)->present.count && i < events.count;
         i++) {
        const sw_event *event = SW_AT(sw_event, events, i);
        uint32_t slot = (uint32_t)event->joint_data;
        const swi_joint_link *link = swi_ecs_value(ecs, slot, SWI_JOINT_LINK);
        if (event->kind == SW_EVENT_JOINT_BROKEN && link &&
            link->joint.bits == SW_PORTABLE(event->joint)) {
            swi_ecs_remove(ecs, slot, SWI_JOINT_LINK);
            swi_ecs_remove(ecs, slot, SW_JOINT);
        }
    }
}

static sw_result store_contacts(swi_physics *physics, uint32_t slot)
{
    const swi_body_link *link = swi_link_of(physics, slot);
    uint32_t count = 0;
    if (link && sw_body_exists(physics->world, link->body)) {
        uint32_t room;
        do {
            SWI_TRY(SWI_RESERVE(&physics->ecs->heap, physics->contacts, count));
            room = physics->contacts.capacity;
            SWI_TRY(sw_body_list_contacts(physics->world, link->body,
                                          SW_BUFFER(physics->contacts.items, room), &count));
        } while (count > room);
    }
    return store_events(physics->ecs, slot, SW_CONTACTS, SW_SPAN(physics->contacts.items, count));
}

sw_result swi_export(void *context, sw_ecs *ecs)
{
    swi_physics *physics = context;
    swi_export_motion(physics);
    sw_span events = sw_world_events(physics->world);
    SWI_TRY(store_events(ecs, 0, SWI_EVENTS, events));
    remove_broken_joints(physics, events);
    SWI_EACH_BIT (&swi_column_of(ecs, SW_CONTACTS)->present, slot) {
        SWI_TRY(store_contacts(physics, slot));
    }
    return swi_update_areas(physics);
}
