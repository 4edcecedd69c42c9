// Playing a recording.
#include "api/replay.h"

#include "api/replay_call.h"
#include "platform/platform.h"
#include "state/envelope.h"
#include "state/ops.h"
#include "state/state.h"
#include "world/call.h"

#include <string.h>

static sw_result next_block(const sw_replay *replay, size_t *at, swi_reader *block, float *dt)
{
    size_t size = 0;
    SWI_TRY(swi_envelope_read(&swi_recording_format, replay->bytes + *at, replay->size - *at, block,
                              &size));
    *at += size;
    *dt = swi_get_f32(block);
    return SW_OK;
}

// Counts up to the closing block, or to the first that is missing or damaged. Nothing after damage
// can be played, since each step builds on the calls before it.
static void count_steps(sw_replay *replay)
{
    swi_reader block;
    float dt;
    size_t at = replay->at;
    while (next_block(replay, &at, &block, &dt) == SW_OK) {
        if (dt == 0) {
            return;
        }
        replay->info.dt = replay->info.steps++ == 0 ? dt : replay->info.dt;
    }
    replay->info.cut_short = 1;
    replay->info.damaged_at = (uint32_t)at;
}

// A revision's upper half is the core's. The lower is the provider's, and says nothing of another.
static int32_t compare_revisions(const sw_replay *replay, uint32_t recorded)
{
    bool is_same_provider = strcmp(replay->info.provider, swi_provider_name(replay->world)) == 0;
    uint32_t compared = is_same_provider ? UINT32_MAX : UINT32_MAX << 16;
    uint32_t theirs = recorded & compared, ours = swi_revision(replay->world) & compared;
    return (theirs > ours) - (theirs < ours);
}

sw_result swi_replay_start(sw_replay *replay)
{
    swi_reader block;
    float dt;
    SWI_TRY(next_block(replay, &replay->at, &block, &dt));
    count_steps(replay);
    replay->info.provider = swi_get_text(&block);
    swi_expect(&block, swi_get_u32(&block) == SWI_OP_STATE);
    SWI_TRY(swi_reader_result(&block, "first bytes"));
    SWI_TRY(swi_replay_call(replay->world, SWI_OP_STATE, &block, &replay->points));
    // The first release wrote no revision. The reader then gives 0, which is older than any.
    replay->revision = swi_get_u32(&block);
    replay->info.revision_order = compare_revisions(replay, replay->revision);
    return SW_OK;
}

static sw_result open_file(sw_replay *replay, const char *path)
{
    SWI_TRY(swi_file_read(&replay->heap, path, SWI_LARGEST_FILE, &replay->file));
    replay->bytes = replay->file.items;
    replay->size = replay->file.count;
    sw_result result = swi_replay_start(replay);
    return result == SW_OK ? SW_OK : sw_fail(result, "%s: %s", path, sw_last_error());
}

sw_result sw_replay_open(sw_world *world, const char *path, sw_replay **out)
{
    SWI_TRY(swi_check_pointer("out", out));
    *out = NULL;
    SWI_TRY(swi_check_unmanaged(world, "replay into", "create a plain world for the replay"));
    SWI_TRY(swi_check_pointer("path", path));
    sw_replay *replay = swi_allocate(SWI_HEAP(world), sizeof *replay);
    if (!replay) {
        return SW_ERR_MEMORY;
    }
    replay->world = world;
    replay->heap = world->owner.heap;
    sw_result result = open_file(replay, path);
    if (result == SW_OK) {
        *out = replay;
    } else {
        sw_replay_close(replay);
    }
    return result;
}

sw_result swi_replay_begin_step(sw_replay *replay)
{
    return next_block(replay, &replay->at, &replay->block, &replay->info.dt);
}

sw_result swi_replay_next_call(sw_replay *replay, uint32_t *op)
{
    sw_result result = SW_OK;
    *op = swi_get_u32(&replay->block);
    if (*op != SWI_OP_STEP) {
        // The program that made these calls may have had a lenient world.
        swi_owner *owner = &replay->world->owner;
        bool was_lenient = owner->lenient;
        owner->lenient = true;
        result = swi_replay_call(replay->world, *op, &replay->block, &replay->points);
        owner->lenient = was_lenient;
    }
    SWI_TRY(swi_reader_result(&replay->block, "calls"));
    // On another provider the world has gone its own way, and a call may no longer apply.
    bool is_refused = result == SW_ERR_HANDLE || result == SW_ERR_INVALID;
    replay->info.refused += is_refused;
    return is_refused ? SW_OK : result;
}

sw_result swi_replay_end_step(sw_replay *replay)
{
    SWI_TRY(sw_world_step(replay->world, replay->info.dt));
    replay->info.played++;
    replay->checksum = swi_get_u64(&replay->block);
    if (replay->info.revision_order == 0 && !replay->info.diverged_at &&
        replay->checksum != swi_checksum(replay->world)) {
        replay->info.diverged_at = replay->info.played;
    }
    return SW_OK;
}

static sw_result play_step(sw_replay *replay)
{
    SWI_TRY(swi_replay_begin_step(replay));
    uint32_t op;
    do {
        SWI_TRY(swi_replay_next_call(replay, &op));
    } while (op != SWI_OP_STEP);
    return swi_replay_end_step(replay);
}

sw_result sw_replay_step(sw_replay *replay)
{
    SWI_TRY(swi_check_pointer("replay", replay));
    SWI_TRY(swi_check_idle(replay->world, "replay into"));
    if (replay->info.cut_short && replay->info.played == replay->info.steps) {
        return sw_fail(SW_ERR_STATE,
                       "the replay ended after step %u: the recording is cut short or damaged from "
                       "byte %u",
                       replay->info.played, replay->info.damaged_at);
    }
    if (replay->broken || replay->info.played == replay->info.steps) {
        return sw_fail(SW_ERR_STATE, "the replay %s after step %u; open it again to start over",
                       replay->broken ? "failed" : "ended", replay->info.played);
    }
    sw_result result = play_step(replay);
    replay->broken = result != SW_OK;
    return result == SW_OK ? SW_OK
                           : sw_fail(result, "step %u of the recording: %s",
                                     replay->info.played + 1, sw_last_error());
}

sw_result sw_replay_get_info(const sw_replay *replay, sw_replay_info *out, size_t out_size)
{
    SWI_TRY(swi_check_pointer("replay", replay));
    return swi_write_sized(out, out_size, &replay->info, sizeof replay->info);
}

void sw_replay_close(sw_replay *replay)
{
    if (replay) {
        const sw_allocator heap = replay->heap;
        SWI_FREE(&heap, replay->file);
        SWI_FREE(&heap, replay->points);
        swi_release(&heap, replay, sizeof *replay);
    }
}
