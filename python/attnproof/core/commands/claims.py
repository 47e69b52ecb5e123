"""`claims`: the ledger, with the statuses that the lock records."""

import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from attnproof.core.commands import output
from attnproof.errors import InputError, unknown
from attnproof.ledger.entries import Claim
from attnproof.ledger.library import STALE, open_library
from attnproof.ledger.lock import Pin
from attnproof.ledger.project import find_project
from attnproof.ledger.search import matches, searchable
from attnproof.ledger.wording import OUTCOMES, STATUSES, status_of, tally


def claim_json(claim: Claim, pin: Pin, problems: list[str]) -> dict[str, Any]:
    return {
        "id": claim.id,
        "status": pin.status,
        "outcome": pin.outcome,
        "ok": not problems,
        "theorems": pin.theorems,
        "axioms": pin.axioms,
        "relation": claim.relation,
        "where": claim.where,
        "source": claim.source,
        "statement": claim.statement,
        "counterexample": claim.counterexample,
        "reading": claim.reading,
        "does_not_show": claim.does_not_show,
        "retired": claim.retired,
        "instead": list(claim.instead),
        "fingerprint": pin.fingerprint,
        "problems": problems,
    }


def claims(
    paper: Annotated[str | None, typer.Argument(help="Only the claims of this paper.")] = None,
    search: Annotated[str, typer.Option(help="Keep the claims that have all these words.")] = "",
    status: Annotated[str, typer.Option(help=f"One of: {', '.join(STATUSES)}.")] = "",
    outcome: Annotated[str, typer.Option(help=f"One of: {', '.join(OUTCOMES)}.")] = "",
    as_json: output.Json = False,
    folder: output.ProjectFolder = None,
) -> None:
    """List the claims with their recorded status. Needs neither Lean nor torch."""
    for what, word, known in (("status", status, STATUSES), ("outcome", outcome, OUTCOMES)):
        if word and word not in known:
            raise InputError(unknown(what, word, known))
    library = open_library(find_project(folder))
    ledger = library.ledger

    def wanted(claim: Claim, pin: Pin | None) -> bool:
        if search and not matches(search, searchable(claim, ledger.papers[claim.paper], pin)):
            return False
        # A stale claim might have any status, so no filter hides it.
        return pin is None or (status in ("", pin.status) and outcome in ("", pin.outcome))

    pinned = [(claim, library.lock.current(claim)) for claim in ledger.listed(paper)]
    listed = [(claim, pin) for claim, pin in pinned if wanted(claim, pin)]
    ok = all(pin is not None for _, pin in listed)
    if as_json:
        entries = [claim_json(c, pin or Pin(), [] if pin else [STALE]) for c, pin in listed]
        output.print_json({"ok": ok, "claims": entries})
    else:
        print_claims(listed)
        counts = tally(pin for _, pin in listed)
        print(f"\nAs recorded in the lock: {counts}. For one claim in full: attnproof show ID")
    if not ok:
        print(f"error: {STALE}", file=sys.stderr)
        raise typer.Exit(1)


def print_claims(listed: Sequence[tuple[Claim, Pin | None]]) -> None:
    rows = output.table("Claim", "Status", "Relation", "Statement")
    statuses = [status_of(pin) if pin else "stale" for _, pin in listed]
    longest_id = max((len(claim.id) for claim, _ in listed), default=0)
    taken = longest_id + max(map(len, statuses), default=0) + len("    as published  ")
    room = max(20, output.width() - taken)
    for (claim, _), status in zip(listed, statuses, strict=True):
        statement = _shortened(claim.statement, room)
        rows.add_row(claim.id, output.status_text(status), claim.relation, statement)
    output.print_table(rows)


def _shortened(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    return text[: room - len("...")].rpartition(" ")[0] + " ..."
