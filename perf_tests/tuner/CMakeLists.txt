# The tuner: one program that holds a build of Kohort for each candidate.
set(KOHORT_TUNER_GROUPS ".*" CACHE STRING "A regular expression for the groups that the tuner sweeps")

add_executable(kohort_tune main.cpp header.cpp sweep.cpp)
target_include_directories(kohort_tune PRIVATE ${PROJECT_SOURCE_DIR}/example/common)
target_compile_features(kohort_tune PRIVATE cxx_std_20)
target_link_libraries(kohort_tune PRIVATE Kokkos::kokkos kohort_warnings)

set(shipped_header ${PROJECT_SOURCE_DIR}/core/include/Kohort/tuning/shipped.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shipped_header})
file(READ ${shipped_header} shipped_text)

# Builds probe_PROBE.cpp with the shipped values of the settings, and with each other row of them.
function(add_candidates machine probe settings)
  set(group ${machine}_${probe})
  if(NOT group MATCHES "${KOHORT_TUNER_GROUPS}")
    return()
  endif()
  set(shipped)
  foreach(setting IN LISTS settings)
    string(REGEX MATCH "define KOHORT_TUNED_${setting} ([0-9]+)" found "${shipped_text}")
    list(APPEND shipped ${CMAKE_MATCH_1})
  endforeach()
  list(JOIN shipped _ shipped)
  set(rows ${shipped} ${ARGN})
  list(REMOVE_DUPLICATES rows)

  foreach(row IN LISTS rows)
    set(target tune_${group}_${row})
    set(text "#define KOHORT_TUNING_FORMAT 1\n#define KOHORT_TUNING_NAME ${target}\n")
    set(listed)
    string(REPLACE _ ";" values ${row})
    foreach(setting value IN ZIP_LISTS settings values)
      string(APPEND text "#define KOHORT_TUNED_${setting} ${value}\n")
      string(APPEND listed "{\"${setting}\", ${value}},")
    endforeach()
    string(APPEND text "#define TUNER_GROUP \"${group}\"\n#define TUNER_SETTINGS ${listed}\n")
    file(CONFIGURE OUTPUT ${target}/KohortTuning.hpp CONTENT "${text}")

    add_library(${target} OBJECT probe_${probe}.cpp)
    # Not Kohort::kohort, which may carry a tuning header already.
    target_include_directories(${target} PRIVATE .. ${CMAKE_CURRENT_BINARY_DIR}/${target}
      $<TARGET_PROPERTY:kohort,INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_features(${target} PRIVATE cxx_std_20)
    target_compile_definitions(${target} PRIVATE KOHORT_ENABLE_TUNING
      TUNER_IS_SHIPPED=$<IF:$<STREQUAL:${row},${shipped}>,true,false>
      $<$<STREQUAL:${machine},gpu>:KOHORT_BENCH_GPU>)
    target_link_libraries(${target} PRIVATE Kokkos::kokkos kohort_warnings)
    target_link_libraries(kohort_tune PRIVATE ${target})
    set(any_group TRUE PARENT_SCOPE)
  endforeach()
endfunction()

if(Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  add_candidates(gpu tile "GPU_TILE_THREADS;GPU_THREAD_BYTES" 128_64 256_32 256_64 512_32 512_64)
  add_candidates(gpu scan "GPU_SCAN_THREADS;GPU_SCAN_BYTES;GPU_SCAN_TEAMS"
    128_26000_8 256_12800_4 256_21000_4 256_24000_8 256_26000_7 256_30000_6 256_35200_6 256_40000_5)
  add_candidates(gpu sort "GPU_SORT_THREADS;GPU_SORT_ITEMS;GPU_SORT_TEAMS"
    256_23_3 384_21_2 384_23_2 384_25_2 448_21_2 512_17_2)
endif()
add_candidates(cpu tile CPU_TILE_BYTES 4096 8192 16384 32768)
add_candidates(cpu scan CPU_SCAN_BYTES 65536 131072 262144 524288)
add_candidates(cpu sort CPU_SORT_BYTES 81920 163840 655360)

if(NOT any_group)
  message(FATAL_ERROR "KOHORT_TUNER_GROUPS ('${KOHORT_TUNER_GROUPS}') matches no group of this Kokkos")
endif()
