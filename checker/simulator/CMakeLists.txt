# The simulator is a library with the name, and the symbols, of the toolkit's own runtime.
set(soname "libcudart.so.${CUDAToolkit_VERSION_MAJOR}")

# Every call of the real runtime gets a weak definition that says it is unsupported.
execute_process(COMMAND "${CMAKE_NM}" -D --defined-only "${CUDA_cudart_LIBRARY}"
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T _*cuda[A-Za-z0-9_]*" symbols "${symbols}")
list(TRANSFORM symbols REPLACE " T (.*)"
  "__attribute__((weak)) void \\1() { warplab_lacks_call(\"\\1\") @semicolon@ }")
list(JOIN symbols "\n" stubs)
set(semicolon ";")
file(CONFIGURE OUTPUT unsupported.cpp @ONLY
  CONTENT "extern \"C\" {\nvoid warplab_lacks_call(const char*)@semicolon@\n${stubs}\n}\n")
file(CONFIGURE OUTPUT exports.map @ONLY
  CONTENT "@soname@ { global: cuda*; __cuda*; warplab_simulator_hooks; local: *; };\n")

# All but the runtime's calls is a library of its own, which the tests and the fuzzer link too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
list(REMOVE_ITEM sources ${runtime_sources})
add_library(warplab_machine STATIC ${sources})
target_link_libraries(warplab_machine PUBLIC warplab_analysis)
add_library(warplab_simulator SHARED ${runtime_sources}
  "${CMAKE_CURRENT_BINARY_DIR}/unsupported.cpp")
target_link_libraries(warplab_simulator PRIVATE warplab_machine ${CMAKE_DL_LIBS})
set_target_properties(warplab_simulator PROPERTIES
  OUTPUT_NAME cudart SOVERSION ${CUDAToolkit_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/simulator")
target_link_options(warplab_simulator PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map" LINKER:-Bsymbolic)
if(NOT WARPLAB_SANITIZE)
  target_link_options(warplab_simulator PRIVATE LINKER:--no-undefined)
endif()

# Registers are raw words that handlers view as several types, and only a fused instruction may
# round once.
set(options -fno-strict-aliasing -ffp-contract=off
  -fno-math-errno -fno-trapping-math -fno-semantic-interposition -ftree-vectorize
  $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)

include(CheckCXXSourceRuns)
check_cxx_source_runs([[
  int main() { return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi2")); }]] WARPLAB_AVX2)
if(WARPLAB_AVX2)
  list(APPEND options -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
endif()

foreach(target warplab_machine warplab_simulator)
  target_compile_options(${target} PRIVATE ${options})
  target_precompile_headers(${target} PRIVATE ${common_headers})
endforeach()
