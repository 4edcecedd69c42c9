if(NOT SWIVEL_BUILD_TOOLS AND NOT SWIVEL_BUILD_EXAMPLES)
    return()
endif()
# 2.0.18 brought SDL_RenderGeometry.
if(NOT SWIVEL_SDL2_FOUND OR SWIVEL_SDL2_VERSION VERSION_LESS 2.0.18)
    message(STATUS "Swivel: windows skipped: SDL2 2.0.18 or later was not found")
    return()
endif()

add_library(swivel_window STATIC camera.c draw.c overlay.c text.c window.c)
swivel_source_settings(swivel_window)
target_include_directories(swivel_window INTERFACE .)
target_link_libraries(swivel_window PUBLIC swivel::swivel PRIVATE PkgConfig::SWIVEL_SDL2 m)
