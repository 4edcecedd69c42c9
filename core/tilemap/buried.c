// Frees "buried" bodies: those whose centre of mass is inside a solid tile. A provider has only the
// outline, which is hollow, so it cannot push them out.
//
// The nearest face is found by tracing square rings of cells outward from the body, until no cell
// of the next ring could hold a nearer one. The body is then placed so that it just rests on that
// face.
#include "geometry/extent.h"
#include "tilemap/chunks.h"
#include "tilemap/outline.h"
#include "world/piece.h"
#include "world/push.h"

enum {
    // Further out than this many cells, only the body's own row and column are searched.
    SEARCHED_RINGS = 32,
    // How often the height above the face is halved, to fit in a narrow gap.
    MAX_HALVINGS = 4
};

// In slops. A resting body sinks less than this.
#define BURIED_DEPTH 4

typedef struct face_search {
    swi_tracer tracer;
    dvec2 center;   // Of the body.
    float distance; // To the nearest face so far.
    sw_vec2 a, b;   // That face, from `center`.
    sw_vec2 direction;
} face_search;

// In the body's frame. A centre of mass that the game gave says nothing of where the shapes are.
static sw_vec2 middle_of(const sw_world *world, uint32_t body)
{
    if (swi_motion_at(world, body)->flags & SW_BODY_OWN_CENTER) {
        SWI_EACH_SHAPE (world, body, shape) {
            uint32_t piece = swi_shape_at(world, shape)->first_piece;
            if (piece != SWI_NONE && !swi_is_trigger(world, shape)) {
                sw_primitive primitive;
                swi_piece_primitive(world, piece, &primitive);
                return swg_inner_point(&primitive);
            }
        }
    }
    return swi_body_mass(world, body).center;
}

// Whether a part that stops the body holds `point`; if so, `*out` is that part in place.
static bool is_solid_at(swi_tracer *tracer, dvec2 point, sw_primitive *out)
{
    const swi_tilemap *map = tracer->map;
    swi_block cells = swi_cells_near(map, swi_dbox_around(point, 0));
    SWI_EACH_CELL (cells, cell) {
        const swi_kind *kind = swi_kind_at(map, swi_cursor_kind(map, &tracer->cursor, cell));
        if (!kind) {
            continue;
        }
        dvec2 center = swi_grid_center(map, cell);
        SWI_EACH_PART (map, kind, part) {
            if ((part->roles & SWI_PART_QUERIED) && swg_is_polygon(&part->primitive) &&
                part->primitive.radius == 0 &&
                swg_beyond_sides(&part->primitive, swi_offset_from(center, point)) <= 0 &&
                swi_kind_stops(tracer->world, kind->shape, tracer->body)) {
                swi_part_place(part, center, out);
                return true;
            }
        }
    }
    return false;
}

// Whether the body really overlaps the tile that holds its centre of mass. A concave body, such as
// a cup, may have that centre outside itself.
static bool sinks_into(const sw_world *world, uint32_t body, const sw_primitive *tile, sw_pose pose)
{
    float slop = SWI_SLOP * world->meter;
    sw_vec2 center = middle_of(world, body);
    sw_primitive point = {.kind = SW_PRIMITIVE_CIRCLE, .count = 1, .points = {center}};
    sw_pose own = swi_body_pose(world, body);
    SWI_EACH_SHAPE (world, body, shape) {
        if (swi_is_trigger(world, shape)) {
            continue;
        }
        SWI_EACH_PIECE (world, shape, piece) {
            sw_primitive primitive;
            swi_piece_primitive(world, piece, &primitive);
            if (swg_distance(&primitive, own, &point, own).distance <= 0 ||
                swg_distance(&primitive, own, tile, pose).distance < -BURIED_DEPTH * slop) {
                return true;
            }
        }
    }
    return false;
}

// The support function of the body's solid shapes: how far they extend from its centre of mass,
// along a direction in world space.
static float extent_along(const sw_world *world, uint32_t body, sw_vec2 direction)
{
    sw_vec2 along = swg_unrotate(swi_body_pose(world, body).rotation, direction);
    sw_vec2 center = middle_of(world, body);
    float extent = 0;
    SWI_EACH_SHAPE (world, body, shape) {
        if (swi_is_trigger(world, shape)) {
            continue;
        }
        SWI_EACH_PIECE (world, shape, piece) {
            sw_primitive primitive;
            swi_piece_primitive(world, piece, &primitive);
            for (uint32_t i = 0; i < primitive.count; i++) {
                float point = swg_dot(swg_sub(primitive.points[i], center), along);
                extent = swg_max(extent, point + primitive.radius);
            }
        }
    }
    return extent;
}

// The point of a face that is nearest to the origin, and at least `inset` from its ends.
static sw_vec2 nearest_on(sw_vec2 a, sw_vec2 b, sw_vec2 direction, float inset)
{
    float length = swg_dot(swg_sub(b, a), direction);
    inset = swg_min(inset, length / 2);
    return swg_add_scaled(a, direction, swg_clamp(-swg_dot(a, direction), inset, length - inset));
}

static void keep_nearest(void *context, const swi_face *face)
{
    face_search *search = context;
    sw_vec2 offset = swi_offset_from(search->center, face->center);
    sw_vec2 a = swg_add(offset, face->a);
    sw_vec2 b = swg_add(offset, face->b);
    float distance = swg_length(nearest_on(a, b, face->direction, 0));
    if (distance < search->distance) {
        *search = (face_search){search->tracer, search->center, distance, a, b, face->direction};
    }
}

static void trace_ring(face_search *search, sw_cell middle, int32_t ring)
{
    for (int32_t row = -ring; row <= ring; row++) {
        int32_t stride = row == -ring || row == ring ? 1 : 2 * ring;
        for (int32_t column = -ring; column <= ring; column += stride) {
            swi_trace_cell(&search->tracer, (sw_cell){middle.column + column, middle.row + row});
        }
    }
}

static void find_nearest_face(face_search *search)
{
    const swi_tilemap *map = search->tracer.map;
    sw_cell middle;
    swi_grid_cell_at(map, search->center, &middle);
    float pitch = swg_min((float)map->pitch[0], fabsf((float)map->pitch[1]));
    // A face may lie this much nearer than its ring, since parts overhang their cells.
    float slack = swg_length(swg_sub(map->extent.max, map->extent.min)) * 2;
    for (int32_t ring = 0; (float)ring * pitch - slack < search->distance; ring++) {
        if (ring <= SEARCHED_RINGS) {
            trace_ring(search, middle, ring);
            continue;
        }
        const sw_cell arms[4] = {{middle.column, middle.row - ring},
                                 {middle.column - ring, middle.row},
                                 {middle.column + ring, middle.row},
                                 {middle.column, middle.row + ring}};
        bool on_map = false;
        for (int i = 0; i < 4; i++) {
            if (swi_block_holds(map->occupied, arms[i])) {
                swi_trace_cell(&search->tracer, arms[i]);
                on_map = true;
            }
        }
        if (!on_map) {
            return;
        }
    }
}

// The shift, in the map's frame, that rests the body on the nearest face.
static sw_vec2 shift_onto_face(face_search *search, sw_rot map_rotation)
{
    const sw_world *world = search->tracer.world;
    uint32_t body = search->tracer.body;
    sw_vec2 normal = sw_v2(search->direction.y, -search->direction.x);
    float width = extent_along(world, body, swg_rotate(map_rotation, search->direction));
    float height = extent_along(world, body, swg_rotate(map_rotation, swg_neg(normal)));
    height = swg_max(height, 2 * search->tracer.map->tolerance);

    // Go straight out if that leaves the centre free. If not, move in from the face's ends by the
    // body's width, and then come closer and closer to the face, as in a gap too narrow for it.
    sw_vec2 shift = nearest_on(search->a, search->b, search->direction, 0);
    bool at_end = fabsf(swg_dot(shift, search->direction)) > search->tracer.map->tolerance;
    sw_vec2 foot = at_end ? nearest_on(search->a, search->b, search->direction, width) : shift;
    for (int i = 0; i <= MAX_HALVINGS; i++) {
        shift = swg_add_scaled(foot, normal, height);
        sw_primitive ignored;
        if (!is_solid_at(&search->tracer, plus(search->center, to_double(shift)), &ignored)) {
            break;
        }
        foot = nearest_on(search->a, search->b, search->direction, width);
        height /= i ? 2.0f : 1.0f;
    }
    return shift;
}

static bool way_out_of(const sw_world *world, const swi_tilemap *map, uint32_t body, sw_vec2 *shift)
{
    sw_vec2 center = swg_to_world(swi_body_pose(world, body), middle_of(world, body));
    sw_pose pose = swi_tilemap_pose(world, map);
    face_search search = {.center = local_point(pose, center), .distance = SWG_ENDLESS};
    search.tracer = (swi_tracer){world, map, SWI_TRACE_FOR_BODY, body, keep_nearest, &search, {0}};
    sw_primitive tile;
    if (!is_solid_at(&search.tracer, search.center, &tile) ||
        !sinks_into(world, body, &tile, pose)) {
        return false;
    }
    find_nearest_face(&search);
    if (search.distance == SWG_ENDLESS) {
        return false;
    }
    *shift = swg_rotate(pose.rotation, shift_onto_face(&search, pose.rotation));
    return true;
}

typedef struct map_search {
    const sw_world *world;
    uint32_t body;
    uint32_t first; ///< The lowest index of a map that it is buried in, or SWI_NONE.
    sw_vec2 shift;
} map_search;

static bool try_map(void *context, uint32_t index)
{
    map_search *search = context;
    const swi_tilemap *map = &search->world->tilemaps->maps.items[index];
    if (index < search->first && swi_is_enabled(search->world, map->body) &&
        way_out_of(search->world, map, search->body, &search->shift)) {
        search->first = index;
    }
    return true;
}

bool swi_tiles_way_out(const sw_world *world, uint32_t body, sw_vec2 *shift)
{
    map_search search = {world, body, SWI_NONE, {0, 0}};
    if (swi_has_tilemaps(world)) {
        sw_vec2 center = swg_to_world(swi_body_pose(world, body), middle_of(world, body));
        swi_forest_in_box(&world->tilemaps->index, 0, (sw_aabb){center, center}, try_map, &search);
    }
    *shift = search.shift;
    return search.first != SWI_NONE;
}

bool swi_free_if_buried(sw_world *world, const swi_tilemap *map, uint32_t body)
{
    sw_vec2 shift;
    if (!way_out_of(world, map, body, &shift)) {
        return false;
    }
    const swi_motion *motion = swi_motion_at(world, body);
    swi_body_teleport(world, body, swg_add(motion->pose.position, shift),
                      swi_body_angle(world, body));

    // It loses the part of its velocity that would take it back in.
    sw_vec2 out = swg_normalize(shift);
    float sinking = swg_dot(motion->velocity, out);
    if (sinking < 0) {
        swi_body_set_velocity(world, body, swg_add_scaled(motion->velocity, out, -sinking),
                              motion->angular_velocity);
    }
    return true;
}
