"""The Bayesian Interchange Format, in the dialects of bnlearn and JavaBayes."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction

from attnproof.bp.formats import tables
from attnproof.bp.formats.scanner import Scanner, Token
from attnproof.bp.network import Factor, Network
from attnproof.errors import InputError

_TYPE = re.compile(r"discrete\s*(?:\[\s*(\d{1,9})\s*\])?", re.IGNORECASE | re.ASCII)


@dataclass
class _Entry:
    """One statement of a probability block: `table`, `default` or a row."""

    start: Token
    states: list[Token]
    numbers: list[Token]


@dataclass
class _Block:
    start: Token
    header: list[Token]
    entries: list[_Entry] = field(default_factory=list)


def parse(text: str, source: str) -> Network:
    """`source` names the file in errors."""
    return _Parser(text, source).network()


def _names(tokens: list[Token]) -> list[str]:
    """Names with no commas between them, as JavaBayes writes them."""
    return [token.text for token in tokens if token.kind != "mark"]


def _spaced_names(tokens: list[Token]) -> list[str]:
    """Names that only marks separate, so that they may hold spaces."""
    groups = itertools.groupby(tokens, lambda token: token.kind == "mark")
    return [" ".join(token.text for token in group) for is_mark, group in groups if not is_mark]


def _counted_names(tokens: list[Token], count: int | None) -> list[str]:
    spaced = _spaced_names(tokens)
    fits = len(spaced) > 1 if count is None else len(spaced) == count
    return spaced if fits else _names(tokens)


class _Parser(Scanner):
    def __init__(self, text: str, source: str) -> None:
        super().__init__(text, source)
        self.variables: dict[str, tuple[str, ...]] = {}
        self.declared_at: dict[str, Token] = {}

    @contextmanager
    def _at(self, token: Token, about: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.error(token, f"{about}{error}") from None

    def network(self) -> Network:
        blocks = []
        while (token := self.next()).kind != "end":
            if token.keyword == "network":
                self.until("{", allowed="(),")
                for statement in self._statements():
                    raise self.unexpected(statement, "'property' or '}'")
            elif token.keyword == "variable":
                self._variable(token)
            elif token.keyword == "probability":
                blocks.append(self._probability(token))
            elif not token.is_mark(";"):
                raise self.unexpected(token, "a BIF block ('network', 'variable', 'probability')")
        if not self.variables:
            raise self.error(token, "the file declares no variable. Is it empty or cut off?")
        return self._assemble(blocks)

    def _statements(self) -> Iterator[Token]:
        """The first token of each statement in a block, properties aside."""
        while not (token := self.next()).is_mark("}"):
            if token.keyword == "property":
                self.skip_free_text()
            elif not token.is_mark(";"):
                yield token

    def _variable(self, start: Token) -> None:
        name = " ".join(_names(self.until("{", allowed="")))
        if not name:
            raise self.error(start, "this variable has no name")
        for token in self._statements():
            if token.keyword != "type":
                raise self.unexpected(token, "'type', 'property' or '}'")
            if name in self.variables:
                raise self.error(token, f"{name} is declared twice")
            self.variables[name], self.declared_at[name] = self._states(token, name), start
        if self.declared_at.get(name) != start:
            raise self.error(start, f"{name} has no 'type discrete' with its states")

    def _states(self, start: Token, name: str) -> tuple[str, ...]:
        if not self.peek().keyword.startswith("discrete") and self.peek().kind != "end":
            raise self.unexpected(self.next(), f"'discrete' as the type of {name}")
        kind = _TYPE.fullmatch(" ".join(_names(self.until("{", allowed=""))))
        if kind is None:
            raise self.error(start, f"the type of {name} must read 'discrete [ N ]'")
        count = int(kind[1]) if kind[1] else None
        states = _counted_names(self.until("}"), count)
        if not states or count not in (None, len(states)):
            raise self.error(start, f"{name} declares {count or 0} states and lists {len(states)}")
        [(commonest, times)] = Counter(states).most_common(1)
        if times > 1:
            raise self.error(start, f"{name} lists the state {commonest!r} twice")
        return tuple(states)

    def _probability(self, start: Token) -> _Block:
        self.expect("(")
        block = _Block(start, self.until(")", allowed=",|"))
        self.expect("{")
        for token in self._statements():
            if token.keyword not in ("table", "default") and not token.is_mark("("):
                raise self.unexpected(token, "a row, 'table', 'default' or '}'")
            states = self.until(")") if token.is_mark("(") else []
            numbers = [number for number in self.until(";") if number.kind != "mark"]
            block.entries.append(_Entry(token, states, numbers))
        return block

    def _assemble(self, blocks: list[_Block]) -> Network:
        parents: dict[str, list[str]] = {}
        block_of: dict[str, _Block] = {}
        for block in blocks:
            child, *others = self._family(block)
            if child in parents:
                raise self.error(block.start, f"{child} has a second probability block")
            parents[child], block_of[child] = others, block
        for name, token in self.declared_at.items():
            if name not in parents:
                raise self.error(token, f"{name} has no probability block. Is the file cut off?")
        if cycle := tables.find_cycle(parents):
            message = f"the network has a cycle: {' -> '.join(cycle)}. Remove one of these arcs."
            raise self.error(block_of[cycle[0]].start, message)
        index = {name: position for position, name in enumerate(self.variables)}
        factors = [
            Factor(
                tuple(index[member] for member in (*parents[name], name)),
                self._table(block_of[name], name, parents[name]),
            )
            for name in self.variables
        ]
        return Network(self.variables, tuple(factors))

    def _family(self, block: _Block) -> list[str]:
        """The child, then its parents."""
        written = _spaced_names(block.header)
        if not all(name in self.variables for name in written):
            written = _names(block.header)
        with self._at(block.start):
            family = [tables.resolve(name, self.variables, "variable") for name in written]
        if not family:
            raise self.error(block.start, "this probability block names no variable")
        if len(set(family[1:])) < len(family) - 1:
            raise self.error(block.start, f"{family[0]} lists a parent twice")
        return family

    def _table(self, block: _Block, child: str, parents: list[str]) -> tuple[Fraction, ...]:
        width = len(self.variables[child])
        parent_states = [self.variables[parent] for parent in parents]
        count = math.prod(map(len, parent_states))
        if count * width > tables.MAX_TABLE_ENTRIES:
            message = (
                f"the table of {child} is past the limit of {tables.MAX_TABLE_ENTRIES:,} entries"
            )
            raise self.error(block.start, message)
        # The default row is kept under None.
        rows: dict[tuple[str, ...] | None, list[Fraction]] = {}
        for entry in block.entries:
            for key, row in self._rows(entry, child, parents, count):
                default = f"the default row of {child}"
                what = default if key is None else tables.describe_row(child, key)
                if key in rows:
                    raise self.error(entry.start, f"{what} is given twice")
                if len(row) != width:
                    raise self.error(entry.start, f"{what} has {len(row)} numbers, not {width}")
                with self._at(entry.start):
                    rows[key] = tables.normalise_row(row, what)
        entries: list[Fraction] = []
        for key in itertools.product(*parent_states):
            if key not in rows and None not in rows:
                missing = f"row for ({', '.join(key)}) and no default" if key else "table"
                raise self.error(block.start, f"{child} has no {missing}")
            entries += rows[key if key in rows else None]
        return tuple(entries)

    def _rows(
        self, entry: _Entry, child: str, parents: list[str], count: int
    ) -> Iterator[tuple[tuple[str, ...] | None, list[Fraction]]]:
        numbers = [self._number(token, child) for token in entry.numbers]
        if entry.start.keyword == "default":
            yield None, numbers
        elif entry.start.keyword == "table":
            expected = count * len(self.variables[child])
            if len(numbers) != expected:
                message = f"the table of {child} has {len(numbers)} numbers, not {expected}"
                raise self.error(entry.start, message)
            # In `table` the child runs slowest.
            keys = itertools.product(*(self.variables[parent] for parent in parents))
            yield from ((key, numbers[row::count]) for row, key in enumerate(keys))
        else:
            yield self._row_key(entry, child, parents), numbers

    def _row_key(self, entry: _Entry, child: str, parents: list[str]) -> tuple[str, ...]:
        written = _counted_names(entry.states, len(parents))
        if len(written) != len(parents):
            message = (
                f"this row names {len(written)} states, but {child} has {len(parents)} parents"
            )
            raise self.error(entry.start, message)
        with self._at(entry.start, f"in the table of {child}: "):
            return tuple(
                tables.resolve(state, self.variables[parent], f"{parent} state")
                for state, parent in zip(written, parents, strict=True)
            )

    def _number(self, token: Token, child: str) -> Fraction:
        try:
            return tables.parse_entry(token.text)
        except InputError as error:
            raise self.error(token, f"in the table of {child}: {error}") from None
