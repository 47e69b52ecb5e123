"""The bounds of `bp.efficient` and `bp.stable`, as numbers. Lean has the same definitions."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from attnproof.bp.circuit import Circuit, Kind
from attnproof.bp.network import Network
from attnproof.bp.weights import SHARPNESS


@dataclass(frozen=True)
class Bounds:
    """What an elimination order promises of the prompt that Lean's compiler makes from it."""

    #: The induced width, and the height of the elimination tree.
    width: int
    height: int
    tokens: int
    layers: int
    growth: int


def bounds_for_order(network: Network, order: Sequence[int]) -> Bounds:
    """The bounds for `order`, which has the index of each variable once."""
    neighbours: list[set[int]] = [set() for _ in network.sizes]
    for factor in network.factors:
        for v in factor.scope:
            neighbours[v] |= set(factor.scope) - {v}
    width, heights = 0, [1] * len(network.sizes)
    for v in order:
        width = max(width, len(neighbours[v]))
        for u in neighbours[v]:
            neighbours[u] = (neighbours[u] | neighbours[v]) - {u, v}
            heights[u] = max(heights[u], heights[v] + 1)
    n, m, states, height = (
        len(network.sizes),
        len(network.factors),
        max(network.sizes),
        max(heights),
    )
    levels = min(2 * n + m, (height + 1) * ((n + m - 1).bit_length() + 1))
    layers = levels * (width + 2) * ((states - 1).bit_length() + 1)
    return Bounds(
        width, height, 8 * (n + m) * states ** (width + 1), layers, (n + m) * (layers + 1)
    )


def growth_of(circuit: Circuit) -> int:
    """The most errors that can add up in one token of a circuit without cycles."""
    growths = np.ones(len(circuit), np.int64)
    for first, last in pairwise(circuit.stages[1:]):
        stage = slice(first, last)
        left, right = growths[circuit.left[stage]], growths[circuit.right[stage]]
        is_sum = circuit.kind[stage] == Kind.SUM
        growths[stage] = 1 + np.where(is_sum, np.maximum(left, right), left + right)
    return int(growths.max())


def softmax_error_bound(tokens: int, growth: int, largest_log: int) -> Fraction:
    """How far softmax can move an answer at the shipped sharpness, with 2 in the place of e."""
    return Fraction(20 * tokens * growth**3 * (1 + largest_log), 2 ** int(SHARPNESS))
