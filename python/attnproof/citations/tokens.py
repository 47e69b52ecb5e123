"""The token `attnproof:ID@FINGERPRINT`, and finding it where typesetting has touched it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from attnproof import PAPERS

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
_BREAK = r"(?:-?[ \t]*\n[\s>]*)"
_TOKEN = re.compile(
    f"{_BREAK}?".join("attnproof:")
    + r"\s*(?:(?P<id>(?:[\w.-]\s{0,40}){1,80}?)@\s*(?P<digits>[0-9a-z]*)"
    + rf"|(?P<bare>(?:{'|'.join(PAPERS)})\.[a-z][\w-]*))",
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


def token_of(claim_id: str, fingerprint: str) -> Token:
    return Token(claim_id, fingerprint[:DIGITS])


def find_tokens(text: str) -> Iterator[tuple[Token, int, int]]:
    """Each token, with where it starts and ends in `text`."""
    plain, origin = _as_shown(text)
    for found in _TOKEN.finditer(plain):
        digits, end = found["digits"] or "", found.end()
        # The next word may be hex too, so join only what adds up to a whole fingerprint.
        joined, reach = digits, end
        while digits and len(digits) not in (DIGITS, 64) and len(joined) < 64:
            if not (more := _MORE_DIGITS.match(plain, reach)):
                break
            joined, reach = joined + more[1], more.end()
            if len(joined) in (DIGITS, 64):
                digits, end = joined, reach
        words = (found["id"] or found["bare"]).lower().split()
        token = Token("".join(words), digits.lower())
        # Prose can look alike, as in "attnproof: a tool. Ask me@example.org".
        named = len(words) == 1 or token.claim_id.partition(".")[0] in PAPERS
        if named or re.match(f"[0-9a-f]{{{LEAST_DIGITS}}}", token.fingerprint):
            yield token, origin[found.start()], origin[end - 1] + 1


def _as_shown(text: str) -> tuple[str, list[int]]:
    """The text as a reader sees it, and for each character where it came from."""
    pieces, origin, position = [], list[int](), 0
    for found in re.finditer(f"(?P<unseen>{_UNSEEN.pattern})|{_SPELLED.pattern}", text):
        shown = "" if found["unseen"] else _spelled(found[0])
        pieces += [text[position : found.start()], shown]
        origin += [*range(position, found.start()), *[found.start()] * len(shown)]
        position = found.end()
    return "".join(pieces) + text[position:], origin + list(range(position, len(text)))


def _spelled(text: str) -> str:
    if text[0] in "&%":
        return "@"
    is_dash = unicodedata.category(text[0]) == "Pd" or text == "−"
    return "-" if is_dash else unicodedata.normalize("NFKC", text)
