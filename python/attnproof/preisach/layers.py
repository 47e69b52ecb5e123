"""Preisach attention. Every layer is causal, takes a padding mask, and streams."""

import math

import torch
from torch import Tensor, nn

from attnproof.errors import InputError, unknown
from attnproof.nn import Tap
from attnproof.preisach.checks import MAX_LEVELS, check_values
from attnproof.preisach.operator import RELAYS, Relays, extrema, scan

#: A count of evenly spaced levels from −1 to 1, or the levels themselves.
Levels = int | Tensor


class PAL(nn.Module):
    """One Preisach operator for each channel, (batch, n, channels) to the same shape.

    The input is used as it is, and saturates outside the levels.
    """

    levels: Tensor

    def __init__(self, channels: int, levels: Levels = 16, relays: Relays = "smooth") -> None:
        super().__init__()
        if relays not in RELAYS:
            raise InputError(unknown("kind of relays", relays, RELAYS))
        if channels < 1:
            raise InputError(f"there must be at least one head or channel, not {channels}")
        self.channels, self.relays = channels, relays
        self.register_buffer("levels", _grid(levels))
        self.weights = nn.Parameter(torch.randn(channels, *self.levels.shape * 2).tril(-1))

    @property
    def measure(self) -> Tensor:
        """Scaled so that weights of size 1 give outputs of size 1 at any number of levels."""
        return self.weights / len(self.levels)

    def forward(self, u: Tensor, padding_mask: Tensor | None = None) -> Tensor:
        """Where `padding_mask` (batch, n) is true, the relays do not see the sample."""
        return self._scan(self._history(u, None, padding_mask), u.shape[1])

    def stream(
        self, u: Tensor, state: Tensor | None = None, padding_mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The output for the next chunk, and the state to pass with the one after.

        The state is the extremum stacks, (batch, channels, depth). Unless the relays are smooth,
        the depth is at most 2L + 1.
        """
        history = self._history(u, state, padding_mask)
        output = self._scan(history, u.shape[1])
        return output, extrema(history, None if self.relays == "smooth" else self.levels)

    def _scan(self, history: Tensor, count: int) -> Tensor:
        y = scan(history, self.levels, self.measure, self.relays)
        return y[..., y.shape[-1] - count :].mT

    def _history(self, u: Tensor, state: Tensor | None, padding_mask: Tensor | None) -> Tensor:
        check_sequence(u, self.channels, padding_mask)
        history = u.mT
        if state is not None:
            if state.shape[:-1] != history.shape[:-1]:
                raise InputError(
                    f"the state must be ({len(u)}, {self.channels}, depth), as `stream` returned "
                    f"it; got {tuple(state.shape)}"
                )
            history = torch.cat([state, history], -1)
        if padding_mask is None:
            return history
        # Relays ignore a repeat, and the lowest level leaves them all off.
        history = torch.cat([self.levels[:1].expand(len(u), self.channels, 1), history], -1)
        padded = nn.functional.pad(padding_mask, (history.shape[-1] - u.shape[1], 0))
        latest = (torch.arange(history.shape[-1], device=u.device) * ~padded).cummax(-1).values
        return history.gather(-1, latest.unsqueeze(1).expand_as(history))


class PreisachAttention(nn.Module):
    """Multi-head Preisach attention, (batch, n, d_model) to the same shape.

    Each head projects the token to one signal, which tanh keeps within the levels. With `hard`
    relays the projections get the gradient of smooth ones. Taps: `signals` and `mixed`.
    """

    def __init__(
        self, d_model: int, heads: int, levels: Levels = 16, relays: Relays = "smooth"
    ) -> None:
        super().__init__()
        self.d_model = d_model
        self.pal = PAL(heads, levels, "straight-through" if relays == "hard" else relays)
        self.input, self.output = nn.Linear(d_model, heads), nn.Linear(heads, d_model)
        self.signals, self.mixed = Tap(), Tap()

    def forward(self, x: Tensor, padding_mask: Tensor | None = None) -> Tensor:
        return self._write(self.pal(self._read(x, padding_mask), padding_mask))

    def stream(
        self, x: Tensor, state: Tensor | None = None, padding_mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """As `PAL.stream`: chunks give the same output as the whole."""
        y, state = self.pal.stream(self._read(x, padding_mask), state, padding_mask)
        return self._write(y), state

    def _read(self, x: Tensor, padding_mask: Tensor | None) -> Tensor:
        check_sequence(x, self.d_model, padding_mask)
        if padding_mask is not None:
            x = x.masked_fill(padding_mask.unsqueeze(-1), 0)
        projected = self.input(x).to(self.pal.levels.dtype)
        # tanh would hide an infinity from the scan's check, and 0 · ∞ is NaN.
        unit = self._within_one(projected + 0 * projected)
        low, high = self.pal.levels[0], self.pal.levels[-1]
        signals: Tensor = self.signals((low + high) / 2 + (high - low) / 2 * unit)
        return signals

    def _within_one(self, projected: Tensor) -> Tensor:
        return projected.tanh()

    def _write(self, y: Tensor) -> Tensor:
        result: Tensor = self.output(self.mixed(y))
        return result


class VectorPreisachAttention(PreisachAttention):
    """Each head has a signal in the plane, and relays along several directions of it."""

    compass: Tensor

    def __init__(
        self,
        d_model: int,
        heads: int,
        levels: Levels = 16,
        directions: int = 4,
        relays: Relays = "smooth",
    ) -> None:
        super().__init__(d_model, heads * directions, levels, relays)
        self.input, self.output = nn.Linear(d_model, 2 * heads), nn.Linear(heads, d_model)
        angles = torch.arange(directions) * math.pi / directions
        self.register_buffer("compass", torch.stack([angles.cos(), angles.sin()]))

    def _within_one(self, projected: Tensor) -> Tensor:
        plane: Tensor = projected.unflatten(-1, (-1, 2))
        in_disc = plane * (1 + plane.square().sum(-1, keepdim=True)).rsqrt()
        return (in_disc.unsqueeze(-1) * self.compass).sum(-2).flatten(-2)

    def _write(self, y: Tensor) -> Tensor:
        return super()._write(y.unflatten(-1, (self.output.in_features, -1)).sum(-1))


def check_sequence(x: Tensor, width: int, padding_mask: Tensor | None) -> None:
    if x.ndim != 3 or x.shape[2] != width:
        raise InputError(f"the input must be (batch, n, {width}); got {tuple(x.shape)}")
    if padding_mask is not None and (
        padding_mask.shape != x.shape[:2] or padding_mask.dtype != torch.bool
    ):
        raise InputError(
            f"padding_mask must be {tuple(x.shape[:2])} booleans, true at padding; "
            f"got {tuple(padding_mask.shape)} of {padding_mask.dtype}"
        )


def _grid(levels: Levels) -> Tensor:
    grid = torch.as_tensor(levels)
    count = int(grid) if grid.ndim == 0 else len(grid)
    if grid.ndim > 1 or not 2 <= count <= MAX_LEVELS:
        raise InputError(f"there must be from 2 to {MAX_LEVELS:,} levels in one row, not {count}")
    if grid.ndim == 0:
        return torch.linspace(-1, 1, count)
    grid = grid.detach().to(torch.get_default_dtype(), copy=True)
    check_values(grid.new_zeros(0, 0), grid, grid.new_zeros(0, 1, 1))
    return grid
