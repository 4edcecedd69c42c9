// Counts the whole process's heap, so that every engine is measured alike.
#ifndef BENCH_HEAP_H
#define BENCH_HEAP_H

#include <stdbool.h>

/// False without glibc, and under a sanitizer, which has its own malloc.
extern const bool bench_heap_is_counted;

long bench_heap_bytes(void);
long bench_heap_calls(void);

#endif
