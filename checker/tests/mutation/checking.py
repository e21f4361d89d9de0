"""Runs `warplab check` on the simulator."""

import json
import os
import pathlib
import subprocess
from typing import Any

from mutants import ROOT

WARPLAB = pathlib.Path(os.environ.get("WARPLAB_BUILD", ROOT / "build")) / "warplab"


def check(lab: str, file: pathlib.Path, seed: int, cache: str) -> dict[str, Any]:
    command = [str(WARPLAB), "check", lab, "--file", str(file), "--json", "-"]
    command += ["--on", "simulator", "--no-timing", "--seed", str(seed)]
    environment = {**os.environ, "WARPLAB_CACHE": cache}
    checked = subprocess.run(command, capture_output=True, env=environment, check=False)
    if not checked.stdout:
        raise RuntimeError(f"{file}: {checked.stderr.decode()}")
    result: dict[str, Any] = json.loads(checked.stdout)
    return result
