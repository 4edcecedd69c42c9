#include "assets/json_reals.h"

#include "assets/file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t swi_json_string_length(const char *text)
{
    assert(text[0] == '"');
    size_t at = 1;
    while (text[at] && text[at] != '"' && text[at] != '\n') {
        at += text[at] == '\\' && text[at + 1] ? 2 : 1;
    }
    return at + (text[at] == '"');
}

// ---- Finding numbers ----

/// A number in the text, without its sign. After the last, it is empty and at the terminator.
typedef struct number {
    const char *start, *end;
    bool is_real;
} number;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *skip_digits(const char *at)
{
    while (is_digit(*at)) {
        at++;
    }
    return at;
}

/// Takes only what JSON's grammar allows, so that Jansson still sees what is wrong with "01.5".
static number next_number(const char *at)
{
    while (*at && !is_digit(*at)) {
        at += *at == '"' ? swi_json_string_length(at) : 1;
    }
    const char *whole_end = *at == '0' ? at + 1 : skip_digits(at);
    const char *end = whole_end;
    if (end[0] == '.' && is_digit(end[1])) {
        end = skip_digits(end + 1);
    }
    if (end[0] == 'e' || end[0] == 'E') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        end = is_digit(*exponent) ? skip_digits(exponent) : end;
    }
    return (number){at, end, end > whole_end};
}

static number next_real(const char *at)
{
    number found = next_number(at);
    while (*found.start && !found.is_real) {
        found = next_number(found.end);
    }
    return found;
}

// ---- Hiding the reals ----

typedef struct feed {
    const char *at;
    number real; ///< The first that does not end before `at`.
} feed;

/// Gives Jansson the text, with all but the first digit of each real turned to spaces.
static size_t feed_text(void *buffer, size_t capacity, void *context)
{
    feed *from = context;
    char *out = buffer;
    size_t count = 0;
    for (; count < capacity && *from->at; count++, from->at++) {
        if (from->at == from->real.end) {
            from->real = next_real(from->at);
        }
        out[count] = (char)(from->at > from->real.start ? ' ' : *from->at);
    }
    return count;
}

// ---- Putting them back ----

/// A walk through the tree and the text together. Jansson keeps members in file order, so the two
/// meet the same numbers.
typedef struct walk {
    const char *text, *at;
    json_error_t *error;
} walk;

static json_t *read_real(const walk *self, number found)
{
    double value = strtod(found.start, NULL);
    if (isinf(value)) {
        int length = found.end - found.start < 20 ? (int)(found.end - found.start) : 20;
        self->error->line = 1 + (int)swi_count_line_ends(self->text, found.start);
        (void)snprintf(self->error->text, sizeof self->error->text,
                       "real number overflow near '%.*s'", length, found.start);
        return NULL;
    }
    return json_real(found.start > self->text && found.start[-1] == '-' ? -value : value);
}

/// Returns `value` with the reals inside it restored, or a new real to take its place, or NULL
/// after a failure. Replacing a member or an element allocates nothing, so it cannot fail.
static json_t *restore_reals(walk *self, json_t *value)
{
    if (json_is_integer(value)) {
        number found = next_number(self->at);
        assert(found.end > found.start);
        self->at = found.end;
        return found.is_real ? read_real(self, found) : value;
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *old = json_array_get(value, i);
        json_t *restored = restore_reals(self, old);
        if (!restored || (restored != old && json_array_set_new(value, i, restored) != 0)) {
            return NULL;
        }
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        json_t *old = json_object_iter_value(at);
        json_t *restored = restore_reals(self, old);
        if (!restored || (restored != old && json_object_iter_set_new(value, at, restored) != 0)) {
            return NULL;
        }
    }
    return value;
}

json_t *swi_json_loads(const char *text, size_t flags, json_error_t *error)
{
    assert(flags & JSON_REJECT_DUPLICATES); // A dropped member would put the walk out of step.
    feed from = {text, next_real(text)};
    bool has_reals = from.real.is_real;
    json_t *root = json_load_callback(feed_text, &from, flags, error);
    if (!root || !has_reals) {
        return root;
    }
    json_t *restored = restore_reals(&(walk){text, text, error}, root);
    if (restored != root) {
        json_decref(root);
    }
    return restored;
}
