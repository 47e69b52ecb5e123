"""Saving and loading rank models, the shipped one included."""

from dataclasses import asdict, replace
from typing import Any

from attnproof.errors import InputError
from attnproof.files import StrPath, read_bytes, write_atomically
from attnproof.nn import checkpoint
from attnproof.rank.model import Architecture, RankTransformer

KIND = "attnproof.rank.model"


def build(shape: dict[str, Any]) -> RankTransformer:
    return RankTransformer(replace(Architecture(**shape), hidden=tuple(shape["hidden"])))


def to_bytes(model: RankTransformer) -> bytes:
    return checkpoint.pack(model, KIND, asdict(model.architecture))


def from_bytes(data: bytes, source: str = "checkpoint") -> RankTransformer:
    return checkpoint.restore(data, KIND, source, build)


def save(model: RankTransformer, path: StrPath) -> None:
    """Writes `model` to the file `path`, for `load`. Raises InputError if that fails."""
    if not isinstance(model, RankTransformer):
        raise InputError(f"the first argument must be a rank model, not {type(model).__name__}")
    write_atomically(path, to_bytes(model))


def load(name: StrPath = "class") -> RankTransformer:
    """The shipped model, whose `name` is "class", or else the model in the file of that name.

    The shipped one was trained on the split by class. Raises InputError for a file that is missing,
    damaged or of another model.
    """
    path = checkpoint.locate("rank", name, ["class"])
    return from_bytes(read_bytes(path), str(path))
