# Runs the tutorial, which checks its own results, and gives it bad input.
cmake_minimum_required(VERSION 3.22)

function(expect status message)
  execute_process(COMMAND ${PROGRAM} ${ARGN} RESULT_VARIABLE actual OUTPUT_VARIABLE output
                  ERROR_VARIABLE output)
  if(NOT actual STREQUAL status OR NOT output MATCHES "${message}")
    message(SEND_ERROR "'${ARGN}' should end with ${status} and say '${message}', but ended with "
                       "${actual}:\n${output}")
  endif()
endfunction()

foreach(rows IN ITEMS 0 1 20001)
  expect(0 "${rows} rows.*1 multiply.*2 sort rows.*3 scan tiles.*4 find offsets.*5 mirror"
         --rows ${rows} --repeat 1)
endforeach()
expect(0 "Usage: tutorial" --help)
expect(2 "--rows takes a whole number from 0 to 16777216" --rows -1)
expect(2 "unexpected argument '--fast'" --fast)
