"""Position codes."""

import torch
from torch import Tensor


def angles(positions: Tensor, count: int, base: float = 10_000.0) -> Tensor:
    """Each position times `count` frequencies, which fall geometrically from 1."""
    return positions.unsqueeze(-1) * base ** -(torch.arange(count, device=positions.device) / count)


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """Position codes (..., `width`) for `positions` (...): the sines, and then the cosines."""
    turned = angles(positions, (width + 1) // 2)
    return torch.cat([turned.sin(), turned.cos()], -1)[..., :width]
