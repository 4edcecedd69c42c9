# Finds the optional libraries. Each provider finds its own engine.

find_package(Threads REQUIRED)
find_package(PkgConfig QUIET)

# Makes the target PkgConfig::SWIVEL_NAME and sets SWIVEL_NAME_FOUND, with NAME in capitals, if the
# library is there in its least version or a later one.
function(swivel_find_library name package least)
    string(TOUPPER SWIVEL_${name} prefix)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(${prefix} QUIET IMPORTED_TARGET ${package}>=${least})
    endif()
    if(PKG_CONFIG_FOUND AND NOT ${prefix}_FOUND)
        pkg_check_modules(${prefix}_ANY QUIET ${package})
        if(${prefix}_ANY_FOUND)
            message(STATUS "Swivel: ${name} ${${prefix}_ANY_VERSION} is too old, and is not used; "
                "install ${least} or later")
        endif()
    endif()
endfunction()

# docs/getting-started.md has the same versions. One without a reason is the oldest that was tried.
swivel_find_library(Jansson jansson 2.11) # json_error_code()
swivel_find_library(Expat expat 2.2.5)
swivel_find_library(zlib zlib 1.2.8)
swivel_find_library(zstd libzstd 1.3.3)
swivel_find_library(SDL2 sdl2 2.0.18) # SDL_RenderGeometry()
swivel_find_library(Check check 0.13.0) # TTest
