#!/usr/bin/env bash
# Gradescope runs this once, as root, to make the autograder's image.
set -euo pipefail
source=${AUTOGRADER:-/autograder}/source

have() { command -v "$1" >/dev/null; }

# If any of these is installed, build.sh can find or fetch everything else.
if ! have nvcc && ! have micromamba && ! have mamba && ! have conda; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends bzip2 ca-certificates curl
  curl --fail --location https://micro.mamba.pm/api/micromamba/linux-64/latest |
    tar -xj -C /usr/local bin/micromamba
fi

# Submissions run as the user "nobody", who may read the course but not the rubric.
umask 022
chmod -R a+rX "$source"
chmod a+x "$source/course/lab" "$source/course/checker/setup/build.sh"
chmod 600 "$source/rubric.toml"

# Nobody reads the warnings here. With these settings for its garbage collector, the compiler is
# faster on small files, and stays within Gradescope's 768 MB on large ones.
build=$source/course/build
CXXFLAGS="-w --param ggc-min-heapsize=300000 --param ggc-min-expand=40" \
  "$source/course/checker/setup/build.sh" "$build" warplab-autograder
mv "$build/warplab-autograder" "$build/warplab-instructor"
rm "$build/configuration" # or warplab would build the whole warplab-instructor on first use

# This fills the cache, and shows a fault now instead of at the first submission.
"$build/warplab" check "$(<"$source/lab-name")" --on simulator
