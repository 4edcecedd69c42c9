#include "world/digest.h"

#include "schema/fields.h"

uint64_t swi_body_hash(const sw_world *world, uint32_t body)
{
    if (!swi_is_live_body(world, body)) {
        return 0;
    }
    return swi_schema_mix(swi_mix(swi_seed("body"), body), &swi_body_schema, SWI_IN_RECORD,
                          swi_traits_at(world, body));
}

uint64_t swi_shape_traits_hash(const sw_world *world, uint32_t id)
{
    if (!swi_is_live_shape(world, id)) {
        return 0;
    }
    const swi_shape *shape = swi_shape_at(world, id);
    uint64_t hash = swi_mix_pair(swi_seed("shap"), id, shape->generation);
    hash = swi_mix_pair(hash, shape->body, shape->flags & SWI_PUBLIC_FLAGS);
    hash = swi_schema_mix(hash, &swi_shape_schema, SWI_IN_RECORD, shape);
    // The geometry, up to the place of its points, which depends on the world's history.
    return swi_mix_words(hash, (const char *)shape + offsetof(swi_shape, type),
                         offsetof(swi_shape, points) - offsetof(swi_shape, type));
}

uint64_t swi_shape_hash(const sw_world *world, uint32_t id)
{
    uint64_t hash = swi_shape_traits_hash(world, id);
    swi_range points = swi_shape_at(world, id)->points;
    if (swi_is_live_shape(world, id) && points.count > 0) {
        hash += swi_mix_words(swi_mix_pair(swi_seed("pnts"), id, points.count),
                              swi_points_at(world, points), points.count * sizeof(sw_vec2));
    }
    return hash;
}

uint64_t swi_joint_hash(const sw_world *world, uint32_t id)
{
    const swi_joint *joint = swi_joint_at(world, id);
    if (!(joint->flags & SWI_ALIVE)) {
        return 0;
    }
    uint64_t hash = swi_mix_pair(swi_seed("join"), id, joint->generation);
    hash = swi_mix_pair(hash, joint->tie.bodies[0], joint->tie.bodies[1]);
    hash = swi_mix(hash, joint->flags & SWI_PUBLIC_FLAGS);
    hash = swi_mix_words(hash, &joint->reference_angle, sizeof joint->reference_angle);
    return swi_schema_mix(hash, &swi_joint_schema, SWI_IN_RECORD, joint);
}
