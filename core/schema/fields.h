// The schema of each definition. Users' files store fields in the order of these rows, so a new row
// goes last and has a `since`. docs/architecture.md has the recipe.
//
// The tables are in a header so that the compiler can turn each walk of one into plain code.
#ifndef SWI_FIELDS_H
#define SWI_FIELDS_H

#include "geometry/vec.h"
#include "schema/limits.h"
#include "schema/records.h"
#include "schema/schema.h"

#include <swivel/physics.h>

// clang-format off

// A row names the member, and the places that have it: DEF, RECORD and COMPONENT are each table's
// structs. What a row leaves out is zero.
#define NAMED(text, member) .name = (text), .at[SWI_IN_DEF] = (offsetof(DEF, member) + 1), \
    .type = _Generic(((DEF *)0)->member, float: SWI_FLOAT, sw_vec2: SWI_VEC2, uint32_t: SWI_U32, \
                     int32_t: SWI_U32, uint64_t: SWI_U64, sw_body_id: SWI_HANDLE)
#define FIELD(member) NAMED(#member, member)
#define IN_RECORD(member) .at[SWI_IN_RECORD] = (offsetof(RECORD, member) + 1)
#define IN_COMPONENT(member) .at[SWI_IN_COMPONENT] = (offsetof(COMPONENT, member) + 1)
#define EVERYWHERE(member) FIELD(member), IN_RECORD(member), IN_COMPONENT(member)
#define RESERVED(member) FIELD(member), .is_reserved = true
#define WITHIN(limit) .range = {-(limit), limit}

#define STRING(type) #type
#define NAME_OF(type) STRING(type)
#define SCHEMA(rows, last_of_first_release) .name = NAME_OF(DEF), .size = sizeof(DEF), \
    .first_size = SWI_SIZE_THROUGH(DEF, last_of_first_release), \
    .fields = (rows), .field_count = SWI_LENGTH(rows)
#define FLAGS(rows) .flags = (rows), .flag_count = SWI_LENGTH(rows)

// ---- The world ----

#define DEF sw_settings
static const swi_field swi_settings_fields[] = {
    {NAMED("the settings' flags", flags), .is_flags = true,
     .initial_bits = SW_WORLD_SLEEP | SW_WORLD_CONTINUOUS},
    {FIELD(units_per_meter), .key = "unitsPerMeter",
     .range = {1e-3f, SWI_MAX_UNITS_PER_METER}, .is_checked_on_load = true},
    {FIELD(gravity), .key = "gravity",
     .unit = SWI_METERS, .initial = {0, 9.8}, WITHIN(SWI_MAX_ACCELERATION)},
    {FIELD(up), .key = "up", WITHIN(SWI_MAX_DIRECTION)},
    {FIELD(substeps), .key = "substeps", .initial_bits = 4, .range = {1, SWI_MAX_SUBSTEPS}},
    {FIELD(time_to_sleep), .key = "timeToSleep", .initial = {0.5f}, .range = {1e-3f, 1e6f}},
    {FIELD(restitution_threshold), .key = "restitutionThreshold",
     .unit = SWI_METERS, .initial = {1}, .range = {0, SWI_MAX_SPEED}},
    {FIELD(hit_threshold), .key = "hitThreshold",
     .unit = SWI_METERS, .initial = {1}, .range = {0, INFINITY}},
    {FIELD(max_speed), .key = "maxSpeed",
     .unit = SWI_METERS, .initial = {400}, .range = {1e-3f, 1e4f}},
    {FIELD(overlap_budget), .key = "overlapBudget", .initial_bits = 1000000},
};
static const swi_flag swi_settings_flags[] = {
    {"sleep", SW_WORLD_SLEEP, 0},
    {"continuous", SW_WORLD_CONTINUOUS, 0},
    {NULL, SW_WORLD_STAY_EVENTS, 0},
};
static const swi_schema swi_settings_schema = {
    SCHEMA(swi_settings_fields, overlap_budget), FLAGS(swi_settings_flags)};
#undef DEF

#define DEF sw_gravity_source
#define RECORD sw_gravity_source
static const swi_field swi_source_fields[] = {
    {NAMED("a gravity source's position", position), IN_RECORD(position), .key = "position",
     .unit = SWI_METERS, WITHIN(SWI_BOUNDS), .change = SWI_UPDATES},
    {NAMED("a gravity source's radius", radius), IN_RECORD(radius), .key = "radius",
     .unit = SWI_METERS, .range = {1e-3f, SWI_BOUNDS}, .change = SWI_UPDATES},
    {NAMED("a gravity source's strength", strength), IN_RECORD(strength), .key = "strength",
     .unit = SWI_METERS, WITHIN(SWI_MAX_ACCELERATION), .change = SWI_UPDATES},
};
static const swi_schema swi_source_schema = {SCHEMA(swi_source_fields, strength)};
#undef DEF
#undef RECORD

#define DEF sw_focus
static const swi_field swi_focus_fields[] = {
    {NAMED("a focus's position", position), .key = "position",
     .unit = SWI_METERS, WITHIN(SWI_BOUNDS)},
    {NAMED("a focus's direction", direction), .key = "direction", WITHIN(SWI_MAX_DIRECTION)},
};
static const swi_schema swi_focus_schema = {SCHEMA(swi_focus_fields, direction)};
#undef DEF

#define DEF sw_tier
static const swi_field swi_tier_fields[] = {
    {NAMED("a tier's distance", distance), .key = "distance",
     .unit = SWI_METERS, .range = {0, INFINITY}},
    {NAMED("a tier's cone", cone), .key = "cone", .range = {0, SWG_PI}},
    {FIELD(bodies_per_cell), .key = "bodiesPerCell"},
    {FIELD(cells_per_body), .key = "cellsPerBody"},
    {FIELD(pairs_per_body), .key = "pairsPerBody"},
    {FIELD(contacts_per_body), .key = "contactsPerBody"},
};
static const swi_schema swi_tier_schema = {SCHEMA(swi_tier_fields, contacts_per_body)};
#undef DEF

// ---- Bodies. What lies in swi_motion is copied by hand. ----

#define DEF sw_body_def
#define RECORD swi_body_traits
#define COMPONENT sw_rigid_body
static const swi_field swi_body_fields[] = {
    {FIELD(user_data), .is_user_data = true},
    {FIELD(type), IN_COMPONENT(type)},
    {NAMED("the body's flags", flags), IN_COMPONENT(flags), .is_flags = true},
    {FIELD(position), .key = "position", .unit = SWI_METERS, WITHIN(SWI_BOUNDS)},
    {FIELD(angle), .key = "angle", WITHIN(SWI_MAX_ANGLE)},
    {FIELD(velocity), .key = "velocity", .unit = SWI_METERS, WITHIN(SWI_MAX_SPEED)},
    {FIELD(angular_velocity), .key = "angularVelocity", WITHIN(SWI_MAX_SPEED)},
    {FIELD(mass), IN_RECORD(given_mass), IN_COMPONENT(mass), .key = "mass", .may_be_auto = true,
     .range = {SWI_MIN_MASS, SWI_MAX_MASS}, .is_checked_on_load = true, .change = SWI_REWEIGHS},
    {EVERYWHERE(gravity_scale), .key = "gravityScale",
     .initial = {1}, WITHIN(SWI_MAX_FACTOR), .change = SWI_UPDATES},
    {FIELD(gravity), IN_RECORD(gravity), .key = "gravity",
     .unit = SWI_METERS, WITHIN(SWI_MAX_ACCELERATION), .change = SWI_UPDATES},
    {EVERYWHERE(linear_damping), .key = "linearDamping",
     .range = {0, SWI_MAX_FACTOR}, .change = SWI_UPDATES},
    {EVERYWHERE(angular_damping), .key = "angularDamping",
     .range = {0, SWI_MAX_FACTOR}, .change = SWI_UPDATES},
    {RESERVED(reserved)},
    {FIELD(center), IN_RECORD(given_center), IN_COMPONENT(center), .key = "centerOfMass",
     .unit = SWI_METERS, WITHIN(SWI_BOUNDS), .change = SWI_REWEIGHS, .since = 2},
    {FIELD(inertia), IN_RECORD(given_inertia), IN_COMPONENT(inertia), .key = "inertia",
     .may_be_auto = true, .range = {0, SWI_MAX_INERTIA}, .change = SWI_REWEIGHS, .since = 2},
    {EVERYWHERE(sleep_speed), .key = "sleepSpeed", .unit = SWI_METERS, .may_be_auto = true,
     .range = {0, SWI_MAX_SPEED}, .change = SWI_UPDATES, .since = 2},
    {EVERYWHERE(constant_force), .key = "constantForce",
     WITHIN(SWI_MAX_FORCE), .change = SWI_UPDATES, .since = 2},
    {EVERYWHERE(constant_torque), .key = "constantTorque",
     WITHIN(SWI_MAX_FORCE), .change = SWI_UPDATES, .since = 2},
    {RESERVED(reserved2)},
};
static const swi_flag swi_body_flags[] = {
    {"fixedRotation", SW_BODY_FIXED_ROTATION, SWI_REWEIGHS},
    {"bullet", SW_BODY_BULLET, SWI_UPDATES},
    {"neverSleep", SW_BODY_NEVER_SLEEP, SWI_UPDATES},
    {NULL, SW_BODY_DISABLED, SWI_RECREATES},
    {NULL, SW_BODY_OWN_GRAVITY, SWI_UPDATES},
    {NULL, SW_BODY_STAY_EVENTS, 0},
    {NULL, SW_BODY_OWN_CENTER, SWI_REWEIGHS},
    {"lockX", SW_BODY_LOCK_X, SWI_UPDATES},
    {"lockY", SW_BODY_LOCK_Y, SWI_UPDATES},
    {"fastRotation", SW_BODY_FAST_ROTATION, SWI_UPDATES},
    {"startAsleep", SW_BODY_START_ASLEEP, 0},
};
static const swi_schema swi_body_schema = {
    SCHEMA(swi_body_fields, reserved), FLAGS(swi_body_flags)};
#undef DEF
#undef RECORD
#undef COMPONENT

// ---- Shapes and tile maps ----

// Both have a filter and a material. A geometry is frozen and has its own rules, so it has no rows.
#define NESTED(text, member) NAMED(text, member), IN_RECORD(member), IN_COMPONENT(member)
#define FILTER_FIELDS \
    {NESTED("layers", filter.layers), .initial_bits = SW_LAYER(0)}, \
    {NESTED("mask", filter.mask), .initial_bits = SW_ALL_LAYERS}
#define MATERIAL_FIELDS \
    {NESTED("friction", material.friction), .key = "friction", \
     .initial = {0.5f}, .range = {0, SWI_MAX_FACTOR}, .change = SWI_UPDATES}, \
    {NESTED("restitution", material.restitution), .key = "restitution", \
     .range = {0, 10}, .change = SWI_UPDATES}, \
    {NESTED("density", material.density), .key = "density", \
     .initial = {1}, .range = {0, 1e9f}, .change = SWI_REWEIGHS}, \
    {NESTED("surface_speed", material.surface_speed), .key = "surfaceSpeed", \
     .unit = SWI_METERS, WITHIN(SWI_MAX_FACTOR), .change = SWI_UPDATES}

#define DEF sw_shape_def
#define RECORD swi_shape
#define COMPONENT sw_collider
static const swi_field swi_shape_fields[] = {
    {EVERYWHERE(user_data), .is_user_data = true},
    FILTER_FIELDS,
    {NAMED("the shape's flags", flags), IN_COMPONENT(flags), .is_flags = true},
    MATERIAL_FIELDS,
    {EVERYWHERE(one_way_up), .key = "oneWayUp", WITHIN(SWI_MAX_DIRECTION), .change = SWI_RECREATES},
    {EVERYWHERE(trigger_interval), .key = "triggerInterval", .range = {0, 1e6f}},
    {RESERVED(reserved)},
    {EVERYWHERE(group), .since = 2},
    {EVERYWHERE(rolling_resistance), .key = "rollingResistance",
     .range = {0, SWI_MAX_FACTOR}, .change = SWI_RECREATES, .since = 2},
    {EVERYWHERE(friction_combine),
     .range = {SW_COMBINE_DEFAULT, SW_COMBINE_MAX}, .change = SWI_RECREATES, .since = 2},
    {EVERYWHERE(restitution_combine),
     .range = {SW_COMBINE_DEFAULT, SW_COMBINE_MAX}, .change = SWI_RECREATES, .since = 2},
};
static const swi_flag swi_shape_flags[] = {
    {"trigger", SW_SHAPE_TRIGGER, SWI_RECREATES},
    {"seesTriggers", SW_SHAPE_SEES_TRIGGERS, 0},
    {"oneWay", SW_SHAPE_ONE_WAY, SWI_RECREATES},
    {"pairEvents", SW_SHAPE_PAIR_EVENTS, SWI_RECREATES},
    {"disabled", SW_SHAPE_DISABLED, SWI_RECREATES},
    {NULL, SW_SHAPE_PRE_SOLVE, SWI_RECREATES},
    {"platform", SW_SHAPE_PLATFORM, 0},
};
static const swi_schema swi_shape_schema = {
    SCHEMA(swi_shape_fields, reserved), FLAGS(swi_shape_flags)};
#undef DEF
#undef RECORD
#undef COMPONENT

// The ranges of a cell's size and side depend on the grid, so the tile map module checks those.
#define DEF sw_tilemap_def
#define RECORD sw_tilemap_def
#define COMPONENT sw_tilemap
static const swi_field swi_tilemap_fields[] = {
    {EVERYWHERE(grid)},
    {EVERYWHERE(cell_size), .unit = SWI_METERS},
    {EVERYWHERE(hex_side), .unit = SWI_METERS, .may_be_auto = true},
    FILTER_FIELDS,
    MATERIAL_FIELDS,
    {RESERVED(reserved)},
};
static const swi_schema swi_tilemap_schema = {SCHEMA(swi_tilemap_fields, reserved)};
#undef DEF
#undef RECORD
#undef COMPONENT

// ---- Characters, which are stored as their definition ----

#define DEF sw_character_def
#define RECORD sw_character_def
#define COMPONENT sw_character_controller
static const swi_field swi_character_fields[] = {
    {NAMED("a character's flags", flags), IN_RECORD(flags), IN_COMPONENT(flags), .is_flags = true},
    {EVERYWHERE(up), .key = "up", WITHIN(1e12f)},
    {NAMED("slope_limit, in radians,", slope_limit), IN_RECORD(slope_limit),
     IN_COMPONENT(slope_limit), .initial = {50 * SWG_PI / 180}, .range = {0, SWG_PI / 2}},
    {EVERYWHERE(step_offset), .key = "stepOffset", .unit = SWI_METERS, .range = {0, 1000}},
    {EVERYWHERE(skin_width), .key = "skinWidth",
     .unit = SWI_METERS, .may_be_auto = true, .range = {0, 1}},
    {EVERYWHERE(ground_snap), .key = "groundSnap",
     .unit = SWI_METERS, .may_be_auto = true, .range = {0, 1000}},
    {EVERYWHERE(corner_nudge), .key = "cornerNudge", .unit = SWI_METERS, .range = {0, 1000}},
    {EVERYWHERE(push_strength), .key = "pushStrength", .unit = SWI_METERS, .range = {0, 1e12f}},
    {NAMED("a character's mass", mass), IN_RECORD(mass), IN_COMPONENT(mass), .key = "mass",
     .range = {0, SWI_MAX_MASS}},
    {RESERVED(reserved)},
    {EVERYWHERE(ceiling_nudge), .key = "ceilingNudge",
     .unit = SWI_METERS, .range = {0, 1000}, .since = 2},
    {RESERVED(reserved2)},
};
static const swi_flag swi_character_flags[] = {{"topDown", SW_CHARACTER_TOP_DOWN, 0}};
static const swi_schema swi_character_schema = {
    SCHEMA(swi_character_fields, reserved), FLAGS(swi_character_flags)};
#undef DEF
#undef RECORD
#undef COMPONENT

// ---- Joints. The ranges of the limits, motor and spring's target follow the type's traits. ----

#define DEF sw_joint_def
#define RECORD swi_joint
#define COMPONENT sw_joint
static const swi_field swi_joint_fields[] = {
    {FIELD(user_data), IN_RECORD(user_data), .is_user_data = true},
    {FIELD(body_a)},
    {FIELD(body_b)},
    {EVERYWHERE(type)},
    {NAMED("the joint's flags", flags), IN_COMPONENT(flags), .is_flags = true},
    {EVERYWHERE(anchor_a), .key = "anchorA",
     .unit = SWI_METERS, WITHIN(SWI_BOUNDS), .change = SWI_RECREATES},
    {EVERYWHERE(anchor_b), .key = "anchorB",
     .unit = SWI_METERS, WITHIN(SWI_BOUNDS), .change = SWI_RECREATES},
    {EVERYWHERE(axis), .key = "axis",
     .initial = {1, 0}, WITHIN(SWI_MAX_DIRECTION), .change = SWI_RECREATES},
    {EVERYWHERE(target), .key = "target",
     .unit = SWI_METERS, WITHIN(SWI_BOUNDS), .change = SWI_UPDATES},
    {EVERYWHERE(length), .key = "length",
     .unit = SWI_METERS, .may_be_auto = true, .range = {0, 6 * SWI_BOUNDS}, .change = SWI_UPDATES},
    {EVERYWHERE(lower), .change = SWI_UPDATES},
    {EVERYWHERE(upper), .change = SWI_UPDATES},
    {EVERYWHERE(motor_speed), .key = "motor.speed", .change = SWI_UPDATES},
    {EVERYWHERE(max_force), .key = "maxForce",
     .initial = {INFINITY}, .range = {0, INFINITY}, .change = SWI_UPDATES},
    {EVERYWHERE(hertz), .key = "spring.hertz",
     .initial = {5}, .range = {1e-3f, 1e6f}, .change = SWI_UPDATES},
    {EVERYWHERE(damping_ratio), .key = "spring.damping",
     .initial = {0.7f}, .range = {0, SWI_MAX_FACTOR}, .change = SWI_UPDATES},
    {EVERYWHERE(break_force), .key = "breakForce", .initial = {INFINITY}, .range = {0, INFINITY}},
    {EVERYWHERE(break_torque), .key = "breakTorque", .initial = {INFINITY}, .range = {0, INFINITY}},
    {EVERYWHERE(spring_target), .key = "spring.target", .change = SWI_UPDATES, .since = 2},
    {EVERYWHERE(stiffness), .key = "spring.stiffness",
     .may_be_auto = true, .range = {0, SWI_MAX_FORCE}, .change = SWI_UPDATES, .since = 2},
    {EVERYWHERE(motor_velocity), .key = "motor.velocity",
     .unit = SWI_METERS, WITHIN(SWI_MAX_FACTOR), .change = SWI_UPDATES, .since = 2},
    {EVERYWHERE(max_torque), .key = "maxTorque",
     .initial = {INFINITY}, .range = {0, INFINITY}, .change = SWI_UPDATES, .since = 2},
    {RESERVED(reserved)},
};
static const swi_flag swi_joint_flags[] = {
    {NULL, SW_JOINT_LIMIT, SWI_UPDATES},
    {NULL, SW_JOINT_MOTOR, SWI_UPDATES},
    {NULL, SW_JOINT_SPRING, SWI_UPDATES},
    {"collideConnected", SW_JOINT_COLLIDE_CONNECTED, 0},
};
static const swi_schema swi_joint_schema = {
    SCHEMA(swi_joint_fields, break_torque), FLAGS(swi_joint_flags)};
#undef DEF
#undef RECORD
#undef COMPONENT

// ---- Zones, which are stored as their definition, and explosions ----

#define DEF sw_zone_def
#define RECORD sw_zone_def
#define COMPONENT sw_zone
static const swi_field swi_zone_fields[] = {
    {NAMED("a zone's flags", flags), IN_RECORD(flags), IN_COMPONENT(flags), .is_flags = true},
    {NAMED("a zone's gravity", gravity), IN_RECORD(gravity), IN_COMPONENT(gravity),
     .key = "gravity", .unit = SWI_METERS, WITHIN(SWI_MAX_ACCELERATION), .change = SWI_UPDATES},
    {EVERYWHERE(flow), .key = "flow",
     .unit = SWI_METERS, WITHIN(SWI_MAX_FACTOR), .change = SWI_UPDATES},
    {EVERYWHERE(drag), .key = "drag", .range = {0, SWI_MAX_FACTOR}, .change = SWI_UPDATES},
    {NAMED("a zone's density", density), IN_RECORD(density), IN_COMPONENT(density),
     .key = "density", .range = {0, 1e9f}, .change = SWI_UPDATES},
    {EVERYWHERE(priority), .key = "priority", .change = SWI_UPDATES},
    {RESERVED(reserved)},
};
static const swi_flag swi_zone_flags[] = {{NULL, SW_ZONE_OWN_GRAVITY, SWI_UPDATES}};
static const swi_schema swi_zone_schema = {
    SCHEMA(swi_zone_fields, reserved), FLAGS(swi_zone_flags)};
#undef DEF
#undef RECORD
#undef COMPONENT

#define DEF sw_explosion
static const swi_field swi_explosion_fields[] = {
    {NAMED("an explosion's position", position), .key = "position",
     .unit = SWI_METERS, WITHIN(SWI_BOUNDS)},
    {NAMED("an explosion's impulse", impulse), .key = "impulse", WITHIN(SWI_MAX_FORCE)},
    {NAMED("an explosion's radius", radius), .key = "radius",
     .unit = SWI_METERS, .range = {0, SWI_BOUNDS}},
    {FIELD(falloff), .key = "falloff", .unit = SWI_METERS, .range = {0, SWI_BOUNDS}},
    {FIELD(mask), .initial_bits = SW_ALL_LAYERS},
    {FIELD(shields)},
};
static const swi_schema swi_explosion_schema = {SCHEMA(swi_explosion_fields, shields)};
#undef DEF

// clang-format on

#endif
