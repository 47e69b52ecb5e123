"""Columns of numbers, as spreadsheets and instruments save them."""

import csv
import math
import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from attnproof.errors import InputError, unknown
from attnproof.spreadsheet import folded

Floats = NDArray[np.float64]

# On a tie the earlier wins, since a comma beside another separator is a decimal comma.
_SEPARATORS = ("\t", ";", "|", ",", " ")
_SAMPLED_LINES = 200
# A spreadsheet's error, such as #DIV/0!, is a damaged number and no comment.
_COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A)")
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]+)?", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[0-9]{1,3}(?:([,.' ])[0-9]{3})+(?!\1)[.,][0-9]+")


@dataclass(frozen=True)
class Columns:
    source: str
    #: From the header, or empty where there is none.
    names: list[str]
    #: Each row with its line number.
    rows: list[tuple[int, list[str]]]

    def find(self, column: str) -> int:
        """The index of a column given by name, or by its number from 1."""
        names = [folded(name) for name in self.names]
        if names.count(folded(column)) == 1:
            return names.index(folded(column))
        if column.isdecimal() and 1 <= int(column[:9]) <= len(self.names):
            return int(column) - 1
        known = [name or str(number) for number, name in enumerate(self.names, 1)]
        raise InputError(f"{self.source}: {unknown('column', column, known)}")

    def choose(self, *wanted: str | None) -> list[int]:
        """The columns asked for. Those left open follow only if no others hold numbers."""
        given = [None if column is None else self.find(column) for column in wanted]
        numeric = [
            index
            for index in range(len(self.names))
            if _count_numbers([cells[index] for _, cells in self.rows[:_SAMPLED_LINES]])
        ]
        rest = [index for index in numeric if index not in given]
        if len(rest) < given.count(None):
            raise InputError(
                f"{self.source}: has one column of numbers; it needs an input and an output"
            )
        if None in given and len(rest) != given.count(None):
            known = ", ".join(name or str(number) for number, name in enumerate(self.names, 1))
            raise InputError(f"{self.source}: has the columns {known}. Say which to use.")
        return [rest.pop(0) if index is None else index for index in given]

    def numbers(self, index: int) -> Floats:
        values = np.empty(len(self.rows))
        for row, (line, cells) in enumerate(self.rows):
            cell = cells[index]
            if (value := parse_number(cell)) is None:
                found = f"holds {cell[:30]!r}, not a finite number" if cell else "is empty"
                raise InputError(f"{self.source}:{line}: column {index + 1} {found}")
            values[row] = value
        return values


def parse_number(cell: str) -> float | None:
    """With a decimal point or comma, and with groups of thousands before one."""
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.inf
    return value if math.isfinite(value) else None


def read_columns(text: str, source: str) -> Columns:
    """Titles, a header and a row of units may stand above the numbers. `#` starts a comment."""
    lines = [
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip(' \u00a0\t;,|"\x1a') and not _COMMENT.match(line)
    ]
    separator = _separator([line for _, line in lines[:_SAMPLED_LINES]])
    rows = [(number, _cells(line, separator)) for number, line in lines]
    typical = _count_numbers(rows[min(len(rows), _SAMPLED_LINES) * 3 // 4][1]) if rows else 0
    if not typical:
        raise InputError(f"{source}: found no columns of numbers")
    start = next(k for k, (_, cells) in enumerate(rows) if _is_data(cells, typical))
    if start > 1 and _count_numbers(rows[start - 1][1]) > _count_numbers(rows[start - 2][1]) == 0:
        # Under a header, a row with some numbers is damaged data and no second header.
        start -= sum(map(bool, rows[start - 2][1])) >= typical
    used = [
        column
        for column in range(max(len(cells) for _, cells in rows[start:]))
        if any(cells[column : column + 1] not in ([], [""]) for _, cells in rows[start:])
    ]

    def in_use(cells: list[str]) -> list[str]:
        return [cells[column] if column < len(cells) else "" for column in used]

    above = [in_use(cells) for _, cells in rows[max(0, start - 2) : start]]
    headers = [cells for cells in above if all(cells)]
    names = headers[0 if len(used) > 1 else -1] if headers else [""] * len(used)
    return Columns(source, names, [(number, in_use(cells)) for number, cells in rows[start:]])


def _count_numbers(cells: list[str]) -> int:
    return sum(parse_number(cell) is not None for cell in cells)


def _is_data(cells: list[str], typical: int) -> bool:
    """A first row with a gap or a NaN is damaged data, which must not pass for a title."""
    gaps = sum(folded(cell).lstrip("+-") in ("", "nan", "inf", "#n/a") for cell in cells)
    numbers = _count_numbers(cells)
    return numbers >= typical or (numbers + gaps == len(cells) > gaps)


def _separator(lines: list[str]) -> str:
    body = lines[len(lines) // 2 :]

    def rows_split(separator: str) -> int:
        split = [_cells(line, separator) for line in body]
        return sum(len(cells) > 1 and _count_numbers(cells) > 0 for cells in split)

    best = max(_SEPARATORS, key=rows_split)
    if best == ",":
        # "0,5" under a header without a comma is one column with a decimal comma.
        text = [line for line in lines if not any(map(_count_numbers, [_cells(line, ",")]))]
        if text and "," not in text[-1] and all(parse_number(line) is not None for line in body):
            return "\t"
    return best


def _cells(line: str, separator: str) -> list[str]:
    if '"' not in line:
        cells = line.split(None if separator == " " else separator)
    else:
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            cells = [line]
    return [cell.strip() for cell in cells]
