# A user's project that fetches Kohort from the git repository KOHORT_URL, and builds an example.
cmake_minimum_required(VERSION 3.22)
project(fetcher LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)
enable_testing()

include(FetchContent)
FetchContent_Declare(Kohort GIT_REPOSITORY ${KOHORT_URL} GIT_TAG snapshot)
FetchContent_MakeAvailable(Kohort)

add_subdirectory(${kohort_SOURCE_DIR}/example/common common)
add_subdirectory(${kohort_SOURCE_DIR}/example/assemble assemble)
