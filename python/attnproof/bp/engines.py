"""The ways to compute all marginals of a network. Each is built when it is first needed."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.circuit import Circuit, build_circuit
from attnproof.bp.network import Network
from attnproof.bp.plan import MAX_PROMPT_ENTRIES, Plan, TooLarge, search_plan
from attnproof.bp.prompt import build_prompt, indicator_weights, read_logs, softmax_by_variable
from attnproof.errors import InputError, unknown

if TYPE_CHECKING:
    from attnproof.bp.contraction.engine import Contractions
    from attnproof.bp.fused import FusedEngine
    from attnproof.bp.fused.explaining import Explainer
    from attnproof.bp.transformer import GateTransformer

ENGINES = ("dense", "routed", "fused")
DEFAULT_ENGINE = "fused"
#: Real attention takes time quadratic in the tokens, and a token takes 224 bytes.
MAX_TOKENS = {"dense": 10_000, "routed": 15_000_000}
#: The tables of a case then take at most 8 GB.
MAX_ENTRIES = 500_000_000

# Up to these sizes, one gate for each operation is quick to build, and the quickest to run.
_GATE_VARIABLES, _GATE_ENTRIES, _GATE_OPERATIONS = 100, 100_000, 400_000
# Cases go through the transformer together, up to this many tokens in all.
_BATCH_TOKENS = 200_000

Floats = NDArray[np.float64]
Cases = NDArray[np.int64]


def check_engine(engine: str, circuit: Circuit) -> None:
    if engine not in ENGINES:
        raise InputError(unknown("engine", engine, ENGINES))
    if len(circuit) > MAX_TOKENS.get(engine, len(circuit)):
        larger = ENGINES[ENGINES.index(engine) + 1]
        raise InputError(
            f"this network has {len(circuit):,} tokens, and the {engine} engine takes at most "
            f"{MAX_TOKENS[engine]:,}. Use the {larger} engine (--engine {larger})."
        )


def small_plan(network: Network, max_entries: float) -> Plan | None:
    """A plan, if the network is one that is best run as gates."""
    if len(network.sizes) <= _GATE_VARIABLES:
        with suppress(TooLarge):
            plan = search_plan(network, int(min(max_entries, _GATE_ENTRIES)))
            return plan if plan.operations <= _GATE_OPERATIONS else None
    return None


class Engines:
    """Raises TooLarge for a network past `max_entries`. `stored` is a prompt from a file."""

    def __init__(
        self, network: Network, max_entries: int | None, stored: tuple[Plan, Circuit] | None = None
    ) -> None:
        self.network, self.max_entries = network, max_entries
        plan = stored[0] if stored else small_plan(network, max_entries or MAX_ENTRIES)
        few = len(network.sizes) <= _GATE_VARIABLES
        #: Whether `fused` runs the circuit, and not whole tables.
        self.by_gates = few and plan is not None and plan.operations <= _GATE_OPERATIONS
        if plan:
            self.plan = plan
        if stored:
            self.circuit = stored[1]
        elif not self.by_gates:
            self.contractions = self._new_contractions()

    @cached_property
    def plan(self) -> Plan:
        return search_plan(self.network, self.max_entries or MAX_PROMPT_ENTRIES)

    @cached_property
    def circuit(self) -> Circuit:
        return build_circuit(self.network, self.plan)

    @cached_property
    def transformer(self) -> "GateTransformer":
        from attnproof.bp.transformer import GateTransformer

        return GateTransformer()

    @cached_property
    def gates(self) -> "FusedEngine":
        from attnproof.bp.fused import FusedEngine

        return FusedEngine(self.network, self.circuit)

    @cached_property
    def explainer(self) -> "Explainer | None":
        """For a network that runs as gates, the quick way to explain all variables at once."""
        from attnproof.bp.fused.explaining import Explainer

        usable = self.by_gates and self.circuit.total >= len(self.circuit.leaf_logs)
        return Explainer(self.network, self.circuit) if usable else None

    @cached_property
    def contractions(self) -> "Contractions":
        return self._new_contractions()

    def _new_contractions(self) -> "Contractions":
        from attnproof.bp.contraction.engine import Contractions

        return Contractions(self.network, self.max_entries or MAX_ENTRIES)

    def check(self, engine: str) -> None:
        """Raises InputError for an unknown engine, or one for which the network is too large."""
        if engine not in ENGINES:
            raise InputError(unknown("engine", engine, ENGINES))
        if engine in MAX_TOKENS:
            check_engine(engine, self.circuit)

    def run(
        self,
        cases: Cases,
        soft: Floats,
        engine: str = DEFAULT_ENGINE,
        threads: int | None = 1,
        targets: Sequence[int] | None = None,
    ) -> tuple[Floats, Floats, Floats]:
        """The posteriors (cases, states), and the log-mass and the error bound of each case.

        The states are those of the `targets`, by default of all variables. The bound is infinite
        where none is proved.
        """
        self.check(engine)
        if engine != "fused":
            marginals, log_masses, bounds = self._run_prompts(cases, soft, engine)
        elif self.by_gates:
            marginals, log_masses, bounds = self.gates.run(cases, soft, threads)
        else:
            marginals, log_masses, bounds = self._run_contractions(cases, soft, threads, targets)
        if targets is not None:
            starts = self.network.offsets
            marginals = marginals[:, [s for v in targets for s in range(starts[v], starts[v + 1])]]
        return marginals, log_masses, bounds

    def _run_prompts(
        self, cases: Cases, soft: Floats, engine: str
    ) -> tuple[Floats, Floats, Floats]:
        logs = np.empty((len(cases), len(self.circuit.outputs) + 1))
        together = max(1, _BATCH_TOKENS // len(self.circuit))
        for start in range(0, len(cases), together):
            weights = indicator_weights(self.network, cases[start : start + together], soft)
            logs[start : start + together] = self._run_transformer(weights, engine)
        marginals = softmax_by_variable(self.network, logs[:, :-1])
        return marginals, logs[:, -1], np.full(len(cases), np.inf)

    def _run_contractions(
        self, cases: Cases, soft: Floats, threads: int | None, targets: Sequence[int] | None
    ) -> tuple[Floats, Floats, Floats]:
        engine = self.contractions
        marginals, log_masses = np.empty((len(cases), len(soft))), np.empty(len(cases))
        bounds, wanted = np.empty(len(cases)), None if targets is None else engine.flags(targets)

        def answer(row: int) -> None:
            found = engine.marginals(engine.case(cases[row], soft), wanted)
            marginals[row], log_masses[row] = found.row, found.log_mass
            bounds[row] = found.error_bound

        # Together they must not take more memory than one case at the limit.
        room = int(MAX_ENTRIES // engine.work)
        workers = min(threads or os.cpu_count() or 1, len(cases), room)
        if workers > 1:
            with ThreadPoolExecutor(workers) as pool:
                list(pool.map(answer, range(len(cases))))
        else:
            for row in range(len(cases)):
                answer(row)
        return marginals, log_masses, bounds

    def _run_transformer(self, weights: Floats, engine: str) -> Floats:
        """The logs in the output tokens and the total's token."""
        import torch

        circuit, transformer = self.circuit, self.transformer
        prompt = torch.from_numpy(build_prompt(circuit, weights))
        with torch.no_grad():
            tokens = transformer.run(prompt.to(transformer.sharpness.device), circuit, engine)
        return read_logs(tokens[:, [*circuit.outputs.tolist(), circuit.total]].cpu().numpy())
