#!/usr/bin/env bash
# run.sh BUILD [--long] [DOCTEST OPTION...]: runs the tests. `./lab test` calls this.
# With no option of doctest's, ctest runs them in parallel, each in a process of its own.
set -euo pipefail

build=$1
shift
if (($# > 1)) || [[ $# == 1 && $1 != --long ]]; then exec "$build/warplab-tests" "$@"; fi

selection=(--label-exclude long)
if (($# == 1)); then selection=(); fi
ctest=$(sed -n 's/^CMAKE_CTEST_COMMAND:INTERNAL=//p' "$build/CMakeCache.txt")
status=0
"$ctest" --test-dir "$build" --parallel "$(nproc)" --output-on-failure --timeout 1500 \
  "${selection[@]}" | grep --line-buffered -v '^ *Start ' | tee "$build/tests.log" || status=$?

count() { grep -cE "^ *[0-9]+/[0-9]+ +Test +#.*$1" "$build/tests.log" || true; }
passed=$(count ' Passed ')
skipped=$(count '\*\*\*Skipped ')
if (($# == 0)); then echo 'The tests of the suite "long" were left out. Add --long for them.'; fi
echo "$passed passed, $(($(count '') - passed - skipped)) failed, $skipped skipped"
exit "$status"
