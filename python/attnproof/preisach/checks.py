"""What the scan refuses."""

import torch
from torch import Tensor

from attnproof.errors import InputError

MAX_LEVELS = 4_096
MAX_SAMPLES = 2**31 - 16


def check_shapes(u: Tensor, levels: Tensor, measure: Tensor) -> tuple[int, ...]:
    """The leading dimensions of the result."""
    if u.ndim < 1 or u.shape[-1] > MAX_SAMPLES:
        raise InputError(f"u must be (..., n) with n below 2³¹; got {tuple(u.shape)}")
    if levels.ndim != 1 or not 2 <= len(levels) <= MAX_LEVELS:
        raise InputError(
            f"levels must be (L,) with L from 2 to {MAX_LEVELS:,}; got {tuple(levels.shape)}"
        )
    if measure.shape[-2:] != (len(levels), len(levels)):
        raise InputError(
            f"for {len(levels)} levels, measure must be (..., {len(levels)}, {len(levels)}); "
            f"got {tuple(measure.shape)}"
        )
    if u.is_complex() or levels.is_complex() or measure.is_complex():
        raise InputError("u, levels and measure must be real")
    try:
        return tuple(torch.broadcast_shapes(u.shape[:-1], measure.shape[:-2]))
    except RuntimeError:
        raise InputError(
            f"the leading dimensions of u {tuple(u.shape)} and measure {tuple(measure.shape)} "
            "do not broadcast"
        ) from None


def check_values(u: Tensor, levels: Tensor, tables: Tensor) -> None:
    # A sum is the quickest test, and only its overflow needs a second look.
    if not u.sum().isfinite() and len(bad := (~u.isfinite()).nonzero()):
        row, sample = bad[0].tolist()
        raise InputError(f"the input is {u[row, sample]} at sample {sample} of sequence {row}")
    if not levels.isfinite().all():
        raise InputError("levels must be finite: they hold NaN or an infinity")
    if len(bad := (levels.diff() <= 0).nonzero()):
        k = int(bad[0])
        raise InputError(
            f"levels must be sorted and strictly increasing; levels[{k}] is {levels[k]:g} and "
            f"levels[{k + 1}] is {levels[k + 1]:g}"
        )
    if not tables[:, -1, 0].isfinite().all():
        raise InputError("measure must be finite below its diagonal: it holds NaN or an infinity")
