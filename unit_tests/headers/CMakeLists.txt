if(Python3_FOUND)
  add_test(NAME headers.layers
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/layers.py ${Kohort_SOURCE_DIR})
  add_test(NAME headers.layer_checker
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py)
endif()

# kohort_headers: each header compiles alone. It is built only on request, since g++ takes minutes.
add_library(kohort_headers OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(kohort_headers PRIVATE Kohort::kohort kohort_warnings)
foreach(half IN ITEMS core algorithms)
  set(top ${Kohort_SOURCE_DIR}/${half}/include)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${top} ${top}/*.hpp)
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(kohort_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  endforeach()
endforeach()
set_target_properties(kohort_headers PROPERTIES UNITY_BUILD OFF)
if(NOT Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  # This hides no missing include: KOHORT_MODE needs backend/config.hpp, which has Kokkos's core.
  target_precompile_headers(kohort_headers PRIVATE <Kokkos_Core.hpp>)
  target_compile_options(kohort_headers PRIVATE -O0)
endif()
