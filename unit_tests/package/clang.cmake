# A project that clang compiles builds and runs against an installation.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

# A clang that cannot use Kokkos itself, as for want of its own OpenMP library, says nothing about
# Kohort.
file(WRITE ${WORK_DIR}/probe/CMakeLists.txt "
  cmake_minimum_required(VERSION 3.22)
  project(probe CXX)
  set(CMAKE_CXX_EXTENSIONS OFF)
  find_package(Kokkos REQUIRED)")
execute_process(COMMAND ${configure} -S ${WORK_DIR}/probe -B ${WORK_DIR}/probe/build
                RESULT_VARIABLE result OUTPUT_QUIET ERROR_VARIABLE cause)
if(result EQUAL 0)
  install_and_move(${WORK_DIR}/prefix)
  build_consumer(-DKohort_ROOT=${WORK_DIR}/prefix)
  run(${build}/consumer)
else()
  message("Skipped: ${COMPILER} cannot use this Kokkos.\n${cause}")
endif()
clean_up()
