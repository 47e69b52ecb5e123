"""How often each table entry is used in some cases, on average over what the cases leave open."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.circuit import Ids, Kind, build_circuit, up_to_the_total
from attnproof.bp.contraction import reading
from attnproof.bp.contraction.engine import Contractions
from attnproof.bp.contraction.tables import Floats, Ints
from attnproof.bp.engines import MAX_ENTRIES, small_plan
from attnproof.bp.network import Factor, Network
from attnproof.jit import compiled

_LANES = 32
# No gate is above 1, so beside a total of this size, what underflows cannot matter.
_SAFE_TOTAL = 1e-250
_SUM = int(Kind.SUM)


@compiled
def _gate_counts(
    kind: NDArray[np.int8],
    left: Ids,
    right: Ids,
    leaves: Floats,
    offsets: Ints,
    cases: Ints,
    weights: Floats,
) -> tuple[Floats, Floats]:
    """The mass of each case, and the sum of the slopes of their logs in each leaf. The last gate is
    the total. A case whose mass is too small adds nothing."""
    value, slope = np.zeros((len(kind), _LANES)), np.zeros((len(kind), _LANES))
    totals, sums = np.empty(len(cases)), np.zeros(len(leaves))
    for leaf in range(len(leaves)):
        for lane in range(_LANES):
            value[leaf, lane] = leaves[leaf]
    for first in range(0, len(cases), _LANES):
        count = min(_LANES, len(cases) - first)
        for v in range(len(offsets) - 1):
            for state in range(offsets[v], offsets[v + 1]):
                for lane in range(count):
                    seen = cases[first + lane, v]
                    value[1 + state, lane] = (seen < 0) | (seen == state - offsets[v])
        for gate in range(len(leaves), len(kind)):
            a, b, result, own = value[left[gate]], value[right[gate]], value[gate], slope[gate]
            for lane in range(_LANES):
                result[lane] = a[lane] + b[lane] if kind[gate] == _SUM else a[lane] * b[lane]
                own[lane] = 0
        for lane in range(count):
            totals[first + lane] = value[-1, lane]
            if value[-1, lane] > _SAFE_TOTAL:
                slope[-1, lane] = weights[first + lane] / value[-1, lane]
        for gate in range(len(kind) - 1, len(leaves) - 1, -1):
            for operand, other in ((left[gate], right[gate]), (right[gate], left[gate])):
                into, own, factor = slope[operand], slope[gate], value[other]
                for lane in range(_LANES):
                    into[lane] += own[lane] if kind[gate] == _SUM else own[lane] * factor[lane]
    for leaf in range(len(leaves)):
        for lane in range(_LANES):
            sums[leaf] += slope[leaf, lane]
    return totals, sums


class Expectation:
    """For the structure of a Bayesian `network`, whatever numbers its tables are given."""

    def __init__(self, network: Network, cases: Ints, max_entries: int | None) -> None:
        self._network, self._limit = network, max_entries or MAX_ENTRIES
        #: Each distinct case, the first row that has it, and how many do.
        self.cases, self.rows, repeats = np.unique(
            cases, axis=0, return_index=True, return_counts=True
        )
        self.repeats, self._gates = repeats.astype(float), None
        if plan := small_plan(network, self._limit):
            dense = (
                Factor(f.scope, (Fraction(1),) * len(f.entries), False) for f in network.factors
            )
            self._gates = up_to_the_total(
                build_circuit(replace(network, factors=tuple(dense)), plan)
            )

    @cached_property
    def _contractions(self) -> Contractions:
        engine = Contractions(self._network, self._limit, keep_zeros=True)
        engine.entry_logs = None
        return engine

    def of(self, entries: Floats) -> tuple[Floats, Floats]:
        """The counts, and the log-probability of each distinct case, with these `entries` of all
        tables. An impossible case gets -inf, and is not counted."""
        offsets = np.array(self._network.offsets)
        counts, logs = np.zeros(len(entries)), np.full(len(self.cases), -np.inf)
        if self._gates:
            leaves = np.concatenate([np.zeros(1 + offsets[-1]), entries])
            totals, slopes = _gate_counts(*self._gates, leaves, offsets, self.cases, self.repeats)
            counts = entries * slopes[-len(entries) :]
            np.log(totals, out=logs, where=totals > _SAFE_TOTAL)
        if len(rest := np.flatnonzero(logs == -np.inf)):
            counts += self._by_contraction(entries, rest, logs)
        return counts, logs

    def _by_contraction(self, entries: Floats, rows: Ints, logs: Floats) -> Floats:
        engine, soft = self._contractions, np.ones(self._network.offsets[-1])
        engine.entries, counts = entries, np.zeros(len(entries) + len(soft))
        for row in rows:
            active = engine.active(case := engine.case(self.cases[row], soft), None)
            if done := engine.both_ways(case, active, engine.plan(case, active)):
                run, down = done
                weight, logs[row] = self.repeats[row], run.root[0]
                reading.add_counts(
                    engine.tables, run.places, run.up, down, run.logs, weight, counts
                )
        return counts[: len(entries)]
