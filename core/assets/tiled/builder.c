// What building objects and building cells both need: transforms, bodies and shapes.
#include "assets/tiled/builder.h"

#include "geometry/vec.h"

swi_affine swi_layer_to_body(const swi_builder *builder, const sw_tiled_layer *layer,
                             sw_vec2 origin)
{
    return swi_compose(swi_translation_by(swg_sub(layer->offset, origin)), builder->to_units);
}

sw_vec2 swi_to_world(const swi_builder *builder, sw_vec2 pixels)
{
    swi_affine to_world = swi_compose(builder->to_units, swi_translation_by(builder->def.position));
    return swi_apply(to_world, (double)pixels.x, (double)pixels.y);
}

swi_figure_sink swi_begin_figures(swi_builder *builder, swi_affine to_body)
{
    builder->geometries.count = 0;
    return (swi_figure_sink){.arena = &builder->scratch,
                             .layout = &builder->layout,
                             .snap = builder->def.snap,
                             .to_body = to_body,
                             .geometries = &builder->geometries};
}

sw_result swi_add_level_body(swi_builder *builder, sw_vec2 pixels, sw_body_id *out)
{
    sw_body_def def = sw_body_def_default();
    def.position = swi_to_world(builder, pixels);
    def.user_data = builder->def.user_data;
    SWI_TRY(SWI_RESERVE_MORE(&builder->scratch.heap, builder->result->bodies, 1));
    SWI_TRY(sw_body_create(builder->world, &def, out));
    SWI_PUSH(builder->result->bodies, *out);
    return SW_OK;
}

sw_result swi_add_map_body(swi_builder *builder, sw_vec2 offset)
{
    swi_map_body map_body = {.offset = offset};
    SWI_TRY(swi_add_level_body(builder, offset, &map_body.body));
    const swi_layout *layout = &builder->layout;
    if (layout->is_tile_map) {
        sw_vec2 scale = builder->def.scale;
        sw_tilemap_def def =
            sw_tilemap_def_default(sw_v2(layout->size.x * scale.x, layout->size.y * scale.y));
        def.grid = builder->map->stagger;
        def.hex_side =
            layout->hex_side * fabsf(def.grid >= SW_GRID_HEX_ODD_COLUMNS ? scale.x : scale.y);
        def.filter = builder->def.filter;
        def.material = builder->def.material;
        SWI_TRY(sw_tilemap_create(builder->world, map_body.body, &def));
    }
    return SWI_APPEND(&builder->scratch.heap, builder->map_bodies, map_body);
}

sw_shape_def swi_item_shape(const sw_tiled_item *item, sw_geometry geometry, bool one_way)
{
    sw_shape_def shape = sw_shape_def_default(geometry);
    shape.flags = item->flags | (one_way ? SW_SHAPE_ONE_WAY : 0);
    shape.user_data = item->user_data;
    shape.filter = item->filter;
    shape.material = item->material;
    return shape;
}
