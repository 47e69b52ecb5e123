"""Training on problems that are generated as they are needed."""

import math
from itertools import islice
from random import Random

import torch
from torch import Tensor, nn

from attnproof import assets
from attnproof.experiments.job import Result, Settings, Workspace
from attnproof.experiments.optimisers import Muon, triangle
from attnproof.experiments.training import Trainer
from attnproof.ledger.record import find_record
from attnproof.symbols import checkpoints
from attnproof.symbols.batches import batches, named
from attnproof.symbols.hints import Hints
from attnproof.symbols.logic import datasets, generators
from attnproof.symbols.logic.generators import Example
from attnproof.symbols.plain import PlainTransformer, convert
from attnproof.symbols.recipe import Leg, Recipe
from attnproof.symbols.seq2seq import EncoderDecoder
from attnproof.symbols.solving import Solver
from attnproof.symbols.vocabulary import VOCABULARIES

History = list[dict[str, float]]


def train(workspace: Workspace) -> Result:
    """The job. Its settings hold a `recipe` and an `architecture`."""
    settings = workspace.job.settings
    recipe = Recipe.from_settings(settings["recipe"])
    model, history = _shipped_start(workspace) or (checkpoints.build(settings["architecture"]), [])
    model.to(workspace.device)
    done = 0
    for leg in recipe.legs:
        if not history or history[-1]["step"] < done + leg.steps:
            history += _fit(model, recipe, leg, done, workspace)
        done += leg.steps
    if isinstance(model, PlainTransformer) and recipe.tuning_steps:
        model = convert(model)
        history += _fit(model, recipe, Leg(recipe.tuning_steps, recipe.rate), done, workspace)
    return Result({"history": history}, checkpoints.to_bytes(model))


def continues(settings: Settings, earlier: Settings) -> bool:
    """Whether these settings are the earlier ones with at least one more leg."""
    legs, done = (list(s["recipe"].get("more_legs", ())) for s in (settings, earlier))
    shortened = {**settings, "recipe": settings["recipe"] | {"more_legs": done}}
    return len(done) < len(legs) and legs[: len(done)] == done and shortened == earlier


def _shipped_start(workspace: Workspace) -> tuple[EncoderDecoder, History] | None:
    """The shipped model, if it has run the first legs of this job. So a long training needs no
    more than the checkout to go on, on any machine."""
    settings = workspace.job.settings
    record = find_record("symbols.shipped", assets.folder_of("symbols"))
    task = settings["recipe"]["task"]
    earlier = record.settings["training"].get(task) if record and not workspace.job.seed else None
    if not (record and earlier and continues(settings, earlier)):
        return None
    history = record.histories[task][0]
    workspace.earlier_seconds = history[-1]["cpu_seconds"]
    return checkpoints.load(assets.checkpoint_path("symbols", task)).train(), history


def _fit(
    model: EncoderDecoder, recipe: Recipe, leg: Leg, first_step: int, workspace: Workspace
) -> History:
    steps = range(first_step, first_step + leg.steps)
    vocabulary, solver = VOCABULARIES[recipe.task], Solver(model, recipe.task)
    validation, seed = _validation_set(recipe), workspace.job.seed
    if steps.start:
        torch.manual_seed(seed + steps.start)
    hints = Hints(model.architecture.d_model) if recipe.hint_weight else None
    trained = nn.ModuleList([model, hints]).to(workspace.device) if hints else model

    def loss_of(part: list[Example]) -> Tensor:
        source, target = (
            vocabulary.encode(t).to(workspace.device) for t in zip(*part, strict=True)
        )
        # Parts differ in length, and every token should count alike.
        weight = sum(len(answer) + 1 for _, answer in part) / (8 * recipe.batch)
        if hints is None:
            return weight * model.loss(source, target, recipe.caution)
        encoded: list[Tensor] = []
        with model.encoded.register_forward_hook(lambda _, __, output: encoded.append(output)):
            loss = model.loss(source, target, recipe.caution)
        hinted = hints(encoded[0], [formula for formula, _ in part])
        total: Tensor = weight * loss + recipe.hint_weight * len(part) / recipe.batch * hinted
        return total

    def validate() -> dict[str, float]:
        accuracy = solver.accuracy(validation, beam=1)
        return {"accuracy": accuracy, "cpu_seconds": round(workspace.cpu_seconds(), 1)}

    def spent(seconds: float) -> None:
        workspace.earlier_seconds += seconds

    optimiser = _optimiser(trained, model, recipe, leg.rate)
    trainer = Trainer(trained.train(), optimiser, triangle(optimiser, len(steps)))
    trainer.stage = f"from-{steps.start}-"
    every = max(1, len(steps) // (2 + len(steps) // 1_000))
    with batches(recipe, seed, steps.stop, spent, leg.pool) as batch_at:

        def loss_at(step: int) -> Tensor:
            return torch.stack([loss_of(part) for part in batch_at(steps[step])]).sum()

        history = trainer.fit(workspace, len(steps), loss_at, validate, every)
    return [point | {"step": point["step"] + steps.start} for point in history]


def _optimiser(
    trained: nn.Module, model: EncoderDecoder, recipe: Recipe, rate: float
) -> torch.optim.Optimizer:
    decay = recipe.weight_decay
    if recipe.optimiser == "muon":
        return Muon(trained, nn.ModuleList([model.encoder, model.decoder]), rate, decay)
    return torch.optim.AdamW(trained.parameters(), rate, (0.9, 0.95), weight_decay=decay)


def _validation_set(recipe: Recipe) -> list[str]:
    """For the paper's data, formulas from all over its grid."""
    if recipe.data == "paper":
        each = math.ceil(recipe.validation_size / datasets.GRID_CELLS)
        return list(
            islice(datasets.grid(recipe.task, "validation", 0, each), recipe.validation_size)
        )
    lengths = range(recipe.shortest, recipe.longest + 1)
    found = generators.examples(recipe.task, "validation", Random(0), lengths)
    return [named(recipe, e)[0] for e in generators.distinct(found, recipe.validation_size)]
