# Writes the commit of SOURCE_DIR to HEADER. An unchanged header keeps its date.
cmake_minimum_required(VERSION 3.22)
execute_process(COMMAND git -C ${SOURCE_DIR} describe --always --dirty
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
# A copy of the sources may lie within another project's repository.
if(commit STREQUAL "" OR NOT EXISTS ${SOURCE_DIR}/.git)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${HEADER} CONTENT "#define KOHORT_BENCH_COMMIT \"@commit@\"\n" @ONLY)
