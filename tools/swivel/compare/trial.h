// One run of one file on one provider, in a process of its own.
#ifndef TOOL_COMPARE_TRIAL_H
#define TOOL_COMPARE_TRIAL_H

#include "lists.h"
#include "session.h"

/// A trial either watches the world, to measure its quality, or times it. None does both, since
/// watching disturbs the caches.
typedef enum trial_kind {
    TRIAL_FIND, ///< Only loads the provider, or with none named all of them, to see whether that is
                ///< safe.
    TRIAL_OPEN, ///< Only loads the file.
    TRIAL_TIME,
    TRIAL_WATCH,
    TRIAL_NUDGED, ///< As watched, but every awake dynamic body is moved NUDGE_METERS after the
                  ///< first step.
} trial_kind;

#define NUDGE_METERS 1e-4

typedef struct trial_def {
    trial_kind kind;
    session_def session;
    uint32_t steps; ///< 0 is as in the file.
    bool wall_clock;
    size_t playback_bytes; ///< 0 for none.
    uint32_t time_limit;   ///< Seconds, for loading and for each step.
} trial_def;

typedef enum ending {
    ENDED_WELL,
    ENDED_SKIPPED, ///< The provider lacks a capability.
    ENDED_REFUSED, ///< The library returned another error.
    ENDED_CRASHED,
    ENDED_HUNG,
} ending;

/// NaN where the scene has nothing to measure.
typedef struct quality {
    double depth_mm, final_depth_mm, jitter_mm_s, joint_error_mm, tunnelled;
} quality;

enum {
    EVENT_KIND_COUNT = 12
};

/// Plain data, since it crosses a pipe.
typedef struct trial_facts {
    ending ending;
    sw_result result;
    char message[1024];
    char provider[512], about[512], recorded_on[64], emulated[256];
    sw_settings settings;
    float dt;
    bool is_recording, cut_short;
    bool waited; ///< The stepping thread slept in most steps, which CPU time does not show.
    uint32_t steps, refused_calls;
    uint32_t damaged_at, whole_steps; ///< Of a recording that is cut short.
    int32_t revision_order;
    uint32_t bodies, joints; ///< The most at any step.
    uint32_t sample_period;  ///< Steps between samples of positions.
    uint64_t hash;
    uint64_t events[EVENT_KIND_COUNT];
    double heap_bytes;
    quality quality;
} trial_facts;

typedef enum step_part {
    WHOLE_STEP,
    PROVIDER_PART,
    CORE_PART, ///< The rest.
    STEP_PARTS
} step_part;

typedef struct step_time {
    float ms[STEP_PARTS];
} step_time;

/// A sample lists some of the moving bodies, and ends with one whose `body` is zero.
typedef struct sampled_position {
    uint64_t body;
    sw_vec2 meters;
} sampled_position;

typedef struct trial {
    trial_facts facts;
    SWI_ARRAY(step_time) times;
    SWI_ARRAY(sampled_position) samples;
    swi_bytes playback;
} trial;

/// Runs it in this process, and stores each step's number in `*progress` as it begins.
void trial_run(const trial_def *def, volatile uint32_t *progress, trial *out);

typedef void progress_fn(void *context, uint32_t step);

/// Runs it in a child process. A crash or a hang is an ending like any other.
void trial_run_in_child(const trial_def *def, progress_fn *report, void *context, trial *out);

void trial_free(trial *it);

#endif
