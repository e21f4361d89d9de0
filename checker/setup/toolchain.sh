# shellcheck shell=bash
# Finds nvcc, a C++ compiler and CMake, and installs what is missing. Sourced by build.sh.
# The results are $nvcc, $cxx and $prefixes, and cmake on the PATH.
# shellcheck disable=SC2034,SC2154

# CUDA 12.9 runs on every driver from 525 on, and 13 would need 580.
conda_packages=("cuda-nvcc=12.9" cuda-cudart-dev cmake ninja fmt doctest cli11 nlohmann_json icu
  libarchive tomlplusplus libseccomp bubblewrap)

conda_program() { command -v micromamba || command -v mamba || command -v conda; }

uses_conda() { [[ $nvcc == "$conda_prefix"/* ]]; }

use_conda() {
  if [[ ! -f $conda_prefix/complete || $(<"$conda_prefix/complete") != "${conda_packages[*]}" ]]; then
    say "${1:-some packages are missing}. Installing ${conda_packages[*]} from conda-forge into $conda_prefix (about 1.5 GB, no root needed)."
    rm -rf "$conda_prefix"
    quietly "the installation" "$(conda_program)" create --yes --prefix "$conda_prefix" \
      --override-channels --channel conda-forge "${conda_packages[@]}"
    echo "${conda_packages[*]}" >"$conda_prefix/complete"
  fi
  PATH=$conda_prefix/bin:$PATH
  nvcc=$conda_prefix/bin/nvcc
  cxx=$conda_prefix/bin/$(uname -m)-conda-linux-gnu-c++
  prefixes="$conda_prefix;$deps/usr"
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
  conda_prefix=$deps/conda
  # conda's compilers do not work from a path with a space in it.
  if [[ $conda_prefix == *[[:space:]]* ]]; then
    conda_prefix=${XDG_CACHE_HOME:-$HOME/.cache}/warplab/conda
  fi
  nvcc=$(find_nvcc)
  prefixes=$deps/usr
  if [[ -f $conda_prefix/complete ]]; then
    use_conda
    return
  fi
  if [[ -z $nvcc ]]; then
    [[ -n $(conda_program) ]] || die "the CUDA compiler, nvcc 12 or later, was not found. warplab can fetch it if you install micromamba. Run this command (it does not need root), open a new terminal, and try again:
  \"\${SHELL}\" <(curl -L micro.mamba.pm/install.sh)"
    use_conda "the CUDA compiler, nvcc 12 or later, was not found"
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
      use_conda "some build tools are missing (${missing[*]})"
      return
    else
      die "some build tools are missing. Run this command, and try again: sudo apt-get install ${missing[*]}"
    fi
  fi
  cxx=$(command -v "${CXX:-g++}")
}
