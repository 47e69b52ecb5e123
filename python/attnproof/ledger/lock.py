"""The lock: what the audit last found for each claim, pinned by a fingerprint.

Each file of the ledger has its own lock beside it. In memory they are one.
"""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from attnproof.errors import InputError
from attnproof.files import read_text, write_atomically
from attnproof.ledger.entries import Claim, Ledger

FORMAT = "attnproof.lock"
VERSION = 3
FINGERPRINT_VERSION = 2
RELOCK = "run `attnproof verify --update-lock`"

Status = Literal["proved", "refuted", "measured", "open"]
#: How a measured claim's figures compare with the paper's.
Outcome = Literal["agrees", "partly", "disagrees", "inconclusive", "ours"]


@dataclass(frozen=True)
class Pin:
    status: Status = "open"
    fingerprint: str = ""
    #: The digest of the Lean statements with the definitions they reach, or of the figures.
    content: str = ""
    #: The revision of each Lake package that the project requires.
    dependencies: dict[str, str] = field(default_factory=dict)
    theorems: list[str] = field(default_factory=list)
    axioms: list[str] = field(default_factory=list)
    witnesses: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    #: Where its theorems and witnesses are, so that `verify` can build no more than it needs.
    modules: list[str] = field(default_factory=list, compare=False)
    #: The claim's wording, which outlives the ledger's once the pin is superseded.
    statement: str = ""
    relation: str = ""
    #: None unless it is measured, and in a fingerprint of version 1.
    outcome: Outcome | None = None

    def says_the_same_as(self, later: "Pin") -> bool:
        """Whether the two differ only in the version of their fingerprint."""
        parts = ("status", "statement", "relation", "content", "dependencies")
        same = all(getattr(self, part) == getattr(later, part) for part in parts)
        return same and self.outcome is None


@dataclass(frozen=True)
class PaperPin:
    """The verdict on a paper as a whole."""

    fingerprint: str
    verdict: str
    #: The fingerprint of each claim that it counts.
    claims: dict[str, str]


@dataclass(frozen=True)
class Checked:
    """A certificate or a checkpoint that was checked. The lock keeps no more of it, since rounding
    errors differ from machine to machine."""

    name: str
    subject: str
    ok: bool
    #: `checked` or `kernel` by a proved Lean checker; `sampled` or `recomputed` by rerunning a
    #: shipped checkpoint.
    level: str


@dataclass(frozen=True)
class Declaration:
    file: str
    #: A theorem's statement as Lean prints it, or a definition's source.
    text: str
    #: The declarations that its meaning mentions.
    uses: list[str] = field(default_factory=list, compare=False)
    #: For a theorem, the other cited theorems that its proof rests on.
    builds_on: list[str] = field(default_factory=list, compare=False)

    @property
    def code(self) -> str:
        """The text without comments and layout."""
        return " ".join(re.sub(r"/-.*?-/|--[^\n]*", " ", self.text, flags=re.DOTALL).split())


@dataclass(frozen=True)
class Lock:
    claims: dict[str, Pin] = field(default_factory=dict)
    #: The soundness theorem of each bridge check.
    checks: dict[str, Pin] = field(default_factory=dict)
    declarations: dict[str, Declaration] = field(default_factory=dict)
    #: Each claim's earlier statements, which can still be cited.
    superseded: dict[str, list[Pin]] = field(default_factory=dict)
    #: What the bridge found when the lock was written.
    results: list[Checked] = field(default_factory=list)
    #: Each paper's verdicts, the latest last.
    papers: dict[str, list[PaperPin]] = field(default_factory=dict)

    def current(self, claim: Claim) -> Pin | None:
        """The claim's pin, unless the ledger has changed since the audit."""
        pin = self.claims.get(claim.id)
        if pin is None or pin.fingerprint != fingerprint(claim, pin):
            return None
        return pin if pin.theorems == list(claim.theorems) else None

    def pin_of(self, claim_id: str, start: str) -> Pin | None:
        """The claim's pin, today's or an earlier one, whose fingerprint starts so."""
        known = [*filter(None, [self.claims.get(claim_id)]), *self.superseded.get(claim_id, [])]
        return next((pin for pin in known if pin.fingerprint.startswith(start)), None)


class _Header(msgspec.Struct):
    format: Literal["attnproof.lock"]
    #: Version 2 adds a pin's dependencies and modules, and drops a result's message. Version 3
    #: adds a pin's outcome, and the papers.
    version: Literal[1, 2, 3]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def fingerprint(claim: Claim, pin: Pin) -> str:
    """Of the claim as the ledger words it, and of what the audit found in `pin`."""
    verdict = [pin.status, pin.outcome, claim.relation]
    criteria = [msgspec.to_builtins(claim.criteria), bool(claim.inconclusive)]
    pinned = [claim.id, claim.statement, pin.content, *verdict, *criteria, pin.dependencies]
    return digest([FINGERPRINT_VERSION, *pinned])


def paper_pin(ledger: Ledger, lock: Lock, paper: str) -> PaperPin:
    claims = {claim.id: lock.claims[claim.id].fingerprint for claim in ledger.listed(paper)}
    verdict = ledger.papers[paper].verdict
    return PaperPin(digest([FINGERPRINT_VERSION, paper, verdict, claims]), verdict, claims)


def read_lock(ledger: Ledger) -> Lock:
    """The locks of all the ledger's files. One that is missing is empty."""
    lock = Lock()
    for path in ledger.files.values():
        part = read_lock_file(path.with_suffix(".lock"))
        lock.claims.update(part.claims)
        lock.checks.update(part.checks)
        lock.declarations.update(part.declarations)
        lock.superseded.update(part.superseded)
        lock.results.extend(part.results)
        lock.papers.update(part.papers)
    return lock


def read_lock_file(path: Path) -> Lock:
    if not path.exists():
        return Lock()
    text = read_text(path)
    try:
        msgspec.json.decode(text, type=_Header)
        return msgspec.json.decode(text, type=Lock)
    except msgspec.DecodeError as error:
        raise InputError(
            f"{path}: the lock is damaged, or from a newer release ({error}). "
            "Restore it: it also keeps the fingerprints of earlier releases."
        ) from None


def write_lock(ledger: Ledger, lock: Lock) -> None:
    header = {"format": FORMAT, "version": VERSION, "fingerprint_version": FINGERPRINT_VERSION}
    for paper, path in ledger.files.items():
        stored = header | asdict(_part_of(lock, ledger, paper))
        text = json.dumps(stored, indent=1, ensure_ascii=False) + "\n"
        write_atomically(path.with_suffix(".lock"), text)


def _part_of(lock: Lock, ledger: Ledger, paper: str) -> Lock:
    claims = {claim.id: lock.claims[claim.id] for claim in ledger.of_paper(paper)}
    checks = {name: pin for name, pin in lock.checks.items() if ledger.checks[name].paper == paper}
    pins = [*claims.values(), *checks.values()]
    shown = {name for pin in pins for name in pin.theorems + pin.definitions}
    return Lock(
        claims,
        checks,
        {name: entry for name, entry in lock.declarations.items() if name in shown},
        {name: earlier for name, earlier in lock.superseded.items() if name in claims},
        [result for result in lock.results if result.name in claims or result.name in checks],
        {name: verdicts for name, verdicts in lock.papers.items() if name == paper},
    )
