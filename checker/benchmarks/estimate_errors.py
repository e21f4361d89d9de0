#!/usr/bin/env python3
"""Print the estimate over the time that an H100 measured, for kernels that it was not fitted on.

It simulates every block at three sizes, which takes a few minutes.
"""

import json
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "checker/tests/programs/textbook/held_out.cu"


def estimates(side: str) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "result.json"
        command = [str(ROOT / "lab"), "run", str(PROGRAM), "--json", str(result), "--", side]
        subprocess.run(command, check=True, capture_output=True)
        return [launch["estimate_us"] for launch in json.loads(result.read_text())["launches"]]


def main() -> None:
    lines = PROGRAM.with_suffix(".tsv").read_text().splitlines()
    (_, *sides), *rows = (line.split("\t") for line in lines)
    columns = [estimates(side) for side in sides]
    print("| kernel |" + "".join(f" side {side} |" for side in sides))
    print("|---|" + "--:|" * len(sides))
    close = 0
    for index, (name, *times) in enumerate(rows):
        cells = ""
        for column, time in zip(columns, times, strict=True):
            ratio = column[index] / float(time)
            within = 1 / 1.35 <= ratio <= 1.35
            close += within
            cells += f" {ratio:.2f} |" if within else f" **{ratio:.2f}** |"
        print(f"| {name} |{cells}")
    print(f"\n{close} of {len(rows) * len(sides)} are within 1.35×.")


if __name__ == "__main__":
    main()
