"""The two heads of `preisach.range`."""

import torch
from torch import Tensor, nn

from attnproof.preisach.operator import scan


class RangeHeads(nn.Module):
    """max − min of the samples so far, for inputs on a sorted grid: (..., n) to the same shape.

    One head reads u and the other −u. Their relays turn off only below the grid, so each latches
    its head's maximum.
    """

    signs: Tensor
    levels: Tensor
    measures: Tensor

    def __init__(self, grid: Tensor) -> None:
        super().__init__()
        images = torch.stack([grid, -grid.flip(0)])
        measures = grid.new_zeros(2, len(grid) + 1, len(grid) + 1)
        measures[:, 1:, 0] = images.diff(prepend=grid.new_zeros(2, 1))
        self.register_buffer("signs", grid.new_tensor([1, -1]))
        self.register_buffer("levels", torch.cat([images[:, :1] - 1, images], 1))
        self.register_buffer("measures", measures)

    def forward(self, u: Tensor) -> Tensor:
        heads = zip(self.signs, self.levels, self.measures, strict=True)
        return torch.stack([scan(sign * u, *head) for sign, *head in heads]).sum(0)
