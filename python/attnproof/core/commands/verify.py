"""`verify`."""

import sys
import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from attnproof.core.commands import options, output
from attnproof.core.commands.claims import claim_json
from attnproof.errors import InputError
from attnproof.ledger.project import find_project
from attnproof.ledger.wording import paper_tally, status_of, verdict_of

if TYPE_CHECKING:
    from attnproof.core.citations.found import Citation
    from attnproof.core.citations.standing import Standing
    from attnproof.core.verification.referee import Depth, Report

_OUTCOMES = {
    "agrees": "the figures agree with the paper's",
    "partly": "some figures DISAGREE with the paper's",
    "disagrees": "the figures DISAGREE with the paper's",
    "inconclusive": "INCONCLUSIVE, since the run is too unlike the paper's",
    "ours": "the paper has no figure to compare",
}


def verify(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID | PAPER | TOKEN | FILE]...",
            help="By default, all claims. A file is .tex, .bib, .bbl, .md, .ipynb or .pdf.",
        ),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Only look it up in the lock. Needs no Lean.")
    ] = False,
    deep: Annotated[
        bool, typer.Option("--deep", help="Replay all modules, recompute figures, use the kernel.")
    ] = False,
    as_json: output.Json = False,
    update_lock: Annotated[
        bool, typer.Option("--update-lock", help="Write the audit's findings to the lock.")
    ] = False,
    other_projects: Annotated[
        list[str] | None,
        typer.Option("--except", metavar="PROJECT", help="Leave that project's tokens unchecked."),
    ] = None,
    encoding: options.Encoding = None,
    folder: output.ProjectFolder = None,
) -> None:
    """Build the proofs, audit them, run the models and have Lean check them."""
    from attnproof.core.verification.referee import referee
    from attnproof.core.verification.summary import summary

    if quick + deep + update_lock > 1:
        raise InputError("give at most one of --quick, --deep and --update-lock")
    project = find_project(folder)
    depth: Depth = "recorded" if quick else "deep" if deep else "rechecked"
    with output.spinner("Reading the ledger") as progress:
        report = referee(
            targets or (),
            depth,
            project,
            progress,
            encoding=encoding,
            update_lock=update_lock,
            other_projects=other_projects or (),
        )
    for warning in report.warnings:
        output.note(f"warning: {warning}")
    if as_json:
        output.print_json(_as_json(report) | {"summary": summary(report)})
    else:
        _print_report(report)
        print(f"\n{summary(report)}")
    if not report.ok:
        _print_problems(report)
        raise typer.Exit(1)


def _as_json(report: "Report") -> dict[str, Any]:
    found = report.verification
    failed = {s.claim.id: s.problem for _, s in report.citations if s.claim and s.problem}
    return {
        "ok": report.ok,
        "depth": report.depth,
        "claims": [
            claim_json(r.claim, r.pin, r.problems or list(filter(None, [failed.get(r.claim.id)])))
            for r in found.claims
        ],
        "citations": [
            {
                "token": str(cited.token),
                "place": cited.place,
                "sentence": cited.sentence,
                "id": standing.claim and standing.claim.id,
                "paper": standing.paper and standing.paper.name,
                "status": standing.pin and standing.pin.status,
                "outcome": standing.pin and standing.pin.outcome,
                "relation": standing.pin and standing.pin.relation,
                "retired": bool(standing.claim and standing.claim.retired),
                "errata": list(map(str, standing.errata)),
                "successors": list(standing.successors),
                "superseded": standing.superseded,
                "cited_at": standing.cited_at,
                "ok": not standing.problem,
                "problem": standing.problem,
            }
            for cited, standing in report.citations
        ],
        "checks": [asdict(check) for check in found.checks],
        "problems": found.problems,
        "warnings": report.warnings,
    }


def _print_report(report: "Report") -> None:
    found = report.verification
    for cited, standing in report.citations:
        _print_citation(cited, standing)
    if found.claims:
        _print_claims(report)
    if found.checks:
        rows = output.table("Bridge", "On", "Level", "Result")
        for check in found.checks:
            level = check.level if check.ok else output.status_text("FAILED")
            rows.add_row(check.name, check.subject, level, check.message.partition("\n")[0])
        print()
        output.print_table(rows)


def _print_citation(cited: "Citation", standing: "Standing") -> None:
    print(f"{cited.place}: {cited.token}" if cited.place else cited.token)
    fields = {"Cited as": cited.sentence}
    if (claim := standing.claim) and (pin := standing.pin):
        refuted = pin.status == "refuted"
        status = f"REFUTED, as worded here ({pin.relation})" if refuted else verdict_of(pin)
        fields |= {
            "Claim": pin.statement,
            "Status": f"{status}; superseded" if standing.superseded else status,
            "Cited at": _revisions(standing.cited_at),
            "True instead": ", ".join(claim.instead) if refuted and not claim.retired else "",
            "Does not show": claim.does_not_show,
            "RETIRED": claim.retired,
        }
    if standing.verdict:
        counts = paper_tally(standing.parts.values())
        fields |= {
            "Verdict": standing.verdict.verdict,
            "Status": f"{counts} Superseded." if standing.superseded else counts,
        }
    fields |= {
        "Errata": " ".join(map(str, standing.errata)),
        "Successor": "; ".join(f"{name}: {now}" for name, now in standing.successors.items()),
        "FAILED": standing.problem,
    }
    for label, text in fields.items():
        if text:
            print(textwrap.indent(output.labelled(label, text), "  "))
    print()


def _revisions(cited_at: dict[str, str]) -> str:
    if not cited_at:
        return ""
    listed = ", ".join(f"{name} {revision}" for name, revision in cited_at.items())
    return f"{listed}. The project has moved on, and definitions there may have changed."


def _print_claims(report: "Report") -> None:
    from attnproof.core.verification.summary import counted

    found, rows = report.verification, output.table("Claim", "Status", "Relation", "Result")
    for result in found.claims:
        claim, pin = result.claim, result.pin
        levels = sorted({c.level for c in found.checks if c.name in (claim.id, *claim.checks)})
        notes = [counted(len(pin.theorems), "theorem")] if pin.theorems else []
        if pin.outcome:
            notes.append(_OUTCOMES[pin.outcome])
        notes += [f"code {level}" for level in levels]
        if claim.retired:
            notes.append("RETIRED")
        if claim.instead and (pin.status == "refuted" or claim.retired):
            notes.append(f"see {', '.join(claim.instead)}")
        if pin.status == "measured" and not levels:
            notes.append("recorded")
        outcome = output.status_text("FAILED") if result.problems else "; ".join(notes)
        rows.add_row(claim.id, output.status_text(status_of(pin)), claim.relation, outcome)
    output.print_table(rows)


def _print_problems(report: "Report") -> None:
    claims_with: dict[str, list[str]] = {}
    for result in report.verification.claims:
        for problem in result.problems:
            claims_with.setdefault(problem, []).append(result.claim.id)
    for problem, ids in claims_with.items():
        more = f" and {len(ids) - 4} more" if len(ids) > 4 else ""
        print(f"error: {', '.join(ids[:4])}{more}: {problem}", file=sys.stderr)
    for problem in report.verification.problems:
        if not any(problem in reported for reported in claims_with):
            print(f"error: {problem}", file=sys.stderr)
    for cited, standing in report.citations:
        if standing.problem:
            print(f"error: {cited.place or cited.token}: {standing.problem}", file=sys.stderr)
