"""Saving and loading in-context classifiers, the shipped ones included."""

from dataclasses import asdict
from pathlib import Path

import torch

from attnproof import assets
from attnproof.errors import InputError, unknown
from attnproof.files import StrPath, read_bytes, write_atomically
from attnproof.lrt.model import Architecture, InContextClassifier
from attnproof.nn import checkpoint

KIND = "attnproof.lrt.model"
SHIPPED = ("mean", "variance", "mean-robust")


def to_bytes(model: InContextClassifier) -> bytes:
    return checkpoint.pack(model, KIND, asdict(model.architecture))


def from_bytes(data: bytes, source: str = "checkpoint") -> InContextClassifier:
    architecture, weights = checkpoint.unpack(data, KIND, source)
    try:
        # Loading a model must not disturb the caller's random numbers.
        with torch.random.fork_rng(devices=[]):
            model = InContextClassifier(Architecture(**architecture))
        model.load_state_dict(weights)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{source}: the weights do not fit the architecture: {error}") from None
    return model.eval()


def save(model: InContextClassifier, path: StrPath) -> None:
    write_atomically(path, to_bytes(model))


def load(name: StrPath) -> InContextClassifier:
    """A shipped model (`mean`, `variance` or `mean-robust`), or the one in a checkpoint file."""
    path = assets.checkpoint_path("lrt", str(name)) if name in SHIPPED else Path(name)
    if isinstance(name, str) and not path.suffix and not path.exists():
        raise InputError(unknown("model", name, SHIPPED))
    return from_bytes(read_bytes(path), str(path))
