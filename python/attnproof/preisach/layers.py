"""Preisach attention. Every layer is causal, takes a padding mask, streams and steps."""

import math

import torch
from torch import Tensor, nn

from attnproof.nn import Tap
from attnproof.nn.arguments import check_counts
from attnproof.preisach.checks import check_sequence, check_token
from attnproof.preisach.operator import (
    Relays,
)
from attnproof.preisach.pal import PAL, Device, Levels
from attnproof.preisach.stepping import STATE_SIZE, State


class PreisachAttention(nn.Module):
    """Multi-head Preisach attention: a causal layer on tokens of `d_model` numbers.

    Each of its `heads` projects the token to one signal, which tanh keeps within the levels, and
    feeds it to a Preisach operator. `levels`, `relays`, `device`, `dtype` and the errors are as for
    `PAL`. With "hard" relays, the projections get the gradient of smooth ones.

    Taps: `signals` and `mixed`, each (batch, n, heads).
    """

    def __init__(
        self,
        d_model: int,
        heads: int,
        levels: Levels = 16,
        relays: Relays = "smooth",
        *,
        device: Device = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        super().__init__()
        check_counts(d_model=d_model, heads=heads)
        self.d_model = d_model
        kind: Relays = "straight-through" if relays == "hard" else relays
        self.pal = PAL(heads, levels, kind, device=device, dtype=dtype)
        self.input = nn.Linear(d_model, heads, device=device, dtype=dtype)
        self.output = nn.Linear(heads, d_model, device=device, dtype=dtype)
        self.signals, self.mixed = Tap(), Tap(head_axis=2)

    def forward(self, x: Tensor, padding_mask: Tensor | None = None) -> Tensor:
        """From tokens `x` (batch, n, d_model) to the same shape.

        `padding_mask` (batch, n) is true at padding. Raises InputError for other shapes, and for
        values that are not finite.
        """
        return self._write(self.pal(self._read(x, padding_mask), padding_mask))

    def stream(
        self, x: Tensor, state: Tensor | None = None, padding_mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """`forward` on the next chunk `x` of a longer sequence: its output, and the new state.

        `state` is what the last call returned, or None at the start. The chunks give the same
        output as the whole. `padding_mask` and the errors are as for `forward`.
        """
        y, state = self.pal.stream(self._read(x, padding_mask), state, padding_mask)
        return self._write(y), state

    def initial_state(self, batch: int, size: int = STATE_SIZE) -> State:
        """The first state for `step` on `batch` rows, with at most `size` numbers a head."""
        return self.pal.initial_state(batch, size)

    def step(self, x: Tensor, state: State) -> tuple[Tensor, State]:
        """One token `x` (batch, d_model): its output, of the same shape, and the new state.

        The old `state` is left as it was. The errors are as for `forward`.
        """
        check_token(x, self.d_model)
        unit, pal = self._unit(x), self.pal
        if self.signals.watched or self.mixed.watched:
            # The taps keep the axis of positions.
            y, state = pal.step(self._signals(unit.unsqueeze(1))[:, 0], state)
            return self._write(y.unsqueeze(1))[:, 0], state
        y, state = pal.compiled_step(unit, state, within_one=True) or pal.step(
            self._signals(unit), state
        )
        return self.output(self._joined(y)), state

    def _read(self, x: Tensor, padding_mask: Tensor | None) -> Tensor:
        check_sequence(x, self.d_model, padding_mask)
        if padding_mask is not None:
            x = x.masked_fill(padding_mask.unsqueeze(-1), 0)
        return self._signals(self._unit(x))

    def _unit(self, x: Tensor) -> Tensor:
        projected = self.input(x).to(self.pal.levels.dtype)
        # tanh would hide an infinity from the check for NaN, and 0 · ∞ is NaN.
        return self._within_one(projected.add(projected, alpha=0))

    def _signals(self, unit: Tensor) -> Tensor:
        low, high = self.pal.levels[0], self.pal.levels[-1]
        signals: Tensor = self.signals((low + high) / 2 + (high - low) / 2 * unit)
        return signals

    def _within_one(self, projected: Tensor) -> Tensor:
        return projected.tanh()

    def _write(self, y: Tensor) -> Tensor:
        result: Tensor = self.output(self.mixed(self._joined(y)))
        return result

    def _joined(self, y: Tensor) -> Tensor:
        return y


class VectorPreisachAttention(PreisachAttention):
    """Preisach attention in which a head's signal is a point in the plane.

    A head projects that point on several `directions`, and has relays along each. `d_model`,
    `heads`, `levels`, `relays`, `device`, `dtype`, the shapes and the errors are as for
    `PreisachAttention`.
    """

    compass: Tensor

    def __init__(
        self,
        d_model: int,
        heads: int,
        levels: Levels = 16,
        directions: int = 4,
        relays: Relays = "smooth",
        *,
        device: Device = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        check_counts(heads=heads, directions=directions)
        super().__init__(d_model, heads * directions, levels, relays, device=device, dtype=dtype)
        self.input = nn.Linear(d_model, 2 * heads, device=device, dtype=dtype)
        self.output = nn.Linear(heads, d_model, device=device, dtype=dtype)
        self.register_buffer("compass", torch.empty(2, directions, device=device, dtype=dtype))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Sets the directions, as is needed after `to_empty`."""
        count, dtype = self.compass.shape[1], torch.promote_types(self.compass.dtype, torch.float32)
        angles = torch.arange(count, dtype=dtype, device="cpu") * math.pi / count
        self.compass.copy_(torch.stack([angles.cos(), angles.sin()]))

    def _within_one(self, projected: Tensor) -> Tensor:
        plane: Tensor = projected.unflatten(-1, (-1, 2))
        in_disc = plane * (1 + plane.square().sum(-1, keepdim=True)).rsqrt()
        return (in_disc.unsqueeze(-1) * self.compass).sum(-2).flatten(-2)

    def _joined(self, y: Tensor) -> Tensor:
        summed: Tensor = y.unflatten(-1, (self.output.in_features, -1)).sum(-1)
        return summed
