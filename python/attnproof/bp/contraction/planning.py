"""Searching for a cheap tree, for as long as the search is cheap beside running it."""

import itertools
from collections.abc import Iterator

import numpy as np

from attnproof.bp.contraction import ordering
from attnproof.bp.contraction.tables import Flags, Ints, Tables
from attnproof.bp.contraction.tree import Tree, build_tree
from attnproof.bp.ordering import greedy_orders

# One attempt takes about as long as so many entries of a tree, for each variable.
_ATTEMPT_COST = 600
_MOST_ATTEMPTS = 120
_KINDS = (ordering.WEIGHTED_FILL, ordering.TABLE_SIZE, ordering.FILL)


def _attempts(tables: Tables, counts: Ints, active: Flags, late: Flags) -> Iterator[Ints]:
    rng = None
    for attempt, kind in enumerate(itertools.cycle(_KINDS)):
        luck = np.ones(len(counts))
        if attempt >= len(_KINDS):
            rng = rng or np.random.default_rng(0)
            luck += rng.random(len(counts)) * rng.choice([0.1, 0.5, 1.5])
        yield ordering.greedy_order(tables, counts, active, late, kind, luck)


def long_order(tables: Tables, limit: float) -> Ints:
    """The place of each variable, where there are too many for the compiled search."""
    scopes = [part.tolist() for part in np.split(tables.scopes, tables.scope_start[1:-1])]
    sizes = np.diff(tables.offsets).tolist()
    orders = itertools.islice(greedy_orders(sizes, scopes, int(limit)), 3)
    found = next(filter(None, orders), None)
    return np.argsort(found.variables if found else range(len(sizes)))


def search(
    tables: Tables, counts: Ints, active: Flags, late: Flags, maximise: bool, known: Ints | None
) -> tuple[Tree, Ints]:
    """The best tree that was found, and its order. A `known` order is tried first. The same
    question always gets the same tree."""
    free, found = int(np.count_nonzero(counts > 1)), []
    if known is not None:
        position = np.argsort(np.lexsort([known, late])) if late.any() else known
        found.append((build_tree(tables, counts, active, position, late, maximise), position))
    attempts = _attempts(tables, counts, active, late)
    for spent in range(1, 1 + _MOST_ATTEMPTS * (free <= ordering.MAX_VARIABLES)):
        if found and found[0][0].work < 3 * spent * _ATTEMPT_COST * free:
            break
        position = next(attempts)
        found.append((build_tree(tables, counts, active, position, late, maximise), position))
        found = [min(found, key=lambda pair: pair[0].work)]
    return found[0]
