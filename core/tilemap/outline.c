// Traces the outline of the union of a map's tiles, a cell at a time and without allocating.
//
// Each side of each part is clipped against the parts round it, and what is left are its faces. A
// body that slides along separate edges catches where they meet, unless each edge knows the "ghost
// vertices" before and after it (Erin Catto, "Ghost Collisions", 2020). A face takes each of those
// from whichever side carries the surface on, in any cell or chunk.
#include "tilemap/outline.h"

#include "world/ignores.h"
#include "world/shape.h"

// In metres: how far a face stops short of a surface that runs across its end. It is deeper than a
// resting body sinks on any engine, contact margin included.
#define SEAM_INSET 0.03f
#define MOST_INSET 0.4f ///< Of a face's length, at each end, so that some of it remains.

// A sine or a turn (see `junction`) smaller than this counts as none.
#define SLIGHT 0.1f
// The cosine of 60°, and also the turn that 60° makes.
#define SIXTY_DEGREES 0.5f
// In tolerances: a side must go on this far to count as continuing, and not as the end of a slab.
#define LEAST_CONTINUATION 4

// What a neighbour is to the part being traced.
typedef enum relation {
    UNRELATED,
    SAME_SOLID,  // It stops all that the part stops, so it hides the part's sides.
    OTHER_SOLID, // Some bodies meet only one of the two. It hides no side, but may give a ghost.
} relation;

// The side being traced, and the part and cell that it belongs to.
typedef struct traced_side {
    swi_tracer *tracer;
    sw_cell cell;
    dvec2 center;
    const swi_kind *kind;
    const swi_part *part;
    sw_vec2 a, b, direction, normal;
    float length;
} traced_side;

typedef struct neighbour {
    const swi_part *part;
    uint32_t shape;
    sw_vec2 offset; // Of its cell's centre from that of the side being traced.
    relation relation;
    bool earlier; // Of two sides that coincide, the earlier part's is kept.
} neighbour;

typedef void neighbour_fn(const traced_side *s, const neighbour *other, void *context);

bool swi_kind_stops(const sw_world *world, uint32_t shape, uint32_t body)
{
    const uint32_t passable = SW_SHAPE_TRIGGER | SW_SHAPE_ONE_WAY | SW_SHAPE_PRE_SOLVE;
    if (swi_shape_at(world, shape)->flags & passable) {
        return false;
    }
    SWI_EACH_SHAPE (world, body, own) {
        if (!swi_is_trigger(world, own) && swi_shapes_meet(world, own, shape)) {
            return true;
        }
    }
    return false;
}

sw_vec2 swi_kind_up(const sw_world *world, uint32_t shape)
{
    sw_pose pose = swi_body_pose(world, swi_shape_at(world, shape)->body);
    return swg_unrotate(pose.rotation, swi_one_way_up(world, shape));
}

static bool is_one_way(const sw_world *world, uint32_t shape)
{
    return (swi_shape_at(world, shape)->flags & SW_SHAPE_ONE_WAY) != 0;
}

// Whether a face with this normal can stop a body.
static bool can_hold(const sw_world *world, uint32_t shape, sw_vec2 normal)
{
    return !is_one_way(world, shape) ||
           swg_dot(normal, swi_kind_up(world, shape)) >= SWI_ONE_WAY_FACING;
}

static relation relate(const swi_tracer *tracer, uint32_t own_id, uint32_t other_id, bool same_cell)
{
    if (tracer->purpose == SWI_TRACE_FOR_BODY) {
        return swi_kind_stops(tracer->world, other_id, tracer->body) ? SAME_SOLID : UNRELATED;
    }
    const swi_shape *own = swi_shape_at(tracer->world, own_id);
    const swi_shape *other = swi_shape_at(tracer->world, other_id);
    if ((own->flags | other->flags) & (SW_SHAPE_TRIGGER | SW_SHAPE_DISABLED)) {
        return own == other ? SAME_SOLID : UNRELATED;
    }
    // A one-way cell hides nothing below it: a body that has jumped into it lands on that.
    if ((other->flags & SW_SHAPE_ONE_WAY) && !same_cell) {
        return OTHER_SOLID;
    }
    // The game may let a body into a kind that it can veto, and what is behind must then hold.
    bool alike = own->filter.layers == other->filter.layers &&
                 own->filter.mask == other->filter.mask && own->group == other->group &&
                 (own == other || !(other->flags & SW_SHAPE_PRE_SOLVE));
    return alike ? SAME_SOLID : OTHER_SOLID;
}

// Visits the outlined parts near `box`, which is relative to the traced cell's centre. They include
// the traced part itself.
static void visit_neighbours(const traced_side *s, sw_aabb box, neighbour_fn *visit, void *context)
{
    const swi_tilemap *map = s->tracer->map;
    box = swg_aabb_grow(box, map->tolerance);
    swi_dbox local = {{s->center.x + (double)box.min.x, s->center.y + (double)box.min.y},
                      {s->center.x + (double)box.max.x, s->center.y + (double)box.max.y}};
    swi_block cells = swi_cells_near(map, local);
    SWI_EACH_CELL (cells, cell) {
        const swi_kind *kind = swi_kind_at(map, swi_cursor_kind(map, &s->tracer->cursor, cell));
        if (!kind) {
            continue;
        }
        int32_t order =
            cell.row != s->cell.row ? cell.row - s->cell.row : cell.column - s->cell.column;
        neighbour other = {.shape = kind->shape};
        other.relation = relate(s->tracer, s->kind->shape, kind->shape, order == 0);
        other.offset = swi_offset_from(s->center, swi_grid_center(map, cell));
        sw_aabb there = {swg_sub(box.min, other.offset), swg_sub(box.max, other.offset)};
        SWI_EACH_PART (map, kind, part) {
            if (other.relation != UNRELATED && (part->roles & SWI_PART_OUTLINED) &&
                swg_aabb_overlap(there, part->bounds)) {
                other.part = part;
                other.earlier = order < 0 || (order == 0 && part < s->part);
                visit(s, &other, context);
            }
        }
    }
}

static uint32_t side_count(const sw_primitive *primitive)
{
    return primitive->kind == SW_PRIMITIVE_EDGE ? 1 : primitive->count;
}

// ---- Which stretches of a side are covered ----

// All are fractions of the side.
typedef struct cover {
    float from;
    float covered_to; // The furthest end of the covers that start at or before `from`.
    float next;       // Where the first later cover starts.
} cover;

// Narrows [low, high] to the stretch of the side that is inside a convex neighbour, and returns
// whether any is left (Cyrus and Beck, "Generalized two- and three-dimensional clipping", 1978). If
// the side's ends are at signed distances a and b from one of the neighbour's sides, it crosses
// that at the fraction a / (a - b).
static bool clip_to(const traced_side *s, const neighbour *other, float *low, float *high)
{
    const sw_primitive *polygon = &other->part->primitive;
    float tolerance = s->tracer->map->tolerance;
    for (uint32_t i = 0; i < polygon->count; i++) {
        sw_vec2 corner = swg_add(polygon->points[i], other->offset);
        float a = swg_dot(swg_sub(s->a, corner), polygon->normals[i]);
        float b = swg_dot(swg_sub(s->b, corner), polygon->normals[i]);
        bool inside = a <= tolerance && b <= tolerance;
        bool outside = a >= -tolerance && b >= -tolerance;
        if (inside && outside) {
            // The sides coincide. Back to back, each covers the other. Facing the same way, only
            // the earlier covers the later.
            if (swg_dot(s->normal, polygon->normals[i]) > 0 && !other->earlier) {
                return false;
            }
        } else if (outside) {
            return false;
        } else if (!inside && a > b) {
            *low = swg_max(*low, a / (a - b));
        } else if (!inside) {
            *high = swg_min(*high, a / (a - b));
        }
    }
    return *high - *low > tolerance / s->length;
}

static void note_cover(const traced_side *s, const neighbour *other, void *context)
{
    cover *found = context;
    float low = 0;
    float high = 1;
    if (other->relation != SAME_SOLID || !swg_is_polygon(&other->part->primitive) ||
        !clip_to(s, other, &low, &high)) {
        return;
    }
    if (low <= found->from + s->tracer->map->tolerance / s->length) {
        found->covered_to = swg_max(found->covered_to, high);
    } else {
        found->next = swg_min(found->next, low);
    }
}

// ---- How the surface goes on past the end of a face ----

// The sides that meet at one end of a face. The surface follows the one that turns furthest
// outward, since that one covers the others. A "turn" rises with the angle and needs no
// trigonometry: it is 1 - cos(angle) outward, and the negative of that inward.
typedef struct junction {
    sw_vec2 point;
    float way;      // 1 at the face's end, and -1 at its start.
    float turn;     // Of `onward`: from -2, folded back under the face, to 2, folded back over it.
    sw_vec2 onward; // The direction of the side that the surface follows; zero if there is none.
    sw_vec2 joiner; // The direction of an OTHER_SOLID's side that crosses the face's end, or zero.
    bool onto_slab; // `onward` is a side of a segment's slab.
    bool goes_on;   // Some side carries straight on, though it may be covered.
} junction;

static void consider_side(const traced_side *s, const neighbour *other, uint32_t side, junction *j)
{
    const sw_primitive *primitive = &other->part->primitive;
    float tolerance = s->tracer->map->tolerance;
    sw_vec2 normal = primitive->normals[side];
    sw_vec2 heading = swg_scale(swg_perp(normal), j->way);
    sw_vec2 here = swg_sub(j->point, other->offset);
    sw_vec2 first = swg_sub(primitive->points[side], here);
    sw_vec2 second = swg_sub(primitive->points[(side + 1) % primitive->count], here);
    float begins = swg_dot(j->way > 0 ? first : second, heading);
    float ends = swg_dot(j->way > 0 ? second : first, heading);
    // The side must pass through the junction.
    if (fabsf(swg_dot(first, normal)) > tolerance || begins > tolerance || ends < -tolerance) {
        return;
    }
    bool foreign = other->relation == OTHER_SOLID;
    if (foreign && !can_hold(s->tracer->world, other->shape, normal)) {
        return;
    }
    float ahead = j->way * swg_dot(heading, s->direction);
    float outward = swg_dot(heading, s->normal);
    if (foreign && begins < -tolerance && outward < -SLIGHT) {
        j->joiner = heading;
    }
    // A wall that only some bodies meet must not take the corner away from the others.
    float turn = outward >= 0 ? 1 - ahead : ahead - 1;
    j->goes_on |= ahead > SWI_PARALLEL && ends > LEAST_CONTINUATION * tolerance;
    if (ends > tolerance && ahead > -SWI_PARALLEL && turn > j->turn &&
        !(foreign && turn > SIXTY_DEGREES)) {
        j->turn = turn;
        j->onward = heading;
        j->onto_slab = other->part->roles == SWI_PART_OUTLINED;
    }
}

static void note_junction(const traced_side *s, const neighbour *other, void *context)
{
    for (uint32_t side = 0; side < side_count(&other->part->primitive); side++) {
        consider_side(s, other, side, context);
    }
}

// Whether a surface runs across the end of the face, so that a body sliding on that surface would
// catch on the face. It is either a segment's, or that of two flush solids which do not hide each
// other's sides.
static bool ends_at_seam(const junction *j)
{
    return j->turn > SLIGHT ? j->onto_slab && !j->goes_on
                            : j->turn < -SLIGHT && swg_dot(j->joiner, j->onward) > SIXTY_DEGREES;
}

// Returns the ghost vertex beyond `*end`, and moves `*end` back if it is at a seam.
static sw_vec2 finish_end(const traced_side *s, sw_vec2 *end, float way, float length)
{
    const sw_world *world = s->tracer->world;
    junction j = {.point = *end, .way = way, .turn = -2};
    visit_neighbours(s, (sw_aabb){*end, *end}, note_junction, &j);

    sw_vec2 straight = swg_scale(s->direction, way);
    const sw_primitive *own = &s->part->primitive;
    if (swg_is_zero(j.onward) && own->kind == SW_PRIMITIVE_EDGE) {
        return own->ghosts[way > 0];
    }
    if (swg_is_zero(j.onward)) {
        // Nothing follows, so make it a sharp convex corner.
        j.onward = swg_normalize(swg_sub(swg_scale(straight, -1), s->normal));
    } else if (ends_at_seam(&j) && !is_one_way(world, s->kind->shape)) {
        *end = swg_add_scaled(*end, straight,
                              -swg_min(SEAM_INSET * world->meter, length * MOST_INSET));
        j.onward = straight;
    }
    return swg_add_scaled(*end, j.onward, s->tracer->map->def.cell_size.x);
}

// ---- Faces ----

static void emit_face(const traced_side *s, sw_vec2 a, sw_vec2 b)
{
    swi_face face = {s->kind->shape, s->center, a, a, b, b, s->direction};
    if (s->tracer->purpose == SWI_TRACE_FOR_PROVIDER) {
        float length = swg_length(swg_sub(b, a));
        face.before = finish_end(s, &face.a, -1, length);
        face.after = finish_end(s, &face.b, 1, length);
    }
    s->tracer->emit(s->tracer->context, &face);
}

// Goes along the side, skipping each covered stretch and emitting each gap between them.
static void trace_side(const traced_side *s)
{
    sw_aabb box = swg_aabb_between(s->a, s->b);
    float slack = s->tracer->map->tolerance / s->length;
    for (float from = 0; from < 1 - slack;) {
        cover found = {from, from, 1};
        visit_neighbours(s, box, note_cover, &found);
        if (found.covered_to > from + slack) {
            from = found.covered_to;
            continue;
        }
        bool to_the_end = found.next >= 1 - slack;
        emit_face(s, swg_lerp(s->a, s->b, from),
                  to_the_end ? s->b : swg_lerp(s->a, s->b, found.next));
        from = found.next;
    }
}

static void trace_part(traced_side *s)
{
    const swi_tracer *tracer = s->tracer;
    const sw_primitive *primitive = &s->part->primitive;
    for (uint32_t side = 0; side < side_count(primitive); side++) {
        s->a = primitive->points[side];
        s->b = primitive->points[(side + 1) % primitive->count];
        s->normal = primitive->normals[side];
        s->direction = swg_perp(s->normal);
        s->length = swg_length(swg_sub(s->b, s->a));
        bool wanted = tracer->purpose != SWI_TRACE_FOR_PROVIDER ||
                      can_hold(tracer->world, s->kind->shape, s->normal);
        if (wanted && s->length > tracer->map->tolerance) {
            trace_side(s);
        }
    }
}

// Whether a full cell has full cells on all four sides. That spares most of a solid region the
// clipping.
static bool is_enclosed(swi_tracer *tracer, sw_cell cell, const swi_kind *kind)
{
    static const sw_cell steps[4] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    for (int i = 0; i < 4; i++) {
        sw_cell beside = {cell.column + steps[i].column, cell.row + steps[i].row};
        const swi_kind *other =
            swi_kind_at(tracer->map, swi_cursor_kind(tracer->map, &tracer->cursor, beside));
        if (!other || !other->full ||
            relate(tracer, kind->shape, other->shape, false) != SAME_SOLID) {
            return false;
        }
    }
    return true;
}

static bool is_traced(const swi_tracer *tracer, uint32_t shape)
{
    if (tracer->purpose == SWI_TRACE_FOR_BODY) {
        return swi_kind_stops(tracer->world, shape, tracer->body);
    }
    return tracer->purpose == SWI_TRACE_FOR_DRAWING ? !swi_is_shape_disabled(tracer->world, shape)
                                                    : swi_is_solid(tracer->world, shape);
}

void swi_trace_cell(swi_tracer *tracer, sw_cell cell)
{
    const swi_kind *kind =
        swi_kind_at(tracer->map, swi_cursor_kind(tracer->map, &tracer->cursor, cell));
    if (!kind || !is_traced(tracer, kind->shape) ||
        (kind->full && is_enclosed(tracer, cell, kind))) {
        return;
    }
    traced_side s = {.tracer = tracer, .cell = cell, .kind = kind};
    s.center = swi_grid_center(tracer->map, cell);
    SWI_EACH_PART (tracer->map, kind, part) {
        if (part->roles & SWI_PART_OUTLINED) {
            s.part = part;
            trace_part(&s);
        }
    }
}

// ---- For drawing ----

enum {
    ROUND_SIDES = 24 ///< Of the polygon that is drawn for a circle.
};

typedef struct drawing {
    swi_tracer tracer;
    swi_block cells;
    swi_outline_fn *visit;
    void *context;
} drawing;

static void draw_face(void *context, const swi_face *face)
{
    const drawing *s = context;
    s->visit(s->context, face->shape, swi_point_plus(face->center, face->a),
             swi_point_plus(face->center, face->b));
}

// An arc round each corner, from the normal of one side to that of the next. A circle has no sides,
// and its arc is a full turn.
static void draw_round(const drawing *s, uint32_t shape, const sw_primitive *round)
{
    uint32_t count = round->count;
    sw_vec2 from = count > 1 ? round->normals[count - 1] : sw_v2(0, -1);
    sw_vec2 last = swg_add_scaled(round->points[count - 1], from, round->radius);
    for (uint32_t corner = 0; corner < count; corner++) {
        sw_vec2 to = count > 1 ? round->normals[corner] : from;
        float angle =
            count > 1 ? fabsf(swg_atan2(swg_cross(from, to), swg_dot(from, to))) : 2 * SWG_PI;
        int steps = swi_max_int((int)(angle / (2 * SWG_PI) * ROUND_SIDES + 0.5f), 1);
        for (int i = 0; i <= steps; i++) {
            sw_vec2 arm =
                i < steps ? swg_rotate(swg_rot(angle * (float)i / (float)steps), from) : to;
            sw_vec2 point = swg_add_scaled(round->points[corner], arm, round->radius);
            if (!swg_equal(last, point)) {
                s->visit(s->context, shape, last, point);
            }
            last = point;
        }
        from = to;
    }
}

static void draw_chunk(void *context, const swi_chunk *chunk)
{
    drawing *s = context;
    const swi_tilemap *map = s->tracer.map;
    swi_block cells = swi_block_intersect(swi_cells_of_chunk(chunk->at), s->cells);
    SWI_EACH_CELL (cells, cell) {
        const swi_kind *kind = swi_kind_at(map, chunk->kinds[swi_chunk_slot(cell)]);
        if (!kind || !is_traced(&s->tracer, kind->shape)) {
            continue;
        }
        swi_trace_cell(&s->tracer, cell);
        SWI_EACH_PART (map, kind, part) {
            if (part->primitive.radius > 0) {
                sw_primitive round;
                swi_part_place(part, swi_grid_center(map, cell), &round);
                draw_round(s, kind->shape, &round);
            }
        }
    }
}

void swi_tilemap_outline(const sw_world *world, uint32_t body, sw_aabb box, swi_outline_fn *visit,
                         void *context)
{
    const swi_tilemap *map = swi_tilemap_of(world, body);
    if (!map) {
        return;
    }
    drawing s = {.visit = visit, .context = context};
    s.tracer = (swi_tracer){world, map, SWI_TRACE_FOR_DRAWING, SWI_NONE, draw_face, &s, {0}};
    s.cells = swi_cells_near(map, swi_box_to_local(swi_tilemap_pose(world, map), box));
    swi_chunks_in(map, swi_chunks_over(s.cells), draw_chunk, &s);
}
