# Builds the tuner for one group in a folder of its own, runs it, and uses its header.
add_test(NAME tuner COMMAND ${CMAKE_COMMAND}
  -DSOURCE_DIR=${Kohort_SOURCE_DIR} -DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/work
  -DGENERATOR=${CMAKE_GENERATOR} -DTOOLCHAIN=${CMAKE_TOOLCHAIN_FILE} -DCOMPILER=${CMAKE_CXX_COMPILER}
  -DKOKKOS_DIR=${Kokkos_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/tuner.cmake)
