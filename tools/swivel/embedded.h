// Text files that the build puts inside the command, so that it needs none beside it.
#ifndef TOOL_EMBEDDED_H
#define TOOL_EMBEDDED_H

typedef struct embedded_file {
    const char *name, *text;
} embedded_file;

/// It ends with a NULL name.
extern const embedded_file embedded_files[];

/// The text of the file whose name is `stem` and then `extension`, or NULL.
const char *embedded_text(const char *stem, const char *extension);

#endif
