// A tile kind's geometry: splitting it into parts, and keeping it as it was given for saves.
#include "base/args.h"
#include "tilemap/cells.h"
#include "world/shape.h"

#include <string.h>

enum {
    MAX_OVERHANG = 16, // Cells. Every look-up widens by the largest that a map has.
    MAX_PARTS = 1024,
    SMALLEST_STORED_GEOMETRY = 8 // Bytes.
};

// In tolerances: half the thickness of the polygon that outlines a segment. Over a half, so that
// its ends are longer than the tolerance; under 1, so that its sides coincide with the segment.
#define SLAB_HALF_WIDTH 0.6f

typedef struct part_sink {
    sw_world *world;
    swi_tilemap *map;
} part_sink;

static bool add_part(part_sink *into, const sw_primitive *primitive, uint32_t roles)
{
    swi_tilemap *map = into->map;
    swi_part part = {*primitive, swg_bounds(primitive, swg_pose_at(sw_v2(0, 0))), roles};
    map->extent = swg_aabb_union(map->extent, part.bounds);
    return SWI_APPEND(SWI_HEAP(into->world), map->parts, part) == SW_OK;
}

// In an outline a segment is a very thin rectangle, its "slab", so that it joins its neighbours as
// polygons do.
static sw_primitive slab_around(const sw_primitive *segment, float tolerance)
{
    sw_vec2 a = segment->points[0];
    sw_vec2 b = segment->points[1];
    sw_vec2 along = swg_normalize(swg_sub(b, a));
    sw_vec2 across = swg_perp(along);
    sw_vec2 half = swg_scale(across, SLAB_HALF_WIDTH * tolerance);
    return (sw_primitive){
        .kind = SW_PRIMITIVE_POLYGON,
        .count = 4,
        .points = {swg_sub(a, half), swg_sub(b, half), swg_add(b, half), swg_add(a, half)},
        .normals = {swg_neg(across), along, across, swg_neg(along)},
    };
}

static bool add_primitive(void *context, const sw_primitive *primitive)
{
    part_sink *into = context;
    if ((swg_is_polygon(primitive) && primitive->radius == 0) ||
        primitive->kind == SW_PRIMITIVE_EDGE) {
        return add_part(into, primitive, SWI_PART_QUERIED | SWI_PART_OUTLINED);
    }
    if (primitive->kind == SW_PRIMITIVE_CAPSULE && primitive->radius == 0) {
        sw_primitive slab = slab_around(primitive, into->map->tolerance);
        return add_part(into, primitive, SWI_PART_QUERIED) &&
               add_part(into, &slab, SWI_PART_OUTLINED);
    }
    return add_part(into, primitive, SWI_PART_QUERIED);
}

static sw_result check_size(const swi_tilemap *map, const swi_kind *kind)
{
    if (map->parts.count - kind->parts.first > MAX_PARTS) {
        return sw_fail(SW_ERR_LIMIT,
                       "a tile has over %d convex parts; simplify it, or make it an ordinary shape",
                       MAX_PARTS);
    }
    float across = swg_max(-map->extent.min.x, map->extent.max.x) / map->def.cell_size.x;
    float down = swg_max(-map->extent.min.y, map->extent.max.y) / fabsf(map->def.cell_size.y);
    float overhang = swg_max(across, down) - 0.5f;
    if (!(overhang <= MAX_OVERHANG)) {
        return sw_fail(SW_ERR_LIMIT,
                       "a tile reaches %g cells outside its own, and the limit is %d; its "
                       "geometries are placed about the cell's centre",
                       (double)overhang, MAX_OVERHANG);
    }
    return SW_OK;
}

static sw_result add_parts(sw_world *world, swi_tilemap *map, const swi_kind *kind,
                           sw_span geometries)
{
    part_sink into = {world, map};
    if (geometries.count == 0) {
        sw_primitive cell = swi_grid_cell(map);
        return add_primitive(&into, &cell) ? SW_OK : SW_ERR_MEMORY;
    }
    for (uint32_t i = 0; i < geometries.count; i++) {
        sw_geometry geometry = {0};
        swi_span_read(geometries, i, &geometry, sizeof geometry);
        if (geometry.type >= SW_GEOMETRY_PLANE && geometry.type <= SW_GEOMETRY_TILES) {
            return sw_fail(SW_ERR_INVALID,
                           "geometry %u of a tile has type %u; a tile cannot be a plane, a ring "
                           "or a tile map, so use a box or a chain",
                           i, geometry.type);
        }
        SWI_TRY(swi_decompose(world, &geometry, add_primitive, &into, NULL));
        SWI_TRY(check_size(map, kind));
    }
    return SW_OK;
}

static void encode(swi_writer *writer, sw_span geometries)
{
    swi_put_u32(writer, geometries.count);
    for (uint32_t i = 0; i < geometries.count; i++) {
        sw_geometry geometry = {0};
        swi_span_read(geometries, i, &geometry, sizeof geometry);
        swi_put_geometry(writer, &geometry);
    }
}

sw_result swi_kind_make(sw_world *world, swi_tilemap *map, sw_span geometries, swi_kind *out)
{
    if (map->kinds.count == SW_TILEMAP_MAX_KINDS) {
        return sw_fail(SW_ERR_LIMIT, "a map holds %d tile kinds; share them between cells",
                       SW_TILEMAP_MAX_KINDS);
    }
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), map->kinds, 1));
    *out = (swi_kind){SWI_NONE, {map->parts.count, 0}, {map->given_bytes.count, 0}, false};
    SWI_TRY(add_parts(world, map, out, geometries));
    out->parts.count = map->parts.count - out->parts.first;
    const swi_part *first = &map->parts.items[out->parts.first];
    out->full = out->parts.count == 1 && first->primitive.kind == SW_PRIMITIVE_BOX &&
                swi_is_square_cell(map, first->bounds);

    swi_writer measure = {0};
    encode(&measure, geometries);
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), map->given_bytes, measure.size));
    encode(
        &(swi_writer){.bytes = map->given_bytes.items + out->given.first, .capacity = measure.size},
        geometries);
    out->given.count = (uint32_t)measure.size;
    map->given_bytes.count += out->given.count;
    return SW_OK;
}

sw_result swi_kind_copy(sw_world *world, swi_tilemap *map, const swi_tilemap *from,
                        const swi_kind *kind, swi_kind *out)
{
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), map->kinds, 1));
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), map->parts, kind->parts.count));
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), map->given_bytes, kind->given.count));
    *out = *kind;
    out->parts.first = map->parts.count;
    out->given.first = map->given_bytes.count;
    SWI_EACH_PART (from, kind, part) {
        map->extent = swg_aabb_union(map->extent, part->bounds);
        SWI_PUSH(map->parts, *part);
    }
    memcpy(map->given_bytes.items + out->given.first, from->given_bytes.items + kind->given.first,
           kind->given.count);
    map->given_bytes.count += kind->given.count;
    return SW_OK;
}

uint64_t swi_kind_needs(const swi_tilemap *map, const swi_kind *kind, uint64_t capabilities)
{
    uint64_t needs = 0;
    SWI_EACH_PART (map, kind, part) {
        // With chains, the provider gets all but the round parts as an outline.
        bool is_outlined = (capabilities & SW_CAP_CHAIN) && part->primitive.radius == 0;
        if ((part->roles & SWI_PART_QUERIED) && !is_outlined) {
            needs |= swi_primitive_needs(&part->primitive, capabilities);
        }
    }
    return needs;
}

uint64_t swi_tilemaps_needs(const sw_world *world, uint64_t capabilities)
{
    uint64_t needs = 0;
    for (uint32_t i = 0; i < swi_tilemap_count(world); i++) {
        const swi_tilemap *map = &world->tilemaps->maps.items[i];
        for (uint32_t k = 0; k < map->kinds.count; k++) {
            const swi_kind *kind = &map->kinds.items[k];
            if (!swi_is_trigger(world, kind->shape)) {
                needs |= swi_kind_needs(map, kind, capabilities);
            }
        }
    }
    return needs;
}

void swi_put_geometries(swi_writer *writer, const swi_tilemap *map, const swi_kind *kind)
{
    swi_put_bytes(writer, map->given_bytes.items + kind->given.first, kind->given.count);
}

sw_result swi_get_geometries(swi_reader *reader, const sw_allocator *heap, swi_geometries *out)
{
    uint32_t count = swi_get_count(reader, SMALLEST_STORED_GEOMETRY);
    out->all.count = out->points.count = 0;
    SWI_TRY(SWI_RESERVE(heap, out->all, count));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t before = out->points.count;
        sw_geometry *geometry = &out->all.items[out->all.count++];
        SWI_TRY(swi_get_geometry(reader, heap, &out->points, geometry));
        geometry->point_count = out->points.count - before;
    }
    // Reading may move the array of points, so the pointers into it are set last.
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        sw_geometry *geometry = &out->all.items[i];
        geometry->points = geometry->point_count ? out->points.items + first : NULL;
        first += geometry->point_count;
    }
    return swi_reader_result(reader, "a tile kind");
}

void swi_geometries_free(const sw_allocator *heap, swi_geometries *geometries)
{
    SWI_FREE(heap, geometries->all);
    SWI_FREE(heap, geometries->points);
}
