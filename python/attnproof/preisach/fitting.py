"""Fitting a Preisach model to a measurement, by non-negative least squares."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls

from attnproof.errors import InputError
from attnproof.preisach import curves
from attnproof.preisach.columns import Floats
from attnproof.preisach.hysteresis import Hysteresis, lead_in
from attnproof.preisach.measurements import Measurement

MAX_LEVELS = 80
MAX_SAMPLES = 1_000_000
MIN_SAMPLES = 10

_ROWS_AT_ONCE = 4_000
# Where the data cannot tell terms apart, these spread the weight evenly among relays, and prefer
# the reversible part to loops that nobody measured.
_RELAY_RIDGE, _RAMP_RIDGE = 1e-6, 1e-10


def fit(data: Measurement, levels: int = 40) -> Hysteresis:
    """The model of all the data. Its `errors` are root mean squares as shares of the output's
    range: `held_out` comes from a first fit that did not see every fifth curve."""
    if not 2 <= levels <= MAX_LEVELS:
        raise InputError(f"the number of levels must be from 2 to {MAX_LEVELS}, not {levels}")
    if not MIN_SAMPLES <= data.recorded.sum() <= MAX_SAMPLES:
        raise InputError(
            f"a fit takes from {MIN_SAMPLES} to {MAX_SAMPLES:,} samples; got {data.recorded.sum()}"
        )
    inputs, outputs = data.input[data.recorded], data.output[data.recorded]
    grid = np.linspace(inputs.min(), inputs.max(), levels)
    if not ((np.diff(grid) > 0).all() and 0 < np.ptp(outputs) < np.inf):
        raise InputError("the input and the output must both vary")
    # One more level holds the relays that only the unrecorded trip to saturation switches.
    grid = np.unique(np.append(grid, data.input.max()))
    offset, scale = outputs.min(), np.ptp(outputs)
    unit = replace(data, output=(data.output - offset) / scale)
    seen, unseen = (
        _moments(unit, grid, rows) for rows in (data.recorded & ~data.held_out, data.held_out)
    )
    model = _solve(unit, grid, seen + unseen)
    errors = {"fitted": _rms(model, unit, data.recorded)}
    if data.held_out.any():
        errors["held_out"] = _rms(_solve(unit, grid, seen), unit, data.held_out)
    return replace(
        model,
        measure=model.measure * scale,
        reversible=model.reversible * scale,
        offset=float(offset + model.offset * scale),
        errors=errors,
    )


def output_leads(data: Measurement, sign: int) -> bool:
    """Whether the loops run the other way round from any that a non-negative measure can draw."""
    if not data.recorded.all():
        return False
    u, y = (values - values.mean() for values in (data.input, data.output))
    area = np.trapezoid(np.append(y, y[0]), np.append(u, u[0]))
    return bool(sign * area > 0.05 * np.ptp(u) * np.ptp(y))


def _rms(model: Hysteresis, data: Measurement, rows: NDArray[np.bool_]) -> float:
    return float(np.sqrt(np.mean((model.predict(data.input) - data.output)[rows] ** 2)))


def _moments(data: Measurement, grid: Floats, rows: NDArray[np.bool_]) -> Floats:
    """The sums of products of the columns: 1, each relay, each reversible ramp, the output."""
    before = lead_in(grid, data.start)
    keys, parents = curves.keys_and_parents(np.append(before, data.input), grid)
    chosen, width = np.flatnonzero(rows), len(grid) * (len(grid) + 1) // 2 + 1
    moments = np.zeros((width, width))
    for first in range(0, len(chosen), _ROWS_AT_ONCE):
        part = chosen[first : first + _ROWS_AT_ONCE]
        relays = curves.relay_shares(keys, parents, part + len(before), len(grid))
        ramps = (keys[part + len(before) + 1, None] - np.arange(len(grid) - 1)).clip(0, 1)
        columns = np.column_stack([np.ones(len(part)), relays, ramps, data.output[part]])
        moments += columns.T @ columns
    return moments


def _solve(data: Measurement, grid: Floats, moments: Floats) -> Hysteresis:
    means = moments[0, 1:] / moments[0, 0]
    covariance = moments[1:, 1:] / moments[0, 0] - np.outer(means, means)
    ridge = np.repeat([_RELAY_RIDGE, _RAMP_RIDGE], [len(means) - len(grid), len(grid) - 1])
    root = cholesky(covariance[:-1, :-1] + np.diag(ridge))
    target = solve_triangular(root, covariance[:-1, -1], trans="T")
    fits = {sign: nnls(root, sign * target, maxiter=30 * len(means)) for sign in (1, -1)}
    sign = min(fits, key=lambda sign: fits[sign][1])
    weights, measure = fits[sign][0], np.zeros((len(grid), len(grid)))
    measure[np.tril_indices(len(grid), -1)], reversible = np.split(weights, [1 - len(grid)])
    offset = float(means[-1] - sign * weights @ means[:-1])
    return Hysteresis(grid, measure, reversible, offset, sign, data.start, data.names)
