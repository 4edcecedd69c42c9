// The joint on an entity.
#include "schema/fields.h"
#include "schema/joint_traits.h"
#include "systems/physics.h"

sw_result swi_release_joint(swi_physics *physics, uint32_t slot)
{
    const swi_joint_link *link = swi_ecs_value(physics->ecs, slot, SWI_JOINT_LINK);
    sw_result result =
        link && link->joint.bits ? sw_joint_destroy(physics->world, link->joint) : SW_OK;
    if (result != SW_OK && result != SW_ERR_HANDLE) {
        return result;
    }
    swi_ecs_remove(physics->ecs, slot, SWI_JOINT_LINK);
    return SW_OK;
}

static sw_result find_end(swi_physics *physics, const char *name, sw_entity end, sw_body_id *out)
{
    swi_body_link *link = swi_link_of(physics, swi_store_slot(&physics->ecs->store, end));
    if (!link) {
        return sw_fail(SW_ERR_INVALID,
                       "its `%s` is %s; name an entity with a collider or a rigid body", name,
                       end.bits ? "an entity without a body" : "zero");
    }
    link->flags |= SWI_LINK_JOINTED;
    *out = link->body;
    return SW_OK;
}

// A disabled entity gets a link with no joint, so that its component too is removed when one of the
// two bodies is destroyed.
static sw_result create(swi_physics *physics, uint32_t slot, const sw_joint *joint)
{
    sw_ecs *ecs = physics->ecs;
    sw_joint_def def = sw_joint_def_default(joint->type);
    swi_schema_copy(&swi_joint_schema, SWI_IN_DEF, &def, SWI_IN_COMPONENT, joint);
    def.user_data = swi_store_entity(&ecs->store, slot).bits;
    if (swi_joint_has_body_a(joint->type)) {
        SWI_TRY(find_end(physics, "a", joint->a, &def.body_a));
    }
    SWI_TRY(find_end(physics, "b", joint->b, &def.body_b));

    sw_joint_id id = {0};
    SWI_TRY(swi_reserve_value(ecs, slot, SWI_JOINT_LINK));
    if (swi_bits_has(&ecs->store.enabled, slot)) {
        SWI_TRY(sw_joint_create(physics->world, &def, &id));
    }
    swi_joint_link *link = swi_ecs_add(ecs, slot, SWI_JOINT_LINK);
    *link = (swi_joint_link){{SW_PORTABLE(id)}, joint->a, joint->b, joint->type, 0};
    return SW_OK;
}

static sw_result create_or_change(swi_physics *physics, uint32_t slot, sw_joint *joint)
{
    const swi_joint_link *link = swi_ecs_value(physics->ecs, slot, SWI_JOINT_LINK);
    sw_joint_def def = sw_joint_def_default(joint->type);
    SWI_TRY(swi_check_reserved("sw_joint", joint->reserved | joint->reserved2));
    if (link && link->joint.bits) {
        SWI_TRY(sw_joint_get(physics->world, link->joint, &def));
        swi_schema_copy(&swi_joint_schema, SWI_IN_DEF, &def, SWI_IN_COMPONENT, joint);
        SWI_TRY(sw_joint_set(physics->world, link->joint, &def));
    } else {
        SWI_TRY(create(physics, slot, joint));
        link = swi_ecs_value(physics->ecs, slot, SWI_JOINT_LINK);
    }
    if (link->joint.bits) {
        // Store the measured length in place of SW_AUTO, or each change would measure it again.
        SWI_TRY(sw_joint_get(physics->world, link->joint, &def));
        joint->length = def.length;
    }
    return SW_OK;
}

// Whether an end was despawned, or had a body when the joint was linked and has none now.
static bool is_lost(const swi_physics *physics, sw_entity end, bool was_linked)
{
    uint32_t slot = swi_store_slot(&physics->ecs->store, end);
    return was_linked ? !swi_link_of(physics, slot) : end.bits && slot == SWI_NONE;
}

// The world destroys a body's joints with it. They are found in one pass, however many bodies went.
static void mark_orphans(swi_physics *physics)
{
    const swi_column *links = swi_column_of(physics->ecs, SWI_JOINT_LINK);
    SWI_EACH_BIT (&links->present, slot) {
        const swi_joint_link *link = swi_column_at(links, slot, sizeof *link);
        if (!sw_joint_exists(physics->world, link->joint)) {
            swi_bits_add(swi_marks_of(physics, SWI_WATCH_JOINTS), slot);
        }
    }
}

sw_result swi_import_joint(swi_physics *physics, uint32_t slot)
{
    sw_ecs *ecs = physics->ecs;
    if (slot == 0) {
        mark_orphans(physics);
    }
    sw_joint *joint = swi_ecs_value(ecs, slot, SW_JOINT);
    const swi_joint_link *link = swi_ecs_value(ecs, slot, SWI_JOINT_LINK);
    if (!joint) {
        return swi_release_joint(physics, slot);
    }
    bool same = link && link->type == joint->type && link->a.bits == joint->a.bits &&
                link->b.bits == joint->b.bits;
    bool ended = (same && link->joint.bits && !sw_joint_exists(physics->world, link->joint)) ||
                 is_lost(physics, joint->b, same) ||
                 (swi_joint_has_body_a(joint->type) && is_lost(physics, joint->a, same));
    if (!same || ended || !swi_bits_has(&ecs->store.enabled, slot)) {
        SWI_TRY(swi_release_joint(physics, slot));
    }
    if (ended) {
        swi_ecs_remove(ecs, slot, SW_JOINT);
        return SW_OK;
    }
    return swi_fail_for_entity(ecs, slot, "joint", create_or_change(physics, slot, joint));
}
