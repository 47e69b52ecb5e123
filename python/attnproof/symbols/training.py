"""Training on problems that are generated as they are needed."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from random import Random

import torch
from torch import Tensor, nn

from attnproof.experiments.job import Result, Workspace
from attnproof.experiments.optimisers import Muon, triangle
from attnproof.experiments.training import Trainer
from attnproof.symbols import checkpoints
from attnproof.symbols.logic import generators
from attnproof.symbols.logic.generators import Example
from attnproof.symbols.logic.polish import SYMBOLS, renamed, symbols_of
from attnproof.symbols.plain import PlainTransformer, convert
from attnproof.symbols.seq2seq import EncoderDecoder
from attnproof.symbols.solving import Solver
from attnproof.symbols.vocabulary import VOCABULARIES

# Batches are cut from this many at once, sorted by length, which spares most padding.
_BATCHES_PER_BLOCK = 25


@dataclass(frozen=True)
class Recipe:
    task: str
    steps: int
    batch: int = 64
    rate: float = 0.005
    weight_decay: float = 0.05
    #: `muon`, or the paper's `adamw`.
    optimiser: str = "muon"
    shortest: int = 3
    longest: int = 20
    alphabet: int = 5
    #: Symbols are named a, b, c... by first occurrence in the `source` or the `answer`, or freely.
    naming: str = "free"
    #: The share of the batches that are new. The rest repeat them.
    fresh: float = 1.0
    #: For a plain model: this many more steps after its conversion.
    tuning_steps: int = 0
    validation_size: int = 200


# Variants with one recipe and seed see the same blocks, and solving their problems is slow.
@lru_cache(maxsize=128)
def _block(recipe: Recipe, seed: int, number: int) -> list[list[Example]]:
    random = Random(f"symbols {recipe.task} {seed} {number}")
    lengths = range(recipe.shortest, recipe.longest + 1)
    found = generators.examples(recipe.task, "train", random, lengths, recipe.alphabet)
    block = [_named(recipe, e) for e in islice(found, _BATCHES_PER_BLOCK * recipe.batch)]
    block.sort(key=lambda example: (len(example[1]) // 4, len(example[0])))
    batches = [block[k : k + recipe.batch] for k in range(0, len(block), recipe.batch)]
    return random.sample(batches, len(batches))


def _named(recipe: Recipe, example: Example) -> Example:
    source, answer = example
    if recipe.naming == "free":
        return example
    order = symbols_of(source if recipe.naming == "source" else answer + source)
    return renamed(source, order, SYMBOLS), renamed(answer, order, SYMBOLS)


def _fit(
    model: EncoderDecoder, recipe: Recipe, workspace: Workspace, steps: range, stage: str
) -> list[dict[str, float]]:
    vocabulary, solver = VOCABULARIES[recipe.task], Solver(model, recipe.task)
    lengths = range(recipe.shortest, recipe.longest + 1)
    found = generators.examples(recipe.task, "validation", Random(0), lengths)
    validation = [_named(recipe, e)[0] for e in generators.distinct(found, recipe.validation_size)]
    blocks = max(1, round(recipe.fresh * steps.stop / _BATCHES_PER_BLOCK + 0.49))

    def loss_at(step: int) -> Tensor:
        number, place = divmod(steps[step], _BATCHES_PER_BLOCK)
        batch = _block(recipe, workspace.job.seed, number % blocks)[place]
        source, target = (vocabulary.encode(texts) for texts in zip(*batch, strict=True))
        # Batches differ in length, and every token should count alike.
        weight = sum(len(answer) + 1 for _, answer in batch) / (8 * recipe.batch)
        return weight * model.loss(source.to(workspace.device), target.to(workspace.device))

    def validate() -> dict[str, float]:
        return {"accuracy": solver.accuracy(validation, beam=1)}

    optimiser: torch.optim.Optimizer
    if recipe.optimiser == "muon":
        body = nn.ModuleList([model.encoder, model.decoder])
        optimiser = Muon(model, body, recipe.rate, recipe.weight_decay)
    else:
        betas, decay = (0.9, 0.95), recipe.weight_decay
        optimiser = torch.optim.AdamW(model.parameters(), recipe.rate, betas, weight_decay=decay)
    trainer = Trainer(model, optimiser, triangle(optimiser, len(steps)), stage=stage)
    every = max(1, len(steps) // (2 + len(steps) // 1_000))
    history = trainer.fit(workspace, len(steps), loss_at, validate, every)
    return [point | {"step": point["step"] + steps.start} for point in history]


def train(workspace: Workspace) -> Result:
    """The job. Its settings hold a `recipe` and an `architecture`."""
    recipe = Recipe(**workspace.job.settings["recipe"])
    model = checkpoints.build(workspace.job.settings["architecture"]).to(workspace.device)
    history = _fit(model, recipe, workspace, range(recipe.steps), "")
    if isinstance(model, PlainTransformer) and recipe.tuning_steps:
        model, last = convert(model), recipe.steps + recipe.tuning_steps
        history += _fit(model, recipe, workspace, range(recipe.steps, last), "tuning-")
    return Result({"history": history}, checkpoints.to_bytes(model))
