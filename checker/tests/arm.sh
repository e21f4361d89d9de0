#!/usr/bin/env bash
# Cross-builds the simulator for 64-bit Arm, and runs its tests under qemu: the unit tests, the
# programs that were recorded on an H100, and the learners' mistakes. On Arm, each program must give
# the same output, findings and counters as it does here. This needs Debian's g++-aarch64-linux-gnu and qemu-user.
set -euo pipefail
cd "$(dirname "$0")/../.."

native=${WARPLAB_BUILD:-$PWD/build}
build=$PWD/build-arm
checker/setup/build.sh "$native" warplab-tests
setting() { sed -n "s/^$1:[A-Z]*=//p" "$native/CMakeCache.txt"; }
nvcc=$(setting CMAKE_CUDA_COMPILER)
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu

# The simulator needs only the headers of this machine's toolkit and libraries.
toolkit=$(setting WARPLAB_CUDA_TOOLKIT)
cmake -S . -B "$build" -G Ninja -DWARPLAB_SIMULATOR_ONLY=ON -DWARPLAB_WARNINGS_AS_ERRORS=ON \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_CUDA_COMPILER="$nvcc" \
  -DCUDA_CUDART="$(setting CUDA_CUDART)" -DCUDA_cudart_LIBRARY="$(setting CUDA_cudart_LIBRARY)" \
  -Dfmt_DIR="$(setting fmt_DIR)" -Dnlohmann_json_DIR="$(setting nlohmann_json_DIR)" \
  -Ddoctest_DIR="$(setting doctest_DIR)" -DCUDAToolkit_rt_LIBRARY=rt >/dev/null
cmake --build "$build" --parallel "$(nproc)" >"$build/build.log" ||
  { tail -n 30 "$build/build.log" && exit 2; }
qemu-aarch64 "$build/warplab-tests" --no-intro

# The names of errors come from NVIDIA's runtime, which is not here for Arm. Numbers stand in for them.
echo '#include <string>
#define cudaGetErrorName(error) std::to_string(error).c_str()' >"$build/error_numbers.hpp"

# run SOURCE BUILD COMPILER [EMULATOR]: prints the program's output and the simulator's report.
run() {
  local program=$build/program
  "$nvcc" -ccbin "$3" --target-directory "$(uname -m)-linux" -std=c++17 -O2 -lineinfo -arch=sm_90 -w \
    -Xcompiler=-ffp-contract=off -include "$build/error_numbers.hpp" --no-compress \
    -I"$toolkit/include" -c "$1" -o "$program.o"
  "$3" "$program.o" -L"$2/simulator" -Wl,-rpath,"$2/simulator" -lcudart -o "$program"
  { WARPLAB_SIM_COUNT=1 "${@:4}" "$program" 2>&1 || echo "exit status $?"; } | sed 's/"error":"[^"]*"//'
}

status=0
programs=checker/tests/programs
for source in "$PWD/$programs"/{recorded/*.cu,hardware/texture_samples.cu,mistakes/*.cu}; do
  run "$source" "$native" "$(setting CMAKE_CXX_COMPILER)" >"$build/native.txt"
  run "$source" "$build" aarch64-linux-gnu-g++ qemu-aarch64 >"$build/arm.txt"
  if diff "$build/native.txt" "$build/arm.txt" >"$build/$(basename "$source").diff"; then
    echo "same: ${source##*/} ($(wc -l <"$build/arm.txt") lines)"
  else
    echo "DIFFERENT: see $build/${source##*/}.diff"
    status=1
  fi
done
exit "$status"
