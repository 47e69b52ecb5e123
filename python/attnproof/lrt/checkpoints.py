"""Saving and loading in-context classifiers, the shipped ones included."""

from dataclasses import asdict

from attnproof.errors import InputError
from attnproof.files import StrPath, read_bytes, write_atomically
from attnproof.lrt.model import Architecture, InContextClassifier
from attnproof.nn import checkpoint

KIND = "attnproof.lrt.model"
SHIPPED = ("mean", "variance", "mean-robust")


def to_bytes(model: InContextClassifier) -> bytes:
    return checkpoint.pack(model, KIND, asdict(model.architecture))


def from_bytes(data: bytes, source: str = "checkpoint") -> InContextClassifier:
    return checkpoint.restore(
        data, KIND, source, lambda shape: InContextClassifier(Architecture(**shape))
    )


def save(model: InContextClassifier, path: StrPath) -> None:
    """Writes `model` to the file `path`, for `load`. Raises InputError if that fails."""
    if not isinstance(model, InContextClassifier):
        raise InputError(f"save takes an InContextClassifier, and then a path; got {type(model)}")
    write_atomically(path, to_bytes(model))


def load(name: StrPath) -> InContextClassifier:
    """The shipped model of this `name`, "mean", "variance" or "mean-robust", or else a file's.

    Raises InputError for an unknown name, and for a file that is damaged or of another model.
    """
    path = checkpoint.locate("lrt", name, SHIPPED)
    return from_bytes(read_bytes(path), str(path))
