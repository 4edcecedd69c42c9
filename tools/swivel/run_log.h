// What `swivel run` sees of a session, and how it prints that.
#ifndef TOOL_RUN_LOG_H
#define TOOL_RUN_LOG_H

#include "lists.h"
#include "session.h"

typedef struct body_sample {
    sw_vec2 position, velocity;
    float angle, angular_velocity;
    bool awake, is_character, grounded;
} body_sample;

/// Anything that an event or a hit can name.
typedef struct subject {
    uint64_t id; ///< A scene's entity, or a recording's portable handle.
    char *name;
    bool is_listed;      ///< A named body, or any body of a recording.
    uint32_t first_step; ///< Of its trace.
    SWI_ARRAY(body_sample) trace;
} subject;

typedef struct logged_event {
    uint32_t step, kind;
    size_t a, b; ///< Indices of subjects, or SWI_NONE.
    sw_vec2 point, normal;
    float speed, fraction;
    sw_cell cell;
    bool has_cell;
} logged_event;

typedef struct run_log {
    session *run;
    bool traces;
    uint32_t steps;
    uint64_t hash;
    swi_map numbers; ///< From a subject's id to its index.
    SWI_ARRAY(subject) subjects;
    SWI_ARRAY(logged_event) events;
} run_log;

void run_log_open(run_log *log, session *run, bool traces);
void run_log_close(run_log *log);

/// Logs the step that was just made.
void run_log_step(run_log *log);

/// Adds the bodies that a recording has at this point to the subjects.
void run_log_finish(run_log *log);

/// False if the body is gone.
bool run_log_sample(const run_log *log, const subject *body, body_sample *out);

/// Mixes `value` into the running hash that the command prints. Users compare those between
/// releases, so the formula is fixed.
uint64_t mix_hash(uint64_t hash, uint64_t value);

/// Mixes the last step's events into `hash`.
uint64_t hash_events(uint64_t hash, const sw_world *world);

/// As in the output, such as "collisionEnter".
const char *event_name(uint32_t kind);

void run_log_write_json(const run_log *log, FILE *file);
void run_log_print(const run_log *log, const char *title, FILE *file);

#endif
