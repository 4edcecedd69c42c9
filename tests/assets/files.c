// Files as people save them, and as they should not be.
#define _XOPEN_SOURCE 700
#include "assets_tests.h"
#include "scratch.h"

#include <fenv.h>
#include <locale.h>
#include <sys/stat.h>

static const char *const untidy[] = {
    "{\"gravity\": [0.1, -9.5], \"layers\": {\"1\": \"é//,]\"}}",
    "\xEF\xBB\xBF{\"gravity\": [0.1, -9.5], \"layers\": {\"1\": \"é//,]\"}}",
    "{\r\n\t\"gravity\": [0.1, -9.5],\r\n\t\"layers\": {\"1\": \"é//,]\"}\r\n}\r\n",
    "// «one\"\r{\"gravity\": [0.1, -9.5], // two\r\"layers\": {\"1\": \"é//,]\"}}",
    "{/* \" // \n */\"gravity\": [0.1,/**/-9.5], \"layers\": {\"1\": \"é//,]\"}} // end",
    "{\"gravity\": [0.1, -9.5,], \"layers\": {\"1\": \"é//,]\" , /* none */ },\n}",
    "{\"gravity\": [1e-1, -95E-1], \"substeps\": 4.0, \"layers\": {\"1\": \"\\u00e9\\//,]\"}}",
};

static void assert_means_the_same(const sw_config *config)
{
    ck_assert_float_eq(sw_config_settings(config)->gravity.x, 0.1f);
    ck_assert_float_eq(sw_config_settings(config)->gravity.y, -9.5f);
    sw_world *world = make_world("grid", 0);
    assert_ok(sw_config_apply_layers(config, world));
    ck_assert_str_eq(sw_layer_name(world, 1), "é//,]");
    sw_world_destroy(world);
}

START_TEST(untidy_files_mean_what_clean_ones_do)
{
    sw_config *config;
    assert_ok(load_config(untidy[_i], &config));
    assert_means_the_same(config);
    ck_assert_int_eq(files_on_loan(), 0);
    sw_config_destroy(config);
}
END_TEST

static const struct {
    const char *text, *words;
} broken[] = {
    {"", "physics.json: the file is empty"},
    {" // nothing\n", "the file is empty"},
    {"[]", "physics.json:1: is a list of 0; it must be an object"},
    {"{\n\"layers\": {\"1\": \"caf\xE9\"}}",
     "physics.json:2: the byte 0xE9 is not UTF-8 text; save as UTF-8"},
    {"{\"layers\": {\"1\": \"\xED\xA0\x80\"}}", "save as UTF-8"},
    {"{\"sleep\": true,\n\"sleep\": false}", "physics.json:2: duplicate object key"},
    {"{\"maxSpeed\": 1e999}", "too large"},
    {"{\"maxSpeed\": 1e39}", "maxSpeed: is 1e+39; it must be from 0 to"},
    {"{\"substeps\": 4294967300}",
     "substeps: is 4294967300; it must be a whole number from 1 to 64"},
    {"{\"substeps\": 2.5}", "a whole number"},
    {"{\"substeps\": \"4\"}", "is the text \"4\""},
    {"{\"sleep\": 1}", "it must be true or false"},
    {"{\"gravity\": null}", "is null"},
    {"{\"gravity\": [0, 9,8]}", "is a list of 3; it must be two numbers"},
    {"{\"gravity\": [,]}", "physics.json:1:"},
    {"{\"gravity\": [0, 1,,]}", "physics.json:1:"},
    {"{\n/* open", "physics.json:2: this comment never ends"},
    {"{\"sleep\": true", "cut short"},
    {"{\"sleep\": true\n\"continuous\": true}", "missing comma"},
    {"{'sleep': true}", "double quotes"},
    {"{“sleep”: true}", "curly quote"},
    {"{} {}", "end of file expected"},
    {"/*\r\n\r\n*/{\"layers\": {\"1\": \",[\"},\r\n\"gravity\": [0,\r\n\"x\"]}",
     "physics.json:5: gravity[1]:"},
};

START_TEST(broken_files_are_refused_with_place_and_cause)
{
    sw_config *config;
    assert_refused(load_config(broken[_i].text, &config), SW_ERR_FORMAT, broken[_i].words);
    ck_assert_ptr_null(config);
    ck_assert_int_eq(files_on_loan(), 0);
}
END_TEST

START_TEST(utf16_is_refused_with_or_without_its_mark)
{
    sw_load_def def = in_memory();
    sw_config *config;
    const char *const forms[] = {"\xFF\xFE{\0}\0", "\xFE\xFF\0{\0}", "{\0}\0\n\0", "\0{\0}\0\n"};
    for (int i = 0; i < COUNT_OF(forms); i++) {
        put_bytes("wide.json", forms[i], 6);
        assert_refused(sw_config_load("wide.json", &def, &config), SW_ERR_FORMAT,
                       "UTF-16; save as UTF-8");
    }
}
END_TEST

START_TEST(nesting_is_refused_past_64)
{
    static char text[100001];
    sw_config *config;
    memset(text, '[', 64);
    memset(text + 64, ']', 64);
    assert_refused(load_config(text, &config), SW_ERR_FORMAT, "must be an object");
    memset(text, '[', sizeof text - 1);
    assert_refused(load_config(text, &config), SW_ERR_LIMIT, "more than 64 deep");
}
END_TEST

START_TEST(budgets_are_settings)
{
    sw_config *config;
    sw_load_def def = in_memory();
    put_file("physics.json", "{\"ignoredCollisions\": [[1, 1], [1, 2], [1, 3]]}");
    def.max_file_bytes = 20;
    assert_refused(sw_config_load("physics.json", &def, &config), SW_ERR_LIMIT, "max_file_bytes");
    def = in_memory();
    def.max_parsed_bytes = 1000;
    assert_refused(sw_config_load("physics.json", &def, &config), SW_ERR_LIMIT, "max_parsed_bytes");
    ck_assert_int_eq(files_on_loan(), 0);
}
END_TEST

START_TEST(only_regular_files_of_a_sane_size_are_read)
{
    sw_config *config;
    assert_refused(sw_config_load("absent.json", NULL, &config), SW_ERR_NOT_FOUND, "absent.json");
    assert_refused(sw_config_load(".", NULL, &config), SW_ERR_IO, "a folder");
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    assert_refused(sw_config_load("pipe", NULL, &config), SW_ERR_IO, "a pipe");

    FILE *file = fopen("réglages.json", "w");
    ck_assert(file && fputs(untidy[1], file) >= 0 && fclose(file) == 0);
    assert_ok(sw_config_load("réglages.json", NULL, &config));
    assert_means_the_same(config);
    sw_config_destroy(config);
    ck_assert_int_eq(truncate("réglages.json", (512 << 20) + 1), 0);
    assert_refused(sw_config_load("réglages.json", NULL, &config), SW_ERR_LIMIT, "536870912");
}
END_TEST

START_TEST(the_hosts_locale_changes_nothing)
{
    setenv("LOCPATH", LOCALES, 1);
    if (!setlocale(LC_NUMERIC, "ps_AF")) {
        puts("skipped: the locale test, since ps_AF could not be built");
        return;
    }
    sw_config *config;
    char provider[64];
    assert_ok(load_config(JSON({"options": {"grid": {"cell_size": 0.5}}}), &config));
    assert_ok(sw_config_provider(config, NULL, provider, sizeof provider));
    ck_assert_str_eq(provider, "grid:cell_size=0.5");
    ck_assert_str_ne(localeconv()->decimal_point, ".");
    sw_config_destroy(config);
    setlocale(LC_NUMERIC, "C");
}
END_TEST

// Other threads read the same buffer, so a load that filled it in its own locale would race with
// them.
START_TEST(loading_leaves_the_answer_of_localeconv_alone)
{
    setenv("LOCPATH", LOCALES, 1);
    if (!setlocale(LC_NUMERIC, "ps_AF")) {
        return;
    }
    const struct lconv *shared = localeconv();
    sw_config *config;
    assert_ok(load_config(untidy[_i], &config));
    ck_assert_str_ne(shared->decimal_point, ".");
    assert_means_the_same(config);
    sw_config_destroy(config);
    assert_refused(load_config("{\"gravity\": [1-2.5, 1.5.5]}", &config), SW_ERR_FORMAT, "comma");
    ck_assert_str_ne(shared->decimal_point, ".");
    setlocale(LC_NUMERIC, "C");
}
END_TEST

START_TEST(numbers_follow_the_grammar_of_json)
{
    static const char *const good[] = {"-0.25", "-25e-2", "-0.025E+1", "-2.5e-1"};
    static const char *const bad[] = {"01.5",    "1.",    ".5",      "-.5",   "1.5e",
                                      "1.e2",    "1.5.5", "+1.5",    "1.5 5", "1.5x",
                                      "0x1.8p1", "1e999", "-1.5e999"};
    sw_config *config;
    char text[200];
    for (int i = 0; i < COUNT_OF(good); i++) {
        snprintf(text, sizeof text, "{\"layers\": {\"1\": \"\\\"2.5\"}, \"gravity\": [7,\n%s]}",
                 good[i]);
        assert_ok(load_config(text, &config));
        sw_vec2 gravity = sw_config_settings(config)->gravity;
        ck_assert(gravity.x == 7 && gravity.y == -0.25f);
        sw_config_destroy(config);
    }
    for (int i = 0; i < COUNT_OF(bad); i++) {
        snprintf(text, sizeof text, "{\"gravity\": [0.5,\n%s]}", bad[i]);
        assert_refused(load_config(text, &config), SW_ERR_FORMAT, "physics.json:2:");
    }
}
END_TEST

START_TEST(the_hosts_rounding_changes_nothing)
{
    sw_config *config;
    fesetround(FE_DOWNWARD);
    sw_result result = load_config(untidy[0], &config);
    int mode = fegetround();
    fesetround(FE_TONEAREST);
    assert_ok(result);
    ck_assert_int_eq(mode, FE_DOWNWARD);
    assert_means_the_same(config);
    sw_config_destroy(config);
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    sw_config *config;
    sw_scene_instance *instance;
    sw_load_def def = in_memory();
    assert_refused(sw_config_load(NULL, NULL, &config), SW_ERR_INVALID, "path");
    assert_refused(sw_config_load("physics.json", NULL, NULL), SW_ERR_INVALID, "out");
    assert_refused(sw_config_load("other.json", &def, &config), SW_ERR_NOT_FOUND,
                   "other.json: not in the archive");
    def.struct_size = 0;
    assert_refused(sw_config_load("physics.json", &def, &config), SW_ERR_VERSION,
                   "sw_load_def_default");
    assert_refused(sw_scene_spawn(NULL, NULL, &instance), SW_ERR_INVALID, "scene");
}
END_TEST

void add_file_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "files");
    tcase_add_unchecked_fixture(tests, enter_scratch, remove_scratch);
    tcase_add_loop_test(tests, untidy_files_mean_what_clean_ones_do, 0, COUNT_OF(untidy));
    tcase_add_loop_test(tests, broken_files_are_refused_with_place_and_cause, 0, COUNT_OF(broken));
    tcase_add_test(tests, utf16_is_refused_with_or_without_its_mark);
    tcase_add_test(tests, nesting_is_refused_past_64);
    tcase_add_test(tests, budgets_are_settings);
    tcase_add_test(tests, only_regular_files_of_a_sane_size_are_read);
    tcase_add_test(tests, the_hosts_locale_changes_nothing);
    tcase_add_loop_test(tests, loading_leaves_the_answer_of_localeconv_alone, 0, COUNT_OF(untidy));
    tcase_add_test(tests, numbers_follow_the_grammar_of_json);
    tcase_add_test(tests, the_hosts_rounding_changes_nothing);
    tcase_add_test(tests, bad_arguments_are_refused);
}
