"""The source of the Python that a claim names."""

import inspect
from typing import NamedTuple

from attnproof.errors import InputError
from attnproof.ledger.project import Project


class Source(NamedTuple):
    name: str
    text: str


def python_source(project: Project, name: str) -> Source:
    found = project.resolve(name)
    try:
        # A numba function keeps the Python that it was compiled from.
        return Source(name, inspect.getsource(getattr(found, "py_func", found)))
    except (TypeError, OSError):
        raise InputError(f"`code` names {name!r}, which is no Python function or class") from None
