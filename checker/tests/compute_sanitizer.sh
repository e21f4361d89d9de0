#!/usr/bin/env bash
# compute_sanitizer.sh [TOOL]...: runs every starter, step, reference and other solution on the GPU,
# over the small cases, under Compute Sanitizer's tools: by default, all four.
# If WARPLAB_TEST_LAB names a lab, it runs only that lab's kernels.
set -euo pipefail
cd "$(dirname "$0")/../.."

fail() {
  echo "compute_sanitizer.sh: $2" >&2
  exit "$1"
}
command -v compute-sanitizer >/dev/null ||
  fail 2 "it needs compute-sanitizer, from the CUDA toolkit, on the PATH"

tools=("$@")
if (($# == 0)); then tools=(memcheck racecheck synccheck initcheck); fi
build=${WARPLAB_BUILD:-build}
tests=(--test-suite=gpu '--test-case=*passes the small cases')
sanitize=(compute-sanitizer --target-processes all --error-exitcode 1 --require-cuda-init no --tool)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# For each tool, a statement for lab 1's starter that it must report. The kernels run in the checker's
# child processes, where a tool that had not followed them would find nothing and pass.
declare -A faults=(
  [memcheck]='out.data[1LL << 40] = 0;'
  [racecheck]='__shared__ volatile int last; last = x; if (last < 0) return;'
  [synccheck]='__syncwarp(1);'
  [initcheck]='if (never_written[0] == 12345) return;'
)

is_reported() {
  local fault=${faults[$1]}
  sed -e "s|^  int sum = 0;|$fault &|" \
    -e 's|^__constant__ Mask.*|& __device__ int* never_written;|' \
    -e 's|^void prepare.*|& int* p; cudaMalloc(\&p, 4); cudaMemcpyToSymbol(never_written, \&p, sizeof p);|' \
    labs/01-naive-sobel/starter.cu >"$work/fault.cu"
  "${sanitize[@]}" "$1" --log-file "$work/log" \
    ./lab check 1 --file "$work/fault.cu" --on gpu --no-timing >/dev/null || true
  grep -q "fault.cu:" "$work/log"
}

# This fills the cache, so that the tools do not wait on nvcc.
./lab test "${tests[@]}" || fail 2 "it needs a GPU on which the tests pass"

for tool in "${tools[@]}"; do
  [[ -v faults[$tool] ]] || fail 2 "there is no tool $tool. There are: ${!faults[*]}"
  is_reported "$tool" || fail 1 "$tool missed a planted fault: $(tail -n 20 "$work/log")"
  # The tools are slow on the host, so several labs run at once.
  echo "${WARPLAB_TEST_LAB:-$(basename -a labs/*/)}" | xargs -P 5 -I '{}' env 'WARPLAB_TEST_LAB={}' \
    "${sanitize[@]}" "$tool" "$build/warplab-tests" "${tests[@]}" ||
    fail 1 "$tool reported a mistake, or a kernel failed"
done
