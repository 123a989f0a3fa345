cmake_minimum_required(VERSION 3.22)
project(sparse LANGUAGES CXX)
include(../common/Example.cmake)

add_example(sparse main.cpp)

# One that merely lies in a system folder may have been built for another Kokkos.
find_package(KokkosKernels QUIET CONFIG HINTS ${Kokkos_DIR}/../KokkosKernels
             NO_SYSTEM_ENVIRONMENT_PATH NO_CMAKE_SYSTEM_PATH)
if(KokkosKernels_FOUND)
  target_compile_definitions(sparse PRIVATE SPARSE_WITH_KOKKOS_KERNELS)
  # Trilinos's build has only the second target.
  target_link_libraries(sparse PRIVATE
    $<IF:$<TARGET_EXISTS:Kokkos::kokkoskernels>,Kokkos::kokkoskernels,KokkosKernels::all_libs>)
endif()
