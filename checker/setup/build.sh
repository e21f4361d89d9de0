#!/usr/bin/env bash
# build.sh FOLDER TARGET: brings one program, or "all", up to date, and first fetches what it needs.
# The launcher calls this, and so does warplab when a command needs another program.
set -euo pipefail

setup=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(dirname "$(dirname "$setup")")
build=$(readlink -m "$1")
target=$2
stamp=$build/$target.stamp
log=$build/setup.log

# shellcheck source=checker/setup/edition.sh
source "$setup/edition.sh"

is_up_to_date() {
  [[ -f $stamp && $(<"$stamp") == "$root" && ($target == all || -x $build/$target) ]] &&
    [[ -z $(find "$root/CMakeLists.txt" "$root/checker" "$root/common" -newer "$stamp" -print -quit) ]] &&
    is_built_from_this_edition
}
if is_up_to_date; then exit 0; fi

# shellcheck source=checker/setup/messages.sh
source "$setup/messages.sh"
# shellcheck source=checker/setup/toolchain.sh
source "$setup/toolchain.sh"
# shellcheck source=checker/setup/libraries.sh
source "$setup/libraries.sh"

if ! mkdir -p "$build" || [[ ! -w $build ]]; then
  die "cannot write to $build. Set WARPLAB_BUILD to a folder that you can write to."
fi
exec 9>"$build/lock"
flock 9
if is_up_to_date; then exit 0; fi # another command built it while this one waited
: >"$log"

# Later builds use the same tools and settings as the first, even if the environment has changed.
setting() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt" 2>/dev/null || true; }
if [[ -f $build/configuration && $(head -n 1 "$build/configuration") == "$root" ]]; then
  : "${WARPLAB_DEPS:=$(sed -n 2p "$build/configuration")}"
  : "${WARPLAB_SANITIZE=$(setting WARPLAB_SANITIZE)}"
  : "${WARPLAB_WARNINGS_AS_ERRORS:=$(setting WARPLAB_WARNINGS_AS_ERRORS)}"
  if [[ -x $(setting CMAKE_CUDA_COMPILER) ]]; then : "${CUDACXX:=$(setting CMAKE_CUDA_COMPILER)}"; fi
  if [[ -x $(setting CMAKE_CXX_COMPILER) ]]; then : "${CXX:=$(setting CMAKE_CXX_COMPILER)}"; fi
fi
deps=$(readlink -m "${WARPLAB_DEPS:-$root/.deps}")

adopt_edition
find_toolchain
find_libraries "$target"

# CMake cannot follow a checkout that has moved, or a change of compiler.
configuration=$(printf '%s\n' "$root" "$deps" "$build" "$nvcc" "$cxx" "$prefixes")
generator=()
if [[ ! -f $build/configuration || $(<"$build/configuration") != "$configuration" ]]; then
  rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles" "$build/configuration"
  if have ninja; then generator=(-G Ninja); fi
fi
if [[ ! -f $stamp ]]; then
  say "building ${target/#all/every program} with $cxx. This is done once, and takes a minute or two."
fi
# Configuring again finds the libraries that were just fetched.
quietly "configuring" cmake -S "$root" -B "$build" "${generator[@]}" \
  -DCMAKE_CUDA_COMPILER:FILEPATH="$nvcc" -DCMAKE_CXX_COMPILER="$cxx" \
  -DCMAKE_PREFIX_PATH="$prefixes" \
  -DWARPLAB_WARNINGS_AS_ERRORS="${WARPLAB_WARNINGS_AS_ERRORS:-OFF}" \
  -DWARPLAB_SANITIZE="${WARPLAB_SANITIZE:-}"
echo "$configuration" >"$build/configuration"

# A compiler can take 1 GB, so a machine with many cores and little memory must not use them all.
# In a container, the limit is the control group's.
jobs=$({
  awk '/MemTotal/ { print $2 "000" }' /proc/meminfo
  cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null || true
} | awk -v n="$(nproc)" '/^[0-9]/ && $1 / 1e9 < n { n = int($1 / 1e9) } END { print (n < 1 ? 1 : n) }')
# The stamp is made before the build, so that a file saved during the build counts as newer.
echo "$root" >"$stamp.pending"
if ! NINJA_STATUS='[%p] ' cmake --build "$build" --target "$target" --parallel "$jobs" 2>&1 |
  tee "$log" | show_progress; then
  grep -v '^\[' "$log" | tail -n 60 >&2
  fail "the build"
fi
mv "$stamp.pending" "$stamp"
