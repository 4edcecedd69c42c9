#include "forces.h"

sw_body_id add_trigger(sw_world *world, uint32_t type, float x, float y, sw_geometry geometry)
{
    return add_body_with(world, type, x, y, geometry, .shape.flags = SW_SHAPE_TRIGGER);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("forces");
    add_floating_tests(suite);
    add_zone_tests(suite);
    add_explosion_tests(suite);
    add_preview_tests(suite);
    return suite;
}
