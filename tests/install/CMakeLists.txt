# A sanitizer's libraries could not be linked into a plain game.
if(SWIVEL_INSTALL AND TARGET swivel_command AND TARGET swivel_conformance AND
        CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_C_FLAGS MATCHES -fsanitize)
    add_test(NAME install_walk
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/walk.sh ${PROJECT_BINARY_DIR} ${SWIVEL_LIBDIR})
else()
    swivel_skip_test(install_walk "it needs the command, Linux and a build without sanitizers")
endif()
