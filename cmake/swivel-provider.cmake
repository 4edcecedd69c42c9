# swivel_add_provider(NAME sources...)
#
# Makes the target NAME_provider, which leaves the plugin NAME.so (NAME.dll on Windows) in the
# current build folder.
function(swivel_add_provider name)
    set(target ${name}_provider)
    add_library(${target} MODULE ${ARGN})
    target_link_libraries(${target} PRIVATE swivel::headers $<$<NOT:$<PLATFORM_ID:Windows>>:m>)
    # The generator expression keeps multi-configuration generators from adding a folder.
    set_target_properties(${target} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>
        C_STANDARD 17 C_VISIBILITY_PRESET hidden
        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    # Fused multiply-add would make results depend on the CPU.
    target_compile_options(${target} PRIVATE
        $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
    # Export only the entry point, however a static dependency was built.
    target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
endfunction()
