# What a GPU compiler makes of typical kernels. These tests need no GPU.
if(Kokkos_DEVICES MATCHES "CUDA")
  find_program(CUOBJDUMP cuobjdump HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
  if(NOT CUOBJDUMP)
    message(STATUS "No cuobjdump: leaving out the machine code tests")
    return()
  endif()
  set(inspect -DCUOBJDUMP=${CUOBJDUMP} -P ${CMAKE_CURRENT_SOURCE_DIR}/inspect_cuda.cmake)
else()
  # Each "object" is then the GPU's assembly text.
  add_compile_options(--cuda-device-only -S -Wno-unused-command-line-argument)
  # The compiler lists no dependencies for that.
  file(GLOB_RECURSE headers ${PROJECT_SOURCE_DIR}/core/*.hpp ${PROJECT_SOURCE_DIR}/algorithms/*.hpp)
  set(inspect -P ${CMAKE_CURRENT_SOURCE_DIR}/inspect_hip.cmake)
endif()

add_custom_target(test_machine_code)

function(add_machine_code_test name)
  add_library(machine_code_${name} OBJECT ${name}.cpp)
  target_link_libraries(machine_code_${name} PRIVATE Kohort::kohort kohort_warnings)
  set_source_files_properties(${name}.cpp PROPERTIES OBJECT_DEPENDS "${headers}")
  add_dependencies(test_machine_code machine_code_${name})
  add_test(NAME machine_code.${name} COMMAND ${CMAKE_COMMAND}
    -DOBJECT=$<TARGET_OBJECTS:machine_code_${name}> ${ARGN} ${inspect})
endfunction()

if(Kokkos_DEVICES MATCHES "CUDA")
  add_machine_code_test(tiles -DWANTED=LDG.E.128.CONSTANT,STG.E.128,LDS.128,STS.128,MATCH.ANY)
  add_machine_code_test(drop_ins -DMOST_REGISTERS=64 -DMOST_STATIC_BYTES=4096)
  add_machine_code_test(whole_views -DWANTED=STG.E.128.STRONG.GPU -DMAY_SPILL=ON)
  add_machine_code_test(portable_sorts -DMAY_SPILL=ON)
  find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
  if(Python3_FOUND)
    add_test(NAME machine_code.stray_masks COMMAND Python3::Interpreter -B
      ${CMAKE_CURRENT_SOURCE_DIR}/stray_masks.py ${CUOBJDUMP}
      $<TARGET_OBJECTS:machine_code_tiles> $<TARGET_OBJECTS:machine_code_drop_ins>
      $<TARGET_OBJECTS:machine_code_whole_views> $<TARGET_OBJECTS:machine_code_portable_sorts>)
  endif()
  return()
endif()

add_machine_code_test(tiles -DWANTED=wide_load,wide_store,wide_scratch_read,shuffle)
add_machine_code_test(drop_ins -DWANTED=shuffle)
add_machine_code_test(whole_views -DWANTED=wide_load,shuffle)
add_machine_code_test(memory -DWANTED=streaming_load,streaming_store,float_atomic,double_atomic)
add_machine_code_test(large_results -DUNOPTIMISED=ON)
target_compile_options(machine_code_large_results PRIVATE -emit-llvm -fno-discard-value-names
                       "SHELL:-Xclang -disable-llvm-passes")
find_path(KOHORT_ROCPRIM_INCLUDE rocprim/rocprim.hpp HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include)
if(KOHORT_ROCPRIM_INCLUDE)
  add_machine_code_test(beside_rocprim -DBESIDE_ROCPRIM=ON)
else()
  message(STATUS "No rocPRIM: leaving out the comparison of registers")
endif()
