"""`verify`: build the proofs, audit them, run the models and have Lean check them."""

import pkgutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from attnproof.core.audit.report import run_audit
from attnproof.core.checker import Checker, Verdict
from attnproof.core.audit.pins import assess, broken_promises, cited_theorems, staleness, supersede
from attnproof.core.verification.results import ClaimResult, Verification, unless_settled
from attnproof.core.lake.workspace import BuildFailed, Workspace, open_workspace
from attnproof.errors import AttnProofError, InputError
from attnproof.ledger.entries import Check, Claim, Ledger
from attnproof.ledger.library import open_library
from attnproof.ledger.lock import CheckResult, Pin, write_lock
from attnproof.ledger.project import Project, find_project


def verify(
    names: Sequence[str] = (),
    project: Project | None = None,
    *,
    update_lock: bool = False,
    deep: bool = False,
    progress: Callable[[str], None] = lambda stage: None,
) -> Verification:
    """Verify the claims named by id or by paper, or all. An open claim fails only if named."""
    library = open_library(project := project or find_project())
    ledger, stored = library.ledger, library.lock
    claims = ledger.select(names)
    if update_lock and project.installed:
        raise InputError("--update-lock works in a checkout, not in an installed copy")
    workspace = open_workspace(project)
    progress("Building the proofs")
    try:
        workspace.build()
    except BuildFailed as failure:
        return Verification([_unbuilt(claim, failure) for claim in claims], [], [str(failure)])
    progress("Auditing the proofs")
    audit = run_audit(workspace, cited_theorems(ledger, stored), afresh=deep)
    findings = assess(project, ledger, audit)
    fresh, problems = findings.lock, findings.claim_problems
    supersede(stored, fresh)
    verification = Verification(problems=list(findings.general_problems), audited=True)
    if dropped := sorted(stored.claims.keys() - ledger.claims.keys()):
        verification.problems.append(f"the lock has claims that the ledger lacks: {dropped}")
    for claim in ledger.claims.values():
        stale = [] if update_lock or problems[claim.id] else staleness(stored, fresh, claim)
        earlier = fresh.superseded.get(claim.id, [])
        kept = [pin for pin in earlier if not library.withdrawal(pin.fingerprint)]
        problems[claim.id] = problems[claim.id] or stale or broken_promises(audit, kept)

    verification.checks += _run_bridge(workspace, ledger, claims, deep, progress)
    for claim in claims:
        pin = fresh.claims[claim.id]
        if pin.status == "measured":
            progress(f"Rerunning the checkpoints of {claim.id}")
            verification.checks += _rerun_checkpoints(project, claim, deep)
        own = problems[claim.id] or unless_settled(library, claim, pin, names)
        verification.claims.append(ClaimResult(claim, pin, own + _failures(verification, claim)))
    if update_lock and not verification.problems and not any(problems.values()):
        rerun = {check.name for check in verification.checks}
        fresh.results.extend(result for result in stored.results if result.name not in rerun)
        fresh.results.extend(verification.checks)
        write_lock(project.lock_path, fresh)
    return verification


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


def _run_bridge(
    workspace: Workspace,
    ledger: Ledger,
    claims: list[Claim],
    deep: bool,
    progress: Callable[[str], None],
) -> list[CheckResult]:
    wanted = [c for name, c in ledger.checks.items() if any(name in k.checks for k in claims)]
    if not wanted:
        return []
    checker = Checker(workspace, built=True)
    results = []
    for check in wanted:
        progress(f"Running {check.name}")
        results += _run_check(checker, check, deep)
    return results


def _verdict(checker: Checker, subject: str, certificate: dict[str, Any], deep: bool) -> Verdict:
    if deep:
        # A certificate past the kernel's limit keeps the level `checked`.
        with suppress(InputError):
            return checker.check(certificate, kernel=True, source=subject)
    return checker.check(certificate, source=subject)


def _run_check(checker: Checker, check: Check, deep: bool) -> list[CheckResult]:
    results = []
    try:
        for subject, certificate in pkgutil.resolve_name(check.export)():
            verdict = _verdict(checker, subject, certificate, deep)
            ok, message = verdict.ok, verdict.message
            if ok and verdict.theorem != check.soundness:
                ok, message = False, f"accepted under {verdict.theorem}, not {check.soundness}"
            results.append(CheckResult(check.name, subject, ok, verdict.level, message))
    except AttnProofError as error:
        results.append(CheckResult(check.name, "export", False, "checked", str(error)))
    return results or [CheckResult(check.name, "export", False, "checked", "nothing was exported")]


def _rerun_checkpoints(project: Project, claim: Claim, deep: bool) -> list[CheckResult]:
    from attnproof.experiments.recheck import recheck

    level = "recomputed" if deep else "sampled"
    return [
        CheckResult(claim.id, outcome.subject, outcome.ok, level, outcome.message)
        for outcome in recheck(claim, project.assets, deep)
    ]


def _failures(verification: Verification, claim: Claim) -> list[str]:
    return [
        f"{check.name} failed on {check.subject}: {check.message}"
        for check in verification.checks
        if not check.ok and check.name in (claim.id, *claim.checks)
    ]
