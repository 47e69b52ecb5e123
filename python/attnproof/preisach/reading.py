"""Files of measured hysteresis: a table in time order, or the file of a magnetometer."""

from dataclasses import dataclass

import numpy as np

from attnproof.errors import InputError
from attnproof.files import StrPath, decode_lines, read_bytes
from attnproof.preisach import instruments, reversal
from attnproof.preisach.measurements import MAX_SAMPLES, Floats, Measurement, Origin, stretches
from attnproof.tables import Table, folded, read_numeric
from attnproof.tables.numbers import Numbers, choose_columns, read_numbers

_ROLES = ("input", "output")
_MICROMAG_TITLES = ("field", "moment")


def read_measurement(
    path: StrPath,
    input_column: str | int | None = None,
    output_column: str | int | None = None,
    *,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Measurement:
    """Reads the file `path`: a table in time order, or a MicroMag, Lake Shore or PPMS file.

    `input_column` and `output_column` are each a title or a number from 1. By default they are an
    instrument's field and moment, or the only two columns with numbers. `encoding` is UTF-8 by
    default, and Latin-1 for MicroMag. `decimal` is "point" or "comma". Reversal curves get back the
    saturating field before each curve, which files leave out, and are corrected for drift.

    Raises InputError, with the line, for a file that is damaged, ambiguous or too long.
    """
    wanted = [None if column is None else str(column) for column in (input_column, output_column)]
    return DataFile.open(path, encoding, decimal, 2, MAX_SAMPLES).measurement(*wanted)


@dataclass(frozen=True)
class DataFile:
    """A file whose header has been read. Its rows can be read once."""

    table: Table
    instrument: instruments.Instrument | None
    decimal: str | None

    @classmethod
    def open(
        cls,
        path: StrPath,
        encoding: str | None,
        decimal: str | None,
        least_columns: int,
        max_rows: int | None = None,
    ) -> "DataFile":
        data, source = read_bytes(path), str(path)
        if not instruments.is_micromag(data):
            lines = decode_lines(data, source, encoding)
            table = read_numeric(
                lines, source, decimal=decimal, least_columns=least_columns, max_rows=max_rows
            )
            return cls(table, instruments.recognise(table), decimal)
        lines = decode_lines(data, source, encoding or "latin-1")
        instrument, points = instruments.micromag(lines, source)
        table = read_numeric(points, source, least_columns=2, max_rows=max_rows)
        table.header[:2] = _MICROMAG_TITLES
        return cls(table, instrument, "point")

    @property
    def has_reversal_curves(self) -> bool:
        return self.instrument is not None and self.instrument.reversal_curves

    def measurement(self, input_column: str | None, output_column: str | None) -> Measurement:
        table, instrument = self.table, self.instrument
        first, second = columns = self._two_columns(input_column, output_column)
        if instrument and instrument.segments is not None:
            columns = [*columns, instrument.segments]
        # An instrument leaves the moment empty where it took no reading.
        found = self._numbers(columns, gaps=[second] if instrument else [])
        inputs, outputs = found.values.T[:2].copy()
        said = table.describe([f"input {table.label(first)}", f"output {table.label(second)}"])
        if len(unread := found.lines[np.isnan(outputs)]):
            said += f" Rows with no output: {len(unread):,}, the first on line {unread[0]}."
        names = table.header[first] or _ROLES[0], table.header[second] or _ROLES[1]
        origin = Origin(table.source, found.lines, said)
        points = Measurement(inputs, outputs, stretches(len(inputs)), names=names, origin=origin)
        if not (instrument and instrument.reversal_curves):
            return points
        if instrument.segments is None:
            firsts, calibration = reversal.split_at_falls(inputs)
        else:
            firsts, calibration = reversal.split_by_number(inputs, found.values[:, 2])
        return reversal.as_reversal_curves(points, firsts, calibration, instrument.saturation)

    def _two_columns(self, *wanted: str | None) -> list[int]:
        if self.instrument is None or None not in wanted:
            first, second = choose_columns(self.table, *wanted)
        else:
            given = {k: self.table.find(name) for k, name in enumerate(wanted) if name is not None}
            usual = self.instrument.columns
            swapped = given.get(0) == usual[1] or given.get(1) == usual[0]
            first, second = (given.get(k, usual[1 - k if swapped else k]) for k in (0, 1))
        if first == second:
            label = self.table.label(first)
            raise InputError(f"{self.table.source}: {label} cannot be both input and output")
        if self.instrument and self.has_reversal_curves and first != self.instrument.columns[0]:
            field = self.table.label(self.instrument.columns[0])
            raise InputError(f"{self.table.source}: the input of reversal curves is {field}")
        return [first, second]

    def column(
        self, column: str | None, names: tuple[str, str], role: int
    ) -> tuple[Floats, Origin]:
        """The inputs (role 0) or the outputs (1) for a model with these `names`."""
        table = self.table
        index = self._usual_column(names, role) if column is None else table.find(column)
        found = self._numbers([index], gaps=[])
        said = table.describe([f"{_ROLES[role]} {table.label(index)}"])
        return found.values[:, 0], Origin(table.source, found.lines, said)

    def _usual_column(self, names: tuple[str, str], role: int) -> int:
        """The one with the model's name for it, else the usual of two, else the only one."""
        table = self.table
        titles = [folded(title) for title in table.header]
        if folded(names[role]) in titles:
            return table.find(names[role])
        if self.instrument:
            return self.instrument.columns[role]
        if len(table.numeric) == 2 and not any(titles):
            return table.numeric[role]
        index = choose_columns(table, None)[0]
        if titles[index] == folded(names[1 - role]):
            raise InputError(
                f"{table.source}: {table.label(index)} is the model's {_ROLES[1 - role]}, and no "
                f"column is its {_ROLES[role]}, {names[role]!r}. Did you mean "
                f"`preisach {('invert', 'run')[role]}`? If not, say so with --column {index + 1}."
            )
        return index

    def _numbers(self, columns: list[int], gaps: list[int]) -> Numbers:
        found = read_numbers(self.table, columns, self.decimal, gaps)
        stated = self.instrument.count if self.instrument else None
        if stated is not None and stated != len(found.lines):
            raise InputError(
                f"{self.table.source}: the header says {stated:.0f} points and the file has "
                f"{len(found.lines)}. Is it cut off?"
            )
        return found
