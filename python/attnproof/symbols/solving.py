"""Asking a model for answers, as text."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Literal

from attnproof.errors import InputError
from attnproof.symbols import checkpoints
from attnproof.symbols.logic.judging import exact_answer, judge
from attnproof.symbols.logic.polish import (
    SYMBOLS,
    TooLarge,
    checked,
    for_model,
    renamed,
    symbols_of,
)
from attnproof.symbols.seq2seq import EncoderDecoder
from attnproof.symbols.vocabulary import VOCABULARIES

_AT_ONCE = 64


@dataclass(frozen=True)
class Solver:
    model: EncoderDecoder
    task: str
    #: Rename the symbols by first occurrence on the way in, and back on the way out.
    canonical: bool = False

    def candidates(self, texts: Sequence[str], beam: int = 3) -> list[list[str]]:
        """For each text, the answers of a beam search, best first. The judge has no part in it."""
        vocabulary, found = VOCABULARIES[self.task], {}
        ordered = sorted(dict.fromkeys(texts), key=len)
        for first in range(0, len(ordered), _AT_ONCE):
            batch = ordered[first : first + _AT_ONCE]
            orders = [symbols_of(text + SYMBOLS) if self.canonical else SYMBOLS for text in batch]
            named = [renamed(t, order, SYMBOLS) for t, order in zip(batch, orders, strict=True)]
            source = vocabulary.encode(named).to(self.model.scale.device)
            rows = self.model.candidates(source, self._longest_answer(batch[-1]), beam)
            for text, order, answers in zip(batch, orders, rows, strict=True):
                found[text] = [renamed(a, SYMBOLS, order) for a in vocabulary.decode(answers)]
        return [found[text] for text in texts]

    def _longest_answer(self, text: str) -> int:
        return len(text) + 4 if self.task != "ltl" else 2 * len(text) + 10

    def is_right(self, text: str, answer: str) -> bool:
        """An answer that is too hard for the judge counts as wrong."""
        try:
            return answer == text if self.task == "copy" else judge(self.task, text, answer)
        except TooLarge:
            return False

    def accuracy(self, texts: Sequence[str], beam: int = 3) -> float:
        """In percent."""
        found = zip(texts, self.candidates(texts, beam), strict=True)
        return 100 * sum(self.is_right(text, answers[0]) for text, answers in found) / len(texts)


@cache
def shipped_solver(task: str) -> Solver:
    return Solver(checkpoints.load(task), task)


def guess(task: str, formula: str, beam: int = 3) -> str:
    """The shipped model's own answer, which may be wrong. Every published accuracy is of this.

    `task` is `prop` or `ltl`, `formula` is in Polish notation, and `beam` is the width of the
    search. Raises `InputError` if the formula is malformed, or has more than 100 tokens.
    """
    readable = for_model(task, formula)
    return shipped_solver(task).candidates([readable], beam)[0][0]


@dataclass(frozen=True)
class Solution:
    #: None if the formula is unsatisfiable.
    answer: str | None
    solved_by: Literal["model", "exact solver"]


def find_solution(task: str, formula: str, beam: int = 3) -> Solution:
    """The first answer of the model's beam that the judge accepts, or else the exact solver's."""
    formula = checked(task, formula)
    if beam < 1:
        raise InputError(f"the beam must be at least 1; got {beam}")
    solver = shipped_solver(task)
    # A formula past the model's limit goes straight to the exact solver.
    with suppress(TooLarge):
        for answer in solver.candidates([for_model(task, formula)], beam)[0]:
            if solver.is_right(formula, answer):
                return Solution(answer, "model")
    return Solution(exact_answer(task, formula), "exact solver")


def solve(task: str, formula: str, beam: int = 3) -> str | None:
    """A right answer to the formula, or None if it is unsatisfiable.

    `task` is `prop` or `ltl`, and `formula` is in Polish notation. The model's best `beam` answers
    are judged first, and then the exact solver is asked. Raises `InputError` if the formula is
    malformed, has more than 300 tokens, or is too hard for the exact solver.
    """
    return find_solution(task, formula, beam).answer
