find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT TARGET swivel_command OR NOT Python3_FOUND)
    swivel_skip_test(command "needs the swivel command and Python 3.10")
    return()
endif()

set(cases ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/cases.py $<TARGET_FILE:swivel_command>)
get_property(providers GLOBAL PROPERTY SWIVEL_PROVIDERS)
foreach(provider IN LISTS providers)
    add_test(NAME cases_${provider} COMMAND ${cases} ${provider})
endforeach()

# test_template comes from ../conformance.
add_library(test_plugin_marking MODULE marking.c)
swivel_source_settings(test_plugin_marking)
target_link_libraries(test_plugin_marking PRIVATE test_template)
set_target_properties(test_plugin_marking PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/plugins/marking)

add_test(NAME command COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/command.py)
set_property(TEST command PROPERTY ENVIRONMENT
    SWIVEL=$<TARGET_FILE:swivel_command> FAULTY=$<TARGET_FILE:test_plugin_faulty>
    MARKING=$<TARGET_FILE:test_plugin_marking>)
