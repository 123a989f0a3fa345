find_package(GTest REQUIRED)

set(available host emulator)
if(Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  set(available host device portable)
endif()
set(KOHORT_TEST_BACKENDS "${available}" CACHE STRING
    "The test programs to build: host, and emulator (CPU Kokkos) or device and portable (GPU Kokkos)")

# add_test_support(NAME): a library with `main`, which passes on what tests compile with.
function(add_test_support name)
  add_library(${name} STATIC support/main.cpp support/buffer.cpp support/values.cpp)
  target_include_directories(${name} PUBLIC . ../example ../example/common)
  target_link_libraries(${name} PUBLIC Kohort::kohort kohort_warnings GTest::gtest)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM")
    # Or its `main` has the host flush subnormal numbers, which the tests' references need.
    target_compile_options(${name} PRIVATE -no-ftz)
  endif()
endfunction()

file(GLOB_RECURSE shared_tests CONFIGURE_DEPENDS core/*_test.cpp algorithms/*_test.cpp)
file(GLOB emulator_tests CONFIGURE_DEPENDS emulator/*_test.cpp)
set(KOHORT_TEST_FILES "." CACHE STRING "A regular expression for the *_test.cpp files to build")
list(FILTER shared_tests INCLUDE REGEX "${KOHORT_TEST_FILES}")
list(FILTER emulator_tests INCLUDE REGEX "${KOHORT_TEST_FILES}")
file(GLOB emulator_sources CONFIGURE_DEPENDS support/emulator/*.cpp)

if(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM")
  # These test the sign of a zero sum, which by default it ignores.
  set_source_files_properties(algorithms/tile/scan_test.cpp PROPERTIES COMPILE_OPTIONS -fsigned-zeros)
endif()

# The same test bodies make one program for each back end.
foreach(backend IN LISTS KOHORT_TEST_BACKENDS)
  if(NOT backend IN_LIST available)
    message(FATAL_ERROR "KOHORT_TEST_BACKENDS names '${backend}'; this Kokkos allows: ${available}")
  endif()
  set(program kohort_tests_${backend})
  set(support kohort_test_${backend})
  add_executable(${program} ${shared_tests})
  add_test_support(${support})
  target_link_libraries(${program} PRIVATE ${support})
  # Parsing these takes a third of each file's time. nvcc has no precompiled headers.
  if(NOT "device" IN_LIST available)
    target_precompile_headers(${program} PRIVATE <gtest/gtest.h> <Kokkos_Core.hpp> <Kokkos_StdAlgorithms.hpp>)
  endif()
  add_test(NAME ${backend} COMMAND ${program} --gtest_brief=1)
  if(backend STREQUAL "emulator")
    target_sources(${program} PRIVATE ${emulator_tests})
    target_sources(${support} PRIVATE ${emulator_sources})
    target_compile_definitions(${support} PUBLIC KOHORT_TEST_EMULATOR
                               "KOHORT_BACKEND_HEADER=<support/emulator/backend.hpp>")
    # Unrolled GPU code takes long to optimise.
    target_compile_options(${program} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
    add_subdirectory(cards)
  elseif(backend STREQUAL "host")
    # The examples run the same code at the build's own level.
    target_compile_options(${program} PRIVATE $<$<CONFIG:Release>:-O2>)
  else()
    target_sources(${program} PRIVATE cards/every_algorithm.cpp cards/refusal.cpp)
    target_compile_definitions(${support} PUBLIC KOHORT_TEST_DEVICE
                               $<$<STREQUAL:${backend},portable>:KOHORT_FORCE_PORTABLE>)
    # These abort kernels on purpose, and take 13 GiB, so no other test may share the GPU with them.
    set_tests_properties(${backend} PROPERTIES LABELS gpu RUN_SERIAL TRUE)
  endif()
endforeach()

add_subdirectory(api)
add_subdirectory(compile_fail)
add_subdirectory(tuner)
if("device" IN_LIST KOHORT_TEST_BACKENDS AND Kokkos_DEVICES MATCHES "CUDA|HIP")
  add_subdirectory(machine_code)
endif()
if("host" IN_LIST KOHORT_TEST_BACKENDS)
  add_subdirectory(simd)
endif()
add_subdirectory(cluster)
add_subdirectory(example)
add_subdirectory(package)

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME report COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/report/report_test.py)
  add_test(NAME scripts COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/scripts/scripts_test.py)
endif()
add_subdirectory(headers)
add_subdirectory(manual)
