"""The sublayers. Each has one set of weights for all streams."""

from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from attnproof.nn import Tap
from attnproof.symbols.architecture import Architecture
from attnproof.symbols.positions import rotated
from attnproof.symbols.streams import Streams


@dataclass
class Context:
    """What the sublayers of one pass share. It also carries a search from step to step."""

    streams: Streams
    #: The embedding rows, of unit length.
    table: Tensor
    #: (streams, 1, 1, source length): false at padding.
    visible: Tensor
    #: The fusion weights of the tokens at hand.
    weights: Tensor
    #: The encoder's output, and its fusion weights.
    memory: tuple[Tensor, Tensor] | None = None
    #: How many target tokens the cache already holds.
    seen: int = 0
    cache: dict[nn.Module, tuple[Tensor, Tensor]] = field(default_factory=dict)

    def selected(self, rows: Tensor) -> "Context":
        streams, old = self.streams.selected(rows)
        memory = self.memory and (self.memory[0][old], self.memory[1][old])
        cache = {layer: (keys[old], values[old]) for layer, (keys, values) in self.cache.items()}
        return Context(
            streams, self.table, self.visible[old], self.weights[old], memory, self.seen, cache
        )


class Sublayer(nn.Module):
    """A residual connection and a layer norm around `update`."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.norm_first = shape.norm_first
        self.norm, self.dropout = nn.LayerNorm(shape.d_model, 1e-6), nn.Dropout(shape.dropout)

    def forward(self, x: Tensor, context: Context) -> Tensor:
        result: Tensor = x + self.dropout(
            self.update(self.norm(x) if self.norm_first else x, context)
        )
        return result if self.norm_first else self.norm(result)

    def update(self, x: Tensor, context: Context) -> Tensor:
        raise NotImplementedError


class FeedForward(Sublayer):
    def __init__(self, shape: Architecture) -> None:
        super().__init__(shape)
        self.up = nn.Linear(shape.d_model, shape.hidden)
        self.down = nn.Linear(shape.hidden, shape.d_model)

    def update(self, x: Tensor, context: Context) -> Tensor:
        result: Tensor = self.down(self.up(x).relu())
        return result


class Attention(Sublayer):
    """`code` is E, D or C (encoder, decoder or cross), and then P or A: the keys come from the
    query's own stream, or from the fused view. Taps, for A: `apart` and `fused`."""

    def __init__(self, shape: Architecture, code: str) -> None:
        super().__init__(shape)
        self.heads, self.place, self.aggregated = shape.heads, code[0], code[1] == "A"
        self.rotary = self.place in shape.rope
        self.query, self.key, self.value, self.output = (
            nn.Linear(shape.d_model, shape.d_model) for _ in range(4)
        )
        if self.aggregated:
            self.apart, self.fused = Tap(), Tap()

    def update(self, x: Tensor, context: Context) -> Tensor:
        queries = self._split(self.query(x), context.seen)
        if self.place == "C":
            assert context.memory is not None
            keys, values = context.cache.get(self) or self._read(*context.memory, context, 0)
        else:
            keys, values = self._read(x, context.weights, context, context.seen)
        if self.place == "D" and self in context.cache:
            past = context.cache[self]
            keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
        if self.place != "E":
            context.cache[self] = keys, values
        # After the first call a search gives one token at a time, which may see all before it.
        mask, causal = (None, not context.seen) if self.place == "D" else (context.visible, False)
        mixed = scaled_dot_product_attention(queries, keys, values, mask, is_causal=causal)
        result: Tensor = self.output(mixed.transpose(1, 2).flatten(2))
        return result

    def _read(
        self, x: Tensor, weights: Tensor, context: Context, first: int
    ) -> tuple[Tensor, Tensor]:
        if self.aggregated:
            x = self.fused(context.streams.total(self.apart(x) * weights.to(x.dtype)))
        keys, values = self.key(x), self.value(x)
        if self.aggregated:
            keys, values = (part.index_select(0, context.streams.row) for part in (keys, values))
        return self._split(keys, first), self._split(values, None)

    def _split(self, x: Tensor, first: int | None) -> Tensor:
        heads = x.view(*x.shape[:2], self.heads, x.shape[2] // self.heads)
        turned = rotated(heads, first) if self.rotary and first is not None else heads
        return turned.transpose(1, 2)


def stack(shape: Architecture, places: str, layers: int) -> nn.ModuleDict:
    """Layers of the attention options whose code starts with one of `places`, each closed by a
    feed-forward. The keys are like `0_EP`."""
    codes = [code for place in places for code in shape.attention if code[0] == place]
    sublayers = nn.ModuleDict()
    for depth in range(layers):
        sublayers.update({f"{depth}_{code}": Attention(shape, code) for code in codes})
        sublayers[f"{depth}_feed"] = FeedForward(shape)
    return sublayers
