#define _POSIX_C_SOURCE 200809L
#include "assets/file.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void sw_load_def_init(sw_load_def *def, size_t size)
{
    sw_load_def defaults = {
        .max_objects = 4000000,
        .max_file_bytes = UINT64_C(512) << 20,
        .max_parsed_bytes = UINT64_C(2) << 30,
        .max_cells = UINT64_C(1) << 28,
    };
    swi_init_struct(def, size, &defaults, sizeof defaults);
}

static sw_result read_def(swi_load *load, const sw_load_def *def)
{
    load->def = sw_load_def_default();
    load->heap = swi_default_allocator();
    if (!def) {
        return SW_OK;
    }
    if (def->struct_size < SWI_LOAD_DEF_V1 || def->struct_size > sizeof *def) {
        return sw_fail(SW_ERR_VERSION,
                       "sw_load_def has the unknown size %u; start from sw_load_def_default(), and "
                       "run a Swivel as new as your headers",
                       def->struct_size);
    }
    memcpy(&load->def, def, def->struct_size);
    load->def.struct_size = sizeof load->def;
    if (load->def.flags & ~(uint32_t)SW_LOAD_UNTRUSTED) {
        return sw_fail(SW_ERR_INVALID,
                       "sw_load_def has the unknown flags 0x%x; use only SW_LOAD_ flags",
                       load->def.flags);
    }
    if (def->allocator) {
        load->heap = *def->allocator;
    }
    if (!load->heap.allocate || !load->heap.release) {
        return sw_fail(SW_ERR_INVALID, "the allocator needs both allocate and release");
    }
    return SW_OK;
}

sw_result swi_load_begin(swi_load *load, const char *path, const sw_load_def *def)
{
    if (!path || !path[0]) {
        return sw_fail(SW_ERR_INVALID, "path is %s; it must name a file", path ? "empty" : "NULL");
    }
    SWI_TRY(read_def(load, def));
    load->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!load->c_locale) {
        return sw_fail(SW_ERR_MEMORY, "%s: out of memory", path);
    }
    load->host_locale = uselocale(load->c_locale);
    (void)fegetenv(&load->host_float_mode);
    (void)fesetenv(FE_DFL_ENV);
    return SW_OK;
}

void swi_load_end(swi_load *load)
{
    (void)fesetenv(&load->host_float_mode);
    uselocale(load->host_locale);
    freelocale(load->c_locale);
}

static sw_result allocate_contents(const swi_load *load, swi_file *file, uint64_t size)
{
    if (size > load->def.max_file_bytes || size >= SIZE_MAX) {
        return sw_fail(SW_ERR_LIMIT,
                       "%s: the file has %llu bytes, and the limit is %llu; split it, or raise "
                       "max_file_bytes",
                       file->path, (unsigned long long)size,
                       (unsigned long long)load->def.max_file_bytes);
    }
    file->bytes = load->heap.allocate(load->heap.context, (size_t)size + 1, 16);
    if (!file->bytes) {
        return sw_fail(SW_ERR_MEMORY, "%s: out of memory", file->path);
    }
    file->size = (size_t)size;
    file->bytes[size] = '\0';
    return SW_OK;
}

static sw_result read_by_callback(const swi_load *load, swi_file *file)
{
    const void *data = NULL;
    size_t size = 0;
    // This message stands if the callback fails without setting its own.
    sw_fail(SW_ERR_IO, "the read callback failed");
    sw_result result = load->def.read(load->def.context, file->path, &data, &size);
    if (result != SW_OK) {
        return sw_fail(result, "%s: %s", file->path, sw_last_error());
    }
    if (!data && size > 0) {
        return sw_fail(SW_ERR_INVALID, "%s: the read callback gave a size but no data", file->path);
    }
    result = allocate_contents(load, file, size);
    if (file->bytes && size > 0) {
        memcpy(file->bytes, data, size);
    }
    if (load->def.read_done) {
        load->def.read_done(load->def.context, data, size);
    }
    return result;
}

static sw_result fail_to_read(const char *path, int error)
{
    char cause[128] = "unknown error";
    (void)strerror_r(error, cause, sizeof cause);
    return sw_fail(error == ENOENT ? SW_ERR_NOT_FOUND : SW_ERR_IO, "%s: cannot be read: %s", path,
                   cause);
}

static sw_result read_descriptor(const swi_load *load, swi_file *file, int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return fail_to_read(file->path, errno);
    }
    if (!S_ISREG(status.st_mode)) {
        return sw_fail(SW_ERR_IO, "%s: is %s; name a regular file", file->path,
                       S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    }
    sw_result result = allocate_contents(load, file, (uint64_t)status.st_size);
    for (size_t done = 0; result == SW_OK && done < file->size;) {
        ssize_t got = read(descriptor, file->bytes + done, file->size - done);
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0) {
            result = sw_fail(SW_ERR_IO, "%s: the file shrank while it was read", file->path);
        } else if (errno != EINTR) {
            result = fail_to_read(file->path, errno);
        }
    }
    return result;
}

static sw_result read_from_disk(const swi_load *load, swi_file *file)
{
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    int descriptor = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_to_read(file->path, errno);
    }
    sw_result result = read_descriptor(load, file, descriptor);
    close(descriptor);
    return result;
}

sw_result swi_load_file(const swi_load *load, const char *path, swi_file *out)
{
    *out = (swi_file){.path = path};
    sw_result result = load->def.read ? read_by_callback(load, out) : read_from_disk(load, out);
    if (result != SW_OK) {
        swi_file_free(load, out);
    }
    return result;
}

void swi_file_free(const swi_load *load, swi_file *file)
{
    if (file->bytes) {
        load->heap.release(load->heap.context, file->bytes, file->size + 1);
    }
    file->bytes = NULL;
    file->size = 0;
}

size_t swi_count_line_ends(const char *from, const char *to)
{
    assert(from <= to);
    size_t count = 0;
    for (; from < to; from++) {
        count += *from == '\n';
    }
    return count;
}

size_t swi_utf8_length(const char *text)
{
    // By length. A lower code has a shorter encoding, and UTF-8 (RFC 3629) allows only the
    // shortest.
    static const uint32_t lowest_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        return 1;
    }
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) {
        return 0;
    }
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < lowest_code[length] || code > 0x10FFFF || is_surrogate ? 0 : length;
}

sw_result swi_file_check_utf8(const swi_file *file)
{
    const char *text = file->bytes;
    // UTF-16 starts with its byte-order mark, or with an ASCII character, of which one byte is
    // zero.
    if (file->size >= 2 &&
        (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2) || !text[0] != !text[1])) {
        return sw_fail(SW_ERR_FORMAT, "%s: the file looks like UTF-16; save as UTF-8", file->path);
    }
    size_t line = 1;
    for (size_t at = 0; at < file->size;) {
        size_t length = text[at] ? swi_utf8_length(text + at) : 0;
        if (length == 0) {
            return sw_fail(SW_ERR_FORMAT,
                           "%s:%zu: the byte 0x%02X is not UTF-8 text; save as UTF-8", file->path,
                           line, (unsigned char)text[at]);
        }
        line += text[at] == '\n';
        at += length;
    }
    return SW_OK;
}

/// Removes empty parts, "." and "name/.." in place. A leading ".." stays.
static void normalize_path(char *path)
{
    char *root = path + (path[0] == '/'); // ".." cannot remove what lies before this.
    char *end = root;
    for (const char *part = root; *part;) {
        size_t length = strcspn(part, "/");
        size_t with_slash = length + (part[length] == '/');
        bool is_parent = length == 2 && part[0] == '.' && part[1] == '.';
        if (is_parent && end > root) {
            do {
                end--;
            } while (end > root && end[-1] != '/');
        } else if (length > 1 || (length == 1 && part[0] != '.')) {
            memmove(end, part, with_slash);
            end += with_slash;
            root = is_parent ? end : root;
        }
        part += with_slash;
    }
    *end = '\0';
}

sw_result swi_path_beside(swi_arena *arena, const char *from, const char *name, const char **out)
{
    size_t length = strlen(name);
    if (length == 0) {
        return sw_fail(SW_ERR_FORMAT, "the path is empty; it must name a file");
    }
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)name[i] < ' ') {
            return sw_fail(SW_ERR_FORMAT,
                           "the path has a tab or another control character after \"%.*s\"; write "
                           "folders with / and not \\",
                           (int)(i < 200 ? i : 200), name);
        }
    }
    const char *slash = strrchr(from, '/');
    size_t folder = slash && name[0] != '/' ? (size_t)(slash - from) + 1 : 0;
    char *path = swi_arena_allocate(arena, folder + length + 1, 1);
    if (!path) {
        return SW_ERR_MEMORY;
    }
    memcpy(path, from, folder);
    for (size_t i = 0; i < length; i++) {
        path[folder + i] = (char)(name[i] == '\\' ? '/' : name[i]);
    }
    normalize_path(path);
    *out = path;
    return SW_OK;
}
