"""A fitted Preisach model: predicting, inverting, saving and loading. It needs no torch."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from attnproof.errors import InputError, unknown
from attnproof.files import StrPath, read_text, write_atomically
from attnproof.preisach import curves, kernels
from attnproof.preisach.columns import Floats
from attnproof.preisach.measurements import Start

FORMAT = "attnproof.preisach.model"
VERSION = 1


@dataclass(frozen=True)
class Hysteresis:
    """offset + sign · (smooth relays + a reversible part). It saturates outside its levels."""

    levels: Floats
    #: Not negative. As in `scan`, only the entries below the diagonal count.
    measure: Floats
    #: How much the reversible part rises from each level to the next. Not negative.
    reversible: Floats
    offset: float
    #: −1 if the output falls as the input rises.
    sign: int = 1
    start: Start = "demagnetised"
    names: tuple[str, str] = ("input", "output")
    #: How well it fitted its data.
    errors: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        count = self.levels.size
        shapes = self.levels.shape, self.measure.shape, self.reversible.shape
        if count < 2 or shapes != ((count,), (count, count), (count - 1,)):
            raise InputError(f"levels, measure and reversible do not fit together: {shapes}")
        weights = np.append(self.measure, self.reversible)
        if not np.isfinite([*self.levels, self.offset, weights.sum()]).all():
            raise InputError("the model holds NaN or an infinity")
        if (np.diff(self.levels) <= 0).any() or (weights < 0).any() or self.sign not in (1, -1):
            raise InputError("levels must increase, no weight may be negative, and sign is ±1")
        lead_in(self.levels, self.start)

    @cached_property
    def _table(self) -> Floats:
        table = np.tril(self.measure, -1)[:, ::-1].cumsum(1)[:, ::-1].cumsum(0)
        return np.pad(table, ((1, 0), (0, 1)))

    @cached_property
    def _rise(self) -> Floats:
        return np.append(0, self.reversible.cumsum())

    @property
    def output_range(self) -> tuple[float, float]:
        other = self.offset + self.sign * float(self._table[-1, 0] + self._rise[-1])
        return min(self.offset, other), max(self.offset, other)

    def predict(self, u: ArrayLike, start: Start | None = None) -> Floats:
        """The output after each input, in time order."""
        inputs = _samples(u, "input")
        history = np.append(lead_in(self.levels, start or self.start), inputs)[None]
        relays, parents = np.empty_like(history), np.empty((0, 0), np.int32)
        which = np.zeros(1, np.int64)
        kernels.smooth_forward(history, self.levels, self._table[None], which, relays, parents)
        total = relays[0, history.size - len(inputs) :] + np.interp(inputs, self.levels, self._rise)
        return np.asarray(self.offset + self.sign * total)

    def invert(self, wanted: ArrayLike, start: Start | None = None) -> Floats:
        """The inputs that give these outputs, each as near to the one before as it can be."""
        outputs, (low, high) = _samples(wanted, "wanted output"), self.output_range
        # A measured extreme may lie just beyond the fitted one, and gets the nearest input.
        slack = max(1e-4, 3 * self.errors.get("fitted", 0)) * (high - low)
        if len(beyond := np.flatnonzero((outputs < low - slack) | (outputs > high + slack))):
            raise InputError(
                f"wanted output {beyond[0] + 1}, {outputs[beyond[0]]:g}, is out of reach: "
                f"the model gives {low:g} to {high:g}"
            )
        grid = np.arange(len(self.levels), dtype=np.float64)
        before = np.interp(lead_in(self.levels, start or self.start), self.levels, grid)
        keys = curves.invert(self._table, self._rise, before, self.sign * (outputs - self.offset))
        return np.interp(keys, grid, self.levels)


def lead_in(levels: Floats, start: Start) -> Floats:
    """Inputs that bring the relays to the start. Demagnetising swings ever less about zero, or
    about the middle of the levels if zero is not among them."""
    if start not in get_args(Start):
        raise InputError(unknown("start", start, get_args(Start)))
    if start != "demagnetised":
        return levels[-1:] if start == "high" else levels[:1]
    centre = 0.0 if levels[0] < 0 < levels[-1] else (levels[0] + levels[-1]) / 2
    swings = np.linspace(np.abs(levels - centre).max(), 0, 4 * len(levels))
    return np.asarray(centre + swings * (-1) ** np.arange(len(swings)))


def _samples(values: ArrayLike, name: str) -> Floats:
    samples = np.asarray(values, dtype=np.float64)
    if samples.ndim != 1:
        raise InputError(f"the {name} must be one row of samples; got the shape {samples.shape}")
    if len(bad := np.flatnonzero(~np.isfinite(samples))):
        raise InputError(f"{name} {bad[0] + 1} is {samples[bad[0]]}")
    return samples


def save(model: Hysteresis, path: StrPath) -> None:
    stored = {
        "format": FORMAT,
        "version": VERSION,
        "names": model.names,
        "start": model.start,
        "errors": model.errors,
        "offset": model.offset,
        "sign": model.sign,
        "levels": model.levels.tolist(),
        "reversible": model.reversible.tolist(),
        "measure": model.measure.tolist(),
    }
    write_atomically(path, json.dumps(stored, allow_nan=False) + "\n")


def load(path: StrPath) -> Hysteresis:
    text = read_text(path)
    try:
        stored: dict[str, Any] = json.loads(text)
        found = stored["format"], stored["version"]
        if found != (FORMAT, VERSION):
            raise ValueError(f"its format is {found}, and this release reads {(FORMAT, VERSION)}")
        levels, measure, reversible = (
            np.array(stored[key], dtype=np.float64) for key in ("levels", "measure", "reversible")
        )
        first, second = map(str, stored["names"])
        return Hysteresis(
            levels,
            measure,
            reversible,
            float(stored["offset"]),
            stored["sign"],
            stored["start"],
            (first, second),
            {name: float(value) for name, value in dict(stored["errors"]).items()},
        )
    except (ValueError, KeyError, TypeError, RecursionError, OverflowError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: not a model from `attnproof preisach fit`: {cause}") from None
