# shellcheck shell=bash
# Finds the compilers and libraries, and fetches what is missing. Sourced by build.sh, which sets
# $root, $build and $log. The results are $nvcc, $cxx and $prefixes, and cmake on PATH.
# shellcheck disable=SC2034,SC2154

deps=${WARPLAB_DEPS:-$root/.deps}
conda_prefix=$deps/conda
# conda's compilers do not work from a path with a space in it.
if [[ $conda_prefix == *[[:space:]]* ]]; then
  conda_prefix=${XDG_CACHE_HOME:-$HOME/.cache}/warplab/conda
fi

# 12.9 runs on every driver from 525 on; 13 would need 580.
conda_packages=("cuda-nvcc=12.9" cuda-cudart-dev cmake ninja fmt doctest cli11 nlohmann_json
  libarchive tomlplusplus bubblewrap)
# A header, and the Debian package that has it.
libraries=(fmt/format.h:libfmt-dev doctest/doctest.h:doctest-dev CLI/CLI.hpp:libcli11-dev
  nlohmann/json.hpp:nlohmann-json3-dev)

say() { echo "lab: $*" >&2; }
die() {
  say "$@"
  exit 2
}
have() { command -v "$1" >/dev/null; }

# quietly WHAT COMMAND...
quietly() {
  local what=$1
  shift
  "$@" >"$log" 2>&1 && return
  tail -n 30 "$log" >&2
  die "$what failed. The whole log is in $log"
}

conda_program() { command -v micromamba || command -v mamba || command -v conda; }

use_conda() {
  if [[ ! -f $conda_prefix/complete ]]; then
    say "$1. Installing ${conda_packages[*]} from conda-forge into $conda_prefix (about 1.5 GB, no root needed)."
    rm -rf "$conda_prefix"
    quietly "the installation" "$(conda_program)" create --yes --prefix "$conda_prefix" \
      --override-channels --channel conda-forge "${conda_packages[@]}"
    touch "$conda_prefix/complete"
  fi
  PATH=$conda_prefix/bin:$PATH
  nvcc=$conda_prefix/bin/nvcc
  cxx=$conda_prefix/bin/$(uname -m)-conda-linux-gnu-c++
  prefixes=$conda_prefix
}

find_nvcc() {
  local candidate
  for candidate in "${CUDACXX:-}" "$(command -v nvcc)" "${CUDA_HOME:-}/bin/nvcc" /usr/local/cuda/bin/nvcc; do
    if [[ -x $candidate && $("$candidate" --version) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12)); then
      echo "$candidate"
      return
    fi
  done
}

has_cmake() {
  have cmake && [[ $(cmake --version) =~ ([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 322))
}

find_toolchain() {
  nvcc=$(find_nvcc)
  prefixes=$deps/usr
  if [[ -f $conda_prefix/complete ]]; then
    use_conda
    return
  fi
  if [[ -z $nvcc ]]; then
    [[ -n $(conda_program) ]] || die "there is no nvcc 12 or later. Run this, open a new terminal, and try again (no root needed):
  \"\${SHELL}\" <(curl -L micro.mamba.pm/install.sh)"
    use_conda "there is no nvcc 12 or later"
    return
  fi

  local missing=()
  have "${CXX:-g++}" || missing+=(g++)
  has_cmake || missing+=(cmake)
  have ninja || have make || missing+=(ninja-build)
  if ((${#missing[@]} > 0)); then
    if ((EUID == 0)) && have apt-get; then
      say "installing ${missing[*]} with apt-get."
      quietly "apt-get update" apt-get update
      quietly "the installation" env DEBIAN_FRONTEND=noninteractive apt-get install -y "${missing[@]}"
    elif [[ -n $(conda_program) ]]; then
      use_conda "${missing[*]} is missing"
      return
    else
      die "run this, and try again: sudo apt-get install ${missing[*]}"
    fi
  fi
  cxx=$(command -v "${CXX:-g++}")
}

# Unpacks Debian packages into $deps, with package lists of our own so that root is not needed.
unpack_packages() {
  local packages=("$@") downloads=$deps/downloads package needed
  local apt=(-o "Dir::State::Lists=$deps/lists" -o "Dir::Cache=$downloads" -o Debug::NoLocking=1
    -o Acquire::Retries=1 -o Acquire::http::Timeout=15)
  rm -rf "$downloads"
  mkdir -p "$deps/lists/partial" "$downloads"
  quietly "apt-get update" apt-get "${apt[@]}" update
  # A -dev package links to its library, which comes with whatever it needs that is not installed.
  for package in "$@"; do
    [[ $package == libfmt-dev || $package == libarchive-dev ]] || continue
    package=$(apt-cache "${apt[@]}" depends "$package" |
      awk -v name="^${package%-dev}[0-9]" '/Depends:/ && $2 ~ name { print $2 }')
    mapfile -t needed < <(apt-get "${apt[@]}" install --simulate --no-install-recommends "$package" |
      awk -v own="$package" '$1 == "Inst" && $2 != own && $3 !~ /^\[/ { print $2 }')
    packages+=("$package" "${needed[@]}")
  done
  (cd "$downloads" && quietly "the download" apt-get "${apt[@]}" download "${packages[@]}")
  for package in "$downloads"/*.deb; do dpkg -x "$package" "$deps"; done
  rm -rf "$downloads" "$deps/lists"
}

has_header() {
  "$cxx" -x c++ -E -I"$deps/usr/include" - >/dev/null 2>&1 <<<"
#if !__has_include(<$1>)
#error
#endif"
}

# find_extra HEADER PACKAGE WHAT: only WHAT needs it, so failing to get it stops nothing else.
find_extra() {
  if has_header "$1" || ! have apt-get; then return; fi
  say "unpacking $2 into $deps (no root needed)."
  (unpack_packages "$2") 2>/dev/null || say "that failed, so $3 will not work."
}

find_extras() {
  find_extra stb/stb_image.h libstb-dev '"lab image"'
  if [[ $prefixes == "$conda_prefix" ]]; then
    ln -sf "$conda_prefix/bin/bwrap" "$build/bwrap"
    return
  fi
  find_extra archive.h libarchive-dev "grading from archives"
  find_extra toml++/toml.h libtomlplusplus-dev "grading with a rubric"
  if ! have bwrap && [[ ! -x $deps/usr/bin/bwrap ]] && have apt-get; then
    say "unpacking bubblewrap into $deps (no root needed)."
    (unpack_packages bubblewrap) 2>/dev/null || say "that failed, so grading will have no sandbox."
  fi
  ln -sf "$deps/usr/bin/bwrap" "$build/bwrap"
}

find_libraries() {
  [[ $prefixes != "$conda_prefix" ]] || return 0
  local library missing=()
  for library in "${libraries[@]}"; do
    has_header "${library%:*}" || missing+=("${library#*:}")
  done
  ((${#missing[@]} > 0)) || return 0
  if have apt-get; then
    say "unpacking ${missing[*]} into $deps (no root needed)."
    unpack_packages "${missing[@]}"
  elif [[ -n $(conda_program) ]]; then
    use_conda "some libraries are missing"
  else
    die "install your system's packages for these, and try again: ${missing[*]}"
  fi
}
