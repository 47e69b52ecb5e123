"""A compiled network, and the queries that it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from attnproof.bp.circuit import Circuit, build_circuit
from attnproof.bp.evidence import Evidence, checked_cases, split_evidence
from attnproof.bp.network import UNOBSERVED, ImpossibleEvidence, Network
from attnproof.bp.plan import MAX_ENTRIES, Plan, search_plan
from attnproof.bp.prompt import build_prompt, indicator_weights, read_logs, softmax_by_variable
from attnproof.errors import InputError, unknown

if TYPE_CHECKING:
    from attnproof.bp.fused import FusedEngine
    from attnproof.bp.transformer import GateTransformer

ENGINES = ("dense", "routed", "fused")
DEFAULT_ENGINE = "fused"
#: Real attention takes time quadratic in the tokens, and a token takes 224 bytes.
MAX_TOKENS = {"dense": 10_000, "routed": 15_000_000}

# Cases go through the transformer together, up to this many tokens in all.
_BATCH_TOKENS = 200_000

Floats = NDArray[np.float64]
Number = TypeVar("Number")


@dataclass(frozen=True)
class Answer:
    """What `Model.infer` found, and which `engine` found it.

    `marginals` is {variable: {state: probability}}. `log_evidence` is the natural logarithm of the
    probability of the evidence.
    """

    engine: str
    log_evidence: float
    marginals: dict[str, dict[str, float]]
    #: The posterior of every state in one row, those of hidden variables included.
    row: list[float] = field(repr=False)


def check_engine(engine: str, circuit: Circuit) -> None:
    if engine not in ENGINES:
        raise InputError(unknown("engine", engine, ENGINES))
    if len(circuit) > MAX_TOKENS.get(engine, len(circuit)):
        larger = ENGINES[ENGINES.index(engine) + 1]
        raise InputError(
            f"this network has {len(circuit):,} tokens, and the {engine} engine takes at most "
            f"{MAX_TOKENS[engine]:,}. Use the {larger} engine (--engine {larger})."
        )


def _check_count(value: object, name: str) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value) >= 1:
        raise InputError(f"{name} must be a number of at least 1, not {value!r}")


def by_name(
    network: Network, row: Sequence[Number], hidden: bool = False
) -> dict[str, dict[str, Number]]:
    """A row of all states as {variable: {state: value}}, with the hidden variables or without."""
    values = iter(row)
    named = {v: dict(zip(states, values, strict=False)) for v, states in network.variables.items()}
    return named if hidden or not network.hidden else {v: named[v] for v in network.declared}


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A network that is ready to answer queries. `bp.compile` and `bp.load` make one.

    It holds the `network`, the `plan` (the order in which tables are multiplied and variables
    summed out), and the `circuit` (that plan as gates, one for each token of the prompt).
    """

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

    @cached_property
    def _fused(self) -> "FusedEngine":
        from attnproof.bp.fused import FusedEngine

        return FusedEngine(self.network, self.circuit)

    @cached_property
    def log_partition(self) -> float:
        """The log of the total weight of all assignments, which is 0 for a Bayesian network."""
        if self.network.is_bayesian:
            return 0.0
        nothing = np.full((1, len(self.network.sizes)), UNOBSERVED)
        return float(self._fused.run(nothing, np.ones(self.network.offsets[-1]), 1)[1][0])

    def prompt(self, evidence: Evidence | None = None) -> Floats:
        """The transformer's input for this `evidence`, of shape (tokens, 14).

        `evidence` is as for `infer`. Raises InputError for an unknown variable or state.
        """
        case, soft, _ = split_evidence(self.network, evidence)
        tokens: Floats = build_prompt(self.circuit, indicator_weights(self.network, case, soft))[0]
        return tokens

    def infer(self, evidence: Evidence | None = None, engine: str = DEFAULT_ENGINE) -> Answer:
        """The posterior of every variable, and the log-probability of the evidence.

        `evidence` is {variable: state}. For soft evidence, a variable has {state: likelihood} with
        all its states. `engine` is "fused", "routed" or "dense".

        Raises ImpossibleEvidence if the evidence has probability zero. Raises InputError for an
        unknown name, and for a network that is too large for the engine.
        """
        case, soft, log_scale = split_evidence(self.network, evidence)
        marginals, (log_evidence,) = self._run(case, soft, engine, 1)
        if log_evidence == -np.inf:
            seen = [f"{name}={state}" for name, state in (evidence or {}).items()]
            listed = ", ".join(seen[:10]) + (", ..." if len(seen) > 10 else "")
            raise ImpossibleEvidence(
                f"impossible evidence: the network gives ({listed}) probability zero, "
                "so there is no posterior. Drop or change an observation."
            )
        row = marginals[0].tolist()
        return Answer(engine, float(log_evidence) + log_scale, by_name(self.network, row), row)

    def posteriors(
        self, evidence: Evidence | None = None, engine: str = DEFAULT_ENGINE
    ) -> dict[str, dict[str, float]]:
        """{variable: {state: probability}}. An observed state has probability 1.

        `evidence`, `engine` and the errors are as for `infer`.
        """
        return self.infer(evidence, engine).marginals

    def posteriors_batch(
        self, cases: ArrayLike, engine: str = DEFAULT_ENGINE, threads: int | None = None
    ) -> Floats:
        """The posteriors of many cases, of shape (rows, all states).

        `cases` is (rows, variables) of state indices, with the variables in the order of
        `network.names`. An entry that is -1 or masked is unobserved. The states of variable v start
        at column `network.offsets[v]` of the result. `engine` is as for `infer`, and "fused" uses
        all cores unless `threads` gives a number.

        Raises ImpossibleEvidence for a row of probability zero, and InputError for anything but
        indices of states.
        """
        marginals, log_evidence = self.infer_batch(cases, engine, threads)
        if len(impossible := np.flatnonzero(log_evidence == -np.inf)):
            raise ImpossibleEvidence(
                f"impossible evidence: row {impossible[0]} has probability zero. "
                "`infer_batch` marks such rows and answers the rest."
            )
        return marginals

    def infer_batch(
        self, cases: ArrayLike, engine: str = DEFAULT_ENGINE, threads: int | None = None
    ) -> tuple[Floats, Floats]:
        """The posteriors (rows, all states) and the log-evidence (rows,) of many cases.

        `cases` (rows, variables), `engine` and `threads` are as for `posteriors_batch`. An
        impossible row raises nothing here: it gets zeros and -inf. Raises InputError for anything
        but indices of states.
        """
        if threads is not None:
            _check_count(threads, "threads")
        soft = np.ones(self.network.offsets[-1])
        return self._run(checked_cases(self.network, cases), soft, engine, threads and int(threads))

    def _run(
        self, rows: NDArray[np.int64], soft: Floats, engine: str, threads: int | None
    ) -> tuple[Floats, Floats]:
        check_engine(engine, self.circuit)
        if engine == "fused":
            marginals, log_mass = self._fused.run(rows, soft, threads)
        else:
            logs = np.empty((len(rows), len(self.circuit.outputs) + 1))
            together = max(1, _BATCH_TOKENS // len(self.circuit))
            for start in range(0, len(rows), together):
                weights = indicator_weights(self.network, rows[start : start + together], soft)
                logs[start : start + together] = self._run_transformer(weights, engine)
            marginals, log_mass = softmax_by_variable(self.network, logs[:, :-1]), logs[:, -1]
        return marginals, log_mass - (self.log_partition if self.log_partition > -np.inf else 0)

    def _run_transformer(self, weights: Floats, engine: str) -> Floats:
        """The logs in the output tokens and the total's token."""
        import torch

        circuit, transformer = self.circuit, self.transformer
        prompt = torch.from_numpy(build_prompt(circuit, weights))
        with torch.no_grad():
            tokens = transformer.run(prompt.to(transformer.sharpness.device), circuit, engine)
        return read_logs(tokens[:, [*circuit.outputs.tolist(), circuit.total]].cpu().numpy())


def compile(network: Network, max_entries: int = MAX_ENTRIES) -> Model:
    """Compiles `network` to a prompt for the transformer.

    Raises TooLarge if its junction tree has more than `max_entries` table entries, and InputError
    for what is no `Network`.
    """
    if not isinstance(network, Network):
        raise InputError(f"compile takes a Network, not {type(network).__name__}; use bp.read")
    _check_count(max_entries, "max_entries")
    plan = search_plan(network, max_entries)
    return Model(network, plan, build_circuit(network, plan))
