# Runs PROGRAM, the migrate example, on RANKS ranks. MPIEXEC lacks only their number.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)
set(launcher ${MPIEXEC} ${RANKS})

set(moves "[1-9][0-9]*")
if(RANKS EQUAL 1)
  set(moves 0)
endif()
math(EXPR total "20001 * ${RANKS}")
expect(0 "${total} particles on ${RANKS} ranks, ${moves} moves in 3 steps.*send and unpack"
       --size 20001 --repeat 2)
# At this speed particles go to every rank, and with one each, ranks fall empty.
expect(0 "${moves} moves in 2 steps" --size 9000 --speed 5000 --repeat 1)
expect(0 "${RANKS} particles on ${RANKS} ranks, ${moves} moves" --size 1 --speed 300)
expect(0 " 0 moves" --size 100 --capacity 100 --speed 0 --repeat 1)
expect(0 "(^|\n)0 particles" --size 0 --capacity 0 --repeat 1)
expect(2 "--capacity takes a whole number from 100 to" --size 100 --capacity 99)
if(RANKS GREATER 1)
  # Only a rank that gains particles fails, while the others wait for it.
  expect(1 "rank [0-9]: [0-9]+ particles exceed the capacity of 1000" --size 1000 --capacity 1000)
endif()
