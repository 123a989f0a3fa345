# add_compile_fail_test(NAME SCRIPT [ARGUMENT...]): SCRIPT builds edited copies of NAME.cpp.
function(add_compile_fail_test name script)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(TOUCH ${copy})
  add_library(compile_fail_${name} OBJECT EXCLUDE_FROM_ALL ${copy})
  target_link_libraries(compile_fail_${name} PRIVATE Kohort::kohort)
  # As an installed package has them: compilers say less about system headers.
  target_include_directories(compile_fail_${name} SYSTEM PRIVATE
    ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_SOURCE_DIR}/algorithms/include)
  add_test(NAME compile_fail.${name} COMMAND ${CMAKE_COMMAND} ${ARGN}
    -DBUILD=${CMAKE_BINARY_DIR} -DTARGET=compile_fail_${name} -DCOPY=${copy}
    -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(compile_fail.${name} PROPERTIES RESOURCE_LOCK build_tree)
endfunction()

# These must fail to compile, with every message that their `// error:` comments quote. A statement
# that has one takes a single line.
add_compile_fail_test(misuse expect_errors.cmake)
target_compile_options(compile_fail_misuse PRIVATE $<$<CXX_COMPILER_ID:Clang>:-ferror-limit=0>)
if(Kokkos_DEVICES MATCHES "CUDA")
  add_compile_fail_test(host_only_operator expect_errors.cmake)
endif()

# This takes eleven compiles, and the GPUs' compilers have no precompiled headers.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  add_compile_fail_test(mistakes first_errors.cmake -DPAGE=${PROJECT_SOURCE_DIR}/docs/mistakes.md)
  target_precompile_headers(compile_fail_mistakes PRIVATE <Kohort.hpp>)
  target_compile_options(compile_fail_mistakes PRIVATE -O0 -Wfatal-errors)
endif()
