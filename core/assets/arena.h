// Memory for what a loader returns: many allocations, freed together.
#ifndef SWI_ASSETS_ARENA_H
#define SWI_ASSETS_ARENA_H

#include "base/memory.h" // For SWI_TRY alone: libswivel does not export its functions.

/// Set `heap`, and leave the rest zero.
typedef struct swi_arena {
    sw_allocator heap;
    struct swi_arena_block *blocks;
    char *next;
    size_t left;
} swi_arena;

/// Zeroed and aligned to 16 bytes. NULL, with the error message set, only on failure.
void *swi_arena_allocate(swi_arena *arena, size_t count, size_t item_size);

/// Copies `length` bytes and adds a terminator. NULL, with the error message set, on failure.
char *swi_arena_text(swi_arena *arena, const char *text, size_t length);

/// Makes a zeroed object of `size` bytes that starts with the arena which holds it.
void *swi_arena_create_owner(const sw_allocator *heap, size_t size);

/// The arena itself may lie in the memory that this frees.
void swi_arena_free(swi_arena *arena);

/// Hands an output struct to a caller: copies what fits, and zeroes any bytes that are left.
sw_result swi_copy_out(void *out, size_t out_size, const void *value, size_t size);

/// Fails, naming an argument that is NULL.
sw_result swi_refuse_null(const char *name);

#endif
