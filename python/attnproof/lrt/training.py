"""The paper's training recipe, and its ablations."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from attnproof.experiments.job import Result, Workspace
from attnproof.experiments.training import Trainer, stream
from attnproof.lrt import checkpoints, tasks
from attnproof.lrt.model import Architecture, InContextClassifier
from attnproof.nn import SelfAttention


@dataclass(frozen=True)
class Recipe:
    """The defaults are the paper's: 20 epochs of 50,000 fresh episodes."""

    task: str = "mean"
    steps: int = 15_620
    batch: int = 64
    peak_rate: float = 3e-4
    weight_decay: float = 1e-4
    validations: int = 20
    validation_episodes: int = 2_000
    #: The share of the steps over which sigma_k rises from 0, which spares task A its plateau.
    shift_ramp: float = 0.0
    freeze_query_key: bool = False
    shuffle_labels: bool = False

    def episodes(
        self, count: int, generator: torch.Generator, shift: float = tasks.TRAINING_SHIFT
    ) -> tasks.Episodes:
        episodes = tasks.sample(self.task, count, generator, shift=shift)
        if not self.shuffle_labels:
            return episodes
        order = torch.rand(episodes.context_y.shape, generator=generator).argsort(1)
        return replace(episodes, context_y=episodes.context_y.gather(1, order))


@torch.no_grad()
def predict(model: InContextClassifier, episodes: tasks.Episodes) -> Tensor:
    return torch.cat([model(*batch).cpu() for batch in episodes.batches()])


def accuracy(logits: Tensor, labels: Tensor) -> float:
    """The share of right answers, in percent."""
    return 100 * ((logits > 0) == (labels == 1)).double().mean().item()


def train(workspace: Workspace) -> Result:
    """Trains one model for the runner. The settings hold a `recipe` and an `architecture`."""
    settings, seed = workspace.job.settings, workspace.job.seed
    recipe = Recipe(**settings["recipe"])
    model = InContextClassifier(Architecture(**settings["architecture"])).to(workspace.device)
    if recipe.freeze_query_key:
        for module in model.modules():
            if isinstance(module, SelfAttention):
                module.query.requires_grad_(False)
                module.key.requires_grad_(False)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=recipe.weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, recipe.peak_rate, recipe.steps)
    validation = recipe.episodes(recipe.validation_episodes, stream("lrt", "validation"))

    def loss_at(step: int) -> Tensor:
        ramp = min(1, (step + 1) / max(1, recipe.shift_ramp * recipe.steps))
        generator = stream("lrt", "training", seed, step)
        batch = recipe.episodes(recipe.batch, generator, ramp * tasks.TRAINING_SHIFT)
        logits = model(*batch.inputs)
        return binary_cross_entropy_with_logits(logits, batch.label.to(logits.device))

    def validate() -> dict[str, float]:
        logits = predict(model, validation)
        loss = binary_cross_entropy_with_logits(logits, validation.label).item()
        return {"loss": loss, "accuracy": accuracy(logits, validation.label)}

    history = Trainer(model, optimiser, schedule).fit(
        workspace, recipe.steps, loss_at, validate, max(1, recipe.steps // recipe.validations)
    )
    return Result({"history": history}, checkpoints.to_bytes(model))
