configure_file(support/build_config.hpp.in generated/build_config.hpp @ONLY)
configure_file(timing/time_peers.py "${PROJECT_BINARY_DIR}/time_peers.py" COPYONLY)

add_library(warplab_headers INTERFACE)
target_include_directories(warplab_headers INTERFACE
  . "${CMAKE_CURRENT_BINARY_DIR}/generated" "${PROJECT_SOURCE_DIR}/common")
target_include_directories(warplab_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(warplab_support STATIC ${support_sources})
target_link_libraries(warplab_support PUBLIC
  warplab_headers fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

# glibc has iconv, but where GNU's own is installed, as by conda, its header hides glibc's.
find_library(WARPLAB_ICONV iconv)
if(WARPLAB_ICONV)
  target_link_libraries(warplab_support PUBLIC "${WARPLAB_ICONV}")
endif()

# Makes a data file into a string literal that a source file can include.
function(embed source name)
  file(READ "${source}" text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  file(CONFIGURE OUTPUT "generated/${name}" CONTENT "R\"data(@text@)data\"\n" @ONLY)
endfunction()
embed(analysis/h100.json h100.inc)
embed(report/page.css page_style.inc)

file(GLOB analysis_sources CONFIGURE_DEPENDS analysis/*.cpp)
add_library(warplab_analysis STATIC ${analysis_sources})
target_link_libraries(warplab_analysis PUBLIC warplab_support)

# Most of the time to compile a small file goes on these.
set(common_headers <algorithm> <deque> <filesystem> <functional> <map> <mutex> <optional> <set>
  <unordered_map> <vector> <fmt/format.h>)

add_subdirectory(simulator)

file(GLOB core_sources CONFIGURE_DEPENDS
  archive/*.cpp calibration/*.cpp compile/*.cpp course/*.cpp explain/*.cpp harness/*.cpp image/*.cpp
  grading/*.cpp grading/*/*.cpp editions/*.cpp sandbox/*.cpp lab/*.cpp lessons/*.cpp report/*.cpp timing/*.cpp)
add_library(warplab_core STATIC ${core_sources})
target_link_libraries(warplab_core PUBLIC warplab_analysis)
target_precompile_headers(warplab_core PRIVATE ${common_headers})

# Only `lab image` needs stb, so a machine that cannot get it still has the rest.
find_path(WARPLAB_STB stb_image.h PATH_SUFFIXES stb)
if(WARPLAB_STB)
  target_include_directories(warplab_core SYSTEM PRIVATE "${WARPLAB_STB}")
  target_compile_definitions(warplab_core PUBLIC WARPLAB_HAS_STB)
endif()

# Likewise only graders need these two: for archives, and for a rubric of their own.
find_package(LibArchive 3)
if(LibArchive_FOUND)
  target_link_libraries(warplab_core PRIVATE LibArchive::LibArchive)
  target_compile_definitions(warplab_core PUBLIC WARPLAB_HAS_LIBARCHIVE)
endif()
find_path(WARPLAB_TOML toml++/toml.h)
if(WARPLAB_TOML)
  target_include_directories(warplab_core SYSTEM PRIVATE "${WARPLAB_TOML}")
  target_compile_definitions(warplab_core PUBLIC WARPLAB_HAS_TOML)
endif()

add_executable(warplab-confine sandbox/confine/main.cpp sandbox/confine/system_calls.cpp)
target_link_libraries(warplab-confine PRIVATE warplab_headers)

add_library(warplab_stopwatch OBJECT runner/stopwatch.cu)
target_link_libraries(warplab_stopwatch PUBLIC warplab_headers CUDA::cudart)

add_executable(warplab-probe calibration/probe.cu)
target_link_libraries(warplab-probe PRIVATE warplab_stopwatch)

add_executable(warplab-runner runner/main.cpp)
target_link_libraries(warplab-runner PRIVATE warplab_stopwatch ${CMAKE_DL_LIBS})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(warplab_cli STATIC ${cli_sources})
target_link_libraries(warplab_cli PUBLIC warplab_core PRIVATE CLI11::CLI11)
add_executable(warplab)
target_link_libraries(warplab PRIVATE warplab_cli warplab_labs)
# An RPATH also serves what libarchive needs in turn, where the launcher had to unpack that.
target_link_options(warplab PRIVATE LINKER:--disable-new-dtags)
add_dependencies(warplab warplab-confine warplab-probe warplab-runner warplab_simulator)

set(WARPLAB_COURSE "${PROJECT_SOURCE_DIR}")
include(labs.cmake)
include(install.cmake)

# A student edition has none, since they need the solutions.
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/tests")
  add_subdirectory(tests)
endif()
