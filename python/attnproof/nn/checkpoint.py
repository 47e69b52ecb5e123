"""Checkpoints: safetensors files that say which model they hold, in which format version."""

import json
from collections.abc import Mapping
from typing import Any

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor, nn

from attnproof.errors import InputError
from attnproof.files import safetensors_header

VERSION = 1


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
