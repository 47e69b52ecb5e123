"""`claims`, `show`, `cite` and `report`: the ledger, with the statuses that the lock records."""

import sys
import textwrap
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from attnproof.core.commands import output
from attnproof.ledger.entries import SOURCES, Claim
from attnproof.ledger.library import STALE, open_library
from attnproof.ledger.lock import Lock, Pin
from attnproof.ledger.project import find_project


def claim_json(claim: Claim, pin: Pin, problems: list[str]) -> dict[str, Any]:
    return {
        "id": claim.id,
        "status": pin.status,
        "ok": not problems,
        "theorems": pin.theorems,
        "axioms": pin.axioms,
        "relation": claim.relation,
        "where": claim.where,
        "statement": claim.statement,
        "does_not_show": claim.does_not_show,
        "instead": list(claim.instead),
        "fingerprint": pin.fingerprint,
        "problems": problems,
    }


def tally(statuses: Iterable[str]) -> str:
    counts = Counter(statuses)
    order = ("proved", "refuted", "measured", "open", "stale")
    return ", ".join(f"{counts[status]} {status}" for status in order if counts[status]) or "none"


def claims(
    paper: Annotated[str | None, typer.Argument(help="Only the claims of this paper.")] = None,
    search: Annotated[str, typer.Option(help="Keep the claims that have all these words.")] = "",
    as_json: output.Json = False,
    folder: output.ProjectFolder = None,
) -> None:
    """List the claims with their recorded status. Needs neither Lean nor torch."""
    library = open_library(find_project(folder))
    ledger, lock = library.ledger, library.lock
    listed = [
        (claim, lock.current(claim))
        for claim in (ledger.claims.values() if paper is None else ledger.of_paper(paper))
        if all(word in _searchable(claim) for word in search.casefold().split())
    ]
    ok = all(pin is not None for _, pin in listed)
    if as_json:
        entries = [
            claim_json(claim, pin or Pin(), [] if pin else [STALE])
            | {"outcome": library.outcome_of(claim)}
            for claim, pin in listed
        ]
        output.print_json({"ok": ok, "claims": entries})
    else:
        rows = output.table("Claim", "Status", "Relation", "Statement")
        longest_id = max((len(claim.id) for claim, _ in listed), default=0)
        room = max(20, output.width() - longest_id - len("  measured  as published  "))
        for claim, pin in listed:
            status = output.status_text(pin.status if pin else "stale")
            rows.add_row(claim.id, status, claim.relation, _shortened(claim.statement, room))
        output.print_table(rows)
        counts = tally(pin.status if pin else "stale" for _, pin in listed)
        print(f"\nAs recorded in the lock: {counts}. For one claim in full: attnproof show ID")
    if not ok:
        print(f"error: {STALE}", file=sys.stderr)
        raise typer.Exit(1)


def _shortened(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    return text[: room - len("...")].rpartition(" ")[0] + " ..."


def _searchable(claim: Claim) -> str:
    return " ".join([claim.id, claim.statement, claim.does_not_show, *claim.theorems]).casefold()


def show(
    claim_id: Annotated[str, typer.Argument(metavar="ID", help="As `claims` lists it.")],
    folder: output.ProjectFolder = None,
) -> None:
    """One claim: its wording, its Lean statement with the definitions, its code and figures."""
    library = open_library(find_project(folder))
    ledger, lock = library.ledger, library.lock
    claim = ledger.claim(claim_id)
    pin, paper = lock.current(claim), ledger.papers[claim.paper]
    print(f"{claim.id}: {pin.status if pin else 'stale'} ({claim.relation})\n")
    _field("Claim", claim.statement)
    _field("Paper", ", ".join([*paper.authors, paper.title, *paper.links]))
    _field("Where", claim.where)
    _field("Known from", SOURCES[claim.source])
    _field("Does not show", claim.does_not_show)
    if pin is None:
        _field("Stale", STALE)
        raise typer.Exit(1)
    if pin.status == "refuted":
        _field("Refuted", f"as worded here. True instead: {', '.join(claim.instead)}")
    _field("Inconclusive", claim.inconclusive)
    _field("Missing", claim.missing if pin.status == "open" else "")
    for erratum in library.errata_of(claim):
        _field("Erratum", str(erratum))
    _field("Python", ", ".join(claim.code))
    for name in claim.checks:
        _field("Bridge", f"{ledger.checks[name].summary} ({ledger.checks[name].soundness})")
    _field("Axioms", ", ".join(pin.axioms) or ("none" if pin.theorems else ""))
    _field("Witnesses", ", ".join(pin.witnesses))
    _field("Dependencies", ", ".join(f"{name} at {rev}" for name, rev in pin.dependencies.items()))
    _field("Fingerprint", pin.fingerprint)
    _declarations("Lean statement", pin.theorems, lock)
    _declarations("Definitions that it rests on, the nearest first", pin.definitions, lock)
    if pin.status == "measured" and (record := library.record_of(claim)):
        print()
        output.print_figures(record)


def cite(
    claim_ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    style: Annotated[str, typer.Option("--format", help="bibtex, latex or markdown.")] = "bibtex",
    folder: output.ProjectFolder = None,
) -> None:
    """Print a sentence that is safe to write, the paper's entry, and ours with its token."""
    from attnproof.core.citations import writing

    print(writing.cite(open_library(find_project(folder)), claim_ids, style.lower()), end="")


def report(
    out: Annotated[Path, typer.Argument(metavar="DIR")], folder: output.ProjectFolder = None
) -> None:
    """Write a site of all claims, which works from disk with no network. Needs no Lean."""
    from attnproof.core.site.pages import write_site

    write_site(open_library(find_project(folder)), out)
    print(f"Wrote {out / 'index.html'}.")


def _field(label: str, text: str) -> None:
    if text:
        print(output.labelled(label, text))


def _declarations(title: str, names: list[str], lock: Lock) -> None:
    if names:
        print(f"\n{title}")
    file = None
    found = list(dict.fromkeys(lock.declarations[n] for n in names if n in lock.declarations))
    files = [declaration.file for declaration in found]
    for declaration in sorted(found, key=lambda declaration: files.index(declaration.file)):
        heading = "" if declaration.file == file else f"-- {declaration.file}\n"
        print("\n" + textwrap.indent(heading + declaration.text, "  "))
        file = declaration.file
