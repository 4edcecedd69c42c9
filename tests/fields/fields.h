// A table of every field of every public definition, and a small world that holds one of each.
// The table is the tests' own: it shares nothing with the library's.
#ifndef TEST_FIELDS_H
#define TEST_FIELDS_H

#include "support.h"

#include <swivel/physics.h>
#include <swivel/swivel.h>

/// One of each definition.
typedef struct definitions {
    sw_settings settings;
    sw_gravity_source source;
    sw_focus focus;
    sw_tier tier;
    sw_detail detail;
    sw_body_def body;
    sw_shape_def shape;
    sw_joint_def joint;
    sw_character_def character;
    sw_tilemap_def map;
    sw_zone_def zone;
} definitions;

/// One of each component that stands for a definition.
typedef struct components {
    sw_transform transform;
    sw_velocity velocity;
    sw_vec2 gravity;
    sw_rigid_body rigid_body;
    sw_collider collider;
    sw_joint joint;
    sw_character_controller character;
    sw_tilemap map;
    sw_zone zone;
} components;

/// Where a member lies in `definitions` or `components`. A size of 0 is no member.
typedef struct place {
    size_t offset, size;
} place;

#define PLACE(type, member)                                 \
    {                                                       \
        offsetof(type, member), sizeof(((type *)0)->member) \
    }

typedef enum field_kind {
    FLOATS,  ///< A float or an sw_vec2.
    INTEGER, ///< Of 32 or 64 bits.
    FLAG,    ///< One bit of a `flags` member.
    LINK,    ///< A size, a list or a handle, which the tests' own code fills in and checks.
} field_kind;

/// A row of the table. What a row leaves out is zero.
typedef struct field {
    const char *name;
    place def, component;
    field_kind kind;
    bool per_meter; ///< The default and the range scale with the units per metre.
    bool automatic; ///< SW_AUTO is accepted too, and is the default.
    bool irregular; ///< It has no simple range; a test in ranges.c has its limits.
    bool fixed;     ///< It cannot change once the object exists.

    /// The value to carry, which is not the default: FLOATS use `value`, and the others `bits`.
    float value[2];
    uint64_t bits;
    /// The same value as members of an object in a scene, with ' for ". NULL if there is no key.
    const char *json;
    /// A type or flags that must be set for the value to apply, or that `json` sets too.
    place with;
    uint64_t with_bits;
    uint64_t needs; ///< SW_CAP_ flags that a bundled provider lacks.

    /// The default. A FLAG has its own bit here if it starts set.
    float initial[2];
    uint64_t initial_bits;
    /// The accepted range of a number, or of each part of a vector. An INTEGER may have none.
    float low, high;
    const char *words; ///< What an error calls it, if not by the member's name.
} field;

extern const field fields[];
extern const int field_count;

// ---- Values ----

/// What the library's _init() functions give.
definitions default_definitions(float units_per_meter);

/// The defaults, with a value wherever one is required or would be chosen by the library.
definitions plain_definitions(float units_per_meter);

/// The plain definitions, with the row's `with` but without its value.
definitions definitions_before(const field *row, float units_per_meter);

/// The same in metres, and with the row's value.
definitions definitions_after(const field *row);

/// Writes the row's value. A FLAG is flipped.
void put_value(const field *row, definitions *defs);

void put_integer(definitions *defs, place member, uint64_t bits);
uint64_t integer_at(const definitions *defs, place member);

bool field_differs(const field *row, const definitions *a, const definitions *b);

/// Fails, naming the first field that differs, the field that was `carried`, and the `path`.
void assert_same_definitions(const definitions *got, const definitions *wanted, const char *carried,
                             const char *path);

// ---- The world ----

/// A world with one object for each definition. The joint ties the post to the map, so it never
/// acts, and the body meets nothing. The post is the zone.
typedef struct subject {
    sw_world *world;
    sw_body_id body, post, character, map;
    sw_joint_id joint;
    /// A map keeps the filter and material that it was made with; a change goes to its kinds.
    bool map_was_changed;
} subject;

/// Gives a geometry its points, if its type has any.
sw_geometry with_points(sw_geometry geometry);

bool provider_has(const char *provider, uint64_t capabilities);

sw_result create_world(subject *it, const char *provider, const sw_settings *settings);
sw_result set_sources_and_detail(sw_world *world, const definitions *defs);

/// Creates all that is in the world.
sw_result create_objects(subject *it, const definitions *defs);

/// Calls every setter.
sw_result change_objects(subject *it, const definitions *defs);

/// Calls every getter, and checks the lists and handles.
definitions read_definitions(const subject *it);

/// The same for an ECS whose entities are named after the members of `subject`. The user data that
/// holds those entities is checked, and given as zero.
definitions read_entities(sw_ecs *ecs, bool map_was_changed);
sw_entity entity_named(const sw_ecs *ecs, const char *name);

// ---- The cases of test_fields ----

void add_checksum_tests(TCase *tcase);
void add_component_tests(TCase *tcase);
void add_range_tests(TCase *tcase);

/// One struct in `definitions` or `components`.
typedef struct part {
    const char *type;
    place place;
} part;

/// Fails unless each word of the part is in a row of the table, or else is reserved: `try_word`
/// sets the word at that offset to 1, and the library must refuse it.
void assert_part_is_listed(const part *it, bool is_component, sw_result try_word(size_t offset));

#endif
