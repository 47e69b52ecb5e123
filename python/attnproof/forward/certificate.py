"""Writing the certificate of a forward pass, and the files beside it."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from numbers import Real
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from attnproof.core.checker import changed_file, read_certificate
from attnproof.errors import InputError
from attnproof.files import StrPath, check_path, check_writable, descriptor_named, write_atomically
from attnproof.forward.tracing import Computed, Trace, trace
from attnproof.rationals import exact

FORMAT = "attnproof.forward"

MAX_WEIGHT_BYTES = 2**31 - 2**20
MAX_OUTPUTS = 2_000_000


def certify(
    module: nn.Module,
    args: Sequence[Any],
    path: StrPath,
    kwargs: Mapping[str, Any] | None = None,
    *,
    tolerance: float = 1e-4,
) -> dict[str, Any]:
    """Run the `module` on `args` and `kwargs`, and write a certificate that says: over the real
    numbers, these weights on this input give each output to within `tolerance`. Returns it too.

    It is only a claim until `check` accepts it. The weights and each layer's activations go
    beside `path`, as safetensors. Raises InputError, and writes nothing, for an operation that Lean
    does not know, for dropout, for NaN, and for a size past the limits.
    """
    check_call(module, args)
    check_destination(path)
    bound = as_tolerance(tolerance)
    if (size := sum(p.nbytes for p in module.parameters())) > MAX_WEIGHT_BYTES:
        raise InputError(f"the weights take {size / 2**30:.1f} GiB, and the limit is 2 GiB")
    traced = trace(module, args, kwargs)
    return write(Path(path), statement(traced, bound), packed(traced.weights), traced)


def check_destination(path: StrPath) -> None:
    """Raises InputError unless a certificate, and files beside it, can be written there."""
    check_path(path)
    if descriptor_named(path) is not None:
        raise InputError(f"{path}: the weights go beside the certificate, so it must be a file")
    check_writable(path)


def check_call(module: object, args: object) -> None:
    """Raises InputError unless these are a module and a sequence of arguments."""
    if not isinstance(module, nn.Module):
        raise InputError(f"expected a torch.nn.Module, not {type(module).__name__}")
    if not isinstance(args, tuple | list):
        raise InputError("pass the module's arguments as a tuple, such as (x,)")


def as_tolerance(tolerance: object) -> Fraction:
    """The decimal that was written, so that 1e-4 is 1/10000."""
    if not isinstance(tolerance, Real) or not 0 < float(tolerance) < math.inf:
        raise InputError(f"the tolerance must be a finite number above 0, not {tolerance!r}")
    return Fraction(str(float(tolerance)))


def statement(traced: Trace, tolerance: Fraction) -> dict[str, Any]:
    """A certificate, but for the names of its files."""
    if (count := sum(output.tensor.numel() for output in traced.outputs)) > MAX_OUTPUTS:
        raise InputError(
            f"the outputs have {count:,} entries, and the limit is {MAX_OUTPUTS:,}. "
            "Return only those that you need, such as the last position's."
        )
    return {
        "format": FORMAT,
        "version": 1,
        "tolerance": exact(tolerance),
        "inputs": [_listed(tensor) for tensor in traced.inputs],
        "operations": traced.operations,
        "results": [_result(output, tolerance) for output in traced.outputs],
        "outputs": [_listed(output.tensor) for output in traced.outputs],
        "layers": [
            {"name": name, "operation": layer.operation, "shape": list(layer.tensor.shape)}
            for name, layer in traced.layers.items()
        ],
    }


def _listed(tensor: Tensor) -> list[str]:
    return [exact(value) for value in tensor.flatten().tolist()]


def _result(output: Computed, tolerance: Fraction) -> dict[str, Any]:
    """A row's largest entry is stated only where errors within the tolerance cannot change it."""
    rows, largest = torch.atleast_2d(output.tensor.double()).flatten(0, -2), []
    if rows.shape[1] > 1:
        values, columns = rows.topk(2)
        clear = values[:, 0] - values[:, 1] > 2.001 * float(tolerance)
        largest = [[row, int(columns[row, 0])] for row in clear.nonzero()[:, 0].tolist()]
    return {"operation": output.operation, "shape": list(output.tensor.shape), "largest": largest}


def packed(tensors: Mapping[str, Tensor]) -> bytes:
    """As a safetensors file, in which tensors may not share their memory."""
    apart = {
        name: t.cpu().clone(memory_format=torch.contiguous_format) for name, t in tensors.items()
    }
    return safetensors.torch.save(apart)


def write(
    path: Path, stated: dict[str, Any], weights: bytes, traced: Trace | None = None
) -> dict[str, Any]:
    """The files beside it are named by their content, and the certificate is written last. So no
    other file is overwritten, and after an interruption an earlier certificate is still whole."""
    files = {"weights": weights}
    if traced is not None:
        files["activations"] = packed({name: layer.tensor for name, layer in traced.layers.items()})
    certificate = {"format": stated["format"], "version": stated["version"], "sha256": {}}
    for role, content in files.items():
        digest = hashlib.sha256(content).hexdigest()
        certificate[role] = name = f"{path.stem}.{role}-{digest[:8]}.safetensors"
        write_atomically(path.with_name(name), content)
        certificate["sha256"][name] = digest
    certificate |= stated
    earlier = _files_of(path)
    write_atomically(path, json.dumps(certificate, ensure_ascii=False) + "\n")
    for name in earlier - certificate["sha256"].keys():
        path.with_name(name).unlink(missing_ok=True)
    return certificate


def _files_of(path: Path) -> set[str]:
    """Those that an earlier certificate at this path wrote, if they are as it left them."""
    with suppress(InputError, KeyError, AttributeError):
        listed = read_certificate(path)["sha256"]
        starts = (f"{path.stem}.weights-", f"{path.stem}.activations-")
        return {
            name
            for name, digest in listed.items()
            if name.startswith(starts) and not changed_file({name: digest}, path.parent)
        }
    return set()
