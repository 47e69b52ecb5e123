"""A table whose rows are split as they are read, by Python's `csv`."""

import csv
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from attnproof.errors import InputError, unknown
from attnproof.tables.cells import folded

#: On a tie the earlier wins, since a comma beside another separator is a decimal comma.
SEPARATORS = ("\t", ";", "|", ",", " ")

_BRACKETED = re.compile(r"\[[^\[\]]*\]")
# A no-break space groups thousands, so it separates nothing.
_BETWEEN_SPACES = re.compile(r"[^ \t\r\n]+")
# Spaces after a closing quote are harmless, and the strict reader would refuse them.
_PADDING = {s: re.compile(rf'(?<=[^"{s} ]") +(?=[{s}\n]|$)') for s in SEPARATORS}


class Row(NamedTuple):
    #: Where it starts in the file, from 1.
    line: int
    #: One for each column, without spaces at their ends.
    cells: list[str]
    #: Why its cells cannot be trusted to stand in their columns, or "".
    fault: str


@dataclass
class Table:
    """Iterate over it once for its rows. That raises InputError for damaged CSV, and as soon as
    there are more than `max_rows`."""

    source: str
    #: The numbered lines of the rows.
    lines: Iterator[tuple[int, str]]
    #: None where each line is one cell.
    separator: str | None
    #: A title for each column, "" where it has none.
    header: list[str]
    #: A row with fewer cells is cut short.
    least_cells: int
    header_line: int | None = None
    #: The lines before the rows that are neither empty nor the header, with their numbers.
    above: list[tuple[int, str]] = field(default_factory=list)
    #: In a numeric table, the columns that hold numbers, and the cells of its first rows.
    numeric: list[int] = field(default_factory=list)
    sample: list[list[str]] = field(default_factory=list)
    is_comment: Callable[[str], bool] = lambda line: False
    #: Whether an empty line is a row of one empty cell.
    empty_lines_count: bool = False
    brackets: bool = False
    max_rows: int | None = None
    #: How many lines among the rows were comments, or in a numeric table held only separators.
    passed_over: int = 0

    def __iter__(self) -> Iterator[Row]:
        width, count = len(self.header), 0
        for number, line in self.lines:
            if not self.empty_lines_count and not line.strip(" \u00a0\r\n"):
                continue
            if "#" in line and self.is_comment(line):
                self.passed_over += 1
                continue
            cells = self.record(number, line)
            if width > 1 and self.numeric and not any(cells):
                self.passed_over += 1
                continue
            count += 1
            if self.max_rows is not None and count > self.max_rows:
                raise InputError(
                    f"{self.source}:{number}: has more than the limit of {self.max_rows:,} rows"
                )
            yield Row(number, cells, "") if len(cells) == width else self._ragged(number, cells)

    def record(self, number: int, line: str) -> list[str]:
        """The cells that start on this line. A quoted cell may take further lines."""
        try:
            return split(line, self.separator, self.brackets, self.lines)
        except csv.Error as error:
            raise InputError(
                f"{self.source}:{number}: damaged CSV ({error}). Is a quotation left open?"
            ) from None

    def _ragged(self, number: int, cells: list[str]) -> Row:
        width, fault = len(self.header), ""
        if len(cells) < self.least_cells:
            fault = f"too few cells: {len(cells)} for {self.least_cells} columns"
        elif any(cells[width:]):
            fault = f"too many cells: {len(cells)} for {width} columns"
        return Row(number, (cells + [""] * width)[:width], fault)

    def find(self, column: str) -> int:
        """The index of a column given by its title, or else by its number from 1.
        Raises InputError if none fits, or several."""
        for titles, wanted in ((self.header, column), (map(folded, self.header), folded(column))):
            found = [index for index, title in enumerate(titles) if title == wanted]
            if len(found) > 1:
                numbers = " and ".join(str(index + 1) for index in found)
                raise InputError(
                    f"{self.source}: columns {numbers} are each titled {column!r}. Give a number."
                )
            if found:
                return found[0]
        if column.isdecimal() and 1 <= int(column[:9]) <= len(self.header):
            return int(column) - 1
        known = [title or str(number) for number, title in enumerate(self.header, 1)]
        raise InputError(f"{self.source}: {unknown('column', column, known)}")

    def label(self, index: int) -> str:
        """A column as messages name it: `column 4 (Field)`."""
        title = f" ({self.header[index]})" if self.header[index] else ""
        return f"column {index + 1}{title}"

    def describe(self, used: Sequence[str]) -> str:
        """What was read, for the user: `used` names the columns, and lines left out follow."""
        sentences = [f"Read {self.source}: {', '.join(used)}."]
        if self.above:
            first, last = self.above[0][0], self.above[-1][0]
            lines = f"Line {first} is" if first == last else f"Lines {first} to {last} are"
            sentences.append(f"{lines} above the data.")
        if self.passed_over:
            sentences.append(f"Comments and empty rows passed over: {self.passed_over:,}.")
        return " ".join(sentences)


def split(
    line: str,
    separator: str | None,
    brackets: bool = False,
    following: Iterable[tuple[int, str]] | None = None,
) -> list[str]:
    """The cells of a line. With the `following` lines at hand, damage raises csv.Error."""
    if separator is None:
        return [line.strip()]
    if brackets and "[" in line:
        # Decoded text has no zero byte, so one can stand in for a separator inside brackets.
        hidden = _BRACKETED.sub(lambda found: found[0].replace(separator, "\0"), line)
        return [
            cell.replace("\0", separator) for cell in split(hidden, separator, False, following)
        ]
    if '"' in line:
        cells = _quoted_cells(line, separator, following)
    elif separator == " ":
        cells = _BETWEEN_SPACES.findall(line) or [""]
    else:
        cells = line.split(separator)
    return [cell.strip() for cell in cells]


def _quoted_cells(
    line: str, separator: str, following: Iterable[tuple[int, str]] | None
) -> list[str]:
    texts = itertools.chain([line], (text for _, text in following or ()))
    unpadded = (_PADDING[separator].sub("", text) for text in texts)
    strict = following is not None
    try:
        return next(csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=strict))
    except csv.Error:
        if strict:
            raise
        return [line]


def split_line(line: str) -> list[str]:
    """The cells of a line on its own, by the first separator that splits it. `[1, 2]` is one."""
    splits = (split(line.strip(), separator, brackets=True) for separator in SEPARATORS)
    return next((cells for cells in splits if len(cells) > 1), split(line, ",", brackets=True))
