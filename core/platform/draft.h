// A draft is the temporary file that is renamed over another once it is whole.
//
// Every folder has the same few names for drafts. A writer keeps its draft locked until the rename,
// and the system drops the lock if the writer dies. So a draft that is not locked is abandoned, and
// the next writer finds and removes it without listing the folder.
#ifndef SWI_DRAFT_H
#define SWI_DRAFT_H

#include "platform/module.h"

#include <stdio.h>
#include <string.h>

enum {
    SWI_DRAFT_NAMES = 16, ///< So many may write in one folder at once. Any more wait their turn.
    /// Later names serve only if those are taken by files that cannot be removed.
    SWI_MAX_DRAFT_NAMES = 1000,
};

typedef struct swi_draft_path {
    char text[SWI_PATH_MAX + 32];
} swi_draft_path;

static inline void swi_draft_name(const char *target, unsigned number, swi_draft_path *out)
{
    size_t folder = strlen(target);
    while (folder > 0 && !strchr(SWI_SLASHES, target[folder - 1])) {
        folder--;
    }
    (void)snprintf(out->text, sizeof out->text, "%.*s.swivel-%u.tmp", (int)folder, target, number);
}

#endif
