if(NOT SWIVEL_BUILD_TOOLS)
    return()
endif()
if(NOT TARGET swivel_assets)
    message(STATUS "Swivel: the swivel command is skipped; it needs the assets library")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c compare/*.c)
if(NOT TARGET swivel_conformance)
    list(FILTER sources EXCLUDE REGEX "/check[^/]*$")
endif()
if(NOT TARGET swivel_window)
    list(FILTER sources EXCLUDE REGEX "/view[^/]*$")
endif()

file(GLOB embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.json compare/*.html
    compare/*.css compare/*.js)
add_custom_command(OUTPUT embedded_files.c
    COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded}" -DOUTPUT=embedded_files.c
        -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS ${embedded} embed.cmake
    VERBATIM)

add_executable(swivel_command ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c)
target_include_directories(swivel_command PRIVATE .)
swivel_source_settings(swivel_command)
set_target_properties(swivel_command PROPERTIES OUTPUT_NAME swivel)
target_link_libraries(swivel_command PRIVATE
    swivel::assets PkgConfig::SWIVEL_JANSSON PkgConfig::SWIVEL_ZLIB m
    $<TARGET_NAME_IF_EXISTS:swivel_conformance> $<TARGET_NAME_IF_EXISTS:swivel_window>)
add_dependencies(swivel_command swivel_providers)

target_compile_definitions(swivel_command PRIVATE
    $<$<TARGET_EXISTS:swivel_conformance>:HAS_CHECK> $<$<TARGET_EXISTS:swivel_window>:HAS_VIEW>)
