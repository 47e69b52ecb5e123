"""Compiled loops for fitted models: each relay's share of a curve, its inverse, its sweeps."""

import numpy as np

from attnproof.jit import compiled
from attnproof.preisach import kernels
from attnproof.preisach.kernels import Array, enclosed

_BISECTIONS = 60


@compiled
def keys_and_parents(u: Array, levels: Array) -> tuple[Array, Array]:
    keys = np.zeros((2, len(u) + 1))
    kernels.smooth_keys(u, kernels.level_index(levels), keys[0])
    parents, stacks, samples = kernels.scratch(keys)
    kernels.link(keys, parents, stacks, samples)
    return keys[0], parents[0].astype(np.int64)


@compiled
def relay_shares(keys: Array, parents: Array, chosen: Array, count: int) -> Array:
    """How far on each smooth relay is after each chosen sample, in `np.tril_indices` order."""
    shares = np.zeros((len(chosen), count * (count - 1) // 2))
    for row in range(len(chosen)):
        t = chosen[row] + 1
        while t:
            parent = parents[t - 1]
            high, low = max(keys[t], keys[parent]), min(keys[t], keys[parent])
            sign = -1.0 if keys[t] < keys[parent] else 1.0
            for i in range(int(low) + 1, min(int(high) + 2, count)):
                reached, first = min(high - (i - 1), 1.0), i * (i - 1) // 2
                for j in range(int(low), i - 1):
                    shares[row, first + j] += sign * reached * min(j + 1 - low, 1.0)
                shares[row, first + i - 1] += sign * (reached - max(low - (i - 1), 0.0)) ** 2
            t = parent
    return shares


@compiled
def _after(table: Array, stack: Array, outputs: Array, top: int, key: float) -> tuple[int, float]:
    """What pushing `key` would give, with the stack left as it is: the index of the entry that
    would lie under it, and the relays' output. Maxima stand at odd indices.
    """
    rising = key > stack[top]
    sign = 1.0 if rising else -1.0
    base = top - 1 if top % 2 == rising else top
    while base >= 2 and sign * stack[base - 1] <= sign * key:
        base -= 2
    high, low = max(key, stack[base]), min(key, stack[base])
    return base, outputs[base] + sign * enclosed(table, high, low)[0]


@compiled
def _reversible(rise: Array, key: float) -> float:
    cell = min(int(key), len(rise) - 2)
    return float(rise[cell] + (key - cell) * (rise[cell + 1] - rise[cell]))


@compiled
def invert(table: Array, rise: Array, before: Array, wanted: Array, highest: float) -> Array:
    """Keys up to `highest` that give the wanted totals. No branch turns back, so each can be
    bisected."""
    stack, outputs = np.zeros((2, len(before) + len(wanted) + 1))
    keys, top = np.append(before, wanted), 0
    rounding = 1e-13 * (abs(table[-1, 0]) + rise[-1])
    for t in range(len(keys)):
        if t >= len(before):
            target, near = keys[t], stack[top]
            gap = target - outputs[top] - _reversible(rise, near)
            end = highest if gap > 0 else 0.0
            far = near if abs(gap) <= rounding else end
            for _ in range(_BISECTIONS):
                middle = (near + far) / 2
                if middle in (near, far):
                    break
                total = _after(table, stack, outputs, top, middle)[1] + _reversible(rise, middle)
                short = np.sign(gap) * (target - total) > rounding
                near, far = (middle, far) if short else (near, middle)
            keys[t] = far
        if keys[t] != stack[top]:
            base, output = _after(table, stack, outputs, top, keys[t])
            top = base + 1
            stack[top], outputs[top] = keys[t], output
    return keys[len(before) :]


@compiled
def sweep_sizes(u: Array, least_turn: float) -> Array:
    """For each sample that carries a sweep further, the size of that sweep; for others 0.

    A sweep ends where the input turns back by more than `least_turn`.
    """
    sweeps, sizes = np.full(len(u), -1), np.zeros(len(u) + 1)
    sweep, direction, origin, furthest = 0, 0.0, u[0], u[0]
    for t in range(1, len(u)):
        step = u[t] - furthest
        if direction * step <= 0 and abs(step) > least_turn:
            sweep, direction, origin = sweep + 1, np.sign(step), furthest
        if direction * step > 0:
            furthest, sweeps[t], sizes[sweep] = u[t], sweep, abs(u[t] - origin)
    return np.asarray(sizes[sweeps])
