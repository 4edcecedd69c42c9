#define _GNU_SOURCE

#include "platform/module.h"
#include "platform/platform.h"
#include "platform/thread.h"

#ifndef _WIN32
#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

_Static_assert(SWI_PATH_MAX >= PATH_MAX, "realpath() writes up to PATH_MAX bytes");

double swi_now(void)
{
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// ---- Threads ----

static void *run_thread(void *context)
{
    const swi_thread *thread = context;
    thread->run(thread->context);
    return NULL;
}

bool swi_thread_start(swi_thread *thread)
{
    // The new thread inherits a mask that blocks signals, so that the game's own threads get them.
    // Faults stay unblocked, since they are delivered only to the thread that causes them.
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void swi_thread_join(swi_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void swi_thread_yield(void)
{
    sched_yield();
}

void swi_thread_nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

bool swi_semaphore_init(swi_semaphore *semaphore)
{
    semaphore->count = 0;
    if (pthread_mutex_init(&semaphore->mutex, NULL) != 0) {
        return false;
    }
    if (pthread_cond_init(&semaphore->raised, NULL) != 0) {
        pthread_mutex_destroy(&semaphore->mutex);
        return false;
    }
    return true;
}

void swi_semaphore_destroy(swi_semaphore *semaphore)
{
    pthread_cond_destroy(&semaphore->raised);
    pthread_mutex_destroy(&semaphore->mutex);
}

void swi_semaphore_post(swi_semaphore *semaphore, uint32_t count)
{
    pthread_mutex_lock(&semaphore->mutex);
    semaphore->count += count;
    pthread_mutex_unlock(&semaphore->mutex);
    for (uint32_t i = 0; i < count; i++) {
        pthread_cond_signal(&semaphore->raised);
    }
}

void swi_semaphore_wait(swi_semaphore *semaphore)
{
    pthread_mutex_lock(&semaphore->mutex);
    while (semaphore->count == 0) {
        pthread_cond_wait(&semaphore->raised, &semaphore->mutex);
    }
    semaphore->count--;
    pthread_mutex_unlock(&semaphore->mutex);
}

// ---- Files ----

FILE *swi_file_open(const char *path, const char *mode)
{
    return fopen(path, mode);
}

swi_path_kind swi_path_resolve(const char *path, char out[SWI_PATH_MAX])
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return SWI_PATH_MISSING;
    }
    // A pipe behind /dev/stdin, for one, has no path.
    if (!realpath(path, out)) {
        (void)snprintf(out, SWI_PATH_MAX, "%s", path);
    }
    if (S_ISREG(status.st_mode)) {
        return SWI_PATH_FILE;
    }
    return S_ISDIR(status.st_mode) ? SWI_PATH_FOLDER : SWI_PATH_OTHER;
}

sw_result swi_folder_visit(const char *folder, swi_name_fn *visit, void *context)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        return SW_OK;
    }
    sw_result result = SW_OK;
    for (struct dirent *entry; result == SW_OK && (entry = readdir(listing));) {
        result = visit(context, entry->d_name);
    }
    closedir(listing);
    return result;
}

// ---- Modules ----

const char *swi_environment(const char *name)
{
#ifdef __GLIBC__
    return secure_getenv(name);
#else
    return getuid() == geteuid() && getgid() == getegid() ? getenv(name) : NULL;
#endif
}

// Finds the file that is mapped at `address`, from Linux's list of the process's mappings.
static bool find_mapped_file(const void *address, char out[SWI_PATH_MAX])
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps) {
        return false;
    }
    bool found = false;
    char line[SWI_PATH_MAX];
    while (!found && fgets(line, sizeof line, maps)) {
        char *rest = NULL;
        unsigned long long begin = strtoull(line, &rest, 16);
        unsigned long long end = *rest == '-' ? strtoull(rest + 1, NULL, 16) : 0;
        const char *path = strchr(line, '/');
        found = path && begin <= (uintptr_t)address && (uintptr_t)address < end;
        if (found) {
            (void)snprintf(out, SWI_PATH_MAX, "%.*s", (int)strcspn(path, "\n"), path);
        }
    }
    (void)fclose(maps);
    return found;
}

bool swi_module_own_path(char out[SWI_PATH_MAX])
{
    // dladdr() comes second, since its answer may be relative to an earlier working directory.
    static const char landmark[] = "swivel";
    Dl_info info;
    return find_mapped_file(landmark, out) ||
           (dladdr(landmark, &info) && info.dli_fname && info.dli_fname[0] == '/' &&
            realpath(info.dli_fname, out));
}

sw_result swi_module_load(const char *path, const char *symbol, swi_function **out)
{
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!module) {
        const char *cause = dlerror();
        return sw_fail(SW_ERR_FORMAT, "the system cannot load it: %s", cause ? cause : "unknown");
    }
    void *address = dlsym(module, symbol);
    if (!address) {
        return sw_fail(SW_ERR_FORMAT, "it is not a Swivel plugin: it does not export %s", symbol);
    }
    memcpy((void *)out, (const void *)&address, sizeof *out);
    return SW_OK;
}
#endif
