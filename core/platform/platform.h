// All that Swivel asks of an operating system. Paths are UTF-8. Failures set the error message.
#ifndef SWI_PLATFORM_H
#define SWI_PLATFORM_H

#include "base/memory.h"

#include <stdio.h>

/// A steady clock, in seconds.
double swi_now(void);

/// All zero is unlocked, and it needs no clean-up. For short or rare waits.
typedef struct swi_lock {
    _Atomic uint32_t state;
} swi_lock;

void swi_lock_acquire(swi_lock *lock);
void swi_lock_release(swi_lock *lock);

/// For assertions: whether any thread holds it.
bool swi_lock_is_held(const swi_lock *lock);

/// Starts `workers - 1` threads. The thread that finishes a ticket works too, as worker 0. Work
/// starts in the order enqueued, so a task may wait for an earlier one. Tasks may not enqueue.
sw_result swi_thread_pool_create(const sw_allocator *heap, uint32_t workers, sw_task_runner *out);
void swi_thread_pool_destroy(sw_task_runner *runner);

/// As fopen().
FILE *swi_file_open(const char *path, const char *mode);

/// Reads a regular file of at most `limit` bytes into `*out`, which the caller frees.
sw_result swi_file_read(const sw_allocator *heap, const char *path, size_t limit, swi_bytes *out);

/// Writes a draft beside `path`, syncs it, and renames it over `path`, so a failure or a kill
/// leaves the old file whole. It first removes the drafts that killed writers left in that folder.
/// A device or a pipe is written to, never replaced.
sw_result swi_file_replace(const char *path, const void *bytes, size_t size);

/// The same, but the file stays open for more to be appended. On POSIX, a file whose folder allows
/// no draft is overwritten in place.
sw_result swi_file_start(const char *path, const void *bytes, size_t size, FILE **out);

#endif
