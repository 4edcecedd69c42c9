include(../common/common.cmake)

# This is the project's only C++, so nothing else may depend on there being a compiler for it.
include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
    message(STATUS "Swivel: provider box2d2 skipped: no C++ compiler was found")
    return()
endif()
enable_language(CXX)

swivel_find_box2d(Box2D2 2.4 b2_world.h)
if(NOT Box2D2_FOUND OR Box2D2_VERSION STREQUAL "2.4.0")
    message(STATUS "Swivel: provider box2d2 skipped: Box2D 2.4.1 or 2.4.2 was not found "
        "(Debian: libbox2d-dev)")
    return()
endif()
message(STATUS "Swivel: provider box2d2 uses Box2D ${Box2D2_VERSION}")

swivel_bundled_provider(box2d2
    backend.h drives.h inset.h replace.h touches.h
    body.cpp contact.cpp grooves.cpp joint.cpp provider.cpp reaction.cpp rolling.cpp rounded.cpp
    shape.cpp sleep.cpp step.cpp)
target_link_libraries(swivel_box2d2 PRIVATE swivel_engine_common box2d::box2d)
set_target_properties(swivel_box2d2 PROPERTIES
    CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
target_compile_options(swivel_box2d2 PRIVATE -fno-exceptions)
# Box2D's headers give its inline functions and type information default visibility.
target_link_options(swivel_box2d2 PRIVATE
    $<$<PLATFORM_ID:Linux>:LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map>)

swivel_box2d_library(library)
swivel_note_assertions(swivel_box2d2 "${library}" "IsLocked\\(\\) == false")
target_compile_definitions(swivel_box2d2 PRIVATE "ENGINE_VERSION=\"${Box2D2_VERSION}\"")
