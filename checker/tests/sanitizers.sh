#!/usr/bin/env bash
# sanitizers.sh address|thread [OPTIONS OF THE TESTS]: builds with ASan and UBSan and runs the tests,
# or with TSan and runs those of the simulator.
set -euo pipefail
cd "$(dirname "$0")/../.."

tests=()
case ${1:-} in
  address) export WARPLAB_SANITIZE=address,undefined ;;
  thread)
    export WARPLAB_SANITIZE=thread
    tests=('--source-file=*findings_test*,*run_test*')
    ;;
  *)
    echo "sanitizers.sh: say address or thread" >&2
    exit 2
    ;;
esac
export WARPLAB_BUILD=$PWD/build-$1

# The programs under test leak and crash on purpose, and must end as they would with no sanitizer.
export ASAN_OPTIONS=detect_leaks=0:handle_segv=0:handle_sigfpe=0:allocator_may_return_null=1
# The simulator allocates in its SIGSEGV handler on purpose: only for a fault at a device address,
# which cannot come from inside the allocator, and only to name the line before the program ends.
export TSAN_OPTIONS=halt_on_error=1:handle_segv=0:handle_sigfpe=0:report_signal_unsafe=0
# Beside ASan, GCC's UBSan sends only its summary to the log.
export UBSAN_OPTIONS=print_summary=1

# A program that is meant to fail could hide a report behind its expected verdict.
reports=$(mktemp -d)
trap 'rm -rf "$reports"' EXIT
for options in ASAN_OPTIONS UBSAN_OPTIONS TSAN_OPTIONS; do
  export "$options=${!options}:log_path='$reports/report'"
done
status=0
./lab test "${tests[@]}" "${@:2}" || status=$?
if compgen -G "$reports/*" >/dev/null; then
  cat "$reports"/* >&2
  exit 1
fi
exit "$status"
