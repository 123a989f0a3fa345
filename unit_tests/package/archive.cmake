# CPack's source archive holds no build, and makes the archive of the installation. That one holds no
# path of this machine, and builds example/assemble wherever it is unpacked.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

# Configures `source`, makes the archive `name` with the CPack `settings`, unpacks it in WORK_DIR,
# and deletes `source`.
function(pack source settings name)
  run(${configure} -S ${source} -B ${source}/build
      -DKOHORT_BUILD_TESTS=OFF -DKOHORT_BUILD_EXAMPLES=OFF)
  run(${CMAKE_CPACK_COMMAND} --config ${source}/build/${settings} -B ${source}/build)
  file(ARCHIVE_EXTRACT INPUT ${source}/build/${name}.tar.gz DESTINATION ${WORK_DIR})
  file(REMOVE_RECURSE ${source})
endfunction()

set(checkout ${WORK_DIR}/build-c++) # A name that a careless pattern trips over.
copy_sources(${checkout})
file(WRITE ${checkout}/.deps/kokkos.cmake "")
pack(${checkout} CPackSourceConfig.cmake Kohort-${VERSION}-source)

set(source ${WORK_DIR}/Kohort-${VERSION}-source)
if(EXISTS ${source}/build OR EXISTS ${source}/.deps)
  message(FATAL_ERROR "The source archive, unpacked in ${source}, has build/ or .deps/")
endif()
file(COPY ${source}/example DESTINATION ${WORK_DIR})
pack(${source} CPackConfig.cmake Kohort-${VERSION})

set(prefix ${WORK_DIR}/Kohort-${VERSION})
file(GLOB_RECURSE package_files ${prefix}/*.cmake)
if(NOT package_files)
  message(FATAL_ERROR "There is no CMake package in ${prefix}")
endif()
foreach(file IN LISTS package_files)
  file(READ ${file} text)
  foreach(path IN ITEMS ${WORK_DIR} ${SOURCE_DIR}/ ${KOKKOS_DIR})
    string(FIND "${text}" ${path} at)
    if(NOT at EQUAL -1)
      message(FATAL_ERROR "${file} names ${path}")
    endif()
  endforeach()
endforeach()

run(${configure} -S ${WORK_DIR}/example/assemble -B ${build} -DKohort_ROOT=${prefix})
run(${CMAKE_COMMAND} --build ${build})
check_assemble(${build}/assemble)
clean_up()
