// A shape in a scene, and the rule by which one vetoes contacts.
#include "assets/scene/scene.h"
#include "schema/fields.h"

#include <string.h>

/// A shape with "vetoAbove" has this in the upper half of its user data, and the speed in the
/// lower. The tag keeps a game's or a map's own data from being taken for a speed.
#define VETO_TAG UINT64_C(0x7665746F)

static const sw_vec2 zero = {0, 0};

static sw_geometry read_points(sw_scene *scene, swi_json json, uint32_t type)
{
    size_t count = swi_json_count(&json);
    sw_vec2 *points = swi_json_allocate(&json, &scene->arena, count, sizeof *points);
    for (size_t i = 0; points && i < count; i++) {
        points[i] = swi_json_vec2(swi_json_at(&json, i), zero);
    }
    return sw_geometry_make(type, 0, zero, zero, points, (uint32_t)count);
}

static sw_geometry read_box(swi_json json)
{
    sw_vec2 size = swi_json_vec2(json, sw_v2(1, 1));
    if (size.x <= 0 || size.y <= 0) {
        swi_json_fail(&json, SW_ERR_FORMAT, "is [%g, %g]; the width and height must be above 0",
                      (double)size.x, (double)size.y);
    }
    return sw_box(size.x, size.y);
}

static float read_radius(swi_json json)
{
    float radius = swi_json_float(json, 1);
    swi_json_expect(&json, radius > 0, "a radius above 0");
    return radius;
}

static sw_geometry read_capsule(swi_json json)
{
    swi_json_allow(&json, "a b radius");
    sw_vec2 a = swi_json_vec2(swi_json_need(&json, "a"), zero);
    sw_vec2 b = swi_json_vec2(swi_json_need(&json, "b"), zero);
    return sw_capsule(a, b, swi_read_nonnegative(swi_json_need(&json, "radius"), 0));
}

static sw_geometry read_segment(swi_json json)
{
    swi_json_expect(&json, json_array_size(json.value) == 2, "two points, as in [[0, 0], [1, 0]]");
    sw_vec2 a = swi_json_vec2(swi_json_at(&json, 0), zero);
    return sw_segment(a, swi_json_vec2(swi_json_at(&json, 1), zero));
}

static sw_geometry read_chain(sw_scene *scene, swi_json json)
{
    swi_json_allow(&json, "points loop");
    bool loops = swi_json_bool(swi_json_get(&json, "loop"), false);
    return read_points(scene, swi_json_need(&json, "points"),
                       loops ? SW_GEOMETRY_LOOP : SW_GEOMETRY_CHAIN);
}

static sw_geometry read_form(sw_scene *scene, uint32_t type, swi_json json)
{
    switch (type) {
    case SW_GEOMETRY_CIRCLE:
        return sw_circle(read_radius(json));
    case SW_GEOMETRY_BOX:
        return read_box(json);
    case SW_GEOMETRY_CAPSULE:
        return read_capsule(json);
    case SW_GEOMETRY_POLYGON:
    case SW_GEOMETRY_HULL:
        return read_points(scene, json, type);
    case SW_GEOMETRY_SEGMENT:
        return read_segment(json);
    case SW_GEOMETRY_CHAIN:
        return read_chain(scene, json);
    case SW_GEOMETRY_PLANE:
        return sw_plane(swi_json_vec2(json, zero));
    default:
        return sw_ring(read_radius(json));
    }
}

static void read_rounding(swi_json json, const char *form, sw_geometry *geometry)
{
    if (!swi_json_given(&json)) {
        return;
    }
    geometry->radius = swi_read_nonnegative(json, 0);
    if (geometry->type == SW_GEOMETRY_BOX) {
        geometry->type = geometry->radius > 0 ? SW_GEOMETRY_ROUNDED_BOX : SW_GEOMETRY_BOX;
    } else if (geometry->type == SW_GEOMETRY_POLYGON) {
        geometry->type = geometry->radius > 0 ? SW_GEOMETRY_ROUNDED_POLYGON : SW_GEOMETRY_POLYGON;
    } else if (geometry->type != SW_GEOMETRY_HULL) {
        swi_json_fail(&json, SW_ERR_FORMAT,
                      "a %s cannot be rounded, as a box, polygon or hull can; remove the key",
                      form);
    }
}

sw_geometry swi_scene_read_geometry(sw_scene *scene, const swi_json *json)
{
    static const char *const keys[] = {
        [SW_GEOMETRY_CIRCLE] = "circle",   [SW_GEOMETRY_BOX] = "box",
        [SW_GEOMETRY_CAPSULE] = "capsule", [SW_GEOMETRY_POLYGON] = "polygon",
        [SW_GEOMETRY_SEGMENT] = "segment", [SW_GEOMETRY_CHAIN] = "chain",
        [SW_GEOMETRY_PLANE] = "plane",     [SW_GEOMETRY_RING] = "ring",
        [SW_GEOMETRY_HULL] = "hull",
    };
    sw_geometry geometry = sw_circle(1);
    const char *found = NULL;
    for (uint32_t type = 0; type < SWI_LENGTH(keys); type++) {
        if (!keys[type] || !swi_json_has(json, keys[type])) {
            continue;
        }
        if (found) {
            swi_json_fail(json, SW_ERR_FORMAT, "has both \"%s\" and \"%s\"; make them two shapes",
                          found, keys[type]);
        }
        found = keys[type];
        geometry = read_form(scene, type, swi_json_get(json, found));
    }
    if (!found) {
        swi_json_fail(json, SW_ERR_FORMAT,
                      "a shape needs one of circle, box, capsule, polygon, hull, segment, chain, "
                      "plane and ring");
    }
    read_rounding(swi_json_get(json, "round"), found, &geometry);
    geometry.offset = swi_json_vec2(swi_json_get(json, "offset"), zero);
    geometry.rotation = swi_json_float(swi_json_get(json, "rotation"), 0);
    return geometry;
}

static uint64_t veto_data(float speed)
{
    uint32_t bits;
    memcpy(&bits, &speed, sizeof bits);
    return VETO_TAG << 32 | bits;
}

static bool vetoes(uint64_t shape_data, float approach_speed)
{
    uint32_t bits = (uint32_t)shape_data;
    float speed;
    memcpy(&speed, &bits, sizeof speed);
    return shape_data >> 32 == VETO_TAG && approach_speed > speed;
}

bool swi_scene_keeps_contact(void *context, const sw_event *contact)
{
    (void)context;
    return !vetoes(contact->shape_data_a, contact->speed) &&
           !vetoes(contact->shape_data_b, contact->speed);
}

static uint32_t read_combine_rule(swi_json json)
{
    return swi_json_choice(json, SW_COMBINE_DEFAULT, "default average min multiply max");
}

sw_collider swi_scene_read_collider(sw_scene *scene, swi_json json)
{
    swi_allow_fields(&json, &swi_shape_schema, "",
                     SWI_GEOMETRY_KEYS
                     " layer mask group frictionCombine restitutionCombine vetoAbove");
    sw_shape_def def = sw_shape_def_default(swi_scene_read_geometry(scene, &json));
    def.filter = swi_read_filter(&json, scene->config);
    def.flags = swi_json_has(&json, "oneWayUp") ? SW_SHAPE_ONE_WAY : 0;
    swi_read_fields(&json, &swi_shape_schema, &def);
    def.flags |= def.flags & SW_SHAPE_PLATFORM ? SW_SHAPE_TRIGGER : 0;
    def.group = (int32_t)swi_json_integer(swi_json_get(&json, "group"), 0, INT32_MIN, INT32_MAX);
    def.friction_combine = read_combine_rule(swi_json_get(&json, "frictionCombine"));
    def.restitution_combine = read_combine_rule(swi_json_get(&json, "restitutionCombine"));
    if (swi_json_has(&json, "vetoAbove")) {
        def.flags |= SW_SHAPE_PRE_SOLVE;
        def.user_data = veto_data(swi_read_nonnegative(swi_json_get(&json, "vetoAbove"), 0));
        scene->has_vetoes = true;
    }
    sw_collider collider = sw_collider_default(def.geometry);
    swi_schema_copy(&swi_shape_schema, SWI_IN_COMPONENT, &collider, SWI_IN_DEF, &def);
    return collider;
}
