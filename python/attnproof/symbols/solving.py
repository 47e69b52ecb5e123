"""Asking a model for answers, as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from attnproof.symbols import checkpoints
from attnproof.symbols.logic.judging import judge
from attnproof.symbols.logic.polish import SYMBOLS, for_model, renamed, symbols_of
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
        return answer == text if self.task == "copy" else judge(self.task, text, answer)

    def accuracy(self, texts: Sequence[str], beam: int = 3) -> float:
        """In percent."""
        found = zip(texts, self.candidates(texts, beam), strict=True)
        return 100 * sum(self.is_right(text, answers[0]) for text, answers in found) / len(texts)


@cache
def shipped_solver(task: str) -> Solver:
    return Solver(checkpoints.load(task), task)


def solve(task: str, formula: str, beam: int = 3) -> str:
    """The shipped model's answer to a formula in Polish notation. It may be wrong: `judge` it."""
    readable = for_model(task, formula)
    return shipped_solver(task).candidates([readable], beam)[0][0]
