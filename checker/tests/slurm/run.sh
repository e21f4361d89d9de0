#!/usr/bin/env bash
# Grades one class on this machine and through a real Slurm, with one task cancelled and one
# requeued, and compares the results. It starts its own munged, slurmctld and slurmd on loopback, so
# it needs root and Debian's slurmctld, slurmd, slurm-client and munge.
set -euo pipefail
root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../../..")
PATH=$PATH:/usr/sbin

fail() {
  echo "slurm test: $*" >&2
  tail -n 20 "$work"/*.log >&2
  exit 1
}

# until_true WHAT COMMAND...
until_true() {
  local what=$1
  shift
  for _ in {1..1200}; do
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 0.1
  done
  fail "gave up waiting for $what"
}

start_cluster() {
  local host
  host=$(hostname -s)
  mkdir "$work/state" "$work/spool"
  mungekey --create --keyfile "$work/munge.key"
  munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" >"$work/munge.log" 2>&1 &
  export SLURM_CONF=$work/slurm.conf
  cat >"$SLURM_CONF" <<CONF
ClusterName=warplab
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket,cred_expire=10
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
CONF
  until_true munged test -S "$work/munge.socket"
  slurmctld -D >"$work/slurmctld.log" 2>&1 &
  slurmd -D >"$work/slurmd.log" 2>&1 &
  until_true "the node" node_is_idle
}

stop_cluster() {
  scancel --user root 2>/dev/null || true
  jobs -p | xargs -r kill 2>/dev/null || true
  wait
  rm -rf "$work"
}

node_is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }
is_running() { [[ $(squeue --noheader --jobs "$1" --format=%T) == RUNNING ]]; }
grade() { "$root/lab" grade "$work/submissions.zip" --lab 1 --rubric "$work/rubric.toml" "$@"; }

((EUID == 0)) || { echo "slurm test: it needs root" >&2 && exit 2; }
"$root/lab" --version >/dev/null
work=$(mktemp -d)
chmod 755 "$work"
trap stop_cluster EXIT
start_cluster

"$root/checker/benchmarks/grade_class.py" "$work" --lab 01-naive-sobel --students 10 --only-generate
printf '[slurm]\nper_task = 2\n' >"$work/rubric.toml"
grade --out "$work/local" --on simulator >"$work/local.log" || fail "the local grading failed"

# shellcheck disable=SC2016
out=$work/'on a $(cluster), "100%j"'
grade --out "$out" --slurm >"$work/first.log" 2>&1 &
grader=$!
until_true "the array" grep -q "job array" "$work/first.log"
array=$(sed -n 's/.*job array \([0-9]*\).*/\1/p' "$work/first.log")
until_true "task 0" is_running "${array}_0"
until_true "task 1" is_running "${array}_1"
sleep 3 # into the middle of a check
scancel "${array}_0"
scontrol requeue "${array}_1"
status=0
wait "$grader" || status=$?

((status == 2)) || fail "with a task cancelled, the status was $status and not 2"
grep -q 'Restarts=1' <(scontrol show job "${array}_1") || fail "task 1 was not run again"
grep -q '^1001,student1,ungraded,,' "$out/grades.csv" || fail "the cancelled task's work is not ungraded"
grep -q '^1003,student3,correct,' "$out/grades.csv" || fail "the requeued task's work is not graded"
[[ -n $(find "$out/work/slurm" -name 'reports-*.log') ]] || fail "the collecting job did not run"

grade --out "$out" --slurm >"$work/second.log" 2>&1 || fail "the second run failed"
grep -q '[12] to check' "$work/second.log" || fail "the second run checked more than was left"
diff --recursive --exclude work "$work/local" "$out" || fail "the results differ"
echo "Slurm gave the same reports as this machine, byte for byte."
