"""The PAL-Transformer: a pre-norm transformer with Preisach attention."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from attnproof.errors import InputError
from attnproof.nn import Tap, sinusoids
from attnproof.nn.arguments import check_counts
from attnproof.preisach.checks import check_sequence, check_token
from attnproof.preisach.layers import PreisachAttention
from attnproof.preisach.operator import Relays
from attnproof.preisach.pal import Device, Levels
from attnproof.preisach.stepping import STATE_SIZE, State


class StreamState(NamedTuple):
    #: How many tokens each sequence has had, padding aside.
    lengths: Tensor
    #: The state of each layer.
    stacks: tuple[Tensor, ...]


class PALBlock(nn.Module):
    """Preisach attention and a feed-forward. Unless `causal`, a second set of heads reads
    backwards. Tap: `out`."""

    def __init__(
        self,
        d_model: int,
        heads: int,
        levels: Levels,
        hidden: int,
        causal: bool,
        relays: Relays,
        **factory: Any,
    ) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(d_model, **factory)
        self.attention = PreisachAttention(d_model, heads, levels, relays, **factory)
        self.backwards = (
            None if causal else PreisachAttention(d_model, heads, levels, relays, **factory)
        )
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(d_model, **factory),
            nn.Linear(d_model, hidden, **factory),
            nn.ReLU(),
            nn.Linear(hidden, d_model, **factory),
        )
        self.out = Tap()

    def forward(self, x: Tensor, padding_mask: Tensor | None = None) -> Tensor:
        normed = self.norm(x)
        x = x + self.attention(normed, padding_mask)
        if self.backwards is not None:
            flipped = None if padding_mask is None else padding_mask.flip(1)
            x = x + self.backwards(normed.flip(1), flipped).flip(1)
        return self._feed(x)

    def stream(
        self, x: Tensor, state: Tensor | None, padding_mask: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        self.require_causal()
        attended, state = self.attention.stream(self.norm(x), state, padding_mask)
        return self._feed(x + attended), state

    def step(self, x: Tensor, state: State) -> tuple[Tensor, State]:
        self.require_causal()
        attended, state = self.attention.step(self.norm(x), state)
        return self._feed((x + attended).unsqueeze(1))[:, 0], state

    def require_causal(self) -> None:
        if self.backwards is not None:
            raise InputError("an encoder reads ahead, so it cannot stream. Use causal=True.")

    def _feed(self, x: Tensor) -> Tensor:
        result: Tensor = self.out(x + self.feed_forward(x))
        return result


class PALTransformer(nn.Module):
    """A transformer of `layers` blocks, each Preisach attention and a feed-forward.

    `d_model`, `heads`, `levels`, `relays`, `device` and `dtype` are as for `PreisachAttention`. The
    feed-forward has `hidden` neurons, by default 4 · d_model. It is a decoder if `causal`, and
    otherwise an encoder that also reads backwards. With `positions` it adds sinusoidal codes;
    without them it ignores repeated tokens. Raises InputError for a size below 1.
    """

    def __init__(
        self,
        d_model: int,
        heads: int,
        levels: Levels = 16,
        layers: int = 2,
        *,
        hidden: int | None = None,
        causal: bool = True,
        positions: bool = False,
        relays: Relays = "smooth",
        device: Device = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        super().__init__()
        hidden = 4 * d_model if hidden is None else hidden
        check_counts(d_model=d_model, layers=layers, hidden=hidden)
        self.d_model, self.positions = d_model, positions
        self.layers = nn.ModuleList(
            PALBlock(d_model, heads, levels, hidden, causal, relays, device=device, dtype=dtype)
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(d_model, device=device, dtype=dtype)

    def forward(self, x: Tensor, padding_mask: Tensor | None = None) -> Tensor:
        """From tokens `x` (batch, n, d_model) to the same shape.

        `padding_mask` (batch, n) is true at padding, which may stand anywhere. Raises InputError
        for other shapes, and for values that are not finite.
        """
        x = self._embed(x, padding_mask, None)[0]
        for layer in self.layers:
            x = layer(x, padding_mask)
        result: Tensor = self.norm(x)
        return result

    def stream(
        self, x: Tensor, state: StreamState | None = None, padding_mask: Tensor | None = None
    ) -> tuple[Tensor, StreamState]:
        """`forward` on the next chunk `x` of a longer sequence: its output, and the new state.

        `state` is what the last call returned, or None at the start. `padding_mask` is as for
        `forward`. Raises InputError for an encoder, and for the state of another model or batch.
        """
        if state is not None and (len(state.stacks), len(state.lengths)) != (
            len(self.layers),
            len(x),
        ):
            raise InputError("the state is from a model or a batch of another size")
        x, lengths = self._embed(x, padding_mask, state)
        stacks = []
        for depth, layer in enumerate(self.layers):
            assert isinstance(layer, PALBlock)
            x, stack = layer.stream(x, None if state is None else state.stacks[depth], padding_mask)
            stacks.append(stack)
        return self.norm(x), StreamState(lengths, tuple(stacks))

    def initial_state(self, batch: int, size: int = STATE_SIZE) -> State:
        """The first state for `step` on `batch` rows: how many tokens each has had, and then each
        layer's, with at most `size` numbers a head. Raises InputError for an encoder."""
        parts: list[Tensor] = []
        for layer in self.layers:
            assert isinstance(layer, PALBlock)
            layer.require_causal()
            parts += layer.attention.initial_state(batch, size)
        return parts[1].new_zeros(batch), *parts

    def step(self, x: Tensor, state: State) -> tuple[Tensor, State]:
        """One token `x` (batch, d_model): its output, of the same shape, and the new state.

        The old `state` is left as it was. Raises InputError for that of another model or batch.
        """
        check_token(x, self.d_model)
        if len(state) != 1 + 2 * len(self.layers) or state[0].shape != x.shape[:1]:
            raise InputError("the state is from a model or a batch of another size")
        if self.positions:
            x = x + sinusoids(state[0], self.d_model).to(x.dtype)
        parts = [state[0] + 1]
        for depth, layer in enumerate(self.layers):
            assert isinstance(layer, PALBlock)
            x, own = layer.step(x, state[1 + 2 * depth : 3 + 2 * depth])
            parts += own
        return self.norm(x), tuple(parts)

    def _embed(
        self, x: Tensor, padding_mask: Tensor | None, state: StreamState | None
    ) -> tuple[Tensor, Tensor]:
        check_sequence(x, self.d_model, padding_mask)
        real = x.new_ones(x.shape[:2], dtype=torch.bool) if padding_mask is None else ~padding_mask
        before = x.new_zeros(len(x), dtype=torch.long) if state is None else state.lengths
        if padding_mask is not None:
            x = x.masked_fill(padding_mask.unsqueeze(-1), 0)
        if self.positions:
            x = x + sinusoids(before.unsqueeze(1) + real.cumsum(1) - 1, self.d_model).to(x.dtype)
        return x, before + real.sum(1)
