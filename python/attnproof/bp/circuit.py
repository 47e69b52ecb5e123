"""Circuits of two-input sums and products. Each gate becomes one token of the prompt."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.network import Network, log_of
from attnproof.bp.plan import Plan
from attnproof.bp.replay import replay

Ids = NDArray[np.int32]

#: The leaf that stands for every entry that is zero whatever the evidence.
ZERO = 0


class Kind(IntEnum):
    LEAF = 0
    SUM = 1
    PRODUCT = 2
    QUOTIENT = 3


@dataclass(frozen=True)
class Circuit:
    """Gates in order of depth. The wiring depends on the scopes and on which entries are zero.

    The leaves come first: `ZERO`, an indicator for each state, then the non-zero table entries.
    """

    kind: NDArray[np.int8]
    #: The operands of each gate. A leaf points at itself.
    left: Ids
    right: Ids
    #: The logarithm that each leaf holds.
    leaf_logs: NDArray[np.float64]
    #: For each state of each variable, the gate that holds its unnormalised marginal.
    outputs: Ids
    #: The gate that holds the mass of the evidence.
    total: int
    #: The gates of depth d are those from `stages[d]` up to `stages[d + 1]`.
    stages: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.kind)

    @property
    def depth(self) -> int:
        return len(self.stages) - 2

    @property
    def indicators(self) -> slice:
        return slice(1, 1 + len(self.outputs))


class _Gates:
    """Builds gates. A product with `ZERO` is `ZERO` and a sum with it is the other operand, so
    neither gets a gate.
    """

    def __init__(self, leaves: int, operations: int) -> None:
        self.count = leaves
        self.kind = np.zeros(leaves + operations, np.int8)
        self.left = np.arange(leaves + operations, dtype=np.int32)
        self.right = self.left.copy()
        self.depth = np.zeros(leaves + operations, np.int32)

    def multiply(self, a: Ids, b: Ids) -> Ids:
        return self._combine(Kind.PRODUCT, a, b, np.full_like(a, ZERO))

    def add(self, a: Ids, b: Ids) -> Ids:
        return self._combine(Kind.SUM, a, b, np.where(a == ZERO, b, a))

    def _combine(self, kind: Kind, a: Ids, b: Ids, folded: Ids) -> Ids:
        needed = (a != ZERO) & (b != ZERO)
        a, b = a[needed], b[needed]
        new = slice(self.count, self.count + len(a))
        self.kind[new], self.left[new], self.right[new] = kind, a, b
        self.depth[new] = 1 + np.maximum(self.depth[a], self.depth[b])
        folded[needed] = np.arange(new.start, new.stop)
        self.count = new.stop
        return folded


def leaves_of(network: Network) -> tuple[list[float], list[list[int]]]:
    """The logarithm in each leaf, and for each factor the leaf of each entry."""
    logs = [0.0] * (1 + network.offsets[-1])
    tables = []
    for factor in network.factors:
        ids = []
        for entry in factor.entries:
            ids.append(len(logs) if entry else ZERO)
            if entry:
                logs.append(log_of(entry))
        tables.append(ids)
    return logs, tables


def sorted_by_depth(
    kind: NDArray[np.integer],
    left: Ids,
    right: Ids,
    depth: NDArray[np.integer],
    leaf_logs: Sequence[float],
    outputs: Ids | Sequence[int],
    total: int,
) -> tuple[Circuit, Ids]:
    """The circuit of these gates, and the position that each of them gets in it."""
    order = np.argsort(depth, kind="stable")
    position = np.empty(len(order), np.int32)
    position[order] = np.arange(len(order))
    circuit = Circuit(
        kind=kind[order].astype(np.int8),
        left=position[left[order]],
        right=position[right[order]],
        leaf_logs=np.array(leaf_logs),
        outputs=position[np.asarray(outputs)],
        total=int(position[total]),
        stages=np.concatenate([[0], np.bincount(depth).cumsum()]),
    )
    return circuit, position


def build_circuit(network: Network, plan: Plan) -> Circuit:
    logs, tables = leaves_of(network)
    factors = [np.array(ids, np.int32) for ids in tables]
    states = np.arange(1, 1 + network.offsets[-1], dtype=np.int32)
    indicators = np.split(states, network.offsets[1:-1])
    gates = _Gates(len(logs), plan.operations)
    outputs, (total,) = replay(plan, network, factors, indicators, gates.multiply, gates.add)
    depth = gates.depth[: gates.count]
    return sorted_by_depth(gates.kind, gates.left, gates.right, depth, logs, outputs, total)[0]


def up_to_the_total(circuit: Circuit) -> tuple[NDArray[np.int8], Ids, Ids]:
    """The kinds and operands of the leaves, and of the gates that the total needs."""
    needed = np.zeros(len(circuit), bool)
    needed[: len(circuit.leaf_logs)] = needed[circuit.total] = True
    for first, last in zip(circuit.stages[-2:0:-1], circuit.stages[:1:-1], strict=True):
        gates = first + np.flatnonzero(needed[first:last])
        needed[circuit.left[gates]] = needed[circuit.right[gates]] = True
    place = (np.cumsum(needed) - 1).astype(np.int32)
    return circuit.kind[needed], place[circuit.left[needed]], place[circuit.right[needed]]
