"""The rules for PyTorch's layers: embeddings, matrix products, norms and attention."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from attnproof.forward.memory import Memory
from attnproof.forward.program import Value
from attnproof.forward.rules import Rules
from attnproof.rationals import exact

RULES = Rules()


def _transposed(value: Value) -> Value:
    return value.viewed(lambda layout: layout.mT)


def _times_transposed(x: Value, y: Value) -> Value:
    """`x @ y.mT`. One matrix for all rows makes a linear layer, which Lean checks much faster."""
    *batch, columns, width = y.shape
    if not any(size > 1 and y.layout.stride(axis) for axis, size in enumerate(batch)):
        weight = y.viewed(lambda layout: layout[(0,) * len(batch)])
        return x.program.emit("linear", [*x.shape[:-1], columns], x=x, weight=weight, width=width)
    sizes = {"rows": x.shape[-2], "width": width, "columns": columns}
    return x.program.emit("products", [*x.shape[:-1], columns], x=x, y=y, **sizes)


@RULES.of("linear")
def _linear(memory: Memory, x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Value:
    product = _times_transposed(memory.read(x), memory.read(torch.atleast_2d(weight)))
    return product if bias is None else product + memory.read(bias)


@RULES.of("mm", "bmm")
def _product(memory: Memory, x: Tensor, y: Tensor) -> Value:
    return _times_transposed(memory.read(x), _transposed(memory.read(y)))


@RULES.of("addmm", "baddbmm")
def _add_product(
    memory: Memory, added: Tensor, x: Tensor, y: Tensor, beta: float = 1, alpha: float = 1
) -> Value:
    product = _product(memory, x, y) * alpha
    return product + memory.read(added) * beta if beta else product


RULES["mv"] = RULES["dot"] = _linear


@RULES.of("embedding")
def _embedding(memory: Memory, table: Tensor, ids: Tensor, *_: Any, **__: Any) -> Value:
    width = table.shape[1]
    given = {"table": memory.read(table), "ids": memory.read(ids)}
    return memory.program.emit("embedding", [*ids.shape, width], **given, width=width)


@RULES.of("index_add")
def _index_add(
    memory: Memory, x: Tensor, dim: int, index: Tensor, source: Tensor, alpha: float = 1
) -> Value:
    chosen = torch.arange(x.shape[dim], device=index.device).unsqueeze(1) == index
    last = memory.read(source).viewed(lambda layout: layout.movedim(dim, -1))
    added = _times_transposed(last, memory.read(chosen))
    return memory.read(x) + added.viewed(lambda layout: layout.movedim(-1, dim)) * alpha


def _normed(
    memory: Memory, op: str, x: Tensor, shape: Sequence[int], weight: Tensor | None, eps: float
) -> Value:
    sizes = {"width": math.prod(shape), "epsilon": exact(eps)}
    normed = memory.program.emit(op, x.shape, x=memory.read(x), **sizes)
    return normed if weight is None else normed * memory.read(weight)


@RULES.of("layer_norm")
def _layer_norm(
    memory: Memory,
    x: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
    cudnn_enable: bool = True,
) -> Value:
    normed = _normed(memory, "layer_norm", x, normalized_shape, weight, eps)
    return normed if bias is None else normed + memory.read(bias)


@RULES.of("rms_norm")
def _rms_norm(
    memory: Memory,
    x: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    eps: float | None = None,
) -> Value:
    default = torch.finfo(torch.promote_types(x.dtype, torch.float32)).eps
    return _normed(memory, "rms_norm", x, normalized_shape, weight, default if eps is None else eps)


@RULES.of("softmax", "_softmax", "_safe_softmax")
def _softmax(memory: Memory, x: Tensor, dim: int, *_: Any, **__: Any) -> Value:
    last = x.movedim(dim, -1)
    given = {"x": memory.read(last), "visible": memory.read(~last.isneginf())}
    result = memory.program.emit("softmax", last.shape, **given, width=last.shape[-1])
    return result.viewed(lambda layout: layout.movedim(-1, dim))


RULES["log_softmax"] = lambda *given, **options: _softmax(*given, **options).unary("log")


@RULES.of("scaled_dot_product_attention")
def _attention(
    memory: Memory,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Value:
    def for_each_head(tensor: Tensor) -> Value:
        shared = memory.read(tensor)
        if not enable_gqa:
            return shared
        *batch, heads, length, width = tensor.shape
        group = query.shape[-3] // heads
        grouped = shared.viewed(lambda layout: layout.unsqueeze(-3))
        return grouped.expand([*batch, heads, group, length, width]).reshape(
            [*batch, heads * group, length, width]
        )

    parts = {"query": memory.read(query), "key": for_each_head(key), "value": for_each_head(value)}
    batch = torch.broadcast_shapes(*(part.shape[:-2] for part in parts.values()))
    queries, keys, width = query.shape[-2], key.shape[-2], query.shape[-1]
    visible, bias = query.new_ones(queries, keys, dtype=torch.bool), memory.read(0)
    if is_causal:
        visible = visible.tril()
    if attn_mask is not None and attn_mask.dtype == torch.bool:
        visible = visible & attn_mask
    elif attn_mask is not None:
        visible, bias = visible & ~attn_mask.isneginf(), memory.read(attn_mask)
    return memory.program.emit(
        "attention",
        [*batch, queries, value.shape[-1]],
        **{name: part.expand([*batch, *part.shape[-2:]]) for name, part in parts.items()},
        bias=bias.expand([*batch, queries, keys]),
        visible=memory.read(visible).expand([*batch, queries, keys]),
        queries=queries,
        keys=keys,
        width=width,
        value_width=value.shape[-1],
        scale=exact(1 / math.sqrt(width) if scale is None else scale),
    )
