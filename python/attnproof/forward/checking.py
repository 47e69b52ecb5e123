"""Having Lean check a certificate, and holding another model's layers to its enclosures."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from attnproof.core.checker import Verdict, own_checker, read_certificate
from attnproof.errors import CheckFailed, InputError
from attnproof.files import StrPath
from attnproof.forward.certificate import FORMAT, as_tolerance, check_call, packed
from attnproof.forward.tracing import watching_layers
from attnproof.nn.unfused import Unfused
from attnproof.rationals import parse_exact

#: They compute nothing, so they are never the cause of a difference.
_MOVES = {"weight", "input", "constant", "view", "gather", "concat"}


def check(path: StrPath) -> Verdict:
    """Lean's verdict on the certificate at `path`: see its `ok` and its `message`.

    Raises InputError if the certificate or its weights are damaged.
    """
    return own_checker().check(read_certificate(path), source=str(path), folder=Path(path).parent)


@dataclass(frozen=True)
class Layer:
    """How one submodule's output compares with the real numbers."""

    name: str
    #: How far its farthest entry lies outside the proved enclosure.
    distance: float
    #: The size of its largest entry, over the real numbers.
    size: float
    #: The operations since the layer before.
    after: tuple[str, ...]


@dataclass(frozen=True)
class Comparison:
    """The layers that were compared, in the order in which they run."""

    layers: tuple[Layer, ...]
    tolerance: float

    @property
    def first(self) -> Layer | None:
        """The first that lies farther out than the tolerance, if any does."""
        return next((layer for layer in self.layers if layer.distance > self.tolerance), None)

    def __str__(self) -> str:
        if (layer := self.first) is None:
            return f"All {len(self.layers)} layers are within {self.tolerance:g} of the enclosure."
        after = f", after {', '.join(layer.after)}" if layer.after else ""
        return (
            f"The activations first leave the enclosure by more than {self.tolerance:g} at "
            f"{layer.name}{after}: by {layer.distance:.2g}, where they reach {layer.size:.2g}."
        )


def compare(
    path: StrPath,
    module: nn.Module | None = None,
    args: Sequence[Any] = (),
    kwargs: Mapping[str, Any] | None = None,
    *,
    names: Mapping[str, str] | None = None,
    tolerance: float | None = None,
    progress: Callable[[str, float], None] = lambda stage, share: None,
) -> Comparison:
    """How far each layer's activations lie from the enclosures that Lean proves for a certificate.

    By default they are those that were stored with it, at `path`. With a `module`, such as a port
    of the certified one, they are those of its run on `args` and `kwargs`. Its submodules are
    matched by their paths, and `names` maps a path of its own to the certificate's where they
    differ. `tolerance` is by default the certificate's. `progress` is told a stage, and the share
    of it that is done. Raises InputError if no layer matches, or one has another size.
    """
    certificate, folder = read_certificate(path), Path(path).parent
    if certificate.get("format") != FORMAT:
        raise InputError(f"{path}: not a certificate of a forward pass")
    checker, bound = own_checker(), None if tolerance is None else as_tolerance(tolerance)
    checker.progress = progress
    if not (verdict := checker.read(certificate, str(path), folder)).ok:
        raise CheckFailed(f"{path}: {verdict.message}")
    with tempfile.TemporaryDirectory() as scratch:
        if module is not None:
            check_call(module, args)
            found = _activations(module, args, kwargs or {}, names or {}, certificate["layers"])
            weights, folder = folder / certificate["weights"], Path(scratch)
            certificate |= {"weights": "weights", "activations": "activations"}
            (folder / "weights").symlink_to(weights.resolve())
            (folder / "activations").write_bytes(packed(found))
        answer = checker.ask("layers", certificate, str(path), folder)
    if "layers" not in answer:
        raise CheckFailed(f"{path}: {answer['message']}")
    if not answer["layers"]:
        raise InputError(f"{path}: its activations are missing, or it has no layers")
    after = _operations_before(certificate, {layer["name"] for layer in answer["layers"]})
    layers = tuple(Layer(**layer, after=after[layer["name"]]) for layer in answer["layers"])
    return Comparison(layers, float(bound or parse_exact(certificate["tolerance"])))


def _activations(
    module: nn.Module,
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    names: Mapping[str, str],
    layers: list[dict[str, Any]],
) -> dict[str, Tensor]:
    shapes, found = {layer["name"]: torch.Size(layer["shape"]) for layer in layers}, {}

    def see(call: str, tensor: Tensor) -> None:
        own, mark, count = call.partition("#")
        if (name := names.get(own, own) + mark + count) in shapes:
            if tensor.numel() != shapes[name].numel():
                raise InputError(
                    f"{call} returns the shape {list(tensor.shape)}, where the certificate's "
                    f"{name} has {list(shapes[name])}"
                )
            found[name] = tensor.double().nan_to_num(1e300, 1e300, -1e300)

    with torch.no_grad(), watching_layers(module, see), Unfused():
        module(*args, **kwargs)
    if not found:
        raise InputError(
            "no submodule has the path of one of the certificate's layers, such as "
            f"{', '.join(list(shapes)[:3])}. Pass names= to match them."
        )
    return found


def _operations_before(certificate: dict[str, Any], names: set[str]) -> dict[str, tuple[str, ...]]:
    before, start = {}, 0
    for layer in sorted(certificate["layers"], key=lambda layer: layer["operation"]):
        if layer["name"] in names:
            between = certificate["operations"][start : layer["operation"] + 1]
            kinds = dict.fromkeys(op["op"] for op in between if op["op"] not in _MOVES)
            before[layer["name"]], start = tuple(kinds), layer["operation"] + 1
    return before
