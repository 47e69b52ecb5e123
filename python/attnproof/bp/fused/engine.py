"""Runs a circuit in plain floats, and again in logarithms where underflow could matter."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.circuit import ZERO, Circuit
from attnproof.bp.fused.kernels import LANES, Floats, evaluate, evaluate_in_logs
from attnproof.bp.fused.schedule import schedule, sensitivity
from attnproof.bp.network import Network
from attnproof.bp.prompt import indicator_weights, softmax_by_variable

# An underflow errs by at most 5e-324, so above this the posteriors err by less than 1e-30.
_SAFE_TOTAL = 1e-290
# Below this many multiply-adds, starting threads costs more than it saves.
_WORK_FOR_A_THREAD = 5_000_000
_MEMORY_FOR_LANES = 2**30


class FusedEngine:
    def __init__(self, network: Network, circuit: Circuit) -> None:
        self._network, self._offsets = network, np.array(network.offsets)
        self._indicators = circuit.indicators
        wanted = np.append(circuit.outputs, np.int32(circuit.total))
        wiring, leaves = (circuit.left, circuit.right), len(circuit.leaf_logs)
        self._program, self._outputs, self._slots = schedule(
            circuit.kind.copy(), *wiring, leaves, wanted
        )
        # Each table is scaled to a largest entry of 1, so that no product overflows.
        logs, self._log_scale, start = circuit.leaf_logs.copy(), 0.0, self._indicators.stop
        for factor in network.factors:
            table = logs[start : (start := start + sum(map(bool, factor.entries)))]
            if len(table) and not factor.conditional:
                self._log_scale += table.max()
                table -= table.max()
        logs[ZERO] = -np.inf
        self._leaf_logs = np.append(logs, 0.0)
        self._leaves = np.exp(self._leaf_logs)
        self._safe_total = _SAFE_TOTAL * sensitivity(
            circuit.kind, *wiring, self._leaves[:-1], wanted
        )

    def run(
        self, cases: NDArray[np.int64], soft: Floats, threads: int | None
    ) -> tuple[Floats, Floats]:
        """The posteriors and the log-mass of each case. No weight of `soft` may be above 1."""
        marginals, totals = np.empty((len(cases), len(soft))), np.empty(len(cases))
        room = _MEMORY_FOR_LANES // (8 * LANES * self._slots)
        lanes = LANES if len(cases) >= 4 and room else 1

        def run_rows(rows: slice) -> None:
            memory = self._memory(lanes)
            parts = cases[rows], marginals[rows], totals[rows]
            evaluate(self._program, memory, self._offsets, self._outputs, soft, *parts)

        worth = min(len(cases) * len(self._program) // _WORK_FOR_A_THREAD, len(cases) // lanes)
        workers = min(threads or os.cpu_count() or 1, worth, max(room, 1)) if worth > 1 else 1
        if workers > 1:
            share = lanes * -(-len(cases) // (lanes * workers))
            with ThreadPoolExecutor(workers) as pool:
                list(pool.map(run_rows, (slice(i, i + share) for i in range(0, len(cases), share))))
        else:
            run_rows(slice(None))

        unsafe = np.flatnonzero(~((totals > self._safe_total) & (totals < np.inf)))
        totals[unsafe] = 1
        log_totals = np.log(totals)
        for row in unsafe:
            marginals[row], log_totals[row] = self._run_in_logs(cases[row : row + 1], soft)
        return marginals, log_totals + self._log_scale

    def _memory(self, lanes: int) -> Floats:
        """Aligned to a cache line, which a row of lanes would otherwise straddle."""
        block = np.empty(self._slots * lanes + 8)
        skip = -block.__array_interface__["data"][0] % 64 // 8
        memory: Floats = block[skip : skip + self._slots * lanes].reshape(-1, lanes)
        memory[: len(self._leaves)] = self._leaves[:, None]
        return memory

    def _run_in_logs(self, case: NDArray[np.int64], soft: Floats) -> tuple[Floats, float]:
        memory = np.empty(self._slots)
        memory[: len(self._leaf_logs)] = self._leaf_logs
        with np.errstate(divide="ignore"):
            memory[self._indicators] = np.log(indicator_weights(self._network, case, soft)[0])
        evaluate_in_logs(self._program, memory)
        logs = memory[self._outputs]
        return softmax_by_variable(self._network, logs[None, :-1])[0], logs[-1]
