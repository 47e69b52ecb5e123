"""Exact inference in Bayesian networks by a transformer with constructed weights."""

from attnproof.bp.formats import read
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
    "load",
    "read",
    "save",
]
