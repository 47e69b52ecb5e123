"""The paper's two tasks. Each episode draws two Gaussian classes, labelled points and a query."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from attnproof.errors import InputError, unknown

TASKS = ("mean", "variance")
TRAINING_SHIFT = 3.0
SIGMA_RANGE = (0.5, 3.0)


@dataclass(frozen=True)
class Episodes:
    context_x: Tensor
    context_y: Tensor
    query: Tensor
    label: Tensor
    #: The query's true log-likelihood ratio, which only an oracle knows.
    log_ratio: Tensor

    @property
    def inputs(self) -> tuple[Tensor, Tensor, Tensor]:
        return self.context_x, self.context_y, self.query

    def batches(self, size: int = 128) -> Iterator[tuple[Tensor, ...]]:
        """The inputs in pieces. The default is small enough for the processor's cache."""
        return zip(*(torch.split(part, size) for part in self.inputs), strict=True)


def mean_log_ratio(x: Tensor, mu: Tensor, shift: Tensor) -> Tensor:
    """log N(x; shift + mu, I) - log N(x; shift - mu, I), over the last axis."""
    return 2 * (mu * (x - shift)).sum(-1)


def variance_log_ratio(x: Tensor, sigma_0: Tensor, sigma_1: Tensor) -> Tensor:
    """log N(x; 0, sigma_1² I) - log N(x; 0, sigma_0² I), over the last axis."""
    slope = (sigma_0**-2 - sigma_1**-2) / 2
    return x.shape[-1] * (sigma_0 / sigma_1).log() + slope * x.square().sum(-1)


def sample(
    task: str,
    count: int,
    generator: torch.Generator | None = None,
    *,
    shift: float = TRAINING_SHIFT,
    context: int = 32,
    features: int = 16,
) -> Episodes:
    """Fresh episodes. `shift` is the paper's sigma_k, the spread of the mean task's centre."""
    if task not in TASKS:
        raise InputError(unknown("task", task, TASKS))
    labels = torch.randint(2, (count, context + 1), generator=generator)
    noise = torch.randn(count, context + 1, features, generator=generator)
    if task == "mean":
        mu = torch.randn(count, features, generator=generator)
        mu = mu / mu.norm(dim=-1, keepdim=True)
        centre = shift * torch.randn(count, features, generator=generator)
        x = noise + centre.unsqueeze(1) + (2 * labels - 1).unsqueeze(-1) * mu.unsqueeze(1)
        log_ratio = mean_log_ratio(x[:, -1], mu, centre)
    else:
        sigmas = torch.empty(count, 2).uniform_(*SIGMA_RANGE, generator=generator)
        x = noise * sigmas.gather(1, labels).unsqueeze(-1)
        log_ratio = variance_log_ratio(x[:, -1], sigmas[:, 0], sigmas[:, 1])
    return Episodes(x[:, :-1], labels[:, :-1].float(), x[:, -1], labels[:, -1].float(), log_ratio)
