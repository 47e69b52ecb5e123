"""The shipped curves, one for each isogeny class, and the splits of them."""

import csv
import lzma
import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from attnproof import assets
from attnproof.errors import InputError, unknown
from attnproof.rank.curve import Curve, parse_curve
from attnproof.rank.frobenius import TRACES, equation_traces
from attnproof.rank.primes import Integers

FOLDER = assets.folder_of("rank") / "curves"
TRAINING_CONDUCTOR = 10_000
SPLITS = ("curve", "class", "twist")
LABEL = re.compile(r"([0-9]{1,9})\s*([a-z]+)\s*([0-9]{0,3})", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    labels: list[str]
    #: Minimal equations.
    curves: list[Curve]
    conductor: Integers
    rank: Integers
    #: How many curves the class has.
    size: Integers
    #: The first row of the same curve up to isogeny and quadratic twist.
    twist_group: Integers
    #: L(E, 1), which is 0 at positive rank.
    l_value: NDArray[np.float64]

    def traces(self, rows: Integers) -> Integers:
        return np.array([equation_traces(self.curves[row], TRACES) for row in rows])


@cache
def classes() -> Table:
    """Cremona's 38,042 isogeny classes of conductor below 10,000, with one curve of each."""
    return _read("classes")


@cache
def larger_classes() -> Table:
    """A sample of ranks 0 and 1 with conductors from 10,000 to 500,000. It has no L-values."""
    return _read("larger")


def _read(name: str) -> Table:
    with lzma.open(FOLDER / f"{name}.csv.xz", "rt", encoding="ascii") as file:
        rows = list(csv.DictReader(file))

    def integers(column: str) -> Integers:
        return np.array([int(row[column]) for row in rows])

    own = np.arange(len(rows))
    return Table(
        labels=[row["conductor"] + row["class"] for row in rows],
        curves=[Curve(*(int(row[a]) for a in Curve._fields)) for row in rows],
        conductor=integers("conductor"),
        rank=integers("rank"),
        size=integers("size"),
        twist_group=own - integers("rows_after_twist") if "rows_after_twist" in rows[0] else own,
        l_value=np.array([float(row.get("l_value", "nan")) for row in rows]),
    )


@cache
def _rows_by_label() -> dict[str, int]:
    return {label: row for row, label in enumerate(classes().labels)}


def find_label(label: str) -> int:
    """The row of a Cremona label, such as `37a` or `37a1`."""
    parts = LABEL.fullmatch(label.strip())
    row = parts and _rows_by_label().get(f"{int(parts[1])}{parts[2].lower()}")
    if parts is None or row is None:
        raise InputError(
            f"{label[:40]!r} is not in the table, which holds the Cremona labels of conductor "
            f"below {TRAINING_CONDUCTOR:,}, such as 37a1. Give the equation instead."
        )
    if parts[3] and not 1 <= int(parts[3]) <= classes().size[row]:
        raise InputError(
            f"{label!r}: class {classes().labels[row]} has curves 1 to {classes().size[row]}"
        )
    return row


def named_curve(text: str) -> Curve:
    """An equation as text, or a Cremona label. That gives the first curve of its class, which has
    the same traces and rank."""
    plain = text.strip()
    if LABEL.fullmatch(plain):
        return classes().curves[find_label(plain)]
    if re.fullmatch(r"\d+\.[a-z]+\d*", plain):
        raise InputError(f"{plain} is an LMFDB label. Give Cremona's, or the equation.")
    return parse_curve(plain)


def find_class(conductor: int, traces: Integers) -> int:
    """The row of the class with this conductor, below 10,000, and these 128 traces."""
    table = classes()
    rows = np.flatnonzero(table.conductor == conductor).tolist()
    return next(
        int(row) for row in rows if (equation_traces(table.curves[row], TRACES) == traces).all()
    )


def split(by: str = "class") -> tuple[Integers, Integers]:
    """Row numbers of `classes()` of rank 0 or 1: 80% to train on, and 20% to test on.

    `by` says what is kept apart. With "curve", a row stands once for each curve of its class. Those
    curves have the same traces, so most test inputs are also in training. With "class" none is, and
    with "twist" no test curve has a quadratic twist in training either. Raises InputError for any
    other name.
    """
    if by not in SPLITS:
        raise InputError(unknown("split", by, SPLITS))
    table = classes()
    rows = np.flatnonzero(table.rank <= 1)
    if by == "curve":
        rows = np.repeat(rows, table.size[rows])
    units = table.twist_group[rows] if by == "twist" else np.arange(len(rows))
    distinct = np.unique(units)
    # NumPy promises that this older generator never changes its stream.
    shuffled = np.random.RandomState(0).permutation(distinct)
    test = np.isin(units, shuffled[: round(0.2 * len(distinct))])
    return rows[~test], rows[test]
