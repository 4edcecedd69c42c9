# Finds the optional libraries. Each provider finds its own engine.

find_package(Threads REQUIRED)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    # Targets: PkgConfig::SWIVEL_JANSSON and so on.
    pkg_check_modules(SWIVEL_JANSSON QUIET IMPORTED_TARGET jansson)
    pkg_check_modules(SWIVEL_EXPAT QUIET IMPORTED_TARGET expat)
    pkg_check_modules(SWIVEL_ZLIB QUIET IMPORTED_TARGET zlib)
    pkg_check_modules(SWIVEL_ZSTD QUIET IMPORTED_TARGET libzstd)
    pkg_check_modules(SWIVEL_SDL2 QUIET IMPORTED_TARGET sdl2)
    pkg_check_modules(SWIVEL_CHECK QUIET IMPORTED_TARGET check)
endif()
