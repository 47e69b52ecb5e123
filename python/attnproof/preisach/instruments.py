"""What the files of magnetometers say beyond their table: MicroMag, Lake Shore and PPMS."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from attnproof.errors import InputError
from attnproof.tables import Table, folded, parse_number, split_line

# Both the first line and the last.
_MICROMAG = re.compile(r'[\s"]*micromag.*data\W*file', re.IGNORECASE)
_MICROMAG_HEAD = 900
_LAKE_SHORE_TITLES = ["step", "iteration", "segment"]


@dataclass(frozen=True)
class Instrument:
    #: The columns of the field and of the moment.
    columns: tuple[int, int]
    reversal_curves: bool = False
    #: The field that saturates the specimen before each curve, or 0 if the file does not say.
    saturation: float = 0.0
    #: The column that numbers the curves and the calibration points, if there is one.
    segments: int | None = None
    #: How many points the file says that it has.
    count: float | None = None


def is_micromag(data: bytes) -> bool:
    """Whether a file begins with MicroMag's signature, in whatever encoding it was saved."""
    ascii_start = re.sub(rb"[^\t-~]", b"", data[:400]).decode()
    return _MICROMAG.match(ascii_start) is not None


def micromag(lines: Iterator[str], source: str) -> tuple[Instrument, Iterator[str]]:
    """What the header says, and the lines with all but the points emptied.

    Raises InputError for a measurement of another kind, and at the end of a file that is cut off.
    """
    head = list(itertools.islice(lines, _MICROMAG_HEAD))
    first = next((number for number, line in enumerate(head) if _is_point(line)), len(head))
    kind = next((line.strip(' \t\n,;"') for line in head[1:] if any(map(str.isalpha, line))), "")
    reversal_curves = bool(re.search(r"first.order\s+reversal", kind, re.IGNORECASE))
    if not (reversal_curves or re.search(r"vs\.?\s+field|hysteresis", kind, re.IGNORECASE)):
        raise InputError(
            f"{source}: a MicroMag file of {kind[:60]!r}, not of a loop or of reversal curves"
        )
    instrument = Instrument(
        (0, 1),
        reversal_curves,
        abs(_setting(head[:first], "HSat") or 0),
        count=_setting(head[:first], r"NData|Number\s+of\s+data"),
    )
    points = _until_closing_line(itertools.chain(head[first:], lines), first + 1, source)
    return instrument, itertools.chain(["\n"] * first, points)


def _is_point(line: str) -> bool:
    """The header may hold a table of the sweep's segments, in which each row has a number."""
    cells = [cell for cell in split_line(line) if cell]
    numbers = all(parse_number(cell) is not None for cell in cells[:2])
    return len(cells) > 1 and numbers and not (len(cells) > 5 and cells[0].isdecimal())


def _until_closing_line(lines: Iterator[str], first: int, source: str) -> Iterator[str]:
    numbered = enumerate(lines, first)
    for _, line in numbered:
        if _MICROMAG.match(line):
            break
        yield line
    else:
        raise InputError(
            f"{source}: the file is cut off: it has no closing line `... Data File ends`"
        )
    for number, line in numbered:
        if any(map(str.isalnum, line)):
            raise InputError(f"{source}:{number}: there is more after the file's closing line")


def _setting(lines: Iterable[str], name: str, unit: str = "") -> float | None:
    pattern = re.compile(rf'[\s"]{{0,9}}(?:{name})[\s=:]+([^\s,;"]+)\s*{unit}', re.IGNORECASE)
    return next((parse_number(found[1]) for line in lines if (found := pattern.match(line))), None)


def recognise(table: Table) -> Instrument | None:
    """The instrument of a table from Lake Shore's or Quantum Design's software, if it is one.

    Raises InputError for remanence curves, whose moment is not that at the field beside it.
    """
    titles, above = [folded(title) for title in table.header], [line for _, line in table.above]
    sections = {folded(line).strip(',;"') for line in above}
    lake_shore = titles[:3] == _LAKE_SHORE_TITLES
    fields, moments = (
        [column for column in table.numeric if re.search(pattern, titles[column])]
        for pattern in ("^(magnetic)?field", "moment|magnetization")
    )
    if not ((lake_shore or "[data]" in sections) and fields and moments):
        return None
    if "#remanencecurvesmeasurement" in sections:
        raise InputError(f"{table.source}: holds remanence curves, not a loop or reversal curves")
    if not (lake_shore and "#forcmeasurement" in sections):
        return Instrument((fields[0], moments[0]))
    unit = table.header[fields[0]].rpartition("[")[2].rstrip("]")
    saturation = _setting(above, "Saturation field", rf"{re.escape(unit)}\b")
    return Instrument((fields[0], moments[0]), True, abs(saturation or 0), segments=2)
