"""The scan, compiled: an extremum stack and an Everett table in place of a sum over relays.

Each sample gets a *key* that keeps the order of the inputs, and a *parent*: the entry under it on
the stack. Its output is the parent's, plus or less the weight of the relays that the two enclose.
Samples are numbered from 1, and 0 stands for the start, where every relay is off.

`table[h, l]` is the weight of the relays (i, j) with l ≤ j < i < h.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnproof.jit import compiled, inlined

Array = NDArray[Any]

# Entries under the stack that nothing wipes, so that looking three pairs down needs no test.
_GUARDS = 8
_BUCKETS_PER_LEVEL = 4
#: A lookup, because a branch on the direction would be mispredicted half the time.
SIGNS = np.array([1.0, -1.0])


class LevelIndex(NamedTuple):
    """Equal buckets over the levels, which find a sample's place without a search."""

    #: With an infinite one after the last.
    levels: Array
    scale: float
    #: For each bucket: how many levels lie under it, and the level after those.
    under: Array
    next_level: Array
    #: Whether some bucket holds more than one level.
    crowded: bool


@inlined
def _bucket(x: float, low: float, scale: float, last: float) -> np.uint32:
    return np.uint32(np.int32(min(max((x - low) * scale, 0.0), last)))


@compiled
def level_index(levels: Array) -> LevelIndex:
    buckets = _BUCKETS_PER_LEVEL * len(levels)
    scale = min(max((buckets - 1) / (levels[-1] - levels[0]), 1e-300), 1e300)
    counts = np.zeros(buckets + 1, np.int32)
    for level in levels:
        counts[_bucket(level, levels[0], scale, buckets - 1.0) + 1] += 1
    under, stopped = np.cumsum(counts)[:-1].astype(np.int32), np.append(levels, np.inf)
    return LevelIndex(stopped, scale, under, stopped[under], counts.max() > 1)


@compiled
def hard_keys(u: Array, index: LevelIndex, keys: Array) -> None:
    """Turns samples into keys, whole numbers that hold all that hard relays can tell apart.

    A sample on level k has the key 2k + 1, and one between levels k − 1 and k has 2k.
    """
    levels, scale, under, next_level, crowded = index
    low, last, found = levels[0], len(under) - 1.0, keys[1:]
    # Passes of their own, which the compiler can vectorise.
    for t in range(len(u)):
        found[t] = _bucket(u[t], low, scale, last)
    for t in range(len(u)):
        x, bucket = u[t], np.uint32(found[t])
        found[t] = 2 * under[bucket] + (x >= next_level[bucket]) + (x > next_level[bucket])
    for t in range(len(u) if crowded else 0):
        count = int(found[t]) // 2
        while u[t] > levels[count]:
            count += 1
        found[t] = 2 * count + (u[t] == levels[count])


@compiled
def smooth_keys(u: Array, index: LevelIndex, keys: Array) -> None:
    """Turns samples into keys for smooth relays: k on level k, and linear in between."""
    hard_keys(u, index, keys)
    levels = index.levels[:-1]
    low, high = levels[0], levels[-1]
    for t in range(len(u)):
        cell = min(max(int(keys[t + 1]) // 2 - 1, 0), len(levels) - 2) & 0xFFFF
        x = min(max(u[t], low), high)
        keys[t + 1] = cell + (x - levels[cell]) / (levels[cell + 1] - levels[cell])


@inlined
def _base(stack: Array, top: np.uint64, key: Any, previous: Any) -> tuple[np.uint64, Any]:
    """Where on the stack the key's parent is, and the key as the stack stores it.

    Maxima are at odd places. Minima are negated, so one comparison wipes in both directions.
    """
    one, two = np.uint64(1), np.uint64(2)
    was_rising = top & one
    rising = np.uint64(key > previous) | np.uint64(key == previous) & was_rising
    signed = key if rising else -key
    base = top - (one ^ rising ^ was_rising)
    wiped = (
        np.uint64(stack[base - one] <= signed)
        + np.uint64(stack[base - np.uint64(3)] <= signed)
        + np.uint64(stack[base - np.uint64(5)] <= signed)
    )
    base -= two * wiped
    while stack[base - one] <= signed:
        base -= two
    return base, signed


@compiled
def link(keys: Array, parents: Array, stacks: Array, samples: Array) -> None:
    """Finds each sample's parent, the entry under it on the extremum stack, in two rows of keys.

    The other arguments are from `scratch`. Each step waits for the store of the one before, so two
    rows cost little more than one.
    """
    stacks[:, _GUARDS], samples[:, _GUARDS] = 0, 0
    top_a = top_b = np.uint64(_GUARDS)
    stack_a, stack_b, samples_a, samples_b = stacks[0], stacks[1], samples[0], samples[1]
    for t in range(parents.shape[1]):
        base_a, signed_a = _base(stack_a, top_a, keys[0, t + 1], keys[0, t])
        base_b, signed_b = _base(stack_b, top_b, keys[1, t + 1], keys[1, t])
        parents[0, t], parents[1, t] = samples_a[base_a], samples_b[base_b]
        top_a, top_b = base_a + np.uint64(1), base_b + np.uint64(1)
        stack_a[top_a], samples_a[top_a] = signed_a, t + 1
        stack_b[top_b], samples_b[top_b] = signed_b, t + 1


@compiled
def scratch(keys: Array) -> tuple[Array, Array, Array]:
    stacks = np.empty((2, keys.shape[1] + _GUARDS + 1), keys.dtype)
    stacks[:, :_GUARDS] = 2**30
    return np.empty((2, keys.shape[1] - 1), np.uint32), stacks, np.zeros(stacks.shape, np.uint32)


@compiled
def _corner(key: int, other: int, side: int) -> np.uint64:
    """The index, in the flattened table, of the weight that lies between two hard keys."""
    return np.uint64(((max(key, other) + 1) >> 1) * side + (min(key, other) >> 1))


@inlined
def _cell(key: float, side: int) -> tuple[int, float]:
    # A cell that is known not to be negative spares each lookup the test for counting backwards.
    cell = min(int(key), side - 3) & 0xFFFF
    return cell, key - cell


@inlined
def enclosed(table: Array, high: float, low: float) -> tuple[float, float, float]:
    """The weight between two smooth keys, and its slope in each.

    A relay's weight is spread evenly over the cell under its α and over its β. Next to the
    diagonal that cell is a triangle, which adds the quadratic terms.
    """
    (a, f), (b, g) = _cell(high, len(table)), _cell(low, len(table))
    upper, lower = table[a + 2, a], table[b + 2, b]
    if a == b:
        return upper * (f - g) ** 2, 2 * upper * (f - g), 2 * upper * (g - f)
    near = table[a + 1, b] + g * (table[a + 1, b + 1] - table[a + 1, b])
    far = table[a + 2, b] + g * (table[a + 2, b + 1] - table[a + 2, b])
    across = (1 - f) * (table[a + 1, b + 1] - table[a + 1, b])
    across += f * (table[a + 2, b + 1] - table[a + 2, b])
    value = near + f * (far - near) - upper * f * (1 - f) - lower * g * (1 - g)
    return value, far - near - upper * (1 - 2 * f), across - lower * (1 - 2 * g)


@inlined
def spread(table: Array, high: float, low: float, amount: float) -> None:
    """Add `amount` times the gradient of `enclosed` in the table."""
    (a, f), (b, g) = _cell(high, len(table)), _cell(low, len(table))
    if a == b:
        table[a + 2, a] += amount * (f - g) ** 2
        return
    table[a + 1, b] += amount * (1 - f) * (1 - g)
    table[a + 1, b + 1] += amount * (1 - f) * g
    table[a + 2, b] += amount * f * (1 - g)
    table[a + 2, b + 1] += amount * f * g
    table[a + 2, a] -= amount * f * (1 - f)
    table[b + 2, b] -= amount * g * (1 - g)


@compiled
def hard_forward(
    u: Array, levels: Array, tables: Array, which: Array, out: Array, parents: Array
) -> None:
    """The scan with hard relays. Pass `parents` with no rows if no backward pass will need them."""
    index, side = level_index(levels), tables.shape[1]
    pair, y = np.zeros((2, u.shape[1] + 1), np.int32), np.zeros(u.shape[1] + 1)
    linked, stacks, samples = scratch(pair)
    for row in range(len(u)):
        if row % 2 == 0:
            for k in range(min(2, len(u) - row)):
                hard_keys(u[row + k], index, pair[k])
            link(pair, linked, stacks, samples)
        keys, links = pair[row % 2], linked[row % 2]
        table, result = tables[which[row]].ravel(), out[row]
        for t in range(len(links)):
            key, other = keys[t + 1], keys[links[t]]
            step = SIGNS[np.uint8(key < other)] * table[_corner(key, other, side)]
            y[t + 1] = result[t] = y[links[t]] + step
        if len(parents):
            parents[row] = links


@compiled
def smooth_forward(
    u: Array, levels: Array, tables: Array, which: Array, out: Array, parents: Array
) -> None:
    index = level_index(levels)
    pair, y = np.zeros((2, u.shape[1] + 1)), np.zeros(u.shape[1] + 1)
    linked, stacks, samples = scratch(pair)
    for row in range(len(u)):
        if row % 2 == 0:
            for k in range(min(2, len(u) - row)):
                smooth_keys(u[row + k], index, pair[k])
            link(pair, linked, stacks, samples)
        keys, links, table, result = pair[row % 2], linked[row % 2], tables[which[row]], out[row]
        for t in range(len(links)):
            key, other = keys[t + 1], keys[links[t]]
            step = (
                SIGNS[np.uint8(key < other)] * enclosed(table, max(key, other), min(key, other))[0]
            )
            y[t + 1] = result[t] = y[links[t]] + step
        if len(parents):
            parents[row] = links


@compiled
def hard_backward(
    u: Array, levels: Array, which: Array, parents: Array, grad: Array, d_tables: Array
) -> None:
    """The gradient of the tables.

    A sample's output is its parent's plus one table entry. So that entry's gradient is the sum of
    the output gradients of the sample and of all its descendants.
    """
    index, side = level_index(levels), d_tables.shape[1]
    keys, total = np.zeros(u.shape[1] + 1, np.int32), np.zeros(u.shape[1] + 1)
    for row in range(len(u)):
        d_table = d_tables[which[row]].reshape(-1)
        hard_keys(u[row], index, keys)
        for t in range(u.shape[1], 0, -1):
            parent, amount = np.uint64(parents[row, t - 1]), total[t] + grad[row, t - 1]
            total[t] = 0
            total[parent] += amount
            key, other = keys[t], keys[parent]
            d_table[_corner(key, other, side)] += SIGNS[np.uint8(key < other)] * amount


@compiled
def smooth_backward(
    u: Array,
    levels: Array,
    tables: Array,
    which: Array,
    parents: Array,
    grad: Array,
    d_u: Array,
    d_tables: Array,
) -> None:
    index, side = level_index(levels), tables.shape[1]
    keys, total, d_keys = np.zeros((3, u.shape[1] + 1))
    for row in range(len(u)):
        table, d_table = tables[which[row]], d_tables[which[row]]
        smooth_keys(u[row], index, keys)
        for t in range(u.shape[1], 0, -1):
            parent, amount = parents[row, t - 1], total[t] + grad[row, t - 1]
            total[parent] += amount
            high, low, signed = (
                (parent, t, -amount) if keys[t] < keys[parent] else (t, parent, amount)
            )
            spread(d_table, keys[high], keys[low], signed)
            _, d_high, d_low = enclosed(table, keys[high], keys[low])
            d_keys[high] += signed * d_high
            d_keys[low] += signed * d_low
            cell = _cell(keys[t], side)[0]
            inside = levels[0] <= u[row, t - 1] <= levels[-1]
            d_u[row, t - 1] = inside * d_keys[t] / (levels[cell + 1] - levels[cell])
            total[t] = d_keys[t] = 0
