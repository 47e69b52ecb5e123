"""The weights of a Preisach model that fit a measurement best, by non-negative least squares."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls

from attnproof.preisach import curves
from attnproof.preisach.hysteresis import Hysteresis, Loops, lead_in, steepest
from attnproof.preisach.measurements import Flags, Floats, Measurement, Start

_ROWS_AT_ONCE = 4_000
# Where the data cannot tell terms apart, these spread the weight evenly among relays, and prefer
# the reversible part to loops that nobody measured.
_RELAY_RIDGE, _RAMP_RIDGE = 1e-6, 1e-10
# How heavily an equation that must hold is weighed against the data, whose size is about 1.
_EQUATION_WEIGHT = 100.0


def moments(
    data: Measurement, grid: Floats, start: Start, rows: Flags, advance: Callable[[float], None]
) -> Floats:
    """The sums over `rows` of products of the columns: 1, each relay, each reversible ramp, and
    the output. `advance` is told each share of the recorded samples that has been added."""
    before = lead_in(grid, start)
    keys, parents = curves.keys_and_parents(np.append(before, data.input), grid)
    chosen, width = np.flatnonzero(rows), len(grid) * (len(grid) + 1) // 2 + 1
    sums, count = np.zeros((width, width)), data.recorded.sum()
    for first in range(0, len(chosen), _ROWS_AT_ONCE):
        part = chosen[first : first + _ROWS_AT_ONCE]
        relays = curves.relay_shares(keys, parents, part + len(before), len(grid))
        ramps = (keys[part + len(before) + 1, None] - np.arange(len(grid) - 1)).clip(0, 1)
        columns = np.column_stack([np.ones(len(part)), relays, ramps, data.output[part]])
        sums += columns.T @ columns
        advance(len(part) / count)
    return sums


def solve(
    sums: Floats, grid: Floats, start: Start, sign: int, loops: Loops
) -> tuple[Hysteresis, float]:
    """The best model of this kind for the `moments`, and its mean square error on them."""
    means = sums[0, 1:] / sums[0, 0]
    covariance = sums[1:, 1:] / sums[0, 0] - np.outer(means, means)
    below, cells = np.tril_indices(len(grid), -1), len(grid) - 1
    ridge = np.repeat([_RELAY_RIDGE, _RAMP_RIDGE], [len(below[0]), cells])
    root = cholesky(covariance[:-1, :-1] + np.diag(ridge))
    target = sign * solve_triangular(root, covariance[:-1, -1], trans="T")
    found = _non_negative(root, target) if loops == "lag" else _leading(root, target, cells)
    measure, reversible = np.zeros((len(grid), len(grid))), found[-cells:]
    measure[below] = found[:-cells]
    if loops == "lead":
        reversible = np.maximum(reversible, steepest(measure))
    weights = sign * np.append(measure[below] if loops == "lag" else -measure[below], reversible)
    offset = float(means[-1] - weights @ means[:-1])
    residual = np.append(weights, -1)
    model = Hysteresis(grid, measure, reversible, offset, sign, start, loops=loops)
    return model, float(residual @ covariance @ residual)


def _non_negative(matrix: Floats, target: Floats) -> Floats:
    return np.asarray(nnls(matrix, target, maxiter=30 * matrix.shape[1])[0])


def _leading(root: Floats, target: Floats, cells: int) -> Floats:
    """The relays and the ramps, where the relays are taken away and no branch may turn back.

    So each cell's ramp must outweigh both the relays that turn on there and those that turn off
    there. The unknowns are the relays and the two surpluses, and an equation for each cell makes
    the two ways to its ramp agree.
    """
    alpha, beta = np.tril_indices(cells + 1, -1)
    cell, unit = np.arange(cells)[:, None], np.eye(cells)
    twice = np.where(alpha == beta + 1, 2.0, 1.0)
    turn_on, turn_off = (alpha - 1 == cell) * twice, (beta == cell) * twice
    relays, ramps = root[:, :-cells], root[:, -cells:]
    data = np.hstack([ramps @ turn_on - relays, ramps, np.zeros_like(ramps)])
    equations = _EQUATION_WEIGHT * np.hstack([turn_on - turn_off, unit, -unit])
    found = _non_negative(np.vstack([equations, data]), np.append(np.zeros(cells), target))
    weights, surplus, _ = np.split(found, [-2 * cells, -cells])
    return np.append(weights, turn_on @ weights + surplus)
