"""The constructed weights. Lean checks them against `AttnProof.BP.gateLayer`, entry by entry."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

#: The λ of softmax. exp(-1024) is zero in float64, so no weight is misplaced.
SHARPNESS = 1024.0


class Slot(IntEnum):
    """The coordinates of a token. A number is its logarithm and a flag that is 0 for zero."""

    ONE = 0
    POSITION = 1
    SQUARE = 2
    LEFT_POINTER = 3
    RIGHT_POINTER = 4
    IS_SUM = 5
    IS_PRODUCT = 6
    IS_QUOTIENT = 7
    LOG = 8
    FLAG = 9
    LEFT_LOG = 10
    LEFT_FLAG = 11
    RIGHT_LOG = 12
    RIGHT_FLAG = 13


WIDTH = len(Slot)


class _Unit(NamedTuple):
    """Adds relu(gate · x) softplus(up · x) times the vector `down`."""

    gate: Matrix
    up: Matrix
    down: Matrix


def fetch_head(pointer: Slot, to_log: Slot, to_flag: Slot) -> Mapping[str, Matrix]:
    """Query (2t, -1) against key (j, j²) peaks at j = t. The head copies that token's number."""
    axis = np.eye(WIDTH)
    return {
        "query": np.stack([2 * axis[pointer], -axis[Slot.ONE]]),
        "key": axis[[Slot.POSITION, Slot.SQUARE]],
        "value": axis[[Slot.LOG, Slot.FLAG]],
        "output": axis[:, [to_log, to_flag]],
    }


def heads() -> list[Mapping[str, Matrix]]:
    return [
        fetch_head(Slot.LEFT_POINTER, Slot.LEFT_LOG, Slot.LEFT_FLAG),
        fetch_head(Slot.RIGHT_POINTER, Slot.RIGHT_LOG, Slot.RIGHT_FLAG),
    ]


def feed_forward() -> Mapping[str, Matrix]:
    axis = np.eye(WIDTH)
    one, log, flag = axis[[Slot.ONE, Slot.LOG, Slot.FLAG]]
    is_sum, is_product, is_quotient = axis[[Slot.IS_SUM, Slot.IS_PRODUCT, Slot.IS_QUOTIENT]]
    a, has_a, b, has_b = axis[[Slot.LEFT_LOG, Slot.LEFT_FLAG, Slot.RIGHT_LOG, Slot.RIGHT_FLAG]]
    both = has_a + has_b - 2 * one
    is_gate = is_sum + is_product + is_quotient

    def linear(gate: Matrix, up: Matrix, down: Matrix) -> list[_Unit]:
        """softplus(u) - softplus(-u) = u."""
        return [_Unit(gate, up, down), _Unit(gate, -up, -down)]

    def count(gate: Matrix, down: Matrix) -> list[_Unit]:
        """Adds relu(gate). softplus(±1024) is exact in float64, so flags never drift."""
        return linear(gate, 1024 * one, down / 1024)

    def write(gate: Matrix, up: Matrix) -> list[_Unit]:
        return linear(gate, up, log) + count(gate, flag)

    units = [
        # A sum is a + softplus(b - a), or its one operand that is not zero.
        _Unit(is_sum + both, b - a, log),
        *write(is_sum + has_a - one, a),
        *write(is_sum - has_a + has_b - one, b),
        *write(is_product + both, a + b),
        *write(is_quotient + both, a - b),
        # A gate erases its old number, and every token erases the operands.
        *linear(is_gate, log, -log),
        *count(is_gate + flag - one, -flag),
        *linear(one, a, -a),
        *count(has_a, -has_a),
        *linear(one, b, -b),
        *count(has_b, -has_b),
    ]
    gate, up, down = (np.stack(rows) for rows in zip(*units, strict=True))
    return {"gate": gate, "up": up, "down": down.T}
