"""Training. The paper does not give its recipe, so this one is ours."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from attnproof.experiments.job import Result, Workspace
from attnproof.experiments.optimisers import Muon, triangle
from attnproof.experiments.training import Trainer, stream
from attnproof.rank import checkpoints, table
from attnproof.rank.features import normalise
from attnproof.rank.model import RankTransformer
from attnproof.rank.primes import Integers


@dataclass(frozen=True)
class Recipe:
    split: str = "class"
    steps: int = 1_600
    batch: int = 128
    rate: float = 0.01
    #: How many of the training classes to use, if not all.
    classes: int | None = None
    validation_classes: int = 400
    shuffle_labels: bool = False


class _Student(nn.Module):
    """The model together with its last error on each class, so that a saved state holds both."""

    errors: Tensor

    def __init__(self, model: RankTransformer, classes: int) -> None:
        super().__init__()
        self.model = model
        self.register_buffer("errors", torch.ones(classes))


def examples(rows: Integers) -> tuple[Tensor, Tensor]:
    """The model's input for these rows of the table, and their ranks."""
    classes = table.classes()
    return torch.from_numpy(normalise(classes.traces(rows))), torch.from_numpy(classes.rank[rows])


def training_rows(split: str) -> Integers:
    """Each class once, in a fixed random order."""
    return np.random.RandomState(1).permutation(np.unique(table.split(split)[0]))


@torch.no_grad()
def logits_of(model: RankTransformer, inputs: Tensor) -> Tensor:
    return torch.cat([model(batch).cpu() for batch in inputs.split(128)])


def train(workspace: Workspace) -> Result:
    """Trains one model for the runner. The settings hold a `recipe` and an `architecture`."""
    settings, seed = workspace.job.settings, workspace.job.seed
    recipe = Recipe(**settings["recipe"])
    rows = training_rows(recipe.split)[: recipe.classes]
    validation = examples(rows[: recipe.validation_classes])
    inputs, ranks = examples(rows[recipe.validation_classes :])
    if recipe.shuffle_labels:
        ranks = ranks[torch.randperm(len(ranks), generator=stream("rank", "labels", seed))]
    model = checkpoints.build(dict(settings["architecture"])).to(workspace.device)
    student, optimiser = _Student(model, len(ranks)), Muon(model, model.layers, recipe.rate)

    def loss_at(step: int) -> Tensor:
        # Nine classes in ten are easy, so a batch favours those that were last got wrong.
        generator = stream("rank", "training", seed, step)
        chosen = torch.multinomial(student.errors.sqrt() + 0.05, recipe.batch, generator=generator)
        logits = model(inputs[chosen]).cpu()
        student.errors[chosen] = (logits.detach().sigmoid() - ranks[chosen]).abs()
        return binary_cross_entropy_with_logits(logits, ranks[chosen].float())

    def validate() -> dict[str, float]:
        right = (logits_of(model, validation[0]) > 0) == validation[1]
        return {"accuracy": 100 * right.double().mean().item()}

    history = Trainer(student, optimiser, triangle(optimiser, recipe.steps)).fit(
        workspace, recipe.steps, loss_at, validate, max(1, recipe.steps // 8)
    )
    return Result({"history": history}, checkpoints.to_bytes(model))
