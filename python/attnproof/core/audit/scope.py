"""How much of a project some claims need, by the lock."""

from collections.abc import Callable
from functools import cached_property

from attnproof.core.audit.report import Audit, run_audit
from attnproof.core.checker import Checker
from attnproof.core.lake.workspace import Workspace, open_workspace
from attnproof.ledger.entries import Claim
from attnproof.ledger.library import Library
from attnproof.ledger.lock import Pin


class Scope:
    """Some claims with their checks, or with `None` the whole project."""

    def __init__(self, library: Library, claims: list[Claim] | None) -> None:
        ledger = library.ledger
        self.library, self.whole = library, claims is None
        self.claims = list(ledger.claims.values()) if claims is None else claims
        used = {name for claim in self.claims for name in claim.checks}
        self.checks = [c for c in ledger.checks.values() if self.whole or c.name in used]

    @cached_property
    def workspace(self) -> Workspace:
        """Opened on first use, since a measured claim needs no Lean."""
        return open_workspace(self.library.project)

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.workspace, self.library.ledger, built=self._programs())

    def audit(self, afresh: bool, progress: Callable[[str], None]) -> Audit:
        """Build and audit the modules that the lock names. If the theorems and their witnesses are
        not all there, the lock is out of date, and the whole project is searched."""
        pins = self._pins()
        theorems = {name for claim in self.claims for name in claim.theorems}
        theorems |= {name for pin in pins for name in pin.theorems}
        theorems |= {check.soundness for check in self.checks}
        if not theorems and not self.whole:
            return Audit()

        def audited(modules: set[str]) -> Audit:
            progress("Building the proofs")
            self.workspace.build(sorted(modules), self._programs())
            progress("Auditing the proofs")
            return run_audit(self.workspace, modules, theorems, afresh)

        everything, papers = set(self.workspace.modules), self.library.ledger.papers
        named = {module for pin in pins for module in pin.modules}
        named |= {papers[check.paper].checker_module for check in self.checks}
        if named and named < everything and not self.whole:
            audit = audited(named)
            found = {*audit.theorems, *(w for t in audit.theorems.values() for w in t.witnesses)}
            if theorems | {witness for pin in pins for witness in pin.witnesses} <= found:
                return audit
        return audited(everything)

    def _pins(self) -> list[Pin]:
        """Today's in the lock, and those of earlier statements that can still be cited."""
        lock = self.library.lock
        pins = [lock.claims.get(claim.id) for claim in self.claims]
        pins += [pin for claim in self.claims for pin in lock.superseded.get(claim.id, [])]
        pins += [lock.checks.get(check.name) for check in self.checks]
        return [pin for pin in pins if pin and not self.library.withdrawal(pin.fingerprint)]

    def _programs(self) -> list[str]:
        return sorted({self.library.ledger.papers[check.paper].checker for check in self.checks})
