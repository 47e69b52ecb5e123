"""Lean proofs beside PyTorch models for five transformer papers.

Each paper is a subpackage that loads on first use, because torch is slow to import.
"""

import importlib
from types import ModuleType

__version__ = "0.1.0"

PAPERS = ("bp", "preisach", "symbols", "lrt", "rank")


def __getattr__(name: str) -> ModuleType:
    module = f"{__name__}.{name}"
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}") from None
