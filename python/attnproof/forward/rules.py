"""PyTorch's operations on numbers, in terms of those that Lean knows.

A rule takes the memory and the operation's own arguments. It raises `Unsupported` for arguments
that it has no meaning for.
"""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import torch
from torch import Tensor

from attnproof.forward.memory import Memory
from attnproof.forward.program import Value

Rule = Callable[..., Value]
Operand = Tensor | float
Axes = int | Sequence[int] | None


class Unsupported(Exception):
    """Says how the operation was used, such as "with a rounding mode"."""


class Rules(dict[str, Rule]):
    """By the name of the operation in `torch.ops.aten`, without the `_` of one that is in place."""

    def of(self, *names: str) -> Callable[[Rule], Rule]:
        """Registers a function as the rule of these operations."""

        def register(function: Rule) -> Rule:
            self.update(dict.fromkeys(names, function))
            return function

        return register


RULES = Rules()


def _plain(name: str) -> Rule:
    return lambda memory, x: memory.read(x).unary(name)


for _name in ("relu", "sigmoid", "tanh", "silu", "erf", "exp", "log", "sqrt", "cos", "sin"):
    RULES[_name] = _plain(_name)

RULES |= {
    "add": lambda m, x, y, alpha=1: m.read(x) + m.read(y) * alpha,
    "sub": lambda m, x, y, alpha=1: m.read(x) - m.read(y) * alpha,
    "rsub": lambda m, x, y, alpha=1: m.read(y) - m.read(x) * alpha,
    "neg": lambda m, x: -m.read(x),
    "abs": lambda m, x: m.read(x).binary("max", -m.read(x)),
    "maximum": lambda m, x, y: m.read(x).binary("max", m.read(y)),
    "minimum": lambda m, x, y: -(-m.read(x)).binary("max", -m.read(y)),
    "reciprocal": lambda m, x: 1 / m.read(x),
    "rsqrt": lambda m, x: 1 / m.read(x).unary("sqrt"),
}


@RULES.of("_to_copy", "clone", "lift_fresh_copy")
def _copy(memory: Memory, x: Tensor, **options: Any) -> Value:
    """The real numbers have one precision only."""
    return memory.read(x)


@RULES.of("gelu")
def _gelu(memory: Memory, x: Tensor, approximate: str = "none") -> Value:
    return memory.read(x).unary("gelu_tanh" if approximate == "tanh" else "gelu")


@RULES.of("leaky_relu")
def _leaky_relu(memory: Memory, x: Tensor, negative_slope: float = 0.01) -> Value:
    value = memory.read(x)
    return value.unary("relu") - (-value).unary("relu") * negative_slope


@RULES.of("mul")
def _multiply(memory: Memory, x: Operand, y: Operand) -> Value:
    """RoPE is often written as a product of complex numbers."""
    left, right = memory.read(x), memory.read(y)
    kinds = {isinstance(z, Tensor) and z.is_complex() for z in (x, y)}
    if kinds == {False}:
        return left * right
    if kinds != {True}:
        raise Unsupported("of a real and a complex number")

    def part(value: Value, k: int) -> Value:
        return value.viewed(lambda layout: layout[..., k : k + 1])

    (a, b), (c, d) = ((part(z, 0), part(z, 1)) for z in (left, right))
    real, imaginary = (memory.read(unit) for unit in torch.eye(2))
    return (a * c - b * d) * real + (a * d + b * c) * imaginary


@RULES.of("div")
def _divide(memory: Memory, x: Operand, y: Operand, rounding_mode: str | None = None) -> Value:
    if rounding_mode or not torch.as_tensor(y, dtype=torch.float64).isfinite().all():
        raise Unsupported("with a rounding mode" if rounding_mode else "by an infinity")
    return memory.read(x) / memory.read(y)


@RULES.of("pow")
def _power(memory: Memory, x: Operand, exponent: Operand) -> Value:
    base = memory.read(x)
    if isinstance(exponent, Tensor) or 2 * abs(exponent) not in range(1, 17):
        return (base.unary("log") * memory.read(exponent)).unary("exp")
    factors = [base] * int(abs(exponent)) + [base.unary("sqrt")] * bool(exponent % 1)
    product = reduce(Value.__mul__, factors)
    return product if exponent > 0 else 1 / product


@RULES.of("clamp", "clamp_min")
def _clamp(
    memory: Memory, x: Tensor, min: Operand | None = None, max: Operand | None = None
) -> Value:
    value = memory.read(x)
    if isinstance(min, Tensor) or min not in (None, -math.inf):
        value = value.binary("max", memory.read(min))
    if isinstance(max, Tensor) or max not in (None, math.inf):
        value = -(-value).binary("max", -memory.read(max))
    return value


RULES["clamp_max"] = lambda memory, x, high: _clamp(memory, x, None, high)


def _rows(value: Value, axes: Axes) -> tuple[Value, list[int]]:
    """With those axes joined as the last, and the shape that has 1 in the place of each."""
    every = range(len(value.shape))
    listed = [axes] if isinstance(axes, int) else axes
    inner = sorted({axis % max(1, len(every)) for axis in listed} & {*every} if listed else every)
    order = [axis for axis in every if axis not in inner] + inner
    width = math.prod(value.shape[axis] for axis in inner)
    kept = [1 if axis in inner else value.shape[axis] for axis in every]
    return value.viewed(lambda layout: layout.permute(order)).reshape([-1, width]), kept


def _total(value: Value, axes: Axes) -> Value:
    rows, kept = _rows(value, axes)
    return value.program.emit("sum", kept, x=rows, width=rows.shape[1])


def _average(value: Value, axes: Axes, correction: float = 0) -> Value:
    total = _total(value, axes)
    return total / (value.shape.numel() // total.shape.numel() - correction)


@RULES.of("sum")
def _sum(memory: Memory, x: Tensor, dim: Axes = None, keepdim: bool = False, **_: Any) -> Value:
    return _total(memory.read(x), dim)


@RULES.of("mean")
def _mean(memory: Memory, x: Tensor, dim: Axes = None, keepdim: bool = False, **_: Any) -> Value:
    return _average(memory.read(x), dim)


@RULES.of("var.correction")
def _variance(
    memory: Memory, x: Tensor, dim: Axes = None, correction: float | None = 1, keepdim: bool = False
) -> Value:
    centred = memory.read(x) - _average(memory.read(x), dim)
    return _average(centred * centred, dim, 1 if correction is None else correction)


RULES["std.correction"] = lambda *given, **options: _variance(*given, **options).unary("sqrt")


@RULES.of("linalg_vector_norm")
def _norm(
    memory: Memory, x: Tensor, ord: float = 2, dim: Axes = None, keepdim: bool = False, **_: Any
) -> Value:
    if ord != 2:
        raise Unsupported(f"of order {ord}")
    return _total(memory.read(x) * memory.read(x), dim).unary("sqrt")


@RULES.of("amax")
def _largest(memory: Memory, x: Tensor, dim: Axes = None, keepdim: bool = False) -> Value:
    def halved(rows: Value) -> Value:
        half = (rows.shape[1] + 1) // 2
        first = rows.viewed(lambda layout: layout[:, :half])
        return first.binary("max", rows.viewed(lambda layout: layout[:, -half:]))

    rows, _ = _rows(memory.read(x), dim)
    while rows.shape[1] > 1:
        rows = halved(rows)
    return rows
