"""`verify`: build the proofs, audit them, run the models and have Lean check them."""

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from attnproof.bridge.audit import run_audit
from attnproof.bridge.checker import Checker
from attnproof.bridge.pins import Findings, assess, cited_theorems, staleness
from attnproof.bridge.workspace import BuildFailed, Workspace, open_workspace
from attnproof.errors import AttnProofError, InputError
from attnproof.ledger.entries import Check, Claim, Ledger, load_ledger
from attnproof.ledger.lock import Lock, Pin, read_lock, write_lock
from attnproof.project import Project, find_project


@dataclass(frozen=True)
class CheckResult:
    name: str
    subject: str
    ok: bool
    #: `checked` by a proved Lean checker, or `sampled` by rerunning a shipped checkpoint.
    level: str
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

    @property
    def ok(self) -> bool:
        return not self.problems and not any(result.problems for result in self.claims)


def verify(
    names: Sequence[str] = (),
    project: Project | None = None,
    *,
    update_lock: bool = False,
    progress: Callable[[str], None] = lambda stage: None,
) -> Verification:
    """Verify the claims named by id or by paper, or all. An open claim fails only if named."""
    project = project or find_project()
    ledger = load_ledger(project.claims_folder)
    claims = ledger.select(names)
    if update_lock and project.installed:
        raise InputError("--update-lock works in a checkout, not in an installed copy")
    stored = Lock() if update_lock else read_lock(project.lock_path)
    workspace = open_workspace(project)
    progress("Building the proofs")
    try:
        workspace.build()
    except BuildFailed as failure:
        return Verification([_unbuilt(claim, failure) for claim in claims], [], [str(failure)])
    progress("Auditing the proofs")
    findings = assess(project, ledger, run_audit(workspace, cited_theorems(ledger)))
    if update_lock:
        stored = findings.lock
        if not findings.general_problems and not any(findings.claim_problems.values()):
            write_lock(project.lock_path, stored)

    verification = Verification(problems=list(findings.general_problems))
    if dropped := sorted(stored.claims.keys() - ledger.claims.keys()):
        verification.problems.append(f"the lock has claims that the ledger lacks: {dropped}")
    verification.checks += _run_bridge(workspace, ledger, claims, progress)
    for claim in claims:
        pin = findings.lock.claims[claim.id]
        problems = findings.claim_problems[claim.id] or staleness(stored, findings.lock, claim)
        if pin.status == "measured":
            progress(f"Rerunning the checkpoints of {claim.id}")
            verification.checks += _rerun_checkpoints(project, claim)
        problems = problems + _failures(verification, claim) + _if_open(claim, findings, names)
        verification.claims.append(ClaimResult(claim, pin, problems))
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
    workspace: Workspace, ledger: Ledger, claims: list[Claim], progress: Callable[[str], None]
) -> list[CheckResult]:
    wanted = [c for name, c in ledger.checks.items() if any(name in k.checks for k in claims)]
    if not wanted:
        return []
    checker = Checker(workspace, built=True)
    results = []
    for check in wanted:
        progress(f"Running {check.name}")
        results += _run_check(checker, check)
    return results


def _run_check(checker: Checker, check: Check) -> list[CheckResult]:
    results = []
    try:
        for subject, certificate in pkgutil.resolve_name(check.export)():
            verdict = checker.check(certificate, source=subject)
            ok, message = verdict.ok, verdict.message
            if ok and verdict.theorem != check.soundness:
                ok, message = False, f"accepted under {verdict.theorem}, not {check.soundness}"
            results.append(CheckResult(check.name, subject, ok, verdict.level, message))
    except AttnProofError as error:
        results.append(CheckResult(check.name, "export", False, "checked", str(error)))
    return results or [CheckResult(check.name, "export", False, "checked", "nothing was exported")]


def _rerun_checkpoints(project: Project, claim: Claim) -> list[CheckResult]:
    from attnproof.experiments.recheck import recheck

    return [
        CheckResult(claim.id, outcome.subject, outcome.ok, "sampled", outcome.message)
        for outcome in recheck(claim, project.assets)
    ]


def _failures(verification: Verification, claim: Claim) -> list[str]:
    return [
        f"{check.name} failed on {check.subject}: {check.message}"
        for check in verification.checks
        if not check.ok and check.name in (claim.id, *claim.checks)
    ]


def _if_open(claim: Claim, findings: Findings, names: Sequence[str]) -> list[str]:
    is_open = findings.lock.claims[claim.id].status == "open"
    if is_open and claim.id in names and not findings.claim_problems[claim.id]:
        return [f"the claim is open: {claim.missing or 'its experiment has no committed record'}"]
    return []
