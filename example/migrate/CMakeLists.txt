cmake_minimum_required(VERSION 3.22)
project(migrate LANGUAGES CXX)
include(../common/Example.cmake)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  leave_out_example("It needs MPI. Put its mpicxx on the PATH, or set MPI_HOME.")
endif()

add_example(migrate main.cpp)
target_link_libraries(migrate PRIVATE MPI::MPI_CXX)
