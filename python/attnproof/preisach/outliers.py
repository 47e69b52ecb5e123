"""Samples that cannot belong to a measurement, such as a logger's −9999 or a spike."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter

from attnproof.preisach.measurements import Flags, Floats, Measurement

# A value is far if the gap between it and the others is this many times their whole range.
_FAR = 3
# A spike is at least this share of its column's range, and this many times its usual unevenness.
_LEAST_SPIKE, _STANDS_OUT = 0.05, 15
# The running median of this many samples passes over a spike of up to three.
_WINDOW = 7
# A column that leaves its running median by less than this share of its range is not spiking.
_CALM = 0.002
# Within this share of its ends the output may be saturated, and need not follow the input.
_SATURATED = 0.1
# What loggers write for no reading. Any may also be a reading, so it must stand out as well.
_CODES = (999, 999.9, 999.25, 9999, 9999.9, 99999, 999999, 32767, 32768, 65535)
_NAMED = 5


class Outliers(NamedTuple):
    """For each sample, whether its input and whether its output cannot be right."""

    inputs: Flags
    outputs: Flags

    def any(self) -> bool:
        return bool((self.inputs | self.outputs).any())

    def described(self, data: Measurement, most: int | None = _NAMED) -> str:
        """The place and the value of the first `most`, and how many more there are."""
        samples, places = np.flatnonzero(self.inputs | self.outputs), []
        for sample in samples[:most]:
            role = 0 if self.inputs[sample] else 1
            value = (data.input, data.output)[role][sample]
            places.append(f"{data.place(sample)}: {data.names[role]} is {value:g}")
        more = len(samples) - len(places)
        return "; ".join([*places, f"and {more:,} more"] if more else places)

    def refusal(self, data: Measurement, mend: str) -> str:
        return f"{self.described(data)}. Such outliers would spoil the fit. {mend}"


def find_outliers(data: Measurement) -> Outliers:
    """Which samples of `data` cannot be right: the flags `inputs` and `outputs`, each (n,).

    It finds values that lie far from all others of their column, a logger's codes such as −9999,
    and spikes in one column that the other does not share.
    """
    found = Outliers(*np.zeros((2, len(data.input)), dtype=bool))
    # A large outlier widens the range, and hides a smaller one until the next round.
    while True:
        rows = np.flatnonzero(data.recorded & ~found.inputs & ~found.outputs)
        u, y = data.input[rows], data.output[rows]
        more = Outliers(_far(u), _far(y))
        more = more if more.any() else _spikes(u, y)
        if not more.any():
            return found
        found.inputs[rows], found.outputs[rows] = more


def _spikes(u: Floats, y: Floats) -> Outliers:
    if len(u) <= _WINDOW or u.min() == u.max() or y.min() == y.max():
        return Outliers(*np.zeros((2, len(u)), dtype=bool))
    u_off, y_off = (
        np.abs(v - median_filter(v, _WINDOW, mode="mirror")) / np.ptp(v) for v in (u, y)
    )
    coded = Outliers(_codes(u, u_off), _codes(y, y_off))
    if coded.any():
        return coded
    # An input may well be a train of pulses that the output ignores, so its spikes must be rare.
    u_spikes, y_spikes = (
        off > max(_LEAST_SPIKE, _STANDS_OUT * np.quantile(off, usual))
        for off, usual in ((u_off, 0.97), (y_off, 0.8))
    )
    unsaturated = np.abs((y - y.min()) / np.ptp(y) - 0.5) < 0.5 - _SATURATED
    return Outliers(
        u_spikes & unsaturated & (_STANDS_OUT * y_off < u_off), y_spikes & (u_off < _CALM)
    )


def _codes(values: Floats, off: Floats) -> Flags:
    """A logger's codes that lie outside the other values, or that jump from their neighbours."""
    coded = np.isin(np.abs(values), _CODES)
    if coded.all():
        return ~coded
    low, high = values[~coded].min(), values[~coded].max()
    jumps = off > max(_LEAST_SPIKE, 3 * np.quantile(off[~coded], 0.8))
    return np.asarray(coded & (jumps | (np.abs(2 * values - low - high) > 1.5 * (high - low))))


def _far(values: Floats) -> Flags:
    """The range grows outwards from all but a few distinct values, until it meets a wide gap."""
    distinct = np.unique(values)
    if len(distinct) < 5:
        return np.zeros(len(values), dtype=bool)
    low = max(min(3, len(distinct) // 5), len(distinct) // 100)
    high, last = len(distinct) - 1 - low, len(distinct) - 1
    while True:
        reach = _FAR * (distinct[high] - distinct[low])
        lower = int(np.searchsorted(distinct, distinct[low] - reach))
        higher = min(int(np.searchsorted(distinct, distinct[high] + reach, "right")) - 1, last)
        if (lower, higher) == (low, high):
            return np.asarray((values < distinct[low]) | (values > distinct[high]))
        low, high = lower, higher


def drop_outliers(data: Measurement) -> Measurement:
    """A copy of `data` without what `find_outliers` finds.

    Where only the output is wrong, it becomes NaN and the input stays, since that input still acted
    on the specimen.
    """
    found = find_outliers(data)
    unrecorded = replace(data, output=np.where(found.outputs, np.nan, data.output))
    return unrecorded.selected(~found.inputs)
