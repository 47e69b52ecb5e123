"""Curves as people give them: an equation, a Cremona label, or a file of either."""

import os
import re
from dataclasses import dataclass

from attnproof.errors import InputError
from attnproof.files import read_text
from attnproof.rank import table
from attnproof.rank.curve import Curve, parse_curve
from attnproof.spreadsheet import folded, read_table

MAX_CURVES = 100_000

_BRACKETED = re.compile(r"\[[^\[\]]*\]")
_COLUMNS = (*Curve._fields, "ainvs", "equation", "curve", "label")


@dataclass(frozen=True)
class Given:
    #: The file and line, if it is from one.
    place: str
    text: str

    def curve(self) -> Curve:
        """A label gives the first curve of its class, which has the same traces and rank."""
        try:
            if table.LABEL.fullmatch(self.text):
                return table.classes().curves[table.find_label(self.text)]
            if re.fullmatch(r"\d+\.[a-z]+\d*", self.text):
                raise InputError(f"{self.text} is an LMFDB label. Give Cremona's, or the equation.")
            return parse_curve(self.text)
        except InputError as error:
            raise InputError(f"{self.place}: {error}" if self.place else str(error)) from None


def curves_in(argument: str) -> list[Given]:
    text = argument.strip()
    names_file = re.search(r"[/\\]|\.[a-z]{2,}$", text, re.IGNORECASE) and "[" not in text
    if not (os.path.exists(argument) or names_file):
        return [Given("", text)]
    found = _read(argument)
    if not 0 < len(found) <= MAX_CURVES:
        raise InputError(f"{argument}: holds {len(found):,} curves, not 1 to {MAX_CURVES:,}")
    return found


def _read(path: str) -> list[Given]:
    """A curve a line, with `#` comments, or a CSV whose header names the columns."""
    lines = [line.partition("#")[0].strip() for line in read_text(path).split("\n")]
    if not any(lines):
        return []
    header, rows = read_table([f"{line}\n" for line in lines[:30]], path, _is_column)
    if not any(map(_is_column, header)):
        filled = [(n, line) for n, line in enumerate(lines, 1) if line.strip(',;"\t ')]
        return [Given(f"{path}:{number}", _curve_text(line)) for number, line in filled]
    header, rows = read_table([f"{line}\n" for line in lines], path, _is_column)
    names = [folded(name) for name in header]
    if set(Curve._fields) & set(names) not in (set(), {"a4", "a6"}, set(Curve._fields)):
        raise InputError(f"{path}: needs the columns a1, a2, a3, a4 and a6, or a4 and a6 alone")
    found = []
    for number, cells in enumerate(rows, 1):
        row = dict(zip(names, (cell.strip() for cell in cells), strict=False))
        if any(row.values()):
            if {"a4", "a6"} <= set(names):
                text = f"[{','.join(row.get(a, '' if a in names else '0') for a in Curve._fields)}]"
            else:
                named = next((row[name] for name in _COLUMNS[5:] if row.get(name)), "")
                # Commas may have split an equation that was not quoted.
                text = _curve_text(",".join(cells) if named.startswith("[") else named)
            found.append(Given(f"{path}, row {number}", text))
    return found


def _is_column(name: str) -> bool:
    return folded(name) in _COLUMNS


def _curve_text(line: str) -> str:
    """In Cremona's tables the equation stands among other fields."""
    bracketed = _BRACKETED.search(line)
    return bracketed[0] if bracketed else line.strip(",;\t ").replace('"', "")
