"""The likeliest states of all variables, from a circuit whose sums are read as maxima."""

import math

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.circuit import ZERO, Circuit, Ids, Kind, up_to_the_total
from attnproof.bp.network import Network
from attnproof.jit import compiled

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_SUM = int(Kind.SUM)


@compiled
def _best(
    kind: NDArray[np.int8],
    left: Ids,
    right: Ids,
    leaf_logs: Floats,
    offsets: Ints,
    soft: Floats,
    states: Ints,
) -> float:
    """Fills in the `states` that are -1, and returns the log of their mass."""
    logs, owner = np.empty(len(kind)), np.empty(1 + len(soft), np.int64)
    for leaf in range(len(leaf_logs)):
        logs[leaf] = -np.inf if leaf == ZERO else leaf_logs[leaf]
    for v in range(len(states)):
        for state in range(offsets[v], offsets[v + 1]):
            allowed = states[v] < 0 or states[v] == state - offsets[v]
            logs[1 + state], owner[1 + state] = np.log(soft[state] * allowed), v
    for gate in range(len(leaf_logs), len(kind)):
        a, b = logs[left[gate]], logs[right[gate]]
        logs[gate] = max(a, b) if kind[gate] == _SUM else a + b
    stack, height = np.full(len(kind), len(kind) - 1), int(logs[-1] > -np.inf)
    while height:
        gate, height = stack[height - 1], height - 1
        a, b = left[gate], right[gate]
        if kind[gate] == _SUM:
            stack[height], height = a if logs[a] >= logs[b] else b, height + 1
        elif gate >= len(leaf_logs):
            stack[height], stack[height + 1], height = a, b, height + 2
        elif gate < len(owner):
            states[owner[gate]] = gate - 1 - offsets[owner[gate]]
    return float(logs[-1])


class Explainer:
    """The circuit's total must be a gate, and no leaf."""

    def __init__(self, network: Network, circuit: Circuit) -> None:
        self._arrays = *up_to_the_total(circuit), circuit.leaf_logs, np.array(network.offsets)

    def best(self, case: Ints, soft: Floats) -> tuple[list[int], float] | None:
        """Every variable's state, and the log of their mass. None if the case is impossible."""
        log_mass = _best(*self._arrays, soft, states := case.copy())
        return (states.tolist(), log_mass) if log_mass > -math.inf else None
