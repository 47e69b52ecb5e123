"""A circuit as a schedule of multiply-adds, run in compiled code on all cores."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.circuit import Circuit
from attnproof.bp.fused.kernels import LANES, Floats, evaluate, evaluate_in_logs
from attnproof.bp.fused.schedule import schedule

# Below this many multiply-adds, starting threads costs more than it saves.
_WORK_FOR_A_THREAD = 5_000_000
_MEMORY_FOR_LANES = 2**30


class Program:
    def __init__(self, circuit: Circuit, offsets: tuple[int, ...], leaves: Floats) -> None:
        wanted = np.append(circuit.outputs, np.int32(circuit.total))
        self._steps, self._outputs, self._slots = schedule(
            circuit.kind.copy(), circuit.left, circuit.right, len(leaves), wanted
        )
        # The slot after the leaves holds 1.
        self._offsets, self._constants = np.array(offsets), np.append(leaves, 1.0)

    def run(
        self, cases: NDArray[np.int64], soft: Floats, threads: int | None
    ) -> tuple[Floats, Floats]:
        """The posteriors (cases, states) and the mass (cases,) of each case, in plain floats."""
        marginals, totals = np.empty((len(cases), len(soft))), np.empty(len(cases))
        room = _MEMORY_FOR_LANES // (8 * LANES * self._slots)
        lanes = LANES if len(cases) >= 4 and room else 1

        def run_rows(rows: slice) -> None:
            memory = self._memory(lanes)
            parts = cases[rows], marginals[rows], totals[rows]
            evaluate(self._steps, memory, self._offsets, self._outputs, soft, *parts)

        worth = min(len(cases) * len(self._steps) // _WORK_FOR_A_THREAD, len(cases) // lanes)
        workers = min(threads or os.cpu_count() or 1, worth, max(room, 1)) if worth > 1 else 1
        if workers > 1:
            share = lanes * -(-len(cases) // (lanes * workers))
            with ThreadPoolExecutor(workers) as pool:
                list(pool.map(run_rows, (slice(i, i + share) for i in range(0, len(cases), share))))
        else:
            run_rows(slice(None))
        return marginals, totals

    def run_in_logs(self, leaf_logs: Floats) -> Floats:
        """The logarithms of the outputs and, last, of the total, from those of the leaves."""
        memory = np.zeros(self._slots)
        memory[: len(leaf_logs)] = leaf_logs
        evaluate_in_logs(self._steps, memory)
        logs: Floats = memory[self._outputs]
        return logs

    def _memory(self, lanes: int) -> Floats:
        """Aligned to a cache line, which a row of lanes would otherwise straddle."""
        block = np.empty(self._slots * lanes + 8)
        skip = -block.__array_interface__["data"][0] % 64 // 8
        memory: Floats = block[skip : skip + self._slots * lanes].reshape(-1, lanes)
        memory[: len(self._constants)] = self._constants[:, None]
        return memory
