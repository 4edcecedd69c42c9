# Settings that every Swivel target shares. They belong to targets, never to global flags.

# The build tree is laid out as an install is, so that programs find their files in both alike.
set(SWIVEL_LIBDIR lib)
if(CMAKE_INSTALL_LIBDIR AND NOT IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}")
    set(SWIVEL_LIBDIR ${CMAKE_INSTALL_LIBDIR})
endif()
set(SWIVEL_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(SWIVEL_LIB_DIR ${PROJECT_BINARY_DIR}/${SWIVEL_LIBDIR})
set(SWIVEL_PLUGIN_DIR ${SWIVEL_LIB_DIR}/swivel)

# Builds every provider that this configuration has.
add_custom_target(swivel_providers)

function(swivel_common_settings target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
        POSITION_INDEPENDENT_CODE ON
        RUNTIME_OUTPUT_DIRECTORY ${SWIVEL_BIN_DIR}
        LIBRARY_OUTPUT_DIRECTORY ${SWIVEL_LIB_DIR}
        ARCHIVE_OUTPUT_DIRECTORY ${SWIVEL_LIB_DIR})
    # Fused multiply-add would make results depend on the CPU.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno)
    # Given -march=native or the like, GCC 12's vectorizer fuses the products of a rotation anyway.
    if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|i.86)$")
        target_compile_options(${target} PRIVATE -mno-fma -mno-fma4 -mno-avx512f)
    elseif(CMAKE_C_COMPILER_ID STREQUAL GNU)
        target_compile_options(${target} PRIVATE -fno-tree-vectorize)
    endif()
endfunction()

# For the product's own source.
function(swivel_source_settings target)
    swivel_common_settings(${target})
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wconversion $<$<BOOL:${SWIVEL_WERROR}>:-Werror>)
    target_compile_definitions(${target} PRIVATE SWI_BIN_TO_LIB="../${SWIVEL_LIBDIR}")
endfunction()

# Offers a target to users as swivel::NAME, both in this build and once installed.
function(swivel_publish target name)
    add_library(swivel::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    set_property(GLOBAL APPEND PROPERTY SWIVEL_PUBLISHED ${target})
endfunction()

# Makes TARGET_static, with the code of the library TARGET, and publishes it as swivel::NAME.
function(swivel_static_twin target name)
    if(WIN32)
        # A DLL's objects would make every program that links them export Swivel.
        get_target_property(sources ${target} SOURCES)
        add_library(${target}_static STATIC ${sources})
        target_include_directories(${target}_static PRIVATE
            $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    else()
        add_library(${target}_static STATIC $<TARGET_OBJECTS:${target}>)
    endif()
    swivel_source_settings(${target}_static)
    set_target_properties(${target}_static PROPERTIES OUTPUT_NAME ${target} LINKER_LANGUAGE C)
    target_compile_definitions(${target}_static PUBLIC SW_STATIC)
    target_link_libraries(${target}_static PUBLIC swivel::headers PRIVATE m)
    swivel_publish(${target}_static ${name})
endfunction()

# Makes the target swivel_NAME, which builds the plugin NAME from the given sources.
function(swivel_bundled_provider name)
    add_library(swivel_${name} MODULE ${ARGN})
    swivel_source_settings(swivel_${name})
    target_link_libraries(swivel_${name} PRIVATE swivel_base swivel_plugin_errors)
    set_target_properties(swivel_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${SWIVEL_PLUGIN_DIR})
    # Export only the entry point, however a static dependency was built.
    target_link_options(swivel_${name} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
    add_dependencies(swivel_providers swivel_${name})
    set_property(GLOBAL APPEND PROPERTY SWIVEL_PROVIDERS ${name})
endfunction()

# Adds each folder here that has a CMakeLists.txt.
function(swivel_add_subdirectories)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        get_filename_component(folder ${list} DIRECTORY)
        add_subdirectory(${folder})
    endforeach()
endfunction()
