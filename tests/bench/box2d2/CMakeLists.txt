enable_language(CXX)
swivel_find_box2d(Box2D2 2.4 b2_world.h)
swivel_add_bench(bench-box2d2 SOURCES driver.cpp)
target_link_libraries(bench-box2d2 PRIVATE box2d::box2d)
