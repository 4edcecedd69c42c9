// A Chipmunk with assertions prints two lines when it makes its first space. Holding the lock of
// stdout meanwhile makes other threads' printing wait, so none of it is lost.
#define _POSIX_C_SOURCE 200809L
#include "backend.h"

#include <pthread.h>
#include <stdio.h>

#ifdef __GLIBC__
#include <stdio_ext.h>

// Only the stream is cut off from its descriptor, so direct writes to that still arrive.
static void make_space_unheard(void)
{
    // The first use of the stream decides, from the descriptor, whether it is buffered by lines.
    if (__fbufsize(stdout) == 0) {
        fputc(' ', stdout);
        __fpurge(stdout);
    }
    int descriptor = stdout->_fileno;
    bool had_error = ferror(stdout);
    stdout->_fileno = -1;
    cpSpaceFree(cpSpaceNew());
    __fpurge(stdout);
    stdout->_fileno = descriptor;
    if (!had_error) {
        clearerr(stdout);
    }
}
#else
#include <fcntl.h>
#include <unistd.h>

static void make_space_unheard(void)
{
    int saved = dup(STDOUT_FILENO);
    int nowhere = open("/dev/null", O_WRONLY);
    if (saved >= 0 && nowhere >= 0 && dup2(nowhere, STDOUT_FILENO) >= 0) {
        cpSpaceFree(cpSpaceNew());
        fflush(stdout);
        dup2(saved, STDOUT_FILENO);
    }
    close(nowhere);
    close(saved);
}
#endif

static void make_first_space(void)
{
    flockfile(stdout);
    fflush(stdout);
    make_space_unheard();
    funlockfile(stdout);
}

void chipmunk_skip_banner(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (ENGINE_ASSERTS) {
        pthread_once(&once, make_first_space);
    }
}
