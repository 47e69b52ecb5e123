"""The lock: what the audit last found for each claim, pinned by a fingerprint.

Each file of the ledger has its own lock beside it. In memory they are one.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from attnproof.errors import InputError
from attnproof.files import read_text, write_atomically
from attnproof.ledger.entries import Claim, Ledger

FORMAT = "attnproof.lock"
VERSION = 2
FINGERPRINT_VERSION = 1
RELOCK = "run `attnproof verify --update-lock`"

Status = Literal["proved", "refuted", "measured", "open"]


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

    def current(self, claim: Claim) -> Pin | None:
        """The claim's pin, unless the ledger has changed since the audit."""
        pin = self.claims.get(claim.id)
        if pin is None or pin.fingerprint != fingerprint(claim, pin.content, pin.dependencies):
            return None
        return pin if pin.theorems == list(claim.theorems) else None


class _Header(msgspec.Struct):
    format: Literal["attnproof.lock"]
    #: Version 2 adds a pin's dependencies and modules, and drops a result's message.
    version: Literal[1, 2]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def fingerprint(claim: Claim, content: str, dependencies: Mapping[str, str]) -> str:
    pinned = [FINGERPRINT_VERSION, claim.id, claim.statement, content]
    return digest([*pinned, dependencies] if dependencies else pinned)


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
    )
