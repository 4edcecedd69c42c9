swivel_add_test(systems suite.c stage.c bodies.c kinematics.c events.c pipeline.c rollback.c
    world_calls.c)

swivel_add_test(many_worlds many_worlds.c stage.c)
target_link_libraries(test_many_worlds PRIVATE Threads::Threads)

# The examples that are built on the ECS and on the world API.
foreach(provider IN LISTS providers)
    if(TARGET bomberlike)
        add_test(NAME bomberlike-${provider}
            COMMAND ${CMAKE_COMMAND} -DGAME=$<TARGET_FILE:bomberlike> -DPROVIDER=${provider}
                -P ${CMAKE_CURRENT_SOURCE_DIR}/bomberlike.cmake)
    endif()
    if(TARGET own_entities)
        add_test(NAME own_entities-${provider} COMMAND own_entities ${provider})
        # A Chipmunk with assertions prints a banner first, which ends in "checks".
        set_tests_properties(own_entities-${provider} PROPERTIES PASS_REGULAR_EXPRESSION
            "(^|checks\n)(crate [234] burns\n)(crate [234] burns\n)(crate [234] burns\n)crate 0 rests at \\(100, 3(79|80|81)\\)")
    endif()
endforeach()
