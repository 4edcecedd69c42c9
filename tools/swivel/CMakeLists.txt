if(NOT SWIVEL_BUILD_TOOLS)
    return()
endif()
if(NOT TARGET swivel_assets)
    message(STATUS "Swivel: the swivel command is skipped; it needs the assets library")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c compare/*.c)

# A command whose library is missing only says what to install.
macro(swivel_optional_command name library)
    if(NOT TARGET ${library})
        list(FILTER sources EXCLUDE REGEX "/${name}[^/]*$")
        list(APPEND sources absent/${name}.c)
    endif()
endmacro()
swivel_optional_command(check swivel_conformance)
swivel_optional_command(view swivel_window)

file(GLOB embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.json compare/*.html
    compare/*.css compare/*.js)
add_custom_command(OUTPUT embedded_files.c
    COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded}" -DOUTPUT=embedded_files.c
        -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS ${embedded} embed.cmake
    VERBATIM)

add_executable(swivel_command ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c)
target_include_directories(swivel_command PRIVATE . ${PROJECT_SOURCE_DIR}/plugins)
swivel_source_settings(swivel_command)
set_target_properties(swivel_command PROPERTIES OUTPUT_NAME swivel)
target_link_libraries(swivel_command PRIVATE
    swivel::assets swivel_geometry PkgConfig::SWIVEL_JANSSON PkgConfig::SWIVEL_ZLIB m
    $<TARGET_NAME_IF_EXISTS:swivel_conformance> $<TARGET_NAME_IF_EXISTS:swivel_window>)
add_dependencies(swivel_command swivel_providers)
