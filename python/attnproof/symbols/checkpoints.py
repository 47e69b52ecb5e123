"""Saving and loading these models, the shipped ones included."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from attnproof.files import StrPath, read_bytes, write_atomically
from attnproof.nn import checkpoint
from attnproof.symbols.model import SymbolInvariantTransformer
from attnproof.symbols.plain import PlainTransformer
from attnproof.symbols.seq2seq import EncoderDecoder

KIND = "attnproof.symbols.model"
SHIPPED = ("prop", "ltl")


def build(shape: Mapping[str, Any]) -> EncoderDecoder:
    return (PlainTransformer if "embedding" in shape else SymbolInvariantTransformer)(**shape)


def to_bytes(model: EncoderDecoder) -> bytes:
    shape = asdict(model.architecture)
    if isinstance(model, PlainTransformer):
        shape |= {"symbols": model.symbols, "embedding": model.embedding}
    return checkpoint.pack(model, KIND, shape)


def from_bytes(data: bytes, source: str = "checkpoint") -> EncoderDecoder:
    return checkpoint.restore(data, KIND, source, build)


def save(model: EncoderDecoder, path: StrPath) -> None:
    """Write `model`, with its architecture, to `path`. Raises `InputError` if it cannot."""
    write_atomically(path, to_bytes(model))


def load(name: StrPath) -> EncoderDecoder:
    """The shipped model of that `name` (`prop` or `ltl`), or the one in that checkpoint file.

    Raises `InputError` if the file is missing, damaged, or holds another kind of model.
    """
    path = checkpoint.locate("symbols", name, SHIPPED)
    return from_bytes(read_bytes(path), str(path))
