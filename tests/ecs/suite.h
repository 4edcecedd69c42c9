// What the tests of the general ECS share.
#ifndef TEST_ECS_SUITE_H
#define TEST_ECS_SUITE_H

#include "support.h"

#include <swivel/ecs.h>

/// A list's value that points to an array.
typedef struct path {
    const int *stops;
    uint32_t count;
    uint32_t tag;
} path;

/// Every ECS from make_ecs() has these components: two ints, a list of path, and a tag.
extern sw_component health, armour, paths, flying;

sw_result register_components(sw_ecs *ecs);
sw_ecs *make_ecs(const sw_allocator *allocator);
sw_entity spawn_with(sw_ecs *ecs, sw_component component, int value);
int int_of(const sw_ecs *ecs, sw_entity entity, sw_component component);
uint64_t checksum_of(sw_ecs *ecs);

void add_component_tests(Suite *suite);
void add_system_tests(Suite *suite);
void add_snapshot_tests(Suite *suite);

#endif
