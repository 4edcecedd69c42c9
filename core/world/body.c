#include "world/body.h"

#include "base/args.h"
#include "schema/fields.h"
#include "world/digest.h"
#include "world/edit.h"
#include "world/locks.h"
#include "world/piece.h"
#include "world/push.h"

enum {
    TYPE_FLAGS = SWI_BODY_KINEMATIC | SWI_BODY_DYNAMIC
};

sw_result swi_check_position(const sw_world *world, const char *name, sw_vec2 position)
{
    return swi_check_vec2(name, position, SWI_BOUNDS * world->meter);
}

static sw_result check_can_turn(const sw_world *world, float angle)
{
    return angle == 0 ? SW_OK : swi_require(world, SW_CAP_ROTATION, "an angle other than 0");
}

sw_result swi_check_pose(const sw_world *world, sw_vec2 position, float angle)
{
    SWI_TRY(swi_check_position(world, "position", position));
    SWI_TRY(swi_check_range("angle", angle, -SWI_MAX_ANGLE, SWI_MAX_ANGLE));
    return check_can_turn(world, angle);
}

static sw_result check_needs(const sw_world *world, const sw_body_def *def)
{
    if (def->flags & SWI_LOCK_FLAGS) {
        SWI_TRY(swi_require(world, SWI_LOCK_NEEDS, "a locked axis"));
    }
    if (def->flags & SW_BODY_FAST_ROTATION) {
        SWI_TRY(swi_require(world, SW_CAP_FAST_ROTATION, "SW_BODY_FAST_ROTATION"));
    }
    if ((def->flags & SW_BODY_START_ASLEEP) || def->sleep_speed > 0) {
        SWI_TRY(swi_require(world, SW_CAP_SLEEP_CONTROL, "starting asleep, or a sleep_speed,"));
    }
    return SW_OK;
}

sw_result swi_check_body_def(const sw_world *world, const sw_body_def *def)
{
    if (def->type > SW_BODY_DYNAMIC) {
        return sw_fail(
            SW_ERR_INVALID,
            "the body's type is %u; use SW_BODY_STATIC, SW_BODY_KINEMATIC or SW_BODY_DYNAMIC",
            def->type);
    }
    SWI_TRY(swi_schema_check(&swi_body_schema, SWI_IN_DEF, def, world->meter));
    SWI_TRY(check_can_turn(world, def->angle));
    bool is_spun = def->type == SW_BODY_KINEMATIC && def->angular_velocity != 0;
    if (!(def->flags & SW_BODY_FIXED_ROTATION) && (def->type == SW_BODY_DYNAMIC || is_spun)) {
        SWI_TRY(swi_require(world, SW_CAP_ROTATION, "a body without fixed rotation"));
    }
    return check_needs(world, def);
}

static uint32_t flags_of(const sw_body_def *def)
{
    assert(def->flags <= SWI_PUBLIC_FLAGS);
    bool is_pushed = !swg_is_zero(def->constant_force) || def->constant_torque != 0;
    return def->flags | (is_pushed ? (uint32_t)SWI_BODY_CONSTANT_FORCE : 0) |
           (def->type == SW_BODY_KINEMATIC ? (uint32_t)SWI_BODY_KINEMATIC : 0) |
           (def->type == SW_BODY_DYNAMIC ? (uint32_t)SWI_BODY_DYNAMIC : 0);
}

static inline uint32_t word_of(const void *field, size_t index)
{
    uint32_t word;
    memcpy(&word, (const char *)field + index * sizeof word, sizeof word);
    return word;
}

// By their bits, so that -0 reads back as it was given.
static bool has_usual_traits(const sw_world *world, const sw_body_def *def)
{
    const swi_body_traits *usual = swi_traits_at(world, SWI_NONE);
    bool is_same = true;
    SWI_UNROLL
    for (uint32_t i = 0; i < swi_body_schema.field_count; i++) {
        const swi_field *field = &swi_body_schema.fields[i];
        if (field->at[SWI_IN_RECORD]) {
            const void *a = swi_field_in(field, SWI_IN_DEF, def),
                       *b = swi_field_in(field, SWI_IN_RECORD, usual);
            // Word by word, since GCC turns a memcmp() of either size into a call.
            is_same &= word_of(a, 0) == word_of(b, 0) &&
                       (swi_field_is_one_word(field) || word_of(a, 1) == word_of(b, 1));
        }
    }
    return is_same;
}

sw_result swi_body_reserve(sw_world *world, const sw_body_def *def)
{
    if (!has_usual_traits(world, def)) {
        SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->tables.traits, swi_body_capacity(world)));
    }
    return swi_lock_reserve(world, def->flags);
}

// Returns the `change` bits of what differed.
static uint32_t store_traits(sw_world *world, uint32_t body, const sw_body_def *def)
{
    swi_tables *tables = &world->tables;
    // With no room at all, swi_body_reserve() has found them usual already.
    if (body >= tables->traits.count &&
        (tables->traits.capacity == 0 || has_usual_traits(world, def))) {
        return 0;
    }
    while (body >= tables->traits.count) {
        const swi_body_traits usual = *swi_traits_at(world, SWI_NONE);
        SWI_PUSH(tables->traits, usual);
    }
    return swi_schema_copy(&swi_body_schema, SWI_IN_RECORD, &tables->traits.items[body], SWI_IN_DEF,
                           def);
}

void swi_body_fill(sw_world *world, uint32_t body, const sw_body_def *def)
{
    swi_motion *motion = swi_edit_motion(world, body);
    swi_body *record = swi_edit_body(world, body);
    // Most bodies start unturned, and need no sine.
    sw_pose pose = {def->position, def->angle == 0 ? (sw_rot){1, 0} : swg_rot(def->angle)};
    *motion = (swi_motion){
        .pose = pose,
        .previous = pose,
        .flags =
            (motion->flags & SWI_PROVIDER_FLAGS) | SWI_ALIVE | SWI_BODY_MASS_DIRTY | flags_of(def),
        .moved_step = (uint32_t)world->step - 1,
        .generation = motion->generation,
        .user_data = def->user_data,
    };
    *record = (swi_body){
        .first_shape = SWI_NONE,
        .first_joint = SWI_NONE,
        .first_pair = SWI_NONE,
        .first_ignore = SWI_NONE,
        .push = SWI_NONE,
        .role = SWI_NONE,
        .angle = def->angle,
        .angle_rotation = pose.rotation,
    };
    store_traits(world, body, def);
    swi_count_body(&world->tables, motion->flags, true);
    swi_body_set_velocity(world, body, def->velocity, def->angular_velocity);
    swi_dirty_body(world, body, 0);
}

sw_result swi_body_add(sw_world *world, const sw_body_def *def, uint32_t *out)
{
    const IPhysicsProvider *provider = &world->owner.provider.plugin->table;
    if (provider->max_bodies && swi_body_count(world) >= provider->max_bodies) {
        return sw_fail(
            SW_ERR_LIMIT,
            "provider %s holds at most %u bodies; destroy some, or choose another provider",
            provider->name, provider->max_bodies);
    }
    swi_tables *tables = &world->tables;
    size_t room;
    SWI_TRY(swi_id_pool_room(&tables->body_ids, tables->bodies.count, 1, "bodies", &room));
    SWI_TRY(swi_reserve_bodies(world, room));
    SWI_TRY(swi_body_reserve(world, def));
    uint32_t body = SWI_TAKE_ID(tables->body_ids, tables->bodies, first_shape);
    if (body == tables->motions.count) {
        SWI_PUSH(tables->motions, (swi_motion){.generation = 1});
    }
    swi_body_fill(world, body, def);
    swi_digest_replace(world, 0, swi_digest_term(world, swi_body_hash, body));
    if (def->flags & SWI_LOCK_FLAGS) {
        swi_lock_remake(world, body);
    }
    if (def->flags & SW_BODY_START_ASLEEP) {
        swi_body_put_to_sleep(world, body);
    }
    *out = body;
    return SW_OK;
}

void swi_body_remove(sw_world *world, uint32_t body)
{
    swi_motion *motion = swi_edit_motion(world, body);
    swi_body *record = swi_edit_body(world, body);
    assert(record->first_shape == SWI_NONE && record->first_joint == SWI_NONE);
    assert(record->first_pair == SWI_NONE && record->first_ignore == SWI_NONE);
    swi_digest_replace(world, swi_digest_term(world, swi_body_hash, body), 0);
    swi_body_drop_push(world, body);
    swi_make_obsolete(&motion->flags);
    swi_set_body_flags(world, body, motion->flags & SWI_PROVIDER_FLAGS);
    swi_dirty_body_done(world, body);
    swi_dirty_body(world, body, SWI_DIRTY_OBSOLETE);
    swi_free_id(&world->tables.body_ids, body, &record->first_shape, &motion->generation);
}

sw_body_def swi_body_def(const sw_world *world, uint32_t body)
{
    const swi_motion *motion = swi_motion_at(world, body);
    sw_body_def def = {
        .struct_size = sizeof(sw_body_def),
        .type = swi_body_type(world, body),
        .user_data = motion->user_data,
        .flags = motion->flags & SWI_PUBLIC_FLAGS,
        .position = motion->pose.position,
        .angle = swi_body_angle(world, body),
        .velocity = motion->velocity,
        .angular_velocity = motion->angular_velocity,
    };
    swi_schema_copy(&swi_body_schema, SWI_IN_DEF, &def, SWI_IN_RECORD, swi_traits_at(world, body));
    return def;
}

static void dirty_all_bounds(sw_world *world, uint32_t body)
{
    swi_dirty_body_bounds(world, body);
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            swi_dirty_piece_bounds(world, piece);
        }
    }
}

void swi_body_change(sw_world *world, uint32_t body, const sw_body_def *def)
{
    swi_motion *motion = swi_edit_motion(world, body);
    if (def->type != SW_BODY_DYNAMIC || (def->flags & (SW_BODY_DISABLED | SW_BODY_NEVER_SLEEP))) {
        swi_body_cancel_sleep(world, body);
    }
    uint32_t flags =
        (motion->flags & ~(uint32_t)(SWI_PUBLIC_FLAGS | TYPE_FLAGS | SWI_BODY_CONSTANT_FORCE)) |
        flags_of(def);
    uint32_t flipped = flags ^ motion->flags;
    uint64_t old_hash = swi_digest_term(world, swi_body_hash, body);
    uint32_t changes =
        swi_schema_flag_changes(&swi_body_schema, flipped) | store_traits(world, body, def);
    swi_digest_replace(world, old_hash, swi_digest_term(world, swi_body_hash, body));
    if (flipped & TYPE_FLAGS) {
        changes |= SWI_RECREATES | SWI_REWEIGHS;
        flags &= ~(uint32_t)(SWI_BODY_ASLEEP | SWI_BODY_PUT_ASLEEP);
    }
    motion->user_data = def->user_data;
    swi_set_body_flags(world, body, flags | (changes & SWI_REWEIGHS ? SWI_BODY_MASS_DIRTY : 0));

    if (changes & SWI_RECREATES) {
        swi_body_drop_push(world, body);
        swi_body_recreate(world, body);
        swi_dirty_body_overlaps(world, body);
        dirty_all_bounds(world, body);
    }
    // Box2D 3 takes this flag only for a new body.
    if (flipped & SW_BODY_FAST_ROTATION) {
        swi_body_recreate(world, body);
    }
    if ((flipped & SWI_LOCK_FLAGS) || ((flipped & TYPE_FLAGS) && (flags & SWI_LOCK_FLAGS))) {
        swi_lock_remake(world, body);
    }
    if (flipped & (TYPE_FLAGS | SW_BODY_FIXED_ROTATION | SWI_LOCK_FLAGS)) {
        swi_body_store_velocity(world, body, motion->velocity, motion->angular_velocity);
    }
    if (changes & (SWI_UPDATES | SWI_REWEIGHS)) {
        swi_dirty_body(world, body, changes & (SWI_UPDATES | SWI_REWEIGHS));
        swi_body_wake(world, body);
    }
}

void swi_body_recreate(sw_world *world, uint32_t body)
{
    swi_make_obsolete(&swi_edit_motion(world, body)->flags);
    swi_dirty_body(world, body, SWI_DIRTY_OBSOLETE);
    swi_body_wake(world, body);
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            swi_piece_recreate(world, piece);
        }
    }
    SWI_EACH_JOINT (world, body, joint) {
        swi_make_obsolete(&swi_edit_joint(world, joint)->flags);
        swi_dirty_joint(world, joint);
        swi_body_wake(world, swi_tie_other(&swi_edit_joint(world, joint)->tie, body));
    }
}

void swi_body_teleport(sw_world *world, uint32_t body, sw_vec2 position, float angle)
{
    sw_pose pose = {position, swg_rot(angle)};
    swi_body_cancel_target(world, body);
    swi_lock_move(world, body, pose);
    swi_body_set_pose(world, body, pose, angle);
    swi_edit_motion(world, body)->previous = pose;
    swi_dirty_body(world, body, SW_FIELD_POSE | SWI_DIRTY_TELEPORTED | SWI_DIRTY_WAKE_NEIGHBORS);
    swi_body_wake(world, body);
    swi_dirty_body_overlaps(world, body);
}

void swi_body_set_role(sw_world *world, uint32_t body, uint32_t flag, uint32_t index)
{
    const uint32_t roles = SWI_BODY_CHARACTER | SWI_BODY_TILEMAP;
    assert(flag != roles && !(flag & ~roles) && (flag == 0) == (index == SWI_NONE));
    swi_motion *motion = swi_edit_motion(world, body);
    if ((motion->flags | flag) & SWI_BODY_TILEMAP) {
        swi_digest_discard(world);
    }
    motion->flags = (motion->flags & ~roles) | flag;
    swi_edit_body(world, body)->role = index;
}
