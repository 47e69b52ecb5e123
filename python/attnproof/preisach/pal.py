"""A Preisach operator for each channel, as a layer: over a sequence, in chunks, or by steps."""

import warnings
from typing import Any

import torch
from torch import Tensor, nn

from attnproof.errors import InputError, unknown
from attnproof.nn.arguments import as_real_tensor, check_counts
from attnproof.preisach import step_kernel
from attnproof.preisach.checks import (
    MAX_LEVELS,
    check_input,
    check_levels,
    check_sequence,
    check_token,
)
from attnproof.preisach.operator import (
    RELAYS,
    Relays,
    extrema,
    needs_portable,
    scan,
    snapped_to_levels,
)
from attnproof.preisach.stepping import STATE_SIZE, State, being_recorded, portable_step

#: A count of evenly spaced levels from −1 to 1, or the levels themselves.
Levels = int | Tensor
Device = torch.device | str | None


class PAL(nn.Module):
    """One Preisach operator for each of `channels` signals, each with its own learned measure.

    `levels` is a count of evenly spaced thresholds from −1 to 1, or a tensor (L,) of them. `relays`
    is "smooth", "hard" or "straight-through", as for `scan`. The input is used as it is, and
    saturates outside the levels. `device` and `dtype` are those of the weights and the levels.

    Raises InputError for a bad size or kind. The state dict says whether the relays are smooth, and
    loading weights of the other kind raises InputError too.
    """

    levels: Tensor

    def __init__(
        self,
        channels: int,
        levels: Levels = 16,
        relays: Relays = "smooth",
        *,
        device: Device = None,
        dtype: torch.dtype | None = None,
    ) -> None:
        super().__init__()
        if relays not in RELAYS:
            raise InputError(unknown("kind of relays", relays, RELAYS))
        check_counts(channels=channels)
        self.channels, self.relays = channels, relays
        self._first_levels = _grid(levels, dtype or torch.get_default_dtype())
        count = len(self._first_levels)
        self.register_buffer("levels", torch.empty(count, device=device, dtype=dtype))
        self.weights = nn.Parameter(torch.empty(channels, count, count, device=device, dtype=dtype))
        self.reset_parameters()

    @torch.no_grad()
    def reset_parameters(self) -> None:
        """Draws the weights anew and sets the levels, as is needed after `to_empty`."""
        self.levels.copy_(self._first_levels)
        self.weights.normal_().tril_(-1)

    def extra_repr(self) -> str:
        return f"channels={self.channels}, levels={len(self.levels)}, relays={self.relays!r}"

    def get_extra_state(self) -> Tensor:
        """1 for smooth relays, and 0 for those with hard values. Any format can hold a tensor."""
        return torch.tensor(float(self.relays == "smooth"), dtype=self.levels.dtype, device="cpu")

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

    def initial_state(self, batch: int, size: int = STATE_SIZE) -> State:
        """The first state for `step` on `batch` rows: a tuple of tensors whose shapes never change.

        It has at most `size` numbers for each channel. Smooth relays forget small loops to keep
        within that. Hard ones need just 2L, and forget nothing.
        """
        check_counts(batch=batch)
        check_counts(5, size=size)
        slots = size - 1 if self.relays == "smooth" else 2 * len(self.levels) - 1
        dtype = torch.promote_types(self.levels.dtype, torch.float32)
        stack = self.levels.new_zeros(batch, self.channels, slots, dtype=dtype)
        return stack, stack.new_zeros(batch, self.channels, dtype=torch.long)

    def step(self, u: Tensor, state: State) -> tuple[Tensor, State]:
        """One sample `u` (batch, channels): its output, of the same shape, and the new state.

        The old `state` is left as it was. Raises InputError for other shapes, and for values that
        are not finite.
        """
        check_token(u, self.channels)
        if stepped := self.compiled_step(u, state, within_one=False):
            return stepped
        self._check_state(u, state)
        if not (being_recorded() or u.is_meta):
            check_input(u.unsqueeze(-1))
        u = u if self.relays == "smooth" else snapped_to_levels(u, self.levels)
        return portable_step(u, state, self.levels, self.measure, self.relays)

    def compiled_step(
        self, u: Tensor, state: State, within_one: bool
    ) -> tuple[Tensor, State] | None:
        """`step` from this `state` in compiled code, or None where that cannot serve.

        With `within_one`, `u` runs from −1 to 1 between the first and the last level.
        """
        if being_recorded() or not u.is_cpu:
            return None
        self._check_state(u, state)
        (stack, depth), levels, weights = state, self.levels, self.weights
        trains = torch.is_grad_enabled() and (
            u.requires_grad or weights.requires_grad or stack.requires_grad
        )
        if (
            trains
            or not u.dtype == stack.dtype == weights.dtype
            or needs_portable(u, levels, weights, stack)
        ):
            return None
        y, stacks, depths, fine = step_kernel.step(
            u.numpy(force=True),
            within_one,
            stack.numpy(force=True),
            depth.numpy(force=True),
            levels.numpy(force=True),
            weights.numpy(force=True),
            self.relays == "smooth",
        )
        if not fine:
            raise InputError(
                "the input or the weights are not finite, or the state is not this layer's"
            )
        return torch.from_numpy(y), (torch.from_numpy(stacks), torch.from_numpy(depths))

    def _check_state(self, u: Tensor, state: State) -> None:
        fits = isinstance(state, tuple | list) and len(state) == 2 and state[0].ndim == 3
        if not (fits and state[0].shape[:2] == state[1].shape == u.shape and state[0].shape[2]):
            raise InputError(
                f"the state must be this layer's `initial_state({len(u)})`, or a step's"
            )
        if state[0].shape[2] < (4 if self.relays == "smooth" else 2 * self.weights.shape[1] - 1):
            raise InputError("the state is too small for these relays. Take a new `initial_state`.")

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


def _grid(levels: Levels, dtype: torch.dtype) -> Tensor:
    grid = as_real_tensor(levels, "levels")
    if grid.ndim == 0:
        check_counts(2, levels=grid.item())
    count = int(grid) if grid.ndim == 0 else len(grid)
    if grid.ndim > 1 or not 2 <= count <= MAX_LEVELS:
        raise InputError(f"there must be from 2 to {MAX_LEVELS:,} levels in one row, not {count}")
    if grid.ndim == 0:
        return torch.linspace(-1, 1, count, dtype=dtype, device="cpu")
    grid = grid.detach().to("cpu", dtype, copy=True)
    check_levels(grid)
    return grid
