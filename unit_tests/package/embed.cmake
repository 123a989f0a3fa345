# A project that takes Kohort in through METHOD builds and runs, and gets none of Kohort's tests.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

if(METHOD STREQUAL FetchContent)
  set(repository ${WORK_DIR}/repository)
  copy_sources(${repository})
  # A git hook that runs the tests sets these, and they would point at the user's repository.
  foreach(variable IN ITEMS GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE)
    unset(ENV{${variable}})
  endforeach()
  set(git ${GIT} -C ${repository} -c user.name=test -c user.email=test@example.invalid
      -c commit.gpgsign=false -c tag.gpgsign=false)
  run(${git} init --quiet)
  run(${git} add .)
  run(${git} commit --quiet --message Snapshot)
  run(${git} tag snapshot)
  set(origin -DKOHORT_URL=file://${repository})
else()
  set(origin -DKOHORT_PATH=${SOURCE_DIR})
endif()

set(build ${WORK_DIR}/build)
run(${configure} -S ${CMAKE_CURRENT_LIST_DIR}/consumer -B ${build} ${origin})
run(${CMAKE_COMMAND} --build ${build})
run(${build}/consumer)

run(${CMAKE_CTEST_COMMAND} --test-dir ${build} --show-only)
if(NOT output MATCHES "Total Tests: 0\n")
  message(FATAL_ERROR "The consumer got Kohort's tests:\n${output}")
endif()
