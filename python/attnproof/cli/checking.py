"""`verify`, `check` and `toolchain`: the commands that need Lean."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attnproof.cli import output
from attnproof.cli.claims import claim_json, tally
from attnproof.project import find_project

if TYPE_CHECKING:
    from attnproof.bridge.verify import Verification


def verify(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[ID | PAPER]...", help="By default, all claims.")
    ] = None,
    as_json: output.Json = False,
    update_lock: Annotated[
        bool, typer.Option("--update-lock", help="Write the audit's findings to the lock.")
    ] = False,
    folder: output.ProjectFolder = None,
) -> None:
    """Build the proofs, audit them, run the models and have Lean check them."""
    from attnproof.bridge import verify as bridge

    with output.spinner("Finding Lean") as progress:
        found = bridge.verify(
            names or (), find_project(folder), update_lock=update_lock, progress=progress
        )
    if as_json:
        claims = [claim_json(r.claim, r.pin, r.problems) for r in found.claims]
        checks = [asdict(check) for check in found.checks]
        output.print_json(
            {"ok": found.ok, "claims": claims, "checks": checks, "problems": found.problems}
        )
    else:
        _print_verification(found)
    if not found.ok:
        _print_problems(found)
        raise typer.Exit(1)


def _print_verification(found: "Verification") -> None:
    rows = output.table("Claim", "Status", "Relation", "Result")
    for result in found.claims:
        claim, pin = result.claim, result.pin
        levels = sorted({c.level for c in found.checks if c.name in (claim.id, *claim.checks)})
        notes = [f"{len(pin.theorems)} theorem{'s' * (len(pin.theorems) > 1)}"] * bool(pin.theorems)
        notes += [f"code {level}" for level in levels]
        notes += [f"see {', '.join(claim.instead)}"] * (pin.status == "refuted")
        notes += ["recorded"] * (pin.status == "measured" and not levels)
        outcome = output.status_text("FAILED") if result.problems else "; ".join(notes)
        rows.add_row(claim.id, output.status_text(pin.status), claim.relation, outcome)
    output.print_table(rows)
    if found.checks:
        rows = output.table("Bridge", "On", "Level", "Result")
        for check in found.checks:
            level = check.level if check.ok else output.status_text("FAILED")
            rows.add_row(check.name, check.subject, level, check.message)
        print()
        output.print_table(rows)
    verdict = "All that is claimed holds" if found.ok else "Verification FAILED"
    print(f"\n{verdict}: {tally(result.pin.status for result in found.claims)}.")


def _print_problems(found: "Verification") -> None:
    claims_with: dict[str, list[str]] = {}
    for result in found.claims:
        for problem in result.problems:
            claims_with.setdefault(problem, []).append(result.claim.id)
    for problem, ids in claims_with.items():
        more = f" and {len(ids) - 4} more" if len(ids) > 4 else ""
        print(f"error: {', '.join(ids[:4])}{more}: {problem}", file=sys.stderr)
    for problem in found.problems:
        if not any(problem in reported for reported in claims_with):
            print(f"error: {problem}", file=sys.stderr)


def check(
    certificate: Annotated[Path, typer.Argument(help="A file that --certify wrote.")],
    kernel: Annotated[
        bool, typer.Option("--kernel", help="Have Lean's kernel confirm the checker's verdict.")
    ] = False,
    as_json: output.Json = False,
) -> None:
    """Check a certificate with the checker that Lean has proved sound."""
    from attnproof.bridge.checker import Checker, read_certificate
    from attnproof.bridge.workspace import open_workspace

    content = read_certificate(certificate)
    with output.spinner("Building the checker") as progress:
        checker = Checker(open_workspace(find_project()))
        progress("Checking")
        verdict = checker.check(content, kernel, str(certificate))
    if as_json:
        output.print_json(asdict(verdict))
    elif verdict.ok:
        trusted = "Lean's kernel" if kernel else "Lean's kernel and compiler"
        print(f"{certificate}: accepted ({verdict.level}): {verdict.message}")
        print(f"What that means: {verdict.theorem}. Trusted: {trusted}.")
    if not verdict.ok:
        print(f"error: {certificate}: refused: {verdict.message}", file=sys.stderr)
        raise typer.Exit(1)


def toolchain() -> None:
    """Find or install Lean, and print the folder that holds `lake`."""
    from attnproof.bridge.toolchain import find_toolchain

    print(find_toolchain(find_project()).bin)
