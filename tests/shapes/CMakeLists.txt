swivel_add_test(shapes main.c rounded.c rules.c edits.c terrain.c)
# The first release's template has none of the newer capabilities. It comes from ../compatibility.
target_compile_definitions(test_shapes PRIVATE _XOPEN_SOURCE=700
    PLAIN_PROVIDER="$<TARGET_FILE:first_template>")
add_dependencies(test_shapes first_template)
