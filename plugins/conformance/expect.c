// Reading and judging what a scene did. Only a failure calls Check, whose assertions cost a system
// call each.
#include "scene.h"

#include "base/map.h"
#include "base/stream.h"

#include <check.h>
#include <stdio.h>
#include <string.h>

enum {
    ENTERS = SW_EVENT_COLLISION_ENTER | SW_EVENT_TRIGGER_ENTER,
    EXITS = SW_EVENT_COLLISION_EXIT | SW_EVENT_TRIGGER_EXIT,
    TRIGGERS = SW_EVENT_TRIGGER_ENTER | SW_EVENT_TRIGGER_STAY | SW_EVENT_TRIGGER_EXIT,
    STAYS = SW_EVENT_COLLISION_STAY | SW_EVENT_TRIGGER_STAY,
};

void must_succeed(sw_result result, const char *call)
{
    if (result != SW_OK) {
        ck_abort_msg("%.*s: wanted success, got \"%s\"", (int)strcspn(call, "("), call,
                     sw_last_error());
    }
}

void expect(const scene *s, bool holds, const char *wanted)
{
    if (!holds) {
        ck_abort_msg("after step %d: wanted %s, and did not get it", s->step, wanted);
    }
}

void expect_near(const scene *s, const char *what, float got, float wanted, float within)
{
    if (!(fabsf(got - wanted) <= within)) {
        ck_abort_msg("after step %d, %s: wanted %g within %.3g, got %g", s->step, what,
                     (double)wanted, (double)within, (double)got);
    }
}

void expect_between(const scene *s, const char *what, float got, float low, float high)
{
    if (!(got >= low && got <= high)) {
        ck_abort_msg("after step %d, %s: wanted %g to %g, got %g", s->step, what, (double)low,
                     (double)high, (double)got);
    }
}

void expect_vec(const scene *s, const char *what, sw_vec2 got, float x, float y, float within)
{
    if (!(hypotf(got.x - x, got.y - y) <= within)) {
        ck_abort_msg("after step %d, %s: wanted (%g, %g) within %.3g, got (%g, %g)", s->step, what,
                     (double)x, (double)y, (double)within, (double)got.x, (double)got.y);
    }
}

void expect_count(const scene *s, const char *what, long got, long wanted)
{
    if (got != wanted) {
        ck_abort_msg("after step %d, %s: wanted %ld, got %ld", s->step, what, wanted, got);
    }
}

sw_body_state state(scene *s, sw_body_id body)
{
    sw_body_state found;
    MUST(sw_body_get_state(s->world, body, &found, sizeof found));
    return found;
}

sw_vec2 position(scene *s, sw_body_id body)
{
    return state(s, body).pose.position;
}

sw_vec2 velocity(scene *s, sw_body_id body)
{
    return state(s, body).velocity;
}

void expect_at(scene *s, sw_body_id body, float x, float y, float within)
{
    expect_vec(s, "position", position(s, body), x, y, within);
}

void expect_velocity(scene *s, sw_body_id body, float x, float y, float within)
{
    expect_vec(s, "velocity", velocity(s, body), x, y, within);
}

void expect_awake(scene *s, sw_body_id body, bool awake)
{
    expect(s, state(s, body).awake == awake, awake ? "the body awake" : "the body asleep");
}

static const char *kind_name(uint32_t kind)
{
    static const char *const names[] = {
        "collision enter",
        "collision stay",
        "collision exit",
        "trigger enter",
        "trigger stay",
        "trigger exit",
        "hit",
        "sleep",
        "wake",
        "joint broken",
        "out of bounds",
    };
    for (size_t bit = 0; bit < SWI_LENGTH(names); bit++) {
        if (kind == 1U << bit) {
            return names[bit];
        }
    }
    return "such";
}

static bool matches_body(sw_body_id body, sw_body_id pattern)
{
    return !pattern.bits || SW_PORTABLE(body) == SW_PORTABLE(pattern);
}

static bool matches(const sw_event *event, uint32_t kinds, sw_body_id a, sw_body_id b)
{
    return (event->kind & kinds) &&
           ((matches_body(event->body_a, a) && matches_body(event->body_b, b)) ||
            (matches_body(event->body_a, b) && matches_body(event->body_b, a)));
}

int count_events(const scene *s, uint32_t kinds, sw_body_id a, sw_body_id b)
{
    int count = 0;
    for (size_t i = 0; i < s->log.count; i++) {
        count += matches(&s->log.items[i].event, kinds, a, b);
    }
    return count;
}

void expect_events(const scene *s, uint32_t kind, sw_body_id a, sw_body_id b, int wanted)
{
    char what[64];
    (void)snprintf(what, sizeof what, "%s events", kind_name(kind));
    expect_count(s, what, count_events(s, kind, a, b), wanted);
}

static sw_event with_sides_swapped(sw_event event)
{
    sw_event other = event;
    other.body_a = event.body_b;
    other.body_b = event.body_a;
    other.shape_a = event.shape_b;
    other.shape_b = event.shape_a;
    other.body_data_a = event.body_data_b;
    other.body_data_b = event.body_data_a;
    other.normal = sw_v2(-event.normal.x, -event.normal.y);
    other.relative_velocity = sw_v2(-event.relative_velocity.x, -event.relative_velocity.y);
    return other;
}

logged_event only_event(const scene *s, uint32_t kind, sw_body_id a, sw_body_id b)
{
    expect_events(s, kind, a, b, 1);
    logged_event found = {0};
    for (size_t i = 0; i < s->log.count; i++) {
        if (matches(&s->log.items[i].event, kind, a, b)) {
            found = s->log.items[i];
        }
    }
    if (!matches_body(found.event.body_a, a)) {
        found.event = with_sides_swapped(found.event);
    }
    return found;
}

sw_event expect_event_in(const scene *s, uint32_t kind, sw_body_id a, sw_body_id b, int first,
                         int last)
{
    logged_event found = only_event(s, kind, a, b);
    if (found.step < first || found.step > last) {
        ck_abort_msg("the %s event: wanted it in steps %d to %d, got it in step %d",
                     kind_name(kind), first, last, found.step);
    }
    return found.event;
}

// A hash of what identifies the event's pair.
static uint64_t pair_key(sw_event event)
{
    bool trigger = event.kind & TRIGGERS;
    bool per_shape = (event.shape_data_a | event.shape_data_b) & SW_SHAPE_PAIR_EVENTS;
    if (!trigger && SW_PORTABLE(event.body_a) > SW_PORTABLE(event.body_b)) {
        event = with_sides_swapped(event);
    }
    const uint64_t pair[] = {trigger, SW_PORTABLE(event.body_a), SW_PORTABLE(event.body_b),
                             trigger || per_shape ? SW_PORTABLE(event.shape_a) : 0,
                             per_shape ? SW_PORTABLE(event.shape_b) : 0};
    return swi_hash(0, pair, sizeof pair);
}

size_t count_open_pairs(const scene *s)
{
    sw_allocator heap = swi_default_allocator();
    swi_map open_pairs = {0};
    for (uint32_t i = 0; i < s->log.count; i++) {
        const logged_event *logged = &s->log.items[i];
        uint32_t kind = logged->event.kind;
        uint64_t key = pair_key(logged->event);
        bool open = swi_map_get(&open_pairs, key) != SWI_NONE;
        if (kind & (open ? ENTERS : STAYS | EXITS)) {
            ck_abort_msg("in step %d: wanted enters and exits to alternate, got a %s for a pair "
                         "that %s",
                         logged->step, kind_name(kind), open ? "had entered" : "had not entered");
        }
        if (kind & ENTERS) {
            MUST(swi_map_reserve(&heap, &open_pairs, open_pairs.count + 1));
            swi_map_put(&open_pairs, key, i);
        } else if (kind & EXITS) {
            swi_map_remove(&open_pairs, key);
        }
    }
    size_t count = open_pairs.count;
    swi_map_free(&heap, &open_pairs);
    return count;
}
