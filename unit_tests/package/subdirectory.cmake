# A project with a copy of Kohort's sources builds and runs, and gets none of Kohort's tests.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

copy_sources(${WORK_DIR}/kohort)
build_consumer(-DKOHORT_PATH=${WORK_DIR}/kohort)
run(${build}/consumer)
expect_no_tests()
clean_up()
