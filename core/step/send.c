// Sends the provider what has changed, in metres.
#include "step/stages.h"

#include "contact/pairs.h"
#include "continuous/continuous.h"
#include "force/zones.h"
#include "query/statics.h"
#include "step/wedged.h"
#include "world/body.h"
#include "world/joint.h"
#include "world/locks.h"
#include "world/piece.h"
#include "world/push.h"
#include "world/settings.h"
#include "world/spin.h"

enum {
    PROVIDER_FIELDS =
        SW_FIELD_POSE | SW_FIELD_VELOCITY | SW_FIELD_MASS | SW_FIELD_TRAITS | SW_FIELD_WAKE,
    STEERED = SW_FIELD_VELOCITY | SW_FIELD_WAKE,
    PAIR_CHANGES =
        SWI_DIRTY_LOST_PIECES | SWI_DIRTY_FILTER | SWI_DIRTY_TELEPORTED | SWI_DIRTY_WAKE_NEIGHBORS,
    PIECE_CHANGES = SWI_PIECE_NEW_MATERIAL | SWI_PIECE_REFILTER | SWI_PIECE_REFILTER_NEARBY,
};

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
    uint32_t supported = (capabilities & SW_CAP_SLEEP ? SW_WORLD_SLEEP : 0) |
                         (capabilities & SW_CAP_CONTINUOUS ? SW_WORLD_CONTINUOUS : 0);
    const sw_provider_settings metric = {
        .struct_size = sizeof metric,
        .flags = settings->flags & supported,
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
    swi_dirty_settings(world, false);
}

static sw_result review_pairs(sw_world *world)
{
    // In order of id: what one body's review does to a pair changes what the other's finds, and a
    // restore does not keep the order of marking. Waking adds to the list as it is walked.
    swi_dirty_sort(world, SWI_BODIES_TO_SEND);
    const swi_ids *bodies = swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    for (uint32_t i = 0; i < bodies->count; i++) {
        uint32_t body = bodies->items[i];
        uint32_t changes = swi_body_at(world, body)->dirty & PAIR_CHANGES;
        if (swi_sleeper_count(world) == 0) {
            changes &= ~(uint32_t)SWI_DIRTY_WAKE_NEIGHBORS;
        }
        if (!changes) {
            continue;
        }
        SWI_TRY(
            SWI_RESERVE_MORE(SWI_HEAP(world), world->pending_exits, swi_pairs_count(world, body)));
        swi_pairs_review(world, body, changes);
        if (changes & SWI_DIRTY_WAKE_NEIGHBORS) {
            SWI_EACH_JOINT (world, body, joint) {
                swi_body_wake(world, swi_tie_other(&swi_joint_at(world, joint)->tie, body));
            }
        }
    }
    return SW_OK;
}

static void destroy_obsolete(sw_world *world, swi_dirty_set set,
                             void (*destroy)(sw_backend *, uint32_t))
{
    const swi_ids *ids = swi_dirty_ids(world, set);
    for (uint32_t i = 0; i < ids->count; i++) {
        uint32_t *flags = swi_dirty_flags(world, set, ids->items[i]);
        if (*flags & SWI_OBSOLETE) {
            destroy(world->owner.backend, ids->items[i]);
            *flags &= ~(uint32_t)SWI_PROVIDER_FLAGS;
        }
    }
}

static inline void describe_velocity(const sw_world *world, uint32_t id, sw_provider_body *out)
{
    const swi_motion *motion = swi_motion_at(world, id);
    out->velocity = swi_to_meters(world, motion->velocity);
    out->angular_velocity = motion->angular_velocity;
}

static void describe_body(sw_world *world, uint32_t id, sw_provider_body *out)
{
    const swi_motion *motion = swi_motion_at(world, id);
    describe_velocity(world, id, out);
    // A character is at its target already, but the provider must move it there to push and carry.
    const swi_push *push = swi_push_of(world, id);
    const swi_mass *mass = swi_body_update_mass(world, id);
    const swi_body_traits *traits = swi_traits_at(world, id);
    out->type = swi_body_type(world, id);
    out->flags = (motion->flags & (SW_BODY_BULLET | SW_BODY_NEVER_SLEEP)) |
                 (motion->flags & SWI_BODY_RESTLESS ? SW_BODY_NEVER_SLEEP : 0) |
                 (swi_may_spin_fast(world, id) ? SW_PROVIDER_FAST_ROTATION : 0);
    out->pose = swi_push_has_target(push) ? push->origin : motion->pose;
    out->pose.position = swi_to_meters(world, out->pose.position);
    out->mass = mass->mass;
    out->inertia = mass->inertia / (world->meter * world->meter);
    out->center = swi_to_meters(world, mass->center);
    out->gravity_scale = swi_provider_gravity_scale(world, id);
    out->linear_damping = traits->linear_damping;
    out->angular_damping = traits->angular_damping;
    out->sleep_speed = traits->sleep_speed > 0 ? traits->sleep_speed / world->meter : SW_AUTO;
}

// `body` is room for its description.
static sw_result send_body(sw_world *world, uint32_t id, sw_provider_body *body)
{
    const IPhysicsProvider *table = table_of(world);
    uint32_t *flags = swi_dirty_flags(world, SWI_BODIES_TO_SEND, id);
    uint32_t fields = swi_body_at(world, id)->dirty & PROVIDER_FIELDS;
    if (*flags & SWI_SENT) {
        if (!fields) {
            return SW_OK;
        }
        if (fields & ~(uint32_t)STEERED) {
            describe_body(world, id, body);
        } else {
            describe_velocity(world, id, body);
        }
        return swi_slot_result(world, "update_body",
                               table->update_body(world->owner.backend, id, fields, body));
    }
    if (swi_is_enabled(world, id)) {
        describe_body(world, id, body);
        SWI_TRY(swi_slot_result(world, "create_body",
                                table->create_body(world->owner.backend, id, body)));
        *flags |= SWI_SENT;
    }
    return SW_OK;
}

static sw_result send_bodies(sw_world *world)
{
    sw_result (*const update)(sw_backend *, uint32_t, uint32_t, const sw_provider_body *) =
        table_of(world)->update_body;
    sw_provider_body body = {.struct_size = sizeof body};
    const swi_ids ids = *swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    for (uint32_t i = 0; i < ids.count; i++) {
        uint32_t id = ids.items[i];
        // A game may steer every body in every step, so that case takes the shortest way.
        if (swi_body_at(world, id)->dirty == STEERED &&
            (swi_motion_at(world, id)->flags & SWI_SENT)) {
            describe_velocity(world, id, &body);
            SWI_TRY(swi_slot_result(world, "update_body",
                                    update(world->owner.backend, id, STEERED, &body)));
        } else {
            SWI_TRY(send_body(world, id, &body));
        }
        swi_dirty_body_done(world, id);
    }
    swi_dirty_clear(world, SWI_BODIES_TO_SEND, NULL);
    return SW_OK;
}

static sw_material metric_material(const sw_world *world, const swi_piece *piece)
{
    sw_material material = swi_shape_at(world, piece->shape)->material;
    material.surface_speed /= world->meter;
    return material;
}

// The flag has a provider ask keep_contact(), which is also where the core drops ghost contacts.
// Any static piece may get a neighbour later, so all of them have it.
static uint32_t piece_flags(const sw_world *world, const swi_piece *piece)
{
    if (swi_is_static(world, piece->body) && (swi_capabilities(world) & SW_CAP_ONE_WAY)) {
        return SW_SHAPE_ONE_WAY;
    }
    uint32_t flags = swi_shape_at(world, piece->shape)->flags;
    return flags & (SW_SHAPE_ONE_WAY | SW_SHAPE_PRE_SOLVE) ? SW_SHAPE_ONE_WAY : 0;
}

static sw_result create_piece(sw_world *world, uint32_t id)
{
    const swi_piece *piece = swi_piece_at(world, id);
    const swi_shape *record = swi_shape_at(world, piece->shape);
    sw_provider_shape shape = {
        .struct_size = sizeof shape,
        .body = piece->body,
        .flags = piece_flags(world, piece),
        .material = metric_material(world, piece),
        .rolling_resistance = record->rolling_resistance,
        .friction_combine = record->friction_combine,
        .restitution_combine = record->restitution_combine,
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
    const swi_ids *ids = swi_dirty_ids(world, SWI_PIECES_TO_SEND);
    for (uint32_t i = 0; i < ids->count; i++) {
        uint32_t id = ids->items[i];
        uint32_t *flags = swi_dirty_flags(world, SWI_PIECES_TO_SEND, id);
        if (*flags & SWI_SENT) {
            if (*flags & SWI_PIECE_NEW_MATERIAL) {
                sw_material material = metric_material(world, swi_piece_at(world, id));
                table_of(world)->set_material(world->owner.backend, id, &material);
            }
            if (*flags & SWI_PIECE_REFILTER) {
                table_of(world)->refilter(world->owner.backend, id,
                                          *flags & SWI_PIECE_REFILTER_NEARBY);
            }
        } else if (swi_piece_is_simulated(world, id)) {
            SWI_TRY(create_piece(world, id));
            *flags |= SWI_SENT;
        }
        *flags &= ~(uint32_t)PIECE_CHANGES;
    }
    swi_dirty_clear(world, SWI_PIECES_TO_SEND, NULL);
    return SW_OK;
}

sw_result swi_send_changes(sw_world *world)
{
    swi_update_round_bodies(world);
    swi_update_locks(world);
    SWI_TRY(swi_continuous_note_changes(world, swi_index_update_statics(world)));
    if (world->owner.phase == SWI_STEPPING) {
        swi_free_wedged_bodies(world);
    }
    if (swi_are_settings_dirty(world)) {
        send_settings(world);
    }
    if (swi_any_body_is_dirty(world, PAIR_CHANGES)) {
        SWI_TRY(review_pairs(world));
    }
    // Only the dirty set shows which bodies have woken, and it is about to be cleared. In a step
    // the provider's report will list them anyway, but the core's forces need them before that.
    if (swi_has_core_forces(world) || world->owner.phase != SWI_STEPPING) {
        swi_refresh_awake(world);
    }

    // In order of id, so that results do not depend on the order in which things were noticed.
    swi_dirty_sort(world, SWI_BODIES_TO_SEND);
    swi_dirty_sort(world, SWI_PIECES_TO_SEND);
    swi_dirty_sort(world, SWI_JOINTS_TO_SEND);
    destroy_obsolete(world, SWI_JOINTS_TO_SEND, world->owner.provider.plugin->joints.destroy_joint);
    destroy_obsolete(world, SWI_PIECES_TO_SEND, table_of(world)->destroy_shape);
    if (swi_any_body_is_dirty(world, SWI_DIRTY_OBSOLETE)) {
        destroy_obsolete(world, SWI_BODIES_TO_SEND, table_of(world)->destroy_body);
    }
    SWI_TRY(send_bodies(world));
    SWI_TRY(send_pieces(world));
    SWI_TRY(swi_send_joints(world));
    // Only in a step: until then the game may add more shapes, for which an engine wakes a body.
    bool has_sleepers = swi_unsent_sleep_count(world) > 0 && world->owner.phase == SWI_STEPPING;
    return has_sleepers ? swi_send_sleepers(world) : SW_OK;
}
