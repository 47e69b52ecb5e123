"""From a circuit to a straight line of multiply-adds over a small, reused memory."""

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.circuit import ZERO, Ids, Kind
from attnproof.jit import compiled

_PRODUCT = int(Kind.PRODUCT)


@compiled
def schedule(
    kind: NDArray[np.int8], left: Ids, right: Ids, leaves: int, wanted: Ids
) -> tuple[NDArray[np.uint32], Ids, int]:
    """Rows (d, a, b, c) for `slot[d] = slot[a] * slot[b] + slot[c]`, the slots of the `wanted`
    gates, and the number of slots. The leaves keep their ids, and slot `leaves` holds 1.

    The order is depth first, so most results are used at once and their slot is free again.
    """
    uses = _count_uses(left, right, leaves, wanted)
    one = len(kind)
    slot = np.full(one + 1, -1, np.int32)
    slot[:leaves], slot[one] = np.arange(leaves), leaves
    program = np.empty((np.count_nonzero(uses[leaves:]), 4), np.uint32)
    free, stack = np.empty(one, np.int32), np.empty(one, np.int32)
    length, spare, slots = 0, 0, leaves + 1
    for root in wanted:
        stack[0], height = root, int(slot[root] < 0)
        while height:
            gate = stack[height - 1]
            operands = _operands(gate, kind, left, right, uses)
            missing = np.int32(-1)
            for operand in operands:
                if slot[operand] < 0:
                    missing = operand
            if missing >= 0:
                stack[height], height = missing, height + 1
                continue
            for column, operand in enumerate(operands):
                program[length, column + 1] = slot[operand]
                if leaves <= operand < one:
                    uses[operand] -= 1
                    if uses[operand] == 0:
                        free[spare], spare = slot[operand], spare + 1
            if spare:
                slot[gate], spare = free[spare - 1], spare - 1
            else:
                slot[gate], slots = slots, slots + 1
            program[length, 0], length, height = slot[gate], length + 1, height - 1
            # From here on it is no product that a sum could absorb.
            kind[gate] = 0
    return program[:length].copy(), slot[wanted], slots


@compiled
def _count_uses(left: Ids, right: Ids, leaves: int, wanted: Ids) -> Ids:
    """How many gates read each gate, not counting those that lead to no wanted one.

    A wanted gate gets two extra uses, so that it is never merged into a sum, nor its slot reused.
    """
    uses = np.zeros(len(left), np.int32)
    uses[wanted] = 2
    for gate in range(len(left) - 1, leaves - 1, -1):
        if uses[gate]:
            uses[left[gate]] += 1
            uses[right[gate]] += 1
    return uses


@compiled
def _operands(
    gate: int, kind: NDArray[np.int8], left: Ids, right: Ids, uses: Ids
) -> tuple[np.int32, np.int32, np.int32]:
    """The (a, b, c) for which the gate is a * b + c.

    If a sum is the only reader of a product, the two become one multiply-add.
    """
    a, b = left[gate], right[gate]
    if kind[gate] == _PRODUCT:
        return a, b, np.int32(ZERO)
    if kind[b] == _PRODUCT and uses[b] == 1:
        return left[b], right[b], a
    if kind[a] == _PRODUCT and uses[a] == 1:
        return left[a], right[a], b
    return a, np.int32(len(kind)), b
