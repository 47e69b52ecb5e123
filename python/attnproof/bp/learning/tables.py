"""Tables whose every row is learned on its own."""

import itertools
from dataclasses import replace
from fractions import Fraction

import numpy as np

from attnproof.bp.contraction.tables import Floats, Ints
from attnproof.bp.decimal_table import DecimalTable
from attnproof.bp.network import Network

# An entry below this is 0.
_NEGLIGIBLE = 1e-200


class FreeTables:
    """The parameters are the entries of all tables. `prior` is added to the count of each."""

    def __init__(self, network: Network, prior: float) -> None:
        self._network, self._prior = network, prior
        self.start = np.concatenate([factor.floats for factor in network.factors])
        widths = [network.sizes[factor.scope[-1]] for factor in network.factors]
        lengths = [len(factor.entries) for factor in network.factors]
        self._widths = np.repeat(widths, np.floor_divide(lengths, widths))
        self._rows, self._ends = np.cumsum(self._widths) - self._widths, np.cumsum(lengths)[:-1]

    def entries(self, parameters: Floats) -> Floats:
        return parameters

    def loosened(self, parameters: Floats) -> Floats:
        """Near them, but with nothing ruled out."""
        mixed: Floats = 0.99 * parameters + 0.01 / np.repeat(self._widths, self._widths)
        return mixed

    def log_prior(self, parameters: Floats) -> float:
        with np.errstate(divide="ignore"):
            return self._prior * float(np.log(parameters).sum()) if self._prior else 0.0

    def best(self, counts: Floats, parameters: Floats) -> Floats:
        """A row that no case reaches keeps its entries."""
        counts = counts + self._prior
        totals = np.repeat(np.add.reduceat(counts, self._rows), self._widths)
        shares: Floats = np.divide(counts, totals, out=parameters.copy(), where=totals > 0)
        return np.where(shares < _NEGLIGIBLE, 0, shares)

    def network(self, parameters: Floats) -> Network:
        network, factors = self._network, []
        for factor, part in zip(network.factors, np.split(parameters, self._ends), strict=True):
            rows = part.reshape(-1, network.sizes[factor.scope[-1]])
            table = DecimalTable(",".join(map(repr, part.tolist())), rows)
            factors.append(replace(factor, entries=table))
        return replace(network, factors=tuple(factors), unknown_rows=())


def counted(network: Network, cases: Ints, prior: Fraction) -> Network:
    """From complete cases, in exact fractions. A row that no case reaches keeps its entries."""
    factors = []
    for factor in network.factors:
        shape = [network.sizes[v] for v in factor.scope]
        places = np.ravel_multi_index(tuple(cases[:, v] for v in factor.scope), shape)
        rows = np.bincount(places, minlength=len(factor.entries)).reshape(-1, shape[-1]).tolist()
        entries: list[Fraction] = []
        for start, row in zip(itertools.count(0, shape[-1]), rows):
            total = sum(row) + prior * len(row)
            entries += (
                [(n + prior) / total for n in row]
                if total
                else factor.entries[start : start + len(row)]
            )
        factors.append(replace(factor, entries=tuple(entries)))
    return replace(network, factors=tuple(factors), unknown_rows=())
