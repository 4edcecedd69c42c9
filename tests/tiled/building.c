// The collision that maps give. Worlds have the default scale, with Y down.
#include "files.h"

#include <swivel/physics.h>

#include <stdio.h>

// Tile 1 is plain, 2 has a 4 by 2 box at its top left, 3 collides, and 4 is one-way.
#define TILESET                                                                                  \
    "<tileset firstgid='1' tilewidth='16' tileheight='16'>"                                      \
    "<tile id='1' type='Spike'><objectgroup><object width='4' height='2'/></objectgroup></tile>" \
    "<tile id='2'>" TRUE_PROPERTY("collides") "</tile><tile id='3'>" TRUE_PROPERTY(              \
        "oneWay") "</tile></tileset>"
#define OBJECTS(objects) "<objectgroup name='collision'>" objects "</objectgroup>"

typedef struct scene {
    sw_tiled_map *map;
    sw_world *world;
    sw_tiled_level *level;
} scene;

static sw_result try_build(scene *s, const char *text, const sw_tiled_build_def *def)
{
    s->map = load_text(text);
    assert_ok(sw_world_create(NULL, &s->world));
    return sw_tiled_build(s->map, s->world, def, &s->level);
}

static scene build(const char *text, const sw_tiled_build_def *def)
{
    scene s;
    assert_ok(try_build(&s, text, def));
    return s;
}

static void finish(scene s)
{
    sw_tiled_level_destroy(s.level);
    sw_world_destroy(s.world);
    sw_tiled_destroy(s.map);
}

static sw_hit hit_at(scene s, float x, float y)
{
    sw_query_filter filter = sw_query_filter_default();
    filter.flags = SW_QUERY_TRIGGERS;
    sw_hit hit = {0};
    uint32_t count;
    assert_ok(sw_query_point(s.world, sw_v2(x, y), &filter, SW_BUFFER(&hit, 1), &count));
    return hit;
}

// The four cells, as: . empty, # solid, - one-way, t trigger.
static void expect_cells(const char *text, const sw_tiled_build_def *def, const char *wanted)
{
    scene s = build(text, def);
    char found[5] = "....";
    for (int i = 0; i < 4; i++) {
        sw_hit hit = hit_at(s, i % 2 ? 17 : 1, i < 2 ? 1 : 17);
        if (hit.flags) {
            sw_shape_def shape = shape_def_of(s.world, hit.shape);
            found[i] = (char)(shape.flags & SW_SHAPE_TRIGGER   ? 't'
                              : shape.flags & SW_SHAPE_ONE_WAY ? '-'
                                                               : '#');
        }
    }
    ck_assert_str_eq(found, wanted);
    finish(s);
}

static void expect_box(sw_aabb box, float x0, float y0, float x1, float y1)
{
    float error = fabsf(box.min.x - x0) + fabsf(box.min.y - y0) + fabsf(box.max.x - x1) +
                  fabsf(box.max.y - y1);
    ck_assert_msg(error < 0.01f, "(%g, %g) to (%g, %g), not (%g, %g) to (%g, %g)", box.min.x,
                  box.min.y, box.max.x, box.max.y, x0, y0, x1, y1);
}

// Both as the level reports them, and as queries find them.
static void expect_bounds(const char *text, float x0, float y0, float x1, float y1)
{
    scene s = build(text, NULL);
    expect_box(s.level->bounds, x0, y0, x1, y1);
    const sw_vec2 ways[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    float sides[4];
    for (int i = 0; i < 4; i++) {
        sw_geometry wall = i % 2 ? sw_box(900, 2) : sw_box(2, 900);
        sw_hit hit;
        sw_ray path = {{-501 * ways[i].x, -501 * ways[i].y}, ways[i], 1000};
        assert_ok(sw_query_cast(s.world, &wall, path, NULL, &hit, sizeof hit));
        sides[i] = (hit.distance - 500) * (ways[i].x + ways[i].y);
    }
    expect_box((sw_aabb){{sides[0], sides[1]}, {sides[2], sides[3]}}, x0, y0, x1, y1);
    finish(s);
}

START_TEST(with_no_choice_the_conventions_decide)
{
    expect_cells(TMX(TILESET CSV("name='COLLISIONS' visible='0'", "1,0,0,4") CSV("", "0,1,0,0")),
                 NULL, "#..-");
    expect_cells(TMX(TILESET CSV("class='Collision'", "0,1,0,0")), NULL, ".#..");
    expect_cells(TMX(TILESET CSV("", "1,3,3,4")), NULL, ".##.");
    expect_cells(TMX("<group>" TRUE_PROPERTY("solid") CSV("", "1,0,0,0") "</group>"), NULL, "#...");
    expect_cells(
        TMX("<layer><properties><property name='collidable' value='true'/><property name='oneWay' "
            "value='true'/></properties><data encoding='csv'>1,1,0,0</data></layer>"),
        NULL, "--..");
    expect_cells(
        TMX(OBJECTS(
            "<object width='16' height='16'/><object y='16' width='9' height='9'>" TRUE_PROPERTY(
                "oneWay") "</object><object x='16' width='9' height='9'><text/></object>")),
        NULL, "#.-.");
    expect_cells(
        TMX(TILESET "<objectgroup><object gid='3' y='16'/><object gid='1' y='32'/></objectgroup>"),
        NULL, "#...");
    expect_cells(TMX(CSV("name='collision'", "0,0,0,0")), NULL, "....");
}
END_TEST

static void pick_spikes(void *context, sw_tiled_item *item)
{
    ++*(int *)context;
    item->role = item->tile ? SW_TILED_TRIGGER : SW_TILED_NOTHING;
    item->user_data = item->gid;
}

START_TEST(the_caller_picks_by_name_class_property_or_callback)
{
    const char *text = TMX(TILESET CSV("name='collision'", "1,0,0,0")
                               CSV("name='B' class='K'", "0,1,0,0") CSV("name='C'", "0,0,2,4"));
    const char *names[] = {"B", "C"};
    sw_tiled_build_def def = sw_tiled_build_def_default();
    def.solid.layers = SW_SPAN(names, 2);
    expect_cells(text, &def, ".##-");
    def.triggers.class_name = "Spike";
    expect_cells(text, &def, ".#t-");
    def.solid = (sw_tiled_choice){.class_name = "K"};
    expect_cells(text, &def, ".#t.");
    def.solid = (sw_tiled_choice){.property = "oneWay"};
    expect_cells(text, &def, "..t-");

    int calls = 0;
    def.pick = pick_spikes;
    def.context = &calls;
    scene s = build(text, &def);
    ck_assert_int_eq(calls, 4);
    ck_assert(!hit_at(s, 1, 1).flags && hit_at(s, 17, 17).shape_data == 4);
    finish(s);
}
END_TEST

static void expect_unbuilt(const char *text, const sw_tiled_build_def *def, sw_result code,
                           const char *words)
{
    scene s;
    uint32_t bodies;
    assert_refused(try_build(&s, text, def), code, words);
    assert_ok(sw_world_list_bodies(s.world, sw_buffer_make(NULL, 0, sizeof(sw_body_id)), &bodies));
    ck_assert(bodies == 0 && !s.level);
    finish(s);
}

START_TEST(a_failed_build_says_why_and_leaves_nothing)
{
    const char *plain = TMX(CSV("name='Ground'", "1,1,1,1") "<objectgroup name='Things'/>");
    const char *name = "Grund";
    sw_tiled_build_def def = sw_tiled_build_def_default();
    expect_unbuilt(plain, NULL, SW_ERR_NOT_FOUND, "its layers are \"Ground\", \"Things\"");
    def.solid.layers = SW_SPAN(&name, 1);
    expect_unbuilt(plain, &def, SW_ERR_NOT_FOUND, "did you mean \"Ground\"");
    def.scale.x = 0;
    expect_unbuilt(plain, &def, SW_ERR_INVALID, "scale");
    expect_unbuilt(
        TMX(CSV("name='collision'", "1,1,1,1") OBJECTS(
            "<object id='7' name='bow'><polygon points='0,0 20,20 20,0 0,30'/></object>")),
        NULL, SW_ERR_INVALID, "map: layer \"collision\", object 7 \"bow\"");
    expect_unbuilt(
        TMX("<layer name='collision'><data encoding='csv'><chunk x='2000000' y='3' width='1' "
            "height='1'>1</chunk></data></layer>"),
        NULL, SW_ERR_LIMIT, "cell (2000000, 3)");
}
END_TEST

START_TEST(a_tiles_shape_follows_its_flips)
{
    // By the gid's top three bits: horizontal, vertical, diagonal.
    static const float boxes[8][4] = {{0, 0, 4, 2},     {0, 0, 2, 4},    {0, 14, 4, 16},
                                      {0, 12, 2, 16},   {12, 0, 16, 2},  {14, 0, 16, 4},
                                      {12, 14, 16, 16}, {14, 12, 16, 16}};
    char text[1024];
    const float *box = boxes[_i];
    snprintf(text, sizeof text, TMX(TILESET CSV("name='collision' offsetx='100'", "0,0,%u,0")),
             (uint32_t)_i << 29 | 2);
    expect_bounds(text, box[0] + 100, box[1] + 16, box[2] + 100, box[3] + 16);
}
END_TEST

#define TALL(attributes, children)                                                  \
    "<tileset firstgid='1' tilewidth='16' tileheight='48' " attributes ">" children \
    "<tile id='0'><objectgroup><object width='8' height='12'/></objectgroup></tile></tileset>"

START_TEST(shapes_lie_where_tiled_draws_them)
{
    expect_bounds(TMX(TALL("", "<tileoffset x='2' y='3'/>") CSV("name='collision'", "1,0,0,0")), 2,
                  -29, 10, -17);
    expect_bounds(TMX(TALL("", "") CSV("name='collision'", "536870913,0,0,0")), 0, 0, 12, 8);
    expect_bounds(TMX(TALL("tilerendersize='grid'", "") CSV("name='collision'", "0,1,0,0")), 16, 0,
                  24, 4);
    expect_bounds(TMX(TALL("", "") OBJECTS(
                      "<object gid='2147483649' x='100' y='100' width='32' height='24'/>")),
                  116, 76, 132, 82);
    expect_bounds(TMX(TALL("objectalignment='center'", "")
                          OBJECTS("<object gid='1' x='100' y='100' rotation='90'/>")),
                  112, 92, 124, 100);
    expect_bounds(TMX(TILESET OBJECTS("<object gid='1' x='40' y='40' width='30' height='20'/>")),
                  40, 20, 70, 40);
    expect_bounds(TMX(OBJECTS("<object x='50' y='10' width='30' height='10' rotation='90'/>")), 40,
                  10, 50, 40);
    expect_bounds(TMX(OBJECTS("<object x='5' y='5' width='40' height='20'><ellipse/></object>")), 5,
                  5, 45, 25);
    expect_bounds(TMX(OBJECTS("<object x='5' y='5' width='10' height='50'><capsule/></object>")), 5,
                  5, 15, 55);
    expect_bounds(
        TMX("<group offsety='7'>" OBJECTS(
            "<object x='5' y='5'><polygon points='0,0 30,4 9,9 2,20'/></object>") "</group>"),
        5, 12, 35, 32);
}
END_TEST

#define ONE_CELL(attributes)                                               \
    "<map width='2' height='2' tilewidth='32' tileheight='16' " attributes \
    ">" CSV("name='collision'", "0,0,0,1") "</map>"

START_TEST(every_orientation_gives_its_cell)
{
    expect_bounds(ONE_CELL("orientation='isometric'"), 16, 16, 48, 32);
    expect_bounds(ONE_CELL("orientation='staggered' staggeraxis='y' staggerindex='odd'"), 48, 8, 80,
                  24);
    expect_bounds(ONE_CELL("orientation='staggered' staggeraxis='x' staggerindex='even'"), 16, 16,
                  48, 32);
    expect_bounds(ONE_CELL("orientation='hexagonal' hexsidelength='8' staggerindex='even'"), 32, 12,
                  64, 28);
    expect_bounds(ONE_CELL("orientation='hexagonal' hexsidelength='8' staggeraxis='x'"), 20, 24, 52,
                  40);
    expect_bounds(ONE_CELL("orientation='oblique' skewx='4'"), 36, 16, 72, 32);
    expect_bounds(
        "<map orientation='isometric' width='2' height='2' tilewidth='32' tileheight='16'>" OBJECTS(
            "<object x='16' width='16' height='32'/>") "</map>",
        16, 8, 64, 32);
}
END_TEST

START_TEST(points_near_a_cells_edge_snap_to_it)
{
    expect_bounds(
        TMX("<tileset firstgid='1'><tile id='0'><objectgroup><object x='0.3' y='6.3' width='15.4' "
            "height='9.9'/></objectgroup></tile></tileset>" CSV("name='collision'", "1,0,0,0")),
        0, 6.3f, 16, 16);
    expect_bounds(TMX(OBJECTS("<object x='15.7' y='0.1' width='20' height='0.3'/>")), 16, 0.1f,
                  35.7f, 0.4f);
}
END_TEST

START_TEST(layers_merge_into_one_body_where_they_can)
{
    scene s = build(TMX(TILESET CSV("name='collision'", "4,2,1,1")
                            CSV("class='collision'", "1,3221225474,2,0")),
                    NULL);
    ck_assert_uint_eq(s.level->bodies.count, 1);
    ck_assert(hit_at(s, 17, 1).flags && hit_at(s, 31, 15).flags && !hit_at(s, 24, 8).flags);
    ck_assert_int_eq(hit_at(s, 31, 15).cell.column, 1);
    finish(s);

    s = build(TMX(TILESET CSV("name='collision'", "4,0,0,0") CSV("class='collision'", "2,0,0,0")),
              NULL);
    ck_assert_uint_eq(s.level->bodies.count, 2);
    ck_assert(hit_at(s, 8, 8).body.bits == SW_AT(sw_body_id, s.level->bodies, 1)->bits);
    finish(s);
}
END_TEST

START_TEST(objects_become_triggers_and_spawn_points_at_any_scale)
{
    const char *zones = "zones";
    sw_tiled_build_def def = sw_tiled_build_def_default();
    def.position = sw_v2(1000, 0);
    def.scale = sw_v2(2, -2);
    def.user_data = 5;
    def.triggers.layers = SW_SPAN(&zones, 1);
    def.spawns.class_name = "Spike";
    scene s =
        build(TMX(TILESET CSV(
                  "name='collision'",
                  "0,2,0,1") "<objectgroup name='zones' offsetx='1'><object name='exit' x='50' "
                             "y='4' width='9' height='5'/>"
                             "<object name='start' x='3' y='4'><point/></object></objectgroup>"),
              &def);
    ck_assert_int_eq(hit_at(s, 1040, -40).cell.row, 1);
    ck_assert_uint_eq(s.level->parts.count, 3);
    const sw_tiled_part *parts = s.level->parts.items;
    ck_assert(parts[0].role == SW_TILED_SPAWN && parts[0].position.x == 1048 &&
              parts[0].position.y == -16);
    ck_assert_str_eq(parts[1].object->name, "exit");
    expect_box(parts[1].bounds, 1102, -18, 1120, -8);
    sw_hit hit = hit_at(s, 1110, -10);
    ck_assert((hit.flags & SW_HIT_TRIGGER) && hit.body.bits == parts[1].body.bits &&
              hit.body_data == 5);
    ck_assert(parts[2].body.bits == 0 && parts[2].position.x == 1008 && parts[2].position.y == -8);
    finish(s);
}
END_TEST

START_TEST(a_polyline_is_solid_from_both_sides_on_every_provider)
{
    sw_tiled_map *map =
        load_text(TMX(OBJECTS("<object><polyline points='-90,0 -20,0 3,0 90,0'/></object>")));
    sw_tiled_build_def def = sw_tiled_build_def_default();
    def.scale = sw_v2(0.1f, -0.1f);
    sw_world *world = make_world(providers[_i], 0);
    assert_ok(sw_tiled_build(map, world, &def, NULL));
    sw_body_id above = add_body(world, SW_BODY_DYNAMIC, -4, 1, sw_circle(0.25f));
    sw_body_id below = add_body(world, SW_BODY_DYNAMIC, 4, -1, sw_circle(0.25f));
    assert_ok(sw_body_set_velocity(world, above, sw_v2(0, -3)));
    assert_ok(sw_body_set_velocity(world, below, sw_v2(0, 3)));
    run_ticks(world, 40, 0);
    // Pushing out of the overlap may leave it drifting a little.
    ck_assert_float_eq_tol(position_of(world, above).y, 0.25f, 0.03f);
    ck_assert_float_eq_tol(position_of(world, below).y, -0.25f, 0.03f);
    sw_world_destroy(world);
    sw_tiled_destroy(map);
}
END_TEST

// Whether an entity that is made from the part sees an activator at that point.
static bool area_sees(const sw_tiled_part *part, float x, float y)
{
    sw_ecs *ecs;
    sw_entity area, visitor;
    sw_transform place = sw_transform_at(part->position.x, part->position.y);
    sw_transform point = sw_transform_at(x, y);
    assert_ok(sw_ecs_create(NULL, &ecs));
    assert_ok(sw_physics_install(ecs, NULL));
    assert_ok(sw_ecs_spawn(ecs, &area));
    assert_ok(SW_SET(ecs, area, SW_TRANSFORM, place));
    assert_ok(sw_ecs_set_list(ecs, area, SW_TRIGGER_AREA, part->areas));
    assert_ok(sw_ecs_spawn(ecs, &visitor));
    assert_ok(SW_SET(ecs, visitor, SW_TRANSFORM, point));
    assert_ok(sw_ecs_set(ecs, visitor, SW_ACTIVATOR, NULL, 0));
    assert_ok(sw_ecs_tick(ecs));
    bool sees = sw_physics_events(ecs).count == 1;
    assert_ok(sw_ecs_destroy(ecs));
    return sees;
}

#define ROOMS(objects)                                                                             \
    TMX(TILESET CSV("name='ground'", "0,0,0,0") "<objectgroup name='rooms' offsetx='100'>" objects \
                                                "</objectgroup>")

START_TEST(every_closed_figure_becomes_an_area_where_it_is_drawn)
{
    static const struct {
        const char *text;
        sw_vec2 inside, outside; ///< In pixels, without the layer's offset.
    } cases[] = {
        {ROOMS("<object x='10' y='20' width='30' height='40'/>"), {39, 59}, {41, 59}},
        {ROOMS("<object x='10' y='20' width='30' height='4' rotation='90'/>"), {8, 48}, {30, 22}},
        {ROOMS("<object width='40' height='40'><ellipse/></object>"), {7, 7}, {5, 5}},
        {ROOMS("<object width='60' height='20'><capsule/></object>"), {12, 1}, {1, 1}},
        {ROOMS("<object><polygon points='0,0 40,0 40,9 9,9 9,40 0,40'/></object>"),
         {5, 35},
         {15, 15}},
        {ROOMS("<object><polyline points='0,0 40,0 0,40 0,0'/></object>"), {15, 15}, {25, 25}},
        {ROOMS("<object gid='1' y='32' width='32' height='32'/>"), {30, 30}, {30, 34}},
        {ROOMS("<object gid='2' y='32' width='32' height='32'/>"), {7, 3}, {7, 5}},
    };
    sw_tiled_build_def def = sw_tiled_build_def_default();
    def.areas.layers = SW_SPAN((const char *[]){"rooms"}, 1);
    def.position = sw_v2(3, 4);
    def.scale = sw_v2(0.5f, -0.5f);
    def.filter.mask = 0x11;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scene s = build(cases[i].text, &def);
        const sw_tiled_part *part = SW_AT(sw_tiled_part, s.level->parts, 0);
        ck_assert(part->role == SW_TILED_AREA && !part->body.bits && part->areas.count == 1);
        ck_assert_uint_eq(SW_AT(sw_trigger_area, part->areas, 0)->mask, 0x11);
        ck_assert_uint_eq(profile_of(s.world).shapes, 0);
        sw_vec2 in = cases[i].inside, out = cases[i].outside;
        ck_assert_msg(area_sees(part, 53 + in.x / 2, 4 - in.y / 2), "%s", cases[i].text);
        ck_assert_msg(!area_sees(part, 53 + out.x / 2, 4 - out.y / 2), "%s", cases[i].text);
        finish(s);
    }
}
END_TEST

START_TEST(only_objects_with_an_inside_become_areas)
{
    sw_tiled_build_def def = sw_tiled_build_def_default();
    def.areas.layers = SW_SPAN((const char *[]){"rooms"}, 1);
    scene s = build(ROOMS("<object x='5'/><object width='9' height='9'><text/></object>"), &def);
    ck_assert_uint_eq(s.level->parts.count, 1);
    ck_assert_uint_eq(SW_AT(sw_tiled_part, s.level->parts, 0)->role, SW_TILED_SPAWN);
    finish(s);

    assert_refused(
        try_build(&s, ROOMS("<object id='7'><polyline points='0,0 9,0 9,9'/></object>"), &def),
        SW_ERR_INVALID, "object 7 at (0, 0): a line has no inside");
    finish(s);

    def.areas.layers = SW_SPAN((const char *[]){"ground"}, 1);
    assert_refused(try_build(&s, ROOMS(""), &def), SW_ERR_INVALID, "is a tile layer");
    finish(s);

    // A program from before areas has no such member, so whatever lies there is not read.
    def.struct_size = offsetof(sw_tiled_build_def, areas);
    def.triggers.layers = SW_SPAN((const char *[]){"rooms"}, 1);
    s = build(ROOMS("<object width='9' height='9'/>"), &def);
    ck_assert_uint_eq(SW_AT(sw_tiled_part, s.level->parts, 0)->role, SW_TILED_TRIGGER);
    finish(s);
}
END_TEST

START_TEST(a_program_of_the_first_release_gets_parts_of_its_own_size)
{
    sw_tiled_build_def def = sw_tiled_build_def_default();
    def.struct_size = offsetof(sw_tiled_build_def, areas);
    scene s = build(TMX(OBJECTS("<object id='1' width='9' height='9'/><object id='2' x='20' "
                                "width='9' height='9'/><object id='3' x='40'><point/></object>")),
                    &def);
    ck_assert_uint_eq(s.level->parts.count, 3);
    ck_assert_uint_eq(s.level->parts.stride, offsetof(sw_tiled_part, areas));
    for (uint32_t i = 0; i < 3; i++) {
        const sw_tiled_part *part = SW_AT(sw_tiled_part, s.level->parts, i);
        ck_assert(part->object->id == i + 1 && part->position.x == 20.0f * (float)i);
    }
    finish(s);
}
END_TEST

void add_building_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "building");
    tcase_add_test(tests, with_no_choice_the_conventions_decide);
    tcase_add_test(tests, the_caller_picks_by_name_class_property_or_callback);
    tcase_add_test(tests, a_failed_build_says_why_and_leaves_nothing);
    tcase_add_loop_test(tests, a_tiles_shape_follows_its_flips, 0, 8);
    tcase_add_test(tests, shapes_lie_where_tiled_draws_them);
    tcase_add_test(tests, every_orientation_gives_its_cell);
    tcase_add_test(tests, points_near_a_cells_edge_snap_to_it);
    tcase_add_test(tests, layers_merge_into_one_body_where_they_can);
    tcase_add_test(tests, objects_become_triggers_and_spawn_points_at_any_scale);
    tcase_add_test(tests, every_closed_figure_becomes_an_area_where_it_is_drawn);
    tcase_add_test(tests, only_objects_with_an_inside_become_areas);
    tcase_add_test(tests, a_program_of_the_first_release_gets_parts_of_its_own_size);
    add_provider_test(tests, a_polyline_is_solid_from_both_sides_on_every_provider);
}
