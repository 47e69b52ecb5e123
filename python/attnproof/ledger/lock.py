"""The lock: what the audit last found for each claim, pinned by a fingerprint."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from attnproof.errors import InputError
from attnproof.files import read_text, write_atomically
from attnproof.ledger.entries import Claim

FORMAT = "attnproof.lock"
VERSION = 1
FINGERPRINT_VERSION = 1

Status = Literal["proved", "refuted", "measured", "open"]


@dataclass(frozen=True)
class Pin:
    status: Status = "open"
    fingerprint: str = ""
    #: The digest of the Lean statements with the definitions they reach, or of the figures.
    content: str = ""
    theorems: list[str] = field(default_factory=list)
    axioms: list[str] = field(default_factory=list)
    witnesses: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    #: The claim's wording, which outlives the ledger's once the pin is superseded.
    statement: str = ""
    relation: str = ""


@dataclass(frozen=True)
class CheckResult:
    name: str
    subject: str
    ok: bool
    #: `checked` or `kernel` by a proved Lean checker; `sampled` or `recomputed` by rerunning a
    #: shipped checkpoint.
    level: str
    message: str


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
    results: list[CheckResult] = field(default_factory=list)

    def current(self, claim: Claim) -> Pin | None:
        """The claim's pin, unless the ledger has changed since the audit."""
        pin = self.claims.get(claim.id)
        if pin is None or pin.fingerprint != fingerprint(claim, pin.content):
            return None
        return pin if pin.theorems == list(claim.theorems) else None


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def fingerprint(claim: Claim, content: str) -> str:
    return digest([FINGERPRINT_VERSION, claim.id, claim.statement, content])


def read_lock(path: Path) -> Lock:
    mend = "Restore it: it also keeps the fingerprints of earlier releases."
    if not path.exists():
        return Lock()
    text = read_text(path)
    try:
        stored = json.loads(text)
        if (stored["format"], stored["version"]) != (FORMAT, VERSION):
            raise ValueError(f"it is not of format {FORMAT}, version {VERSION}")
        return Lock(
            {name: Pin(**pin) for name, pin in stored["claims"].items()},
            {name: Pin(**pin) for name, pin in stored["checks"].items()},
            {name: Declaration(**entry) for name, entry in stored["declarations"].items()},
            {name: [Pin(**p) for p in pins] for name, pins in stored.get("superseded", {}).items()},
            [CheckResult(**result) for result in stored.get("results", [])],
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: the lock is damaged ({error}). {mend}") from None


def write_lock(path: Path, lock: Lock) -> None:
    header = {"format": FORMAT, "version": VERSION, "fingerprint_version": FINGERPRINT_VERSION}
    write_atomically(path, json.dumps(header | asdict(lock), indent=1, ensure_ascii=False) + "\n")
