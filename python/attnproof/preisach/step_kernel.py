"""One step, compiled. `stepping` has the same rule in plain torch."""

import math

import numpy as np

from attnproof.jit import compiled
from attnproof.preisach.kernels import Array, enclosed

#: A stack has room for so many entries more than it has bins.
SPARE = 3
#: How far from a whole number the key of a sample between two levels is kept, for hard relays.
OFF_LEVEL = 2.0**-10


@compiled
def _fill_table(weights: Array, table: Array) -> None:
    for i in range(1, len(weights)):
        row, above, total = table[i + 1], table[i], 0.0
        for j in range(i - 1, -1, -1):
            total += weights[i, j]
            row[j] = above[j] + total


@compiled
def _key(x: float, levels: Array, smooth: bool) -> float:
    x, cell = min(max(x, levels[0]), levels[-1]), 0
    for k in range(1, len(levels) - 1):
        cell += x > levels[k]
    share = (float(x) - levels[cell]) / (float(levels[cell + 1]) - levels[cell])
    between = not smooth and levels[cell] < x < levels[cell + 1]
    return float(cell + (min(max(share, OFF_LEVEL), 1 - OFF_LEVEL) if between else share))


@compiled
def _place(stack: Array, depth: int, key: float, smooth: bool) -> int:
    """The first entry that the key reaches."""
    for slot in range(depth):
        lead = stack[slot] - key
        if not smooth:
            lead = np.floor(stack[slot]) + np.ceil(stack[slot]) - np.floor(key) - np.ceil(key)
        if (lead if slot % 2 == 0 else -lead) <= 0:
            return slot
    return depth


@compiled
def _forget_a_loop(stack: Array, per_key: float) -> None:
    """In a full stack, replaces the smallest loop a, b, c whose ends share a bin by one entry. That
    entry encloses the same area, so the output hardly moves."""
    last_bin, place, least = len(stack) - SPARE - 1, 0, np.inf
    for i in range(len(stack) - SPARE):
        area = abs((stack[i] - stack[i + 2]) * (stack[i + 1] - (stack[i - 1] if i else 0)))
        first, second = int(stack[i] * per_key), int(stack[i + 2] * per_key)
        if area < least and min(first, last_bin) == min(second, last_bin):
            place, least = i, area
    before, a, c = stack[place - 1] if place else 0.0, stack[place], stack[place + 2]
    share = (stack[place + 1] - before) / (stack[place + 3] - before)
    stack[place] = min(max(c + (a - c) * share, min(a, c)), max(a, c))
    for i in range(place + 1, len(stack)):
        stack[i] = stack[i + 2] if i + 2 < len(stack) else 0


@compiled
def step(
    u: Array,
    within_one: bool,
    stacks: Array,
    depths: Array,
    levels: Array,
    weights: Array,
    smooth: bool,
) -> tuple[Array, Array, Array, bool]:
    """The outputs, the new stacks and depths, and whether all was finite and in range.

    With `within_one`, `u` runs from −1 to 1 between the first and the last level.
    """
    y, new, new_depths = np.empty_like(u), np.zeros_like(stacks), np.empty_like(depths)
    count, size = len(levels), stacks.shape[2]
    table, fine = np.zeros((count + 1, count + 1)), True
    # Held in an array, so that they are rounded as torch rounds them.
    held = np.empty(5, u.dtype)
    held[0], held[1] = (levels[0] + levels[-1]) / 2, (levels[-1] - levels[0]) / 2
    held[2] = (size - SPARE) / (count - 1)
    for head in range(u.shape[1]):
        _fill_table(weights[head], table)
        for row in range(len(u)):
            held[3] = held[0] + held[1] * u[row, head] if within_one else u[row, head]
            if not (np.isfinite(held[3]) and 0 <= depths[row, head] <= size):
                return y, new, new_depths, False
            held[4], old, stack = _key(held[3], levels, smooth), stacks[row, head], new[row, head]
            place = _place(old, depths[row, head], held[4], smooth)
            for slot in range(place):
                stack[slot] = old[slot]
            if place == size:
                if not smooth:
                    return y, new, new_depths, False
                _forget_a_loop(stack, held[2])
                place -= 2
            stack[place], before, total = held[4], 0.0, 0.0
            for slot in range(place + 1):
                entry = stack[slot]
                if not 0 <= entry <= count - 1:
                    return y, new, new_depths, False
                high, low = max(before, entry), min(before, entry)
                if smooth:
                    swing = enclosed(table, high, low)[0]
                else:
                    swing = table[int(high) + 1, math.ceil(low)]
                total, before = total + (swing if slot % 2 == 0 else -swing), entry
            y[row, head], new_depths[row, head] = total / count, place + 1
            fine &= np.isfinite(total)
    return y, new, new_depths, fine
