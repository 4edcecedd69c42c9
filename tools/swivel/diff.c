// swivel diff: where two snapshots, saves or recordings first differ.
#include "json_out.h"
#include "lists.h"

#include <swivel/state.h>

#include <errno.h>
#include <string.h>

static const char about[] =
    "Names the first step, object and field in which two snapshots, two saved worlds or two\n"
    "recordings differ, with both values.\n\n"
    "Exit status: 0 the same, 1 different, 2 trouble.";

enum {
    BLOCK_SIZE = 1 << 16
};

/// Reads to the end, so that a pipe will do too.
static swi_bytes read_whole(const char *path)
{
    swi_bytes bytes = {0};
    FILE *file = fopen(path, "rb");
    while (file && !feof(file) && !ferror(file)) {
        if (bytes.count > INT32_MAX - BLOCK_SIZE ||
            SWI_RESERVE_MORE(command_heap(), bytes, BLOCK_SIZE) != SW_OK) {
            give_up(STATUS_USAGE, "%s: too large to read; the limit is 2 GB", path);
        }
        bytes.count += (uint32_t)fread(bytes.items + bytes.count, 1, BLOCK_SIZE, file);
    }
    if (!file || ferror(file)) {
        give_up(STATUS_USAGE, "%s: cannot be read: %s", path, strerror(errno));
    }
    fclose(file);
    return bytes;
}

static const char *or_null(const char *text)
{
    return text[0] ? text : NULL;
}

static void put_both(json_out *out, const char *key, const char *a, const char *b)
{
    if (!a[0]) {
        put_text(out, key, NULL);
        return;
    }
    put_open(out, key, '[');
    put_text(out, NULL, a);
    put_text(out, NULL, b);
    put_close(out, ']');
}

static void print_json(const sw_difference *found)
{
    static const char *const kinds[] = {[SW_DIFF_NONE] = "none",
                                        [SW_DIFF_STATE] = "state",
                                        [SW_DIFF_CALLS] = "calls",
                                        [SW_DIFF_RESULTS] = "results",
                                        [SW_DIFF_LENGTH] = "length"};
    json_out out = {.file = stdout, .line_depth = 1};
    put_open(&out, NULL, '{');
    put_text(&out, "kind", found->kind < SWI_LENGTH(kinds) ? kinds[found->kind] : "other");
    put_integer(&out, "step", (int64_t)found->step);
    put_text(&out, "object", or_null(found->object));
    put_text(&out, "field", or_null(found->field));
    put_both(&out, "values", found->values[0], found->values[1]);
    put_both(&out, "calls", found->calls[0], found->calls[1]);
    put_text(&out, "text", found->text);
    put_close(&out, '}');
}

/// A sentence to a line.
static void print_text(const char *text)
{
    for (const char *end; (end = strstr(text, ". ")); text = end + 2) {
        printf("%.*s.\n", (int)(end - text), text);
    }
    puts(text);
}

int command_diff(invocation call)
{
    bool json = false;
    const option options[] = {{"--json", NULL, "print the difference as JSON", .flag = &json}};
    word_list paths = parse_arguments(call, about, options, SWI_LENGTH(options));
    swi_bytes a = read_whole(paths.items[0]), b = read_whole(paths.items[1]);
    sw_difference found;
    sw_result result = sw_diff(a.items, a.count, b.items, b.count, &found, sizeof found);
    FREE(a);
    FREE(b);
    if (result != SW_OK) {
        return complain(STATUS_USAGE, "cannot compare %s (A) with %s (B): %s", paths.items[0],
                        paths.items[1], sw_last_error());
    }
    if (json) {
        print_json(&found);
    } else {
        print_text(found.text);
    }
    return found.kind == SW_DIFF_NONE ? STATUS_DONE : STATUS_FAILED;
}
