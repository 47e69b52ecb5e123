"""Formulas in ordinary notation, with any names."""

import re
from dataclasses import dataclass, field

from attnproof.errors import InputError
from attnproof.symbols.logic.polish import MAX_TOKENS, SYMBOLS, FormulaError, check_size

_SPELLINGS = {
    "!": "! ~ ¬ not",
    "&": "& && ∧ /\\ and",
    "|": "| || ∨ \\/ or",
    "^": "^ ⊕ xor",
    "->": "-> => → ⇒ implies",
    "=": "<-> <=> ↔ ⇔ = == iff",
    "1": "1 ⊤ true",
    "0": "0 ⊥ false",
    "(": "(",
    ")": ")",
}
_MEANING = {text: token for token, texts in _SPELLINGS.items() for text in texts.split()}
_SIGNS = sorted((text for text in _MEANING if not text.isalnum()), key=len, reverse=True)
_LEXEME = re.compile(rf'"[^"]+"|\w[\w.\']*|{"|".join(map(re.escape, _SIGNS))}|\S')

_PREFIX = {"!": "!{0}", "X": "X{0}", "F": "U1{0}", "G": "!U1!{0}"}
#: Each operator's strength, as in Spot, whether it groups to the right, and its Polish form.
_BINARY = {
    "=": (1, True, "={0}{1}"),
    "->": (1, True, "!&{0}!{1}"),
    "^": (2, False, "^{0}{1}"),
    "|": (3, False, "|{0}{1}"),
    "&": (4, False, "&{0}{1}"),
    "U": (5, True, "U{0}{1}"),
    "R": (5, True, "!U!{0}!{1}"),
    "W": (5, True, "!U!{1}&!{0}!{1}"),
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
        name = next((name for name, known in self.letters.items() if known == letter), letter)
        plain = re.fullmatch(r"[^\W\d][\w.']*", name) and not re.fullmatch(
            r"[XFG]+[a-z]?|[URW]", name
        )
        return name if plain and name.lower() not in _MEANING else f'"{name}"'


class _Parser:
    def __init__(self, task: str, text: str, names: Names) -> None:
        self.text, self.names = text, names
        #: Each token's meaning, or "name", with its text and position. Reversed, as a stack.
        self.tokens: list[tuple[str, str, int]] = []
        for found in _LEXEME.finditer(text):
            self.tokens += [(m, found[0], found.start()) for m in self._meanings(task, found)]
            if len(self.tokens) > 4 * MAX_TOKENS:
                check_size(len(self.tokens))
        self.tokens = [("end", "", len(text)), *reversed(self.tokens)]

    def _meanings(self, task: str, found: re.Match[str]) -> list[str]:
        word = found[0]
        if word.lower() in _MEANING:
            return [_MEANING[word.lower()]]
        if task == "ltl" and re.fullmatch(r"[XFG]+|[URW]", word):
            return list(word)
        if task == "ltl" and re.fullmatch(r"[XFG]+[a-z]", word):
            cause = f'write `{word[:-1]} {word[-1]}` for an operator, or "{word}" for a name'
            raise FormulaError(self.text, found.start(), cause)
        if not re.match(r'\w|".', word):
            raise FormulaError(self.text, found.start(), f"{word!r} is no operator")
        return ["name"]

    def fail(self, wanted: str) -> FormulaError:
        _, word, position = self.tokens[-1]
        found = f"found {word[:30]!r}" if word else "but the formula ends"
        return FormulaError(self.text, position, f"expected {wanted}, {found}")

    def formula(self, weakest: int = 1, depth: int = 0) -> str:
        left = self.operand(depth)
        while (operator := _BINARY.get(self.tokens[-1][0])) and operator[0] >= weakest:
            strength, to_right, form = operator
            self.tokens.pop()
            left = _joined(form, left, self.formula(strength + (not to_right), depth + 1))
        return left

    def operand(self, depth: int) -> str:
        meaning, word, position = self.tokens[-1]
        if depth > _MAX_DEPTH:
            raise FormulaError(self.text, position, f"nested past the limit of {_MAX_DEPTH}")
        if meaning not in ("name", "0", "1", "(", *_PREFIX):
            raise self.fail("a name, a negation or '('")
        self.tokens.pop()
        if meaning in _PREFIX:
            return _joined(_PREFIX[meaning], self.operand(depth + 1))
        if meaning != "(":
            return self.names.letter(word.strip('"')) if meaning == "name" else meaning
        inner = self.formula(1, depth + 1)
        if self.tokens[-1][0] != ")":
            raise self.fail(f"an operator, or ')' for the '(' at position {position + 1}")
        self.tokens.pop()
        return inner


def _joined(form: str, *operands: str) -> str:
    """Negations that the form adds cancel those of its operands, as in the training data."""
    for place, operand in enumerate(operands):
        negated = operand[1:] if operand.startswith("!") else f"!{operand}"
        form = form.replace(f"!{{{place}}}", negated).replace(f"{{{place}}}", operand)
    check_size(len(form))
    return form


def parse_infix(task: str, text: str, names: Names) -> str:
    """The formula in Polish notation. New names are added to `names`."""
    parser = _Parser(task, text, names)
    formula = parser.formula()
    if parser.tokens[-1][0] != "end":
        raise parser.fail("an operator" + " of propositional logic" * (task == "prop"))
    return formula
