"""Formulas in Polish notation: one character a token, and the symbols a to z."""

import string

from attnproof.errors import InputError, unknown

SYMBOLS = string.ascii_lowercase
MAX_TOKENS = 300
MAX_MODEL_TOKENS = 100

#: `=` is equivalence, `^` is xor, `X` is next and `U` is until.
ARITY = {"0": 0, "1": 0, "!": 1, "X": 1, "&": 2, "|": 2, "=": 2, "^": 2, "U": 2}
OPERATORS = {"prop": "01!&|=^", "ltl": "01!&|=^XU"}
_SPELLED_OUT = {"|": "!&!{0}!{1}", "=": "&!&{0}!{1}!&!{0}{1}", "^": "&!&{0}{1}!&!{0}!{1}"}


class TooLarge(InputError):
    """The formula is well formed, but past a limit."""


class FormulaError(InputError):
    """Points at the place in the text."""

    def __init__(self, text: str, position: int, cause: str) -> None:
        start = max(0, position - 60)
        shown = "".join(c if c.isprintable() else " " for c in text[start : position + 20])
        pointer = " " * (position - start) + "^"
        super().__init__(f"position {position + 1}: {cause}\n  {shown}\n  {pointer}")
        self.position = position
        self._parts = text, position, cause

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self._parts


def check_task(task: str) -> None:
    if task not in OPERATORS:
        raise InputError(unknown("logic", task, OPERATORS))


def check_size(tokens: int, limit: int = MAX_TOKENS) -> None:
    if tokens > limit:
        raise TooLarge(f"the formula has more than the limit of {limit} tokens")


def checked(task: str, text: str) -> str:
    """The formula without its spaces, if it is well formed."""
    check_task(task)
    if not isinstance(text, str):
        raise InputError(f"a formula is a string, not {type(text).__name__}")
    formula, wanted = "".join(text.split()), 1
    for position, token in enumerate(text):
        if token.isspace():
            continue
        if token not in SYMBOLS + OPERATORS[task]:
            known = " ".join(OPERATORS[task])
            raise FormulaError(text, position, f"{token!r} is none of a-z and {known}")
        if not wanted:
            raise FormulaError(text, position, "the formula is already complete here")
        wanted += ARITY.get(token, 0) - 1
    check_size(len(formula))
    if wanted:
        raise FormulaError(text, len(text), f"the formula ends {wanted} operand(s) short")
    return formula


def for_model(task: str, text: str) -> str:
    """The same formula as a shipped model has seen it: with no double negation, and in LTL with
    `!` and `&` for the other Boolean operators."""
    formula, stack = checked(task, text), list[str]()
    check_size(len(formula), MAX_MODEL_TOKENS)
    for token in reversed(formula):
        operands = [stack.pop() for _ in range(ARITY.get(token, 0))]
        if task == "ltl" and token in _SPELLED_OUT:
            written = _SPELLED_OUT[token].format(*operands)
        else:
            written = token + "".join(operands)
        stack.append(written.replace("!!", ""))
        check_size(len(stack[-1]), MAX_MODEL_TOKENS)
    return stack[0]


def symbols_of(text: str) -> str:
    """In order of first occurrence."""
    return "".join(dict.fromkeys(token for token in text if token in SYMBOLS))


def renamed(text: str, old: str, new: str) -> str:
    return text.translate(str.maketrans(old, new[: len(old)]))


def canonical(formula: str) -> str:
    """The same for all renamings of a formula, and for no other."""
    return renamed(formula, symbols_of(formula), SYMBOLS)
