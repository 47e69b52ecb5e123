"""`show`: one claim, or the verdict on one paper."""

import textwrap
from typing import Annotated

import typer

from attnproof.core.commands import output
from attnproof.core.commands.claims import print_claims
from attnproof.ledger import wording
from attnproof.ledger.entries import Claim, Paper
from attnproof.ledger.library import STALE, Library, open_library
from attnproof.ledger.lock import Lock, Pin
from attnproof.ledger.project import find_project


def show(
    name: Annotated[str, typer.Argument(metavar="ID | PAPER", help="As `claims` lists it.")],
    definitions: Annotated[
        bool, typer.Option("--definitions", help="Also print every definition under its Lean.")
    ] = False,
    folder: output.ProjectFolder = None,
) -> None:
    """One claim, with its Lean statement or its figures, or the verdict on a whole paper."""
    library = open_library(find_project(folder))
    library.ledger.select([name])
    if name in library.ledger.claims:
        _show_claim(library, library.ledger.claims[name], definitions)
    else:
        _show_paper(library, library.ledger.papers[name])


def _show_paper(library: Library, paper: Paper) -> None:
    claims = library.ledger.listed(paper.name)
    pins = [library.lock.current(claim) for claim in claims]
    _field("Paper", ", ".join(filter(None, [_named(paper), paper.version])))
    _field("Known from", wording.sources_of(claims))
    _field("Verdict", paper.verdict)
    _field("Claims", wording.paper_tally(pins))
    pin = library.verdict_on(paper.name)
    _field(*(("Fingerprint", pin.fingerprint) if pin else ("Stale", STALE)))
    print()
    print_claims(list(zip(claims, pins, strict=True)))
    if pin is None:
        raise typer.Exit(1)


def _show_claim(library: Library, claim: Claim, with_definitions: bool) -> None:
    pin, paper = library.lock.current(claim), library.ledger.papers[claim.paper]
    print(f"{claim.id}: {wording.verdict_of(pin) if pin else f'stale ({claim.relation})'}\n")
    if claim.retired:
        _field("RETIRED", claim.retired)
        _field("Successor", ", ".join(claim.instead))
    _field("Claim", claim.statement)
    record = library.record_of(claim) if pin and pin.status == "measured" else None
    if pin and pin.status == "refuted" and not claim.retired:
        _field("Why it fails", claim.counterexample)
        for other in claim.instead:
            _field("True instead", f"{other}: {library.ledger.claims[other].statement}")
    if record:
        from attnproof.core.commands import figures

        figures.print_outcome(claim, record)
        print()
    _field("Missing", claim.missing if pin and pin.status == "open" else "")
    _field("Does not show", claim.does_not_show)
    _field("Our reading", claim.reading)
    _field("Paper", _named(paper))
    _field("Where", wording.place_of(claim, paper))
    _field("Known from", wording.sources_of([claim]))
    if pin is None:
        _field("Stale", STALE)
        raise typer.Exit(1)
    _show_evidence(library, claim, pin)
    _declarations("Lean statement", pin.theorems, library.lock)
    if with_definitions:
        title = "Definitions that it rests on, the nearest first"
        _declarations(title, pin.definitions, library.lock)
    elif pin.definitions:
        print(f"\nFor the definitions that it rests on: attnproof show {claim.id} --definitions")
    if record:
        print()
        figures.print_figures(record)


def _show_evidence(library: Library, claim: Claim, pin: Pin) -> None:
    for erratum in library.errata_of(claim):
        _field("Erratum", str(erratum))
    _field("Python", ", ".join(claim.code))
    for check in (library.ledger.checks[name] for name in claim.checks):
        _field("Bridge", f"{check.summary} ({check.soundness})")
    _field("Axioms", ", ".join(pin.axioms) or ("none" if pin.theorems else ""))
    _field("Witnesses", ", ".join(pin.witnesses))
    _field("Dependencies", ", ".join(f"{name} at {rev}" for name, rev in pin.dependencies.items()))
    _field("Fingerprint", pin.fingerprint)


def _named(paper: Paper) -> str:
    return ", ".join([*paper.authors, paper.title, *paper.links])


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
