"""Where a logit comes from: the logit lens, and direct logit attribution."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from attnproof.errors import InputError
from attnproof.interpret.activations import Inputs, capture
from attnproof.nn import EncoderLayer
from attnproof.nn.encoder import ALL


class _Call(NamedTuple):
    """A module's first argument and its result. A layer computes only the positions `keep`."""

    entering: Tensor
    keep: slice
    leaving: Tensor


@contextmanager
def _calls(modules: Iterable[nn.Module]) -> Iterator[dict[nn.Module, _Call]]:
    calls: dict[nn.Module, _Call] = {}

    def watch(
        module: nn.Module, given: tuple[Any, ...], named: dict[str, Any], result: Tensor
    ) -> None:
        arguments: list[Any] = [*given, *named.values(), ALL]
        calls[module] = _Call(arguments[0], arguments[1], result)

    with ExitStack() as hooks:
        for module in modules:
            hooks.callback(module.register_forward_hook(watch, with_kwargs=True).remove)
        yield calls


def _layers(model: nn.Module) -> dict[str, EncoderLayer]:
    """Each under the prefix of its taps' names."""
    return {
        f"{name}." if name else "": module
        for name, module in model.named_modules()
        if isinstance(module, EncoderLayer)
    }


def _index(name: str, length: int, keep: slice, position: int) -> int:
    """Where a position of the sequence is among those that were computed."""
    kept = range(length)[keep]
    if not -length <= position < length or position % length not in kept:
        known = f"position {kept[0]}" if len(kept) == 1 else f"positions {kept[0]} to {kept[-1]}"
        raise InputError(f"{name.rstrip('.')} computes only {known}, not {position}")
    return kept.index(position % length)


@torch.no_grad()
def logit_lens(
    model: nn.Module,
    inputs: Inputs,
    taps: Iterable[str],
    readout: Callable[[Tensor], Tensor],
    position: int = -1,
) -> dict[str, Tensor]:
    """What the model would answer if it stopped early: {tap name: logits}.

    `model` runs on the arguments that `inputs` lists. Each of `taps` names a residual stream
    (batch, positions, width). `readout` gets its vectors at `position`, (batch, width), and a last
    axis of size 1 is dropped from what it returns.

    Raises InputError for a tap of another shape, or a position that was not computed.
    """
    layers = _layers(model)
    with _calls(layers.values()) as calls:
        streams = capture(model, inputs, taps)[1]
    lens = {}
    for name, stream in streams.items():
        if stream.ndim != 3:
            raise InputError(f"{name} is {tuple(stream.shape)}, not (batch, positions, width)")
        owners = [calls[layer] for prefix, layer in layers.items() if name.startswith(prefix)]
        call = owners[0] if owners else _Call(stream, ALL, stream)
        index = _index(name, call.entering.shape[1], call.keep, position)
        lens[name] = readout(stream[:, index]).squeeze(-1)
    return lens


@torch.no_grad()
def logit_attribution(
    model: nn.Module,
    inputs: Inputs,
    readout: nn.Linear,
    position: int = -1,
    final_norm: nn.LayerNorm | None = None,
    output: int = 0,
) -> dict[str, Tensor]:
    """How much each head and neuron of a stack of `EncoderLayer`s adds directly to a logit.

    `model` runs on the arguments that `inputs` lists. The logit is row `output` of the linear map
    `readout`, applied at `position`, after `final_norm` if the model has one. Each layer norm is
    taken at the scale it had in this run, which makes the path linear.

    The keys are `embedding` and `biases` (batch,), and for each layer `NAME.heads` (batch, heads)
    and `NAME.neurons` (batch, hidden). All of them add up to the logit.

    Raises InputError for a model with no such stack, and wherever the shares would not add up, as
    when the model has a final norm that was not given.
    """
    layers = _layers(model)
    if not layers:
        raise InputError(
            f"logit attribution needs a stack of attnproof.nn.EncoderLayer, and "
            f"{type(model).__name__} has none. Activation patching works on any model with taps."
        )
    if not isinstance(readout, nn.Linear) or not 0 <= output < readout.out_features:
        raise InputError(f"readout must be a torch.nn.Linear that has an output {output}")
    norms = [module for module in model.modules() if isinstance(module, nn.LayerNorm)]
    taps = [f"{prefix}{tap}" for prefix in layers for tap in ("attention.mixed", "neurons")]
    with _calls([*norms, *layers.values(), readout]) as calls:
        seen = capture(model, inputs, taps)[1]
    at = {
        layer: _index(prefix, calls[layer].entering.shape[1], calls[layer].keep, position)
        for prefix, layer in layers.items()
    }
    first, last = next(iter(at)), next(reversed(at))
    embedding, final = calls[first].entering[:, position], calls[last].leaving[:, at[last]]
    # Walking backwards, `direction` is what the logit reads from the stream at that point.
    direction = readout.weight[output].expand_as(embedding)
    biases = torch.zeros_like(embedding[:, 0])
    if readout.bias is not None:
        biases += readout.bias[output]

    def before(norm: nn.LayerNorm, entering: Tensor, after: Tensor) -> Tensor:
        if norm.bias is not None:
            biases.add_(after @ norm.bias)
        scaled = after if norm.weight is None else after * norm.weight
        scale = (entering.var(-1, correction=0, keepdim=True) + norm.eps).rsqrt()
        return (scaled - scaled.mean(-1, keepdim=True)) * scale

    def past(norm: nn.LayerNorm, layer: EncoderLayer, after: Tensor) -> Tensor:
        """A norm that comes first is not on the residual path."""
        if layer.norm_first:
            return after
        return before(norm, calls[norm].entering[:, at[layer]], after)

    if final_norm is not None:
        direction = before(final_norm, final, direction)
    parts = {}
    for prefix, layer in reversed(layers.items()):
        direction = past(layer.feed_norm, layer, direction)
        neurons = seen[f"{prefix}neurons"][:, at[layer]]
        parts[f"{prefix}neurons"] = neurons * (direction @ layer.down.weight)
        biases += direction @ layer.down.bias
        direction = past(layer.attention_norm, layer, direction)
        mixed = seen[f"{prefix}attention.mixed"][:, :, at[layer]]
        read = (direction @ layer.attention.output.weight).view_as(mixed)
        parts[f"{prefix}heads"] = (mixed * read).sum(-1)
        biases += direction @ layer.attention.output.bias
    ordered = dict(reversed(parts.items()))
    shares = {"embedding": (embedding * direction).sum(-1), **ordered, "biases": biases}
    # A readout that the model never calls, such as a probe's, is applied here.
    if readout in calls:
        logits = calls[readout].leaving
        logits = logits[:, min(at[last], logits.shape[1] - 1)] if logits.ndim == 3 else logits
    else:
        logits = readout(final if final_norm is None else final_norm(final))
    _check_sum(shares, logits[:, output])
    return shares


def _check_sum(shares: dict[str, Tensor], logits: Tensor) -> None:
    terms = torch.column_stack(list(shares.values()))
    rounding = torch.finfo(terms.dtype).eps ** 0.5 * terms.abs().sum(1)
    if ((terms.sum(1) - logits).abs() > rounding).any():
        raise InputError(
            "the shares do not add up to the model's logit. Check `position` and `final_norm`; "
            "the path to the readout must be one pass through the encoder layers, and no more."
        )
