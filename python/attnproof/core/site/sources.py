"""The source of the Python that a claim names."""

import inspect
import pkgutil
from typing import NamedTuple


class Source(NamedTuple):
    name: str
    text: str


def python_source(name: str) -> Source:
    found = pkgutil.resolve_name(name)
    # A numba function keeps the Python that it was compiled from.
    return Source(name, inspect.getsource(getattr(found, "py_func", found)))
