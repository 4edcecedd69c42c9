if(NOT SWIVEL_CHECK_FOUND)
    message(STATUS "Swivel: tests skipped: Check was not found")
    return()
endif()

get_property(providers GLOBAL PROPERTY SWIVEL_PROVIDERS)
list(JOIN providers "\",\"" provider_names)

add_library(swivel_test_support STATIC support/support.c support/playground.c)
swivel_common_settings(swivel_test_support)
target_include_directories(swivel_test_support PUBLIC support)
target_compile_definitions(swivel_test_support PRIVATE "TEST_PROVIDERS=\"${provider_names}\"")
target_link_libraries(swivel_test_support PUBLIC swivel::swivel PkgConfig::SWIVEL_CHECK m)

# Makes the program and test test_NAME from the given sources, which define test_suite().
function(swivel_add_test name)
    add_executable(test_${name} ${ARGN})
    swivel_common_settings(test_${name})
    set_target_properties(test_${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    target_link_libraries(test_${name} PRIVATE swivel_test_support)
    add_dependencies(test_${name} swivel_providers)
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

swivel_add_subdirectories()
