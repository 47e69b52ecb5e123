"""The ledger, the lock and the errata together: all that is known without running Lean."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from attnproof.ledger.entries import Claim, Ledger, load_ledger
from attnproof.ledger.errata import Erratum, read_errata
from attnproof.ledger.lock import RELOCK, Lock, read_lock
from attnproof.ledger.project import Project

if TYPE_CHECKING:
    from attnproof.ledger.record import Record

#: How a measured claim's figures compare with the paper's. `ours` if the paper gives none.
Outcome = Literal["agrees", "partly", "disagrees", "inconclusive", "ours"]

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

    def outcome_of(self, claim: Claim) -> Outcome | None:
        """None unless the claim has a record."""
        if not claim.experiment or not (record := self.record_of(claim)):
            return None
        if claim.inconclusive:
            return "inconclusive"
        met = [figure.agrees for figure in record.figures if figure.agrees is not None]
        if not met:
            return "ours"
        return "agrees" if all(met) else "partly" if any(met) else "disagrees"


def open_library(project: Project) -> Library:
    ledger = load_ledger(project.ledger_files())
    errata = read_errata(project.root / project.settings.errata, ledger)
    return Library(project, ledger, read_lock(ledger), errata)
