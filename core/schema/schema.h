// A schema is the one table of a definition's fields. Defaults, range checks, saves, recordings,
// checksums, the copies to and from records and ECS components, and the JSON readers all walk it.
#ifndef SWI_SCHEMA_H
#define SWI_SCHEMA_H

#include "base/args.h"
#include "base/mix.h"
#include "base/stream.h"

#include <swivel/provider.h>

#include <string.h>

/// The structs in which one field can lie.
typedef enum swi_place {
    SWI_IN_DEF,       ///< The public definition, such as sw_body_def.
    SWI_IN_RECORD,    ///< What the world stores, such as swi_shape.
    SWI_IN_COMPONENT, ///< The ECS's component, such as sw_rigid_body.
    SWI_PLACE_COUNT
} swi_place;

typedef enum swi_field_type {
    SWI_FLOAT,
    SWI_VEC2,
    SWI_U32,
    SWI_U64,
    SWI_HANDLE, ///< Written without its world's tag.
} swi_field_type;

typedef enum swi_unit {
    SWI_ANY_SCALE, ///< The same at every scale: a mass, a time, an angle or a ratio.
    /// Has one factor of length, so its range scales with the world. So does a setting's default.
    /// Other definitions are filled before there is a world, so theirs is 0, infinite or SW_AUTO.
    SWI_METERS,
} swi_unit;

/// What the world must do when a field changes. A field with none is read where it is used. For a
/// body the first two are also what the provider is told.
enum {
    SWI_UPDATES = SW_FIELD_TRAITS, ///< Update the provider's object, and wake the body.
    SWI_REWEIGHS = SW_FIELD_MASS,  ///< Compute the body's mass again.
    SWI_RECREATES = 1 << 8,        ///< Destroy the provider's object, and create it again.
};

typedef struct swi_field {
    const char *name; ///< For messages.
    const char *key;  ///< In JSON; "a.b" lies in the object "a". NULL if it is read by hand.
    swi_field_type type;
    uint16_t at[SWI_PLACE_COUNT]; ///< Its offset plus one; 0 where the place lacks it.
    swi_unit unit;
    bool may_be_auto;        ///< SW_AUTO is allowed too, and is the default.
    bool is_checked_on_load; ///< A JSON file is held to the range, and not only to its sign.
    bool is_flags;           ///< It holds the schema's `flags`.
    bool is_reserved;        ///< Padding, which must be zero and is not stored.
    bool is_user_data;       ///< Often an address, so checksums leave it out.
    float range[2];          ///< Inclusive, and of each part of a vector. All zero allows anything.
    double initial[2]; ///< The default of a float or a vector. Write a float unless it is scaled.
    uint64_t initial_bits; ///< The default of an integer.
    uint32_t change;       ///< SWI_UPDATES and the bits beside it.
    uint32_t since;        ///< The first SWI_FORMAT_VERSION that stores it; 0 if every one does.
} swi_field;

typedef struct swi_flag {
    const char *key; ///< In JSON, or NULL.
    uint32_t bit;
    uint32_t change;
} swi_flag;

typedef struct swi_schema {
    const char *name; ///< Of the public struct.
    size_t size;
    size_t first_size; ///< In the first release, which is the least that a caller may pass.

    const swi_field *fields; ///< In the order in which files store them.
    uint32_t field_count;
    const swi_flag *flags;
    uint32_t flag_count;
} swi_schema;

/// Writes a definition to a save or a recording.
void swi_schema_put(swi_writer *writer, const swi_schema *schema, const void *def);

/// Fills all of `def`. A field newer than the reader's version gets its default. Checks no field.
void swi_schema_get(swi_reader *reader, const swi_schema *schema, void *def);

// Creating a body walks five tables, which as loops would add a third to its cost. Inlined and
// unrolled, a walk of a constant table becomes the code that one would write by hand.
#define SWI_FOLDED __attribute__((always_inline)) static inline
#define SWI_UNROLL _Pragma("GCC unroll 32")

/// Where the field lies in `value`, which is a struct of that place.
SWI_FOLDED void *swi_field_in(const swi_field *field, swi_place place, const void *value)
{
    assert(field->at[place] > 0);
    return (char *)value + field->at[place] - 1;
}

SWI_FOLDED bool swi_field_has_range(const swi_field *field)
{
    return field->range[0] < field->range[1];
}

SWI_FOLDED bool swi_field_is_one_word(const swi_field *field)
{
    return field->type == SWI_FLOAT || field->type == SWI_U32;
}

SWI_FOLDED float swi_field_scale(const swi_field *field, float meter)
{
    return field->unit == SWI_METERS ? meter : 1;
}

/// These set one field, or every field that the place has, to its default at a scale.
SWI_FOLDED void swi_field_reset(const swi_field *field, swi_place place, void *value, float meter)
{
    void *at = swi_field_in(field, place, value);
    double scale = swi_field_scale(field, meter);
    switch (field->type) {
    case SWI_FLOAT:
        *(float *)at = field->may_be_auto ? SW_AUTO : (float)(field->initial[0] * scale);
        break;
    case SWI_VEC2:
        *(sw_vec2 *)at =
            sw_v2((float)(field->initial[0] * scale), (float)(field->initial[1] * scale));
        break;
    case SWI_U32:
        *(uint32_t *)at = (uint32_t)field->initial_bits;
        break;
    default:
        *(uint64_t *)at = field->initial_bits;
    }
}

SWI_FOLDED void swi_schema_reset(const swi_schema *schema, swi_place place, void *value,
                                 float meter)
{
    SWI_UNROLL
    for (uint32_t i = 0; i < schema->field_count; i++) {
        const swi_field *field = &schema->fields[i];
        if (field->at[place]) {
            swi_field_reset(field, place, value, meter);
        }
    }
}

SWI_FOLDED uint32_t swi_schema_known_flags(const swi_schema *schema)
{
    uint32_t known = 0;
    SWI_UNROLL
    for (uint32_t i = 0; i < schema->flag_count; i++) {
        known |= schema->flags[i].bit;
    }
    return known;
}

SWI_FOLDED sw_result swi_field_check(const swi_field *field, const void *at, float meter)
{
    float low = field->range[0] * swi_field_scale(field, meter);
    float high = field->range[1] * swi_field_scale(field, meter);
    if (field->type == SWI_VEC2) {
        assert(field->range[0] == -field->range[1]);
        return swi_check_vec2(field->name, *(const sw_vec2 *)at, high);
    }
    assert(swi_field_is_one_word(field));
    float number = field->type == SWI_U32 ? (float)*(const uint32_t *)at : *(const float *)at;
    return field->may_be_auto && number == SW_AUTO
               ? SW_OK
               : swi_check_range(field->name, number, low, high);
}

/// Refuses unknown flags, NaN and values out of range, naming the field.
SWI_FOLDED sw_result swi_schema_check(const swi_schema *schema, swi_place place, const void *value,
                                      float meter)
{
    SWI_UNROLL
    for (uint32_t i = 0; i < schema->field_count; i++) {
        const swi_field *field = &schema->fields[i];
        if (!field->at[place]) {
            continue;
        }
        const void *at = swi_field_in(field, place, value);
        if (swi_field_has_range(field)) {
            SWI_TRY(swi_field_check(field, at, meter));
        } else if (field->is_reserved) {
            SWI_TRY(swi_check_reserved(schema->name, *(const uint32_t *)at));
        } else if (field->is_flags) {
            SWI_TRY(swi_check_flags(field->name, *(const uint32_t *)at,
                                    swi_schema_known_flags(schema)));
        }
    }
    return SW_OK;
}

// Floats are compared as numbers, so that -0 in place of 0 wakes nothing.
SWI_FOLDED bool swi_field_differs(const swi_field *field, const void *a, const void *b)
{
    const float *x = a, *y = b;
    if (field->type == SWI_FLOAT || field->type == SWI_VEC2) {
        return x[0] != y[0] || (field->type == SWI_VEC2 && x[1] != y[1]);
    }
    return memcmp(a, b, swi_field_is_one_word(field) ? sizeof(uint32_t) : sizeof(uint64_t)) != 0;
}

/// Copies the fields that both places have. Into a record, it returns the `change` bits of those
/// that differed.
SWI_FOLDED uint32_t swi_schema_copy(const swi_schema *schema, swi_place to_place, void *to,
                                    swi_place from_place, const void *from)
{
    uint32_t changes = 0;
    SWI_UNROLL
    for (uint32_t i = 0; i < schema->field_count; i++) {
        const swi_field *field = &schema->fields[i];
        if (!field->at[to_place] || !field->at[from_place]) {
            continue;
        }
        void *target = swi_field_in(field, to_place, to);
        const void *source = swi_field_in(field, from_place, from);
        if (to_place == SWI_IN_RECORD && field->change &&
            swi_field_differs(field, target, source)) {
            changes |= field->change;
        }
        // Two calls, since a size that the compiler knows makes each a single move.
        if (swi_field_is_one_word(field)) {
            memcpy(target, source, sizeof(uint32_t));
        } else {
            memcpy(target, source, sizeof(uint64_t));
        }
    }
    return changes;
}

/// Mixes into `hash` each field that the place has, but user data.
SWI_FOLDED uint64_t swi_schema_mix(uint64_t hash, const swi_schema *schema, swi_place place,
                                   const void *value)
{
    // Fields of one word are mixed two at a time.
    uint32_t words[2], word_count = 0;
    SWI_UNROLL
    for (uint32_t i = 0; i < schema->field_count; i++) {
        const swi_field *field = &schema->fields[i];
        if (!field->at[place] || field->is_reserved || field->is_user_data) {
            continue;
        }
        const void *at = swi_field_in(field, place, value);
        if (field->type == SWI_HANDLE) {
            hash = swi_mix(hash, SW_PORTABLE(*(const sw_body_id *)at));
        } else if (field->type == SWI_U64) {
            hash = swi_mix(hash, *(const uint64_t *)at);
        } else if (field->type == SWI_VEC2) {
            hash = swi_mix_words(hash, at, sizeof(sw_vec2));
        } else {
            memcpy(&words[word_count], at, sizeof(uint32_t));
            word_count = (word_count + 1) % 2;
            hash = word_count == 0 ? swi_mix_pair(hash, words[0], words[1]) : hash;
        }
    }
    return word_count == 0 ? hash : swi_mix(hash, words[0]);
}

/// The `change` bits of these flags.
SWI_FOLDED uint32_t swi_schema_flag_changes(const swi_schema *schema, uint32_t flags)
{
    uint32_t changes = 0;
    SWI_UNROLL
    for (uint32_t i = 0; i < schema->flag_count; i++) {
        changes |= flags & schema->flags[i].bit ? schema->flags[i].change : 0;
    }
    return changes;
}

/// Copies a caller's struct, of this or an earlier release, over `def`. Checks no field.
SWI_FOLDED sw_result swi_schema_accept(const swi_schema *schema, const void *given, void *def)
{
    return swi_read_struct(schema->name, given, def, schema->first_size, schema->size);
}

#endif
