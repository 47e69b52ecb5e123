"""What a model's questions return."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from attnproof.bp import notebook
from attnproof.bp.network import Network

Number = TypeVar("Number")


def by_name(
    network: Network, row: Sequence[Number], hidden: bool = False
) -> dict[str, dict[str, Number]]:
    """A row of all states as {variable: {state: value}}, with the hidden variables or without."""
    values = iter(row)
    named = {v: dict(zip(states, values, strict=False)) for v, states in network.variables.items()}
    return named if hidden or not network.hidden else {v: named[v] for v in network.declared}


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
    #: The posterior of every state in one row, those of hidden variables included.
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
