#include "platform/module.h"
#include "platform/platform.h"

#include <errno.h>
#include <string.h>

static sw_result refuse_read(const char *path, const char *cause)
{
    return sw_fail(SW_ERR_IO, "%s: cannot read it: %s", path, cause);
}

static sw_result read_whole(const sw_allocator *heap, const char *path, FILE *file, size_t limit,
                            swi_bytes *out)
{
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (length < 0 || fseek(file, 0, SEEK_SET) != 0) {
        return refuse_read(path, strerror(errno));
    }
    size_t size = (size_t)length;
    if (size > limit) {
        return sw_fail(SW_ERR_LIMIT, "%s: it is %llu bytes, and the limit is %llu; split it", path,
                       (unsigned long long)size, (unsigned long long)limit);
    }
    // The spare byte stays zero, so that text ends.
    SWI_TRY(SWI_RESERVE(heap, *out, size + 1));
    out->count = (uint32_t)fread(out->items, 1, size, file);
    return ferror(file) ? refuse_read(path, strerror(errno)) : SW_OK;
}

sw_result swi_file_read(const sw_allocator *heap, const char *path, size_t limit, swi_bytes *out)
{
    *out = (swi_bytes){0};
    // Opening a pipe could wait for ever.
    char resolved[SWI_PATH_MAX];
    swi_path_kind kind = swi_path_resolve(path, resolved);
    if (kind == SWI_PATH_FOLDER || kind == SWI_PATH_OTHER) {
        return refuse_read(path,
                           kind == SWI_PATH_FOLDER ? "it is a folder" : "it is not a regular file");
    }
    FILE *file = swi_file_open(path, "rb");
    if (!file) {
        return refuse_read(path, strerror(errno));
    }
    sw_result result = read_whole(heap, path, file, limit, out);
    (void)fclose(file);
    if (result != SW_OK) {
        SWI_FREE(heap, *out);
    }
    return result;
}
