if(NOT UNIX)
    message(STATUS "Swivel: the benchmark is skipped; it needs POSIX clocks")
    return()
endif()

add_library(swivel_bench_harness OBJECT command.c harness.c heap.c judge.c scene.c
    staged/assorted.c staged/hard.c staged/heavy.c staged/stage.c)
swivel_source_settings(swivel_bench_harness)
target_include_directories(swivel_bench_harness PUBLIC . ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(swivel_bench_harness PUBLIC swivel::headers m)

# Builds every benchmark program that this configuration has.
add_custom_target(swivel_benches)

# The tests are of the answers, never of the times. CTest ignores the exit status of a test that has
# a pattern, so a sanitizer's report needs one too.
function(swivel_add_bench_test program scene amount answer)
    add_test(NAME ${program}-${scene} COMMAND ${program} ${scene} ${amount} ${ARGN})
    set_tests_properties(${program}-${scene} PROPERTIES
        PASS_REGULAR_EXPRESSION "^engine=[^\n]* ${answer} "
        FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
endfunction()

# Between them these use every shape and joint of a rig, and answer alike on any sound engine.
function(swivel_add_staged_tests program)
    set(under_100 "[0-9]?[0-9](\\.[0-9e-]+)?")
    set(from_10_to_1000 "[1-9][0-9][0-9]?(\\.[0-9]+)?") # Less would mean that no ragdoll landed.
    swivel_add_bench_test(${program} tall_pyramid 0.1 "sink_mm=${under_100}" ${ARGN})
    swivel_add_bench_test(${program} ragdoll_rain 0.02
        "gap_mean_mm=${under_100} gap_max_mm=${from_10_to_1000}" ${ARGN})
    swivel_add_bench_test(${program} blender 0.02 "escaped=0" ${ARGN})
    swivel_add_bench_test(${program} washer 0.1 "escaped=0" ${ARGN})
    swivel_add_bench_test(${program} heaped_chains 0.03
        "gap_mean_mm=${under_100} [^ ]* escaped=0" ${ARGN})
    swivel_add_bench_test(${program} hills 0.02 "escaped=0" ${ARGN})
    swivel_add_bench_test(${program} cantilever 0.25 "drift_mm=${under_100}" ${ARGN})
    swivel_add_bench_test(${program} pendulum 1 "height_percent=0\\.[0-9]+" ${ARGN})
endfunction()

function(swivel_add_bench name)
    cmake_parse_arguments(PARSE_ARGV 1 bench "STAGED" "PROVIDER" "SOURCES")
    add_executable(${name} ${bench_SOURCES})
    swivel_source_settings(${name})
    target_link_libraries(${name} PRIVATE swivel_bench_harness)
    add_dependencies(swivel_benches ${name})
    swivel_add_bench_test(${name} rays 20 "hits=384" ${bench_PROVIDER})
    swivel_add_bench_test(${name} tiles 30 "awake=30 escaped=0" ${bench_PROVIDER})
    if(bench_STAGED)
        swivel_add_staged_tests(${name} ${bench_PROVIDER})
    endif()
endfunction()

swivel_add_bench(swivel-bench STAGED SOURCES main.c swivel_driver.c swivel_rig.c PROVIDER grid)
target_link_libraries(swivel-bench PRIVATE swivel::swivel)
add_dependencies(swivel-bench swivel_providers)
add_test(NAME swivel-bench-bad-option COMMAND swivel-bench crowd 10 grid bodies-per-cell=two)
set_tests_properties(swivel-bench-bad-option PROPERTIES
    PASS_REGULAR_EXPRESSION "^bodies-per-cell=two needs a whole number")

file(GLOB ecs_driver CONFIGURE_DEPENDS ecs_driver.c)
if(ecs_driver)
    target_sources(swivel-bench PRIVATE ${ecs_driver})
    target_compile_definitions(swivel-bench PRIVATE HAS_ECS_DRIVER)
endif()

# Each in a folder of its own, since every Box2D package names its target box2d::box2d.
foreach(engine box2d3 box2d2 chipmunk)
    if(TARGET swivel_${engine})
        add_subdirectory(${engine})
    else()
        message(STATUS "Swivel: bench-${engine} skipped, as the provider ${engine} is")
    endif()
endforeach()
add_subdirectory(box2d_dev)
