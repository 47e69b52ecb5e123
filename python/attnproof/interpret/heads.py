"""What attention heads look at, what they write, and what is lost without them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial

import torch
from torch import Tensor, nn

from attnproof.errors import InputError, unknown
from attnproof.interpret.activations import Edit, Inputs, capture, patched
from attnproof.interpret.torch_attention import editing_heads, seeing_weights, torch_attentions
from attnproof.nn import SelfAttention, Tap


def _taps_called(model: nn.Module, *endings: str) -> dict[str, tuple[str, Tap]]:
    """For each module that has a tap of one of these names, its full name and the tap."""
    return {
        name.rpartition(".")[0]: (name, tap)
        for name, tap in model.named_modules()
        if isinstance(tap, Tap) and name.rpartition(".")[2] in endings
    }


def attention_maps(model: nn.Module, inputs: Inputs) -> dict[str, Tensor]:
    """For each attention module of `model`, its weights (batch, heads, queries, keys).

    `inputs` lists the model's arguments. A symbol-invariant model has a row for each stream in
    place of the batch. It reads the taps called `pattern` or `weights`, and each
    `nn.MultiheadAttention`. Raises InputError if there are none.
    """
    taps = {module: name for module, (name, _) in _taps_called(model, "pattern", "weights").items()}
    if not taps and not torch_attentions(model):
        raise InputError(
            f"{type(model).__name__} shows no attention weights: it has no nn.MultiheadAttention, "
            "and no attnproof.nn.Tap called `pattern` or `weights`. Preisach attention has no such "
            "weights."
        )
    maps: dict[str, Tensor] = {}
    with ExitStack() as hooks:
        for path, attention in torch_attentions(model).items():
            hooks.enter_context(seeing_weights(attention, maps, path))
        seen = capture(model, inputs, taps.values())[1]
    return {module: seen[name] for module, name in taps.items()} | maps


def ablate_heads(
    model: nn.Module, heads: Mapping[str, Iterable[int]], mean: bool = False
) -> AbstractContextManager[None]:
    """A `with` block in which chosen attention heads of `model` write zero.

    `heads` is {path of a module: head numbers}, and the model itself has the path "". With `mean`,
    the heads write their mean over the batch instead, which keeps the later layers nearer to what
    they were trained on.

    The module is an `nn.MultiheadAttention`, or has a tap `mixed` with a `head_axis`, as
    `SelfAttention` and `PreisachAttention` have. Any other module, or a head that is not there,
    raises InputError.
    """
    taps, own = _taps_called(model, "mixed"), torch_attentions(model)
    edits: dict[str, Edit] = {}
    blocks = []
    for module, chosen in heads.items():
        if module in own:
            edit = partial(_silenced, module, 2, _head_numbers(chosen), mean)
            blocks.append(editing_heads(own[module], edit))
            continue
        if module not in taps:
            raise InputError(
                f"{unknown('attention module', module, [*taps, *own])} Heads can be ablated only "
                "in an nn.MultiheadAttention, or in a module with a tap called `mixed`."
            )
        name, tap = taps[module]
        if tap.head_axis is None:
            raise InputError(f"{name} does not say where its heads are: make it Tap(head_axis=...)")
        edits[name] = partial(_silenced, name, tap.head_axis, _head_numbers(chosen), mean)
    return _together([patched(model, edits), *blocks])


@contextmanager
def _together(blocks: list[AbstractContextManager[None]]) -> Iterator[None]:
    with ExitStack() as stack:
        for block in blocks:
            stack.enter_context(block)
        yield


def _head_numbers(chosen: Iterable[int]) -> list[int]:
    numbers = torch.as_tensor(list(chosen) if isinstance(chosen, Iterable) else chosen)
    whole = not numbers.is_floating_point() and numbers.dtype != torch.bool
    if numbers.ndim != 1 or (len(numbers) and not whole):
        raise InputError(f"heads must be listed by their numbers, as in [0, 2]; got {chosen!r}")
    return numbers.tolist()


def _silenced(name: str, axis: int, chosen: list[int], mean: bool, mixed: Tensor) -> Tensor:
    if any(not 0 <= head < mixed.shape[axis] for head in chosen):
        raise InputError(f"{name} has heads 0 to {mixed.shape[axis] - 1}; got {chosen}")
    edited = mixed.movedim(axis, 1).clone()
    edited[:, chosen] = edited[:, chosen].mean(0) if mean else 0
    return edited.movedim(1, axis)


@torch.no_grad()
def ov_alignment(attention: SelfAttention, source: Tensor, target: Tensor) -> Tensor:
    """How nearly each head of `attention` turns the direction `source` into `target`.

    Both are (width,). The result (heads,) is the cosine between `target` and W_O W_V `source`.
    Raises InputError for other shapes, and for what is no `SelfAttention`.
    """
    if not isinstance(attention, SelfAttention):
        raise InputError(f"expected an attnproof.nn.SelfAttention, not {type(attention).__name__}")
    if not source.shape == target.shape == (width := attention.value.in_features,):
        shapes = f"{tuple(source.shape)} and {tuple(target.shape)}"
        raise InputError(f"source and target must both be ({width},); got {shapes}")
    values = (attention.value.weight @ source).view(attention.heads, -1)
    outputs = attention.output.weight.view(len(target), attention.heads, -1)
    return torch.cosine_similarity(torch.einsum("dhc,hc->hd", outputs, values), target, dim=-1)
