"""Ranks of elliptic curves: traces, the analytic rank, and a transformer that guesses it."""

from typing import TYPE_CHECKING

from attnproof.lazy import lazy_names
from attnproof.rank.curve import Curve, as_curve
from attnproof.rank.features import mestre_nagao, normalise
from attnproof.rank.frobenius import traces
from attnproof.rank.lseries import analytic_rank
from attnproof.rank.prediction import predict
from attnproof.rank.reduction import conductor
from attnproof.rank.table import classes, larger_classes, split

if TYPE_CHECKING:
    from attnproof.rank.checkpoints import load, save
    from attnproof.rank.head import MestreNagaoHead
    from attnproof.rank.model import Architecture, RankTransformer

__all__ = [
    "Architecture",
    "Curve",
    "MestreNagaoHead",
    "RankTransformer",
    "analytic_rank",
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
__getattr__ = lazy_names(__name__, __all__, "checkpoints", "model", "head")
