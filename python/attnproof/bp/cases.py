"""CSV files of cases: answering one in constant memory, reading one whole, and writing one."""

import csv
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.engines import DEFAULT_ENGINE
from attnproof.bp.model import Model
from attnproof.bp.names import Names, state_reader
from attnproof.bp.network import UNOBSERVED, Network
from attnproof.errors import InputError, unknown
from attnproof.tables import Row, Table, as_text, folded, read_named
from attnproof.tables.cells import is_number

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
    #: The largest of the answered cases' bounds.
    error_bound: float = 0.0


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
    model.engines.check(engine)
    table = read_named(lines, source, _title_test(network, keep))
    kept, columns = _match_columns(table, network, keep, "To copy it to the output, pass --keep")
    used = [
        table.label(c) if c in columns else f"{table.label(c)} copied"
        for c in sorted({*columns, *kept})
    ]
    tally = Tally(table.describe(used))
    shown = list(dict.fromkeys(targets or network.declared))
    labels = [f"{name}={state}" for name in shown for state in network.variables[name]]
    writer = csv.writer(out, lineterminator="\n")
    titles = [*(table.header[c] for c in kept), "status", "log_evidence", *labels]
    writer.writerow(map(as_text, titles))

    decode, rows = _decoder(table, network, columns, kept, decimal), iter(table)
    while batch := list(itertools.islice(rows, max(16, _CELLS_AT_ONCE // network.offsets[-1]))):
        cases, faults = zip(*map(decode, batch), strict=True)
        marginals, log_evidence = answer = model.infer_batch(np.array(cases), engine, targets=shown)
        found = log_evidence.tolist(), marginals.tolist(), answer.error_bound.tolist()
        for row, fault, log, posteriors, bound in zip(batch, faults, *found, strict=True):
            status = fault or ("ok" if log > -math.inf else "impossible evidence")
            numbers = [log, *posteriors] if status == "ok" else [""] * (1 + len(labels))
            writer.writerow([*(as_text(row.cells[c]) for c in kept), status, *numbers])
            if status == "ok":
                tally.ok, tally.error_bound = tally.ok + 1, max(tally.error_bound, bound)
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


def read_cases(
    network: Network, lines: Iterable[str], source: str, ignore: Sequence[str], decimal: str | None
) -> tuple[NDArray[np.int64], list[int], str]:
    """The cases (rows, variables), the line of each, and in words which columns were used.

    Raises InputError, with the line, for any faulty row.
    """
    table = read_named(lines, source, _title_test(network, ignore))
    unused, columns = _match_columns(table, network, ignore, "To leave it out, pass --ignore")
    decode, cases, numbers = _decoder(table, network, columns, unused, decimal), [], []
    for row in table:
        case, fault = decode(row)
        if fault:
            raise InputError(f"{source}:{row.line}: {fault}")
        cases.append(np.array(case, np.int32))
        numbers.append(row.line)
    if not cases:
        raise InputError(f"{source}: has no rows under its header")
    return np.array(cases, np.int64), numbers, table.describe(list(map(table.label, columns)))


def write_cases(network: Network, cases: NDArray[np.int64], out: TextIO) -> None:
    """Complete cases, with a column for each variable that is not hidden."""
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(as_text, network.declared))
    labels = {
        network.index(name): np.array(list(map(as_text, network.variables[name])), object)
        for name in network.declared
    }
    for rows in np.array_split(cases, 1 + cases.size // _CELLS_AT_ONCE):
        writer.writerows(zip(*(states[rows[:, v]] for v, states in labels.items()), strict=True))


def _title_test(network: Network, keep: Sequence[str]) -> Callable[[str], bool]:
    """The test for a cell that marks the header: it names a variable or a kept column.

    A number or the name of a state does not count, since it could be a value in a row.
    """
    titles = set(map(folded, [*network.declared, *keep]))
    titles -= set(map(folded, set(itertools.chain(*network.variables.values()))))
    return lambda cell: folded(cell) in titles and not is_number(cell)


def _match_columns(
    table: Table, network: Network, keep: Sequence[str], mend: str
) -> tuple[list[int], dict[int, str]]:
    """The columns to copy, and the variable of each column that has one."""
    place, variables = f"{table.source}:{table.header_line}", Names(network.declared)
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
                f"{mend} {title!r}."
            )
    return kept, columns


def _decoder(
    table: Table, network: Network, columns: dict[int, str], kept: list[int], decimal: str | None
) -> Callable[[Row], tuple[list[int], str]]:
    """A function from a row to its case (state indices) and its fault, which is "" if none."""
    readers = [(c, network.index(v), state_reader(network, v, decimal)) for c, v in columns.items()]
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
