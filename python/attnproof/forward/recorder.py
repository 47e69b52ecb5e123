"""Follows each operation that PyTorch runs, and writes it into a program.

This is the level at which `torch.export` traces, but with the real input. `torch.export` has only
its shape, and so stops at code that looks at a mask, as `nn.TransformerEncoder` does.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from attnproof.errors import InputError
from attnproof.forward import layer_rules, rearranging, rules
from attnproof.forward.memory import Memory, Traced, Untraceable, address
from attnproof.forward.program import Value
from attnproof.forward.rules import Unsupported
from attnproof.nn.unfused import Unfused

_RULES = rules.RULES | layer_rules.RULES

#: Their results do not depend on the numbers in their arguments, as long as those are finite.
_BLIND = {
    *(f"{fill}_like" for fill in ("empty", "zeros", "ones", "full")),
    *(f"new_{fill}" for fill in ("empty", "empty_strided", "zeros", "ones", "full")),
    *("isfinite", "isinf", "isnan", "isneginf", "isposinf"),
}
_COPIES = {"_to_copy", "clone", "lift_fresh_copy"}
#: They round nothing.
_EXACT = {*rearranging.OPERATIONS, "abs", "neg", "embedding"}
#: They may bring in the −∞ of a mask.
_MASKING = {*rearranging.OPERATIONS, *_COPIES, "add"}
#: They may take one.
_MASKED = {
    *_MASKING,
    *("sub", "mul", "div", "addmm", "baddbmm"),
    *("softmax", "_softmax", "_safe_softmax", "scaled_dot_product_attention"),
}


def tensors_in(tree: object) -> list[Tensor]:
    """Those in any nest of tuples, lists and dictionaries, in order."""
    return [leaf for leaf in tree_leaves(tree) if isinstance(leaf, Tensor) and leaf.numel()]


def is_numeric(tensor: Tensor) -> bool:
    """Whole numbers and truth values are ids, places and masks. Those become constants."""
    return tensor.is_floating_point() or tensor.is_complex()


class Recorder(TorchDispatchMode):
    """Needs inference mode, in which whole layers such as `linear` come here undivided."""

    def __init__(self, memory: Memory) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.memory = memory
        #: The paths of the modules that are running, the innermost last.
        self.running: list[str] = []
        self._paused = False

    @contextmanager
    def paused(self) -> Iterator[None]:
        earlier, self._paused = self._paused, True
        try:
            yield
        finally:
            self._paused = earlier

    @property
    def place(self) -> str:
        return self.running[-1] if self.running and self.running[-1] else "the module"

    def refuse_escape(self, tensor: Tensor, how: str) -> None:
        """Python would go on with the float, where the real number could lead elsewhere."""
        match self.memory.held(tensor):
            case Untraceable(reason):
                raise InputError(reason)
            case Traced(exact=False):
                raise InputError(
                    f"{self.place} takes a computed number out of PyTorch, with {how}. "
                    "Lean cannot follow what Python does with it."
                )

    def __torch_dispatch__(
        self,
        func: Any,
        types: object,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        kwargs = kwargs or {}
        if self._paused:
            return func(*args, **kwargs)
        names = [argument.name for argument in func._schema.arguments]
        named = dict(zip(names, args, strict=False)) | dict(kwargs)
        name = func.overloadpacket.__name__.removesuffix("_")
        name = next((n for n in [f"{name}.{func._overloadname}"] if n in _RULES), name)
        self._refuse_randomness(func, name, named)
        known = name in _RULES or name in rearranging.OPERATIONS or name in _BLIND
        if not known or (name == "where" and func._overloadname != "self"):
            with self:
                if (result := func.decompose(*args, **kwargs)) is not NotImplemented:
                    return result
        inputs = tensors_in({key: value for key, value in named.items() if key != "out"})
        traced = [tensor for tensor in inputs if self.memory.held(tensor)]
        if not traced or name in _BLIND or torch.Tag.inplace_view in func.tags:
            return func(*args, **kwargs)
        return self._follow(func, name, args, kwargs, named, traced)

    def _refuse_randomness(self, func: Any, name: str, named: Mapping[str, Any]) -> None:
        dropping = "dropout" in name and named.get("train") and named.get("p")
        if dropping or named.get("dropout_p"):
            raise InputError(
                f"{self.place} applies dropout, which is random. "
                "If the module is in training mode, call .eval() on it first."
            )
        if name.startswith(
            ("rand", "bernoulli", "normal", "uniform", "multinomial", "exponential")
        ):
            raise InputError(f"{self.place} draws random numbers, with {func.overloadpacket}")

    def _follow(
        self,
        func: Any,
        name: str,
        args: Sequence[Any],
        kwargs: Mapping[str, Any],
        named: Mapping[str, Any],
        traced: list[Tensor],
    ) -> Any:
        memory, operation = self.memory, func.overloadpacket
        held = [memory.held(tensor) for tensor in traced]
        spoiled = next((h.reason for h in held if isinstance(h, Untraceable)), "")
        exact = all(isinstance(h, Traced) and h.exact for h in held)
        real = any(map(is_numeric, traced))
        finite = func.is_view or all(t.isfinite().all() for t in tensors_in(named))

        # The rule reads the arguments before a change in place can reach them.
        value, fault = None, f"{self.place} uses {operation}, which Lean does not know"
        if real and not spoiled and not func.is_view:
            try:
                value = self._translate(func, name, args, kwargs, named)
            except Unsupported as use:
                fault = f"{self.place} uses {operation} {use}, which Lean does not know"
        result = func(*args, **kwargs)

        results = tensors_in(result)
        if isinstance(result, int | float | complex):
            for tensor in traced:
                self.refuse_escape(tensor, f"{operation}")
        if func._schema.is_mutable:
            results = results or tensors_in(args[:1])
            if any(getattr(memory.held(tensor), "weight", False) for tensor in results):
                raise InputError(f"{self.place} changes a weight or a buffer, with {operation}")
        else:
            if func._overloadname == "dtype" and func.is_view and result.dtype != args[0].dtype:
                raise InputError(f"{self.place} reads the bytes of a tensor as {result.dtype}")
            shared = {address(tensor) for tensor in tensors_in(named)}
            results = [tensor for tensor in results if address(tensor) not in shared]
        for tensor in results:
            if spoiled:
                memory.spoil(tensor, spoiled)
            elif not real or (exact and not is_numeric(tensor)):
                memory.forget(tensor)
            elif not is_numeric(tensor):
                memory.spoil(tensor, f"{self.place} compares or rounds computed numbers, with "
                             f"{operation}, which Lean does not know")  # fmt: skip
            elif value is None:
                memory.spoil(tensor, fault)
            elif not _infinities_are_masks(name, finite, tensor):
                memory.spoil(tensor, f"{self.place} meets NaN or an infinity, in {operation}")
            else:
                same = name in _EXACT or (name in _COPIES and torch.equal(tensor, args[0]))
                memory.write(tensor, value, exact and same)
        return result

    def _translate(
        self,
        func: Any,
        name: str,
        args: Sequence[Any],
        kwargs: Mapping[str, Any],
        named: Mapping[str, Any],
    ) -> Value | None:
        if "out" in kwargs:
            raise Unsupported("with out=")
        if any(t.is_complex() for t in tensors_in(named)) and name != "mul":
            raise Unsupported("on complex numbers")
        if name in rearranging.OPERATIONS:

            def run(**given: Any) -> Any:
                values = list(given.values())
                return func(*values[: len(args)], **{key: given[key] for key in kwargs})

            return rearranging.rearranged(self.memory, run, named)
        return _RULES[name](self.memory, *args, **kwargs) if name in _RULES else None


def _infinities_are_masks(name: str, arguments_finite: bool, result: Tensor) -> bool:
    if result.isfinite().all():
        return arguments_finite or name in _MASKED
    allowed = _MASKING if arguments_finite else _MASKED
    return name in allowed and bool((result.isfinite() | result.isneginf()).all())


class Escapes(Unfused):
    """Watches the ways out of PyTorch that pass no operation."""

    def __init__(self, recorder: Recorder) -> None:
        super().__init__()
        self.recorder = recorder

    def __torch_function__(
        self,
        func: Any,
        types: object,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        if func in (Tensor.tolist, Tensor.numpy, Tensor.__array__):
            self.recorder.refuse_escape(args[0], func.__name__)
        return func(*args, **(kwargs or {}))
