# add_layer(NAME FOLDERS folder... [USES layer...] [LIBRARIES library...] [OPTIMIZE level])
#
# Makes the library warplab_NAME from all the code in those folders of checker/.
#
# checker/ itself is never on the include path. Each layer gets a folder in the build tree with
# links to its own folders, and passes that on to the layers that use it. So a file that includes a
# header from a higher layer does not compile.
#
# Most code runs once per command, and gains nothing from a high level of optimization. The default
# is therefore -Og, which compiles this code faster than any other level, even -O0.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "OPTIMIZE" "FOLDERS;USES;LIBRARIES")
  set(checker "${PROJECT_SOURCE_DIR}/checker")
  set(include_root "${PROJECT_BINARY_DIR}/checker/layers/${name}")
  set(target warplab_${name})

  add_library(${target} STATIC)
  foreach(folder IN LISTS layer_FOLDERS)
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY "${include_root}/${parent}")
    file(CREATE_LINK "${checker}/${folder}" "${include_root}/${folder}" SYMBOLIC)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${checker}/${folder}/*.cpp")
    # A main.cpp is the start of a program, and is not part of the library.
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    target_sources(${target} PRIVATE ${sources})
    group_by_folder(${sources})
  endforeach()

  list(TRANSFORM layer_USES PREPEND warplab_)
  target_link_libraries(${target} PUBLIC ${layer_USES} ${layer_LIBRARIES})
  target_include_directories(${target} PUBLIC "${include_root}")
  if(NOT DEFINED layer_OPTIMIZE)
    set(layer_OPTIMIZE g)
  endif()
  target_compile_options(${target} PRIVATE -O${layer_OPTIMIZE})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  # Precompiled headers are safe only with the very flags that they were compiled with.
  if(layer_OPTIMIZE STREQUAL g AND NOT name MATCHES "^sim_" AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM warplab_headers)
  endif()
endfunction()

# Precompiles the headers that nearly every file uses.
function(precompile_common_headers)
  set(target warplab_headers)
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp")
  target_link_libraries(${target} PRIVATE ${fmt})
  target_compile_options(${target} PRIVATE -Og)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <cmath> <deque> <filesystem>
    <functional> <map> <memory> <mutex> <optional> <set> <string> <unordered_map> <variant> <vector>
    <fmt/format.h>)
endfunction()

# The files of one folder are compiled together, so the names that they keep private must differ.
function(group_by_folder)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Compiles files on their own at -O2, for inner loops in a layer that has few of them.
function(optimize_fully)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS -O2
    SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# embed_files(NAME FILE...) writes generated/NAME, with one {"file name", "text"} pair per file.
function(embed_files name)
  set(pairs "")
  foreach(path IN LISTS ARGN)
    file(READ "${path}" text)
    cmake_path(GET path FILENAME file_name)
    string(APPEND pairs "{\"${file_name}\", R\"data(${text})data\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  endforeach()
  file(CONFIGURE OUTPUT "generated/${name}" CONTENT "@pairs@" @ONLY)
endfunction()
