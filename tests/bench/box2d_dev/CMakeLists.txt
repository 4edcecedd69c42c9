# Box2D's development branch calls itself 3.2. The range lets the search go on past other versions.
# A parent project's Box2D would silently stand in for the one found here.
if(NOT TARGET box2d::box2d)
    find_package(Box2DDev 3.2...<3.3 CONFIG QUIET NAMES box2d)
endif()
if(NOT Box2DDev_FOUND)
    message(STATUS "Swivel: bench-box2d-dev skipped: Box2D's development branch (3.2) was not "
        "found (add its prefix to CMAKE_PREFIX_PATH)")
    return()
endif()
swivel_add_bench(bench-box2d-dev STAGED SOURCES ../box2d3/driver.c ../box2d3/rig.c)
target_compile_definitions(bench-box2d-dev PRIVATE BOX2D_DEV)
target_link_libraries(bench-box2d-dev PRIVATE box2d::box2d Threads::Threads)
