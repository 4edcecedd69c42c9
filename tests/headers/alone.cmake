file(GLOB headers ${INCLUDE}/swivel/*.h)
foreach(header IN LISTS headers)
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${COMPILER} -std=${STANDARD} -fsyntax-only
        -Wall -Wextra -Wconversion -Wpedantic -Werror -I${INCLUDE} -include ${header}
        -x ${LANGUAGE} /dev/null)
endforeach()
