"""What the experiments measure, on problems of the test part."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from random import Random
from statistics import fmean

import numpy as np
import torch

from attnproof.experiments.experiment import Subject
from attnproof.symbols import checkpoints
from attnproof.symbols.logic import datasets, generators, propositional
from attnproof.symbols.logic.polish import SYMBOLS, renamed, symbols_of
from attnproof.symbols.model import SymbolInvariantTransformer
from attnproof.symbols.solving import Solver

#: The paper's grid: 1 to 10 symbols by lengths to 50, here in bands of ten.
COUNTS = range(1, 11)
BANDS = range(10, 51, 10)
COPY_COUNTS = (3, 5, 8, 10, 15, 20, 26)


def _solver(subject: Subject) -> Solver:
    task, _, kind = subject.variant.partition(": ")
    model = checkpoints.from_bytes(subject.checkpoint or b"")
    return Solver(model, task, canonical=kind == "first occurrence")


def _problems(
    subject: Subject, count: int, lengths: range, alphabet: int = 5, counts: range | None = None
) -> list[str]:
    task, random = subject.variant.partition(": ")[0], Random(f"test {subject.seed} {lengths}")
    found = generators.examples(task, "test", random, lengths, alphabet, counts)
    return [text for text, _ in generators.distinct(found, count)]


def _hits(solver: Solver, texts: Sequence[str]) -> list[list[bool]]:
    found = zip(texts, solver.candidates(texts), strict=True)
    return [[solver.is_right(text, answer) for answer in answers] for text, answers in found]


def _blind(task: str, text: str) -> str:
    """An answer that does not read the operators: every symbol is true, always."""
    names = symbols_of(text)
    if task == "prop":
        return "".join(f"{name}1" for name in names)
    return "{" + "&" * len(names) + names + "1}"


def accuracies(subject: Subject) -> dict[str, float]:
    """With beam 3, and no help from the judge. `familiar` formulas are like those of training."""
    return (_on_papers_grid if subject.settings.get("data") == "paper" else _on_simple)(subject)


def _on_papers_grid(subject: Subject) -> dict[str, float]:
    """Each figure pools the formulas of a region of the grid."""
    solver, each, step = _solver(subject), subject.settings["cell"], subject.settings["length_step"]
    lengths = datasets.GRID_LENGTHS[step - 1 :: step]
    texts = list(datasets.grid(solver.task, "test", subject.seed, each, lengths))
    shares = defaultdict[str, list[float]](list)
    for text, answers in zip(texts, solver.candidates(texts), strict=True):
        count, right = len(symbols_of(text)), [solver.is_right(text, a) for a in answers]
        blind = solver.is_right(text, _blind(solver.task, text))
        region = "more symbols" if count > 5 else "longer" if len(text) > 35 else "familiar"
        for name in ("grid", region):
            shares[name].append(right[0])
            shares[f"{name}, top 3"].append(any(right))
            shares[f"{name}, blind"].append(blind)
        shares[f"cell {count} {math.ceil(len(text) / 10) * 10}"].append(right[0])
        if solver.task == "prop":
            target = propositional.find_partial_assignment(text) or ""
            shares["assigned"].append(len(symbols_of(answers[0])) / count)
            shares["assigned by the solver"].append(len(symbols_of(target)) / count)
    # Every seed must give the same metrics, and not every one fills the sparsest cells.
    cells = {f"cell {count} {band}": -1.0 for count in COUNTS for band in BANDS}
    found = {name: 100 * fmean(values) for name, values in shares.items()}
    return cells | found | {"formulas": len(texts)}


def _on_simple(subject: Subject) -> dict[str, float]:
    """On our own generator's formulas, of which the familiar ones have up to 20 tokens."""
    solver, settings, found = _solver(subject), subject.settings, {}
    sets = {
        "familiar": _problems(subject, settings["formulas"], range(3, 21)),
        "more symbols": _problems(
            subject, settings["formulas"] // 2, range(11, 21), 10, COUNTS[5:]
        ),
    }
    for name, texts in sets.items():
        hits = _hits(solver, texts)
        found[name] = 100 * fmean(answers[0] for answers in hits)
        found[f"{name}, top 3"] = 100 * fmean(map(any, hits))
        blind = (solver.is_right(text, _blind(solver.task, text)) for text in texts)
        found[f"{name}, blind"] = 100 * fmean(blind)
    pooled = []
    for count in COUNTS if settings["cell"] else ():
        for band in (band for band in BANDS if band >= 2 * count - 1):
            lengths = range(max(2 * count - 1, band - 9), band + 1)
            texts = _problems(subject, settings["cell"], lengths, 10, range(count, count + 1))
            if cell := [answers[0] for answers in _hits(solver, texts)]:
                found[f"cell {count} {band}"] = 100 * fmean(cell)
                # The paper pools single lengths, so a band counts by how many it has.
                pooled += [100 * fmean(cell)] * len(lengths)
    return found | {"grid": fmean(pooled or [found["familiar"]])}


def covariance(subject: Subject) -> dict[str, float]:
    """1 − (distinct answers − 1) / (renamings − 1), with each renaming undone on its answer."""
    solver, random, scores, right = _solver(subject), Random(subject.seed), [], []
    for text in _problems(subject, subject.settings["inputs"], range(5, 21), 5, range(3, 6)):
        old, names = symbols_of(text), set[str]()
        while len(names) < min(subject.settings["renamings"], math.perm(5, len(old))):
            names.add("".join(random.sample(SYMBOLS[:5], len(old))))
        # Letters outside the formula are undone too, so that none is taken for one inside it.
        whole, orders = symbols_of(old + SYMBOLS), [symbols_of(n + SYMBOLS) for n in sorted(names)]
        answers = solver.candidates([renamed(text, whole, order) for order in orders])
        undone = [renamed(a[0], order, whole) for a, order in zip(answers, orders, strict=True)]
        scores.append(1 - (len(set(undone)) - 1) / (len(orders) - 1))
        right.append(solver.is_right(text, undone[0]))
    return {"covariance": 100 * fmean(scores), "right": 100 * fmean(right)}


def shipped_model(subject: Subject) -> dict[str, float]:
    return accuracies(subject) | covariance(subject)


def _edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def copying(subject: Subject) -> dict[str, float]:
    """Greedy. Strings are as long as in training, 10, unless they need more for their symbols."""
    solver, found = _solver(subject), {}
    for count in COPY_COUNTS:
        length = max(10, count)
        random = Random(f"copy {subject.seed} {count}")
        # Ten distinct symbols in ten places are one string up to renaming, so there is no split.
        texts = [
            generators.random_text("copy", length, "".join(letters), random, exact=True)
            for _ in range(subject.settings["strings"])
            for letters in [random.sample(SYMBOLS[: max(5, count)], count)]
        ]
        texts = [t for t in texts if count > 5 or generators.part_of(t) != "train"] or texts[:1]
        pairs = [(t, a[0]) for t, a in zip(texts, solver.candidates(texts, 1), strict=True)]
        found[f"exact {count}"] = 100 * fmean(text == answer for text, answer in pairs)
        found[f"edits {count}"] = fmean(_edit_distance(*pair) for pair in pairs)
    return found


@torch.no_grad()
def cost(subject: Subject) -> dict[str, float]:
    """A forward pass of an untrained model, in processor time."""
    model, found = SymbolInvariantTransformer(3).eval(), dict[str, float]()

    def milliseconds(streams: int, length: int) -> float:
        tokens, times = (3 + torch.arange(length) % streams).expand(4, -1), []
        for _ in range(2):
            started = time.process_time()
            model(tokens, tokens)
            times.append(time.process_time() - started)
        return 1e3 * min(times)

    sweeps = {
        "streams": {n: milliseconds(n, 64) for n in subject.settings["streams"]},
        "length": {n: milliseconds(1, n) for n in subject.settings["length"]},
    }
    for name, times in sweeps.items():
        found |= {f"{name} {n}": value for n, value in times.items()}
        slopes = np.diff(np.log(list(times.values()))) / np.diff(np.log(list(times)))
        found |= {f"{name} exponent": slopes[-2:].mean(), f"{name} first exponent": slopes[0]}
    return found
