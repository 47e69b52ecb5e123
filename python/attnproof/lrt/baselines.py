"""What a learner that sees only the context can do, at best and by simple rules."""

import math

import torch
from scipy.special import ive
from torch import Tensor

from attnproof.errors import InputError
from attnproof.lrt.tasks import (
    SIGMA_RANGE,
    Episodes,
    check_task,
    mean_log_ratio,
    variance_log_ratio,
)

_QUADRATURE_NODES = 200
_KERNEL_BANDWIDTH = math.sqrt(32)


def context_only_logits(task: str, episodes: Episodes, shift: float | None = None) -> Tensor:
    """The answer of the ideal learner, which sees only the context and the query: (batch,).

    These are the Bayes posterior log-odds of label 1 for `episodes` of the `task`, "mean" or
    "variance". No model can be more accurate on average. `shift` is the sigma_k that the learner
    assumes: by default the one that the episodes were drawn with.

    Raises InputError for episodes of another task.
    """
    x, y, query = _doubles(task, episodes)
    shift = episodes.shift if shift is None else shift
    check_task(task, shift)
    return (
        _mean_posterior(x, y, query, shift) if task == "mean" else _variance_posterior(x, y, query)
    )


def _check_episodes(episodes: Episodes) -> None:
    if not isinstance(episodes, Episodes):
        raise InputError(f"expected the Episodes of `lrt.sample`, not {type(episodes).__name__}")


def _doubles(task: str, episodes: Episodes) -> tuple[Tensor, Tensor, Tensor]:
    check_task(task)
    _check_episodes(episodes)
    if episodes.task not in (None, task):
        raise InputError(f"the episodes are of the task {episodes.task!r}, not {task!r}")
    return episodes.context_x.double(), episodes.context_y.double(), episodes.query.double()


def _mean_posterior(x: Tensor, y: Tensor, query: Tensor, shift: float) -> Tensor:
    """The centre integrates out as a Gaussian, and the direction as a Bessel function."""
    signs = 2 * y - 1
    shrinkage = shift**2 / (1 + (x.shape[1] + 1) * shift**2)
    order = x.shape[2] / 2 - 1
    total, signed = x.sum(1) + query, (signs.unsqueeze(-1) * x).sum(1)

    def log_evidence(sign: int) -> Tensor:
        balance = signs.sum(1) + sign
        r = (signed + sign * query - shrinkage * balance.unsqueeze(-1) * total).norm(dim=-1)
        log_bessel = torch.from_numpy(ive(order, r.numpy())).log() + r
        evidence: Tensor = shrinkage * balance**2 / 2 + log_bessel - order * r.log()
        return evidence

    return log_evidence(1) - log_evidence(-1)


def _variance_posterior(x: Tensor, y: Tensor, query: Tensor) -> Tensor:
    """Each class's sigma integrates out by the midpoint rule in log sigma."""
    low, high = map(math.log, SIGMA_RANGE)
    midpoints = (torch.arange(_QUADRATURE_NODES, dtype=x.dtype) + 0.5) / _QUADRATURE_NODES
    log_sigma = low + (high - low) * midpoints

    def log_integral(points: Tensor, energy: Tensor) -> Tensor:
        powers = torch.outer(1 - points * x.shape[2], log_sigma)
        return (powers - torch.outer(energy / 2, (-2 * log_sigma).exp())).logsumexp(-1)

    def log_predictive(member: Tensor) -> Tensor:
        points, energy = member.sum(1), (member * x.square().sum(-1)).sum(1)
        with_query = log_integral(points + 1, energy + query.square().sum(-1))
        return with_query - log_integral(points, energy)

    return log_predictive(y) - log_predictive(1 - y)


def plug_in_logits(task: str, episodes: Episodes) -> Tensor:
    """A simple learner's log-odds for `episodes` of the `task`, "mean" or "variance": (batch,).

    It estimates each class's mean or variance from the context, and puts those into the formula of
    the true ratio. Raises InputError for episodes of another task.
    """
    x, y, query = _doubles(task, episodes)

    def class_mean(member: Tensor, values: Tensor) -> Tensor:
        # A class with no point gets the whole context's estimate.
        weights = member + 1e-12
        return (weights.unsqueeze(-1) * values).sum(1) / weights.sum(1, keepdim=True)

    if task == "mean":
        one, zero = class_mean(y, x), class_mean(1 - y, x)
        return mean_log_ratio(query, (one - zero) / 2, (one + zero) / 2)
    sigma_0, sigma_1 = (class_mean(member, x.square()).mean(-1).sqrt() for member in (1 - y, y))
    return variance_log_ratio(query, sigma_0, sigma_1)


def kernel_scores(episodes: Episodes, centred: bool = False) -> Tensor:
    """A vote of the context's labels, weighted by likeness to the query: (batch,) in -1 to 1.

    This is Nadaraya-Watson regression on `episodes`, with the paper's dot-product kernel. With
    `centred`, the context's mean is first taken from every point. Raises InputError for what is no
    `Episodes`.
    """
    _check_episodes(episodes)
    x, signs, query = episodes.context_x, 2 * episodes.context_y - 1, episodes.query
    if centred:
        x, query = x - x.mean(1, keepdim=True), query - x.mean(1)
    weights = (torch.einsum("bnd,bd->bn", x, query) / _KERNEL_BANDWIDTH).softmax(-1)
    return (weights * signs).sum(-1)
