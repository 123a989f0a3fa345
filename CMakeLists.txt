cmake_minimum_required(VERSION 3.22)
project(Kohort VERSION 0.1.0 DESCRIPTION "Cooperative primitives for Kokkos" LANGUAGES CXX)

option(KOHORT_BUILD_TESTS "Build the tests (needs GoogleTest)" ${PROJECT_IS_TOP_LEVEL})
option(KOHORT_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(KOHORT_BUILD_BENCHMARKS "Build the benchmarks (needs Google Benchmark)" OFF)
option(KOHORT_BUILD_TUNER "Build the tuner" OFF)
option(KOHORT_ENABLE_CHECKS "Check preconditions at run time" OFF)
option(KOHORT_FORCE_PORTABLE "Use the portable back end on every execution space" OFF)
option(KOHORT_WERROR "Treat warnings in Kohort's own programs as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_EXTENSIONS OFF) # nvcc has no -std=gnu++20

include(GNUInstallDirs)

set(KOHORT_MINIMUM_KOKKOS 4.5)
if(NOT TARGET Kokkos::kokkos)
  # No version here: some Kokkos installations only accept a request for their own major version.
  find_package(Kokkos CONFIG REQUIRED)
  if(Kokkos_VERSION VERSION_LESS KOHORT_MINIMUM_KOKKOS)
    message(FATAL_ERROR "Kohort needs Kokkos ${KOHORT_MINIMUM_KOKKOS} or later, but ${Kokkos_DIR} "
                        "has ${Kokkos_VERSION}. Set Kokkos_ROOT to a newer one, or run scripts/deps.")
  endif()
endif()

add_library(kohort INTERFACE)
add_library(Kohort::kohort ALIAS kohort)
target_compile_features(kohort INTERFACE cxx_std_20)
target_link_libraries(kohort INTERFACE Kokkos::kokkos)
target_include_directories(kohort INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/algorithms/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
foreach(switch IN ITEMS KOHORT_ENABLE_CHECKS KOHORT_FORCE_PORTABLE)
  if(${switch})
    target_compile_definitions(kohort INTERFACE ${switch})
  endif()
endforeach()

include(cmake/Tuning.cmake)
include(cmake/Warnings.cmake)
include(cmake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()

if(KOHORT_BUILD_EXAMPLES)
  add_subdirectory(example)
endif()
if(KOHORT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(unit_tests)
endif()
if(KOHORT_BUILD_BENCHMARKS)
  add_subdirectory(perf_tests)
endif()
if(KOHORT_BUILD_TUNER)
  add_subdirectory(perf_tests/tuner)
endif()
