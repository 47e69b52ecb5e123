"""The token `attnproof:ID@FINGERPRINT`, and finding it where typesetting has touched it."""

import bisect
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from attnproof import PAPERS

#: How much of a fingerprint `cite` prints, and the least that is accepted.
DIGITS, LEAST_DIGITS = 16, 12
KEY_PREFIX = "attnproof-"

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
_CLAIM = rf"(?:{'|'.join(PAPERS)})\.[a-z][\w-]*"
_TOKEN = re.compile(
    f"{_BREAK}?".join("attnproof:")
    + r"\s*(?:(?P<id>(?:[\w.-]\s{0,40}){1,80}?)@\s*(?P<digits>[0-9a-z]*)"
    + rf"|(?P<bare>{_CLAIM})|(?P<computed>[\w.-]{{0,80}}[#\\][\w.#\\-]{{1,80}} ?)@)"
    # The first word may come from a macro, or be lost in a copy.
    + rf"|(?<![\w.])(?P<headless>{_CLAIM})@(?P<its_digits>[0-9a-f]{{{LEAST_DIGITS}}}[0-9a-z]*)",
    re.IGNORECASE,
)
_MORE_DIGITS = re.compile(rf"(?:{_BREAK}| )([0-9a-f]+)(?![0-9a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Token:
    #: As found. A break at a hyphen leaves the hyphen in.
    claim_id: str
    fingerprint: str

    def __str__(self) -> str:
        return f"attnproof:{self.claim_id}@{self.fingerprint}"

    @property
    def is_computed(self) -> bool:
        """Whether a macro supplies its id, which only TeX can then tell."""
        return "#" in self.claim_id or "\\" in self.claim_id


def key_of(claim_id: str) -> str:
    """The key of the entry that `cite` writes."""
    return KEY_PREFIX + claim_id


def claim_of_key(key: str) -> str | None:
    """The claim that a key like ours names."""
    found = re.fullmatch(f"{KEY_PREFIX}({_CLAIM})", key.strip().lower())
    return found[1] if found else None


def token_of(claim_id: str, fingerprint: str) -> Token:
    return Token(claim_id, fingerprint[:DIGITS])


def find_tokens(text: str) -> Iterator[tuple[Token, int, int]]:
    """Each token, with where it starts and ends in `text`."""
    plain, origin = _as_shown(text)
    for found in _TOKEN.finditer(plain):
        digits, end = found["digits"] or found["its_digits"] or "", found.end()
        # The next word may be hex too, so join only what adds up to a whole fingerprint.
        joined, reach = digits, end
        while digits and len(digits) not in (DIGITS, 64) and len(joined) < 64:
            if not (more := _MORE_DIGITS.match(plain, reach)):
                break
            joined, reach = joined + more[1], more.end()
            if len(joined) in (DIGITS, 64):
                digits, end = joined, reach
        words = (found["id"] or found["bare"] or found["computed"] or found["headless"]).split()
        token = Token("".join(words).lower(), digits.lower())
        # Prose can look alike, as in "attnproof: a tool. Ask me@example.org".
        named = len(words) == 1 or token.claim_id.partition(".")[0] in PAPERS
        if named or re.match(f"[0-9a-f]{{{LEAST_DIGITS}}}", token.fingerprint):
            yield token, origin(found.start()), origin(end - 1) + 1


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
