"""One run of a module, as a program, with what PyTorch computed at each layer."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_map_only

from attnproof.errors import InputError
from attnproof.forward.memory import Memory, Traced
from attnproof.forward.program import Operation, Program
from attnproof.forward.recorder import Escapes, Recorder, tensors_in

_STORABLE = (torch.float16, torch.bfloat16, torch.float32, torch.float64)


@dataclass(frozen=True)
class Computed:
    """What PyTorch got for the tensor of one operation."""

    operation: int
    tensor: Tensor


@dataclass(frozen=True)
class Trace:
    """It holds only what the outputs depend on."""

    operations: list[Operation]
    weights: dict[str, Tensor]
    inputs: list[Tensor]
    outputs: list[Computed]
    layers: dict[str, Computed]


@contextmanager
def watching_layers(module: nn.Module, see: Callable[[str, Tensor], None]) -> Iterator[None]:
    """`see` gets each submodule's path, and the first tensor that it returns. From its second call
    on, the path ends in `#2`, `#3` and so on."""
    calls: Counter[str] = Counter()

    def hook(path: str) -> Callable[..., None]:
        def seen(_: nn.Module, __: object, output: object) -> None:
            calls[path] += 1
            for tensor in tensors_in(output)[:1]:
                see(path if calls[path] == 1 else f"{path}#{calls[path]}", tensor)

        return seen

    with ExitStack() as hooks:
        for path, part in module.named_modules():
            if path:
                hooks.enter_context(part.register_forward_hook(hook(path)))
        yield


@contextmanager
def _noting_places(module: nn.Module, running: list[str]) -> Iterator[None]:
    def leave(*_: object) -> None:
        running.pop()

    def enter(path: str) -> Callable[..., None]:
        return lambda *_: running.append(path)

    with ExitStack() as hooks:
        for path, part in module.named_modules():
            hooks.enter_context(part.register_forward_pre_hook(enter(path)))
            hooks.enter_context(part.register_forward_hook(leave))
        yield


def _weights_of(module: nn.Module) -> dict[str, Tensor]:
    """A buffer with an infinity is a mask, and is left to be a constant."""
    buffers = {name: b for name, b in module.named_buffers() if b.is_meta or not b.isinf().any()}
    found = dict(module.named_parameters()) | buffers
    weights = {name: t.detach() for name, t in found.items() if t.is_floating_point() and t.numel()}
    for name, tensor in weights.items():
        if tensor.is_meta or tensor.dtype not in _STORABLE:
            kind = "has no data" if tensor.is_meta else f"is of {tensor.dtype}"
            raise InputError(f"the weight {name} {kind}; it must hold floats of 16 to 64 bits")
        if not tensor.isfinite().all():
            raise InputError(f"the weight {name} holds NaN or an infinity")
    return weights


def trace(
    module: nn.Module,
    args: Sequence[Any],
    kwargs: Mapping[str, Any] | None = None,
    run: Callable[..., object] | None = None,
) -> Trace:
    """Raises InputError, which names the place, for what Lean cannot follow. `run` is called in
    place of the module, if it is given."""
    program, weights = Program(), _weights_of(module)
    memory, inputs = Memory(program), list[Tensor]()
    recorder, layers = Recorder(memory), dict[str, Computed]()

    def as_input(given: Tensor) -> Tensor:
        if given.is_meta or given.is_complex() or given.isnan().any():
            raise InputError(f"input {len(inputs)} holds NaN, complex numbers or no data")
        tensor = given.detach().clone()
        if tensor.numel() and tensor.isfinite().all():
            memory.write(tensor, program.emit("input", tensor.shape, index=len(inputs)), True)
        inputs.append(given.detach().cpu().clone())
        return tensor

    def see(name: str, tensor: Tensor) -> None:
        with recorder.paused():
            if isinstance(memory.held(tensor), Traced) and _is_finite_float(tensor):
                layers[name] = Computed(memory.read(tensor).flat(), tensor.cpu().clone())

    with torch.inference_mode():
        for name, weight in weights.items():
            stored = program.emit("weight", weight.shape, name=name, shape=list(weight.shape))
            memory.write(weight, stored, exact=True, weight=True)
        args, kwargs = tree_map_only(Tensor, as_input, (args, dict(kwargs or {})))
        with _noting_places(module, recorder.running), watching_layers(module, see):
            with Escapes(recorder), recorder:
                returned = tensors_in(_fields((run or module)(*args, **kwargs)))
            outputs = [_output(memory, tensor, k) for k, tensor in enumerate(returned)]
    if not outputs:
        raise InputError("the module returned no tensor")
    return _pruned(program, weights, inputs, outputs, layers)


def _fields(returned: object) -> object:
    """A dataclass counts as its fields."""
    return vars(returned) if hasattr(returned, "__dataclass_fields__") else returned


def _is_finite_float(tensor: Tensor) -> bool:
    return tensor.dtype in _STORABLE and bool(tensor.isfinite().all())


def _output(memory: Memory, tensor: Tensor, k: int) -> Computed:
    value = memory.read(tensor)
    if tensor.is_complex() or not tensor.isfinite().all():
        raise InputError(f"output {k} holds NaN, an infinity or complex numbers")
    return Computed(value.flat(), tensor.cpu().clone())


def _pruned(
    program: Program,
    weights: dict[str, Tensor],
    inputs: list[Tensor],
    outputs: list[Computed],
    layers: dict[str, Computed],
) -> Trace:
    needed = program.needed_by(output.operation for output in outputs)
    if not any(program.operations[k]["op"] in ("weight", "input") for k in needed):
        raise InputError("no output depends on a weight or on an input of floats")
    views = {
        k for k, op in enumerate(program.operations) if op["op"] == "view" and op["x"] in needed
    }
    layers = {name: layer for name, layer in layers.items() if layer.operation in needed | views}
    operations, places = program.extract(needed | {layer.operation for layer in layers.values()})
    read = sorted({op["index"] for op in operations if op["op"] == "input"})
    for operation in operations:
        if operation["op"] == "input":
            operation["index"] = read.index(operation["index"])
    return Trace(
        operations,
        {op["name"]: weights[op["name"]] for op in operations if op["op"] == "weight"},
        [inputs[k] for k in read],
        [Computed(places[output.operation], output.tensor) for output in outputs],
        {name: Computed(places[layer.operation], layer.tensor) for name, layer in layers.items()},
    )
