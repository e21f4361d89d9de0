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

add_subdirectory(simulator)

file(GLOB core_sources CONFIGURE_DEPENDS
  calibration/*.cpp compile/*.cpp course/*.cpp explain/*.cpp harness/*.cpp image/*.cpp
  lab/*.cpp lessons/*.cpp report/*.cpp timing/*.cpp)
add_library(warplab_core STATIC ${core_sources})
target_link_libraries(warplab_core PUBLIC warplab_analysis)

# Only `lab image` needs stb, so a machine that cannot get it still has the rest.
find_path(WARPLAB_STB stb_image.h PATH_SUFFIXES stb)
if(WARPLAB_STB)
  target_include_directories(warplab_core SYSTEM PRIVATE "${WARPLAB_STB}")
  target_compile_definitions(warplab_core PUBLIC WARPLAB_HAS_STB)
endif()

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
add_dependencies(warplab warplab-probe warplab-runner warplab_simulator)

set(WARPLAB_COURSE "${PROJECT_SOURCE_DIR}")
include(labs.cmake)

add_subdirectory(tests)
