"""Where a cited statement stands today, by the lock."""

from dataclasses import dataclass, field, replace

from attnproof.core.citations.tokens import LEAST_DIGITS, Scheme, Token
from attnproof.errors import unknown
from attnproof.ledger.entries import Claim, Paper
from attnproof.ledger.errata import Erratum
from attnproof.ledger.library import STALE, Library
from attnproof.ledger.lock import PaperPin, Pin
from attnproof.ledger.wording import verdict_of


@dataclass(frozen=True)
class Standing:
    claim: Claim | None = None
    #: The statement that was cited, which may be an earlier one.
    pin: Pin | None = None
    superseded: bool = False
    #: Why the citation fails, if it does.
    problem: str = ""
    errata: tuple[Erratum, ...] = ()
    #: The revision that it was cited at, of each dependency that has moved since.
    cited_at: dict[str, str] = field(default_factory=dict)
    #: What to cite today in place of a retired or superseded statement, with each one's verdict.
    successors: dict[str, str] = field(default_factory=dict)
    #: For a citation of a whole paper: the verdict that was cited, and each claim in it.
    paper: Paper | None = None
    verdict: PaperPin | None = None
    parts: dict[str, Pin] = field(default_factory=dict)

    @property
    def claim_ids(self) -> list[str]:
        """The claims that must hold for the citation to."""
        if self.claim:
            return [self.claim.id]
        return [name for name, pin in self.parts.items() if pin.status != "open"]


def standing_of(token: Token, library: Library) -> Standing:
    if token.is_computed:
        return Standing(problem="a macro puts this token together. Verify the PDF instead.")
    claims, project = library.ledger.claims, library.project.settings.name
    if token.project != project:
        return Standing(
            problem=f"this token is of another project, {token.project}, so it was not checked. "
            f"Verify it there, with --project DIR, and pass --except {token.project} here."
        )
    # Hyphenation adds hyphens, and taking them out again removes real ones.
    bare = token.claim_id.replace("-", "")
    claim = next((claim for name, claim in claims.items() if name.replace("-", "") == bare), None)
    if claim is None and token.claim_id in library.ledger.papers:
        return _of_paper(library.ledger.papers[token.claim_id], token, library)
    if claim is None:
        return Standing(problem=unknown("claim", token.claim_id, claims))
    standing = _of_claim(claim, token, library)
    successors = _successors(claim, library) if claim.retired or standing.superseded else {}
    return replace(standing, errata=tuple(library.errata_of(claim)), successors=successors)


def _successors(claim: Claim, library: Library) -> dict[str, str]:
    names = claim.instead if claim.retired else [claim.id]
    pins = {name: library.lock.current(library.ledger.claims[name]) for name in names}
    scheme = Scheme.of(library)
    return {
        name if pin.status == "open" else str(scheme.token(name, pin.fingerprint)): verdict_of(pin)
        for name, pin in pins.items()
        if pin
    }


def _of_paper(paper: Paper, token: Token, library: Library) -> Standing:
    if (current := library.verdict_on(paper.name)) is None:
        return Standing(paper=paper, problem=STALE)
    today = str(Scheme.of(library).token(paper.name, current.fingerprint))
    known = library.lock.papers[paper.name] if len(token.fingerprint) >= LEAST_DIGITS else []
    cited = next((pin for pin in known if pin.fingerprint.startswith(token.fingerprint)), None)
    if cited is None:
        return Standing(paper=paper, problem=f"unknown or short fingerprint. Today: {today}")
    # The lock keeps no earlier pin of a claim that was open.
    parts = {
        name: library.lock.pin_of(name, start) or Pin() for name, start in cited.claims.items()
    }
    withdrawals = filter(None, map(library.withdrawal, cited.claims.values()))
    return Standing(
        paper=paper,
        verdict=cited,
        parts=parts,
        superseded=cited != current,
        successors={} if cited == current else {today: "the verdict as it stands"},
        problem=next((f"{erratum.claim} was {erratum}" for erratum in withdrawals), ""),
        errata=tuple(erratum for erratum in library.errata if erratum.claim in parts),
    )


def _of_claim(claim: Claim, token: Token, library: Library) -> Standing:
    lock = library.lock
    if (current := lock.current(claim)) is None:
        return Standing(claim, problem=STALE)
    today = Scheme.of(library).token(claim.id, current.fingerprint)
    if len(token.fingerprint) < LEAST_DIGITS:
        return Standing(claim, problem=f"the fingerprint is missing or cut short. Today: {today}")
    withdrawal = library.withdrawal(token.fingerprint)
    if withdrawal and withdrawal.claim == claim.id:
        return Standing(claim, problem=f"this statement was {withdrawal}")
    if current.fingerprint.startswith(token.fingerprint):
        problem = f"the claim is open: {claim.missing}" if current.status == "open" else ""
        return Standing(claim, current, problem=problem)
    if earlier := lock.pin_of(claim.id, token.fingerprint):
        if earlier.says_the_same_as(current):
            return _of_claim(claim, replace(token, fingerprint=current.fingerprint), library)
        moved = dict(sorted(earlier.dependencies.items() - current.dependencies.items()))
        return Standing(claim, earlier, superseded=True, cited_at=moved)
    return Standing(
        claim, problem=f"unknown fingerprint: mistyped, or from a newer release. Today: {today}"
    )
