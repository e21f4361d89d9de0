file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(warplab-tests EXCLUDE_FROM_ALL ${test_sources} fuzz/targets.cpp)
target_link_libraries(warplab-tests PRIVATE warplab_core warplab_machine warplab_labs
  doctest::doctest)
target_precompile_headers(warplab-tests PRIVATE helpers.hpp ../support/json.hpp)
set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
# The tests' own speed does not matter, and this halves the time to build them.
target_compile_options(warplab-tests PRIVATE -O0)
target_link_options(warplab-tests PRIVATE LINKER:--disable-new-dtags)
add_dependencies(warplab-tests warplab)
add_test(NAME warplab COMMAND warplab-tests)

add_executable(warplab-fuzz EXCLUDE_FROM_ALL fuzz/main.cpp fuzz/targets.cpp)
target_link_libraries(warplab-fuzz PRIVATE warplab_core warplab_machine)
target_link_options(warplab-fuzz PRIVATE -fsanitize=fuzzer)

# What programs/new_lab needs to link a checker of its own from this build's parts.
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/parts.cmake" CONTENT "
set(libraries \"$<TARGET_FILE:warplab_cli>;$<TARGET_FILE:warplab_core>\"
  \"$<TARGET_FILE:warplab_analysis>;$<TARGET_FILE:warplab_support>;$<TARGET_FILE:fmt::fmt>\"
  \"$<$<BOOL:${LibArchive_FOUND}>:${LibArchive_LIBRARIES}>\"
  \"$<$<BOOL:${WARPLAB_ICONV}>:${WARPLAB_ICONV}>\")
set(flags ${WARPLAB_SANITIZER_FLAG})
set(headers \"${CUDAToolkit_INCLUDE_DIRS}\")
")
