// Sends the provider what has changed, in metres.
#include "step/stages.h"

#include "contact/pairs.h"
#include "world/body.h"
#include "world/joint.h"
#include "world/piece.h"
#include "world/pool.h"
#include "world/settings.h"

enum {
    PROVIDER_FIELDS =
        SW_FIELD_POSE | SW_FIELD_VELOCITY | SW_FIELD_MASS | SW_FIELD_TRAITS | SW_FIELD_WAKE,
    REVIEWED =
        SWI_UNSENT_LOST_PIECES | SWI_UNSENT_REFILTER | SWI_UNSENT_PLACED | SWI_UNSENT_WAKE_PAIRS,
    PIECE_NEWS = SWI_PIECE_NEW_MATERIAL | SWI_PIECE_REFILTER | SWI_PIECE_REFILTER_NEARBY,
};

#define STRONGEST_JOINT 1e15f

static const IPhysicsProvider *table_of(const sw_world *world)
{
    return &world->owner.provider.plugin->table;
}

static void send_detail(const sw_world *world)
{
    swi_detail metric = world->detail;
    for (uint32_t i = 0; i < metric.focus_count; i++) {
        metric.focuses[i].position = swi_to_meters(world, metric.focuses[i].position);
        metric.focuses[i].direction = swg_normalize(metric.focuses[i].direction);
    }
    for (uint32_t i = 0; i < metric.tier_count; i++) {
        metric.tiers[i].distance =
            swg_min(metric.tiers[i].distance / world->meter, 10 * SWI_BOUNDS);
    }
    metric.region =
        (sw_aabb){swi_to_meters(world, metric.region.min), swi_to_meters(world, metric.region.max)};
    sw_detail detail = swi_detail_def(&metric);
    world->owner.provider.plugin->detail.set_detail(world->owner.backend, &detail);
}

static void send_settings(sw_world *world)
{
    const sw_settings *settings = &world->settings;
    uint64_t capabilities = swi_capabilities(world);
    uint32_t honoured = (capabilities & SW_CAP_SLEEP ? SW_WORLD_SLEEP : 0) |
                        (capabilities & SW_CAP_CONTINUOUS ? SW_WORLD_CONTINUOUS : 0);
    const sw_provider_settings metric = {
        .struct_size = sizeof metric,
        .flags = settings->flags & honoured,
        .gravity = swi_to_meters(world, settings->gravity),
        .substeps = settings->substeps,
        .time_to_sleep = settings->time_to_sleep,
        .restitution_threshold = settings->restitution_threshold / world->meter,
        .max_speed = settings->max_speed / world->meter,
    };
    table_of(world)->configure(world->owner.backend, &metric);
    if (capabilities & SW_CAP_DETAIL) {
        send_detail(world);
    }
    world->settings_unsent = false;
}

static sw_result review_pairs(sw_world *world)
{
    // Waking adds to the list as it is walked.
    for (uint32_t i = 0; i < world->unsent_bodies.list.count; i++) {
        uint32_t body = world->unsent_bodies.list.items[i];
        uint32_t unsent = world->bodies.items[body].unsent & REVIEWED;
        unsent &= world->sleeper_count > 0 ? UINT32_MAX : ~(uint32_t)SWI_UNSENT_WAKE_PAIRS;
        if (!unsent) {
            continue;
        }
        SWI_TRY(
            SWI_RESERVE_MORE(SWI_HEAP(world), world->early_events, swi_pairs_count(world, body)));
        swi_pairs_review(world, body, unsent);
        if (unsent & SWI_UNSENT_WAKE_PAIRS) {
            SWI_EACH_JOINT (world, body, joint) {
                swi_body_wake(world, swi_tie_other(&world->joints.items[joint].tie, body));
            }
        }
    }
    return SW_OK;
}

static void destroy_if_obsolete(const sw_world *world, uint32_t id, uint32_t *flags,
                                void (*destroy)(sw_backend *, uint32_t))
{
    if (*flags & SWI_OBSOLETE) {
        destroy(world->owner.backend, id);
        *flags &= ~SWI_SLOT_FLAGS;
    }
}

static void destroy_obsolete(sw_world *world)
{
    for (uint32_t i = 0; i < world->unsent_joints.list.count; i++) {
        uint32_t id = world->unsent_joints.list.items[i];
        destroy_if_obsolete(world, id, &world->joints.items[id].flags,
                            world->owner.provider.plugin->joints.destroy_joint);
    }
    for (uint32_t i = 0; i < world->unsent_pieces.list.count; i++) {
        uint32_t id = world->unsent_pieces.list.items[i];
        destroy_if_obsolete(world, id, &world->pieces.items[id].flags,
                            table_of(world)->destroy_shape);
    }
    for (uint32_t i = 0;
         (world->unsent & SWI_UNSENT_OBSOLETE) && i < world->unsent_bodies.list.count; i++) {
        uint32_t id = world->unsent_bodies.list.items[i];
        destroy_if_obsolete(world, id, &world->motions.items[id].flags,
                            table_of(world)->destroy_body);
    }
}

static void describe_body(sw_world *world, uint32_t id, uint32_t fields, sw_provider_body *out)
{
    const swi_motion *motion = &world->motions.items[id];
    const swi_body *record = &world->bodies.items[id];
    out->velocity = swi_to_meters(world, motion->velocity);
    out->angular_velocity = motion->angular_velocity;
    if (!(fields & (SW_FIELD_POSE | SW_FIELD_MASS | SW_FIELD_TRAITS))) {
        return;
    }
    bool has_target =
        record->push != SWI_NONE && (world->pushes.items[record->push].flags & SWI_PUSH_TARGET);
    const swi_mass *mass = swi_body_update_mass(world, id);
    out->type = swi_body_type(world, id);
    out->flags = motion->flags & (SW_BODY_BULLET | SW_BODY_NEVER_SLEEP);
    out->pose = has_target ? world->pushes.items[record->push].origin : motion->pose;
    out->pose.position = swi_to_meters(world, out->pose.position);
    out->mass = mass->mass;
    out->inertia = mass->inertia / (world->meter * world->meter);
    out->center = swi_to_meters(world, mass->center);
    out->gravity_scale = motion->flags & SW_BODY_OWN_GRAVITY ? 0 : record->gravity_scale;
    out->linear_damping = record->linear_damping;
    out->angular_damping = record->angular_damping;
}

static sw_result send_bodies(sw_world *world)
{
    const IPhysicsProvider *table = table_of(world);
    sw_provider_body body = {.struct_size = sizeof body};
    for (uint32_t i = 0; i < world->unsent_bodies.list.count; i++) {
        uint32_t id = world->unsent_bodies.list.items[i];
        uint32_t *flags = &world->motions.items[id].flags;
        uint32_t fields = world->bodies.items[id].unsent & PROVIDER_FIELDS;
        if (*flags & SWI_SENT) {
            if (fields) {
                describe_body(world, id, fields, &body);
                SWI_TRY(
                    swi_slot_result(world, "update_body",
                                    table->update_body(world->owner.backend, id, fields, &body)));
            }
        } else if (swi_is_enabled(world, id)) {
            describe_body(world, id, PROVIDER_FIELDS, &body);
            SWI_TRY(swi_slot_result(world, "create_body",
                                    table->create_body(world->owner.backend, id, &body)));
            *flags |= SWI_SENT;
        }
        world->bodies.items[id].unsent = 0;
    }
    swi_marks_clear(&world->unsent_bodies);
    world->unsent = 0;
    return SW_OK;
}

static sw_material metric_material(const sw_world *world, const swi_piece *piece)
{
    sw_material material = world->shapes.items[piece->shape].material;
    material.surface_speed /= world->meter;
    return material;
}

static sw_result create_piece(sw_world *world, uint32_t id)
{
    const swi_piece *piece = &world->pieces.items[id];
    sw_provider_shape shape = {
        .struct_size = sizeof shape,
        .body = piece->body,
        .flags = world->shapes.items[piece->shape].flags & SW_SHAPE_ONE_WAY,
        .material = metric_material(world, piece),
    };
    sw_primitive *primitive = &shape.primitive;
    swi_piece_primitive(world, id, primitive);
    primitive->radius /= world->meter;
    for (uint32_t i = 0; i < primitive->count; i++) {
        primitive->points[i] = swi_to_meters(world, primitive->points[i]);
    }
    primitive->ghosts[0] = swi_to_meters(world, primitive->ghosts[0]);
    primitive->ghosts[1] = swi_to_meters(world, primitive->ghosts[1]);
    return swi_slot_result(world, "create_shape",
                           table_of(world)->create_shape(world->owner.backend, id, &shape));
}

static sw_result send_pieces(sw_world *world)
{
    for (uint32_t i = 0; i < world->unsent_pieces.list.count; i++) {
        uint32_t id = world->unsent_pieces.list.items[i];
        swi_piece *piece = &world->pieces.items[id];
        if (piece->flags & SWI_SENT) {
            if (piece->flags & SWI_PIECE_NEW_MATERIAL) {
                sw_material material = metric_material(world, piece);
                table_of(world)->set_material(world->owner.backend, id, &material);
            }
            if (piece->flags & SWI_PIECE_REFILTER) {
                table_of(world)->refilter(world->owner.backend, id,
                                          piece->flags & SWI_PIECE_REFILTER_NEARBY);
            }
        } else if (swi_piece_is_simulated(world, id)) {
            SWI_TRY(create_piece(world, id));
            piece->flags |= SWI_SENT;
        }
        piece->flags &= ~(uint32_t)PIECE_NEWS;
    }
    swi_marks_clear(&world->unsent_pieces);
    return SW_OK;
}

static sw_provider_joint describe_joint(const sw_world *world, const swi_joint *joint)
{
    float meter = world->meter;
    bool motor_turns = joint->type == SW_JOINT_REVOLUTE || joint->type == SW_JOINT_WHEEL;
    float limit_unit = joint->type == SW_JOINT_REVOLUTE ? 1 : meter;
    return (sw_provider_joint){
        .struct_size = sizeof(sw_provider_joint),
        .type = joint->type,
        .flags = joint->flags & (SW_JOINT_LIMIT | SW_JOINT_MOTOR | SW_JOINT_SPRING),
        .body_a = joint->tie.bodies[0],
        .body_b = joint->tie.bodies[1],
        .anchor_a = swi_to_meters(world, joint->anchor_a),
        .anchor_b = swi_to_meters(world, joint->anchor_b),
        .axis = swg_normalize(joint->axis),
        .target = swi_to_meters(world, joint->target),
        .reference_angle = joint->reference_angle,
        .length = joint->length / meter,
        .lower = joint->lower / limit_unit,
        .upper = joint->upper / limit_unit,
        .motor_speed = joint->motor_speed / (motor_turns ? 1 : meter),
        .max_force =
            swg_min(joint->max_force / (motor_turns ? meter * meter : meter), STRONGEST_JOINT),
        .hertz = joint->hertz,
        .damping_ratio = joint->damping_ratio,
    };
}

static sw_result send_joints(sw_world *world)
{
    const sw_joints_extension *joints = &world->owner.provider.plugin->joints;
    for (uint32_t i = 0; i < world->unsent_joints.list.count; i++) {
        uint32_t id = world->unsent_joints.list.items[i];
        swi_joint *joint = &world->joints.items[id];
        if (swi_joint_is_simulated(world, id)) {
            sw_provider_joint metric = describe_joint(world, joint);
            bool known = joint->flags & SWI_SENT;
            sw_result result = (known ? joints->update_joint
                                      : joints->create_joint)(world->owner.backend, id, &metric);
            SWI_TRY(swi_slot_result(world, known ? "update_joint" : "create_joint", result));
            joint->flags |= SWI_SENT;
        }
    }
    swi_marks_clear(&world->unsent_joints);
    return SW_OK;
}

sw_result swi_send_changes(sw_world *world)
{
    if (world->settings_unsent) {
        send_settings(world);
    }
    if (world->unsent & REVIEWED) {
        SWI_TRY(review_pairs(world));
    }
    // The list of changes is about to go, and with it the way to find who has woken.
    if (swi_has_core_gravity(world) || world->owner.phase != SWI_STEPPING) {
        swi_refresh_awake(world);
    }

    // In order of id, so that results do not depend on the order in which things were noticed.
    swi_marks_sort(&world->unsent_bodies, world->bodies.count);
    swi_marks_sort(&world->unsent_pieces, world->pieces.count);
    swi_marks_sort(&world->unsent_joints, world->joints.count);
    destroy_obsolete(world);
    SWI_TRY(send_bodies(world));
    SWI_TRY(send_pieces(world));
    return send_joints(world);
}
