"""Looking inside `nn.MultiheadAttention`, which computes its heads in one call."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from attnproof.interpret.activations import Edit
from attnproof.nn.unfused import Unfused

_SIGNATURE = inspect.signature(nn.MultiheadAttention.forward)


def torch_attentions(model: nn.Module) -> dict[str, nn.MultiheadAttention]:
    """By their paths."""
    return {name: m for name, m in model.named_modules() if isinstance(m, nn.MultiheadAttention)}


@contextmanager
def seeing_weights(
    attention: nn.MultiheadAttention, seen: dict[str, Tensor], name: str
) -> Iterator[None]:
    """Puts each head's weights into `seen`. They come from a call of their own."""

    def hook(_: nn.Module, args: tuple[Any, ...], kwargs: dict[str, Any], __: object) -> None:
        call = _SIGNATURE.bind(attention, *args, **kwargs)
        call.arguments |= {"need_weights": True, "average_attn_weights": False}
        weights = nn.MultiheadAttention.forward(*call.args, **call.kwargs)[1]
        assert weights is not None
        seen[name] = weights

    with attention.register_forward_hook(hook, with_kwargs=True), Unfused():
        yield


@contextmanager
def editing_heads(attention: nn.MultiheadAttention, edit: Edit) -> Iterator[None]:
    """`edit` gets what the heads mixed, (batch, positions, heads, head width)."""
    last = attention.out_proj
    unmixed = nn.Linear(last.in_features, last.in_features, False, "meta")
    unmixed.weight = nn.Parameter(torch.eye(last.in_features).to(last.weight), requires_grad=False)

    def before(*_: object) -> None:
        attention.out_proj = unmixed  # type: ignore[assignment]

    def after(_: nn.Module, __: object, output: tuple[Tensor, Any] | None) -> object:
        attention.out_proj = last
        if output is None:
            return None
        mixed = output[0]
        batch_axis = 0 if attention.batch_first else 1
        rows = mixed.unsqueeze(batch_axis) if mixed.ndim == 2 else mixed
        edited = edit(rows.movedim(batch_axis, 0).unflatten(2, (attention.num_heads, -1)))
        return last(edited.flatten(2).movedim(0, batch_axis).reshape(mixed.shape)), output[1]

    with (
        attention.register_forward_pre_hook(before),
        attention.register_forward_hook(after, prepend=True, always_call=True),
        Unfused(),
    ):
        yield
