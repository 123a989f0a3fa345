cmake_minimum_required(VERSION 3.22)
project(particles LANGUAGES CXX)
include(../common/Example.cmake)

add_example(particles main.cpp)
