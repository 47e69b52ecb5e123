"""Every public function, class and method says what it takes."""

import dataclasses
import importlib
import inspect
import re

import pytest
import torch

PACKAGES = ["bp", "preisach", "symbols", "lrt", "rank", "forward", "interpret", "nn"]


def _written(thing):
    """A dataclass or a named tuple that has no docstring is given its signature as one."""
    text = thing.__doc__ or ""
    return "" if text.startswith(f"{thing.__name__}(") else text


def _parameters(thing):
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return []
    names = [name for name in inspect.signature(thing).parameters if name not in ("self", "cls")]
    if dataclasses.is_dataclass(thing):
        # A field may instead have a `#:` comment above it.
        commented = re.findall(r"#:.*\n +(\w+):", inspect.getsource(thing))
        return [name for name in names if name not in commented]
    return names


def faults(name, thing):
    if not (text := _written(thing)):
        yield f"{name} has no docstring"
    elif missing := [p for p in _parameters(thing) if not re.search(rf"`{p}\b", text)]:
        yield f"{name} does not name, in backticks: {', '.join(missing)}"
    for member in vars(thing) if inspect.isclass(thing) else ():
        torch_documents_it = member != "forward" and hasattr(torch.nn.Module, member)
        method = getattr(thing, member, None)
        is_method = inspect.isfunction(method) or inspect.ismethod(method)
        if member[0] != "_" and is_method and not torch_documents_it:
            yield from faults(f"{name}.{member}", method)


@pytest.mark.parametrize("name", PACKAGES)
def test_each_public_name_has_a_docstring_that_names_its_parameters(name):
    package = importlib.import_module(f"attnproof.{name}")
    public = {n: getattr(package, n) for n in package.__all__}
    callables = {n: thing for n, thing in public.items() if callable(thing)}
    assert callables
    assert [fault for n, thing in callables.items() for fault in faults(n, thing)] == []


def test_a_missing_docstring_or_parameter_is_found():
    class Layer:
        """Takes a `width`."""

        def __init__(self, width, heads): ...

        def forward(self, x): ...

    assert list(faults("Layer", Layer)) == [
        "Layer does not name, in backticks: heads",
        "Layer.forward has no docstring",
    ]
