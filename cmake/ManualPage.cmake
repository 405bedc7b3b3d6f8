# cmake -D PROGRAM=farfield -D MANUAL=README.md -D PAGE=farfield.1 -P ManualPage.cmake
#
# Writes the manual page from the program's own help, so that each option is described once.

function(ask_program answer)
    execute_process(COMMAND ${PROGRAM} ${ARGN}
        OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${answer} "${text}" PARENT_SCOPE)
endfunction()

ask_program(version --version)
ask_program(overview --help)
string(REGEX MATCHALL "\n  [a-z]+" names "${overview}")
list(TRANSFORM names STRIP)
if(NOT names)
    message(FATAL_ERROR "farfield --help names no subcommands")
endif()

foreach(name IN LISTS names)
    ask_program(help ${name} --help)
    string(REPLACE "\\" "\\e" help "${help}")
    string(REGEX REPLACE "^Usage: " ".SS " help "${help}")
    string(REGEX REPLACE "\n\nOptions:\n  -h, [^\n]*" "" help "${help}")
    # Two blanks part an option from its description, whose further lines are indented.
    string(REGEX REPLACE "\n  (-[^ ]+( [^ ]+)*)  +" "\n.TP\n.B \\1\n" help "${help}")
    string(REGEX REPLACE "\n +" " " help "${help}")
    string(REPLACE "-" "\\-" help "${help}")
    string(APPEND subcommands "${help}\n")
endforeach()
string(STRIP "${subcommands}" subcommands)
set(manual ${MANUAL})
configure_file(${CMAKE_CURRENT_LIST_DIR}/../resources/farfield.1.in ${PAGE} @ONLY)
