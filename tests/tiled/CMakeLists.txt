if(NOT TARGET swivel_assets)
    swivel_skip_test(tiled "it needs the assets library")
    return()
endif()

swivel_add_test(tiled main.c loading.c refusals.c building.c corpus.c)
target_link_libraries(test_tiled PRIVATE swivel::assets PkgConfig::SWIVEL_ZLIB PkgConfig::SWIVEL_ZSTD)

if(TARGET swivel_command)
    add_test(NAME map_command COMMAND ${CMAKE_COMMAND}
        -DSWIVEL=$<TARGET_FILE:swivel_command> -DMAP=${CMAKE_CURRENT_SOURCE_DIR}/level.tmx
        -P ${CMAKE_CURRENT_SOURCE_DIR}/command.cmake)
endif()
