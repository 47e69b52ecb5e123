"""What `verify` runs and exports for the lrt claims."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import torch
from torch import Tensor

from attnproof.lrt import tasks
from attnproof.rationals import exact, exact_nested

TOLERANCE = Fraction(1, 10**10)


def ratios_certificate(count: int, features: int, seed: int) -> dict[str, Any]:
    """Python's log-likelihood ratios of both tasks, in float64, on random classes and points."""
    generator = torch.Generator().manual_seed(seed)
    mu, shift, noise = torch.randn(3, count, features, generator=generator, dtype=torch.float64)
    sigma_0, sigma_1 = noise.new_empty(2, count).uniform_(*tasks.SIGMA_RANGE, generator=generator)
    shift = tasks.TRAINING_SHIFT * shift
    mean = {"x": shift + mu + noise, "mu": mu, "shift": shift}
    variance = {"x": sigma_1.unsqueeze(1) * noise, "sigma_0": sigma_0, "sigma_1": sigma_1}
    return {
        "format": "attnproof.lrt.ratios",
        "version": 1,
        "tolerance": exact(TOLERANCE),
        "mean": _cases(mean | {"log_ratio": tasks.mean_log_ratio(**mean)}),
        "variance": _cases(variance | {"log_ratio": tasks.variance_log_ratio(**variance)}),
    }


def _cases(columns: dict[str, Tensor]) -> list[dict[str, Any]]:
    rows = zip(*(exact_nested(column.tolist()) for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def ratios() -> Iterator[tuple[str, dict[str, Any]]]:
    yield "both tasks, 16 dimensions", ratios_certificate(100, 16, 0)
