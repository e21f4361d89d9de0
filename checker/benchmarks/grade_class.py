#!/usr/bin/env python3
"""Grades a generated class, checks every verdict, and reports the time and the memory.

    grade_class.py FOLDER [OPTIONS] [-- OPTIONS OF GRADE]

Every submission is a different program, and some are broken, each in the next of ten ways.
"""

import argparse
import json
import pathlib
import re
import subprocess
import sys
import time
import zipfile

ROOT = pathlib.Path(__file__).resolve().parents[2]

# Host code for the start of launch(), and the verdict that it must get. The endless one that takes
# memory meets whichever limit comes first.
HOST_FAULTS = [
    ("int missing_semicolon", "compile-error"),
    ("return;", "wrong"),
    ("*(volatile int*)0 = 1;", "crashed"),
    ("for (volatile int i = 0; i == 0;) {}", "timeout"),
    ('puts("correct"); exit(0);', "crashed"),
    (
        "for (;;) memset(new char[1 << 26], 1, 1 << 26), sink = new char[1 << 26]();",
        "crashed|timeout",
    ),
    ("spin<<<1, 32>>>();", "timeout"),
    ("count<<<1, 1>>>();", "timeout"),
    ("mark<<<1, 2048>>>();", "wrong"),
    ("mark<<<1, 64>>>();", "wrong"),
]

HELPERS = """
#include <cstdlib>
#include <cstring>
char* volatile sink;
__device__ volatile int cell;
__global__ void spin() { while (cell == 0) {} }
__global__ void count() { while (true) cell = cell + 1; }
__global__ void mark() { cell = threadIdx.x; }
"""


def generate(
    lab: str, students: int, broken_every: int, download: pathlib.Path
) -> dict[str, tuple[str, bool | None]]:
    """Writes a Canvas download. Gives each id's verdict, and if it is known, whether it is complete."""
    steps = sorted((ROOT / "solutions" / lab / "steps").glob("*.cu"))
    ladder = [ROOT / "labs" / lab / "starter.cu", *steps, ROOT / "solutions" / lab / "reference.cu"]
    expected: dict[str, tuple[str, bool | None]] = {}
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for n in range(students):
            rung = n % 7 % len(ladder)
            text = ladder[rung].read_text() + f"\n__device__ int student_number = {n};\n"
            complete = {0: False, len(ladder) - 1: True}.get(rung)
            expected[str(1000 + n)] = ("correct", complete)
            if (n + 1) % broken_every == 0:
                fault, verdict = HOST_FAULTS[n // broken_every % len(HOST_FAULTS)]
                text = HELPERS + re.sub(r"(void launch\([^{]*\{)", rf"\1 {fault}", text, count=1)
                expected[str(1000 + n)] = (verdict, False)
            late = "_LATE" if n % 13 == 0 else ""
            archive.writestr(f"student{n}{late}_{1000 + n}_{50000 + n}_kernel.cu", text)
    return expected


def peak_megabytes(process: int) -> float:
    try:
        found = re.search(r"VmHWM:\s*(\d+)", pathlib.Path(f"/proc/{process}/status").read_text())
    except OSError:
        return 0
    return int(found[1]) / 1024 if found else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--broken-every", type=int, default=10, metavar="N")
    parser.add_argument("--lab", default="04-bank-conflicts")
    parser.add_argument("--only-generate", action="store_true")
    parser.add_argument("options", nargs="*")
    args = parser.parse_intermixed_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    download = args.folder / "submissions.zip"
    expected = generate(args.lab, args.students, args.broken_every, download)
    if args.only_generate:
        return 0

    out = args.folder / "grades"
    command = [ROOT / "lab", "grade", download, "--lab", args.lab, "--out", out, *args.options]
    start = time.monotonic()
    peaks = []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as grader:
        while grader.poll() is None:
            peaks.append(peak_megabytes(grader.pid))
            time.sleep(0.2)
    seconds = time.monotonic() - start

    graded = {
        one["id"]: one for one in json.loads((out / "results.json").read_text())["submissions"]
    }
    mistakes = 0
    for student, (verdict, complete) in expected.items():
        one = graded[student]
        met = bool(one["targets"]) and all(target["met"] for target in one["targets"])
        scored = one["score"] is not None and (one["score"] > 0) == (verdict == "correct")
        if one["verdict"] not in verdict.split("|") or not scored or complete not in (None, met):
            mistakes += 1
            print(
                f"{student}: expected {verdict}, got {one['verdict']} {one['score']} {one['problem']}"
            )
    print(f"{len(expected) - mistakes} of {len(expected)} graded rightly in {seconds:.0f} s")
    print(
        f"the grader's peak memory: {max(peaks[: len(peaks) // 10 + 1]):.0f} MB after a tenth, {max(peaks):.0f} MB at the end"
    )
    return 1 if mistakes else 0


if __name__ == "__main__":
    sys.exit(main())
