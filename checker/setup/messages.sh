# shellcheck shell=bash
# What the set-up tells the user. The tools' own output goes to $log, and is shown only on failure.
# shellcheck disable=SC2154

say() { echo "lab: $*" >&2; }
die() {
  say "$@"
  exit 2
}
have() { command -v "$1" >/dev/null; }

# fail WHAT: names the fullest disk that the set-up writes to, if it is full, and otherwise the log.
fail() {
  local folder free fullest="" least=262144 # in kB
  for folder in "$build" "$deps" "${TMPDIR:-/tmp}"; do
    free=$(df -Pk "$folder" 2>/dev/null | awk 'NR == 2 { print $4 }') || continue
    if ((free < least)); then fullest=$folder least=$free; fi
  done
  if [[ -n $fullest ]] && { ((least < 1024)) || grep -q 'No space left' "$log"; }; then
    die "$1 failed, because the disk that holds $fullest is full."
  fi
  die "$1 failed. You can find the full log in $log"
}

# quietly WHAT COMMAND...
quietly() {
  local what=$1
  shift
  "$@" >"$log" 2>&1 && return
  tail -n 30 "$log" >&2
  fail "$what"
}

# Turns the "[ 42%]" lines of make or ninja into one line that is redrawn on a terminal. In a pipe
# or a notebook, it prints a new line for every 20%.
show_progress() {
  local line shown=0
  while IFS= read -r line; do
    [[ $line =~ ^\[\ *([0-9]+)%\] ]] || continue
    if [[ -t 2 ]]; then
      printf '\r\033[Klab: building, %s%% done' "${BASH_REMATCH[1]}" >&2
    elif [[ ! -f $stamp ]] && ((BASH_REMATCH[1] / 20 > shown)); then
      shown=$((BASH_REMATCH[1] / 20))
      say "building, ${BASH_REMATCH[1]}% done"
    fi
  done
  if [[ -t 2 ]]; then printf '\r\033[K' >&2; fi
}
