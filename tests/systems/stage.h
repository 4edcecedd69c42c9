// An ECS with physics, and things to put in it. Lengths are in metres, with Y up.
#ifndef TEST_STAGE_H
#define TEST_STAGE_H

#include "builder.h"

#include <swivel/physics.h>

/// `allocator` may be NULL.
sw_ecs *build_stage(world_recipe recipe, const sw_allocator *allocator);
sw_ecs *make_stage(const char *provider, float gravity_y);

/// A static one gets only a collider and a transform.
sw_entity add_entity(sw_ecs *ecs, uint32_t type, float x, float y, sw_geometry geometry);

/// Its top is at y = 0.
sw_entity add_ground(sw_ecs *ecs);

void add_system(sw_ecs *ecs, const char *name, uint32_t phase, const char *after,
                const char *before, sw_system_fn *run, void *context);

/// Returns how many events of `kinds` those ticks raised.
int tick(sw_ecs *ecs, int ticks, uint32_t kinds);

/// The last tick's first event of that kind, or NULL.
const sw_entity_event *event_of(const sw_ecs *ecs, uint32_t kind);

sw_vec2 place_of(const sw_ecs *ecs, sw_entity entity);
sw_vec2 velocity_of(const sw_ecs *ecs, sw_entity entity);
sw_body_id body_of(sw_ecs *ecs, sw_entity entity);
sw_profile counts_of(const sw_ecs *ecs);
uint64_t checksum_of(sw_ecs *ecs);

/// What a ray straight down from (x, 100) finds.
sw_entity_hit look_down(sw_ecs *ecs, float x);

#define EDIT(type, ecs, entity, component) ((type *)sw_ecs_edit(ecs, entity, component))
#define assert_entity(a, b) ck_assert_uint_eq((a).bits, (b).bits)

void add_body_tests(Suite *suite);
void add_kinematic_tests(Suite *suite);
void add_event_tests(Suite *suite);
void add_pipeline_tests(Suite *suite);
void add_rollback_tests(Suite *suite);
void add_world_call_tests(Suite *suite);

#endif
