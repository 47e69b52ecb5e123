"""Reading and editing named activations."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from attnproof.errors import InputError, unknown
from attnproof.nn import Tap

Inputs = Sequence[Any]
Edit = Callable[[Tensor], Tensor]


def tap_names(model: nn.Module) -> list[str]:
    return [name for name, module in model.named_modules() if isinstance(module, Tap)]


@contextmanager
def patched(model: nn.Module, edits: Mapping[str, Edit]) -> Iterator[None]:
    """Inside the block, each named activation is replaced by what its edit returns."""
    names = tap_names(model)
    with ExitStack() as hooks:
        for name, edit in edits.items():
            if name not in names:
                raise InputError(unknown("activation", name, names))
            hook = model.get_submodule(name).register_forward_hook(partial(_apply, edit))
            hooks.callback(hook.remove)
        yield


def _apply(edit: Edit, module: nn.Module, inputs: object, output: Tensor) -> Tensor:
    return edit(output)


@contextmanager
def recording(model: nn.Module, names: Iterable[str]) -> Iterator[dict[str, list[Tensor]]]:
    """Every value that the named activations take inside the block, in order."""
    values: dict[str, list[Tensor]] = {name: [] for name in names}

    def keep(name: str, activation: Tensor) -> Tensor:
        values[name].append(activation.detach().clone())
        return activation

    with patched(model, {name: partial(keep, name) for name in values}):
        yield values


@torch.no_grad()
def capture(
    model: nn.Module, inputs: Inputs, names: Iterable[str] | None = None
) -> tuple[Tensor, dict[str, Tensor]]:
    """The model's output, and the named activations or all. Of a tied layer, the last pass."""
    with recording(model, tap_names(model) if names is None else names) as values:
        output = model(*inputs)
    return output, {name: seen[-1] for name, seen in values.items() if seen}
