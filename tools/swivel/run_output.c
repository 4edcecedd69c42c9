// The results of `swivel run`, as JSON and as text.
#include "run_log.h"

#include "base/stream.h"
#include "json_out.h"
#include "table.h"

#include <string.h>

enum {
    MAX_PRINTED_BODIES = 40,
    CONTACT_KINDS =
        SW_EVENT_COLLISION_ENTER | SW_EVENT_COLLISION_STAY | SW_EVENT_HIT | SW_EVENT_VETO,
};

typedef SWI_ARRAY(const char *) name_list;

static const char *name_of(const run_log *log, size_t number)
{
    return number == SWI_NONE ? NULL : log->subjects.items[number].name;
}

static const char *name_of_hit(const run_log *log, const sw_entity_hit *hit)
{
    return name_of(log, swi_map_get(&log->numbers, hit->entity.bits));
}

/// Each body once, however many of its shapes or cells were found.
static name_list overlapped_names(const run_log *log, sw_span hits)
{
    name_list names = {0};
    swi_map seen = {0};
    for (uint32_t i = 0; i < hits.count; i++) {
        const char *name = name_of_hit(log, SW_AT(sw_entity_hit, hits, i));
        if (name && number_id(&seen, swi_fingerprint(SWI_EMPTY_FINGERPRINT, name, strlen(name))) ==
                        names.count) {
            APPEND(names, name);
        }
    }
    swi_map_free(command_heap(), &seen);
    return names;
}

static void put_sample(json_out *out, const char *key, const body_sample *sample)
{
    put_open(out, key, '{');
    put_vec2(out, "position", sample->position);
    put_float(out, "angle", sample->angle);
    put_vec2(out, "velocity", sample->velocity);
    put_float(out, "angularVelocity", sample->angular_velocity);
    put_bool(out, "awake", sample->awake);
    if (sample->is_character) {
        put_bool(out, "grounded", sample->grounded);
    }
    put_close(out, '}');
}

static void put_bodies(json_out *out, const run_log *log)
{
    put_open(out, "bodies", '{');
    for (size_t i = 0; i < log->subjects.count; i++) {
        const subject *body = &log->subjects.items[i];
        body_sample sample;
        if (body->is_listed && run_log_sample(log, body, &sample)) {
            put_sample(out, body->name, &sample);
        }
    }
    put_close(out, '}');
}

static void put_event(json_out *out, const run_log *log, const logged_event *event)
{
    put_open(out, NULL, '{');
    put_integer(out, "step", event->step);
    put_text(out, "kind", event_name(event->kind));
    put_text(out, "a", name_of(log, event->a));
    if (event->b != SWI_NONE) {
        put_text(out, "b", name_of(log, event->b));
    }
    if (event->kind & CONTACT_KINDS) {
        put_vec2(out, "point", event->point);
        put_vec2(out, "normal", event->normal);
    }
    if (event->kind == SW_EVENT_TRIGGER_ENTER) {
        put_vec2(out, "point", event->point);
        put_float(out, "fraction", event->fraction);
    }
    if (event->kind & (SW_EVENT_HIT | SW_EVENT_VETO)) {
        put_float(out, "speed", event->speed);
    }
    if (event->has_cell) {
        put_cell(out, "cell", &event->cell);
    }
    put_close(out, '}');
}

static void put_hit(json_out *out, const run_log *log, const sw_entity_hit *hit)
{
    put_text(out, "body", name_of_hit(log, hit));
    put_float(out, "distance", hit->distance);
    put_vec2(out, "point", hit->point);
    put_vec2(out, "normal", hit->normal);
    if (hit->flags & SW_HIT_HAS_CELL) {
        put_cell(out, "cell", &hit->cell);
    }
}

static bool is_single(const sw_scene_answer *answer)
{
    return answer->kind == SW_SCENE_RAY || answer->kind == SW_SCENE_CAST;
}

static void put_answer(json_out *out, const run_log *log, const sw_scene_answer *answer)
{
    put_open(out, answer->name, '{');
    if (is_single(answer)) {
        put_bool(out, "hit", answer->hits.count > 0);
        if (answer->hits.count > 0) {
            put_hit(out, log, answer->hits.items);
        }
    } else {
        name_list names = overlapped_names(log, answer->hits);
        put_open(out, "bodies", '[');
        for (size_t i = 0; i < names.count; i++) {
            put_text(out, NULL, names.items[i]);
        }
        put_close(out, ']');
        FREE(names);
    }
    if (answer->kind == SW_SCENE_LIST) {
        put_open(out, "hits", '[');
        for (uint32_t i = 0; i < answer->hits.count; i++) {
            put_open(out, NULL, '{');
            put_hit(out, log, SW_AT(sw_entity_hit, answer->hits, i));
            put_close(out, '}');
        }
        put_close(out, ']');
    }
    put_close(out, '}');
}

static void put_queries(json_out *out, const run_log *log)
{
    sw_span answers = sw_scene_answers(log->run->instance);
    put_open(out, "queries", '{');
    for (uint32_t i = 0; i < answers.count; i++) {
        if (SW_AT(sw_scene_answer, answers, i)->step > 0) {
            put_answer(out, log, SW_AT(sw_scene_answer, answers, i));
        }
    }
    put_close(out, '}');
}

static void put_traces(json_out *out, const run_log *log)
{
    out->line_depth++;
    put_open(out, "trace", '{');
    for (size_t i = 0; i < log->subjects.count; i++) {
        const subject *body = &log->subjects.items[i];
        if (!body->is_listed) {
            continue;
        }
        put_open(out, body->name, '[');
        // A recording's bodies may come late, and entry N is always after step N + 1.
        for (uint32_t step = 1; step < body->first_step; step++) {
            put_text(out, NULL, NULL);
        }
        for (size_t k = 0; k < body->trace.count; k++) {
            put_sample(out, NULL, &body->trace.items[k]);
        }
        put_close(out, ']');
    }
    put_close(out, '}');
    out->line_depth--;
}

static void put_recording(json_out *out, const session_info *info)
{
    put_open(out, "recording", '{');
    put_text(out, "recordedOn", info->recorded_on);
    put_bool(out, "cutShort", info->cut_short);
    put_integer(out, "damagedAtByte", info->damaged_at);
    put_text(out, "revision",
             info->revision_order < 0   ? "older"
             : info->revision_order > 0 ? "newer"
                                        : "same");
    put_integer(out, "divergedAt", info->diverged_at);
    put_integer(out, "refusedCalls", info->refused);
    put_close(out, '}');
}

void run_log_write_json(const run_log *log, FILE *file)
{
    json_out out = {.file = file, .line_depth = 2};
    char hash[17];
    snprintf(hash, sizeof hash, "%016llx", (unsigned long long)log->hash);
    put_open(&out, NULL, '{');
    put_text(&out, "provider", sw_world_provider(log->run->world));
    put_integer(&out, "steps", log->steps);
    put_text(&out, "hash", hash);
    session_info info = session_describe(log->run);
    if (info.is_recording) {
        put_recording(&out, &info);
    }
    put_bodies(&out, log);
    put_open(&out, "events", '[');
    for (size_t i = 0; i < log->events.count; i++) {
        put_event(&out, log, &log->events.items[i]);
    }
    put_close(&out, ']');
    put_queries(&out, log);
    if (log->traces) {
        put_traces(&out, log);
    }
    put_close(&out, '}');
}

static void add_heading(table *rows, const char *first, const char *second)
{
    const char *const titles[] = {first, second, "x", "y", "angle", "vx", "vy", "spin", ""};
    for (size_t i = 0; i < SWI_LENGTH(titles); i++) {
        if (titles[i]) {
            table_add(rows, "%s", titles[i]);
        }
    }
    table_end_row(rows);
}

static void add_sample(table *rows, const body_sample *it)
{
    const float values[] = {it->position.x, it->position.y, it->angle,
                            it->velocity.x, it->velocity.y, it->angular_velocity};
    for (size_t i = 0; i < SWI_LENGTH(values); i++) {
        // What would print as -0.000 prints as 0.000.
        table_add(rows, "%.3f", values[i] > -0.0005f && values[i] <= 0 ? 0.0 : (double)values[i]);
    }
    table_add(rows, "%s", it->grounded ? "grounded" : it->awake ? "awake" : "");
    table_end_row(rows);
}

static void print_bodies(const run_log *log, FILE *file)
{
    table rows = {.alignment = "lrrrrrrl"};
    size_t count = 0;
    for (size_t i = 0; i < log->subjects.count; i++) {
        const subject *body = &log->subjects.items[i];
        body_sample sample;
        if (!body->is_listed || !run_log_sample(log, body, &sample) ||
            ++count > MAX_PRINTED_BODIES) {
            continue;
        }
        if (count == 1) {
            fputc('\n', file);
            add_heading(&rows, "body", NULL);
        }
        table_add(&rows, "%s", body->name);
        add_sample(&rows, &sample);
    }
    table_print(&rows, file);
    if (count > MAX_PRINTED_BODIES) {
        fprintf(file, "  and %zu more, which --json lists\n", count - MAX_PRINTED_BODIES);
    }
}

static void print_traces(const run_log *log, FILE *file)
{
    table rows = {.alignment = "lrrrrrrrl"};
    for (size_t i = 0; i < log->subjects.count; i++) {
        const subject *body = &log->subjects.items[i];
        for (size_t k = 0; k < body->trace.count; k++) {
            if (k == 0) {
                fputc('\n', file);
                add_heading(&rows, "body", "step");
            }
            table_add(&rows, "%s", body->name);
            table_add(&rows, "%zu", body->first_step + k);
            add_sample(&rows, &body->trace.items[k]);
        }
        table_print(&rows, file);
    }
}

static void print_event_counts(const run_log *log, FILE *file)
{
    char text[512] = "";
    for (uint32_t kind = 1; kind <= SW_EVENT_AREA_EXIT; kind <<= 1) {
        size_t count = 0;
        for (size_t i = 0; i < log->events.count; i++) {
            count += log->events.items[i].kind == kind;
        }
        if (count > 0) {
            append_text(text, sizeof text, "%s%zu %s", text[0] ? ", " : "", count,
                        event_name(kind));
        }
    }
    fputc('\n', file);
    print_wrapped(file, "  events: ", text[0] ? text : "none");
}

static void describe_answer(const run_log *log, const sw_scene_answer *answer, char *text,
                            size_t size)
{
    snprintf(text, size, "%s: %s", answer->name, answer->hits.count ? "" : "nothing");
    name_list names = overlapped_names(log, answer->hits);
    for (size_t i = 0; i < names.count; i++) {
        append_text(text, size, "%s%s", i ? ", " : "", names.items[i]);
    }
    FREE(names);
    if (is_single(answer) && answer->hits.count > 0) {
        const sw_entity_hit *hit = answer->hits.items;
        append_text(text, size, " at (%.3f, %.3f), %.3f away", (double)hit->point.x,
                    (double)hit->point.y, (double)hit->distance);
    }
}

void run_log_print(const run_log *log, const char *title, FILE *file)
{
    fprintf(file, "%s on %s: %u steps, hash %016llx\n", title, sw_world_provider(log->run->world),
            log->steps, (unsigned long long)log->hash);
    print_traces(log, file);
    print_bodies(log, file);
    print_event_counts(log, file);
    sw_span answers = sw_scene_answers(log->run->instance);
    for (uint32_t i = 0; i < answers.count; i++) {
        char text[2048];
        if (SW_AT(sw_scene_answer, answers, i)->step > 0) {
            describe_answer(log, SW_AT(sw_scene_answer, answers, i), text, sizeof text);
            print_wrapped(file, "  query ", text);
        }
    }
}
