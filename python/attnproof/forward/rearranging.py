"""Operations that only move entries about, such as `cat`, indexing, padding and `where`.

Run on tensors whose entries are their own numbers, each shows where it takes every entry from.
"""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor

from attnproof.forward.memory import Memory
from attnproof.forward.program import Value
from attnproof.forward.rules import Unsupported

OPERATIONS = {
    *("cat", "stack", "repeat", "flip", "roll", "tril", "triu", "constant_pad_nd"),
    *("index", "index_select", "gather", "masked_select", "where", "masked_fill"),
    *("copy", "fill", "zero", "index_put", "index_copy", "index_fill", "scatter", "masked_scatter"),
}

#: The arguments that hold the entries. The others say where they go.
_DATA = {"self", "tensors", "other", "src", "source", "values", "value"}


def rearranged(
    memory: Memory, operation: Callable[..., Tensor], arguments: Mapping[str, Any]
) -> Value:
    """`operation` takes the `arguments` by name."""
    if arguments.get("accumulate") or arguments.get("reduce"):
        raise Unsupported("with a sum or a product")
    # Number 0 is the zero with which some operations fill.
    sources = [memory.read(0)]

    def numbered(data: Any) -> Any:
        if isinstance(data, list | tuple):
            return [numbered(part) for part in data]
        first = sum(source.shape.numel() for source in sources)
        sources.append(memory.read(data))
        if not isinstance(data, Tensor):
            return first
        numbers = torch.arange(first, first + data.numel(), dtype=torch.float64, device=data.device)
        return numbers.view(data.shape)

    given = {name: numbered(value) if name in _DATA else value for name, value in arguments.items()}
    numbers = operation(**given).long().cpu()
    places, joined, first = numbers.clone(), None, 0
    for source in sources:
        size = source.shape.numel()
        if (taken := (first <= numbers) & (numbers < first + size)).any():
            before = 0 if joined is None else joined.shape.numel()
            places[taken] += before - first
            if joined is None:
                joined = source
            else:
                joined = memory.program.emit("concat", [before + size], x=joined, y=source)
        first += size
    assert joined is not None
    if torch.equal(places.flatten(), torch.arange(joined.shape.numel())):
        return joined
    return memory.program.emit("gather", places.shape, x=joined, places=places.flatten().tolist())
