// Creating, updating and destroying joints; joint.h says what they are made of. Adding and
// removing their constraints waits for batch.c.
#include "joint.h"

// For how many steps a joint's error is put down to its new length or limits.
#define RESIZE_STEPS 4

static joint *joint_at(const sw_backend *backend, uint32_t id)
{
    assert(id < backend->joints.count);
    return backend->joints.items[id];
}

// Its fields are set directly, since Chipmunk's setters would wake the bodies ahead of the batch.
static cpPinJoint *pin_of(const joint *record)
{
    return (cpPinJoint *)record->builtin;
}

// Makes room for two more constraints: a joint and its built-in part.
static bool make_room(sw_backend *backend)
{
    const sw_allocator *heap = &backend->base.heap;
    return SWI_RESERVE_MORE(heap, backend->new_constraints, 2) == SW_OK &&
           SWI_RESERVE(heap, backend->dead_constraints, backend->constraint_count + 2) == SW_OK;
}

static void wake_bodies(const cpConstraint *native)
{
    chipmunk_queue_if_asleep(native->a);
    chipmunk_queue_if_asleep(native->b);
}

static void add(sw_backend *backend, cpConstraint *native)
{
    native->errorBias = backend->joint_bias;
    wake_bodies(native);
    backend->constraint_count++;
    SWI_PUSH(backend->new_constraints, native);
}

static void discard(sw_backend *backend, cpConstraint *native)
{
    if (native) {
        wake_bodies(native);
        SWI_PUSH(backend->dead_constraints, native);
    }
}

static void add_builtin(sw_backend *backend, joint *record)
{
    const sw_provider_joint *def = &record->def;
    cpBody *a = record->native.a;
    cpBody *b = record->native.b;
    if (def->type == SW_JOINT_REVOLUTE) {
        if (!swp_is_world_joint(def)) {
            chipmunk_note_pivot(body_of(a), swg_length(def->anchor_a));
        }
        chipmunk_note_pivot(body_of(b), swg_length(def->anchor_b));
        record->builtin = cpPivotJointNew2(a, b, to_cp(def->anchor_a), to_cp(def->anchor_b));
    } else if (is_rod(def)) {
        // Chipmunk prints a warning for a new pin joint whose anchors coincide. So it is made with
        // anchors 1 m apart, and then given the real ones.
        cpVect apart = cpBodyWorldToLocal(b, cpvadd(cpBodyGetPosition(a), cpv(1, 0)));
        record->builtin = cpPinJointNew(a, b, cpvzero, apart);
        pin_of(record)->anchorA = to_cp(def->anchor_a);
        pin_of(record)->anchorB = to_cp(def->anchor_b);
        pin_of(record)->dist = def->length;
    } else {
        return;
    }
    add(backend, record->builtin);
}

static void begin_resizing(sw_backend *backend, joint *record)
{
    backend->resize_steps = record->resize_steps = RESIZE_STEPS;
}

// Whether a new rod or rope must first bring its ends to a length that it allows.
static bool starts_out_of_range(const sw_backend *backend, const joint *record)
{
    const sw_provider_joint *def = &record->def;
    cpFloat length = cpvdist(cpBodyLocalToWorld(record->native.a, to_cp(def->anchor_a)),
                             cpBodyLocalToWorld(record->native.b, to_cp(def->anchor_b)));
    if (is_rod(def)) {
        return cpfabs(length - def->length) > backend->slop;
    }
    return def->type == SW_JOINT_DISTANCE && (def->flags & SW_JOINT_LIMIT) &&
           (length < def->lower - backend->slop || length > def->upper + backend->slop);
}

static bool is_resized(const sw_provider_joint *old, const sw_provider_joint *def)
{
    if (is_rod(def)) {
        return !is_rod(old) || def->length != old->length;
    }
    return (def->flags & SW_JOINT_LIMIT) &&
           (!(old->flags & SW_JOINT_LIMIT) || def->lower > old->lower || def->upper < old->upper);
}

static sw_result create_joint(sw_backend *backend, uint32_t id, const sw_provider_joint *given)
{
    const sw_provider_joint whole = swp_whole_joint(given);
    const sw_provider_joint *def = &whole;
    SWP_ASSERT_JOINT(def);
    bool has_room = SWP_EXTEND(&backend->base.heap, backend->joints, id) && make_room(backend);
    // It starts with its constraint, so cpConstraintFree() frees it.
    joint *record = has_room ? cpcalloc(1, sizeof *record) : NULL;
    if (!record) {
        return swp_no_memory(backend->base.host);
    }
    assert(!joint_at(backend, id));
    backend->joints.items[id] = record;
    record->def = *def;
    backend->world_joint_count += swp_is_world_joint(def);
    cpBody *a = def->body_a == SW_NO_ID ? cpSpaceGetStaticBody(backend->space)
                                        : &body_at(backend, def->body_a)->native;
    cpConstraintInit(&record->native, &chipmunk_rows_class, a,
                     &body_at(backend, def->body_b)->native);
    add(backend, &record->native);
    add_builtin(backend, record);
    if (starts_out_of_range(backend, record)) {
        begin_resizing(backend, record);
    }
    return SW_OK;
}

static sw_result update_joint(sw_backend *backend, uint32_t id, const sw_provider_joint *given)
{
    const sw_provider_joint whole = swp_whole_joint(given);
    const sw_provider_joint *def = &whole;
    joint *record = joint_at(backend, id);
    SWP_ASSERT_SAME_JOINT(def, record->def);
    if (!make_room(backend)) {
        return swp_no_memory(backend->base.host);
    }
    if (is_resized(&record->def, def)) {
        begin_resizing(backend, record);
    }
    bool was_rod = is_rod(&record->def);
    record->def = *def;
    if (was_rod != is_rod(def)) {
        discard(backend, record->builtin);
        record->builtin = NULL;
        add_builtin(backend, record);
    } else if (was_rod) {
        pin_of(record)->dist = def->length;
    }
    return SW_OK;
}

static void destroy_joint(sw_backend *backend, uint32_t id)
{
    joint *record = joint_at(backend, id);
    assert(record);
    discard(backend, record->builtin);
    discard(backend, &record->native);
    backend->world_joint_count -= swp_is_world_joint(&record->def);
    backend->joints.items[id] = NULL;
}

static void read_reaction(const sw_backend *backend, uint32_t id, float *force, float *torque)
{
    const joint *record = joint_at(backend, id);
    joint_impulse impulse = chipmunk_joint_impulse(record);
    *force = record->dt > 0 ? (float)(cpvlength(impulse.linear) / record->dt) : 0;
    *torque = record->dt > 0 ? (float)(cpfabs(impulse.angular) / record->dt) : 0;
}

cpConstraint *chipmunk_native_joint(const sw_backend *backend, uint32_t id)
{
    joint *record = joint_at(backend, id);
    return record->builtin ? record->builtin : &record->native;
}

void chipmunk_free_joints(sw_backend *backend)
{
    for (uint32_t id = 0; id < backend->joints.count; id++) {
        joint *record = joint_at(backend, id);
        if (record) {
            cpConstraintFree(record->builtin);
            cpConstraintFree(&record->native);
        }
    }
    for (uint32_t i = 0; i < backend->dead_constraints.count; i++) {
        cpConstraintFree(backend->dead_constraints.items[i]);
    }
    SWI_FREE(&backend->base.heap, backend->joints);
    SWI_FREE(&backend->base.heap, backend->new_constraints);
    SWI_FREE(&backend->base.heap, backend->dead_constraints);
    SWI_FREE(&backend->base.heap, backend->shifts);
}

const sw_joints_extension chipmunk_joints = {
    .struct_size = sizeof(sw_joints_extension),
    .create_joint = create_joint,
    .update_joint = update_joint,
    .destroy_joint = destroy_joint,
    .read_reaction = read_reaction,
};
