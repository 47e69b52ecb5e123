"""Formulas in ordinary notation, with any names, as Spot, NuSMV and Spin write them."""

import re
from dataclasses import dataclass, field

from attnproof.errors import InputError
from attnproof.symbols.logic.polish import MAX_TOKENS, SYMBOLS, FormulaError, check_size

_SPELLINGS = {
    "!": "! ~ ¬ not",
    "&": "& && ∧ /\\ and",
    "|": "| || ∨ \\/ or",
    "xor": "^ ⊕ xor",
    "->": "-> => → ⇒ implies",
    "<->": "<-> <=> ↔ ⇔ iff",
    "=": "= ==",
    "!=": "!= ≠",
    "1": "1 ⊤ true",
    "0": "0 ⊥ false",
    "(": "(",
    ")": ")",
}
_MEANING = {text: token for token, texts in _SPELLINGS.items() for text in texts.split()}
_TEMPORAL = {"[]": "G", "□": "G", "<>": "F", "◇": "F", "○": "X", "V": "R"} | {t: t for t in "URWM"}
_SIGNS = sorted((text for text in _MEANING | _TEMPORAL if not text.isalnum()), key=len)[::-1]
_LEXEME = re.compile(rf'"[^"]+"|\w[\w.\']*|{"|".join(map(re.escape, _SIGNS))}|\S')
#: Operators with what is glued to them. As in Spot, a letter before a digit starts a name: `X0`.
_GLUED = re.compile(r"((?:[XFG](?!\d))+)(.*)")
_SHORT_NAME = re.compile(r"([a-z]_?\d*)?")

_PREFIX = {"!": "!{0}", "X": "X{0}", "F": "U1{0}", "G": "!U1!{0}"}
#: Each operator's strength, as in Spot, whether it groups to the right, and its Polish form.
_BINARY = {
    "<->": (1, True, "={0}{1}"),
    "->": (1, True, "!&{0}!{1}"),
    "|": (2, False, "|{0}{1}"),
    "xor": (3, False, "^{0}{1}"),
    "&": (4, False, "&{0}{1}"),
    "U": (5, True, "U{0}{1}"),
    "R": (5, True, "!U!{0}!{1}"),
    "W": (5, True, "!U!{1}&!{0}!{1}"),
    "M": (5, True, "U{1}&{0}{1}"),
}
_MAX_DEPTH = 100


@dataclass
class Names:
    """The letter that stands for each name."""

    letters: dict[str, str] = field(default_factory=dict)

    def letter(self, name: str) -> str:
        if name not in self.letters:
            free = [letter for letter in SYMBOLS if letter not in self.letters.values()]
            if not free:
                raise InputError(f"there are more than the limit of {len(SYMBOLS)} names")
            self.letters[name] = name if name in free else free[0]
        return self.letters[name]

    def shown(self, letter: str) -> str:
        """The name, in quotes if it could be taken for anything else."""
        name = next((name for name, known in self.letters.items() if known == letter), letter)
        reserved = name.lower() in _MEANING or name in _TEMPORAL or _GLUED.fullmatch(name)
        return name if re.fullmatch(r"[^\W\d][\w.']*", name) and not reserved else f'"{name}"'


@dataclass(frozen=True)
class Reading:
    """A formula in Polish notation, and in infix with every grouping made plain."""

    polish: str
    infix: str
    #: The outermost operator, if it stands between two operands.
    operator: str = ""

    def as_operand(self, of: str) -> str:
        chained = self.operator == of and of in ("&", "|")
        return self.infix if chained or not self.operator else f"({self.infix})"


def _prefixed(operator: str, operand: Reading) -> Reading:
    sign = "!" if operator == "!" else f"{operator} "
    return Reading(_filled(_PREFIX[operator], operand.polish), sign + operand.as_operand(operator))


def _joined(operator: str, left: Reading, right: Reading) -> Reading:
    infix = f"{left.as_operand(operator)} {operator} {right.as_operand(operator)}"
    return Reading(_filled(_BINARY[operator][2], left.polish, right.polish), infix, operator)


def _compared(equal: bool, left: Reading, right: Reading) -> Reading:
    """`a = 1` is `a`, and `a = b` is an equivalence."""
    for constant, other in ((right, left), (left, right)):
        if constant.polish in ("0", "1"):
            return other if equal == (constant.polish == "1") else _prefixed("!", other)
    return _joined("<->" if equal else "xor", left, right)


def _filled(form: str, *operands: str) -> str:
    """Negations that the form adds cancel those of its operands, as in the training data."""
    for place, operand in enumerate(operands):
        negated = operand[1:] if operand.startswith("!") else f"!{operand}"
        form = form.replace(f"!{{{place}}}", negated).replace(f"{{{place}}}", operand)
    check_size(len(form))
    return form


class _Parser:
    def __init__(self, task: str, text: str, names: Names) -> None:
        self.text, self.names = text, names
        #: Each token's meaning, or "name", with its text and position. Reversed, as a stack.
        self.tokens: list[tuple[str, str, int]] = []
        for found in _LEXEME.finditer(text):
            self.tokens += self._split(task, found[0], found.start())
            if len(self.tokens) > 4 * MAX_TOKENS:
                check_size(len(self.tokens))
        self.tokens = [("end", "", len(text)), *reversed(self.tokens)]

    def _split(self, task: str, word: str, start: int) -> list[tuple[str, str, int]]:
        if word.lower() in _MEANING:
            return [(_MEANING[word.lower()], word, start)]
        if task == "ltl" and word in _TEMPORAL:
            return [(_TEMPORAL[word], word, start)]
        if task == "ltl" and (glued := _GLUED.fullmatch(word)):
            operators, name = glued.groups()
            # `Go` is the one English word with the shape of `Fa`.
            if not _SHORT_NAME.fullmatch(name) or word == "Go":
                cause = (
                    f"{word} may be an operator or a name. Write `{' '.join(operators)} {name}` "
                    f'for the first, or "{word}" in quotes for the second'
                )
                raise FormulaError(self.text, start, cause)
            tokens = [(letter, letter, start + k) for k, letter in enumerate(operators)]
            return [*tokens, ("name", name, start + len(operators))] if name else tokens
        if word[0].isdigit():
            cause = f'{word} is no truth value. Write 0 or 1, or "{word}" in quotes for a name'
            raise FormulaError(self.text, start, cause)
        if not re.match(r'\w|".', word):
            where = " of propositional logic" if word in _TEMPORAL else ""
            raise FormulaError(self.text, start, f"{word!r} is no operator{where}")
        return [("name", word, start)]

    def fail(self, wanted: str) -> FormulaError:
        _, word, position = self.tokens[-1]
        found = f"found {word[:30]!r}" if word else "but the formula ends"
        return FormulaError(self.text, position, f"expected {wanted}, {found}")

    def formula(self, weakest: int = 1, depth: int = 0) -> Reading:
        left = self.operand(depth)
        while (operator := self.tokens[-1][0]) in _BINARY and _BINARY[operator][0] >= weakest:
            strength, to_right, _ = _BINARY[operator]
            self.tokens.pop()
            left = _joined(operator, left, self.formula(strength + (not to_right), depth + 1))
        return left

    def operand(self, depth: int) -> Reading:
        """A comparison binds most strongly of all, so `F ack = TRUE` is `F (ack = TRUE)`."""
        meaning, _, position = self.tokens[-1]
        if depth > _MAX_DEPTH:
            raise FormulaError(self.text, position, f"nested past the limit of {_MAX_DEPTH}")
        if meaning in _PREFIX:
            self.tokens.pop()
            return _prefixed(meaning, self.operand(depth + 1))
        left = self.atom(depth)
        if self.tokens[-1][0] not in ("=", "!="):
            return left
        return _compared(self.tokens.pop()[0] == "=", left, self.operand(depth + 1))

    def atom(self, depth: int) -> Reading:
        meaning, word, position = self.tokens[-1]
        # Where no binary operator can stand, V and M are names.
        if meaning == "name" or word in ("V", "M"):
            letter = self.names.letter(self.tokens.pop()[1].strip('"'))
            return Reading(letter, self.names.shown(letter))
        if meaning not in ("0", "1", "("):
            raise self.fail("a name, a negation or '('")
        self.tokens.pop()
        if meaning != "(":
            return Reading(meaning, meaning)
        inner = self.formula(1, depth + 1)
        if self.tokens[-1][0] != ")":
            raise self.fail(f"an operator, or ')' for the '(' at position {position + 1}")
        self.tokens.pop()
        return inner


def parse_infix(task: str, text: str, names: Names) -> Reading:
    """Read a formula, and add its new names to `names`."""
    parser = _Parser(task, text, names)
    reading = parser.formula()
    if parser.tokens[-1][0] != "end":
        raise parser.fail("an operator of propositional logic" if task == "prop" else "an operator")
    return reading


def write_infix(formula: str, names: Names) -> str:
    """A well-formed formula in Polish notation, with the names of its letters."""
    stack: list[Reading] = []
    for token in reversed(formula):
        operator = {"=": "<->", "^": "xor"}.get(token, token)
        if operator in _PREFIX:
            stack.append(_prefixed(operator, stack.pop()))
        elif operator in _BINARY:
            stack.append(_joined(operator, stack.pop(), stack.pop()))
        else:
            stack.append(Reading(token, token if token in "01" else names.shown(token)))
    return stack[0].infix
