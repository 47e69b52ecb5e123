"""The compiled scan as a torch operator, `torch.ops.attnproof.preisach_scan`."""

import weakref
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from attnproof.preisach import few_levels, kernels
from attnproof.preisach.checks import check_values
from attnproof.preisach.kernels import Array
from attnproof.preisach.portable import portable_scan

# Under this many samples a thread costs more than it saves.
_SAMPLES_PER_THREAD = 50_000

_Result = TypeVar("_Result")

# The system hands out large arrays page by page, which can take as long as the scan itself. So the
# last result of such a size is kept for the next, once nothing uses it.
_REUSED_BYTES = range(2**22, 2**27 + 1)
_spare: deque[Array] = deque(maxlen=1)


def _empty_like(signal: Array) -> Array:
    if signal.nbytes not in _REUSED_BYTES:
        return np.empty_like(signal)
    memory = np.empty(0, np.uint8)
    with suppress(IndexError):
        memory = _spare.pop()
    memory = memory if len(memory) == signal.nbytes else np.empty(signal.nbytes, np.uint8)
    result = memory.view(signal.dtype).reshape(signal.shape)
    weakref.finalize(result, _spare.append, memory)
    return result


def _in_parts(u: Tensor, work: Callable[[slice], _Result]) -> list[_Result]:
    """Splits the rows among as many threads as torch uses."""
    parts = max(1, min(torch.get_num_threads(), len(u), u.numel() // _SAMPLES_PER_THREAD))
    slices = [slice(len(u) * k // parts, len(u) * (k + 1) // parts) for k in range(parts)]
    if parts == 1:
        return [work(slices[0])]
    with ThreadPoolExecutor(parts) as pool:
        return list(pool.map(work, slices))


def _arrays(*tensors: Tensor) -> list[Array]:
    return [tensor.detach().contiguous().numpy() for tensor in tensors]


@torch.library.custom_op("attnproof::preisach_scan", mutates_args=(), device_types="cpu")
def preisach_scan(
    u: Tensor, levels: Tensor, tables: Tensor, which: Tensor, smooth: bool, keep_parents: bool
) -> tuple[Tensor, Tensor]:
    """Row r of `u` (rows, n) is scanned with `tables[which[r]]`. The backward pass needs the
    parents. Levels and tables are float64."""
    check_values(u, levels, tables)
    side = len(levels) + 1
    fits = tables.shape[1:] == (side, side) and which.shape == u.shape[:1] and side > 2
    if not (fits and ((which >= 0) & (which < len(tables))).all()):
        raise ValueError("the tables do not fit the levels and the rows; use preisach.scan")
    signal, grid, table, chosen = _arrays(u, levels, tables, which)
    out = _empty_like(signal)
    parents = np.empty(signal.shape if keep_parents else (0, u.shape[1]), np.int32)
    forward = kernels.smooth_forward if smooth else kernels.hard_forward
    if smooth or keep_parents or len(grid) > few_levels.MAX_LEVELS:
        _in_parts(u, lambda r: forward(signal[r], grid, table, chosen[r], out[r], parents[r]))
    else:
        _in_parts(u, lambda r: few_levels.hard_forward(signal[r], grid, table, chosen[r], out[r]))
    return torch.from_numpy(out), torch.from_numpy(parents)


@preisach_scan.register_fake
def _(
    u: Tensor, levels: Tensor, tables: Tensor, which: Tensor, smooth: bool, keep_parents: bool
) -> tuple[Tensor, Tensor]:
    rows = u.shape[0] if keep_parents else 0
    return u.new_empty(u.shape), u.new_empty((rows, u.shape[1]), dtype=torch.int32)


@torch.library.custom_op("attnproof::preisach_scan_backward", mutates_args=(), device_types="cpu")
def _scan_backward(
    grad: Tensor,
    u: Tensor,
    levels: Tensor,
    tables: Tensor,
    which: Tensor,
    parents: Tensor,
    smooth: bool,
) -> tuple[Tensor, Tensor]:
    if parents.shape != u.shape:
        raise RuntimeError("the backward pass needs keep_parents=True")
    incoming, signal, grid, table, chosen, links = _arrays(grad, u, levels, tables, which, parents)
    d_u = np.zeros(signal.shape, signal.dtype)

    def work(rows: slice) -> Array:
        d_tables = np.zeros_like(table)
        shared = chosen[rows], links[rows], incoming[rows]
        if smooth:
            kernels.smooth_backward(signal[rows], grid, table, *shared, d_u[rows], d_tables)
        else:
            kernels.hard_backward(signal[rows], grid, *shared, d_tables)
        return d_tables

    return torch.from_numpy(d_u), torch.from_numpy(np.sum(_in_parts(u, work), axis=0))


@_scan_backward.register_fake
def _(
    grad: Tensor,
    u: Tensor,
    levels: Tensor,
    tables: Tensor,
    which: Tensor,
    parents: Tensor,
    smooth: bool,
) -> tuple[Tensor, Tensor]:
    return u.new_empty(u.shape), tables.new_empty(tables.shape)


def _save(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, Tensor]) -> None:
    ctx.save_for_backward(*inputs[:4], output[1])
    ctx.smooth = inputs[4]


def _backward(ctx: Any, grad: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
    if torch.is_grad_enabled():
        # The gradient is itself to be differentiated, which only plain torch allows.
        u, levels, tables, which = ctx.saved_tensors[:4]
        pull_back = torch.func.vjp(
            lambda u, tables: portable_scan(u, levels, tables, which, ctx.smooth), u, tables
        )[1]
        d_u, d_tables = pull_back(grad)
    else:
        d_u, d_tables = _scan_backward(grad, *ctx.saved_tensors, ctx.smooth)
    return d_u, None, d_tables, None, None, None


preisach_scan.register_autograd(_backward, setup_context=_save)
