#include "world/body.h"

#include "base/args.h"
#include "world/pool.h"
#include "world/ranges.h"
#include "world/shape.h"

enum {
    KNOWN_FLAGS = SW_BODY_FIXED_ROTATION | SW_BODY_BULLET | SW_BODY_NEVER_SLEEP | SW_BODY_DISABLED |
                  SW_BODY_OWN_GRAVITY | SW_BODY_STAY_EVENTS,
    TYPE_FLAGS = SWI_BODY_KINEMATIC | SWI_BODY_DYNAMIC,
};

sw_result swi_check_position(const sw_world *world, const char *name, sw_vec2 position)
{
    return swi_check_vec2(name, position, SWI_BOUNDS * world->meter);
}

sw_result swi_check_pose(const sw_world *world, sw_vec2 position, float angle)
{
    SWI_TRY(swi_check_position(world, "position", position));
    SWI_TRY(swi_check_range("angle", angle, -SWI_MAX_ANGLE, SWI_MAX_ANGLE));
    return angle == 0 ? SW_OK : swi_require(world, SW_CAP_ROTATION, "an angle other than 0");
}

uint64_t swi_body_needs(const sw_body_def *def)
{
    bool may_turn = !(def->flags & SW_BODY_FIXED_ROTATION) &&
                    (def->type == SW_BODY_DYNAMIC ||
                     (def->type == SW_BODY_KINEMATIC && def->angular_velocity != 0));
    return (def->angle != 0 || may_turn ? (uint64_t)SW_CAP_ROTATION : 0) |
           (def->flags & SW_BODY_BULLET ? (uint64_t)SW_CAP_CONTINUOUS : 0);
}

sw_result swi_check_body_def(const sw_world *world, const sw_body_def *def)
{
    if (def->type > SW_BODY_DYNAMIC) {
        return sw_fail(
            SW_ERR_INVALID,
            "the body's type is %u; use SW_BODY_STATIC, SW_BODY_KINEMATIC or SW_BODY_DYNAMIC",
            def->type);
    }
    SWI_TRY(swi_check_flags("the body's flags", def->flags, KNOWN_FLAGS));
    SWI_TRY(swi_check_pose(world, def->position, def->angle));
    SWI_TRY(swi_check_vec2("velocity", def->velocity, SWI_MAX_SPEED * world->meter));
    SWI_TRY(
        swi_check_range("angular_velocity", def->angular_velocity, -SWI_MAX_SPEED, SWI_MAX_SPEED));
    if (def->mass != SW_AUTO) {
        SWI_TRY(swi_check_range("mass", def->mass, SWI_MIN_MASS, SWI_MAX_MASS));
    }
    SWI_TRY(swi_check_range("gravity_scale", def->gravity_scale, -SWI_MAX_FACTOR, SWI_MAX_FACTOR));
    SWI_TRY(swi_check_vec2("gravity", def->gravity, SWI_MAX_ACCELERATION * world->meter));
    SWI_TRY(swi_check_range("linear_damping", def->linear_damping, 0, SWI_MAX_FACTOR));
    SWI_TRY(swi_check_range("angular_damping", def->angular_damping, 0, SWI_MAX_FACTOR));
    uint64_t needs = swi_body_needs(def);
    SWI_TRY(swi_require(world, needs & SW_CAP_ROTATION, "a body without fixed rotation"));
    return swi_require(world, needs, "a bullet");
}

void swi_body_count(sw_world *world, uint32_t flags, bool added)
{
    uint32_t change = added ? 1 : UINT32_MAX;
    world->sleeper_count += flags & SWI_BODY_ASLEEP ? change : 0;
    world->own_gravity_count += flags & SW_BODY_OWN_GRAVITY ? change : 0;
    world->stay_count += flags & SW_BODY_STAY_EVENTS ? change : 0;
}

static void set_flags(sw_world *world, uint32_t body, uint32_t flags)
{
    swi_body_count(world, world->motions.items[body].flags, false);
    world->motions.items[body].flags = flags;
    swi_body_count(world, flags, true);
}

static uint32_t flags_of(const sw_body_def *def)
{
    return def->flags | (def->type == SW_BODY_KINEMATIC ? (uint32_t)SWI_BODY_KINEMATIC : 0) |
           (def->type == SW_BODY_DYNAMIC ? (uint32_t)SWI_BODY_DYNAMIC : 0);
}

static void store_traits(swi_body *record, const sw_body_def *def)
{
    record->given_mass = def->mass;
    record->gravity_scale = def->gravity_scale;
    record->gravity = def->gravity;
    record->linear_damping = def->linear_damping;
    record->angular_damping = def->angular_damping;
}

void swi_body_fill(sw_world *world, uint32_t body, const sw_body_def *def)
{
    swi_motion *motion = &world->motions.items[body];
    swi_body *record = &world->bodies.items[body];
    sw_pose pose = {def->position, swg_rot(def->angle)};
    *motion = (swi_motion){
        .pose = pose,
        .previous = pose,
        .flags = (motion->flags & SWI_SLOT_FLAGS) | SWI_ALIVE | SWI_BODY_MASS_STALE | flags_of(def),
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
        .feature = SWI_NONE,
        .angle = def->angle,
        .angle_rotation = pose.rotation,
    };
    store_traits(record, def);
    swi_body_count(world, motion->flags, true);
    swi_body_set_velocity(world, body, def->velocity, def->angular_velocity);
    swi_body_mark(world, body, 0);
}

sw_result swi_body_add(sw_world *world, const sw_body_def *def, uint32_t *out)
{
    const IPhysicsProvider *provider = &world->owner.provider.plugin->table;
    if (provider->max_bodies && world->body_pool.live >= provider->max_bodies) {
        return sw_fail(
            SW_ERR_LIMIT,
            "provider %s holds at most %u bodies; destroy some, or choose another provider",
            provider->name, provider->max_bodies);
    }
    size_t room;
    SWI_TRY(swi_pool_room(&world->body_pool, world->bodies.count, 1, "bodies", &room));
    SWI_TRY(swi_reserve_bodies(world, room));
    uint32_t body = SWI_POOL_TAKE(world->body_pool, world->bodies, first_shape);
    if (body == world->motions.count) {
        world->motions.items[world->motions.count++] = (swi_motion){.generation = 1};
    }
    swi_body_fill(world, body, def);
    *out = body;
    return SW_OK;
}

void swi_body_remove(sw_world *world, uint32_t body)
{
    swi_motion *motion = &world->motions.items[body];
    swi_body_drop_push(world, body);
    swi_make_obsolete(&motion->flags);
    set_flags(world, body, motion->flags & SWI_SLOT_FLAGS);
    world->bodies.items[body].unsent = 0;
    swi_body_mark(world, body, SWI_UNSENT_OBSOLETE);
    swi_pool_give(&world->body_pool, body, &world->bodies.items[body].first_shape,
                  &motion->generation);
}

float swi_body_angle(const sw_world *world, uint32_t body)
{
    const swi_body *record = &world->bodies.items[body];
    sw_rot rotation = world->motions.items[body].pose.rotation;
    return swg_rot_equal(rotation, record->angle_rotation) ? record->angle : swg_angle(rotation);
}

sw_body_def swi_body_def(const sw_world *world, uint32_t body)
{
    const swi_motion *motion = &world->motions.items[body];
    const swi_body *record = &world->bodies.items[body];
    return (sw_body_def){
        .struct_size = sizeof(sw_body_def),
        .type = swi_body_type(world, body),
        .user_data = motion->user_data,
        .flags = motion->flags & SWI_PUBLIC_FLAGS,
        .position = motion->pose.position,
        .angle = swi_body_angle(world, body),
        .velocity = motion->velocity,
        .angular_velocity = motion->angular_velocity,
        .mass = record->given_mass,
        .gravity_scale = record->gravity_scale,
        .gravity = record->gravity,
        .linear_damping = record->linear_damping,
        .angular_damping = record->angular_damping,
    };
}

static uint32_t changed_fields(const swi_body *record, uint32_t changed_flags,
                               const sw_body_def *def)
{
    bool mass =
        (changed_flags & (SW_BODY_FIXED_ROTATION | TYPE_FLAGS)) || def->mass != record->given_mass;
    bool traits = (changed_flags & (SW_BODY_BULLET | SW_BODY_NEVER_SLEEP | SW_BODY_OWN_GRAVITY)) ||
                  def->gravity_scale != record->gravity_scale ||
                  !swg_equal(def->gravity, record->gravity) ||
                  def->linear_damping != record->linear_damping ||
                  def->angular_damping != record->angular_damping;
    return (mass ? (uint32_t)SW_FIELD_MASS : 0) | (traits ? (uint32_t)SW_FIELD_TRAITS : 0);
}

static void mark_index_stale(sw_world *world, uint32_t body)
{
    swi_mark(&world->stale_bodies, body);
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            swi_mark(&world->stale_pieces, piece);
        }
    }
}

void swi_body_change(sw_world *world, uint32_t body, const sw_body_def *def)
{
    swi_motion *motion = &world->motions.items[body];
    uint32_t flags = (motion->flags & ~(uint32_t)(SWI_PUBLIC_FLAGS | TYPE_FLAGS)) | flags_of(def);
    uint32_t changed = flags ^ motion->flags;
    uint32_t fields = changed_fields(&world->bodies.items[body], changed, def);
    store_traits(&world->bodies.items[body], def);
    motion->user_data = def->user_data;
    flags |= fields & SW_FIELD_MASS ? (uint32_t)SWI_BODY_MASS_STALE : 0;
    flags &= changed & TYPE_FLAGS ? ~(uint32_t)SWI_BODY_ASLEEP : UINT32_MAX;
    set_flags(world, body, flags);

    if (changed & (TYPE_FLAGS | SW_BODY_DISABLED)) {
        swi_body_drop_push(world, body);
        swi_body_resend(world, body);
        swi_body_disturb(world, body);
        mark_index_stale(world, body);
    }
    if (changed & (TYPE_FLAGS | SW_BODY_FIXED_ROTATION)) {
        swi_body_store_velocity(world, body, motion->velocity, motion->angular_velocity);
    }
    if (fields) {
        swi_body_mark(world, body, fields);
        swi_body_wake(world, body);
    }
}

void swi_body_resend(sw_world *world, uint32_t body)
{
    swi_make_obsolete(&world->motions.items[body].flags);
    swi_body_mark(world, body, SWI_UNSENT_OBSOLETE);
    swi_body_wake(world, body);
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            swi_piece_resend(world, piece);
        }
    }
    SWI_EACH_JOINT (world, body, joint) {
        swi_make_obsolete(&world->joints.items[joint].flags);
        swi_mark(&world->unsent_joints, joint);
        swi_body_wake(world, swi_tie_other(&world->joints.items[joint].tie, body));
    }
}

void swi_body_disturb(sw_world *world, uint32_t body)
{
    if (world->trigger_count > 0) {
        SWI_EACH_SHAPE (world, body, shape) {
            swi_mark(&world->disturbed_shapes, shape);
        }
    }
}

void swi_body_wake(sw_world *world, uint32_t body)
{
    if (body != SWI_NONE && (world->motions.items[body].flags & SWI_BODY_ASLEEP)) {
        world->motions.items[body].flags &= ~(uint32_t)SWI_BODY_ASLEEP;
        world->sleeper_count--;
        swi_body_mark(world, body, SW_FIELD_WAKE);
    }
}

void swi_wake_all(sw_world *world)
{
    for (uint32_t body = 0; world->sleeper_count > 0 && body < world->motions.count; body++) {
        swi_body_wake(world, body);
    }
}

void swi_body_set_pose(sw_world *world, uint32_t body, sw_pose pose, float angle)
{
    world->motions.items[body].pose = pose;
    world->bodies.items[body].angle = angle;
    world->bodies.items[body].angle_rotation = pose.rotation;
    swi_mark(&world->stale_bodies, body);
}

void swi_body_place(sw_world *world, uint32_t body, sw_vec2 position, float angle)
{
    sw_pose pose = {position, swg_rot(angle)};
    swi_body_cancel_target(world, body);
    swi_body_set_pose(world, body, pose, angle);
    world->motions.items[body].previous = pose;
    swi_body_mark(world, body, SW_FIELD_POSE | SWI_UNSENT_PLACED | SWI_UNSENT_WAKE_PAIRS);
    swi_body_wake(world, body);
    swi_body_disturb(world, body);
}
