find_package(GTest REQUIRED)

set(available host emulator)
if(Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  set(available host device portable)
endif()
set(KOHORT_TEST_BACKENDS "${available}" CACHE STRING
    "The test programs to build: host, and emulator (CPU Kokkos) or device and portable (GPU Kokkos)")

file(GLOB_RECURSE shared_tests CONFIGURE_DEPENDS core/*_test.cpp algorithms/*_test.cpp)
file(GLOB emulator_sources CONFIGURE_DEPENDS emulator/*_test.cpp support/emulator/*.cpp)

# The same test bodies make one program for each back end.
foreach(backend IN LISTS KOHORT_TEST_BACKENDS)
  if(NOT backend IN_LIST available)
    message(FATAL_ERROR "KOHORT_TEST_BACKENDS names '${backend}'; this Kokkos allows: ${available}")
  endif()
  set(program kohort_tests_${backend})
  add_executable(${program} support/main.cpp support/buffer.cpp support/values.cpp ${shared_tests})
  target_include_directories(${program} PRIVATE .)
  target_link_libraries(${program} PRIVATE Kohort::kohort kohort_warnings GTest::gtest)
  # Parsing these takes a third of each file's time. nvcc has no precompiled headers.
  if(NOT "device" IN_LIST available)
    target_precompile_headers(${program} PRIVATE <gtest/gtest.h> <Kokkos_Core.hpp> <Kokkos_StdAlgorithms.hpp>)
  endif()
  add_test(NAME ${backend} COMMAND ${program} --gtest_brief=1)
  if(backend STREQUAL "emulator")
    target_sources(${program} PRIVATE ${emulator_sources})
    target_compile_definitions(${program} PRIVATE KOHORT_TEST_EMULATOR
                               "KOHORT_BACKEND_HEADER=<support/emulator/backend.hpp>")
    # Unrolled GPU code takes long to optimise.
    target_compile_options(${program} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
  elseif(NOT backend STREQUAL "host")
    target_compile_definitions(${program} PRIVATE KOHORT_TEST_DEVICE
                               $<$<STREQUAL:${backend},portable>:KOHORT_FORCE_PORTABLE>)
    set_tests_properties(${backend} PROPERTIES LABELS gpu)
  endif()
endforeach()

add_subdirectory(api)
add_subdirectory(compile_fail)
add_subdirectory(tuner)
if("device" IN_LIST KOHORT_TEST_BACKENDS AND Kokkos_DEVICES MATCHES "CUDA")
  add_subdirectory(machine_code)
endif()
if("host" IN_LIST KOHORT_TEST_BACKENDS)
  add_subdirectory(x86)
endif()
add_subdirectory(cluster)
add_subdirectory(example)
add_subdirectory(package)

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME report COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/report/report_test.py)
endif()
add_subdirectory(manual)
