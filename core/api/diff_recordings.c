// Two recordings are played side by side, call by call. Calls are judged by what they do, and not
// by their bytes, since user data and the order of unrelated calls may differ without harm.
#include "api/difference.h"

#include "api/replay.h"
#include "force/zones.h"
#include "state/ops.h"
#include "state/state.h"

#include <string.h>

static const struct {
    uint32_t op;
    const char *name;
    const char *subject; ///< What the handle that starts its arguments names, if it has one.
} known_calls[] = {
    {SWI_OP_STEP, "sw_world_step", NULL},
    {SWI_OP_STATE, "a load, restore or switch", NULL},
    {SWI_OP_SETTINGS, "sw_world_set_settings", NULL},
    {SWI_OP_SOURCES, "sw_world_set_gravity_sources", NULL},
    {SWI_OP_DETAIL, "sw_world_set_detail", NULL},
    {SWI_OP_LAYER_NAME, "sw_layer_set_name", NULL},
    {SWI_OP_LAYER_COLLIDES, "sw_layer_set_collides", NULL},
    {SWI_OP_IGNORE, "sw_body_set_ignored", "body"},
    {SWI_OP_BODY_CREATE, "sw_body_create", NULL},
    {SWI_OP_BODY_SET, "sw_body_set", "body"},
    {SWI_OP_SHAPE_CREATE, "sw_shape_create", "body"},
    {SWI_OP_SHAPE_SET, "sw_shape_set", "shape"},
    {SWI_OP_SHAPE_DESTROY, "sw_shape_destroy", "shape"},
    {SWI_OP_JOINT_CREATE, "sw_joint_create", NULL},
    {SWI_OP_JOINT_SET, "sw_joint_set", "joint"},
    {SWI_OP_JOINT_DESTROY, "sw_joint_destroy", "joint"},
    {SWI_OP_SHIFT_ORIGIN, "sw_world_shift_origin", NULL},
    {SWI_OP_SHAPE_FILTER, "sw_shape_set_filter", "shape"},
    {SWI_OP_SHAPE_USER_DATA, "sw_shape_set_user_data", "shape"},
    {SWI_OP_BODY_DESTROY, "sw_body_destroy", "body"},
    {SWI_OP_WAKE, "sw_body_wake", "body"},
    {SWI_OP_DROP_THROUGH, "sw_body_drop_through", "body"},
    {SWI_OP_TELEPORT, "sw_body_teleport", "body"},
    {SWI_OP_MOVE_TO, "sw_body_move_to", "body"},
    {SWI_OP_VELOCITY, "sw_body_set_velocity", "body"},
    {SWI_OP_ANGULAR_VELOCITY, "sw_body_set_angular_velocity", "body"},
    {SWI_OP_FORCE, "sw_body_apply_force", "body"},
    {SWI_OP_ACCELERATION, "sw_body_apply_acceleration", "body"},
    {SWI_OP_IMPULSE, "sw_body_apply_impulse", "body"},
    {SWI_OP_TORQUE, "sw_body_apply_torque", "body"},
    {SWI_OP_ANGULAR_IMPULSE, "sw_body_apply_angular_impulse", "body"},
    {SWI_OP_SLEEP, "sw_body_sleep", "body"},
    {SWI_OP_BOTH_VELOCITIES, "sw_world_set_velocities", "body"},
    {SWI_OP_CHARACTER, "sw_character_set", "body"},
    {SWI_OP_CHARACTER + 1, "sw_character_remove", "body"},
    {SWI_OP_CHARACTER + 2, "sw_character_move", "body"},
    {SWI_OP_TILEMAP, "sw_tilemap_create", "body"},
    {SWI_OP_TILEMAP + 1, "sw_tilemap_add_kind", "body"},
    {SWI_OP_TILEMAP + 2, "sw_tilemap_set_cells", "body"},
    {SWI_OP_ZONE_SET, "sw_zone_set", "body"},
    {SWI_OP_ZONE_REMOVE, "sw_zone_remove", "body"},
    {SWI_OP_EXPLODE, "sw_world_explode", NULL},
    {SWI_OP_VETOES, "a veto by the pre-solve callback", NULL},
};

typedef struct call {
    uint32_t op;
    swi_reader bytes; ///< From its number to the end of its arguments.
} call;

typedef struct duet {
    sw_world *const *worlds;
    sw_replay replays[2];
    call suspects[2]; ///< The first calls of this step that were unlike, if `has_suspects`.
    bool has_suspects;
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

// ---- Reports ----

static void name_call(call made, char *text, size_t size)
{
    for (size_t i = 0; i < SWI_LENGTH(known_calls); i++) {
        if (known_calls[i].op == made.op) {
            swi_say(text, size, "%s", known_calls[i].name);
            if (known_calls[i].subject) {
                swi_get_u32(&made.bytes);
                swi_say(text, size, " on %s %u", known_calls[i].subject,
                        swi_handle_index(swi_get_u64(&made.bytes)));
            }
            return;
        }
    }
    swi_say(text, size, "call number %u", made.op);
}

// The worlds' checksums differ.
static sw_result describe_worlds(const duet *at)
{
    if (!swi_diff_worlds(at->worlds, at->out)) {
        SWI_TRY(swi_diff_hidden(at->worlds, true, at->out));
    }
    swi_describe_field(at->out);
    return SW_OK;
}

static sw_result report_calls(const duet *at)
{
    sw_difference *out = at->out;
    unsigned long long step = out->step;
    out->kind = SW_DIFF_CALLS;
    name_call(at->suspects[0], out->calls[0], sizeof out->calls[0]);
    name_call(at->suspects[1], out->calls[1], sizeof out->calls[1]);
    if (strcmp(out->calls[0], out->calls[1]) == 0) {
        SWI_SAY(out->text, "The games' calls differ in step %llu: %s has other arguments. ", step,
                out->calls[0]);
    } else {
        SWI_SAY(out->text, "The games' calls differ in step %llu: A has %s, where B has %s. ", step,
                out->calls[0], out->calls[1]);
    }
    return describe_worlds(at);
}

static sw_result report_results(const duet *at)
{
    sw_difference *out = at->out;
    const sw_replay *a = &at->replays[0], *b = &at->replays[1];
    out->kind = SW_DIFF_RESULTS;
    SWI_SAY(out->text, "The same calls gave different results in step %u. ", a->info.played);
    if (strcmp(a->info.provider, b->info.provider) != 0) {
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

static sw_result play_call(duet *at, int side, call *made)
{
    sw_replay *replay = &at->replays[side];
    made->bytes = replay->block;
    SWI_TRY(blame(at, side, swi_replay_next_call(replay, &made->op)));
    made->bytes.size = replay->block.at;
    return SW_OK;
}

// A veto acts only within the step, so the checksum cannot show yet whether it matters.
static bool are_unlike(const duet *at, const call calls[2])
{
    const swi_reader *a = &calls[0].bytes, *b = &calls[1].bytes;
    if (calls[0].op != calls[1].op) {
        return true;
    }
    bool is_same = a->size - a->at == b->size - b->at &&
                   memcmp(a->bytes + a->at, b->bytes + b->at, a->size - a->at) == 0;
    return !is_same && (calls[0].op == SWI_OP_VETOES || worlds_differ(at));
}

static sw_result play_calls(duet *at)
{
    call calls[2] = {{.op = SWI_NONE}, {.op = SWI_NONE}};
    at->has_suspects = false;
    while (calls[0].op != SWI_OP_STEP || calls[1].op != SWI_OP_STEP) {
        for (int side = 0; side < 2; side++) {
            if (calls[side].op != SWI_OP_STEP) {
                SWI_TRY(play_call(at, side, &calls[side]));
            }
        }
        bool has_other_dt =
            calls[0].op == SWI_OP_STEP && at->replays[0].info.dt != at->replays[1].info.dt;
        if (!at->has_suspects && (has_other_dt || are_unlike(at, calls))) {
            memcpy(at->suspects, calls, sizeof calls);
            at->has_suspects = true;
        }
    }
    return SW_OK;
}

static sw_result play_step(duet *at)
{
    at->out->step++;
    for (int side = 0; side < 2; side++) {
        SWI_TRY(blame(at, side, swi_replay_begin_step(&at->replays[side])));
    }
    SWI_TRY(play_calls(at));
    if (at->has_suspects && worlds_differ(at)) {
        return report_calls(at);
    }
    for (int side = 0; side < 2; side++) {
        SWI_TRY(blame(at, side, swi_replay_end_step(&at->replays[side])));
    }
    if (at->has_suspects && worlds_differ(at)) {
        return report_calls(at);
    }
    return at->replays[0].checksum != at->replays[1].checksum ? report_results(at) : SW_OK;
}

static sw_result compare_starts(const duet *at)
{
    const sw_replay *a = &at->replays[0], *b = &at->replays[1];
    sw_difference *out = at->out;
    // A revision's lower half is the provider's, and says nothing of another.
    int shift = strcmp(a->info.provider, b->info.provider) == 0 ? 0 : 16;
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
    }
    return result;
}
