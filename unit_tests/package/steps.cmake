# What the package tests share. Including this empties WORK_DIR.
file(REMOVE_RECURSE ${WORK_DIR})
file(MAKE_DIRECTORY ${WORK_DIR})

# Runs a command that must succeed, and leaves its stdout in `output`.
function(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE result OUTPUT_VARIABLE out ERROR_VARIABLE err)
  if(NOT result EQUAL 0)
    message(FATAL_ERROR "'${ARGN}' gave ${result}:\n${out}\n${err}")
  endif()
  set(output "${out}" PARENT_SCOPE)
endfunction()

set(configure ${CMAKE_COMMAND} -G ${GENERATOR} -DCMAKE_TOOLCHAIN_FILE=${TOOLCHAIN}
    -DCMAKE_CXX_COMPILER=${COMPILER} -DKokkos_DIR=${KOKKOS_DIR})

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
