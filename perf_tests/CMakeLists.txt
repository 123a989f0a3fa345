find_package(benchmark REQUIRED)
include(support/Harness.cmake)

set(machines cpu)
if(Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  list(APPEND machines gpu)
endif()

file(GLOB cases CONFIGURE_DEPENDS cases/*.cpp)
foreach(machine IN LISTS machines)
  set(program kohort_bench_${machine})
  add_benchmark_program(${program} ${cases})
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/example
                             ${PROJECT_SOURCE_DIR}/example/common)
  target_compile_definitions(${program} PRIVATE $<$<STREQUAL:${machine},gpu>:KOHORT_BENCH_GPU>)
endforeach()

if(TARGET kohort_bench_gpu)
  target_sources(kohort_bench_gpu PRIVATE support/multi_pass.cpp)
endif()

set(KOHORT_CCCL_INCLUDE "" CACHE PATH
    "A CCCL include folder, whose CUB and Thrust the GPU benchmarks use in place of the toolkit's")
if(KOHORT_CCCL_INCLUDE AND Kokkos_DEVICES MATCHES "CUDA")
  if(NOT EXISTS "${KOHORT_CCCL_INCLUDE}/cub/version.cuh")
    message(FATAL_ERROR "KOHORT_CCCL_INCLUDE is ${KOHORT_CCCL_INCLUDE}, which has no cub/version.cuh")
  endif()
  # Not as a system folder, which would be searched after the toolkit's.
  target_include_directories(kohort_bench_gpu BEFORE PRIVATE ${KOHORT_CCCL_INCLUDE})
endif()

# Peers that a machine may lack. Their cases are left out without them.
find_package(KokkosKernels QUIET)
if(TARGET Kokkos::kokkoskernels) # Trilinos's build has no such target.
  foreach(machine IN LISTS machines)
    target_link_libraries(kohort_bench_${machine} PRIVATE Kokkos::kokkoskernels)
    target_compile_definitions(kohort_bench_${machine} PRIVATE KOHORT_BENCH_KOKKOS_KERNELS)
  endforeach()
endif()

find_package(OpenMP QUIET COMPONENTS CXX)
find_path(KOHORT_IPS4O_INCLUDE ips4o.hpp)
find_path(KOHORT_VQSORT_INCLUDE hwy/contrib/sort/vqsort.h)
find_library(KOHORT_VQSORT_LIBRARY hwy_contrib)
find_library(KOHORT_HIGHWAY_LIBRARY hwy)

# This target does not link Kokkos, so the host compiler builds it.
add_library(kohort_cpu_sorts OBJECT peers/cpu_sorts.cpp)
target_compile_features(kohort_cpu_sorts PRIVATE cxx_std_17)
target_link_libraries(kohort_bench_cpu PRIVATE kohort_cpu_sorts)
if(KOHORT_IPS4O_INCLUDE AND OpenMP_FOUND)
  target_include_directories(kohort_cpu_sorts SYSTEM PRIVATE ${KOHORT_IPS4O_INCLUDE})
  target_compile_definitions(kohort_cpu_sorts PUBLIC KOHORT_BENCH_IPS4O)
  target_link_libraries(kohort_cpu_sorts PUBLIC OpenMP::OpenMP_CXX atomic)
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-march=native KOHORT_HAS_NATIVE_FLAG)
  target_compile_options(kohort_cpu_sorts PRIVATE $<$<BOOL:${KOHORT_HAS_NATIVE_FLAG}>:-march=native>)
endif()
find_package(TBB QUIET)
if(TBB_FOUND)
  target_compile_definitions(kohort_cpu_sorts PUBLIC KOHORT_BENCH_TBB)
  target_link_libraries(kohort_cpu_sorts PUBLIC TBB::tbb)
endif()
if(KOHORT_VQSORT_INCLUDE AND KOHORT_VQSORT_LIBRARY AND KOHORT_HIGHWAY_LIBRARY)
  target_include_directories(kohort_cpu_sorts SYSTEM PRIVATE ${KOHORT_VQSORT_INCLUDE})
  target_compile_definitions(kohort_cpu_sorts PUBLIC KOHORT_BENCH_VQSORT)
  target_link_libraries(kohort_cpu_sorts PUBLIC ${KOHORT_VQSORT_LIBRARY} ${KOHORT_HIGHWAY_LIBRARY})
endif()
