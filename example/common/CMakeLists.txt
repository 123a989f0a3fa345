# What the examples share. The reader is plain C++; the headers in support/ use Kokkos.
add_library(kohort_example_common STATIC
  matrix_market/header.cpp
  matrix_market/lines.cpp
  matrix_market/numbers.cpp
  matrix_market/reader.cpp
  matrix_market/text.cpp)
target_include_directories(kohort_example_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(kohort_example_common PUBLIC cxx_std_20)
target_link_libraries(kohort_example_common PRIVATE $<TARGET_NAME_IF_EXISTS:kohort_warnings>)
