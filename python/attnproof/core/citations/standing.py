"""Where a cited statement stands today, by the lock."""

from dataclasses import dataclass, field, replace

from attnproof.core.citations.tokens import LEAST_DIGITS, Scheme, Token
from attnproof.errors import unknown
from attnproof.ledger.entries import Claim
from attnproof.ledger.errata import Erratum
from attnproof.ledger.library import STALE, Library
from attnproof.ledger.lock import Pin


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
    if claim is None:
        return Standing(problem=unknown("claim", token.claim_id, claims))
    return replace(_of_claim(claim, token, library), errata=tuple(library.errata_of(claim)))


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
    for earlier in lock.superseded.get(claim.id, []):
        if earlier.fingerprint.startswith(token.fingerprint):
            moved = dict(sorted(earlier.dependencies.items() - current.dependencies.items()))
            return Standing(claim, earlier, superseded=True, cited_at=moved)
    return Standing(
        claim, problem=f"unknown fingerprint: mistyped, or from a newer release. Today: {today}"
    )
