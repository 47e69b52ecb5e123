"""What the scan refuses."""

import torch
from torch import Tensor

from attnproof.errors import InputError

MAX_LEVELS = 4_096
MAX_SAMPLES = 2**31 - 16

_TRANSPOSED = (
    "measure has no weight below its diagonal, where the relays are: measure[i, j] turns on at "
    "levels[i] and off at levels[j], for i > j. Is it transposed?"
)


def check_input_shape(u: Tensor) -> None:
    if u.ndim < 1 or u.shape[-1] > MAX_SAMPLES:
        raise InputError(f"u must be (..., n) with n below 2³¹; got {tuple(u.shape)}")


def check_levels_shape(levels: Tensor) -> None:
    if levels.ndim != 1 or not 2 <= len(levels) <= MAX_LEVELS:
        raise InputError(
            f"levels must be (L,) with L from 2 to {MAX_LEVELS:,}; got {tuple(levels.shape)}"
        )


def check_shapes(u: Tensor, levels: Tensor, measure: Tensor) -> tuple[int, ...]:
    """Raises InputError unless the shapes fit `scan`. Returns the result's leading dimensions."""
    check_input_shape(u)
    check_levels_shape(levels)
    if measure.shape[-2:] != (len(levels), len(levels)):
        raise InputError(
            f"for {len(levels)} levels, measure must be (..., {len(levels)}, {len(levels)}); "
            f"got {tuple(measure.shape)}"
        )
    try:
        return tuple(torch.broadcast_shapes(u.shape[:-1], measure.shape[:-2]))
    except RuntimeError:
        raise InputError(
            f"the leading dimensions of u {tuple(u.shape)} and measure {tuple(measure.shape)} "
            "do not broadcast"
        ) from None


def check_token(x: Tensor, width: int) -> None:
    if not isinstance(x, Tensor) or x.ndim != 2 or x.shape[1] != width:
        found = tuple(x.shape) if isinstance(x, Tensor) else type(x).__name__
        raise InputError(f"a step takes one token, (batch, {width}); got {found}")


def check_sequence(x: Tensor, width: int, padding_mask: Tensor | None) -> None:
    for name, given in (("the input", x), ("padding_mask", padding_mask)):
        if not isinstance(given, Tensor | None):
            raise InputError(f"{name} must be a tensor, not {type(given).__name__}")
    if x.ndim != 3 or x.shape[2] != width:
        raise InputError(f"the input must be (batch, n, {width}); got {tuple(x.shape)}")
    if padding_mask is not None and (
        padding_mask.shape != x.shape[:2] or padding_mask.dtype != torch.bool
    ):
        raise InputError(
            f"padding_mask must be {tuple(x.shape[:2])} booleans, true at padding; "
            f"got {tuple(padding_mask.shape)} of {padding_mask.dtype}"
        )


def check_orientation(measure: Tensor) -> None:
    """Refuses a measure that has weights, but none that the scan would count."""
    weights = measure.detach()
    wrong = weights.any((-2, -1)) & ~weights.tril(-1).any((-2, -1))
    if torch.compiler.is_compiling():
        torch._assert_async(~wrong.any(), _TRANSPOSED)
    elif not wrong.is_meta and _plain(wrong).any():
        raise InputError(_TRANSPOSED)


def check_values(u: Tensor, levels: Tensor, tables: Tensor) -> None:
    check_input(u)
    check_levels(levels)
    if not _plain(tables[:, -1, 0]).isfinite().all():
        raise InputError("measure must be finite below its diagonal: it holds NaN or an infinity")


def check_input(u: Tensor) -> None:
    u = _plain(u).detach()
    # A sum is the quickest test, and only its overflow needs a second look.
    if u.sum().isfinite():
        return
    rows = u.reshape(-1, u.shape[-1])
    if len(bad := (~rows.isfinite()).nonzero()):
        row, sample = bad[0].tolist()
        raise InputError(
            f"the input is {rows[row, sample].item()} at sample {sample} of sequence {row}"
        )


def check_levels(levels: Tensor) -> None:
    if not levels.isfinite().all():
        raise InputError("levels must be finite: they hold NaN or an infinity")
    if len(bad := (levels[1:] <= levels[:-1]).nonzero()):
        k = int(bad[0])
        raise InputError(
            f"levels must be sorted and strictly increasing; levels[{k}] is {levels[k].item():g} "
            f"and levels[{k + 1}] is {levels[k + 1].item():g}"
        )


def _plain(tensor: Tensor) -> Tensor:
    """The tensor under the wrappers of `torch.func`, since `vmap` lets no value be looked at."""
    while torch._C._functorch.is_functorch_wrapped_tensor(tensor):
        tensor = torch._C._functorch.get_unwrapped(tensor)
    return tensor
