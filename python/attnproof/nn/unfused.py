"""Keeping PyTorch's transformer layers off their fused path."""

from collections.abc import Mapping, Sequence
from typing import Any

from torch.overrides import TorchFunctionMode


class Unfused(TorchFunctionMode):
    """A `with` block in which those layers run part by part, on ordinary tensors.

    The fused path is one operation, which skips their submodules and drops padded positions. They
    leave it under any function mode, so this one does nothing.
    """

    def __torch_function__(
        self,
        func: Any,
        types: object,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        return func(*args, **(kwargs or {}))
