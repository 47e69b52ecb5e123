"""Ranks of elliptic curves: their traces, the curve table, and a transformer that guesses."""

from typing import TYPE_CHECKING

from attnproof.lazy import lazy_names
from attnproof.rank.curve import Curve, as_curve
from attnproof.rank.frobenius import mestre_nagao, normalise, traces
from attnproof.rank.reduction import conductor
from attnproof.rank.table import classes, larger_classes, split

if TYPE_CHECKING:
    from attnproof.rank.checkpoints import load, save
    from attnproof.rank.head import MestreNagaoHead
    from attnproof.rank.model import Architecture, RankTransformer
    from attnproof.rank.prediction import predict

__all__ = [
    "Architecture",
    "Curve",
    "MestreNagaoHead",
    "RankTransformer",
    "as_curve",
    "classes",
    "conductor",
    "larger_classes",
    "load",
    "mestre_nagao",
    "normalise",
    "predict",
    "save",
    "split",
    "traces",
]
__getattr__ = lazy_names(__name__, __all__, "checkpoints", "prediction", "model", "head")
