# A user's project that embeds Kohort, from the git repository KOHORT_URL or the folder KOHORT_PATH.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)
enable_testing()

if(KOHORT_URL)
  include(FetchContent)
  FetchContent_Declare(Kohort GIT_REPOSITORY ${KOHORT_URL} GIT_TAG snapshot)
  FetchContent_MakeAvailable(Kohort)
  set(KOHORT_PATH ${kohort_SOURCE_DIR})
else()
  add_subdirectory(${KOHORT_PATH} kohort)
endif()

get_directory_property(extras DIRECTORY ${KOHORT_PATH} SUBDIRECTORIES)
if(extras)
  message(FATAL_ERROR "Kohort should bring no tests, examples or benchmarks, but added ${extras}")
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE Kohort::kohort)
