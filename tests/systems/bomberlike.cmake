# Plays Bomberlike (GAME) without a window, on PROVIDER.

function(play out wanted_status)
    execute_process(COMMAND ${GAME} --headless --provider ${PROVIDER} ${ARGN}
        RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
    if(NOT status EQUAL wanted_status)
        message(FATAL_ERROR "${ARGN}: status ${status}, not ${wanted_status}\n${errors}")
    endif()
    # A Chipmunk with assertions prints two lines when it starts.
    string(REGEX REPLACE "^Initializing cpSpace[^\n]*\n[^\n]*\n" "" output "${output}")
    set(${out} "${output}" PARENT_SCOPE)
    set(errors "${errors}" PARENT_SCOPE)
endfunction()

function(expect text pattern)
    if(NOT text MATCHES "${pattern}")
        message(FATAL_ERROR "wanted\n${pattern}\nbut got\n${text}")
    endif()
endfunction()

# One line for each match, and nothing else. The bots really play.
set(some "[1-9][0-9]*")
set(line "match=[12] [^\n]* bombs=${some} bricks=${some} [^\n]* checksum=[0-9a-f]+\n")
play(two 0 --matches 2 --ticks 900 --seed 7)
expect("${two}" "^${line}${line}$")

# The second match does not depend on the first.
play(alone 0 --ticks 900 --seed 8)
string(REPLACE "match=1" "match=2" alone "${alone}")
expect("${two}" "\n${alone}$")

if(NOT PROVIDER STREQUAL grid)
    play(late 1 --ticks 10 --rollback 3)
    expect("${errors}" "${PROVIDER}.*snapshot")
    return()
endif()

# Long enough for every rule to act, and for a round to end.
play(plain 0 --ticks 5500)
expect("${plain}" "rounds=${some} .* chains=${some} gifts=${some} deaths=${some}")
play(late 0 --ticks 5500 --rollback 3)
expect("${late}" "^${plain}$")
expect("${errors}" "${some} rollbacks")
play(late 0 --matches 2 --ticks 900 --seed 7 --rollback 12)
expect("${late}" "^${two}$")

play(refused 2 --ticks -1)
expect("${errors}" "--ticks is \"-1\"")
play(refused 2 --map missing.json)
expect("${errors}" "missing.json")
