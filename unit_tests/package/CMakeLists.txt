# Each test is a CMake script that builds a separate project with this build's Kokkos and compiler.
function(kohort_package_test name script)
  add_test(NAME package.${name} COMMAND ${CMAKE_COMMAND}
    -DSOURCE_DIR=${Kohort_SOURCE_DIR}
    -DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/${name}
    -DGENERATOR=${CMAKE_GENERATOR}
    -DTOOLCHAIN=${CMAKE_TOOLCHAIN_FILE}
    -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DKOKKOS_DIR=${Kokkos_DIR}
    -DVERSION=${Kohort_VERSION}
    ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(package.${name} PROPERTIES LABELS package)
endfunction()

kohort_package_test(install install.cmake)
kohort_package_test(versions versions.cmake)
kohort_package_test(add_subdirectory embed.cmake -DMETHOD=add_subdirectory)

find_package(Git QUIET)
if(Git_FOUND)
  kohort_package_test(fetch_content embed.cmake -DMETHOD=FetchContent -DGIT=${GIT_EXECUTABLE})
else()
  message(WARNING "There is no git, so the FetchContent test is left out.")
endif()
