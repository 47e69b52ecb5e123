"""The last line of `verify`: what was checked, how deeply, and what came of it."""

from collections import Counter

from attnproof.core.verification.referee import Report
from attnproof.ledger.wording import tally


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def summary(report: Report) -> str:
    """It never says that a claim holds: a check passes as well when a claim is refuted, or is
    measured and disagrees with its paper."""
    claims = report.verification.claims
    subject = counted(len(claims), "claim")
    if report.citations:
        subject = f"{counted(len(report.citations), 'citation')} of {subject}"
    counts = tally(result.pin for result in claims) if claims else "none is known"
    sentences = [f"Checked {subject}{_depth(report)}: {counts}."]
    if not report.ok:
        failed = sum(bool(standing.problem) for _, standing in report.citations)
        where = f" for {counted(failed, 'citation')}" if failed else ""
        sentences.insert(0, f"Verification FAILED{where}.")
    if differing := _with_outcome(report, "partly", "disagrees"):
        sentences.append(f"Some of our figures DISAGREE with the paper's for {differing}.")
    if unclear := _with_outcome(report, "inconclusive"):
        sentences.append(f"Our runs are INCONCLUSIVE for {unclear}.")
    if any(standing.pin and standing.pin.status == "refuted" for _, standing in report.citations):
        sentences.append("A cited claim is REFUTED: see that the text says so.")
    if retired := [result.claim.id for result in claims if result.claim.retired]:
        sentences.append(f"RETIRED: {', '.join(retired)}. See what to cite instead.")
    if superseded := sum(standing.superseded for _, standing in report.citations):
        sentences.append(f"Superseded: {counted(superseded, 'citation')}.")
    if report.verification.locked:
        sentences.append("The lock is written.")
    if report.warnings:
        sentences.append(f"See the {counted(len(report.warnings), 'warning')}.")
    return " ".join(sentences)


def _with_outcome(report: Report, *outcomes: str) -> str:
    names = [r.claim.id for r in report.verification.claims if r.pin.outcome in outcomes]
    return ", ".join(names) if len(names) < 4 else f"{len(names)} measured claims"


def _depth(report: Report) -> str:
    if report.depth == "recorded":
        return ", as recorded in the lock, and not rechecked (leave out --quick for that)"
    found = report.verification
    theorems = {name for result in found.claims for name in result.pin.theorems}
    levels = Counter(check.level for check in found.checks if check.ok)
    work = [
        (len(theorems) if found.audited else 0, "theorem", "audited"),
        (levels["checked"], "certificate", "accepted by Lean's checker"),
        (levels["kernel"], "certificate", "confirmed by Lean's kernel"),
        (sum(r.pin.status == "measured" for r in found.claims), "experiment record", "read"),
        (levels["sampled"], "checkpoint", "rerun on a sample"),
        (levels["recomputed"], "checkpoint", "rerun in full"),
    ]
    done = ", ".join(f"{counted(number, noun)} {verb}" for number, noun, verb in work if number)
    return f", with {done}" if done else ""
