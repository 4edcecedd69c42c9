include(../common/common.cmake)

# 3.2 changes joints and callbacks, though its package claims to be compatible.
swivel_find_box2d(Box2D3 3.1 math_functions.h)
if(NOT Box2D3_FOUND)
    message(STATUS "Swivel: provider box2d3 skipped: Box2D 3.1.x was not found "
        "(add its prefix to CMAKE_PREFIX_PATH)")
    return()
endif()
# The header tells, since a parent project's Box2D has no version to ask.
swivel_box2d_declares(is_new_enough b2Joint_SetConstraintTuning)
if(NOT is_new_enough)
    message(STATUS "Swivel: provider box2d3 skipped: this is Box2D 3.1.0, which lacks functions "
        "that it calls, such as b2Joint_SetConstraintTuning() (install 3.1.1 and set Box2D3_DIR)")
    return()
endif()
message(STATUS "Swivel: provider box2d3 uses Box2D ${Box2D3_VERSION}")

set(sources backend.h body.c bounce.c contact.c drive.c islands.c joint.c provider.c reaction.c
    shape.c sleep.c spin.c step.c)
swivel_bundled_provider(box2d3 ${sources})

# A plugin hides its copy of a static Box2D, so a game that wants native handles links this instead.
add_library(swivel_box2d3_static STATIC EXCLUDE_FROM_ALL ${sources})
swivel_source_settings(swivel_box2d3_static)
target_compile_definitions(swivel_box2d3_static PRIVATE SW_PROVIDER_ENTRY_NAME=sw_box2d3_entry)

# Only a static Box2D inside the plugin is the provider's alone.
target_compile_definitions(swivel_box2d3 PRIVATE
    ENGINE_IS_PRIVATE=$<STREQUAL:$<TARGET_PROPERTY:box2d::box2d,TYPE>,STATIC_LIBRARY>)
target_compile_definitions(swivel_box2d3_static PRIVATE ENGINE_IS_PRIVATE=0)

swivel_box2d_library(library)
foreach(target swivel_box2d3 swivel_box2d3_static)
    target_link_libraries(${target} PRIVATE swivel_engine_common PUBLIC box2d::box2d)
    target_compile_definitions(${target} PRIVATE "ENGINE_VERSION=\"${Box2D3_VERSION}\"")
    swivel_note_assertions(${target} "${library}" "b2InternalAssertFcn")
endforeach()
