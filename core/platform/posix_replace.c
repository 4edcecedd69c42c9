// Replacing a file by way of a draft, which is locked with flock(). Unlike fcntl()'s locks, that
// also keeps apart the threads of one process. Static functions return 0 or an errno value.
#define _GNU_SOURCE

#include "platform/draft.h"
#include "platform/platform.h"
#include "platform/thread.h"

#ifndef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Between opening a draft and locking it, another writer may have renamed or removed it.
static bool is_still_named(int file, const char *path)
{
    struct stat opened, named;
    return fstat(file, &opened) == 0 && lstat(path, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

// Closing alone would leave the lock with any child that was forked meanwhile.
static void unlock_and_close(int file)
{
    (void)flock(file, LOCK_UN);
    (void)close(file);
}

// Returns whether a living writer has this draft.
static bool remove_if_abandoned(const char *draft)
{
    int file = open(draft, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    bool is_locked = flock(file, LOCK_EX | LOCK_NB) == 0;
    bool is_in_use = !is_locked && errno == EWOULDBLOCK;
    if (is_locked && is_still_named(file, draft)) {
        (void)unlink(draft);
    }
    unlock_and_close(file);
    return is_in_use;
}

// Gives EEXIST if the name is, or has just become, another writer's.
static int create_locked(const char *draft, int *out)
{
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        return errno;
    }
    // On a file system without locks, nobody can lock the draft to remove it either.
    bool is_taken = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (is_taken || !is_still_named(file, draft)) {
        unlock_and_close(file);
        return EEXIST;
    }
    *out = file;
    return 0;
}

// Returns how many drafts in the target's folder are in use.
static unsigned remove_abandoned_drafts(const char *target)
{
    unsigned in_use = 0;
    for (unsigned number = 0; number < SWI_DRAFT_NAMES; number++) {
        swi_draft_path draft;
        swi_draft_name(target, number, &draft);
        in_use += remove_if_abandoned(draft.text);
    }
    return in_use;
}

static int create_among(const char *target, unsigned names, swi_draft_path *draft, int *out)
{
    int error = EEXIST;
    for (unsigned number = 0; error == EEXIST && number < names; number++) {
        swi_draft_name(target, number, draft);
        error = create_locked(draft->text, out);
    }
    return error;
}

static int create_draft(const char *target, swi_draft_path *draft, int *out)
{
    (void)remove_abandoned_drafts(target);
    int error = create_among(target, SWI_DRAFT_NAMES, draft, out);
    while (error == EEXIST && remove_abandoned_drafts(target) > 0) {
        swi_thread_nap();
        error = create_among(target, SWI_DRAFT_NAMES, draft, out);
    }
    return error == EEXIST ? create_among(target, SWI_MAX_DRAFT_NAMES, draft, out) : error;
}

static int write_all(int file, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            return written == 0 ? EIO : errno;
        }
    }
    return 0;
}

typedef struct replacement {
    const char *bytes;
    size_t size;
    bool may_overwrite; // In place, if the folder allows no draft.
    FILE *stream;       // The new file, once it is written.
} replacement;

// The stream is made before anything is written, since that too can fail.
static int open_stream(replacement *job, int file)
{
    job->stream = fdopen(file, "wb");
    if (!job->stream) {
        int error = errno;
        unlock_and_close(file);
        return error;
    }
    return 0;
}

static int write_in_place(replacement *job, const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    int error = file < 0 ? errno : open_stream(job, file);
    return error ? error : write_all(file, job->bytes, job->size);
}

static int fill_and_rename(const replacement *job, int file, const char *draft, const char *target)
{
    struct stat old;
    if (stat(target, &old) == 0) {
        (void)fchmod(file, old.st_mode & 0777);
    }
    int error = write_all(file, job->bytes, job->size);
    if (!error && (fsync(file) != 0 || rename(draft, target) != 0)) {
        error = errno;
    }
    if (error) {
        (void)unlink(draft);
    }
    (void)flock(file, LOCK_UN);
    return error;
}

static int write_through_draft(replacement *job, const char *target, bool exists)
{
    swi_draft_path draft;
    int file = -1;
    int error = create_draft(target, &draft, &file);
    bool is_denied = error == EACCES || error == EPERM || error == EROFS || error == ENOENT;
    if (is_denied && exists && job->may_overwrite) {
        return write_in_place(job, target);
    }
    if (!error) {
        error = open_stream(job, file);
    }
    return error ? error : fill_and_rename(job, file, draft.text, target);
}

static int write_file(replacement *job, const char *path)
{
    char target[SWI_PATH_MAX];
    struct stat link;
    switch (swi_path_resolve(path, target)) {
    case SWI_PATH_MISSING:
        // A link to a file that is not there yet is followed, as by fopen().
        return job->may_overwrite && lstat(path, &link) == 0
                   ? write_in_place(job, path)
                   : write_through_draft(job, path, false);
    case SWI_PATH_FILE:
        return access(target, W_OK) == 0 ? write_through_draft(job, target, true) : errno;
    default:
        return write_in_place(job, path);
    }
}

static sw_result result_of(const char *path, int error)
{
    return error ? sw_fail(SW_ERR_IO, "%s: cannot write it: %s", path, strerror(error)) : SW_OK;
}

sw_result swi_file_replace(const char *path, const void *bytes, size_t size)
{
    replacement job = {.bytes = bytes, .size = size};
    int error = write_file(&job, path);
    if (job.stream && fclose(job.stream) != 0 && !error) {
        error = errno;
    }
    return result_of(path, error);
}

sw_result swi_file_start(const char *path, const void *bytes, size_t size, FILE **out)
{
    replacement job = {.bytes = bytes, .size = size, .may_overwrite = true};
    int error = write_file(&job, path);
    if (error && job.stream) {
        (void)fclose(job.stream);
    }
    *out = error ? NULL : job.stream;
    return result_of(path, error);
}
#endif
