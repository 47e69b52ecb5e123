"""The sublayers. Each has one set of weights for all streams."""

import math
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from attnproof.nn import Tap
from attnproof.symbols.architecture import Architecture
from attnproof.symbols.positions import RELATIONS, rotated
from attnproof.symbols.streams import Streams

_SHORT = 128


@dataclass
class Context:
    """What the sublayers of one pass share. It also carries a search from step to step."""

    streams: Streams
    #: The embedding rows, of unit length.
    table: Tensor
    #: (batch, 1, 1, source length): false at padding.
    visible: Tensor
    #: The fusion weights of the tokens at hand.
    weights: Tensor
    #: (batch, source length, source length), if the encoder has a tree bias.
    relations: Tensor | None = None
    #: The encoder's output, and its fusion weights.
    memory: tuple[Tensor, Tensor] | None = None
    #: How many target tokens the cache already holds.
    seen: int = 0
    cache: dict[nn.Module, tuple[Tensor, Tensor]] = field(default_factory=dict)

    def selected(self, rows: Tensor) -> "Context":
        streams, old = self.streams.selected(rows)
        memory = self.memory and (self.memory[0][old], self.memory[1][old])
        cache = {layer: (keys[old], values[old]) for layer, (keys, values) in self.cache.items()}
        visible, weights = self.visible[rows], self.weights[old]
        return Context(streams, self.table, visible, weights, None, memory, self.seen, cache)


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


class TreeBias(nn.Module):
    """A learned score for each head and each relation in the source's tree."""

    # Scores must reach several units, where the other weights are near a tenth.
    _GAIN = 8.0

    def __init__(self, heads: int, aggregated: bool) -> None:
        super().__init__()
        every, some = slice(None), slice(1, None)
        itself, parent, first, later = (0, 0, every), (1, 0, every), (0, 1, 0), (0, 1, 1)
        descendants, ancestors = (0, some, every), (some, 0, every)
        # Each head starts on one relation, which it would take long to find. Every fourth is free.
        favoured: list[tuple[int | slice, ...]]
        favoured = [itself, descendants, ancestors] if aggregated else [parent, first, later]
        table = torch.zeros(heads, *RELATIONS)
        for place, relation in enumerate(favoured):
            # A token that has no such relative looks at itself.
            table[place::4, *itself] = 0.5
            table[place::4, *relation] = 1
        self.table = nn.Parameter(table.flatten())

    def forward(self, relations: Tensor) -> Tensor:
        """From (batch, length, length) to (batch, heads, length, length)."""
        table = self._GAIN * self.table.view(-1, math.prod(RELATIONS))
        return table.index_select(1, relations.flatten()).view(-1, *relations.shape).transpose(0, 1)


class Attention(Sublayer):
    """`code` is E, D or C (encoder, decoder or cross), and then P or A: the keys come from the
    query's own stream, or from the fused view. Taps: `weights` (streams, heads, queries, keys),
    and for A also `apart` and `fused`."""

    def __init__(self, shape: Architecture, code: str) -> None:
        super().__init__(shape)
        self.heads, self.place, self.aggregated = shape.heads, code[0], code[1] == "A"
        self.rotary = self.place in shape.rope
        self.query, self.key, self.value, self.output = (
            nn.Linear(shape.d_model, shape.d_model) for _ in range(4)
        )
        biased = shape.tree_bias and self.place == "E"
        self.tree_bias = TreeBias(shape.heads, self.aggregated) if biased else None
        self.weights = Tap()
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
        mixed = self._attend(queries, keys, values, self._bias(queries, keys, context))
        result: Tensor = self.output(mixed.transpose(1, 2).flatten(2))
        return result

    def _bias(self, queries: Tensor, keys: Tensor, context: Context) -> Tensor:
        """What is added to the scores: −∞ for the keys that a query may not see."""
        if self.place == "D":
            hidden = queries.new_full((queries.shape[2], keys.shape[2]), -math.inf)
            return hidden.triu(1 + context.seen)
        bias = torch.where(context.visible, 0, -math.inf).to(queries)
        if self.tree_bias is not None:
            bias = bias + self.tree_bias(context.relations)
        return bias.index_select(0, context.streams.row)

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        # The fused kernel saves memory on long inputs, but is slower on those of a formula's size.
        if keys.shape[2] > _SHORT and not self.weights.watched:
            return scaled_dot_product_attention(queries, keys, values, bias)
        scores = torch.add(bias, queries @ keys.mT, alpha=queries.shape[3] ** -0.5)
        weights: Tensor = self.weights(scores.softmax(3))
        return weights @ values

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
