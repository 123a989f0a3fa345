add_subdirectory(common)

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */main.cpp)
foreach(program IN LISTS programs)
  cmake_path(GET program PARENT_PATH name)
  add_subdirectory(${name})
endforeach()
