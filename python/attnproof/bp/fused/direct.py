"""A circuit in numpy, one depth at a time.

Loading compiled code takes about a second, and one case of a small network takes a millisecond
here. Each gate is rounded once, as in the one-case loop of `kernels`, so the bits are the same.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.circuit import Circuit, Kind

Floats = NDArray[np.float64]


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


def sensitivity(circuit: Circuit, leaves: Floats) -> float:
    """The sum over all gates of how fast the outputs grow with the gate, with nothing observed.

    Evidence only lowers every value, so this bounds how far underflows can move the outputs.
    """
    value, adds = gate_values(circuit, leaves), circuit.kind == Kind.SUM
    slope = np.zeros(len(circuit))
    slope[circuit.outputs] = slope[circuit.total] = 1
    with np.errstate(all="ignore"):
        for gates in reversed(_stages(circuit)):
            left, right = circuit.left[gates], circuit.right[gates]
            np.add.at(slope, left, slope[gates] * np.where(adds[gates], 1, value[right]))
            np.add.at(slope, right, slope[gates] * np.where(adds[gates], 1, value[left]))
        return float(slope.sum())
