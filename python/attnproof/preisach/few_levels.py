"""The scan with hard relays and few levels, where all relays fit in a few vector registers.

Along the diagonal i − j = d, the relays (i, j) that are on are the first so many. A sample clamps
that number for all d at once. The diagonals that then lie on its bound reach as far as its parent,
so no stack is searched. Keys, parents and tables are those of `kernels`.

A *move* is twice a sample's key, plus 1 if the input fell to it.
"""

# mypy: disable-error-code="no-untyped-call"

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from attnproof.jit import compiled
from attnproof.preisach.kernels import SIGNS, Array, hard_keys, level_index

#: The most levels, and the number of diagonals.
MAX_LEVELS = 64

_KEYS, _DIAGONALS = np.ogrid[: 2 * MAX_LEVELS + 2, 1 : MAX_LEVELS + 1]
_FEWEST, _MOST = np.broadcast_arrays((_KEYS + 1) // 2 - _DIAGONALS, _KEYS // 2)
# A row for each move: the fewest relays that a rise leaves on, or the most that a fall does.
_BOUNDS = np.stack([_FEWEST, _MOST], 1).astype(np.int8)
# Short enough that all passes over it stay in the nearest cache.
_CHUNK = 256
# A share of the gap between two levels, within which float32 may put a sample on the wrong side.
_DOUBT = np.float32(1e-4)


@intrinsic
def _clamp(_: Any, bounds: Any, offsets: Any, on: Any, reaches: Any) -> Any:
    """Clamps `on` by each move, given as the offset of its row in `bounds`. Its reach is the number
    of diagonals that then equal that row.

    This is written in LLVM's vectors, since numba would not keep `on` in registers.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        bounds, offsets, on, reaches = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        vector, index = ir.VectorType(ir.IntType(8), MAX_LEVELS).as_pointer(), ir.IntType(64)

        def row_at(*offsets: Any) -> Any:
            address = bounds.data
            for offset in offsets:
                address = builder.gep(address, [offset])
            return builder.load(builder.bitcast(address, vector), align=1)

        stored = builder.bitcast(on.data, vector)
        held = cgutils.alloca_once_value(builder, builder.load(stored, align=1))
        with cgutils.for_range(builder, offsets.nitems) as loop:
            own = builder.zext(builder.load(builder.gep(offsets.data, [loop.index])), index)
            rise = builder.and_(own, index(-2 * MAX_LEVELS))
            now, fewest, most = builder.load(held), row_at(rise), row_at(rise, index(MAX_LEVELS))
            now = builder.select(builder.icmp_signed("<", now, fewest), fewest, now)
            now = builder.select(builder.icmp_signed(">", now, most), most, now)
            builder.store(now, held)
            equal = builder.icmp_signed("==", now, row_at(own))
            reach = builder.ctpop(builder.bitcast(equal, ir.IntType(MAX_LEVELS)))
            place = builder.gep(reaches.data, [loop.index])
            builder.store(builder.trunc(reach, ir.IntType(32)), place)
        builder.store(builder.load(held), stored, align=1)

    return types.void(bounds, offsets, on, reaches), build


@compiled
def _are_even(levels: Array) -> bool:
    """Whether unevenness and float32's rounding together stay well within `_DOUBT`."""
    gap, off = (levels[-1] - levels[0]) / (len(levels) - 1), 0.0
    for k in range(len(levels)):
        off = max(off, abs(levels[k] - levels[0] - k * gap) + abs(levels[k]) * 2.0**-21)
    return bool(1e-30 < gap < 1e30 and off < gap * _DOUBT / 2)


@compiled
def _even_keys(u: Array, levels: Array, keys: Array) -> bool:
    """The keys on even levels, with no lookup. False if a sample is too near a level to tell."""
    low, scale = np.float32(levels[0]), np.float32((len(levels) - 1) / (levels[-1] - levels[0]))
    under, above, doubtful = np.float32(-0.5), np.float32(len(levels) - 0.5), False
    for t in range(len(u)):
        place = min(max((np.float32(u[t]) - low) * scale, under), above)
        doubtful |= abs(place - np.rint(place)) < _DOUBT
        keys[t + 1] = np.int32(np.ceil(place) * np.float32(2))
    return not doubtful


@compiled
def hard_forward(u: Array, levels: Array, tables: Array, which: Array, out: Array) -> None:
    """As `kernels.hard_forward`, with no parents. Each pass is one that the compiler can vectorise,
    but for the last."""
    index, even, side = level_index(levels), _are_even(levels), np.int32(tables.shape[1])
    keys, bounds = np.zeros(_CHUNK + 1, np.int32), _BOUNDS.copy()
    offsets, reaches, owns, parents, corners = np.empty((5, _CHUNK), np.uint32)
    # The output after the last rise to each level, at even places, and after the last fall to it.
    latest = np.zeros(2 * side)
    for row in range(len(u)):
        table, on, keys[0] = tables[which[row]].ravel(), np.zeros(MAX_LEVELS, np.int8), 0
        for first in range(0, u.shape[1], _CHUNK):
            signal, result = u[row, first : first + _CHUNK], out[row, first : first + _CHUNK]
            count = len(result)
            if not (even and _even_keys(signal, levels, keys)):
                hard_keys(signal, index, keys)
            for t in range(count):
                # A fall that turns all relays off has no parent, and counts as a rise from zero.
                falls = (keys[t + 1] < keys[t]) & (keys[t + 1] > 1)
                offsets[t] = MAX_LEVELS * (2 * keys[t + 1] + falls)
            _clamp(bounds, offsets[:count], on, reaches)  # type: ignore[call-arg]
            for t in range(count):
                move, reach = np.int32(offsets[t] // MAX_LEVELS), np.int32(reaches[t])
                falls = np.int32(move & 1) != 0
                low = np.int32(move >> 2) if falls else np.int32((np.int32(move + 2) >> 2) - reach)
                bottom, top = np.int32(2 * low + 1), np.int32(2 * (low + reach))
                owns[t], parents[t] = bottom if falls else top, top if falls else bottom
                corners[t] = (low + reach) * side + low
            for t in range(count):
                y = latest[parents[t]] + SIGNS[owns[t] & np.uint32(1)] * table[corners[t]]
                latest[owns[t]] = result[t] = y
            keys[0] = keys[count]
