"""Putting a Bayesian network together from declarations, whatever format they came in."""

import graphlib
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

from attnproof.bp.decimal_table import DecimalTable
from attnproof.bp.formats import tables
from attnproof.bp.formats.empty_rows import EmptyRow, require_unreachable
from attnproof.bp.network import Factor, Network
from attnproof.errors import InputError

#: Turns a message into an error that names a place in the file.
Place = Callable[[str], InputError]


@contextmanager
def at(place: Place, about: str = "") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise place(f"{about}{error}") from None


class NetworkBuilder:
    """Declare every variable first, then define each one's table."""

    def __init__(self) -> None:
        self.variables: dict[str, tuple[str, ...]] = {}
        self._places: dict[str, Place] = {}
        self._parents: dict[str, Sequence[str]] = {}
        self._entries: dict[str, Sequence[Fraction]] = {}
        self._empty_rows: list[EmptyRow] = []

    def declare(self, name: str, states: Sequence[str], place: Place) -> None:
        if not name:
            raise place("this variable has no name")
        if name in self.variables:
            raise place(f"{name} is declared twice")
        if not states:
            raise place(f"{name} has no states")
        if not all(states):
            raise place(f"a state of {name} has no name")
        [(commonest, times)] = Counter(states).most_common(1)
        if times > 1:
            raise place(f"{name} lists the state {commonest!r} twice")
        self.variables[name], self._places[name] = tuple(states), place

    def family(self, written: Sequence[str], place: Place) -> tuple[str, list[str]]:
        """Resolves the names as `written` to the declared child and parents.

        Raises InputError at `place` for an unknown or repeated name, and for a table that would
        pass the limit on size.
        """
        with at(place):
            names = [tables.resolve(name, self.variables, "variable") for name in written]
        if not names:
            raise place("this table names no variable")
        child, *parents = names
        if child in self._parents:
            raise place(f"{child} has a second table")
        if len(set(parents)) < len(parents):
            raise place(f"{child} lists a parent twice")
        if math.prod(len(self.variables[name]) for name in names) > tables.MAX_TABLE_ENTRIES:
            limit = f"{tables.MAX_TABLE_ENTRIES:,} entries"
            raise place(f"the table of {child} is past the limit of {limit}")
        return child, parents

    def parent_states(self, parents: Sequence[str]) -> Iterator[tuple[str, ...]]:
        return itertools.product(*(self.variables[parent] for parent in parents))

    def define(
        self,
        child: str,
        parents: Sequence[str],
        entries: Sequence[Fraction],
        place: Place,
        weights: bool = False,
    ) -> None:
        """Gives `child` its table. In the flat `entries`, the child's state changes fastest.

        A row must sum to about 1, or with `weights` to anything positive, and is normalised.
        """
        width = len(self.variables[child])
        expected = width * math.prod(len(self.variables[parent]) for parent in parents)
        if len(entries) != expected:
            raise place(f"the table of {child} has {len(entries)} numbers, not {expected}")
        rows: list[Fraction] = []
        with at(place):
            for index, key in enumerate(self.parent_states(parents)):
                row = entries[index * width : (index + 1) * width]
                what = tables.describe_row(child, key)
                rows += tables.normalise_row(row, what, weights, may_be_empty=bool(parents))
        self.store(child, parents, rows, place)

    def store(
        self, child: str, parents: Sequence[str], entries: Sequence[Fraction], place: Place
    ) -> None:
        """`define`, for rows that are already normalised or hold only zeros."""
        if not isinstance(entries, DecimalTable):
            entries = self._filled(child, parents, entries, place)
        self._parents[child], self._entries[child], self._places[child] = parents, entries, place

    def _filled(
        self, child: str, parents: Sequence[str], entries: Sequence[Fraction], place: Place
    ) -> tuple[Fraction, ...]:
        width, filled = len(self.variables[child]), list(entries)
        for start, key in zip(itertools.count(0, width), self.parent_states(parents)):
            if not any(filled[start : start + width]):
                filled[start : start + width] = [Fraction(1, width)] * width
                self._empty_rows.append(
                    EmptyRow(child, dict(zip(parents, key, strict=True)), place)
                )
        return tuple(filled)

    def finish(self, end: Place) -> Network:
        if not self.variables:
            raise end("the file declares no variable. Is it empty or cut off?")
        for name, place in self._places.items():
            if name not in self._parents:
                raise place(f"{name} has no table of probabilities. Is the file cut off?")
        try:
            graphlib.TopologicalSorter(self._parents).prepare()
        except graphlib.CycleError as error:
            cycle = error.args[1]
            message = f"the network has a cycle: {' -> '.join(cycle)}. Remove one of these arcs."
            raise self._places[cycle[0]](message) from None
        index = {name: position for position, name in enumerate(self.variables)}
        factors = (
            Factor(tuple(index[v] for v in (*self._parents[name], name)), self._entries[name])
            for name in self.variables
        )
        unknown = tuple((index[r.child], tuple(r.parent_states.items())) for r in self._empty_rows)
        network = Network(self.variables, tuple(factors), unknown_rows=unknown)
        if self._empty_rows:
            require_unreachable(network, self._empty_rows)
        return network
