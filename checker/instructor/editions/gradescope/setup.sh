#!/usr/bin/env bash
# Gradescope runs this once, as root, to make the autograder's image.
set -euo pipefail
source=${AUTOGRADER:-/autograder}/source

have() { command -v "$1" >/dev/null; }

# With any of these, the launcher finds or fetches all the rest.
if ! have nvcc && ! have micromamba && ! have mamba && ! have conda; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends bzip2 ca-certificates curl
  curl --fail --location https://micro.mamba.pm/api/micromamba/linux-64/latest |
    tar -xj -C /usr/local bin/micromamba
fi

# Submissions run as nobody, who may read the course and not the rubric.
umask 022
chmod -R a+rX "$source"
chmod a+x "$source/course/lab" "$source/course/checker/setup/build.sh"
if [[ -f $source/rubric.toml ]]; then chmod 600 "$source/rubric.toml"; fi

"$source/course/checker/setup/build.sh" "$source/course/build" all

# A fault shows now, and not at the first submission.
"$source/course/lab" check "$(<"$source/lab-name")" --on simulator
