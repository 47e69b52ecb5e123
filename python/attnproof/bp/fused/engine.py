"""Runs a circuit in plain floats, and again in logarithms where underflow could matter."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from attnproof.bp import rounding
from attnproof.bp.circuit import Circuit
from attnproof.bp.evidence import SOFT_ROUNDINGS
from attnproof.bp.fused import direct
from attnproof.bp.fused.direct import Floats
from attnproof.bp.network import Factor, Network, log_of
from attnproof.bp.prompt import indicator_weights, softmax_by_variable

if TYPE_CHECKING:
    from attnproof.bp.fused.program import Program

# An underflow errs by at most 5e-324, so above this it adds less than 1e-30 to a posterior's error.
_SAFE_TOTAL = 1e-290
#: So many single cases run in numpy before compiled code is loaded: a command's one case, and the
#: one that a Markov network needs for its partition function.
DIRECT_CASES = 2


class FusedEngine:
    def __init__(self, network: Network, circuit: Circuit) -> None:
        self._network, self._circuit, self._cases_run = network, circuit, 0
        self._tables = [_scaled(factor) for factor in network.factors]
        self._log_scale = sum(log_scale for _, log_scale in self._tables)
        states = network.offsets[-1]
        entries = [table.floats[table.non_zero] for table, _ in self._tables]
        self._leaves = np.concatenate([[0.0], np.ones(states), *entries])
        entering = np.repeat(
            [float(SOFT_ROUNDINGS), *(table.roundings for table, _ in self._tables)],
            [1 + states, *map(len, entries)],
        )
        self._roundings = direct.roundings(circuit, entering)
        self._safe_total = _SAFE_TOTAL * direct.sensitivity(circuit, self._leaves, entering)
        self._plain_bound = rounding.plain_error_bound(
            self._roundings, max(network.sizes), rounding.UNDERFLOW / _SAFE_TOTAL
        )

    @cached_property
    def _table_logs(self) -> tuple[Floats, float]:
        """The logarithms of the tables' leaves, and the largest size that they can give a gate's.

        A gate has at most a term for each assignment, and a term at most an entry of each table.
        """
        logs = [table.logs[table.non_zero] for table, _ in self._tables]
        largest = sum(abs(part).max(initial=0) for part in logs) + np.log(self._network.sizes).sum()
        return np.concatenate([[], *logs]), float(largest)

    @cached_property
    def _program(self) -> "Program":
        from attnproof.bp.fused.program import Program

        return Program(self._circuit, self._network.offsets, self._leaves)

    def run(
        self, cases: NDArray[np.int64], soft: Floats, threads: int | None
    ) -> tuple[Floats, Floats, Floats]:
        """The posteriors, the log-mass and the error bound of each case. No weight of `soft` may be
        above 1."""
        self._cases_run += len(cases)
        if len(cases) == 1 and self._cases_run <= DIRECT_CASES:
            marginals, totals = self._run_directly(cases, soft)
        else:
            marginals, totals = self._program.run(cases, soft, threads)
        unsafe = np.flatnonzero(~((totals > self._safe_total) & (totals < np.inf)))
        totals[unsafe] = 1
        log_totals, bounds = np.log(totals), np.full(len(cases), self._plain_bound)
        for row in unsafe:
            marginals[row], log_totals[row], bounds[row] = self._run_in_logs(
                cases[row : row + 1], soft
            )
        return marginals, log_totals + self._log_scale, bounds

    def _run_directly(self, case: NDArray[np.int64], soft: Floats) -> tuple[Floats, Floats]:
        circuit, leaves = self._circuit, self._leaves.copy()
        leaves[circuit.indicators] = indicator_weights(self._network, case, soft)[0]
        values = direct.gate_values(circuit, leaves)
        marginals = direct.normalised(values[circuit.outputs], self._network.offsets)
        return marginals[None], values[[circuit.total]]

    def _run_in_logs(self, case: NDArray[np.int64], soft: Floats) -> tuple[Floats, float, float]:
        network, (table_logs, largest) = self._network, self._table_logs
        weights = indicator_weights(network, case, soft)[0]
        with np.errstate(divide="ignore"):
            weight_logs = np.log(weights)
        logs = self._program.run_in_logs(np.concatenate([[-np.inf], weight_logs, table_logs]))
        # The 1 covers the errors in the logarithms themselves.
        largest += 1 - weight_logs[weights > 0].sum()
        bound = rounding.log_error_bound(self._roundings, max(network.sizes), largest)
        return softmax_by_variable(network, logs[None, :-1])[0], logs[-1], bound


def _scaled(factor: Factor) -> tuple[Factor, float]:
    """The table with no entry above 1, and the log of what it was divided by, which is exact."""
    if factor.conditional or not (top := Fraction(max(factor.entries))):
        return factor, 0.0
    return replace(factor, entries=[entry / top for entry in factor.entries]), log_of(top)
