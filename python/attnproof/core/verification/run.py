"""Building the proofs, auditing them, running the models and having Lean check them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from attnproof.core.audit.pins import assess, broken_promises, staleness, supersede
from attnproof.core.audit.report import Audit
from attnproof.core.audit.scope import Scope
from attnproof.core.checker import Checker, Verdict, read_certificate
from attnproof.core.lake.workspace import BuildFailed
from attnproof.core.verification.results import (
    CheckResult,
    ClaimResult,
    Verification,
    unless_settled,
)
from attnproof.errors import AttnProofError, InputError
from attnproof.ledger.entries import Check, Claim
from attnproof.ledger.library import STALE, Library, open_library
from attnproof.ledger.lock import Checked, Lock, Pin, paper_pin, write_lock
from attnproof.ledger.project import Project, find_project


def verify(
    names: Sequence[str] = (),
    project: Project | None = None,
    *,
    update_lock: bool = False,
    deep: bool = False,
    progress: Callable[[str], None] = lambda stage: None,
) -> Verification:
    """Verify the claims named by id or by paper, or all. An open claim fails only if named.

    Only what the claims need is built and audited, unless the lock is to be written.
    """
    library = open_library(project or find_project())
    claims = library.ledger.select(names)
    if update_lock and library.project.installed:
        raise InputError("--update-lock works in a checkout, not in an installed copy")
    scope = Scope(library, claims if names and not update_lock else None)
    try:
        audit = scope.audit(deep, progress)
    except BuildFailed as failure:
        return Verification([_unbuilt(claim, failure) for claim in claims], [], [str(failure)])
    findings = assess(scope, audit)
    fresh, problems = findings.lock, findings.claim_problems
    supersede(library.lock, fresh, audit)
    verification = Verification(problems=findings.general_problems, audited=True)
    verification.notes += findings.notes
    if dropped := sorted(library.lock.claims.keys() - library.ledger.claims.keys()):
        verification.problems.append(
            f"the lock has claims that the ledger lacks: {', '.join(dropped)}. Put them back, "
            "so that their citations hold. If nothing in the lock was ever cited, delete the lock."
        )
    if not names and not update_lock:
        verification.problems += _stale_verdicts(library)
    for claim in scope.claims:
        problems[claim.id] = problems[claim.id] or _against_the_lock(
            library, fresh, audit, claim, update_lock
        )

    for check in library.ledger.checks.values():
        if any(check.name in claim.checks for claim in claims):
            progress(f"Running {check.name}")
            verification.checks += _run_check(scope.checker, check, deep)
    for claim in claims:
        pin = fresh.claims[claim.id]
        if pin.status == "measured":
            progress(f"Rerunning the checkpoints of {claim.id}")
            verification.checks += _rerun_checkpoints(library, claim, deep)
        own = problems[claim.id] or unless_settled(library, claim, pin, names)
        verification.claims.append(ClaimResult(claim, pin, own + _failures(verification, claim)))
    if update_lock and not verification.problems and not any(problems.values()):
        _write(library, fresh, verification.checks)
        verification.locked = True
    elif update_lock:
        unnamed = [claim.id for claim in scope.claims if problems[claim.id] and claim not in claims]
        verification.problems += [f"{name}: {problems[name][0]}" for name in unnamed]
    return verification


def _stale_verdicts(library: Library) -> list[str]:
    """Only where no claim is stale, which says more."""
    return [
        f"the verdict on {paper}: {STALE}"
        for paper in library.ledger.papers
        if all(map(library.lock.current, library.ledger.listed(paper)))
        and not library.verdict_on(paper)
    ]


def _against_the_lock(
    library: Library, fresh: Lock, audit: Audit, claim: Claim, updating: bool
) -> list[str]:
    stale = [] if updating else staleness(library.lock, fresh, claim)
    earlier = fresh.superseded.get(claim.id, [])
    kept = [pin for pin in earlier if not library.withdrawal(pin.fingerprint)]
    return stale or broken_promises(audit, kept, library.project.settings.errata)


def _write(library: Library, fresh: Lock, checks: list[CheckResult]) -> None:
    rerun = {check.name for check in checks}
    fresh.results.extend(result for result in library.lock.results if result.name not in rerun)
    fresh.results.extend(Checked(c.name, c.subject, c.ok, c.level) for c in checks)
    fresh.results.sort(key=lambda result: result.name)
    for paper in library.ledger.papers:
        today = paper_pin(library.ledger, fresh, paper)
        earlier = [pin for pin in library.lock.papers.get(paper, []) if pin != today]
        fresh.papers[paper] = [*earlier, today]
    write_lock(library.ledger, fresh)


def _unbuilt(claim: Claim, failure: BuildFailed) -> ClaimResult:
    own = [
        f"{name} does not build: {error.place}: {error.message}"
        for error in failure.errors
        for name in claim.theorems
        if f".{name}".endswith(f".{error.declaration}")
    ]
    cause = str(failure).splitlines()[1:2]
    unchecked = [f"not checked, because the build failed: {''.join(cause)}"]
    problems = own[:3] or (unchecked if claim.theorems or claim.experiment else [])
    return ClaimResult(claim, Pin(theorems=list(claim.theorems)), problems)


def _verdict(
    checker: Checker, subject: str, certificate: dict[str, Any] | Path, deep: bool
) -> Verdict:
    if isinstance(certificate, Path):
        return checker.check(read_certificate(certificate), False, subject, certificate.parent)
    if deep:
        # A certificate past the kernel's limit keeps the level `checked`.
        with suppress(InputError):
            return checker.check(certificate, kernel=True, source=subject)
    return checker.check(certificate, source=subject)


def _run_check(checker: Checker, check: Check, deep: bool) -> list[CheckResult]:
    results = []
    try:
        for subject, certificate in checker.workspace.project.resolve(check.export)():
            verdict = _verdict(checker, subject, certificate, deep)
            ok, message = verdict.ok, verdict.message
            if ok and verdict.theorem != check.soundness:
                ok, message = False, f"accepted under {verdict.theorem}, not {check.soundness}"
            results.append(CheckResult(check.name, subject, ok, verdict.level, message))
    except AttnProofError as error:
        results.append(CheckResult(check.name, "export", False, "checked", str(error)))
    return results or [CheckResult(check.name, "export", False, "checked", "nothing was exported")]


def _rerun_checkpoints(library: Library, claim: Claim, deep: bool) -> list[CheckResult]:
    experiment = library.project.resolve(claim.experiment)
    level = "recomputed" if deep else "sampled"
    return [
        CheckResult(claim.id, outcome.subject, outcome.ok, level, outcome.message)
        for outcome in experiment.recheck(claim, library.assets_of(claim), deep)
    ]


def _failures(verification: Verification, claim: Claim) -> list[str]:
    return [
        f"{check.name} failed on {check.subject}: {check.message}"
        for check in verification.checks
        if not check.ok and check.name in (claim.id, *claim.checks)
    ]
