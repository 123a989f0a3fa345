if(NOT TARGET assemble)
  return()
endif()

add_executable(test_matrix_market matrix_market_forms.cpp matrix_market_errors.cpp)
target_link_libraries(test_matrix_market PRIVATE
  kohort_example_common kohort_warnings GTest::gtest_main)
add_test(NAME example.matrix_market COMMAND test_matrix_market)

add_executable(test_assemble assemble_parts.cpp)
target_include_directories(test_assemble PRIVATE ${assemble_SOURCE_DIR})
target_link_libraries(test_assemble PRIVATE Kohort::kohort kohort_example_common kohort_warnings
  GTest::gtest)
add_test(NAME example.assemble.parts COMMAND test_assemble)

foreach(group IN ITEMS results table generated broken options)
  add_test(NAME example.assemble.${group}
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:assemble> -DGROUP=${group}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/assemble_program.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/data)
endforeach()

foreach(name IN ITEMS bfs kokkos_kernels migrate particles sparse)
  if(NOT TARGET ${name})
    continue()
  endif()
  add_test(NAME example.${name}
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${name}> -DNAME=${name}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/short_programs.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/data)
endforeach()

if(TARGET migrate)
  include(../cluster/Mpi.cmake)
  foreach(ranks IN ITEMS 1 2 4)
    add_test(NAME example.migrate.${ranks}
      COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:migrate> -DRANKS=${ranks}
              "-DMPIEXEC=${MPIEXEC_EXECUTABLE};${MPIEXEC_PREFLAGS};${MPIEXEC_NUMPROC_FLAG}"
              -P ${CMAKE_CURRENT_SOURCE_DIR}/migrate_program.cmake)
  endforeach()
  mpi_test_properties(example.migrate example.migrate.1 example.migrate.2 example.migrate.4)
endif()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS example)
