"""What a model's questions return."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from attnproof.bp import notebook
from attnproof.bp.network import Network

Number = TypeVar("Number")
Floats = NDArray[np.float64]


def by_name(
    network: Network, row: Sequence[Number], hidden: bool = False
) -> dict[str, dict[str, Number]]:
    """A row of all states as {variable: {state: value}}, with the hidden variables or without."""
    named = of_variables(network, network.names, row)
    return named if hidden or not network.hidden else {v: named[v] for v in network.declared}


def of_variables(
    network: Network, names: Sequence[str], row: Sequence[Number]
) -> dict[str, dict[str, Number]]:
    """The same for a row of the states of these variables."""
    values, states = iter(row), network.variables
    return {name: dict(zip(states[name], values, strict=False)) for name in names}


@dataclass(frozen=True)
class Answer:
    """What `Model.infer` found, and which `engine` found it.

    `marginals` is {variable: {state: probability}}. `log_evidence` is the natural logarithm of the
    probability of the evidence. No marginal is further than `error_bound` from the true posterior.
    It is None where no bound is proved, as for the engines that run the transformer.
    """

    engine: str
    log_evidence: float
    marginals: dict[str, dict[str, float]]
    #: The posteriors in one row: the targets', or else every state's, hidden variables included.
    row: list[float] = field(repr=False)
    error_bound: float | None = field(default=None, compare=False)

    def _repr_html_(self) -> str:
        rows = [
            (name if index == 0 else "", state, p)
            for name, states in self.marginals.items()
            for index, (state, p) in enumerate(states.items())
        ]
        caption = f"log P(evidence) = {self.log_evidence:.6g}"
        return notebook.table(caption, ("Variable", "State", "Probability"), rows)


class BatchAnswer(tuple[Floats, Floats]):
    """What `Model.infer_batch` found: the pair of the `posteriors` and the `log_evidence`.

    `error_bound` (rows,) has each case's bound, as for an `Answer`. It is infinite where no bound
    is proved, and for an impossible case.
    """

    error_bound: Floats

    def __new__(cls, posteriors: Floats, log_evidence: Floats, error_bound: Floats) -> Self:
        answer = super().__new__(cls, (posteriors, log_evidence))
        answer.error_bound = error_bound
        return answer

    def __getnewargs__(self) -> tuple[Floats, Floats, Floats]:
        return *self, self.error_bound


@dataclass(frozen=True, eq=False)
class JointAnswer:
    """What `Model.infer_joint` found. `probabilities` has an axis for each variable, and no entry
    is further than `error_bound` from the true posterior. That is None where no bound is proved."""

    probabilities: Floats
    error_bound: float | None


@dataclass(frozen=True)
class Explanation:
    """The likeliest `assignment`, as {variable: state}, and `log_probability`, the natural
    logarithm of its probability together with the evidence."""

    assignment: dict[str, str]
    log_probability: float

    def _repr_html_(self) -> str:
        caption = f"log P(assignment, evidence) = {self.log_probability:.6g}"
        return notebook.table(caption, ("Variable", "State"), list(self.assignment.items()))


@dataclass(frozen=True)
class Fault:
    """How likely a `state` of a `variable` is, given the evidence and before it."""

    variable: str
    state: str
    probability: float
    prior: float

    @property
    def change(self) -> float:
        return self.probability - self.prior


@dataclass(frozen=True)
class Diagnosis:
    """The `faults`, the likeliest first, and what to observe next.

    `tests` has each unobserved variable with the bits that it is expected to tell, the most telling
    first. That is its mutual information with each fault, summed over the faults.
    """

    faults: tuple[Fault, ...]
    tests: dict[str, float]

    def _repr_html_(self) -> str:
        faults = [
            (f.variable, f.state, f.probability, f.prior, f"{f.change:+.4g}") for f in self.faults
        ]
        tests = [(name, f"{bits:.4g}") for name, bits in self.tests.items()]
        titles = ("Variable", "State", "Probability", "Prior", "Change")
        return notebook.table("Faults", titles, faults) + notebook.table(
            "What to observe next", ("Variable", "Bits"), tests
        )
