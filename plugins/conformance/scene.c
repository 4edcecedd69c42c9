// Building, changing and stepping the worlds of the cases.
#include "scene.h"

#include "mute.h"

#include <swivel/tilemap.h>

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *counted_allocate(void *context, size_t size, size_t alignment)
{
    scene *s = context;
    alignment = alignment < sizeof(void *) ? sizeof(void *) : alignment;
    void *memory = aligned_alloc(alignment, (size / alignment + 1) * alignment);
    if (memory) {
        // An allocator need not zero its memory, so this catches a provider that relies on that.
        memset(memory, 0xA5, size);
        s->bytes_in_use += (long)size;
    }
    return memory;
}

static void counted_release(void *context, void *memory, size_t size)
{
    scene *s = context;
    s->bytes_in_use -= memory ? (long)size : 0;
    free(memory);
}

static void keep_warning(void *context, uint32_t level, const char *message)
{
    scene *s = context;
    if (level == SW_LOG_WARNING) {
        (void)snprintf(s->warning, sizeof s->warning, "%s", message);
    }
}

void scene_play(const char *provider, const scene_case *which)
{
    sw_provider_info info;
    MUST(sw_provider_find(provider, &info, sizeof info));
    scene s = {.provider = provider, .capabilities = info.capabilities};
    which->play(&s);
    finish(&s);
}

sw_settings metric(float gravity)
{
    sw_settings settings = sw_settings_default(1);
    settings.gravity = sw_v2(0, -gravity);
    settings.up = sw_v2(0, 1);
    return settings;
}

void start_from(scene *s, sw_settings settings, sw_world_def def)
{
    finish(s);
    sw_allocator allocator = {counted_allocate, counted_release, s};
    def.provider = s->provider;
    def.settings = &settings;
    def.allocator = &allocator;
    def.log = keep_warning;
    def.context = s;
    // An engine may print a banner when it makes its first world, but not later.
    static bool is_first = true;
    int output = is_first ? mute_output() : -1;
    is_first = false;
    sw_result created = sw_world_create(&def, &s->world);
    unmute_output(output);
    must_succeed(created, "sw_world_create(&def, &s->world)");
}

void start_with(scene *s, sw_settings settings)
{
    start_from(s, settings, sw_world_def_default());
}

void start(scene *s, float gravity)
{
    start_with(s, metric(gravity));
}

void finish(scene *s)
{
    if (!s->rewound) {
        count_open_pairs(s);
    }
    MUST(sw_world_destroy(s->world));
    expect_count(s, "bytes still allocated after the world is destroyed", s->bytes_in_use, 0);
    sw_allocator heap = swi_default_allocator();
    SWI_FREE(&heap, s->log);
    *s = (scene){.provider = s->provider, .capabilities = s->capabilities};
}

sw_shape_id add_shape(scene *s, sw_body_id body, body_spec spec)
{
    sw_shape_def def = sw_shape_def_default(spec.shape.scale.x != 0 ? spec.shape : sw_box(1, 1));
    def.flags = spec.shape_flags;
    // Marks the shapes whose events are per pair of shapes, for count_open_pairs().
    def.user_data = spec.shape_flags & SW_SHAPE_PAIR_EVENTS;
    def.filter = (sw_filter){SW_LAYER(spec.layer), spec.mask};
    def.material = (sw_material){spec.friction, spec.restitution, spec.density, spec.surface_speed};
    def.rolling_resistance = spec.rolling_resistance;
    def.friction_combine = spec.friction_combine;
    def.restitution_combine = spec.restitution_combine;
    sw_shape_id shape;
    MUST(sw_shape_create(s->world, body, &def, &shape));
    return shape;
}

static sw_body_id create_body(scene *s, const sw_body_def *def)
{
    if (!s->world) {
        start(s, GRAVITY);
    }
    sw_body_id body;
    MUST(sw_body_create(s->world, def, &body));
    return body;
}

sw_body_id add_body(scene *s, body_spec spec)
{
    sw_body_def def = sw_body_def_default();
    def.type = spec.type;
    def.flags = spec.flags | (spec.turns ? 0 : SW_BODY_FIXED_ROTATION);
    def.user_data = spec.data;
    def.position = spec.at;
    def.angle = spec.angle;
    def.velocity = spec.velocity;
    def.angular_velocity = spec.spin;
    def.mass = spec.mass;
    def.gravity_scale = spec.gravity_scale;
    def.linear_damping = spec.damping;
    def.angular_damping = spec.spin_damping;
    sw_body_id body = create_body(s, &def);
    add_shape(s, body, spec);
    return body;
}

sw_body_id add_floor(scene *s)
{
    return FLOOR(s, .layer = 0);
}

sw_body_id add_tiles(scene *s, sw_vec2 at, const char *rows)
{
    static const char letters[] = "#~-";
    static const uint32_t flags[] = {0, SW_SHAPE_TRIGGER, SW_SHAPE_ONE_WAY};
    sw_body_def body = sw_body_def_default();
    body.position = at;
    sw_body_id map = create_body(s, &body);
    sw_tilemap_def def = sw_tilemap_def_default(sw_v2(1, 1));
    MUST(sw_tilemap_create(s->world, map, &def));
    for (size_t i = 0; i < (s->capabilities & SW_CAP_ONE_WAY ? 3U : 2U); i++) {
        sw_tile_def kind = sw_tile_def_default();
        kind.flags = flags[i];
        MUST(sw_tilemap_add_kind(s->world, map, &kind, NULL));
    }
    for (sw_cell cell = {0, 0}; *rows; rows++) {
        const char *letter = strchr(letters, *rows);
        if (letter) {
            MUST(sw_tilemap_set_cell(s->world, map, cell, (uint16_t)(letter - letters + 1)));
        }
        cell = *rows == '\n' ? (sw_cell){0, cell.row + 1} : (sw_cell){cell.column + 1, cell.row};
    }
    return map;
}

sw_body_id add_heap(scene *s, int columns, int rows)
{
    uint32_t seed = 7;
    sw_body_id last = add_floor(s);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            float x = 0.6f * ((float)column - 0.5f * (float)columns) + random_in(&seed, 0, 0.15f);
            bool round = (s->capabilities & SW_CAP_CIRCLE) && (row + column) % 3 == 0;
            last = CRATE(s, .at = {x, 0.3f + 0.5f * (float)row},
                         .shape = round ? sw_circle(0.2f) : sw_box(0.4f, 0.4f),
                         .turns = s->capabilities & SW_CAP_ROTATION);
        }
    }
    return last;
}

sw_geometry moved(sw_geometry geometry, float x, float y)
{
    geometry.offset = sw_v2(x, y);
    return geometry;
}

sw_body_def body_def(scene *s, sw_body_id body)
{
    sw_body_def def = sw_body_def_default();
    MUST(sw_body_get(s->world, body, &def));
    return def;
}

sw_shape_id shape_of(scene *s, sw_body_id body)
{
    sw_shape_id shape = {0};
    uint32_t count;
    MUST(sw_body_list_shapes(s->world, body, SW_BUFFER(&shape, 1), &count));
    return shape;
}

sw_shape_def shape_def(scene *s, sw_body_id body)
{
    sw_shape_def def = sw_shape_def_default(sw_box(1, 1));
    MUST(sw_shape_get(s->world, shape_of(s, body), &def));
    return def;
}

sw_settings settings_of(scene *s)
{
    sw_settings settings = sw_settings_default(1);
    MUST(sw_world_get_settings(s->world, &settings));
    return settings;
}

void set_enabled(scene *s, sw_body_id body, bool enabled)
{
    uint32_t others = body_def(s, body).flags & ~(uint32_t)SW_BODY_DISABLED;
    SET_BODY(s, body, flags, others | (enabled ? 0 : SW_BODY_DISABLED));
}

static void log_event(scene *s, const sw_event *event)
{
    if (event->kind == SW_EVENT_OUT_OF_BOUNDS && !s->allows_loss) {
        ck_abort_msg("in step %d: wanted a finite pose in bounds, got a lost body. %s", s->step,
                     s->warning);
    }
    sw_allocator heap = swi_default_allocator();
    MUST(SWI_APPEND(&heap, s->log, (logged_event){s->step, *event}));
}

void step_by(scene *s, float dt)
{
    MUST(sw_world_step(s->world, dt));
    s->step++;
    sw_span events = sw_world_events(s->world);
    for (uint32_t i = 0; i < events.count; i++) {
        log_event(s, SW_AT(sw_event, events, i));
    }
}

void run(scene *s, int steps)
{
    for (int i = 0; i < steps; i++) {
        step_by(s, TICK);
    }
}

sw_aabb run_tracking(scene *s, sw_body_id body, int steps)
{
    sw_aabb box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int i = 0; i < steps; i++) {
        run(s, 1);
        sw_vec2 at = position(s, body);
        box.min = sw_v2(fminf(box.min.x, at.x), fminf(box.min.y, at.y));
        box.max = sw_v2(fmaxf(box.max.x, at.x), fmaxf(box.max.y, at.y));
    }
    return box;
}

// The linear congruential generator of Numerical Recipes.
float random_in(uint32_t *seed, float low, float high)
{
    *seed = *seed * 1664525U + 1013904223U;
    return low + (high - low) * (float)(*seed >> 8) / 16777216.0f;
}
