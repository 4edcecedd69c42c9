// What surrounds a save, a snapshot and each block of a recording: an 8-byte name, a version and
// the size before, and a hash after.
#ifndef SWI_ENVELOPE_H
#define SWI_ENVELOPE_H

#include "base/stream.h"

typedef struct swi_format {
    char magic[9];
    const char *noun; ///< For messages.
    uint32_t version; ///< The one written; every earlier one is read too.
} swi_format;

extern const swi_format swi_save_format, swi_snapshot_format, swi_recording_format;

/// For writing a snapshot inside a recording. It has the hash of saves, since every release checks
/// that before it looks at the revision, and would otherwise take the recording to be damaged.
extern const swi_format swi_recorded_snapshot_format;

/// Returns where the envelope starts, for swi_envelope_close().
size_t swi_envelope_open(swi_writer *writer, const swi_format *format);
void swi_envelope_close(swi_writer *writer, const swi_format *format, size_t start);

/// Checks the envelope at the start of `bytes`, and gives a reader of its contents. `*used`, unless
/// NULL, is its whole size; with NULL, nothing may follow it.
sw_result swi_envelope_read(const swi_format *format, const void *bytes, size_t size,
                            swi_reader *out, size_t *used);

/// What a snapshot's contents start with, before those of the modules.
typedef struct swi_origin {
    const char *provider;
    uint32_t revision;
    bool are_settings_dirty;
} swi_origin;

swi_origin swi_get_origin(swi_reader *reader);

#endif
