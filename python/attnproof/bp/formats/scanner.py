"""A tokenizer for text formats that knows the line of every token."""

import re
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from attnproof.bp.formats.builder import Place
from attnproof.bp.formats.tables import parse_entry
from attnproof.errors import InputError

_FREE_TEXT = re.compile(r'(?:[^;"]|"[^"\n]*"|")*+;')
# R's `cut` names its levels `(5,10]` or `[0,5)`, and bnlearn writes them without quotes.
_END = r"[+-]?(?:[\d.]+(?:[eE][+-]?\d+)?|[iI]nf)"
_INTERVAL = rf"(?:\({_END}[,_]\ ?{_END}\]|\[{_END}[,_]\ ?{_END}[\])])(?=[\s,)}}])"


class Token(NamedTuple):
    #: `mark`, `word`, `quoted` or `end`.
    kind: str
    text: str
    offset: int

    def is_mark(self, mark: str) -> bool:
        return self.kind == "mark" and self.text == mark

    @property
    def keyword(self) -> str:
        return self.text.lower() if self.kind == "word" else ""


class Scanner:
    """Splits a file into tokens. The patterns here are BIF's, and other formats override them."""

    BLANK = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*", re.DOTALL)
    TOKEN = re.compile(
        rf"(?P<interval>{_INTERVAL}) |"
        r"""(?P<mark>[{}(),;|])
          | "(?P<quoted>(?:[^"\\\n]|\\.)*)"
          | [“”](?P<curly>[^“”\n]*)[“”]
          | (?P<word>(?:[^\s{}(),;|"/]|/(?![/*]))+)""",
        re.VERBOSE,
    )

    def __init__(self, text: str, source: str) -> None:
        self.text, self.source, self.offset = text, source, 0

    def error(self, token: Token, message: str) -> InputError:
        line = self.text.count("\n", 0, token.offset) + 1
        return InputError(f"{self.source}:{line}: {message}")

    def place(self, token: Token) -> Place:
        return partial(self.error, token)

    def number(self, token: Token, owner: str) -> Fraction:
        if token.kind == "end":
            raise self.unexpected(token, f"a number of {owner}")
        try:
            return parse_entry(token.text)
        except InputError as error:
            raise self.error(token, f"in the table of {owner}: {error}") from None

    def unexpected(self, token: Token, wanted: str) -> InputError:
        if token.kind == "end":
            return self.error(token, f"the file ends where {wanted} should follow. Is it cut off?")
        if self.offset >= len(self.text.rstrip()):
            return self.error(
                token, f"expected {wanted}, found {token.text[:40]!r}. Is it cut off?"
            )
        return self.error(token, f"expected {wanted}, found {token.text[:40]!r}")

    def _skip_blank(self) -> int:
        blank = self.BLANK.match(self.text, self.offset)
        return blank.end() if blank else self.offset

    def next(self) -> Token:
        start = self._skip_blank()
        if start == len(self.text):
            return Token("end", "", len(self.text.rstrip()))
        match = self.TOKEN.match(self.text, start)
        if match is None or match.lastgroup is None:
            raise self.error(Token("end", "", start), "this quotation or comment is never closed")
        self.offset = match.end()
        if match.lastgroup in ("quoted", "curly", "interval"):
            return Token("quoted", re.sub(r'\\(["\\])', r"\1", match[match.lastgroup]), start)
        return Token(match.lastgroup, match[0], start)

    def peek(self) -> Token:
        offset = self.offset
        token = self.next()
        self.offset = offset
        return token

    def expect(self, mark: str) -> None:
        if not (token := self.next()).is_mark(mark):
            raise self.unexpected(token, repr(mark))

    def until(self, closing: str, allowed: str = ",") -> list[Token]:
        """The tokens before the mark `closing`. Of other marks, only `allowed` may occur."""
        tokens = []
        while not (token := self.next()).is_mark(closing):
            if token.kind == "end" or (token.kind == "mark" and token.text not in allowed):
                raise self.unexpected(token, repr(closing))
            tokens.append(token)
        return tokens

    def skip_free_text(self) -> None:
        """Skip to the next semicolon outside quotes."""
        match = _FREE_TEXT.match(self.text, self.offset)
        if match is None:
            raise self.unexpected(Token("end", "", len(self.text.rstrip())), "';'")
        self.offset = match.end()
