# Each public header compiles alone, as C and as C++, and only what they declare is exported.
set(compile ${CMAKE_COMMAND} -DINCLUDE=${PROJECT_SOURCE_DIR}/include)
set(script -P ${CMAKE_CURRENT_SOURCE_DIR}/alone.cmake)
add_test(NAME headers_c
    COMMAND ${compile} -DCOMPILER=${CMAKE_C_COMPILER} -DLANGUAGE=c -DSTANDARD=c17 ${script})
if(CMAKE_CXX_COMPILER)
    add_test(NAME headers_cxx
        COMMAND ${compile} -DCOMPILER=${CMAKE_CXX_COMPILER} -DLANGUAGE=c++ -DSTANDARD=c++11 ${script})
else()
    swivel_skip_test(headers_cxx "no C++ compiler was found")
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_C_FLAGS MATCHES -fsanitize)
    add_test(NAME exports COMMAND ${compile} -DNM=${CMAKE_NM} -DLIBRARIES=${SWIVEL_LIB_DIR}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)
else()
    swivel_skip_test(exports "it needs Linux and a build without sanitizers")
endif()
