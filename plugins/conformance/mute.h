// Discards standard output while a program makes a world. An engine may print a banner then, which
// is no part of the program's results. This is for programs that own their process, not libraries.
#ifndef CONFORMANCE_MUTE_H
#define CONFORMANCE_MUTE_H

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/// Returns what unmute_output() needs. If it cannot mute, output goes on as before.
static inline int mute_output(void)
{
    (void)fflush(stdout);
    int kept = dup(STDOUT_FILENO);
    int nowhere = kept >= 0 ? open("/dev/null", O_WRONLY) : -1;
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        close(nowhere);
    }
    return kept;
}

/// Does nothing for -1.
static inline void unmute_output(int kept)
{
    if (kept >= 0) {
        (void)fflush(stdout);
        dup2(kept, STDOUT_FILENO);
        close(kept);
    }
}

#endif
