"""First-order reversal curves: the trips to saturation put back, and the drift taken out."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import median_filter

from attnproof.errors import InputError
from attnproof.preisach.measurements import Flags, Floats, Measurement

# A running median of this many calibration points keeps one bad point from spoiling a curve.
_SMOOTHED = 5


def split_at_falls(field: Floats) -> tuple[Flags, Flags]:
    """Which points are the first of a curve, and which are calibration points.

    The field rises along a curve, so a fall starts the next, whatever became of blank lines. A
    calibration point stands before each curve, so at the end of the rise before it. A file has
    them if it begins with a lone point, or if most rises end by repeating its first field.
    """
    steps = np.diff(field)
    step = np.median(steps[steps > 0]) if (steps > 0).any() else 0.0
    firsts = np.append(True, steps < -0.5 * step)
    lasts, at_first_field = np.append(firsts[1:], False), np.abs(field - field[0]) <= step / 2
    lone = lasts[0] and field[0] > field[np.cumsum(firsts) == 2][:-1].max(initial=-np.inf)
    repeated = lasts[1:] & at_first_field[1:] & at_first_field[:-1]
    if not (lone or 2 * repeated.sum() > lasts.sum()):
        return firsts, np.zeros(len(field), dtype=bool)
    calibration = lasts & at_first_field
    # Of two such points in a row, the earlier is the end of a curve.
    calibration[:-1] &= ~calibration[1:]
    calibration[0] = True
    return (firsts | np.append(False, calibration[:-1])) & ~calibration, calibration


def split_by_number(field: Floats, segment: Floats) -> tuple[Flags, Flags]:
    """As `split_at_falls`, where the file numbers its segments. Calibration points are those that
    are alone in theirs, at one field."""
    firsts = np.append(True, np.diff(segment) != 0)
    alone = firsts & np.append(firsts[1:], True)
    calibration = np.zeros(len(field), dtype=bool)
    if alone.sum() > 1 and not firsts.all():
        step = np.median(np.abs(np.diff(field))[~firsts[1:]])
        calibration = alone & (np.abs(field - np.median(field[alone])) < step / 2)
    return firsts & ~calibration, calibration


def as_reversal_curves(
    points: Measurement, firsts: Flags, calibration: Flags, saturation: float
) -> Measurement:
    """The curves among a file's `points`, each after the saturating field that the file leaves
    out. Raises InputError if there are none, or if the calibration is of no use."""
    assert points.origin
    if not (np.diff(points.input[~calibration]) > 0).any():
        raise InputError(f"{points.origin.source}: holds no reversal curve")
    factors = _drift_factors(points, calibration & points.recorded)
    corrected = points if factors is None else replace(points, output=points.output * factors)
    curves = replace(corrected, part=np.cumsum(firsts) - 1).selected(~calibration)
    assert curves.origin
    at = np.flatnonzero(firsts[~calibration])
    lines = curves.origin.lines
    return replace(
        curves,
        input=np.insert(curves.input, at, max(saturation, curves.input.max())),
        output=np.insert(curves.output, at, np.nan),
        part=np.insert(curves.part, at, curves.part[at]),
        start="high",
        reversal_curves=True,
        drift=None if factors is None else float(np.abs(factors - 1).max()),
        origin=replace(curves.origin, lines=np.insert(lines, at, lines[at])),
    )


def _drift_factors(points: Measurement, calibration: Flags) -> Floats | None:
    """What brings each moment back to the instrument's gain at the first calibration point.

    The files give no times, so the drift is taken as linear in the number of points between two.
    """
    at = np.flatnonzero(calibration)
    if len(at) < 2:
        return None
    moments = _smoothed(points.output[at])
    typical = np.median(moments)
    if len(wild := np.flatnonzero(np.abs(moments - typical) >= abs(typical) / 2)):
        raise InputError(
            f"{points.place(at[wild[0]])}: this calibration point has the moment "
            f"{points.output[at[wild[0]]]:g}, and the others about {typical:g}. That is no drift "
            "that can be corrected."
        )
    # The last curve has no calibration point after it, so the last trend goes on.
    end = len(points.input)
    trend = (moments[-1] - moments[-2]) / (at[-1] - at[-2])
    last = moments[-1] + trend * min(end - at[-1], 2 * (at[-1] - at[-2]))
    gain = np.interp(np.arange(end), np.append(at, end), np.append(moments, last))
    return np.asarray(moments[0] / gain)


def _smoothed(moments: Floats) -> Floats:
    """The running median, with Tukey's rule for the two ends. A steady trend passes unchanged."""
    smooth: Floats = median_filter(moments, _SMOOTHED, mode="nearest")
    if len(moments) >= _SMOOTHED:
        for end, near, further in ((0, 1, 2), (-1, -2, -3)):
            beyond = 3 * smooth[near] - 2 * smooth[further]
            smooth[end] = np.median([moments[end], smooth[near], beyond])
    return smooth
