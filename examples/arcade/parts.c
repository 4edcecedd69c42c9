// What the three games share.
#include "arcade.h"

#include <stdlib.h>

sw_result play_start(play *it, const game *rules, const char *provider)
{
    play_end(it);
    sw_settings settings = sw_settings_default(rules->units_per_meter);
    settings.gravity = rules->gravity;
    sw_world_def def = sw_world_def_default();
    def.provider = provider;
    def.settings = &settings;
    TRY(sw_world_create(&def, &it->world));
    it->rules = rules;
    it->state = calloc(1, rules->size);
    return it->state ? rules->build(it->state, it->world) : sw_fail(SW_ERR_MEMORY, "out of memory");
}

void play_end(play *it)
{
    sw_world_destroy(it->world);
    free(it->state);
    *it = (play){0};
}

sw_body_def body_at(uint32_t type, float x, float y)
{
    sw_body_def def = sw_body_def_default();
    def.type = type;
    def.position = sw_v2(x, y);
    return def;
}

sw_shape_def painted(sw_geometry geometry, uint32_t color)
{
    sw_shape_def def = sw_shape_def_default(geometry);
    def.user_data = color;
    return def;
}

sw_result add_body(sw_world *world, sw_body_def body, sw_shape_def shape, sw_body_id *out)
{
    sw_body_id id;
    TRY(sw_body_create(world, &body, &id));
    if (out) {
        *out = id;
    }
    return sw_shape_create(world, id, &shape, NULL);
}

sw_body_state state_of(const sw_world *world, sw_body_id body)
{
    sw_body_state state = {0};
    (void)sw_body_get_state(world, body, &state, sizeof state);
    return state;
}

void add_mark(picture *out, sw_vec2 a, sw_vec2 b, float radius, uint32_t color)
{
    if (out->mark_count < MAX_MARKS) {
        out->marks[out->mark_count++] = (mark){a, b, radius, color};
    }
}

sw_result require(bool holds, const char *wanted)
{
    return holds ? SW_OK : sw_fail(SW_ERR_STATE, "the bot's game went wrong: wanted %s", wanted);
}
