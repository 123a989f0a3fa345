# The benchmarks' harness on several ranks, with a tiny case of its own.
include(Mpi.cmake)
find_package(benchmark QUIET)
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT MPI_CXX_FOUND OR NOT benchmark_FOUND OR NOT Python3_FOUND)
  message(STATUS "Leaving out the cluster test: it needs MPI, Google Benchmark and Python")
  return()
endif()

include(${Kohort_SOURCE_DIR}/perf_tests/support/Harness.cmake)
add_benchmark_program(test_cluster cases.cpp)
add_test(NAME cluster COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/cluster_test.py
  $<TARGET_FILE:test_cluster> ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG})
mpi_test_properties(cluster)
