"""The ledger, the lock and the errata together: all that is known without running Lean."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from attnproof.ledger.entries import Claim, Ledger, load_ledger
from attnproof.ledger.errata import Erratum, read_errata
from attnproof.ledger.lock import RELOCK, Lock, PaperPin, paper_pin, read_lock
from attnproof.ledger.project import Project

if TYPE_CHECKING:
    from attnproof.ledger.record import Record

STALE = f"the ledger has changed since the last audit, so {RELOCK}."


@dataclass(frozen=True)
class Library:
    project: Project
    ledger: Ledger
    lock: Lock
    errata: list[Erratum]

    def errata_of(self, claim: Claim) -> list[Erratum]:
        return [erratum for erratum in self.errata if erratum.claim == claim.id]

    def withdrawal(self, fingerprint: str) -> Erratum | None:
        """Of the statement whose fingerprint starts so."""
        withdrawn = (erratum for erratum in self.errata if erratum.kind == "withdrawn")
        return next((e for e in withdrawn if e.fingerprint.startswith(fingerprint)), None)

    def assets_of(self, claim: Claim) -> Path:
        """The folder of its paper's records and checkpoints."""
        package = self.ledger.papers[claim.paper].package
        beside = self.ledger.files[claim.paper].parent
        return (self.project.python.joinpath(*package.split(".")) if package else beside) / "assets"

    def record_of(self, claim: Claim) -> "Record | None":
        from attnproof.ledger.record import find_record

        return find_record(claim.id, self.assets_of(claim)) if claim.experiment else None

    def verdict_on(self, paper: str) -> PaperPin | None:
        """The paper's pin, unless the ledger has changed since the audit."""
        if not all(map(self.lock.current, self.ledger.listed(paper))):
            return None
        pin = paper_pin(self.ledger, self.lock, paper)
        return pin if pin in self.lock.papers.get(paper, []) else None


def open_library(project: Project) -> Library:
    ledger = load_ledger(project.ledger_files())
    errata = read_errata(project.root / project.settings.errata, ledger)
    return Library(project, ledger, read_lock(ledger), errata)
