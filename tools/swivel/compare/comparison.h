// What `swivel compare` finds: for each file, a row for each provider.
#ifndef TOOL_COMPARE_COMPARISON_H
#define TOOL_COMPARE_COMPARISON_H

#include "compare/trial.h"

#include <swivel/plugins.h>

/// Two runs have parted once their bodies are this far apart, as a root mean square.
#define PARTING_METERS 0.05

typedef enum figure_id {
    FIGURE_MEDIAN,
    FIGURE_P99,
    FIGURE_WORST,
    FIGURE_SPREAD,
    FIGURE_PROVIDER_MEDIAN,
    FIGURE_PROVIDER_P99,
    FIGURE_PROVIDER_WORST,
    FIGURE_CORE_MEDIAN,
    FIGURE_CORE_P99,
    FIGURE_CORE_WORST,
    FIGURE_FIRST_STEP,
    FIGURE_MEMORY,
    FIGURE_DEPTH,
    FIGURE_FINAL_DEPTH,
    FIGURE_JITTER,
    FIGURE_JOINT_ERROR,
    FIGURE_TUNNELLED,
    FIGURE_EVENTS,
    FIGURE_REPEATS,
    FIGURE_PARTS_AT,
    FIGURE_NUDGED_PARTS_AT,
    FIGURE_COUNT
} figure_id;

typedef enum figure_form {
    FORM_MEASURE,
    FORM_WHOLE,
    FORM_YES_NO,
    FORM_STEP ///< 0 is never.
} figure_form;

enum {
    IN_TERMINAL = 1 << 0,
    IN_HTML = 1 << 1,
    SHOWS_STEADINESS = 1 << 2,
};

/// JSON and CSV have every figure.
typedef struct figure_kind {
    const char *key, *title, *unit, *help;
    figure_form form;
    uint32_t uses;
    /// One run beats another only if its worst, times `margin` and plus `slack`, is below the
    /// other's best. A margin of 0 means that the figure is not ranked.
    double margin, slack;
} figure_kind;

extern const figure_kind figure_kinds[FIGURE_COUNT];

/// NaN where there is nothing to measure. `low` and `high` are what reruns gave.
typedef struct figure {
    double value, low, high;
} figure;

typedef LIST(float) series;

typedef struct entrant {
    const char *provider; ///< As given.
    char *label;
    sw_provider_info info;
} entrant;

typedef struct row {
    trial watched, nudged;
    LIST(trial) rounds;
    const trial_facts *failure; ///< The first trial that did not end well, or NULL.
    figure figures[FIGURE_COUNT];
    series step_ms;                       ///< For each step.
    series divergence, nudged_divergence; ///< In metres, for each sample.
} row;

typedef struct contest {
    const char *file;
    trial_facts facts; ///< Of a trial that got as far as any.
    row *rows;         ///< One for each entrant.
} contest;

typedef struct comparison {
    LIST(entrant) entrants;
    LIST(contest) contests;
    uint32_t rounds, threads;
    bool wall_clock;
    char machine[512];
    LIST(char *) summary; ///< Sentences.
} comparison;

/// Works out the figures from the trials, and frees what only that needed.
void work_out_figures(const comparison *all, contest *it);

/// How many rows have the figure.
size_t count_measured(const comparison *all, const contest *in, figure_id id);

/// Whether `a` is better than `b` by more than the noise.
bool beats(const row *a, const row *b, figure_id id);

/// The entrant that beats every other that has the figure, or NO_NUMBER.
size_t winner_of(const comparison *all, const contest *it, figure_id id);

/// As the tables show it.
void format_figure(figure_id id, double value, char *text, size_t size);

void summarize(comparison *all);

// ---- Reports ----

typedef struct paragraph {
    char text[2048];
} paragraph;

paragraph describe_method(const comparison *all);
paragraph describe_settings(const contest *it);

/// What a reader must know about a recording, or a row; empty if nothing.
paragraph remark_on_contest(const contest *it);
paragraph remark_on_row(const entrant *who, const row *it);

const char *ending_name(ending how);

void print_heading(const comparison *all, FILE *file);
void print_contest(const comparison *all, const contest *it, FILE *file);
void print_closing(const comparison *all, FILE *file);

/// For write_file(), with a comparison as the context.
void write_json(FILE *file, const void *all);
void write_csv(FILE *file, const void *all);
void write_html(FILE *file, const void *all);

#endif
