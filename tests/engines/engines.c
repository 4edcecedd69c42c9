#define _POSIX_C_SOURCE 200809L
#include "engines.h"

#include <stdio.h>
#include <unistd.h>

const char *const engines[] = {TEST_ENGINES};
const int engine_count = (int)(sizeof engines / sizeof *engines);

static FILE *capture;
static int real_output, real_errors;

void capture_output(void)
{
    fflush(NULL);
    capture = tmpfile();
    ck_assert_ptr_nonnull(capture);
    real_output = dup(STDOUT_FILENO);
    real_errors = dup(STDERR_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
}

long captured_output(char *text, size_t size)
{
    fflush(NULL);
    dup2(real_output, STDOUT_FILENO);
    dup2(real_errors, STDERR_FILENO);
    close(real_output);
    close(real_errors);
    fseek(capture, 0, SEEK_END);
    long length = ftell(capture);
    fseek(capture, 0, SEEK_SET);
    text[fread(text, 1, size - 1, capture)] = '\0';
    fclose(capture);
    return length;
}

sw_body_id add_floor(sw_world *world)
{
    return add_body(world, SW_BODY_STATIC, 0, -0.5f, sw_box(200, 1));
}

sw_body_def def_of(const sw_world *world, sw_body_id body)
{
    sw_body_def def = sw_body_def_default();
    assert_ok(sw_body_get(world, body, &def));
    return def;
}

sw_settings settings_of(const sw_world *world)
{
    sw_settings settings = sw_settings_default(1);
    assert_ok(sw_world_get_settings(world, &settings));
    return settings;
}

void set_material(sw_world *world, sw_body_id body, float friction, float restitution)
{
    sw_shape_def def = sw_shape_def_default(sw_circle(1));
    assert_ok(sw_shape_get(world, first_shape(world, body), &def));
    def.material.friction = friction;
    def.material.restitution = restitution;
    assert_ok(sw_shape_set(world, first_shape(world, body), &def));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("engines");
    add_motion_cases(suite);
    add_joint_cases(suite);
    add_process_cases(suite);
    add_scale_cases(suite);
    add_stress_cases(suite);
    return suite;
}
