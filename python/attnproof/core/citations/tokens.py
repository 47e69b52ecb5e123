"""The token `PROJECT:ID@FINGERPRINT`, and finding it where typesetting has touched it."""

import bisect
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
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
_INSIDE_A_WORD = re.compile(
    r"(?:\\(?:allowbreak|discretionary|penalty)[-\d{} ]*|\\?-|<wbr ?/?>|&shy;|[^\x00-\x7f])*"
)
_ENOUGH_DIGITS = re.compile(f"[0-9a-f]{{{LEAST_DIGITS}}}")
_SPELLED = re.compile(r"&#64;|&commat;|%40|-{2,3}|[^\x00-\x7f]")
_TYPESET = re.compile(f"(?P<unseen>{_UNSEEN.pattern})|{_SPELLED.pattern}")
_NEWLINE = r"(?:[ \t]*\n[\s>]*)"
_BREAK = f"(?:-?{_NEWLINE})"
_GAP = f"(?:{_BREAK}| )?"
_MORE_DIGITS = re.compile(rf"(?:{_BREAK}| )([0-9a-f]+)(?![0-9a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Token:
    #: Empty if only an id and a fingerprint were found, and the id is not like this project's.
    project: str
    #: As found. A break at a hyphen leaves the hyphen in.
    claim_id: str
    fingerprint: str

    def __str__(self) -> str:
        return f"{self.project}:{self.claim_id}@{self.fingerprint}"

    def is_of(self, projects: Iterable[str]) -> bool:
        """Hyphens do not count, since a line break may have added one."""
        return self.project.replace("-", "") in {name.replace("-", "") for name in projects}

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
    #: The ids that have no dot, and the papers' names.
    plain_ids: frozenset[str] = frozenset()

    @classmethod
    def of(cls, library: Library) -> "Scheme":
        ids = frozenset(library.ledger.claims)
        stems = frozenset(claim_id.partition(".")[0] for claim_id in ids)
        return cls(library.project.settings.name, stems, (stems & ids).union(library.ledger.papers))

    def token(self, claim_id: str, fingerprint: str) -> Token:
        return Token(self.project, claim_id, fingerprint[:DIGITS])

    @property
    def key_prefix(self) -> str:
        """The entry that `cite` writes has this and the claim's id as its key."""
        return f"{self.project}-"

    def claim_of_key(self, key: str) -> str | None:
        """The claim that a key like ours names."""
        claim = "|".join([self._claim, *self.plain_ids])
        found = re.fullmatch(f"{self.key_prefix}({claim})", key.strip().lower())
        return found[1] if found else None

    def find_tokens(self, text: str) -> Iterator[tuple[Token, int, int]]:
        """Each token, of this project or another, with where it starts and ends in `text`."""
        plain, origin = _as_shown(text)
        for found in self._pattern.finditer(plain):
            digits = _first(found, "digits", "its_digits", "their_digits", "stray_digits")
            digits, end = _with_continuation(plain, digits, found.end())
            words = _first(found, "id", "bare", "computed", "headless", "their_id", "stray").split()
            start, project = found.start(), "" if found["stray"] else self.project
            claim_id, digits = "".join(words).lower(), digits.lower()
            is_like_ours = claim_id.partition(".")[0] in self.stems
            if found["other"]:
                start = _after_markup(text, origin, *found.span("other"))
                project = re.sub(r"[\s>]", "", plain[start : found.end("other")]).lower()
                # A macro may supply the project's name.
                if plain[start - 1 : start] == "\\":
                    project = self.project if is_like_ours else ""
            if project.endswith(self.project):
                # Prose can look alike, as in "sorting: a tool. Ask me@example.org".
                is_whole = len(words) == 1 and not re.search(r"\s@", found[0])
                is_token = is_whole or is_like_ours or bool(_ENOUGH_DIGITS.match(digits))
            else:
                # With spaces it may be prose about a git revision, as in "Built: tool@0a1b...".
                is_token = len(digits) in (DIGITS, 64) or not re.search(r"\s", found[0])
            if is_token:
                yield Token(project, claim_id, digits), origin(start), origin(end - 1) + 1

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
            + rf"|(?<![a-z])(?P<other>[a-z](?:[a-z0-9]|-{_NEWLINE}?){{0,60}}+){_GAP}:{_GAP}"
            + rf"(?P<their_id>(?:[a-z0-9-]{_NEWLINE}?|\.{_GAP}){{1,80}}+){_GAP}@{_GAP}"
            + rf"(?P<their_digits>(?=(?:[0-9a-f](?:{_BREAK}| )?){{{LEAST_DIGITS}}})[0-9a-f]+)"
            # What is left of a token that is too damaged to tell its project.
            + rf"|(?<![\w.-])(?P<stray>[\w.-]{{1,80}}+)@(?P<stray_digits>[0-9a-f]{{{DIGITS}}})\b",
            re.IGNORECASE,
        )


def _first(found: re.Match[str], *groups: str) -> str:
    return next(filter(None, found.group(*groups)), "")


def _after_markup(text: str, origin: Callable[[int], int], start: int, end: int) -> int:
    """Where a name really starts. With its braces gone, `\\emph{name}` reads as one word."""
    for position in range(end - 1, start, -1):
        removed = text[origin(position - 1) + 1 : origin(position)]
        if not _INSIDE_A_WORD.fullmatch(removed):
            return position
    return start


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
    # A long dash is punctuation. As a hyphen it would join the word before it to a project's name.
    if text in ("---", "—"):
        return "—"
    is_dash = unicodedata.category(text[0]) == "Pd" or text == "−"
    return "-" if is_dash else unicodedata.normalize("NFKC", text)
