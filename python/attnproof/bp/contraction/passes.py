"""Running a tree: up for the mass, and down for what lies outside each node.

A pass works in plain floats, or in `logs`. In plain floats each table is scaled by a power of 2,
which rounds nothing, and the pass gives up before any product could underflow.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.contraction.tables import Flags, Floats, Ints, Tables
from attnproof.bp.contraction.tree import Tree
from attnproof.jit import compiled

Places = NDArray[np.uint32]

#: No product of non-zero floats may fall below this.
SMALLEST = 2.0**-1000


class Pass(NamedTuple):
    """A table for each node, and some facts about each."""

    values: Floats
    #: Its least non-zero entry. In logs, its largest in size.
    extreme: Floats
    #: How many roundings any term of an entry has been through.
    roundings: Floats


@compiled
def times(a: float, b: float, logs: bool) -> float:
    return a + b if logs else a * b


@compiled
def plus(a: float, b: float, logs: bool) -> float:
    if not logs:
        return a + b
    low, high = min(a, b), max(a, b)
    return high if low == -np.inf else high + math.log1p(math.exp(low - high))


@compiled
def set_strides(tree: Tree, counts: Ints, node: int, strides: Ints, on: bool) -> None:
    """How far a step of each variable moves in the node's table. Outside its scope that is 0."""
    stride = int(on)
    for k in range(tree.widths[node] - 1, -1, -1):
        strides[tree.scopes[node, k]], stride = stride, stride * counts[tree.scopes[node, k]]


@compiled
def list_places(
    tree: Tree, counts: Ints, node: int, skipped: Ints, strides: Ints, places: Places
) -> int:
    """For each joint state of the node's variables, but for those with a stride in `skipped`, its
    place by `strides`. Returns how many there are."""
    places[0], length = 0, 1
    for k in range(tree.widths[node] - 1, -1, -1):
        v = tree.scopes[node, k]
        if not skipped[v]:
            for state in range(1, counts[v]):
                step, part = np.uint32(state * strides[v]), places[state * length :]
                for i in range(length):
                    part[i] = places[i] + step
            length *= counts[v]
    return length


@compiled
def _settle(run: Pass, node: int, table: Floats, logs: bool) -> float:
    """Notes the facts of a table, and scales it. Returns the log of what it was divided by."""
    zero, low, high = -np.inf if logs else 0.0, np.inf, -np.inf
    for value in table:
        low, high = min(low, value if value != zero else np.inf), max(high, value)
    run.extreme[node] = max(-low, high, 0.0) if logs else min(low, 1.0)
    if logs or high == 0 or 1e-9 < high < 1e9:
        return 0.0
    exponent = max(-1000, math.floor(math.log2(high)))
    scale = 2.0**-exponent
    for i in range(len(table)):
        table[i] *= scale
    run.extreme[node] = min(low * scale, 1.0)
    return exponent * math.log(2)


@compiled
def _new_pass(tree: Tree, logs: bool) -> Pass:
    nodes = len(tree.widths)
    values = np.full(tree.start[nodes], -np.inf if logs else 0.0)
    return Pass(values, np.zeros(nodes), np.zeros(nodes))


@compiled
def leaves(
    tables: Tables,
    entries: Floats,
    roundings: Floats,
    alive: Flags,
    active: Flags,
    counts: Ints,
    tree: Tree,
    logs: bool,
) -> tuple[Pass, Ints]:
    """A pass with the factors' tables filled in, and the place in it of each entry, or -1."""
    run, places = _new_pass(tree, logs), np.full(len(entries), -1)
    strides, steps, states = (
        np.zeros(len(counts), np.int64),
        np.empty(len(alive), np.int64),
        tables.states,
    )
    for f in range(len(active)):
        if not active[f]:
            continue
        scope = tables.scopes[tables.scope_start[f] : tables.scope_start[f + 1]]
        set_strides(tree, counts, f, strides, True)
        for v in scope:
            step = 0
            for state in range(tables.offsets[v], tables.offsets[v + 1]):
                # A state that is ruled out makes any sum of steps negative.
                steps[state], step = (
                    step if alive[state] else -(2**50),
                    step + alive[state] * strides[v],
                )
        set_strides(tree, counts, f, strides, False)
        first, start = np.uint64(tables.state_start[f]), tree.start[f]
        for e in range(tables.entry_start[f], tables.entry_start[f + 1]):
            place = start
            for _ in range(len(scope)):
                place, first = place + steps[np.uint32(states[first])], first + np.uint64(1)
            if place >= 0:
                run.values[place], places[e] = entries[e], place
        run.roundings[f] = roundings[f]
    run.values[tree.start[len(active)]] = 0.0 if logs else 1.0
    return run, places


@compiled
def _sides(tree: Tree, node: int) -> tuple[int, int]:
    """The smaller child first. The outer loop runs over that, and skips its zeros."""
    a, b = tree.left[node], tree.right[node]
    size_a, size_b = tree.start[a + 1] - tree.start[a], tree.start[b + 1] - tree.start[b]
    return (a, b) if size_a <= size_b else (b, a)


@compiled
def _scratch(tree: Tree) -> Places:
    largest = 1
    for node in range(len(tree.widths)):
        largest = max(largest, tree.start[node + 1] - tree.start[node])
    return np.empty((4, largest), np.uint32)


@compiled
def _lay_out(
    tree: Tree, counts: Ints, a: int, b: int, node: int, strides: Ints, places: Places
) -> int:
    """Rows 0 and 1 of `places` get the place in `b` and in the node of each entry of `a`. Rows 2
    and 3 get those of each joint state of the variables that only `b` has. Returns their number."""
    in_a, in_b, in_node, nothing = strides[0], strides[1], strides[2], strides[3]
    for on in (True, False):
        set_strides(tree, counts, a, in_a, on)
        set_strides(tree, counts, b, in_b, on)
        set_strides(tree, counts, node, in_node, on)
        if on:
            list_places(tree, counts, a, nothing, in_b, places[0])
            list_places(tree, counts, a, nothing, in_node, places[1])
            list_places(tree, counts, b, in_a, in_b, places[2])
            inner = list_places(tree, counts, b, in_a, in_node, places[3])
    return inner


@compiled
def pass_up(tree: Tree, counts: Ints, run: Pass, logs: bool) -> float:
    """Fills in the inner nodes. Returns the log of the root's scale, or NaN if it gave up."""
    strides, places = np.zeros((4, len(counts)), np.int64), _scratch(tree)
    values, start, log_scale = run.values, tree.start, 0.0
    of_b, of_node, zero = places[2], places[3], -np.inf if logs else 0.0
    for node in range(len(tree.widths)):
        if tree.left[node] >= 0:
            a, b = _sides(tree, node)
            if not logs and run.extreme[a] * run.extreme[b] < SMALLEST:
                return np.nan
            inner, outer = (
                _lay_out(tree, counts, a, b, node, strides, places),
                start[a + 1] - start[a],
            )
            for k in range(outer):
                x = values[start[a] + k]
                if x == zero:
                    continue
                at_b, at = np.uint64(start[b] + places[0, k]), np.uint64(start[node] + places[1, k])
                if tree.maximises[node]:
                    for i in range(inner):
                        term = times(x, values[at_b + of_b[i]], logs)
                        values[at + of_node[i]] = max(values[at + of_node[i]], term)
                elif logs:
                    for i in range(inner):
                        term = x + values[at_b + of_b[i]]
                        values[at + of_node[i]] = plus(values[at + of_node[i]], term, True)
                else:
                    for i in range(inner):
                        values[at + of_node[i]] += x * values[at_b + of_b[i]]
            terms = outer * inner // (start[node + 1] - start[node])
            run.roundings[node] = run.roundings[a] + run.roundings[b] + terms
        log_scale += _settle(run, node, values[start[node] : start[node + 1]], logs)
    return log_scale if logs or run.extreme[-1] >= SMALLEST else np.nan


@compiled
def pass_down(tree: Tree, counts: Ints, up: Pass, logs: bool) -> tuple[Pass, bool]:
    """For each node, the product of all tables outside it, up to a factor, wherever the node's own
    entry is not zero. Also whether it came through without giving up."""
    strides, places, down = (
        np.zeros((4, len(counts)), np.int64),
        _scratch(tree),
        _new_pass(tree, logs),
    )
    inside, outside, start = up.values, down.values, tree.start
    of_b, of_node, zero = places[2], places[3], -np.inf if logs else 0.0
    outside[-1] = 0.0 if logs else 1.0
    for node in range(len(tree.widths) - 1, -1, -1):
        _settle(down, node, outside[start[node] : start[node + 1]], logs)
        a, b = _sides(tree, node) if tree.left[node] >= 0 else (node, node)
        least = min(up.extreme[node], up.extreme[a], up.extreme[b])
        if not logs and down.extreme[node] * least < SMALLEST:
            return down, False
        if a == node:
            continue
        inner, outer = _lay_out(tree, counts, a, b, node, strides, places), start[a + 1] - start[a]
        for k in range(outer):
            x = inside[start[a] + k]
            if x == zero:
                continue
            at_b, at = np.uint64(start[b] + places[0, k]), np.uint64(start[node] + places[1, k])
            total = zero
            if logs:
                for i in range(inner):
                    rest, j = outside[at + of_node[i]], at_b + of_b[i]
                    total, outside[j] = (
                        plus(total, rest + inside[j], True),
                        plus(outside[j], rest + x, True),
                    )
            else:
                for i in range(inner):
                    rest, j = outside[at + of_node[i]], at_b + of_b[i]
                    total, outside[j] = total + rest * inside[j], outside[j] + rest * x
            outside[start[a] + k] = total
        terms = outer * inner // (start[b + 1] - start[b])
        down.roundings[a] = down.roundings[node] + up.roundings[b] + inner
        down.roundings[b] = down.roundings[node] + up.roundings[a] + terms
    return down, True
