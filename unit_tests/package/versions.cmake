# The installed package serves requests up to its own version with Kokkos 4.5 or later, refuses
# others, and passes on the options that it was installed with.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

set(prefix ${WORK_DIR}/prefix)
install_and_move(${prefix} -DKOHORT_ENABLE_CHECKS=ON)

# Asks for Kohort `request` beside a mock Kokkos that only serves its own major version.
function(expect request kokkos_version pattern)
  set(dir ${WORK_DIR}/${request}-${kokkos_version})
  file(WRITE ${dir}/kokkos/KokkosConfig.cmake "add_library(Kokkos::kokkos INTERFACE IMPORTED)\n")
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(${dir}/kokkos/KokkosConfigVersion.cmake
    VERSION ${kokkos_version} COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
  file(WRITE ${dir}/CMakeLists.txt "
    cmake_minimum_required(VERSION 3.22)
    project(probe NONE)
    find_package(Kohort ${request} REQUIRED PATHS \"${prefix}\" NO_DEFAULT_PATH)
    get_target_property(macros Kohort::kohort INTERFACE_COMPILE_DEFINITIONS)
    message(\"found \${Kohort_VERSION} with \${macros}.\")")
  execute_process(COMMAND ${CMAKE_COMMAND} -G ${GENERATOR} -S ${dir} -B ${dir}/build
                          -DKokkos_DIR=${dir}/kokkos
                  OUTPUT_VARIABLE text ERROR_VARIABLE text)
  string(REGEX REPLACE "[ \n]+" " " text "${text}")
  if(NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "Kohort ${request}, Kokkos ${kokkos_version}: no '${pattern}' in ${text}")
  endif()
endfunction()

set(found "found ${VERSION} with KOHORT_ENABLE_CHECKS\\.")
expect(${VERSION} 4.5.0 ${found})
expect(${VERSION} 5.0.2 ${found})
expect(0.0.1 5.0.2 ${found})
expect(0.1 5.0.2 ${found})
expect(${VERSION} 4.4.1 "Kohort needs Kokkos 4.5 or later, but .* has 4.4.1")
expect(99.0 5.0.2 "compatible with requested version \"99.0\"")
clean_up()
