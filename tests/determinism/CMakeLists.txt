# It needs no library but Swivel, so that it can be cross-built.
add_executable(swivel_checksums checksums.c ../support/playground.c)
swivel_common_settings(swivel_checksums)
target_link_libraries(swivel_checksums PRIVATE swivel::swivel m)
add_dependencies(swivel_checksums swivel_grid)
