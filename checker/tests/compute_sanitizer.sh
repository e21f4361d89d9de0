#!/usr/bin/env bash
# Runs every starter, step, reference and other solution on the GPU, over the small cases, under
# each of Compute Sanitizer's tools. It fails at the first tool that finds anything.
set -euo pipefail
cd "$(dirname "$0")/../.."

if ! command -v compute-sanitizer >/dev/null; then
  echo "compute_sanitizer.sh: it needs compute-sanitizer, from the CUDA toolkit, on the PATH" >&2
  exit 2
fi
tests=(--test-suite=gpu '--test-case=*every starter*passes,*other styles pass')
# This fills the cache, so that the tools do not wait on nvcc.
if ./lab test "${tests[@]}" | tee /dev/stderr | grep '^0 passed' >/dev/null; then
  echo "compute_sanitizer.sh: it needs a GPU" >&2
  exit 2
fi
for tool in memcheck racecheck synccheck initcheck; do
  compute-sanitizer --tool "$tool" --target-processes all --error-exitcode 1 \
    --require-cuda-init no "${WARPLAB_BUILD:-build}/warplab-tests" "${tests[@]}"
done
