#include "run_log.h"

#include <stdlib.h>
#include <string.h>

/// Sets a recording's joints apart from its bodies, whose handles may be the same.
#define JOINT_MARK (UINT64_C(1) << 62)

void run_log_open(run_log *log, session *run, bool traces)
{
    *log = (run_log){.run = run, .traces = traces, .hash = 1};
    sw_span entities = sw_scene_entities(run->instance);
    for (uint32_t i = 0; i < entities.count; i++) {
        const sw_scene_entity *it = SW_AT(sw_scene_entity, entities, i);
        number_id(&log->numbers, it->entity.bits);
        APPEND(log->subjects, (subject){.id = it->entity.bits,
                                        .name = copy_text(it->name),
                                        .is_listed = it->named && it->kind == SW_SCENE_BODY});
    }
}

void run_log_close(run_log *log)
{
    for (size_t i = 0; i < log->subjects.count; i++) {
        free(log->subjects.items[i].name);
        FREE(log->subjects.items[i].trace);
    }
    FREE(log->subjects);
    FREE(log->events);
    swi_map_free(command_heap(), &log->numbers);
}

/// A recording has no names, so its bodies and joints are called by their portable handles.
static size_t recorded_subject(run_log *log, uint64_t handle, bool is_joint)
{
    if (handle == 0) {
        return SWI_NONE;
    }
    size_t number = number_id(&log->numbers, is_joint ? handle | JOINT_MARK : handle);
    if (number == log->subjects.count) {
        char name[32];
        snprintf(name, sizeof name, "%s-%llx", is_joint ? "joint" : "body",
                 (unsigned long long)handle);
        APPEND(log->subjects,
               (subject){.id = handle, .name = copy_text(name), .is_listed = !is_joint});
    }
    return number;
}

void run_log_finish(run_log *log)
{
    if (log->run->ecs) {
        return;
    }
    body_list bodies = {0};
    FILL(bodies, sw_world_list_bodies, log->run->world);
    for (size_t i = 0; i < bodies.count; i++) {
        recorded_subject(log, SW_PORTABLE(bodies.items[i]), false);
    }
    FREE(bodies);
}

static void log_recorded_events(run_log *log)
{
    sw_span events = sw_world_events(log->run->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_event *it = SW_AT(sw_event, events, i);
        bool is_joint = it->kind == SW_EVENT_JOINT_BROKEN;
        size_t a = recorded_subject(
            log, is_joint ? SW_PORTABLE(it->joint) : SW_PORTABLE(it->body_a), is_joint);
        size_t b = recorded_subject(log, is_joint ? 0 : SW_PORTABLE(it->body_b), false);
        APPEND(log->events,
               (logged_event){log->steps, it->kind, a, b, it->point, it->normal, it->speed,
                              it->fraction, it->cell, it->flags & SW_EVENT_HAS_CELL});
    }
}

static void log_scene_events(run_log *log)
{
    sw_span events = sw_physics_events(log->run->ecs);
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_entity_event *it = SW_AT(sw_entity_event, events, i);
        size_t a = swi_map_get(&log->numbers, it->a.bits);
        size_t b = swi_map_get(&log->numbers, it->kind == SW_EVENT_JOINT_BROKEN ? 0 : it->b.bits);
        APPEND(log->events,
               (logged_event){log->steps, it->kind, a, b, it->point, it->normal, it->speed,
                              it->fraction, it->cell, it->flags & SW_EVENT_HAS_CELL});
    }
}

bool run_log_sample(const run_log *log, const subject *body, body_sample *out)
{
    sw_ecs *ecs = log->run->ecs;
    const sw_world *world = log->run->world;
    sw_entity entity = {body->id};
    sw_body_id handle = {body->id};
    sw_body_state state;
    if (ecs && (!sw_ecs_exists(ecs, entity) || sw_physics_body(ecs, entity, &handle) != SW_OK)) {
        return false;
    }
    if (sw_body_get_state(world, handle, &state, sizeof state) != SW_OK) {
        return false;
    }
    *out = (body_sample){.position = state.pose.position,
                         .velocity = state.velocity,
                         .angle = state.angle,
                         .angular_velocity = state.angular_velocity,
                         .awake = state.awake,
                         .is_character = sw_character_exists(world, handle)};
    sw_character_state character;
    if (out->is_character &&
        sw_character_get_state(world, handle, &character, sizeof character) == SW_OK) {
        out->grounded = character.flags & SW_CHARACTER_GROUNDED;
    }
    return true;
}

static void extend_traces(run_log *log)
{
    for (size_t i = 0; i < log->subjects.count; i++) {
        subject *body = &log->subjects.items[i];
        body_sample sample;
        if (body->is_listed && run_log_sample(log, body, &sample)) {
            body->first_step = body->trace.count ? body->first_step : log->steps;
            APPEND(body->trace, sample);
        }
    }
}

uint64_t mix_hash(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return hash ^ hash >> 32;
}

static uint64_t mix_vec2(uint64_t hash, sw_vec2 value)
{
    uint32_t bits[2];
    memcpy(bits, &value, sizeof bits);
    return mix_hash(hash, (uint64_t)bits[0] << 32 | bits[1]);
}

uint64_t hash_events(uint64_t hash, const sw_world *world)
{
    sw_span events = sw_world_events(world);
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_event *it = SW_AT(sw_event, events, i);
        hash = mix_hash(hash, it->kind);
        hash = mix_hash(hash, SW_PORTABLE(it->body_a));
        hash = mix_hash(hash, SW_PORTABLE(it->body_b));
        hash = mix_hash(hash, SW_PORTABLE(it->joint));
        hash = mix_vec2(hash, it->point);
        hash = mix_vec2(hash, it->normal);
        hash = mix_vec2(hash, sw_v2(it->speed, it->impulse));
    }
    return hash;
}

void run_log_step(run_log *log)
{
    log->steps++;
    const sw_world *world = log->run->world;
    log->hash = hash_events(mix_hash(log->hash, sw_world_checksum(world)), world);
    if (log->run->ecs) {
        log_scene_events(log);
    } else {
        log_recorded_events(log);
    }
    if (log->traces) {
        run_log_finish(log);
        extend_traces(log);
    }
}

const char *event_name(uint32_t kind)
{
    static const char *const names[] = {
        "collisionEnter", "collisionStay", "collisionExit", "triggerEnter",
        "triggerStay",    "triggerExit",   "hit",           "sleep",
        "wake",           "jointBroken",   "outOfBounds",   "veto",
    };
    for (size_t bit = 0; bit < SWI_LENGTH(names); bit++) {
        if (kind == 1U << bit) {
            return names[bit];
        }
    }
    return kind == SW_EVENT_AREA_ENTER  ? "areaEnter"
           : kind == SW_EVENT_AREA_EXIT ? "areaExit"
                                        : NULL;
}
