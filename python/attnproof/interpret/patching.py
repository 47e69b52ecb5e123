"""Activation patching."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor, nn

from attnproof.errors import InputError
from attnproof.interpret.activations import Inputs, capture, patched, run


@torch.no_grad()
def activation_patching(
    model: nn.Module,
    clean: Inputs,
    corrupted: Inputs,
    tap: str,
    axis: int = 1,
    indices: Sequence[int] | None = None,
    metric: Callable[[Tensor], Tensor] = lambda output: output,
) -> Tensor:
    """Which slices of an activation carry the difference between two inputs.

    `clean` and `corrupted` each list the arguments of `model`. For each of `indices` along `axis`,
    by default all, that slice of the activation `tap` is copied from the clean run into the
    corrupted one. The result, (indices,), is the share of the clean output that this brings back: 0
    for none, and 1 for all. `metric` picks what to compare from the output.

    The share is a least-squares slope over the batch, so pairs whose outputs hardly differ count
    little and differences of opposite sign do not cancel. Raises InputError if the two runs differ
    in shape, or give the same output.
    """
    clean_output, activations = capture(model, clean, [tap])
    corrupted_output, replaced = capture(model, corrupted, [tap])
    if replaced[tap].shape != activations[tap].shape:
        raise InputError(
            f"{tap} is {tuple(activations[tap].shape)} in the clean run and "
            f"{tuple(replaced[tap].shape)} in the corrupted one: they must match"
        )
    baseline = metric(corrupted_output)
    gap = metric(clean_output) - baseline
    if not gap.any():
        raise InputError("the clean and corrupted inputs give the same output: nothing to restore")
    donor = activations[tap]

    def restore(index: int, activation: Tensor) -> Tensor:
        edited = activation.clone()
        edited.select(axis, index).copy_(donor.select(axis, index))
        return edited

    shares = []
    for index in range(donor.shape[axis]) if indices is None else indices:
        with patched(model, {tap: partial(restore, index)}):
            change = metric(run(model, corrupted)) - baseline
        shares.append((change * gap).sum() / gap.square().sum())
    return torch.stack(shares)
