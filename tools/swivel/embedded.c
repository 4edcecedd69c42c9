#include "embedded.h"

#include <string.h>

const char *embedded_text(const char *stem, const char *extension)
{
    size_t length = strlen(stem);
    for (const embedded_file *file = embedded_files; file->name; file++) {
        if (strncmp(file->name, stem, length) == 0 && strcmp(file->name + length, extension) == 0) {
            return file->text;
        }
    }
    return NULL;
}
