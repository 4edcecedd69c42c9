#define _GNU_SOURCE
#include "heap.h"

#include <stdatomic.h>
#include <stdlib.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || \
    __has_feature(memory_sanitizer) || __has_feature(leak_sanitizer)
#define SANITIZED
#endif
#endif

static atomic_long live_bytes, calls;

long bench_heap_bytes(void)
{
    return live_bytes;
}

long bench_heap_calls(void)
{
    return calls;
}

#if !defined(__GLIBC__) || defined(SANITIZED)

const bool bench_heap_is_counted = false;

#else

#include <errno.h>
#include <malloc.h>

#define REPLACES_LIBC __attribute__((visibility("default")))

const bool bench_heap_is_counted = true;

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's own entry points.
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *memory);
// NOLINTEND(bugprone-reserved-identifier)

static void *counted(void *memory)
{
    calls++;
    live_bytes += (long)malloc_usable_size(memory);
    return memory;
}

REPLACES_LIBC void *malloc(size_t size)
{
    return counted(__libc_malloc(size));
}

REPLACES_LIBC void *calloc(size_t count, size_t size)
{
    return counted(__libc_calloc(count, size));
}

REPLACES_LIBC void *aligned_alloc(size_t alignment, size_t size)
{
    return counted(__libc_memalign(alignment, size));
}

REPLACES_LIBC int posix_memalign(void **out, size_t alignment, size_t size)
{
    *out = counted(__libc_memalign(alignment, size));
    return *out ? 0 : ENOMEM;
}

REPLACES_LIBC void *realloc(void *memory, size_t size)
{
    live_bytes -= (long)malloc_usable_size(memory);
    return counted(__libc_realloc(memory, size));
}

REPLACES_LIBC void free(void *memory)
{
    live_bytes -= (long)malloc_usable_size(memory);
    __libc_free(memory);
}

#endif
