"""What a verification finds, and the quick one that only reads the lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from attnproof.ledger.entries import Claim
from attnproof.ledger.library import STALE, Library
from attnproof.ledger.lock import Checked, Pin


@dataclass(frozen=True)
class CheckResult(Checked):
    message: str


@dataclass(frozen=True)
class ClaimResult:
    claim: Claim
    pin: Pin
    problems: list[str]


@dataclass
class Verification:
    claims: list[ClaimResult] = field(default_factory=list)
    checks: list[CheckResult] = field(default_factory=list)
    #: Faults of the project as a whole.
    problems: list[str] = field(default_factory=list)
    #: What is worth saying, and fails nothing.
    notes: list[str] = field(default_factory=list)
    #: Whether Lean built the proofs and the audit ran.
    audited: bool = False
    #: Whether the lock was written.
    locked: bool = False

    @property
    def ok(self) -> bool:
        return not self.problems and not any(result.problems for result in self.claims)


def unless_settled(library: Library, claim: Claim, pin: Pin, names: Sequence[str]) -> list[str]:
    """An open claim fails only if it is named, and a withdrawn one always."""
    if withdrawal := library.withdrawal(pin.fingerprint):
        return [f"the claim as it stands was {withdrawal}"]
    if pin.status == "open" and claim.id in names:
        return [f"the claim is open: {claim.missing or 'its experiment has no committed record'}"]
    return []


def look_up(names: Sequence[str], library: Library) -> Verification:
    verification = Verification()
    for claim in library.ledger.select(names):
        pin = library.lock.current(claim)
        problems = unless_settled(library, claim, pin, names) if pin else [STALE]
        verification.claims.append(ClaimResult(claim, pin or Pin(), problems))
    return verification
