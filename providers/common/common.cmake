# What the providers of third-party engines share.
include_guard(GLOBAL)

file(GLOB common_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.[ch])
add_library(swivel_engine_common STATIC EXCLUDE_FROM_ALL ${common_sources})
swivel_source_settings(swivel_engine_common)
target_include_directories(swivel_engine_common PUBLIC ${CMAKE_CURRENT_LIST_DIR}/..)
target_link_libraries(swivel_engine_common PUBLIC swivel_geometry Threads::Threads)

# Box2D 2.4 and 3 share a package name and a target name. Each provider looks under a package name
# of its own, in its own directory, and only at the version file until that fits.
macro(swivel_find_box2d package version)
    if(TARGET box2d::box2d)
        # A parent project's Box2D would silently stand in for the one found here.
        set(${package}_FOUND FALSE)
        get_target_property(folders box2d::box2d INTERFACE_INCLUDE_DIRECTORIES)
        foreach(folder IN LISTS folders)
            string(REGEX REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1" folder "${folder}")
            if(EXISTS "${folder}/box2d/${ARGN}")
                set(${package}_FOUND TRUE)
                set(${package}_VERSION ${version})
            endif()
        endforeach()
    else()
        # The range lets the search go on past a later minor version under another prefix.
        find_package(${package} ${version}...${version}.999 CONFIG QUIET NAMES box2d)
    endif()
    if(${package}_FOUND AND NOT ${package}_VERSION MATCHES "^${version}(\\.|$)")
        set(${package}_FOUND FALSE)
    endif()
endmacro()

# Whether the Box2D that was found names this function in its main header.
function(swivel_box2d_declares out name)
    set(${out} FALSE PARENT_SCOPE)
    get_target_property(folders box2d::box2d INTERFACE_INCLUDE_DIRECTORIES)
    foreach(folder IN LISTS folders)
        string(REGEX REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1" folder "${folder}")
        if(EXISTS "${folder}/box2d/box2d.h")
            file(STRINGS "${folder}/box2d/box2d.h" found LIMIT_COUNT 1 REGEX "${name}")
            if(found)
                set(${out} TRUE PARENT_SCOPE)
            endif()
        endif()
    endforeach()
endfunction()

# The file of an installed Box2D, or nothing for one that a parent project builds.
function(swivel_box2d_library out)
    get_target_property(installed box2d::box2d IMPORTED)
    set(file "")
    if(installed)
        get_target_property(file box2d::box2d LOCATION)
    endif()
    set(${out} "${file}" PARENT_SCOPE)
endfunction()

# Defines ENGINE_ASSERTS for the target: whether the library holds a text that only assertions leave.
function(swivel_note_assertions target library text)
    set(asserts $<CONFIG:Debug,RelWithDebInfo>)
    if(library)
        file(STRINGS ${library} found LIMIT_COUNT 1 REGEX "${text}")
        string(COMPARE NOTEQUAL "${found}" "" asserts)
    endif()
    target_compile_definitions(${target} PRIVATE ENGINE_ASSERTS=${asserts})
endfunction()
