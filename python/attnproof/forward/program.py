"""A network as Lean reads it: a list of operations, each of which makes one flat tensor."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from attnproof.rationals import exact

Operation = dict[str, Any]

#: The fields of an operation that name an earlier one.
_OPERANDS = ("x", "y", "table", "ids", "weight", "visible", "query", "key", "value", "bias")


def operands(operation: Operation) -> dict[str, int]:
    """The earlier operations that this one reads, by field."""
    return {field: operation[field] for field in _OPERANDS if field in operation}


class Program:
    """Collects operations. One that is asked for twice is listed once."""

    def __init__(self) -> None:
        self.operations: list[Operation] = []
        self.sizes: list[int] = []
        self._places: dict[str, int] = {}

    def emit(self, op: str, result: Sequence[int], **fields: Any) -> "Value":
        """The tensor, of shape `result`, that an operation makes. A field may be a `Value`."""
        operation = {"op": op} | {
            name: field.flat() if isinstance(field, Value) else field
            for name, field in fields.items()
        }
        place = self._places.setdefault(json.dumps(operation), len(self.operations))
        if place == len(self.operations):
            self.operations.append(operation)
            self.sizes.append(math.prod(result))
        return Value(self, place, torch.empty(result, device="meta"))

    def constant(self, values: Tensor | float) -> "Value":
        """Written only once along each axis on which it does not vary. What is not finite is
        written as 0: that is the place of a mask, which a softmax takes apart from the values."""
        whole = torch.as_tensor(values, dtype=torch.float64).cpu().nan_to_num(0, 0, 0)
        small = whole
        for axis in range(whole.ndim * bool(whole.numel())):
            first = small.narrow(axis, 0, 1)
            small = first if (small == first).all() else small
        listed = [exact(value) for value in small.flatten().tolist()]
        return self.emit("constant", small.shape, values=listed).expand(whole.shape)

    def needed_by(self, results: Iterable[int]) -> set[int]:
        """These operations, and all that they read."""
        needed = set(results)
        for place in reversed(range(len(self.operations))):
            if place in needed:
                needed.update(operands(self.operations[place]).values())
        return needed

    def extract(self, kept: set[int]) -> tuple[list[Operation], dict[int, int]]:
        """Those operations alone, and the new place of each. A weight comes at its first use."""
        listed: list[Operation] = []
        places: dict[int, int] = {}

        def add(old: int) -> int:
            if old not in places:
                operation = self.operations[old]
                listed.append(operation | {f: add(k) for f, k in operands(operation).items()})
                places[old] = len(listed) - 1
            return places[old]

        for old in sorted(kept, key=lambda k: (self.operations[k]["op"] == "weight", k)):
            add(old)
        return listed, places


@dataclass(frozen=True, eq=False)
class Value:
    """A tensor of real numbers: a strided view of what one operation makes."""

    program: Program
    operation: int
    #: A tensor with no data, which has the view's shape, strides and offset.
    layout: Tensor

    @property
    def shape(self) -> torch.Size:
        return self.layout.shape

    def flat(self) -> int:
        """The operation that makes just these entries, in order."""
        layout = self.layout
        if layout.is_contiguous() and layout.numel() == self.program.sizes[self.operation]:
            return self.operation
        view = {"offset": layout.storage_offset(), "strides": list(layout.stride())}
        shape = list(self.shape)
        return self.program.emit("view", shape, x=self.operation, shape=shape, **view).operation

    def viewed(self, view: Callable[[Tensor], Tensor]) -> "Value":
        """`view` must give a view of its argument, and no copy."""
        return Value(self.program, self.operation, view(self.layout))

    def expand(self, shape: Sequence[int]) -> "Value":
        return self.viewed(lambda layout: layout.expand(shape))

    def reshape(self, shape: Sequence[int]) -> "Value":
        return Value(self.program, self.flat(), torch.empty(self.shape, device="meta").view(shape))

    def unary(self, op: str) -> "Value":
        return self.program.emit(op, self.shape, x=self)

    def binary(self, op: str, other: "Value | float") -> "Value":
        y = other if isinstance(other, Value) else self.program.constant(other)
        shape = torch.broadcast_shapes(self.shape, y.shape)
        return self.program.emit(op, shape, x=self.expand(shape), y=y.expand(shape))

    def __add__(self, other: "Value | float") -> "Value":
        return self if other == 0 else self.binary("add", other)

    def __sub__(self, other: "Value | float") -> "Value":
        return self.binary("sub", other)

    def __mul__(self, other: "Value | float") -> "Value":
        return self if other == 1 else self.binary("mul", other)

    def __truediv__(self, other: "Value | float") -> "Value":
        return self.binary("div", other)

    def __rtruediv__(self, other: float) -> "Value":
        return self.program.constant(other) / self

    def __neg__(self) -> "Value":
        return self * -1
