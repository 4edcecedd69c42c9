// How the assets library (swivel::assets) reads files. Every loader takes an sw_load_def.
//
// Text is UTF-8. JSON may have a byte-order mark, any line ending, comments and trailing commas.
// An error names the file, the line, the key and the cause.
#ifndef SWIVEL_ASSETS_H
#define SWIVEL_ASSETS_H

#include <swivel/base.h>

SW_BEGIN_DECLS

/// Lends the bytes of `path`, from an archive or from memory. A file that another names has that
/// one's folder in front. For a file that does not exist, returns sw_fail(SW_ERR_NOT_FOUND, ...).
typedef sw_result sw_read_fn(void *context, const char *path, const void **data, size_t *size);

/// Takes back what an sw_read_fn lent.
typedef void sw_read_done_fn(void *context, const void *data, size_t size);

enum {
    /// For files that players bring: one that names a plugin by its path, which would run as code,
    /// is refused with SW_ERR_INVALID. It may still choose an installed provider by name.
    SW_LOAD_UNTRUSTED = 1 << 0,
};

/// Start from sw_load_def_default(). Wherever one is taken, NULL means the defaults.
typedef struct sw_load_def {
    uint32_t struct_size;
    uint32_t max_objects;      ///< Bodies and shapes in a scene, each; default 4,000,000.
    uint64_t max_file_bytes;   ///< Default 512 MB.
    uint64_t max_parsed_bytes; ///< What one file is estimated to take once parsed; default 2 GB.
    uint64_t max_cells;        ///< In one map; default 256 million.
    /// Copied. NULL is the C library's, which the JSON parser uses in any case while a load runs.
    const sw_allocator *allocator;
    sw_read_fn *read;           ///< NULL reads regular files.
    sw_read_done_fn *read_done; ///< May be NULL.
    void *context;              ///< For `read` and `read_done`.
    uint32_t flags;             ///< SW_LOAD_ flags; default none.
    uint32_t reserved;
} sw_load_def;

/// Writes defaults into at most `size` bytes. [any-thread]
SW_API void sw_load_def_init(sw_load_def *def, size_t size);

static inline sw_load_def sw_load_def_default(void)
{
    sw_load_def def;
    sw_load_def_init(&def, sizeof def);
    return def;
}

SW_END_DECLS
#endif
