#!/usr/bin/env bash
# run.sh [SECONDS [TARGET...]]: fuzzes each target under ASan and UBSan. It needs clang-22 and
# libclang-rt-22-dev. What it finds goes to found/TARGET/, where the tests replay it.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
cd "$here/../../.."
seconds=${1:-60}
targets=("${@:2}")
if ((${#targets[@]} == 0)); then targets=(ptx fat-binary names roster); fi

./lab --version >/dev/null
setting() { sed -n "s/^$1:[A-Z]*=//p" "${WARPLAB_BUILD:-build}/CMakeCache.txt"; }
nvcc=$(setting CMAKE_CUDA_COMPILER)
build=$PWD/build-fuzz
cmake -S . -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CUDA_COMPILER="$nvcc" \
  -DCMAKE_CUDA_HOST_COMPILER="$(setting CMAKE_CXX_COMPILER)" \
  -DCMAKE_PREFIX_PATH="$(setting CMAKE_PREFIX_PATH)" \
  -DWARPLAB_SANITIZE=fuzzer-no-link,address,undefined >/dev/null
cmake --build "$build" --target warplab-fuzz --parallel "$(nproc)" >"$build/build.log" ||
  { tail -n 30 "$build/build.log" && exit 2; }

# Real inputs to start from.
corpus=$build/corpus
if [[ ! -d $corpus ]]; then
  mkdir -p "$corpus"/{ptx,fat-binary,names,roster}
  for file in checker/tests/programs/mistakes/*.cu checker/tests/programs/recorded/{language,cooperation}.cu; do
    "$nvcc" -ptx -lineinfo -arch=sm_90 -std=c++17 --extended-lambda -w "$file" \
      -o "$corpus/ptx/$(basename "$file" .cu)"
  done
  # A kernel at a time, from the programs that have every instruction.
  for name in floats integers textures; do
    "$nvcc" -ptx -arch=sm_90 -std=c++17 --extended-lambda -w \
      "checker/tests/programs/recorded/$name.cu" -o "$build/all.ptx"
    csplit --silent --prefix "$corpus/ptx/$name" --digits 3 "$build/all.ptx" '/\.entry /' '{*}'
  done
  "$nvcc" -ptx -G -arch=sm_90 checker/benchmarks/sobel.cu -o "$corpus/ptx/debug"
  "$nvcc" -fatbin --no-compress -arch=sm_90 checker/benchmarks/sobel.cu -o "$corpus/fat-binary/sobel"
  printf '%s\n' 'Name: A B (a_b)' Lab_a_b_attempt_2026-03-01-09-00-00{.txt,_k.cu} \
    a_LATE_1_2_kernel-1.cu LATE_anon_x1_3_k.zip 'A B_4_assignsubmission_file_/k.cu' a/b.cu.txt \
    >"$corpus/names/all"
  printf 'Student,ID,Section,Lab 1 (8)\nPoints Possible,,,20\n"A, B",11,A,\n' >"$corpus/roster/canvas"
  printf 'Identifier;Name;Mail;Status;Grade;Maximum\nParticipant 2;A;a;b;;1,0\n' >"$corpus/roster/moodle"
  printf 'Last Name\tFirst Name\tUsername\tL [Total Pts: 8 Score] |2\nL\tA\tal\t\n' >"$corpus/roster/blackboard"
fi

status=0
for target in "${targets[@]}"; do
  mkdir -p "$here/found/$target"
  WARPLAB_FUZZ=$target "$build/warplab-fuzz" -max_total_time="$seconds" -timeout=10 -max_len=16384 \
    -artifact_prefix="$here/found/$target/" "$corpus/$target" "$here/found/$target" \
    >"$build/$target.log" 2>&1 || status=1
  echo "$target: $(grep -E '^(Done|SUMMARY)' "$build/$target.log")"
done
exit "$status"
