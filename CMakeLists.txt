cmake_minimum_required(VERSION 3.22)
project(warplab VERSION 0.1.0 LANGUAGES CXX)

option(WARPLAB_WARNINGS_AS_ERRORS "Fail the build on any warning" OFF)
set(WARPLAB_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Kernels are linked with objects that CMake built, so both must use one C++ compiler.
if(NOT CMAKE_CUDA_HOST_COMPILER)
  set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
endif()
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
if(NOT CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75 80-real 90-real)
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "warplab needs CUDA 12 or later, and ${CMAKE_CUDA_COMPILER} is older")
endif()
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
  list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real)
endif()

find_package(Threads REQUIRED)
find_package(CUDAToolkit REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(doctest REQUIRED)
# nvcc may be a script that calls the real one, so its own folder says nothing of the toolkit's.
set(WARPLAB_CUDA_TOOLKIT "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}" CACHE INTERNAL "")

# Aggregates here leave their trailing members to their defaults on purpose.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")
if(WARPLAB_WARNINGS_AS_ERRORS)
  add_compile_options("$<IF:$<COMPILE_LANGUAGE:CXX>,-Werror,-Werror=all-warnings>")
endif()
if(WARPLAB_SANITIZE)
  set(WARPLAB_SANITIZER_FLAG -fsanitize=${WARPLAB_SANITIZE})
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:${WARPLAB_SANITIZER_FLAG};-fno-sanitize-recover=all;-g1;-O1>")
  add_link_options(${WARPLAB_SANITIZER_FLAG})
endif()
# RUNPATH, unlike RPATH, gives way to LD_LIBRARY_PATH, which is how the simulator is chosen.
add_link_options(LINKER:--enable-new-dtags)

enable_testing()
add_subdirectory(checker)
