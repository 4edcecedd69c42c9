// The first difference between two worlds. Definitions come before motion, since a friction that
// differs is a cause, and the positions that differ are its effects.
#include "api/difference.h"

#include "force/zones.h"
#include "schema/fields.h"
#include "world/ignores.h"
#include "world/joint.h"
#include "world/push.h"
#include "world/settings.h"

#include <swivel/character.h>
#include <swivel/tilemap.h>

#include <stdarg.h>
#include <stdio.h>

void swi_say(char *text, size_t size, const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

void swi_describe_field(sw_difference *out)
{
    if (out->field[0]) {
        SWI_SAY(out->text, "In %s, %s is %s in A and %s in B.", out->object, out->field,
                out->values[0], out->values[1]);
    } else {
        SWI_SAY(out->text, "Only hidden state differs: %s.", out->object);
    }
}

// Each function below returns whether it found a difference, which it has then written to `out`.
typedef struct comparison {
    const sw_world *a, *b;
    sw_difference *out;
} comparison;

// ---- Fields ----

// How a value is written, beside the types of a schema's fields.
enum {
    AS_BITS = SWI_HANDLE + 1,
    AS_SIGNED,
    AS_TRUTH
};

// Nine digits tell any two floats apart.
static void write_value(char *text, size_t size, uint32_t type, const void *value)
{
    const float *floats = value;
    switch (type) {
    case SWI_FLOAT:
        swi_say(text, size, "%.9g", (double)floats[0]);
        break;
    case SWI_VEC2:
        swi_say(text, size, "(%.9g, %.9g)", (double)floats[0], (double)floats[1]);
        break;
    case SWI_U64:
        swi_say(text, size, "0x%llx", (unsigned long long)*(const uint64_t *)value);
        break;
    case SWI_HANDLE:
        swi_say(text, size, *(const uint64_t *)value ? "body %u" : "no body",
                swi_handle_index(*(const uint64_t *)value));
        break;
    case AS_SIGNED:
        swi_say(text, size, "%d", *(const int32_t *)value);
        break;
    case AS_TRUTH:
        swi_say(text, size, "%s", *(const uint32_t *)value ? "true" : "false");
        break;
    default:
        swi_say(text, size, type == AS_BITS ? "0x%x" : "%u", *(const uint32_t *)value);
    }
}

// By their bits, as the checksum does: 0 and -0 can lead to different results.
static bool differ(const comparison *at, const char *field, uint32_t type, const void *a,
                   const void *b)
{
    bool is_long = type == SWI_VEC2 || type == SWI_U64 || type == SWI_HANDLE;
    if (memcmp(a, b, is_long ? sizeof(uint64_t) : sizeof(uint32_t)) == 0) {
        return false;
    }
    // A schema's names are for messages, such as "a zone's gravity" or "slope_limit, in radians,".
    const char *owner_end = strchr(field, '\'');
    field = owner_end ? strchr(owner_end, ' ') + 1 : field;
    SWI_SAY(at->out->field, "%.*s", (int)strcspn(field, ","), field);
    write_value(at->out->values[0], sizeof at->out->values[0], type, a);
    write_value(at->out->values[1], sizeof at->out->values[1], type, b);
    return true;
}

#define MEMBERS_DIFFER(at, type, a, b, member) differ(at, #member, type, &(a).member, &(b).member)

static bool numbers_differ(const comparison *at, const char *field, uint32_t type, uint32_t a,
                           uint32_t b)
{
    return differ(at, field, type, &a, &b);
}

static bool definitions_differ(const comparison *at, const swi_schema *schema, const void *a,
                               const void *b)
{
    for (const swi_field *field = schema->fields; field < schema->fields + schema->field_count;
         field++) {
        uint32_t type = field->is_flags ? (uint32_t)AS_BITS : (uint32_t)field->type;
        // Schemas have no signed type, and only a shape's group needs one.
        type = type == SWI_U32 && schema == &swi_shape_schema ? AS_SIGNED : type;
        if (!field->is_user_data &&
            differ(at, field->name, type, swi_field_in(field, SWI_IN_DEF, a),
                   swi_field_in(field, SWI_IN_DEF, b))) {
            return true;
        }
    }
    return false;
}

// Each names the object in which a difference was just found, and returns true.
#define FOUND_IN(at, ...) (SWI_SAY((at)->out->object, __VA_ARGS__), true)

static bool found_on_body(const comparison *at, const char *what, uint32_t body)
{
    at->out->body = swi_body_id(swi_is_live_body(at->a, body) ? at->a : at->b, body);
    return FOUND_IN(at, "%sbody %u", what, body);
}

// ---- The world's own ----

static bool lists_differ(const comparison *at, const char *noun, const swi_schema *schema,
                         sw_span a, sw_span b)
{
    if (numbers_differ(at, "count", SWI_U32, a.count, b.count)) {
        return FOUND_IN(at, "the %s list", noun);
    }
    for (uint32_t i = 0; i < a.count; i++) {
        if (definitions_differ(at, schema, sw_span_at(a, i), sw_span_at(b, i))) {
            return FOUND_IN(at, "%s %u", noun, i);
        }
    }
    return false;
}

static bool settings_differ(const comparison *at)
{
    const sw_world *a = at->a, *b = at->b;
    if (numbers_differ(at, "steps", SWI_U32, (uint32_t)a->step, (uint32_t)b->step) ||
        MEMBERS_DIFFER(at, SWI_FLOAT, *a, *b, dt)) {
        return FOUND_IN(at, "the world");
    }
    if (definitions_differ(at, &swi_settings_schema, &a->settings, &b->settings)) {
        return FOUND_IN(at, "the settings");
    }
    for (uint32_t layer = 0; layer < SW_LAYER_COUNT; layer++) {
        if (differ(at, "collides", SWI_U64, &a->matrix[layer], &b->matrix[layer])) {
            return FOUND_IN(at, "layer %u", layer);
        }
    }
    sw_detail first = swi_detail_def(&a->detail), second = swi_detail_def(&b->detail);
    if (MEMBERS_DIFFER(at, AS_BITS, first, second, flags) ||
        MEMBERS_DIFFER(at, SWI_VEC2, first, second, region.min) ||
        MEMBERS_DIFFER(at, SWI_VEC2, first, second, region.max)) {
        return FOUND_IN(at, "the level of detail");
    }
    return lists_differ(at, "focus", &swi_focus_schema, first.focuses, second.focuses) ||
           lists_differ(at, "tier", &swi_tier_schema, first.tiers, second.tiers) ||
           lists_differ(at, "gravity source", &swi_source_schema,
                        SW_SPAN(a->sources.items, a->sources.count),
                        SW_SPAN(b->sources.items, b->sources.count));
}

// ---- Definitions ----

// A generation is 0 where there is no object. Another one is a later object in the same slot.
static bool slots_differ(const comparison *at, uint32_t a, uint32_t b)
{
    return numbers_differ(at, "exists", AS_TRUTH, a != 0, b != 0) ||
           numbers_differ(at, "generation", SWI_U32, a, b);
}

static uint32_t body_generation(const sw_world *world, uint32_t body)
{
    return swi_is_live_body(world, body) ? swi_motion_at(world, body)->generation : 0;
}

static uint32_t shape_generation(const sw_world *world, uint32_t shape)
{
    return swi_is_live_shape(world, shape) ? swi_shape_at(world, shape)->generation : 0;
}

static uint32_t joint_generation(const sw_world *world, uint32_t joint)
{
    bool is_live =
        joint < swi_joint_slot_count(world) && (swi_joint_at(world, joint)->flags & SWI_ALIVE);
    return is_live ? swi_joint_at(world, joint)->generation : 0;
}

typedef struct cell_search {
    const sw_world *worlds[2];
    sw_body_id map;
    sw_cell first;
    bool has_first;
} cell_search;

static bool compare_cell(void *context, const swi_found *tile)
{
    cell_search *search = context;
    sw_cell cell = tile->cell, first = search->first;
    bool is_earlier = cell.row != first.row ? cell.row < first.row : cell.column < first.column;
    if ((is_earlier || !search->has_first) &&
        sw_tilemap_cell(search->worlds[0], search->map, cell) !=
            sw_tilemap_cell(search->worlds[1], search->map, cell)) {
        search->first = cell;
        search->has_first = true;
    }
    return true;
}

static bool maps_differ(const comparison *at, uint32_t body)
{
    cell_search search = {{at->a, at->b}, swi_body_id(at->a, body), {0, 0}, false};
    sw_tilemap_def defs[2];
    for (int i = 0; i < 2; i++) {
        sw_aabb bounds;
        defs[i] = sw_tilemap_def_default(sw_v2(0, 0));
        (void)sw_tilemap_get(search.worlds[i], search.map, &defs[i]);
        if (swi_tilemap_bounds(search.worlds[i], body, &bounds)) {
            swi_tiles_in_box(search.worlds[i], bounds, compare_cell, &search);
        }
    }
    if (definitions_differ(at, &swi_tilemap_schema, &defs[0], &defs[1])) {
        return true;
    }
    if (search.has_first) {
        numbers_differ(at, "cell", SWI_U32, sw_tilemap_cell(at->a, search.map, search.first),
                       sw_tilemap_cell(at->b, search.map, search.first));
        SWI_SAY(at->out->field, " (%d, %d)", search.first.column, search.first.row);
    }
    return search.has_first;
}

static bool characters_differ(const comparison *at, sw_body_id body)
{
    sw_character_def a = sw_character_def_default(), b = a;
    (void)sw_character_get(at->a, body, &a);
    (void)sw_character_get(at->b, body, &b);
    return definitions_differ(at, &swi_character_schema, &a, &b);
}

static bool roles_differ(const comparison *at, uint32_t body)
{
    const sw_world *a = at->a, *b = at->b;
    const sw_zone_def *zone_a = swi_zone_of(a, body), *zone_b = swi_zone_of(b, body);
    if (numbers_differ(at, "exists", AS_TRUTH, zone_a != NULL, zone_b != NULL) ||
        (zone_a && zone_b && definitions_differ(at, &swi_zone_schema, zone_a, zone_b))) {
        return found_on_body(at, "the zone of ", body);
    }
    if (numbers_differ(at, "exists", AS_TRUTH, swi_is_character(a, body),
                       swi_is_character(b, body)) ||
        (swi_is_character(a, body) && characters_differ(at, swi_body_id(a, body)))) {
        return found_on_body(at, "the character of ", body);
    }
    return (numbers_differ(at, "exists", AS_TRUTH, swi_is_tilemap(a, body),
                           swi_is_tilemap(b, body)) ||
            (swi_is_tilemap(a, body) && maps_differ(at, body))) &&
           found_on_body(at, "the tile map of ", body);
}

static bool bodies_differ(const comparison *at, uint32_t body)
{
    if (slots_differ(at, body_generation(at->a, body), body_generation(at->b, body))) {
        return found_on_body(at, "", body);
    }
    if (!swi_is_live_body(at->a, body)) {
        return false;
    }
    // Its motion is compared later.
    sw_body_def a = swi_body_def(at->a, body), b = swi_body_def(at->b, body);
    b.position = a.position;
    b.angle = a.angle;
    b.velocity = a.velocity;
    b.angular_velocity = a.angular_velocity;
    return definitions_differ(at, &swi_body_schema, &a, &b) ? found_on_body(at, "", body)
                                                            : roles_differ(at, body);
}

static bool geometries_differ(const comparison *at, sw_geometry a, sw_geometry b)
{
    if (MEMBERS_DIFFER(at, SWI_U32, a, b, type) || MEMBERS_DIFFER(at, SWI_FLOAT, a, b, radius) ||
        MEMBERS_DIFFER(at, SWI_VEC2, a, b, a) || MEMBERS_DIFFER(at, SWI_VEC2, a, b, b) ||
        MEMBERS_DIFFER(at, SWI_VEC2, a, b, offset) ||
        MEMBERS_DIFFER(at, SWI_FLOAT, a, b, rotation) ||
        MEMBERS_DIFFER(at, SWI_VEC2, a, b, scale) ||
        MEMBERS_DIFFER(at, SWI_U32, a, b, point_count)) {
        return true;
    }
    for (uint32_t i = 0; i < a.point_count; i++) {
        if (differ(at, "points", SWI_VEC2, &a.points[i], &b.points[i])) {
            SWI_SAY(at->out->field, "[%u]", i);
            return true;
        }
    }
    return false;
}

static bool shapes_differ(const comparison *at, uint32_t shape)
{
    const char *part = "";
    if (!slots_differ(at, shape_generation(at->a, shape), shape_generation(at->b, shape))) {
        if (!swi_is_live_shape(at->a, shape)) {
            return false;
        }
        sw_shape_def a = swi_shape_def(at->a, shape), b = swi_shape_def(at->b, shape);
        if (!MEMBERS_DIFFER(at, SWI_U32, *swi_shape_at(at->a, shape), *swi_shape_at(at->b, shape),
                            body) &&
            !definitions_differ(at, &swi_shape_schema, &a, &b)) {
            if (!geometries_differ(at, a.geometry, b.geometry)) {
                return false;
            }
            part = "the geometry of ";
        }
    }
    const sw_world *owner = swi_is_live_shape(at->a, shape) ? at->a : at->b;
    SWI_SAY(at->out->object, "%sshape %u of ", part, shape);
    return found_on_body(at, "", swi_shape_at(owner, shape)->body);
}

static bool joints_differ(const comparison *at, uint32_t joint)
{
    uint32_t generation = joint_generation(at->a, joint);
    bool is_found = slots_differ(at, generation, joint_generation(at->b, joint));
    if (!is_found && generation != 0) {
        sw_joint_def a = swi_joint_def(at->a, joint), b = swi_joint_def(at->b, joint);
        is_found = definitions_differ(at, &swi_joint_schema, &a, &b) ||
                   MEMBERS_DIFFER(at, SWI_FLOAT, *swi_joint_at(at->a, joint),
                                  *swi_joint_at(at->b, joint), reference_angle);
    }
    return is_found && FOUND_IN(at, "joint %u", joint);
}

static uint32_t ignore_mode(const sw_world *world, const uint32_t bodies[2])
{
    const swi_ignore *ignore = swi_ignore_find(world, bodies[0], bodies[1]);
    return ignore ? ignore->mode : SW_IGNORE_NEVER;
}

// Their ids follow history, so each world's are looked up in the other.
static bool ignores_differ(const comparison *at, const sw_world *listed)
{
    for (uint32_t id = 0; id < swi_ignore_slot_count(listed); id++) {
        const swi_ignore *ignore = swi_ignore_at(listed, id);
        const uint32_t *bodies = ignore->tie.bodies;
        if (ignore->mode != SW_IGNORE_NEVER &&
            numbers_differ(at, "ignored", SWI_U32, ignore_mode(at->a, bodies),
                           ignore_mode(at->b, bodies))) {
            found_on_body(at, "the pair of ", bodies[0]);
            return FOUND_IN(at, " and body %u", bodies[1]);
        }
    }
    return false;
}

// ---- Motion ----

static swi_push push_of(const sw_world *world, uint32_t body)
{
    const swi_push *stored = swi_push_of(world, body);
    swi_push push = stored ? *stored : (swi_push){0};
    if (!swi_push_has_target(stored)) {
        push.target = (sw_pose){0};
        push.target_angle = 0;
    }
    return push;
}

static bool pushes_differ(const comparison *at, uint32_t body)
{
    if (!swi_is_live_body(at->a, body)) {
        return false;
    }
    swi_push a = push_of(at->a, body), b = push_of(at->b, body);
    return (MEMBERS_DIFFER(at, SWI_VEC2, a, b, force) ||
            MEMBERS_DIFFER(at, SWI_VEC2, a, b, acceleration) ||
            MEMBERS_DIFFER(at, SWI_FLOAT, a, b, torque) ||
            MEMBERS_DIFFER(at, SWI_VEC2, a, b, target.position) ||
            MEMBERS_DIFFER(at, SWI_FLOAT, a, b, target_angle)) &&
           found_on_body(at, "", body);
}

static bool motions_differ(const comparison *at, uint32_t body)
{
    if (!swi_is_live_body(at->a, body)) {
        return false;
    }
    sw_body_def a = swi_body_def(at->a, body), b = swi_body_def(at->b, body);
    // Two rotations that differ in their last bits may give the same angle.
    sw_rot turn_a = swi_body_pose(at->a, body).rotation,
           turn_b = swi_body_pose(at->b, body).rotation;
    return (definitions_differ(at, &swi_body_schema, &a, &b) ||
            differ(at, "rotation", SWI_VEC2, &turn_a, &turn_b) ||
            numbers_differ(at, "asleep", AS_TRUTH, swi_is_asleep(at->a, body),
                           swi_is_asleep(at->b, body))) &&
           found_on_body(at, "", body);
}

static bool any_differ(const comparison *at, bool (*compare)(const comparison *, uint32_t),
                       uint32_t (*slot_count)(const sw_world *))
{
    for (uint32_t id = 0; id < slot_count(at->a) || id < slot_count(at->b); id++) {
        if (compare(at, id)) {
            return true;
        }
    }
    return false;
}

bool swi_diff_worlds(sw_world *const worlds[2], sw_difference *out)
{
    const comparison at = {worlds[0], worlds[1], out};
    return settings_differ(&at) || any_differ(&at, bodies_differ, swi_body_slot_count) ||
           any_differ(&at, shapes_differ, swi_shape_slot_count) ||
           any_differ(&at, joints_differ, swi_joint_slot_count) || ignores_differ(&at, at.a) ||
           ignores_differ(&at, at.b) || any_differ(&at, pushes_differ, swi_body_slot_count) ||
           any_differ(&at, motions_differ, swi_body_slot_count);
}
