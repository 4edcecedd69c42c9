# Runs `swivel map` on MAP, as a user would.

function(run_map wanted_status)
    execute_process(COMMAND ${SWIVEL} map ${ARGN}
        RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
    if(NOT status STREQUAL wanted_status)
        message(FATAL_ERROR "swivel map ${ARGN} gave ${status}: ${errors}")
    endif()
    set(output "${output}" PARENT_SCOPE)
    set(errors "${errors}" PARENT_SCOPE)
endfunction()

function(expect_json wanted)
    string(JSON found GET "${output}" ${ARGN})
    if(NOT found STREQUAL wanted)
        message(FATAL_ERROR "${ARGN} is ${found}, not ${wanted}")
    endif()
endfunction()

function(expect_text text pattern)
    if(NOT text MATCHES "${pattern}")
        message(FATAL_ERROR "\"${pattern}\" is missing from: ${text}")
    endif()
endfunction()

run_map(0 ${MAP} --json)
expect_text("${errors}" "nothing is solid.*\"Ground\", \"Things\"")
expect_json(Ground tileLayers 0 name)
expect_json(8 tileLayers 0 cells)
expect_json(1 tileLayers 0 min 0)
expect_json(2 tileLayers 0 max 1)
expect_json(2 tileLayers 0 cellsWithShapes)
expect_json(2 objectLayers 0 objects)

run_map(0 ${MAP} --solid Ground Things --json)
expect_json(3 collision tileKinds)
expect_json(1 collision solidObjects)
expect_json("<start> & go" collision spawns 0 name)

run_map(0 ${MAP} --solid Ground --svg -)
expect_text("${output}" "^<svg.*M32 32L48 16.*&#60;start&#62; &#38; go.*</svg>\n$")

run_map(0 ${MAP} --solid Ground)
expect_text("${output}" "Ground +8 +cells")

run_map(2 ${MAP} --solid ground)
expect_text("${errors}" "did you mean \"Ground\"")
run_map(2 ${MAP}.missing)
expect_text("${errors}" "level.tmx.missing")
