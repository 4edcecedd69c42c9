add_executable(hello hello.c)
swivel_source_settings(hello)
target_link_libraries(hello PRIVATE swivel::swivel)
add_dependencies(hello swivel_providers)

get_property(providers GLOBAL PROPERTY SWIVEL_PROVIDERS)
foreach(provider IN LISTS providers)
    add_test(NAME hello_${provider} COMMAND hello ${provider})
    set_tests_properties(hello_${provider} PROPERTIES
        PASS_REGULAR_EXPRESSION "On ${provider} the box rests at y = 3(49|50|51)")
endforeach()

swivel_add_subdirectories()
