"""Taking the answers from a tree that has been run."""

import math

import numpy as np

from attnproof.bp.contraction.passes import Pass, plus, set_strides, times
from attnproof.bp.contraction.tables import Flags, Floats, Ints, Tables
from attnproof.bp.contraction.tree import Tree
from attnproof.jit import compiled


@compiled
def read_marginals(
    offsets: Ints,
    alive: Flags,
    counts: Ints,
    tree: Tree,
    up: Pass,
    down: Pass,
    logs: bool,
    row: Floats,
) -> float:
    """Fills in `row` for the variables of the tree, each from the smallest table that has it.
    Returns the most roundings of any term, before the last division."""
    start, home, most = tree.start, np.full(len(counts), -1), 0.0
    for node in range(len(tree.widths)):
        for v in tree.scopes[node, : tree.widths[node]]:
            if home[v] < 0 or start[node + 1] - start[node] < start[home[v] + 1] - start[home[v]]:
                home[v] = node
    strides, masses = np.zeros(len(counts), np.int64), np.empty(len(alive))
    for v in range(len(counts)):
        node = home[v]
        if node < 0:
            continue
        set_strides(tree, counts, node, strides, True)
        count, stride, peak, total = counts[v], strides[v], -np.inf, 0.0
        for state in range(count):
            mass = -np.inf if logs else 0.0
            for block in range(start[node] + state * stride, start[node + 1], count * stride):
                for i in range(block, block + stride):
                    mass = plus(mass, times(up.values[i], down.values[i], logs), logs)
            masses[state], peak = mass, max(peak, mass)
        for state in range(count):
            masses[state] = math.exp(masses[state] - peak) if logs else masses[state]
            total += masses[state]
        rank = 0
        for state in range(offsets[v], offsets[v + 1]):
            row[state], rank = masses[rank] / total if alive[state] else 0.0, rank + alive[state]
        terms = (start[node + 1] - start[node]) // count
        most = max(most, up.roundings[node] + down.roundings[node] + terms)
    return most


@compiled
def add_counts(
    tables: Tables, places: Ints, up: Pass, down: Pass, logs: bool, weight: float, counts: Floats
) -> None:
    """Adds `weight` times the posterior of each listed entry to its count."""
    for f in range(len(tables.has_zero)):
        first, last, total = (
            tables.entry_start[f],
            tables.entry_start[f + 1],
            -np.inf if logs else 0.0,
        )
        for place in places[first:last]:
            if place >= 0:
                total = plus(total, times(up.values[place], down.values[place], logs), logs)
        for e in range(first, last):
            if places[e] >= 0:
                mass = times(up.values[places[e]], down.values[places[e]], logs)
                counts[e] += weight * (math.exp(mass - total) if logs else mass / total)


@compiled
def trace_back(
    tree: Tree, counts: Ints, up: Pass, logs: bool, chances: Floats, ranks: Ints
) -> None:
    """Gives each eliminated variable a state, from the root down, in each row of `ranks`.

    A state is its rank among those that are left. With no `chances`, it is the first that reaches
    the maximum, and variables that were summed out get none. Otherwise it is drawn, by the uniform
    number in the same place of `chances`.
    """
    strides, values = np.zeros((3, len(counts)), np.int64), up.values
    in_a, in_b, in_node = strides[0], strides[1], strides[2]
    gone = np.empty(tree.scopes.shape[1], np.int64)
    for node in range(len(tree.widths) - 1, -1, -1):
        a, b, width, terms = tree.left[node], tree.right[node], 0, 1
        if a < 0 or not (len(chances) or tree.maximises[node]):
            continue
        set_strides(tree, counts, node, in_node, True)
        set_strides(tree, counts, a, in_a, True)
        set_strides(tree, counts, b, in_b, True)
        for child in (a, b):
            for v in tree.scopes[child, : tree.widths[child]]:
                if not in_node[v] and (child == a or not in_a[v]):
                    gone[width], width, terms = v, width + 1, terms * counts[v]
        of_a, of_b = np.zeros(terms, np.int64), np.zeros(terms, np.int64)
        for i in range(terms):
            rest = i
            for v in gone[:width]:
                of_a[i] += rest % counts[v] * in_a[v]
                of_b[i], rest = of_b[i] + rest % counts[v] * in_b[v], rest // counts[v]
        weights = np.empty(terms)
        for row in range(len(ranks) * (width > 0)):
            at_a, at_b, chosen, total = tree.start[a], tree.start[b], 0, 0.0
            for v in tree.scopes[node, : tree.widths[node]]:
                at_a, at_b = at_a + ranks[row, v] * in_a[v], at_b + ranks[row, v] * in_b[v]
            for i in range(terms):
                weights[i] = times(values[at_a + of_a[i]], values[at_b + of_b[i]], logs)
                chosen = i if weights[i] > weights[chosen] else chosen
            if len(chances):
                peak = weights[chosen]
                for i in range(terms):
                    total += math.exp(weights[i] - peak) if logs else weights[i]
                    weights[i] = total
                for i in range(terms):
                    if weights[i] > chances[row, gone[0]] * total:
                        chosen = i
                        break
            for v in gone[:width]:
                ranks[row, v], chosen = chosen % counts[v], chosen // counts[v]
        for table, own in ((node, in_node), (a, in_a), (b, in_b)):
            set_strides(tree, counts, table, own, False)
