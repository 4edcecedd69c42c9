#include "builder.h"

#include <swivel/physics.h>

#include <math.h>

#define MOST_FIGURES 4096

typedef struct drawn {
    sw_figure figure;
    sw_vec2 points[8]; ///< In the world.
} drawn;

static drawn figures[MOST_FIGURES];
static uint32_t figure_count;

static void keep(void *context, const sw_figure *figure)
{
    (void)context;
    if (figure_count == MOST_FIGURES || figure->point_count == 0 || figure->point_count > 8) {
        ck_abort_msg("figure %u has %u points", figure_count, figure->point_count);
    }
    drawn *kept = &figures[figure_count++];
    kept->figure = *figure;
    sw_rot turn = figure->pose.rotation;
    for (uint32_t i = 0; i < figure->point_count; i++) {
        sw_vec2 p = figure->points[i];
        kept->points[i] = sw_v2(figure->pose.position.x + turn.c * p.x - turn.s * p.y,
                                figure->pose.position.y + turn.s * p.x + turn.c * p.y);
    }
}

static uint32_t draw_view(const sw_world *world, uint32_t parts, sw_aabb view)
{
    sw_debug_draw def = sw_debug_draw_default(keep, NULL);
    def.parts = parts;
    def.view = view;
    figure_count = 0;
    assert_ok(sw_world_draw(world, &def));
    return figure_count;
}

static uint32_t draw(const sw_world *world, uint32_t parts)
{
    return draw_view(world, parts, (sw_aabb){{0, 0}, {0, 0}});
}

static const drawn *figure_of(sw_body_id body)
{
    for (uint32_t i = 0; i < figure_count; i++) {
        if (figures[i].figure.body.bits == body.bits) {
            return &figures[i];
        }
    }
    return NULL;
}

static sw_body_id add_flagged(sw_world *world, float x, uint32_t flags)
{
    return add_body_with(world, SW_BODY_STATIC, x, 5, sw_box(1, 1), .shape.flags = flags);
}

// A floor, a ball at rest on it, a pendulum, and a map of three cells by two from (10, 0).
static void furnish(sw_world *world)
{
    sw_body_id floor = add_floor(world, 10);
    add_body(world, SW_BODY_DYNAMIC, 2, 0.5f, sw_circle(0.5f));
    sw_body_id bob = add_body(world, SW_BODY_DYNAMIC, -2, 3, sw_circle(0.2f));
    add_joint(world, SW_JOINT_DISTANCE, floor, bob, .anchor_a = sw_v2(-2, 5.5f));
    fill_cells(world, add_map(world, sw_v2(1, 1), .body.position.x = 10), (sw_cell){0, 0}, 3, 2, 1);
    run_ticks(world, 90, 0);
}

#define assert_at(point, wanted_x, wanted_y) \
    ck_assert_float_lt(hypotf((point).x - (wanted_x), (point).y - (wanted_y)), 0.015f)

START_TEST(each_geometry_is_drawn_where_it_is_without_a_step)
{
    static const sw_vec2 ell[] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    sw_world *world = make_world(providers[_i], 0);
    const struct {
        sw_geometry geometry;
        uint32_t kind, points;
    } shapes[] = {{sw_circle(0.5f), SW_FIGURE_CIRCLE, 1},
                  {sw_box(1, 2), SW_FIGURE_POLYGON, 4},
                  {sw_capsule(sw_v2(0, 0), sw_v2(0, 1), 0.5f), SW_FIGURE_CAPSULE, 2},
                  {sw_segment(sw_v2(0, 0), sw_v2(0, 1)), SW_FIGURE_LINE, 2},
                  {sw_chain(ell, 2), SW_FIGURE_LINE, 2},
                  {sw_plane(sw_v2(0, 1)), SW_FIGURE_LINE, 2},
                  {sw_ring(0.5f), SW_FIGURE_RING, 1}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        sw_body_id body = add_body(world, SW_BODY_STATIC, 3, 4, shapes[i].geometry);
        ck_assert_uint_eq(draw(world, SW_DRAW_SHAPES), 1);
        const sw_figure *figure = &figures[0].figure;
        ck_assert_uint_eq(figure->kind, shapes[i].kind);
        ck_assert_uint_eq(figure->point_count, shapes[i].points);
        ck_assert_float_eq(figure->radius, shapes[i].geometry.radius);
        ck_assert_uint_eq(figure->shape.bits, first_shape(world, body).bits);
        assert_at(figure->pose.position, 3, 4);
        assert_ok(sw_body_destroy(world, body));
    }

    add_body(world, SW_BODY_DYNAMIC, 3, 4, sw_polygon(ell, 6));
    float area = 0;
    for (uint32_t i = draw(world, SW_DRAW_SHAPES); i-- > 0;) {
        for (uint32_t k = 0, count = figures[i].figure.point_count; k < count; k++) {
            sw_vec2 a = figures[i].points[k];
            sw_vec2 b = figures[i].points[(k + 1) % count];
            area += (a.x * b.y - a.y * b.x) / 2;
        }
    }
    ck_assert_float_eq_tol(area, 3, 1e-4f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(each_type_and_state_has_its_own_look_and_colour)
{
    sw_world *world = make_world(providers[_i], 0);
    sw_body_id bodies[SW_LOOK_ONE_WAY + 1];
    bodies[SW_LOOK_SLEEPING] = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
    run_ticks(world, 90, 0);
    bodies[SW_LOOK_STATIC] = add_flagged(world, 0, 0);
    bodies[SW_LOOK_TRIGGER] = add_flagged(world, 2, SW_SHAPE_TRIGGER);
    bodies[SW_LOOK_ONE_WAY] = add_flagged(world, 4, SW_SHAPE_ONE_WAY);
    bodies[SW_LOOK_DYNAMIC] = add_body(world, SW_BODY_DYNAMIC, 2, 0, sw_box(1, 1));
    bodies[SW_LOOK_KINEMATIC] = add_body(world, SW_BODY_KINEMATIC, 4, 0, sw_box(1, 1));
    bodies[SW_LOOK_CHARACTER] = add_body(world, SW_BODY_KINEMATIC, 6, 0, sw_box(1, 1));
    make_character(world, bodies[SW_LOOK_CHARACTER]);
    ck_assert_uint_eq(draw(world, SW_DRAW_SHAPES), SW_LOOK_ONE_WAY);
    for (uint32_t look = SW_LOOK_STATIC; look <= SW_LOOK_ONE_WAY; look++) {
        const sw_figure *figure = &figure_of(bodies[look])->figure;
        ck_assert_uint_eq(figure->look, look);
        for (uint32_t other = SW_LOOK_STATIC; other < look; other++) {
            ck_assert_uint_ne(figure->color, figure_of(bodies[other])->figure.color);
        }
    }

    change_body(world, bodies[SW_LOOK_DYNAMIC], .flags = SW_BODY_DISABLED);
    draw(world, SW_DRAW_ALL);
    ck_assert_ptr_null(figure_of(bodies[SW_LOOK_DYNAMIC]));
    sw_world_destroy(world);
}
END_TEST

START_TEST(each_part_is_switched_alone_and_lies_where_it_should)
{
    sw_world *world = make_world(providers[_i], -10);
    furnish(world);
    uint32_t total = 0;
    for (uint32_t part = 1; part < SW_DRAW_ALL; part <<= 1) {
        total += draw(world, part);
        for (uint32_t i = 0; i < figure_count; i++) {
            ck_assert_uint_eq(figures[i].figure.part, part);
        }
    }
    ck_assert_uint_eq(draw(world, SW_DRAW_ALL), total);
    ck_assert_uint_eq(draw(world, 0), 0);

    ck_assert_uint_eq(draw(world, SW_DRAW_AABBS), 3);
    assert_at(figures[1].points[0], 1.5f, 0);
    assert_at(figures[1].points[2], 2.5f, 1);

    ck_assert_uint_eq(draw(world, SW_DRAW_JOINTS), 3);
    assert_at(figures[1].points[0], -2, 5);
    assert_at(figures[2].points[0], -2, 3);

    // The ball is asleep by now, and still touches.
    ck_assert_uint_eq(draw(world, SW_DRAW_CONTACTS), 2);
    assert_at(figures[0].points[0], 2, 0);
    assert_at(figures[0].points[1], 2, 0.25f);

    float perimeter = 0;
    for (uint32_t i = draw(world, SW_DRAW_TILES); i-- > 0;) {
        const sw_vec2 *ends = figures[i].points;
        perimeter += hypotf(ends[1].x - ends[0].x, ends[1].y - ends[0].y);
        ck_assert_float_ge(ends[0].x, 10);
    }
    ck_assert_float_eq_tol(perimeter, 10, 1e-4f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(grid_lines_follow_the_providers_cells)
{
    sw_world *world = make_world(providers[_i], -10);
    furnish(world);
    float cell = profile_of(world).cell_size;
    if (strcmp(providers[_i], "grid") != 0) {
        ck_assert_uint_eq(draw(world, SW_DRAW_GRID), 0);
    } else {
        sw_aabb view = {{-1.5f * cell, 0.5f * cell}, {1.5f * cell, 2.5f * cell}};
        ck_assert_uint_eq(draw_view(world, SW_DRAW_GRID, view), 5);
        assert_at(figures[0].points[0], -cell, view.min.y);
        sw_aabb endless = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
        ck_assert_uint_eq(draw_view(world, SW_DRAW_GRID, endless), 0);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_view_leaves_out_what_is_far_and_a_plane_crosses_it)
{
    sw_world *world = make_world(providers[_i], -10);
    furnish(world);
    add_body(world, SW_BODY_STATIC, 0, -3, sw_plane(sw_v2(0, 1)));
    ck_assert_uint_eq(draw_view(world, SW_DRAW_ALL & ~SW_DRAW_GRID, (sw_aabb){{900, -5}, {910, 5}}),
                      1);
    const sw_vec2 *ends = figures[0].points;
    ck_assert(fminf(ends[0].x, ends[1].x) <= 900 && fmaxf(ends[0].x, ends[1].x) >= 910);
    ck_assert(ends[0].y == -3 && ends[1].y == -3);
    sw_world_destroy(world);
}
END_TEST

START_TEST(drawing_allocates_and_changes_nothing_and_checks_its_input)
{
    test_heap heap;
    sw_world *world =
        make_default_world(1, .settings.gravity.y = -10, .def.allocator = counted_by(&heap));
    furnish(world);
    long calls = heap.calls;
    uint64_t checksum = sw_world_checksum(world);
    ck_assert_uint_gt(draw(world, SW_DRAW_ALL), 10);
    ck_assert_int_eq(heap.calls, calls);
    ck_assert_uint_eq(sw_world_checksum(world), checksum);

    sw_debug_draw def = sw_debug_draw_default(NULL, NULL);
    assert_refused(sw_world_draw(world, &def), SW_ERR_INVALID, "NULL");
    def.draw = keep;
    def.view.max.x = NAN;
    assert_refused(sw_world_draw(world, &def), SW_ERR_INVALID, "view");
    def.parts = 1 << 20;
    assert_refused(sw_world_draw(world, &def), SW_ERR_INVALID, "parts");
    ck_assert_int_ne(sw_world_draw(NULL, &def), SW_OK);
    sw_world_destroy(world);
}
END_TEST

static float length_of(const drawn *line)
{
    float length = 0;
    for (uint32_t i = 1; i < line->figure.point_count; i++) {
        length += hypotf(line->points[i].x - line->points[i - 1].x,
                         line->points[i].y - line->points[i - 1].y);
    }
    return length;
}

START_TEST(a_rounded_shape_has_its_true_outline_in_lines)
{
    static const sw_vec2 wedge[] = {{0, 0}, {0, 3}, {4, 0}};
    const struct {
        sw_geometry geometry;
        float core_perimeter;
    } shapes[] = {{sw_rounded_box(2, 1, 0.25f), 6},
                  {WITH(sw_rounded_polygon(wedge, 3, 0.25f), .scale.x = -1), 12}};
    sw_world *world = make_world("grid", 0);
    add_body_with(world, SW_BODY_STATIC, 3, 4, shapes[_i].geometry, .body.angle = 1);
    draw(world, SW_DRAW_SHAPES);
    ck_assert(figures[0].figure.kind == SW_FIGURE_POLYGON && figures[0].figure.radius == 0.25f);
    float perimeter = 0;
    for (const drawn *line = &figures[1]; line < &figures[figure_count]; line++) {
        ck_assert(line->figure.kind == SW_FIGURE_LINE && line->figure.radius == 0);
        perimeter += length_of(line);
        // A speck on the outline has the shape's surface pass through its middle.
        for (uint32_t i = 0; i < line->figure.point_count; i++) {
            sw_geometry speck = sw_circle(0.01f);
            sw_query_filter filter = WITH(sw_query_filter_default(), .flags = SW_QUERY_DEPTH);
            sw_hit hit = {0};
            uint32_t count;
            must(sw_query_overlap(world, &speck, line->points[i], &filter, SW_BUFFER(&hit, 1),
                                  &count));
            ck_assert_float_eq_tol(hit.distance, -0.01f, 1e-4f);
        }
    }
    // Chords fall a little short of the corners' arcs, which add up to one circle.
    ck_assert_float_eq_tol(perimeter, shapes[_i].core_perimeter + 0.25f * 6.2832f, 0.01f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_disabled_shape_is_in_no_part)
{
    sw_world *world = make_world("grid", 0);
    add_flagged(world, 0, SW_SHAPE_DISABLED);
    sw_body_id pond = add_flagged(world, 2, SW_SHAPE_DISABLED | SW_SHAPE_TRIGGER);
    sw_zone_def zone = WITH(sw_zone_def_default(), .flow.x = 1);
    assert_ok(sw_zone_set(world, pond, &zone));
    ck_assert_uint_eq(draw(world, SW_DRAW_ALL & ~SW_DRAW_GRID), 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_zone_has_its_look_and_arrows_inside_it_in_any_view)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id pond = add_body_with(world, SW_BODY_STATIC, 0, 0, sw_circle(1000),
                                    .shape.flags = SW_SHAPE_TRIGGER, .body.angle = 1);
    sw_zone_def zone = sw_zone_def_default();
    assert_ok(sw_zone_set(world, pond, &zone));
    ck_assert_uint_eq(draw(world, SW_DRAW_SHAPES | SW_DRAW_AREAS), 1);
    ck_assert_uint_eq(figures[0].figure.look, SW_LOOK_ZONE);

    zone = WITH(zone, .flow.x = 1e-30f, .flags = SW_ZONE_OWN_GRAVITY, .gravity.y = -9);
    assert_ok(sw_zone_set(world, pond, &zone));
    uint32_t count = draw_view(world, SW_DRAW_AREAS, (sw_aabb){{700, 700}, {712, 712}});
    ck_assert_uint_ge(count, 2);
    for (uint32_t i = 0; i < count; i++) {
        sw_vec2 tail = figures[i].points[0], tip = figures[i].points[1];
        ck_assert(hypotf(tail.x, tail.y) < 1000 && tail.x > 700 && tail.y > 700);
        ck_assert(i % 2 ? tip.x == tail.x && tip.y < tail.y : tip.x > tail.x && tip.y == tail.y);
    }
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_lock_is_drawn_at_the_centre_of_mass_and_not_as_a_joint)
{
    sw_world *world = make_world(providers[_i], 0);
    add_floor(world, 10);
    add_body_with(world, SW_BODY_DYNAMIC, 3, 4, sw_box(1, 1), .body.center.x = 0.25f,
                  .body.flags = SW_BODY_OWN_CENTER | SW_BODY_LOCK_X);
    ck_assert_uint_eq(draw(world, SW_DRAW_JOINTS), 0);
    ck_assert_uint_eq(draw(world, SW_DRAW_MASSES), 5);
    assert_at(figures[0].points[0], 3.25f, 4);
    const sw_vec2 *left = figures[3].points, *right = figures[4].points;
    ck_assert(left[0].x == left[1].x && left[0].x < 3.25f && right[0].x > 3.25f);
    sw_world_destroy(world);
}
END_TEST

START_TEST(a_winch_has_a_drum_and_a_motor_joint_an_arrow)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id post =
        add_body_with(world, SW_BODY_STATIC, 1, 1, sw_box(1, 1), .body.angle = 1.5707964f);
    sw_body_id load = add_body(world, SW_BODY_DYNAMIC, 5, 1, sw_box(1, 1));
    sw_joint_id winch = add_joint(world, SW_JOINT_DISTANCE, post, load, .flags = SW_JOINT_MOTOR);
    draw(world, SW_DRAW_JOINTS);
    ck_assert_uint_eq(figures[1].figure.kind, SW_FIGURE_RING);
    assert_at(figures[1].points[0], 1, 1);

    assert_ok(sw_joint_destroy(world, winch));
    add_joint(world, SW_JOINT_MOTOR_JOINT, post, load, .motor_velocity.x = 7);
    draw(world, SW_DRAW_JOINTS);
    ck_assert_float_eq(length_of(&figures[0]), 0);
    assert_at(figures[1].points[0], 5, 1);
    assert_at(figures[2].points[1], 5, 1.5f);
    sw_world_destroy(world);
}
END_TEST

static uint32_t draw_frame(sw_ecs *ecs, sw_debug_draw def)
{
    figure_count = 0;
    assert_ok(sw_physics_set_debug_draw(ecs, &def));
    assert_ok(sw_ecs_frame(ecs, 0));
    return figure_count;
}

START_TEST(an_ecs_draws_its_areas_and_activators)
{
    static const sw_vec2 wedge[] = {{0, 0}, {4, 0}, {0, 3}};
    sw_ecs *ecs;
    sw_entity room, visitor;
    sw_transform place = {{10, 0}, 0, {2, 1}};
    sw_trigger_area area = sw_trigger_area_default(wedge, 3);
    sw_activator disc = sw_activator_default(2);
    assert_ok(sw_ecs_create(NULL, &ecs));
    assert_ok(sw_physics_install(ecs, NULL));
    assert_ok(sw_ecs_spawn(ecs, &room));
    assert_ok(sw_ecs_spawn(ecs, &visitor));
    assert_ok(SW_SET(ecs, room, SW_TRANSFORM, place));
    assert_ok(SW_SET(ecs, room, SW_TRIGGER_AREA, area));
    assert_ok(SW_SET(ecs, visitor, SW_ACTIVATOR, disc));

    sw_debug_draw def = sw_debug_draw_default(keep, NULL);
    ck_assert_uint_eq(draw_frame(ecs, def), 4);
    ck_assert(figures[0].figure.part == SW_DRAW_AREAS && figures[0].figure.look == SW_LOOK_AREA);
    assert_at(figures[1].points[0], 18, 0);
    assert_at(figures[1].points[1], 10, 3);
    ck_assert(figures[3].figure.kind == SW_FIGURE_CIRCLE && figures[3].figure.radius == 2);
    ck_assert_uint_eq(draw_frame(ecs, WITH(def, .view.min.x = 1, .view.max = sw_v2(3, 1))), 1);

    // What the first release's sw_debug_draw_default() gave.
    sw_debug_draw old;
    sw_debug_draw_init(&old, sizeof old);
    ck_assert_uint_eq(draw_frame(ecs, WITH(old, .draw = keep)), 0);

    assert_ok(sw_ecs_set_enabled(ecs, room, false));
    ck_assert_uint_eq(draw_frame(ecs, def), 1);
    sw_ecs_destroy(ecs);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("debug");
    TCase *tcase = add_case(suite, "draw");
    add_provider_test(tcase, each_geometry_is_drawn_where_it_is_without_a_step);
    add_provider_test(tcase, each_type_and_state_has_its_own_look_and_colour);
    add_provider_test(tcase, each_part_is_switched_alone_and_lies_where_it_should);
    add_provider_test(tcase, grid_lines_follow_the_providers_cells);
    add_provider_test(tcase, a_view_leaves_out_what_is_far_and_a_plane_crosses_it);
    tcase_add_test(tcase, drawing_allocates_and_changes_nothing_and_checks_its_input);
    tcase_add_loop_test(tcase, a_rounded_shape_has_its_true_outline_in_lines, 0, 2);
    tcase_add_test(tcase, a_disabled_shape_is_in_no_part);
    tcase_add_test(tcase, a_zone_has_its_look_and_arrows_inside_it_in_any_view);
    add_provider_test(tcase, a_lock_is_drawn_at_the_centre_of_mass_and_not_as_a_joint);
    tcase_add_test(tcase, a_winch_has_a_drum_and_a_motor_joint_an_arrow);
    tcase_add_test(tcase, an_ecs_draws_its_areas_and_activators);
    return suite;
}
