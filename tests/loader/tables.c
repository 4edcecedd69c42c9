// What the loader accepts of a provider's tables, and of the options given for it.
#include "loader_tests.h"

#include <locale.h>

static const sw_option sample_options[] = {
    {"iterations", "", 2, 1, 100, SW_OPTION_INTEGER, 0},
    {"slop", "", 0.5, -1, 1, SW_OPTION_NUMBER, 0},
    {"warm-start", NULL, 1, 0, 1, SW_OPTION_BOOL, 0},
};

static IPhysicsProvider table;
static sw_snapshot_extension snapshot;
static double given_options[3];

static sw_result note_options(const sw_host *host, const double *options, sw_backend **out)
{
    memcpy(given_options, options, sizeof given_options);
    return template_entry(SW_PROVIDER_ABI_MAJOR)->create_world(host, options, out);
}

static size_t save_nothing(const sw_backend *backend, void *buffer, size_t capacity)
{
    (void)backend;
    (void)buffer;
    (void)capacity;
    return 0;
}

static const void *get_snapshot(const char *id)
{
    return strcmp(id, SW_SNAPSHOT_ID) == 0 ? &snapshot : NULL;
}

static const IPhysicsProvider *entry(uint32_t host_abi_major)
{
    return host_abi_major == SW_PROVIDER_ABI_MAJOR ? &table : NULL;
}

static const IPhysicsProvider *second_entry(uint32_t host_abi_major)
{
    return entry(host_abi_major);
}

static const IPhysicsProvider *declining_entry(uint32_t host_abi_major)
{
    return entry(host_abi_major + 1);
}

static void set_up(void)
{
    table = *template_entry(SW_PROVIDER_ABI_MAJOR);
    table.name = "sample";
    table.options = SW_SPAN(sample_options, 3);
    table.create_world = note_options;
}

static void assert_table_refused(sw_result code, const char *words)
{
    assert_refused(sw_provider_register(entry), code, words);
    ck_assert_ptr_nonnull(strstr(sw_last_error(), "\"sample\""));
    assert_not_found("sample", SW_ERR_NOT_FOUND, "sample", "grid");
}

START_TEST(registered_provider_is_copied_and_comes_before_plugins)
{
    char name[] = "grid";
    table.name = name;
    assert_ok(sw_provider_register(entry));
    assert_ok(sw_provider_register(entry));
    assert_refused(sw_provider_register(second_entry), SW_ERR_INVALID, "grid");
    name[0] = 'X';
    table = (IPhysicsProvider){0};
    ck_assert_str_eq(find("grid").path, "");
    ck_assert_str_eq(find("grid").notes, "");
    sw_world *world = make_world("grid", -10);
    run_ticks(world, 2, 0);
    sw_world_destroy(world);
}
END_TEST

START_TEST(each_missing_slot_is_named)
{
    const char *const slots[] = {"create_world", "destroy_world", "configure",    "create_body",
                                 "update_body",  "destroy_body",  "create_shape", "set_material",
                                 "refilter",     "destroy_shape", "step",         "read_contacts"};
    for (size_t i = 0; i < sizeof slots / sizeof *slots; i++) {
        size_t offset = offsetof(IPhysicsProvider, create_world) + i * sizeof table.step;
        set_up();
        memset((char *)&table + offset, 0, sizeof table.step);
        assert_table_refused(SW_ERR_PROVIDER, slots[i]);
        set_up();
        table.struct_size = (uint32_t)offset;
        assert_table_refused(SW_ERR_VERSION, slots[i]);
    }
    table.struct_size = 0;
    assert_refused(sw_provider_register(entry), SW_ERR_VERSION, "too short");
}
END_TEST

START_TEST(another_abi_is_refused)
{
    assert_refused(sw_provider_register(declining_entry), SW_ERR_VERSION, "ABI");
    assert_refused(sw_provider_register(NULL), SW_ERR_INVALID, "entry");
    table.abi_major = 2;
    assert_refused(sw_provider_register(entry), SW_ERR_VERSION, "version 2");
}
END_TEST

START_TEST(claim_needs_its_whole_extension)
{
    table.capabilities = SW_CAP_WELD_JOINT;
    assert_table_refused(SW_ERR_PROVIDER, "claims weld-joint");
    table.get_extension = get_snapshot;
    assert_table_refused(SW_ERR_PROVIDER, SW_JOINTS_ID);
    table.capabilities = SW_CAP_SNAPSHOT;
    snapshot = (sw_snapshot_extension){.struct_size = sizeof snapshot, .save = save_nothing};
    assert_table_refused(SW_ERR_PROVIDER, "\"restore\"");
    snapshot.struct_size = offsetof(sw_snapshot_extension, restore);
    assert_table_refused(SW_ERR_VERSION, "\"restore\"");
}
END_TEST

START_TEST(capabilities_from_a_later_release_are_dropped)
{
    table.capabilities = SW_CAP_CIRCLE | UINT64_C(1) << 50;
    assert_ok(sw_provider_register(entry));
    ck_assert_uint_eq(find("sample").capabilities, SW_CAP_CIRCLE);
    ck_assert_str_eq(sw_capability_name(SW_CAP_WHEEL_JOINT), "wheel-joint");
    ck_assert_str_eq(sw_capability_name(SW_CAP_NATIVE), "native");
    ck_assert_ptr_null(sw_capability_name(SW_CAP_CIRCLE | SW_CAP_CHAIN));
}
END_TEST

START_TEST(bad_names_and_option_lists_are_refused)
{
    sw_option options[33] = {sample_options[0], sample_options[0]};
    table.options = SW_SPAN(options, 2);
    assert_table_refused(SW_ERR_PROVIDER, "two options");
    options[0].fallback = 0;
    assert_table_refused(SW_ERR_PROVIDER, "outside its range");
    options[0].name = "a=b";
    assert_table_refused(SW_ERR_PROVIDER, "a=b");
    table.options.count = 33;
    assert_table_refused(SW_ERR_PROVIDER, "at most 32");
    set_up();
    table.name = "../up";
    assert_refused(sw_provider_register(entry), SW_ERR_PROVIDER, "../up");
    table.name = NULL;
    assert_refused(sw_provider_register(entry), SW_ERR_PROVIDER, "name");
}
END_TEST

static void assert_options(const char *provider, double iterations, double slop, double warm_start)
{
    sw_world_destroy(make_world(provider, 0));
    ck_assert_double_eq(given_options[0], iterations);
    ck_assert_double_eq(given_options[1], slop);
    ck_assert_double_eq(given_options[2], warm_start);
}

START_TEST(options_reach_the_provider_in_any_locale)
{
    assert_ok(sw_provider_register(entry));
    // Where that locale is not installed, this runs in the C locale.
    setlocale(LC_ALL, "de_DE.UTF-8");
    assert_options("sample", 2, 0.5, 1);
    assert_options("sample:warm-start=false:iterations=1e2", 100, 0.5, 0);
    assert_options("sample:slop=-.125:warm-start=0", 2, -0.125, 0);
    assert_options("sample:slop=1:slop=12.3E-3", 2, 0.0123, 1);
}
END_TEST

START_TEST(bad_option_is_refused_with_its_cure)
{
    assert_ok(sw_provider_register(entry));
    assert_not_found("sample:iteratoins=3", SW_ERR_NOT_FOUND, "iteratoins", "mean \"iterations\"");
    assert_not_found("sample:Warm_Start=1", SW_ERR_NOT_FOUND, "sample", "mean \"warm-start\"");
    assert_not_found("sample:colour=3", SW_ERR_NOT_FOUND, "colour", "iterations, slop, warm-start");
    assert_not_found("sample:iterations=101", SW_ERR_INVALID, "101", "from 1 to 100");
    assert_not_found("sample:iterations=2.5", SW_ERR_INVALID, "2.5", "whole number");
    assert_not_found("sample:iterations", SW_ERR_INVALID, "no value", "iterations=");
    assert_not_found("sample:warm-start=2", SW_ERR_INVALID, "warm-start", "true or false");
    const char *const values[] = {"sample:slop=",      "sample:slop=nan", "sample:slop=0,5",
                                  "sample:slop=1e999", "sample:slop=1/2", "sample:slop=.",
                                  "sample:slop=1e",    "sample:slop=0x1", "sample:slop=true"};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        assert_not_found(values[i], SW_ERR_INVALID, "slop", "from -1 to 1");
    }
    assert_not_found("smaple", SW_ERR_NOT_FOUND, "smaple", "mean \"sample\"");
    assert_not_found("", SW_ERR_INVALID, "provider", "name");
}
END_TEST

START_TEST(world_limit_and_requirements_are_enforced)
{
    table.max_worlds = 2;
    assert_ok(sw_provider_register(entry));
    sw_world *first = make_world("sample", 0);
    sw_world *second = make_world("sample", 0);
    sw_world_def def = sw_world_def_default();
    def.provider = "sample";
    sw_world *third;
    assert_refused(sw_world_create(&def, &third), SW_ERR_LIMIT, "2 worlds");
    sw_world_destroy(first);
    def.required = SW_CAP_CHAIN | SW_CAP_SLEEP;
    assert_refused(sw_world_create(&def, &third), SW_ERR_UNSUPPORTED, "chain, sleep");
    sw_world_destroy(make_world("sample", 0));
    sw_world_destroy(second);
}
END_TEST

void add_table_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "tables");
    tcase_add_checked_fixture(tcase, set_up, NULL);
    tcase_add_test(tcase, registered_provider_is_copied_and_comes_before_plugins);
    tcase_add_test(tcase, each_missing_slot_is_named);
    tcase_add_test(tcase, another_abi_is_refused);
    tcase_add_test(tcase, claim_needs_its_whole_extension);
    tcase_add_test(tcase, capabilities_from_a_later_release_are_dropped);
    tcase_add_test(tcase, bad_names_and_option_lists_are_refused);
    tcase_add_test(tcase, options_reach_the_provider_in_any_locale);
    tcase_add_test(tcase, bad_option_is_refused_with_its_cure);
    tcase_add_test(tcase, world_limit_and_requirements_are_enforced);
}
