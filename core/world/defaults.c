// The public calls that need no world: defaults, and angles.
#include "base/args.h"
#include "base/float_mode.h"
#include "geometry/geometry.h"
#include "schema/fields.h"

#include <swivel/character.h>
#include <swivel/tilemap.h>

/// Fills the caller's struct from a schema, through `defaults`, which is of this release's size.
SWI_FOLDED void init(const swi_schema *schema, void *defaults, void *out, size_t out_size)
{
    *(uint32_t *)defaults = (uint32_t)schema->size;
    swi_schema_reset(schema, SWI_IN_DEF, defaults, 1);
    swi_init_struct(out, out_size, defaults, schema->size);
}

void sw_settings_init(sw_settings *settings, size_t size, float units_per_meter)
{
    swi_float_mode mode = swi_float_mode_enter();
    // Volatile, so that it is read and multiplied only once the mode is set.
    volatile float meter = units_per_meter;
    sw_settings defaults = {0};
    swi_schema_reset(&swi_settings_schema, SWI_IN_DEF, &defaults, meter);
    defaults.units_per_meter = units_per_meter;
    swi_init_struct(settings, size, &defaults, sizeof defaults);
    swi_float_mode_leave(mode);
}

void sw_world_def_init(sw_world_def *def, size_t size)
{
    swi_init_struct(def, size, &(sw_world_def){0}, sizeof *def);
}

// These two are called for every body. Their schemas cover all but the geometry, so they are not
// zeroed first, which at their size would take as long as the rest.
void sw_body_def_init(sw_body_def *def, size_t size)
{
    sw_body_def defaults;
    init(&swi_body_schema, &defaults, def, size);
}

void sw_shape_def_init(sw_shape_def *def, size_t size)
{
    sw_shape_def defaults;
    defaults.geometry = sw_circle(0);
    init(&swi_shape_schema, &defaults, def, size);
}

void sw_joint_def_init(sw_joint_def *def, size_t size)
{
    init(&swi_joint_schema, &(sw_joint_def){0}, def, size);
}

void sw_character_def_init(sw_character_def *def, size_t size)
{
    init(&swi_character_schema, &(sw_character_def){0}, def, size);
}

void sw_tilemap_def_init(sw_tilemap_def *def, size_t size)
{
    init(&swi_tilemap_schema, &(sw_tilemap_def){0}, def, size);
}

void sw_zone_def_init(sw_zone_def *def, size_t size)
{
    init(&swi_zone_schema, &(sw_zone_def){0}, def, size);
}

void sw_explosion_init(sw_explosion *explosion, size_t size)
{
    init(&swi_explosion_schema, &(sw_explosion){0}, explosion, size);
}

sw_rot sw_rot_from_angle(float angle)
{
    swi_float_mode mode = swi_float_mode_enter();
    sw_rot rotation = swg_rot(angle);
    swi_float_mode_leave(mode);
    return rotation;
}

float sw_rot_angle(sw_rot rotation)
{
    swi_float_mode mode = swi_float_mode_enter();
    float angle = swg_angle(rotation);
    swi_float_mode_leave(mode);
    return angle;
}
