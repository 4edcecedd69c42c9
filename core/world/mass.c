#include "world/body.h"
#include "world/edit.h"
#include "world/shape.h"

// In square metres: (0.1 mm)². A smaller squared radius of gyration would let a body spin without
// bound.
#define LEAST_GYRATION 1e-8

// The zeroth, first and second moments about the body's origin. By the parallel axis theorem, a
// part of weight w at c, with the squared radius of gyration g, adds w·(g + |c|²) to the second,
// and the whole has g = second/weight - |centre|². That difference cancels badly for a small shape
// far from the origin, so the sums are in double.
typedef struct moments {
    double weight, x, y, second;
} moments;

static void add_part(moments *sum, double weight, sw_vec2 center, double gyration)
{
    double x = center.x, y = center.y;
    sum->weight += weight;
    sum->x += weight * x;
    sum->y += weight * y;
    sum->second += weight * (gyration + x * x + y * y);
}

// A body whose shapes have no density takes its centre and inertia from their areas, and one that
// has only segments from their lengths.
typedef struct distributions {
    moments by_density, by_area, by_length;
} distributions;

static void add_area(distributions *sums, double density, swg_mass part)
{
    add_part(&sums->by_density, density * (double)part.area, part.center, part.gyration);
    add_part(&sums->by_area, part.area, part.center, part.gyration);
}

static void add_shape(const sw_world *world, uint32_t shape, distributions *sums)
{
    double density = (double)swi_shape_at(world, shape)->material.density;
    sw_geometry geometry = swi_shape_geometry(world, shape);
    if (swg_growth(&geometry) > 0) {
        // A damaged snapshot may hold any numbers in a geometry.
        swg_mass whole = swg_rounded_mass(&geometry, world->meter);
        if (isfinite(whole.area + whole.gyration) &&
            swg_is_within(whole.center, SWI_BOUNDS * world->meter)) {
            add_area(sums, density, whole);
        }
        return;
    }
    SWI_EACH_PIECE (world, shape, piece) {
        sw_primitive primitive;
        swi_piece_primitive(world, piece, &primitive);
        swg_mass part = swg_primitive_mass(&primitive);
        if (part.area > 0) {
            add_area(sums, density, part);
        } else if (primitive.kind == SW_PRIMITIVE_CAPSULE) {
            double length = swg_length(swg_sub(primitive.points[1], primitive.points[0]));
            add_part(&sums->by_length, length,
                     swg_lerp(primitive.points[0], primitive.points[1], 0.5f),
                     length * length / 12);
        }
    }
}

static swi_mass compute_mass(const sw_world *world, uint32_t body)
{
    distributions sums = {0};
    SWI_EACH_SHAPE (world, body, shape) {
        if (swi_is_solid(world, shape)) {
            add_shape(world, shape, &sums);
        }
    }

    double square_meter = (double)world->meter * (double)world->meter;
    const swi_body_traits *traits = swi_traits_at(world, body);
    uint32_t flags = swi_motion_at(world, body)->flags;
    swi_mass mass = {.mass = traits->given_mass};
    if (mass.mass == SW_AUTO) {
        float weighed =
            swg_clamp((float)(sums.by_density.weight / square_meter), SWI_MIN_MASS, SWI_MAX_MASS);
        mass.mass = sums.by_density.weight > 0 ? weighed : 1;
    }

    moments spread = sums.by_density.weight > 0 ? sums.by_density : sums.by_area;
    spread = spread.weight > 0 ? spread : sums.by_length;
    double gyration = square_meter / 8; // With no shape at all: a disc one metre across.
    if (spread.weight > 0) {
        double x = spread.x / spread.weight, y = spread.y / spread.weight;
        gyration = spread.second / spread.weight - (x * x + y * y);
        mass.center = sw_v2((float)x, (float)y);
    }
    if (flags & SW_BODY_OWN_CENTER) {
        mass.center = traits->given_center;
    }
    if (!(flags & SW_BODY_FIXED_ROTATION)) {
        double inertia = traits->given_inertia > 0 ? (double)traits->given_inertia
                                                   : (double)mass.mass * gyration;
        double least = (double)mass.mass * (LEAST_GYRATION * square_meter);
        mass.inertia = (float)(inertia > least ? inertia : least);
    }
    return mass;
}

swi_mass swi_body_mass(const sw_world *world, uint32_t body)
{
    if (!swi_is_dynamic(world, body)) {
        return (swi_mass){0};
    }
    bool dirty = swi_motion_at(world, body)->flags & SWI_BODY_MASS_DIRTY;
    return dirty ? compute_mass(world, body) : swi_body_at(world, body)->mass;
}

const swi_mass *swi_body_update_mass(sw_world *world, uint32_t body)
{
    if (swi_motion_at(world, body)->flags & SWI_BODY_MASS_DIRTY) {
        swi_edit_body(world, body)->mass = swi_body_mass(world, body);
        swi_edit_motion(world, body)->flags &= ~(uint32_t)SWI_BODY_MASS_DIRTY;
    }
    return &swi_edit_body(world, body)->mass;
}

sw_vec2 swi_point_velocity(const sw_world *world, uint32_t body, sw_vec2 point)
{
    const swi_motion *motion = swi_motion_at(world, body);
    if (motion->angular_velocity == 0) {
        return motion->velocity;
    }
    sw_vec2 arm = swg_sub(point, swg_to_world(motion->pose, swi_body_mass(world, body).center));
    return swg_add_scaled(motion->velocity, swg_perp(arm), motion->angular_velocity);
}
