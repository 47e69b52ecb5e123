"""Runs a circuit in plain floats, and again in logarithms where underflow could matter."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.circuit import ZERO, Circuit
from attnproof.bp.fused import direct
from attnproof.bp.fused.direct import Floats
from attnproof.bp.network import Network
from attnproof.bp.prompt import indicator_weights, softmax_by_variable

if TYPE_CHECKING:
    from attnproof.bp.fused.program import Program

# An underflow errs by at most 5e-324, so above this the posteriors err by less than 1e-30.
_SAFE_TOTAL = 1e-290
#: So many single cases run in numpy before compiled code is loaded: a command's one case, and the
#: one that a Markov network needs for its partition function.
DIRECT_CASES = 2


class FusedEngine:
    def __init__(self, network: Network, circuit: Circuit) -> None:
        self._network, self._circuit, self._cases_run = network, circuit, 0
        # Each table is scaled to a largest entry of 1, so that no product overflows.
        logs, self._log_scale, start = circuit.leaf_logs.copy(), 0.0, circuit.indicators.stop
        for factor in network.factors:
            table = logs[start : (start := start + sum(map(bool, factor.entries)))]
            if len(table) and not factor.conditional:
                self._log_scale += table.max()
                table -= table.max()
        logs[ZERO] = -np.inf
        self._leaf_logs, self._leaves = logs, np.exp(logs)
        self._safe_total = _SAFE_TOTAL * direct.sensitivity(circuit, self._leaves)

    @cached_property
    def _program(self) -> "Program":
        from attnproof.bp.fused.program import Program

        return Program(self._circuit, self._network.offsets, self._leaves)

    def run(
        self, cases: NDArray[np.int64], soft: Floats, threads: int | None
    ) -> tuple[Floats, Floats]:
        """The posteriors and the log-mass of each case. No weight of `soft` may be above 1."""
        self._cases_run += len(cases)
        if len(cases) == 1 and self._cases_run <= DIRECT_CASES:
            marginals, totals = self._run_directly(cases, soft)
        else:
            marginals, totals = self._program.run(cases, soft, threads)
        unsafe = np.flatnonzero(~((totals > self._safe_total) & (totals < np.inf)))
        totals[unsafe] = 1
        log_totals = np.log(totals)
        for row in unsafe:
            marginals[row], log_totals[row] = self._run_in_logs(cases[row : row + 1], soft)
        return marginals, log_totals + self._log_scale

    def _run_directly(self, case: NDArray[np.int64], soft: Floats) -> tuple[Floats, Floats]:
        circuit, leaves = self._circuit, self._leaves.copy()
        leaves[circuit.indicators] = indicator_weights(self._network, case, soft)[0]
        values = direct.gate_values(circuit, leaves)
        marginals = direct.normalised(values[circuit.outputs], self._network.offsets)
        return marginals[None], values[[circuit.total]]

    def _run_in_logs(self, case: NDArray[np.int64], soft: Floats) -> tuple[Floats, float]:
        leaf_logs = self._leaf_logs.copy()
        with np.errstate(divide="ignore"):
            weights = indicator_weights(self._network, case, soft)[0]
            leaf_logs[self._circuit.indicators] = np.log(weights)
        logs = self._program.run_in_logs(leaf_logs)
        return softmax_by_variable(self._network, logs[None, :-1])[0], logs[-1]
