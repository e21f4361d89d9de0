"""Checks that no verdict depends on the seed, for the solutions and the known-wrong edits."""

import concurrent.futures
import os
import pathlib
import re
import tempfile

from checking import check
from mutants import ROOT

FILES = [
    "labs/*/starter.cu",
    "solutions/*/reference.cu",
    "solutions/*/steps/*.cu",
    "solutions/*/others/*.cu",
    "solutions/*/mistakes/*.edit",
]


def is_judged_rightly(file: pathlib.Path, seed: int, cache: str) -> bool:
    verdict = check(file.relative_to(ROOT).parts[1], file, seed, cache)["verdict"]
    if file.suffix == ".cu":
        return bool(verdict == "correct")
    return f"\nverdict: {verdict}\n" in file.read_text()


def sweep(seeds: int, only: str) -> int:
    files = sorted(file for name in FILES for file in ROOT.glob(name) if re.search(only, str(file)))
    checks = [(file, seed) for seed in range(1, seeds + 1) for file in files]
    misjudged = 0
    with (
        tempfile.TemporaryDirectory() as cache,
        concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool,
    ):
        results = pool.map(lambda one: is_judged_rightly(one[0], one[1], cache), checks)
        for (file, seed), right in zip(checks, results, strict=True):
            if not right:
                misjudged += 1
                print(f"{file.relative_to(ROOT)} is misjudged with --seed {seed}", flush=True)
    print(f"{len(files)} files with {seeds} seeds: {misjudged} of {len(checks)} checks misjudged")
    return 1 if misjudged or not checks else 0
