"""Exact inference in Bayesian networks by a transformer with constructed weights."""

from attnproof.bp.formats import read, write
from attnproof.bp.formats.objects import from_pgmpy, from_pyagrum
from attnproof.bp.model import Answer, Model, compile
from attnproof.bp.network import Factor, ImpossibleEvidence, Network
from attnproof.bp.plan import TooLarge
from attnproof.bp.storage import load, save

__all__ = [
    "Answer",
    "Factor",
    "ImpossibleEvidence",
    "Model",
    "Network",
    "TooLarge",
    "compile",
    "from_pgmpy",
    "from_pyagrum",
    "load",
    "read",
    "save",
    "write",
]
