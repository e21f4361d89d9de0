cmake_minimum_required(VERSION 3.22)
project(warplab VERSION 0.1.0 LANGUAGES CXX)

option(WARPLAB_WARNINGS_AS_ERRORS "Fail the build on any warning" OFF)
option(WARPLAB_SIMULATOR_ONLY "Build only the simulator and its unit tests, as for a cross-build" OFF)
set(WARPLAB_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")
# Compiling each folder as one file reads the headers once, which more than halves the build.
option(CMAKE_UNITY_BUILD "Compile each folder of checker/ as one file" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Each layer sets its own level of optimization. See checker/setup/layers.cmake.
set(CMAKE_CXX_FLAGS_RELEASE "-DNDEBUG")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# This build compiles no CUDA. warplab runs nvcc itself, once it knows which GPU the code is for.
if(CMAKE_CUDA_COMPILER)
  find_program(CUDAToolkit_NVCC_EXECUTABLE "${CMAKE_CUDA_COMPILER}" REQUIRED)
elseif(DEFINED ENV{CUDACXX})
  find_program(CUDAToolkit_NVCC_EXECUTABLE "$ENV{CUDACXX}" REQUIRED)
endif()
find_package(CUDAToolkit 12 REQUIRED)
# nvcc may be a script that calls the real one, so its own folder need not be the toolkit's.
cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
set(WARPLAB_CUDA_TOOLKIT "${toolkit}" CACHE INTERNAL "")
if(NOT CMAKE_CUDA_HOST_COMPILER)
  set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
endif()

# Aggregates here leave their trailing members to their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(WARPLAB_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(WARPLAB_SANITIZE)
  set(WARPLAB_SANITIZER_FLAG -fsanitize=${WARPLAB_SANITIZE})
  add_compile_options(${WARPLAB_SANITIZER_FLAG} -fno-sanitize-recover=all -g1)
  add_link_options(${WARPLAB_SANITIZER_FLAG})
endif()
# RUNPATH, unlike RPATH, gives way to LD_LIBRARY_PATH, which is how the simulator is chosen.
add_link_options(LINKER:--enable-new-dtags LINKER:--as-needed)

# The launcher builds most programs on first use, and a package needs them all. This comes before
# the rules that install them, since it may add to those rules.
install(CODE "
  if(EXISTS [[${PROJECT_BINARY_DIR}/configuration]])
    execute_process(COMMAND_ERROR_IS_FATAL ANY
      COMMAND [[${PROJECT_SOURCE_DIR}/checker/setup/build.sh]] [[${PROJECT_BINARY_DIR}]] all)
  endif()")

enable_testing()
add_subdirectory(checker)
