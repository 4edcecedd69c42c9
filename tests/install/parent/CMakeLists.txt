# A game that builds Swivel as part of itself: from SWIVEL_URL by FetchContent, or else from
# SWIVEL_SOURCE by add_subdirectory.
cmake_minimum_required(VERSION 3.21)
project(parent LANGUAGES C)

set(before "${CMAKE_C_FLAGS}|${CMAKE_BUILD_TYPE}|${CMAKE_C_STANDARD}|${BUILD_SHARED_LIBS}")
if(SWIVEL_URL)
    include(FetchContent)
    FetchContent_Declare(swivel GIT_REPOSITORY ${SWIVEL_URL} GIT_TAG ${SWIVEL_TAG})
    FetchContent_MakeAvailable(swivel)
else()
    add_subdirectory(${SWIVEL_SOURCE} swivel)
endif()
set(after "${CMAKE_C_FLAGS}|${CMAKE_BUILD_TYPE}|${CMAKE_C_STANDARD}|${BUILD_SHARED_LIBS}")
if(NOT after STREQUAL before)
    message(FATAL_ERROR "Swivel changed its parent's settings from ${before} to ${after}")
endif()
if(TARGET swivel_test_support OR TARGET hello OR TARGET swivel_command)
    message(FATAL_ERROR "Swivel builds its tests, examples or tools in a parent project")
endif()

add_executable(game ../game/main.c)
target_link_libraries(game PRIVATE swivel::swivel)
