# Gives swivel::swivel, swivel::assets and swivel::headers; their static twins swivel::static,
# swivel::assets_static and swivel::grid_static; and swivel_add_provider().
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/swivel-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/swivel-provider.cmake)

foreach(component IN LISTS swivel_FIND_COMPONENTS)
    if(swivel_FIND_REQUIRED_${component} AND NOT TARGET swivel::${component})
        set(swivel_FOUND FALSE)
        set(swivel_NOT_FOUND_MESSAGE "this Swivel was built without swivel::${component}")
    endif()
endforeach()
