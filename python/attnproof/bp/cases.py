"""A CSV file of cases in, a CSV file of posteriors out, in constant memory."""

import csv
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TextIO

import numpy as np

from attnproof.bp.model import DEFAULT_ENGINE, Model, check_engine
from attnproof.bp.network import UNOBSERVED, Network
from attnproof.errors import InputError, unknown
from attnproof.tables import Row, Table, as_text, folded, is_missing, parse_number, read_named
from attnproof.tables.cells import MARKS, is_number

_CELLS_AT_ONCE = 500_000


@dataclass
class Tally:
    #: Which columns were used, in words.
    description: str
    ok: int = 0
    impossible: int = 0
    invalid: int = 0
    #: The line and the status of the first case that was not answered.
    first_failure: str = ""


class _Names:
    """Finds a name as written, or else the only one that differs in letter case or spacing, or
    that is the same number."""

    def __init__(self, names: Sequence[str]) -> None:
        self.exact = {name: index for index, name in enumerate(names)}
        self.loose: dict[str | float, int | None] = {}
        for index, name in enumerate(names):
            key = folded(name) if (value := parse_number(name)) is None else value
            self.loose[key] = None if key in self.loose else index

    def find(self, text: str, decimal: str = "point") -> int | None:
        if text in self.exact:
            return self.exact[text]
        value = parse_number(text, decimal)
        return self.loose.get(folded(text) if value is None else value)


def answer_cases(
    model: Model,
    lines: Iterable[str],
    out: TextIO,
    *,
    source: str = "cases",
    targets: Sequence[str] = (),
    keep: Sequence[str] = (),
    engine: str = DEFAULT_ENGINE,
    decimal: str | None = None,
) -> Tally:
    """Writes one row of posteriors for each case. A faulty or impossible case is marked.

    Raises InputError for a faulty header, and if no case at all is answered.
    """
    network = model.network
    check_engine(engine, model.circuit)
    table = read_named(lines, source, _title_test(network, keep))
    kept, columns = _match_columns(table, network, keep)
    used = [
        table.label(c) if c in columns else f"{table.label(c)} copied"
        for c in sorted({*columns, *kept})
    ]
    tally = Tally(table.describe(used))
    shown = [network.index(name) for name in targets or network.declared]
    states = [i for v in shown for i in range(network.offsets[v], network.offsets[v + 1])]
    labels = [
        f"{name}={s}" for name in targets or network.declared for s in network.variables[name]
    ]
    writer = csv.writer(out, lineterminator="\n")
    titles = [*(table.header[c] for c in kept), "status", "log_evidence", *labels]
    writer.writerow(map(as_text, titles))

    decode, rows = _decoder(table, network, columns, kept, decimal), iter(table)
    while batch := list(itertools.islice(rows, max(16, _CELLS_AT_ONCE // network.offsets[-1]))):
        cases, faults = zip(*map(decode, batch), strict=True)
        marginals, log_evidence = model.infer_batch(np.array(cases), engine)
        answers = zip(
            batch, faults, log_evidence.tolist(), marginals[:, states].tolist(), strict=True
        )
        for row, fault, log, posteriors in answers:
            status = fault or ("ok" if log > -math.inf else "impossible evidence")
            numbers = [log, *posteriors] if status == "ok" else [""] * (1 + len(states))
            writer.writerow([*(as_text(row.cells[c]) for c in kept), status, *numbers])
            if status == "ok":
                tally.ok += 1
                continue
            if fault:
                tally.invalid += 1
            else:
                tally.impossible += 1
            tally.first_failure = tally.first_failure or f"{source}:{row.line}: {status}"
    if not tally.ok:
        cause = tally.first_failure or f"{source}: has no rows under its header"
        raise InputError(f"no case was answered. {cause}")
    return tally


def _title_test(network: Network, keep: Sequence[str]) -> Callable[[str], bool]:
    """The test for a cell that marks the header: it names a variable or a kept column.

    A number or the name of a state does not count, since it could be a value in a row.
    """
    titles = set(map(folded, [*network.declared, *keep]))
    titles -= set(map(folded, set(itertools.chain(*network.variables.values()))))
    return lambda cell: folded(cell) in titles and not is_number(cell)


def _match_columns(
    table: Table, network: Network, keep: Sequence[str]
) -> tuple[list[int], dict[int, str]]:
    """The columns to copy, and the variable of each column that has one."""
    place, variables = f"{table.source}:{table.header_line}", _Names(network.declared)
    kept = [table.find(name) for name in keep]
    # R and pandas leave the column of row names untitled.
    if not table.header[0] and 0 not in kept:
        kept.insert(0, 0)
    columns: dict[int, str] = {}
    for column, title in enumerate(table.header):
        if (v := variables.find(title)) is not None:
            if network.declared[v] in columns.values():
                raise InputError(f"{place}: two columns are for {network.declared[v]}")
            columns[column] = network.declared[v]
        elif title and column not in kept:
            raise InputError(
                f"{place}: column {column + 1}: {unknown('variable', title, network.declared)} "
                f"To copy it to the output, pass --keep {title!r}."
            )
    return kept, columns


def _decoder(
    table: Table, network: Network, columns: dict[int, str], kept: list[int], decimal: str | None
) -> Callable[[Row], tuple[list[int], str]]:
    """A function from a row to its case (state indices) and its fault, which is "" if none."""
    readers = [
        (c, network.index(v), _state_reader(network, v, decimal)) for c, v in columns.items()
    ]
    untitled = [c for c in range(len(table.header)) if c not in columns and c not in kept]
    nothing = [UNOBSERVED] * len(network.sizes)

    def decode(row: Row) -> tuple[list[int], str]:
        if row.fault:
            return nothing, row.fault
        for column in untitled:
            if row.cells[column]:
                return nothing, f"too many cells: column {column + 1} has no title"
        case = nothing.copy()
        for column, variable, state_in in readers:
            if isinstance(state := state_in(row.cells[column]), str):
                return nothing, state
            case[variable] = state
        return case, ""

    return decode


def _state_reader(network: Network, name: str, decimal: str | None) -> Callable[[str], int | str]:
    """A function from a cell to the index of a state of `name`, or to a message if it is none."""
    states = _Names(network.variables[name])

    @lru_cache(maxsize=256)
    def state_in(cell: str) -> int | str:
        if cell in states.exact:
            return states.exact[cell]
        marks = [decimal] if decimal else [m for m in MARKS if parse_number(cell, m) is not None]
        if len({parse_number(cell, mark) for mark in marks}) > 1:
            return f"ambiguous state {cell!r} of {name}: pass --decimal point or --decimal comma"
        state = states.find(cell, *marks[:1])
        if not is_missing(cell):
            return f"unknown state {cell!r} of {name}" if state is None else state
        if state is None:
            return UNOBSERVED
        return f"ambiguous state {cell!r} of {name}: it may also mean that there is no value"

    return state_in
