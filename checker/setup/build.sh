#!/usr/bin/env bash
# build.sh FOLDER TARGET: configures and builds for the launcher. The tools' own output is shown
# only when they fail.
set -euo pipefail

setup=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(dirname "$(dirname "$setup")")
build=$1
target=$2
# shellcheck source=checker/setup/dependencies.sh
source "$setup/dependencies.sh"

if ! mkdir -p "$build" || [[ ! -w $build ]]; then
  die "cannot write to $build. Set WARPLAB_BUILD to a folder of your own."
fi
exec 9>"$build/lock"
flock 9
log=$build/setup.log
: >"$log"

find_toolchain
find_libraries

# CMake cannot follow a checkout that has moved, or a change of compiler or of what is fetched.
configuration="$root|$build|$nvcc|$cxx|$prefixes|$(cksum <"$setup/dependencies.sh")"
if [[ ! -f $build/configuration || $(<"$build/configuration") != "$configuration" ]]; then
  find_extras
  say "building the checker with $nvcc. The first time takes a few minutes."
  rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles" "$build/configuration"
  generator="Unix Makefiles"
  if have ninja; then generator=Ninja; fi
  quietly "configuring" cmake -S "$root" -B "$build" -G "$generator" \
    -DCMAKE_CUDA_COMPILER="$nvcc" -DCMAKE_CXX_COMPILER="$cxx" -DCMAKE_PREFIX_PATH="$prefixes" \
    -DCMAKE_INCLUDE_PATH="$deps/usr/include" \
    -DWARPLAB_WARNINGS_AS_ERRORS="${WARPLAB_WARNINGS_AS_ERRORS:-OFF}" \
    -DWARPLAB_SANITIZE="${WARPLAB_SANITIZE:-}"
  echo "$configuration" >"$build/configuration"
fi

show_progress() {
  if [[ ! -t 2 ]]; then
    cat >/dev/null
    return
  fi
  local line
  while IFS= read -r line; do
    if [[ $line == \[*\]* ]]; then printf '\r\033[Klab: building %s]' "${line%%]*}" >&2; fi
  done
  printf '\r\033[K' >&2
}

# A compiler can take 1 GB, so a machine with many cores and little memory must not use them all.
# In a container, the limit is the control group's.
jobs=$({
  awk '/MemTotal/ { print $2 "000" }' /proc/meminfo
  cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null || true
} | awk -v n="$(nproc)" '/^[0-9]/ && $1 / 1e9 < n { n = int($1 / 1e9) } END { print (n < 1 ? 1 : n) }')
# Stamped before the build, so that a file saved during it counts as newer.
echo "$root" >"$build/$target.pending"
if ! cmake --build "$build" --target "$target" --parallel "$jobs" 2>&1 | tee "$log" | show_progress; then
  grep -v '^\[' "$log" | tail -n 60
  die "the build failed. The whole log is in $log"
fi
# So that a first check is as quick as the rest. If this fails, that check will say why.
WARPLAB_COURSE=${WARPLAB_COURSE:-$root} "$build/warplab" warm-up 9>&- || true
mv "$build/$target.pending" "$build/$target.stamp"
