# add_benchmark_program(NAME SOURCE...): a program of cases around the harness, with MPI if there is one.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)

function(add_benchmark_program name)
  set(support ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${name}_generated)
  # The commit can change without CMake running again, so every build looks.
  add_custom_target(${name}_commit BYPRODUCTS ${generated}/kohort_commit.hpp
    COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${Kohort_SOURCE_DIR}
            -DHEADER=${generated}/kohort_commit.hpp -P ${support}/write_commit.cmake)

  add_executable(${name} ${support}/harness.cpp ${ARGN})
  add_dependencies(${name} ${name}_commit)
  target_include_directories(${name} PRIVATE ${support}/.. ${generated})
  target_link_libraries(${name} PRIVATE Kohort::kohort kohort_warnings benchmark::benchmark)
  if(MPI_CXX_FOUND)
    target_link_libraries(${name} PRIVATE MPI::MPI_CXX)
    target_compile_definitions(${name} PRIVATE KOHORT_BENCH_MPI)
  endif()
endfunction()
