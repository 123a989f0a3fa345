# Each file must fail to compile, with every message that its `// error:` comments quote. A
# statement that has one takes a single line.
function(add_compile_fail_test name)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(TOUCH ${copy})
  add_library(compile_fail_${name} OBJECT EXCLUDE_FROM_ALL ${copy})
  target_link_libraries(compile_fail_${name} PRIVATE Kohort::kohort)
  # As an installed package has them: compilers say less about system headers.
  target_include_directories(compile_fail_${name} SYSTEM PRIVATE
    ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_SOURCE_DIR}/algorithms/include)
  add_test(NAME compile_fail.${name} COMMAND ${CMAKE_COMMAND}
    -DBUILD=${CMAKE_BINARY_DIR} -DTARGET=compile_fail_${name} -DCOPY=${copy}
    -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_errors.cmake)
  set_tests_properties(compile_fail.${name} PROPERTIES RESOURCE_LOCK build_tree)
endfunction()

add_compile_fail_test(misuse)
if(Kokkos_DEVICES MATCHES "CUDA")
  add_compile_fail_test(host_only_operator)
endif()
