"""Package-level names that load on first use, since torch takes seconds to import."""

import importlib
from collections.abc import Callable, Sequence
from typing import Any


def lazy_names(package: str, names: Sequence[str], *modules: str) -> Callable[[str], Any]:
    """A module `__getattr__` that looks for each of `names` in the modules, in order."""

    def find(name: str) -> Any:
        for module in modules if name in names else ():
            if found := getattr(importlib.import_module(f"{package}.{module}"), name, None):
                return found
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
