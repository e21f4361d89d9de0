file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(warplab-tests EXCLUDE_FROM_ALL ${test_sources})
target_link_libraries(warplab-tests PRIVATE warplab_core warplab_labs doctest::doctest)
# The tests' own speed does not matter, and this halves the time to build them.
target_compile_options(warplab-tests PRIVATE -O0)
add_dependencies(warplab-tests warplab)
add_test(NAME warplab COMMAND warplab-tests)
