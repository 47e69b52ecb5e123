"""The quick way through a probability block that holds only plain rows, as nearly all do.

It gives up at anything else, and at any fault. The tokenizer then reads the block, and says what is
wrong.
"""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from attnproof.bp.decimal_table import DecimalTable

_ROW = r"""(?:\(([^()"“”;|{}\\]*+)\)|table\s)([0-9.,eE+\s-]*+);"""
_PLAIN_ROW = re.compile(rf"\s*+{_ROW}", re.ASCII)
#: Up to the block's closing brace.
PLAIN_BLOCK = re.compile(rf"(?:\s*+{_ROW})++\s*+\}}", re.ASCII)
_ZERO = re.compile(r"\s*[0.]+(?:[eE][+-]?\d\d?)?\s*")
_PLAIN_STATE = re.compile(r"(?!.*/[/*])[^\s,]+")


def read_rows(body: str, parents: Sequence[Sequence[str]], width: int) -> DecimalTable | None:
    """`body` matches `PLAIN_BLOCK`, and `parents` has each parent's states."""
    rows = _PLAIN_ROW.findall(body)
    if not all(map(_PLAIN_STATE.fullmatch, itertools.chain(*parents))):
        return None
    by_states, keys = dict(rows), list(map(", ".join, itertools.product(*parents)))
    if len(rows) != len(keys):
        return None
    if keys[0] not in by_states:
        by_states = {", ".join(map(str.strip, key.split(","))): numbers for key, numbers in rows}
    try:
        ordered = [by_states[key] for key in keys]
        if any(numbers.count(",") != width - 1 for numbers in ordered):
            return None
        text = ",".join(ordered)
        numbers = text.split(",")
        # Tables repeat their numbers a great deal.
        floats = {number: float(number) for number in set(numbers)}
    except (KeyError, ValueError):
        return None
    for number, value in floats.items():
        if len(number) > 100 or not (1e-200 < value < 2 or _ZERO.fullmatch(number)):
            return None
    written = np.fromiter(map(floats.__getitem__, numbers), float, len(numbers)).reshape(-1, width)
    return DecimalTable(text, written) if abs(written.sum(1) - 1).max() < 0.009 else None
