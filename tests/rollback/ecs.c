// The random games through the ECS. Its snapshots are taken between ticks, so the game writes some
// components there, and others in systems before and after the step.
#include "rollback.h"

#include <stdio.h>

enum {
    TICKS = 150,
    MOST_HITS = 16,
    // The streams of dice.
    TICK_STREAM = 10,
    INTERRUPTION_STREAM,
    EARLY_STREAM,
    LATE_STREAM,
    EDIT_STREAM
};

// ---- Edits. The values are all such as the world accepts, so that no tick fails. ----

static sw_entity pick_with(const sw_ecs *ecs, dice *it, sw_component component)
{
    const sw_match match = {.all = {component}, .flags = SW_MATCH_DISABLED};
    sw_entity entity = {0};
    uint32_t count = sw_ecs_count(ecs, &match);
    for (uint32_t left = count ? 1 + roll(it, count) : 0; left > 0; left--) {
        sw_ecs_next(ecs, &match, &entity);
    }
    return entity;
}

static sw_collider roll_collider(dice *it)
{
    sw_shape_def def = roll_shape(it, SW_BODY_DYNAMIC);
    return (sw_collider){def.geometry,
                         def.user_data,
                         def.filter,
                         def.material,
                         def.one_way_up,
                         def.trigger_interval,
                         def.flags,
                         def.group,
                         def.rolling_resistance,
                         def.friction_combine,
                         def.restitution_combine};
}

static sw_rigid_body roll_rigid_body(dice *it)
{
    sw_body_def def = roll_body(it);
    uint32_t flags = def.flags & ~(uint32_t)(SW_BODY_DISABLED | SW_BODY_OWN_GRAVITY);
    return (sw_rigid_body){def.type,           flags,
                           def.mass,           def.gravity_scale,
                           def.linear_damping, def.angular_damping,
                           def.center,         def.inertia,
                           def.sleep_speed,    def.constant_force,
                           def.constant_torque};
}

static sw_character_controller roll_controller(dice *it)
{
    sw_character_def def = roll_character(it);
    return (sw_character_controller){
        def.flags,       def.up,           def.slope_limit,   def.step_offset, def.skin_width,
        def.ground_snap, def.corner_nudge, def.push_strength, def.mass,        def.ceiling_nudge};
}

static sw_entity spawn_somewhere(sw_ecs *ecs, dice *it)
{
    sw_entity entity;
    sw_vec2 place = roll_place(it);
    sw_transform transform = sw_transform_at(place.x, place.y);
    must(sw_ecs_spawn(ecs, &entity));
    must(SW_SET(ecs, entity, SW_TRANSFORM, transform));
    return entity;
}

static sw_result spawn_body(sw_ecs *ecs, dice *it)
{
    static const sw_component extras[] = {SW_INTERPOLATION, SW_CONTACTS, SW_ACTIVATOR};
    sw_entity entity = spawn_somewhere(ecs, it);
    for (size_t i = 0; i < sizeof extras / sizeof *extras; i++) {
        if (one_in(it, 2)) {
            must(sw_ecs_set(ecs, entity, extras[i], NULL, 0));
        }
    }
    sw_rigid_body body = roll_rigid_body(it);
    sw_character_controller controller = roll_controller(it);
    sw_collider collider = roll_collider(it);
    must(SW_SET(ecs, entity, SW_COLLIDER, collider));
    return one_in(it, 4) ? SW_SET(ecs, entity, SW_CHARACTER, controller)
                         : SW_SET(ecs, entity, SW_RIGID_BODY, body);
}

static sw_result spawn_area(sw_ecs *ecs, dice *it)
{
    const sw_vec2 triangle[] = {in_units(it, -3, -1), in_units(it, 3, -1), in_units(it, 0, 2)};
    sw_trigger_area area = sw_trigger_area_default(triangle, 3);
    return SW_SET(ecs, spawn_somewhere(ecs, it), SW_TRIGGER_AREA, area);
}

static sw_result spawn_map(sw_ecs *ecs, dice *it)
{
    sw_entity entity = spawn_somewhere(ecs, it);
    sw_tilemap map = sw_tilemap_default(in_units(it, 0.5f, 0.5f));
    sw_body_id body;
    must(SW_SET(ecs, entity, SW_TILEMAP, map));
    must(sw_physics_body(ecs, entity, &body));
    return sw_tilemap_add_kind(sw_physics_world(ecs), body, NULL, NULL);
}

static sw_result despawn_or_disable(sw_ecs *ecs, dice *it)
{
    sw_entity entity = pick_with(ecs, it, SW_TRANSFORM);
    switch (roll(it, 4)) {
    case 0:
        return sw_ecs_despawn(ecs, entity);
    case 1:
        return sw_ecs_defer_despawn(ecs, entity);
    default:
        return sw_ecs_set_enabled(ecs, entity, !sw_ecs_enabled(ecs, entity));
    }
}

static sw_result write_transform(sw_ecs *ecs, dice *it)
{
    sw_entity entity = pick_with(ecs, it, SW_TRANSFORM);
    sw_transform *transform = sw_ecs_edit(ecs, entity, SW_TRANSFORM);
    if (!transform || one_in(it, 4)) {
        return sw_physics_teleport(ecs, entity, roll_place(it), 0);
    }
    if (one_in(it, 3) && !sw_ecs_has(ecs, entity, SW_TILEMAP)) {
        transform->scale.x = -transform->scale.x;
    } else {
        transform->position = roll_place(it);
        transform->angle = roll_between(it, -7, 7);
    }
    return SW_OK;
}

static sw_result write_motion(sw_ecs *ecs, dice *it)
{
    sw_entity entity = pick_with(ecs, it, SW_RIGID_BODY);
    sw_vec2 vector = roll_vector(it, 8);
    switch (roll(it, 4)) {
    case 0:
        return SW_SET(ecs, entity, SW_VELOCITY, ((sw_velocity){vector, 1}));
    case 1:
        return SW_SET(ecs, entity, SW_APPLY_FORCE, ((sw_apply_force){vector, .impulse = vector}));
    case 2:
        return SW_SET(ecs, entity, SW_GRAVITY_OVERRIDE, vector);
    default:
        return sw_physics_apply_impulse(ecs, entity, vector, NULL);
    }
}

static sw_result write_definition(sw_ecs *ecs, dice *it)
{
    sw_entity entity = pick_with(ecs, it, SW_COLLIDER);
    sw_rigid_body body = roll_rigid_body(it);
    sw_character_controller controller = roll_controller(it);
    sw_collider collider = roll_collider(it);
    switch (roll(it, 4)) {
    case 0:
        return sw_ecs_has(ecs, entity, SW_RIGID_BODY)
                   ? SW_SET(ecs, entity, SW_RIGID_BODY, body)
                   : SW_SET(ecs, entity, SW_CHARACTER, controller);
    case 1:
        return SW_SET(ecs, entity, SW_COLLIDER, collider);
    case 2:
        return sw_ecs_defer_append(ecs, entity, SW_COLLIDER, &collider, sizeof collider);
    default:
        return SW_SET(ecs, entity, SW_MATERIAL, collider.material);
    }
}

static sw_result remove_component(sw_ecs *ecs, dice *it)
{
    static const sw_component components[] = {SW_MATERIAL, SW_GRAVITY_OVERRIDE, SW_JOINT,
                                              SW_FOCUS,    SW_CHARACTER,        SW_ACTIVATOR,
                                              SW_TILEMAP};
    sw_component component = components[roll(it, sizeof components / sizeof *components)];
    return sw_ecs_remove(ecs, pick_with(ecs, it, component), component);
}

static sw_result write_joint(sw_ecs *ecs, dice *it)
{
    sw_entity a = pick_with(ecs, it, SW_COLLIDER), b = pick_with(ecs, it, SW_COLLIDER);
    sw_joint_def def = roll_joint(it);
    sw_joint joint = WITH(sw_joint_default(def.type, a, b), .flags = def.flags,
                          .anchor_a = def.anchor_a, .target = def.target, .lower = def.lower,
                          .upper = def.upper, .motor_speed = def.motor_speed,
                          .max_force = def.max_force, .break_force = def.break_force);
    return a.bits == b.bits ? SW_OK : SW_SET(ecs, a, SW_JOINT, joint);
}

static sw_result move_focus(sw_ecs *ecs, dice *it)
{
    sw_ecs_remove(ecs, pick_with(ecs, it, SW_FOCUS), SW_FOCUS);
    return sw_ecs_set(ecs, pick_with(ecs, it, SW_TRANSFORM), SW_FOCUS, NULL, 0);
}

static sw_result edit_its_rules(sw_ecs *ecs, dice *it)
{
    return edit_rules(sw_physics_world(ecs), it);
}

// What it finds is kept in a name, and so gets into the checksum.
static sw_result look_around(sw_ecs *ecs, dice *it)
{
    sw_entity_hit hits[MOST_HITS];
    uint32_t count;
    sw_vec2 from = roll_place(it);
    sw_ray ray = sw_ray_make(from, roll_vector(it, 1), 20 * it->game.meter);
    must(sw_physics_query_ray_all(ecs, ray, NULL, SW_BUFFER(hits, MOST_HITS), &count));
    uint64_t hash = 1;
    for (uint32_t i = 0; i < count && i < MOST_HITS; i++) {
        hash = FOLD(FOLD(hash, hits[i].entity), hits[i].point);
    }
    char name[20];
    (void)snprintf(name, sizeof name, "%llx", (unsigned long long)hash);
    return sw_ecs_set_name(ecs, pick_with(ecs, it, SW_TRANSFORM), name);
}

static sw_result edit_ecs(sw_ecs *ecs, dice *it)
{
    static sw_result (*const edits[])(sw_ecs *, dice *) = {
        spawn_body,       spawn_body,       despawn_or_disable, despawn_or_disable,
        write_transform,  write_transform,  write_motion,       write_motion,
        write_definition, write_definition, write_joint,        move_focus,
        remove_component, edit_its_rules,   edit_its_rules,     look_around};
    if (one_in(it, 30)) {
        return one_in(it, 2) ? spawn_area(ecs, it) : spawn_map(ecs, it);
    }
    return edits[roll(it, sizeof edits / sizeof *edits)](ecs, it);
}

// ---- Systems ----

static uint32_t tick_of(const sw_ecs *ecs)
{
    return (uint32_t)((const sw_time *)sw_ecs_get(ecs, SW_SINGLETON, SW_TIME))->tick;
}

static void edit_sometimes(sw_ecs *ecs, game game, uint32_t stream)
{
    dice it = dice_for(game, tick_of(ecs), stream);
    for (uint32_t left = roll_edit_count(&it, tick_of(ecs)) / 2; left > 0; left--) {
        edit_ecs(ecs, &it);
    }
}

static sw_result before_physics(void *context, sw_ecs *ecs)
{
    const game *rules = context;
    const sw_match walkers = {.all = {SW_CHARACTER}};
    edit_sometimes(ecs, *rules, EARLY_STREAM);
    for (sw_entity entity = {0}; sw_ecs_next(ecs, &walkers, &entity);) {
        dice whim = dice_for(*rules, tick_of(ecs) / 16, 1000 + (uint8_t)entity.bits);
        if (one_in(&whim, 2)) {
            must(sw_physics_move(ecs, entity, roll_stride(&whim), NULL, 0));
        }
    }
    return SW_OK;
}

static sw_result after_physics(void *context, sw_ecs *ecs)
{
    edit_sometimes(ecs, *(const game *)context, LATE_STREAM);
    return SW_OK;
}

static sw_ecs *make_empty_ecs(game *game)
{
    sw_ecs *ecs;
    sw_settings settings = settings_for(*game);
    sw_world_def def = WITH(sw_world_def_default(), .settings = &settings);
    const sw_system_def systems[] = {
        sw_system_def_default("before", SW_PHASE_BEFORE_UPDATE, before_physics, game),
        sw_system_def_default("after", SW_PHASE_UPDATE, after_physics, game)};
    must(sw_ecs_create(NULL, &ecs));
    must(sw_physics_install(ecs, &def));
    must(sw_ecs_add_system(ecs, &systems[0]));
    must(sw_ecs_add_system(ecs, &systems[1]));
    return ecs;
}

static sw_ecs *start_game(game *game)
{
    sw_ecs *ecs = make_empty_ecs(game);
    dice it = dice_for(*game, 0, 2);
    build_scenery(sw_physics_world(ecs), *game);
    must(spawn_area(ecs, &it));
    for (uint32_t left = 6 + roll(&it, 16); left > 0; left--) {
        must(spawn_body(ecs, &it));
    }
    must(sw_ecs_initialize(ecs));
    return ecs;
}

// ---- Two runs, side by side ----

typedef struct run {
    game game;
    sw_ecs *plain, *other;
    sw_ecs *spare; ///< It takes turns with `other`.
} run;

static void roll_back(run *it, dice *rolls)
{
    static char bytes[1 << 22];
    size_t size;
    must(sw_ecs_snapshot(it->other, bytes, sizeof bytes, &size));
    for (uint32_t left = one_in(rolls, 8) ? 1 + roll(rolls, 8) : 0; left > 0; left--) {
        if (one_in(rolls, 3)) {
            must(sw_ecs_tick(it->other));
        } else {
            edit_ecs(it->other, rolls);
        }
    }
    if (one_in(rolls, 4)) {
        sw_ecs *left = it->other;
        it->other = it->spare;
        it->spare = left;
    }
    if (one_in(rolls, 32)) {
        sw_ecs_destroy(it->other);
        it->other = make_empty_ecs(&it->game);
    }
    must(sw_ecs_restore(it->other, bytes, size));
}

// The checksum is of the components as bytes, events and contacts included.
static const char *ecs_difference(sw_ecs *a, sw_ecs *b)
{
    const char *difference = state_difference(sw_physics_world(a), sw_physics_world(b));
    difference =
        difference ? difference : report_difference(sw_physics_world(a), sw_physics_world(b));
    uint64_t checksums[2];
    must(sw_ecs_checksum(a, &checksums[0]));
    must(sw_ecs_checksum(b, &checksums[1]));
    return difference || checksums[0] == checksums[1] ? difference : "components";
}

static sw_result tick_by(sw_ecs *ecs, float dt)
{
    ((sw_time *)sw_ecs_edit(ecs, SW_SINGLETON, SW_TIME))->step = dt;
    return sw_ecs_tick(ecs);
}

static void play_tick(run *it, uint32_t tick)
{
    dice plan = dice_for(it->game, tick, TICK_STREAM);
    dice rolls = dice_for(it->game, tick, INTERRUPTION_STREAM);
    for (uint32_t left = roll_edit_count(&plan, tick); left > 0; left--) {
        if (one_in(&rolls, 4)) {
            roll_back(it, &rolls);
        }
        dice first = dice_for(it->game, tick, EDIT_STREAM + left), second = first;
        bool same = edit_ecs(it->plain, &first) == edit_ecs(it->other, &second);
        assert_no_difference(same ? NULL : "results", it->game, tick, "in a call");
    }
    roll_back(it, &rolls);
    float dt = roll_dt(&plan);
    must(tick_by(it->plain, dt));
    must(tick_by(it->other, dt));
    // The next snapshot is then taken while transforms are interpolated.
    if (one_in(&rolls, 4)) {
        must(sw_ecs_frame(it->other, 0));
    }
    assert_no_difference(ecs_difference(it->plain, it->other), it->game, tick, "after the tick");
}

START_TEST(restoring_an_ecs_before_every_tick_changes_nothing)
{
    run it = {.game = game_of((uint32_t)_i)};
    it.plain = start_game(&it.game);
    it.other = start_game(&it.game);
    it.spare = make_empty_ecs(&it.game);
    for (uint32_t tick = 1; tick <= TICKS; tick++) {
        play_tick(&it, tick);
    }
    sw_ecs_destroy(it.plain);
    sw_ecs_destroy(it.other);
    sw_ecs_destroy(it.spare);
}
END_TEST

void add_ecs_games(TCase *tcase, int first_seed, int end_seed)
{
    tcase_add_loop_test(tcase, restoring_an_ecs_before_every_tick_changes_nothing, first_seed,
                        end_seed);
}
