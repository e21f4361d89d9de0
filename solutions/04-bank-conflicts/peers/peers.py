"""Two passes of 17 taps in PyTorch."""

from collections.abc import Callable


def torch_blur(width: int, height: int, _depth: int) -> Callable[[], object]:
    import torch
    from torch.nn.functional import conv2d

    image = torch.rand(1, 1, height, width, device="cuda")
    row = torch.rand(1, 1, 1, 17, device="cuda")
    column = row.reshape(1, 1, 17, 1)
    return lambda: conv2d(conv2d(image, row, padding=(0, 8)), column, padding=(8, 0))


PEERS = {"PyTorch": torch_blur}
