"""One judge and one exact solver for both logics."""

from attnproof.symbols.logic import ltl, propositional
from attnproof.symbols.logic.polish import checked


def objection(task: str, formula: str, answer: str) -> str | None:
    """Why the answer is wrong, or None if it is right."""
    formula, answer = checked(task, formula), "".join(answer.split())
    return (propositional.objection if task == "prop" else ltl.objection)(formula, answer)


def judge(task: str, formula: str, answer: str) -> bool:
    """Whether every completion of the assignment, or every word of the trace, satisfies the
    formula. A malformed answer is wrong, and a malformed formula raises `InputError`."""
    return objection(task, formula, answer) is None


def exact_answer(task: str, formula: str) -> str | None:
    """An assignment to every symbol or a short trace, or None if the formula is unsatisfiable."""
    formula = checked(task, formula)
    return (propositional.find_assignment if task == "prop" else ltl.find_trace)(formula)
