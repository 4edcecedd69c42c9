file(GLOB grid_sources CONFIGURE_DEPENDS *.c)
swivel_bundled_provider(grid ${grid_sources})
target_link_libraries(swivel_grid PRIVATE swivel_geometry)

# AVX-512 has fused multiply-adds whatever the flags say, and GCC's vectorizer would use them.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    set_source_files_properties(kernels_avx512.c PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
endif()
