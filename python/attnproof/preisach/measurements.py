"""A measured input and output, in time order."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from attnproof.errors import InputError

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]

#: The state of the relays before the first sample.
Start = Literal["demagnetised", "low", "high"]

MAX_SAMPLES = 1_000_000

_STRETCHES = 50


@dataclass(frozen=True)
class Origin:
    """Where samples came from, so that a message can name their place."""

    source: str
    #: The line of each sample. One that the file leaves out has the line of the next.
    lines: Integers
    #: The columns that were read, in words.
    columns: str

    def place(self, sample: int) -> str:
        return f"{self.source}:{self.lines[sample]}"


@dataclass(frozen=True)
class Measurement:
    """A measured `input` and `output`, each (n,) in time order, with their `names`.

    The input must list all that the specimen was exposed to, since it remembers. The output is NaN
    where it was not recorded. `origin` is the file that they came from, if any. Raises InputError
    for rows of unequal length, and for other values that are not finite.
    """

    input: Floats
    output: Floats
    #: The curve that each sample belongs to, or for one long record its stretch.
    part: Integers
    #: None if it is not known. `fit` then chooses it.
    start: Start | None = None
    names: tuple[str, str] = ("input", "output")
    #: Whether each part is a curve that starts from saturation.
    reversal_curves: bool = False
    #: The largest correction for drift in the output, as a share of it. None if none was made.
    drift: float | None = None
    origin: Origin | None = None

    def __post_init__(self) -> None:
        shapes = np.shape(self.input), np.shape(self.output), np.shape(self.part)
        if len(shapes[0]) != 1 or len(set(shapes)) != 1:
            raise InputError(f"input, output and part must be rows of one length; got {shapes}")
        if not np.isfinite(self.input).all() or np.isinf(self.output).any():
            raise InputError("the input and the output must be finite")

    @classmethod
    def from_samples(
        cls, u: ArrayLike, y: ArrayLike, names: tuple[str, str] = ("input", "output")
    ) -> "Measurement":
        """One long record of inputs `u` and outputs `y`, with the `names` of the two.

        Both are (n,) and finite, or this raises InputError.
        """
        inputs = as_samples(u, "input")
        return cls(inputs, as_samples(y, "output"), stretches(len(inputs)), names=names)

    @property
    def recorded(self) -> Flags:
        return ~np.isnan(self.output)

    @property
    def held_out(self) -> Flags:
        """Every fifth curve or stretch."""
        return np.asarray(self.recorded & (self.part % 5 == 2))

    def place(self, sample: int) -> str:
        """The file and line of the `sample` with this index, or else its number from 1."""
        return self.origin.place(sample) if self.origin else f"sample {sample + 1}"

    def selected(self, kept: Flags) -> "Measurement":
        """Only the samples where `kept`, (n,), is true."""
        origin = self.origin and replace(self.origin, lines=self.origin.lines[kept])
        samples = self.input[kept], self.output[kept], self.part[kept]
        return replace(self, input=samples[0], output=samples[1], part=samples[2], origin=origin)


def stretches(count: int) -> Integers:
    """The parts of one long record."""
    return np.arange(count) * min(_STRETCHES, count) // max(1, count)


def as_samples(values: ArrayLike, name: str) -> Floats:
    """`values` as one row of finite numbers. Anything else raises InputError."""
    if np.ma.is_masked(values):
        raise InputError(f"the {name} has masked samples: fill them or take them out")
    try:
        if np.iscomplexobj(values):
            raise ValueError("it is complex")
        samples = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"the {name} must be an array of real numbers: {error}") from None
    if samples.ndim != 1:
        raise InputError(f"the {name} must be one row of samples; got the shape {samples.shape}")
    if len(bad := np.flatnonzero(~np.isfinite(samples))):
        raise InputError(f"{name} {bad[0] + 1} is {samples[bad[0]]}")
    return samples
