cmake_minimum_required(VERSION 3.22)
project(assemble LANGUAGES CXX)
include(../common/Example.cmake)

add_example(assemble main.cpp options.cpp report.cpp)
