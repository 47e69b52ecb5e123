"""What one cell holds: a name, a number or nothing."""

import math
import re
import unicodedata

MARKS = ("point", "comma")

_MISSING = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "?", "*", "-"])
_PLAIN = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_GROUPED = {
    "point": re.compile(r"[+-]?[1-9][0-9]{0,2}([,'’ ])[0-9]{3}(\1[0-9]{3})*(\.[0-9]+)?"),
    "comma": re.compile(r"[+-]?[1-9][0-9]{0,2}([.'’ ])[0-9]{3}(\1[0-9]{3})*(,[0-9]+)?"),
}


def folded(text: str) -> str:
    """The text without letter case, spacing, invisible marks or differences in Unicode form."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c for c in plain if not c.isspace() and unicodedata.category(c) != "Cf")


def is_missing(cell: str) -> bool:
    """Whether the cell is empty, or holds a mark for no value, such as `NA`."""
    return folded(cell) in _MISSING


def parse_number(cell: str, decimal: str = "point") -> float | None:
    """The finite number in a cell, or None. `decimal` is "point" or "comma", and the other mark
    may then only group thousands."""
    text = cell
    if decimal != "point" or not _PLAIN.fullmatch(text):
        # Superscripts are no decimal digits, and NFKC would read 10² as 102.
        if any(c.isdigit() and not c.isdecimal() for c in text):
            return None
        text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
        if grouped := _GROUPED[decimal].fullmatch(text):
            text = text.replace(grouped[1], "")
        if decimal == "comma":
            if "." in text or text.endswith(","):
                return None
            text = text.replace(",", ".")
        if not _PLAIN.fullmatch(text):
            return None
    return value if math.isfinite(value := float(text)) else None


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return any(parse_number(cell, mark) is not None for mark in MARKS)


def as_text(cell: str) -> str:
    """The cell, marked so that no spreadsheet runs it as a formula."""
    formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not is_number(cell)
    return f"'{cell}" if formula else cell
