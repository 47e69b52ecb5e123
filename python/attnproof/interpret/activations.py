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
    """The names of the activations that `model` marks with a `Tap`."""
    return [name for name, module in model.named_modules() if isinstance(module, Tap)]


@contextmanager
def patched(model: nn.Module, edits: Mapping[str, Edit]) -> Iterator[None]:
    """A `with` block in which activations of `model` are replaced.

    `edits` is {tap name: function}. Each function gets the activation, and returns a tensor of the
    same shape to take its place. Raises InputError for an unknown name.
    """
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
    """A `with` block that records the activations of `model` with these `names`.

    It yields {name: a list of every value that the activation took, in order}. Raises InputError
    for an unknown name.
    """
    names = [names] if isinstance(names, str) else names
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
    """Runs `model`, and returns its output and {name: activation}.

    `inputs` lists the model's arguments, as in `[x]`. `names` chooses the activations, by default
    all. A layer that runs several times gives its last value. Raises InputError if the model has no
    activation of a given name, or never computes it.
    """
    _check_inputs(inputs)
    with recording(model, tap_names(model) if names is None else names) as values:
        output = model(*inputs)
    if names is not None and (idle := [name for name, seen in values.items() if not seen]):
        raise InputError(f"the model never computed the activation {idle[0]!r} on these inputs")
    if names is None and not values:
        raise InputError(f"{type(model).__name__} marks no activation with attnproof.nn.Tap")
    return output, {name: seen[-1] for name, seen in values.items() if seen}


def _check_inputs(inputs: Inputs) -> None:
    """A bare tensor would be unpacked, with each of its rows for an argument."""
    if not isinstance(inputs, Sequence) or isinstance(inputs, str):
        raise InputError(
            f"inputs must list the model's arguments, as in [x]; got {type(inputs).__name__}"
        )
