"""The Preisach operator over a sequence, whole or in chunks."""

from typing import Literal

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from attnproof.errors import InputError, unknown
from attnproof.preisach.checks import check_shapes, check_values
from attnproof.preisach.native import preisach_scan
from attnproof.preisach.portable import keys_of, portable_scan

Relays = Literal["hard", "smooth", "straight-through"]
RELAYS = ("hard", "smooth", "straight-through")


def scan(u: Tensor, levels: Tensor, measure: Tensor, relays: Relays = "hard") -> Tensor:
    """The total weight of the relays that are on after each sample of `u`, (..., n).

    `measure[..., i, j]` for i > j weighs the relay that turns on at `u >= levels[i]` and off at
    `u <= levels[j]`. Other entries are ignored, and relays start off.

    `hard` relays give gradients to the measure alone. `smooth` spreads each weight over its cell:
    that is continuous in `u`, has exact gradients, and equals `hard` on inputs that are levels.
    `straight-through` has the values of `hard`, and gives `u` the gradient of `smooth`.
    """
    if relays not in RELAYS:
        raise InputError(unknown("kind of relays", relays, RELAYS))
    u, levels, measure = map(_as_tensor, (u, levels, measure))
    leading = check_shapes(u, levels, measure)
    dtype = torch.promote_types(u.dtype, measure.dtype)
    dtype = dtype if dtype.is_floating_point else torch.get_default_dtype()
    wide = _widest(u.device)
    narrow = u.is_floating_point() and dtype != torch.float64
    rows = u.to(torch.float32 if narrow else wide).expand(*leading, -1).unsqueeze(0).flatten(0, -2)
    tables = everett_table(measure.to(u.device, wide)).unsqueeze(0).flatten(0, -3)
    which = torch.arange(len(tables), device=u.device).view(measure.shape[:-2])
    which, grid = which.expand(leading).flatten(), levels.detach().to(u.device, wide)
    y = _scan_rows(rows, grid, tables, which, relays == "smooth")
    if relays == "straight-through" and rows.requires_grad:
        surrogate = _scan_rows(rows, grid, tables.detach(), which, True)
        y = y + (surrogate - surrogate.detach())
    return y.view(*leading, u.shape[-1]).to(dtype)


def _as_tensor(values: object) -> Tensor:
    if isinstance(values, Tensor):
        return values
    try:
        return torch.from_numpy(np.array(values))
    except (TypeError, ValueError) as error:
        raise InputError(f"u, levels and measure must be arrays of numbers: {error}") from None


def _widest(device: torch.device) -> torch.dtype:
    return torch.float32 if device.type == "mps" else torch.float64


def _scan_rows(u: Tensor, levels: Tensor, tables: Tensor, which: Tensor, smooth: bool) -> Tensor:
    if u.device.type == "cpu":
        trains = torch.is_grad_enabled() and (u.requires_grad or tables.requires_grad)
        y: Tensor = preisach_scan(u, levels, tables, which, smooth, trains)[0]
        return y
    if not (u.is_meta or torch.compiler.is_compiling()):
        check_values(u, levels, tables)
    return portable_scan(u, levels, tables, which, smooth)


def everett_table(measure: Tensor) -> Tensor:
    """`table[..., h, l]` is the weight of the relays (i, j) with l ≤ j < i < h."""
    return pad(measure.tril(-1).flip(-1).cumsum(-1).flip(-1).cumsum(-2), (0, 1, 1, 0))


def extrema(u: Tensor, levels: Tensor | None = None) -> Tensor:
    """The extremum stack of each sequence, oldest first: a short history that leaves every relay
    as `u` does. A shorter stack repeats its first entry.

    Given `levels`, samples that hard relays cannot tell apart count as equal, so at most 2L + 1
    are left.
    """
    if u.numel() == 0:
        return u[..., :1]
    keys = u.detach()
    if levels is not None:
        keys = keys_of(keys, levels.to(u.device, _widest(u.device)), smooth=False)
    later = keys[..., 1:].flip(-1)
    above = keys[..., :-1] > later.cummax(-1).values.flip(-1)
    below = keys[..., :-1] < later.cummin(-1).values.flip(-1)
    # Of each run of records of one kind the first survives. The start counts as a minimum.
    times = torch.arange(u.shape[-1], device=u.device)
    last_above, last_below = (
        pad((record * times[1:]).cummax(-1).values, (1, 0))[..., :-1] for record in (above, below)
    )
    after_maximum = last_above > last_below
    kept = pad(torch.where(after_maximum, below, above), (0, 1), value=True)
    order = (kept * (times + 1)).topk(int(kept.sum(-1).max())).values.flip(-1) - 1
    first = kept.int().argmax(-1, keepdim=True)
    return u.gather(-1, torch.where(order < 0, first, order))
