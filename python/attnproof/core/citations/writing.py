"""`cite`: a sentence that is safe to write, the paper's entry, and ours."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from urllib.parse import quote

from attnproof.core.citations.tokens import Scheme, Token
from attnproof.errors import CheckFailed, InputError, unknown
from attnproof.ledger.entries import Claim, Paper
from attnproof.ledger.library import STALE, Library
from attnproof.ledger.lock import Pin
from attnproof.ledger.project import Settings

FORMATS = ("bibtex", "latex", "markdown")

_SUBJECTS = {
    "as published": "a claim of {paper}, as {project} words it",
    "narrowed": "a narrowed form of a claim of {paper}",
    "repaired": "a repaired form of a claim of {paper}",
    "our reading": "its own reading of a claim of {paper}",
    "ours": "a statement of its own, which bears on {paper}",
}
_GROUP = re.compile(
    r"^the |\s(and|&)\s|,.*,|\b(team|project|group|community|collaboration|authors)$", re.IGNORECASE
)
_VERBS = {"proved": "proves in Lean 4", "refuted": "refutes in Lean 4", "measured": "measures"}
_OUTCOMES = {
    "agrees": ", and its figures agree with the paper's",
    "partly": ", and not all of its figures agree with the paper's",
    "disagrees": ", and its figures do not agree with the paper's",
    "inconclusive": ", in a run too unlike the paper's to tell whether that holds",
    "ours": ", with no figure of the paper's to compare",
    None: "",
}


@dataclass(frozen=True)
class Reference:
    claim: Claim
    pin: Pin
    paper: Paper
    project: Settings
    token: Token
    key: str
    #: For a measured claim, how its figures compare.
    outcome: str

    @property
    def authors(self) -> str:
        return self.project.authors or f"The {self.project.name} authors"

    @property
    def year(self) -> int:
        return self.project.year or date.today().year

    def sentence(self, text: Callable[[str], str], ours: str, theirs: str, quoted: str) -> str:
        subject = _SUBJECTS[self.claim.relation].format(
            paper=f"{text(_short(self.paper))}{theirs}", project=self.project.name
        )
        statement = quoted.replace("…", text(self.claim.statement.rstrip(".")))
        verb = _VERBS[self.pin.status]
        return f"{self.project.name}{ours} {verb} {subject}: {statement}{self.outcome}."

    def details(self, text: Callable[[str], str], code: Callable[[str], str]) -> str:
        lean = "".join(f" Lean: {code(name)}." for name in self.pin.theorems[:1])
        instead = "".join(f" True instead: {code(name)}." for name in self.claim.instead[:1])
        status = f"Status: {self.pin.status} ({self.claim.relation})."
        release = f" Release {text(self.project.release)}." if self.project.release else ""
        return f"{status}{lean}{instead}{release} {code(str(self.token))}"


def reference(library: Library, claim_id: str) -> Reference:
    claim = library.ledger.claim(claim_id)
    if (pin := library.lock.current(claim)) is None:
        raise CheckFailed(f"{claim.id}: {STALE}")
    if pin.status == "open":
        raise CheckFailed(f"{claim.id} is open, so it cannot be cited. Missing: {claim.missing}")
    if withdrawal := library.withdrawal(pin.fingerprint):
        raise CheckFailed(f"{claim.id} was {withdrawal}")
    outcome = _OUTCOMES[library.outcome_of(claim)]
    paper, scheme = library.ledger.papers[claim.paper], Scheme.of(library)
    token, key = scheme.token(claim.id, pin.fingerprint), scheme.key_prefix + claim.id
    return Reference(claim, pin, paper, library.project.settings, token, key, outcome)


def cite(library: Library, claim_ids: Sequence[str], style: str = "bibtex") -> str:
    if style not in FORMATS:
        raise InputError(unknown("format", style, FORMATS))
    references = [reference(library, claim_id) for claim_id in dict.fromkeys(claim_ids)]
    papers = list(dict.fromkeys(entry.paper for entry in references))
    write = {"bibtex": _bibtex, "latex": _latex, "markdown": _markdown}[style]
    return "\n\n".join(write(references, papers)) + "\n"


def _short(paper: Paper) -> str:
    names = list(map(_surname, paper.authors))
    return " and ".join(names) if len(names) < 3 else f"{names[0]} et al."


def _surname(author: str) -> str:
    if _is_group(author):
        return author
    return author.partition(",")[0] if "," in author else author.split()[-1]


def _is_group(author: str) -> bool:
    """Such as `The Sorting project`, which has no surname."""
    return bool(_GROUP.search(author))


def _paper_key(paper: Paper) -> str:
    if paper.arxiv:
        return f"arxiv-{paper.arxiv.replace('/', '-')}"
    return "paper-" + "-".join(re.findall(r"[a-z0-9]+", f"{paper.name} {paper.title}".lower())[:6])


def _listed(*parts: object) -> str:
    """What is known of where and when a paper appeared, as a sentence."""
    known = [str(part) for part in parts if part]
    return f" {', '.join(known)}." if known else ""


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
    """Blackboard letters become bold ones, which need no package."""
    return _encoder()(text).replace(r"\mathbb{", r"\mathbf{")


def _latex_links(paper: Paper) -> list[str]:
    """An address is set as code, where `--` stays two hyphens, and may break after a slash."""
    return [
        label if label.startswith("arXiv:") else _latex_code(label).replace("/", r"/\allowbreak{}")
        for label in paper.links
    ]


def _latex_code(text: str) -> str:
    """Long Lean names may break. The token has no underscore, and stays in one piece."""
    return r"\texttt{" + latex_text(text).replace(r"\_", r"\_\allowbreak{}") + "}"


def _latex_sentence(entry: Reference) -> str:
    ours, theirs = rf"~\cite{{{entry.key}}}", rf"~\cite{{{_paper_key(entry.paper)}}}"
    return entry.sentence(latex_text, ours, theirs, "``…''")


def _caveat(entry: Reference) -> str:
    return f"It does not show: {entry.claim.does_not_show}"


def _bibtex_author(author: str) -> str:
    """Braces keep a group's name whole, and an accented letter in one piece."""
    text = latex_text(author)
    return f"{{{text}}}" if _is_group(author) else re.sub(r"\\\.I|\\c\{s\}", r"{\g<0>}", text)


def _bibtex(references: list[Reference], papers: list[Paper]) -> list[str]:
    def entry(key: str, **fields: object) -> str:
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        # BibTeX counts even an escaped brace.
        lines = lines.replace(r"\{", r"{\textbraceleft}").replace(r"\}", r"{\textbraceright}")
        return f"@misc{{{key},\n{lines}}}"

    # BibTeX starts an entry at an at sign, even in a comment.
    sentences = [
        f"% {_latex_sentence(r)}\n% {latex_text(_caveat(r))}".replace("@", " at ")
        for r in references
    ]
    theirs = [
        entry(
            _paper_key(paper),
            author=" and ".join(map(_bibtex_author, paper.authors)),
            title=f"{{{latex_text(paper.title)}}}",
            year=paper.published,
            howpublished=", ".join(_latex_links(paper)),
        )
        for paper in papers
    ]
    ours = [
        entry(
            r.key,
            author=f"{{{latex_text(r.authors)}}}",
            title=f"{{{r.project.name}, claim {r.claim.id}}}",
            year=r.year,
            note=r.details(latex_text, _latex_code),
        )
        for r in references
    ]
    return sentences + theirs + ours


def _latex(references: list[Reference], papers: list[Paper]) -> list[str]:
    items = [
        rf"\bibitem{{{_paper_key(paper)}}} {latex_text(', '.join(paper.authors))}. "
        f"{latex_text(paper.title)}.{_listed(*_latex_links(paper), paper.published)}"
        for paper in papers
    ]
    items += [
        rf"\bibitem{{{r.key}}} {latex_text(r.authors)}. {r.project.name}, {r.year}. "
        f"{r.details(latex_text, _latex_code)}"
        for r in references
    ]
    sentences = [f"{_latex_sentence(r)}\n% {latex_text(_caveat(r))}" for r in references]
    lines = [r"\begin{thebibliography}{99}\raggedright", *items, r"\end{thebibliography}"]
    return [*sentences, "\n".join(lines)]


def _markdown(references: list[Reference], papers: list[Paper]) -> list[str]:
    def text(words: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|$~&]", r"\\\g<0>", words)

    def sentence(r: Reference) -> str:
        year = f" ({r.paper.published})" if r.paper.published else ""
        return f"{r.sentence(text, '', year, '“…”')} {text(_caveat(r))}"

    def item(paper: Paper) -> str:
        links = [f"[{text(label)}]({quote(url, ':/?=&#%')})" for label, url in paper.links.items()]
        authors, title = text(", ".join(paper.authors)), text(paper.title)
        return f"- {authors}. *{title}*.{_listed(*links, paper.published)}"

    sentences, items = map(sentence, references), list(map(item, papers))
    items += [
        f"- {text(r.authors)}. *{r.project.name}*, {r.year}. {r.details(text, '`{}`'.format)}"
        for r in references
    ]
    return [*sentences, "\n".join(items)]
