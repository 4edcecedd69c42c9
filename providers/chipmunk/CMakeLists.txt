include(../common/common.cmake)

# Debian has neither a CMake package nor a pkg-config file for it.
find_path(SWIVEL_CHIPMUNK_INCLUDE_DIR chipmunk/chipmunk_private.h)
find_library(SWIVEL_CHIPMUNK_LIBRARY chipmunk)
if(SWIVEL_CHIPMUNK_INCLUDE_DIR)
    file(STRINGS ${SWIVEL_CHIPMUNK_INCLUDE_DIR}/chipmunk/chipmunk.h version
        REGEX "^#define CP_VERSION_")
    list(TRANSFORM version REPLACE "[^0-9]" "")
    list(JOIN version . version)
endif()
# The provider uses Chipmunk's private structs, which are those of one release.
if(NOT SWIVEL_CHIPMUNK_INCLUDE_DIR OR NOT SWIVEL_CHIPMUNK_LIBRARY OR NOT version STREQUAL "7.0.3")
    message(STATUS "Swivel: provider chipmunk skipped: Chipmunk2D 7.0.3 was not found "
        "(Debian: libchipmunk-dev)")
    return()
endif()
message(STATUS "Swivel: provider chipmunk uses Chipmunk2D ${version}")

swivel_bundled_provider(chipmunk backend.h joint.h lists.h
    batch.c body.c contact.c drive.c joint.c provider.c rolling.c rows.c shape.c sleep.c step.c
    sweep.c)
target_include_directories(swivel_chipmunk SYSTEM PRIVATE ${SWIVEL_CHIPMUNK_INCLUDE_DIR})
target_link_libraries(swivel_chipmunk PRIVATE swivel_engine_common ${SWIVEL_CHIPMUNK_LIBRARY})
target_compile_definitions(swivel_chipmunk PRIVATE "ENGINE_VERSION=\"${version}\"")
swivel_note_assertions(swivel_chipmunk ${SWIVEL_CHIPMUNK_LIBRARY} "Debug Enabled")
