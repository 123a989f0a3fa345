cmake_minimum_required(VERSION 3.22)
project(bfs LANGUAGES CXX)
include(../common/Example.cmake)

add_example(bfs main.cpp)
