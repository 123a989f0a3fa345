# Installs the headers and a relocatable package for find_package(Kohort).
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/Kohort)

file(GLOB header_dirs LIST_DIRECTORIES true
  ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_SOURCE_DIR}/algorithms/include)
foreach(dir IN LISTS header_dirs)
  install(DIRECTORY ${dir}/ TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
endforeach()

install(TARGETS kohort EXPORT KohortTargets)
install(EXPORT KohortTargets NAMESPACE Kohort:: DESTINATION ${package_dir})

configure_package_config_file(
  ${CMAKE_CURRENT_LIST_DIR}/KohortConfig.cmake.in ${PROJECT_BINARY_DIR}/KohortConfig.cmake
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
# A program that is written for one release compiles with every later one.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/KohortConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/KohortConfig.cmake
              ${PROJECT_BINARY_DIR}/KohortConfigVersion.cmake
        DESTINATION ${package_dir})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/Kohort)
