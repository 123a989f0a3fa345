# Every public signature, in code that need only compile. Released programs rely on each line, so add
# to these files and never change or remove what is there.
file(GLOB signatures CONFIGURE_DEPENDS *.cpp)
add_library(kohort_api OBJECT ${signatures})
target_link_libraries(kohort_api PRIVATE Kohort::kohort kohort_warnings)
math(EXPR version "${Kohort_VERSION_MAJOR} * 10000 + ${Kohort_VERSION_MINOR} * 100 + ${Kohort_VERSION_PATCH}")
target_compile_definitions(kohort_api PRIVATE PROJECT_VERSION=${version})
if(NOT Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  target_compile_options(kohort_api PRIVATE -O0)
endif()
