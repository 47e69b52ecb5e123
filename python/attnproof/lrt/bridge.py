"""What `verify` runs and exports for the lrt claims."""

import tempfile
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from attnproof.assets import checkpoint_path
from attnproof.forward.bridge import of_checkpoint
from attnproof.forward.certificate import write
from attnproof.lrt import checkpoints, tasks
from attnproof.rationals import exact, exact_nested

TOLERANCE = Fraction(1, 10**10)
LOGIT_TOLERANCE = Fraction(1, 10**4)


def ratios_certificate(count: int, features: int, seed: int) -> dict[str, Any]:
    """Python's log-likelihood ratios of both tasks, in float64, on random classes and points."""
    generator = torch.Generator().manual_seed(seed)
    mu, shift, noise = torch.randn(3, count, features, generator=generator, dtype=torch.float64)
    sigma_0, sigma_1 = noise.new_empty(2, count).uniform_(*tasks.SIGMA_RANGE, generator=generator)
    shift = tasks.TRAINING_SHIFT * shift
    mean = {"x": shift + mu + noise, "mu": mu, "shift": shift}
    variance = {"x": sigma_1.unsqueeze(1) * noise, "sigma_0": sigma_0, "sigma_1": sigma_1}
    return {
        "format": "attnproof.lrt.ratios",
        "version": 1,
        "tolerance": exact(TOLERANCE),
        "mean": _cases(mean | {"log_ratio": tasks.mean_log_ratio(**mean)}),
        "variance": _cases(variance | {"log_ratio": tasks.variance_log_ratio(**variance)}),
    }


def _cases(columns: dict[str, Tensor]) -> list[dict[str, Any]]:
    rows = zip(*(exact_nested(column.tolist()) for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def ratios() -> Iterator[tuple[str, dict[str, Any]]]:
    yield "both tasks, 16 dimensions", ratios_certificate(100, 16, 0)


@torch.no_grad()
def classifier_certificate(checkpoint: Path, episode: tasks.Episodes, path: Path) -> dict[str, Any]:
    """The logit of a model with no position codes on one episode, written to `path`."""
    stated = {
        "format": "attnproof.lrt.classifier",
        "version": 1,
        "points": exact_nested(episode.context_x[0].tolist()),
        "labels": episode.context_y[0].int().tolist(),
        "query": exact_nested(episode.query[0].tolist()),
        "logit": exact(checkpoints.load(checkpoint)(*episode.inputs)[0].item()),
        "tolerance": exact(LOGIT_TOLERANCE),
    }
    return write(path, stated, checkpoint.read_bytes())


def _episode(task: str) -> tasks.Episodes:
    return tasks.sample(task, 1, torch.Generator().manual_seed(0))


def classifier() -> Iterator[tuple[str, Path]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.json"
        classifier_certificate(checkpoint_path("lrt", "mean-robust"), _episode("mean"), path)
        yield "mean-robust, 32 points", path


def forward_passes() -> Iterator[tuple[str, Path]]:
    for task in tasks.TASKS:
        model, checkpoint = checkpoints.load(task), checkpoint_path("lrt", task)
        yield from of_checkpoint(f"{task}, 32 points", model, checkpoint, _episode(task).inputs)
