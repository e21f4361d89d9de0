#!/usr/bin/env python3
"""Compare the simulator's speed with another checkout's, such as a clone of an earlier release.

Each figure is the CPU time of a whole `lab run` with every check on, once the program has been
compiled, and is the median of three runs. The two checkouts take turns.
"""

import argparse
import os
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS = ["stencil", "product", "reduction", "histogram"]


def cpu_seconds(checkout: Path, kernel: str) -> float:
    command = [str(checkout / "lab"), "run", str(HERE / "four_kernels.cu"), "--", kernel]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"this failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other checkout")
    checkouts = [parser.parse_args().other.resolve(), HERE.parent.parent]
    for checkout in checkouts:
        cpu_seconds(checkout, "none")  # builds and compiles

    print("| kernel | the other, s | this one, s | times as fast |\n|---|--:|--:|--:|")
    ratios = []
    for kernel in KERNELS:
        runs = [[cpu_seconds(checkout, kernel) for checkout in checkouts] for _ in range(3)]
        theirs, ours = (statistics.median(times) for times in zip(*runs, strict=True))
        ratios.append(theirs / ours)
        print(f"| {kernel} | {theirs:.2f} | {ours:.2f} | {ratios[-1]:.1f} |", flush=True)
    print(f"\nThe geometric mean is {statistics.geometric_mean(ratios):.1f}.")


if __name__ == "__main__":
    main()
