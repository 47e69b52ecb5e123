"""Assignments, such as `a1c0`. A truth table is an integer with one bit for each row."""

import operator
from collections.abc import Iterator
from functools import lru_cache

from attnproof.symbols.logic.polish import symbols_of

_BINARY = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
# Symbols past this many are split on one by one, which keeps the tables small.
_TABLE_SYMBOLS = 20


@lru_cache(maxsize=16)
def columns(count: int) -> tuple[int, ...]:
    """The table of each of so many symbols."""
    if count == 0:
        return ()
    half = 1 << (count - 1)
    return (*(c | c << half for c in columns(count - 1)), ((1 << half) - 1) << half)


def all_rows(count: int) -> int:
    return (1 << (1 << count)) - 1


def _tables(formula: str, free: str, values: dict[str, bool]) -> Iterator[int]:
    """The table of the subformula at each token, from the last token to the first."""
    true = all_rows(len(free))
    leaves = dict(zip(free, columns(len(free)), strict=True)) | {"0": 0, "1": true}
    leaves |= {symbol: true if value else 0 for symbol, value in values.items()}
    stack: list[int] = []
    for token in reversed(formula):
        if token in leaves:
            stack.append(leaves[token])
        elif token == "!":
            stack.append(true ^ stack.pop())
        elif token == "=":
            stack.append(true ^ stack.pop() ^ stack.pop())
        else:
            stack.append(_BINARY[token](stack.pop(), stack.pop()))
        yield stack[-1]


def subformula_tables(formula: str) -> list[int]:
    """For each token, the table of the subformula that starts there."""
    return list(_tables(formula, symbols_of(formula), {}))[::-1]


def _count_models(formula: str, values: dict[str, bool]) -> int:
    free = "".join(symbol for symbol in symbols_of(formula) if symbol not in values)
    if len(free) > _TABLE_SYMBOLS:
        return sum(_count_models(formula, values | {free[0]: value}) for value in (False, True))
    *_, table = _tables(formula, free, values)
    return table.bit_count()


def objection(formula: str, answer: str) -> str | None:
    """Why the answer is wrong, or None if every completion of it satisfies the formula."""
    symbols, names, digits = symbols_of(formula), answer[::2], answer[1::2]
    if len(answer) % 2 or not set(digits) <= {"0", "1"}:
        return "it is not a list of symbols, each followed by 0 or 1"
    if not set(names) <= set(symbols):
        return "it names something that is not a symbol of the formula"
    values = {name: digit == "1" for name, digit in zip(names, digits, strict=True)}
    if _count_models(formula, values) < 2 ** (len(symbols) - len(values)):
        if len(values) < len(symbols):
            return "the formula is false under it for some values of the other symbols"
        return "the formula is false under it"
    return None


def find_assignment(formula: str) -> str | None:
    """Each symbol in order of occurrence, with the value that leaves more ways to satisfy the
    formula. So the target ignores names, and a learner that misjudges a close call is still right.
    """
    if not _count_models(formula, {}):
        return None
    values: dict[str, bool] = {}
    for symbol in symbols_of(formula):
        false, true = (_count_models(formula, values | {symbol: v}) for v in (False, True))
        values[symbol] = true >= false
    return "".join(f"{symbol}{value:d}" for symbol, value in values.items())


def find_partial_assignment(formula: str) -> str | None:
    """Again and again the literal that leaves most ways to satisfy the formula, until every
    completion does. So the clearest choices come first. It is empty for a tautology, and meant for
    formulas of few symbols."""
    symbols, satisfying = symbols_of(formula), subformula_tables(formula)[0]
    if not satisfying:
        return None
    rows, answer = all_rows(len(symbols)), ""
    literals = {
        f"{symbol}{value}": column if value else rows ^ column
        for symbol, column in zip(symbols, columns(len(symbols)), strict=True)
        for value in (1, 0)
    }
    while rows & ~satisfying:
        best = max(literals, key=lambda name: (rows & satisfying & literals[name]).bit_count())
        rows, answer = rows & literals[best], answer + best
        del literals[f"{best[0]}0"], literals[f"{best[0]}1"]
    return answer
