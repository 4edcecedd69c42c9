swivel_find_box2d(Box2D3 3.1 math_functions.h)
swivel_add_bench(bench-box2d3 STAGED SOURCES driver.c rig.c)
target_link_libraries(bench-box2d3 PRIVATE box2d::box2d)
