"""What a citation says of a claim or of a whole paper, before it is set in any format."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from attnproof.core.citations.tokens import Scheme, Token
from attnproof.errors import CheckFailed
from attnproof.ledger import wording
from attnproof.ledger.entries import Claim, Paper
from attnproof.ledger.library import STALE, Library
from attnproof.ledger.project import Settings

_VERBS = {"proved": "proves in Lean 4", "refuted": "refutes in Lean 4", "measured": "tests"}
_SUBJECTS = {
    "as published": "a claim of {paper}",
    "narrowed": "a narrowed form of a claim of {paper}",
    "repaired": "a repaired form of a claim of {paper}",
    "our reading": "its own reading of a claim of {paper}",
    "ours": "a statement of its own, which bears on {paper}",
}
_OUTCOMES = {
    "agrees": ", and its figures agree with the paper",
    "partly": ", and not all of its figures agree with the paper",
    "disagrees": ", and its figures do not agree with the paper",
    "inconclusive": ", in a run too unlike the paper's to tell whether it holds",
    "ours": ", with no figure of the paper's to compare",
    None: "",
}


@dataclass(frozen=True)
class Reference:
    paper: Paper
    project: Settings
    token: Token
    key: str
    title: str
    #: What the project did, with `{paper}` for the paper's authors.
    finding: str
    #: In the project's words.
    statement: str
    #: What a reader should not conclude, as a sentence.
    caveat: str
    #: Plain facts, each with its label.
    facts: dict[str, str]
    #: Lean names and ids, each with its label.
    names: dict[str, str]

    @property
    def authors(self) -> str:
        return self.project.authors or f"The {self.project.name} authors"

    @property
    def year(self) -> int:
        return self.project.year or date.today().year

    def sentence(self, text: Callable[[str], str], ours: str, theirs: str, quoted: str) -> str:
        """`ours` follows the project's name, and `theirs` names the paper."""
        name, statement = self.project.name, quoted.replace("…", text(self.statement))
        return (
            f"{name}{ours} {self.finding.format(paper=theirs)}. "
            f"The wording is {name}'s, not the paper's: {statement} {text(self.caveat)}"
        )

    def details(self, text: Callable[[str], str], code: Callable[[str], str]) -> str:
        facts = self.facts | {"Release": self.project.release}
        parts = [f"{label}: {text(v.rstrip('.'))}." for label, v in facts.items() if v]
        parts += [f"{label}: {code(name)}." for label, name in self.names.items() if name]
        return " ".join(filter(None, [*parts, text(self.project.obtain), code(str(self.token))]))


def reference(library: Library, name: str) -> Reference:
    """Of a claim or of a paper. Raises `CheckFailed` if it cannot be cited as it stands."""
    library.ledger.select([name])
    if name in library.ledger.claims:
        return _of_claim(library, library.ledger.claims[name])
    return _of_paper(library, library.ledger.papers[name])


def _of_claim(library: Library, claim: Claim) -> Reference:
    if claim.retired:
        instead = f" Cite {' or '.join(claim.instead)}." if claim.instead else ""
        raise CheckFailed(f"{claim.id} is retired. {claim.retired}{instead}")
    if (pin := library.lock.current(claim)) is None:
        raise CheckFailed(f"{claim.id}: {STALE}")
    if pin.status == "open":
        raise CheckFailed(f"{claim.id} is open, so it cannot be cited. Missing: {claim.missing}")
    if withdrawal := library.withdrawal(pin.fingerprint):
        raise CheckFailed(f"{claim.id} was {withdrawal}")
    paper, scheme = library.ledger.papers[claim.paper], Scheme.of(library)
    return Reference(
        paper,
        library.project.settings,
        scheme.token(claim.id, pin.fingerprint),
        scheme.key_prefix + claim.id,
        title=f"{scheme.project}, claim {claim.id}",
        finding=f"{_VERBS[pin.status]} {_SUBJECTS[claim.relation]}{_OUTCOMES[pin.outcome]}",
        statement=claim.statement,
        caveat=f"It does not show: {claim.does_not_show}",
        facts={
            "Status": wording.verdict_of(pin),
            "Where": wording.place_of(claim, paper),
            "Paper known from": wording.sources_of([claim]),
        },
        names={"Lean": "".join(pin.theorems[:1]), "True instead": "".join(claim.instead[:1])},
    )


def _of_paper(library: Library, paper: Paper) -> Reference:
    if (pin := library.verdict_on(paper.name)) is None:
        raise CheckFailed(f"{paper.name}: {STALE}")
    if withdrawn := [e for e in map(library.withdrawal, pin.claims.values()) if e]:
        raise CheckFailed(f"{withdrawn[0].claim} was {withdrawn[0]}")
    claims, scheme = library.ledger.listed(paper.name), Scheme.of(library)
    counts = wording.paper_tally(map(library.lock.current, claims))
    return Reference(
        paper,
        library.project.settings,
        scheme.token(paper.name, pin.fingerprint),
        scheme.key_prefix + paper.name,
        title=f"{scheme.project}, verdict on {paper.title}",
        finding="examines the claims of {paper}",
        statement=paper.verdict or counts,
        caveat="Each of its claims says what it does not show.",
        facts={"Claims": counts, "Paper known from": wording.sources_of(claims)},
        names={},
    )
