# Archives for CPack: the installation, which suits any machine, and the sources.
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME Kohort-${PROJECT_VERSION})

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME Kohort-${PROJECT_VERSION}-source)
# CPack matches these against whole paths.
string(REGEX REPLACE "[][\\^$.|?*+()]" "\\\\\\0" source_pattern "${PROJECT_SOURCE_DIR}")
set(CPACK_SOURCE_IGNORE_FILES
    "^${source_pattern}/(\\.git|\\.deps|build[^/]*|CMakeUserPresets\\.json)(/|$)")

include(CPack)
