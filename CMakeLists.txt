cmake_minimum_required(VERSION 3.21)
project(swivel VERSION 1.0.0 LANGUAGES C
    DESCRIPTION "Provider-neutral 2D physics for ECS games")

option(SWIVEL_BUILD_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(SWIVEL_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(SWIVEL_BUILD_TOOLS "Build the swivel command" ${PROJECT_IS_TOP_LEVEL})
option(SWIVEL_WERROR "Treat warnings in the source as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/targets.cmake)
include(cmake/dependencies.cmake)

add_library(swivel_headers INTERFACE)
add_library(swivel::headers ALIAS swivel_headers)
target_include_directories(swivel_headers INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

if(SWIVEL_BUILD_TESTS)
    enable_testing()
endif()

add_subdirectory(core)
foreach(part core/assets providers/grid providers/box2d3 providers/box2d2 providers/chipmunk
        plugins/conformance tools/window tools/swivel)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
        add_subdirectory(${part})
    endif()
endforeach()
if(SWIVEL_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(SWIVEL_BUILD_TESTS)
    add_subdirectory(tests)
endif()
