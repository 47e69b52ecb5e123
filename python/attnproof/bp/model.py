"""A compiled network, and the queries that it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from attnproof.bp.circuit import Circuit, build_circuit
from attnproof.bp.network import UNOBSERVED, ImpossibleEvidence, Network
from attnproof.bp.plan import MAX_ENTRIES, Plan, search_plan
from attnproof.bp.prompt import allowed_states, build_prompt, read_logs, softmax_by_variable
from attnproof.errors import InputError, unknown

if TYPE_CHECKING:
    from attnproof.bp.transformer import GateTransformer

ENGINES = ("dense", "routed")
DEFAULT_ENGINE = "routed"
#: Real attention takes time quadratic in the tokens.
MAX_DENSE_TOKENS = 10_000

# Cases go through the transformer together, up to this many tokens in all.
_BATCH_TOKENS = 200_000

Floats = NDArray[np.float64]
Number = TypeVar("Number")


@dataclass(frozen=True)
class Answer:
    engine: str
    log_evidence: float
    marginals: dict[str, dict[str, float]]


def check_engine(engine: str, circuit: Circuit) -> None:
    if engine not in ENGINES:
        raise InputError(unknown("engine", engine, ENGINES))
    if engine == "dense" and len(circuit) > MAX_DENSE_TOKENS:
        raise InputError(
            f"this network has {len(circuit):,} tokens, and the dense engine takes at most "
            f"{MAX_DENSE_TOKENS:,}. Use the routed engine (--engine routed)."
        )


def by_name(network: Network, row: Sequence[Number]) -> dict[str, dict[str, Number]]:
    """A row of all states as {variable: {state: value}}."""
    values = iter(row)
    return {
        name: {state: next(values) for state in states}
        for name, states in network.variables.items()
    }


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    network: Network
    plan: Plan
    circuit: Circuit

    def __repr__(self) -> str:
        variables, circuit = len(self.network.sizes), self.circuit
        return f"<Model of {variables} variables: {len(circuit)} tokens, {circuit.depth} layers>"

    @cached_property
    def transformer(self) -> "GateTransformer":
        """The `torch.nn.Module`. Its weights do not depend on the network."""
        from attnproof.bp.transformer import GateTransformer

        return GateTransformer()

    def prompt(self, evidence: Mapping[str, object] | None = None) -> Floats:
        """The transformer's input, of shape (tokens, 14)."""
        allowed = allowed_states(self.network, np.array([self.network.encode(evidence or {})]))
        tokens: Floats = build_prompt(self.circuit, allowed)[0]
        return tokens

    def infer(
        self, evidence: Mapping[str, object] | None = None, engine: str = DEFAULT_ENGINE
    ) -> Answer:
        """All marginals, and the log-probability of the evidence."""
        evidence = evidence or {}
        marginals, log_evidence = self.infer_batch([self.network.encode(evidence)], engine)
        if log_evidence[0] == -np.inf:
            seen = [f"{name}={state}" for name, state in evidence.items()]
            listed = ", ".join(seen[:10]) + (", ..." if len(seen) > 10 else "")
            raise ImpossibleEvidence(
                f"impossible evidence: the network gives ({listed}) probability zero, "
                "so there is no posterior. Drop or change an observation."
            )
        return Answer(engine, float(log_evidence[0]), by_name(self.network, marginals[0].tolist()))

    def posteriors(
        self, evidence: Mapping[str, object] | None = None, engine: str = DEFAULT_ENGINE
    ) -> dict[str, dict[str, float]]:
        """{variable: {state: probability}}. Observed variables are one-hot."""
        return self.infer(evidence, engine).marginals

    def posteriors_batch(self, cases: ArrayLike, engine: str = DEFAULT_ENGINE) -> Floats:
        """State indices (rows, variables), -1 where unobserved -> posteriors (rows, all states)."""
        marginals, log_evidence = self.infer_batch(cases, engine)
        if len(impossible := np.flatnonzero(log_evidence == -np.inf)):
            raise ImpossibleEvidence(
                f"impossible evidence: row {impossible[0]} has probability zero. "
                "`infer_batch` marks such rows and answers the rest."
            )
        return marginals

    def infer_batch(self, cases: ArrayLike, engine: str = DEFAULT_ENGINE) -> tuple[Floats, Floats]:
        """Posteriors and log-evidence of each row. An impossible row gets zeros and -inf."""
        check_engine(engine, self.circuit)
        rows = self._checked_cases(cases)
        logs = np.empty((len(rows), len(self.circuit.outputs) + 1))
        together = max(1, _BATCH_TOKENS // len(self.circuit))
        for start in range(0, len(rows), together):
            batch = slice(start, start + together)
            logs[batch] = self._run_transformer(rows[batch], engine)
        return softmax_by_variable(self.network, logs[:, :-1]), logs[:, -1].copy()

    def _checked_cases(self, cases: ArrayLike) -> NDArray[np.int64]:
        network = self.network
        wanted = f"cases must be integers of shape (rows, {len(network.sizes)})"
        try:
            rows = np.asarray(cases)
        except ValueError:
            raise InputError(f"{wanted}; the rows differ in length") from None
        if rows.ndim != 2 or rows.shape[1] != len(network.sizes) or rows.dtype.kind not in "iu":
            raise InputError(f"{wanted}; got {rows.dtype} of shape {rows.shape}")
        wrong = (rows < UNOBSERVED) | (rows >= np.array(network.sizes))
        if wrong.any():
            row, v = np.argwhere(wrong)[0]
            raise InputError(
                f"row {row}: {network.names[v]} has no state {rows[row, v]}; "
                f"use 0 to {network.sizes[v] - 1}, or -1 for unobserved"
            )
        return rows.astype(np.int64, copy=False)

    def _run_transformer(self, rows: NDArray[np.int64], engine: str) -> Floats:
        """The logs in the output tokens and the total's token."""
        import torch

        circuit, transformer = self.circuit, self.transformer
        prompt = torch.from_numpy(build_prompt(circuit, allowed_states(self.network, rows)))
        if transformer.sharpness.dtype != prompt.dtype:
            raise InputError("the transformer must stay in float64, or its heads misroute")
        with torch.no_grad():
            tokens = transformer.run(prompt.to(transformer.sharpness.device), circuit, engine)
        return read_logs(tokens[:, [*circuit.outputs.tolist(), circuit.total]].cpu().numpy())


def compile(network: Network, max_entries: int = MAX_ENTRIES) -> Model:
    """Compile a network to a prompt for the transformer."""
    if not isinstance(network, Network):
        raise InputError(f"compile takes a Network, not {type(network).__name__}; use bp.read")
    plan = search_plan(network, max_entries)
    return Model(network, plan, build_circuit(network, plan))
