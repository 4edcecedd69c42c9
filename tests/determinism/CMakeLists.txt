# It needs no library but Swivel, so that it can be cross-built.
add_executable(swivel_checksums checksums.c ../support/playground.c)
swivel_common_settings(swivel_checksums)
target_link_libraries(swivel_checksums PRIVATE swivel::swivel m)
add_dependencies(swivel_checksums swivel_grid)

# A change that alters checksums.txt must raise the revision of the core or of grid.
function(swivel_add_same_bits name)
    add_test(NAME same_bits_${name} COMMAND swivel_checksums
        ${CMAKE_CURRENT_SOURCE_DIR}/checksums.txt ${ARGN})
endfunction()

swivel_add_same_bits(scalar grid:vector=0 1)
swivel_add_same_bits(vector_rounding_up grid:vector=1 1 upward)
swivel_add_same_bits(avx2_on_threads grid:vector=2 2)
swivel_add_same_bits(widest_on_threads grid 3)

# A fused multiply-add in a path that this processor does not take would change no checksum here.
if(CMAKE_OBJDUMP AND TARGET swivel_grid)
    add_test(NAME nothing_fused
        COMMAND ${CMAKE_OBJDUMP} -d --no-show-raw-insn $<TARGET_FILE:swivel_grid>)
    set_tests_properties(nothing_fused PROPERTIES
        FAIL_REGULAR_EXPRESSION "\t(vfn?m(add|sub)|fn?m(add|sub|la|ls)\t)")
endif()
