"""The loops that run a schedule: on 16 cases at once, on one, or on one in logarithms."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from attnproof.jit import compiled

LANES = 16

Floats = NDArray[np.float64]
Indices = NDArray[np.integer]


def _vector_row(typing: Any, memory: Any, d: Any, a: Any, b: Any, c: Any) -> Any:
    """One row of a schedule on all lanes. Spelled in LLVM, since `d` may be one of its operands,
    which stops a plain loop from being vectorised."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        rows = builder.bitcast(data, ir.VectorType(ir.DoubleType(), LANES).as_pointer())
        target, *sources = (builder.gep(rows, [index]) for index in arguments[1:])
        x, y, z = (builder.load(source, align=8) for source in sources)
        fusable = ("contract",)
        result = builder.fadd(builder.fmul(x, y, flags=fusable), z, flags=fusable)
        builder.store(result, target, align=8)
        return context.get_dummy_value()

    return types.void(memory, *[types.uint64] * 4), generate


_multiply_add: Any = intrinsic(_vector_row)


@compiled
def evaluate(
    program: Indices,
    memory: Floats,
    offsets: Indices,
    outputs: Indices,
    soft: Floats,
    cases: Indices,
    marginals: Floats,
    totals: Floats,
) -> None:
    """Runs `program` on `cases` (rows, variables), and fills in `marginals` and `totals`.

    `memory` is (slots, 1 or LANES), with the tables' leaves filled in. Each of its columns, a lane,
    works on one case. The last of `outputs` is the slot of the total.
    """
    lanes, flat = memory.shape[1], memory.reshape(-1)
    for first in range(0, len(cases), lanes):
        count = min(lanes, len(cases) - first)
        for v in range(len(offsets) - 1):
            for state in range(offsets[v], offsets[v + 1]):
                for lane in range(count):
                    seen = cases[first + lane, v]
                    allowed = (seen < 0) | (seen == state - offsets[v])
                    # A product, since a branch on the evidence cannot be predicted.
                    memory[1 + state, lane] = soft[state] * allowed
        if lanes == 1:
            for i in range(len(program)):
                flat[program[i, 0]] = (
                    flat[program[i, 1]] * flat[program[i, 2]] + flat[program[i, 3]]
                )
        else:
            for i in range(len(program)):
                _multiply_add(flat, program[i, 0], program[i, 1], program[i, 2], program[i, 3])
        for lane in range(count):
            totals[first + lane] = memory[outputs[-1], lane]
            for v in range(len(offsets) - 1):
                mass = 0.0
                for state in range(offsets[v], offsets[v + 1]):
                    mass += memory[outputs[state], lane]
                for state in range(offsets[v], offsets[v + 1]):
                    marginals[first + lane, state] = memory[outputs[state], lane] / mass


@compiled
def evaluate_in_logs(program: Indices, memory: Floats) -> None:
    for i in range(len(program)):
        product, addend = memory[program[i, 1]] + memory[program[i, 2]], memory[program[i, 3]]
        memory[program[i, 0]] = product if addend == -np.inf else np.logaddexp(product, addend)
