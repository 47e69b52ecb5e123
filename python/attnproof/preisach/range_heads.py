"""The two heads of `preisach.range`."""

import torch
from torch import Tensor, nn

from attnproof.errors import InputError
from attnproof.nn.arguments import as_real_tensor
from attnproof.preisach.checks import check_levels, check_levels_shape
from attnproof.preisach.operator import scan, snapped_to_levels


class RangeHeads(nn.Module):
    """Two Preisach heads that give max − min of the samples so far.

    The samples must lie on `grid` (L,), which must increase, or it raises InputError. One head
    reads u and the other −u. Their relays turn off only below the grid, so each keeps its head's
    maximum.
    """

    signs: Tensor
    levels: Tensor
    measures: Tensor

    def __init__(self, grid: Tensor) -> None:
        super().__init__()
        grid = as_real_tensor(grid, "grid")
        check_levels_shape(grid)
        check_levels(grid)
        images = torch.stack([grid, -grid.flip(0)])
        measures = grid.new_zeros(2, len(grid) + 1, len(grid) + 1)
        measures[:, 1:, 0] = images.diff(prepend=grid.new_zeros(2, 1))
        self.register_buffer("signs", grid.new_tensor([1, -1]))
        self.register_buffer("levels", torch.cat([images[:, :1] - 1, images], 1))
        self.register_buffer("measures", measures)

    def forward(self, u: Tensor) -> Tensor:
        """From `u` (..., n) to the same shape. Raises InputError for a sample off the grid."""
        u, grid = as_real_tensor(u, "u"), self.levels[0, 1:]
        if len(off := u[~torch.isin(snapped_to_levels(u, grid), grid)]):
            raise InputError(f"the sample {off[0].item():g} is not on the grid")
        heads = zip(self.signs, self.levels, self.measures, strict=True)
        return torch.stack([scan(sign * u, *head) for sign, *head in heads]).sum(0)
