include(../common/common.cmake)

# 3.2 changes joints and callbacks, though its package claims to be compatible.
swivel_find_box2d(Box2D3 3.1 math_functions.h)
if(NOT Box2D3_FOUND)
    message(STATUS "Swivel: provider box2d3 skipped: Box2D 3.1.x was not found "
        "(add its prefix to CMAKE_PREFIX_PATH)")
    return()
endif()
message(STATUS "Swivel: provider box2d3 uses Box2D ${Box2D3_VERSION}")

set(sources backend.h body.c contact.c joint.c provider.c shape.c step.c)
swivel_bundled_provider(box2d3 ${sources})

# A plugin hides its copy of a static Box2D, so a game that wants native handles links this instead.
add_library(swivel_box2d3_static STATIC EXCLUDE_FROM_ALL ${sources})
swivel_source_settings(swivel_box2d3_static)
target_compile_definitions(swivel_box2d3_static PRIVATE SW_PROVIDER_ENTRY_NAME=sw_box2d3_entry)

swivel_box2d_library(library)
foreach(target swivel_box2d3 swivel_box2d3_static)
    target_link_libraries(${target} PRIVATE swivel_engine_common PUBLIC box2d::box2d)
    target_compile_definitions(${target} PRIVATE "ENGINE_VERSION=\"${Box2D3_VERSION}\"")
    swivel_note_assertions(${target} "${library}" "b2InternalAssertFcn")
endforeach()
