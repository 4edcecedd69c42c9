if(NOT TARGET swivel_assets)
    swivel_skip_test(assets "needs the assets library")
    return()
endif()

swivel_add_test(assets main.c files.c config.c text_map.c scenes.c script.c memory.c)
target_link_libraries(test_assets PRIVATE swivel::assets PkgConfig::SWIVEL_JANSSON)

# A locale whose decimal point is two bytes long, which Jansson does not survive unaided.
find_program(SWIVEL_LOCALEDEF localedef)
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(SWIVEL_LOCALEDEF AND EXISTS /usr/share/i18n/locales/ps_AF)
    file(MAKE_DIRECTORY ${locales})
    add_custom_command(OUTPUT ${locales}/ps_AF/LC_NUMERIC
        COMMAND ${SWIVEL_LOCALEDEF} -i ps_AF -f UTF-8 ${locales}/ps_AF)
    target_sources(test_assets PRIVATE ${locales}/ps_AF/LC_NUMERIC)
endif()
target_compile_definitions(test_assets PRIVATE LOCALES="${locales}")
