"""A circuit in numpy, one depth at a time.

Loading compiled code takes about a second, and one case of a small network takes a millisecond
here. Each gate is rounded once, as in the one-case loop of `kernels`, so the bits are the same.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.circuit import Circuit, Kind

Floats = NDArray[np.float64]

# More than all the underflow errors of one leaf or gate, and too large to underflow itself.
_LIFT = 2.0**-1000


def _stages(circuit: Circuit) -> list[slice]:
    return [slice(*ends) for ends in itertools.pairwise(circuit.stages[1:].tolist())]


def gate_values(circuit: Circuit, leaves: Floats) -> Floats:
    """The value of every gate, given those of the leaves."""
    value, adds = np.empty(len(circuit)), circuit.kind == Kind.SUM
    value[: len(leaves)] = leaves
    with np.errstate(all="ignore"):
        for gates in _stages(circuit):
            a, b = value[circuit.left[gates]], value[circuit.right[gates]]
            value[gates] = np.where(adds[gates], a + b, a * b)
    return value


def normalised(outputs: Floats, offsets: tuple[int, ...]) -> Floats:
    """Each variable's outputs over their sum, which is taken in order, as `kernels` takes it."""
    with np.errstate(all="ignore"):
        return np.concatenate(
            [part / part.cumsum()[-1] for part in np.split(outputs, offsets[1:-1])]
        )


def roundings(circuit: Circuit, entering: Floats) -> float:
    """The most roundings of any term of an output or the total, given those of each leaf."""
    count, adds = np.empty(len(circuit)), circuit.kind == Kind.SUM
    count[: len(entering)] = entering
    for gates in _stages(circuit):
        a, b = count[circuit.left[gates]], count[circuit.right[gates]]
        count[gates] = np.where(adds[gates], np.maximum(a, b), a + b) + 1
    return float(count[[*circuit.outputs, circuit.total]].max())


def sensitivity(circuit: Circuit, leaves: Floats, entering: Floats) -> float:
    """By how many underflow errors the outputs and the total can move, with nothing observed.

    Evidence only lowers it. No leaf may be above 1, and then it is infinite if a gate can overflow.
    """
    value, slope, adds = np.empty(len(circuit)), np.empty(len(circuit)), circuit.kind == Kind.SUM
    value[: len(leaves)], slope[: len(leaves)] = leaves + _LIFT, entering
    with np.errstate(over="ignore"):
        for gates in _stages(circuit):
            left, right = circuit.left[gates], circuit.right[gates]
            a, b, of_a, of_b = value[left], value[right], slope[left], slope[right]
            value[gates] = np.where(adds[gates], a + b, a * b) + _LIFT
            slope[gates] = np.where(adds[gates], of_a + of_b, of_a * b + a * of_b) + 1
        # Each output also takes a step in a normalising sum. The 2 covers this sweep's rounding.
        return 2 * float((slope[[*circuit.outputs, circuit.total]] + 1).sum())
