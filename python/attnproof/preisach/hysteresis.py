"""A fitted Preisach model, which predicts and inverts. It needs no torch."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from attnproof.errors import InputError, unknown
from attnproof.preisach import curves, kernels
from attnproof.preisach.measurements import Floats, Start, as_samples

#: Whether the output lags behind the input, as a magnet's moment does, or runs ahead of it, as
#: the force in a yielding wall does.
Loops = Literal["lag", "lead"]

# The share of a range by which a printed and rounded number may pass its end.
_ROUNDING = 1e-5


class OutOfRange(InputError):
    """An input or a wanted output for which the model has no measured answer."""

    def __init__(self, what: str, sample: int, value: float, cause: str) -> None:
        super().__init__(
            f"{what} {sample + 1}, {value:g}, {cause}. With saturate=True, the model stays at the "
            "end of its range."
        )
        self.what, self.sample, self.value, self.cause = what, sample, value, cause

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.what, self.sample, self.value, self.cause)


@dataclass(frozen=True)
class Hysteresis:
    """A fitted model of hysteresis, as `fit` and `load` return it.

    Its output is `offset` + sign · (a reversible part ± smooth relays). The relays are added if
    `loops` is "lag", and taken away if it is "lead". `names` are those of the input and the output.
    Raises InputError if the fields below do not fit together.
    """

    #: (L,), increasing.
    levels: Floats
    #: (L, L), not negative. As in `scan`, only the entries below the diagonal count.
    measure: Floats
    #: (L − 1,): how much the reversible part rises from each level to the next. Not negative.
    reversible: Floats
    offset: float
    #: −1 if the output falls as the input rises.
    sign: int = 1
    #: The start of the data that it was fitted to.
    start: Start = "demagnetised"
    names: tuple[str, str] = ("input", "output")
    #: How well it fitted its data.
    errors: dict[str, float] = field(default_factory=dict)
    loops: Loops = "lag"
    #: Whether it was fitted to reversal curves.
    reversal_curves: bool = False
    #: Whether the last level is an input at which no output was measured: the saturating field.
    unmeasured_top: bool = False
    #: How far the measured outputs went beyond the fitted ones. `invert` allows that much.
    margin: float = 0.0

    def __post_init__(self) -> None:
        count = self.levels.size
        shapes = self.levels.shape, self.measure.shape, self.reversible.shape
        fewest = 3 if self.unmeasured_top else 2
        if count < fewest or shapes != ((count,), (count, count), (count - 1,)):
            raise InputError(f"levels, measure and reversible do not fit together: {shapes}")
        weights = np.append(self.measure, [*self.reversible, self.margin])
        if not np.isfinite([*self.levels, self.offset, weights.sum()]).all():
            raise InputError("the model holds NaN or an infinity")
        if (np.diff(self.levels) <= 0).any() or (weights < 0).any() or self.sign not in (1, -1):
            raise InputError("levels must increase, no weight may be negative, and sign is ±1")
        if np.triu(self.measure, 1).any() and not np.tril(self.measure, -1).any():
            raise InputError("measure has weights only above its diagonal. Is it transposed?")
        if self.loops not in get_args(Loops):
            raise InputError(unknown("kind of loops", self.loops, get_args(Loops)))
        if self.loops == "lead" and (self.reversible * 1.000001 < steepest(self.measure)).any():
            raise InputError("where the loops lead, the reversible part must outweigh the relays")
        lead_in(self.levels, self.start)

    @cached_property
    def _table(self) -> Floats:
        table = np.tril(self.measure, -1)[:, ::-1].cumsum(1)[:, ::-1].cumsum(0)
        return np.pad(table if self.loops == "lag" else -table, ((1, 0), (0, 1)))

    @cached_property
    def _rise(self) -> Floats:
        return np.append(0, self.reversible.cumsum())

    @property
    def default_start(self) -> Start:
        """The start of the fitted data. Reversal curves start high only because the instrument
        saturates the specimen, so their model starts demagnetised."""
        return "demagnetised" if self.reversal_curves else self.start

    @property
    def input_range(self) -> tuple[float, float]:
        """The least and the greatest input at which an output was measured."""
        return float(self.levels[0]), float(self.levels[-2 if self.unmeasured_top else -1])

    @property
    def output_range(self) -> tuple[float, float]:
        """The least and the greatest output, at the ends of the levels."""
        other = self.offset + self.sign * float(self._table[-1, 0] + self._rise[-1])
        return min(self.offset, other), max(self.offset, other)

    def predict(
        self, u: ArrayLike, start: Start | None = None, *, saturate: bool = False
    ) -> Floats:
        """The outputs (n,) after each of the inputs `u` (n,).

        The relays begin at `start`, "demagnetised", "low" or "high", or else at `default_start`. An
        input outside `input_range` raises InputError, unless `saturate` asks for the model to stay
        at its end there. The saturating field of reversal curves is allowed, and gives NaN, since
        nothing was measured there.
        """
        inputs = as_samples(u, "input")
        unmeasured = (inputs == self.levels[-1]) & (self.unmeasured_top and not saturate)
        if not saturate:
            self.check_inputs(np.where(unmeasured, self.levels[0], inputs))
        history = np.append(lead_in(self.levels, start or self.default_start), inputs)[None]
        relays, parents = np.empty_like(history), np.empty((0, 0), np.int32)
        which = np.zeros(1, np.int64)
        kernels.smooth_forward(history, self.levels, self._table[None], which, relays, parents)
        total = relays[0, history.size - len(inputs) :] + np.interp(inputs, self.levels, self._rise)
        return np.where(unmeasured, np.nan, self.offset + self.sign * total)

    def check_inputs(self, inputs: Floats) -> None:
        """Raises InputError for the first of `inputs` that is outside `input_range`."""
        low, high = self.input_range
        slack = _ROUNDING * (high - low)
        if len(outside := np.flatnonzero((inputs < low - slack) | (inputs > high + slack))):
            cause = f"is outside the range that the model was fitted on, {low:g} to {high:g}"
            raise OutOfRange("input", int(outside[0]), inputs[outside[0]], cause)

    def invert(
        self, wanted: ArrayLike, start: Start | None = None, *, saturate: bool = False
    ) -> Floats:
        """The inputs (n,) that give the outputs `wanted` (n,), one after another.

        Where several inputs would do, it takes the nearest to the one before. The relays begin at
        `start`, or else at `default_start`. An output that no input within `input_range` gives
        raises InputError, unless `saturate` asks for the end of that range.
        """
        outputs, highest = as_samples(wanted, "wanted output"), self.input_range[1]
        grid = np.arange(len(self.levels), dtype=np.float64)
        history = lead_in(self.levels, start or self.default_start)
        before = np.interp(np.append(history, min(history[-1], highest)), self.levels, grid)
        totals, top = self.sign * (outputs - self.offset), grid[self.levels == highest][0]
        inputs = np.interp(
            curves.invert(self._table, self._rise, before, totals, top), grid, self.levels
        )
        if not saturate:
            reached = self.predict(inputs, start, saturate=True)
            slack = self.margin + _ROUNDING * np.ptp(self.output_range)
            if len(missed := np.flatnonzero(np.abs(reached - outputs) > slack)):
                cause = f"is out of reach: the model gets no further than {reached[missed[0]]:g}"
                raise OutOfRange("wanted output", int(missed[0]), outputs[missed[0]], cause)
        return inputs


def steepest(measure: Floats) -> Floats:
    """For each cell between two levels, the most that the relays change on a way through it.

    The relay of the cell itself is a triangle, which at its steepest changes twice as fast.
    """
    relays = np.tril(measure, -1)
    return np.asarray(np.maximum(relays.sum(1)[1:], relays.sum(0)[:-1]) + relays.diagonal(-1))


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
