add_executable(own_entities main.c)
swivel_source_settings(own_entities)
target_link_libraries(own_entities PRIVATE swivel::swivel)
add_dependencies(own_entities swivel_providers)
