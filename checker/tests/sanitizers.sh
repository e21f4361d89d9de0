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
export TSAN_OPTIONS=halt_on_error=1:handle_segv=0:handle_sigfpe=0
exec ./lab test "${tests[@]}" "${@:2}"
