"""A citation as it is found in a text: its token, its place and its sentence."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from attnproof.core.citations.tokens import Scheme, Token

#: How many characters a sentence may reach to either side.
REACH = 700

_SENTENCE_END = re.compile(r"(?<!\bal)(?<!e\.g)(?<!i\.e)(?<!\bcf)[.!?]\s+|\n\s*\n|\\begin\{\w+\}")

#: Hears of each token that is left unchecked, and of each part that could not be read.
Warn = Callable[[str], None]


@dataclass(frozen=True)
class Citation:
    #: Its fingerprint is empty if the document has a key of ours but no token for it.
    token: Token
    #: Such as `paper.tex:12`, or `paper.pdf, page 3, line 7`.
    place: str
    sentence: str
    #: What is wrong with the document here, whatever the lock says.
    problem: str = ""


@dataclass(frozen=True)
class Text:
    #: What stands before a line number, such as `paper.tex:`.
    prefix: str
    content: str
    scheme: Scheme

    def place(self, position: int) -> str:
        return self.prefix + str(self.content.count("\n", 0, position) + 1)

    def sentence(self, start: int, end: int) -> str:
        text, left = self.content, max(0, start - REACH)
        before = [found.end() for found in _SENTENCE_END.finditer(text, left, start)]
        after = _SENTENCE_END.search(text, end, end + REACH)
        words = text[before[-1] if before else left : after.start() + 1 if after else end + REACH]
        return "".join(c for c in " ".join(words.split()) if c.isprintable())

    def citations(self) -> Iterator[Citation]:
        for token, start, end in self.scheme.find_tokens(self.content):
            yield Citation(token, self.place(start), self.sentence(start, end))
