# Each test is a CMake script that builds a separate project, outside the checkout, with this build's
# Kokkos and compiler. A -D among the further arguments overrides those here.
function(kohort_package_test name script)
  add_test(NAME package.${name} COMMAND ${CMAKE_COMMAND}
    -DSOURCE_DIR=${Kohort_SOURCE_DIR}
    -DGENERATOR=${CMAKE_GENERATOR}
    -DTOOLCHAIN=${CMAKE_TOOLCHAIN_FILE}
    -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DKOKKOS_DIR=${Kokkos_DIR}
    -DVERSION=${Kohort_VERSION}
    ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(package.${name} PROPERTIES LABELS package)
endfunction()

kohort_package_test(archive archive.cmake)
kohort_package_test(versions versions.cmake)
kohort_package_test(add_subdirectory subdirectory.cmake)

find_package(Git QUIET)
if(Git_FOUND)
  kohort_package_test(fetch_content fetch_content.cmake -DGIT=${GIT_EXECUTABLE})
else()
  message(WARNING "There is no git, so the FetchContent test is left out.")
endif()

if(Kokkos_DEVICES MATCHES "CUDA")
  if(Kokkos_CXX_COMPILER_ID STREQUAL NVIDIA AND Kokkos_COMPILE_LANGUAGE STREQUAL CXX)
    set(toolkit -DCUDA_BIN=${CUDAToolkit_BIN_DIR})
    kohort_package_test(cuda_launcher cuda.cmake ${toolkit} -DLANGUAGE=CXX)
    kohort_package_test(cuda_language cuda.cmake ${toolkit} -DLANGUAGE=CUDA)
  endif()
elseif(NOT Kokkos_DEVICES MATCHES "HIP|SYCL" AND NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  find_program(KOHORT_CLANG clang++ DOC "A second compiler for the package tests")
  if(KOHORT_CLANG)
    kohort_package_test(clang clang.cmake -DCOMPILER=${KOHORT_CLANG})
    set_tests_properties(package.clang PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
  endif()
endif()
