"""The paper's two tasks. Each episode draws two Gaussian classes, labelled points and a query."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real

import torch
from torch import Tensor

from attnproof.errors import InputError, unknown
from attnproof.nn.arguments import as_real_tensor, check_counts

TASKS = ("mean", "variance")
TRAINING_SHIFT = 3.0
SIGMA_RANGE = (0.5, 3.0)


@dataclass(frozen=True)
class Episodes:
    """A batch of episodes, each of labelled points and one query to classify.

    `shift` is the sigma_k that they were drawn with. Making one with other shapes or labels than
    those below raises InputError.
    """

    #: (batch, points, features).
    context_x: Tensor
    #: (batch, points), each 0 or 1.
    context_y: Tensor
    #: (batch, features).
    query: Tensor
    #: (batch,): the query's.
    label: Tensor
    #: The query's true log-likelihood ratio, which only an oracle knows.
    log_ratio: Tensor
    #: The task and the sigma_k that they were drawn with, where that is known.
    task: str | None = None
    shift: float = TRAINING_SHIFT

    def __post_init__(self) -> None:
        if not all(isinstance(part, Tensor) for part in self.inputs):
            raise InputError("context_x, context_y and query must be tensors")
        check_inputs(*self.inputs)

    @property
    def inputs(self) -> tuple[Tensor, Tensor, Tensor]:
        return self.context_x, self.context_y, self.query

    def batches(self, size: int = 128) -> Iterator[tuple[Tensor, ...]]:
        """The `inputs` in pieces of `size` episodes. The default fits the processor's cache."""
        return zip(*(torch.split(part, size) for part in self.inputs), strict=True)


def check_inputs(x: Tensor, y: Tensor, query: Tensor) -> None:
    """Raises InputError unless these can be the context, its labels and the query of episodes."""
    if x.ndim != 3:
        raise InputError(
            f"context_x has shape {tuple(x.shape)}; expected (batch, points, features)"
        )
    batch, points, features = x.shape
    if y.shape != (batch, points):
        raise InputError(f"context_y has shape {tuple(y.shape)}; expected {(batch, points)}")
    if query.shape != (batch, features):
        raise InputError(f"query has shape {tuple(query.shape)}; expected {(batch, features)}")
    for name, wrong, rule in (
        ("context_x", ~x.isfinite(), "is not finite"),
        ("context_y", (y != 0) & (y != 1), "is neither 0 nor 1"),
        ("query", ~query.isfinite(), "is not finite"),
    ):
        if wrong.any():
            raise InputError(f"{name}{wrong.nonzero()[0].tolist()} {rule}")


def check_task(task: str, shift: float = TRAINING_SHIFT) -> None:
    if task not in TASKS:
        raise InputError(unknown("task", task, TASKS))
    if not isinstance(shift, Real) or not 0 <= float(shift) < math.inf:
        raise InputError(f"shift must be a finite number that is not negative, not {shift!r}")


def _points(x: Tensor) -> Tensor:
    x = as_real_tensor(x, "x")
    if x.ndim < 1 or not x.isfinite().all():
        raise InputError("x must be finite, and of shape (..., features)")
    return x


def _parameter(values: Tensor, name: str, shape: tuple[int, ...]) -> Tensor:
    """A parameter may be shared by the points, but may not multiply them by broadcasting."""
    values = as_real_tensor(values, name)
    pairs = zip(reversed(values.shape), reversed(shape), strict=False)
    if values.ndim > len(shape) or any(size not in (1, whole) for size, whole in pairs):
        raise InputError(f"{name} has shape {tuple(values.shape)}; expected {tuple(shape)}")
    if not values.isfinite().all():
        raise InputError(f"{name} is not finite")
    return values


def mean_log_ratio(x: Tensor, mu: Tensor, shift: Tensor) -> Tensor:
    """The true log-likelihood ratio of the mean task, from points `x` (..., features) to (...).

    It is log N(x; shift + mu, I) - log N(x; shift - mu, I). `mu` and `shift` must broadcast to the
    shape of `x`, and all be finite, or it raises InputError.
    """
    x = _points(x)
    mu, shift = _parameter(mu, "mu", x.shape), _parameter(shift, "shift", x.shape)
    return 2 * (mu * (x - shift)).sum(-1)


def variance_log_ratio(x: Tensor, sigma_0: Tensor, sigma_1: Tensor) -> Tensor:
    """The true log-likelihood ratio of the variance task, from `x` (..., features) to (...).

    It is log N(x; 0, sigma_1² I) - log N(x; 0, sigma_0² I). `sigma_0` and `sigma_1` must be
    positive and broadcast to (...), or it raises InputError.
    """
    x = _points(x)
    sigma_0 = _parameter(sigma_0, "sigma_0", x.shape[:-1])
    sigma_1 = _parameter(sigma_1, "sigma_1", x.shape[:-1])
    if (sigma_0 <= 0).any() or (sigma_1 <= 0).any():
        raise InputError("sigma_0 and sigma_1 must be positive")
    slope = (sigma_0**-2.0 - sigma_1**-2.0) / 2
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
    """Draws `count` episodes of the `task`, "mean" or "variance".

    Each has `context` labelled points and a query, all of `features` numbers. `shift` is the
    paper's sigma_k: the standard deviation of the offset that moves both classes of the mean task.
    Pass a seeded `generator` to repeat a draw.

    Raises InputError for another task, a negative count or shift, and a size below 1.
    """
    check_task(task, shift)
    check_counts(0, count=count)
    check_counts(context=context, features=features)
    if not isinstance(generator, torch.Generator | None):
        raise InputError(
            f"generator must be like torch.Generator().manual_seed(0), not {generator!r}"
        )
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
    y = labels.float()
    return Episodes(x[:, :-1], y[:, :-1], x[:, -1], y[:, -1], log_ratio, task, shift)
