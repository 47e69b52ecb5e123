"""An encoder layer that computes what `torch.nn.TransformerEncoderLayer` does, without dropout."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from attnproof.errors import InputError
from attnproof.nn.tap import Tap

ALL = slice(None)

# The length from which torch's fused attention is the faster on a CPU.
_FUSED_FROM = 64


class SelfAttention(nn.Module):
    """Multi-head self-attention with no mask, initialised as PyTorch's is.

    Raises InputError unless `heads` divides `width`. Taps: `pattern` (batch, heads, queries, keys)
    and `mixed` (batch, heads, queries, head width).
    """

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        if width % heads:
            raise InputError(f"a width of {width} cannot be split among {heads} heads")
        self.heads = heads
        self.query, self.key, self.value, self.output = (nn.Linear(width, width) for _ in range(4))
        self.pattern, self.mixed = Tap(head_axis=1), Tap(head_axis=1)
        # Xavier's bound for the three projections taken as one matrix.
        bound = math.sqrt(6 / (4 * width))
        for projection in (self.query, self.key, self.value):
            nn.init.uniform_(projection.weight, -bound, bound)
        for projection in (self.query, self.key, self.value, self.output):
            nn.init.zeros_(projection.bias)

    def forward(self, x: Tensor, keep: slice = ALL) -> Tensor:
        """From `x` (batch, positions, width) to (batch, kept, width), at the positions `keep`."""
        queries = self._split(self.query(x[:, keep])) / math.sqrt(x.shape[-1] // self.heads)
        if queries.shape[2] == 1:
            mixed = self._attend_from_one(queries[:, :, 0], x)
        else:
            keys, values = self._split(self.key(x)), self._split(self.value(x))
            if x.shape[1] < _FUSED_FROM or self.pattern.watched:
                mixed = self.pattern((queries @ keys.mT).softmax(-1)) @ values
            else:
                mixed = functional.scaled_dot_product_attention(queries, keys, values, scale=1)
        result: Tensor = self.output(self.mixed(mixed).transpose(1, 2).flatten(2))
        return result

    def _split(self, x: Tensor) -> Tensor:
        return x.reshape(*x.shape[:2], self.heads, x.shape[-1] // self.heads).transpose(1, 2)

    def _attend_from_one(self, query: Tensor, x: Tensor) -> Tensor:
        """Project the one query instead of every key and value. Softmax cancels the key bias."""
        shape = (self.heads, -1, x.shape[-1])
        probe = torch.einsum("bhc,hcd->bhd", query, self.key.weight.view(shape))
        pattern = self.pattern((probe @ x.mT).softmax(-1).unsqueeze(2))[:, :, 0]
        mixed = torch.einsum("bhd,hcd->bhc", pattern @ x, self.value.weight.view(shape))
        bias = pattern.sum(-1, keepdim=True) * self.value.bias.view(self.heads, -1)
        return torch.unsqueeze(mixed + bias, 2)


class EncoderLayer(nn.Module):
    """Attention, then a feed-forward, each with a residual connection and a layer norm.

    Tokens have `width` numbers, which `heads` must divide, or it raises InputError. The
    feed-forward has `hidden` neurons with this `activation`. With `norm_first`, each norm comes
    before its block, and not after the sum.

    Taps: `attended` and `fed` are what the two blocks add, and `out` is the residual stream
    afterwards, each (batch, positions, width). `neurons` (batch, positions, hidden) is the
    feed-forward's hidden layer.
    """

    def __init__(
        self,
        width: int,
        heads: int,
        hidden: int,
        activation: Callable[[Tensor], Tensor] = functional.gelu,
        norm_first: bool = False,
    ) -> None:
        super().__init__()
        self.activation, self.norm_first = activation, norm_first
        self.attention = SelfAttention(width, heads)
        self.up, self.down = nn.Linear(width, hidden), nn.Linear(hidden, width)
        self.attention_norm, self.feed_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.attended, self.neurons, self.fed, self.out = Tap(), Tap(), Tap(), Tap()

    def forward(self, x: Tensor, keep: slice = ALL) -> Tensor:
        """From `x` (batch, positions, width) to (batch, kept, width), at the positions `keep`.

        A last layer saves work by keeping only the position that is read out.
        """
        if self.norm_first:
            x = x[:, keep] + self.attended(self.attention(self.attention_norm(x), keep))
            x = x + self._feed_forward(self.feed_norm(x))
        else:
            x = self.attention_norm(x[:, keep] + self.attended(self.attention(x, keep)))
            x = self.feed_norm(x + self._feed_forward(x))
        result: Tensor = self.out(x)
        return result

    def _feed_forward(self, x: Tensor) -> Tensor:
        result: Tensor = self.fed(self.down(self.neurons(self.activation(self.up(x)))))
        return result
