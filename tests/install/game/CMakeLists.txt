cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)
find_package(swivel 1 REQUIRED COMPONENTS assets)

add_executable(game main.c)
target_compile_definitions(game PRIVATE WITH_ASSETS)
target_link_libraries(game PRIVATE swivel::swivel swivel::assets)

add_executable(static_game main.c)
target_compile_definitions(static_game PRIVATE WITH_ASSETS WITH_GRID)
target_link_libraries(static_game PRIVATE swivel::grid_static swivel::assets_static)
