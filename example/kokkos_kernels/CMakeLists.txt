cmake_minimum_required(VERSION 3.22)
project(kokkos_kernels LANGUAGES CXX)
include(../common/Example.cmake)

# One that merely lies in a system folder may have been built for another Kokkos.
find_package(KokkosKernels QUIET CONFIG HINTS ${Kokkos_DIR}/../KokkosKernels
             NO_SYSTEM_ENVIRONMENT_PATH NO_CMAKE_SYSTEM_PATH)
if(NOT KokkosKernels_FOUND)
  leave_out_example("It needs Kokkos Kernels, and there is none beside the Kokkos in ${Kokkos_DIR}. \
Set KokkosKernels_ROOT to one that was built for that Kokkos.")
endif()

add_example(kokkos_kernels main.cpp)
if(TARGET Kokkos::kokkoskernels)
  target_link_libraries(kokkos_kernels PRIVATE Kokkos::kokkoskernels)
else() # Trilinos's build
  target_link_libraries(kokkos_kernels PRIVATE KokkosKernels::all_libs)
endif()
