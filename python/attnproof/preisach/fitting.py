"""Fitting a Preisach model to a measurement: choosing its kind, and saying how well it fits."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from numbers import Integral
from typing import get_args

import numpy as np

from attnproof.errors import InputError
from attnproof.preisach import curves
from attnproof.preisach.hysteresis import Hysteresis, Loops
from attnproof.preisach.least_squares import moments, solve
from attnproof.preisach.measurements import MAX_SAMPLES, Flags, Floats, Measurement, Start
from attnproof.preisach.outliers import find_outliers

MAX_LEVELS = 80
MIN_SAMPLES = 10

# The kinds of model are compared on at most this many levels, which is quick.
_TRIAL_LEVELS = 20
# A less usual kind must lower the sum of squares by the errors of this many average samples.
_CLEAR_GAIN = 5
# A turn of the input by less than this share of its range does not end a sweep.
_LEAST_TURN = 0.05


def fit(
    data: Measurement,
    levels: int = 40,
    *,
    keep_outliers: bool = False,
    progress: Callable[[float], None] = lambda share: None,
) -> Hysteresis:
    """Fits a Preisach model to the measurement `data`, on `levels` evenly spaced thresholds.

    The data decide whether the output rises or falls, whether the loops lag or lead, and, unless
    `data.start` says it, the start. `progress` is called with the share of the work that is done.

    The model's `errors` are root mean squares as shares of the output's range: `fitted` over all
    samples, `large_cycles` over the large sweeps, and `held_out` over every fifth part, from a
    first fit that did not see those.

    Raises InputError for too few or too many samples or levels, for a column that does not vary,
    and, unless `keep_outliers`, for samples that `find_outliers` finds.
    """
    _check(data, levels)
    if not keep_outliers and (found := find_outliers(data)).any():
        mend = "Fit `drop_outliers(data)`, or if they are real pass keep_outliers=True."
        raise InputError(found.refusal(data, mend))
    outputs, done = data.output[data.recorded], 0.0

    def advance(share: float) -> None:
        """There are four stages: the trials, the sums, and two solutions."""
        nonlocal done
        done += share / 4
        progress(min(done, 1.0))

    lowest, scale = outputs.min(), np.ptp(outputs)
    unit = replace(data, output=(data.output - lowest) / scale)
    grid, fitting = _grid(data, levels), data.recorded & ~data.held_out
    kind = _best_kind(unit, _grid(data, min(levels, _TRIAL_LEVELS)), fitting, advance)
    seen, unseen = (
        moments(unit, grid, kind[0], rows, advance) for rows in (fitting, data.held_out)
    )
    model = solve(seen + unseen, grid, *kind)[0]
    advance(1)
    predicted = model.predict(data.input, saturate=True)
    errors = {"fitted": _rms(predicted - unit.output, data.recorded)}
    if (large := _large_sweeps(data)).any():
        errors["large_cycles"] = _rms(predicted - unit.output, large)
    if data.held_out.any():
        blind = solve(seen, grid, *kind)[0].predict(data.input, saturate=True)
        errors["held_out"] = _rms(blind - unit.output, data.held_out)
    progress(1.0)
    reached = predicted[data.recorded]
    return replace(
        model,
        measure=model.measure * scale,
        reversible=model.reversible * scale,
        offset=float(lowest + model.offset * scale),
        names=data.names,
        errors=errors,
        reversal_curves=data.reversal_curves,
        unmeasured_top=len(grid) > levels,
        margin=float(scale * max(reached.min(), 1 - reached.max(), 0)),
    )


def _check(data: Measurement, levels: int) -> None:
    if not isinstance(data, Measurement):
        raise InputError(
            "fit takes a Measurement, from `read_measurement` or `Measurement.from_samples`; "
            f"got {type(data).__name__}"
        )
    if not isinstance(levels, Integral) or not 2 <= levels <= MAX_LEVELS:
        raise InputError(f"the number of levels must be from 2 to {MAX_LEVELS}, not {levels!r}")
    source = f"{data.origin.source}: " if data.origin else ""
    if not MIN_SAMPLES <= (count := data.recorded.sum()) <= MAX_SAMPLES:
        raise InputError(
            f"{source}a fit takes from {MIN_SAMPLES} to {MAX_SAMPLES:,} samples; got {count:,}"
        )
    for name, column in zip(data.names, (data.input, data.output), strict=True):
        low, high = float(column[data.recorded].min()), float(column[data.recorded].max())
        if not MAX_LEVELS * np.spacing(max(-low, high)) < high - low < np.inf:
            raise InputError(
                f"{source}the input and the output must both vary, by a finite amount; "
                f"{name!r} runs from {low:g} to {high:g}"
            )


def _grid(data: Measurement, levels: int) -> Floats:
    """One more level holds the relays that only an unrecorded trip to saturation switches."""
    inputs = data.input[data.recorded]
    return np.unique(np.append(np.linspace(inputs.min(), inputs.max(), levels), data.input.max()))


def _best_kind(
    data: Measurement, grid: Floats, rows: Flags, advance: Callable[[float], None]
) -> tuple[Start, int, Loops]:
    """The start, the sign and the direction of the loops. The usual ones are tried first."""
    starts: tuple[Start, ...] = (data.start,) if data.start else get_args(Start)
    trials: list[tuple[float, tuple[Start, int, Loops]]] = []
    for start in starts:
        sums = moments(data, grid, start, rows, lambda share: advance(share / len(starts)))
        for loops, sign in itertools.product(get_args(Loops), (1, -1)):
            trials.append((solve(sums, grid, start, sign, loops)[1], (start, sign, loops)))
    least = max(min(error for error, _ in trials), 0)
    good_enough = least * (1 + _CLEAR_GAIN / rows.sum()) + 1e-10
    return next(kind for error, kind in trials if error <= good_enough)


def _large_sweeps(data: Measurement) -> Flags:
    """The samples that carry forward a sweep of at least half the size of the largest. So those
    at rest do not count, however many they are."""
    inputs = data.input[data.recorded]
    within = data.input.clip(inputs.min(), inputs.max())
    sizes = curves.sweep_sizes(within, _LEAST_TURN * np.ptp(inputs))
    return np.asarray(data.recorded & (sizes >= sizes.max() / 2))


def _rms(errors: Floats, rows: Flags) -> float:
    return float(np.sqrt(np.mean(errors[rows] ** 2)))
