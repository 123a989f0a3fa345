# A project that fetches Kohort from git builds example/assemble, and gets none of Kohort's tests.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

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

file(COPY ${CMAKE_CURRENT_LIST_DIR}/fetcher DESTINATION ${WORK_DIR})
run(${configure} -S ${WORK_DIR}/fetcher -B ${build} -DKOHORT_URL=file://${repository})
run(${CMAKE_COMMAND} --build ${build})
check_assemble(${build}/assemble/assemble)
expect_no_tests()
clean_up()
