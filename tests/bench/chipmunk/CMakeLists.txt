# The same engine as the provider has.
get_target_property(libraries swivel_chipmunk LINK_LIBRARIES)
get_target_property(folders swivel_chipmunk INCLUDE_DIRECTORIES)
swivel_add_bench(bench-chipmunk SOURCES driver.c)
target_link_libraries(bench-chipmunk PRIVATE ${libraries})
if(folders)
    target_include_directories(bench-chipmunk SYSTEM PRIVATE ${folders})
endif()
