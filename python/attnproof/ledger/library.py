"""The ledger, the lock and the errata together: all that is known without running Lean."""

from dataclasses import dataclass

from attnproof.ledger.entries import Claim, Ledger, load_ledger
from attnproof.ledger.errata import Erratum, read_errata
from attnproof.ledger.lock import Lock, read_lock
from attnproof.ledger.project import Project

STALE = "the ledger has changed since the last audit. Run `make lock`."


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


def open_library(project: Project) -> Library:
    ledger = load_ledger(project.claims_folder)
    errata = read_errata(project.errata_path, ledger)
    return Library(project, ledger, read_lock(project.lock_path), errata)
