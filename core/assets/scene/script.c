// The system that steers a scene's bodies and runs its actions.
#include "assets/scene/scene.h"
#include "geometry/vec.h"

static sw_result set_gravity(sw_world *world, sw_vec2 gravity)
{
    sw_settings settings = sw_settings_default(1);
    SWI_TRY(sw_world_get_settings(world, &settings));
    settings.gravity = gravity;
    return sw_world_set_settings(world, &settings);
}

static sw_result set_focus(sw_world *world, const swi_action *action)
{
    sw_focus focus = {action->vector, action->direction};
    sw_detail detail = sw_detail_default();
    SWI_TRY(sw_world_get_detail(world, &detail));
    detail.focuses = SW_SPAN(&focus, 1);
    return sw_world_set_detail(world, &detail);
}

static void change_filter(const swi_action *action, sw_filter *filter)
{
    filter->layers = action->has_layers ? action->filter.layers : filter->layers;
    filter->mask = action->has_mask ? action->filter.mask : filter->mask;
}

/// A map's shapes have no collider components, so their filters are set through the world.
static sw_result refilter_map(sw_scene_instance *instance, const swi_action *action,
                              sw_body_id body)
{
    sw_world *world = sw_physics_world(instance->ecs);
    uint32_t count = 0;
    SWI_TRY(sw_body_list_shapes(world, body, sw_buffer_make(NULL, 0, sizeof(sw_shape_id)), &count));
    swi_arena scratch = {.heap = instance->arena.heap};
    sw_shape_id *shapes = swi_arena_allocate(&scratch, count, sizeof *shapes);
    sw_result result =
        shapes ? sw_body_list_shapes(world, body, SW_BUFFER(shapes, count), &count) : SW_ERR_MEMORY;
    for (uint32_t i = 0; result == SW_OK && i < count; i++) {
        sw_shape_def def = sw_shape_def_default(sw_circle(1));
        result = sw_shape_get(world, shapes[i], &def);
        if (result == SW_OK) {
            change_filter(action, &def.filter);
            result = sw_shape_set(world, shapes[i], &def);
        }
    }
    swi_arena_free(&scratch);
    return result;
}

static sw_result set_ignored(sw_scene_instance *instance, const swi_action *action, sw_body_id body)
{
    uint32_t mode = action->verb == SWI_DO_RESTORE ? SW_IGNORE_NEVER : action->mode;
    uint32_t count;
    const sw_scene_entity *others = swi_scene_resolve(instance, action->other, &count);
    for (uint32_t i = 0; i < count; i++) {
        sw_body_id other;
        if (others[i].kind == SW_SCENE_AREA || !sw_ecs_exists(instance->ecs, others[i].entity)) {
            continue;
        }
        SWI_TRY(sw_physics_body(instance->ecs, others[i].entity, &other));
        // When copies are told to ignore one another, each skips itself.
        if (other.bits != body.bits || count == 1) {
            SWI_TRY(sw_body_set_ignored(sw_physics_world(instance->ecs), body, other, mode));
        }
    }
    return SW_OK;
}

/// The pose that a teleport or a moveTo asks for: what it leaves out stays as it is.
static sw_transform pose_wanted(const sw_ecs *ecs, const swi_action *action, sw_entity entity)
{
    const sw_transform *now = sw_ecs_get(ecs, entity, SW_TRANSFORM);
    sw_transform pose = now ? *now : sw_transform_at(0, 0);
    pose.position = action->has_vector ? action->vector : pose.position;
    pose.angle = action->has_number ? action->number : pose.angle;
    return pose;
}

/// A Tiled map's bodies and areas move as one, about the map's origin.
static sw_result teleport(sw_scene_instance *instance, const swi_action *action,
                          const sw_scene_entity *target)
{
    const swi_spawned *spawned = &instance->spawned[action->target.entry];
    const sw_transform *now = sw_ecs_get(instance->ecs, target->entity, SW_TRANSFORM);
    sw_transform pose = pose_wanted(instance->ecs, action, target->entity);
    if (spawned->offsets && now) {
        sw_vec2 offset = spawned->offsets[target - &instance->entities.items[spawned->first]];
        sw_vec2 origin =
            action->has_vector
                ? action->vector
                : swg_sub(now->position, swg_rotate(sw_rot_from_angle(now->angle), offset));
        pose.position = swg_add(origin, swg_rotate(sw_rot_from_angle(pose.angle), offset));
    }
    if (target->kind == SW_SCENE_AREA) {
        return SW_SET(instance->ecs, target->entity, SW_TRANSFORM, pose);
    }
    return sw_physics_teleport(instance->ecs, target->entity, pose.position, pose.angle);
}

/// The actions that have no ECS component, and so call the world directly.
static sw_result act_on_body(sw_scene_instance *instance, const swi_action *action,
                             sw_entity entity)
{
    sw_world *world = sw_physics_world(instance->ecs);
    const sw_vec2 *point = action->has_point ? &action->point : NULL;
    sw_body_id body;
    SWI_TRY(sw_physics_body(instance->ecs, entity, &body));
    switch (action->verb) {
    case SWI_DO_MOVE_TO: {
        sw_transform pose = pose_wanted(instance->ecs, action, entity);
        return sw_body_move_to(world, body, pose.position, pose.angle);
    }
    case SWI_DO_FORCE:
        return sw_body_apply_force(world, body, action->vector, point);
    case SWI_DO_ACCELERATION:
        return sw_body_apply_acceleration(world, body, action->vector, point);
    case SWI_DO_TORQUE:
        return sw_body_apply_torque(world, body, action->number);
    case SWI_DO_ANGULAR_IMPULSE:
        return sw_body_apply_angular_impulse(world, body, action->number);
    case SWI_DO_WAKE:
        return sw_body_wake(world, body);
    case SWI_DO_DROP_THROUGH:
        return sw_body_drop_through(world, body);
    case SWI_DO_FILTER:
        return refilter_map(instance, action, body);
    case SWI_DO_SET_CELL: {
        uint32_t solid = instance->spawned[action->target.entry].solid_kind;
        uint32_t kind = action->mode ? solid + action->mode - SW_TEXT_MAP_SOLID : 0;
        return sw_tilemap_set_cell(world, body, action->cell, (uint16_t)kind);
    }
    default:
        return set_ignored(instance, action, body);
    }
}

/// `velocity` is NULL for a static body.
static void change_velocity(sw_velocity *velocity, const swi_action *action)
{
    if (velocity) {
        velocity->linear = action->has_vector ? action->vector : velocity->linear;
        velocity->angular = action->has_number ? action->number : velocity->angular;
    }
}

/// `joint` is NULL once it has broken.
static void change_joint(sw_joint *joint, const swi_action *action)
{
    if (!joint) {
        return;
    }
    if (action->verb == SWI_DO_TARGET) {
        joint->target = action->vector;
    } else if (action->verb == SWI_DO_SPRING_TARGET) {
        joint->spring_target = action->number;
    } else {
        joint->motor_velocity = action->has_vector ? action->vector : joint->motor_velocity;
        joint->max_torque = action->has_max_torque ? action->max_torque : joint->max_torque;
        joint->motor_speed = action->has_number ? action->number : joint->motor_speed;
        joint->max_force = action->has_max_force ? action->max_force : joint->max_force;
    }
}

static bool moves_character(swi_verb verb)
{
    return verb == SWI_DO_MOVE || verb == SWI_DO_MOVE_TO || verb == SWI_DO_VELOCITY ||
           verb == SWI_DO_ANGULAR_VELOCITY;
}

/// A character has no velocity or kinematic target, so each of those becomes a move for this step.
static sw_result move_character(sw_scene_instance *instance, const swi_action *action,
                                sw_entity entity)
{
    const sw_transform *now = sw_ecs_get(instance->ecs, entity, SW_TRANSFORM);
    if (!action->has_vector || !now || !sw_ecs_enabled(instance->ecs, entity)) {
        return SW_OK;
    }
    sw_vec2 by = action->vector;
    if (action->verb == SWI_DO_MOVE_TO) {
        by = swg_sub(by, now->position);
    } else if (action->verb == SWI_DO_VELOCITY) {
        by = swg_scale(by, instance->scene->info.step);
    }
    return sw_physics_move(instance->ecs, entity, by, NULL, 0);
}

/// An area has no body, so it follows its map only in these.
static bool applies_to_area(swi_verb verb)
{
    return verb == SWI_DO_DESTROY || verb == SWI_DO_DISABLE || verb == SWI_DO_ENABLE ||
           verb == SWI_DO_TELEPORT || verb == SWI_DO_MOVE_TO;
}

static sw_result act_on(sw_scene_instance *instance, const swi_action *action,
                        const sw_scene_entity *target)
{
    sw_ecs *ecs = instance->ecs;
    sw_entity entity = target->entity;
    if (moves_character(action->verb) && sw_ecs_get(ecs, entity, SW_CHARACTER)) {
        return move_character(instance, action, entity);
    }
    switch (action->verb) {
    case SWI_DO_DESTROY:
        return sw_ecs_despawn(ecs, entity);
    case SWI_DO_DISABLE:
    case SWI_DO_ENABLE:
        return sw_ecs_set_enabled(ecs, entity, action->verb == SWI_DO_ENABLE);
    case SWI_DO_TELEPORT:
        return teleport(instance, action, target);
    case SWI_DO_MOVE_TO: {
        // Only a kinematic body can be driven to a pose; any other is teleported.
        const sw_rigid_body *rigid = sw_ecs_get(ecs, entity, SW_RIGID_BODY);
        return rigid && rigid->type == SW_BODY_KINEMATIC ? act_on_body(instance, action, entity)
                                                         : teleport(instance, action, target);
    }
    case SWI_DO_VELOCITY:
    case SWI_DO_ANGULAR_VELOCITY:
        change_velocity(sw_ecs_edit(ecs, entity, SW_VELOCITY), action);
        return sw_physics_import(ecs);
    case SWI_DO_IMPULSE:
        return sw_physics_apply_impulse(ecs, entity, action->vector,
                                        action->has_point ? &action->point : NULL);
    case SWI_DO_SLEEP:
        return sw_physics_sleep(ecs, entity);
    case SWI_DO_MOTOR:
    case SWI_DO_SPRING_TARGET:
    case SWI_DO_TARGET:
        change_joint(sw_ecs_edit(ecs, entity, SW_JOINT), action);
        return sw_physics_import(ecs);
    case SWI_DO_FILTER:
        if (target->kind == SW_SCENE_TILEMAP) {
            return act_on_body(instance, action, entity);
        }
        for (uint32_t i = 0; i < sw_ecs_get_list(ecs, entity, SW_COLLIDER).count; i++) {
            sw_collider *collider = sw_ecs_edit_at(ecs, entity, SW_COLLIDER, i);
            change_filter(action, &collider->filter);
        }
        return SW_OK;
    default:
        return act_on_body(instance, action, entity);
    }
}

static sw_result act_on_world(sw_scene_instance *instance, const swi_action *action, uint32_t step)
{
    switch (action->verb) {
    case SWI_DO_GRAVITY:
        return set_gravity(sw_physics_world(instance->ecs), action->vector);
    case SWI_DO_FOCUS:
        return set_focus(sw_physics_world(instance->ecs), action);
    case SWI_DO_SHIFT_ORIGIN:
        return sw_physics_shift_origin(instance->ecs, action->vector);
    case SWI_DO_EXPLODE:
        return swi_script_explode(instance, action, step);
    default:
        return swi_script_query(instance, action, step);
    }
}

static sw_result act(sw_scene_instance *instance, const swi_action *action, uint32_t step)
{
    if (action->target.entry == SWI_NONE) {
        return act_on_world(instance, action, step);
    }
    uint32_t count;
    const sw_scene_entity *targets = swi_scene_resolve(instance, action->target, &count);
    // A Tiled map's cells are on the first of its entities.
    count = action->verb == SWI_DO_SET_CELL && count > 1 ? 1 : count;
    for (uint32_t i = 0; i < count; i++) {
        bool applies = targets[i].kind != SW_SCENE_AREA || applies_to_area(action->verb);
        if (applies && sw_ecs_exists(instance->ecs, targets[i].entity)) {
            SWI_TRY(act_on(instance, action, &targets[i]));
        }
    }
    return SW_OK;
}

/// Where the script's shifts before this step have put the origin. It is summed afresh, since the
/// instance may keep nothing that a rollback would have to undo.
static sw_vec2 origin_before(const sw_scene *scene, uint64_t step)
{
    double x = 0, y = 0;
    for (uint32_t i = 0; scene->has_shifts && i < scene->action_count; i++) {
        const swi_action *action = &scene->actions[i];
        if (action->verb == SWI_DO_SHIFT_ORIGIN && action->step < step) {
            uint64_t last = action->until < step ? action->until : step - 1;
            uint64_t times = (last - action->step) / action->every + 1;
            x += (double)times * action->vector.x;
            y += (double)times * action->vector.y;
        }
    }
    return sw_v2((float)x, (float)y);
}

/// Sends each copy straight at its goal, slowing in proportion to the distance once it is near.
static void steer(sw_scene_instance *instance, uint32_t index, sw_vec2 origin)
{
    const swi_scene_body *body = &instance->scene->bodies[index];
    const swi_spawned *spawned = &instance->spawned[index];
    for (uint32_t i = 0; i < spawned->count; i++) {
        sw_entity entity = instance->entities.items[spawned->first + i].entity;
        const sw_transform *transform = sw_ecs_get(instance->ecs, entity, SW_TRANSFORM);
        sw_velocity *velocity = transform ? sw_ecs_edit(instance->ecs, entity, SW_VELOCITY) : NULL;
        if (velocity) {
            sw_vec2 to_goal =
                swg_sub(swg_sub(body->placements[i].goal, origin), transform->position);
            float rate = body->steer_speed / swg_max(swg_length(to_goal), body->steer_slow_within);
            velocity->linear = swg_scale(to_goal, rate);
        }
    }
}

/// The first of the actions that run once whose step is at least `step`.
static const swi_action *first_action_from(const sw_scene *scene, uint64_t step)
{
    uint32_t low = 0;
    for (uint32_t high = scene->once_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (scene->actions[middle].step < step) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &scene->actions[low];
}

sw_result swi_script_run(void *context, sw_ecs *ecs)
{
    sw_scene_instance *instance = context;
    const sw_scene *scene = instance->scene;
    const sw_time *time = sw_ecs_get(ecs, SW_SINGLETON, SW_TIME);
    uint64_t step = time->tick - instance->ticks_before;
    sw_vec2 origin = origin_before(scene, step);
    for (uint32_t i = 0; i < scene->body_count; i++) {
        if (scene->bodies[i].steers) {
            steer(instance, i, origin);
        }
    }

    // Merges this step's single actions with the repeating ones, back into file order.
    const swi_action *once = first_action_from(scene, step);
    const swi_action *once_end = first_action_from(scene, step + 1);
    const swi_action *repeating = scene->actions + scene->once_count;
    const swi_action *repeating_end = scene->actions + scene->action_count;
    while (once < once_end || repeating < repeating_end) {
        bool takes_once =
            repeating == repeating_end || (once < once_end && once->position < repeating->position);
        const swi_action *action = takes_once ? once++ : repeating++;
        if (step < action->step || step > action->until || (step - action->step) % action->every) {
            continue;
        }
        sw_result result = act(instance, action, (uint32_t)step);
        if (result != SW_OK) {
            return sw_fail(result, "%s:%u: actions[%u], before step %u: %s", scene->path,
                           action->line, action->position, (uint32_t)step, sw_last_error());
        }
    }
    return SW_OK;
}
