"""The numbers, rows and names of a table, whatever format it came in."""

import itertools
import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from attnproof.errors import InputError, unknown

#: Files round their numbers. A row this close to 1 is divided by its exact sum.
ROW_TOLERANCE = Fraction(1, 100)
MAX_TABLE_ENTRIES = 5_000_000
MAX_EXPONENT = 30_000

_DECIMAL = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE]([+-]?\d{1,9}))?", re.ASCII)


@lru_cache(maxsize=4096)
def parse_entry(text: str) -> Fraction:
    """A non-negative decimal, exactly."""
    match = _DECIMAL.fullmatch(text) if len(text) <= 2_000 else None
    if match is None:
        raise InputError(f"{text[:40]!r} is not a number")
    if abs(int(match[1] or 0)) > MAX_EXPONENT:
        raise InputError(f"the exponent of {text[:40]} is past the limit of {MAX_EXPONENT:,}")
    value = Fraction(Decimal(text))
    if value < 0:
        raise InputError(f"the probability {text} is negative")
    return value


def describe_row(child: str, parent_states: Sequence[str]) -> str:
    if not parent_states:
        return f"the table of {child}"
    return f"the row ({', '.join(parent_states)}) of {child}"


def name_intervals(ends: Sequence[str]) -> list[str]:
    """States that a file gives only by the ends of their intervals: `0..50`, `50..100`."""
    return [f"{low}..{high}" for low, high in itertools.pairwise(ends)]


def normalise_row(
    row: Sequence[Fraction], what: str, weights: bool = False, may_be_empty: bool = False
) -> list[Fraction]:
    total = sum(row, Fraction(0))
    if total == 1 or (total == 0 and may_be_empty):
        return list(row)
    if total == 0 or (not weights and abs(total - 1) > ROW_TOLERANCE):
        shown = Decimal(total.numerator) / total.denominator
        rule = "positive" if weights else "within 0.01 of 1"
        raise InputError(f"{what} sums to {shown:.6g}; it must be {rule}")
    return [entry / total for entry in row]


def resolve(name: str, declared: Collection[str], what: str) -> str:
    """The declared name that is meant. Letter case may differ where that is unambiguous."""
    if name in declared:
        return name
    alike = [candidate for candidate in declared if candidate.casefold() == name.casefold()]
    if len(alike) != 1:
        raise InputError(unknown(what, name, declared))
    return alike[0]
