#include "planet.h"

#include <swivel/detail.h>
#include <swivel/plugins.h>

#include <math.h>

#define PI 3.14159265f
#define SURFACE_GRAVITY 6.0f
#define SEA_DEPTH 8.0f // In particles, once they have all landed.
#define SPACING (2.5f * PARTICLE_RADIUS)
#define ORBITING_SHARE 2 // One in this many.
#define BLAST_SPEED 14.0f

static float random_unit(uint32_t *seed)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (float)(*seed >> 8) / 16777216.0f;
}

static sw_result add_particle(planet *sim, sw_vec2 position, sw_vec2 velocity, uint32_t color)
{
    sw_transform transform = sw_transform_at(position.x, position.y);
    sw_velocity motion = {velocity, 0};
    sw_rigid_body body = sw_rigid_body_default(SW_BODY_DYNAMIC);
    body.flags = SW_BODY_FIXED_ROTATION;
    sw_collider collider = sw_collider_default(sw_circle(PARTICLE_RADIUS));
    collider.material.friction = 0.2f;
    particle look = {color};
    sw_entity entity;
    TRY(sw_ecs_spawn(sim->ecs, &entity));
    TRY(SW_SET(sim->ecs, entity, SW_TRANSFORM, transform));
    TRY(SW_SET(sim->ecs, entity, SW_VELOCITY, motion));
    TRY(SW_SET(sim->ecs, entity, SW_RIGID_BODY, body));
    TRY(SW_SET(sim->ecs, entity, SW_COLLIDER, collider));
    return SW_SET(sim->ecs, entity, sim->particle, look);
}

// Shell upon shell, with ever more of each left out, so that the sea starts as waves that collapse.
static sw_result add_sea(planet *sim, uint32_t count)
{
    static const uint32_t strata[] = {0x1B4F9C, 0x2270C4, 0x2E9BDB, 0x55C6E6, 0xA5E9F0};
    uint32_t seed = 1;
    for (uint32_t shell = 0; count > 0; shell++) {
        float radius = sim->radius + SPACING * ((float)shell + 1);
        float height = (float)shell / (2 * SEA_DEPTH);
        uint32_t places = (uint32_t)(2 * PI * radius / SPACING);
        for (uint32_t i = 0; i < places && count > 0; i++) {
            float angle = 2 * PI * ((float)i + 0.15f * random_unit(&seed)) / (float)places;
            if (0.5f + 0.5f * sw_rot_from_angle(24 * angle).c >= fminf(height, 0.9f)) {
                sw_rot out = sw_rot_from_angle(angle);
                uint32_t color = strata[(uint32_t)fminf(5 * height, 4)];
                TRY(add_particle(sim, sw_v2(radius * out.c, radius * out.s), sw_v2(0, 0), color));
                count--;
            }
        }
    }
    return SW_OK;
}

// Each at the speed of a circular orbit.
static sw_result add_ring(planet *sim, uint32_t count)
{
    static const uint32_t dust[] = {0xF2D49B, 0xE0A96D, 0xC98B5A};
    uint32_t seed = 2;
    for (uint32_t lane = 0; count > 0; lane++) {
        float radius =
            1.2f * sim->radius + 10 + 0.001f * sim->radius * (float)lane + SPACING * (float)lane;
        float speed = sim->radius * sqrtf(SURFACE_GRAVITY / radius);
        uint32_t places = (uint32_t)(2 * PI * radius / (4 * SPACING));
        for (uint32_t i = 0; i < places && count > 0; i++, count--) {
            float share = ((float)i + 0.9f * random_unit(&seed)) / (float)places;
            sw_rot out = sw_rot_from_angle(2 * PI * share);
            TRY(add_particle(sim, sw_v2(radius * out.c, radius * out.s),
                             sw_v2(-speed * out.s, speed * out.c), dust[lane / 4 % 3]));
        }
    }
    return SW_OK;
}

static sw_result add_planet(planet *sim)
{
    sw_gravity_source source = {{0, 0}, sim->radius, SURFACE_GRAVITY};
    TRY(sw_world_set_gravity_sources(sw_physics_world(sim->ecs), SW_SPAN(&source, 1)));
    sw_collider surface = sw_collider_default(sw_circle(sim->radius));
    sw_entity ground;
    TRY(sw_ecs_spawn(sim->ecs, &ground));
    return SW_SET(sim->ecs, ground, SW_COLLIDER, surface);
}

sw_result planet_open(planet *sim, const planet_def *def)
{
    // The planet grows with the count, so the sea is always as deep.
    uint32_t orbiting = def->particles / ORBITING_SHARE;
    float coast = (float)(def->particles - orbiting) * 2 * PARTICLE_RADIUS / SEA_DEPTH;
    *sim = (planet){.radius = fmaxf(coast / (2 * PI), 4)};

    sw_settings settings = sw_settings_default(1);
    settings.gravity = sw_v2(0, 0);
    settings.up = sw_v2(0, 1);
    sw_world_def world = sw_world_def_default();
    world.provider = def->provider;
    world.threads = def->threads;
    world.settings = &settings;
    TRY(sw_ecs_create(NULL, &sim->ecs));
    TRY(sw_physics_install(sim->ecs, &world));
    sw_provider_info provider;
    TRY(sw_provider_find(def->provider, &provider, sizeof provider));
    sim->has_detail = (provider.capabilities & SW_CAP_DETAIL) != 0;

    // On a machine that cannot keep up, slow motion is better than ever longer frames.
    ((sw_time *)sw_ecs_edit(sim->ecs, SW_SINGLETON, SW_TIME))->catch_up = 1;

    sw_component_def component = sw_component_def_default("particle", sizeof(particle));
    TRY(sw_ecs_register(sim->ecs, &component, &sim->particle));
    TRY(add_planet(sim));
    TRY(add_ring(sim, orbiting));
    return add_sea(sim, def->particles - orbiting);
}

void planet_close(planet *sim)
{
    sw_ecs_destroy(sim->ecs);
    sim->ecs = NULL;
}

sw_result planet_look(planet *sim, sw_vec2 focus, float distance)
{
    sw_world *world = sw_physics_world(sim->ecs);
    sw_detail detail = sw_detail_default();
    if (distance == 0 || !sim->has_detail) {
        return sw_world_set_detail(world, &detail);
    }
    const sw_time *time = sw_ecs_get(sim->ecs, SW_SINGLETON, SW_TIME);
    distance /= fmaxf(time->scale, 1);
    const sw_tier tiers[] = {
        {.distance = distance},
        {.distance = 2 * distance, .bodies_per_cell = 4, .contacts_per_body = 6},
        {.bodies_per_cell = 1},
    };
    const sw_focus camera = {.position = focus};
    detail.tiers = SW_SPAN(tiers, sizeof tiers / sizeof *tiers);
    detail.focuses = SW_SPAN(&camera, 1);
    return sw_world_set_detail(world, &detail);
}

void planet_blast(planet *sim, sw_vec2 center, float reach)
{
    const sw_match particles = {.all = {sim->particle}};
    for (sw_entity entity = {0}; sw_ecs_next(sim->ecs, &particles, &entity);) {
        sw_vec2 at = ((const sw_transform *)sw_ecs_get(sim->ecs, entity, SW_TRANSFORM))->position;
        sw_vec2 away = {at.x - center.x, at.y - center.y};
        float distance = sqrtf(away.x * away.x + away.y * away.y);
        if (distance > 0 && distance < reach) {
            float gain = BLAST_SPEED * (1 - distance / reach) / distance;
            sw_velocity *velocity = sw_ecs_edit(sim->ecs, entity, SW_VELOCITY);
            velocity->linear.x += gain * away.x;
            velocity->linear.y += gain * away.y;
        }
    }
}
