#!/usr/bin/env python3
"""Print counters.tsv: Nsight Compute's readings for the textbook programs and the labs' files.

Run it on an H100, after `./lab test`. If WARPLAB_TEST_LAB is the full name of a lab, it prints
only that lab's rows.
"""

import csv
import itertools
import os
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
METRICS = {
    "global_load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "global_store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "shared_load_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "shared_store_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
    "instructions": "smsp__inst_executed.sum",
}
# On a busy GPU those add the turns that warps lose to one another, which vary from run to run.
BUSY_METRICS = {
    name: metric.replace("l1tex__data", "smsp__sass_l1tex_data") for name, metric in METRICS.items()
}

Launch = dict[str, str]


def profile(command: list[str], metrics: dict[str, str], folder: str) -> list[list[Launch]]:
    """The launches of each process that made any."""
    log = Path(folder) / "log"
    ncu = ["ncu", "--clock-control=none", "--cache-control=none", "--target-processes=all"]
    ncu += ["--csv", "--page=raw", "--metrics=" + ",".join(metrics.values()), f"--log-file={log}"]
    subprocess.run(ncu + command, check=True, stdout=subprocess.DEVNULL)
    rows = csv.DictReader(line for line in log.read_text().splitlines() if line.startswith('"'))
    launches = [row for row in rows if row["ID"]]
    return [list(own) for _, own in itertools.groupby(launches, lambda row: row["Process ID"])]


def show(file: Path, launches: list[Launch], metrics: dict[str, str]) -> None:
    for launch in launches:
        kernel = launch["Kernel Name"].removeprefix("void ").split("(")[0]
        counts = (launch[metric].replace(",", "") for metric in metrics.values())
        print(file.relative_to(ROOT), kernel, *counts, sep="\t")


def main() -> None:
    only_lab = os.environ.get("WARPLAB_TEST_LAB")
    print("file", "kernel", *METRICS, sep="\t")
    with tempfile.TemporaryDirectory() as folder:
        for source in [] if only_lab else sorted(HERE.glob("textbook/*.cu")):
            program = f"{folder}/{source.stem}"
            nvcc = ["nvcc", "-std=c++17", "-O2", "-lineinfo", "-arch=sm_90"]
            subprocess.run([*nvcc, source, "-o", program], check=True)
            show(source, profile([program], METRICS, folder)[0], METRICS)
        files: list[Path] = []
        for lab in sorted(ROOT.glob(f"labs/{only_lab or '*'}/")):
            solution = ROOT / "solutions" / lab.name
            files += [lab / "starter.cu", *sorted(solution.glob("steps/*.cu"))]
            files.append(solution / "reference.cu")
        test = [str(ROOT / "build/warplab-tests"), "-tc=*every counted case*"]
        for file, launches in zip(files, profile(test, BUSY_METRICS, folder), strict=True):
            show(file, launches, BUSY_METRICS)


if __name__ == "__main__":
    main()
