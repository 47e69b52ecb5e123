"""Discrete networks with exact tables."""

import graphlib
import itertools
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from attnproof.bp import notebook
from attnproof.bp.decimal_table import DecimalTable
from attnproof.errors import InputError, unknown

UNOBSERVED = -1

_LARGEST = Fraction(2**960)
_TRUTHS = dict.fromkeys(("true", "1", "1.0"), "true") | dict.fromkeys(
    ("false", "0", "0.0"), "false"
)


def log_of(entry: Fraction) -> float:
    """The logarithm of a positive fraction, also beyond the range of floats."""
    exponent = entry.numerator.bit_length() - entry.denominator.bit_length()
    if abs(exponent) < sys.float_info.max_exp - 8:
        return math.log(entry.numerator / entry.denominator)
    return math.log(entry / Fraction(2) ** exponent) + exponent * math.log(2)


def truth_state(states: Sequence[str], written: str) -> int | None:
    """If the states are true and false, the one that `True`, `TRUE`, `1` or the like names."""
    folded = [state.casefold() for state in states]
    word = _TRUTHS.get(written.strip().casefold())
    return folded.index(word) if word and sorted(folded) == ["false", "true"] else None


class ImpossibleEvidence(InputError):
    """The evidence has probability zero, so there is no posterior."""


def check_evidence(evidence: object) -> None:
    if not isinstance(evidence, Mapping):
        raise InputError(
            f"evidence must be a dict of variable: state, not {type(evidence).__name__}"
        )


@dataclass(frozen=True)
class Factor:
    """A table over the variables whose indices are in `scope`.

    `entries` lists it flat, as exact fractions, and the last variable of the scope changes fastest.
    """

    scope: tuple[int, ...]
    entries: Sequence[Fraction]
    #: True if the table is the distribution of its last variable given the others.
    conditional: bool = True

    @cached_property
    def floats(self) -> NDArray[np.float64]:
        """The entries, rounded. Unless `fits_floats`, some are lost."""
        if isinstance(self.entries, DecimalTable):
            return self.entries.floats
        return np.array([float(min(entry, _LARGEST)) for entry in self.entries])

    @property
    def roundings(self) -> int:
        """How many roundings stand between an entry and its float."""
        return self.entries.roundings if isinstance(self.entries, DecimalTable) else 1

    @cached_property
    def non_zero(self) -> NDArray[np.bool_]:
        if isinstance(self.entries, DecimalTable):
            return self.floats > 0
        return np.array(list(map(bool, self.entries)))

    @property
    def fits_floats(self) -> bool:
        if isinstance(self.entries, DecimalTable):
            return True
        present = self.floats[self.non_zero]
        return bool(np.all((1 / float(_LARGEST) < present) & (present < float(_LARGEST))))

    @property
    def logs(self) -> NDArray[np.float64]:
        """The logarithm of each entry, also beyond the range of floats."""
        return np.array([log_of(entry) if entry else -math.inf for entry in self.entries])


@dataclass(frozen=True)
class Network:
    """A factor graph. A Bayesian network has one conditional factor for each variable.

    `variables` is {name: the names of its states}, and `factors` refer to them by position. Raises
    InputError for a table of the wrong size, a negative entry, or a conditional row that does not
    sum to exactly 1.
    """

    variables: dict[str, tuple[str, ...]]
    factors: tuple[Factor, ...]
    #: Variables that a compiler added, such as the gates of a rule. Answers leave them out.
    hidden: frozenset[str] = frozenset()
    #: Rows that the file left empty, because they cannot occur, and that are stored as uniform.
    #: Each is its variable's index, and its parents with their states.
    unknown_rows: tuple[tuple[int, tuple[tuple[str, str], ...]], ...] = field(
        default=(), compare=False, repr=False
    )
    #: The knowledge base that it was compiled from, if any.
    origin: object = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not self.variables or not all(self.variables.values()):
            raise InputError("a network needs at least one variable, each with at least one state")
        for name, states in self.variables.items():
            texts = all(isinstance(text, str) for text in (name, *states))
            if not texts or isinstance(states, str) or len(set(states)) < len(states):
                raise InputError(
                    f"variable {name!r} must be a string, with distinct strings as states"
                )
        for index, factor in enumerate(self.factors):
            declared = {v for v in factor.scope if 0 <= v < len(self.sizes)}
            if len(declared) != len(factor.scope):
                raise InputError(f"factor {index} repeats a variable or names an undeclared one")
            expected = math.prod(self.sizes[v] for v in factor.scope)
            if len(factor.entries) != expected:
                raise InputError(f"factor {index} has {len(factor.entries)} of {expected} entries")
            if isinstance(factor.entries, DecimalTable):
                continue
            if not all(isinstance(entry, Fraction | int) for entry in factor.entries):
                raise InputError(f"the entries of factor {index} must be Fractions")
            if any(entry.numerator < 0 for entry in factor.entries):
                raise InputError(f"factor {index} has a negative entry")
            if factor.conditional and not self._rows_sum_to_one(factor):
                raise InputError(
                    f"a row of factor {index} does not sum to exactly 1. "
                    "Normalise it, or pass conditional=False."
                )

    def _rows_sum_to_one(self, factor: Factor) -> bool:
        width, entries = self.sizes[factor.scope[-1]] if factor.scope else 1, factor.entries
        return all(sum(entries[i : i + width]) == 1 for i in range(0, len(entries), width))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.variables)

    @cached_property
    def declared(self) -> tuple[str, ...]:
        return tuple(name for name in self.variables if name not in self.hidden)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(len(states) for states in self.variables.values())

    @cached_property
    def offsets(self) -> tuple[int, ...]:
        """Where each variable's states start in a row of all states, and the row's length."""
        return tuple(itertools.accumulate(self.sizes, initial=0))

    @cached_property
    def is_bayesian(self) -> bool:
        """Whether each variable has one conditional table, with no others and no cycle."""
        children = [f.scope[-1] if f.conditional and f.scope else -1 for f in self.factors]
        if sorted(children) != list(range(len(self.sizes))):
            return False
        try:
            graphlib.TopologicalSorter({f.scope[-1]: f.scope[:-1] for f in self.factors}).prepare()
        except graphlib.CycleError:
            return False
        return True

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.variables)}

    def index(self, name: str) -> int:
        """The position of the variable `name`. Raises InputError for an unknown or hidden one."""
        if name not in self._indices or name in self.hidden:
            raise InputError(unknown("variable", name, self.declared))
        return self._indices[name]

    def state(self, name: str, state: object) -> int:
        """The position of `state` among those of the variable `name`. Raises InputError if it has
        no such state."""
        states = self.variables[self.names[self.index(name)]]
        if state is None:
            raise InputError(f"{name}: None is no state. Leave out what is not observed.")
        if str(state) in states:
            return states.index(str(state))
        if (truth := truth_state(states, str(state))) is None:
            raise InputError(f"{name}: {unknown('state', str(state), states)}")
        return truth

    def encode(self, evidence: Mapping[str, object]) -> list[int]:
        """Turns `evidence`, {variable: state}, into a row for `Model.posteriors_batch`.

        The row has the index of each variable's observed state, or -1. Raises InputError for an
        unknown variable or state.
        """
        check_evidence(evidence)
        case = [UNOBSERVED] * len(self.sizes)
        for name, state in evidence.items():
            case[self.index(name)] = self.state(name, state)
        return case

    def joint_states(self, scope: Sequence[int]) -> Iterator[tuple[str, ...]]:
        """All joint states of the variables with the indices `scope`, in a table's order."""
        return itertools.product(*(self.variables[self.names[v]] for v in scope))

    def _repr_html_(self) -> str:
        linked: dict[int, set[int]] = {v: set() for v in range(len(self.sizes))}
        for factor in self.factors:
            for v in factor.scope[-1:] if self.is_bayesian else factor.scope:
                linked[v] |= set(factor.scope) - {v}
        rows = [
            (name, ", ".join(states), ", ".join(self.names[u] for u in sorted(linked[v])))
            for v, (name, states) in enumerate(self.variables.items())
            if name not in self.hidden
        ]
        kind, links = ("Bayesian", "Parents") if self.is_bayesian else ("Markov", "Neighbours")
        caption = f"A {kind} network of {len(rows):,} variables"
        return notebook.table(caption, ("Variable", "States", links), rows)
