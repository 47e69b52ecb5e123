"""Compiled models as safetensors files. The format is in docs/formats.md."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from attnproof.bp import weights
from attnproof.bp.circuit import Circuit
from attnproof.bp.engines import Engines
from attnproof.bp.formats.exact_json import describe_network, restore_network
from attnproof.bp.model import Model
from attnproof.bp.plan import Plan
from attnproof.errors import InputError, require
from attnproof.files import StrPath, read_bytes, safetensors_header, write_atomically

FORMAT = "attnproof.bp.compiled"
VERSION = 1

_CIRCUIT_ARRAYS = ("kind", "left", "right", "leaf_logs", "outputs", "stages")

Arrays = Mapping[str, NDArray[Any]]


def is_compiled(path: StrPath) -> bool:
    """Whether the file starts as safetensors does: a length in eight bytes, then JSON."""
    # Peeking into a pipe would use up its start.
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return file.read(9)[4:] == b"\0\0\0\0{"


def save(model: Model, path: StrPath) -> None:
    """Writes `model` to the file `path`, for `load`. Raises InputError if that fails."""
    require(model, Model, "save")
    plan = model.plan
    described = {
        "network": describe_network(model.network),
        "plan": {"steps": plan.steps, "outputs": plan.outputs, "total": plan.total},
        "operations": plan.operations,
        "total": model.circuit.total,
        "unknown_rows": model.network.unknown_rows,
    }
    arrays = {f"circuit.{name}": getattr(model.circuit, name) for name in _CIRCUIT_ARRAYS}
    arrays["description"] = np.frombuffer(json.dumps(described).encode(), np.uint8)
    arrays |= _weights()
    header = {"format": FORMAT, "version": VERSION, "sha256": _digest(arrays)}
    write_atomically(path, safetensors.numpy.save(arrays, {"attnproof": json.dumps(header)}))


def load(path: StrPath) -> Model:
    """The model that `save` wrote to `path`. Raises InputError for a damaged or other file."""
    data = read_bytes(path)
    try:
        arrays = safetensors.numpy.load(data)
        header = safetensors_header(data)
        if header["format"] != FORMAT:
            raise ValueError(f"it holds {header['format']}")
        if header["version"] != VERSION:
            raise ValueError(f"its format version is {header['version']}; upgrade attnproof")
        if header["sha256"] != _digest(arrays):
            raise ValueError("its content does not match its checksum; compile it again")
        for name, expected in _weights().items():
            if not np.array_equal(arrays[name], expected):
                raise ValueError(f"{name} is not the constructed matrix")
        return _restore(arrays)
    except (SafetensorError, ValueError, KeyError, TypeError, ArithmeticError) as error:
        raise InputError(f"{path}: not a usable compiled model: {error}") from None


def _restore(arrays: Arrays) -> Model:
    described = json.loads(arrays["description"].tobytes())
    plan = described["plan"]
    steps = tuple(tuple(step) for step in plan["steps"])
    columns = {name: arrays[f"circuit.{name}"] for name in _CIRCUIT_ARRAYS}
    unknown = tuple((v, tuple(map(tuple, row))) for v, row in described.get("unknown_rows", ()))
    stored = (
        Plan(steps, tuple(plan["outputs"]), plan["total"], described["operations"]),
        Circuit(total=described["total"], **columns),
    )
    network = replace(restore_network(described["network"]), unknown_rows=unknown)
    return Model(Engines(network, None, stored))


def _weights() -> dict[str, weights.Matrix]:
    """Named as in the module's `state_dict`."""
    parts = {f"heads.{index}": head for index, head in enumerate(weights.heads())}
    parts["feed_forward"] = weights.feed_forward()
    named = {
        f"{part}.{name}": m for part, matrices in parts.items() for name, m in matrices.items()
    }
    return {name: m.copy() for name, m in named.items()} | {
        "sharpness": np.array(weights.SHARPNESS)
    }


def _digest(arrays: Arrays) -> str:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(f"{name} {arrays[name].dtype} {arrays[name].shape}".encode())
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()
