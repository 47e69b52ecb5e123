"""Lean proofs beside PyTorch models for five transformer papers.

Each subpackage loads on first use, because torch is slow to import.
"""

import os

import lazy_loader

__version__ = "0.2.0"

_FOUND = {name.removesuffix(".py") for name in os.listdir(__path__[0]) if name[0] not in "_."}
__getattr__, __dir__, _ = lazy_loader.attach(__name__, submodules=_FOUND - {"py.typed"})
