"""A binary tree of products over a network's tables, for one order of elimination.

Each inner node multiplies its two children, and eliminates the variables that no other table has.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.contraction.tables import Flags, Ints, Tables
from attnproof.jit import compiled

#: Every variable of a scope has two states or more, so a wider table could never be held.
WIDEST = 40

# The best pair is searched for among this many of a bucket's smallest tables.
_PARTNERS = 8


class Tree(NamedTuple):
    """The first nodes are the factors. Then comes a table that is just 1, and the root is last."""

    #: The variables of each node, in the order of their elimination. The last changes fastest.
    scopes: NDArray[np.int32]
    widths: Ints
    #: Where each node's entries begin among those of all nodes.
    start: Ints
    left: Ints
    right: Ints
    #: Whether the node eliminates by the maximum, and not by the sum.
    maximises: Flags
    #: The total size of all products. It is infinite if one is too wide.
    work: float


@compiled
def _product_size(scopes: NDArray[np.int32], widths: Ints, counts: Ints, a: int, b: int) -> float:
    size = 1.0
    for v in scopes[a, : widths[a]]:
        size *= counts[v]
    for v in scopes[b, : widths[b]]:
        shared = False
        for u in scopes[a, : widths[a]]:
            shared |= u == v
        size *= 1 if shared else counts[v]
    return size


@compiled
def build_tree(
    tables: Tables, counts: Ints, active: Flags, position: Ints, late: Flags, maximise: bool
) -> Tree:
    """The variables that are `late` stay in the root, or with `maximise` are maximised over. They
    must come last in `position`. One with a single state left is in no scope."""
    factors, n = len(active), len(counts)
    unit, most = factors, 2 * factors + n + 3
    scopes, widths = np.empty((most, 2 * WIDEST), np.int32), np.zeros(most, np.int64)
    left, right, maximises = np.full(most, -1), np.full(most, -1), np.zeros(most, np.bool_)
    sizes, mentions = np.ones(most), np.zeros(n, np.int64)
    # Each bucket is a linked list. The last collects what no variable claims.
    first, following, members = np.full(n + 1, -1), np.full(most, -1), np.empty(most, np.int64)
    variable_at, nodes, work = np.full(n + 1, -1), factors + 1, 0.0
    for f in range(factors):
        for v in tables.scopes[tables.scope_start[f] : tables.scope_start[f + 1] * active[f]]:
            if counts[v] > 1:
                k = widths[f]
                while k and position[scopes[f, k - 1]] > position[v]:
                    scopes[f, k], k = scopes[f, k - 1], k - 1
                scopes[f, k], widths[f], variable_at[position[v]] = v, widths[f] + 1, v
                sizes[f], mentions[v] = sizes[f] * counts[v], mentions[v] + 1
        if active[f]:
            turn = (
                position[scopes[f, 0]] if widths[f] and (maximise or not late[scopes[f, 0]]) else n
            )
            following[f], first[turn] = first[turn], f
    for turn in range(n + 1):
        count, node = 0, first[turn]
        while node >= 0:
            members[count], count, node = node, count + 1, following[node]
        if count == 1 or (turn == n and not count):
            members[count], count = unit, count + 1
        if count > _PARTNERS:
            _largest_first(members, count, sizes)
        by_maximum = turn < n and count > 0 and late[variable_at[turn]]
        while count > 1 and work < np.inf:
            x, y, least = 0, 0, np.inf
            for i in range(max(0, count - _PARTNERS), count):
                for j in range(i + 1, count):
                    size = _product_size(scopes, widths, counts, members[i], members[j])
                    if size < least:
                        x, y, least = i, j, size
            a, b, i, j = members[x], members[y], 0, 0
            while i < widths[a] or j < widths[b]:
                in_a = position[scopes[a, i]] if i < widths[a] else n + 1
                in_b = position[scopes[b, j]] if j < widths[b] else n + 1
                v = scopes[a, i] if in_a <= in_b else scopes[b, j]
                i, j, mentions[v] = (
                    i + (in_a <= in_b),
                    j + (in_b <= in_a),
                    mentions[v] - (in_a == in_b),
                )
                if by_maximum and not late[v]:
                    # The order gave up, and would maximise before it has summed.
                    work = np.inf
                if mentions[v] > 1 or late[v] != by_maximum:
                    scopes[nodes, widths[nodes]], widths[nodes] = v, widths[nodes] + 1
                    sizes[nodes] *= counts[v]
            left[nodes], right[nodes], maximises[nodes] = a, b, by_maximum
            work = work + least if widths[nodes] <= WIDEST else np.inf
            members[x], members[y], count, nodes = nodes, members[count - 1], count - 1, nodes + 1
        if count and turn < n and work < np.inf:
            node = nodes - 1
            claimed = widths[node] and (maximise or not late[scopes[node, 0]])
            later = position[scopes[node, 0]] if claimed else n
            following[node], first[later] = first[later], node
    start = np.zeros(nodes + 1, np.int64)
    for node in range(nodes):
        start[node + 1] = start[node] + int(min(sizes[node], 1e13))
    return Tree(scopes, widths[:nodes], start, left[:nodes], right[:nodes], maximises[:nodes], work)


@compiled
def _largest_first(members: Ints, count: int, sizes: NDArray[np.float64]) -> None:
    """Shell's sort, since numpy's sorts take seconds to compile."""
    gap = count
    while gap > 1:
        gap = (gap + 1) // 3 if gap > 2 else 1
        for i in range(gap, count):
            node, k = members[i], i
            while k >= gap and sizes[members[k - gap]] < sizes[node]:
                members[k], k = members[k - gap], k - gap
            members[k] = node
