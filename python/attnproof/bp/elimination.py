"""Variable elimination in exact arithmetic, for the certificates of joints and explanations."""

import itertools
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.network import Network
from attnproof.bp.ordering import greedy_orders
from attnproof.bp.plan import TooLarge

#: For the products of one elimination. Each counts once for each table that goes into it.
MAX_ENTRIES = 10_000_000
MAX_VARIABLES = 5_000

#: Some variables in ascending order, and whole numbers with an axis for each.
Table = tuple[list[int], NDArray[Any]]


class Elimination:
    """The product of a network's tables and the evidence, with all but `kept` summed out.

    `fixed` has the states that are observed, and `likelihoods` the soft evidence, both under the
    indices of their variables. Raises TooLarge past the limits, before any arithmetic.
    """

    def __init__(
        self,
        network: Network,
        fixed: Mapping[int, int],
        likelihoods: Mapping[int, Sequence[Fraction]],
        kept: Sequence[int],
    ) -> None:
        self._sizes, self._kept = network.sizes, list(kept)
        self._fixed = {v: 0 for v, size in enumerate(network.sizes) if size == 1} | dict(fixed)
        given = [(factor.scope, factor.entries) for factor in network.factors]
        given += [((v,), likelihoods.get(v, [Fraction(1)] * n)) for v, n in enumerate(self._sizes)]
        order = _order(self._sizes, [self._free(scope) for scope, _ in given], frozenset(kept))
        #: The variables in the order in which they are summed out, and then the kept ones.
        self.summed, self.last = order[: len(order) - len(kept)], order[len(order) - len(kept) :]
        # Whole numbers spare a gcd at every step.
        self._scale = 1
        self._tables = [self._table(scope, list(entries)) for scope, entries in given]
        for v in self.summed:
            if v not in self._fixed:
                self._tables, (scope, product) = self._bucket(self._tables, v)
                self._tables.append(_reduced(scope, v, product.sum(scope.index(v), keepdims=True)))

    def mass(self, states: Sequence[int]) -> Fraction:
        """The total weight of the assignments in which the kept variables have these `states`."""
        state = dict(zip(self._kept, states, strict=True))
        if any(self._fixed.get(v, s) != s for v, s in state.items()):
            return Fraction(0)
        entries = (table[tuple(state[v] for v in scope)] for scope, table in self._tables)
        return Fraction(math.prod(entries), self._scale)

    def heaviest(self) -> list[int]:
        """States of the kept variables than which none have more mass."""
        tables, products = self._tables, {}
        for v in self.last:
            if v not in self._fixed:
                tables, (scope, product) = self._bucket(tables, v)
                tables.append(_reduced(scope, v, product.max(scope.index(v), keepdims=True)))
                products[v] = scope, product
        state: dict[int, Any] = dict(self._fixed)
        for v, (scope, product) in reversed(products.items()):
            state[v] = int(product[tuple(state.get(u, slice(None)) for u in scope)].argmax())
        return [state[v] for v in self._kept]

    def _free(self, scope: Sequence[int]) -> list[int]:
        return [v for v in scope if v not in self._fixed]

    def _table(self, scope: Sequence[int], entries: Sequence[Fraction]) -> Table:
        scale = math.lcm(*(entry.denominator for entry in entries))
        self._scale *= scale
        table = np.array([int(entry * scale) for entry in entries], dtype=object)
        axes = [v for v in scope if self._sizes[v] > 1]
        part: list[Any] = [self._fixed.get(v, slice(None)) for v in axes]
        table = table.reshape([self._sizes[v] for v in axes])[(*part, ...)]
        free = self._free(scope)
        return sorted(free), table.transpose([free.index(v) for v in sorted(free)])

    def _bucket(self, tables: Sequence[Table], v: int) -> tuple[list[Table], Table]:
        """The tables that do not mention `v`, and the product of those that do."""
        bucket = sorted((table for table in tables if v in table[0]), key=lambda t: t[1].size)
        scope = sorted({u for members, _ in bucket for u in members})
        product: NDArray[Any] = np.ones((), dtype=object)
        for members, table in bucket:
            product = product * table.reshape(
                [self._sizes[u] if u in members else 1 for u in scope]
            )
        return [table for table in tables if v not in table[0]], (scope, product)


def _reduced(scope: list[int], v: int, table: NDArray[Any]) -> Table:
    return [u for u in scope if u != v], table.squeeze(scope.index(v))


def _order(sizes: Sequence[int], scopes: list[list[int]], late: frozenset[int]) -> list[int]:
    if len(sizes) > MAX_VARIABLES:
        raise TooLarge(
            f"this network has {len(sizes):,} variables, and this certificate takes at most "
            f"{MAX_VARIABLES:,}"
        )
    attempts = itertools.islice(greedy_orders(sizes, scopes, MAX_ENTRIES, late), 3)
    best = min(filter(None, attempts), key=lambda order: order.entries, default=None)
    if best is None or _entries(sizes, scopes, best.variables) > MAX_ENTRIES:
        raise TooLarge(
            f"a certificate of this question needs more than {MAX_ENTRIES:,} table entries"
        )
    return list(best.variables)


def _entries(sizes: Sequence[int], scopes: list[list[int]], order: Sequence[int]) -> int:
    left, total = list(map(set, scopes)), 0
    for v in order:
        bucket = [scope for scope in left if v in scope]
        merged = {v}.union(*bucket)
        total += len(bucket) * math.prod(sizes[u] for u in merged)
        left = [scope for scope in left if v not in scope] + [merged - {v}]
    return total
