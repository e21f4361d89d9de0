# The simulator is a library with the name, and the symbols, of the toolkit's own runtime.
set(soname "libcudart.so.${CUDAToolkit_VERSION_MAJOR}")

# Every call of the real runtime gets a weak definition that says it is unsupported.
execute_process(COMMAND "${CMAKE_NM}" -D --defined-only "${CUDA_cudart_LIBRARY}"
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T _*cuda[A-Za-z0-9_]*" symbols "${symbols}")
list(TRANSFORM symbols REPLACE " T (.*)"
  "__attribute__((weak)) void \\1() { warplab_unsupported_call(\"\\1\") @semicolon@ }")
list(JOIN symbols "\n" stubs)
set(semicolon ";")
file(CONFIGURE OUTPUT unsupported.cpp @ONLY
  CONTENT "extern \"C\" {\nvoid warplab_unsupported_call(const char*)@semicolon@\n${stubs}\n}\n")
# The few functions of the C library that it stands in for must have no version, to match any.
file(CONFIGURE OUTPUT exports.map @ONLY
  CONTENT "@soname@ { global: cuda*; __cuda*; cublas*; warplab_simulator_hooks; local: _Z*; };\n")

# Registers are raw words that handlers view as several types, and only a fused instruction may
# round once.
add_compile_options(-fno-strict-aliasing -ffp-contract=off
  -fno-math-errno -fno-trapping-math -fno-semantic-interposition -ftree-vectorize
  "$<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic;-fpeel-loops>")
if(NOT CMAKE_CROSSCOMPILING)
  include(CheckCXXSourceRuns)
  check_cxx_source_runs([[
    int main() { return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                          __builtin_cpu_supports("bmi2")); }]] WARPLAB_AVX2)
endif()
if(WARPLAB_AVX2)
  # The generic tuning copies 16 bytes at a time, and a load of 32 must then wait for both halves.
  add_compile_options(-mavx2 -mfma -mbmi -mbmi2 -mpopcnt -mlzcnt -mtune=skylake-avx512)
endif()

# The simulator's layers, none of which can include a header about labs. They are listed from the top
# down, so that the build ends with the small ones and keeps every core busy.
add_layer(sim_trace FOLDERS simulator/trace USES sim_runtime model_trace OPTIMIZE 1)
add_layer(sim_runtime FOLDERS simulator/runtime USES sim_passes sim_observers sim_streams
  LIBRARIES cuda_headers)
target_include_directories(warplab_sim_runtime PRIVATE "${PROJECT_SOURCE_DIR}/common")
optimize_fully(runtime/calls/cublas_math.cpp)
add_layer(sim_passes FOLDERS simulator/passes USES sim_instructions)
add_layer(sim_instructions FOLDERS simulator/instructions USES sim_decoder OPTIMIZE 2)
add_layer(sim_decoder FOLDERS simulator/decoder USES sim_machine OPTIMIZE 2)
add_layer(sim_observers FOLDERS simulator/observers USES sim_machine OPTIMIZE 2)
add_layer(sim_streams FOLDERS simulator/streams simulator/host USES sim_machine
  LIBRARIES ${CMAKE_DL_LIBS})
add_layer(sim_machine FOLDERS simulator/machine USES sim_program OPTIMIZE 2)
add_layer(sim_program FOLDERS simulator/program USES sim_ptx)
add_layer(sim_ptx FOLDERS simulator/ptx USES model_kernel OPTIMIZE 1)

# add_simulator(NAME LAYER...) links those layers, whole, into a runtime in the build's folder NAME.
function(add_simulator name)
  set(target warplab_${name})
  add_library(${target} SHARED "${CMAKE_CURRENT_BINARY_DIR}/unsupported.cpp")
  target_link_libraries(${target} PRIVATE -Wl,--whole-archive ${ARGN} -Wl,--no-whole-archive)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME cudart SOVERSION ${CUDAToolkit_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${name}")
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map" LINKER:-Bsymbolic)
  if(NOT WARPLAB_SANITIZE)
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
endfunction()

add_simulator(simulator warplab_sim_runtime)
# The copy that `lab trace` uses. It is built along with warplab-pictures, which has that command.
add_simulator(tracer warplab_sim_trace warplab_sim_runtime)
set_target_properties(warplab_tracer warplab_sim_trace warplab_model_trace PROPERTIES
  EXCLUDE_FROM_ALL ON)
