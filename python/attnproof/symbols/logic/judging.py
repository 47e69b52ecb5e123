"""One judge and one exact solver for both logics."""

from attnproof.symbols.logic import ltl, propositional
from attnproof.symbols.logic.polish import checked


def objection(task: str, formula: str, answer: str) -> str | None:
    """Why the answer is wrong, or None if it is right."""
    formula, answer = checked(task, formula), "".join(answer.split())
    return (propositional.objection if task == "prop" else ltl.objection)(formula, answer)


def judge(task: str, formula: str, answer: str) -> bool:
    """Whether every completion of an assignment, or every word of a trace, satisfies the formula.

    `task` is `prop` or `ltl`, and `formula` and `answer` are in Polish notation. A malformed answer
    is wrong. Raises `InputError` for a formula that is malformed or past a limit.
    """
    return objection(task, formula, answer) is None


def exact_answer(task: str, formula: str) -> str | None:
    """An assignment to every symbol or a short trace, or None if the formula is unsatisfiable.

    `task` is `prop` or `ltl`, and `formula` is in Polish notation. No model has a part in it.
    Raises `InputError` for a formula that is malformed or past a limit.
    """
    formula = checked(task, formula)
    return (propositional.find_assignment if task == "prop" else ltl.find_trace)(formula)
