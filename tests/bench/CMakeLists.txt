if(NOT UNIX)
    message(STATUS "Swivel: the benchmark is skipped; it needs POSIX clocks")
    return()
endif()

add_library(swivel_bench_harness OBJECT harness.c heap.c judge.c scene.c)
swivel_common_settings(swivel_bench_harness)
target_include_directories(swivel_bench_harness PUBLIC . ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(swivel_bench_harness PUBLIC swivel::headers m)

# Builds every benchmark program that this configuration has.
add_custom_target(swivel_benches)

# The test is of the answers, never of the times: every engine's rays must hit the same circles.
function(swivel_add_bench name)
    cmake_parse_arguments(PARSE_ARGV 1 bench "" "PROVIDER" "SOURCES")
    add_executable(${name} ${bench_SOURCES})
    swivel_common_settings(${name})
    target_link_libraries(${name} PRIVATE swivel_bench_harness)
    add_dependencies(swivel_benches ${name})
    add_test(NAME ${name}-rays COMMAND ${name} rays 20 ${bench_PROVIDER})
    set_tests_properties(${name}-rays PROPERTIES PASS_REGULAR_EXPRESSION "^engine=[^\n]*hits=384 ")
    add_test(NAME ${name}-tiles COMMAND ${name} tiles 30 ${bench_PROVIDER})
    set_tests_properties(${name}-tiles PROPERTIES PASS_REGULAR_EXPRESSION "awake=30 escaped=0 ")
endfunction()

swivel_add_bench(swivel-bench SOURCES main.c swivel_driver.c PROVIDER grid)
target_link_libraries(swivel-bench PRIVATE swivel::swivel)
add_dependencies(swivel-bench swivel_providers)

file(GLOB ecs_driver CONFIGURE_DEPENDS ecs_driver.c)
if(ecs_driver)
    target_sources(swivel-bench PRIVATE ${ecs_driver})
    target_compile_definitions(swivel-bench PRIVATE HAS_ECS_DRIVER)
endif()

# Each in a folder of its own, since both Box2D packages name their target box2d::box2d.
foreach(engine box2d3 box2d2 chipmunk)
    if(TARGET swivel_${engine})
        add_subdirectory(${engine})
    endif()
endforeach()
