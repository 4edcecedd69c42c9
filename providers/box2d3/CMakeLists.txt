include(../common/common.cmake)

# 3.2 changes joints and callbacks, though its package claims to be compatible.
swivel_find_box2d(Box2D3 3.1 math_functions.h)
if(NOT Box2D3_FOUND)
    message(STATUS "Swivel: provider box2d3 skipped: Box2D 3.1.x was not found "
        "(add its prefix to CMAKE_PREFIX_PATH)")
    return()
endif()
message(STATUS "Swivel: provider box2d3 uses Box2D ${Box2D3_VERSION}")

swivel_bundled_provider(box2d3 backend.h body.c contact.c joint.c provider.c shape.c step.c)
target_link_libraries(swivel_box2d3 PRIVATE swivel_engine_common box2d::box2d)
target_compile_definitions(swivel_box2d3 PRIVATE "ENGINE_VERSION=\"${Box2D3_VERSION}\"")

swivel_box2d_library(library)
swivel_note_assertions(swivel_box2d3 "${library}" "b2InternalAssertFcn")
