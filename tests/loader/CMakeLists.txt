if(NOT UNIX)
    swivel_skip_test(loader "it needs fork()")
    return()
endif()

# swivel_test_plugin() and the template's targets come from ../conformance.
swivel_test_plugin(noisy noisy.c)
target_link_libraries(test_plugin_noisy PRIVATE test_template)
swivel_test_plugin(foreign foreign.c)

swivel_add_test(loader main.c discovery.c tables.c)
target_link_libraries(test_loader PRIVATE test_template Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(test_loader PRIVATE
    TEMPLATE="$<TARGET_FILE:test_plugin_my_provider>" FAULTY="$<TARGET_FILE:test_plugin_faulty>"
    NOISY="$<TARGET_FILE:test_plugin_noisy>" FOREIGN="$<TARGET_FILE:test_plugin_foreign>")
add_dependencies(test_loader
    test_plugin_my_provider test_plugin_faulty test_plugin_noisy test_plugin_foreign)

# The platform layer is private to libswivel, so this test has its own copy.
file(GLOB platform CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/platform/*.c)
swivel_add_test(platform platform.c ${platform} ${PROJECT_SOURCE_DIR}/core/base/memory.c)
target_include_directories(test_platform PRIVATE ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(test_platform PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
