#include "state/recorder.h"

#include "platform/platform.h"
#include "state/envelope.h"
#include "state/ops.h"
#include "state/state.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct swi_recorder {
    FILE *file;
    int error; ///< The first errno of a failed write.
    char path[256];
} swi_recorder;

// A block starts with its step's length, or 0, so that a reader can count steps without playing.
enum {
    DT_AT = 20
};

static void open_block(swi_writer *calls)
{
    calls->size = 0;
    swi_envelope_open(calls, &swi_recording_format);
    swi_put_f32(calls, 0);
}

static void close_block(swi_writer *calls, float dt)
{
    if (!calls->failed) {
        swi_put_f32(&(swi_writer){.bytes = calls->bytes + DT_AT, .capacity = sizeof dt}, dt);
    }
    swi_envelope_close(calls, &swi_recording_format, 0);
}

// Flushed each time, so that a crash loses at most the step that caused it.
static void write_block(sw_world *world, float dt)
{
    swi_recorder *recorder = world->owner.recording.recorder;
    swi_writer *calls = &world->owner.recording.calls;
    close_block(calls, dt);
    if (!recorder->error && calls->failed) {
        recorder->error = ENOMEM;
    }
    if (!recorder->error && (fwrite(calls->bytes, 1, calls->size, recorder->file) != calls->size ||
                             fflush(recorder->file) != 0)) {
        recorder->error = errno ? errno : EIO;
    }
    open_block(calls);
}

// The save plays on any provider. The snapshot makes the replay exact on this one; an empty world
// needs none, which leaves a replay free to use other options.
static void put_state(sw_world *world, swi_writer *calls)
{
    bool exact = (swi_capabilities(world) & SW_CAP_SNAPSHOT) && swi_body_slot_count(world) > 0;
    swi_save(world, calls);
    swi_put_u32(calls, exact);
    if (exact) {
        swi_snapshot(world, calls, &swi_recorded_snapshot_format);
    }
}

void swi_recorder_note_state(sw_world *world)
{
    swi_writer *calls = swi_record(world, SWI_OP_STATE);
    if (calls) {
        put_state(world, calls);
    }
}

void swi_recorder_note_step(sw_world *world, float dt)
{
    swi_writer *calls = swi_record(world, SWI_OP_STEP);
    if (calls) {
        swi_put_u64(calls, swi_checksum(world));
        write_block(world, dt);
    }
}

static void free_recorder(sw_world *world)
{
    swi_writer_free(&world->owner.recording.calls);
    swi_release(SWI_HEAP(world), world->owner.recording.recorder, sizeof(swi_recorder));
    world->owner.recording.recorder = NULL;
}

sw_result swi_recorder_stop(sw_world *world)
{
    swi_recorder *recorder = world->owner.recording.recorder;
    if (!swi_record(world, SWI_OP_END)) {
        return SW_OK;
    }
    write_block(world, 0);
    if (fclose(recorder->file) != 0 && !recorder->error) {
        recorder->error = errno ? errno : EIO;
    }
    sw_result result = SW_OK;
    if (recorder->error) {
        result = sw_fail(recorder->error == ENOMEM ? SW_ERR_MEMORY : SW_ERR_IO,
                         "%s: the recording is cut short: %s; it plays up to the cut",
                         recorder->path, strerror(recorder->error));
    }
    free_recorder(world);
    return result;
}

// An older file at `path` is replaced only once this block is whole on the disk.
static sw_result write_first_block(sw_world *world, const char *path)
{
    swi_writer *calls = &world->owner.recording.calls;
    open_block(calls);
    swi_put_text(calls, swi_provider_name(world));
    swi_recorder_note_state(world);
    // Last, since the first release neither wrote it nor reads that far.
    swi_put_u32(calls, swi_revision(world));
    close_block(calls, 0);
    if (calls->failed) {
        return sw_fail(SW_ERR_MEMORY, "%s: cannot record there: out of memory", path);
    }
    FILE **file = &world->owner.recording.recorder->file;
    if (swi_file_start(path, calls->bytes, calls->size, file) != SW_OK) {
        return sw_fail(SW_ERR_IO, "%s; record in a folder that you can write to and that has room",
                       sw_last_error());
    }
    open_block(calls);
    return SW_OK;
}

sw_result swi_recorder_start(sw_world *world, const char *path)
{
    if (world->owner.recording.recorder) {
        return sw_fail(
            SW_ERR_STATE,
            "the world is already being recorded to %s; end that first, with a NULL path",
            world->owner.recording.recorder->path);
    }
    swi_recorder *recorder = swi_allocate(SWI_HEAP(world), sizeof *recorder);
    if (!recorder) {
        return SW_ERR_MEMORY;
    }
    (void)snprintf(recorder->path, sizeof recorder->path, "%s", path);
    world->owner.recording = (swi_recording){.calls.heap = SWI_HEAP(world), .recorder = recorder};
    sw_result result = write_first_block(world, path);
    if (result != SW_OK) {
        free_recorder(world);
    }
    return result;
}

sw_result swi_recorder_start_from_environment(sw_world *world, uint32_t serial)
{
    const char *path = getenv("SWIVEL_RECORD");
    char numbered[4096];
    if (!path || !path[0]) {
        return SW_OK;
    }
    if (serial > 1) {
        (void)snprintf(numbered, sizeof numbered, "%s.%u", path, serial);
        path = numbered;
    }
    sw_result result = swi_recorder_start(world, path);
    return result == SW_OK ? SW_OK : sw_fail(result, "SWIVEL_RECORD: %s", sw_last_error());
}
