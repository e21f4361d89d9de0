# A checker for the labs in ${COURSE}, from the libraries in ${BUILT}. See new_lab_test.cpp.
cmake_minimum_required(VERSION 3.22)
project(new_lab LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include("${BUILT}/parts.cmake")

add_library(warplab_headers INTERFACE)
target_include_directories(warplab_headers INTERFACE
  "${COURSE}/checker" "${COURSE}/common" ${headers})
add_executable(warplab)
target_link_libraries(warplab PRIVATE warplab_labs ${libraries} pthread ${flags})

set(WARPLAB_COURSE "${COURSE}")
include("${COURSE}/checker/labs.cmake")
