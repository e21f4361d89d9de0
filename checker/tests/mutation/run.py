#!/usr/bin/env python3
"""Checks mutants of the labs' kernels on the simulator, and fails if one survives unexplained.

A survivor must compile to its original's PTX, or have a reason in equivalent.tsv.
"""

import argparse
import collections
import concurrent.futures
import os
import pathlib
import re
import subprocess
import sys
import tempfile

from checking import WARPLAB, check
from mutants import ROOT, Mutant, sample
from sweep import sweep

UNEXPLAINED = "UNEXPLAINED"


def reasons() -> dict[tuple[str, str], str]:
    lines = (pathlib.Path(__file__).parent / "equivalent.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return {(place, changed): why for place, changed, why in rows}


def ptx_of(text: str, lab: str, folder: pathlib.Path) -> str:
    cache = (WARPLAB.parent / "CMakeCache.txt").read_text()
    nvcc, cxx = (
        re.findall(rf"^CMAKE_{name}_COMPILER:\w+=(.*)", cache, re.MULTILINE)[0]
        for name in ("CUDA", "CXX")
    )
    (folder / "same.cu").write_text(text)
    includes = [f"-I{ROOT / 'common'}", f"-I{ROOT / 'labs' / lab}"]
    command = [nvcc, "-ccbin", cxx, "-ptx", "-arch=sm_90", "-std=c++17", *includes, "same.cu"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return (folder / "same.ptx").read_text()


def is_in_a_kernel(mutant: Mutant) -> bool:
    """PTX says nothing of host code, or of a constant that the host shares."""
    before = mutant.text.split("\n")[: mutant.line]
    starts = [line for line in before if re.match(r"[^\s/#}]", line)]
    return "__global__" in starts[-1] or "__device__" in starts[-1]


def fate(mutant: Mutant, seed: int, keep: pathlib.Path | None, cache: str) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        (folder / "kernel.cu").write_text(mutant.text)
        result = check(mutant.lab, folder / "kernel.cu", seed, cache)
        if (
            keep
            and all(one["kind"] == "wrong-output" for one in result["findings"])
            and result["verdict"] in ("correct", "wrong")
        ):
            (keep / mutant.lab).mkdir(parents=True, exist_ok=True)
            (keep / mutant.lab / f"{mutant.rank(0).hex()[:12]}.cu").write_text(mutant.text)
        if result["verdict"] == "compile-error":
            return "does not compile"
        if result["verdict"] in ("wrong", "crashed", "timeout"):
            return "rejected"
        if result["verdict"] != "correct":
            return UNEXPLAINED
        if (mutant.place, mutant.changed) in reasons():
            return "equivalent, by a written reason"
        original = mutant.original.read_text()
        same = is_in_a_kernel(mutant) and ptx_of(mutant.text, mutant.lab, folder) == ptx_of(
            original, mutant.lab, folder
        )
        return "equivalent, by the same PTX" if same else UNEXPLAINED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1, help="of the sample, and of the cases' data")
    parser.add_argument("--only", default="", help="a pattern for the file and the changed line")
    parser.add_argument(
        "--keep", type=pathlib.Path, help="a folder for those with no finding but a wrong output"
    )
    parser.add_argument(
        "--sweep",
        type=int,
        metavar="SEEDS",
        help="instead of mutants, check the solutions and known-wrong edits with that many seeds",
    )
    args = parser.parse_args()
    if args.sweep:
        return sweep(args.sweep, args.only)
    chosen = [
        one
        for one in sample(args.count, args.seed)
        if re.search(args.only, f"{one.place} {one.changed}")
    ]
    tally: collections.Counter[str] = collections.Counter()
    with (
        tempfile.TemporaryDirectory() as cache,
        concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool,
    ):
        for mutant, outcome in zip(
            chosen,
            pool.map(lambda one: fate(one, args.seed, args.keep, cache), chosen),
            strict=True,
        ):
            tally[outcome] += 1
            if outcome == UNEXPLAINED:
                print(f"{mutant.place}\t{mutant.changed}\tsurvives: line {mutant.line}", flush=True)
    print(
        f"{len(chosen)} mutants: "
        + "; ".join(f"{n} {outcome}" for outcome, n in tally.most_common())
    )
    return 1 if tally[UNEXPLAINED] or not tally["rejected"] else 0


if __name__ == "__main__":
    sys.exit(main())
