"""The weight of the relays that a stack of keys leaves on, compiled.

Relay (i, j) is the cell from i − 1 to i in height, and from j to j + 1 across. The stack is a
staircase through those cells, and the relays under it are on. Each maximum is the height of a
stair, which reaches across from the minimum before it to the minimum after it.

Every key must lie from 0 to L − 1.
"""

import math
from typing import Any

import numpy as np

from attnproof.jit import borrowing
from attnproof.preisach.kernels import Array

#: An unsigned index spares each lookup the test for counting backwards, and lets loops vectorise.
at = np.uint64
#: A number in the precision of the stack.
Key = Any


@borrowing
def _column(weights: Array, top: int, j: int) -> float:
    """The weight of the relays (i, j) with j < i ≤ top."""
    total = 0.0
    for i in range(j + 1, top + 1):
        total += weights[at(i), at(j)]
    return total


@borrowing
def hard_weight(stack: Array, depth: int, weights: Array) -> float:
    total, left = 0.0, 0
    for slot in range(0, depth, 2):
        right = math.ceil(stack[slot + 1]) if slot + 1 < depth else len(weights)
        for j in range(left, right):
            total += _column(weights, int(stack[slot]), j)
        left = right
    return total


@borrowing
def _stair(stack: Array, slot: int, floor: Key) -> Key:
    """The area above `floor` of a stair that has a minimum on either side."""
    return (stack[at(slot)] - floor) * (stack[at(slot + 1)] - stack[at(slot - 1)])


@borrowing
def _inside(stack: Array, depth: int, slot: int, floor: Key, wall: Key) -> bool:
    """Whether there is a stair here, and it has not yet left the cell."""
    return slot + 1 < depth and stack[at(slot)] >= floor and stack[at(slot + 1)] <= wall


@borrowing
def smooth_weight(stack: Array, depth: int, weights: Array) -> float:
    """The staircase crosses fewer than L cells, however many stairs it has. In each cell only the
    area under it matters, so a stair costs one product. NaN if the keys are no stack."""
    total, slot, last, j, right = 0.0, 0, len(weights) - 2, 0, np.float32(0)
    for _ in range(3 * len(weights)):
        row = min(int(stack[at(slot)]), last)
        # float32 takes on the stack's precision, where a Python float would widen it.
        floor, wall, left = np.float32(row), np.float32(j + 1), right
        end = stack[at(min(slot + 1, depth - 1))]
        right = min(end, wall)
        area = (stack[at(slot)] - floor) * (right - left)
        if end <= wall:
            slot += 2
            while _inside(stack, depth, slot + 6, floor, wall):
                pair = _stair(stack, slot, floor) + _stair(stack, slot + 2, floor)
                area += pair + (_stair(stack, slot + 4, floor) + _stair(stack, slot + 6, floor))
                slot += 8
            while _inside(stack, depth, slot, floor, wall):
                area, slot = area + _stair(stack, slot, floor), slot + 2
            right = stack[at(min(slot, depth) - 1)]
        # The cell on the diagonal is a triangle.
        corner, width, across = weights[at(j + 1), at(j)], right - left, left + right - 2.0 * j
        if row == j:
            total += corner * (2 * area - width * across)
        else:
            total += width * (_column(weights, row, j) + corner * (1 - across))
            total += area * weights[at(row + 1), at(j)]
        j += int(right >= wall)
        if slot >= depth or j > last:
            return float(total)
    return math.nan
