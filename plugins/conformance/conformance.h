// The conformance suite: one set of cases, run through the public API against any provider.
#ifndef CONFORMANCE_H
#define CONFORMANCE_H

#include <swivel/base.h>

typedef struct conformance_case {
    const char *group; ///< The last capability that it needs, or else its topic.
    const char *name;
    uint64_t needs; ///< SW_CAP_ flags.
    const struct scene_case *definition;
} conformance_case;

/// The cases of a group are adjacent.
size_t conformance_case_count(void);
conformance_case conformance_case_at(size_t index);

typedef struct conformance_run {
    const char *provider;
    double seconds;  ///< The time limit of one case.
    bool in_process; ///< For a debugger: no isolation and no time limit.
} conformance_run;

typedef struct conformance_verdict {
    bool passed, hung;
    char cause[1024]; ///< What was wanted and what came, or how the process ended.
} conformance_verdict;

/// Whether a process survives the attempt to load the provider, even if that is refused.
conformance_verdict conformance_try_loading(const conformance_run *run);

/// Runs one case in a process of its own.
conformance_verdict conformance_run_case(const conformance_run *run, conformance_case which);

#endif
