// A world as a whole: checksums, snapshots, saves, switching provider, recordings, and how two
// of those differ.
#ifndef SWIVEL_STATE_H
#define SWIVEL_STATE_H

#include <swivel/base.h>

SW_BEGIN_DECLS

/// A hash of the simulated state, for peers to compare; 0 for no world. [reads]
SW_API uint64_t sw_world_checksum(const sw_world *world);

/// Changes whenever a release of Swivel or of the provider changes results. Peers need the same
/// revision to agree, and so do snapshots. [reads]
SW_API uint32_t sw_world_revision(const sw_world *world);

/// Writes everything that affects later results, for rollback; needs SW_CAP_SNAPSHOT. `*size` is
/// the room needed. A NULL `buffer` only measures; one too small gives SW_ERR_LIMIT. [reads]
SW_API sw_result sw_world_snapshot(const sw_world *world, void *buffer, size_t capacity,
                                   size_t *size);

/// Names the memory of your snapshot buffers, in place of any named before; NULL names none. You
/// promise that each buffer there was zeroed, and has since been written only by taking snapshots
/// into it. Snapshots there then skip the tile maps' cells that the buffer has already, and
/// restores from there skip those that the world has. The bytes come out the same. [writes]
SW_API sw_result sw_world_reuse_snapshots(sw_world *world, const void *memory, size_t size);

/// Returns to a snapshot of this world, or of one with the same scale, provider and revision.
/// Raises no events, and empties the lists of events and moved bodies. Handles valid then are valid
/// again; listeners and hooks stay as they are. [writes]
SW_API sw_result sw_world_restore(sw_world *world, const void *snapshot, size_t size);

/// Writes the world in a format that any provider, machine and later release can load. Sizes are
/// as for sw_world_snapshot(). [reads]
SW_API sw_result sw_world_save(const sw_world *world, void *buffer, size_t capacity, size_t *size);

/// Replaces all that is in the world, settings and scale included, and keeps its provider. Handles
/// of the saved world are valid in their SW_PORTABLE() form. Bodies may settle a little. [writes]
SW_API sw_result sw_world_load(sw_world *world, const void *saved, size_t size);

/// Saves beside `path` and then renames, so a failed write leaves the old file whole. [reads]
SW_API sw_result sw_world_save_file(const sw_world *world, const char *path);

/// [writes]
SW_API sw_result sw_world_load_file(sw_world *world, const char *path);

/// Moves the running world to another provider, with its handles and touching pairs, and raises no
/// false events. If that provider lacks something in use, the error names it. [writes]
SW_API sw_result sw_world_switch(sw_world *world, const char *provider);

/// Records the world as it is and every later call to `path`. A start that fails leaves an older
/// file whole. NULL ends the recording, and reports any failed write. SWIVEL_RECORD=FILE does the
/// same for a program's worlds: FILE, FILE.2 and so on. [writes]
SW_API sw_result sw_world_record(sw_world *world, const char *path);

/// A recording being played into a world.
typedef struct sw_replay sw_replay;

typedef struct sw_replay_info {
    const char *provider; ///< On which it was recorded. Valid until the replay is closed.
    uint32_t steps;       ///< In the file, up to any damage.
    uint32_t played;      ///< Steps so far.
    uint32_t diverged_at; ///< The first step whose checksum differed from the recorded one, or 0.
    uint32_t cut_short;   ///< 1 if the file ends early, as after a crash, or is damaged.
    uint32_t refused;     ///< Calls that did not apply here, such as to a joint that broke sooner.
    float dt;             ///< Of the last step played, or before any, of the first.
    uint32_t damaged_at;  ///< If it is cut short, the first byte that cannot be played; else 0.
    /// -1 if it was recorded at an older revision, 1 at a newer, or else 0. Another revision has
    /// other results, so its checksums are not compared, and `diverged_at` stays 0.
    int32_t revision_order;
} sw_replay_info;

/// Loads the recording's start into `world`, which must outlive the replay. Damage after
/// the start is no error: see `cut_short`. [writes]
SW_API sw_result sw_replay_open(sw_world *world, const char *path, sw_replay **out);

/// Plays the calls up to and including the next step. Past the last, gives SW_ERR_STATE. [writes]
SW_API sw_result sw_replay_step(sw_replay *replay);

/// [reads]
SW_API sw_result sw_replay_get_info(const sw_replay *replay, sw_replay_info *out, size_t out_size);

/// NULL is allowed. [writes]
SW_API void sw_replay_close(sw_replay *replay);

enum {
    SW_DIFF_NONE = 0,
    SW_DIFF_STATE = 1,   ///< Two snapshots or saves differ, or the starts of two recordings.
    SW_DIFF_CALLS = 2,   ///< The games made different calls, which gave different states.
    SW_DIFF_RESULTS = 3, ///< The same calls gave different checksums.
    SW_DIFF_LENGTH = 4,  ///< One recording goes on after the other has ended.
};

/// The first difference between A and B. Text that does not apply is empty.
typedef struct sw_difference {
    uint32_t kind; ///< An SW_DIFF_ value.
    uint32_t reserved;
    /// In recordings, the first whose state differs: from 1, and 0 for their start. Otherwise the
    /// steps that A has taken.
    uint64_t step;
    sw_body_id body; ///< In its SW_PORTABLE() form, if the object is a body or belongs to one.
    char object[64]; ///< Such as "shape 7 of body 3"; or a part of the state that has no fields.
    char field[64];  ///< As in the object's definition, such as "friction".
    char values[2][64];
    char calls[2][64]; ///< With SW_DIFF_CALLS, such as "sw_body_apply_impulse on body 3".
    char text[768];    ///< All of this in a few sentences, with what to try next.
} sw_difference;

/// Finds where two peers parted. Takes two snapshots, of worlds or of ECSs, two saves, or two
/// recordings, which it plays. Their providers must be installed. User data is not compared.
/// [any-thread]
SW_API sw_result sw_diff(const void *a, size_t a_size, const void *b, size_t b_size,
                         sw_difference *out, size_t out_size);

SW_END_DECLS
#endif
