# Compiles each wrong line of PAGE alone, in SOURCE, and checks that the first error is the one that
# the page quotes. Then the corrected lines must compile. TARGET is built from COPY.
file(READ ${SOURCE} setting)
file(READ ${PAGE} page)
# A semicolon would split CMake's lists.
string(REPLACE ";" "<semicolon>" page "${page}")
set(entry_pattern "```diff\n- ([^\n]+)\n\\+ ([^\n]+)\n```\n\n```text\n([^\n]+)\n```")
string(REGEX MATCHALL "${entry_pattern}" entries "${page}")
list(LENGTH entries count)
if(NOT count EQUAL 10)
  message(FATAL_ERROR "${PAGE} has ${count} mistakes in the expected form, not 10")
endif()

# Sets `status` and `output`.
function(compile statements)
  string(REPLACE "<semicolon>" ";" statements "${statements}")
  string(REPLACE "// statements" "${statements}" source "${setting}")
  file(WRITE ${COPY} "${source}")
  execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C
                          ${CMAKE_COMMAND} --build ${BUILD} --target ${TARGET}
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  string(REPLACE ";" "<semicolon>" output "${output}")
  set(status "${status}" PARENT_SCOPE)
  set(output "${output}" PARENT_SCOPE)
endfunction()

set(corrections "")
foreach(entry IN LISTS entries)
  string(REGEX MATCH "${entry_pattern}" entry "${entry}")
  set(wrong "${CMAKE_MATCH_1}")
  set(quoted "${CMAKE_MATCH_3}")
  string(APPEND corrections "{ ${CMAKE_MATCH_2} }\n")

  string(REGEX MATCH "Kohort::[a-z_]+" called "${wrong}")
  if(NOT quoted MATCHES "^${called}: '[a-z_]+' ")
    message(SEND_ERROR "This does not name ${called} and an argument:\n  ${quoted}")
  endif()
  compile("${wrong}")
  string(REGEX MATCH "error: [^\n]*" first "${output}")
  string(FIND "${first}" "${quoted}" at)
  if(status EQUAL 0 OR at EQUAL -1)
    string(REPLACE "<semicolon>" ";" report
           "For\n  ${wrong}\nthe first error should say\n  ${quoted}\nbut it is\n  ${first}")
    message(SEND_ERROR "${report}")
  endif()
endforeach()

compile("${corrections}")
if(NOT status EQUAL 0)
  message(FATAL_ERROR "The corrected lines do not compile:\n${output}")
endif()
