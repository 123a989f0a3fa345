# kohort_warnings: the warning flags of Kohort's own programs. It is not installed.
# nvcc_wrapper hands all of these to the host compiler.
add_library(kohort_warnings INTERFACE)
if(NOT MSVC)
  target_compile_options(kohort_warnings INTERFACE -Wall -Wextra $<$<BOOL:${KOHORT_WERROR}>:-Werror>)
endif()
