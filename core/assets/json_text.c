#include "assets/json_text.h"

#include "assets/json_reals.h"

#include <errno.h>
#include <string.h>

enum {
    MAX_DEPTH = 64, // Jansson recurses, and a game's thread may have a small stack.
    // Roughly the bytes that Jansson allocates for any value, for a string besides its characters,
    // and for an object or list. Their sum is checked against max_parsed_bytes before parsing.
    VALUE_COST = 42,
    TEXT_COST = 80,
    CONTAINER_COST = 225,
};

static sw_result fail_at(const swi_file *file, const char *place, sw_result code, const char *cause)
{
    return sw_fail(code, "%s:%zu: %s", file->path, 1 + swi_count_line_ends(file->bytes, place),
                   cause);
}

/// Overwrites text with spaces, but keeps its line ends.
static void blank(char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        text[i] = text[i] == '\n' ? '\n' : ' ';
    }
}

/// Turns a lone carriage return into a line feed, so that it counts as a line end.
static void normalize_line_ends(char *text)
{
    for (char *at = strchr(text, '\r'); at; at = strchr(at + 1, '\r')) {
        if (at[1] != '\n') {
            *at = '\n';
        }
    }
}

static sw_result blank_comments(const swi_file *file)
{
    for (char *at = strpbrk(file->bytes, "\"/"); at; at = strpbrk(at, "\"/")) {
        if (at[0] == '"') {
            at += swi_json_string_length(at);
        } else if (at[1] == '/') {
            blank(at, strcspn(at, "\n"));
        } else if (at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            if (!end) {
                return fail_at(file, at, SW_ERR_FORMAT,
                               "this comment never ends; close it with */");
            }
            blank(at, (size_t)(end - at) + 2);
        } else {
            at++;
        }
    }
    return SW_OK;
}

const char *swi_json_skip_space(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/// Blanks trailing commas, bounds the depth, and estimates the parsed size.
static sw_result check_structure(const swi_file *file, uint64_t *cost)
{
    size_t depth = 0;
    bool after_value = false;
    for (char *at = file->bytes; *at; at++) {
        char c = *at;
        if (c == '"') {
            size_t length = swi_json_string_length(at);
            *cost += TEXT_COST + length;
            at += length - 1;
        } else if (c == '{' || c == '[') {
            *cost += CONTAINER_COST;
            if (++depth > MAX_DEPTH) {
                return fail_at(file, at, SW_ERR_LIMIT,
                               "values nest more than 64 deep; flatten them");
            }
        } else if (c == '}' || c == ']') {
            depth -= depth > 0;
        } else if (c == ',') {
            *cost += VALUE_COST;
            char next = *swi_json_skip_space(at + 1);
            if (after_value && (next == '}' || next == ']')) {
                *at = ' ';
            }
        } else if ((unsigned char)c >= 0x80) {
            return fail_at(file, at, SW_ERR_FORMAT,
                           "a curly quote, special space or other such character stands outside "
                           "a string; retype it as plain ASCII");
        }
        if (!strchr(" \t\r\n", c)) {
            after_value = !strchr("{[,:", c);
        }
    }
    return SW_OK;
}

/// Turns the file, in place, into strict JSON, and checks its limits. Every value stays on its
/// line.
static sw_result prepare(const swi_load *load, const swi_file *file)
{
    SWI_TRY(swi_file_check_utf8(file));
    // Byte-order marks.
    for (char *at = file->bytes; strncmp(at, "\xEF\xBB\xBF", 3) == 0; at += 3) {
        blank(at, 3);
    }
    normalize_line_ends(file->bytes);
    SWI_TRY(blank_comments(file));
    uint64_t cost = 0;
    SWI_TRY(check_structure(file, &cost));
    if (cost > load->def.max_parsed_bytes) {
        return sw_fail(SW_ERR_LIMIT,
                       "%s: parsed, the file would take about %llu bytes, and the limit is %llu; "
                       "split it, or raise max_parsed_bytes",
                       file->path, (unsigned long long)cost,
                       (unsigned long long)load->def.max_parsed_bytes);
    }
    if (!*swi_json_skip_space(file->bytes)) {
        return sw_fail(SW_ERR_FORMAT, "%s: the file is empty; it must hold a JSON object",
                       file->path);
    }
    return SW_OK;
}

/// Fails with Jansson's message and, for the common mistakes, how to mend them.
static sw_result explain_error(const swi_file *file, const json_error_t *error)
{
    // Jansson reports most refused allocations as bad syntax, or says nothing.
    if (errno == ENOMEM || !error->text[0] || json_error_code(error) == json_error_out_of_memory) {
        return sw_fail(SW_ERR_MEMORY, "%s: out of memory", file->path);
    }
    static const struct {
        const char *symptom, *cure;
    } cures[] = {
        {"duplicate object key", "keep only one"},
        {"overflow", "the number is too large"},
        {"too big", "the number is too large"},
        {"end of file", "the file is cut short, or its brackets do not match"},
        {"invalid escape", "write folders with / and not \\"},
        {"\\u0000", "text cannot hold that character"},
        {"near '''", "strings take double quotes"},
        {"near '`'", "remove the Markdown fence"},
        {"near '#'", "comments start with //"},
        {"near 'NaN'", "numbers must be finite"},
        {"near 'Infinity'", "numbers must be finite"},
        {"string or '}' expected", "keys take double quotes"},
        {"' expected near", "look for a missing comma, colon, quote or bracket"},
    };
    for (size_t i = 0; i < SWI_LENGTH(cures); i++) {
        if (strstr(error->text, cures[i].symptom)) {
            return sw_fail(SW_ERR_FORMAT, "%s:%d: %s; %s", file->path, error->line, error->text,
                           cures[i].cure);
        }
    }
    return sw_fail(SW_ERR_FORMAT, "%s:%d: %s", file->path, error->line, error->text);
}

sw_result swi_json_parse_text(const swi_load *load, const swi_file *file, json_t **out)
{
    SWI_TRY(prepare(load, file));
    json_error_t error = {0};
    errno = 0;
    *out = swi_json_loads(file->bytes, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    return *out ? SW_OK : explain_error(file, &error);
}

const char *swi_json_skip_values(const char *at, size_t count)
{
    for (size_t depth = 0; *at && count > 0; at += *at == '"' ? swi_json_string_length(at) : 1) {
        depth += *at == '{' || *at == '[';
        depth -= *at == '}' || *at == ']';
        count -= *at == ',' && depth == 0;
    }
    return swi_json_skip_space(at);
}

const char *swi_json_enter(const char *at)
{
    at += *at == '"' ? swi_json_string_length(at) : 0;
    at += strcspn(at, "{[");
    return at + (*at != '\0');
}
