"""A CSV file of cases in, a CSV file of posteriors out, in constant memory."""

import csv
import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TextIO

import numpy as np

from attnproof.bp.model import DEFAULT_ENGINE, Model, check_engine
from attnproof.bp.network import UNOBSERVED, Network
from attnproof.errors import InputError, unknown
from attnproof.spreadsheet import as_text, folded, read_table

#: These mean "not observed", unless the variable has a state of that name.
MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "?", "*", "-")

_CELLS_AT_ONCE = 500_000


@dataclass
class Tally:
    ok: int = 0
    impossible: int = 0
    invalid: int = 0


class _Names:
    """Finds a name whatever its letter case and spacing, or 1 as 1.0, where one alone fits."""

    def __init__(self, names: Sequence[str]) -> None:
        self.exact = {name: index for index, name in enumerate(names)}
        self.loose: dict[str, int | None] = {}
        for index, name in enumerate(names):
            self.loose[self._key(name)] = None if self._key(name) in self.loose else index

    @staticmethod
    def _key(text: str) -> str:
        return re.sub(r"^(-?\d+)[.,]0+$", r"\1", folded(text))

    def find(self, text: str) -> int | None:
        return self.exact[text] if text in self.exact else self.loose.get(self._key(text))


def answer_cases(
    model: Model,
    lines: Iterable[str],
    out: TextIO,
    *,
    source: str = "cases",
    targets: Sequence[str] = (),
    keep: Sequence[str] = (),
    engine: str = DEFAULT_ENGINE,
) -> Tally:
    """Write one row of posteriors for each case. A faulty or impossible case is marked."""
    network, tally = model.network, Tally()
    check_engine(engine, model.circuit)
    variables = _Names(network.names)
    kept_names = set(map(folded, keep))
    header, rows = read_table(
        lines, source, lambda cell: variables.find(cell) is not None or folded(cell) in kept_names
    )
    kept, columns = _match_columns(header, network, keep, source)
    shown = [network.index(name) for name in targets or network.declared]
    states = [i for v in shown for i in range(network.offsets[v], network.offsets[v + 1])]
    labels = [
        f"{name}={s}" for name in targets or network.declared for s in network.variables[name]
    ]
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(as_text, [*(header[c] for c in kept), "status", "log_evidence", *labels]))

    decode = _decoder(network, columns, {*columns, *kept})
    while batch := list(itertools.islice(rows, max(16, _CELLS_AT_ONCE // network.offsets[-1]))):
        cases, faults = zip(*map(decode, batch), strict=True)
        marginals, log_evidence = model.infer_batch(np.array(cases), engine)
        answers = zip(
            batch, faults, log_evidence.tolist(), marginals[:, states].tolist(), strict=True
        )
        for cells, fault, log, posteriors in answers:
            status = fault or ("ok" if log > -math.inf else "impossible evidence")
            numbers = [log, *posteriors] if status == "ok" else [""] * (1 + len(states))
            copied = [as_text(cells[c]) if c < len(cells) else "" for c in kept]
            writer.writerow([*copied, status, *numbers])
            tally.ok += status == "ok"
            tally.invalid += bool(fault)
            tally.impossible += not fault and status != "ok"
    return tally


def _match_columns(
    header: list[str], network: Network, keep: Sequence[str], source: str
) -> tuple[list[int], dict[int, int]]:
    """The columns to copy, and the variable of each column that has one."""
    variables, titles, kept = _Names(network.names), _Names(header), []
    for name in keep:
        if (column := titles.find(name)) is None:
            raise InputError(f"{source}: --keep: {unknown('column', name, header)}")
        kept.append(column)
    columns: dict[int, int] = {}
    for column, title in enumerate(header):
        if (v := variables.find(title)) is not None:
            if v in columns.values():
                raise InputError(f"{source}: two columns are for {network.names[v]}")
            columns[column] = v
        elif title.strip() and column not in kept:
            raise InputError(
                f"{source}: column {column + 1}: {unknown('variable', title, network.declared)} "
                f"To copy it to the output, pass --keep {title!r}."
            )
    return kept, columns


def _decoder(
    network: Network, columns: dict[int, int], used: set[int]
) -> Callable[[list[str]], tuple[list[int], str]]:
    """From a row's cells to its case, and to what is wrong with it, if anything."""
    states = {c: _Names(network.variables[network.names[v]]) for c, v in columns.items()}
    nothing = [UNOBSERVED] * len(network.sizes)
    # A row no longer than this has every cell under a title.
    plain = next(column for column in itertools.count() if column not in used)

    def decode(cells: list[str]) -> tuple[list[int], str]:
        for column in range(len(cells)) if len(cells) > plain else ():
            if column not in used and cells[column].strip():
                return nothing, f"too many cells: column {column + 1} has no title"
        case = nothing.copy()
        for column, cell in _present(cells, columns):
            if (state := states[column].find(cell)) is not None:
                case[columns[column]] = state
            elif folded(cell) not in MISSING:
                return nothing, f"unknown state {cell!r} of {network.names[columns[column]]}"
        return case, ""

    return decode


def _present(cells: list[str], columns: Iterable[int]) -> Iterator[tuple[int, str]]:
    return ((c, cells[c]) for c in columns if c < len(cells) and cells[c])
