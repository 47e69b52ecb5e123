"""Where a logit comes from: the logit lens, and direct logit attribution."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack

import torch
from torch import Tensor, nn

from attnproof.interpret.activations import Inputs, capture
from attnproof.nn import EncoderLayer


@torch.no_grad()
def logit_lens(
    model: nn.Module,
    inputs: Inputs,
    taps: Iterable[str],
    readout: Callable[[Tensor], Tensor],
    position: int = -1,
) -> dict[str, Tensor]:
    """The readout applied to the residual stream at each tap, at one position."""
    streams = capture(model, inputs, taps)[1]
    return {name: readout(stream[:, position]).squeeze(-1) for name, stream in streams.items()}


@torch.no_grad()
def logit_attribution(
    model: nn.Module,
    inputs: Inputs,
    readout: nn.Linear,
    position: int = -1,
    final_norm: nn.LayerNorm | None = None,
    output: int = 0,
) -> dict[str, Tensor]:
    """The direct contribution of every head and neuron of a stack of `EncoderLayer`s to a logit.

    Each layer norm is taken at the scale it had in this run, which makes the path linear. The keys
    are `embedding` and `biases` (batch,), and for each layer `NAME.heads` (batch, heads) and
    `NAME.neurons` (batch, hidden). All of them add up to the logit.
    """
    layers = {name: m for name, m in model.named_modules() if isinstance(m, EncoderLayer)}
    norms = [m for m in model.modules() if isinstance(m, nn.LayerNorm)]
    taps = [f"{name}.{tap}" for name in layers for tap in ("attention.mixed", "neurons")]
    with ExitStack() as hooks:
        entering = _watch_inputs(hooks, [*norms, *layers.values()], position)
        seen = capture(model, inputs, taps)[1]
    embedding = entering[next(iter(layers.values()))]
    # Walking backwards, `direction` is what the logit reads from the stream at that point.
    direction = readout.weight[output].expand_as(embedding)
    biases = torch.zeros_like(embedding[:, 0])
    if readout.bias is not None:
        biases += readout.bias[output]

    def before(norm: nn.LayerNorm, after: Tensor) -> Tensor:
        biases.add_(after @ norm.bias)
        scaled = after * norm.weight
        scale = (entering[norm].var(-1, correction=0, keepdim=True) + norm.eps).rsqrt()
        return (scaled - scaled.mean(-1, keepdim=True)) * scale

    if final_norm is not None:
        direction = before(final_norm, direction)
    parts = {}
    for name, layer in reversed(layers.items()):
        direction = direction if layer.norm_first else before(layer.feed_norm, direction)
        neurons = seen[f"{name}.neurons"][:, position]
        parts[f"{name}.neurons"] = neurons * (direction @ layer.down.weight)
        biases += direction @ layer.down.bias
        direction = direction if layer.norm_first else before(layer.attention_norm, direction)
        mixed = seen[f"{name}.attention.mixed"][:, :, position]
        read = (direction @ layer.attention.output.weight).view_as(mixed)
        parts[f"{name}.heads"] = (mixed * read).sum(-1)
        biases += direction @ layer.attention.output.bias
    ordered = dict(reversed(parts.items()))
    return {"embedding": (embedding * direction).sum(-1), **ordered, "biases": biases}


def _watch_inputs(
    hooks: ExitStack, modules: Sequence[nn.Module], position: int
) -> dict[nn.Module, Tensor]:
    entering: dict[nn.Module, Tensor] = {}

    def watch(module: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        x = arguments[0]
        entering[module] = x[:, position] if x.ndim == 3 else x

    for module in modules:
        hooks.callback(module.register_forward_pre_hook(watch).remove)
    return entering
