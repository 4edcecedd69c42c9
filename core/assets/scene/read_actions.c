// A scene's "actions".
#include "assets/scene/scene.h"
#include "schema/fields.h"
#include "schema/joint_traits.h"

#include <math.h>
#include <stdlib.h>

#define WHEN "do step until every "
#define QUERY WHEN "name mask triggers ignore perBody "

static const struct verb {
    const char *name;
    const char *keys;            ///< All that it allows.
    const char *needs[2];        ///< A key that must be given, or two of which either will do.
    const char *vector, *number; ///< The keys, if any, that fill those members of swi_action.
} verbs[] = {
    [SWI_DO_DESTROY] = {"destroy", .keys = WHEN "body joint"},
    [SWI_DO_DISABLE] = {"disable", .keys = WHEN "body"},
    [SWI_DO_ENABLE] = {"enable", .keys = WHEN "body"},
    [SWI_DO_TELEPORT] = {"teleport",
                         WHEN "body position angle",
                         {"position", "angle"},
                         .vector = "position",
                         .number = "angle"},
    [SWI_DO_MOVE_TO] = {"moveTo",
                        WHEN "body position angle",
                        {"position", "angle"},
                        .vector = "position",
                        .number = "angle"},
    [SWI_DO_VELOCITY] = {"velocity", WHEN "body value", {"value"}, .vector = "value"},
    [SWI_DO_FORCE] = {"force", WHEN "body value point", {"value"}, .vector = "value"},
    [SWI_DO_IMPULSE] = {"impulse", WHEN "body value point", {"value"}, .vector = "value"},
    [SWI_DO_ACCELERATION] = {"acceleration", WHEN "body value point", {"value"}, .vector = "value"},
    [SWI_DO_ANGULAR_VELOCITY] = {"angularVelocity",
                                 WHEN "body value",
                                 {"value"},
                                 .number = "value"},
    [SWI_DO_TORQUE] = {"torque", WHEN "body value", {"value"}, .number = "value"},
    [SWI_DO_ANGULAR_IMPULSE] = {"angularImpulse", WHEN "body value", {"value"}, .number = "value"},
    [SWI_DO_WAKE] = {"wake", .keys = WHEN "body"},
    [SWI_DO_SLEEP] = {"sleep", .keys = WHEN "body"},
    [SWI_DO_MOVE] = {"move", WHEN "body value", {"value"}, .vector = "value"},
    [SWI_DO_DROP_THROUGH] = {"dropThrough", .keys = WHEN "body"},
    [SWI_DO_FILTER] = {"filter", WHEN "body layer mask", .needs = {"layer", "mask"}},
    [SWI_DO_IGNORE] = {"ignore", WHEN "body other untilSeparated", .needs = {"other"}},
    [SWI_DO_RESTORE] = {"restore", WHEN "body other", .needs = {"other"}},
    [SWI_DO_MOTOR] = {"motor", WHEN "joint speed max velocity maxTorque", .vector = "velocity",
                      .number = "speed"},
    [SWI_DO_TARGET] = {"target", WHEN "joint value", {"value"}, .vector = "value"},
    [SWI_DO_SPRING_TARGET] = {"springTarget", WHEN "joint value", {"value"}, .number = "value"},
    [SWI_DO_SET_CELL] = {"setCell", .keys = WHEN "map cell value"},
    [SWI_DO_GRAVITY] = {"gravity", WHEN "value", {"value"}, .vector = "value"},
    [SWI_DO_FOCUS] = {"focus", WHEN "position direction", {"position"}, .vector = "position"},
    [SWI_DO_SHIFT_ORIGIN] = {"shiftOrigin", WHEN "value", {"value"}, .vector = "value"},
    [SWI_DO_EXPLODE] = {"explode",
                        .keys = WHEN "name position radius impulse falloff mask shields"},
    [SWI_DO_RAY] = {"ray", .keys = QUERY "origin direction distance all"},
    [SWI_DO_CAST] = {"cast", .keys = QUERY "origin direction distance shape all"},
    [SWI_DO_OVERLAP] = {"overlap", .keys = QUERY "shape position depth"},
};

static const sw_vec2 zero = {0, 0};

/// Why the action cannot apply to an entry, or NULL.
static const char *why_not_applicable(const sw_scene *scene, swi_verb verb, uint32_t index)
{
    const swi_entry *entry = &scene->entries[index];
    const swi_scene_body *body = entry->kind == SW_SCENE_BODY ? &scene->bodies[index] : NULL;
    const sw_joint *joint =
        entry->kind == SW_SCENE_JOINT ? &scene->joints[entry->position].joint : NULL;
    switch (verb) {
    case SWI_DO_MOVE:
        return body && body->is_character ? NULL : "is not a character; give it \"character\": {}";
    case SWI_DO_SET_CELL:
        return entry->kind == SW_SCENE_TILEMAP ? NULL : "is not a tile map";
    case SWI_DO_MOTOR:
        return joint && ((joint->flags & SW_JOINT_MOTOR) || joint->type == SW_JOINT_MOTOR_JOINT)
                   ? NULL
                   : "has no motor; give it one";
    case SWI_DO_TARGET:
        return joint && joint->type == SW_JOINT_TARGET ? NULL : "is not a target joint";
    case SWI_DO_SPRING_TARGET:
        return joint && (joint->flags & SW_JOINT_SPRING) &&
                       swi_joint_has_spring_target(swi_joint_traits_of(joint->type))
                   ? NULL
                   : "has no spring with a target; give a hinge, slider, wheel, weld or motor "
                     "joint a spring";
    default:
        return NULL;
    }
}

static void read_target(const swi_scene_reader *reader, const swi_json *json, swi_action *action)
{
    swi_verb verb = action->verb;
    bool is_joint = verb == SWI_DO_MOTOR || verb == SWI_DO_TARGET || verb == SWI_DO_SPRING_TARGET ||
                    swi_json_has(json, "joint");
    if (is_joint && swi_json_has(json, "body")) {
        swi_json_fail(json, SW_ERR_FORMAT,
                      "has both \"body\" and \"joint\"; make them two actions");
    }
    swi_json name = swi_json_need(json, is_joint                  ? "joint"
                                        : verb == SWI_DO_SET_CELL ? "map"
                                                                  : "body");
    action->target =
        swi_scene_find(reader, is_joint ? reader->joint_names : reader->body_names, name);
    const char *why =
        swi_json_ok(json) ? why_not_applicable(reader->scene, verb, action->target.entry) : NULL;
    if (why) {
        swi_json_fail(&name, SW_ERR_FORMAT, "\"%.64s\" %s", swi_json_text(name, ""), why);
    }
}

static void check_motor_keys(const sw_scene *scene, const swi_json *json, const swi_action *action)
{
    bool drives = swi_json_has(json, "velocity") || swi_json_has(json, "maxTorque");
    if (!swi_json_ok(json)) {
        return;
    }
    const sw_joint *joint = &scene->joints[scene->entries[action->target.entry].position].joint;
    if (drives && joint->type != SW_JOINT_MOTOR_JOINT) {
        swi_json_fail(
            json, SW_ERR_FORMAT,
            "only a motor joint has a \"velocity\" and a \"maxTorque\"; use \"speed\" and \"max\"");
    } else if (!drives && !swi_json_has(json, "speed") && !swi_json_has(json, "max")) {
        swi_json_fail(json, SW_ERR_FORMAT, "the action needs \"speed\" or \"max\"");
    }
}

static void read_cell(sw_scene *scene, const swi_json *json, swi_action *action)
{
    swi_json cell = swi_json_need(json, "cell");
    swi_json_expect(&cell, json_array_size(cell.value) == 2, "a column and a row, as in [2, 0]");
    int64_t reach = SW_TILEMAP_MAX_CELL;
    action->cell.column = (int32_t)swi_json_integer(swi_json_at(&cell, 0), 0, -reach, reach - 1);
    action->cell.row = (int32_t)swi_json_integer(swi_json_at(&cell, 1), 0, -reach, reach - 1);
    swi_json value = swi_json_need(json, "value");
    const char *text = swi_json_text(value, ".");
    swi_json_expect(&value, !text[0] || !text[swi_utf8_length(text)],
                    "one character, such as \"#\" or \".\"");
    action->mode = swi_text_map_kind(text[0]);
    if (swi_json_ok(json)) {
        swi_scene_map *map = &scene->maps[scene->entries[action->target.entry].position];
        map->is_edited = true;
        bool *needs_one_way = map->text ? &map->text->has_one_way : &map->gets_one_way;
        *needs_one_way |= action->mode == SW_TEXT_MAP_ONE_WAY;
    }
}

/// Queries of one name share an answer.
static void name_query(swi_scene_reader *reader, swi_json name, swi_scene_query *query)
{
    sw_scene *scene = reader->scene;
    query->name = swi_read_text(name, &scene->arena, "");
    query->index = scene->query_count++;
    const json_t *known = json_object_get(reader->query_names, query->name);
    query->answer = known ? (uint32_t)json_integer_value(known) : scene->answer_count++;
    if (!known && json_object_set_new_nocheck(reader->query_names, query->name,
                                              json_integer(query->answer)) != 0) {
        swi_json_fail(&name, SW_ERR_MEMORY, "out of memory");
    }
}

static uint32_t flag_if(const swi_json *json, const char *key, uint32_t flag)
{
    return swi_json_bool(swi_json_get(json, key), false) ? flag : 0;
}

static void read_query(swi_scene_reader *reader, const swi_json *json, swi_action *action)
{
    sw_scene *scene = reader->scene;
    swi_json ignore = swi_json_get(json, "ignore");
    size_t ignored_count = swi_json_count(&ignore);
    swi_reference *ignored = swi_json_allocate(json, &scene->arena, ignored_count, sizeof *ignored);
    swi_scene_query *query = swi_json_allocate(json, &scene->arena, 1, sizeof *query);
    if (!query || !ignored) {
        return;
    }
    action->query = query;
    name_query(reader, swi_json_need(json, "name"), query);
    for (size_t i = 0; i < ignored_count; i++) {
        ignored[i] = swi_scene_find(reader, reader->body_names, swi_json_at(&ignore, i));
    }
    query->ignored = ignored;
    query->ignored_count = (uint32_t)ignored_count;
    query->filter = sw_query_filter_default();
    query->filter.mask = swi_read_filter(json, scene->config).mask;
    query->filter.flags = flag_if(json, "triggers", SW_QUERY_TRIGGERS) |
                          flag_if(json, "perBody", SW_QUERY_PER_BODY) |
                          flag_if(json, "depth", SW_QUERY_DEPTH);
    bool is_list =
        swi_json_bool(swi_json_get(json, "all"), false) || (query->filter.flags & SW_QUERY_DEPTH);
    query->kind = is_list ? SW_SCENE_LIST : SW_SCENE_RAY + action->verb - SWI_DO_RAY;

    if (action->verb == SWI_DO_OVERLAP) {
        query->ray.origin = swi_json_vec2(swi_json_get(json, "position"), zero);
    } else {
        query->ray.origin = swi_json_vec2(swi_json_need(json, "origin"), zero);
        query->ray.direction = swi_json_vec2(swi_json_need(json, "direction"), zero);
        query->ray.distance = swi_read_nonnegative(swi_json_get(json, "distance"), INFINITY);
    }
    if (action->verb != SWI_DO_RAY) {
        swi_json shape = swi_json_need(json, "shape");
        swi_json_allow(&shape, SWI_GEOMETRY_KEYS);
        query->geometry = swi_scene_read_geometry(scene, &shape);
    }
}

static void read_explosion(swi_scene_reader *reader, const swi_json *json, swi_action *action)
{
    sw_scene *scene = reader->scene;
    sw_explosion *explosion = swi_json_allocate(json, &scene->arena, 1, sizeof *explosion);
    swi_scene_query *query = swi_json_allocate(json, &scene->arena, 1, sizeof *query);
    if (!explosion || !query) {
        return;
    }
    swi_json_need(json, "position");
    swi_json_need(json, "radius");
    swi_json_need(json, "impulse");
    *explosion = sw_explosion_default(zero, 0, 0);
    swi_read_fields(json, &swi_explosion_schema, explosion);
    explosion->mask = swi_read_mask(swi_json_get(json, "mask"), scene->config, explosion->mask);
    explosion->shields = swi_read_mask(swi_json_get(json, "shields"), scene->config, 0);
    action->explosion = explosion;
    if (swi_json_has(json, "name")) {
        name_query(reader, swi_json_get(json, "name"), query);
        query->kind = SW_SCENE_LIST;
        action->query = query;
    }
}

/// Keys that the verb does not allow have been refused, so they read as absent here.
static void read_arguments(const swi_scene_reader *reader, const swi_json *json, swi_action *action)
{
    const struct verb *verb = &verbs[action->verb];
    const char *const *needs = verb->needs;
    if (needs[1] && !swi_json_has(json, needs[0]) && !swi_json_has(json, needs[1])) {
        swi_json_fail(json, SW_ERR_FORMAT, "the action needs \"%s\" or \"%s\"", needs[0], needs[1]);
    } else if (needs[0] && !needs[1]) {
        swi_json_need(json, needs[0]);
    }
    action->has_vector = swi_json_has(json, verb->vector);
    action->vector = swi_json_vec2(swi_json_get(json, verb->vector), zero);
    action->has_number = swi_json_has(json, verb->number);
    action->number = swi_json_float(swi_json_get(json, verb->number), 0);
    action->has_point = swi_json_has(json, "point");
    action->point = swi_json_vec2(swi_json_get(json, "point"), zero);
    action->direction = swi_json_vec2(swi_json_get(json, "direction"), zero);
    action->has_max_force = swi_json_has(json, "max");
    action->max_force = swi_read_nonnegative(swi_json_get(json, "max"), 0);
    action->has_max_torque = swi_json_has(json, "maxTorque");
    action->max_torque = swi_read_nonnegative(swi_json_get(json, "maxTorque"), 0);
    action->has_layers = swi_json_has(json, "layer");
    action->has_mask = swi_json_has(json, "mask");
    action->filter = swi_read_filter(json, reader->scene->config);
    action->other = swi_scene_find(reader, reader->body_names, swi_json_get(json, "other"));
    bool is_temporary = swi_json_bool(swi_json_get(json, "untilSeparated"), false);
    action->mode = is_temporary ? SW_IGNORE_UNTIL_SEPARATED : SW_IGNORE_ALWAYS;
}

static void read_action(swi_scene_reader *reader, const swi_json *json, const char *verb_names,
                        swi_action *action)
{
    if (!swi_json_has(json, "do")) {
        // If "do" is misspelt, an unknown key makes a better message than a missing one.
        swi_json_allow(json, QUERY "body joint map other value position angle point layer cell "
                                   "origin direction distance shape speed max untilSeparated "
                                   "velocity maxTorque all depth radius impulse falloff shields");
    }
    action->verb = (swi_verb)swi_json_choice(swi_json_need(json, "do"), SWI_DO_DESTROY, verb_names);
    swi_json_allow(json, verbs[action->verb].keys);
    action->step = (uint32_t)swi_json_integer(swi_json_need(json, "step"), 1, 1, INT32_MAX);
    action->every = (uint32_t)swi_json_integer(swi_json_get(json, "every"), 1, 1, INT32_MAX);
    action->until = (uint32_t)swi_json_integer(
        swi_json_get(json, "until"), swi_json_has(json, "every") ? INT32_MAX : action->step,
        action->step, INT32_MAX);
    action->target = (swi_reference){SWI_NONE, SWI_NONE};
    if (action->verb < SWI_DO_GRAVITY) {
        read_target(reader, json, action);
    }
    if (action->verb == SWI_DO_MOTOR) {
        check_motor_keys(reader->scene, json, action);
    }
    if (action->verb >= SWI_DO_RAY) {
        read_query(reader, json, action);
    } else if (action->verb == SWI_DO_EXPLODE) {
        read_explosion(reader, json, action);
    } else if (action->verb == SWI_DO_SET_CELL) {
        read_cell(reader->scene, json, action);
    } else {
        read_arguments(reader, json, action);
    }
}

/// The order of sw_scene.actions.
static int compare_actions(const void *first, const void *second)
{
    const swi_action *a = first;
    const swi_action *b = second;
    uint32_t a_key = a->until == a->step ? a->step : UINT32_MAX;
    uint32_t b_key = b->until == b->step ? b->step : UINT32_MAX;
    if (a_key != b_key) {
        return a_key < b_key ? -1 : 1;
    }
    return (a->position > b->position) - (a->position < b->position);
}

void swi_scene_read_actions(swi_scene_reader *reader, const swi_json *list)
{
    sw_scene *scene = reader->scene;
    scene->action_count = (uint32_t)swi_json_count(list);
    scene->actions =
        swi_json_allocate(list, &scene->arena, scene->action_count, sizeof *scene->actions);
    if (!scene->actions) {
        return;
    }
    char verb_names[512] = "";
    for (size_t i = 0; i < SWI_LENGTH(verbs); i++) {
        swi_append_text(verb_names, sizeof verb_names, "%s ", verbs[i].name);
    }
    swi_json_cursor cursor = {0};
    for (uint32_t i = 0; i < swi_json_count(list); i++) {
        swi_json json = swi_json_at(list, i);
        swi_action *action = &scene->actions[i];
        action->position = i;
        action->line = swi_json_next_line(list, &cursor);
        read_action(reader, &json, verb_names, action);
        scene->has_shifts |= action->verb == SWI_DO_SHIFT_ORIGIN;
        scene->once_count += action->until == action->step;
    }
    qsort(scene->actions, scene->action_count, sizeof *scene->actions, compare_actions);
}
