"""What attention heads look at, what they write, and what is lost without them."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from functools import partial

import torch
from torch import Tensor, nn

from attnproof.errors import InputError
from attnproof.interpret.activations import Inputs, capture, patched, tap_names
from attnproof.nn import SelfAttention


def attention_maps(model: nn.Module, inputs: Inputs) -> dict[str, Tensor]:
    """For each attention module, its weights (batch, heads, queries, keys)."""
    names = [name for name in tap_names(model) if name.rpartition(".")[2] == "pattern"]
    return {name.rpartition(".")[0]: p for name, p in capture(model, inputs, names)[1].items()}


def ablate_heads(
    model: nn.Module, heads: Mapping[str, Iterable[int]], mean: bool = False
) -> AbstractContextManager[None]:
    """Inside the block, the listed heads of each attention module write zero, or their mean over
    the batch, which keeps the later layers nearer to what they were trained on."""

    def silence(name: str, chosen: list[int], mixed: Tensor) -> Tensor:
        if any(not 0 <= head < mixed.shape[1] for head in chosen):
            raise InputError(f"{name} has heads 0 to {mixed.shape[1] - 1}; got {chosen}")
        edited = mixed.clone()
        edited[:, chosen] = mixed[:, chosen].mean(0) if mean else 0
        return edited

    edits = {f"{name}.mixed": partial(silence, name, list(which)) for name, which in heads.items()}
    return patched(model, edits)


@torch.no_grad()
def ov_alignment(attention: SelfAttention, source: Tensor, target: Tensor) -> Tensor:
    """For each head, the cosine between `target` and W_O W_V `source`."""
    values = (attention.value.weight @ source).view(attention.heads, -1)
    outputs = attention.output.weight.view(len(target), attention.heads, -1)
    return torch.cosine_similarity(torch.einsum("dhc,hc->hd", outputs, values), target, dim=-1)
