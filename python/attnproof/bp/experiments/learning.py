"""What the three training experiments share."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn

from attnproof.experiments.experiment import Subject
from attnproof.experiments.job import Result, Workspace
from attnproof.experiments.training import Trainer
from attnproof.nn import EncoderLayer, checkpoint

KIND = "attnproof.bp.learner"
WIDTH = 32


def encoder(features: int) -> nn.Sequential:
    """The paper's trained trunk: two pre-norm ReLU layers of two heads."""
    layers = [EncoderLayer(WIDTH, 2, 128, torch.relu, norm_first=True) for _ in range(2)]
    return nn.Sequential(nn.Linear(features, WIDTH), *layers)


def fit(
    workspace: Workspace,
    model: nn.Module,
    loss_at: Callable[[int], Tensor],
    validate: Callable[[], dict[str, float]],
) -> Result:
    """Trains by unclipped Adam for the job's `steps`. With `decay`, the `rate` falls to 0."""
    settings = workspace.job.settings
    steps, schedules = settings["steps"], torch.optim.lr_scheduler
    optimiser = torch.optim.Adam(model.parameters(), settings["rate"], fused=True)
    schedule = schedules.CosineAnnealingLR(
        optimiser, steps, eta_min=0 if settings["decay"] else settings["rate"]
    )
    trainer = Trainer(model, optimiser, schedule, clip_norm=math.inf)
    history = trainer.fit(workspace, steps, loss_at, validate, max(1, steps // 12))
    return Result({"history": history}, checkpoint.pack(model, KIND, settings))


def restore(model: nn.Module, subject: Subject) -> None:
    model.load_state_dict(checkpoint.unpack(subject.checkpoint or b"", KIND, subject.variant)[1])
    model.eval()
