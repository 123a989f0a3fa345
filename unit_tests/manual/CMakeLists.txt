# The manual's C++ snippets, run and checked. One unoptimised file keeps their compile time short.
file(GLOB snippets CONFIGURE_DEPENDS *_snippets.cpp)
add_executable(test_manual ../support/main.cpp ${snippets})
target_link_libraries(test_manual PRIVATE Kohort::kohort kohort_warnings GTest::gtest)
target_compile_options(test_manual PRIVATE -O0)
set_target_properties(test_manual PROPERTIES UNITY_BUILD ON)
add_test(NAME manual.snippets COMMAND test_manual --gtest_brief=1)

if(TARGET tutorial)
  add_test(NAME manual.tutorial COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:tutorial>
           -P ${CMAKE_CURRENT_SOURCE_DIR}/tutorial.cmake)
endif()

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME manual.pages
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/pages.py ${Kohort_SOURCE_DIR})
  add_test(NAME manual.page_checker
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/pages_test.py)
endif()

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS manual)
