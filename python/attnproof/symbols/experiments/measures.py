"""What the experiments measure, on problems of the test part."""

import math
import time
from collections.abc import Sequence
from random import Random
from statistics import fmean

import numpy as np
import torch

from attnproof.experiments.experiment import Subject
from attnproof.symbols import checkpoints
from attnproof.symbols.logic import generators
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
    """Beam 3. `familiar` is up to 20 tokens and 5 symbols, and `more symbols` has 6 to 10."""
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
