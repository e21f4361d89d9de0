"""The scores of all pairs in PyTorch, op by op and compiled into one kernel."""

from collections.abc import Callable
from typing import Any


def torch_scores(peaks: int, limbs: int, compiled: bool) -> Callable[[], object]:
    import torch

    def score(table: Any, parts: Any) -> Any:
        a = table[parts[:, 0], :, 2].unsqueeze(2)
        b = table[parts[:, 1], :, 2].unsqueeze(1)
        return torch.where((a >= 0.05) & (b >= 0.05), a * b, -1.0)

    table = torch.rand(64, peaks, 3, device="cuda") / 10
    parts = torch.randint(0, 64, (limbs, 2), device="cuda")
    function = torch.compile(score) if compiled else score
    return lambda: function(table, parts)


PEERS = {
    "PyTorch": lambda peaks, _, limbs: torch_scores(peaks, limbs, compiled=False),
    "torch.compile": lambda peaks, _, limbs: torch_scores(peaks, limbs, compiled=True),
}
