"""`cite`: a sentence that is safe to write, the paper's entry, and ours."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from attnproof import __version__
from attnproof.core.citations.tokens import Token, key_of, token_of
from attnproof.errors import CheckFailed, InputError, unknown
from attnproof.ledger.record import find_record
from attnproof.ledger.entries import Claim, Paper
from attnproof.ledger.library import STALE, Library
from attnproof.ledger.lock import Pin

FORMATS = ("bibtex", "latex", "markdown")
AUTHORS = "The attnproof authors"
YEAR = 2026

_SUBJECTS = {
    "as published": "a claim of {paper}, as attnproof words it",
    "narrowed": "a narrowed form of a claim of {paper}",
    "repaired": "a repaired form of a claim of {paper}",
    "our reading": "its own reading of a claim of {paper}",
    "ours": "a statement of its own, which bears on {paper}",
}
_VERBS = {"proved": "proves in Lean 4", "refuted": "refutes in Lean 4", "measured": "measures"}
_AGREEMENT = {
    True: ", and its figures agree with the paper's",
    False: ", and not all of its figures agree with the paper's",
    None: ", with no figure of the paper's to compare",
}


@dataclass(frozen=True)
class Reference:
    claim: Claim
    pin: Pin
    paper: Paper
    #: For a measured claim, how its figures compare.
    outcome: str

    @property
    def token(self) -> Token:
        return token_of(self.claim.id, self.pin.fingerprint)

    @property
    def key(self) -> str:
        return key_of(self.claim.id)

    def sentence(self, text: Callable[[str], str], ours: str, theirs: str, quoted: str) -> str:
        subject = _SUBJECTS[self.claim.relation].format(paper=f"{text(_short(self.paper))}{theirs}")
        statement = quoted.replace("…", text(self.claim.statement.rstrip(".")))
        verb = _VERBS[self.pin.status]
        return f"attnproof{ours} {verb} {subject}: {statement}{self.outcome}."

    def details(self, code: Callable[[str], str]) -> str:
        lean = "".join(f" Lean: {code(name)}." for name in self.pin.theorems[:1])
        instead = "".join(f" True instead: {code(name)}." for name in self.claim.instead[:1])
        status = f"Status: {self.pin.status} ({self.claim.relation})."
        return f"{status}{lean}{instead} Release {__version__}. {code(str(self.token))}"


def reference(library: Library, claim_id: str) -> Reference:
    claim = library.ledger.claim(claim_id)
    if (pin := library.lock.current(claim)) is None:
        raise CheckFailed(f"{claim.id}: {STALE}")
    if pin.status == "open":
        raise CheckFailed(f"{claim.id} is open, so it cannot be cited. Missing: {claim.missing}")
    if withdrawal := library.withdrawal(pin.fingerprint):
        raise CheckFailed(f"{claim.id} was {withdrawal}")
    record = find_record(claim.id, library.project.assets) if pin.status == "measured" else None
    outcome = _AGREEMENT[record.agrees] if record else ""
    return Reference(claim, pin, library.ledger.papers[claim.paper], outcome)


def cite(library: Library, claim_ids: Sequence[str], style: str = "bibtex") -> str:
    if style not in FORMATS:
        raise InputError(unknown("format", style, FORMATS))
    references = [reference(library, claim_id) for claim_id in dict.fromkeys(claim_ids)]
    papers = list(dict.fromkeys(entry.paper for entry in references))
    write = {"bibtex": _bibtex, "latex": _latex, "markdown": _markdown}[style]
    return "\n\n".join(write(references, papers)) + "\n"


def _short(paper: Paper) -> str:
    names = [author.split()[-1] for author in paper.authors]
    return " and ".join(names) if len(names) < 3 else f"{names[0]} et al."


def _year(paper: Paper) -> int:
    return 2000 + int(paper.arxiv[:2])


@cache
def _encoder() -> Callable[[str], str]:
    from pylatexenc import latexencode

    # The library's own forms of these would clash with a subscript beside them, or misprint.
    special = {"|": r"\ensuremath{|}", "√": r"\ensuremath{\surd}", "²": r"\ensuremath{{}^2}"}
    special |= {chr(0x2080 + digit): rf"\ensuremath{{{{}}_{digit}}}" for digit in range(10)}
    rule = latexencode.UnicodeToLatexConversionRule(
        latexencode.RULE_DICT, {ord(sign): form for sign, form in special.items()}
    )
    encoder = latexencode.UnicodeToLatexEncoder(
        conversion_rules=[rule, "defaults"], unknown_char_policy="unihex"
    )
    encode: Callable[[str], str] = encoder.unicode_to_latex
    return encode


def latex_text(text: str) -> str:
    return _encoder()(text)


def _latex_code(text: str) -> str:
    """Long Lean names may break. The token has no underscore, and stays in one piece."""
    return r"\texttt{" + latex_text(text).replace(r"\_", r"\_\allowbreak{}") + "}"


def _latex_sentence(entry: Reference) -> str:
    ours, theirs = rf"~\cite{{{entry.key}}}", rf"~\cite{{arxiv-{entry.paper.arxiv}}}"
    return entry.sentence(latex_text, ours, theirs, "``…''")


def _caveat(entry: Reference) -> str:
    return f"It does not show: {entry.claim.does_not_show}"


def _bibtex(references: list[Reference], papers: list[Paper]) -> list[str]:
    def entry(key: str, **fields: object) -> str:
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        return f"@misc{{{key},\n{lines}}}"

    # BibTeX starts an entry at an at sign, even in a comment.
    sentences = [
        f"% {_latex_sentence(r)}\n% {latex_text(_caveat(r))}".replace("@", " at ")
        for r in references
    ]
    theirs = [
        entry(
            f"arxiv-{paper.arxiv}",
            author=" and ".join(
                re.sub(r"\\\.I|\\c\{s\}", r"{\g<0>}", latex_text(a)) for a in paper.authors
            ),
            title=f"{{{latex_text(paper.title)}}}",
            year=_year(paper),
            howpublished=f"arXiv:{paper.arxiv}",
        )
        for paper in papers
    ]
    ours = [
        entry(
            r.key,
            author=f"{{{AUTHORS}}}",
            title=f"{{attnproof, claim {r.claim.id}}}",
            year=YEAR,
            note=r.details(_latex_code),
        )
        for r in references
    ]
    return sentences + theirs + ours


def _latex(references: list[Reference], papers: list[Paper]) -> list[str]:
    items = [
        rf"\bibitem{{arxiv-{paper.arxiv}}} {latex_text(', '.join(paper.authors))}. "
        f"{latex_text(paper.title)}. arXiv:{paper.arxiv}, {_year(paper)}."
        for paper in papers
    ]
    items += [
        rf"\bibitem{{{r.key}}} {AUTHORS}. attnproof, {YEAR}. {r.details(_latex_code)}"
        for r in references
    ]
    sentences = [f"{_latex_sentence(r)}\n% {latex_text(_caveat(r))}" for r in references]
    lines = [r"\begin{thebibliography}{99}\raggedright", *items, r"\end{thebibliography}"]
    return [*sentences, "\n".join(lines)]


def _markdown(references: list[Reference], papers: list[Paper]) -> list[str]:
    def text(words: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|$~&]", r"\\\g<0>", words)

    sentences = [
        f"{r.sentence(text, '', f' ({_year(r.paper)})', '“…”')} {text(_caveat(r))}"
        for r in references
    ]
    items = [
        f"- {text(', '.join(paper.authors))}. *{text(paper.title)}*. "
        f"[arXiv:{paper.arxiv}](https://arxiv.org/abs/{paper.arxiv}), {_year(paper)}."
        for paper in papers
    ]
    items += [f"- {AUTHORS}. *attnproof*, {YEAR}. {r.details('`{}`'.format)}" for r in references]
    return [*sentences, "\n".join(items)]
