# Each example includes this after project(), and builds as part of Kohort or on its own against an
# installed Kohort, with this folder beside it.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_EXTENSIONS OFF)
  find_package(Kohort 0.2 REQUIRED)
  add_subdirectory(${CMAKE_CURRENT_LIST_DIR} common)
endif()

function(add_example name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE
    Kohort::kohort kohort_example_common $<TARGET_NAME_IF_EXISTS:kohort_warnings>)
endfunction()

# Ends the CMakeLists.txt of an example that lacks a package. scripts/run shows the reason.
macro(leave_out_example reason)
  if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
    message(FATAL_ERROR "${reason}")
  endif()
  message(STATUS "Leaving out the example ${PROJECT_NAME}. ${reason}")
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/left_out.txt "${reason}\n")
  return()
endmacro()
file(REMOVE ${CMAKE_CURRENT_BINARY_DIR}/left_out.txt)
