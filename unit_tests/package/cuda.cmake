# A project gets GPU code from an installation: through Kokkos's compiler launcher if LANGUAGE is CXX,
# and through CMake's own support if it is CUDA. Nothing is run, so this needs no GPU. With
# -DKEEP=FILE, the program is copied there.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

set(options -DKohort_ROOT=${WORK_DIR}/prefix)
if(COMPILER MATCHES "nvcc_wrapper$")
  list(APPEND options -DCMAKE_CXX_COMPILER=c++)
endif()
if(LANGUAGE STREQUAL CUDA)
  list(APPEND options -DAS_CUDA=ON -DCMAKE_CUDA_COMPILER=${CUDA_BIN}/nvcc)
  set(command "/nvcc [^\n]*-x cu [^\n]*main\\.cpp")
else()
  set(command "kokkos_launch_compiler [^\n]*-DKOKKOS_DEPENDENCE [^\n]*main\\.cpp")
endif()

install_and_move(${WORK_DIR}/prefix)
set(ENV{NVCC_APPEND_FLAGS} "$ENV{NVCC_APPEND_FLAGS} --no-compress") # Leaves the PTX readable.
build_consumer(${options})
if(NOT output MATCHES "${command}")
  message(FATAL_ERROR "No command matches '${command}':\n${output}")
endif()

# Only the CUDA back end matches lanes, as the program's merged atomic does.
file(STRINGS ${build}/consumer matches REGEX "match\\.any\\.sync")
if(NOT matches)
  message(FATAL_ERROR "${build}/consumer has no GPU code from Kohort's CUDA back end")
endif()
if(KEEP)
  file(COPY_FILE ${build}/consumer ${KEEP})
endif()
clean_up()
