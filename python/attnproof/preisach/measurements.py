"""Measured hysteresis: MicroMag first-order reversal curves, or two columns in time order."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from attnproof.errors import InputError
from attnproof.files import StrPath, read_text
from attnproof.preisach.columns import Floats, parse_number, read_columns

#: The state of the relays before the first sample.
Start = Literal["low", "high", "demagnetised"]

_PARTS = 50
_POINT = re.compile(r'"?([-+.0-9E]+)"?\s*[,;\s]\s*"?([-+.0-9E]+)"?([,;\s].*)?', re.IGNORECASE)


@dataclass(frozen=True)
class Measurement:
    """All that the specimen saw, in time order. The output is NaN where it was not recorded."""

    input: Floats
    output: Floats
    #: The curve that each sample belongs to, or for one long record its stretch.
    part: NDArray[np.int64]
    start: Start = "demagnetised"
    names: tuple[str, str] = ("input", "output")

    @classmethod
    def from_samples(
        cls, u: Floats, y: Floats, names: tuple[str, str] = ("input", "output")
    ) -> "Measurement":
        u, y = np.asarray(u, dtype=np.float64), np.asarray(y, dtype=np.float64)
        if u.ndim != 1 or u.shape != y.shape or not np.isfinite([u, y]).all():
            raise InputError("the input and the output must be finite, and rows of one length")
        return cls(u, y, np.arange(len(u)) * min(_PARTS, len(u)) // max(1, len(u)), names=names)

    @property
    def recorded(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.output)

    @property
    def held_out(self) -> NDArray[np.bool_]:
        """Every fifth curve or stretch."""
        return np.asarray(self.recorded & (self.part % 5 == 2))


def read_measurement(
    path: StrPath, input_column: str | None = None, output_column: str | None = None
) -> Measurement:
    """A MicroMag FORC file or a CSV, told apart by content."""
    text = read_text(path)
    if is_micromag(text):
        return read_forc(text, str(path))
    columns = read_columns(text, str(path))
    first, second = columns.choose(input_column, output_column)
    names = columns.names[first] or "input", columns.names[second] or "output"
    return Measurement.from_samples(columns.numbers(first), columns.numbers(second), names)


def is_micromag(text: str) -> bool:
    return re.match(r'[\s"]*micromag.*data\s+file', text, re.IGNORECASE) is not None


def read_forc(text: str, source: str) -> Measurement:
    """The file leaves out the trip to saturation before each curve, which is put back here."""
    if not re.search(r"first.order\s+reversal", text, re.IGNORECASE):
        raise InputError(f"{source}: a MicroMag file, but not of first-order reversal curves")
    points = _points(text, source)
    stated = _setting(text, r"NData|Number\s+of\s+data")
    if stated is not None and stated != len(points):
        raise InputError(
            f"{source}: the header says {stated:.0f} points and the file has {len(points)}. "
            "Is it cut off?"
        )
    steps = np.diff(points[:, 0])
    if not (steps > 0).any():
        raise InputError(f"{source}: holds no curve")
    # The field rises along a curve, so a fall starts the next, whatever became of blank lines.
    runs = np.split(points, np.flatnonzero(steps < -0.5 * np.median(steps[steps > 0])) + 1)
    if len(runs) > 1 and len(runs[0]) == 1 and runs[0][0, 0] > runs[1][:-1, 0].max(initial=-np.inf):
        # A calibration point stands before each curve.
        runs = [run[:-1] for run in runs[1:-1]] + runs[-1:]
    saturation = max(abs(_setting(text, "HSat") or 0), points[:, 0].max())
    curves = [np.vstack([[saturation, np.nan], run]) for run in runs if len(run)]
    field, moment = np.concatenate(curves).T
    part = np.repeat(np.arange(len(curves)), [len(curve) for curve in curves])
    return Measurement(field.copy(), moment.copy(), part, "high", ("field", "moment"))


def _setting(text: str, name: str) -> float | None:
    found = re.search(rf'^[\s"]{{0,9}}(?:{name})[ \t=:]+([^\s,;"]+)', text, re.I | re.M)
    return parse_number(found[1]) if found else None


def _points(text: str, source: str) -> Floats:
    points: list[tuple[float, float]] = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.replace("\u00a0", " ").strip(" \t,;")
        if points and is_micromag(line):
            return np.array(points)
        found = _POINT.fullmatch(line)
        field, moment = map(parse_number, found.group(1, 2)) if found else (None, None)
        if field is not None and moment is not None:
            points.append((field, moment))
        elif points and line:
            raise InputError(f"{source}:{number}: expected `field,moment`, found {line[:40]!r}")
    raise InputError(f"{source}: the file is cut off: it has no closing line `... Data File ends`")
