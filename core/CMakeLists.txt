file(GLOB geometry_sources CONFIGURE_DEPENDS geometry/*.c geometry/*.h)
add_library(swivel_geometry STATIC ${geometry_sources})
swivel_source_settings(swivel_geometry)
target_include_directories(swivel_geometry PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(swivel_geometry PUBLIC swivel::headers m)

set(parts base platform world tilemap query contact trigger character debug step state api ecs
    systems ../plugins/loader)
list(TRANSFORM parts APPEND /*.c)
file(GLOB core_sources CONFIGURE_DEPENDS ${parts})

add_library(swivel SHARED ${core_sources})
swivel_publish(swivel swivel)
swivel_source_settings(swivel)
set_target_properties(swivel PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_definitions(swivel PRIVATE SW_BUILDING)
target_include_directories(swivel PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(swivel
    PUBLIC swivel::headers
    PRIVATE swivel_geometry Threads::Threads ${CMAKE_DL_LIBS})
# A game that builds only its own target still gets providers to load.
if(NOT PROJECT_IS_TOP_LEVEL)
    add_dependencies(swivel swivel_providers)
endif()

swivel_static_twin(swivel static)
target_sources(swivel_static PRIVATE $<TARGET_OBJECTS:swivel_geometry>)
target_link_libraries(swivel_static PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
