"""One step, compiled. `stepping` has the same rule in plain torch."""

import numpy as np

from attnproof.jit import borrowing, compiled
from attnproof.preisach.kernels import Array
from attnproof.preisach.staircase import at, hard_weight, smooth_weight

#: A stack has room for so many entries more than it has bins.
SPARE = 3
#: How far from a whole number the key of a sample between two levels is kept, for hard relays.
OFF_LEVEL = 2.0**-10


@borrowing
def _key(x: float, levels: Array, smooth: bool) -> float:
    x, cell = min(max(x, levels[0]), levels[-1]), 0
    for k in range(1, len(levels) - 1):
        cell += x > levels[at(k)]
    share = (float(x) - levels[cell]) / (float(levels[cell + 1]) - levels[cell])
    between = not smooth and levels[cell] < x < levels[cell + 1]
    return float(cell + (min(max(share, OFF_LEVEL), 1 - OFF_LEVEL) if between else share))


@borrowing
def _place(stack: Array, depth: int, key: float, smooth: bool) -> int:
    """The first entry that the key reaches. It then reaches every second one after that too."""
    place = depth
    for slot in range(depth - 1, -1, -1):
        lead = stack[slot] - key
        if not smooth:
            lead = np.floor(stack[slot]) + np.ceil(stack[slot]) - np.floor(key) - np.ceil(key)
        if (lead if slot % 2 == 0 else -lead) <= 0:
            place = slot
        elif slot + 2 <= place:
            break
    return place


@borrowing
def _first_least(areas: Array) -> int:
    """`argmin`, in two loops that vectorise. Floats that are not negative are in the order of
    their bits."""
    bits, least, place = areas.view(np.int32), np.int32(2**31 - 1), np.int32(len(areas))
    for i in range(len(bits)):
        least = min(least, bits[at(i)])
    for i in range(len(bits)):
        place = min(place, np.int32(i) if bits[at(i)] == least else np.int32(len(areas)))
    return int(place)


@borrowing
def _forget_a_loop(stack: Array, per_key: float, areas: Array) -> None:
    """In a full stack, replaces the smallest loop a, b, c whose ends share a bin by one entry. That
    entry encloses the same area, so the output hardly moves. `areas` is room to work in."""
    last_bin = np.float32(len(areas) - 1)
    for i in range(len(areas)):
        a, b, c = stack[at(i)], stack[at(i + 1)], stack[at(i + 2)]
        area = abs((a - c) * (b - stack[at(i - 1)] if i else b))
        shared = min(np.floor(a * per_key), last_bin) == min(np.floor(c * per_key), last_bin)
        areas[at(i)] = area if shared else np.inf
    place = _first_least(areas)
    before, a, c = stack[place - 1] if place else 0.0, stack[place], stack[place + 2]
    share = (stack[place + 1] - before) / (stack[place + 3] - before)
    stack[place] = min(max(c + (a - c) * share, min(a, c)), max(a, c))
    for i in range(place + 1, len(stack) - 2):
        stack[at(i)] = stack[at(i + 2)]
    stack[-2] = stack[-1] = 0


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
    y, new, new_depths = np.empty_like(u), np.empty_like(stacks), np.empty_like(depths)
    count, size = len(levels), stacks.shape[2]
    areas = np.empty(max(0, size - SPARE), np.float32)
    # Held in an array, so that they are rounded as torch rounds them.
    held, fine = np.empty(6, u.dtype), True
    held[0], held[1] = (levels[0] + levels[-1]) / 2, (levels[-1] - levels[0]) / 2
    held[2], held[5] = (size - SPARE) / (count - 1), count - 1
    for head in range(u.shape[1]):
        for row in range(len(u)):
            held[3] = held[0] + held[1] * u[row, head] if within_one else u[row, head]
            if not (np.isfinite(held[3]) and 0 <= depths[row, head] <= size):
                return y, new, new_depths, False
            held[4], old, stack = _key(held[3], levels, smooth), stacks[row, head], new[row, head]
            place, top, stray = _place(old, depths[row, head], held[4], smooth), held[5], False
            for slot in range(place):
                entry = stack[at(slot)] = old[at(slot)]
                stray |= not (entry >= 0) & (entry <= top)
            for slot in range(place, size):
                stack[at(slot)] = 0
            if stray or (place == size and not smooth):
                return y, new, new_depths, False
            if place == size:
                _forget_a_loop(stack, held[2], areas)
                place -= 2
            stack[place], depth = held[4], place + 1
            if smooth:
                total = smooth_weight(stack, depth, weights[head])
            else:
                total = hard_weight(stack, depth, weights[head])
            y[row, head], new_depths[row, head] = total / count, depth
            fine &= np.isfinite(total)
    return y, new, new_depths, fine
