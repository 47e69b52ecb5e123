"""The symbol-invariant transformer, and judges for the formulas that it solves."""

from typing import TYPE_CHECKING

from attnproof.lazy import lazy_names
from attnproof.symbols.architecture import Architecture
from attnproof.symbols.logic.judging import exact_answer, judge

if TYPE_CHECKING:
    from attnproof.symbols.checkpoints import load, save
    from attnproof.symbols.model import SymbolInvariantTransformer
    from attnproof.symbols.plain import PlainTransformer, convert
    from attnproof.symbols.solving import guess, solve

__all__ = [
    "Architecture",
    "PlainTransformer",
    "SymbolInvariantTransformer",
    "convert",
    "exact_answer",
    "guess",
    "judge",
    "load",
    "save",
    "solve",
]
__getattr__ = lazy_names(__name__, __all__, "model", "plain", "checkpoints", "solving")
