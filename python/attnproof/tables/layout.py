"""Finding a table's separator, header and first row, from the start of its file."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from attnproof.errors import InputError
from attnproof.tables.cells import MARKS, is_missing, is_number
from attnproof.tables.rows import SEPARATORS, Table, split, split_line

#: The header is looked for in this many lines. Instruments write far more above it than people.
NAMED_HEAD, NUMERIC_HEAD = 100, 1000

# A spreadsheet's error, such as #DIV/0!, is a damaged value and no comment.
_ERROR = re.compile(r"#([A-Z/0]+[!?]|N/A)")
# Neither a number nor a mark for a missing one, but no title either. "" is what `--` leaves.
_NO_READING = ("inf", "infinity", "none", "missing", "err", "error", ".", "")
_REMARK = re.compile(r"\s*#(\s|#|$)")

Lines = list[tuple[int, str]]
Cells = list[list[str]]


def read_named(
    lines: Iterable[str],
    source: str,
    is_title: Callable[[str], bool],
    *,
    needs_header: bool = True,
    comments: bool = False,
    brackets: bool = False,
    max_rows: int | None = None,
) -> Table:
    """A table whose header is known by its titles.

    `is_title` accepts a cell that names a column and could not be a value. Where no line has one,
    the header is the first line as wide as the rows; or, without `needs_header`, there is none and
    each line is one cell. `comments` passes over lines that start with `#` and are not shaped as
    rows. `brackets` keeps `[1, 2]` in one cell. Raises InputError for an empty file.
    """
    head, filled, rest = _start(lines, source, NAMED_HEAD)
    plain = [(n, line) for n, line in filled if not _REMARK.match(line)] or filled
    # Without comments, a line that starts with `#` may be the header, if no other line is.
    for searched in [plain] if comments else [plain, filled]:
        splits = {s: [split(line, s, brackets) for _, line in searched] for s in SEPARATORS}
        if found := _titled_header(splits, is_title):
            break
    if not found and not needs_header:
        table = Table(source, itertools.chain(head, rest), None, [""], 1, max_rows=max_rows)
        table.is_comment = lambda line: comments and bool(_REMARK.match(line))
        return table
    separator, index = found or _first_full_line(splits)
    number, line = searched[index]
    table = Table(source, itertools.chain(head[number:], rest), separator, [], 0, number)
    table.above = [(n, text) for n, text in head[: number - 1] if text.strip()]
    table.brackets, table.max_rows = brackets, max_rows
    table.header = table.record(number, line)
    if _has_row_names(table.header, splits[separator][index + 1 :], searched[index:]):
        table.header.insert(0, "")
    width = len(table.header)
    table.least_cells = max((c + 1 for c in range(width) if table.header[c]), default=1)
    table.empty_lines_count = width == 1
    if comments:
        table.is_comment = lambda line: _is_comment(line, separator, width, brackets)
    return table


def _start(
    lines: Iterable[str], source: str, count: int
) -> tuple[Lines, Lines, Iterator[tuple[int, str]]]:
    """The first lines, those of them that hold something, and the rest, all numbered."""
    rest = enumerate(lines, 1)
    head = list(itertools.islice(rest, count))
    filled = [(n, line) for n, line in head if line.strip(' \u00a0\t;,|"\r\n')]
    if not filled:
        raise InputError(f"{source}: the file is empty")
    return head, filled, rest


def _usual_width(rows: Cells) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _spans(rows: Cells, index: int) -> bool:
    """Whether a line is as wide as those under it, and is more than a title padded to fit."""
    cells, below = rows[index], rows[index + 1 :]
    padded = not any(cells[1:]) and any(any(row[1:]) for row in below) and len(cells) > 1
    return not below or (len(cells) == _usual_width(below) and not padded)


def _titled_header(
    splits: dict[str, Cells], is_title: Callable[[str], bool]
) -> tuple[str, int] | None:
    candidates, taken = [], dict[int, int]()
    for separator, rows in splits.items():
        known = {i: n for i, cells in enumerate(rows) if (n := sum(map(is_title, cells)))}
        if not known:
            continue
        # Never a later line for having more titles: the rows before it would be lost.
        index = next((i for i in known if known[i] > 1 or _spans(rows, i)), min(known))
        if len(rows[index]) == 1 and separator != ",":
            continue
        # Spaces would also split a line of tabs, and close up its empty cells.
        if known[index] > taken.get(index, 0):
            taken[index] = known[index]
            score = _spans(rows, index), known[index], len(rows[index]), -index
            candidates.append((score, separator, index))
    return max(candidates)[1:] if candidates else None


def _first_full_line(splits: dict[str, Cells]) -> tuple[str, int]:
    separator = next((s for s in SEPARATORS if _usual_width(splits[s]) > 1), ",")
    rows = splits[separator]
    # Only a line with one cell can be told from a header with unknown titles.
    wide = (i for i, cells in enumerate(rows) if any(cells[1:]) and cells[0] != "sep=")
    return separator, next(wide, 0) if _usual_width(rows) > 1 else 0


def _has_row_names(header: list[str], rows: Cells, lines: Lines) -> bool:
    """R's write.table quotes a name before each row, and gives it no cell in the header."""
    longer = all(len(cells) == len(header) + 1 and cells[-1] for cells in rows)
    named = len({cells[0] for cells in rows}) == len(rows) > 0
    return longer and named and all(line.startswith('"') for _, line in lines)


def _is_comment(line: str, separator: str | None, width: int, brackets: bool = False) -> bool:
    """Whether a line is a comment. `#1,yes,no` is not: it is a row whose first cell is an id."""
    if not line.lstrip().startswith("#") or _ERROR.match(line.lstrip()):
        return False
    cells = len(split(line, separator, brackets))
    if _REMARK.match(line):
        return cells != width or width == 1 or separator == " "
    return cells == 1 < width


def read_numeric(
    lines: Iterable[str],
    source: str,
    *,
    decimal: str | None = None,
    least_columns: int = 1,
    max_rows: int | None = None,
) -> Table:
    """A table whose rows are known by their numbers. Titles, a header and units may stand above
    them, and `#` starts a comment.

    A line such as `1,5` is two numbers if `least_columns` is 2 or more. Otherwise the header or
    `decimal` must tell. Raises InputError if they do not, or if there are no numbers.
    """
    if decimal not in (None, *MARKS):
        raise InputError(f"decimal must be 'point' or 'comma', not {decimal!r}")
    head, filled, rest = _start(lines, source, NUMERIC_HEAD)
    plain = [(n, line) for n, line in filled if not _is_comment(line, None, 2)]
    if not any(is_number(cell) for _, line in plain[-50:] for cell in split_line(line)):
        # Every row may start with an id such as `#1`.
        plain = [(n, line) for n, line in filled if not _REMARK.match(line)]
    ending = [line for _, line in plain[len(plain) // 2 :][-50:]]
    separator = max(SEPARATORS, key=lambda s: _fitness([split(line, s) for line in ending]))
    if separator == "," and least_columns == 1 and _is_one_column(plain, source, decimal):
        separator = "\t"
    rows = [split(line, separator) for _, line in plain]
    body = [cells for cells in rows if any(map(is_number, cells))]
    if not body:
        raise InputError(f"{source}: found no columns of numbers")
    body = body[len(body) // 2 :]
    width = _usual_width(body)
    first = _first_row(rows, width, _numeric_columns(body, width))
    start, sample = plain[first][0], rows[first:]
    numeric = _numeric_columns(sample, width) or _numeric_columns(body, width) or [0]
    if 0 not in numeric:
        # A first column of ids may hold `#1`.
        while start > 1 and _is_id_row(head[start - 2][1], separator, width):
            start -= 1

    table = Table(source, itertools.chain(head[start - 1 :], rest), separator, [""] * width, width)
    table.numeric, table.sample, table.max_rows = numeric, sample, max_rows
    table.above = [(n, line) for n, line in filled if n < start]
    _take_header(table, [line for line in plain if line[0] >= start])
    if separator != " ":
        # Notes at the end of a row may be left off. Between spaces, a gap would shift the rest.
        table.least_cells = numeric[-1] + 1
    table.empty_lines_count = len(table.header) == 1
    table.is_comment = lambda line: (
        _is_comment(line, None, 2) and not (0 not in numeric and _is_id_row(line, separator, width))
    )
    return table


def _fitness(rows: Cells) -> tuple[int, int]:
    """A score for a separator. The right one splits most lines into numbers, and leaves the least
    other text.
    """
    split_rows = sum(len(cells) > 1 and any(map(is_number, cells)) for cells in rows)
    return split_rows, -sum(not _is_value(cell) for cells in rows for cell in cells)


def _is_value(cell: str) -> bool:
    damaged = _ERROR.match(cell) or cell.lstrip("+-").casefold() in _NO_READING
    return is_number(cell) or is_missing(cell) or bool(damaged)


def _is_one_column(lines: Lines, source: str, decimal: str | None) -> bool:
    """Whether lines such as `1,5` hold one number each, though a comma would split them."""
    texts = [line.strip() for _, line in lines]
    first = next((i for i, text in enumerate(texts) if is_number(text)), None)
    if first is None or any("," in text and not is_number(text) for text in texts[first:]):
        return False
    if first and "," in texts[first - 1]:
        return False
    if decimal:
        return decimal == "comma" or not all("," in text for text in texts[first:])
    if (first and lines[first - 1][0] + 1 == lines[first][0]) or not all(
        "," in text for text in texts[first:]
    ):
        return True
    raise InputError(
        f"{source}:{lines[first][0]}: {texts[first]!r} may be one number or two. "
        "Pass --decimal comma for one, or --decimal point for two."
    )


def _numeric_columns(rows: Cells, width: int) -> list[int]:
    """The columns that hold numbers, and no more cells of text than of numbers."""
    columns = [[cells[c] for cells in rows if c < len(cells)] for c in range(width)]
    return [
        c
        for c, cells in enumerate(columns)
        if sum(map(is_number, cells)) >= max(1, sum(not _is_value(cell) for cell in cells))
    ]


def _first_row(rows: Cells, width: int, numeric: list[int]) -> int:
    def is_sound(cells: list[str]) -> bool:
        fits = len(cells) == width and all(_is_value(cells[c]) for c in numeric)
        return fits and any(map(is_number, cells))

    def is_damaged(cells: list[str]) -> bool:
        values = [cells[c] for c in numeric if c < len(cells)]
        gaps = len(cells) == width and any(values) and all(map(_is_value, values))
        return gaps or any(map(is_number, values))

    first = next((i for i, cells in enumerate(rows) if is_sound(cells)), len(rows) - 1)
    # A row with a gap or a stray word is data, and must not pass for a title.
    while first and is_damaged(rows[first - 1]):
        first -= 1
    # pandas numbers the columns that have no names, and leaves its index untitled.
    numbered = width > 1 and rows[first] == ["", *map(str, range(width - 1))]
    return first + 1 if numbered and first + 1 < len(rows) and rows[first + 1][0] else first


def _is_id_row(line: str, separator: str, width: int) -> bool:
    cells = split(line, separator)
    shaped = len(cells) == width and any(map(is_number, cells))
    return shaped and cells[0].startswith("#") and cells[0] != "#"


def _take_header(table: Table, rows: Lines) -> None:
    """Sets the header: the last line above the rows that has a title for every column of numbers.
    If that line holds units, the header is the one above it.
    """
    width, titled = len(table.header), []
    for number, line in table.above[-3:]:
        # numpy writes its header as a comment.
        cells = split(re.sub(r"^\s*#+ *(?=\w)", "", line), table.separator)
        if len(cells) == width - 1 and _has_row_names(cells, table.sample, [(number, line), *rows]):
            cells = ["", *cells]
        fits = len(cells) == width or (len(cells) > table.numeric[-1] and table.separator != " ")
        if fits and all(cells[c] for c in table.numeric if c or width == 1):
            titled.append((number, line, cells))
    titled = [found for found in titled if not _REMARK.match(found[1])] or titled[-1:]
    if titled:
        units = len(titled) > 1 and width > 1 and titled[-2][0] + 1 == titled[-1][0]
        table.header_line, line, cells = titled[-2 if units else -1]
        table.header = cells + [""] * (width - len(cells))
        table.above.remove((table.header_line, line))
