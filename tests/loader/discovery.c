// Where plugins are looked for, and which files are refused.
#define _GNU_SOURCE
#include "loader_tests.h"
#include "scratch.h"

#include <dlfcn.h>
#include <fenv.h>
#include <float.h>
#include <pthread.h>
#include <sys/stat.h>

static char bytes[1 << 22];

static size_t read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    ck_assert(feof(file));
    fclose(file);
    return size;
}

static void write_file(const char *path, size_t size)
{
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void copy(const char *from, const char *to)
{
    write_file(to, read_file(from));
}

static void set_up(void)
{
    enter_scratch();
    unsetenv("SWIVEL_PLUGIN_PATH");
    ck_assert(mkdir("a", 0777) == 0 && mkdir("b", 0777) == 0);
}

static bool is_loaded(const char *path)
{
    return dlopen(path, RTLD_NOW | RTLD_NOLOAD) != NULL;
}

#define assert_from(provider, place) ck_assert_ptr_nonnull(strstr(find(provider).path, place))

START_TEST(bundled_provider_is_found_beside_the_library)
{
    ck_assert_str_eq(find(providers[_i]).name, providers[_i]);
    assert_from(providers[_i], "/swivel/");
    ck_assert_str_eq(find(NULL).name, "grid");
}
END_TEST

START_TEST(added_folders_come_first_then_the_variable_then_the_library)
{
    setenv("NOISY_NAME", "grid", 1);
    copy(NOISY, "a/other.so");
    copy(NOISY, "b/grid.so");
    assert_from("grid", "/swivel/grid.so");
    setenv("SWIVEL_PLUGIN_PATH", "missing:b:a", 1);
    assert_from("grid", "/b/grid.so");
    assert_ok(sw_provider_add_folder("a"));
    ck_assert_int_eq(chdir("/"), 0);
    assert_from("grid", "/a/other.so");
    assert_refused(sw_provider_add_folder("nonesuch"), SW_ERR_NOT_FOUND, "nonesuch");
}
END_TEST

START_TEST(working_directory_is_never_searched)
{
    copy(TEMPLATE, "my_provider.so");
    setenv("SWIVEL_PLUGIN_PATH", ":a::", 1);
    assert_not_found("my_provider", SW_ERR_NOT_FOUND, "my_provider", "SWIVEL_PLUGIN_PATH");
    ck_assert_str_eq(find("my_provider.so").name, "my_provider");
    assert_from("my_provider", "/my_provider.so");
}
END_TEST

START_TEST(matching_file_name_spares_loading_the_others)
{
    copy(NOISY, "a/aardvark.so");
    copy(TEMPLATE, "a/libmy_provider.so");
    setenv("SWIVEL_PLUGIN_PATH", "a", 1);
    find("my_provider");
    ck_assert(!is_loaded("a/aardvark.so"));
    find("noisy");
    ck_assert(is_loaded("a/aardvark.so"));
}
END_TEST

START_TEST(table_names_a_provider_and_its_file_does_not)
{
    copy(NOISY, "a/my_provider.so");
    copy(TEMPLATE, "a/zebra.so");
    setenv("SWIVEL_PLUGIN_PATH", "a", 1);
    assert_from("my_provider", "zebra.so");
    assert_not_found("zebra", SW_ERR_NOT_FOUND, "zebra", "my_provider");
}
END_TEST

START_TEST(name_without_a_version_means_the_newest)
{
    const char *const names[] = {"rock2", "rock10", "rock9", "rocket99"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[32];
        snprintf(path, sizeof path, "a/%zu.so", i);
        copy(NOISY, path);
        setenv("NOISY_NAME", names[i], 1);
        find(path);
    }
    ck_assert_str_eq(find("rock:iterations=3").name, "rock10");

    const char *newest = "";
    for (int i = 0; i < provider_count; i++) {
        if (strncmp(providers[i], "box2d", 5) == 0 && strcmp(providers[i], newest) > 0) {
            newest = providers[i];
        }
    }
    if (newest[0]) {
        ck_assert_str_eq(find("box2d").name, newest);
    }
}
END_TEST

START_TEST(path_may_hold_colons_spaces_and_accents)
{
    ck_assert_int_eq(mkdir("a/x:y é", 0777), 0);
    copy(TEMPLATE, "a/x:y é/plugin.so");
    ck_assert_str_eq(find("a/x:y é/plugin.so:iterations=3").name, "my_provider");
}
END_TEST

START_TEST(file_cut_at_any_length_is_refused)
{
    size_t size = read_file(TEMPLATE);
    for (size_t length = 0; length < size; length = length * 5 / 4 + 1) {
        write_file("a/cut.so", length);
        assert_not_found("a/cut.so", SW_ERR_FORMAT, "a/cut.so", "truncated");
    }
    write_file("a/cut.so", size - 1);
    assert_not_found("a/cut.so", SW_ERR_FORMAT, "a/cut.so", "truncated");
    write_file("a/cut.so", size);
    ck_assert_str_eq(find("a/cut.so").name, "my_provider");
}
END_TEST

static void fill_with_bad_files(void)
{
    size_t size = read_file(TEMPLATE);
    write_file("a/cut.so", size / 2);
    bytes[18] ^= 1;
    write_file("a/machine.so", size);
    write_file("a/text.so", strlen(strcpy(bytes, "not a library")));
    copy(FOREIGN, "a/foreign.so");
    copy(FAULTY, "a/future.so");
    setenv("FAULT", "wrong-abi", 1);
    ck_assert(mkfifo("a/pipe.so", 0666) == 0 && symlink("nowhere", "a/dangling.so") == 0);
}

START_TEST(bad_file_is_named_with_its_cause)
{
    fill_with_bad_files();
    assert_not_found("a/missing.so", SW_ERR_NOT_FOUND, "a/missing.so", "no such file");
    assert_not_found("a/text.so", SW_ERR_FORMAT, "a/text.so", "not a shared library");
    assert_not_found("a/machine.so", SW_ERR_FORMAT, "a/machine.so", "another processor");
    assert_not_found("a/foreign.so", SW_ERR_FORMAT, "a/foreign.so", "sw_provider_entry");
    assert_not_found("a/future.so", SW_ERR_VERSION, "a/future.so", "version 99");
    assert_not_found("a/pipe.so", SW_ERR_IO, "a/pipe.so", "not a file");
    assert_not_found("./b", SW_ERR_IO, "./b", "not a file");
    setenv("SWIVEL_PLUGIN_PATH", "a", 1);
    assert_not_found("cut", SW_ERR_FORMAT, "a/cut.so", "truncated");
}
END_TEST

START_TEST(good_files_load_beside_bad_ones)
{
    fill_with_bad_files();
    copy("a/cut.so", "a/grid.so");
    copy(TEMPLATE, "a/zebra.so");
    setenv("SWIVEL_PLUGIN_PATH", "a:a/", 1);
    assert_from("grid", "/swivel/grid.so");

    sw_provider_info listed[32];
    uint32_t count;
    assert_ok(sw_provider_list(0, SW_BUFFER(listed, 32), &count));
    uint32_t good = (uint32_t)provider_count + 1;
    ck_assert_uint_eq(count, good + 8);
    for (uint32_t i = 0; i < count; i++) {
        ck_assert_int_eq(listed[i].name != NULL, i < good);
        ck_assert(i < good || strstr(listed[i].refusal, listed[i].path));
        ck_assert(i == 0 || i >= good || strcmp(listed[i - 1].name, listed[i].name) < 0);
    }
    assert_ok(sw_provider_list(SW_CAP_ROTATION, SW_BUFFER(listed, 1), &count));
    ck_assert_uint_eq(count, (uint32_t)provider_count);
}
END_TEST

START_TEST(loading_leaves_the_floating_point_mode_alone)
{
    fesetround(FE_TOWARDZERO);
    find(NOISY);
    volatile float least_normal = FLT_MIN;
    ck_assert_int_eq(fegetround(), FE_TOWARDZERO);
    ck_assert(least_normal / 4 > 0);
}
END_TEST

START_TEST(plugin_replaced_by_a_rename_keeps_its_old_code)
{
    copy(TEMPLATE, "a/plugin.so");
    sw_world *world = make_world("a/plugin.so", -10);
    copy(NOISY, "a/next");
    ck_assert_int_eq(rename("a/next", "a/plugin.so"), 0);
    run_ticks(world, 2, 0);
    ck_assert_str_eq(find("a/plugin.so").name, "my_provider");
    sw_world_destroy(world);
}
END_TEST

static void *find_name(void *provider)
{
    sw_provider_info info;
    return sw_provider_find(provider, &info, sizeof info) == SW_OK ? (void *)info.name : NULL;
}

START_TEST(threads_that_race_to_load_get_one_provider)
{
    pthread_t threads[6];
    for (size_t i = 0; i < 6; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, find_name, TEMPLATE), 0);
    }
    for (size_t i = 0; i < 6; i++) {
        void *name;
        pthread_join(threads[i], &name);
        ck_assert_ptr_eq(name, find(TEMPLATE).name);
    }
}
END_TEST

void add_discovery_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "discovery");
    tcase_add_checked_fixture(tcase, set_up, remove_scratch);
    add_provider_test(tcase, bundled_provider_is_found_beside_the_library);
    tcase_add_test(tcase, added_folders_come_first_then_the_variable_then_the_library);
    tcase_add_test(tcase, working_directory_is_never_searched);
    tcase_add_test(tcase, matching_file_name_spares_loading_the_others);
    tcase_add_test(tcase, table_names_a_provider_and_its_file_does_not);
    tcase_add_test(tcase, name_without_a_version_means_the_newest);
    tcase_add_test(tcase, path_may_hold_colons_spaces_and_accents);
    tcase_add_test(tcase, file_cut_at_any_length_is_refused);
    tcase_add_test(tcase, bad_file_is_named_with_its_cause);
    tcase_add_test(tcase, good_files_load_beside_bad_ones);
    tcase_add_test(tcase, loading_leaves_the_floating_point_mode_alone);
    tcase_add_test(tcase, plugin_replaced_by_a_rename_keeps_its_old_code);
    tcase_add_test(tcase, threads_that_race_to_load_get_one_provider);
}
