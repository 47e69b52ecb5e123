"""Which operation of a program stands for what each storage of PyTorch holds.

Tensors are followed by their storage, so views and changes in place need no rules of their own.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from attnproof.errors import InputError
from attnproof.forward.program import Program, Value


@dataclass(frozen=True)
class Traced:
    """A storage that depends on the weights or on an input."""

    #: Its entries, as one axis.
    value: Value
    #: Whether its floats are the real numbers themselves, as those of a weight or an input are.
    exact: bool
    weight: bool = False


@dataclass(frozen=True)
class Untraceable:
    """A storage that the program cannot compute. That matters only if an output needs it."""

    reason: str


def _real_view(tensor: Tensor) -> Tensor:
    return torch.view_as_real(tensor) if tensor.is_complex() else tensor


def _storage_size(tensor: Tensor) -> int:
    return tensor.untyped_storage().nbytes() // tensor.element_size()


def _laid_out_like(tensor: Tensor, storage: Tensor) -> Tensor:
    return storage.as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())


def address(tensor: Tensor) -> int:
    """The same for all views of one storage."""
    return tensor.untyped_storage().data_ptr()


class Memory:
    """A storage that is not listed holds a constant."""

    def __init__(self, program: Program) -> None:
        self.program = program
        #: With a tensor of each storage, so that its address is not given to another.
        self._held: dict[int, tuple[Tensor, Traced | Untraceable]] = {}

    def held(self, tensor: Tensor) -> Traced | Untraceable | None:
        found = self._held.get(address(tensor)) if tensor.numel() else None
        return found[1] if found else None

    def read(self, tensor: Tensor | float) -> Value:
        """A complex tensor gets a last axis for its two parts. Raises InputError, with the reason,
        if it is untraceable."""
        if not isinstance(tensor, Tensor):
            return self.program.constant(tensor)
        real = _real_view(tensor)
        match self.held(real):
            case Untraceable(reason):
                raise InputError(reason)
            case Traced(value):
                return value.viewed(lambda storage: _laid_out_like(real, storage))
        return self.program.constant(real)

    def write(self, tensor: Tensor, value: Value, exact: bool, weight: bool = False) -> None:
        """From now on, `tensor` holds `value`."""
        real = _real_view(tensor)
        value, size = value.reshape(real.shape), _storage_size(real)
        order = sorted(range(real.ndim), key=real.stride().__getitem__, reverse=True)
        if real.numel() == size and real.permute(order).is_contiguous():
            whole = value.viewed(lambda layout: layout.permute(order))
        else:
            before = self.held(real)
            exact = exact and (not isinstance(before, Traced) or before.exact)
            places = torch.arange(size)
            _laid_out_like(real, places)[...] = size + torch.arange(real.numel()).view(real.shape)
            old = self.read(real.as_strided([size], [1], 0))
            both = self.program.emit("concat", [size + real.numel()], x=old, y=value)
            whole = self.program.emit("gather", [size], x=both, places=places.tolist())
        self._held[address(real)] = real, Traced(whole.reshape([size]), exact, weight)

    def spoil(self, tensor: Tensor, reason: str) -> None:
        self._held[address(tensor)] = tensor, Untraceable(reason)

    def forget(self, tensor: Tensor) -> None:
        self._held.pop(address(tensor), None)
