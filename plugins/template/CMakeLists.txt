cmake_minimum_required(VERSION 3.21)
project(my_provider LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

# `swivel new` notes in local.cmake where its Swivel is. Elsewhere, set CMAKE_PREFIX_PATH.
include(${CMAKE_CURRENT_SOURCE_DIR}/local.cmake OPTIONAL)
find_package(swivel 1 CONFIG REQUIRED HINTS ${SWIVEL_HINTS})

swivel_add_provider(my_provider provider.c)
