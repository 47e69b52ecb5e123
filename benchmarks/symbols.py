"""How fast the symbol models train, and what each part of their recipe is worth.

Usage: python benchmarks/symbols.py speed [--compile]
       python benchmarks/symbols.py trials prop|ltl [TRIAL]...
       python benchmarks/symbols.py errors
       python benchmarks/symbols.py grids prop|ltl SEED...
       python benchmarks/symbols.py score prop|ltl FILE

`speed` times the same model on the same kind of formulas, on one thread, in processor time.
`trials` trains briefly, with one part of the recipe changed at a time, and scores on validation
formulas. It keeps its runs under `runs/`, and resumes them.
`errors` splits the shipped propositional model's errors by the lengths of formula and answer.
`grids` tests a shipped model on further draws of the test grid. Its record has seeds 0 and 1.
`score` tests a shipped model on the formulas from `scripts/spot_formulas.py`.
"""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any
from unittest import mock

import torch

from attnproof.experiments.job import Job, execute
from attnproof.symbols import batches, checkpoints, sublayers, training
from attnproof.symbols.experiments import variants
from attnproof.symbols.logic import datasets, generators, propositional
from attnproof.symbols.logic.polish import canonical, symbols_of
from attnproof.symbols.recipe import Recipe
from attnproof.symbols.solving import Solver, shipped_solver
from attnproof.symbols.vocabulary import VOCABULARIES

STEPS = 12
_SHORT_RUN = {"steps": 800, "batch": 48, "curriculum_steps": 500, "validation_size": 1}
#: What each trial changes in the architecture, and in the recipe.
TRIALS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "all": ({}, {}),
    "papers-positions": ({"tree_bias": False, "rope": "DC"}, {}),
    "two-layers": ({"layers": 2}, {}),
    "no-curriculum": ({}, {"curriculum_steps": 0}),
    "no-hints": ({}, {"hint_weight": 0}),
    "no-caution": ({}, {"caution": 0}),
    "targets-in-order": ({}, {}),
}


def speed(with_compile: bool) -> None:
    settings = variants.settings("ltl", "cpu")
    recipe = Recipe.from_settings(settings["recipe"] | {"curriculum_steps": 0})
    model, vocabulary = checkpoints.build(settings["architecture"]), VOCABULARIES["ltl"]
    started = time.process_time()
    block = batches.block(recipe, 0, 0)
    drawing = (time.process_time() - started) / len(block)
    by_length = block[:STEPS]
    examples = [example for batch in by_length for part in batch for example in part]
    Random(0).shuffle(examples)
    mixed = [[examples[k : k + recipe.batch]] for k in range(0, len(examples), recipe.batch)]

    def rate(steps: list[batches.Batch], waiting: float = 0) -> float:
        """Examples a second, forward and backward."""
        started = time.process_time()
        for part in (part for batch in steps for part in batch):
            source, target = map(vocabulary.encode, zip(*part, strict=True))
            torch.autograd.backward(model.loss(source, target))
        return len(steps) * recipe.batch / (time.process_time() - started + waiting * len(steps))

    def report(name: str, measure: Callable[[], float]) -> None:
        rates = [measure() for _ in range(3)]
        print(f"{name}: {min(rates):.0f} to {max(rates):.0f} examples a second", flush=True)

    with mock.patch.object(sublayers, "_SHORT", 0):
        report("mixed lengths, fused attention, waiting for data", lambda: rate(mixed, drawing))
        report("by length", lambda: rate(by_length, drawing))
    report("and plain attention", lambda: rate(by_length, drawing))
    report("and data from a second process", lambda: rate(by_length))
    with torch.autocast("cpu", torch.bfloat16):
        report("with bfloat16", lambda: rate(by_length[:1]))
    if with_compile:
        for sublayer in model.encoder.values():
            sublayer.compile(dynamic=True)
        rate(by_length)
        report("with the encoder compiled", lambda: rate(by_length))


def _in_order(formula: str) -> str:
    """Another right answer: values for the symbols in their order, until they suffice."""
    whole = propositional.find_assignment(formula) or ""
    prefixes = (whole[:end] for end in range(2, len(whole) + 1, 2))
    return next(answer for answer in prefixes if not propositional.objection(formula, answer))


@contextmanager
def _batches_in_order(*arguments: Any) -> Iterator[Callable[[int], batches.Batch]]:
    with batches.batches(*arguments) as batch_at:
        yield lambda step: [[(f, _in_order(f)) for f, _ in part] for part in batch_at(step)]


def trials(task: str, names: list[str]) -> None:
    formulas, shipped = (
        list(datasets.grid(task, "validation", 0, 3)),
        variants.settings(task, "cpu"),
    )
    for name in names or TRIALS:
        shape, recipe = TRIALS[name]
        settings = {
            "architecture": shipped["architecture"] | {"layers": 4, "decoder_layers": 2} | shape,
            "recipe": shipped["recipe"] | _SHORT_RUN | {"more_legs": []} | recipe,
        }
        job = Job(f"trial-{task}-{name}", "attnproof.symbols.training:train", settings, 0)
        reordered = task == "prop" and name == "targets-in-order"
        with mock.patch.object(
            training, "batches", _batches_in_order if reordered else batches.batches
        ):
            result = execute(job, Path("runs"))
        solver = Solver(checkpoints.from_bytes(result.checkpoint or b""), task)
        right = defaultdict(list)
        for formula, (answer,) in zip(formulas, solver.candidates(formulas, 1), strict=True):
            region = "36 to 50 tokens" if len(formula) > 35 else "up to 35 tokens"
            right[region].append(solver.is_right(formula, answer))
        shares = [f"{region} {100 * fmean(v):.1f}% of {len(v)}" for region, v in right.items()]
        print(f"{task}, {name}: {', '.join(shares)}; {result.cpu_seconds:.0f} s", flush=True)


def errors() -> None:
    """On validation formulas. The answer's length is that of the solver's."""
    formulas, solver = list(datasets.grid("prop", "validation", 1, 12)), shipped_solver("prop")
    wrong = defaultdict(list)
    for formula, answers in zip(formulas, solver.candidates(formulas), strict=True):
        literals = len(propositional.find_partial_assignment(formula) or "") // 2
        wrong[min(literals, 4), len(formula) > 35].append(not solver.is_right(formula, answers[0]))
    for (literals, long), found in sorted(wrong.items()):
        place = (
            f"{literals}{'+' * (literals == 4)} literals, {'over' if long else 'up to'} 35 tokens"
        )
        print(f"{place}: {100 * fmean(found):.1f}% of {len(found)} are wrong")


def grids(task: str, seeds: list[str]) -> None:
    for seed in seeds:
        formulas = list(datasets.grid(task, "test", int(seed), 10))
        right = shipped_solver(task).accuracy(formulas)
        print(f"{task}, grid {seed}: {right:.2f}% of {len(formulas)}", flush=True)


def score(task: str, path: Path) -> None:
    """On up to four formulas for each cell of the grid, none of which training could have seen."""
    cells, kept = Counter[tuple[int, int]](), dict[str, str]()
    for formula in path.read_text(encoding="utf-8").split():
        count, length = cell = len(symbols_of(formula)), len(formula)
        unseen = count > 5 or length > 35 or generators.part_of(formula) == "test"
        if unseen and length <= 50 and cells[cell] < 4 and canonical(formula) not in kept:
            cells[cell] += 1
            kept[canonical(formula)] = formula
    formulas = [formula for formula in kept.values() if datasets.target_of(task, formula)]
    print(f"{task}: {shipped_solver(task).accuracy(formulas):.1f}% of {len(formulas)}")


if __name__ == "__main__":
    torch.set_num_threads(1)
    match sys.argv[1:]:
        case ["speed", *options]:
            speed("--compile" in options)
        case ["trials", "prop" | "ltl" as task, *names] if set(names) <= TRIALS.keys():
            trials(task, names)
        case ["errors"]:
            errors()
        case ["grids", "prop" | "ltl" as task, *seeds] if all(map(str.isdecimal, seeds)):
            grids(task, seeds)
        case ["score", "prop" | "ltl" as task, file]:
            score(task, Path(file))
        case _:
            sys.exit(f"{__doc__}\nThe trials: {', '.join(TRIALS)}")
