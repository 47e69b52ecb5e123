"""The search for an elimination order. Any order is correct; a good one keeps tables small."""

import heapq
import itertools
import math
import random
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass

Neighbours = list[set[int]]
Score = Callable[[int, Neighbours, Sequence[int]], float]

# Scoring a variable with more neighbours would take quadratic time, and its table is hopeless.
_CROWDED = 64
# Ties alone often lead to the same order, so after this many attempts the scores are blurred.
_PLAIN, _BLUR = 12, 0.3


@dataclass(frozen=True)
class Order:
    variables: tuple[int, ...]
    #: The total size of the junction tree's tables.
    entries: int


def _fill(v: int, neighbours: Neighbours, sizes: Sequence[int]) -> float:
    return sum(len(neighbours[v] - neighbours[u]) - 1 for u in neighbours[v])


def _weighted_fill(v: int, neighbours: Neighbours, sizes: Sequence[int]) -> float:
    pairs = itertools.combinations(neighbours[v], 2)
    return sum(sizes[a] * sizes[b] for a, b in pairs if b not in neighbours[a])


def _table_size(v: int, neighbours: Neighbours, sizes: Sequence[int]) -> float:
    return math.log2(sizes[v]) + sum(math.log2(sizes[u]) for u in neighbours[v])


def greedy_orders(
    sizes: Sequence[int], scopes: Sequence[Sequence[int]], limit: int, late: Container[int] = ()
) -> Iterator[Order | None]:
    """An endless stream of elimination orders, from three heuristics with varying tie-breaks.

    An attempt gives None as soon as its tables pass `limit` entries. The `late` variables come
    after all others.
    """
    rng = random.Random(0)
    for attempt, score in enumerate(itertools.cycle((_weighted_fill, _fill, _table_size))):
        luck = [rng.random() for _ in sizes]
        used = score if attempt < _PLAIN else _blurred(luck)
        yield _greedy(sizes, scopes, used, luck, limit, late)


def _blurred(luck: Sequence[float]) -> Score:
    def score(v: int, neighbours: Neighbours, sizes: Sequence[int]) -> float:
        return _weighted_fill(v, neighbours, sizes) * (1 + _BLUR * luck[v])

    return score


def _greedy(
    sizes: Sequence[int],
    scopes: Sequence[Sequence[int]],
    score: Score,
    luck: Sequence[float],
    limit: int,
    late: Container[int],
) -> Order | None:
    neighbours: Neighbours = [set() for _ in sizes]
    for scope in scopes:
        for a, b in itertools.permutations((v for v in scope if sizes[v] > 1), 2):
            neighbours[a].add(b)
    # Among equals, the variable with the shortest chain of eliminations below it goes first,
    # which keeps the circuit shallow.
    height = [0] * len(sizes)

    def key(v: int) -> tuple[bool, float, int, float, int]:
        crowded = len(neighbours[v]) > _CROWDED
        cost = math.inf if crowded else score(v, neighbours, sizes)
        return v in late, cost, height[v], luck[v], v

    current = {v: key(v) for v in range(len(sizes))}
    heap = sorted(current.values())
    order, entries, separators = [], 0, set[frozenset[int]]()
    while heap:
        popped = heapq.heappop(heap)
        v = popped[-1]
        if current.get(v) != popped:
            continue
        del current[v]
        order.append(v)
        # A clique that lies within an earlier one is no node of the junction tree.
        if frozenset(neighbours[v] | {v}) not in separators:
            entries += sizes[v] * math.prod(sizes[u] for u in neighbours[v])
        separators.add(frozenset(neighbours[v]))
        if entries > limit:
            return None
        for u in neighbours[v]:
            height[u] = max(height[u], height[v] + 1)
        for u in _eliminate(v, neighbours):
            current[u] = key(u)
            heapq.heappush(heap, current[u])
    return Order(tuple(order), entries)


def _eliminate(v: int, neighbours: Neighbours) -> set[int]:
    """Join the neighbours of `v`, remove it, and return the variables whose score may change."""
    touched = set(neighbours[v])
    for u in neighbours[v]:
        neighbours[u].discard(v)
    for a, b in itertools.combinations(neighbours[v], 2):
        if b not in neighbours[a]:
            touched |= neighbours[a] & neighbours[b]
            neighbours[a].add(b)
            neighbours[b].add(a)
    return touched
