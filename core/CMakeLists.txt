# These know no world, so the assets library, the providers and the tools link them too. They are not
# installed: that would freeze them.
set(helpers base geometry schema)
foreach(helper IN LISTS helpers)
    file(GLOB sources CONFIGURE_DEPENDS ${helper}/*.[ch])
    list(FILTER sources EXCLUDE REGEX "/base/error[a-z_]*\\.c$")
    add_library(swivel_${helper} STATIC ${sources})
    swivel_source_settings(swivel_${helper})
    target_include_directories(swivel_${helper} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
    target_link_libraries(swivel_${helper} PUBLIC swivel::headers m)
endforeach()
target_link_libraries(swivel_geometry PUBLIC swivel_base)
target_link_libraries(swivel_schema PUBLIC swivel_base)
list(TRANSFORM helpers PREPEND swivel_)

# The base library reports through sw_fail(), which a plugin cannot take from libswivel.
add_library(swivel_plugin_errors OBJECT base/error_in_plugin.c)
swivel_source_settings(swivel_plugin_errors)
target_compile_definitions(swivel_plugin_errors PRIVATE SW_STATIC)
target_link_libraries(swivel_plugin_errors PRIVATE swivel::headers)

set(parts platform world forest tilemap query contact trigger character force continuous debug step state
    api ecs systems ../plugins/loader)
list(TRANSFORM parts APPEND /*.c)
file(GLOB core_sources CONFIGURE_DEPENDS ${parts})

add_library(swivel SHARED base/error.c ${core_sources})
swivel_publish(swivel swivel)
swivel_source_settings(swivel)
set_target_properties(swivel PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_definitions(swivel PRIVATE SW_BUILDING)
target_include_directories(swivel PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(swivel
    PUBLIC swivel::headers
    PRIVATE ${helpers} Threads::Threads ${CMAKE_DL_LIBS})
# A game that builds only its own target still gets providers to load.
if(NOT PROJECT_IS_TOP_LEVEL)
    add_dependencies(swivel swivel_providers)
endif()

swivel_static_twin(swivel static)
foreach(helper IN LISTS helpers)
    target_sources(swivel_static PRIVATE $<TARGET_OBJECTS:${helper}>)
endforeach()
target_link_libraries(swivel_static PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
