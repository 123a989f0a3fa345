# What the CUDA compiler makes of typical kernels. These tests need no GPU.
find_program(CUOBJDUMP cuobjdump HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
if(NOT CUOBJDUMP)
  message(STATUS "No cuobjdump: leaving out the machine code tests")
  return()
endif()

function(add_machine_code_test name)
  add_library(machine_code_${name} OBJECT ${name}.cpp)
  target_link_libraries(machine_code_${name} PRIVATE Kohort::kohort kohort_warnings)
  add_test(NAME machine_code.${name} COMMAND ${CMAKE_COMMAND} -DCUOBJDUMP=${CUOBJDUMP}
    -DOBJECT=$<TARGET_OBJECTS:machine_code_${name}> ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/inspect.cmake)
endfunction()

add_machine_code_test(tiles -DWANTED=LDG.E.128.CONSTANT,STG.E.128,LDS.128,STS.128,MATCH.ANY)
add_machine_code_test(drop_ins -DMOST_REGISTERS=64 -DMOST_STATIC_BYTES=4096)
add_machine_code_test(whole_views -DWANTED=STG.E.128.STRONG.GPU -DMAY_SPILL=ON)
