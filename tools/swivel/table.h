// Text for a terminal: aligned tables and wrapped paragraphs. Control characters are never passed
// on, since names come from users' files.
#ifndef TOOL_TABLE_H
#define TOOL_TABLE_H

#include "lists.h"

/// All zero but for `alignment`, which has an 'l' or an 'r' for each column. A row's last cell may
/// be followed by none, and then does not widen its column.
typedef struct table {
    const char *alignment;
    LIST(char *) cells; ///< NULL ends a row.
} table;

void table_add(table *rows, const char *format, ...) SW_PRINTF(2, 3);
void table_end_row(table *rows);

/// Prints it, indented, and frees it.
void table_print(table *rows, FILE *file);

/// Wraps at spaces. Later lines are indented as far as `lead` is long.
void print_wrapped(FILE *file, const char *lead, const char *text);

#endif
