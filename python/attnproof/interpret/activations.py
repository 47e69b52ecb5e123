"""Reading and editing named activations."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_flatten, tree_unflatten

from attnproof.errors import InputError, unknown
from attnproof.nn import Tap
from attnproof.nn.unfused import Unfused

#: A model's arguments: a list of them, or a dict by name.
Inputs = Sequence[Any] | Mapping[str, Any]
Edit = Callable[[Tensor], Tensor]


def tap_names(model: nn.Module) -> list[str]:
    """The names of the activations that `model` marks with a `Tap`."""
    return [name for name, module in model.named_modules() if isinstance(module, Tap)]


@contextmanager
def patched(model: nn.Module, edits: Mapping[str, Edit]) -> Iterator[None]:
    """A `with` block in which activations of `model` are replaced.

    `edits` is {name: function}, and a name is the path of a tap or of any other submodule. Each
    function gets that module's output, or the first tensor of several, and returns a tensor of the
    same shape to take its place. Raises InputError for an unknown name.
    """
    modules = _probed_modules(model)
    with ExitStack() as hooks:
        for name, edit in edits.items():
            if name not in modules:
                raise InputError(_why_not(model, name, modules))
            hooks.enter_context(modules[name].register_forward_hook(partial(_apply, edit)))
        if not all(isinstance(modules[name], Tap) for name in edits):
            hooks.enter_context(Unfused())
        yield


def _probed_modules(model: nn.Module) -> dict[str, nn.Module]:
    """All but those that are never called: lists, and the last map of PyTorch's attention."""
    named = dict(model.named_modules())
    idle = [m.out_proj for m in named.values() if isinstance(m, nn.MultiheadAttention)]
    return {
        name: module
        for name, module in named.items()
        if name and type(module).forward is not nn.Module.forward and module not in idle
    }


def _why_not(model: nn.Module, name: str, modules: Iterable[str]) -> str:
    if name and name in dict(model.named_modules()):
        return (
            f"{name} is never called as a module, so it has no output. Name a part, or its owner."
        )
    return unknown("activation", name, tap_names(model) or modules)


def _apply(edit: Edit, module: nn.Module, inputs: object, output: object) -> object:
    leaves, structure = tree_flatten(output)
    for k, leaf in enumerate(leaves):
        if isinstance(leaf, Tensor):
            return tree_unflatten([*leaves[:k], edit(leaf), *leaves[k + 1 :]], structure)
    return output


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

    `inputs` lists the model's arguments, as in `[x]`, or names them in a dict. `names` chooses the
    activations: by default all taps, or in a model with none, all submodules. A layer that runs
    several times gives its last value. Raises InputError if the model has no activation of a given
    name, or never computes it.
    """
    every = tap_names(model) or _probed_modules(model)
    with recording(model, every if names is None else names) as values:
        output = run(model, inputs)
    if names is not None and (idle := [name for name, seen in values.items() if not seen]):
        raise InputError(f"the model never computed the activation {idle[0]!r} on these inputs")
    if names is None and not values:
        raise InputError(f"{type(model).__name__} has no submodule, and no attnproof.nn.Tap")
    return output, {name: seen[-1] for name, seen in values.items() if seen}


def run(model: nn.Module, inputs: Inputs) -> Any:
    """Refuses a bare tensor, which would be unpacked with each of its rows for an argument."""
    if isinstance(inputs, Mapping):
        return model(**inputs)
    if not isinstance(inputs, Sequence) or isinstance(inputs, str):
        raise InputError(
            f"inputs must list the model's arguments, as in [x]; got {type(inputs).__name__}"
        )
    return model(*inputs)
