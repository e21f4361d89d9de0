"""Time a lab's CuPy and PyTorch peers as the checker times kernels: cold L2, held stream, events.

Usage: time_peers.py PEERS.py WIDTH HEIGHT DEPTH

PEERS.py has a dict PEERS from a name to a function of the three sizes, which returns the call to
time. Each peer gets a line: "time", its name and microseconds, or "skip", its name and why.
"""

import runpy
import statistics
import sys
from collections.abc import Callable

WARM_UP_RUNS = 4
RUNS = 31
HOLD_CYCLES = 4_000_000  # about 2 ms, in which Python queues the work


def median_microseconds(call: Callable[[], object]) -> float:
    import torch

    cache_bytes = torch.cuda.get_device_properties(0).L2_cache_size
    flush = torch.zeros(3 * cache_bytes // 4, device="cuda")
    times: list[float] = []
    for _ in range(WARM_UP_RUNS + RUNS):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        flush.sum()
        torch.cuda._sleep(HOLD_CYCLES)
        start.record()
        call()
        stop.record()
        torch.cuda.synchronize()
        times.append(1000 * start.elapsed_time(stop))
    return statistics.median(times[WARM_UP_RUNS:])


def main() -> None:
    sizes = [int(size) for size in sys.argv[2:]]
    for name, make in runpy.run_path(sys.argv[1])["PEERS"].items():
        try:
            print("time", name, median_microseconds(make(*sizes)), sep="\t", flush=True)
        except Exception as error:  # noqa: BLE001 (one library's failure must not hide the others)
            print("skip", name, " ".join(str(error).split())[:200], sep="\t", flush=True)


if __name__ == "__main__":
    main()
