#include "state/contents.h"

#include "base/args.h"
#include "character/character.h"
#include "contact/pairs.h"
#include "tilemap/tilemap.h"
#include "trigger/trigger.h"
#include "world/body.h"
#include "world/joint.h"
#include "world/pool.h"
#include "world/ranges.h"
#include "world/rules.h"
#include "world/settings.h"
#include "world/tape.h"

enum {
    JOINT_UNSENT = 1
};

static void write_globals(const sw_world *world, swi_writer *writer)
{
    swi_put_settings(writer, &world->settings);
    swi_put_u64(writer, world->step);
    swi_put_f32(writer, world->dt);
    for (uint32_t layer = 0; layer < SW_LAYER_COUNT; layer++) {
        swi_put_u64(writer, world->matrix[layer]);
        swi_put_text(writer, world->layer_names[layer]);
    }
    swi_put_sources(writer, world);
    swi_put_detail(writer, &world->detail);
}

static sw_result read_layers(sw_world *world, swi_reader *reader)
{
    for (uint32_t layer = 0; layer < SW_LAYER_COUNT; layer++) {
        world->matrix[layer] = swi_get_u64(reader);
        SWI_TRY(swi_set_layer_name(world, layer, swi_get_text(reader)));
    }
    for (uint32_t a = 0; a < SW_LAYER_COUNT; a++) {
        for (uint64_t off = ~world->matrix[a]; off; off &= off - 1) {
            swi_expect(reader, !(world->matrix[__builtin_ctzll(off)] & SW_LAYER(a)));
        }
    }
    return swi_reader_result(reader, "layers");
}

static sw_result read_globals(sw_world *world, swi_reader *reader)
{
    sw_settings settings = swi_get_settings(reader);
    SWI_TRY(swi_reader_result(reader, "settings"));
    SWI_TRY(swi_check_settings(world, &settings));
    swi_world_init(world, &settings);
    world->step = swi_get_u64(reader);
    world->dt = swi_get_f32(reader);
    SWI_TRY(swi_check_range("dt", world->dt, 1e-6f, 1));
    SWI_TRY(read_layers(world, reader));
    sw_span sources;
    SWI_TRY(swi_get_sources(reader, world, &sources));
    SWI_TRY(swi_set_sources(world, sources));
    swi_detail detail = swi_get_detail(reader);
    return swi_set_detail(world, &detail);
}

static void write_joints(const sw_world *world, swi_writer *writer, bool exact)
{
    swi_put_u32(writer, world->joints.count);
    for (uint32_t id = 0; id < world->joints.count; id++) {
        const swi_joint *joint = &world->joints.items[id];
        bool alive = joint->flags & SWI_ALIVE;
        swi_put_u32(writer, joint->generation);
        swi_put_u32(writer, alive);
        if (exact) {
            swi_put_u32(writer, (joint->flags & SWI_SLOT_FLAGS) |
                                    (world->unsent_joints.marked.items[id] ? JOINT_UNSENT : 0));
        }
        if (alive) {
            sw_joint_def def = swi_joint_def(world, id);
            swi_put_joint_def(writer, &def);
            swi_put_f32(writer, joint->reference_angle);
        }
    }
    swi_pool_write(writer, &world->joint_pool, swi_joint_slots(world));
}

static sw_result read_joint(sw_world *world, swi_reader *reader, uint32_t id, bool exact)
{
    swi_joint *joint = &world->joints.items[id];
    *joint = (swi_joint){.generation = swi_get_u32(reader)};
    bool alive = swi_get_u32(reader) != 0;
    uint32_t state = exact ? swi_get_u32(reader) : JOINT_UNSENT;
    joint->flags = state & SWI_SLOT_FLAGS;
    if (state & (JOINT_UNSENT | SWI_OBSOLETE)) {
        swi_mark(&world->unsent_joints, id);
    }
    if (alive) {
        sw_joint_def def = swi_get_joint_def(reader);
        float reference_angle = swi_get_f32(reader);
        uint32_t bodies[2];
        swi_expect(reader, fabsf(reference_angle) <= 4);
        SWI_TRY(swi_reader_result(reader, "joints"));
        SWI_TRY(swi_check_joint_def(world, &def, bodies));
        SWI_TRY(swi_joint_fill(world, id, &def, bodies));
        joint->reference_angle = reference_angle;
    }
    uint32_t sent = joint->flags & SWI_SLOT_FLAGS;
    swi_expect(reader,
               sent != SWI_OBSOLETE && (sent != SWI_SENT || swi_joint_is_simulated(world, id)));
    return swi_reader_result(reader, "joints");
}

static sw_result read_joints(sw_world *world, swi_reader *reader, bool exact)
{
    uint32_t count = swi_get_id_count(reader, 2 * sizeof(uint32_t));
    SWI_TRY(swi_reserve_joints(world, count));
    while (world->joints.count < count) {
        SWI_TRY(read_joint(world, reader, world->joints.count++, exact));
    }
    swi_pool_read(reader, &world->joint_pool, swi_joint_slots(world));
    return swi_reader_result(reader, "joints");
}

// Each of these lists ends with SWI_NONE in place of a body.
static void write_rules(const sw_world *world, swi_writer *writer)
{
    for (uint32_t id = 0; id < world->ignores.count; id++) {
        const swi_ignore *ignore = &world->ignores.items[id];
        if (ignore->mode != SW_IGNORE_NEVER) {
            swi_put_words(writer, ignore->tie.bodies, sizeof ignore->tie.bodies);
            swi_put_u32(writer, ignore->mode);
        }
    }
    swi_put_u32(writer, SWI_NONE);
    for (uint32_t i = 0; i < world->drops.count; i++) {
        swi_put_u32(writer, world->drops.items[i].body);
        swi_put_u32(writer, world->drops.items[i].shape);
        swi_put_vec2(writer, world->drops.items[i].normal);
        swi_put_f32(writer, world->drops.items[i].height);
    }
    swi_put_u32(writer, SWI_NONE);
}

// The body that starts a list's next entry; false at the list's end, or if there is no such body.
static bool next_body(const sw_world *world, swi_reader *reader, uint32_t *body)
{
    *body = swi_get_u32(reader);
    return *body != SWI_NONE && swi_expect(reader, swi_is_live_body(world, *body));
}

static sw_result read_rules(sw_world *world, swi_reader *reader)
{
    for (uint32_t body; next_body(world, reader, &body);) {
        uint32_t other = swi_get_u32(reader), mode = swi_get_u32(reader);
        if (swi_expect(reader, swi_is_live_body(world, other) && other != body &&
                                   mode <= SW_IGNORE_UNTIL_SEPARATED)) {
            SWI_TRY(swi_ignore_reserve(world));
            swi_ignore_set(world, body, other, mode);
        }
    }
    for (uint32_t body; next_body(world, reader, &body);) {
        uint32_t shape = swi_get_u32(reader);
        sw_vec2 normal = swi_get_vec2(reader);
        float height = swi_get_f32(reader);
        if (swi_expect(reader, shape < world->shapes.count &&
                                   (world->shapes.items[shape].flags & SWI_ALIVE))) {
            SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->drops, 1));
            world->drops.items[world->drops.count++] = (swi_drop){body, shape, normal, height};
        }
    }
    return swi_reader_result(reader, "ignored pairs");
}

static void write_pushes(const sw_world *world, swi_writer *writer)
{
    for (uint32_t i = 0; i < world->pushes.count; i++) {
        const swi_push *push = &world->pushes.items[i];
        if (push->body != SWI_NONE) {
            swi_put_u32(writer, push->body);
            swi_put_u32(writer, push->flags);
            swi_put_vec2(writer, push->force);
            swi_put_vec2(writer, push->acceleration);
            swi_put_f32(writer, push->torque);
            swi_put_words(writer, &push->origin, sizeof push->origin);
            swi_put_words(writer, &push->target, sizeof push->target);
            swi_put_f32(writer, push->target_angle);
        }
    }
    swi_put_u32(writer, SWI_NONE);
}

static bool is_push_sound(const sw_world *world, const swi_push *push)
{
    bool aims = push->flags & SWI_PUSH_TARGET;
    bool forced = swi_push_has_force(push);
    return world->bodies.items[push->body].push == SWI_NONE && swi_is_enabled(world, push->body) &&
           (!push->flags || swi_body_type(world, push->body) == SW_BODY_KINEMATIC) &&
           (!forced || swi_is_dynamic(world, push->body)) &&
           isfinite(push->force.x + push->force.y + push->torque) &&
           isfinite(push->acceleration.x + push->acceleration.y) &&
           fabsf(push->target_angle) <= 2 * SWI_MAX_ANGLE &&
           (!aims || (swi_is_pose(world, push->origin) && swi_is_pose(world, push->target)));
}

static sw_result read_pushes(sw_world *world, swi_reader *reader)
{
    for (swi_push push; next_body(world, reader, &push.body);) {
        push.flags = swi_get_u32(reader);
        push.force = swi_get_vec2(reader);
        push.acceleration = swi_get_vec2(reader);
        push.torque = swi_get_f32(reader);
        swi_get_words(reader, &push.origin, sizeof push.origin);
        swi_get_words(reader, &push.target, sizeof push.target);
        push.target_angle = swi_get_f32(reader);
        if (swi_expect(reader, is_push_sound(world, &push))) {
            SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->pushes, 1));
            world->bodies.items[push.body].push = world->pushes.count;
            world->pushes.items[world->pushes.count++] = push;
        }
    }
    return swi_reader_result(reader, "forces and targets");
}

static void write_exits(const sw_world *world, swi_writer *writer)
{
    swi_put_u32(writer, world->early_events.count);
    for (uint32_t i = 0; i < world->early_events.count; i++) {
        const sw_event *exit = &world->early_events.items[i];
        const uint64_t fields[] = {
            SW_PORTABLE(exit->body_a),  SW_PORTABLE(exit->body_b), SW_PORTABLE(exit->shape_a),
            SW_PORTABLE(exit->shape_b), exit->body_data_a,         exit->body_data_b,
            exit->shape_data_a,         exit->shape_data_b,
        };
        swi_put_u32(writer, exit->kind);
        swi_put_u32(writer, exit->flags);
        swi_put_words(writer, &exit->cell, sizeof exit->cell);
        for (size_t field = 0; field < sizeof fields / sizeof *fields; field++) {
            swi_put_u64(writer, fields[field]);
        }
    }
}

static sw_result read_exits(sw_world *world, swi_reader *reader)
{
    uint32_t count = swi_get_count(reader, 10 * sizeof(uint64_t));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->early_events, count));
    while (world->early_events.count < count) {
        sw_event exit = {.kind = swi_get_u32(reader)};
        exit.flags = swi_get_u32(reader);
        swi_get_words(reader, &exit.cell, sizeof exit.cell);
        uint64_t *const fields[] = {
            &exit.body_a.bits, &exit.body_b.bits, &exit.shape_a.bits, &exit.shape_b.bits,
            &exit.body_data_a, &exit.body_data_b, &exit.shape_data_a, &exit.shape_data_b,
        };
        for (size_t field = 0; field < sizeof fields / sizeof *fields; field++) {
            *fields[field] = swi_get_u64(reader) | (field < 4 ? world->owner.tag : 0);
        }
        swi_expect(reader,
                   exit.kind == SW_EVENT_COLLISION_EXIT || exit.kind == SW_EVENT_TRIGGER_EXIT);
        world->early_events.items[world->early_events.count++] = exit;
    }
    return swi_reader_result(reader, "pending exits");
}

void swi_contents_write(const sw_world *world, swi_writer *writer, bool exact)
{
    write_globals(world, writer);
    (exact ? swi_tables_write : swi_definitions_write)(world, writer);
    write_joints(world, writer, exact);
    write_rules(world, writer);
    write_pushes(world, writer);
    write_exits(world, writer);
    swi_tilemaps_write(world, writer, exact);
    swi_characters_write(world, writer);
    swi_pairs_write(world, writer, exact);
    swi_triggers_write(world, writer);
}

static sw_result read_parts(sw_world *world, swi_reader *reader, bool exact)
{
    SWI_TRY(read_globals(world, reader));
    SWI_TRY((exact ? swi_tables_read : swi_definitions_read)(world, reader));
    SWI_TRY(read_joints(world, reader, exact));
    SWI_TRY(read_rules(world, reader));
    SWI_TRY(read_pushes(world, reader));
    SWI_TRY(read_exits(world, reader));
    SWI_TRY(swi_tilemaps_read(world, reader, exact));
    SWI_TRY(swi_require(world, swi_tilemaps_needs(world, swi_capabilities(world)),
                        "this world's tile map"));
    SWI_TRY(swi_characters_read(world, reader));
    SWI_TRY(swi_pairs_read(world, reader, exact));
    return swi_triggers_read(world, reader);
}

sw_result swi_contents_read(sw_world *world, swi_reader *reader, bool exact)
{
    sw_result result = read_parts(world, reader, exact);
    if (result == SW_ERR_INVALID || result == SW_ERR_HANDLE) {
        return sw_fail(SW_ERR_FORMAT, "the data is damaged near byte %zu: %s", reader->at,
                       sw_last_error());
    }
    return result;
}
