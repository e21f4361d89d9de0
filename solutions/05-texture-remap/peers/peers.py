"""A rotation by 80 degrees with PyTorch's grid_sample, which takes floats and not bytes."""

import math
from collections.abc import Callable


def torch_remap(width: int, height: int, _depth: int) -> Callable[[], object]:
    import torch
    from torch.nn.functional import affine_grid, grid_sample

    cos, sin = math.cos(math.radians(80)), math.sin(math.radians(80))
    image = torch.rand(1, 3, height, width, device="cuda")
    turn = torch.tensor([[[cos, -sin, 0], [sin, cos, 0]]], device="cuda")
    grid = affine_grid(turn, list(image.shape), align_corners=True)
    return lambda: grid_sample(image, grid, padding_mode="border", align_corners=True)


PEERS = {"PyTorch": torch_remap}
