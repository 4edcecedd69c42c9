#include "force/immersion.h"

#include "world/ignores.h"
#include "world/piece.h"

#include <stdlib.h>

enum {
    DIRECTIONS = 32, ///< The corners of a flattened circle.
    FAN = 12,        ///< A zone's curve is cut by this many tangents on each side of the body.
    MAX_OUTLINE = DIRECTIONS + 2 * SW_PRIMITIVE_MAX_POINTS,
    MAX_CLIPPED = 128
};

// One solid piece of the body, in the frame.
typedef struct swi_outline {
    uint32_t shape, count;
    dvec2 middle;
    double reach;      ///< From `middle` to its furthest corner.
    double weight;     ///< The piece's true area, over that of these corners.
    swi_moments whole; ///< Not weighted.
    dvec2 corners[MAX_OUTLINE];
} swi_outline;

void swi_immersion_free(const sw_allocator *heap, swi_immersion *immersion)
{
    SWI_FREE(heap, immersion->parts);
    SWI_FREE(heap, immersion->outlines);
}

static int compare_parts(const void *first, const void *second)
{
    const swi_zone_part *a = first, *b = second;
    const int64_t differences[] = {(int64_t)b->def->priority - a->def->priority,
                                   (int64_t)a->body - b->body,
                                   (int64_t)a->piece - b->piece,
                                   (int64_t)a->cell.row - b->cell.row,
                                   (int64_t)a->cell.column - b->cell.column,
                                   (int64_t)a->order - b->order};
    for (size_t i = 0; i < SWI_LENGTH(differences); i++) {
        if (differences[i] != 0) {
            return differences[i] < 0 ? -1 : 1;
        }
    }
    return 0;
}

void swi_immersion_sort(swi_immersion *immersion)
{
    if (immersion->parts.count > 1) {
        qsort(immersion->parts.items, immersion->parts.count, sizeof(swi_zone_part), compare_parts);
    }
}

// Sums the triangles between the origin and each side. The triangle (0, a, b) has the area
// (a × b)/2, over which x averages (a.x + b.x)/3, and x² averages (a.x² + a.x·b.x + b.x²)/6.
static swi_moments moments_of(const dvec2 *corners, uint32_t count)
{
    swi_moments sum = {0};
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        dvec2 a = corners[before], b = corners[i];
        double twice = cross(a, b);
        sum.area += twice;
        sum.x += twice * (a.x + b.x);
        sum.y += twice * (a.y + b.y);
        sum.xx += twice * (a.x * a.x + a.x * b.x + b.x * b.x);
    }
    return (swi_moments){sum.area / 2, sum.x / 6, sum.y / 6, sum.xx / 12};
}

// ---- The body's outlines ----

// Curves are flattened at fixed directions of the frame, and not of the body. So a ball's outline
// is the same however it has turned, and level water gives it no torque.
static dvec2 direction(uint32_t index)
{
    static const double cosines[] = {1,
                                     0.98078528040323043,
                                     0.92387953251128674,
                                     0.83146961230254524,
                                     0.70710678118654752,
                                     0.55557023301960218,
                                     0.38268343236508978,
                                     0.19509032201612825,
                                     0};
    const uint32_t quarter = DIRECTIONS / 4;
    dvec2 first = {cosines[index % quarter], cosines[quarter - index % quarter]};
    dvec2 turned = index & quarter ? perp(first) : first;
    return index & 2 * quarter ? opposite(turned) : turned;
}

static void add_corner(swi_outline *outline, dvec2 corner)
{
    if (outline->count < MAX_OUTLINE) {
        outline->corners[outline->count++] = corner;
        dvec2 arm = minus(corner, outline->middle);
        outline->reach = greater(outline->reach, dot(arm, arm));
    }
}

// From one normal to the next, which is at most half a turn on.
static void add_arc(swi_outline *outline, dvec2 center, double radius, dvec2 from, dvec2 to)
{
    uint32_t first = 0;
    while (first < DIRECTIONS &&
           !(cross(from, direction(first)) > 0 && cross(from, direction(first - 1)) <= 0)) {
        first++;
    }
    add_corner(outline, add_scaled(center, from, radius));
    for (uint32_t i = first; i < first + DIRECTIONS / 2 && cross(direction(i), to) > 0; i++) {
        add_corner(outline, add_scaled(center, direction(i), radius));
    }
    add_corner(outline, add_scaled(center, to, radius));
}

// `at` and `turn` are the pose of the primitive's body in the frame.
static void flatten(const sw_primitive *primitive, dvec2 at, dvec2 turn, swi_outline *out)
{
    uint32_t count = primitive->count;
    double radius = primitive->radius;
    dvec2 points[SW_PRIMITIVE_MAX_POINTS];
    for (uint32_t i = 0; i < count; i++) {
        points[i] = plus(at, rotated(turn, to_double(primitive->points[i])));
    }
    swg_mass mass = swg_primitive_mass(primitive);
    out->middle = plus(at, rotated(turn, to_double(mass.center)));
    out->count = 0;
    out->reach = 0;
    for (uint32_t i = 0; count == 1 && i < DIRECTIONS; i++) {
        add_corner(out, add_scaled(points[0], direction(i), radius));
    }
    for (uint32_t i = 0, before = count - 1; count > 1 && i < count; before = i++) {
        if (radius > 0) {
            add_arc(out, points[i], radius, side_normal(points[before], points[i]),
                    side_normal(points[i], points[(i + 1) % count]));
        } else {
            add_corner(out, points[i]);
        }
    }
    out->reach = sqrt(out->reach);
    out->whole = moments_of(out->corners, out->count);
    out->weight = out->whole.area > 0 ? (double)mass.area / out->whole.area : 0;
}

// Adds up the outlines of one shape, from `first` on, and returns where the next shape's begin. A
// rounded shape's pieces overlap, so each counts for less, and together they have its area.
static uint32_t weigh_shape(swi_immersion *immersion, uint32_t first)
{
    swi_outline *outlines = immersion->outlines.items;
    uint32_t end = first;
    double area = 0, share = 1;
    for (; end < immersion->outlines.count && outlines[end].shape == outlines[first].shape; end++) {
        area += outlines[end].weight * outlines[end].whole.area;
    }
    sw_geometry geometry = swi_shape_geometry(immersion->world, outlines[first].shape);
    if (end - first > 1 && swg_growth(&geometry) > 0) {
        share = lesser((double)swg_rounded_mass(&geometry, immersion->world->meter).area / area, 1);
    }
    for (uint32_t i = first; i < end; i++) {
        outlines[i].weight *= share;
        swi_moments_add(&immersion->whole, outlines[i].whole, outlines[i].weight);
    }
    return end;
}

sw_result swi_immersion_place(swi_immersion *immersion, uint32_t body, sw_rot rotation,
                              sw_vec2 center, dvec2 origin, dvec2 up)
{
    const sw_world *world = immersion->world;
    immersion->origin = origin;
    immersion->axes = opposite(perp(up));
    immersion->whole = (swi_moments){0};
    immersion->outlines.count = 0;
    dvec2 turn = unrotated(immersion->axes, to_complex(rotation));
    dvec2 at = opposite(rotated(turn, to_double(center)));
    SWI_EACH_SOLID_PIECE(world, body, shape, piece)
    {
        SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), immersion->outlines, 1));
        swi_outline *outline = &immersion->outlines.items[immersion->outlines.count++];
        sw_primitive primitive;
        swi_piece_primitive(world, piece, &primitive);
        // A segment has no area, but wind must still blow it about.
        if (primitive.kind == SW_PRIMITIVE_CAPSULE && primitive.radius == 0) {
            primitive.radius = SWI_SLOP * world->meter;
        }
        outline->shape = shape;
        flatten(&primitive, at, turn, outline);
    }
    for (uint32_t i = 0; i < immersion->outlines.count;) {
        i = weigh_shape(immersion, i);
    }
    return SW_OK;
}

// ---- Cutting ----

// An outline as it is cut down, from one of two lists of corners into the other.
typedef struct clipper {
    const swi_outline *outline;
    const dvec2 *corners;
    uint32_t count;
    dvec2 room[2][MAX_CLIPPED];
} clipper;

// Keeps what has dot(normal, p) <= offset (Sutherland and Hodgman, 1974).
static void cut(clipper *clip, dvec2 normal, double offset)
{
    double beyond = dot(normal, clip->outline->middle) - offset;
    if (beyond <= -clip->outline->reach || clip->count == 0) {
        return;
    }
    const dvec2 *from = clip->corners;
    dvec2 *to = clip->room[from == clip->room[0]];
    uint32_t count = beyond < clip->outline->reach ? clip->count : 0, kept = 0;
    dvec2 a = from[clip->count - 1];
    double height_a = dot(normal, a) - offset;
    for (uint32_t i = 0; i < count && kept + 2 <= MAX_CLIPPED; i++) {
        dvec2 b = from[i];
        double height_b = dot(normal, b) - offset;
        if ((height_a > 0) != (height_b > 0)) {
            to[kept++] = add_scaled(a, minus(b, a), height_a / (height_a - height_b));
        }
        if (height_b <= 0) {
            to[kept++] = b;
        }
        a = b;
        height_a = height_b;
    }
    clip->corners = to;
    clip->count = kept;
}

// A zone's part in the frame: the hull of its points, grown by the radius.
typedef struct hull {
    dvec2 points[SW_PRIMITIVE_MAX_POINTS];
    uint32_t count;
    double radius;
} hull;

static void cut_by_tangent(clipper *clip, const hull *zone, dvec2 normal)
{
    double furthest = dot(normal, zone->points[0]);
    for (uint32_t i = 1; i < zone->count; i++) {
        furthest = greater(furthest, dot(normal, zone->points[i]));
    }
    cut(clip, normal, furthest + zone->radius);
}

// The tangents are spread over the angle that the outline fills as seen from the curve's centre, so
// a planet's ocean is as smooth under a boat as a bubble is round a pebble.
static void cut_by_curve(clipper *clip, const hull *zone, dvec2 center)
{
    dvec2 toward = minus(clip->outline->middle, center);
    double distance = norm(toward), reach = clip->outline->reach;
    if (distance + reach <= zone->radius) {
        return;
    }
    float half_angle = SWG_PI;
    if (distance > reach) {
        half_angle = swg_atan2((float)reach, (float)sqrt(distance * distance - reach * reach));
    }
    dvec2 step = unit(to_complex(swg_rot(half_angle / FAN)));
    dvec2 left = unit(toward), right = left;
    cut_by_tangent(clip, zone, left);
    for (int i = 0; i < FAN && clip->count > 0; i++) {
        left = rotated(step, left);
        right = unrotated(step, right);
        cut_by_tangent(clip, zone, left);
        cut_by_tangent(clip, zone, right);
    }
}

static swi_moments part_inside(const swi_immersion *immersion, const swi_outline *outline,
                               const swi_zone_part *part, double lift)
{
    const sw_primitive *primitive = &part->primitive;
    dvec2 turn = unrotated(immersion->axes, to_complex(part->pose.rotation));
    dvec2 at = unrotated(immersion->axes, minus(to_double(part->pose.position), immersion->origin));
    at.y -= lift;
    hull zone = {.count = primitive->count, .radius = primitive->radius};
    for (uint32_t i = 0; i < zone.count; i++) {
        zone.points[i] = plus(at, rotated(turn, to_double(primitive->points[i])));
    }

    clipper clip;
    clip.outline = outline;
    clip.corners = outline->corners;
    clip.count = outline->count;
    uint32_t sides = zone.count > 1 || primitive->kind == SW_PRIMITIVE_PLANE ? zone.count : 0;
    for (uint32_t i = 0; i < sides; i++) {
        dvec2 normal = rotated(turn, to_double(primitive->normals[i]));
        cut(&clip, normal, dot(normal, zone.points[i]) + zone.radius);
    }
    for (uint32_t i = 0; zone.radius > 0 && i < zone.count; i++) {
        cut_by_curve(&clip, &zone, zone.points[i]);
    }
    swi_moments inside =
        clip.corners == outline->corners ? outline->whole : moments_of(clip.corners, clip.count);
    if (primitive->kind != SW_PRIMITIVE_RING) {
        return inside;
    }
    swi_moments outside = outline->whole;
    swi_moments_add(&outside, inside, -1);
    return outside;
}

swi_moments swi_immersion_measure(swi_immersion *immersion, uint32_t *next, double lift)
{
    // Less than this share of an outline is rounding.
    const double least = 1e-12;
    swi_zone_part *first = &immersion->parts.items[*next], *end = first;
    for (; *next < immersion->parts.count && end->body == first->body; ++*next) {
        end++;
    }
    swi_moments sum = {0};
    for (uint32_t i = 0; i < immersion->outlines.count; i++) {
        const swi_outline *outline = &immersion->outlines.items[i];
        swi_moments inside = {0};
        for (swi_zone_part *part = first; part < end; part++) {
            if (!swi_shapes_meet(immersion->world, part->shape, outline->shape)) {
                continue;
            }
            swi_moments more = part_inside(immersion, outline, part, lift);
            if (more.area > least * outline->whole.area) {
                swi_moments_add(&inside, more, 1);
                part->is_touched = true;
            }
        }
        // The zone's shapes may overlap.
        swi_moments_add(&sum, inside.area < outline->whole.area ? inside : outline->whole,
                        outline->weight);
    }
    return sum;
}
