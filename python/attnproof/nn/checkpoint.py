"""Checkpoints: safetensors files that say which model they hold, in which format version."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from attnproof import assets
from attnproof.errors import InputError, unknown
from attnproof.files import StrPath, safetensors_header

VERSION = 1

Model = TypeVar("Model", bound=nn.Module)


def pack(model: nn.Module, kind: str, architecture: Mapping[str, Any]) -> bytes:
    tensors = {name: value.cpu().contiguous() for name, value in model.state_dict().items()}
    # One metadata key, because safetensors writes several in a random order.
    header = {"format": kind, "version": VERSION, "architecture": architecture}
    return safetensors.torch.save(tensors, {"attnproof": json.dumps(header, sort_keys=True)})


def unpack(data: bytes, kind: str, source: str) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """The architecture and the weights. `source` names the file in errors."""
    try:
        tensors = safetensors.torch.load(data)
        header = safetensors_header(data)
        found, version, architecture = header["format"], header["version"], header["architecture"]
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{source}: not an attnproof checkpoint, or damaged ({error})") from None
    if found != kind:
        raise InputError(f"{source}: holds a model of kind {found!r}, not {kind!r}")
    if version != VERSION:
        raise InputError(f"{source}: has format version {version}; upgrade attnproof to read it")
    return architecture, tensors


def restore(data: bytes, kind: str, source: str, build: Callable[[dict[str, Any]], Model]) -> Model:
    """The model in a checkpoint, ready to evaluate. `build` makes one of a stored architecture."""
    architecture, weights = unpack(data, kind, source)
    try:
        # Loading a model must not disturb the caller's random numbers.
        with torch.random.fork_rng(devices=[]):
            model = build(architecture)
        model.load_state_dict(weights)
    except (TypeError, ValueError, KeyError, RuntimeError) as error:
        raise InputError(f"{source}: the weights do not fit the architecture: {error}") from None
    return model.eval()


def locate(paper: str, name: StrPath, shipped: Sequence[str]) -> Path:
    """The file of a shipped model, or else `name` as a path."""
    path = assets.checkpoint_path(paper, str(name)) if name in shipped else Path(name)
    if isinstance(name, str) and not path.suffix and not path.exists():
        raise InputError(unknown("model", name, shipped))
    return path
