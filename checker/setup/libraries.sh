# shellcheck shell=bash
# Finds the libraries that a program needs, and fetches those that are missing. Sourced by build.sh.
# shellcheck disable=SC2154

# Each is a header, and the Debian package that has it.
student_libraries=(fmt/format.h:libfmt-dev CLI/CLI.hpp:libcli11-dev
  nlohmann/json.hpp:nlohmann-json3-dev unicode/ucsdet.h:libicu-dev)
picture_libraries=(mustache.hpp:libkainjow-mustache-dev stb/stb_image.h:libstb-dev)
instructor_libraries=(archive.h:libarchive-dev toml++/toml.h:libtomlplusplus-dev
  seccomp.h:libseccomp-dev)
test_libraries=(doctest/doctest.h:doctest-dev)

has_header() {
  "$cxx" -x c++ -E -I"$deps/usr/include" -I"${prefixes%%;*}/include" - >/dev/null 2>&1 <<<"
#if !__has_include(<$1>) && !__has_include(<kainjow/$1>)
#error
#endif"
}

has_program() { have "$1" || [[ -x $deps/usr/bin/$1 ]]; }

# Unpacks Debian packages into $deps. The package lists are our own, so root is not needed. They
# are kept until find_libraries ends, so that a second call need not fetch them again.
unpack_packages() {
  local packages=("$@") downloads=$deps/downloads package needed
  local apt=(-o "Dir::State::Lists=$deps/lists" -o "Dir::Cache=$downloads" -o Debug::NoLocking=1
    -o Acquire::Retries=1 -o Acquire::http::Timeout=15 -o Acquire::Languages=none)
  say "downloading $* into $deps (no root needed)."
  rm -rf "$downloads"
  mkdir -p "$deps/lists/partial" "$downloads"
  quietly "apt-get update" apt-get "${apt[@]}" update
  # A -dev package links to its library, which comes with whatever it needs that is not installed.
  for package in "$@"; do
    [[ $package =~ ^lib(fmt|icu|archive|seccomp)-dev$ ]] || continue
    package=$(apt-cache "${apt[@]}" depends "$package" |
      awk -v name="^${package%-dev}[0-9]" '/Depends:/ && $2 ~ name { print $2 }')
    mapfile -t needed < <(apt-get "${apt[@]}" install --simulate --no-install-recommends "$package" |
      awk -v own="$package" '$1 == "Inst" && $2 != own && $3 !~ /^\[/ { print $2 }')
    packages+=("$package" "${needed[@]}")
  done
  (cd "$downloads" && quietly "the download" apt-get "${apt[@]}" download "${packages[@]}")
  for package in "$downloads"/*.deb; do quietly "unpacking" dpkg -x "$package" "$deps"; done
  rm -rf "$downloads"
}

# Puts a link to a program beside ours. The downloaded copy comes first, since it stays where it is
# whatever the PATH of a later command.
link_program() {
  local path=$deps/usr/bin/$1
  if [[ ! -x $path ]] && have "$1"; then path=$(command -v "$1"); fi
  ln -sf "$path" "$build/$1"
}

# Grading works without this tool, so a failure here does not stop the set-up.
find_similarity_tester() {
  if ! has_program sim_text && ! { have apt-get && (unpack_packages similarity-tester); }; then
    say "similarity-tester is not available, so grading will not look for similar submissions."
  fi
  link_program sim_text
}

# find_libraries TARGET
find_libraries() {
  local libraries=("${student_libraries[@]}") library missing=() grades=false
  if [[ $1 != warplab ]]; then libraries+=("${picture_libraries[@]}"); fi
  if [[ $1 != warplab && $1 != warplab-pictures ]]; then grades=true; fi
  if $grades; then libraries+=("${instructor_libraries[@]}"); fi
  if [[ $1 == warplab-tests ]]; then libraries+=("${test_libraries[@]}"); fi

  for library in "${libraries[@]}"; do
    has_header "${library%:*}" || missing+=("${library#*:}")
  done
  if have apt-get; then
    if $grades && ! has_program bwrap; then missing+=(bubblewrap); fi
    if ((${#missing[@]} > 0)); then unpack_packages "${missing[@]}"; fi
  elif ((${#missing[@]} > 0)) && ! uses_conda && [[ -n $(conda_program) ]]; then
    use_conda "some libraries are missing"
    find_libraries "$1"
    return
  elif ((${#missing[@]} > 0)); then
    die "some libraries are missing. Install your system's versions of these packages, and try again: ${missing[*]}
If your system has no such package, see docs/install.md."
  fi
  if $grades; then
    link_program bwrap
    # An autograder has only one submission at a time, and so nothing to compare.
    if [[ $1 != warplab-autograder ]]; then find_similarity_tester; fi
  fi
  rm -rf "$deps/lists"
}
