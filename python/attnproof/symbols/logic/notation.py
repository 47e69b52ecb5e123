"""Problems and answers in the notation that their author chose."""

import re
from contextlib import suppress
from dataclasses import dataclass

from attnproof.errors import InputError
from attnproof.symbols.logic.infix import Names, parse_infix, write_infix
from attnproof.symbols.logic.ltl import MAX_TRACE
from attnproof.symbols.logic.polish import ARITY, FormulaError, check_task, checked, symbols_of

_PAIR = re.compile(r'("[^"]+"|[\w.\']+)\s*[=:]\s*(0|1|true|false)\b[\s,;]*', re.IGNORECASE)


@dataclass(frozen=True)
class Problem:
    task: str
    #: In Polish notation.
    formula: str
    names: Names
    infix: bool
    #: The formula in infix, with every grouping made plain.
    as_read: str

    def read_answer(self, text: str) -> str:
        """Also `req=1, busy=0`, or `req & !busy; {grant}`, as the judge takes them."""
        if len(text) > MAX_TRACE:
            raise InputError(f"the answer has more than the limit of {MAX_TRACE:,} characters")
        if self.task == "ltl":
            parts = re.split(
                r'([;{}])(?=(?:[^"]*"[^"]*")*[^"]*$)', re.sub(r"\bcycle\s*\{", "{", text)
            )
            return "".join(p if p in ";{}" else self._read_step(p) for p in map(str.strip, parts))
        if not re.search("[=:]", text):
            return text
        if rest := _PAIR.sub("", text).strip():
            raise InputError(f"cannot read {rest[:30]!r} in the answer. Write NAME=0 or NAME=1.")
        return "".join(
            self.names.letter(name.strip('"')) + str(int(value.lower() in ("1", "true")))
            for name, value in _PAIR.findall(text)
        )

    def _read_step(self, text: str) -> str:
        with suppress(InputError):
            return "".join(t if t in ARITY else self.names.letter(t) for t in checked("prop", text))
        return parse_infix("prop", text, self.names).polish

    def write_answer(self, answer: str) -> str:
        """A malformed answer keeps its Polish form."""
        if not self.infix:
            return answer
        if self.task == "prop" and re.fullmatch("([a-z][01])*", answer):
            pairs = zip(answer[::2], answer[1::2], strict=True)
            return ", ".join(f"{self.names.shown(letter)}={value}" for letter, value in pairs)
        with suppress(InputError):
            return re.sub("[^;{}]+", lambda step: self._write_step(step[0]), answer).replace(
                ";", "; "
            )
        return answer

    def _write_step(self, step: str) -> str:
        return write_infix(checked("prop", step), self.names)


def read_problem(task: str, text: str) -> Problem:
    """Polish notation if the text is valid as such, and otherwise infix."""
    check_task(task)
    try:
        formula = checked(task, text)
    except FormulaError:
        if re.match(r"\s*[!X]*[&|=^U]" if task == "ltl" else r"\s*!*[&|=^]", text) and (
            not re.search(r"[()]|\w\s+\S", text) or not text.lstrip()[0].isalpha()
        ):
            raise
        names = Names()
        reading = parse_infix(task, text, names)
        return Problem(task, reading.polish, names, True, reading.infix)
    names = Names({symbol: symbol for symbol in symbols_of(formula)})
    return Problem(task, formula, names, False, write_infix(formula, names))
