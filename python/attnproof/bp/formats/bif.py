"""The Bayesian Interchange Format, in the dialects of bnlearn and JavaBayes."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from attnproof.bp.formats import bif_rows, tables
from attnproof.bp.formats.builder import NetworkBuilder, at
from attnproof.bp.formats.scanner import Scanner, Token
from attnproof.bp.network import Network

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
    #: Where its statements begin and end in the text.
    body: slice
    #: None for a block of plain rows, which has not been split into tokens.
    entries: list[_Entry] | None


def parse(text: str, source: str) -> Network:
    """The network in BIF `text`. Raises InputError, which names `source` and the line."""
    return _Parser(text, source).network()


def _names(tokens: list[Token]) -> list[str]:
    """Names with no commas between them, as JavaBayes writes them."""
    return [token.text for token in tokens if token.kind != "mark"]


def _spaced_names(tokens: list[Token]) -> list[str]:
    """Names that are separated by punctuation alone, so that a name may hold spaces."""
    groups = itertools.groupby(tokens, lambda token: token.kind == "mark")
    return [" ".join(token.text for token in group) for is_mark, group in groups if not is_mark]


def _counted_names(tokens: list[Token], count: int | None) -> list[str]:
    spaced = _spaced_names(tokens)
    fits = len(spaced) > 1 if count is None else len(spaced) == count
    return spaced if fits else _names(tokens)


class _Parser(Scanner):
    def __init__(self, text: str, source: str) -> None:
        super().__init__(text, source)
        self.builder = NetworkBuilder()
        self.variables = self.builder.variables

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
        for block in blocks:
            written = _spaced_names(block.header)
            if not all(name in self.variables for name in written):
                written = _names(block.header)
            place = self.place(block.start)
            child, parents = self.builder.family(written, place)
            self.builder.store(child, parents, self._table(block, child, parents), place)
        return self.builder.finish(self.place(token))

    def _statements(self) -> Iterator[Token]:
        """The first token of each statement in a block, properties aside."""
        while not (token := self.next()).is_mark("}"):
            if token.keyword == "property":
                self.skip_free_text()
            elif not token.is_mark(";"):
                yield token

    def _variable(self, start: Token) -> None:
        name = " ".join(_names(self.until("{", allowed="")))
        states: list[str] = []
        for token in self._statements():
            if token.keyword != "type" or states:
                raise self.unexpected(token, "one 'type', 'property' or '}'")
            states = self._states(token, name)
        self.builder.declare(name, states, self.place(start))

    def _states(self, start: Token, name: str) -> list[str]:
        if not self.peek().keyword.startswith("discrete") and self.peek().kind != "end":
            raise self.unexpected(self.next(), f"'discrete' as the type of {name}")
        kind = _TYPE.fullmatch(" ".join(_names(self.until("{", allowed=""))))
        if kind is None:
            raise self.error(start, f"the type of {name} must read 'discrete [ N ]'")
        count = int(kind[1]) if kind[1] else None
        states = _counted_names(self.until("}"), count)
        if not states or count not in (None, len(states)):
            raise self.error(start, f"{name} declares {count or 0} states and lists {len(states)}")
        return states

    def _probability(self, start: Token) -> _Block:
        self.expect("(")
        header = self.until(")", allowed=",|")
        self.expect("{")
        first, entries = self.offset, None
        if plain := bif_rows.PLAIN_BLOCK.match(self.text, first):
            self.offset = plain.end()
        else:
            entries = self._entries()
        return _Block(start, header, slice(first, self.offset), entries)

    def _entries(self) -> list[_Entry]:
        entries = []
        for token in self._statements():
            if token.keyword not in ("table", "default") and not token.is_mark("("):
                raise self.unexpected(token, "a row, 'table', 'default' or '}'")
            states = self.until(")") if token.is_mark("(") else []
            numbers = [number for number in self.until(";") if number.kind != "mark"]
            entries.append(_Entry(token, states, numbers))
        return entries

    def _table(self, block: _Block, child: str, parents: list[str]) -> Sequence[Fraction]:
        width = len(self.variables[child])
        if block.entries is None:
            states = [self.variables[parent] for parent in parents]
            if table := bif_rows.read_rows(self.text[block.body], states, width):
                return table
            self.offset = block.body.start
            block.entries = self._entries()
        count = math.prod(len(self.variables[parent]) for parent in parents)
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
                with at(self.place(entry.start)):
                    rows[key] = tables.normalise_row(row, what, may_be_empty=bool(parents))
        entries: list[Fraction] = []
        for key in self.builder.parent_states(parents):
            if key not in rows and None not in rows:
                missing = f"row for ({', '.join(key)}) and no default" if key else "table"
                raise self.error(block.start, f"{child} has no {missing}")
            entries += rows[key if key in rows else None]
        return tuple(entries)

    def _rows(
        self, entry: _Entry, child: str, parents: list[str], count: int
    ) -> Iterator[tuple[tuple[str, ...] | None, list[Fraction]]]:
        numbers = [self.number(token, child) for token in entry.numbers]
        if entry.start.keyword == "default":
            yield None, numbers
        elif entry.start.keyword == "table":
            expected = count * len(self.variables[child])
            if len(numbers) != expected:
                message = f"the table of {child} has {len(numbers)} numbers, not {expected}"
                raise self.error(entry.start, message)
            # In `table` the child runs slowest.
            keys = self.builder.parent_states(parents)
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
        with at(self.place(entry.start), f"in the table of {child}: "):
            return tuple(
                tables.resolve(state, self.variables[parent], f"{parent} state")
                for state, parent in zip(written, parents, strict=True)
            )
