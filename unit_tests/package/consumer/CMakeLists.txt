# A user's project. It takes Kohort from the folder KOHORT_PATH, or else from an installation. With
# AS_CUDA, its source is in CMake's language CUDA.
cmake_minimum_required(VERSION 3.22)
if(AS_CUDA)
  project(consumer LANGUAGES CXX CUDA)
else()
  project(consumer LANGUAGES CXX)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
enable_testing()

if(KOHORT_PATH)
  add_subdirectory(${KOHORT_PATH} kohort)
  get_directory_property(extras DIRECTORY ${KOHORT_PATH} SUBDIRECTORIES)
  if(extras OR EXISTS ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
    message(FATAL_ERROR "Kohort should bring no programs and no CPack settings. It added: ${extras}")
  endif()
else()
  find_package(Kohort 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE Kohort::kohort)

if(AS_CUDA)
  set_source_files_properties(main.cpp PROPERTIES LANGUAGE CUDA)
  # A Kokkos that was built as CXX passes its flags to that language alone. CMake before 3.25.2
  # ignores CUDA_STANDARD 20 for nvcc.
  set_target_properties(consumer PROPERTIES
    CUDA_ARCHITECTURES "${Kokkos_CUDA_ARCHITECTURES}" CUDA_RUNTIME_LIBRARY Shared)
  target_compile_options(consumer PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20 --extended-lambda>)
  if(Kokkos_ENABLE_OPENMP)
    target_compile_options(consumer PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fopenmp>)
  endif()
endif()
