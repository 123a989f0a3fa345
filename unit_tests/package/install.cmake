# A moved installation holds no path of this machine, and builds example/assemble on its own.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

set(prefix ${WORK_DIR}/prefix)
install_and_move(${prefix})

file(GLOB_RECURSE package_files ${prefix}/*.cmake)
if(NOT package_files)
  message(FATAL_ERROR "No CMake package was installed in ${prefix}")
endif()
foreach(file IN LISTS package_files)
  file(READ ${file} text)
  foreach(path IN ITEMS ${WORK_DIR} ${SOURCE_DIR}/ ${KOKKOS_DIR})
    string(FIND "${text}" ${path} at)
    if(NOT at EQUAL -1)
      message(FATAL_ERROR "${file} names ${path}")
    endif()
  endforeach()
endforeach()

file(COPY ${SOURCE_DIR}/example DESTINATION ${WORK_DIR})
run(${configure} -S ${WORK_DIR}/example/assemble -B ${WORK_DIR}/build -DKohort_ROOT=${prefix}
    -DCMAKE_BUILD_TYPE=None)
run(${CMAKE_COMMAND} --build ${WORK_DIR}/build)

# y = (3, 2 * 2), and the zero is dropped.
file(WRITE ${WORK_DIR}/a.mtx
     "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 3\n1 2 0\n2 2 2\n")
run(${WORK_DIR}/build/assemble ${WORK_DIR}/a.mtx --json --repeat 1)
string(JSON entries GET "${output}" entries)
string(JSON y_norm GET "${output}" y_norm)
if(NOT entries EQUAL 2 OR NOT y_norm EQUAL 5)
  message(FATAL_ERROR "Expected 2 entries and a norm of 5: ${output}")
endif()
