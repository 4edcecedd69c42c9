// What a scene's keys become, and what is said of a wrong one.
#include "assets_tests.h"

#include <math.h>

START_TEST(body_and_shape_keys_reach_the_world)
{
    staged it;
    assert_ok(stage(JSON({"hz": 50, "physics": {"layers": {"5": "Foe"}}, "bodies": [
        {"name": "b", "type": "dynamic", "position": [1, 2], "angle": 0.5, "velocity": [3, 4],
         "angularVelocity": 5, "mass": 6, "bullet": true, "neverSleep": true, "gravityScale": 2,
         "gravity": [7, 8], "linearDamping": 0.25, "angularDamping": 0.75, "scale": [2, -2], "shapes": [
            {"circle": 9, "offset": [1, 0], "rotation": 1, "friction": 0.125, "restitution": 0.5,
             "density": 3, "surfaceSpeed": -4, "layer": [1, "Foe"], "mask": ["Foe", "7"],
             "oneWayUp": [1, 0], "pairEvents": true}]},
        {"name": "t", "enabled": false, "shapes": [
            {"box": [5, 5], "trigger": true, "seesTriggers": true, "triggerInterval": 0.5, "mask": []}]}]}),
                                                          "grid", &it));
    sw_body_def body = body_def_of(it.world, body_named(&it, "b"));
    ck_assert_uint_eq(body.flags, SW_BODY_BULLET | SW_BODY_NEVER_SLEEP | SW_BODY_OWN_GRAVITY);
    ck_assert(body.position.y == 2 && body.angle == 0.5f && body.velocity.x == 3 &&
              body.angular_velocity == 5);
    ck_assert(body.mass == 6 && body.gravity_scale == 2 && body.gravity.y == 8);
    ck_assert(body.linear_damping == 0.25f && body.angular_damping == 0.75f);

    sw_shape_def shape = shape_def_of(it.world, first_shape(it.world, body_named(&it, "b")));
    ck_assert(shape.geometry.radius == 9 && shape.geometry.offset.x == 1 &&
              shape.geometry.scale.y == -2);
    ck_assert(
        memcmp(&shape.material, &((sw_material){0.125f, 0.5f, 3, -4}), sizeof shape.material) == 0);
    ck_assert_uint_eq(shape.filter.layers, SW_LAYER(1) | SW_LAYER(5));
    ck_assert_uint_eq(shape.filter.mask, SW_LAYER(5) | SW_LAYER(7));
    ck_assert(shape.flags == (SW_SHAPE_ONE_WAY | SW_SHAPE_PAIR_EVENTS) && shape.one_way_up.x == 1);

    body = body_def_of(it.world, body_named(&it, "t"));
    shape = shape_def_of(it.world, first_shape(it.world, body_named(&it, "t")));
    ck_assert(body.type == SW_BODY_STATIC && body.flags == SW_BODY_DISABLED);
    ck_assert(shape.flags == (SW_SHAPE_TRIGGER | SW_SHAPE_SEES_TRIGGERS) && shape.filter.mask == 0);
    ck_assert_float_eq(shape.trigger_interval, 0.5f);
    ck_assert_float_eq(((const sw_time *)sw_ecs_get(it.ecs, SW_SINGLETON, SW_TIME))->step, 0.02f);
    strike(&it);
}
END_TEST

static void assert_at(const staged *it, const char *name, float x, float y)
{
    sw_vec2 position = state_named(it, name).pose.position;
    ck_assert_msg(position.x == x && position.y == y, "%s is at (%g, %g)", name, position.x,
                  position.y);
}

START_TEST(copies_run_along_x_first)
{
    staged it;
    assert_ok(stage(JSON({"bodies": [
        {"name": "a", "position": [1, 1], "repeat": {"count": [3, 2], "spacing": [10, 20], "total": 5, "stagger": 4}},
        {"name": "p", "repeat": {"count": [3, 3], "spacing": [2, 1], "taper": 1}},
        {}]}),
                                 "grid", &it));
    assert_at(&it, "a.2", 21, 1);
    assert_at(&it, "a.4", 15, 21);
    assert_at(&it, "p.3", 1, 1);
    assert_at(&it, "p.5", 2, 2);
    sw_span entities = sw_scene_entities(it.instance);
    ck_assert_uint_eq(entities.count, 5 + 6 + 1);
    ck_assert_str_eq(SW_AT(sw_scene_entity, entities, 11)->name, "bodies[2]");
    ck_assert_uint_eq(SW_AT(sw_scene_entity, entities, 11)->named, 0);
    strike(&it);
}
END_TEST

START_TEST(scatter_follows_the_documented_generator)
{
    staged it;
    assert_ok(
        stage(JSON({"seed": 12345, "bodies": [
        {"name": "a", "type": "dynamic", "velocity": [100, 0], "repeat": {"count": [200, 1]},
         "scatter": {"position": [1, 0], "speed": 2, "angle": 0.5}}]}),
                                 "grid", &it));
    uint32_t state = 12345;
    float fastest = 0;
    sw_span entities = sw_scene_entities(it.instance);
    for (uint32_t i = 0; i < entities.count; i++) {
        sw_body_state body = state_named(&it, SW_AT(sw_scene_entity, entities, i)->name);
        state = state * 1664525U + 1013904223U;
        ck_assert_float_eq(body.pose.position.x, (float)((state >> 8) / 8388608.0 - 1));
        ck_assert(body.pose.position.y == 0 && fabsf(body.angle) <= 0.5f);
        fastest = fmaxf(fastest, hypotf(body.velocity.x - 100, body.velocity.y));
    }
    ck_assert(fastest > 1.9f && fastest <= 2.0001f);
    strike(&it);
}
END_TEST

static sw_joint_def joint_named(const staged *it, const char *name)
{
    sw_entity entity;
    sw_joint_id joint;
    assert_ok(sw_ecs_find(it->ecs, name, &entity));
    assert_ok(sw_physics_joint(it->ecs, entity, &joint));
    return joint_def_of(it->world, joint);
}

static bool is_named(const staged *it, sw_body_id body, const char *name)
{
    return SW_PORTABLE(body) == SW_PORTABLE(body_named(it, name));
}

START_TEST(a_repeated_joint_walks_along_repeated_bodies)
{
    staged it;
    assert_ok(stage(JSON({"bodies": [{"name": "hub"},
            {"name": "link", "type": "dynamic", "position": [0, 30], "repeat": {"count": [3, 1], "spacing": [40, 0]}}],
        "joints": [
            {"name": "chain", "type": "wheel", "a": "link.0", "b": "link.1", "repeat": 2, "axis": [0, 1],
             "limit": [-1, 2], "motor": {"speed": 3, "max": 4}, "spring": {"hertz": 6, "damping": 0.5},
             "breakTorque": 9, "collideConnected": true},
            {"name": "spoke", "type": "distance", "a": "hub", "b": "link", "repeat": 3},
            {"name": "grip", "type": "target", "b": "link.2", "anchorB": [1, 0], "maxForce": 8}]}),
                                                          "grid", &it));
    sw_joint_def def = joint_named(&it, "chain.1");
    ck_assert(is_named(&it, def.body_a, "link.1") && is_named(&it, def.body_b, "link.2"));
    ck_assert_uint_eq(def.flags, SW_JOINT_LIMIT | SW_JOINT_MOTOR | SW_JOINT_SPRING |
                                     SW_JOINT_COLLIDE_CONNECTED);
    ck_assert(def.lower == -1 && def.upper == 2 && def.motor_speed == 3 && def.max_force == 4);
    ck_assert(def.hertz == 6 && def.damping_ratio == 0.5f && def.break_torque == 9 &&
              def.axis.y == 1);
    def = joint_named(&it, "spoke.1");
    ck_assert(is_named(&it, def.body_a, "hub") && def.length == 50);
    def = joint_named(&it, "grip");
    ck_assert(def.target.x == 81 && def.target.y == 30 && def.max_force == 8);
    strike(&it);
}
END_TEST

START_TEST(detail_and_gravity_sources_reach_the_world)
{
    staged it;
    assert_ok(stage(JSON({"gravitySources": [{"position": [1, 2], "radius": 30, "strength": 4}],
        "detail": {"focuses": [{"position": [5, 6], "direction": [1, 0]}], "region": {"min": [0, 0], "max": [7, 8]},
                   "tiers": [{"distance": 90, "cone": 1}, {"bodiesPerCell": 1, "cellsPerBody": 2, "pairsPerBody": 3, "contactsPerBody": 4}]},
        "actions": [{"step": 1, "do": "focus", "position": [9, 9]}]}),
                                                             "grid", &it));
    ck_assert_float_eq(SW_AT(sw_gravity_source, sw_world_gravity_sources(it.world), 0)->strength,
                       4);
    tick(&it, 1);
    sw_detail detail = sw_detail_default();
    assert_ok(sw_world_get_detail(it.world, &detail));
    ck_assert(detail.flags == SW_DETAIL_REGION && detail.region.max.y == 8 &&
              detail.tiers.count == 2);
    ck_assert_float_eq(SW_AT(sw_focus, detail.focuses, 0)->position.x, 9);
    ck_assert_float_eq(SW_AT(sw_tier, detail.tiers, 0)->cone, 1);
    ck_assert_uint_eq(SW_AT(sw_tier, detail.tiers, 1)->pairs_per_body, 3);
    strike(&it);
}
END_TEST

START_TEST(a_tiled_map_is_found_beside_the_scene_and_can_be_edited)
{
    put_file(
        "maps/room.tmx",
        "<map orientation='orthogonal' width='2' height='1' tilewidth='16' tileheight='16'>"
        "<tileset firstgid='1' name='t' tilewidth='16' tileheight='16' tilecount='1' columns='1'/>"
        "<layer name='Ground' width='2' height='1'><data encoding='csv'>1,0</data></layer>"
        "<objectgroup name='o'><object id='1' name='start' x='4' "
        "y='2'><point/></object></objectgroup></map>");
    staged it;
    assert_ok(stage(
        JSON({"tilemaps": [{"name": "m", "file": "./x/../maps\\room.tmx", "solid": ["Ground"],
                                        "position": [100, 0], "scale": [2, 2]}],
        "actions": [{"step": 1, "do": "setCell", "map": "m", "cell": [1, 0], "value": "#"},
                    {"step": 1, "do": "ray", "name": "r", "origin": [200, 16], "direction": [-1, 0]}]}),
                                                   "grid", &it));
    tick(&it, 1);
    const sw_entity_hit *hit = SW_AT(sw_scene_answer, sw_scene_answers(it.instance), 0)->hits.items;
    ck_assert_float_eq_tol(hit->distance, 36, 1e-3f);
    ck_assert_int_eq(hit->cell.column, 1);
    sw_span markers = sw_scene_markers(it.instance, "m");
    ck_assert(markers.count == 1 && SW_AT(sw_marker, markers, 0)->position.x == 108);
    strike(&it);

    sw_scene *scene;
    assert_refused(load_scene(JSON({"tilemaps": [{"file": "maps/room.tmx", "solid": ["ground"]}]}),
                                    NULL, &scene),
                              SW_ERR_NOT_FOUND, "did you mean \"Ground\"?");
}
END_TEST

#define WITH_BALL(...)                                                       \
    "{\"bodies\": [{\"name\": \"ball\", \"type\": \"dynamic\"}, {\"name\": " \
    "\"wall\"}], " #__VA_ARGS__ "}"

static const struct {
    const char *text, *words;
} mistakes[] = {
    {"{\"bodies\": [{},\n{\"shapes\": [{\"circle\": 1},\n{\"circle\": 1,\n\"restitutoin\": 1}]}]}",
     "scene.json:4: bodies[1].shapes[1].restitutoin: unknown key \"restitutoin\"; did you mean "
     "\"restitution\"?"},
    {JSON({"gravity": [0, 1]}), "belongs inside \"physics\""},
     {JSON({"hz": 0}), "hz: is 0"},
      {JSON({"bodies": [3]}), "bodies[0]: is 3; it must be an object"},
       {JSON({"bodies": [{"type": "dynamik"}]}), "did you mean \"dynamic\"?"},
        {JSON({"bodies": [{"pos": [0, 0]}]}), "did you mean \"position\"?"},
         {JSON({"bodies": [{"mass": -1}]}), "mass: is -1"},
          {JSON({"bodies": [{"type": "dynamic", "character": {}}]}),
                 "\"kinematic\" for a character"},
           {JSON({"bodies": [{"shapes": [{}]}]}), "needs one of circle"},
            {JSON({"bodies": [{"shapes": [{"circle": 1, "box": [1, 1]}]}]}),
                   "make them two shapes"},
             {JSON({"bodies": [{"shapes": [{"circle": -1}]}]}), "a radius above 0"},
              {JSON({"bodies": [{"shapes": [{"circle": 1, "layer": 64}]}]}), "from 0 to 63"},
               {JSON({"bodies": [{"shapes": [{"circle": 1, "mask": 3}]}]}), "a list of layers"},
                {JSON({"bodies": [{"name": "a"}], "tilemaps": [{"name": "a", "cellSize": [1, 1], "rows": []}]}),
                                                               "used twice"},
                       {JSON({"bodies": [{"name": "a.1"}, {"name": "a", "repeat": {"count": [2, 1]}}]}),
                                          "a repeated copy"},
                              {JSON({"bodies": [{"repeat": {"count": [3, 4], "taper": 1}}]}),
                                     "last row empty"},
                               {"{\"tilemaps\": [{\"file\": \"maps\\town.tmx\"}]}",
                                "write folders with /"},
                               {"{\"tilemaps\": [{\"file\": \"maps\\city.tmx\"}]}",
                                "write folders with /"},
                               {JSON({"tilemaps": [{}]}), "either \"rows\" or \"file\""},
                                {WITH_BALL("joints": [{"type": "weld", "a": "wall", "b": "bal"}]),
                                                      "did you mean \"ball\"?"},
                                 {WITH_BALL("joints": [{"type": "weld", "a": "wall", "b": "ball", "length": 1}]),
                                                       "a weld joint has no length"},
                                  {JSON({"bodies": [{"name": "a", "repeat": {"count": [2, 1]}}],
           "joints": [{"type": "weld", "a": "a.0", "b": "a.1", "repeat": 2}]}),
                                                     "only 1 copies follow"},
                                         {WITH_BALL("actions": [{"step": 0, "do": "wake", "body": "ball"}]),
                                                                "step: is 0"},
                                          {WITH_BALL("actions": [{"step": 5, "until": 4, "do": "wake", "body": "ball"}]),
                                                                 "until: is 4"},
                                           {WITH_BALL("actions": [{"step": 1, "do": "impluse"}]),
                                                                  "did you mean \"impulse\"?"},
                                            {WITH_BALL("actions": [{"step": 1, "do": "force", "body": "ball"}]),
                                                                   "\"value\" is missing"},
                                             {WITH_BALL("actions": [{"step": 1, "do": "move", "body": "ball", "value": [1, 0]}]),
                                                                    "not a character"},
};

#define WITH_SHAPE(...) "{\"bodies\": [{\"shapes\": [{" #__VA_ARGS__ "}]}]}"

// clang-format off
static const struct {
    const char *text, *words;
} feature_mistakes[] = {
    {WITH_SHAPE("circle": 1, "round": 1), "round: a circle cannot be rounded"},
    {WITH_SHAPE("box": [1, 1], "round": -1), "round: is -1"},
    {WITH_SHAPE("circle": 1, "group": 2147483648), "group: is 2147483648"},
    {WITH_SHAPE("circle": 1, "frictionCombine": "multipy"), "did you mean \"multiply\"?"},
    {WITH_SHAPE("circle": 1, "vetoAbove": true), "vetoAbove: is true"},
    {JSON({"zones": [{"drag": 1}]}), "zones[0]: the key \"shape\" is missing"},
    {JSON({"zones": [{"shape": {"circle": 1}, "drag": -1}]}), "drag: is -1"},
    {JSON({"bodies": [{"shapes": [{"circle": 1}], "zone": {}}]}), "give a shape \"trigger\""},
    {WITH_BALL("zones": [{"name": "ball", "shape": {"circle": 1}}]), "used twice"},
    {WITH_BALL("joints": [{"type": "distance", "a": "wall", "b": "ball", "spring": {"target": 1}}]),
     "a distance joint's spring has no target"},
    {WITH_BALL("joints": [{"type": "wheel", "a": "wall", "b": "ball", "motor": {"velocity": [1, 0]}}]),
     "a wheel joint's motor has no velocity"},
    {WITH_BALL("joints": [{"type": "wheel", "a": "wall", "b": "ball", "name": "j", "motor": {}}],
               "actions": [{"step": 1, "do": "motor", "joint": "j", "maxTorque": 1}]),
     "only a motor joint"},
    {WITH_BALL("joints": [{"type": "weld", "a": "wall", "b": "ball", "name": "j"}],
               "actions": [{"step": 1, "do": "springTarget", "joint": "j", "value": 1}]),
     "has no spring with a target"},
    {JSON({"actions": [{"step": 1, "do": "explode", "position": [0, 0], "radius": 1}]}),
     "\"impulse\" is missing"},
    {JSON({"actions": [{"step": 1, "do": "explode", "position": [0, 0], "radius": 1, "impulse": 1,
                        "shields": 4}]}), "a list of layers"},
};
// clang-format on

START_TEST(mistakes_in_shapes_zones_and_joints_are_named)
{
    sw_scene *scene;
    assert_refused(load_scene(feature_mistakes[_i].text, NULL, &scene), SW_ERR_FORMAT,
                   feature_mistakes[_i].words);
}
END_TEST

START_TEST(mistakes_are_named_with_their_cure)
{
    sw_scene *scene;
    assert_refused(load_scene(mistakes[_i].text, NULL, &scene), SW_ERR_FORMAT, mistakes[_i].words);
    ck_assert_ptr_null(scene);
}
END_TEST

START_TEST(a_huge_repeat_is_refused_before_it_is_allocated)
{
    test_heap heap;
    sw_load_def def = WITH(in_memory(), .allocator = counted_by(&heap));
    sw_scene *scene;
    put_file("scene.json", JSON({"bodies": [{"repeat": {"count": [65536, 65536]}}]}));
    assert_refused(sw_scene_load("scene.json", NULL, &def, &scene), SW_ERR_LIMIT,
                   "4294967296 bodies");
    ck_assert(heap.calls < 10 && heap.bytes == 0);
}
END_TEST

START_TEST(a_refused_spawn_names_the_entry_and_leaves_nothing)
{
    staged it;
    assert_refused(stage(JSON({"bodies": [{"shapes": [{"circle": 5}]},
                                          {"shapes": [{"polygon": [[0, 0], [9, 9], [9, 0], [0, 9]]}]}]}),
                                     "grid", &it),
                                          SW_ERR_INVALID, "scene.json:1: bodies[1]:");
    sw_body_id body;
    uint32_t count;
    assert_ok(sw_physics_import(it.ecs));
    assert_ok(sw_world_list_bodies(it.world, SW_BUFFER(&body, 1), &count));
    ck_assert(count == 0 && sw_ecs_count(it.ecs, &(sw_match){.all = {SW_TRANSFORM}}) == 0);
    tick(&it, 1);
    strike(&it);
}
END_TEST

START_TEST(what_only_the_world_refuses_has_a_line)
{
    static const char *const texts[][2] = {
        {"{\"bodies\": [ // ,\r\n{\"name\": \"],{\", \"scale\": [1, 1]},\n\n{},\n"
         "{\"shapes\": [{\"plane\": [0, 0]}]},\n]}",
         "scene.json:5: bodies[2]:"},
        {"{\"bodies\": [{\"name\": \"a\"}],\n\"joints\":\n[{\"type\": \"weld\", \"a\": \"a\", "
         "\"b\": \"a\"}]}",
         "scene.json:3: joints[0]:"},
        {"{\n\"gravitySources\": [{\"radius\": 1e30, \"strength\": 1}]}",
         "scene.json:2: gravitySources:"},
    };
    for (int i = 0; i < COUNT_OF(texts); i++) {
        staged it;
        assert_refused(stage(texts[i][0], "grid", &it), SW_ERR_INVALID, texts[i][1]);
        strike(&it);
    }
}
END_TEST

START_TEST(a_value_that_is_replaced_or_unused_may_be_out_of_range)
{
    sw_config *base;
    sw_scene *scene;
    assert_ok(load_config("{\"timeToSleep\": 0}", &base));
    assert_ok(load_scene("{\"physics\": {\"timeToSleep\": 1}}", base, &scene));
    sw_scene_destroy(scene);
    sw_config_destroy(base);

    staged it;
    assert_ok(stage("{\"bodies\": [{\"angularVelocity\": 2e6}]}", "grid", &it));
    tick(&it, 1);
    strike(&it);
}
END_TEST

void add_scene_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "scenes");
    tcase_add_test(tests, body_and_shape_keys_reach_the_world);
    tcase_add_test(tests, copies_run_along_x_first);
    tcase_add_test(tests, scatter_follows_the_documented_generator);
    tcase_add_test(tests, a_repeated_joint_walks_along_repeated_bodies);
    tcase_add_test(tests, detail_and_gravity_sources_reach_the_world);
    tcase_add_test(tests, a_tiled_map_is_found_beside_the_scene_and_can_be_edited);
    tcase_add_loop_test(tests, mistakes_in_shapes_zones_and_joints_are_named, 0,
                        COUNT_OF(feature_mistakes));
    tcase_add_loop_test(tests, mistakes_are_named_with_their_cure, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_huge_repeat_is_refused_before_it_is_allocated);
    tcase_add_test(tests, a_value_that_is_replaced_or_unused_may_be_out_of_range);
    tcase_add_test(tests, what_only_the_world_refuses_has_a_line);
    tcase_add_test(tests, a_refused_spawn_names_the_entry_and_leaves_nothing);
}
