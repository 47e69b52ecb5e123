"""One curve as a user gives it: as text, as the cells of a row, or as a line with no header."""

import re
from dataclasses import dataclass

from attnproof.errors import InputError
from attnproof.rank import table
from attnproof.rank.curve import MAX_DIGITS, Curve, as_curve
from attnproof.tables import parse_number, split_line

_LIST = re.compile(r"\[[^\[\]]*\]")
_CALL = re.compile(r"\w+\((\[[^\[\]]*\])\);?")
_CREMONA_LINE = re.compile(r"(\d+)\s+([a-z]+)\s+(\d+)\s+(\[[^\[\]]*\])", re.IGNORECASE)
_LMFDB_LINE = re.compile(r'(?:\[\*?\s*)?"?(\d+\.[a-z]+\d*)\b')
# The LMFDB's equations start so. Its other lists of five, such as of bad primes, cannot.
_REDUCED = re.compile(r"\[[01], ?(-1|0|1), ?[01],")
_TORSION = re.compile(r"\[2, ?[2468]\]")


@dataclass(frozen=True)
class Given:
    #: An equation or a Cremona label.
    text: str
    id: str | None = None
    #: Its file and line, if it is from one.
    path: str = ""
    line: int | None = None
    #: Why its row gives no curve, if that is known already.
    fault: str = ""

    def curve(self) -> Curve:
        """The curve that was given. Raises InputError if faulty; the caller adds the place."""
        if self.fault:
            raise InputError(self.fault)
        return table.named_curve(self.text)

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.path else self.text[:60]


def from_cells(cells: list[str], decimal: str | None) -> str:
    """The equation with these coefficients. Each is read alone, so that a comma in one cannot
    shift the others."""
    values = [_integer(cell, place, decimal) for place, cell in enumerate(cells, 1)]
    as_curve(values)
    return f"[{','.join(map(str, values))}]"


def _integer(cell: str, place: int, decimal: str | None) -> int:
    if re.fullmatch(r"[+−-]?\s*[0-9]+", cell):
        if len(cell) > MAX_DIGITS + 2:
            raise InputError(f"coefficient {place} has more than {MAX_DIGITS:,} digits")
        return int("".join(cell.replace("−", "-").split()))
    found = f"coefficient {place} is {cell[:30]!r}"
    readings = [parse_number(cell, mark) for mark in ([decimal] if decimal else ["point", "comma"])]
    values = {value for value in readings if value is not None}
    if len(values) > 1:
        raise InputError(f"{found}, which depends on the decimal mark. Name it with --decimal.")
    if not values or not (value := values.pop()).is_integer():
        raise InputError(f"{found}, not an integer" if cell else f"coefficient {place} is missing")
    written = sum(c.isdecimal() for c in cell.lower().partition("e")[0])
    # A float holds 15 digits, and a spreadsheet's 1.23E+11 has lost all but three.
    if len(str(abs(int(value)))) > min(written, 15):
        raise InputError(f"{found}, which may have been rounded. Write all its digits, plainly.")
    return int(value)


def from_line(line: str, decimal: str | None, from_lmfdb: bool) -> tuple[str, str | None]:
    """The curve on a line, and its id if it has one. Raises InputError if that is in doubt."""
    if cremona := _CREMONA_LINE.match(line):
        return cremona[4], "".join(cremona.groups()[:3])
    if call := _CALL.fullmatch(line):
        return call[1], None
    cells = filled_cells(line)
    labelled = _LMFDB_LINE.match(line)
    if len(cells) > 1 and (labelled or from_lmfdb):
        equations = {found for found in _lists_of_five(line) if _REDUCED.match(found)}
        if len(equations) != 1:
            raise InputError("has no equation. Download it with the Weierstrass coefficients.")
        return equations.pop(), labelled[1] if labelled else None
    if len(cells) == 1:
        return cells[0], None
    if line[0] in "({" or table.LABEL.fullmatch(line):
        return line, None
    if "[" not in line:
        if len(cells) not in (2, 5):
            raise InputError(
                f"has {len(cells)} cells, and a curve has 5 or 2 coefficients. If there are other "
                "columns, add a header such as id,a1,a2,a3,a4,a6."
            )
        return from_cells(cells, decimal), None
    # Among other fields, a pair may be a point or the torsion.
    pair = len(cells) == 2 and _LIST.fullmatch(cells[1]) and not _TORSION.fullmatch(cells[1])
    lists = [cells[1]] if pair else _lists_of_five(line)
    if len(lists) != 1:
        raise InputError(
            f"has {len(lists)} lists of five among its fields, so its equation is in doubt. Add a "
            "header that titles that column ainvs."
        )
    return lists[0], None if "[" in cells[0] else cells[0]


def filled_cells(line: str) -> list[str]:
    """The cells, without the empty ones that a spreadsheet leaves at the end of a row."""
    cells = split_line(line.rstrip(",;\t "))
    return cells if any(cells) else []


def _lists_of_five(line: str) -> list[str]:
    return [found for found in _LIST.findall(line) if len(re.findall(r"[\d.]+", found)) == 5]
