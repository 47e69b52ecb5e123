"""The curves that an argument names: one, or those of a file, streamed."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from attnproof.errors import InputError
from attnproof.files import stream_lines
from attnproof.rank.curve import Curve
from attnproof.rank.given import Given, filled_cells, from_cells, from_line
from attnproof.tables import Row, Table, folded, parse_number, read_named

# Titles without their letter case, spaces, hyphens and underscores. The earlier is preferred.
_EQUATIONS = (
    "ainvs",
    "ainvariants",
    "weierstrasscoefficients",
    "coefficients",
    "weierstrassequation",
    "equation",
    "curve",
)
_LABELS = ("cremonalabel", "clabel", "label")
_IDS = ("id", "name", "lmfdblabel", *_LABELS)

# The LMFDB's CSV download makes each title a link.
_LINK = re.compile(r'=HYPERLINK\(".*",\s*"(.*)"\)', re.IGNORECASE)
_DOWNLOAD = re.compile(r"(#|//|\\\\|/\*)\s*(Search link:|.* downloaded from the LMFDB)")


def names_file(argument: str) -> bool:
    text = argument.strip()
    like_a_path = re.search(r"[/\\]|\.[a-z]{2,}$", text, re.IGNORECASE)
    like_a_curve = "[" in text or re.fullmatch(r"\d+\.[a-z]{2}", text)
    return os.path.exists(argument) or bool(like_a_path and not like_a_curve)


@dataclass(frozen=True)
class CurveReader:
    encoding: str | None = None
    #: "point" or "comma".
    decimal: str | None = None
    #: The title or number of the column of ids, if it is not to be found by its title.
    id_column: str | None = None
    #: Hears which columns are used, and which lines are left out.
    note: Callable[[str], None] = lambda text: None

    def curves_in(self, argument: str) -> Iterator[Given]:
        """The curves of a file. A bad row is yielded too, with its fault.

        Raises InputError for what is wrong with the whole file.
        """
        if not names_file(argument):
            yield Given(argument.strip())
            return
        lines = _Download(stream_lines(argument, encoding=self.encoding))
        table = read_named(
            lines, argument, _is_title, needs_header=False, comments=True, brackets=True
        )
        rows = self._in_columns(table) if table.header_line else self._in_lines(table, lines.is_one)
        given = None
        for given in rows:
            yield given
        if given is None:
            raise InputError(f"{argument}: holds no curves")
        if table.passed_over:
            self.note(f"{argument}: comments and empty rows passed over: {table.passed_over:,}.")

    def _in_columns(self, table: Table) -> Iterator[Given]:
        table.header = [_LINK.sub(r"\1", title) for title in table.header]
        columns = _curve_columns(table)
        id_column = next((c for c in [*_titled(table, _IDS), 0] if c not in columns), None)
        if self.id_column is not None:
            id_column = table.find(self.id_column)
        used = [f"curves from {', '.join(map(table.label, columns))}"]
        if id_column is not None:
            used.append(f"ids from {table.label(id_column)}")
        self.note(table.describe(used))
        for line, cells, fault in _filled(table):
            chosen = [cells[column] for column in columns]
            name = None if id_column is None else cells[id_column]
            given = Given(",".join(chosen), name, table.source, line, fault)
            if not fault and not any(chosen):
                given = replace(given, fault="the curve is missing")
            elif folded(cells[0]).rstrip(":") in ("total", "totals", "sum"):
                given = replace(given, fault=f"the row {cells[0]!r} is no curve. Remove it.")
            elif not fault and len(chosen) > 1:
                try:
                    given = replace(given, text=from_cells(chosen, self.decimal))
                except InputError as error:
                    given = replace(given, fault=str(error))
            yield given

    def _in_lines(self, table: Table, from_lmfdb: bool) -> Iterator[Given]:
        if self.id_column is not None:
            raise InputError(f"{table.source}: has no header, so no column {self.id_column!r}")
        self.note(table.describe(["no header, so a curve a line"]))
        titles: list[str] = []
        for count, (number, (whole,), _) in enumerate(table):
            line = re.split(r"(?<=[\s\]])#", whole)[0].strip()
            cells = filled_cells(line)
            # `#1` may be an id, so only `#` before anything else starts a comment.
            if not cells or (line[0] == "#" and not re.match(r"#(\d|\w+\W+\[)", line)):
                table.passed_over += 1
                continue
            numbers = [parse_number(cell) is not None for cell in cells]
            if count == 0 and len(cells) > 1 and "[" not in line and not any(numbers):
                titles = cells
            elif len(cells) == len(titles) and all(numbers):
                raise _no_columns(table, titles)
            try:
                yield Given(*from_line(line, self.decimal, from_lmfdb), table.source, number)
            except InputError as error:
                yield Given(line, None, table.source, number, str(error))


class _Download:
    """Lines, with the program around the data of an LMFDB download turned into comments."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines, self.is_one = lines, False

    def __iter__(self) -> Iterator[str]:
        for number, line in enumerate(self.lines):
            self.is_one = self.is_one or (number < 3 and bool(_DOWNLOAD.match(line)))
            is_program = self.is_one and not re.match(r'["\[\d\n-]', line)
            yield "#\n" if is_program else line


def _name(title: str) -> str:
    return re.sub(r"[-_]", "", folded(_LINK.sub(r"\1", title)))


def _is_title(cell: str) -> bool:
    return _name(cell) in (*Curve._fields, *_EQUATIONS, *_LABELS, "lmfdblabel")


def _titled(table: Table, names: Iterable[str]) -> list[int]:
    return [c for name in names for c, title in enumerate(table.header) if _name(title) == name]


def _curve_columns(table: Table) -> list[int]:
    """The curve's columns: the coefficients, or else the equation, or else the label."""
    # An equation has no a5, so beside one the others are traces.
    columns = [] if _titled(table, ["a5"]) else _titled(table, Curve._fields)
    columns = columns or _titled(table, (*_EQUATIONS, *_LABELS))[:1]
    names = tuple(_name(table.header[column]) for column in columns)
    for name in names:
        if len(twice := _titled(table, [name])) > 1:
            raise InputError(f"{table.source}: has both {' and '.join(map(table.label, twice))}")
    if not columns or (names[0] in Curve._fields and names not in (Curve._fields, ("a4", "a6"))):
        raise _no_columns(table, table.header)
    return columns


def _no_columns(table: Table, titles: list[str]) -> InputError:
    return InputError(
        f"{table.source}: has the columns {', '.join(titles)[:200]}. It needs a1, a2, a3, a4 and "
        "a6 with no a5, or a4 and a6 alone, or ainvs, or a Cremona label under label."
    )


def _filled(table: Table) -> Iterator[Row]:
    """In a single column an empty cell is a row, so that the answers line up, unless it is last."""
    waiting: list[Row] = []
    for row in table:
        if any(row.cells) or row.fault.startswith("too many"):
            yield from waiting
            waiting = []
            yield row
        elif len(table.header) == 1:
            waiting.append(row)
        else:
            table.passed_over += 1
