"""The token `PROJECT:ID@FINGERPRINT`, and finding it where typesetting has touched it."""

import bisect
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from attnproof.ledger.library import Library

#: How much of a fingerprint `cite` prints, and the least that is accepted.
DIGITS, LEAST_DIGITS = 16, 12

# What LaTeX, Markdown and HTML put inside a word without showing it.
_UNSEEN = re.compile(
    r"\\(?:discretionary(?:\{[^{}]*\}){3}|hspace\*?\{[^{}]*\}|hskip ?0pt|penalty ?-?\d+"
    r"|linebreak(?:\[\d\])?|newline|allowbreak|newblock|relax|string|protect|text(?:tt|rm|sf|it)"
    r"|mbox|url|nolinkurl|path|detokenize)(?![a-zA-Z]) *|\\[-/,\\]|\\(?=[^a-zA-Z\s])|%\n"
    r"|<wbr ?/?>|&shy;|[{}`\u00ad\u200b-\u200d\u2060]"
)
_SPELLED = re.compile(r"&#64;|&commat;|%40|-{2,3}|[^\x00-\x7f]")
_TYPESET = re.compile(f"(?P<unseen>{_UNSEEN.pattern})|{_SPELLED.pattern}")
_BREAK = r"(?:-?[ \t]*\n[\s>]*)"
_MORE_DIGITS = re.compile(rf"(?:{_BREAK}| )([0-9a-f]+)(?![0-9a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Token:
    project: str
    #: As found. A break at a hyphen leaves the hyphen in.
    claim_id: str
    fingerprint: str

    def __str__(self) -> str:
        return f"{self.project}:{self.claim_id}@{self.fingerprint}"

    @property
    def is_computed(self) -> bool:
        """Whether a macro supplies its id, which only TeX can then tell."""
        return "#" in self.claim_id or "\\" in self.claim_id


@dataclass(frozen=True)
class Scheme:
    """How one project's tokens and BibTeX keys look."""

    project: str
    #: What its claims' ids have before their first dot.
    stems: frozenset[str]

    @classmethod
    def of(cls, library: Library) -> "Scheme":
        stems = frozenset(claim_id.partition(".")[0] for claim_id in library.ledger.claims)
        return cls(library.project.settings.name, stems)

    def token(self, claim_id: str, fingerprint: str) -> Token:
        return Token(self.project, claim_id, fingerprint[:DIGITS])

    @property
    def key_prefix(self) -> str:
        """The entry that `cite` writes has this and the claim's id as its key."""
        return f"{self.project}-"

    def claim_of_key(self, key: str) -> str | None:
        """The claim that a key like ours names."""
        found = re.fullmatch(f"{self.key_prefix}({self._claim})", key.strip().lower())
        return found[1] if found else None

    def find_tokens(self, text: str) -> Iterator[tuple[Token, int, int]]:
        """Each token, of this project or another, with where it starts and ends in `text`."""
        plain, origin = _as_shown(text)
        for found in self._pattern.finditer(plain):
            digits = found["digits"] or found["its_digits"] or found["their_digits"] or ""
            digits, end = _with_continuation(plain, digits, found.end())
            written = filter(None, found.group("id", "bare", "computed", "headless", "their_id"))
            words, project = next(written).split(), found["other"] or self.project
            token = Token(project.lower(), "".join(words).lower(), digits.lower())
            # Prose can look alike, as in "attnproof: a tool. Ask me@example.org".
            named = len(words) == 1 or token.claim_id.partition(".")[0] in self.stems
            if named or re.match(f"[0-9a-f]{{{LEAST_DIGITS}}}", token.fingerprint):
                yield token, origin(found.start()), origin(end - 1) + 1

    @property
    def _claim(self) -> str:
        return rf"(?:{'|'.join(sorted(self.stems))})\.[a-z0-9][\w-]*(?:\.[a-z0-9][\w-]*)*"

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        hex_digits = f"[0-9a-f]{{{LEAST_DIGITS}}}[0-9a-z]*"
        return re.compile(
            f"{_BREAK}?".join(f"{self.project}:")
            + r"\s*(?:(?P<id>(?:[\w.-]\s{0,40}){1,80}?)@\s*(?P<digits>[0-9a-z]*)"
            + rf"|(?P<bare>{self._claim})|(?P<computed>[\w.-]{{0,80}}[#\\][\w.#\\-]{{1,80}} ?)@)"
            # The first word may come from a macro, or be lost in a copy.
            + rf"|(?<![\w.])(?P<headless>{self._claim})@(?P<its_digits>{hex_digits})"
            # Of another project's token only the shape is known.
            + rf"|(?<![\w.-])(?P<other>[a-z][a-z0-9-]{{0,60}}):{_BREAK}?"
            + rf"(?P<their_id>(?:[a-z0-9.-]{_BREAK}?){{1,80}}?)@{_BREAK}?"
            + rf"(?P<their_digits>(?=(?:[0-9a-f]{_BREAK}?){{{LEAST_DIGITS}}})[0-9a-f]+)",
            re.IGNORECASE,
        )


def _with_continuation(text: str, digits: str, end: int) -> tuple[str, int]:
    """The next word may be hex too, so join only what adds up to a whole fingerprint."""
    joined, reach = digits, end
    while digits and len(digits) not in (DIGITS, 64) and len(joined) < 64:
        if not (more := _MORE_DIGITS.match(text, reach)):
            break
        joined, reach = joined + more[1], more.end()
        if len(joined) in (DIGITS, 64):
            digits, end = joined, reach
    return digits, end


def _as_shown(text: str) -> tuple[str, Callable[[int], int]]:
    """The text as a reader sees it, and a map from a position in that to one in `text`."""
    pieces, position = [], 0
    # From each of `starts` on, a character stands that far ahead in `text`.
    starts, shifts = [0], [0]
    for found in _TYPESET.finditer(text):
        shown = "" if found["unseen"] else _spelled(found[0])
        pieces += [text[position : found.start()], shown]
        position = found.end()
        starts.append(found.start() - shifts[-1] + len(shown))
        shifts.append(position - starts[-1])
    return "".join(pieces) + text[position:], lambda at: at + shifts[bisect.bisect(starts, at) - 1]


def _spelled(text: str) -> str:
    if text[0] in "&%":
        return "@"
    is_dash = unicodedata.category(text[0]) == "Pd" or text == "−"
    return "-" if is_dash else unicodedata.normalize("NFKC", text)
