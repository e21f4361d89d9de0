#!/usr/bin/env python3
"""Measure the simulator: its rate against Oclgrind's, how it scales, and its memory.

Needs Debian's oclgrind. Each time is the median of three whole commands, start-up included.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
LAB = HERE.parent.parent / "lab"


def measure(command: list[str]) -> tuple[float, int]:
    """Seconds, and the most bytes that any of its processes held."""
    runs: list[tuple[float, int]] = []
    for _ in range(3):
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"this failed: {' '.join(command)}")
        runs.append((time.perf_counter() - start, 1024 * usage.ru_maxrss))
    return statistics.median_low(runs)


def simulate(side: int) -> tuple[float, int]:
    return measure([str(LAB), "run", str(HERE / "sobel.cu"), "--", str(side)])


def oclgrind(side: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(HERE / "sobel.cl", folder)
        job = Path(folder) / "sobel.sim"
        job.write_text(
            f"{folder}/sobel.cl\nsobel\n{side} {side} 1\n16 16 1\n"
            f"<size={side * side} fill=7>\n<size={side * side} noinit>\n<size=4 int> {side}\n"
        )
        return measure(["oclgrind-kernel", "--data-races", "--uninitialized", str(job)])[0]


def main() -> None:
    if not shutil.which("oclgrind-kernel"):
        sys.exit("this needs Oclgrind: sudo apt-get install oclgrind")
    small, large = 1280, 4048  # ten times the pixels
    _, idle_bytes = simulate(16)
    small_seconds, _ = simulate(small)
    large_seconds, large_bytes = simulate(large)
    theirs = 256**2 / oclgrind(256)
    ours = large**2 / large_seconds
    data = 2 * large**2
    print(f"Oclgrind        {theirs / 1e6:.4f} Mpixel/s")
    print(f"the simulator   {ours / 1e6:.2f} Mpixel/s, {ours / theirs:.0f} times that")
    print(f"10 times the work takes {large_seconds / small_seconds:.1f} times as long")
    print(f"shadow memory is {(large_bytes - idle_bytes - data) / data:.1f} times the data")


if __name__ == "__main__":
    main()
