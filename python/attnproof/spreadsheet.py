"""CSV as spreadsheets save it and open it."""

import csv
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from attnproof.errors import InputError

SEPARATORS = ",;\t|"

# A title, notes and Excel's `sep=` line may stand above the header, within this many lines.
_PREAMBLE_LINES = 30
_NUMBER = re.compile(r"[+-]?\d*\.?\d+(e[+-]?\d+)?", re.IGNORECASE)


def folded(text: str) -> str:
    """The text without letter case, spacing, invisible marks or differences in Unicode form."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c for c in plain if not c.isspace() and unicodedata.category(c) != "Cf")


def as_text(cell: str) -> str:
    """The cell, marked so that no spreadsheet runs it as a formula."""
    formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if formula else cell


def read_table(
    lines: Iterable[str], source: str, is_known: Callable[[str], bool]
) -> tuple[list[str], Iterator[list[str]]]:
    """The header and the rows under it. The header is the line, and its separator the one, that
    gives the most known column names. Empty lines are skipped; a row of empty cells is a row."""
    rest = iter(lines)
    head = list(itertools.islice(rest, _PREAMBLE_LINES))
    candidates = [
        (sum(map(is_known, cells)), -number, len(cells), separator)
        for number, line in enumerate(head)
        for separator in SEPARATORS
        if (cells := next(_rows([line], separator, source, number, strict=False), None))
    ]
    if not candidates:
        raise InputError(f"{source}: the file is empty")
    _, start, _, separator = max(candidates, key=lambda candidate: candidate[:3])
    rows = _rows(itertools.chain(head[-start:], rest), separator, source, -start, strict=True)
    return next(rows), rows


def _rows(
    lines: Iterable[str], separator: str, source: str, skipped: int, strict: bool
) -> Iterator[list[str]]:
    # Spaces after a closing quote are harmless, and the strict reader would refuse them.
    padding = re.compile(rf'(?<=[^"{separator} ]") +(?=[{separator}\n]|$)')
    emptied = (line if line.strip(" \u00a0\n") else "\n" for line in lines)
    trimmed = (padding.sub("", line) if '" ' in line else line for line in emptied)
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        yield from (cells for cells in reader if cells and cells != ["\x1a"])
    except csv.Error as error:
        place = f"{source}:{skipped + reader.line_num}"
        raise InputError(f"{place}: damaged CSV ({error}). Is a quotation left open?") from None
