# Install rules, the CMake and pkg-config packages, and CPack. Nothing installed holds an absolute
# path, so the tree can be moved.

set(package_dir ${SWIVEL_LIBDIR}/cmake/swivel)
get_property(published GLOBAL PROPERTY SWIVEL_PUBLISHED)
get_property(providers GLOBAL PROPERTY SWIVEL_PROVIDERS)

install(TARGETS ${published} EXPORT swivel-targets
    RUNTIME DESTINATION bin
    LIBRARY DESTINATION ${SWIVEL_LIBDIR}
    ARCHIVE DESTINATION ${SWIVEL_LIBDIR})
foreach(provider IN LISTS providers)
    # An engine's own shared library may be outside the system's folders.
    set_target_properties(swivel_${provider} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS swivel_${provider} LIBRARY DESTINATION ${SWIVEL_LIBDIR}/swivel)
endforeach()
install(DIRECTORY include/swivel DESTINATION include)
install(DIRECTORY scenes DESTINATION share/swivel)
install(FILES README.md LICENSE DESTINATION share/doc/swivel)
install(DIRECTORY docs DESTINATION share/doc/swivel)

set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
if(TARGET swivel_assets)
    set_target_properties(swivel_assets PROPERTIES INSTALL_RPATH ${origin})
endif()
if(TARGET swivel_command)
    set_target_properties(swivel_command PROPERTIES INSTALL_RPATH ${origin}/../${SWIVEL_LIBDIR})
    install(TARGETS swivel_command RUNTIME DESTINATION bin)
endif()

# `swivel new` works from the build tree too, so these go to both.
function(swivel_share source folder)
    get_filename_component(name ${source} NAME)
    configure_file(${source} ${PROJECT_BINARY_DIR}/${folder}/${name} COPYONLY)
    install(FILES ${source} DESTINATION ${folder})
endfunction()

file(GLOB template CONFIGURE_DEPENDS plugins/template/*)
foreach(file IN LISTS template)
    swivel_share(${file} share/swivel/template)
endforeach()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/generated/swivel-config-version.cmake
    COMPATIBILITY SameMajorVersion)
swivel_share(${PROJECT_BINARY_DIR}/generated/swivel-config-version.cmake ${package_dir})
swivel_share(cmake/swivel-config.cmake ${package_dir})
swivel_share(cmake/swivel-provider.cmake ${package_dir})
install(EXPORT swivel-targets NAMESPACE swivel:: DESTINATION ${package_dir})
export(EXPORT swivel-targets NAMESPACE swivel::
    FILE ${PROJECT_BINARY_DIR}/${package_dir}/swivel-targets.cmake)

string(REGEX REPLACE "[^/]+" ".." up_to_prefix ${SWIVEL_LIBDIR}/pkgconfig)
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flag)
foreach(package swivel swivel-assets)
    string(REPLACE - _ target ${package})
    if(TARGET ${target})
        configure_file(cmake/${package}.pc.in generated/${package}.pc @ONLY)
        install(FILES ${PROJECT_BINARY_DIR}/generated/${package}.pc
            DESTINATION ${SWIVEL_LIBDIR}/pkgconfig)
    endif()
endforeach()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    if(CMAKE_SYSTEM_NAME STREQUAL Linux AND EXISTS /etc/debian_version)
        list(APPEND CPACK_GENERATOR DEB)
    endif()
    set(CPACK_PACKAGE_CONTACT "The Swivel authors")
    set(CPACK_PACKAGE_VENDOR "The Swivel authors")
    set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    include(CPack)
endif()
