find_package(doctest REQUIRED)
# The tests' own speed does not matter, and this halves the time to build them.
add_compile_options(-O0 -fno-strict-aliasing)
set(CMAKE_UNITY_BUILD OFF)
include_directories("${PROJECT_SOURCE_DIR}/checker")
file(GLOB simulator_tests CONFIGURE_DEPENDS simulator/*.cpp)

if(WARPLAB_SIMULATOR_ONLY)
  file(CONFIGURE OUTPUT main.cpp
    CONTENT "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n")
  add_executable(warplab-tests "${CMAKE_CURRENT_BINARY_DIR}/main.cpp" ${simulator_tests})
  target_link_libraries(warplab-tests PRIVATE warplab_sim_passes warplab_sim_observers
    doctest::doctest)
  return()
endif()

set(layers warplab_instructor warplab_course_pictures warplab_course_trace warplab_report_trace
  warplab_sim_passes warplab_sim_observers)
file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_lab_program(warplab-tests "${test_sources};${simulator_tests};fuzz/targets.cpp"
  ${layers} doctest::doctest)
set_target_properties(warplab-tests PROPERTIES EXCLUDE_FROM_ALL ON)
target_precompile_headers(warplab-tests PRIVATE helpers.hpp ../support/json.hpp)
set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(warplab-tests ${programs} warplab-autograder)

# ctest asks the program for its test cases, and runs each one as a test of its own.
file(GENERATE OUTPUT list_tests.cmake CONTENT "
  execute_process(COMMAND [[$<TARGET_FILE:warplab-tests>]] --list-for-ctest
    OUTPUT_VARIABLE tests COMMAND_ERROR_IS_FATAL ANY)
  cmake_language(EVAL CODE \"\${tests}\")")
set_directory_properties(PROPERTIES
  TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/list_tests.cmake")

add_lab_program(warplab-fuzz "fuzz/main.cpp;fuzz/targets.cpp" ${layers})
set_target_properties(warplab-fuzz PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_options(warplab-fuzz PRIVATE -fsanitize=fuzzer)
