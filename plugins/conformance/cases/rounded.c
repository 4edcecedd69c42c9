// Polygons with a radius.
#include "scene.h"

#define ROUNDED (SW_CAP_ROUNDED | SW_CAP_POLYGON)
#define SQRT_HALF 0.70710678f

// 1.4 m across.
#define PILLOW sw_rounded_box(1, 1, 0.2f)

static void rounded_boxes_stack_on_their_skins(scene *s)
{
    bool turns = s->capabilities & SW_CAP_ROTATION;
    WALL(s, .at = {0, -1}, .shape = sw_rounded_box(10, 1, 0.5f));
    sw_body_id lower = CRATE(s, .at = {0, 0.8f}, .shape = PILLOW, .turns = turns);
    sw_body_id upper = CRATE(s, .at = {0.2f, 2.3f}, .shape = PILLOW, .turns = turns);
    sw_body_id sharp = CRATE(s, .at = {0, 3.5f}, .turns = turns);
    run(s, 180);
    expect_at(s, lower, 0, 0.7f, CONTACT);
    expect_at(s, upper, 0.2f, 2.1f, 2 * CONTACT);
    expect_at(s, sharp, 0, 3.3f, 3 * CONTACT);
    expect_count(s, "touching pairs", (long)count_open_pairs(s), 3);
}

static void rounded_polygon_stands_on_the_arc_of_its_corner(scene *s)
{
    const sw_vec2 spike[] = {{0, -1}, {0.3f, 0}, {-0.3f, 0}};
    sw_body_id floor = add_floor(s);
    sw_body_id top = CRATE(s, .at = {2, 1.35f}, .shape = sw_rounded_polygon(spike, 3, 0.3f));
    run(s, 60);
    expect_at(s, top, 2, 1.3f, CONTACT);
    sw_event met = only_event(s, SW_EVENT_COLLISION_ENTER, floor, top).event;
    expect_vec(s, "the point", met.point, 2, 0, 0.03f);
    expect_vec(s, "the normal", met.normal, 0, 1, 0.01f);
}

// Along the diagonal, the arcs pass 5 cm apart. Square corners would overlap by 12 cm.
static void rounded_corners_miss_where_square_ones_would_meet(scene *s)
{
    start(s, 0);
    const float apart = 1 + 0.45f * SQRT_HALF;
    WALL(s, .shape = PILLOW);
    sw_body_id passer =
        CRATE(s, .at = {apart - 1, apart + 1}, .velocity = {1, -1}, .shape = PILLOW);
    run(s, 120);
    expect_velocity(s, passer, 1, -1, 0.001f);
    expect_events(s, SW_EVENT_COLLISION_ENTER, ANY, ANY, 0);
}

// The arcs' centres are 0.8 m apart when they meet, and 0.48 m of that is across the path, so the
// normal is (0.6, 0.8).
static void glance_off_a_corner(scene *s, sw_geometry shape, float corner_x)
{
    start(s, 0);
    sw_body_id block = WALL(s, .at = {-0.5f, -0.5f}, .shape = sw_rounded_box(1, 1, 0.5f));
    sw_body_id body = CRATE(s, .at = {0.48f - corner_x, 1.5f}, .velocity = {0, -1.2f},
                            .shape = shape, .friction = 0, .restitution = 1);
    run(s, 60);
    sw_event met = only_event(s, SW_EVENT_COLLISION_ENTER, block, body).event;
    expect_vec(s, "the normal", met.normal, 0.6f, 0.8f, 0.04f);
    expect_vec(s, "the point", met.point, 0.3f, 0.4f, 0.03f);
    expect(s, velocity(s, body).x > 0.5f, "it turned aside");
}

static void rounded_corners_meet_along_the_line_of_their_centres(scene *s)
{
    glance_off_a_corner(s, sw_rounded_box(0.4f, 0.4f, 0.3f), -0.2f);
}

static void ball_glances_off_a_rounded_corner(scene *s)
{
    glance_off_a_corner(s, sw_circle(0.3f), 0);
}

static void capsule_glances_off_a_rounded_corner(scene *s)
{
    glance_off_a_corner(s, sw_capsule(sw_v2(-0.4f, 0), sw_v2(0.4f, 0), 0.3f), -0.4f);
}

// Friction acts at the surface, so the ball comes to roll at 2/3 of its speed.
static void ball_rolls_on_the_skin_of_a_rounded_floor(scene *s)
{
    WALL(s, .at = {0, -1.5f}, .shape = sw_rounded_box(40, 1, 1));
    sw_body_id ball = BALL(s, 0.25f, .at = {0, 0.25f}, .velocity = {3, 0}, .turns = true);
    run(s, 60);
    expect_near(s, "the height", position(s, ball).y, 0.25f, CONTACT);
    expect_velocity(s, ball, 2, 0, 0.05f);
    expect_near(s, "the spin", state(s, ball).angular_velocity, -8, 0.25f);
}

static void tilted_rounded_box_rocks_down_onto_its_side(scene *s)
{
    FLOOR(s, .friction = 1);
    sw_body_id pillow =
        CRATE(s, .at = {0, 0.88f}, .angle = 0.5f, .shape = PILLOW, .friction = 1, .turns = true);
    run(s, 240);
    expect_near(s, "the angle", state(s, pillow).angle, 0, 0.02f);
    // It rolls r·θ on the arc, and its centre swings about the arc's.
    expect_at(s, pillow, 0.2f * 0.5f + 0.5f - 0.5f * (cosf(0.5f) - sinf(0.5f)), 0.7f, 0.04f);
}

static void rounded_box_slides_over_the_seams_of_a_chain(scene *s)
{
    sw_vec2 points[21];
    for (size_t i = 0; i < SWI_LENGTH(points); i++) {
        points[i] = sw_v2(10 - (float)i, 0);
    }
    WALL(s, .shape = sw_chain(points, SWI_LENGTH(points)), .friction = 0);
    sw_body_id pillow = CRATE(s, .at = {-8, 0.7f}, .velocity = {5, 0}, .shape = PILLOW);
    sw_aabb range = run_tracking(s, pillow, 180);
    expect_near(s, "the lowest point", range.min.y, 0.7f, CONTACT);
    expect_near(s, "the highest point", range.max.y, 0.7f, CONTACT);
    expect_near(s, "the speed", velocity(s, pillow).x, 5, 0.05f);
}

static void rounded_box_rests_on_a_plane_and_in_a_ring(scene *s)
{
    WALL(s, .shape = sw_plane(sw_v2(0, 1)));
    sw_body_id pillow = CRATE(s, .at = {0, 1}, .shape = PILLOW);
    run(s, 90);
    expect_at(s, pillow, 0, 0.7f, CONTACT);

    // The centres of its lower arcs are 1.3 m from the ring's: 0.5 m aside and 1.2 m below.
    start(s, GRAVITY);
    WALL(s, .shape = sw_ring(1.5f));
    pillow = CRATE(s, .at = {0, -0.5f}, .shape = PILLOW);
    run(s, 90);
    expect_at(s, pillow, 0, -0.7f, CONTACT);
}

// All but 5 cm of each half width is skin, which a sweep of the bare polygons would miss.
static void fast_body_stops_at_the_skin(scene *s)
{
    for (int wall_is_rounded = 0; wall_is_rounded < 2; wall_is_rounded++) {
        start(s, 0);
        sw_geometry rounded = sw_rounded_box(0.1f, 0.1f, 0.45f);
        sw_geometry sharp = sw_box(0.1f, 4);
        WALL(s, .at = {10, 0}, .shape = wall_is_rounded ? rounded : sharp);
        sw_body_id shot = CRATE(s, .velocity = {90, 0}, .shape = wall_is_rounded ? sharp : rounded);
        expect_near(s, "the furthest point", run_tracking(s, shot, 30).max.x, 9.45f, 0.03f);
    }
}

static const scene_case cases[] = {
    CASE(rounded_boxes_stack_on_their_skins, ROUNDED),
    CASE(rounded_polygon_stands_on_the_arc_of_its_corner, ROUNDED),
    CASE(rounded_corners_miss_where_square_ones_would_meet, ROUNDED),
    CASE(rounded_corners_meet_along_the_line_of_their_centres, ROUNDED),
    CASE(ball_glances_off_a_rounded_corner, ROUNDED | SW_CAP_CIRCLE),
    CASE(capsule_glances_off_a_rounded_corner, ROUNDED | SW_CAP_CAPSULE),
    CASE(ball_rolls_on_the_skin_of_a_rounded_floor, ROUNDED | SW_CAP_CIRCLE | SW_CAP_ROTATION),
    CASE(tilted_rounded_box_rocks_down_onto_its_side, ROUNDED | SW_CAP_ROTATION),
    CASE(rounded_box_slides_over_the_seams_of_a_chain, ROUNDED | SW_CAP_CHAIN),
    CASE(rounded_box_rests_on_a_plane_and_in_a_ring, ROUNDED | SW_CAP_SURFACES),
    CASE(fast_body_stops_at_the_skin, ROUNDED | SW_CAP_CONTINUOUS),
};

const topic rounded_topic = {"rounded", cases, SWI_LENGTH(cases)};
