"""The Preisach operator over a sequence, whole or in chunks."""

from typing import Literal

import torch
from torch import Tensor
from torch.autograd.forward_ad import unpack_dual
from torch.nn.functional import pad

from attnproof.errors import InputError, unknown
from attnproof.nn.arguments import as_real_tensor
from attnproof.preisach import checks
from attnproof.preisach.native import preisach_scan
from attnproof.preisach.portable import keys_of, portable_scan

Relays = Literal["hard", "smooth", "straight-through"]
RELAYS = ("hard", "smooth", "straight-through")


def scan(u: Tensor, levels: Tensor, measure: Tensor, relays: Relays = "hard") -> Tensor:
    """The Preisach operator: the total weight of the relays that are on after each sample.

    `u` is (..., n), and so is the result. `levels` (L,) are the thresholds, increasing. `measure`
    is (L, L) or (..., L, L). Its entry [i, j] for i > j weighs the relay that turns on at `u >=
    levels[i]` and off at `u <= levels[j]`. Other entries are ignored, and relays start off.

    `relays` chooses their kind. "hard" gives gradients to the measure alone. "smooth" spreads each
    weight over its cell: that is continuous in `u`, has exact gradients, and equals "hard" on
    inputs that are levels. "straight-through" has the values of "hard", and gives `u` the gradient
    of "smooth".

    Where `u` and `levels` differ in precision, a sample that is a level but for the coarser one's
    rounding counts as that level.

    Raises InputError for shapes that do not fit, values that are not finite, levels that do not
    increase, and a measure with weights only where they are ignored, as a transposed one has.
    """
    if relays not in RELAYS:
        raise InputError(unknown("kind of relays", relays, RELAYS))
    u, levels = as_real_tensor(u, "u"), as_real_tensor(levels, "levels")
    measure = as_real_tensor(measure, "measure")
    leading = checks.check_shapes(u, levels, measure)
    checks.check_orientation(measure)
    dtype = torch.promote_types(u.dtype, measure.dtype)
    dtype = dtype if dtype.is_floating_point else torch.get_default_dtype()
    wide = _widest(u.device)
    if relays != "smooth":
        u = snapped_to_levels(u, levels)
    narrow = u.is_floating_point() and torch.float64 not in (dtype, u.dtype)
    rows = u.to(torch.float32 if narrow else wide).expand(*leading, -1).unsqueeze(0).flatten(0, -2)
    tables = everett_table(measure.to(u.device, wide)).unsqueeze(0).flatten(0, -3)
    which = torch.arange(len(tables), device=u.device).view(measure.shape[:-2])
    which, grid = which.expand(leading).flatten(), levels.to(u.device, wide)
    y = _scan_rows(
        rows, grid if relays == "smooth" else grid.detach(), tables, which, relays == "smooth"
    )
    if relays == "straight-through" and (rows.requires_grad or needs_portable(rows, grid)):
        surrogate = _scan_rows(rows, grid, tables.detach(), which, True)
        y = y + (surrogate - surrogate.detach())
    return y.view(*leading, u.shape[-1]).to(dtype)


def snapped_to_levels(u: Tensor, levels: Tensor) -> Tensor:
    """`u`, with each sample that only a difference in precision keeps off a level put on it.

    0.1 in float32 is above 0.1 in float64, so without this a relay there would switch late.
    """
    if u.dtype == levels.dtype or not levels.is_floating_point():
        return u
    epsilon = max(torch.finfo(part.dtype).eps for part in (u, levels) if part.is_floating_point())
    wide = _widest(u.device)
    x, grid = u.to(wide).contiguous(), levels.detach().to(u.device, wide)
    gaps = grid.diff()
    room = torch.cat([gaps[:1], gaps]).minimum(torch.cat([gaps, gaps[-1:]]))
    # Even a small level of `linspace` has the rounding error of the largest.
    computed = (epsilon * grid.abs().max()).minimum(room / 1000)
    rounding = computed.maximum(epsilon / 2 * grid.abs())
    nearest = torch.bucketize(x.detach(), grid[:-1] + gaps / 2)
    on_level = (x.detach() - grid[nearest]).abs() <= rounding[nearest]
    # The difference is zero, and carries the gradient.
    return torch.where(on_level, grid[nearest] + (x - x.detach()), x)


def _widest(device: torch.device) -> torch.dtype:
    return torch.float32 if device.type == "mps" else torch.float64


def needs_portable(u: Tensor, levels: Tensor, *others: Tensor) -> bool:
    """The compiled scan has one derivative: a backward pass to `u` and the tables. To any other,
    such as that of `torch.func.jvp`, torch would answer zero."""
    return (
        torch._C._are_functorch_transforms_active()
        or (levels.requires_grad and torch.is_grad_enabled())
        or any(unpack_dual(part).tangent is not None for part in (u, levels, *others))
    )


def _scan_rows(u: Tensor, levels: Tensor, tables: Tensor, which: Tensor, smooth: bool) -> Tensor:
    if u.device.type == "cpu" and not needs_portable(u, levels, tables):
        trains = torch.is_grad_enabled() and (u.requires_grad or tables.requires_grad)
        y: Tensor = preisach_scan(u, levels, tables, which, smooth, trains)[0]
        return y
    if not (u.is_meta or torch.compiler.is_compiling()):
        checks.check_values(u, levels, tables)
    return portable_scan(u, levels, tables, which, smooth)


def everett_table(measure: Tensor) -> Tensor:
    """Sums of the measure, from which the change over any swing of the input is one look-up.

    `table[..., h, l]` is the weight of the relays (i, j) with l ≤ j < i < h.
    """
    return pad(measure.tril(-1).flip(-1).cumsum(-1).flip(-1).cumsum(-2), (0, 1, 1, 0))


def extrema(u: Tensor, levels: Tensor | None = None) -> Tensor:
    """The extremum stack of each sequence, oldest first: a short history that leaves every relay
    as `u` does. A shorter stack repeats its first entry.

    Given `levels`, samples that hard relays cannot tell apart count as equal, so at most 2L + 1
    are left. `u` is (..., n), and the result (..., depth). Raises InputError as `scan` does.
    """
    u = as_real_tensor(u, "u")
    checks.check_input_shape(u)
    checks.check_input(u)
    if levels is not None:
        levels = as_real_tensor(levels, "levels")
        checks.check_levels_shape(levels)
        checks.check_levels(levels)
    if u.numel() == 0:
        return u[..., :1]
    keys = u.detach()
    if levels is not None:
        keys = snapped_to_levels(keys, levels)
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
