"""A greedy order of elimination, quick enough to search anew for each case."""

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.contraction.tables import Flags, Floats, Ints, Tables
from attnproof.jit import compiled

#: The graph is held as a square table.
MAX_VARIABLES = 4_096

WEIGHTED_FILL, FILL, TABLE_SIZE = range(3)

# Scoring a variable with more neighbours would take long, and its table is hopeless.
_CROWDED = 40
_LATE = 1e60

Lists = NDArray[np.int16]


@compiled
def _score(v: int, linked: Flags, lists: Lists, degree: Ints, size: Floats, kind: int) -> float:
    if degree[v] > _CROWDED:
        return 1e30 * float(degree[v])
    entries, fill = size[v], 0.0
    for i in range(degree[v]):
        a = lists[v, i]
        entries *= size[a]
        for j in range(i):
            if not linked[a, lists[v, j]]:
                fill += 1.0 if kind == FILL else size[a] * size[lists[v, j]]
    # A variable whose neighbours are linked already costs nothing extra. Ties go to small tables.
    tie = 0.5 - 0.5 / np.log2(2 * entries)
    return float((entries if kind == TABLE_SIZE and fill else fill) + tie)


@compiled
def greedy_order(
    tables: Tables, counts: Ints, active: Flags, late: Flags, kind: int, luck: Floats
) -> Ints:
    """The place of each variable in an order. Those that are `late` come after all others, and
    each score is multiplied by its variable's `luck`."""
    number, variable, n = np.full(len(counts), -1), np.empty(len(counts), np.int64), 0
    for f in range(len(active)):
        for v in tables.scopes[tables.scope_start[f] : tables.scope_start[f + 1]]:
            if active[f] and counts[v] > 1 and number[v] < 0:
                number[v], variable[n], n = n, v, n + 1
    linked, lists = np.zeros((n, n), np.bool_), np.empty((n, n), np.int16)
    degree, size = np.zeros(n, np.int64), np.empty(n)
    for f in range(len(active)):
        scope = tables.scopes[tables.scope_start[f] : tables.scope_start[f + 1] * active[f]]
        for v in scope:
            for u in scope:
                a, b = number[v], number[u]
                if a != b and min(a, b) >= 0 and not linked[a, b]:
                    linked[a, b], lists[a, degree[a]], degree[a] = True, b, degree[a] + 1
    # The variables that are left stand at the front of `left`, each beside its score.
    left, at, scores = np.arange(n), np.arange(n), np.empty(n)
    stale, stales, is_stale = np.arange(n), n, np.ones(n, np.bool_)
    for a in range(n):
        size[a] = counts[variable[a]]
    position = np.full(len(counts), n)
    for turn in range(n):
        for a in stale[:stales]:
            score = _score(a, linked, lists, degree, size, kind) * luck[variable[a]]
            scores[at[a]], is_stale[a] = score * _LATE if late[variable[a]] else score, False
        best, last, least = 0, n - turn - 1, np.inf
        for i in range(last + 1):
            if scores[i] < least:
                best, least = i, scores[i]
        v, stales = left[best], 0
        position[variable[v]] = turn
        left[best], scores[best], at[left[last]] = left[last], scores[last], best
        around = lists[v, : degree[v]]
        for a in around:
            place = 0
            while lists[a, place] != v:
                place += 1
            degree[a] -= 1
            lists[a, place] = lists[a, degree[a]]
            stale[stales], is_stale[a], stales = a, True, stales + 1
        if len(around) > _CROWDED:
            # No tree could be run, so the rest need no care.
            for i in range(last):
                position[variable[left[i]]] = turn + 1 + i
            break
        for a in around:
            for b in around:
                if a != b and not linked[a, b]:
                    linked[a, b], lists[a, degree[a]], degree[a] = True, b, degree[a] + 1
                    for c in lists[a, : degree[a] * (a < b)]:
                        if linked[b, c] and not is_stale[c]:
                            stale[stales], is_stale[c], stales = c, True, stales + 1
    return position
