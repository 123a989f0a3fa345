# expect(STATUS MESSAGE ARGUMENT...) runs PROGRAM behind `launcher`, if that is set. A hang fails.
function(expect status message)
  execute_process(COMMAND ${launcher} ${PROGRAM} ${ARGN} TIMEOUT 300 RESULT_VARIABLE actual
                  OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT actual STREQUAL status OR NOT output MATCHES "${message}")
    message(SEND_ERROR "'${ARGN}' should end with ${status} and say '${message}', but ended with "
                       "${actual}:\n${output}")
  endif()
endfunction()
