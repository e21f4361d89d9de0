#!/usr/bin/env bash
# record.sh FOLDER: runs each program of recorded/ on this machine's GPU, and writes what it prints
# to FOLDER/NAME.txt. The records that the tests replay are from an H100.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
folder=${1:?give a folder for the records}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for source in "$here"/recorded/*.cu; do
  name=$(basename "$source" .cu)
  nvcc -std=c++17 -O2 -lineinfo -arch=sm_90 "$source" -lcublas -o "$work/$name"
  "$work/$name" >"$folder/$name.txt"
done
