// Two recordings are played side by side, step by step. Calls are judged by what they do, since the
// order of unrelated calls, or an extra one, may do no harm.
#include "api/difference.h"

#include "api/replay.h"
#include "state/ops.h"
#include "state/state.h"

#include <string.h>

typedef struct duet {
    sw_world *const *worlds;
    sw_replay replays[2];
    swi_calls calls[2];    ///< Of this step.
    swi_calls suspects[2]; ///< Of `suspect_step`.
    uint64_t suspect_step; ///< The last whose calls were unlike, or 0.
    sw_difference *out;
} duet;

static sw_result blame(const duet *at, int side, sw_result result)
{
    return result == SW_OK ? SW_OK
                           : sw_fail(result, "%c, at step %u: %s", 'A' + side,
                                     at->replays[side].info.played + 1, sw_last_error());
}

static bool worlds_differ(const duet *at)
{
    return swi_checksum(at->worlds[0]) != swi_checksum(at->worlds[1]);
}

static bool share_provider(const duet *at)
{
    return strcmp(at->replays[0].info.provider, at->replays[1].info.provider) == 0;
}

// ---- Reports ----

// The worlds' checksums differ.
static sw_result find_field(const duet *at)
{
    return swi_diff_worlds(at->worlds, at->out) ? SW_OK
                                                : swi_diff_hidden(at->worlds, true, at->out);
}

static sw_result describe_worlds(const duet *at)
{
    SWI_TRY(find_field(at));
    swi_describe_field(at->out);
    return SW_OK;
}

static sw_result report_calls(const duet *at)
{
    sw_difference *out = at->out;
    out->kind = SW_DIFF_CALLS;
    SWI_TRY(find_field(at));
    SWI_TRY(swi_name_calls(SWI_HEAP(at->worlds[0]), at->suspects, out));
    SWI_SAY(out->text,
            "The games' calls differ in step %llu: ", (unsigned long long)at->suspect_step);
    if (strcmp(out->calls[0], out->calls[1]) == 0) {
        SWI_SAY(out->text, "%s has other arguments. ", out->calls[0]);
    } else {
        SWI_SAY(out->text, "A has %s, where B has %s. ", out->calls[0], out->calls[1]);
    }
    if (at->suspect_step != out->step) {
        SWI_SAY(out->text,
                "That, or an earlier difference in their calls, first shows in step %llu. ",
                (unsigned long long)out->step);
    }
    swi_describe_field(out);
    return SW_OK;
}

static sw_result report_results(const duet *at)
{
    sw_difference *out = at->out;
    const sw_replay *a = &at->replays[0], *b = &at->replays[1];
    out->kind = SW_DIFF_RESULTS;
    SWI_SAY(out->text, "The same calls gave different results in step %u. ", a->info.played);
    if (!share_provider(at)) {
        SWI_SAY(out->text, "A was recorded on %s, and B on %s. ", a->info.provider,
                b->info.provider);
    }
    if (worlds_differ(at)) {
        return describe_worlds(at);
    }
    uint64_t here = swi_checksum(a->world);
    const char *agrees = here == a->checksum ? "A" : here == b->checksum ? "B" : "neither";
    SWI_SAY(out->object, "the recording");
    SWI_SAY(out->field, "checksum");
    SWI_SAY(out->values[0], "%016llx", (unsigned long long)a->checksum);
    SWI_SAY(out->values[1], "%016llx", (unsigned long long)b->checksum);
    SWI_SAY(out->text, "A replay here agrees with %s%s. ", agrees,
            a->info.revision_order ? ", but both are of another revision than this Swivel" : "");
    SWI_SAY(out->text,
            "So look for what a recording lacks: the provider's options, a mid-step hook, changes "
            "through native handles, or another build of Swivel or the provider. To see which "
            "field differs, take a snapshot or a save after that step on each peer, and compare "
            "those.");
    return SW_OK;
}

// ---- Playing ----

static sw_result play_calls(sw_replay *replay, swi_calls *calls)
{
    SWI_TRY(swi_replay_begin_step(replay));
    calls->count = 0;
    for (uint32_t op = SWI_NONE; op != SWI_OP_STEP;) {
        swi_reader bytes = replay->block;
        SWI_TRY(swi_replay_next_call(replay, &op));
        bytes.size = replay->block.at;
        SWI_TRY(SWI_APPEND(SWI_HEAP(replay->world), *calls, swi_read_call(bytes)));
    }
    swi_call *step = &calls->items[calls->count - 1];
    step->hash = swi_hash(step->hash, &replay->info.dt, sizeof replay->info.dt);
    return SW_OK;
}

static sw_result play_step(duet *at)
{
    at->out->step++;
    for (int side = 0; side < 2; side++) {
        SWI_TRY(blame(at, side, play_calls(&at->replays[side], &at->calls[side])));
    }
    if (swi_first_unlike_call(at->calls) != SWI_NONE) {
        at->suspect_step = at->out->step;
        for (int side = 0; side < 2; side++) {
            swi_calls spare = at->suspects[side];
            at->suspects[side] = at->calls[side];
            at->calls[side] = spare;
        }
        if (worlds_differ(at)) {
            return report_calls(at);
        }
    }
    for (int side = 0; side < 2; side++) {
        SWI_TRY(blame(at, side, swi_replay_end_step(&at->replays[side])));
    }
    // A call may act only within the step, as a veto does, or later, as on the time left to sleep.
    if (at->suspect_step > 0 && share_provider(at) && worlds_differ(at)) {
        return report_calls(at);
    }
    return at->replays[0].checksum != at->replays[1].checksum ? report_results(at) : SW_OK;
}

static sw_result compare_starts(const duet *at)
{
    const sw_replay *a = &at->replays[0], *b = &at->replays[1];
    sw_difference *out = at->out;
    // A revision's lower half is the provider's, and says nothing of another.
    int shift = share_provider(at) ? 0 : 16;
    if (a->revision >> shift != b->revision >> shift) {
        out->kind = SW_DIFF_STATE;
        SWI_SAY(out->object, "the world");
        SWI_SAY(out->field, "revision");
        SWI_SAY(out->values[0], "0x%x", a->revision);
        SWI_SAY(out->values[1], "0x%x", b->revision);
        swi_describe_field(out);
        SWI_SAY(out->text, " Peers must run the same release of Swivel and of the provider.");
    } else if (worlds_differ(at)) {
        out->kind = SW_DIFF_STATE;
        SWI_SAY(out->text, "The recordings start from different worlds. ");
        return describe_worlds(at);
    }
    return SW_OK;
}

// They agree as far as the shorter goes.
static sw_result compare_ends(const duet *at)
{
    sw_difference *out = at->out;
    const sw_replay_info *a = &at->replays[0].info, *b = &at->replays[1].info;
    for (int side = 0; side < 2; side++) {
        const sw_replay_info *info = &at->replays[side].info;
        if (info->cut_short && info->played == info->steps) {
            return sw_fail(SW_ERR_FORMAT,
                           "the recordings agree for %u steps, but then %c is cut short or damaged "
                           "from byte %u; use a whole copy to compare the rest",
                           info->played, 'A' + side, info->damaged_at);
        }
    }
    SWI_SAY(out->text, "The recordings agree for %u steps.", a->played);
    if (a->steps != b->steps) {
        out->kind = SW_DIFF_LENGTH;
        out->step++;
        SWI_SAY(out->object, "the recording");
        SWI_SAY(out->field, "steps");
        SWI_SAY(out->values[0], "%u", a->steps);
        SWI_SAY(out->values[1], "%u", b->steps);
        SWI_SAY(out->text, " Then %s ends, and %s goes on to step %u.",
                a->steps < b->steps ? "A" : "B", a->steps < b->steps ? "B" : "A",
                a->steps < b->steps ? b->steps : a->steps);
    }
    return SW_OK;
}

static sw_result play(duet *at)
{
    for (int side = 0; side < 2; side++) {
        sw_result result = swi_replay_start(&at->replays[side]);
        if (result != SW_OK) {
            return sw_fail(result, "%c: %s", 'A' + side, sw_last_error());
        }
    }
    SWI_TRY(compare_starts(at));
    const sw_replay_info *a = &at->replays[0].info, *b = &at->replays[1].info;
    while (at->out->kind == SW_DIFF_NONE && a->played < a->steps && b->played < b->steps) {
        SWI_TRY(play_step(at));
    }
    return at->out->kind == SW_DIFF_NONE ? compare_ends(at) : SW_OK;
}

sw_result swi_diff_recordings(sw_world *const worlds[2], const swi_reader files[2],
                              sw_difference *out)
{
    duet at = {.worlds = worlds, .out = out};
    for (int side = 0; side < 2; side++) {
        at.replays[side] = (sw_replay){
            .world = worlds[side], .bytes = files[side].bytes, .size = files[side].size};
    }
    sw_result result = play(&at);
    for (int side = 0; side < 2; side++) {
        SWI_FREE(SWI_HEAP(worlds[side]), at.replays[side].points);
        SWI_FREE(SWI_HEAP(worlds[side]), at.calls[side]);
        SWI_FREE(SWI_HEAP(worlds[side]), at.suspects[side]);
    }
    return result;
}
