"""Preisach attention. Every layer is causal, takes a padding mask, and streams."""

import math
import warnings
from typing import Any

import torch
from torch import Tensor, nn

from attnproof.errors import InputError, unknown
from attnproof.nn import Tap
from attnproof.nn.arguments import as_real_tensor, check_counts
from attnproof.preisach.checks import MAX_LEVELS, check_levels
from attnproof.preisach.operator import RELAYS, Relays, extrema, scan

#: A count of evenly spaced levels from −1 to 1, or the levels themselves.
Levels = int | Tensor


class PAL(nn.Module):
    """One Preisach operator for each of `channels` signals, each with its own learned measure.

    `levels` is a count of evenly spaced thresholds from −1 to 1, or a tensor (L,) of them. `relays`
    is "smooth", "hard" or "straight-through", as for `scan`. The input is used as it is, and
    saturates outside the levels.

    Raises InputError for a bad size or kind. The state dict says whether the relays are smooth, and
    loading weights of the other kind raises InputError too.
    """

    levels: Tensor

    def __init__(self, channels: int, levels: Levels = 16, relays: Relays = "smooth") -> None:
        super().__init__()
        if relays not in RELAYS:
            raise InputError(unknown("kind of relays", relays, RELAYS))
        check_counts(channels=channels)
        self.channels, self.relays = channels, relays
        self.register_buffer("levels", _grid(levels))
        self.weights = nn.Parameter(torch.randn(channels, *self.levels.shape * 2).tril(-1))

    def extra_repr(self) -> str:
        return f"channels={self.channels}, levels={len(self.levels)}, relays={self.relays!r}"

    def get_extra_state(self) -> Tensor:
        """1 for smooth relays, and 0 for those with hard values. Any format can hold a tensor."""
        return self.levels.new_tensor(self.relays == "smooth")

    def set_extra_state(self, state: Tensor) -> None:
        """There is nothing to set: it was checked before any weight was loaded."""

    def _load_from_state_dict(self, saved: dict[str, Any], prefix: str, *others: Any) -> None:
        _check_saved_relays(self, saved, prefix)
        super()._load_from_state_dict(saved, prefix, *others)

    @property
    def measure(self) -> Tensor:
        """Scaled so that weights of size 1 give outputs of size 1 at any number of levels."""
        return self.weights / len(self.levels)

    def forward(self, u: Tensor, padding_mask: Tensor | None = None) -> Tensor:
        """From signals `u` (batch, n, channels) to the same shape.

        Where `padding_mask` (batch, n) is true, the relays do not see the sample. Raises InputError
        for other shapes, and for values that are not finite.
        """
        return self._scan(self._history(u, None, padding_mask), u.shape[1])

    def stream(
        self, u: Tensor, state: Tensor | None = None, padding_mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """`forward` on the next chunk `u` of a longer sequence: its output, and the new state.

        `state` is what the last call returned, or None at the start. It holds the extremum stacks,
        (batch, channels, depth). Unless the relays are smooth, the depth is at most 2L + 1.
        `padding_mask` and the errors are as for `forward`.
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
        # Relays ignore a repeat, and an input under the levels leaves them all off.
        under = (2 * self.levels[:1] - self.levels[-1:]).to(history.dtype)
        under = under if history.is_floating_point() else self.levels[:1]
        history = torch.cat([under.expand(len(u), self.channels, 1), history], -1)
        padded = nn.functional.pad(padding_mask, (history.shape[-1] - u.shape[1], 0))
        latest = (torch.arange(history.shape[-1], device=u.device) * ~padded).cummax(-1).values
        return history.gather(-1, latest.unsqueeze(1).expand_as(history))


def _check_saved_relays(layer: PAL, saved: dict[str, Any], prefix: str) -> None:
    """The same weights compute another function with the other kind of relay."""
    key, name = f"{prefix}_extra_state", prefix.rstrip(".") or "the layer"
    ours = "smooth" if layer.relays == "smooth" else "hard"
    if key not in saved and f"{prefix}weights" in saved:
        warnings.warn(
            f"the weights of {name} do not say which relays they were trained with, and are taken "
            f"as {ours}. Save them again to record that.",
            stacklevel=2,
        )
    theirs = "smooth" if saved.setdefault(key, layer.get_extra_state()) else "hard"
    if theirs != ours:
        raise InputError(
            f"the weights of {name} were saved with {theirs} relays, and it has {ours} ones. "
            f"Build it with relays={theirs!r}."
        )


class PreisachAttention(nn.Module):
    """Multi-head Preisach attention: a causal layer on tokens of `d_model` numbers.

    Each of its `heads` projects the token to one signal, which tanh keeps within the levels, and
    feeds it to a Preisach operator. `levels`, `relays` and the errors are as for `PAL`. With "hard"
    relays, the projections get the gradient of smooth ones.

    Taps: `signals` and `mixed`, each (batch, n, heads).
    """

    def __init__(
        self, d_model: int, heads: int, levels: Levels = 16, relays: Relays = "smooth"
    ) -> None:
        super().__init__()
        check_counts(d_model=d_model, heads=heads)
        self.d_model = d_model
        self.pal = PAL(heads, levels, "straight-through" if relays == "hard" else relays)
        self.input, self.output = nn.Linear(d_model, heads), nn.Linear(heads, d_model)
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
    """Preisach attention in which a head's signal is a point in the plane.

    A head projects that point on several `directions`, and has relays along each. `d_model`,
    `heads`, `levels`, `relays`, the shapes and the errors are as for `PreisachAttention`.
    """

    compass: Tensor

    def __init__(
        self,
        d_model: int,
        heads: int,
        levels: Levels = 16,
        directions: int = 4,
        relays: Relays = "smooth",
    ) -> None:
        check_counts(heads=heads, directions=directions)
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
    for name, given in (("the input", x), ("padding_mask", padding_mask)):
        if not isinstance(given, Tensor | None):
            raise InputError(f"{name} must be a tensor, not {type(given).__name__}")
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
    grid = as_real_tensor(levels, "levels")
    if grid.ndim == 0:
        check_counts(2, levels=grid.item())
    count = int(grid) if grid.ndim == 0 else len(grid)
    if grid.ndim > 1 or not 2 <= count <= MAX_LEVELS:
        raise InputError(f"there must be from 2 to {MAX_LEVELS:,} levels in one row, not {count}")
    if grid.ndim == 0:
        return torch.linspace(-1, 1, count)
    grid = grid.detach().to(torch.get_default_dtype(), copy=True)
    check_levels(grid)
    return grid
