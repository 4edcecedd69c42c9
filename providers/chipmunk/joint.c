#include "joint.h"

static joint *joint_at(const sw_backend *backend, uint32_t id)
{
    return *SWP_AT(joint *, backend->joints, id);
}

static bool is_rod(const sw_provider_joint *def)
{
    return def->type == SW_JOINT_DISTANCE && !(def->flags & (SW_JOINT_LIMIT | SW_JOINT_SPRING));
}

static void add(const sw_backend *backend, cpConstraint *native)
{
    native->errorBias = backend->joint_bias;
    cpSpaceAddConstraint(backend->space, native);
}

static void add_link(const sw_backend *backend, joint *record)
{
    const sw_provider_joint *def = &record->def;
    cpBody *a = record->native.a;
    cpBody *b = record->native.b;
    if (def->type == SW_JOINT_REVOLUTE) {
        chipmunk_lengthen_lever(body_of(a), swg_length(def->anchor_a));
        chipmunk_lengthen_lever(body_of(b), swg_length(def->anchor_b));
        record->link = cpPivotJointNew2(a, b, to_cp(def->anchor_a), to_cp(def->anchor_b));
    } else if (is_rod(def)) {
        // Chipmunk prints a warning if the anchors coincide as it is made.
        cpVect apart = cpBodyWorldToLocal(b, cpvadd(cpBodyGetPosition(a), cpv(1, 0)));
        record->link = cpPinJointNew(a, b, cpvzero, apart);
        cpPinJointSetAnchorA(record->link, to_cp(def->anchor_a));
        cpPinJointSetAnchorB(record->link, to_cp(def->anchor_b));
        cpPinJointSetDist(record->link, def->length);
    } else {
        return;
    }
    add(backend, record->link);
}

static void remove_link(const sw_backend *backend, joint *record)
{
    if (record->link) {
        cpSpaceRemoveConstraint(backend->space, record->link);
        cpConstraintFree(record->link);
        record->link = NULL;
    }
}

static sw_result create_joint(sw_backend *backend, uint32_t id, const sw_provider_joint *def)
{
    joint *record = SWP_REACH(joint *, backend->joints, id) ? calloc(1, sizeof *record) : NULL;
    if (!record) {
        return swp_no_memory(backend->base.host);
    }
    *SWP_AT(joint *, backend->joints, id) = record;
    record->def = *def;
    cpBody *a = def->type == SW_JOINT_TARGET ? cpSpaceGetStaticBody(backend->space)
                                             : &body_at(backend, def->body_a)->native;
    cpConstraintInit(&record->native, &chipmunk_rows_class, a,
                     &body_at(backend, def->body_b)->native);
    add(backend, &record->native);
    add_link(backend, record);
    return SW_OK;
}

static sw_result update_joint(sw_backend *backend, uint32_t id, const sw_provider_joint *def)
{
    joint *record = joint_at(backend, id);
    bool was_rod = is_rod(&record->def);
    record->def = *def;
    if (was_rod != is_rod(def)) {
        remove_link(backend, record);
        add_link(backend, record);
    } else if (was_rod) {
        cpPinJointSetDist(record->link, def->length);
    }
    return SW_OK;
}

static void destroy_joint(sw_backend *backend, uint32_t id)
{
    joint *record = joint_at(backend, id);
    remove_link(backend, record);
    cpSpaceRemoveConstraint(backend->space, &record->native);
    free(record);
    *SWP_AT(joint *, backend->joints, id) = NULL;
}

// A joint with a link has no row that is not on the angle.
static void read_reaction(const sw_backend *backend, uint32_t id, float *force, float *torque)
{
    const joint *record = joint_at(backend, id);
    cpVect linear;
    cpFloat angular;
    chipmunk_sum_rows(record, &linear, &angular);
    cpFloat push = record->link ? cpConstraintGetImpulse(record->link) : cpvlength(linear);
    *force = record->dt > 0 ? (float)(push / record->dt) : 0;
    *torque = record->dt > 0 ? (float)(cpfabs(angular) / record->dt) : 0;
}

cpConstraint *chipmunk_native_joint(const sw_backend *backend, uint32_t id)
{
    joint *record = joint_at(backend, id);
    return record->link ? record->link : &record->native;
}

void chipmunk_free_joints(sw_backend *backend)
{
    for (uint32_t id = 0; id < backend->joints.count; id++) {
        joint *record = joint_at(backend, id);
        if (record) {
            cpConstraintFree(record->link);
            free(record);
        }
    }
    swp_array_free(&backend->joints);
}

const sw_joints_extension chipmunk_joints = {
    .struct_size = sizeof(sw_joints_extension),
    .create_joint = create_joint,
    .update_joint = update_joint,
    .destroy_joint = destroy_joint,
    .read_reaction = read_reaction,
};
