// An input as the files of a project. Zero bytes part it into several: the first is the one that is
// loaded, and each other name that a loader asks for gets one of the rest.
#ifndef FUZZ_FILES_H
#define FUZZ_FILES_H

#include "fuzz.h"

#include <swivel/assets.h>

#include <string.h>

#define FUZZ_MAIN_FILE "main"

typedef struct fuzz_files {
    const uint8_t *data;
    size_t size;
} fuzz_files;

static inline sw_result fuzz_read(void *context, const char *path, const void **data, size_t *size)
{
    fuzz_files rest = *(const fuzz_files *)context;
    for (size_t skip = strcmp(path, FUZZ_MAIN_FILE) == 0 ? 0 : 1 + strlen(path) % 2;; skip--) {
        const uint8_t *end = rest.size ? memchr(rest.data, 0, rest.size) : NULL;
        *data = rest.data;
        *size = end ? (size_t)(end - rest.data) : rest.size;
        if (skip == 0 || !end) {
            return skip <= 1 ? SW_OK : sw_fail(SW_ERR_NOT_FOUND, "there is no such file");
        }
        rest = (fuzz_files){end + 1, rest.size - *size - 1};
    }
}

// With small budgets, so that each run is short.
static inline sw_load_def fuzz_load_def(fuzz_files *files)
{
    sw_load_def def = sw_load_def_default();
    def.max_objects = 200;
    def.max_cells = 20000;
    def.allocator = &fuzz_heap;
    def.read = fuzz_read;
    def.context = files;
    return def;
}

#endif
