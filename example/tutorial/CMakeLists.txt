cmake_minimum_required(VERSION 3.22)
project(tutorial LANGUAGES CXX)
include(../common/Example.cmake)

add_example(tutorial main.cpp)
