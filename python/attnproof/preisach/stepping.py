"""One sample at a time, with a state of fixed size: the rule of `preisach.bounded-memory`.

A head's state is its extremum stack, as keys (see `kernels`), oldest first, and the stack's depth.
It holds no output, so it stays right when the weights change. All zeros is the start.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from attnproof.errors import InputError
from attnproof.preisach.operator import Relays, everett_table
from attnproof.preisach.portable import enclosed
from attnproof.preisach.step_kernel import OFF_LEVEL, SPARE

State = tuple[Tensor, ...]

#: The numbers in a head's state, by default.
STATE_SIZE = 512


def being_recorded() -> bool:
    """Whether `torch.compile`, `torch.export` or `torch.jit.trace` is following the operations."""
    return torch.compiler.is_compiling() or torch._C._is_tracing()


def _keys(u: Tensor, levels: Tensor, smooth: bool) -> Tensor:
    """For hard relays, a key is a whole number only if its sample is on a level."""
    x = u.clamp(levels[0], levels[-1])
    cell = (x.unsqueeze(-1) > levels[1:-1]).sum(-1)
    low, high = levels[cell], levels[cell + 1]
    share = (x - low) / (high - low)
    if smooth:
        return cell + share
    kept = torch.where((x == low) | (x == high), share, share.clamp(OFF_LEVEL, 1 - OFF_LEVEL))
    return (cell + kept).detach() + (share - share.detach())


def _pushed(stack: Tensor, depth: Tensor, key: Tensor, smooth: bool) -> tuple[Tensor, Tensor]:
    """The key takes the place of the oldest entry that it reaches, and of all later ones. The new
    stack has one slot more."""
    stack = pad(stack, (0, 1))
    slots = torch.arange(size := stack.shape[-1], device=stack.device)
    ours, theirs = (k if smooth else k.floor() + k.ceil() for k in (stack, key))
    stays = (torch.where(slots % 2 == 0, ours - theirs, theirs - ours) > 0) & (slots < depth)
    place = torch.where(stays, size - 1, slots).amin(-1, keepdim=True)
    return torch.where(slots < place, stack, torch.where(slots == place, key, 0)), place + 1


def _fitted(stack: Tensor, depth: Tensor, top: int) -> tuple[Tensor, Tensor]:
    """One slot fewer. A full stack forgets the smallest loop a, b, c whose ends share a bin."""
    size = stack.shape[-1] - 1
    bins = (stack.detach() * ((size - SPARE) / top)).floor().clamp(max=size - SPARE - 1)
    before, a, b, c, d = (pad(stack, (1, 0))[..., k : k + size - SPARE] for k in range(5))
    areas = ((a - c) * (b - before)).detach().abs().float()
    areas = torch.where(bins[..., : size - SPARE] == bins[..., 2 : size - 1], areas, torch.inf)
    place, full = areas.argmin(-1, keepdim=True), depth > size
    before, a, b, c, d = (part.gather(-1, place) for part in (before, a, b, c, d))
    merged = c + (a - c) * ((b - before) / torch.where(full, d - before, 1))
    slots, rest = torch.arange(size, device=stack.device), pad(stack[..., 2:], (0, 1))
    shortened = torch.where(slots == place, merged.clamp(a.minimum(c), a.maximum(c)), rest)
    return torch.where(full & (slots >= place), shortened, stack[..., :-1]), depth - 2 * full


def _recall(stack: Tensor, depth: Tensor, tables: Tensor, smooth: bool) -> Tensor:
    """The sum of the swings between neighbours on the stack."""
    hidden = being_recorded() or stack.is_meta or torch._C._are_functorch_transforms_active()
    if depth.numel() and not hidden:
        stack = stack[..., : int(depth.max())]
    slots, before = torch.arange(stack.shape[-1], device=stack.device), pad(stack[..., :-1], (1, 0))
    rising, row = slots % 2 == 0, torch.arange(len(tables), device=stack.device).unsqueeze(1)
    high, low = torch.where(rising, stack, before), torch.where(rising, before, stack)
    if smooth:
        swings = enclosed(tables, row, high, low)
    else:
        swings = tables[row, high.floor().long() + 1, low.ceil().long()]
    return (torch.where(rising, swings, -swings) * (slots < depth.unsqueeze(-1))).sum(-1)


def portable_step(
    u: Tensor, state: State, levels: Tensor, measure: Tensor, relays: Relays
) -> tuple[Tensor, State]:
    """In plain torch, with no branch on a value, so that it has gradients and can be exported."""
    (stack, depth), smooth = state, relays == "smooth"
    wide = torch.promote_types(torch.promote_types(u.dtype, levels.dtype), stack.dtype)
    key = _keys(u.to(wide), levels.to(wide), smooth)
    stack, depth = _pushed(stack, depth.unsqueeze(-1), key.to(stack.dtype).unsqueeze(-1), smooth)
    stack, depth = _fitted(stack, depth, len(levels) - 1) if smooth else (stack[..., :-1], depth)
    depth, tables = depth.squeeze(-1), everett_table(measure.to(stack.dtype))
    y = _recall(stack, depth, tables, smooth)
    if relays == "straight-through" and stack.requires_grad:
        surrogate = _recall(stack, depth, tables.detach(), True)
        y = y + (surrogate - surrogate.detach())
    return y.to(torch.promote_types(u.dtype, measure.dtype)), (stack, depth)


def reset(state: Sequence[Tensor], rows: Tensor | Sequence[int]) -> State:
    """The `state` of `step`, with some rows of the batch back at the start.

    `rows` is a mask (batch,), which is true for those rows, or a list of their numbers. Raises
    InputError for any other.
    """
    batch, chosen = len(state[0]), torch.as_tensor(rows, device=state[0].device)
    if chosen.dtype != torch.bool:
        if chosen.numel() and (
            chosen.is_floating_point() or not ((-batch <= chosen) & (chosen < batch)).all()
        ):
            raise InputError(f"the batch has the rows 0 to {batch - 1}; got {rows}")
        chosen = torch.isin(torch.arange(batch, device=chosen.device), chosen % batch)
    if chosen.shape != (batch,):
        raise InputError(f"a mask of rows must be ({batch},); got {tuple(chosen.shape)}")
    return tuple(part.masked_fill(chosen.view(-1, *[1] * (part.ndim - 1)), 0) for part in state)


class Step(nn.Module):
    """The `step` of a `module` as a module of its own, which `torch.export` and ONNX can take."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module: Any = module

    def forward(self, x: Tensor, *state: Tensor) -> State:
        """From a token `x` and the parts of the `state`, to the output and the new parts."""
        y, state = self.module.step(x, state)
        return y, *state
