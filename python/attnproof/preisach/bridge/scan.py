"""What `verify` runs and exports for the scan and for the range heads."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import torch
from torch import Tensor

from attnproof.preisach.operator import scan
from attnproof.preisach.range_heads import RangeHeads
from attnproof.rationals import exact, exact_nested

TOLERANCE = Fraction(1, 10**10)


def scan_certificate(u: Tensor, levels: Tensor, measure: Tensor) -> dict[str, Any]:
    """The compiled kernel's outputs for the rows of `u`, in float64."""
    return {
        "format": "attnproof.preisach.scan",
        "version": 1,
        "tolerance": exact(TOLERANCE),
        "levels": exact_nested(levels.tolist()),
        "measure": exact_nested(measure.tolist()),
        "cases": _cases(u, scan(u, levels, measure)),
    }


def range_certificate(grid: Tensor, u: Tensor) -> dict[str, Any]:
    heads = RangeHeads(grid)
    weights = (exact_nested(part.tolist()) for part in (heads.signs, heads.levels, heads.measures))
    return {
        "format": "attnproof.preisach.range",
        "version": 1,
        "grid": exact_nested(grid.tolist()),
        "heads": [
            {"input": sign, "bias": exact(0), "output": exact(1), "levels": at, "measure": measure}
            for sign, at, measure in zip(*weights, strict=True)
        ],
        "cases": _cases(u, heads(u)),
    }


def _cases(inputs: Tensor, outputs: Tensor) -> list[dict[str, Any]]:
    rows = zip(exact_nested(inputs.tolist()), exact_nested(outputs.tolist()), strict=True)
    return [{"input": u, "output": y} for u, y in rows]


def scans() -> Iterator[tuple[str, dict[str, Any]]]:
    generator = torch.Generator().manual_seed(0)
    values = torch.randn(20, 200, generator=generator, dtype=torch.float64)
    levels, measure = values[0, :16].sort().values, values[4:, :16]
    spiral = torch.linspace(2, 0, 200) * (-1) ** torch.arange(200)
    on_levels = levels[torch.randint(16, (200,), generator=generator)]
    u = torch.stack([values[1], values[2].cumsum(0) / 5, spiral.roll(-50), on_levels])
    yield "noise, a walk, a spiral", scan_certificate(u, levels, measure)
    # A scan that must give gradients runs the other kernel.
    yield "the same, by the stack", scan_certificate(u, levels, measure.requires_grad_())


def ranges() -> Iterator[tuple[str, dict[str, Any]]]:
    grid = torch.tensor([-3, -1.5, -1, 0, 0.25, 2, 4.5, 7], dtype=torch.float64)
    words = torch.randint(len(grid), (20, 8), generator=torch.Generator().manual_seed(0))
    yield "an uneven grid", range_certificate(grid, grid[words])
