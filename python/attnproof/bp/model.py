"""A compiled network, and the questions that it answers."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from math import prod
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from attnproof.bp import diagnosis, intervention
from attnproof.bp.answers import (
    Answer,
    BatchAnswer,
    Diagnosis,
    Explanation,
    JointAnswer,
    by_name,
    of_variables,
)
from attnproof.bp.circuit import Circuit
from attnproof.bp.engines import DEFAULT_ENGINE, Cases, Engines
from attnproof.bp.evidence import (
    Evidence,
    checked_cases,
    split_evidence,
    weights_underflow,
    with_likelihoods,
)
from attnproof.bp.network import UNOBSERVED, ImpossibleEvidence, Network
from attnproof.bp.plan import Plan, TooLarge
from attnproof.bp.prompt import build_prompt, indicator_weights
from attnproof.errors import InputError

if TYPE_CHECKING:
    from attnproof.bp.transformer import GateTransformer

#: The most numbers that `joint` or `sample` returns.
MAX_RESULT = 200_000_000

Floats = NDArray[np.float64]
Found = TypeVar("Found")
#: {variable: state}, for the variables that are set from outside.
Do = Mapping[str, object] | None
Targets = Sequence[str] | None


def _check_count(value: object, name: str) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value) >= 1:
        raise InputError(f"{name} must be a number of at least 1, not {value!r}")


def _proved(bound: float) -> float | None:
    return float(bound) if bound < np.inf else None


def _possible(found: Found | None, evidence: Evidence | None) -> Found:
    if found is None:
        seen = [f"{name}={state}" for name, state in (evidence or {}).items()]
        listed = ", ".join(seen[:10]) + (", ..." if len(seen) > 10 else "")
        raise ImpossibleEvidence(
            f"impossible evidence: the network gives ({listed}) probability zero, "
            "so there is no posterior. Drop or change an observation."
        )
    return found


class Model:
    """A `network` that is ready to answer questions. `bp.compile` and `bp.load` make one, from
    its `engines`.

    In each question, `evidence` is {variable: state}. For soft evidence, a variable has
    {state: likelihood} with all its states. `do` is {variable: state} too, and sets those variables
    from outside before the evidence is seen. `targets` lists the variables that are asked for, and
    spares a large network the tables that do not bear on them.

    Each raises ImpossibleEvidence if the evidence has probability zero, TooLarge past the limit on
    table entries, and InputError for an unknown name.
    """

    def __init__(self, engines: Engines) -> None:
        self.network, self.engines = engines.network, engines
        self._cut = lru_cache(maxsize=8)(self._compile_cut)

    def __reduce__(self) -> tuple[type["Model"], tuple[Engines]]:
        return Model, (self.engines,)

    def __repr__(self) -> str:
        variables = f"<Model of {len(self.network.sizes)} variables"
        if not self.engines.by_gates:
            return f"{variables}: {int(self.engines.contractions.work):,} table entries>"
        return f"{variables}: {len(self.circuit)} tokens, {self.circuit.depth} layers>"

    @property
    def plan(self) -> Plan:
        """The order in which the prompt multiplies tables and sums variables out. Raises TooLarge
        if the network is too large for a prompt."""
        return self.engines.plan

    @property
    def circuit(self) -> Circuit:
        """That plan as gates, one for each token of the prompt. It is built when first needed."""
        return self.engines.circuit

    @property
    def transformer(self) -> "GateTransformer":
        """The `torch.nn.Module`. Its weights do not depend on the network."""
        return self.engines.transformer

    @cached_property
    def log_partition(self) -> float:
        """The log of the total weight of all assignments, which is 0 for a Bayesian network."""
        if self.network.is_bayesian:
            return 0.0
        nothing = np.full((1, len(self.network.sizes)), UNOBSERVED)
        return float(self.engines.run(nothing, np.ones(self.network.offsets[-1]))[1][0])

    def prompt(self, evidence: Evidence | None = None) -> Floats:
        """The transformer's input for this `evidence`, of shape (tokens, 14)."""
        case, soft, _ = split_evidence(self.network, evidence)
        if weights_underflow(self.network, evidence):
            raise InputError("a prompt cannot hold a likelihood, or a ratio of two, below 2.2e-308")
        tokens: Floats = build_prompt(self.circuit, indicator_weights(self.network, case, soft))[0]
        return tokens

    def intervened(self, do: Do, evidence: Evidence | None = None) -> "Model":
        """The model in which each variable of `do` has no parents, and is certain of its state.

        Raises InputError for a Markov network, for `evidence` that sees such a variable in another
        state, and if the intervention reaches a row that the network's file left empty.
        """
        if do is None or do == {}:
            return self
        settings = intervention.settings_of(self.network, do)
        intervention.check_against(self.network, settings, evidence)
        return self._cut(tuple(settings.items()))

    def _compile_cut(self, settings: tuple[tuple[int, int], ...]) -> "Model":
        cut = compile(
            intervention.intervened(self.network, dict(settings)), self.engines.max_entries
        )
        if row := cut.reachable_unknown_row():
            raise InputError(
                f"this intervention reaches {row}, for which the network has no probabilities"
            )
        return cut

    def reachable_unknown_row(self) -> str:
        """In words, the first of `network.unknown_rows` whose parents' states can occur, if any."""
        network = self.network
        for v, states in network.unknown_rows:
            if self.infer_batch([network.encode(dict(states))])[1][0] > -np.inf:
                return f"the row ({', '.join(state for _, state in states)}) of {network.names[v]}"
        return ""

    def infer(
        self,
        evidence: Evidence | None = None,
        engine: str = DEFAULT_ENGINE,
        *,
        do: Do = None,
        targets: Targets = None,
    ) -> Answer:
        """The posterior of every variable, or of the `targets`, and the log-probability of the
        `evidence`.

        `do` sets variables first. `engine` is "fused", "routed" or "dense". Raises InputError if
        the network is too large for it.
        """
        engines, case, soft, log_scale = self._posed(evidence, do)
        marginals, (log_mass,), (bound,) = engines.run(case, soft, engine, 1, self._asked(targets))
        row = _possible(marginals[0].tolist() if log_mass > -np.inf else None, evidence)
        network, log_evidence = self.network, float(log_mass) - self.log_partition + log_scale
        named = by_name(network, row) if targets is None else of_variables(network, targets, row)
        return Answer(engine, log_evidence, named, row, _proved(bound))

    def posteriors(
        self,
        evidence: Evidence | None = None,
        engine: str = DEFAULT_ENGINE,
        *,
        do: Do = None,
        targets: Targets = None,
    ) -> dict[str, dict[str, float]]:
        """{variable: {state: probability}}, as `infer` finds it for this `evidence`, `engine`, `do`
        and `targets`. An observed state has probability 1."""
        return self.infer(evidence, engine, do=do, targets=targets).marginals

    def infer_joint(
        self, variables: Sequence[str], evidence: Evidence | None = None, *, do: Do = None
    ) -> JointAnswer:
        """The `joint` posterior of these `variables`, given `evidence` after `do`, with the bound
        on its error."""
        from attnproof.bp.contraction import questions

        indices = self._indices(variables)
        if not indices or len(indices) > 60:
            raise InputError(f"a joint posterior takes 1 to 60 variables, not {len(indices)}")
        _check_result(prod(self.network.sizes[v] for v in indices), "this joint posterior")
        engines, (case,), soft, _ = self._posed(evidence, do)
        found = questions.joint(tables := engines.contractions, tables.case(case, soft), indices)
        probabilities, bound = _possible(found, evidence)
        return JointAnswer(probabilities, _proved(bound))

    def joint(
        self, variables: Sequence[str], evidence: Evidence | None = None, *, do: Do = None
    ) -> Floats:
        """The posterior of these `variables` together, given `evidence` after `do`: an axis for
        each, with its states in the network's order."""
        return self.infer_joint(variables, evidence, do=do).probabilities

    def explain(
        self, evidence: Evidence | None = None, over: Sequence[str] | None = None, *, do: Do = None
    ) -> Explanation:
        """The likeliest states of the variables `over` together, with all others summed out.

        By default those are all that are neither hidden nor observed in the `evidence`. `do` sets
        variables first. Of several assignments that tie, it gives one, and the same one each time.
        """
        (engines, (case,), soft, log_scale), network = self._posed(evidence, do), self.network
        unseen = [v for v, state in enumerate(case.tolist()) if state == UNOBSERVED]
        declared = [v for v in unseen if network.names[v] not in network.hidden]
        chosen = declared if over is None else self._indices(over)
        if chosen == unseen and engines.explainer:
            found = engines.explainer.best(case, soft)
        else:
            from attnproof.bp.contraction import questions

            tables = engines.contractions
            found = questions.explanation(tables, tables.case(case, soft), chosen)
        states, log_mass = _possible(found, evidence)
        named = {network.names[v]: network.variables[network.names[v]][states[v]] for v in chosen}
        return Explanation(named, log_mass + log_scale - self.log_partition)

    def sample(
        self,
        count: int,
        evidence: Evidence | None = None,
        seed: int | None = None,
        *,
        do: Do = None,
    ) -> NDArray[np.int64]:
        """`count` independent draws from the exact posterior, as `posteriors_batch` takes cases.

        That is given `evidence`, after `do`. The same `seed` gives the same draws.
        """
        from attnproof.bp.contraction import questions

        for name, number in (("count", count), ("seed", seed or 0)):
            if isinstance(number, bool) or not isinstance(number, Integral) or int(number) < 0:
                raise InputError(f"{name} must be a whole number of at least 0, not {number!r}")
        _check_result(count * len(self.network.sizes), "this sample")
        engines, (case,), soft, _ = self._posed(evidence, do)
        tables, rng = engines.contractions, np.random.default_rng(seed)
        return _possible(questions.samples(tables, tables.case(case, soft), count, rng), evidence)

    def diagnose(
        self,
        faults: diagnosis.Faults,
        evidence: Evidence | None = None,
        tests: Sequence[str] | None = None,
    ) -> Diagnosis:
        """Ranks the `faults` given the `evidence`, and the `tests` by what each would tell of them.

        `faults` is {variable: state}, or a list of such pairs or of propositions' names. `tests`
        are the variables that could be observed, by default all but the faults' own.
        """
        self._indices(tests or ())
        return diagnosis.diagnose(
            self.network, lambda seen: self.infer(seen).row, faults, evidence or {}, tests
        )

    def predict_proba(
        self, frame: Any, threads: int | None = None, *, targets: Targets = None
    ) -> Any:
        """The posteriors of each row of a pandas `frame`, which has a column for each variable that
        is ever observed.

        The result has the same index, and a column `VAR=STATE` for each state of the `targets`, by
        default of all variables. Its `attrs["error_bound"]` is the largest of its rows' bounds.
        `threads` is as for `posteriors_batch`.
        """
        from attnproof.bp import frames

        cases = frames.cases_of(self.network, frame)
        shown = self.network.declared if targets is None else targets
        marginals, logs = answer = self.infer_batch(cases, threads=threads, targets=shown)
        if len(impossible := np.flatnonzero(logs == -np.inf)):
            raise ImpossibleEvidence(
                f"impossible evidence: row {frame.index[impossible[0]]!r} has probability zero"
            )
        found = frames.frame_of(self.network, shown, marginals, frame.index)
        found.attrs["error_bound"] = _proved(answer.error_bound.max(initial=0))
        return found

    def posteriors_batch(
        self,
        cases: ArrayLike,
        engine: str = DEFAULT_ENGINE,
        threads: int | None = None,
        *,
        targets: Targets = None,
    ) -> Floats:
        """The posteriors of many cases, of shape (rows, all states).

        `cases` is (rows, variables) of state indices, with the variables in the order of
        `network.names`. An entry that is -1 or masked is unobserved. The states of variable v start
        at column `network.offsets[v]` of the result. With `targets`, it has only their states, in
        that order. `engine` is as for `infer`, and "fused" uses all cores unless `threads` gives a
        number.

        Raises ImpossibleEvidence for a row of probability zero, and InputError for anything but
        indices of states.
        """
        marginals, log_evidence = self.infer_batch(cases, engine, threads, targets=targets)
        if len(impossible := np.flatnonzero(log_evidence == -np.inf)):
            raise ImpossibleEvidence(
                f"impossible evidence: row {impossible[0]} has probability zero. "
                "`infer_batch` marks such rows and answers the rest."
            )
        return marginals

    def infer_batch(
        self,
        cases: ArrayLike,
        engine: str = DEFAULT_ENGINE,
        threads: int | None = None,
        *,
        targets: Targets = None,
    ) -> BatchAnswer:
        """The posteriors (rows, states) and the log-evidence (rows,) of many cases, as a pair that
        also has their `error_bound`.

        `cases` (rows, variables), `engine`, `threads` and `targets` are as for `posteriors_batch`.
        An impossible row raises nothing here: it gets zeros and -inf. Raises InputError for
        anything but indices of states.
        """
        if threads is not None:
            _check_count(threads, "threads")
        rows, soft = checked_cases(self.network, cases), np.ones(self.network.offsets[-1])
        marginals, log_masses, bounds = self.engines.run(
            rows, soft, engine, threads and int(threads), self._asked(targets)
        )
        bounds[log_masses == -np.inf] = np.inf
        log_partition = self.log_partition if self.log_partition > -np.inf else 0
        return BatchAnswer(marginals, log_masses - log_partition, bounds)

    def _posed(self, evidence: Evidence | None, do: Do) -> tuple[Engines, Cases, Floats, float]:
        """The engines that answer, and the evidence as `split_evidence` gives it for them."""
        engines = self.intervened(do, evidence).engines
        case, soft, log_scale = split_evidence(self.network, evidence)
        if evidence and weights_underflow(self.network, evidence):
            exact = Engines(with_likelihoods(engines.network, evidence), engines.max_entries)
            return exact, case, np.ones_like(soft), 0.0
        return engines, case, soft, log_scale

    def _asked(self, targets: Targets) -> list[int] | None:
        return None if targets is None else self._indices(targets)

    def _indices(self, names: Sequence[str]) -> list[int]:
        if isinstance(names, str) or not hasattr(names, "__len__"):
            raise InputError(f"give the variables as a list of names, not {names!r}")
        if len(set(indices := [self.network.index(name) for name in names])) < len(indices):
            raise InputError(f"a variable is named twice in {', '.join(names)}")
        return indices


def _check_result(size: int, what: str) -> None:
    if size > MAX_RESULT:
        raise TooLarge(f"{what} would have {size:,} numbers, and the limit is {MAX_RESULT:,}")


def compile(network: Network, max_entries: int | None = None) -> Model:
    """Makes `network` ready for questions.

    Raises TooLarge if exact inference on it needs more than `max_entries` table entries, by default
    500 million. A prompt for the transformer may have 5 million, or else `max_entries`. Raises
    InputError for what is no `Network`.
    """
    if not isinstance(network, Network):
        raise InputError(f"compile takes a Network, not {type(network).__name__}; use bp.read")
    if max_entries is not None:
        _check_count(max_entries, "max_entries")
    return Model(Engines(network, max_entries))
