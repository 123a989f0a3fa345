# What the package tests share. Including this makes WORK_DIR, a new folder outside the checkout. A
# test ends with `clean_up()`, so only one that fails leaves it behind.
execute_process(COMMAND mktemp -d -t kohort-package.XXXXXX OUTPUT_VARIABLE WORK_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
message(STATUS "Working in ${WORK_DIR}")
set(build ${WORK_DIR}/build)

function(clean_up)
  file(REMOVE_RECURSE ${WORK_DIR})
endfunction()

# Runs a command that must succeed, and leaves its stdout in `output`.
function(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE result OUTPUT_VARIABLE out ERROR_VARIABLE err)
  if(NOT result EQUAL 0)
    message(FATAL_ERROR "'${ARGN}' gave ${result}:\n${out}\n${err}")
  endif()
  set(output "${out}" PARENT_SCOPE)
endfunction()

# The build type None has no flags, so it does not optimise.
set(configure ${CMAKE_COMMAND} -G ${GENERATOR} -DCMAKE_TOOLCHAIN_FILE=${TOOLCHAIN}
    -DCMAKE_CXX_COMPILER=${COMPILER} -DKokkos_DIR=${KOKKOS_DIR} -DCMAKE_BUILD_TYPE=None)

# Copies what a user needs of the source tree, with no build folders, to `destination`.
function(copy_sources destination)
  file(GLOB parts LIST_DIRECTORIES true ${SOURCE_DIR}/CMakeLists.txt ${SOURCE_DIR}/LICENSE
       ${SOURCE_DIR}/cmake ${SOURCE_DIR}/core ${SOURCE_DIR}/algorithms ${SOURCE_DIR}/example
       ${SOURCE_DIR}/unit_tests ${SOURCE_DIR}/perf_tests)
  file(COPY ${parts} DESTINATION ${destination})
endfunction()

# Installs Kohort from a copy of the sources, deletes the copy and its build, and moves the
# installation to `prefix`: whatever still points at one of those is now broken.
function(install_and_move prefix)
  set(gone ${WORK_DIR}/gone)
  copy_sources(${gone}/source)
  run(${configure} -S ${gone}/source -B ${gone}/build -DCMAKE_INSTALL_PREFIX=${gone}/prefix
      -DKOHORT_BUILD_TESTS=OFF -DKOHORT_BUILD_EXAMPLES=OFF ${ARGN})
  run(${CMAKE_COMMAND} --install ${gone}/build)
  file(RENAME ${gone}/prefix ${prefix})
  file(REMOVE_RECURSE ${gone})
endfunction()

# Configures and builds a copy of the project in `consumer`, with the options given, in `build`.
function(build_consumer)
  file(COPY ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/consumer DESTINATION ${WORK_DIR})
  run(${configure} -S ${WORK_DIR}/consumer -B ${build} ${ARGN})
  run(${CMAKE_COMMAND} --build ${build} --verbose)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_no_tests)
  run(${CMAKE_CTEST_COMMAND} --test-dir ${build} --show-only)
  if(NOT output MATCHES "Total Tests: 0\n")
    message(FATAL_ERROR "The project got Kohort's tests:\n${output}")
  endif()
endfunction()

function(check_assemble program)
  # y = (3, 2 * 2), and the zero is dropped.
  file(WRITE ${WORK_DIR}/a.mtx
       "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 3\n1 2 0\n2 2 2\n")
  run(${program} ${WORK_DIR}/a.mtx --json --repeat 1)
  string(JSON entries GET "${output}" entries)
  string(JSON y_norm GET "${output}" y_norm)
  if(NOT entries EQUAL 2 OR NOT y_norm EQUAL 5)
    message(FATAL_ERROR "Expected 2 entries and a norm of 5: ${output}")
  endif()
endfunction()
