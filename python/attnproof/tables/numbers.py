"""Columns of a numeric table as arrays, with one decimal mark for the whole file."""

import itertools
import math
from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from attnproof.errors import InputError
from attnproof.tables.cells import MARKS, folded, is_missing, is_number, parse_number
from attnproof.tables.rows import Table

_SUMMARIES = ("total", "totals", "sum", "mean", "average")


@dataclass(frozen=True)
class Numbers:
    #: (rows, columns), in the order in which the columns were asked for.
    values: NDArray[np.float64]
    #: (rows,): the line of each row in the file.
    lines: NDArray[np.int64]
    decimal: str


def choose_columns(table: Table, *wanted: str | None) -> list[int]:
    """The index of each column asked for. Those left as None follow in order, but only if no
    other column holds numbers. Raises InputError otherwise."""
    given = [None if column is None else table.find(column) for column in wanted]
    rest = [index for index in table.numeric if index not in given]
    if len(rest) > given.count(None) and table.header_line and not table.header[0]:
        # The untitled first column of R and pandas numbers the rows.
        rest = [index for index in rest if index]
    known = ", ".join(map(table.label, table.numeric))
    if len(rest) < given.count(None):
        raise InputError(
            f"{table.source}: needs {len(wanted)} columns of numbers, and has only {known}"
        )
    if None in given and len(rest) > given.count(None):
        raise InputError(f"{table.source}: has numbers in {known}. Say which to use.")
    return [rest.pop(0) if index is None else index for index in given]


def read_numbers(
    table: Table, columns: Sequence[int], decimal: str | None = None, gaps: Collection[int] = ()
) -> Numbers:
    """Reads the table's rows. A missing value is NaN in the columns listed in `gaps`.

    Raises InputError, with the line, for a ragged row, for any other cell that is no finite number,
    and for numbers that need both decimal marks or that could have either.
    """
    lines, packed = _collect(table, columns)

    def cells() -> Iterator[str]:
        return itertools.chain.from_iterable(text.split("\0") for text in packed)

    def place(position: int) -> tuple[str, str]:
        row, column = divmod(position, len(columns))
        cell = next(itertools.islice(cells(), position, None))
        return f"{table.source}:{lines[row]}: {table.label(columns[column])}", cell

    optional = [column in gaps for column in columns]
    readings = {mark: _parse(cells(), optional, mark) for mark in ([decimal] if decimal else MARKS)}
    longest = max(map(len, readings.values()))
    marks = [mark for mark, values in readings.items() if len(values) == longest]
    if longest < len(lines) * len(columns):
        where, cell = place(longest)
        if is_number(cell):
            reason = "--decimal" if decimal else "the file above it"
            raise InputError(f"{where} holds {cell!r}, but {reason} has a decimal {marks[0]}")
        found = f"holds {cell[:30]!r}, not a finite number" if cell else "is empty"
        raise InputError(f"{where} {found}")
    fitting = _marks_that_fit(table)
    if not decimal and (len(marks) > 1 or marks[0] not in fitting):
        position = next((k for k, cell in enumerate(cells()) if _is_ambiguous(cell)), None)
        if position is not None:
            where, cell = place(position)
            # No tool that separates by commas or spaces groups thousands with points.
            if "." in cell and table.separator in (",", " ") and "point" in fitting:
                fitting = ["point"]
            if len(marks := [mark for mark in marks if mark in fitting]) != 1:
                point, comma = (parse_number(cell, mark) for mark in MARKS)
                raise InputError(
                    f"{where} holds {cell!r}, which is {point:g} with --decimal point and "
                    f"{comma:g} with --decimal comma. Say which."
                )
    values = readings[marks[0]].reshape(len(lines), len(columns))
    return Numbers(values, np.array(lines, dtype=np.int64), str(marks[0]))


def _collect(table: Table, columns: Sequence[int]) -> tuple["array[int]", list[str]]:
    """The rows' lines, and their cells packed into long strings. Nothing is parsed before the
    last row is counted, so a file past the limit is refused quickly and in little memory."""
    lines, packed, cells = array("q"), [], list[str]()
    last, blank = [""], 0
    for line, row, fault in table:
        if fault:
            raise InputError(f"{table.source}:{line}: {fault}")
        if len(cells) > 50_000 and not blank:
            packed.append("\0".join(cells))
            cells = []
        lines.append(line)
        cells += [row[column] for column in columns]
        last, blank = (row, 0) if any(row) else (last, blank + 1)
    # Empty lines at the end of a single column are no samples.
    del lines[len(lines) - blank :], cells[len(cells) - blank * len(columns) :]
    if folded(last[0]).rstrip(":") in _SUMMARIES:
        raise InputError(
            f"{table.source}:{lines[-1]}: the row {last[0]!r} is no sample. Remove it."
        )
    return lines, [*packed, "\0".join(cells)] if cells else packed


def _parse(cells: Iterator[str], optional: list[bool], mark: str) -> NDArray[np.float64]:
    """The values, up to the first cell that has none with this mark."""
    values = array("d")
    for cell, may_lack in zip(cells, itertools.cycle(optional)):
        if (value := parse_number(cell, mark)) is None and not (may_lack and is_missing(cell)):
            break
        values.append(math.nan if value is None else value)
    return np.array(values)


def _is_ambiguous(cell: str) -> bool:
    marked = "." in cell or "," in cell
    return marked and len({parse_number(cell, mark) for mark in MARKS} - {None}) > 1


def _marks_that_fit(table: Table) -> list[str]:
    """The marks that the first rows allow, in all the columns of numbers, chosen or not."""
    cells = [row[c] for row in table.sample for c in table.numeric if c < len(row)]
    numbers = list(filter(is_number, cells))
    return [m for m in MARKS if all(parse_number(text, m) is not None for text in numbers)]
