# Builds a tuning header into the target. A copy is installed, so the installation can be moved.
set(KOHORT_TUNING_HEADER "" CACHE FILEPATH "A header from the tuner, to override the shipped settings")

if(KOHORT_TUNING_HEADER)
  if(NOT EXISTS "${KOHORT_TUNING_HEADER}" OR IS_DIRECTORY "${KOHORT_TUNING_HEADER}")
    message(FATAL_ERROR "KOHORT_TUNING_HEADER is '${KOHORT_TUNING_HEADER}', which is no file.")
  endif()
  set(tuning_dir ${PROJECT_BINARY_DIR}/tuning)
  configure_file("${KOHORT_TUNING_HEADER}" ${tuning_dir}/KohortTuning.hpp COPYONLY)
  target_include_directories(kohort INTERFACE $<BUILD_INTERFACE:${tuning_dir}>)
  target_compile_definitions(kohort INTERFACE KOHORT_ENABLE_TUNING)
  install(FILES ${tuning_dir}/KohortTuning.hpp TYPE INCLUDE)
endif()
