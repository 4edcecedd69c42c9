// The text of a JSON document: what Jansson would refuse or choke on, and where a value stands.
#include "assets/json.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_DEPTH = 64, // Jansson recurses, and a game's thread may have a small stack.
    // What Jansson's tree takes, in bytes.
    VALUE_COST = 42,
    TEXT_COST = 80,
    CONTAINER_COST = 225,
};

static size_t count_line_ends(const char *from, const char *to)
{
    size_t count = 0;
    for (; from < to; from++) {
        count += *from == '\n';
    }
    return count;
}

static size_t line_at(const swi_file *file, const char *place)
{
    return 1 + count_line_ends(file->bytes, place);
}

static sw_result fail_at(const swi_file *file, const char *place, sw_result code, const char *cause)
{
    return sw_fail(code, "%s:%zu: %s", file->path, line_at(file, place), cause);
}

/// From an opening quote to just past the closing one, or else to the end of the line.
static size_t string_length(const char *text)
{
    size_t at = 1;
    while (text[at] && text[at] != '"' && text[at] != '\n') {
        at += text[at] == '\\' && text[at + 1] ? 2 : 1;
    }
    return at + (text[at] == '"');
}

static void blank(char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        text[i] = text[i] == '\n' ? '\n' : ' ';
    }
}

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
            at += string_length(at);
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

static const char *skip_space(const char *text)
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
            size_t length = string_length(at);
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
            char next = *skip_space(at + 1);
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

/// Every change keeps the text's lines.
static sw_result prepare(const swi_load *load, const swi_file *file)
{
    sw_result result = swi_file_check_utf8(file);
    if (result != SW_OK) {
        return result;
    }
    for (char *at = file->bytes; strncmp(at, "\xEF\xBB\xBF", 3) == 0; at += 3) {
        blank(at, 3);
    }
    normalize_line_ends(file->bytes);
    uint64_t cost = 0;
    result = blank_comments(file);
    if (result == SW_OK) {
        result = check_structure(file, &cost);
    }
    if (result == SW_OK && cost > load->def.max_parsed_bytes) {
        return sw_fail(SW_ERR_LIMIT,
                       "%s: parsed, the file would take about %llu bytes, and the limit is %llu; "
                       "split it, or raise max_parsed_bytes",
                       file->path, (unsigned long long)cost,
                       (unsigned long long)load->def.max_parsed_bytes);
    }
    if (result == SW_OK && !*skip_space(file->bytes)) {
        return sw_fail(SW_ERR_FORMAT, "%s: the file is empty; it must hold a JSON object",
                       file->path);
    }
    return result;
}

static sw_result explain(const swi_file *file, const json_error_t *error)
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
    for (size_t i = 0; i < sizeof cures / sizeof *cures; i++) {
        if (strstr(error->text, cures[i].symptom)) {
            return sw_fail(SW_ERR_FORMAT, "%s:%d: %s; %s", file->path, error->line, error->text,
                           cures[i].cure);
        }
    }
    return sw_fail(SW_ERR_FORMAT, "%s:%d: %s", file->path, error->line, error->text);
}

swi_json swi_json_parse(swi_document *document, const swi_load *load, swi_file file)
{
    *document = (swi_document){.load = load, .file = file, .result = prepare(load, &file)};
    if (document->result == SW_OK) {
        json_error_t error;
        errno = 0;
        document->root =
            json_loadb(file.bytes, file.size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
        if (!document->root) {
            document->result = explain(&file, &error);
        }
    }
    swi_json root = {.document = document, .value = document->root};
    if (root.value && !json_is_object(root.value)) {
        swi_json_expected(&root, "an object");
    }
    return root;
}

swi_json swi_json_open(swi_document *document, const swi_load *load, const char *path)
{
    swi_file file;
    sw_result result = swi_file_read(load, path, &file);
    if (result != SW_OK) {
        *document = (swi_document){.load = load, .result = result};
        return (swi_json){.document = document};
    }
    return swi_json_parse(document, load, file);
}

sw_result swi_json_close(swi_document *document)
{
    json_decref(document->root);
    document->root = NULL;
    swi_file_free(document->load, &document->file);
    return document->result;
}

sw_result swi_json_load(const char *path, const sw_load_def *def, swi_json_reader *read,
                        const void *context, void *out)
{
    if (!out) {
        return swi_refuse_null("out");
    }
    void *made = NULL;
    swi_load load;
    sw_result result = swi_load_begin(&load, path, def);
    if (result == SW_OK) {
        swi_document document;
        swi_json root = swi_json_open(&document, &load, path);
        made = read(&root, context);
        result = swi_json_close(&document);
        swi_load_end(&load);
    }
    memcpy(out, &made, sizeof made);
    return result;
}

/// The position of a member among its object's, which Jansson keeps in file order.
static size_t member_position(json_t *object, const char *key)
{
    size_t position = 0;
    for (void *at = json_object_iter(object); at && strcmp(json_object_iter_key(at), key) != 0;
         at = json_object_iter_next(object, at)) {
        position++;
    }
    return position;
}

/// From one member or element to the one that is `count` further on.
static const char *skip_values(const char *at, size_t count)
{
    for (size_t depth = 0; *at && count > 0; at += *at == '"' ? string_length(at) : 1) {
        depth += *at == '{' || *at == '[';
        depth -= *at == '}' || *at == ']';
        count -= *at == ',' && depth == 0;
    }
    return skip_space(at);
}

/// Where a value or its key starts, in text that has parsed. An absent one is at its parent.
static const char *find_place(const swi_json *json)
{
    if (!json->parent) {
        return skip_space(json->document->file.bytes);
    }
    const char *at = find_place(json->parent);
    if (!json->value) {
        return at;
    }
    at += *at == '"' ? string_length(at) : 0;
    at += strcspn(at, "{[");
    size_t before = json->key ? member_position(json->parent->value, json->key) : json->index;
    return skip_values(at + (*at != '\0'), before);
}

uint32_t swi_json_line(swi_json json)
{
    return swi_json_ok(&json) ? (uint32_t)line_at(&json.document->file, find_place(&json)) : 0;
}

uint32_t swi_json_next_line(const swi_json *list, swi_json_cursor *cursor)
{
    if (!cursor->at) {
        swi_json first = swi_json_at(list, 0);
        *cursor = (swi_json_cursor){find_place(&first), swi_json_line(first)};
    } else {
        const char *next = skip_values(cursor->at, 1);
        *cursor =
            (swi_json_cursor){next, cursor->line + (uint32_t)count_line_ends(cursor->at, next)};
    }
    return cursor->line;
}

static void write_path(const swi_json *json, char *path, size_t capacity)
{
    if (!json->parent) {
        return;
    }
    write_path(json->parent, path, capacity);
    size_t used = strlen(path);
    if (json->key) {
        (void)snprintf(path + used, capacity - used, "%s%.64s", used ? "." : "", json->key);
    } else {
        (void)snprintf(path + used, capacity - used, "[%zu]", json->index);
    }
}

void swi_json_fail(const swi_json *json, sw_result code, const char *format, ...)
{
    if (!swi_json_ok(json)) {
        return;
    }
    char cause[800];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    char path[256] = "";
    write_path(json, path, sizeof path);
    const swi_file *file = &json->document->file;
    json->document->result =
        sw_fail(code, "%s:%zu: %s%s%s", file->path, line_at(file, find_place(json)), path,
                *path ? ": " : "", cause);
}
