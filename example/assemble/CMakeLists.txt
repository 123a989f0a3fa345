# Builds as part of Kohort, or on its own against an installed Kohort, with ../common beside it.
cmake_minimum_required(VERSION 3.22)
project(assemble LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_EXTENSIONS OFF)
  find_package(Kohort 0.1 REQUIRED)
  add_subdirectory(../common common)
endif()

add_executable(assemble main.cpp options.cpp report.cpp)
target_link_libraries(assemble PRIVATE
  Kohort::kohort kohort_example_common $<TARGET_NAME_IF_EXISTS:kohort_warnings>)
